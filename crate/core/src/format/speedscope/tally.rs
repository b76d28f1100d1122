//! What samples add up to: those of one thread by stack, and those of a file by metric.

use crate::base::limits::DECIMALS;
use crate::base::problem::{Problem, Result};
use crate::input::backlog::Runs;
use crate::profile::{Id, SampleId, StackId};

/// A weight or a time, in units of the last of [`DECIMALS`] decimals.
pub type Weight = i128;

/// The weight 1.
pub const ONE: Weight = 10i128.pow(DECIMALS as u32);

/// The distinct stacks of a thread, in the order in which they first came.
#[derive(Default)]
pub struct Tally {
    pub entries: Vec<Entry>,
    /// Some weight was no whole number.
    pub has_fractions: bool,
    /// The samples that have a stack differ in weight.
    pub is_uneven: bool,
    first_weight: Option<Weight>,
    /// There is none unless times are wanted.
    pub order: Option<Order>,
}

/// The samples of a thread, or the stretches between its events, at a few bytes each.
#[derive(Default)]
pub struct Order {
    /// The index of each one's entry in the thread's tally.
    pub places: Runs,
    /// How far each moves the clock. A sample without a weight moves it by 1.
    pub weights: Runs,
}

/// All the samples of a thread that have one stack.
pub struct Entry {
    /// There is none for time in which nothing ran.
    pub stack: Option<StackId>,
    pub samples: u64,
    pub weight: Weight,
}

/// Finds the entries of the thread that is being read. The threads of a document use it in turn.
#[derive(Default)]
pub struct Places(Vec<u32>);

impl Places {
    /// The index of the entry for `stack` in `tally`, which is added if it is new.
    #[inline]
    pub fn of(&mut self, stack: Option<StackId>, tally: &mut Tally) -> usize {
        let slot = stack.map_or(0, |stack| stack.index() + 1);
        if slot >= self.0.len() {
            self.0.resize(slot + 1, u32::MAX);
        }
        let place = &mut self.0[slot];
        // What an earlier thread has left here leads to another stack's entry, or to none.
        if tally
            .entries
            .get(*place as usize)
            .is_none_or(|entry| entry.stack != stack)
        {
            *place = tally.entries.len() as u32;
            tally.entries.push(Entry {
                stack,
                samples: 0,
                weight: 0,
            });
        }
        *place as usize
    }
}

impl Tally {
    /// Notes that the next step is of the entry at `place`.
    #[inline]
    pub fn note_place(&mut self, place: usize) {
        if let Some(order) = &mut self.order {
            order.places.push(place as i128);
        }
    }

    /// Notes the weight of the first step that has none yet.
    #[inline]
    pub fn note_weight(&mut self, weight: Weight) {
        if let Some(order) = &mut self.order {
            order.weights.push(weight);
        }
    }

    /// Adds the weight of one sample to the entry at `place`.
    #[inline]
    pub fn weigh(&mut self, place: usize, weight: Weight) -> Result<()> {
        self.weigh_many(place, weight, weight)
    }

    /// Gives every sample so far the same weight.
    pub fn weigh_all(&mut self, each: Weight) -> Result<()> {
        for place in 0..self.entries.len() {
            let sum = each.checked_mul(self.entries[place].samples.into());
            self.weigh_many(place, each, sum.ok_or_else(Problem::overflow)?)?;
        }
        Ok(())
    }

    #[inline]
    fn weigh_many(&mut self, place: usize, each: Weight, sum: Weight) -> Result<()> {
        let entry = &mut self.entries[place];
        entry.weight = entry.weight.checked_add(sum).ok_or_else(Problem::overflow)?;
        if self.first_weight != Some(each) {
            self.has_fractions = self.has_fractions || each % ONE != 0;
            if entry.stack.is_some() {
                self.is_uneven |= *self.first_weight.get_or_insert(each) != each;
            }
        }
        Ok(())
    }
}

/// The weights in one metric, which wait until it is known how many decimals fit.
#[derive(Clone, Default)]
pub struct Weights {
    /// A sample may have several rows.
    pub rows: Vec<(SampleId, Weight)>,
    /// How many rows there were when they were last added up.
    settled: usize,
}

impl Weights {
    /// Adds up the rows of each sample whenever their number has doubled, as it does in joined files.
    pub fn settle(&mut self) -> Result<()> {
        if self.settled == 0 {
            self.settled = self.rows.len();
        } else if self.rows.len() >= 2 * self.settled {
            self.rows.sort_by_key(|&(sample, _)| sample);
            let sum = |rows: &[(SampleId, Weight)]| {
                let sum = rows
                    .iter()
                    .try_fold(0, |sum: Weight, (_, weight)| sum.checked_add(*weight));
                Ok((rows[0].0, sum.ok_or_else(Problem::overflow)?))
            };
            self.rows = self
                .rows
                .chunk_by(|a, b| a.0 == b.0)
                .map(sum)
                .collect::<Result<_>>()?;
            self.settled = self.rows.len();
        }
        Ok(())
    }
}
