//! What loading remembers of a build, beside the runs, binaries and sources themselves.

use super::origin::Origin;
use super::panel::{Damaged, DataFiles, Panel};
use super::passed::PassedFiles;
use crate::base::file::File;
use crate::base::problem::Problem;

/// The files of a build that did not become runs, and the runs that have left the shelf.
#[derive(Default)]
pub struct LoadingRecord {
    pub passed: PassedFiles,
    pub damaged: Vec<Damaged>,
    /// The files that wait for the rest of their recording.
    pub(super) pieces: Vec<Piece>,
    pub(super) data_files: DataFiles,
    /// The runs that the command has added up and let go.
    pub(super) taken: Panel,
    /// The path and total of each of those that was not named.
    pub(super) taken_totals: Vec<(String, i64)>,
    /// For each run that the command has let go uncounted, the reason.
    pub(super) left_out: Vec<Problem>,
}

/// One file of a recording that comes as a folder. It waits for the others.
pub struct Piece {
    pub origin: Origin,
    pub file: File,
}
