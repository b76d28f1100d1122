//! What a saved file holds, and how it is known.

use serde::{Deserialize, Serialize};

use super::schema;
use crate::base::problem::Problem;
use crate::binary::CompiledFunction;
use crate::profile::Profile;

/// As in PNG, the first byte is no text, and the line ends show a transfer that took it for text.
pub const SIGNATURE: &[u8] = b"\x89profscope\r\n\x1a\n";
/// The version that is written. All earlier ones are read too.
pub const VERSION: u16 = 2;

/// A saved file that has been read.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    /// It has at least one run.
    pub(crate) runs: Vec<SavedRun>,
    pub(crate) sources: Vec<schema::Source>,
    pub(crate) line_rows: Vec<schema::LineRows>,
    pub(crate) cover: schema::Cover,
    /// The code that was saved of each binary.
    pub(crate) code: Vec<(schema::Binary, Vec<CompiledFunction>)>,
    /// The builds of a series, if it holds one. Its own runs are then those of two of them.
    pub(crate) builds: Vec<SavedBuild>,
    /// Each of its `functions` is an index into `runs` and the index of a `FunctionId` there.
    pub(crate) state: schema::State,
}

/// One build of a series.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedBuild {
    /// What the series calls it.
    pub name: String,
    /// A saved file with its runs, which is not opened until they are needed.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// One run of a saved file.
#[derive(Serialize, Deserialize)]
pub struct SavedRun {
    pub standing: schema::Standing,
    pub profile: Profile,
}

/// Whether a file that begins with `start` is a saved one.
pub fn detect(start: &[u8]) -> bool {
    start.starts_with(b"\x89profscope")
}

/// The error for a saved file in which `what` is wrong.
pub fn damaged(what: impl std::fmt::Display) -> Problem {
    Problem::new(format!("the saved file is damaged: {what}")).remedy("Copy it or save it again.")
}
