//! What whole runs say: whether their total has changed, and which of them lie far from the others.

use super::cost::Cost;
use super::noise::{Judgement, Verdict};
use super::sides::REPLICATES;
use super::statistics::{Interval, Uncertainty, mean, median, shift_by_ranks, variance};
use super::variance_model::{Errors, VarianceModel};
use crate::workspace::{PerSide, Side};

/// A run is plainly disturbed if it differs from its siblings by this factor,
const DISTURBED_FACTOR: f64 = 1.5;
/// and by this many of their standard deviations.
const DISTURBED_DEVIATIONS: f64 = 3.0;
/// Totals that scatter by this much hide changes of a third in a function.
const UNSTEADY: f64 = 0.05;

/// A shift between the sides, with its 95% interval.
struct Shift {
    estimate: f64,
    interval: Interval,
}

/// Judges the change in `total`, whose `runs` are known where the sides are replicated. No drift is taken out.
pub fn judge(model: &VarianceModel, total: &Cost, runs: &PerSide<Vec<f64>>) -> Judgement {
    let sides = &model.sides;
    let measured = sides.change(total).to_f64();
    let plain = model.uncertainty(total).map(|it| Shift {
        estimate: measured,
        interval: it.interval(measured),
    });
    let Some(plain) = plain else {
        return Judgement::new(Verdict::of(sides, total, true), measured, measured, None);
    };
    let is_telling = |shift: &Shift| model.has_enough_samples(total) && shift.interval.has_sign_of(measured);
    // Exact counts are not disturbed by the machine, so a far run of those is part of the truth.
    let may_be_disturbed = sides.is_replicated() && model.errors != Errors::None;
    let robust = (may_be_disturbed && !is_telling(&plain)).then(|| {
        let in_scale = PerSide::from_fn(|side| {
            let factor = sides.runs[side] as f64 / sides.float_divisor(side);
            runs[side].iter().map(|run| run * factor).collect()
        });
        robust_shifts(&in_scale, model.sampling_variance(total)).find(is_telling)
    });
    let shift = robust.flatten().unwrap_or(plain);
    let verdict = Verdict::of(sides, total, is_telling(&shift));
    Judgement::new(verdict, measured, shift.estimate, Some(shift.interval))
}

/// Whether `values` of the runs differ between the sides in the direction of `change`, by the tests of [`judge`].
pub fn differ(values: &PerSide<Vec<f64>>, change: f64) -> bool {
    robust_shifts(values, 0.0).any(|shift| shift.interval.has_sign_of(change))
}

/// What two tests say that one slow run cannot blind: Welch's on the undisturbed runs, and one by ranks.
/// Neither interval is narrower than `least_variance` allows.
fn robust_shifts(runs: &PerSide<Vec<f64>>, least_variance: f64) -> impl Iterator<Item = Shift> {
    let [before, after] = Side::BOTH.map(|side| undisturbed(&runs[side]));
    let estimate = mean(&after) - mean(&before);
    let by_means = Uncertainty::of_difference([&before[..], &after].map(Uncertainty::of_mean))
        .at_least(least_variance)
        .map(|it| Shift {
            estimate,
            interval: it.interval(estimate),
        });
    let by_ranks = shift_by_ranks(&runs.baseline, &runs.candidate).map(|(estimate, interval)| {
        let Interval { low, high } = Uncertainty::known(least_variance).interval(estimate);
        Shift {
            estimate,
            interval: interval.including(low).including(high),
        }
    });
    by_means.into_iter().chain(by_ranks)
}

/// `totals` without those that are plainly disturbed, as long as two are left. They must be at least three.
pub fn undisturbed(totals: &[f64]) -> Vec<f64> {
    let kept = (0..totals.len()).filter(|&run| !is_disturbed(totals, run));
    let kept: Vec<_> = kept.map(|run| totals[run]).collect();
    if kept.len() >= 2 { kept } else { totals.into() }
}

/// `totals` must be at least three.
fn is_disturbed(totals: &[f64], run: usize) -> bool {
    let others = [&totals[..run], &totals[run + 1..]].concat();
    let middle = median(&others);
    let is_near = (1.0 / DISTURBED_FACTOR..=DISTURBED_FACTOR).contains(&(totals[run] / middle));
    !is_near && (totals[run] - middle).abs() > DISTURBED_DEVIATIONS * variance(&others).sqrt()
}

/// For each of a side's totals that lies far from the others: its distance, relative to their median.
pub fn outliers(totals: &[f64], sample_cost: f64) -> Vec<Option<f64>> {
    if totals.len() < REPLICATES {
        return vec![None; totals.len()];
    }
    let middle = median(totals);
    let distances: Vec<_> = totals.iter().map(|total| (total - middle).abs()).collect();
    let robust_deviation = 1.4826 * median(&distances);
    let least = (5.0 * (sample_cost * middle.abs()).sqrt()).max(0.2 * middle.abs());
    let is_far = |run: usize| {
        distances[run] > least && (distances[run] > 5.0 * robust_deviation || is_disturbed(totals, run))
    };
    (0..totals.len())
        .map(|run| (middle != 0.0 && is_far(run)).then(|| totals[run] / middle - 1.0))
        .collect()
}

/// The scatter of `total` between runs, relative to its mean, if that is wide and more than sampling's.
pub fn unsteadiness(model: &VarianceModel, total: &Cost) -> Option<f64> {
    let sides = &model.sides;
    let of_side = |side: Side| {
        let variance = total.spreads[side].variance(sides.runs[side]);
        let scatter = variance.sqrt() * sides.runs[side] as f64 / (total.sums[side] as f64).abs();
        let is_sampling = variance <= 4.0 * model.sampling_variance_of_run(total, side);
        (sides.is_replicated() && scatter >= UNSTEADY && !is_sampling).then_some(scatter)
    };
    Side::BOTH.into_iter().filter_map(of_side).reduce(f64::max)
}
