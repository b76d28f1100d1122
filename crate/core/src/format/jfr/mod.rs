//! Java Flight Recorder, from the JDK and from async-profiler: chunks of events, each with its own types and
//! constants.
//!
//! A frame has a class, a method and a line, but no source file. The JDK samples only threads that run Java
//! code, so the work of its compilers and its garbage collector is in no metric.

#[cfg(test)]
mod built;
mod bytes;
mod chunk;
mod events;
mod header;
mod metadata;
mod names;
mod recording;
mod settings;
mod stacks;
#[cfg(test)]
mod tests;
mod values;

use self::chunk::Chunk;
use self::header::{FINISH_FIRST, MAGIC};
use self::recording::Recording;
use super::{Detection, Input};
use crate::base::problem::{Kind, Place, Problem, Result, plural};
use crate::input::Head;
use crate::profile::Profile;

/// Judges whether `head` starts a recording.
pub fn detect(head: &Head) -> Detection {
    Detection::of(head.bytes.starts_with(MAGIC), || true)
}

/// Reads a recording, or several that were joined into one file.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut recording = Recording::new(input.timeline())?;
    let mut chunks = 0;
    while chunks == 0 || !input.stream.peek(1)?.is_empty() {
        let place = Place::Byte(input.stream.position());
        match Chunk::read(&mut input.stream, input.file) {
            Ok(chunk) => recording.add(&chunk).map_err(|problem| problem.at(place))?,
            Err(problem)
                if chunks > 0 && matches!(problem.details().kind, Kind::Truncated | Kind::Unknown) =>
            {
                recording.builder.notice(truncated_after(chunks).at(place));
                break;
            }
            Err(problem) => return Err(problem.at(place)),
        }
        chunks += 1;
    }
    recording.finish()
}

fn truncated_after(chunks: u64) -> Problem {
    let what = format!(
        "the recording is truncated: what follows its {} is left out",
        plural(chunks, "whole chunk")
    );
    Problem::new(what).of_kind(Kind::Truncated).remedy(FINISH_FIRST)
}
