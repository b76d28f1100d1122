//! What opening a file gives.

use serde::{Deserialize, Serialize};

use super::saved::Saved;
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::binary::Identity;
use crate::profile::Profile;

/// One file, or one member of an archive, with what opening it gave.
pub struct Opened {
    /// The file's own path, or `ARCHIVE/MEMBER` for a member of an archive.
    pub path: String,
    /// What the file holds. Only a file that the user named fails; for any other, [`Content`] says what was
    /// wrong.
    pub content: Result<Content>,
}

/// One thing that a file holds. An `F` that had to be unpacked is in memory, under its path less any `.gz`.
#[derive(Serialize, Deserialize)]
pub enum Content<F = File> {
    /// A profile in one of the table's formats.
    Profile(Box<Profile>),
    /// A file in the project's own format, or a report with one inside.
    Saved(Box<Saved>),
    /// An executable, a library, a debug file or a map of symbols.
    Binary {
        /// The binary's bytes.
        file: F,
        /// What kind of binary it is, and the build id by which profiles find it.
        identity: Box<Identity>,
    },
    /// One file of a recording that is a folder. It can be read only together with the others.
    Piece(F),
    /// A source file, which may not have been read at all.
    Source(F),
    /// Named text that no reader claims. It may be source code; if not, `refusal` says what to do.
    Text {
        /// The text's bytes.
        file: F,
        /// The error to show if the text turns out to be no source code.
        refusal: Problem,
    },
    /// An unnamed file that is no run. If it is `text`, a profile may still have lines in it.
    PassedOver {
        /// Why the file was passed over.
        passed: Passed,
        /// The file's bytes, if it is text.
        text: Option<F>,
    },
    /// An unnamed file that surely is a profile of `format`, or holds one, and cannot be read.
    Damaged {
        /// The name of the format, which is empty for a saved file.
        format: String,
        /// What is wrong with the file.
        problem: Problem,
    },
}

impl<F> Content<F> {
    /// Gives the same content with its file, if it has one, in the form that `convert` makes of it.
    pub fn map_file<G>(self, convert: impl FnOnce(F) -> Result<G>) -> Result<Content<G>> {
        Ok(match self {
            Self::Profile(profile) => Content::Profile(profile),
            Self::Saved(saved) => Content::Saved(saved),
            Self::Binary { file, identity } => Content::Binary {
                file: convert(file)?,
                identity,
            },
            Self::Piece(file) => Content::Piece(convert(file)?),
            Self::Source(file) => Content::Source(convert(file)?),
            Self::Text { file, refusal } => Content::Text {
                file: convert(file)?,
                refusal,
            },
            Self::PassedOver { passed, text } => Content::PassedOver {
                passed,
                text: text.map(convert).transpose()?,
            },
            Self::Damaged { format, problem } => Content::Damaged { format, problem },
        })
    }

    /// The content of a file that is passed over, and is not kept as text.
    pub(super) fn passed(reason: Reason, cause: Option<Problem>) -> Self {
        Self::PassedOver {
            passed: Passed { reason, cause },
            text: None,
        }
    }
}

/// Why a file was passed over.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passed {
    /// The kind of reason, by which such files are counted and listed.
    pub reason: Reason,
    /// What naming the file would have said, where that tells more than the reason.
    pub cause: Option<Problem>,
}

/// The reasons for passing a file over. Those that may hide a profile come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Reason {
    /// A profile with no samples, or an empty file that is named like a profile.
    EmptyProfile,
    /// A reader might take the file, but detection is not sure.
    Guess,
    /// A saved file or report, which probably holds the runs that lie beside it.
    Saved,
    /// A cut archive, a damaged binary, or a file that could not be read.
    Unreadable,
    /// The file is of a known kind that profscope does not read.
    Foreign,
    /// The file is the one that the command is about to write.
    OwnOutput,
    /// One of very many files among a project's tests and dependencies, none of which could count.
    ProjectData,
    /// The file is something that a build leaves behind, such as an object file.
    BuildProduct,
    /// The file is named like a document.
    Document,
    /// The file is of no kind that is of use.
    Other,
    /// The file or its folder belongs to a tool or to the system, as `.git` does.
    Housekeeping,
}
