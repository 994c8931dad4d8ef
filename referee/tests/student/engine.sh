#!/bin/sh
# Plays five-in-a-row on the first empty square, and keeps the whole contract but for the flaw named here.
flaw=none

owner() { eval "who=\${square_$(($1 + 1))_$(($2 + 1)):-}"; }

# Puts a piece of $3's on a square, and succeeds if that makes five.
place() {
    eval "square_$(($1 + 1))_$(($2 + 1))=$3"
    for direction in 0,1 1,0 1,1 1,-1; do
        length=1
        for sign in 1 -1; do
            r=$1 c=$2
            while r=$((r + sign * ${direction%,*})) c=$((c + sign * ${direction#*,})) && owner $r $c && [ "$who" = "$3" ]; do
                length=$((length + 1))
            done
        done
        [ $length -ge 5 ] && return 0
    done
    return 1
}

# Succeeds if the opponent's move leaves nothing to choose.
answer_at_once() {
    if [ "$1" -lt 1 ] || [ "$2" -lt 1 ] || [ "$1" -gt "$REFEREE_BOARD" ] || [ "$2" -gt "$REFEREE_BOARD" ]; then
        [ $flaw != calls-off-board ] && echo forfeit
    elif owner "$1" "$2" && [ -n "$who" ]; then
        [ $flaw != calls-occupied ] && echo forfeit
    elif place "$1" "$2" theirs; then
        [ $flaw = slow-to-concede ] && sleep 2.5
        [ $flaw != concedes-loss ] && echo loss
    else
        return 1
    fi
}

# A string of 64 MiB.
hoard() {
    hoard=x
    while [ ${#hoard} -lt 67108864 ]; do hoard=$hoard$hoard; done
    sleep 5
}

# Uses 200 ms of CPU time, however long that takes.
ponder() {
    read -r start _ </proc/self/schedstat
    while read -r now _ </proc/self/schedstat && [ $((now - start)) -lt 200000000 ]; do :; done
}

[ $flaw = loads ] && echo "cannot find board.txt" >&2 && exit 1
turn=0
while IFS='() ' read -r first row column; do
    turn=$((turn + 1))
    [ -z "$first" ] && answer_at_once "$row" "$column" && continue
    case $flaw,$turn,$first in
        moves-first,1,nil | moves-second,1,) echo "I did not expect that." >&2 && exit 1 ;;
        plays-legally,3,*) echo "(0 0 nil)" && continue ;;
        boasts,2,*) echo "(8 1 win)" && continue ;;
        resigns,3,*) echo loss && continue ;;
        crashes,2,*) exit 1 ;;
        keeps-time,3,*) sleep 60 ;;
        ponders,1,*) ponder ;;
        dawdles,*) sleep 0.1 ;;
        within-limits,3,*) hoard ;;
    esac
    row=1 column=1
    while owner $row $column && [ -n "$who" ]; do
        row=$((row + column / REFEREE_BOARD)) column=$((column % REFEREE_BOARD + 1))
    done
    if place $row $column mine && [ $flaw != claims-win ]; then flag=win; else flag=nil; fi
    echo "($row $column $flag)"
done
