#!/bin/sh
# Plays five-in-a-row on the first empty square. It holds back the first move of a game while the file $GATE exists.

echo "task ${SLURM_ARRAY_JOB_ID:-}_${SLURM_ARRAY_TASK_ID:-}"
taken=""
while read -r question; do
    while [ "$question" = nil ] && [ -e "$GATE" ]; do
        sleep 0.1
    done
    taken="$taken$question" square=0
    while move="$((square / 8 + 1)) $((square % 8 + 1))" && [ "${taken#*"($move)"}" != "$taken" ]; do
        square=$((square + 1))
    done
    taken="$taken($move)"
    echo "($move nil)"
done
