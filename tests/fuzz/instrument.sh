#!/bin/bash
# Stands in front of rustc, and keeps libFuzzer's counters out of other people's crates: they would
# slow every run, and lead the search into code that is not ours.
[[ $CARGO_PKG_NAME == profscope-* ]] && exec "$@"
arguments=()
for argument; do
    [[ $argument == *sancov* || $argument == *sanitizer-coverage* ]] || arguments+=("$argument")
done
exec "${arguments[@]}"
