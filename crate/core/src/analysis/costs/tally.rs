//! Costs added up by key, over the runs of each side.

use super::cost::{Cost, RunWeight, Spread};
use super::sides::Sides;
use crate::base::problem::{Problem, Result};
use crate::profile::{Column, Id};
use crate::workspace::{PerSide, Side};

/// A [`Cost`] for every key. Start a run, add its values in any order, and end it.
///
/// Where the sides are not replicated, several runs of a side may be added as one.
pub struct Tally<K> {
    sums: Column<K, PerSide<i64>>,
    /// Only kept when there are runs enough to judge noise from.
    replicates: Option<Replicates<K>>,
    /// Empty unless samples weigh differently.
    variances: Column<K, PerSide<f64>>,
    current: RunWeight,
    /// Call edges, unlike samples, have no bound on their sums.
    overflowed: bool,
}

struct Replicates<K> {
    spreads: Column<K, PerSide<Spread>>,
    /// Each finished run, with its values sorted by key.
    runs: Vec<(RunWeight, Vec<(K, i64)>)>,
    /// The values of the current run, and the keys that have one.
    pending: Column<K, Option<i64>>,
    touched: Vec<K>,
}

impl<K: Id> Tally<K> {
    pub fn new(sides: &Sides) -> Self {
        let replicates = sides.is_replicated().then(|| Replicates {
            spreads: Column::default(),
            runs: Vec::new(),
            pending: Column::default(),
            touched: Vec::new(),
        });
        Self {
            sums: Column::default(),
            replicates,
            variances: Column::default(),
            current: RunWeight::plain(Side::Candidate),
            overflowed: false,
        }
    }

    pub fn start_run(&mut self, weight: RunWeight) {
        self.current = weight;
    }

    #[inline]
    pub fn add(&mut self, key: K, value: i64) {
        if value == 0 {
            return;
        }
        if self.current.is_variance {
            self.variances.reach(key)[self.current.side] += value as f64 * self.current.normaliser;
            return;
        }
        let sum = &mut self.sums.reach(key)[self.current.side];
        let (new_sum, overflowed) = sum.overflowing_add(value);
        *sum = new_sum;
        self.overflowed |= overflowed;
        if let Some(Replicates { pending, touched, .. }) = &mut self.replicates {
            let so_far = pending.reach(key).get_or_insert_with(|| {
                touched.push(key);
                0
            });
            *so_far = so_far.wrapping_add(value);
        }
    }

    /// Ends the run, and fails if a sum has overflowed.
    pub fn end_run(&mut self) -> Result<()> {
        let weight = self.current;
        if let Some(Replicates {
            spreads,
            runs,
            pending,
            touched,
        }) = &mut self.replicates
            && !weight.is_variance
        {
            touched.sort_unstable_by_key(|key| key.index());
            let values: Vec<_> = touched
                .drain(..)
                .map(|key| (key, pending[key].take().unwrap_or(0)))
                .collect();
            for &(key, value) in &values {
                spreads.reach(key)[weight.side].add(value as f64 * weight.normaliser);
            }
            runs.push((weight, values));
        }
        if self.overflowed {
            Err(Problem::overflow())
        } else {
            Ok(())
        }
    }

    #[inline]
    pub fn get(&self, key: K) -> Cost {
        let spreads = self
            .replicates
            .as_ref()
            .and_then(|replicates| replicates.spreads.get(key));
        Cost {
            sums: self.sums.get(key).copied().unwrap_or_default(),
            spreads: spreads.copied().unwrap_or_default(),
            variances: self.variances.get(key).copied().unwrap_or_default(),
        }
    }

    /// Every key that has cost, with that cost.
    pub fn costs(&self) -> impl Iterator<Item = (K, Cost)> + Clone {
        (0..self.sums.len())
            .map(K::new)
            .map(|key| (key, self.get(key)))
            .filter(|(_, cost)| !cost.is_zero())
    }

    /// The value of `key` in each run of each side, each with its own speed taken out.
    pub fn per_run(&self, key: K) -> Option<PerSide<Vec<f64>>> {
        let mut sides = PerSide::<Vec<f64>>::default();
        for (weight, values) in &self.replicates.as_ref()?.runs {
            let found = values.binary_search_by_key(&key.index(), |(key, _)| key.index());
            sides[weight.side].push(found.map_or(0.0, |index| values[index].1 as f64 * weight.normaliser));
        }
        Some(sides)
    }
}
