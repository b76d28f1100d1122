//! How fast the machine was in each run, as far as the functions agree on that.
//!
//! A busy machine slows all functions alike, and a change in the code slows few. So the speed of a run is
//! the mean of how its functions compare with their usual cost, where no function has much of the weight.

use super::statistics::{MEDIAN_SQUARE, mean, median, variance};
use super::whole_runs;
use crate::profile::Metric;
use crate::workspace::{PerSide, Side};

/// It takes this many functions to tell the machine from the code. None weighs more than the last of them.
pub const WITNESSES: usize = 15;
/// Further functions add time, and no precision.
pub const MOST_FUNCTIONS: usize = 1000;
/// A function that differs from the drift by this many standard errors has changed, and has no say in it.
pub const CHANGED: f64 = 3.0;
/// How often the drift is estimated anew without the functions that have changed.
const ROUNDS: usize = 3;
/// If this part of the cost did not follow the others, it was not the machine that changed.
const UNMOVED: f64 = 0.2;
/// Speeds count if their variance is this many times what the noise of the functions would give.
const DISTINCT: f64 = 2.0;
/// Functions are taken to differ in how they follow a drift by at most this part of it.
pub const MOST_UNEVEN: f64 = 0.7;

/// The self cost of one function in each run.
pub type RunValues = PerSide<Vec<f64>>;

/// The speed of the machine in the runs of a comparison.
pub struct Drift {
    /// How many times slower the candidate's runs were than the baseline's.
    pub factor: f64,
    /// How many times slower each run was than the mean of its side.
    pub slowness: PerSide<Vec<f64>>,
    /// The variance of how the functions follow `factor`, relative to their squared cost.
    pub unevenness: f64,
    /// Whether `factor` differs from 1 by more than the speeds of the runs scatter.
    pub is_real: bool,
}

/// A function whose cost tells of the machine.
struct Witness {
    runs: RunValues,
    means: PerSide<f64>,
    weight: f64,
    /// The variance of one run, relative to the squared cost, when the run's speed is taken out.
    noise: f64,
}

impl Drift {
    /// Whether a slow machine raises the costs of `metric`.
    pub fn can_affect(metric: &Metric) -> bool {
        metric.unit.ends_with("seconds") || metric.name == "samples" || metric.name.contains("cycles")
    }

    /// The drift that `functions` show, if they show any. Each side must have three runs or more.
    pub fn of(functions: impl Iterator<Item = RunValues>) -> Option<Self> {
        let mut witnesses: Vec<_> = functions.filter_map(Witness::new).collect();
        witnesses.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        witnesses.truncate(MOST_FUNCTIONS);
        let most_weight = witnesses.get(WITNESSES - 1)?.weight;
        for witness in &mut witnesses {
            witness.weight = witness.weight.min(most_weight);
        }
        let slowness = PerSide::from_fn(|side| slowness_within(&witnesses, side));
        if slowness.values().flatten().any(|&slowness| slowness <= 0.0) {
            return None;
        }
        for witness in &mut witnesses {
            witness.measure_noise(&slowness);
        }
        let factor = (0..ROUNDS).fold(median_ratio(&witnesses), |it, _| mean_ratio(&witnesses, it));
        let overall = PerSide {
            baseline: slowness.baseline.clone(),
            candidate: slowness.candidate.iter().map(|it| it * factor).collect(),
        };
        let is_machine = unmoved_part(&witnesses, factor) < UNMOVED;
        (is_machine && is_distinct(&witnesses, &overall)).then(|| Self {
            is_real: whole_runs::differ(&overall, factor - 1.0),
            unevenness: unevenness(&witnesses[..WITNESSES], factor),
            factor,
            slowness,
        })
    }
}

impl Witness {
    /// There is none unless both sides have the function, in at least half of all runs.
    fn new(runs: RunValues) -> Option<Self> {
        let all = || runs.values().flatten();
        let is_regular = 2 * all().filter(|&&cost| cost > 0.0).count() >= all().count();
        let means = PerSide::from_fn(|side| mean(&runs[side]));
        (is_regular && means.values().all(|&mean| mean > 0.0)).then(|| Self {
            weight: (means.baseline + means.candidate) / 2.0,
            noise: 0.0,
            runs,
            means,
        })
    }

    fn measure_noise(&mut self, slowness: &PerSide<Vec<f64>>) {
        let on = |side: Side| {
            let runs = self.runs[side].iter().zip(&slowness[side]);
            let relative: Vec<_> = runs.map(|(cost, it)| cost / it / self.means[side]).collect();
            variance(&relative)
        };
        self.noise = (on(Side::Baseline) + on(Side::Candidate)) / 2.0;
    }

    fn ratio(&self) -> f64 {
        self.means.candidate / self.means.baseline
    }

    /// The squared distance of the function's ratio from `factor`, in logarithms.
    fn departure(&self, factor: f64) -> f64 {
        (self.ratio() / factor).ln().powi(2)
    }

    /// The mean of that distance, if the function only follows the machine.
    fn departure_by_chance(&self) -> f64 {
        self.runs
            .values()
            .map(|runs| self.noise / runs.len() as f64)
            .sum()
    }

    /// Whether the function has changed otherwise than by `factor`.
    fn departs_from(&self, factor: f64) -> bool {
        self.departure(factor) > CHANGED.powi(2) * self.departure_by_chance()
    }
}

fn total_weight(witnesses: &[Witness]) -> f64 {
    witnesses.iter().map(|it| it.weight).sum()
}

/// A run is held against its own side only, so no change between the sides has a part in this.
fn slowness_within(witnesses: &[Witness], side: Side) -> Vec<f64> {
    let whole = total_weight(witnesses);
    let of_run = |run: usize| {
        let parts = witnesses
            .iter()
            .map(|it| it.weight * it.runs[side][run] / it.means[side]);
        parts.sum::<f64>() / whole
    };
    (0..witnesses[0].runs[side].len()).map(of_run).collect()
}

/// The ratio of the sides that half of the weight lies below.
fn median_ratio(witnesses: &[Witness]) -> f64 {
    let mut by_ratio: Vec<_> = witnesses.iter().collect();
    by_ratio.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
    let mut left = total_weight(witnesses) / 2.0;
    let middle = by_ratio.into_iter().find(|it| {
        left -= it.weight;
        left <= 0.0
    });
    middle.map_or(1.0, Witness::ratio)
}

/// A better estimate than `factor`, from the functions that agree with it.
fn mean_ratio(witnesses: &[Witness], factor: f64) -> f64 {
    let mut sums = PerSide::<f64>::default();
    for witness in witnesses.iter().filter(|it| !it.departs_from(factor)) {
        let usual = witness.means.baseline + witness.means.candidate / factor;
        for side in Side::BOTH {
            sums[side] += witness.weight * witness.means[side] / usual;
        }
    }
    if sums.baseline > 0.0 {
        sums.candidate / sums.baseline
    } else {
        factor
    }
}

/// A busy machine slows code that waits for memory more than other code. That shows in functions that lie
/// further from `factor` than their runs explain. Medians keep the few that have really changed out of it.
fn unevenness(witnesses: &[Witness], factor: f64) -> f64 {
    let observed: Vec<_> = witnesses.iter().map(|it| it.departure(factor)).collect();
    let by_chance: Vec<_> = witnesses.iter().map(Witness::departure_by_chance).collect();
    (median(&observed) / MEDIAN_SQUARE - median(&by_chance)).clamp(0.0, (MOST_UNEVEN * factor.ln()).powi(2))
}

/// The part of the baseline's cost that stayed about as it was, while the rest changed by `factor`.
fn unmoved_part(witnesses: &[Witness], factor: f64) -> f64 {
    let is_unmoved =
        |it: &&Witness| it.departs_from(factor) && it.ratio().ln().abs() < factor.ln().abs() / 2.0;
    let cost = |it: &Witness| it.means.baseline;
    witnesses.iter().filter(is_unmoved).map(cost).sum::<f64>() / witnesses.iter().map(cost).sum::<f64>()
}

/// Whether the runs differ in `slowness` by more than the noise of the functions would make them.
fn is_distinct(witnesses: &[Witness], slowness: &PerSide<Vec<f64>>) -> bool {
    let whole = total_weight(witnesses);
    let by_chance: f64 = witnesses
        .iter()
        .map(|it| it.noise * (it.weight / whole).powi(2))
        .sum();
    let logarithms: Vec<_> = slowness.values().flatten().map(|it| it.ln()).collect();
    variance(&logarithms) > DISTINCT * by_chance
}
