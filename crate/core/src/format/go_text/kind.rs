//! The three kinds of text profile, each with its own first line and its own numbers.

use crate::base::bytes::split_first;
use crate::base::encoding::decode;
use crate::format::heap_counts;
use crate::format::listing::integer;
use crate::profile::{Certainty, Metric};

/// A kind of profile, with what its first lines say.
pub enum Kind {
    /// A record is `N: BYTES [N: BYTES] @`, sampled once in `rate` bytes. `total` objects were ever sampled,
    /// and `in_use` of them are left.
    Heap { rate: u64, total: u64, in_use: u64 },
    /// A record is `N @`, as in the profile of goroutines. The records add up to `total`.
    Count { name: String, total: i128 },
    /// A record is `CYCLES N @`, as in the block and mutex profiles.
    Contention {
        cycles_per_second: Option<i128>,
        period: i128,
    },
}

/// The numbers of one record.
pub struct Record<'a> {
    /// The costs, in the order of the kind's metrics.
    pub costs: Vec<i128>,
    /// What the record adds to the total that the first line states.
    pub count: i128,
    /// The rest of the line, which is the addresses of the stack.
    pub addresses: &'a [u8],
}

/// The metric that counts what a profile is named after, such as `goroutine`.
pub fn count_metric(name: &str) -> Metric {
    Metric {
        snapshot: name == "goroutine",
        ..Metric::new(name, "count", Certainty::Unknown)
    }
}

impl Kind {
    /// The kind of profile that begins with the line `text`.
    pub fn starting_with(text: &[u8]) -> Option<Self> {
        if matches!(text, b"--- contention:" | b"--- mutex:") {
            return Some(Self::Contention {
                cycles_per_second: None,
                period: 1,
            });
        }
        if let Some((counts, kind)) = heap_counts::header(text) {
            // Go states twice the rate.
            let rate = u64::try_from(integer(kind.strip_prefix(b"heap/")?)?).ok()? / 2;
            return Some(Self::Heap {
                rate,
                total: counts[2],
                in_use: counts[0],
            });
        }
        let (name, total) = split_first(text, " profile: total ")?;
        let total = integer(total)?;
        (!name.is_empty() && !name.contains(&b' ')).then(|| Self::Count {
            name: decode(name).into(),
            total,
        })
    }

    /// The metrics of this kind. The last is the default.
    pub fn metrics(&self) -> Vec<Metric> {
        match self {
            Self::Heap { .. } => [2, 3, 0, 1]
                .map(|index| heap_counts::METRICS[index])
                .map(|(name, unit)| Metric::new(name, unit, Certainty::Unknown))
                .into(),
            Self::Count { name, .. } => vec![count_metric(name)],
            Self::Contention { .. } => vec![
                Metric::new("contentions", "count", Certainty::Unknown),
                Metric::new("delay", "nanoseconds", Certainty::Unknown),
            ],
        }
    }

    /// The total that the first line states, if it states one.
    pub fn total(&self) -> Option<i128> {
        match *self {
            Self::Heap { total, .. } => Some(total.into()),
            Self::Count { total, .. } => Some(total),
            Self::Contention { .. } => None,
        }
    }

    /// Takes in a line `NAME=NUMBER`, and tells whether `text` is one that this kind has.
    pub fn set(&mut self, text: &[u8]) -> bool {
        let Self::Contention {
            cycles_per_second,
            period,
        } = self
        else {
            return false;
        };
        match split_first(text, "=").map(|(name, value)| (name, integer(value))) {
            Some((b"cycles/second", Some(value @ 1..))) => *cycles_per_second = Some(value),
            // A period of 0 says that sampling has been turned off since.
            Some((b"sampling period", Some(value))) => *period = value.max(1),
            _ => return false,
        }
        true
    }

    /// The record that begins with the line `text`.
    pub fn record<'a>(&self, text: &'a [u8]) -> Option<Record<'a>> {
        let (numbers, addresses) = split_first(text, " @")?;
        let (costs, count) = match *self {
            Self::Heap { rate, .. } => {
                let (counts, _) = heap_counts::split(text)?;
                let in_use = heap_counts::unsample(counts[0], counts[1], rate);
                let allocated = heap_counts::unsample(counts[2], counts[3], rate);
                let costs = allocated.into_iter().chain(in_use).map(i128::from).collect();
                (costs, counts[2].into())
            }
            Self::Count { .. } => {
                let count = integer(numbers)?;
                (vec![count], count)
            }
            Self::Contention {
                cycles_per_second, ..
            } => {
                let (cycles, count) = split_first(numbers, " ")?;
                let count = integer(count)?;
                // The runtime rounds in the same steps for its protobuf.
                let delay = integer(cycles)? as f64 / (cycles_per_second? as f64 / 1e9);
                (vec![count, delay as i128], count)
            }
        };
        Some(Record {
            costs,
            count,
            addresses,
        })
    }
}
