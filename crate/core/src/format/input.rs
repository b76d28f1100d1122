//! What every reader is given.

use crate::base::file::File;
use crate::base::problem::{Kind, Problem};
use crate::binary::Binaries;
use crate::input::paste::Wrapping;
use crate::input::{Lines, Stream};

/// What a reader reads.
pub struct Input<'a> {
    /// From the first byte, less any byte order mark.
    pub stream: Stream<'a>,
    pub path: &'a str,
    /// The same bytes with random access, unless they come out of a decompressor.
    pub file: Option<&'a File>,
    /// Nobody will ask for lines or instructions, so the reader may leave breakdowns out.
    pub functions_only: bool,
    /// The binaries at hand, for stacks that must be unwound while they are read.
    pub binaries: Option<&'a dyn Binaries>,
    /// The prompts and fences that [`Self::lines`] has left out so far.
    pub(super) wrapping: Wrapping,
}

impl<'a> Input<'a> {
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
