//! Copies of the runs that hold only what the filters leave, for a report that must not hold the rest.

use super::derived::Derived;
use super::paired_names::Naming;
use super::query::ExportQuery;
use super::run_copy::{ESTIMATED, RunCopy};
use super::saving::paired_lines;
use crate::analysis::active_runs::recorded;
use crate::analysis::options::{AnalysisOptions, SampleOptions};
use crate::analysis::pipeline::Pipeline;
use crate::analysis::ranges::{ranges_of, ranges_of_both};
use crate::analysis::stacks::contexts::chosen_contexts;
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::profile::{Module, Profile};
use crate::view::context::ViewContext;
use crate::workspace::code::CarriedCode;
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
    let has_twins = functions.runs.iter().any(|run| run.is_twin);
    for (index, (run, contexts)) in recorded(&functions.runs).iter().zip(&contexts).enumerate() {
        let ranges = match has_twins {
            true => ranges_of_both(&options.samples),
            false => ranges_of(&options.samples, run.side),
        };
        let copy = RunCopy {
            functions,
            run: index,
            contexts,
            ranges: ranges.as_deref(),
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
            code: carried_code(context.workspace, run),
            cover: None,
        };
        workspace.add_copy(run, run.path.clone(), profile, left_behind);
    }
    if query.include_sources {
        for (side, source) in context.workspace.sources_in_use() {
            match source.text() {
                Ok(text) => {
                    let file = File::in_memory(&source.file.path, &*text);
                    workspace.add_known_source(side, file, source.facts.clone());
                }
                Err(problem) => notices.push(problem),
            }
        }
    }
    let options = AnalysisOptions {
        // The copies keep their zero and their length, so the range still says which part they hold.
        samples: SampleOptions {
            time: options.samples.time,
            base_time: options.samples.base_time,
            ..SampleOptions::default()
        },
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

/// The code of each module of `run`, for a copy that has no binaries beside it.
fn carried_code(workspace: &Workspace, run: &Run) -> Vec<CarriedCode> {
    let carried = |module: &Module| {
        Some(CarriedCode {
            path: module.path.clone(),
            build_id: module.build_id.clone(),
            code: workspace.code_of(run, module)?,
        })
    };
    run.profile.modules.values().iter().filter_map(carried).collect()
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
