//! A unit's functions and the calls inlined into them.

use std::ops::Range;
use std::sync::OnceLock;

use super::lines::Place;
use super::subprogram::{Entry, Subprogram};
use crate::base::interval_map::IntervalMap;

#[derive(Default)]
pub struct Scopes {
    /// A parent precedes its children.
    pub(super) scopes: Vec<Scope>,
    pub(super) innermost: IntervalMap<u32>,
    /// The ranges of the scopes that are not inlined, in the order of the scopes.
    pub(super) outermost: Vec<(Range<u64>, u32)>,
    pub(super) functions: Vec<(Entry, OnceLock<Subprogram>)>,
}

pub struct Scope {
    pub(super) function: u32,
    /// The scope that it is inlined into.
    pub(super) parent: Option<u32>,
    /// The place in that.
    pub call: Place,
}

impl Scopes {
    /// Innermost first.
    pub fn around(&self, address: u64) -> impl Iterator<Item = &Scope> {
        let scope = |index: Option<u32>| index.map(|index| &self.scopes[index as usize]);
        std::iter::successors(scope(self.innermost.at(address)), move |inner| scope(inner.parent))
    }

    pub fn outermost(&self) -> impl Iterator<Item = (&Scope, Vec<Range<u64>>)> {
        self.outermost.chunk_by(|a, b| a.1 == b.1).map(|ranges| {
            (&self.scopes[ranges[0].1 as usize], ranges.iter().map(|(range, _)| range.clone()).collect())
        })
    }
}
