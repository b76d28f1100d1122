//! The verdict of the gate that a build must pass, as data and as one line.

use super::cells::CostCell;
use super::context::{ViewContext, formatter};
use super::labels::{mention, subject};
use super::units::rough_percent;
use crate::analysis::compare::gate::{Check, Gate, Held, Outcome};
use crate::analysis::costs::sides::{REPLICATES, Sides};
use crate::analysis::costs::variance_model::Errors;
use crate::analysis::options::{AnalysisOptions, Scale};
use crate::analysis::pairing::function_index::FunctionIndex;
use crate::analysis::results::Analysis;
use crate::base::problem::Result;
use crate::base::wire::answers;

/// The line names at most this many costs.
const MOST_NAMED: usize = 3;
/// Nobody records more runs a side than this.
const MOST_RUNS: f64 = 1000.0;

/// What the gate is to hold to its threshold, beside the total.
#[derive(Clone, Default)]
pub struct GateQuery {
    /// The growth that is allowed, as a part of the baseline.
    pub threshold: f64,
    /// Names or patterns of functions, whose total cost is held to it.
    pub functions: Vec<String>,
    /// The growth of each function's self cost is held to it, as a part of the total.
    pub any_function: bool,
}

answers! {
    /// What the gate decides.
    pub struct GateVerdict {
        /// The worst outcome of any check.
        pub outcome: Outcome,
        /// All of it in one line: `Gate passed: …`.
        pub text: String,
        /// If it is inconclusive, about how many runs a side would decide, where that can be known.
        pub runs_needed: Option<u32>,
        /// The runs are too few to judge the noise between them.
        pub sampling_only: bool,
        /// The total, the functions that were named, and any other function that did not pass.
        pub checks: Vec<GateCheck>,
    }

    /// One cost that the gate has looked at.
    pub struct GateCheck {
        /// The word `total`, or a function's name.
        pub name: String,
        /// What the gate decides for this cost.
        pub outcome: Outcome,
        /// The cost on both sides.
        pub cost: CostCell,
    }
}

impl Outcome {
    /// The outcome as text and JSON spell it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Inconclusive => "inconclusive",
            Self::Failed => "failed",
        }
    }
}

/// Answers a [`GateQuery`]. Whatever the scale, the total is judged in cost per run.
pub fn gate(context: &ViewContext, query: &GateQuery) -> Result<GateVerdict> {
    let options = AnalysisOptions {
        scale: Scale::PerRun,
        ..context.options.clone()
    };
    let per_run = context.pipeline.analysis(context.workspace, &options)?;
    let mut checks = vec![Gate::new(&per_run, query.threshold)?.total()];
    for name in &query.functions {
        for check in Gate::new(&context.analysis, query.threshold)?.named(name)? {
            if checks.iter().all(|earlier| earlier.held != check.held) {
                checks.push(check);
            }
        }
    }
    if query.any_function {
        let mut others = Gate::new(&per_run, query.threshold)?.any_function()?;
        others.retain(|other| checks.iter().all(|named| !named.covers(other)));
        checks.extend(others);
    }
    let outcome = checks
        .iter()
        .map(|it| it.outcome)
        .max()
        .unwrap_or(Outcome::Passed);
    let deciding: Vec<_> = checks.iter().filter(|it| it.outcome == outcome).collect();
    let runs_needed = deciding
        .iter()
        .filter_map(|it| it.runs_needed)
        .reduce(f64::max)
        .map(rounded_up);
    let sampling_only =
        matches!(per_run.measurement.errors, Errors::Sampling(_)) && !per_run.sides().is_replicated();
    let row = |check: &Check| {
        let (name, analysis) = match check.held {
            Held::Total => ("total".into(), &per_run),
            Held::Named(function) => (subject(context, function).full_name, &context.analysis),
            Held::Any(function) => (subject(context, function).full_name, &per_run),
        };
        GateCheck {
            name,
            outcome: check.outcome,
            cost: formatter(analysis).judged_cell(&check.cost, || check.judgement),
        }
    };
    Ok(GateVerdict {
        text: findings(per_run.functions(), per_run.sides(), query, outcome, &deciding)
            + &advice(&per_run, runs_needed, sampling_only),
        checks: checks.iter().map(row).collect(),
        runs_needed: runs_needed.map(|runs| runs as u32),
        outcome,
        sampling_only,
    })
}

/// The estimate is rough, and is given with two digits at most.
fn rounded_up(runs: f64) -> f64 {
    let step = match runs {
        ..20.0 => 1.0,
        ..100.0 => 5.0,
        _ => 10f64.powf(runs.log10().floor() - 1.0),
    };
    (runs / step).ceil() * step
}

/// The verdict in one line, from the checks that decide it.
pub(super) fn findings(
    functions: &FunctionIndex,
    sides: &Sides,
    query: &GateQuery,
    outcome: Outcome,
    deciding: &[&Check],
) -> String {
    let mut parts: Vec<_> = deciding
        .iter()
        .take(MOST_NAMED)
        .map(|it| finding(functions, sides, it))
        .collect();
    if let more @ 1.. = deciding.len() - parts.len() {
        parts.push(format!("likewise {more} more"));
    }
    if outcome == Outcome::Passed && query.any_function {
        parts.push("no function grew by more than allowed".into());
    }
    let allowed = (query.threshold * 1e8).round() / 1e6;
    format!(
        "Gate {}: {} (allowed: {allowed}%).",
        outcome.word(),
        parts.join("; ")
    )
}

fn finding(functions: &FunctionIndex, sides: &Sides, check: &Check) -> String {
    let (name, of_what) = match check.held {
        Held::Total => ("the total".into(), ""),
        Held::Named(function) => (mention(functions, function), ""),
        Held::Any(function) => (mention(functions, function), " of the total"),
    };
    let size = |change: f64| format!("{}{of_what}", rough_percent(change / check.whole, false));
    let estimate = check.judgement.estimate;
    let most = check.judgement.interval.map(|it| it.high);
    match (check.outcome, most) {
        (Outcome::Failed, _) if check.whole == 0.0 => format!("{name} is new"),
        (Outcome::Failed, _) => format!("{name} grew by {}{}", size(estimate), left_out(sides, check)),
        (Outcome::Inconclusive, _) if check.whole == 0.0 => format!("{name} may be new"),
        (Outcome::Inconclusive, Some(most)) => format!("{name} may have grown by up to {}", size(most)),
        (Outcome::Inconclusive, None) => format!(
            "{name} changed by {}, with an error that is not known",
            size(estimate)
        ),
        (Outcome::Passed, _) if most.unwrap_or(estimate) <= 0.0 => format!("{name} did not grow"),
        (Outcome::Passed, Some(most)) => format!("{name} grew by {} at most", size(most)),
        (Outcome::Passed, None) => format!("{name} grew by {}", size(estimate)),
    }
}

/// Says why the growth that the gate goes by is not the measured one, where it is not.
fn left_out(sides: &Sides, check: &Check) -> &'static str {
    match check.held {
        _ if !check.is_corrected => "",
        Held::Total if check.cost.sums == sides.totals => " in a typical run",
        Held::Total => " when noise is taken out",
        Held::Named(_) | Held::Any(_) => " beyond the machine's drift",
    }
}

fn advice(analysis: &Analysis, runs_needed: Option<f64>, sampling_only: bool) -> String {
    let mut text = match runs_needed {
        Some(runs) if runs > MOST_RUNS => " Not even 1,000 runs a side would decide.".into(),
        Some(runs) => format!(" About {runs} runs a side would decide."),
        None => String::new(),
    };
    let more = format!("give each side {REPLICATES} or more runs to judge the noise between runs");
    if sampling_only {
        text += &format!(" This verdict rests on sampling error alone: {more}.");
    } else if analysis.measurement.errors == Errors::Unknown && !analysis.sides().is_replicated() {
        text += &format!(" Any difference may be noise: {more}.");
    }
    text
}
