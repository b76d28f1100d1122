//! Tells change from noise. `docs/comparing.md` explains the method and its limits.
//!
//! Five runs say little about one function's variance, so the runs of all functions first fit a model
//! of it: sampling error plus a share of the cost. Each function's own scatter is then blended with
//! the model's (a moderated t-test), and Benjamini and Hochberg's rule allows for the number of tests.

use std::f64::consts::SQRT_2;

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::erf::erfc;

use super::cost::Cost;
use super::sides::{REPLICATES, Sides};
use crate::base::wire::requests;
use crate::workspace::{PerSide, Side};

/// The accepted rate of false discoveries, and one less the intervals' confidence.
const ALPHA: f64 = 0.05;
/// The model counts for as much as this many degrees of freedom of a function's own runs.
const MODEL_FREEDOM: f64 = 4.0;
/// With fewer samples than this on both sides together, no outcome is telling; such rows are not tested.
const FEWEST_SAMPLES: f64 = 8.0;
/// Totals that scatter by this much hide changes of a third in a function.
const UNSTEADY: f64 = 0.05;
/// The degrees of freedom from which the normal distribution stands in for Student's.
const KNOWN_VARIANCE: f64 = 1e4;

requests! {
    /// What a comparison says of one cost.
    #[derive(Copy)]
    pub enum Verdict {
        /// It has really grown.
        More,
        /// It has really shrunk.
        Less,
        /// Only the candidate has it.
        New,
        /// Only the baseline has it.
        Gone,
        /// It differs, but by no more than the runs or the sampling explain.
        Noise,
        /// It is exactly equal on both sides.
        Same,
    }
}

impl Verdict {
    /// The verdict as tables and JSON spell it.
    pub fn word(self) -> &'static str {
        match self {
            Self::More => "more",
            Self::Less => "less",
            Self::New => "new",
            Self::Gone => "gone",
            Self::Noise => "noise",
            Self::Same => "same",
        }
    }
}

/// What is known of a metric's errors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Errors {
    /// The counts are exact.
    None,
    /// They come from samples, of which one has this cost on each side.
    Sampling(PerSide<f64>),
    /// The files do not say how they were measured.
    Unknown,
}

/// Judges the changes in costs of one kind, such as the self costs of all functions.
#[derive(Clone)]
pub struct Noise {
    pub sides: Sides,
    pub errors: Errors,
    /// The variance between runs, beyond sampling error, relative to the squared cost.
    relative_variance: Option<f64>,
    /// A change is real if its p-value is at most this.
    cutoff: f64,
}

/// The uncertainty of a change, in the units of the change.
#[derive(Clone, Copy)]
struct Uncertainty {
    standard_error: f64,
    freedom: f64,
}

impl Noise {
    /// The judge of one cost that was chosen beforehand, such as the total.
    pub fn of_one(sides: &Sides, errors: Errors) -> Self {
        Self {
            sides: *sides,
            errors,
            relative_variance: None,
            cutoff: ALPHA,
        }
    }

    /// The judge of `costs`, all of which are looked at. It also serves for other costs of their kind.
    pub fn of_all(sides: &Sides, errors: Errors, costs: impl Iterator<Item = Cost> + Clone) -> Self {
        let mut noise = Self::of_one(sides, errors);
        if !sides.is_comparison() {
            return noise;
        }
        let tested: Vec<_> = costs.filter(|cost| noise.has_enough_samples(cost)).collect();
        if sides.is_replicated() && errors != Errors::None {
            noise.relative_variance = Some(noise.fit_relative_variance(&tested));
        }
        noise.among(&tested)
    }

    /// The same model, for when only `costs` are looked at.
    pub fn among(&self, costs: &[Cost]) -> Self {
        let mut p_values: Vec<_> = costs.iter().filter_map(|cost| self.p_value(cost)).collect();
        p_values.sort_by(f64::total_cmp);
        let allowed = |rank: usize| ALPHA * rank as f64 / p_values.len().max(1) as f64;
        let discoveries = (1..=p_values.len())
            .rev()
            .find(|&rank| p_values[rank - 1] <= allowed(rank));
        Self {
            cutoff: allowed(discoveries.unwrap_or(1)),
            ..self.clone()
        }
    }

    pub fn verdict(&self, cost: &Cost) -> Verdict {
        let change = self.sides.change(cost).numerator;
        match cost.sums {
            _ if change == 0 => Verdict::Same,
            _ if !self.has_enough_samples(cost) || self.p_value(cost).is_some_and(|p| p > self.cutoff) => {
                Verdict::Noise
            }
            PerSide { baseline: 0, .. } => Verdict::New,
            PerSide { candidate: 0, .. } => Verdict::Gone,
            _ if change > 0 => Verdict::More,
            _ => Verdict::Less,
        }
    }

    /// Whether the change in `cost` is more than noise.
    pub fn is_real(&self, cost: &Cost) -> bool {
        !matches!(self.verdict(cost), Verdict::Noise | Verdict::Same)
    }

    /// Half the width of the change's 95% interval, where one can be known.
    pub fn margin(&self, cost: &Cost) -> Option<f64> {
        let Uncertainty {
            standard_error,
            freedom,
        } = self.uncertainty(cost)?;
        let quantile = if freedom >= KNOWN_VARIANCE {
            1.96
        } else {
            student(freedom)?.inverse_cdf(1.0 - ALPHA / 2.0)
        };
        Some(quantile * standard_error)
    }

    /// The scatter of `total` between runs, relative to its mean, if that is wide and more than sampling's.
    pub fn unsteadiness(&self, total: &Cost) -> Option<f64> {
        let of_side = |side| {
            let scatter = self.observed(total, side).sqrt() / self.mean(total, side);
            let is_sampling = self.observed(total, side) <= 4.0 * self.modelled(total, side, 0.0);
            (self.sides.is_replicated() && scatter >= UNSTEADY && !is_sampling).then_some(scatter)
        };
        Side::BOTH.into_iter().filter_map(of_side).reduce(f64::max)
    }

    fn p_value(&self, cost: &Cost) -> Option<f64> {
        let Uncertainty {
            standard_error,
            freedom,
        } = self.uncertainty(cost)?;
        let t = self.sides.change(cost).to_f64().abs() / standard_error;
        // Below 1.9 it is above `ALPHA` at any freedom, and most rows are spared the integral.
        Some(match t > 1.9 {
            true if freedom >= KNOWN_VARIANCE => erfc(t / SQRT_2),
            true => 2.0 * student(freedom)?.sf(t),
            false => 1.0,
        })
    }

    fn sample_cost(&self, side: Side) -> f64 {
        match self.errors {
            Errors::Sampling(costs) => costs[side],
            Errors::None | Errors::Unknown => 0.0,
        }
    }

    fn samples(&self, cost: &Cost) -> f64 {
        Side::BOTH
            .iter()
            .map(|&side| (cost.sums[side] as f64).abs() / self.sample_cost(side))
            .sum()
    }

    fn has_enough_samples(&self, cost: &Cost) -> bool {
        !matches!(self.errors, Errors::Sampling(_)) || self.samples(cost) >= FEWEST_SAMPLES
    }

    fn uncertainty(&self, cost: &Cost) -> Option<Uncertainty> {
        let sampling = self.sampling_variance(cost);
        let (variance, freedom) = match self.relative_variance {
            _ if !self.sides.is_replicated() => (sampling, KNOWN_VARIANCE),
            Some(relative) => self.moderated_variance(cost, relative),
            None => self.own_variance(cost),
        };
        // Runs can agree by luck, but never better than sampling allows.
        let variance = variance.max(sampling);
        (variance > 0.0).then(|| Uncertainty {
            standard_error: variance.sqrt(),
            freedom,
        })
    }

    /// The variance of the change from sampling alone: the larger of what the counts give,
    /// and what they would if the sides were alike.
    fn sampling_variance(&self, cost: &Cost) -> f64 {
        let Errors::Sampling(_) = self.errors else {
            return 0.0;
        };
        let [base_step, step] =
            Side::BOTH.map(|side| self.sample_cost(side) / self.sides.float_divisor(side));
        let [base, value] = Side::BOTH.map(|side| self.sides.value(cost, side).to_f64().abs());
        let common = self.samples(cost) / (1.0 / base_step + 1.0 / step);
        (base * base_step + value * step).max(common * (base_step + step))
    }

    /// What `side` adds to the variance of the change, given the variance of one of its runs.
    fn contribution(&self, side: Side, run_variance: f64) -> f64 {
        self.sides.runs[side] as f64 * run_variance / self.sides.float_divisor(side).powi(2)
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

    fn modelled(&self, cost: &Cost, side: Side, relative: f64) -> f64 {
        let mean = self.mean(cost, side);
        self.sample_cost(side) * mean + relative * mean * mean
    }

    /// The variance of the change and its degrees of freedom, from the cost's own runs by Welch's method.
    fn own_variance(&self, cost: &Cost) -> (f64, f64) {
        let parts = Side::BOTH.map(|side| {
            (
                self.contribution(side, self.observed(cost, side)),
                self.freedom(side),
            )
        });
        let variance = parts[0].0 + parts[1].0;
        let spread: f64 = parts.iter().map(|(part, freedom)| part * part / freedom).sum();
        (
            variance,
            if spread > 0.0 {
                variance * variance / spread
            } else {
                parts[0].1 + parts[1].1
            },
        )
    }

    /// The same, with the cost's own scatter blended with the model's.
    fn moderated_variance(&self, cost: &Cost, relative: f64) -> (f64, f64) {
        let mut modelled = 0.0;
        let mut ratios = MODEL_FREEDOM;
        let mut freedom = MODEL_FREEDOM;
        for side in Side::BOTH {
            let expected = self.modelled(cost, side, relative);
            if expected > 0.0 {
                modelled += self.contribution(side, expected);
                ratios += self.freedom(side) * self.observed(cost, side) / expected;
                freedom += self.freedom(side);
            }
        }
        if modelled > 0.0 {
            (modelled * ratios / freedom, freedom)
        } else {
            self.own_variance(cost)
        }
    }

    /// The likeliest relative variance between runs, found by bisection. No one function counts for more
    /// than five times the model.
    fn fit_relative_variance(&self, costs: &[Cost]) -> f64 {
        let mut points = Vec::new();
        for (cost, side) in costs.iter().flat_map(|cost| Side::BOTH.map(|side| (cost, side))) {
            let mean = self.mean(cost, side);
            if mean > 0.0 {
                points.push((
                    self.sample_cost(side) / mean,
                    self.observed(cost, side) / (mean * mean),
                    self.freedom(side),
                ));
            }
        }
        let is_too_small = |relative: f64| {
            let score = |&(sampling, observed, freedom): &(f64, f64, f64)| {
                freedom * ((observed / (sampling + relative)).min(5.0) - 1.0) / (sampling + relative)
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
}

fn student(freedom: f64) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, freedom).ok()
}

/// For each of a side's totals that lies far from the others: its distance, relative to their median.
pub fn outliers(totals: &[f64], sample_cost: f64) -> Vec<Option<f64>> {
    let median = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        (values[values.len() / 2] + values[(values.len() - 1) / 2]) / 2.0
    };
    if totals.len() < REPLICATES {
        return vec![None; totals.len()];
    }
    let middle = median(totals.to_vec());
    let deviation = 1.4826 * median(totals.iter().map(|total| (total - middle).abs()).collect());
    let limit = (5.0 * deviation)
        .max(5.0 * (sample_cost * middle.abs()).sqrt())
        .max(0.2 * middle.abs());
    let distance =
        |total: &f64| ((total - middle).abs() > limit && middle != 0.0).then(|| total / middle - 1.0);
    totals.iter().map(distance).collect()
}
