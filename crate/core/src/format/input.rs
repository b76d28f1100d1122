//! What every reader is given.

use crate::base::file::File;
use crate::base::problem::{Kind, Problem};
use crate::binary::Binaries;
use crate::input::paste::Wrapping;
use crate::input::{Lines, Stream};
use crate::profile::Timeline;

/// The file that a reader reads, and what the reader needs to know besides.
pub struct Input<'a> {
    /// The file's bytes from the first on, less any byte order mark.
    pub stream: Stream<'a>,
    /// The file's path, as messages give it.
    pub path: &'a str,
    /// The same bytes with random access, unless they come out of a decompressor.
    pub file: Option<&'a File>,
    /// Nobody will ask for lines or instructions, so the reader may leave breakdowns out.
    pub functions_only: bool,
    /// About how many numbers the timeline may hold.
    pub(super) timeline_budget: usize,
    /// The binaries at hand, for stacks that must be unwound while they are read.
    pub binaries: Option<&'a dyn Binaries>,
    /// The prompts and fences that [`Self::lines`] has left out so far.
    pub(super) wrapping: Wrapping,
}

impl<'a> Input<'a> {
    /// The timeline for a reader that knows times to start with. It keeps none unless they were asked for.
    pub fn timeline(&self) -> Timeline {
        Timeline::new(self.timeline_budget)
    }

    /// The rest of the stream as lines, without the prompts and fences around a paste.
    pub fn lines(&mut self) -> Lines<'_, 'a> {
        Lines::new(&mut self.stream, &mut self.wrapping)
    }
}

/// The error for a recording with no samples, which is a failed run.
pub fn no_samples() -> Problem {
    Problem::new("the profile has no samples")
        .of_kind(Kind::NoSamples)
        .remedy("Record for longer, while the program works.")
}
