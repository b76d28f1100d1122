//! The counts of a heap profile in text, `N: BYTES [N: BYTES] @`, which tcmalloc and Go both write, and what
//! else the readers of heap profiles share.

use crate::base::bytes::decimal;
use crate::base::problem::Kind;
use crate::base::problem::Problem;

/// The remedy for a file that is cut or damaged.
pub const COPY_AGAIN: &str = "Copy the whole file again, once the program has written it.";

/// The names and units of the metrics, in the order of a record's counts.
pub const METRICS: [(&str, &str); 4] = [
    ("inuse_objects", "count"),
    ("inuse_space", "bytes"),
    ("alloc_objects", "count"),
    ("alloc_space", "bytes"),
];

/// Scales sampled counts up. The result is truncated as in pprof.
pub fn unsample(objects: u64, bytes: u64, rate: u64) -> [u64; 2] {
    if objects == 0 || bytes == 0 || rate <= 1 {
        return [objects, bytes];
    }
    let scale = weight(bytes as f64 / objects as f64, rate);
    [objects, bytes].map(|count| (count as f64 * scale) as u64)
}

/// How many objects of `size` bytes a sampled one stands for. Each is sampled with probability
/// 1 - exp(-size / rate).
pub fn weight(size: f64, rate: u64) -> f64 {
    1.0 / (1.0 - (-size / rate as f64).exp())
}

/// The sampling variances of counts that have been scaled up. An object so large that it is always
/// sampled brings none.
pub fn variances([objects, bytes]: [f64; 2], rate: u64) -> [f64; 2] {
    if objects <= 0.0 || bytes <= 0.0 || rate <= 1 {
        return [0.0; 2];
    }
    let size = bytes / objects;
    let of_objects = objects * (weight(size, rate) - 1.0);
    [of_objects, of_objects * size * size]
}

/// The same for the four scaled `costs` of a record, which are two such pairs.
pub fn record_variances(costs: [f64; 4], rate: u64) -> [f64; 4] {
    let [first, second] = [0, 2].map(|start| variances([costs[start], costs[start + 1]], rate));
    [first[0], first[1], second[0], second[1]]
}

/// The totals that a header line states, and the kind of profile that it names.
pub fn header(line: &[u8]) -> Option<([u64; 4], &[u8])> {
    split(line.trim_ascii_start().strip_prefix(b"heap profile:")?)
}

/// Splits `N: B [N: B] @ REST` into its four counts and the rest.
pub fn split(text: &[u8]) -> Option<([u64; 4], &[u8])> {
    let (counts, rest) = counts(text)?;
    Some((
        counts,
        rest.trim_ascii_start().strip_prefix(b"@")?.trim_ascii_start(),
    ))
}

/// Splits `N: B [N: B]` off the start of `text`.
pub fn counts(mut text: &[u8]) -> Option<([u64; 4], &[u8])> {
    let mut counts = [0; 4];
    for (count, &end) in counts.iter_mut().zip(b":[:]") {
        let length = text.iter().position(|&byte| byte == end)?;
        *count = decimal(text[..length].trim_ascii())?;
        text = &text[length + 1..];
    }
    Some((counts, text))
}

/// The notice for a profile that lacks the list of binaries with which it should end.
pub fn ends_before_map() -> Problem {
    let problem = Problem::new("the profile is truncated: it ends before its memory map");
    problem.of_kind(Kind::Truncated).remedy(COPY_AGAIN)
}

/// The error for heap profiles that were joined into one file, whose sum would mean nothing.
pub fn second_profile() -> Problem {
    Problem::new("a second heap profile starts here").remedy("Open each as a file of its own.")
}
