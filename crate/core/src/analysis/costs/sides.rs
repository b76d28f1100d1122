//! How the runs of each side become one number, without losing a count on the way.

use super::cost::{Cost, RunWeight};
use crate::analysis::options::Scale;
use crate::workspace::{PerSide, Side};

/// With fewer runs than this on a side, their scatter says too little.
pub const REPLICATES: usize = 3;

/// The size of each side, and the scale that its costs are shown in.
#[derive(Clone, Copy, Debug)]
pub struct Sides {
    /// The number of runs. A side that is not shown has none.
    pub runs: PerSide<usize>,
    /// The sum of those runs before any filter, which shares are relative to.
    pub totals: PerSide<i64>,
    pub scale: Scale,
    /// The time that each side covers, if the baseline is to be scaled to the candidate's. See [`Self::stretched`].
    pub lengths: Option<PerSide<u64>>,
}

/// An exact quotient. The denominator is positive.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub numerator: i128,
    pub denominator: i128,
}

impl Ratio {
    pub fn to_f64(self) -> f64 {
        // WebAssembly converts 64 bits in one instruction, and 128 in a slow call.
        match (i64::try_from(self.numerator), i64::try_from(self.denominator)) {
            (Ok(numerator), Ok(denominator)) => numerator as f64 / denominator as f64,
            _ => self.wide_to_f64(),
        }
    }

    #[cold]
    #[inline(never)]
    fn wide_to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }
}

impl Sides {
    /// The sides of a plain sum, outside any comparison.
    pub fn of_sum(total: i64) -> Self {
        let runs = PerSide {
            baseline: 0,
            candidate: 1,
        };
        Self {
            runs,
            totals: PerSide {
                baseline: 0,
                candidate: total,
            },
            scale: Scale::Sum,
            lengths: None,
        }
    }

    /// The same runs for numbers of calls, which have no total to be a share of.
    pub fn for_counts(&self) -> Self {
        let scale = if self.scale == Scale::Sum {
            Scale::Sum
        } else {
            Scale::PerRun
        };
        Self {
            runs: self.runs,
            totals: PerSide::default(),
            scale,
            lengths: self.lengths,
        }
    }

    /// The weight of a run of `side` whose unfiltered total is `total`.
    pub fn run_weight(&self, side: Side, total: i64) -> RunWeight {
        let mean = self.totals[side] as f64 / self.runs[side] as f64;
        let is_normalised = self.scale == Scale::Share && total != 0;
        RunWeight {
            normaliser: if is_normalised { mean / total as f64 } else { 1.0 },
            ..RunWeight::plain(side)
        }
    }

    /// Whether both sides have runs.
    pub fn is_comparison(&self) -> bool {
        self.runs.values().all(|&runs| runs > 0)
    }

    /// Whether both sides have runs enough to judge noise by their scatter.
    pub fn is_replicated(&self) -> bool {
        self.runs.values().all(|&runs| runs >= REPLICATES)
    }

    /// Whether a value is the mean of several runs on some side.
    pub fn shows_means(&self) -> bool {
        self.scale == Scale::PerRun && self.runs.values().any(|&runs| runs > 1)
    }

    /// The side whose value a cell shows.
    pub fn shown(&self) -> Side {
        if self.runs.candidate > 0 {
            Side::Candidate
        } else {
            Side::Baseline
        }
    }

    /// What a side's sum is divided by.
    pub fn divisor(&self, side: Side) -> i128 {
        let divisor = match self.scale {
            Scale::Sum => 1,
            Scale::PerRun => self.runs[side] as i128,
            Scale::Share => i128::from(self.totals[side]).abs(),
        };
        divisor.max(1)
    }

    /// The same as a float, with the scaling to equal length.
    pub fn float_divisor(&self, side: Side) -> f64 {
        let unit = self.stretched(1, side);
        unit.denominator as f64 / unit.numerator as f64
    }

    /// `sum` in the scale. In the baseline it is also scaled to the candidate's length, unless the scale is `Share`.
    #[inline]
    fn stretched(&self, sum: i64, side: Side) -> Ratio {
        let mut ratio = Ratio {
            numerator: sum.into(),
            denominator: self.divisor(side),
        };
        if let Some(lengths) = self
            .lengths
            .filter(|_| side == Side::Baseline && self.scale != Scale::Share)
        {
            // Lengths of over a day lose their last digits, so that no product overflows.
            let excess = (lengths.baseline | lengths.candidate | 1)
                .ilog2()
                .saturating_sub(46);
            ratio.numerator *= i128::from(lengths.candidate >> excess).max(1);
            ratio.denominator *= i128::from(lengths.baseline >> excess).max(1);
        }
        ratio
    }

    /// The value of `cost` on `side`, in the scale.
    pub fn value(&self, cost: &Cost, side: Side) -> Ratio {
        self.stretched(cost.sums[side], side)
    }

    /// The unfiltered total of `side`, in the scale.
    pub fn whole(&self, side: Side) -> Ratio {
        self.stretched(self.totals[side], side)
    }

    /// The cost that is `sum` over the runs of the side that is shown.
    pub fn shown_cost(&self, sum: i64) -> Cost {
        let mut cost = Cost::default();
        cost.sums[self.shown()] = sum;
        cost
    }

    /// The part of the unfiltered total of `side` that `cost` is.
    pub fn share(&self, cost: &Cost, side: Side) -> f64 {
        cost.sums[side] as f64 / (self.totals[side] as f64).abs().max(1.0)
    }

    /// The candidate's value less the baseline's.
    pub fn change(&self, cost: &Cost) -> Ratio {
        let base = self.value(cost, Side::Baseline);
        let candidate = self.value(cost, Side::Candidate);
        Ratio {
            numerator: (candidate.numerator * base.denominator)
                .saturating_sub(base.numerator * candidate.denominator),
            denominator: base.denominator * candidate.denominator,
        }
    }

    /// The change as a part of the baseline's value; absent where that is zero.
    pub fn growth(&self, cost: &Cost) -> Option<f64> {
        let base = self.value(cost, Side::Baseline).to_f64().abs();
        (base > 0.0).then(|| self.change(cost).to_f64() / base)
    }

    /// The baseline's value plus the candidate's: how much room `cost` takes.
    pub fn weight(&self, cost: &Cost) -> f64 {
        Side::BOTH
            .iter()
            .map(|&side| self.value(cost, side).to_f64().abs())
            .sum()
    }

    /// What lists are sorted by: the size of the change, or with one side of the cost. It is exact
    /// unless the scale is `Share`.
    pub fn magnitude(&self, cost: &Cost) -> u128 {
        match cost.sums {
            // Arithmetic on 128 bits is slow in WebAssembly, and one profile needs none.
            PerSide {
                baseline: 0,
                candidate,
            } if self.scale == Scale::Sum && self.lengths.is_none() => candidate.unsigned_abs().into(),
            _ => self.change(cost).numerator.unsigned_abs(),
        }
    }
}
