//! How one sample's cost divides among lines and instructions.
//!
//! Valgrind's files have millions of cost rows and no stacks. As frames of their own those rows would
//! take ten times the memory, and every table would have to walk them. So such a sample stands for a
//! whole (function, file), and its rows lie here, packed, until a view or a writer asks for them.

use serde::{Deserialize, Serialize};

use super::VirtualAddress;
use crate::problem::{Problem, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// 0 where none is recorded.
    pub line: u32,
    pub address: Option<VirtualAddress>,
}

/// Rows in any order; a position may repeat.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Breakdown {
    /// Per row, as varints: the line; twice the number of costs, plus 1 if an address follows; the address;
    /// and the costs in zigzag form.
    #[serde(with = "serde_bytes")]
    packed: Vec<u8>,
    /// The size after equal positions were last added up.
    settled_size: usize,
}

impl Breakdown {
    pub fn is_empty(&self) -> bool {
        self.packed.is_empty()
    }

    /// Keeps the memory, for the next rows.
    pub fn clear(&mut self) {
        self.packed.clear();
        self.settled_size = 0;
    }

    /// Costs that are left out at the end are 0.
    #[inline(always)]
    pub fn push(&mut self, position: Position, costs: &[i64]) {
        self.put(position.line.into());
        self.put((costs.len() as u64) << 1 | u64::from(position.address.is_some()));
        if let Some(VirtualAddress(address)) = position.address {
            self.put(address);
        }
        for &cost in costs {
            self.put(((cost << 1) ^ (cost >> 63)) as u64);
        }
    }

    /// Calls `each` with every row as it was pushed, widened to `metrics` costs.
    pub fn for_each(
        &self,
        metrics: usize,
        mut each: impl FnMut(Position, &[i64]) -> Result<()>,
    ) -> Result<()> {
        let (mut rest, mut costs) = (self.packed.as_slice(), vec![0; metrics]);
        while !rest.is_empty() {
            let (line, shape) = (take(&mut rest) as u32, take(&mut rest) as usize);
            let (recorded, address) = (shape >> 1, if shape & 1 == 1 { take(&mut rest) } else { 0 });
            for (index, cost) in costs.iter_mut().enumerate() {
                let zigzag = if index < recorded { take(&mut rest) } else { 0 };
                *cost = (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64);
            }
            each(Position { line, address: (address != 0).then_some(VirtualAddress(address)) }, &costs)?;
        }
        Ok(())
    }

    /// Appends `other`, and adds up equal positions whenever the size has tripled, so that memory
    /// follows the distinct positions however many files are merged.
    pub fn append(&mut self, other: &Self, metrics: usize) -> Result<()> {
        self.packed.extend_from_slice(&other.packed);
        if self.settled_size == 0 {
            self.settled_size = self.packed.len();
        } else if self.packed.len() > 3 * self.settled_size {
            let mut rows = Rows::new(metrics);
            self.for_each(metrics, |position, costs| {
                rows.push(position, costs);
                Ok(())
            })?;
            self.packed.clear();
            rows.drain_summed(|position, costs| {
                self.push(position, costs);
                Ok(())
            })?;
            self.settled_size = self.packed.len();
        }
        Ok(())
    }

    #[inline(always)]
    fn put(&mut self, value: u64) {
        if value >= 1 << 14 {
            return self.put_long(value);
        }
        // One or two bytes, with no branch on which: that is as good as random.
        let is_long = value >= 0x80;
        self.packed.extend_from_slice(&[value as u8 & 0x7f | u8::from(is_long) << 7, (value >> 7) as u8]);
        self.packed.truncate(self.packed.len() - usize::from(!is_long));
    }

    fn put_long(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.packed.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.packed.push(value as u8);
    }
}

#[inline]
fn take(bytes: &mut &[u8]) -> u64 {
    let (mut value, mut shift) = (0, 0);
    while let Some((&byte, rest)) = bytes.split_first() {
        *bytes = rest;
        value |= u64::from(byte & 0x7f).wrapping_shl(shift);
        if byte < 0x80 {
            break;
        }
        shift += 7;
    }
    value
}

/// Collects rows of costs, and gives them back sorted by key with equal keys added up.
pub struct Rows<K> {
    metrics: usize,
    /// Each key with the start of its costs.
    keys: Vec<(K, usize)>,
    costs: Vec<i64>,
}

impl<K: Ord + Copy> Rows<K> {
    pub fn new(metrics: usize) -> Self {
        Self { metrics, keys: Vec::new(), costs: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, key: K, costs: &[i64]) {
        self.keys.push((key, self.costs.len()));
        self.costs.extend_from_slice(costs);
    }

    /// Leaves the collection empty, to be used again.
    pub fn drain_summed(&mut self, mut each: impl FnMut(K, &[i64]) -> Result<()>) -> Result<()> {
        // The stable sort is the one that is quick on runs that are already in order.
        self.keys.sort_by_key(|&(key, _)| key);
        let mut sums = vec![0i64; self.metrics];
        for equal in self.keys.chunk_by(|a, b| a.0 == b.0) {
            sums.fill(0);
            for &(_, start) in equal {
                for (sum, &cost) in sums.iter_mut().zip(&self.costs[start..]) {
                    *sum = sum.checked_add(cost).ok_or_else(Problem::overflow)?;
                }
            }
            each(equal[0].0, &sums)?;
        }
        self.keys.clear();
        self.costs.clear();
        Ok(())
    }
}
