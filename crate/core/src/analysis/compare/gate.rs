//! Whether costs have grown by enough to fail a build.

use super::total::TotalChange;
use crate::analysis::costs::cost::Cost;
use crate::analysis::costs::noise::{Judgement, Verdict};
use crate::analysis::costs::sides::{REPLICATES, Sides};
use crate::analysis::costs::variance_model::Errors;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::pairing::search;
use crate::analysis::results::Analysis;
use crate::analysis::tables::table::row_of;
use crate::base::need::Need;
use crate::base::problem::{Problem, Result};
use crate::base::wire::requests;
use crate::profile::Id;
use crate::workspace::Side;

/// A distance is seen four times in five if it is this many margins of a 95% interval: (1.96 + 0.84) / 1.96.
const POWER: f64 = 1.43;

requests! {
    /// What the gate decides. A later outcome outweighs an earlier one.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Outcome {
        /// Growth above the threshold is ruled out.
        Passed,
        /// Growth above the threshold is neither shown nor ruled out.
        Inconclusive,
        /// The growth is more than noise, and above the threshold.
        Failed,
    }
}

/// What a check holds to the threshold.
#[derive(Clone, Copy, PartialEq)]
pub enum Held {
    /// The total.
    Total,
    /// The total cost of a function that was named.
    Named(PairedId),
    /// The self cost of a function, as a share of the total.
    Any(PairedId),
}

/// One cost that the gate has looked at.
pub struct Check {
    pub held: Held,
    pub cost: Cost,
    pub judgement: Judgement,
    /// The judgement's estimate is not the measured change, since drift or a far run is taken out.
    pub is_corrected: bool,
    /// The baseline's value that the threshold is a part of.
    pub whole: f64,
    pub outcome: Outcome,
    /// If it is inconclusive, about how many runs a side would decide, where that can be known.
    pub runs_needed: Option<f64>,
}

impl Check {
    /// Whether this is of a named function, and `other` says nothing worse of the same one.
    pub fn covers(&self, other: &Self) -> bool {
        matches!((self.held, other.held), (Held::Named(named), Held::Any(any)) if named == any)
            && self.outcome >= other.outcome
    }
}

/// How much a cost may grow between two sides.
pub struct Threshold<'a> {
    pub sides: &'a Sides,
    /// A part of the baseline.
    pub allowed: f64,
    /// Nothing is known of the errors of the costs.
    pub has_unknown_errors: bool,
}

/// Holds the costs of a comparison to a threshold.
pub struct Gate<'a> {
    analysis: &'a Analysis,
    threshold: Threshold<'a>,
}

impl<'a> Gate<'a> {
    pub fn new(analysis: &'a Analysis, allowed: f64) -> Result<Self> {
        let sides = analysis.compared_sides()?;
        let threshold = Threshold {
            sides,
            allowed,
            has_unknown_errors: analysis.measurement.errors == Errors::Unknown && !sides.is_replicated(),
        };
        Ok(Self { analysis, threshold })
    }

    pub fn total(&self) -> Check {
        let measurement = &self.analysis.measurement;
        self.check(
            Held::Total,
            measurement.total(),
            TotalChange::new(measurement).judgement,
        )
    }

    /// Checks each function that `name` names. What was named beforehand needs no allowance for the others.
    pub fn named(&self, name: &str) -> Result<Vec<Check>> {
        let analysis = self.analysis;
        let table = analysis.table()?;
        let found = analysis.heaviest_first(&search::named(analysis.functions(), name)?)?;
        if found.is_empty() {
            return Err(Problem::new(format!("no function matches {name}")).needing(Need::FunctionName));
        }
        let costs: Vec<_> = found
            .iter()
            .map(|&it| table.costs.total.get(row_of(it)))
            .collect();
        let noise = table.total_noise.among(&costs);
        let check = |(function, cost)| self.check(Held::Named(function), cost, noise.judge(&cost));
        Ok(found.into_iter().zip(costs).map(check).collect())
    }

    /// Checks every function, and gives those that do not pass, the most grown first.
    pub fn any_function(&self) -> Result<Vec<Check>> {
        let table = self.analysis.table()?;
        let mut checks: Vec<_> = (table.costs.own.costs())
            .map(|(row, cost)| {
                let held = Held::Any(PairedId::new(row.index()));
                self.check(held, cost, table.own_noise.judge(&cost))
            })
            .filter(|check| check.outcome != Outcome::Passed)
            .collect();
        checks.sort_by(|a, b| b.judgement.estimate.total_cmp(&a.judgement.estimate));
        Ok(checks)
    }

    fn check(&self, held: Held, cost: Cost, judgement: Judgement) -> Check {
        let whole = match held {
            Held::Any(_) => self.analysis.measurement.total(),
            Held::Total | Held::Named(_) => cost,
        };
        self.threshold.check(held, cost, judgement, &whole)
    }
}

impl Threshold<'_> {
    /// Holds the change in `cost` to the allowed part of `whole`.
    pub fn check(&self, held: Held, cost: Cost, judgement: Judgement, whole: &Cost) -> Check {
        let whole = self.sides.value(whole, Side::Baseline).to_f64().abs();
        let is_allowed = |change: f64| change <= 0.0 || change / whole <= self.allowed;
        let has_grown = matches!(judgement.verdict, Verdict::More | Verdict::New);
        // Where nothing is known of the errors, only a cost that has not changed at all shows that there are none.
        let is_unknown = self.has_unknown_errors;
        let outcome = match judgement.interval {
            _ if has_grown && !is_allowed(judgement.estimate) => Outcome::Failed,
            Some(interval) if !is_allowed(interval.high) => Outcome::Inconclusive,
            None if is_unknown && held == Held::Total && judgement.verdict.is_real() => Outcome::Inconclusive,
            _ => Outcome::Passed,
        };
        Check {
            runs_needed: self
                .runs_needed(&judgement, self.allowed * whole)
                .filter(|_| outcome == Outcome::Inconclusive),
            is_corrected: judgement.estimate != self.sides.change(&cost).to_f64(),
            held,
            cost,
            judgement,
            whole,
            outcome,
        }
    }

    /// The interval narrows with the root of the number of runs, until it tells the likely change from what
    /// would give the other outcome.
    fn runs_needed(&self, judgement: &Judgement, allowed: f64) -> Option<f64> {
        let Judgement { estimate, .. } = *judgement;
        let distance = match judgement.verdict.is_real() {
            _ if estimate > allowed => estimate,
            true => allowed - estimate,
            false => allowed,
        };
        let runs = 2.0
            / self
                .sides
                .runs
                .values()
                .map(|&runs| 1.0 / runs as f64)
                .sum::<f64>();
        let needed = runs * (POWER * (judgement.interval?.high - estimate) / distance).powi(2);
        let more = self.sides.runs.baseline.min(self.sides.runs.candidate) + 1;
        Some(needed.ceil().max(more.max(REPLICATES) as f64)).filter(|_| needed.is_finite())
    }
}
