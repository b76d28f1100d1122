//! What a format provides so that its files can be read in parts.

use serde::{Deserialize, Serialize};

use super::input::Input;
use super::time_span::TimeSpan;
use crate::base::problem::Result;
use crate::profile::{ContextId, Profile};

/// What a format declares to be read in parts.
pub struct Cutter {
    /// The first safe start of a part in `text`, which begins anywhere in a line.
    pub cut: fn(text: &[u8]) -> Option<usize>,
    /// Nothing, if the part cannot be understood by itself.
    pub read: fn(&mut Input) -> Result<Option<Part>>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Part {
    pub(super) profile: Profile,
    /// What the reader concluded from all its lines. The other parts must have led to the same.
    pub(super) findings: Vec<bool>,
    pub(super) times: TimeSpan,
    /// Threads that are known by an id, and take the last name that any part has for it.
    pub(super) threads: Vec<(ContextId, i32)>,
}
