//! Exports in a profile format: one side's sum, or the difference of the two.

use std::io::Write;
use std::sync::Arc;

use super::filtered::Source;
use super::hiding::{Aliases, hidden_profile};
use super::merge::Merge;
use crate::analysis::active_runs::ActiveRuns;
use crate::analysis::costs::metrics;
use crate::analysis::run::Run;
use crate::base::problem::{Problem, Result};
use crate::format::{Format, Output};
use crate::profile::{Metric, Profile, counterpart};
use crate::view::api::{AnalysisOptions, Side};
use crate::workspace::Workspace;

impl Workspace {
    /// Gives what had to be left out or estimated.
    pub(crate) fn write_profile(
        &mut self,
        options: &AnalysisOptions,
        side: Option<Side>,
        format: &Format,
        aliases: Option<&mut Aliases>,
        bytes: &mut dyn Write,
    ) -> Result<Vec<Problem>> {
        let writer = format
            .write
            .as_ref()
            .ok_or_else(|| Problem::new(format!("profscope cannot write {}", format.name)))?;
        let mut runs = ActiveRuns::new(&self.runs, options).runs;
        let metric = metrics::choose(&runs, options.metric.as_deref())?;
        let (mut notices, is_llvm) = (Vec::new(), writer.from_branches.is_some());
        if is_llvm && (reshapes(options) || chooses(options)) {
            let what =
                "filters cannot apply to an LLVM sample profile, which is made from the branch records";
            return Err(Problem::new(what).remedy("Remove the filters."));
        }
        self.apply_lens(&mut runs, options, &metric, writer.needs_stacks, &mut notices)?;

        let count = |side| runs.iter().filter(|run| run.side == side).count();
        let is_comparison = Side::BOTH.iter().all(|&side| count(side) > 0);
        let side = side.or(options.only).filter(|_| is_comparison);
        let subtracts = is_comparison && side.is_none();
        if subtracts && count(Side::Baseline) != count(Side::Candidate) {
            let (base, candidate) = (count(Side::Baseline), count(Side::Candidate));
            notices.push(Problem::new(format!(
                "this is a difference of sums, over {base} and {candidate} runs"
            )));
        }
        runs.retain(|run| side.is_none_or(|side| run.side == side));
        runs.sort_by_key(|run| run.side.index());
        let binaries = runs.last().map(|run| self.binaries_for(run)).unwrap_or_default();

        let profile = match runs.as_slice() {
            [run] if options.rules.is_empty() => run.profile.clone(),
            _ => {
                let mut merge =
                    if subtracts { Merge::difference(&options.rules)? } else { Merge::new(&options.rules)? }
                        .lenient();
                runs.into_iter().try_for_each(|run| merge.add(run.side, &run.path, run.profile))?;
                let mut merged = merge.finish()?;
                notices.append(&mut merged.notices);
                Arc::<Profile>::new(merged)
            }
        };
        let given = self.library.with(&binaries);
        let metric = counterpart(&metric, &profile).unwrap_or(profile.default_metric);
        let mut output = Output { bytes, metric, binaries: Some(&given), notices };
        output.left_out(format.name, &[("branch records", !is_llvm && !profile.trace.is_empty())]);
        match aliases {
            None => (writer.write)(&profile, &mut output)?,
            // Its names come from the binaries, and not from the profile.
            Some(aliases) if let Some(write) = writer.from_branches => {
                write(&profile, &mut output, &mut |name| aliases.of("function", name))?;
            }
            Some(aliases) => {
                output.binaries = None;
                (writer.write)(&*hidden_profile(profile, aliases)?, &mut output)?;
            }
        }
        Ok(output.notices)
    }

    /// Leaves a run as it is where the options would not change it.
    fn apply_lens(
        &mut self,
        runs: &mut [Run],
        options: &AnalysisOptions,
        metric: &Metric,
        needs_stacks: bool,
        notices: &mut Vec<Problem>,
    ) -> Result<()> {
        let must_estimate = |run: &Run| run.profile.is_call_graph() && (needs_stacks || reshapes(options));
        if runs.iter().any(must_estimate) {
            let what = "the stacks are estimated from a call graph; self costs are exact, and lines and threads are left out";
            notices.push(Problem::new(what));
        } else if !reshapes(options) && !chooses(options) {
            return Ok(());
        }
        let scene = self.scene(options)?;
        let contexts = scene.request.contexts.apply(runs, metric)?;
        for (index, (run, contexts)) in runs.iter_mut().zip(&contexts).enumerate() {
            let source =
                Source { catalog: scene.catalog(), run: index, contexts, filters: &scene.request.filters };
            run.profile = if must_estimate(run) { source.estimated()? } else { source.filtered()? };
        }
        Ok(())
    }
}

fn reshapes(options: &AnalysisOptions) -> bool {
    !options.filters.is_empty() || options.hide_system_code || options.hide_inlined
}

fn chooses(options: &AnalysisOptions) -> bool {
    !options.threads.is_empty()
        || options.thread_pattern.is_some()
        || options.hide_idle_threads
        || !options.labels.is_empty()
}
