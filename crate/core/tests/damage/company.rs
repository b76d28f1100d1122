//! The fixtures that belong together, so that a damaged one is opened with the others. The fuzzer shares it.

const DSYM: &str = "symbols/shapes/macos/shapes.dSYM/Contents/Resources/DWARF/shapes";

/// A profile, and the binaries and sources that it refers to.
pub const RECORDINGS: [(&str, &[&str]); 16] = [
    (
        "gperftools/sample.prof",
        &["gperftools/app", "gperftools/libcrunch.so", "gperftools/app.c"],
    ),
    (
        "branch-trace/sample.txt",
        &["branch-trace/dispatch", "branch-trace/dispatch.c"],
    ),
    ("cachegrind/sample.out", &["cachegrind/primes.c"]),
    (
        "firefox/sample.json.gz",
        &["firefox/shop", "firefox/names.syms.json"],
    ),
    (
        "symbols/shapes/macos/samply.json",
        &["symbols/shapes/universal/shapes", DSYM],
    ),
    (
        "symbols/shapes/windows/samply.json",
        &[
            "symbols/shapes/windows/shapes.exe",
            "symbols/shapes/windows/shapes.pdb",
        ],
    ),
    (
        "symbols/shapes/wasm/run.cpuprofile",
        &["symbols/shapes/wasm/shapes.wasm"],
    ),
    ("gprof/sample.out", &["gprof/sieve", "gprof/sieve.c"]),
    ("jemalloc/sample.heap", &["jemalloc/batch"]),
    ("perf-data/sample.data", &["perf-data/tree", "perf-data/tree.c"]),
    ("perf-data/pipe.data", &["perf-data/tree"]),
    ("perf-data/compressed.data", &["perf-data/tree"]),
    ("perf-data/branches.data", &["perf-data/tree"]),
    ("perf-data/dwarf.data", &["perf-data/tree-nofp"]),
    ("perf-data/arm.data", &["perf-data/arm"]),
    ("perf-data/waits.data", &["perf-data/service"]),
];

/// A binary, and a file that holds some of its debug info.
pub const PAIRS: [(&str, &str); 7] = [
    ("symbols/id/meter", "symbols/id/meter.debug"),
    ("symbols/link/meter", "symbols/link/meter.debug"),
    ("symbols/shapes/macos/shapes", DSYM),
    (
        "symbols/shapes/windows/shapes.exe",
        "symbols/shapes/windows/shapes.pdb",
    ),
    ("symbols/dwo/meter", "symbols/dwo/meter.dwo"),
    ("symbols/dwp/meter", "symbols/dwp/meter.dwp"),
    ("symbols/dwz/ledger", "symbols/dwz/common.debug"),
];
