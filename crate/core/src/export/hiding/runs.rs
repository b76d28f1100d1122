//! The runs of an analysis with their names hidden, checked to show the same numbers.

use std::sync::Arc;

use super::aliases::Aliases;
use super::profiles::{hide_runs, refusal};
use super::state::Translator;
use crate::analysis::options::{AnalysisOptions, PairingOptions, SampleOptions};
use crate::analysis::pairing::function_index::FunctionIndex;
use crate::analysis::pairing::members::Pairing;
use crate::analysis::pairing::rules::renamed;
use crate::analysis::pipeline::Pipeline;
use crate::base::problem::Result;
use crate::export::derived::Derived;
use crate::export::saving::paired_lines;
use crate::profile::Profile;
use crate::view::context::ViewContext;
use crate::view::state::View;
use crate::workspace::{LeftBehind, Run, Side, Workspace};

/// A shelf with only the runs that `context` shows, and no binaries or sources.
pub fn hidden(context: &ViewContext, view: &View, aliases: &mut Aliases) -> Result<Derived> {
    let functions = context.functions();
    let copies = hide_runs(functions, aliases)?;
    let hide_path = |path: &str| Ok(aliases.path(&renamed(path, &functions.pairing.rules.files)?));
    let lines = paired_lines(functions, context.workspace, hide_path)?;
    let mut workspace = Workspace::default();
    let mut new_functions = Vec::new();
    for (run, copy) in functions.runs.iter().zip(copies) {
        let left_behind = LeftBehind {
            lines: lines[run.side].clone(),
            filtered_costs: run.left_behind.filtered_costs.clone(),
            ..LeftBehind::default()
        };
        if !run.is_twin {
            workspace.add_copy(run, aliases.of("run", &run.path), copy.profile, left_behind);
        }
        new_functions.push(copy.functions);
    }

    let pipeline = Pipeline::default();
    let unfiltered = AnalysisOptions {
        metric: context
            .options
            .metric
            .as_ref()
            .map(|_| aliases.metric(context.analysis.measurement.metric()).0),
        pairing: PairingOptions {
            literal: context.options.pairing.literal,
            ..PairingOptions::default()
        },
        // This gives the copies their twins again.
        samples: SampleOptions {
            base_time: context.options.samples.base_time,
            ..SampleOptions::default()
        },
        ..AnalysisOptions::default()
    };
    let hidden = pipeline.functions(&workspace, &unfiltered)?;
    if hidden.runs.len() != functions.runs.len() || hidden.paired.len() != functions.paired.len() {
        return Err(refusal("the functions would not pair as they do now"));
    }
    let paired = functions
        .paired
        .map(|it| hidden.of_run[it.origin_run][new_functions[it.origin_run][it.origin]]);
    let mut translator = Translator {
        context,
        hidden: &hidden,
        paired,
        aliases,
    };
    let options = translator.options(context.options)?;
    let view = translator.view(view)?;

    // An estimate may round the other way where two functions have become one.
    let before = &context.analysis.measurement;
    if !before.is_estimated()
        && before.total().sums != pipeline.analysis(&workspace, &options)?.measurement.total().sums
    {
        return Err(refusal("the filters would not keep what they keep now"));
    }
    Ok(Derived {
        workspace,
        pipeline,
        options,
        view,
    })
}

/// Hides the names of a profile that filters and rules have already been applied to.
pub fn hidden_profile(profile: Arc<Profile>, aliases: &mut Aliases) -> Result<Profile> {
    let functions = FunctionIndex::new(vec![Run::alone(Side::Candidate, profile)], Pairing::default())?;
    Ok(hide_runs(&functions, aliases)?.remove(0).profile)
}
