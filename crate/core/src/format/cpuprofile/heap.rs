//! V8's `.heapprofile`: the same tree of calls, with the bytes that each node still held at the end.
//!
//! The bytes are estimates from sampling. A function has only the line on which it begins.

use super::document::Document;
use super::times::Times;
use crate::base::problem::{Problem, Result};
use crate::format::{Detection, Input};
use crate::input::Head;
use crate::input::json::{self, Json};
use crate::profile::{Builder, Certainty, Metric, Profile, UnstatedLimit};

const DEPTH_LIMIT: UnstatedLimit = UnstatedLimit {
    frames: 128,
    depths: 128..=128,
    remedy: "",
};

/// Judges whether `head` starts a sampled heap profile of V8's.
pub fn detect(head: &Head) -> Detection {
    let is_possible = head.contains("\"selfSize\"") && head.has_json_key(&["head", "profile"]);
    Detection::of(is_possible, || head.contains("\"callFrame\""))
}

/// Reads a sampled heap profile, or several that were joined into one file.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = Builder::with_metrics([Metric::level("inuse_space", "bytes")])?;
    let mut samples = 0;
    let mut documents = 0;
    json::for_each_document(&mut input.stream, &mut builder, |json, builder| {
        let mut document = Document::default();
        let mut read_member = |json: &mut Json, key: &[u8]| match key {
            b"head" => document.read_member(json, key, builder),
            b"samples" => json.each_of_many(|json| {
                samples += 1;
                json.skip()
            }),
            _ => json.skip(),
        };
        json.each_member(|json, key| match key {
            // As the DevTools protocol answers `HeapProfiler.stopSampling`.
            b"profile" => json.each_member(&mut read_member),
            _ => read_member(json, key),
        })?;
        documents += 1;
        document.add_to(builder, &mut Times::default())
    })?;
    builder.profile.metrics[0].certainty = match samples {
        0 => Certainty::Unknown,
        samples => Certainty::Weighted { samples },
    };
    if builder.profile.samples.is_empty() {
        builder.notice(
            Problem::new("the profile has no samples: too little was still in use for any to be recorded")
                .remedy("Lower --heap-prof-interval."),
        );
    }
    if documents > 1 {
        let what =
            format!("{documents} profiles of the heap were added up, and their sum was never in use at once");
        builder.notice(Problem::new(what).remedy("Open each as a file of its own."));
    }
    builder.profile.count_cut_stacks(0, &DEPTH_LIMIT);
    builder.finish()
}
