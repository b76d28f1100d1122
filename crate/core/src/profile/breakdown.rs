//! How one sample's cost divides among lines and instructions.
//!
//! Valgrind's files have millions of cost rows and no stacks. As frames of their own those rows would
//! take ten times the memory, and every table would have to walk them. So such a sample stands for a
//! whole (function, file), and its rows lie here, packed, until a view or a writer asks for them.

use serde::{Deserialize, Serialize};

use super::VirtualAddress;
use crate::base::problem::{Problem, Result};

/// A line, and perhaps an instruction, in the file and function of a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line, counted from 1, or 0 where none is recorded.
    pub line: u32,
    /// The address of the instruction, where the profile counts by instruction.
    pub address: Option<VirtualAddress>,
}

/// The costs of one sample by position. Its rows are in any order, and a position may repeat.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Breakdown {
    /// A row is in one of two forms, and the lowest bit of its first byte tells which.
    ///
    /// - A short row has that bit set. The byte's other bits are the step from the line before, and one cost
    ///   follows in two bytes.
    /// - Any other row is varints: four times the number of costs, plus 2 if it has an address; the line; the
    ///   address; and the costs in zigzag form.
    #[serde(with = "serde_bytes")]
    packed: Vec<u8>,
    /// The line of the last row. Without it the next row is not a short one.
    #[serde(skip)]
    last_line: Option<u32>,
    /// The size after equal positions were last added up.
    settled_size: usize,
}

impl Breakdown {
    /// Whether the breakdown has no rows.
    pub fn is_empty(&self) -> bool {
        self.packed.is_empty()
    }

    /// Removes every row, and keeps the memory for the next ones.
    pub fn clear(&mut self) {
        self.packed.clear();
        self.last_line = None;
        self.settled_size = 0;
    }

    /// Appends a row of `costs`, in the order of the metrics. Costs that are left out at the end are 0.
    #[inline(always)]
    pub fn push(&mut self, position: Position, costs: &[i64]) {
        self.put((costs.len() as u64) << 2 | u64::from(position.address.is_some()) << 1);
        self.put(position.line.into());
        self.last_line = Some(position.line);
        if let Some(VirtualAddress(address)) = position.address {
            self.put(address);
        }
        for &cost in costs {
            self.put(((cost << 1) ^ (cost >> 63)) as u64);
        }
    }

    /// Appends the commonest row: a line with one cost.
    #[inline(always)]
    pub fn push_line(&mut self, line: u32, cost: u32) {
        match self.last_line.map(|last| line.wrapping_sub(last) as i32) {
            Some(step @ -64..64) if cost <= u16::MAX.into() => {
                let [low, high, ..] = cost.to_le_bytes();
                self.packed.extend_from_slice(&[(step << 1 | 1) as u8, low, high]);
                self.last_line = Some(line);
            }
            _ => self.push(Position { line, address: None }, &[cost.into()]),
        }
    }

    /// Calls `each` with every row as it was pushed, widened to `metrics` costs.
    pub fn for_each(
        &self,
        metrics: usize,
        mut each: impl FnMut(Position, &[i64]) -> Result<()>,
    ) -> Result<()> {
        let mut rest = self.packed.as_slice();
        let mut costs = vec![0; metrics];
        let mut line = 0u32;
        while !rest.is_empty() {
            let mut address = 0;
            if let &[first, low, high, ref after @ ..] = rest
                && first & 1 == 1
            {
                rest = after;
                line = line.wrapping_add_signed((first as i8 >> 1).into());
                for (index, cost) in costs.iter_mut().enumerate() {
                    *cost = i64::from(index == 0) * i64::from(u16::from_le_bytes([low, high]));
                }
            } else {
                let shape = take(&mut rest) as usize;
                line = take(&mut rest) as u32;
                if shape & 2 != 0 {
                    address = take(&mut rest);
                }
                for (index, cost) in costs.iter_mut().enumerate() {
                    let zigzag = if index < shape >> 2 { take(&mut rest) } else { 0 };
                    *cost = (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64);
                }
            }
            each(
                Position {
                    line,
                    address: (address != 0).then_some(VirtualAddress(address)),
                },
                &costs,
            )?;
        }
        Ok(())
    }

    /// Appends `other`, and adds up equal positions whenever the size has tripled, so that memory
    /// follows the distinct positions however many files are merged.
    pub fn append(&mut self, other: &Self, metrics: usize) -> Result<()> {
        self.packed.extend_from_slice(&other.packed);
        self.last_line = None;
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
        if value >= 1 << 28 {
            return self.put_long(value);
        }
        let (bytes, bits) = short_varint(value as u32);
        let end = self.packed.len() + bits as usize / 8;
        self.packed.extend_from_slice(&bytes.to_le_bytes());
        self.packed.truncate(end);
    }

    fn put_long(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.packed.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.packed.push(value as u8);
    }
}

/// The bytes of a value below 2²⁸, and how many bits they take. A branch on the length would be a guess.
#[inline(always)]
fn short_varint(value: u32) -> (u64, u32) {
    let spread = value & 0x7f | value << 1 & 0x7f00 | value << 2 & 0x7f_0000 | value << 3 & 0x7f00_0000;
    let last = (spread | 1).ilog2() & !7;
    ((spread | 0x80_8080 & ((1 << last) - 1)).into(), last + 8)
}

#[inline]
fn take(bytes: &mut &[u8]) -> u64 {
    let mut value = 0;
    let mut shift = 0;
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
    /// Each key with the index in `costs` at which its row starts.
    keys: Vec<(K, usize)>,
    costs: Vec<i64>,
}

impl<K: Ord + Copy> Rows<K> {
    /// An empty collection for rows of `metrics` costs each.
    pub fn new(metrics: usize) -> Self {
        Self {
            metrics,
            keys: Vec::new(),
            costs: Vec::new(),
        }
    }

    /// Appends a row, which must have a cost for every metric.
    #[inline]
    pub fn push(&mut self, key: K, costs: &[i64]) {
        self.keys.push((key, self.costs.len()));
        self.costs.extend_from_slice(costs);
    }

    /// Calls `each` with every distinct key, in rising order, and its summed costs. The collection is then
    /// empty, to be used again.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_come_back() {
        let edges: Vec<u32> = (0..32).flat_map(|bits| [(1 << bits) - 1, 1 << bits]).collect();
        let mut breakdown = Breakdown::default();
        let mut expected = Vec::new();
        let mut found = Vec::new();
        for (&line, &cost) in edges
            .iter()
            .flat_map(|line| edges.iter().map(move |cost| (line, cost)))
        {
            let placed = Position {
                line,
                address: Some(VirtualAddress(u64::from(cost) << 9 | 1)),
            };
            breakdown.push_line(line, cost);
            breakdown.push(placed, &[-i64::from(cost)]);
            expected.extend([
                (Position { line, address: None }, cost.into()),
                (placed, -i64::from(cost)),
            ]);
        }
        let each = |position, costs: &[i64]| {
            found.push((position, costs[0]));
            Ok(())
        };
        breakdown.for_each(1, each).unwrap();
        assert_eq!(found, expected);
    }

    #[test]
    fn steps_of_every_size_come_back_after_appending() {
        let rows = (0..140).flat_map(|step| [(1000, step), (1000 + step, 65_500 + step)]);
        let mut part = Breakdown::default();
        rows.clone().for_each(|(line, cost)| part.push_line(line, cost));
        let mut whole = Breakdown::default();
        whole.push_line(7, 1);
        whole.append(&part, 2).unwrap();
        whole.push_line(8, 1);
        let mut found = Vec::new();
        let each = |position: Position, costs: &[i64]| {
            found.push((position.line, costs[0] as u32));
            assert_eq!(costs[1], 0);
            Ok(())
        };
        whole.for_each(2, each).unwrap();
        assert_eq!(found, [vec![(7, 1)], rows.collect(), vec![(8, 1)]].concat());
    }
}
