//! How fast the machine was in each run of a series, as far as the functions agree on that.
//!
//! As in a comparison, it is the mean of how a run's functions compare with their usual cost. Where that moves
//! for good, the comparison's own `Drift` says whether it was the machine.

use std::ops::Range;

use super::build_costs::Stage;
use super::builds::{Followed, Lineup};
use super::changes::{Change, Noise, Test, changes, level_of};
use super::scatter::Point;
use crate::analysis::costs::drift::{CHANGED, Drift, MOST_FUNCTIONS, WITNESSES};
use crate::analysis::costs::sides::REPLICATES;
use crate::analysis::costs::statistics::{ALPHA, MEDIAN_SQUARE, mean, median};
use crate::workspace::PerSide;

/// The speed of the machine along a series.
pub struct Speeds {
    /// For each build, how many times slower than usual each of its runs was.
    pub slowness: Vec<Vec<f64>>,
    /// For each build, the logarithm of the mean of that.
    pub of_builds: Vec<f64>,
    /// The changes of speed that last.
    pub changes: Vec<Change>,
}

/// A function whose cost tells of the machine.
struct Witness {
    /// Its cost in each run of each build.
    costs: Vec<Vec<f64>>,
    usual: f64,
    weight: f64,
}

impl Speeds {
    /// There are none unless a slow machine raises the metric, and enough functions tell of that.
    pub fn of(lineup: &Lineup) -> Option<Self> {
        if lineup.is_exact() || !Drift::can_affect(&lineup.metric) {
            return None;
        }
        let witnesses = witnesses(lineup)?;
        let builds = lineup.builds.iter().enumerate();
        let slowness = builds.map(|(build, it)| {
            let runs = 0..it.runs().len();
            runs.map(|run| slowness_of(&witnesses, build, run, it.sample_cost()))
                .collect()
        });
        let mut speeds = Self {
            slowness: slowness.collect::<Option<_>>()?,
            changes: Vec::new(),
            of_builds: Vec::new(),
        };
        speeds.judge_changes(&witnesses);
        speeds.of_builds = speeds.slowness.iter().map(|runs| mean(runs).ln()).collect();
        Some(speeds)
    }

    /// Keeps the lasting changes of speed that were the machine's, and takes the others out of the slowness.
    fn judge_changes(&mut self, witnesses: &[Witness]) {
        let points: Vec<_> = self.slowness.iter().map(|runs| Point::new(runs, 0.0)).collect();
        let test = Test {
            alarm: ALPHA,
            slowness: None,
        };
        for change in changes(&points, Noise::Own, &test) {
            let levels = &change.levels;
            let factor =
                level_of(&points[levels.candidate.clone()]) / level_of(&points[levels.baseline.clone()]);
            let runs = |witness: &Witness, builds: &Range<usize>| witness.costs[builds.clone()].concat();
            let is_replicated = levels
                .values()
                .all(|it| runs(&witnesses[0], it).len() >= REPLICATES);
            let functions = (witnesses.iter()).map(|it| PerSide::from_fn(|side| runs(it, &levels[side])));
            if is_replicated && Drift::of(functions).is_none() {
                self.take_out(&change, factor);
            } else {
                self.changes.push(change);
            }
        }
    }

    fn take_out(&mut self, change: &Change, factor: f64) {
        let moving = (change.last_build() + 1 - change.build()) as f64;
        for (since, runs) in self.slowness[change.build()..].iter_mut().enumerate() {
            let so_far = factor.powf(((since + 1) as f64 / moving).min(1.0));
            runs.iter_mut().for_each(|slowness| *slowness /= so_far);
        }
    }
}

/// The heaviest functions that at least half of all runs have, if they are enough.
fn witnesses(lineup: &Lineup) -> Option<Vec<Witness>> {
    let sizes = lineup.sizes(Stage::Unfiltered);
    let mut heaviest: Vec<_> = sizes.ids().collect();
    heaviest.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    heaviest.truncate(MOST_FUNCTIONS);
    let witness = |function| {
        let costs = lineup.run_values(Followed::Function(function), Stage::Unfiltered);
        let is_regular = 2 * costs.iter().flatten().filter(|&&cost| cost > 0.0).count() >= lineup.run_count();
        is_regular.then(|| Witness {
            costs,
            usual: sizes[function],
            weight: sizes[function],
        })
    };
    let mut witnesses: Vec<_> = heaviest.into_iter().filter_map(witness).collect();
    let most_weight = witnesses.get(WITNESSES - 1)?.weight;
    for witness in &mut witnesses {
        witness.weight = witness.weight.min(most_weight);
    }
    Some(witnesses)
}

/// The mean of how the functions of one run compare with their usual cost, without those that lie far from the rest.
fn slowness_of(witnesses: &[Witness], build: usize, run: usize, sample_cost: f64) -> Option<f64> {
    let ratio = |witness: &Witness| witness.costs[build][run] / witness.usual;
    let heaviest = &witnesses[..WITNESSES];
    let middle = median(&Vec::from_iter(heaviest.iter().map(ratio)));
    let departure = |witness: &Witness| (ratio(witness) - middle).powi(2);
    let usual_departure = median(&Vec::from_iter(heaviest.iter().map(departure))) / MEDIAN_SQUARE;
    let mut sum = 0.0;
    let mut weights = 0.0;
    for witness in witnesses {
        let by_chance = usual_departure + middle * sample_cost / witness.usual;
        if departure(witness) <= CHANGED.powi(2) * by_chance {
            sum += witness.weight * ratio(witness);
            weights += witness.weight;
        }
    }
    (sum > 0.0).then(|| sum / weights)
}
