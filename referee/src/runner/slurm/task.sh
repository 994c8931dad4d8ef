#!/bin/sh
# One task of a job array. The arguments are the referee's executable and the array's folder.

# Slurm's own --output would take any % or \ in the folder's path for a pattern.
exec >>"$2/$SLURM_ARRAY_TASK_ID.log" 2>&1
if [ ! -x "$1" ]; then
    printf 'error: this node has no %s; install the referee in a folder that the nodes share\n' "$1" >&2
    exit 3
fi
exec "$1" worker "$2" "$SLURM_ARRAY_TASK_ID"
