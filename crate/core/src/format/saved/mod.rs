//! The project's own format: the runs of both sides, the options and the view.
//!
//! A signature and a version come first, then a gzip stream of the records in [`schema`].
//! `docs/reports.md` describes the layout.

mod code;
mod contents;
mod levels;
mod page;
mod read;
pub mod schema;
mod tables;
#[cfg(test)]
mod tests;
mod times;
mod write;

pub(super) use self::contents::detect;
pub use self::contents::{Saved, SavedBuild, SavedRun, damaged};
pub use self::page::Page;
pub(super) use self::page::{embedded, is_page};
pub(super) use self::read::read;
pub use self::write::Saver;
