#!/bin/bash
# Fuzzes one parser for so many minutes of CPU time, going on past faults, and prints a line of figures.
set -u
export PARSER=$1
seconds=$((${2:-10} * 60))
cd "$(dirname "$0")"
program=${FUZZER:-$(echo target/*/release/parser)}
fixtures=../fixtures core=../../crate/core/src corpus=corpus/$PARSER
export PANICS=artifacts/$PARSER
mkdir -p "$corpus" "$PANICS"

# Short inputs give many runs; a binary format needs room for a whole fixture.
length=1500 sources=$(echo $core/format/"${PARSER//-/_}"*)
case $PARSER in
cachegrind | callgrind) sources=$core/format/valgrind && cp $fixtures/cachegrind/*.out "$corpus" ;;
async-profiler | bcc | bpftrace | dtrace) sources="$sources $core/format/listing" ;;
austin | folded) length=3000 sources="$sources $core/base/names/placed.rs" ;;
go-text | go-dump) length=3000 sources=$core/format/go_text && cp $fixtures/go-text/mutex.txt "$corpus" ;;
chrome) sources="$sources $core/format/cpuprofile" ;;
jfr) length=24000 && cp $fixtures/jfr/async-profiler.jfr "$corpus" ;;
gdb | eu-stack) sources=$core/format/backtrace ;;
gperftools) length=10000 sources="$sources $core/format/mappings.rs" ;;
gperftools-heap) length=8000 sources="$core/format/gperftools $core/format/mappings.rs" ;;
massif | dhat) length=4000 sources=$core/format/valgrind ;;
heaptrack | cprofile | gprof) length=3000 ;;
jemalloc) length=6000 sources="$sources $core/format/mappings.rs" ;;
heapprofile) length=6000 sources=$core/format/cpuprofile ;;
perf-script) sources=$core/format/perf/script ;;
branch-trace) length=4000 sources="$core/format/perf/script $core/format/perf/branch*" ;;
perf-data) length=28000 sources=$core/format/perf/data && cp $fixtures/perf-data/*.data "$corpus" ;;
pprof) length=5000 && gzip -dc $fixtures/pprof/sample.pb.gz >"$corpus/unpacked" ;;
rule) length=80 sources="$core/base/pattern.rs $core/analysis/pairing/substitution.rs" ;;
symbol-list) length=500 sources=$core/binary/symbol_list.rs ;;
elf)
    length=24000 sources=$core/binary
    for file in $(grep -rlaP '^\x7fELF' $fixtures); do cp "$file" "$corpus/$(cksum <"$file" | tr ' ' -)"; done
    ;;
macho | pe | pdb | wasm)
    length=120000 sources=$(echo $core/binary/"$PARSER"*)
    # A file of the kind, by its first bytes.
    declare -A start=([macho]='cffaedfe|cafebabe' [pe]=4d5a [pdb]=4d696372 [wasm]=0061736d)
    for file in $(find $fixtures/symbols/shapes -type f); do
        od -An -N4 -tx1 "$file" | tr -d ' ' | grep -qE "^(${start[$PARSER]})" && cp "$file" "$corpus/$(cksum <"$file" | tr ' ' -)"
    done
    ;;
sidecar) length=6000 sources=$core/binary/sidecar.rs && cp $fixtures/firefox/*.syms.json "$corpus" ;;
firefox) length=24000 && for file in $fixtures/firefox/*.gz; do gzip -dc "$file" >"$corpus/${file##*/}.json"; done ;;
saved)
    length=12000
    # What follows the signature and the version is a gzip stream.
    records() { tail -c +17 | gzip -dc >"$corpus/$1"; }
    for file in $fixtures/saved/*; do records "${file##*/}" <"$file"; done
    for format in cachegrind callgrind wallclock gperftools perf-script heaptrack massif cprofile; do
        profscope convert $fixtures/$format/sample.* --to profscope | records $format
    done
    profscope convert --series $fixtures/cachegrind/*.out --to profscope | records series
    find "$corpus" -type f -size +${length}c -delete
    ;;
container)
    length=4000 sources="$core/input $core/format/foreign $core/format/saved/page.rs"
    cp $fixtures/containers/stacks.* "$corpus"
    tar -cb 1 -f "$corpus/tar" -C $fixtures/containers stacks.gz stacks.xz
    (cd $fixtures/containers && python3 -m zipfile -c "$OLDPWD/$corpus/zip" stacks.zst ../callgrind/sample.out)
    ;;
esac
cp $fixtures/"$PARSER"/sample.* seeds/"$PARSER"/* "$corpus" 2>/dev/null

# A source that has moved would leave the search without its words, and nothing would show it.
ls -d $sources >/dev/null || exit

# The words that the parser looks for, and the numbers at which arithmetic breaks.
{
    grep -rhoP '"[ -!#-\[\]-~]{2,24}"' $sources | sort -u
    printf '"%s"\n' 9223372036854775807 -9223372036854775808 18446744073709551615 4294967295 2147483648 \
        ffffffffffffffff 0.000000001 1e308 '\xff\xff\xff\xff\xff\xff\xff\x7f' '\xff\xff\xff\xff\xff\xff\xff\xff\x7f' \
        '\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01' '\xc3\xa9' '\xf0\x9f\x94\xa5'
} >"$PANICS/words"

# The page has 4 GiB in all, so asking for much is a fault even if the memory is never touched.
ulimit -v 2000000
: >"$PANICS/log"
spent=0
while ((spent < seconds)); do
    "$program" "$corpus" -dict="$PANICS/words" -artifact_prefix="$PANICS/" -max_len=$length -timeout=10 \
        -rss_limit_mb=1000 -max_total_time=$((seconds - spent)) -print_final_stats=1 2>>"$PANICS/log" || sleep 1
    # libFuzzer goes by the clock, which on a busy machine runs ahead of the CPU time.
    times >"$PANICS/times"
    spent=$(awk -F '[ms ]' 'END { print int($1 * 60 + $2 + $4 * 60 + $5) }' "$PANICS/times")
done
runs=$(awk '/number_of_executed_units/ { sum += $2 } END { print sum }' "$PANICS/log")
faults=$(ls "$PANICS" | grep -E '^(panic|crash|timeout|oom)-' | grep -cv '\.txt$')
echo "$PARSER: $spent s of CPU, $runs runs, $faults faults in $PANICS"
