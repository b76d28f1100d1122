//! Tells change from noise. `docs/comparing.md` explains the method and its limits.
//!
//! Each cost is tested with the machine's drift taken out. Benjamini and Hochberg's rule allows for the
//! number of tests, weighted so that the many tiny functions do not use up the false discoveries.

use super::cost::Cost;
use super::sides::Sides;
use super::statistics::{ALPHA, Interval, sorted};
use super::variance_model::VarianceModel;
use crate::base::wire::requests;
use crate::workspace::{PerSide, Side};

/// This many of the largest costs weigh the same among the tests, so that no few take all the weight.
const EQUALS: usize = 15;
/// So do all costs that are at least this part of the total.
const LARGE: f64 = 0.02;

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
    /// The verdict on the change in `cost`, given whether a test has found it.
    pub fn of(sides: &Sides, cost: &Cost, is_found: bool) -> Self {
        let change = sides.change(cost).numerator;
        match cost.sums {
            _ if change == 0 => Self::Same,
            _ if !is_found => Self::Noise,
            PerSide { baseline: 0, .. } => Self::New,
            PerSide { candidate: 0, .. } => Self::Gone,
            _ if change > 0 => Self::More,
            _ => Self::Less,
        }
    }

    /// Whether the change is more than noise.
    pub fn is_real(self) -> bool {
        !matches!(self, Self::Noise | Self::Same)
    }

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

/// All that a test says of one change. The numbers are in the units of the change.
#[derive(Clone, Copy)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The best guess at the true change: the measured one, less what drift or a far run added.
    pub estimate: f64,
    /// The 95% interval, where one can be known.
    pub interval: Option<Interval>,
}

impl Judgement {
    /// The interval is widened until it holds the measured change, and zero unless the change is real.
    /// So the change, its interval and its verdict never contradict each other.
    pub fn new(verdict: Verdict, measured: f64, estimate: f64, interval: Option<Interval>) -> Self {
        let also = if verdict.is_real() { measured } else { 0.0 };
        Self {
            verdict,
            estimate,
            interval: interval.map(|it| it.including(measured).including(also)),
        }
    }
}

/// How much the test of each cost counts among all, so that the many tiny costs do not use up the false alarms.
#[derive(Clone, Copy, Default)]
pub struct TestWeights {
    /// The size of a cost from which on all tests weigh the same.
    largest_size: f64,
}

impl TestWeights {
    /// The weights for costs of these `sizes`, which are parts of `whole`.
    pub fn new(sizes: Vec<f64>, whole: f64) -> Self {
        let sizes = sorted(sizes);
        let least_equal = sizes.get(sizes.len().saturating_sub(EQUALS));
        Self {
            largest_size: least_equal.map_or(0.0, |size| size.min(LARGE * whole)),
        }
    }

    /// How much the test of a cost of `size` counts, from 0 to 1.
    pub fn of(self, size: f64) -> f64 {
        if size < self.largest_size {
            (size / self.largest_size).powi(2)
        } else {
            1.0
        }
    }
}

/// Judges the changes in costs of one kind, such as the self costs of all functions.
#[derive(Clone)]
pub struct Noise {
    model: VarianceModel,
    weights: TestWeights,
    /// A change is real if its p-value is at most this, times the weight of its test.
    cutoff: f64,
}

impl Noise {
    /// The judge of one cost that was chosen beforehand.
    pub fn of_one(model: VarianceModel) -> Self {
        Self {
            model,
            weights: TestWeights::default(),
            cutoff: ALPHA,
        }
    }

    /// The judge of `costs`, all of which are looked at. It also serves for other costs of their kind.
    pub fn of_all(model: VarianceModel, costs: impl Iterator<Item = Cost>) -> Self {
        if !model.sides.is_comparison() {
            return Self::of_one(model);
        }
        let tested: Vec<_> = costs.filter(|cost| model.has_enough_samples(cost)).collect();
        Self::of_one(model.fitted_to(&tested)).among(&tested)
    }

    /// The same model, for when only `costs` are looked at.
    pub fn among(&self, costs: &[Cost]) -> Self {
        let sides = self.sides();
        let sizes = costs.iter().map(|cost| sides.weight(cost)).collect();
        let whole: f64 = Side::BOTH
            .map(|side| sides.whole(side).to_f64().abs())
            .iter()
            .sum();
        let mut noise = Self {
            weights: TestWeights::new(sizes, whole),
            ..self.clone()
        };
        let weighted = |cost: &Cost| Some(noise.p_value(cost)? / noise.weight(cost));
        let p_values = sorted(costs.iter().filter_map(weighted).collect());
        let weights: f64 = costs.iter().map(|cost| noise.weight(cost)).sum();
        let allowed = |rank: usize| ALPHA * rank as f64 / weights.max(1.0);
        let discoveries = (1..=p_values.len())
            .rev()
            .find(|&rank| p_values[rank - 1] <= allowed(rank));
        noise.cutoff = allowed(discoveries.unwrap_or(1));
        noise
    }

    pub fn sides(&self) -> &Sides {
        &self.model.sides
    }

    /// The change in `cost` with the drift taken out.
    pub fn change(&self, cost: &Cost) -> f64 {
        self.model.change(cost)
    }

    pub fn verdict(&self, cost: &Cost) -> Verdict {
        // What rose only in relation to a faster machine has not risen.
        let agrees = self.change(cost) * self.sides().change(cost).to_f64() > 0.0;
        let allowed = ALPHA.min(self.cutoff * self.weight(cost));
        let is_found =
            agrees && self.model.has_enough_samples(cost) && self.p_value(cost).is_none_or(|p| p <= allowed);
        Verdict::of(self.sides(), cost, is_found)
    }

    /// Whether the change in `cost` is more than noise.
    pub fn is_real(&self, cost: &Cost) -> bool {
        self.verdict(cost).is_real()
    }

    /// The verdict with its interval, which takes longer to work out.
    pub fn judge(&self, cost: &Cost) -> Judgement {
        let estimate = self.change(cost);
        let interval = self.model.uncertainty(cost).map(|it| it.interval(estimate));
        let measured = self.sides().change(cost).to_f64();
        Judgement::new(self.verdict(cost), measured, estimate, interval)
    }

    fn weight(&self, cost: &Cost) -> f64 {
        self.weights.of(self.sides().weight(cost))
    }

    fn p_value(&self, cost: &Cost) -> Option<f64> {
        Some(self.model.uncertainty(cost)?.p_value(self.change(cost)))
    }
}
