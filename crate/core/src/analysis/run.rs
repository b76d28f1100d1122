//! One resolved profile on one side.

use std::sync::Arc;

use super::terms::Side;
use crate::profile::Profile;

#[derive(Clone)]
pub struct Run {
    pub side: Side,
    pub path: String,
    pub profile: Arc<Profile>,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Baseline, Self::Candidate];

    /// Its place in a pair of values.
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }

    pub fn name(self) -> &'static str {
        ["baseline", "candidate"][self.index()]
    }
}
