//! Costs added up over the runs of each side, with what noise is judged from.

use super::sides::{RunWeight, Sides};
use crate::base::problem::{Problem, Result};
use crate::profile::{Column, Id};

/// The cost of one thing: a function, a call path, a line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Baseline, then candidate.
    pub sums: [i64; 2],
    pub spreads: [Spread; 2],
}

/// The runs' values by Welford's method, which stays at exactly 0 for equal counts however large.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spread {
    runs: f64,
    mean: f64,
    squared_deviations: f64,
}

impl Spread {
    fn add(&mut self, value: f64) {
        let distance = value - self.mean;
        self.runs += 1.0;
        self.mean += distance / self.runs;
        self.squared_deviations += distance * (value - self.mean);
    }

    /// The variance over `runs` runs, of which those never added count as zero.
    pub fn variance(&self, runs: usize) -> f64 {
        let runs = runs as f64;
        let of_zeros = self.mean * self.mean * self.runs * (runs - self.runs) / runs;
        (self.squared_deviations + of_zeros) / (runs - 1.0)
    }
}

impl Cost {
    /// Adds all that one run has of it. The runs' bounds have been checked, so this cannot overflow.
    pub fn add_run(&mut self, run: RunWeight, value: i64) {
        self.sums[run.side.index()] += value;
        self.spreads[run.side.index()].add(value as f64 * run.normaliser);
    }

    pub fn is_zero(&self) -> bool {
        self.sums == [0, 0]
    }
}

/// A [`Cost`] for every key. Add a run's values in any order, then end the run.
pub struct Tally<K> {
    sums: Column<K, [i64; 2]>,
    /// Only kept when there are runs enough to judge noise from.
    replicates: Option<Replicates<K>>,
    weights: Vec<RunWeight>,
    run: usize,
    /// Call edges, unlike samples, have no bound on their sums.
    overflowed: bool,
}

struct Replicates<K> {
    spreads: Column<K, [Spread; 2]>,
    /// For each finished run, its values sorted by key.
    values: Vec<Vec<(K, i64)>>,
    pending: Column<K, Option<i64>>,
    touched: Vec<K>,
}

impl<K: Id> Tally<K> {
    pub fn new(sides: &Sides) -> Self {
        let (spreads, values, pending, touched) = Default::default();
        let replicates = sides.is_replicated().then_some(Replicates { spreads, values, pending, touched });
        Self {
            sums: Column::default(),
            replicates,
            weights: sides.weights.clone(),
            run: 0,
            overflowed: false,
        }
    }

    #[inline]
    pub fn add(&mut self, key: K, value: i64) {
        if value == 0 {
            return;
        }
        let sum = &mut self.sums.reach(key)[self.weights[self.run].side.index()];
        let (new_sum, overflowed) = sum.overflowing_add(value);
        (*sum, self.overflowed) = (new_sum, self.overflowed | overflowed);
        if let Some(Replicates { pending, touched, .. }) = &mut self.replicates {
            let so_far = pending.reach(key).get_or_insert_with(|| {
                touched.push(key);
                0
            });
            *so_far = so_far.wrapping_add(value);
        }
    }

    pub fn end_run(&mut self) -> Result<()> {
        let weight = self.weights[self.run];
        self.run += 1;
        if let Some(Replicates { spreads, values, pending, touched }) = &mut self.replicates {
            touched.sort_by_key(|key| key.index());
            let of_run: Vec<_> =
                touched.drain(..).map(|key| (key, pending[key].take().unwrap_or(0))).collect();
            for &(key, value) in &of_run {
                spreads.reach(key)[weight.side.index()].add(value as f64 * weight.normaliser);
            }
            values.push(of_run);
        }
        if self.overflowed { Err(Problem::overflow()) } else { Ok(()) }
    }

    #[inline]
    pub fn get(&self, key: K) -> Cost {
        let spreads = self.replicates.as_ref().and_then(|replicates| replicates.spreads.get(key));
        Cost {
            sums: self.sums.get(key).copied().unwrap_or_default(),
            spreads: spreads.copied().unwrap_or_default(),
        }
    }

    /// Every key that has cost.
    pub fn costs(&self) -> impl Iterator<Item = (K, Cost)> + Clone {
        (0..self.sums.len()).map(K::new).map(|key| (key, self.get(key))).filter(|(_, cost)| !cost.is_zero())
    }

    /// The value of `key` in each run of each side, as noise is judged from them.
    pub fn per_run(&self, key: K) -> Option<[Vec<f64>; 2]> {
        let mut sides = [Vec::new(), Vec::new()];
        for (values, weight) in self.replicates.as_ref()?.values.iter().zip(&self.weights) {
            let found = values.binary_search_by_key(&key.index(), |(key, _)| key.index());
            sides[weight.side.index()]
                .push(found.map_or(0.0, |index| values[index].1 as f64 * weight.normaliser));
        }
        Some(sides)
    }
}
