#!/bin/sh
# A Gomocup engine that fills its top row from the left, and logs all that it is told.
# Its argument gives it a habit: it can refuse the board, suggest its moves, or end its lines with CR alone.
habit=$1 x=0
say() { if [ "$habit" = returns ]; then printf '%s\r' "$1"; else printf '%s\r\n' "$1"; fi; }
move() {
    say "message thinking"
    if [ "$habit" = suggests ]; then say "SUGGEST $x,0"; else say "$x,0"; fi
    x=$((x + 1))
}
while read -r line; do
    line=${line%?}
    echo "got $line" >&2
    case $line in
    START*) if [ "$habit" = refuses ]; then say "ERROR only 20"; else say OK; fi ;;
    BEGIN | TURN* | DONE) move ;;
    PLAY*) say "${line#PLAY }" ;;
    END) exit ;;
    esac
done
