//! The records of a heap profile of bare addresses, scaled up from its samples. jemalloc writes them too.

use super::records::Records;
use crate::base::bytes::hex;
use crate::base::limits;
use crate::base::problem::{Problem, Result};
use crate::format::heap_counts::{record_variances, unsample};
use crate::profile::Certainty;

/// Stacks with four counts each: the objects and the bytes in use, and those ever allocated.
pub struct HeapRecords {
    pub records: Records<4>,
    /// The mean number of bytes between two samples; every allocation is recorded if it is 0 or 1.
    rate: u64,
    /// The counts of sampled objects that are in use, and that were ever allocated.
    sampled_objects: [u64; 2],
}

impl HeapRecords {
    /// No records yet, of a heap that was sampled every `rate` bytes.
    pub fn new(rate: u64) -> Self {
        Self {
            records: Records::new(),
            rate,
            sampled_objects: [0; 2],
        }
    }

    /// Adds the sampled `counts` of the stack of `addresses`, which start with the innermost.
    pub fn add(&mut self, addresses: &[u64], counts: [u64; 4]) -> Result<()> {
        let mut costs = [0; 4];
        for (pair, sampled) in self.sampled_objects.iter_mut().enumerate() {
            let objects = counts[2 * pair];
            let bytes = counts[2 * pair + 1];
            *sampled = sampled.saturating_add(objects);
            for (cost, count) in costs[2 * pair..]
                .iter_mut()
                .zip(unsample(objects, bytes, self.rate))
            {
                *cost = i64::try_from(count).map_err(|_| Problem::overflow())?;
            }
        }
        // The first address is a return address too.
        let (leaf, callers) = addresses.split_first().unwrap_or((&0, &[]));
        let record = self.records.add(leaf.saturating_sub(1), callers, costs)?;
        if self.rate > 1 {
            let variances = record_variances(costs.map(|cost| cost as f64), self.rate);
            self.records.add_variances(record, variances);
        }
        Ok(())
    }

    /// Whether any record counts what was ever allocated.
    pub fn has_allocations(&self) -> bool {
        self.sampled_objects[1] > 0
    }

    /// How the count with this index was measured.
    pub fn certainty(&self, count: usize) -> Certainty {
        match self.rate {
            0 | 1 => Certainty::Exact,
            _ => Certainty::Weighted {
                samples: self.sampled_objects[count / 2],
            },
        }
    }
}

/// Replaces `addresses` with those in `text`, and tells whether it has nothing else.
pub fn read_addresses(text: &[u8], addresses: &mut Vec<u64>) -> Result<bool> {
    addresses.clear();
    for word in text
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
    {
        let Some(address) = word.strip_prefix(b"0x").and_then(hex) else {
            return Ok(false);
        };
        addresses.push(address);
        limits::check_depth(addresses.len())?;
    }
    Ok(true)
}
