//! What a format provides so that its files can be read in parts.

use serde::{Deserialize, Serialize};

use super::input::Input;
use super::time_span::TimeSpan;
use crate::base::problem::Result;
use crate::profile::{ContextId, Profile};

/// The functions by which a format's files are cut into parts, and each part is read.
pub struct Cutter {
    /// Finds the first safe start of a part in `text`, which begins anywhere in a line.
    pub cut: fn(text: &[u8]) -> Option<usize>,
    /// Reads one part, or gives `None` if the part cannot be understood by itself.
    pub read: fn(&mut Input) -> Result<Option<Part>>,
}

/// What was read from one part of a file, to be joined with the other parts.
#[derive(Default, Serialize, Deserialize)]
pub struct Part {
    /// The samples of this part alone.
    pub(super) profile: Profile,
    /// What the reader concluded from all its lines. The other parts must have led to the same.
    pub(super) findings: Vec<bool>,
    /// The times of this part's first and last samples.
    pub(super) times: TimeSpan,
    /// Threads that are known by an id, and take the last name that any part has for it.
    pub(super) threads: Vec<(ContextId, i32)>,
}
