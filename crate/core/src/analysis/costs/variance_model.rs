//! How far the change in a cost would differ by chance.
//!
//! Five runs say little about one function's variance, so the runs of all functions first fit a model
//! of it: sampling error plus a share of the cost. Each function's own scatter is then blended with
//! the model's, which makes a moderated t-test.

use super::cost::Cost;
use super::sides::Sides;
use super::statistics::Uncertainty;
use crate::workspace::{PerSide, Side};

/// Where a cost varies far more than sampling explains, the model counts for this many degrees of freedom.
const LEAST_MODEL_FREEDOM: f64 = 4.0;
/// Where it is nearly all sampling error, which is known, the model counts for this many.
const MOST_MODEL_FREEDOM: f64 = 25.0;
/// With fewer samples than this on both sides together, no outcome is telling; such rows are not tested.
pub const FEWEST_SAMPLES: f64 = 8.0;

/// What is known of a metric's errors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Errors {
    /// The counts are exact.
    None,
    /// They come from samples, which have this cost on average on each side.
    Sampling(PerSide<f64>),
    /// The files do not say how they were measured.
    Unknown,
}

/// The variances of costs of one kind, such as the self costs of all functions.
#[derive(Clone, Copy)]
pub struct VarianceModel {
    pub sides: Sides,
    pub errors: Errors,
    /// What the candidate's costs are divided by, to bring them to the speed of the baseline's machine.
    drift: f64,
    /// The variance of how a cost follows that drift, relative to its square.
    unevenness: f64,
    /// The variance between runs, beyond sampling error, relative to the squared cost.
    relative_variance: Option<f64>,
}

impl VarianceModel {
    /// A model that judges each cost by its own runs alone.
    pub fn new(sides: &Sides, errors: Errors) -> Self {
        Self {
            sides: *sides,
            errors,
            drift: 1.0,
            unevenness: 0.0,
            relative_variance: None,
        }
    }

    /// The same for changes beyond a `drift`, which costs follow with the relative variance `unevenness`.
    pub fn beyond(self, drift: f64, unevenness: f64) -> Self {
        Self {
            drift,
            unevenness,
            ..self
        }
    }

    /// The model that `costs` fit best, where there are runs to fit one to.
    pub fn fitted_to(self, costs: &[Cost]) -> Self {
        let can_fit = self.sides.is_replicated() && self.errors != Errors::None;
        Self {
            relative_variance: can_fit.then(|| self.fit_relative_variance(costs)),
            ..self
        }
    }

    /// The change in `cost` with the drift taken out, in the baseline's speed.
    pub fn change(&self, cost: &Cost) -> f64 {
        let candidate = self.sides.value(cost, Side::Candidate).to_f64();
        self.sides.change(cost).to_f64() - candidate * (1.0 - 1.0 / self.drift)
    }

    /// Whether `cost` rests on enough samples to be tested.
    pub fn has_enough_samples(&self, cost: &Cost) -> bool {
        !matches!(self.errors, Errors::Sampling(_)) || self.samples(cost) >= FEWEST_SAMPLES
    }

    /// That of [`Self::change`]. There is none if the change is exact, or nothing is known of its error.
    pub fn uncertainty(&self, cost: &Cost) -> Option<Uncertainty> {
        let between_runs = match self.relative_variance {
            _ if !self.sides.is_replicated() => Uncertainty::known(0.0),
            Some(relative) => self.moderated(cost, relative),
            None => self.by_own_runs(cost),
        };
        // Runs can agree by luck, but never better than sampling allows.
        let mut uncertainty = between_runs.at_least(self.sampling_variance(cost))?;
        let [base, value] = self.values(cost);
        uncertainty.variance += self.unevenness * base.min(value).powi(2);
        Some(uncertainty)
    }

    /// The variance of the change from sampling alone: the larger of what the counts give,
    /// and what they would if the sides were alike.
    pub fn sampling_variance(&self, cost: &Cost) -> f64 {
        let Errors::Sampling(_) = self.errors else {
            return 0.0;
        };
        let [base_step, step] = Side::BOTH.map(|side| self.sample_cost(cost, side) / self.divisor(side));
        let [base, value] = self.values(cost);
        let if_alike = self.samples(cost) * base_step * step;
        (base * base_step + value * step).max(if_alike)
    }

    /// The variance that sampling gives to one run of `cost` on `side`.
    pub fn sampling_variance_of_run(&self, cost: &Cost, side: Side) -> f64 {
        self.sample_cost(cost, side) * self.mean(cost, side)
    }

    /// What one sample of `cost` weighs on `side`. Where the weights differ, a heavy sample counts for more.
    fn sample_cost(&self, cost: &Cost, side: Side) -> f64 {
        let Errors::Sampling(means) = self.errors else {
            return 0.0;
        };
        let as_seen_on = |seen: Side| {
            let weight = cost.variances[seen] / (cost.sums[seen] as f64).abs();
            weight.is_normal().then(|| weight * means[side] / means[seen])
        };
        // A side without the cost would have sampled it as the other side did.
        let seen = as_seen_on(side).or_else(|| Side::BOTH.into_iter().find_map(as_seen_on));
        seen.unwrap_or(means[side])
    }

    fn samples(&self, cost: &Cost) -> f64 {
        let on = |side| (cost.sums[side] as f64).abs() / self.sample_cost(cost, side);
        on(Side::Baseline) + on(Side::Candidate)
    }

    /// The size of `cost` on both sides, in the scale and at the baseline's speed.
    fn values(&self, cost: &Cost) -> [f64; 2] {
        Side::BOTH.map(|side| (cost.sums[side] as f64).abs() / self.divisor(side))
    }

    fn divisor(&self, side: Side) -> f64 {
        self.sides.float_divisor(side) * if side == Side::Candidate { self.drift } else { 1.0 }
    }

    /// What `side` adds to the variance of the change, given the variance of one of its runs.
    fn contribution(&self, side: Side, run_variance: f64) -> f64 {
        self.sides.runs[side] as f64 * run_variance / self.divisor(side).powi(2)
    }

    fn freedom(&self, side: Side) -> f64 {
        self.sides.runs[side] as f64 - 1.0
    }

    fn mean(&self, cost: &Cost, side: Side) -> f64 {
        (cost.sums[side] as f64).abs() / self.sides.runs[side] as f64
    }

    fn observed(&self, cost: &Cost, side: Side) -> f64 {
        cost.spreads[side].variance(self.sides.runs[side])
    }

    fn by_own_runs(&self, cost: &Cost) -> Uncertainty {
        Uncertainty::of_difference(Side::BOTH.map(|side| Uncertainty {
            variance: self.contribution(side, self.observed(cost, side)),
            freedom: self.freedom(side),
        }))
    }

    /// The cost's own scatter, blended with the model's.
    fn moderated(&self, cost: &Cost, relative: f64) -> Uncertainty {
        let mut modelled = 0.0;
        let mut beyond_sampling = 0.0;
        let mut ratios = 0.0;
        let mut own_freedom = 0.0;
        for side in Side::BOTH {
            let beyond = relative * self.mean(cost, side).powi(2);
            let expected = self.sampling_variance_of_run(cost, side) + beyond;
            if expected > 0.0 {
                modelled += self.contribution(side, expected);
                beyond_sampling += self.contribution(side, beyond);
                ratios += self.freedom(side) * self.observed(cost, side) / expected;
                own_freedom += self.freedom(side);
            }
        }
        if modelled == 0.0 {
            return self.by_own_runs(cost);
        }
        let model_freedom = model_freedom(modelled, beyond_sampling);
        let freedom = own_freedom + model_freedom;
        Uncertainty {
            variance: modelled * (ratios + model_freedom) / freedom,
            freedom,
        }
    }

    fn fit_relative_variance(&self, costs: &[Cost]) -> f64 {
        let mut points = Vec::new();
        for (cost, side) in costs.iter().flat_map(|cost| Side::BOTH.map(|side| (cost, side))) {
            let mean = self.mean(cost, side);
            if mean > 0.0 {
                points.push(SeenVariance {
                    known: self.sample_cost(cost, side) / mean,
                    observed: self.observed(cost, side) / (mean * mean),
                    freedom: self.freedom(side),
                });
            }
        }
        likeliest_excess(&points)
    }
}

/// The degrees of freedom that a `modelled` variance counts for. Only its part `beyond_sampling` is in doubt, so
/// the smaller that is, the surer is the model.
pub fn model_freedom(modelled: f64, beyond_sampling: f64) -> f64 {
    (LEAST_MODEL_FREEDOM * (modelled / beyond_sampling).powi(2)).min(MOST_MODEL_FREEDOM)
}

/// The variance of one cost, relative to its square.
pub struct SeenVariance {
    /// The part of it that is explained already.
    pub known: f64,
    pub observed: f64,
    /// The degrees of freedom of `observed`.
    pub freedom: f64,
}

/// The likeliest relative variance beyond the known, found by bisection. No one point counts for more than five
/// times the model.
pub fn likeliest_excess(points: &[SeenVariance]) -> f64 {
    let is_too_small = |excess: f64| {
        let score = |point: &SeenVariance| {
            let expected = point.known + excess;
            point.freedom * ((point.observed / expected).min(5.0) - 1.0) / expected
        };
        points.iter().map(score).sum::<f64>() > 0.0
    };
    let mut low = 1e-12f64;
    let mut high = 1e2f64;
    if !is_too_small(low) {
        return 0.0;
    }
    for _ in 0..14 {
        let middle = (low * high).sqrt();
        if is_too_small(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}
