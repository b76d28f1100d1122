//! What a front end can ask of reading.

use super::content::Reason;
use super::input::Input;
use super::row::Format;
use crate::base::file::File;
use crate::base::limits::TIMELINE_NUMBERS;
use crate::binary::Binaries;
use crate::input::Stream;
use crate::input::paste::Wrapping;

/// How a file is to be opened. The default suits a file that the user named, with no other choice made.
#[derive(Clone, Copy, Default)]
pub struct ReadOptions<'a> {
    /// The format to read profiles as, in place of the one that detection finds.
    pub format: Option<&'static Format>,
    /// The folder that the file was found in, if the user did not name the file itself.
    pub folder: Option<&'a str>,
    /// Every file is taken as source code or passed over, and none as a profile or a binary.
    pub sources_only: bool,
    /// Unnamed files that would be passed over for this reason are read after all.
    pub second_look: Option<Reason>,
    /// Nobody will ask for lines or instructions, so a reader may leave breakdowns out.
    pub functions_only: bool,
    /// About how many numbers the timeline may hold. With 0 no times are kept.
    pub timeline_budget: usize,
    /// The binaries at hand, for stacks that must be unwound while they are read.
    pub binaries: Option<&'a dyn Binaries>,
    /// How many bytes to ask a file for at a time, where the default will not do.
    pub block_size: Option<usize>,
}

impl<'a> ReadOptions<'a> {
    /// The same options, with or without times.
    pub fn with_times(self, keeps_times: bool) -> Self {
        Self {
            timeline_budget: if keeps_times { TIMELINE_NUMBERS } else { 0 },
            ..self
        }
    }

    /// The input for a reader of `stream`, with those of the options that concern a reader.
    pub(super) fn input(self, stream: Stream<'a>, path: &'a str, file: Option<&'a File>) -> Input<'a> {
        Input {
            stream,
            path,
            file,
            functions_only: self.functions_only,
            timeline_budget: self.timeline_budget,
            binaries: self.binaries,
            wrapping: Wrapping::default(),
        }
    }
}
