//! The two sides of a comparison, and a value for each.

use std::ops::{Index, IndexMut};

use crate::base::wire::requests;

requests! {
    /// The part that a build plays in a comparison.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub enum Side {
        /// The earlier build, which changes are measured from.
        Baseline,
        /// The later build. It is also the side of a profile that is only viewed.
        Candidate,
    }
}

impl Side {
    /// Both sides, the baseline first.
    pub const BOTH: [Self; 2] = [Self::Baseline, Self::Candidate];

    /// The side that this one is compared with.
    pub fn other(self) -> Self {
        match self {
            Self::Baseline => Self::Candidate,
            Self::Candidate => Self::Baseline,
        }
    }

    /// The side's word in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::Candidate => "candidate",
        }
    }
}

/// One value for each side, which a [`Side`] indexes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PerSide<T> {
    pub baseline: T,
    pub candidate: T,
}

impl<T> PerSide<T> {
    /// Asks `value` for the baseline's value, and then for the candidate's.
    pub fn from_fn(mut value: impl FnMut(Side) -> T) -> Self {
        Self {
            baseline: value(Side::Baseline),
            candidate: value(Side::Candidate),
        }
    }

    /// Both values, the baseline's first.
    pub fn values(&self) -> impl Iterator<Item = &T> + Clone {
        [&self.baseline, &self.candidate].into_iter()
    }

    /// Both values for changing, the baseline's first.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        [&mut self.baseline, &mut self.candidate].into_iter()
    }
}

impl<T> Index<Side> for PerSide<T> {
    type Output = T;

    #[inline]
    fn index(&self, side: Side) -> &T {
        match side {
            Side::Baseline => &self.baseline,
            Side::Candidate => &self.candidate,
        }
    }
}

impl<T> IndexMut<Side> for PerSide<T> {
    #[inline]
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Baseline => &mut self.baseline,
            Side::Candidate => &mut self.candidate,
        }
    }
}
