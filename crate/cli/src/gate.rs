//! The flags of the gate that fails a build, its exit status and its JSON.

use clap::Args;
use profscope_core::front_end::{AnalysisOptions, Engine, GateCheck, GateQuery, GateVerdict, Outcome};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::flags::percentage;
use crate::output::json::Change;

/// The flags of every gate.
#[derive(Args)]
pub struct GateFlags {
    /// Exit with 3 if the total per run has really grown by more than this
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    pub fail_above: Option<f64>,
    /// Exit with 4 if the runs can neither show nor rule out growth above --fail-above
    #[arg(long, requires = "fail_above")]
    strict: bool,
}

/// The flags that hold functions to the gate of a comparison.
#[derive(Args)]
pub struct HeldFunctions {
    /// Hold this function (a name, or else a regular expression) to --fail-above too
    #[arg(long, value_name = "FUNCTION", requires = "fail_above")]
    function: Vec<String>,
    /// Hold the growth of every function's self cost to --fail-above too, as a share of the total
    #[arg(long, requires = "fail_above")]
    any_function: bool,
}

/// The verdict as JSON.
#[derive(Serialize)]
pub struct GateAnswer<'a> {
    verdict: &'static str,
    threshold: Option<f64>,
    runs_needed: Option<u32>,
    sampling_only: bool,
    text: &'a str,
    checks: Vec<CheckAnswer<'a>>,
}

#[derive(Serialize)]
struct CheckAnswer<'a> {
    name: &'a str,
    verdict: &'static str,
    cost: Option<Change<'a>>,
}

impl GateFlags {
    /// There is no verdict without a threshold.
    pub fn judge(
        &self,
        held: &HeldFunctions,
        engine: &mut Engine,
        options: &AnalysisOptions,
    ) -> Result<Option<GateVerdict>> {
        let query = self.fail_above.map(|threshold| GateQuery {
            threshold,
            functions: held.function.clone(),
            any_function: held.any_function,
        });
        Ok(query.map(|query| engine.gate(options, &query)).transpose()?)
    }

    /// Fails where `verdict` is to end the command with a status of its own.
    pub fn enforce(&self, verdict: &GateVerdict) -> Result<()> {
        match verdict.outcome {
            Outcome::Failed => {
                let sentences: Vec<_> = verdict.checks.iter().filter_map(failure).collect();
                Err(Failure::Grown(sentences.join("\n")))
            }
            Outcome::Inconclusive if self.strict => Err(Failure::Inconclusive(
                "the gate is inconclusive, which --strict does not allow".into(),
            )),
            Outcome::Inconclusive | Outcome::Passed => Ok(()),
        }
    }

    pub fn answer<'a>(&self, verdict: &'a GateVerdict) -> GateAnswer<'a> {
        let checks = verdict.checks.iter().map(|check| CheckAnswer {
            name: &check.name,
            verdict: check.outcome.word(),
            cost: Change::of(&check.cost),
        });
        GateAnswer {
            verdict: verdict.outcome.word(),
            threshold: self.fail_above,
            runs_needed: verdict.runs_needed,
            sampling_only: verdict.sampling_only,
            text: &verdict.text,
            checks: checks.collect(),
        }
    }
}

fn failure(check: &GateCheck) -> Option<String> {
    let comparison = check.cost.comparison.as_ref()?;
    (check.outcome == Outcome::Failed).then(|| {
        format!(
            "{} has grown by more than --fail-above allows: {} ({})",
            check.name, comparison.change.text, comparison.relative
        )
    })
}
