#!/bin/sh
# The smallest useful engine: it plays five-in-a-row on the first empty square, row by row.
# It never looks for a five, so the referee remarks when it misses one.

taken=" "
while read -r question; do              # "nil", or the opponent's move, such as "(4 5)"
    taken="$taken$question "
    row=1 column=1
    while [ "${taken#*"($row $column)"}" != "$taken" ]; do
        column=$((column + 1))
        if [ "$column" -gt "$REFEREE_BOARD" ]; then
            row=$((row + 1)) column=1
        fi
    done
    taken="$taken($row $column) "
    echo "I like row $row."             # any line that is no reply goes to the log
    echo "($row $column nil)"
done
