#!/bin/bash
# Stands in front of rustc, and keeps libFuzzer's counters out of other people's crates: they would
# slow every run, and lead the search into code that is not ours.
[[ $CARGO_PKG_NAME == profscope-* ]] && exec "$@"
arguments=()
for argument; do
    [[ $argument == *sancov* || $argument == *sanitizer-coverage* ]] || arguments+=("$argument")
done
# The PDB crates assert on their input and let sums wrap, which only a debug build minds.
[[ $CARGO_PKG_NAME == pdb* ]] && arguments+=(-Cdebug-assertions=no -Coverflow-checks=no)
exec "${arguments[@]}"
