#!/bin/sh
# Broken on purpose: it always plays the same square, which is illegal the second time.
while read -r _; do
    echo "(4 5 nil)"
done
