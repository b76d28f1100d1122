//! The depths at which Go's runtime cuts stacks, in pprof files and in its text alike.

use crate::profile::{Profile, UnstatedLimit};

const OF_CPU: UnstatedLimit = UnstatedLimit {
    frames: 64,
    depths: 64..=64,
    remedy: "",
};
/// The limit of the heap, block, mutex and goroutine profiles before Go 1.23.
const OLD: UnstatedLimit = UnstatedLimit {
    frames: 32,
    depths: 32..=32,
    remedy: "Go 1.23 and later record 128.",
};
const NEW: UnstatedLimit = UnstatedLimit {
    frames: 128,
    depths: 128..=128,
    remedy: "To raise it, run with GODEBUG=profstackdepth=1024.",
};

/// Counts the stacks that were cut, if `profile` is one that Go's runtime writes.
pub fn count_cut_stacks(profile: &mut Profile) {
    let limits: &[_] = match profile.metrics.first().map_or("", |metric| &metric.name) {
        "samples" if profile.metric_named("cpu").is_some() => &[OF_CPU],
        "alloc_objects" | "contentions" | "goroutine" => &[OLD, NEW],
        _ => return,
    };
    let mut files = profile
        .functions
        .values()
        .iter()
        .map(|function| &profile.strings[function.file]);
    if files.any(|file| file.ends_with(".go")) {
        for limit in limits {
            profile.count_cut_stacks(0, limit);
        }
    }
}
