//! V8's `.cpuprofile`, from Chrome and Node: a call tree, the node of each sample, and the time between them.
//!
//! It has one thread. It says on which lines a function's own samples fell, but not when, so each line gets
//! the function's time in proportion. It does not say from which line a call was made, so a caller is on the
//! line where it begins.

mod call_frame;
mod clock;
mod document;
pub mod heap;
mod lines;
mod node_reader;
mod order;
#[cfg(test)]
mod tests;
mod times;
mod tree;

pub use self::clock::Clock;
use self::document::Document;
pub use self::node_reader::NodeReader;
use self::times::Times;
pub use self::tree::CallTree;
use super::{Input, no_samples};
use crate::base::problem::{Problem, Result};
use crate::format::Detection;
use crate::input::{Head, json};
use crate::profile::{Builder, Metric, Profile, Timeline, UnstatedLimit};

/// V8 may add the running function to the frames that it has walked, or drop one that it cannot name.
pub const DEPTH_LIMIT: UnstatedLimit = UnstatedLimit {
    frames: 255,
    depths: 254..=256,
    remedy: "",
};

/// Judges whether `head` starts a V8 CPU profile.
pub fn detect(head: &Head) -> Detection {
    // A sampled heap profile has the same tree, with sizes in it.
    let is_possible = head.has_json_key(&["nodes", "head", "profile"])
        && head.contains("\"functionName\"")
        && !head.contains("\"selfSize\"");
    Detection::of(is_possible, || {
        head.has_json_key(&["nodes"]) && head.contains("\"callFrame\"")
    })
}

/// Reads a V8 CPU profile, or several that were joined into one file.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = Builder::with_metrics([Metric::samples()])?;
    builder.profile.timeline = input.timeline();
    let mut times = Times::default();
    let file = input.file;
    json::for_each_document(&mut input.stream, &mut builder, |json, builder| {
        let mut document = Document::new(file, builder.profile.timeline.is_wanted());
        json.each_member(|json, key| match key {
            // As the DevTools protocol answers `Profiler.stop`.
            b"profile" => json.each_member(|json, key| document.read_member(json, key, builder)),
            _ => document.read_member(json, key, builder),
        })?;
        document.add_to(builder, &mut times)
    })?;
    if builder.profile.samples.is_empty() {
        return Err(no_samples());
    }
    add_time(times, &mut builder)?;
    builder.profile.count_cut_stacks(0, &DEPTH_LIMIT);
    builder.finish()
}

/// Adds the metric of time. If some samples have none, the timeline goes too.
fn add_time(times: Times, builder: &mut Builder) -> Result<()> {
    if times.are_incomplete {
        builder.profile.timeline = Timeline::default();
        if times.were_given {
            let notice =
                Problem::new("the metric time is left out: `timeDeltas` does not have one for each sample");
            builder.notice(notice.remedy("The counts of samples are right. For time, record again."));
        }
        return Ok(());
    }
    let samples = builder.profile.costs.values(0).fold(0, i64::saturating_add);
    let metric = builder.add_metric(Metric::measured_time(samples.unsigned_abs()))?;
    for (sample, &nanoseconds) in times.nanoseconds.iter() {
        builder.add_cost(sample, metric, nanoseconds)?;
    }
    let period = times.periods.first().copied();
    builder.profile.header.period_nanoseconds = period;
    if !times
        .periods
        .iter()
        .all(|&other| builder.profile.is_sampled_every(other))
    {
        builder.profile.header.period_nanoseconds = None;
    }
    Ok(())
}
