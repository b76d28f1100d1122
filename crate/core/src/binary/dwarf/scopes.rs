//! A unit's functions and the calls inlined into them.

use std::ops::Range;
use std::sync::OnceLock;

use super::lines::Place;
use super::subprogram::{Entry, Subprogram};
use crate::base::interval_map::IntervalMap;

/// The functions and inlined calls of one unit, ready to be searched by address.
#[derive(Default)]
pub struct Scopes {
    /// Every scope of the unit. A parent precedes its children.
    pub(super) scopes: Vec<Scope>,
    /// The index of the innermost scope at each address.
    pub(super) innermost: IntervalMap<u32>,
    /// The ranges of the scopes that are not inlined, in the order of the scopes.
    pub(super) outermost: Vec<(Range<u64>, u32)>,
    /// The entry of each distinct function, with its description once that has been asked for.
    pub(super) functions: Vec<(Entry, OnceLock<Subprogram>)>,
}

/// The code of one function, or of one inlined call of it.
pub struct Scope {
    /// The function's index in [`Scopes::functions`].
    pub(super) function: u32,
    /// The index of the scope that this one is inlined into.
    pub(super) parent: Option<u32>,
    /// The place of the call in the parent scope.
    pub call: Place,
}

impl Scopes {
    /// The scopes that hold `address`, innermost first.
    pub fn around(&self, address: u64) -> impl Iterator<Item = &Scope> {
        let scope = |index: Option<u32>| index.map(|index| &self.scopes[index as usize]);
        std::iter::successors(scope(self.innermost.at(address)), move |inner| {
            scope(inner.parent)
        })
    }

    /// The scopes that are not inlined, each with its ranges of addresses.
    pub fn outermost(&self) -> impl Iterator<Item = (&Scope, Vec<Range<u64>>)> {
        self.outermost.chunk_by(|a, b| a.1 == b.1).map(|ranges| {
            (
                &self.scopes[ranges[0].1 as usize],
                ranges.iter().map(|(range, _)| range.clone()).collect(),
            )
        })
    }
}
