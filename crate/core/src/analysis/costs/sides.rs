//! How the runs of each side become one number, without losing a count on the way.

use super::tally::Cost;
use crate::analysis::terms::{Scale, Side};

/// With fewer runs than this on a side, their scatter says too little.
pub const REPLICATES: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct RunWeight {
    pub side: Side,
    /// Under `Scale::Share`, brings the run's total to its side's mean; else 1.
    pub normaliser: f64,
}

#[derive(Clone, Debug)]
pub struct Sides {
    pub weights: Vec<RunWeight>,
    pub runs: [usize; 2],
    /// Before any filter.
    pub totals: [i64; 2],
    pub scale: Scale,
}

/// An exact quotient. The denominator is positive.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub numerator: i128,
    pub denominator: i128,
}

impl Ratio {
    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }
}

impl Sides {
    /// `totals` has each run's side and unfiltered total; their sums must fit.
    pub fn new(run_totals: &[(Side, i64)], scale: Scale) -> Self {
        let (mut runs, mut totals) = ([0; 2], [0; 2]);
        for &(side, total) in run_totals {
            runs[side.index()] += 1;
            totals[side.index()] += total;
        }
        let weight = |&(side, total): &(Side, i64)| {
            let mean = totals[side.index()] as f64 / runs[side.index()] as f64;
            RunWeight {
                side,
                normaliser: if scale == Scale::Share && total != 0 { mean / total as f64 } else { 1.0 },
            }
        };
        Self { weights: run_totals.iter().map(weight).collect(), runs, totals, scale }
    }

    pub fn is_comparison(&self) -> bool {
        self.runs.iter().all(|&runs| runs > 0)
    }

    pub fn is_replicated(&self) -> bool {
        self.runs.iter().all(|&runs| runs >= REPLICATES)
    }

    /// The side whose value a figure shows.
    pub fn shown(&self) -> Side {
        if self.runs[Side::Candidate.index()] > 0 { Side::Candidate } else { Side::Baseline }
    }

    /// What a side's sum is divided by.
    pub fn divisor(&self, side: Side) -> i128 {
        let divisor = match self.scale {
            Scale::Sum => 1,
            Scale::PerRun => self.runs[side.index()] as i128,
            Scale::Share => i128::from(self.totals[side.index()]).abs(),
        };
        divisor.max(1)
    }

    pub fn value(&self, cost: &Cost, side: Side) -> Ratio {
        Ratio { numerator: cost.sums[side.index()].into(), denominator: self.divisor(side) }
    }

    pub fn whole(&self, side: Side) -> Ratio {
        Ratio { numerator: self.totals[side.index()].into(), denominator: self.divisor(side) }
    }

    /// Candidate minus baseline.
    pub fn change(&self, cost: &Cost) -> Ratio {
        let [base, candidate] = Side::BOTH.map(|side| self.value(cost, side));
        Ratio {
            numerator: (candidate.numerator * base.denominator)
                .saturating_sub(base.numerator * candidate.denominator),
            denominator: base.denominator * candidate.denominator,
        }
    }

    /// Baseline plus candidate: how much room it takes.
    pub fn weight(&self, cost: &Cost) -> f64 {
        Side::BOTH.iter().map(|&side| self.value(cost, side).to_f64().abs()).sum()
    }

    /// What lists are sorted by: the size of the change, or with one side of the cost. It is exact
    /// unless the scale is `Share`.
    pub fn magnitude(&self, cost: &Cost) -> u128 {
        self.change(cost).numerator.unsigned_abs()
    }
}
