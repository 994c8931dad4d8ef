#!/bin/sh
# Broken on purpose: its move lacks the `nil`, so it is no reply, and the clock runs out.
while read -r _; do
    echo "(2 4)"
done
