//! What a row of the table of formats says about its format.

use super::cutter::Cutter;
use super::detection::Detection;
use super::input::Input;
use super::output::Output;
use crate::base::problem::Result;
use crate::input::Head;
use crate::profile::Profile;

pub struct Format {
    /// What `--format` and `--to` call it.
    pub name: &'static str,
    pub title: &'static str,
    /// A command that records it.
    pub made_by: &'static str,
    pub read: Option<Reader>,
    pub write: Option<Writer>,
}

pub struct Reader {
    /// Judges the first bytes, whatever the file is called.
    pub(super) detect: fn(&Head) -> Detection,
    pub(super) read: fn(&mut Input) -> Result<Profile>,
    pub(super) cutter: Option<Cutter>,
    /// The format has no signature and is found among any other text, so code could pass for it.
    pub(super) is_vague: bool,
    /// Only a whole structure can be read, so a file that reads is surely of this format.
    pub(super) is_strict: bool,
    /// Files of the format add up only if they list the very same events.
    pub(super) has_fixed_events: bool,
    /// Words in a file's name that turn "maybe" into "sure".
    pub(super) name_words: &'static [&'static str],
}

impl Reader {
    pub(super) const fn new(detect: fn(&Head) -> Detection, read: fn(&mut Input) -> Result<Profile>) -> Self {
        Self {
            detect,
            read,
            cutter: None,
            is_vague: false,
            is_strict: false,
            has_fixed_events: false,
            name_words: &[],
        }
    }

    pub(super) const fn cut_by(self, cutter: Cutter) -> Self {
        Self { cutter: Some(cutter), ..self }
    }

    pub(super) const fn vague(self) -> Self {
        Self { is_vague: true, ..self }
    }

    pub(super) const fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    pub(super) const fn fixed_events(self) -> Self {
        Self { has_fixed_events: true, ..self }
    }

    pub(super) const fn named_by(self, name_words: &'static [&'static str]) -> Self {
        Self { name_words, ..self }
    }
}

pub struct Writer {
    pub write: fn(&Profile, &mut Output) -> Result<()>,
    pub extension: &'static str,
    /// It is not text, and must not go to a terminal.
    pub binary: bool,
    /// It has no call edges, so a call graph has to be unfolded into estimated stacks for it.
    pub needs_stacks: bool,
    /// The format has no negative costs, so it cannot hold a difference in which anything fell.
    pub is_unsigned: bool,
    /// Set if the format is made from branch records and binaries, and not from stacks. It writes what
    /// its last argument gives in place of each function's name, since those come from the binaries.
    pub from_branches: Option<WriteRenamed>,
}

type WriteRenamed = fn(&Profile, &mut Output, &mut dyn FnMut(&str) -> String) -> Result<()>;

impl Writer {
    pub(super) const fn new(write: fn(&Profile, &mut Output) -> Result<()>, extension: &'static str) -> Self {
        Self { write, extension, binary: false, needs_stacks: false, is_unsigned: false, from_branches: None }
    }

    pub(super) const fn binary(self) -> Self {
        Self { binary: true, ..self }
    }

    pub(super) const fn of_stacks(self) -> Self {
        Self { needs_stacks: true, ..self }
    }

    pub(super) const fn unsigned(self) -> Self {
        Self { is_unsigned: true, ..self }
    }

    pub(super) const fn of_branches(self, write: WriteRenamed) -> Self {
        Self { from_branches: Some(write), ..self }
    }
}
