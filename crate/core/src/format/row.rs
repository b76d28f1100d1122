//! What a row of the table of formats says about its format.

use super::cutter::Cutter;
use super::detection::Detection;
use super::input::Input;
use super::output::Output;
use crate::base::problem::Result;
use crate::base::wire::answers;
use crate::input::Head;
use crate::profile::Profile;

/// One row of the table of formats: what the format is called, and how it is read and written.
pub struct Format {
    /// The word by which `--format` and `--to` choose the format.
    pub name: &'static str,
    /// The format's name as people write it, for menus and messages.
    pub title: &'static str,
    /// A command that records a file of this format.
    pub made_by: &'static str,
    /// The programs that `made_by` records.
    pub language: Language,
    /// Whether `made_by` is the first thing to try for such a program.
    pub is_usual: bool,
    /// The format's reader, unless the format is only written.
    pub read: Option<Reader>,
    /// The format's writer, unless the format is only read.
    pub write: Option<Writer>,
}

answers! {
    /// A kind of program that can be recorded.
    #[derive(Copy)]
    pub enum Language {
        /// C, C++, Rust, and whatever else is compiled to plain machine code.
        Native,
        /// Go.
        Go,
        /// Python.
        Python,
        /// JavaScript and TypeScript.
        JavaScript,
        /// Java, and the other languages of its virtual machine.
        Java,
        /// Any process that is already running, sampled from outside.
        Any,
    }
}

/// How the files of one format are recognised and read.
pub struct Reader {
    /// Judges the first bytes of a file, whatever the file is called.
    pub(super) detect: fn(&Head) -> Detection,
    /// Reads a whole file into a profile.
    pub(super) read: fn(&mut Input) -> Result<Profile>,
    /// Cuts a large file into parts, if the format allows that.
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
    /// Makes a reader with none of the flags set.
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

    /// Lets large files be read in parts.
    pub(super) const fn cut_by(self, cutter: Cutter) -> Self {
        Self {
            cutter: Some(cutter),
            ..self
        }
    }

    /// Marks the format as having no signature.
    pub(super) const fn vague(self) -> Self {
        Self {
            is_vague: true,
            ..self
        }
    }

    /// Marks the reader as one that reads only a whole structure.
    pub(super) const fn strict(self) -> Self {
        Self {
            is_strict: true,
            ..self
        }
    }

    /// Marks the format's files as adding up only if their events are the same.
    pub(super) const fn fixed_events(self) -> Self {
        Self {
            has_fixed_events: true,
            ..self
        }
    }

    /// Lets these words in a file's name make detection sure.
    pub(super) const fn named_by(self, name_words: &'static [&'static str]) -> Self {
        Self { name_words, ..self }
    }
}

/// How a profile is written in one format, and what that format can hold.
pub struct Writer {
    /// Writes the profile to the output, and adds a notice for what is lost.
    pub write: fn(&Profile, &mut Output) -> Result<()>,
    /// What the name of a written file ends in, without the first dot.
    pub extension: &'static str,
    /// The output is not text, and must not go to a terminal.
    pub binary: bool,
    /// The format has no call edges, so a call graph has to be unfolded into estimated stacks for it.
    pub needs_stacks: bool,
    /// The format has no negative costs, so it cannot hold a difference in which anything fell.
    pub is_unsigned: bool,
    /// The format keeps samples in the order of time.
    pub holds_times: bool,
    /// The writer for hidden names, if the format is made from branch records and binaries. It writes what
    /// its last argument gives in place of each function's name, since those come from the binaries.
    pub from_branches: Option<WriteRenamed>,
}

type WriteRenamed = fn(&Profile, &mut Output, &mut dyn FnMut(&str) -> String) -> Result<()>;

impl Writer {
    /// Makes a writer of text, with none of the flags set.
    pub(super) const fn new(write: fn(&Profile, &mut Output) -> Result<()>, extension: &'static str) -> Self {
        Self {
            write,
            extension,
            binary: false,
            needs_stacks: false,
            is_unsigned: false,
            holds_times: false,
            from_branches: None,
        }
    }

    /// Marks the output as no text.
    pub(super) const fn binary(self) -> Self {
        Self { binary: true, ..self }
    }

    /// Marks the format as keeping the order of time.
    pub(super) const fn in_order(self) -> Self {
        Self {
            holds_times: true,
            ..self
        }
    }

    /// Marks the format as having stacks and no call edges.
    pub(super) const fn of_stacks(self) -> Self {
        Self {
            needs_stacks: true,
            ..self
        }
    }

    /// Marks the format as having no negative costs.
    pub(super) const fn unsigned(self) -> Self {
        Self {
            is_unsigned: true,
            ..self
        }
    }

    /// Marks the format as made from branch records, and gives its writer for hidden names.
    pub(super) const fn of_branches(self, write: WriteRenamed) -> Self {
        Self {
            from_branches: Some(write),
            ..self
        }
    }
}
