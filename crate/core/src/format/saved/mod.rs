//! The project's own format: the runs of both sides, the options and the view.
//!
//! A signature and a version come first, then a gzip stream of the records in [`schema`].
//! `docs/reports.md` describes the layout.

mod page;
mod read;
pub mod schema;
mod tables;
#[cfg(test)]
mod tests;
mod write;

use serde::{Deserialize, Serialize};

pub(super) use self::page::{embedded, is_page};
pub(super) use self::read::read;
pub use self::write::Saver;
use crate::base::problem::Problem;
use crate::profile::Profile;

/// As in PNG, the first byte is no text, and the line ends show a transfer that took it for text.
const SIGNATURE: &[u8] = b"\x89profscope\r\n\x1a\n";
const VERSION: u16 = 1;

#[derive(Serialize, Deserialize)]
pub struct Saved {
    /// Never empty.
    pub runs: Vec<SavedRun>,
    pub sources: Vec<schema::Source>,
    /// Each of its `functions` is an index into `runs` and the index of a `FunctionId` there.
    pub state: schema::State,
}

#[derive(Serialize, Deserialize)]
pub struct SavedRun {
    pub standing: schema::Standing,
    pub profile: Profile,
}

pub(super) fn detect(start: &[u8]) -> bool {
    start.starts_with(b"\x89profscope")
}

pub fn damaged(what: impl std::fmt::Display) -> Problem {
    Problem::new(format!("the saved file is damaged: {what}")).remedy("Copy it or save it again.")
}
