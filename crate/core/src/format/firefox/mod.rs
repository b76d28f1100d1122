//! The Firefox Profiler's two formats: "processed", which it and samply save, and "Gecko", from Firefox and perf.
//!
//! Both have tables of stacks, frames and samples, for each thread or for all. Their keys come in any order, so
//! the columns that matter are held until a document ends. Markers, counters and allocations are skipped.

mod document;
mod frames;
mod location;
mod samples;
mod table;
#[cfg(test)]
mod tests;

use self::document::Process;
use self::samples::Samples;
use super::{Detection, Input, no_samples};
use crate::base::problem::{Problem, Result};
use crate::input::{Head, json};
use crate::profile::{Builder, Profile};

/// Older files list their libraries for each thread.
const OLDEST_VERSION: i64 = 41;
const NEWEST_VERSION: i64 = 70;

/// Judges whether `head` starts a profile in either format.
pub fn detect(head: &Head) -> Detection {
    let has = |key, word| head.contains(word) && head.has_json_key(&[key]);
    let has_tables = || {
        ["threads", "shared", "processes"]
            .into_iter()
            .any(|key| has(key, "\"stackTable\""))
    };
    let is_possible = has("meta", "\"interval\"") && head.contains("\"startTime\"");
    let is_sure =
        has("meta", "\"preprocessedProfileVersion\"") || has("libs", "\"breakpadId\"") || has_tables();
    Detection::of(is_possible || is_sure, || {
        is_sure || head.contains("\"processType\"")
    })
}

/// Reads a profile, or several that were joined into one file.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = Builder::default();
    builder.profile.timeline = input.timeline();
    // A wait is drawn for as long as it lasted. A range goes by its timestamp, as in the Firefox Profiler.
    builder.profile.timeline.has_whole_intervals = true;
    let mut samples = Samples::default();
    json::for_each_document(&mut input.stream, &mut builder, |json, builder| {
        let root = Process::read(json)?;
        check_version(root.meta.version, builder)?;
        builder.profile.header.command =
            Some(root.meta.product.clone()).filter(|product| !product.is_empty());
        let mut processes = vec![root];
        while let Some(mut process) = processes.pop() {
            processes.extend(process.children.drain(..).rev());
            samples.add(&process, builder)?;
        }
        Ok(())
    })?;
    if builder.profile.samples.is_empty() {
        return Err(no_samples());
    }
    samples.finish(&mut builder);
    builder.finish()
}

fn check_version(version: Option<i64>, builder: &mut Builder) -> Result<()> {
    match version {
        Some(old @ ..OLDEST_VERSION) => {
            let problem = Problem::new(format!("its format is version {old}, and the oldest that is read is {OLDEST_VERSION}"));
            return Err(problem.remedy("Open it in the Firefox Profiler and save it again, which upgrades it."));
        }
        Some(new) if new > NEWEST_VERSION => builder.notice(Problem::new(format!(
            "its format is version {new}, and was read as if it were version {NEWEST_VERSION}, the newest that is known"
        ))),
        _ => {}
    }
    Ok(())
}
