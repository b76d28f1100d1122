//! Copies of the runs that hold only what the filters leave, for a report that must not hold the rest.

use super::derived::Derived;
use super::paired_names::Naming;
use super::query::ExportQuery;
use super::run_copy::{ESTIMATED, RunCopy};
use super::saving::paired_lines;
use crate::analysis::options::AnalysisOptions;
use crate::analysis::pipeline::Pipeline;
use crate::analysis::stacks::contexts::chosen_contexts;
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::profile::Profile;
use crate::view::context::ViewContext;
use crate::workspace::{LeftBehind, Run, Workspace};

/// Each copy remembers how much was taken out of it, so shares and verdicts stay as they are.
pub fn without_filtered(
    context: &ViewContext,
    query: &ExportQuery,
    notices: &mut Vec<Problem>,
) -> Result<Derived> {
    let options = context.options;
    let functions = context.analysis.measurement.functions();
    let transforms = &context
        .pipeline
        .transforms(context.workspace, functions, &options.stacks)?;
    let lines = paired_lines(functions, context.workspace, |path| Ok(path.into()))?;
    let mut workspace = Workspace::default();
    let contexts = chosen_contexts(
        &options.samples,
        &functions.runs,
        context.analysis.measurement.metric(),
    )?;
    for (index, (run, contexts)) in functions.runs.iter().zip(&contexts).enumerate() {
        let copy = RunCopy {
            functions,
            run: index,
            contexts,
            transforms,
            naming: Naming::Recorded,
        };
        let is_estimate = run.profile.is_call_graph() && options.stacks.reshapes();
        let mut profile = if is_estimate {
            copy.estimated()?
        } else {
            copy.filtered()?
        };
        let mut losses = Vec::from_iter(is_estimate.then(|| Problem::new(ESTIMATED)));
        if profile.trace.is_empty() && !run.profile.trace.is_empty() {
            losses.push(Problem::new(
                "the branch records are left out, since no filter applies to them",
            ));
        }
        notices.extend(
            losses
                .iter()
                .filter(|loss| !notices.contains(loss))
                .cloned()
                .collect::<Vec<_>>(),
        );
        if options.is_filtered() {
            profile.notices.push(Problem::new(
                "it was filtered before it was saved, and holds only what was left",
            ));
        }
        profile.notices.extend(losses);
        let left_behind = LeftBehind {
            filtered_costs: filtered_costs(run, &profile)?,
            lines: lines[run.side].clone(),
        };
        workspace.add_copy(run, run.path.clone(), profile, left_behind);
    }
    if query.include_sources {
        for (side, source) in context.workspace.sources_in_use() {
            match source.text() {
                Ok(text) => _ = workspace.add_source(side, None, File::in_memory(&source.file.path, &*text)),
                Err(problem) => notices.push(problem),
            }
        }
    }
    let options = AnalysisOptions {
        samples: Default::default(),
        stacks: Default::default(),
        ..options.clone()
    };
    Ok(Derived {
        workspace,
        pipeline: Pipeline::default(),
        options,
        view: query.view.clone(),
    })
}

/// For each metric, all that `run` ever had beyond what is `left` of it.
fn filtered_costs(run: &Run, left: &Profile) -> Result<Vec<i64>> {
    let cost = |metric| {
        let earlier = run.left_behind.filtered_costs.get(metric).copied().unwrap_or(0);
        (run.profile.total(metric) - left.total(metric))
            .checked_add(earlier)
            .ok_or_else(Problem::overflow)
    };
    (0..left.metrics.len()).map(cost).collect()
}
