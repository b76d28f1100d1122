//! Exports in a profile format: one side's sum, or the difference of the two.

use std::io::Write;
use std::sync::Arc;

use super::derived::Shown;
use super::hiding::{Aliases, hidden_profile};
use super::merge::Merge;
use super::paired_names::Naming;
use super::run_copy::{ESTIMATED, RunCopy};
use super::shortening::shorten;
use crate::analysis::active_runs::{has_both_sides, recorded, shown_runs};
use crate::analysis::costs::metrics;
use crate::analysis::options::{SampleOptions, Scale};
use crate::analysis::pairing::members::Pairing;
use crate::analysis::ranges;
use crate::analysis::stacks::contexts::chosen_contexts;
use crate::base::problem::{Problem, Result, plural};
use crate::format::{Format, Output, has_lines};
use crate::profile::{Metric, Profile, counterpart};
use crate::workspace::{PerSide, Run, Side};

/// Writes `side`, or else all that is shown, and gives what had to be left out or estimated.
pub fn write_profile(
    shown: Shown,
    side: Option<Side>,
    format: &Format,
    aliases: Option<&mut Aliases>,
    bytes: &mut dyn Write,
) -> Result<Vec<Problem>> {
    let options = shown.options;
    let writer = format
        .write
        .as_ref()
        .ok_or_else(|| Problem::new(format!("profscope cannot write {}", format.name)))?;
    if writer.from_branches.is_some() && options.is_filtered() {
        let what = format!(
            "filters cannot apply to an {}, which is made from the branch records",
            format.title
        );
        return Err(Problem::new(what).remedy("Remove the filters."));
    }
    let mut runs = shown_runs(shown.workspace, options);
    let metric = metrics::choose(&runs, options.metric.as_deref())?;
    ranges::check(&options.samples, &runs, &metric)?;
    let lengths = ranges::compared_lengths(&options.samples, &runs, &metric);
    let compares = has_both_sides(&runs);
    let side = side.or(options.only).filter(|_| compares);
    let subtracts = compares && side.is_none();
    let is_written = |run: &Run| side.is_none_or(|side| run.side == side);
    let has_trace = runs
        .iter()
        .any(|run| is_written(run) && !run.profile.trace.is_empty());
    let naming = match Pairing::new(&options.pairing, has_both_sides(recorded(&runs)))?.changes_names() {
        true if subtracts => Naming::ForDifference,
        true => Naming::OfOneSide,
        false => Naming::Recorded,
    };
    let mut notices = Vec::new();
    let must_estimate =
        |run: &Run| run.profile.is_call_graph() && (writer.needs_stacks || options.stacks.reshapes());
    let estimated: Vec<_> = runs
        .iter()
        .map(|run| is_written(run) && must_estimate(run))
        .collect();
    if estimated.contains(&true) {
        notices.push(Problem::new(ESTIMATED));
    }
    let untimed = untimed_notice(&runs, &options.samples);
    if !notices.is_empty() || naming != Naming::Recorded || options.is_filtered() {
        copy_runs(shown, &mut runs, &metric, naming, is_written, must_estimate)?;
    }
    for (run, is_estimated) in runs.iter_mut().zip(estimated) {
        if is_estimated && writer.needs_stacks {
            shorten(&mut run.profile, &mut notices)?;
        }
    }
    notices.extend(untimed);
    runs.retain(is_written);
    runs.sort_by_key(|run| run.side);
    notices.extend(scale_notice(&runs, options.scale).filter(|_| compares));
    if lengths.is_some_and(|it| it.baseline != it.candidate) && side != Some(Side::Candidate) {
        notices.push(Problem::new(
            "the baseline is written as it was recorded, where the comparison scales it to the length of the range",
        ));
    }

    if subtracts && runs.iter().any(|run| has_lines(&run.profile)) {
        notices.push(Problem::new(
            "the difference is by function: lines are left out, since edits move them",
        ));
    }

    let binaries = runs
        .last()
        .map(|run| shown.workspace.binaries_for(run))
        .unwrap_or_default();
    let given = shown.workspace.library().with(&binaries);
    let is_a_sum = matches!(&runs[..], [run] if run.recordings > 1);
    let profile = added_up(runs, subtracts, &mut notices)?;
    // The warning of the metric that is shown does not speak of the others that are written.
    if is_a_sum && !metric.snapshot {
        notices.extend(super::merge::snapshot_notice(&profile));
    }
    let metric = counterpart(&metric, &profile).unwrap_or(profile.default_metric);
    let mut output = Output {
        bytes,
        metric,
        binaries: Some(&given),
        notices,
    };
    output.left_out(
        format.name,
        &[("branch records", has_trace && writer.from_branches.is_none())],
    );
    match (aliases, writer.from_branches) {
        (None, _) => (writer.write)(&profile, &mut output)?,
        (Some(aliases), Some(write)) => {
            write(&profile, &mut output, &mut |name| aliases.of("function", name))?
        }
        (Some(aliases), None) => {
            output.binaries = None;
            (writer.write)(&hidden_profile(profile, aliases)?, &mut output)?;
        }
    }
    Ok(output.notices)
}

/// Replaces the profile of each of the active `runs` that is written with what the options make of it.
fn copy_runs(
    shown: Shown,
    runs: &mut [Run],
    metric: &Metric,
    naming: Naming,
    is_written: impl Fn(&Run) -> bool,
    must_estimate: impl Fn(&Run) -> bool,
) -> Result<()> {
    let functions = &shown.pipeline.functions(shown.workspace, shown.options)?;
    let transforms = &shown
        .pipeline
        .transforms(shown.workspace, functions, &shown.options.stacks)?;
    for (index, contexts) in chosen_contexts(&shown.options.samples, runs, metric)?
        .iter()
        .enumerate()
    {
        let run = &mut runs[index];
        if is_written(run) {
            let ranges = ranges::ranges_of(&shown.options.samples, run.side);
            let copy = RunCopy {
                functions,
                run: index,
                contexts,
                ranges: ranges.as_deref(),
                transforms,
                naming,
            };
            run.profile = Arc::new(if must_estimate(run) {
                copy.estimated()?
            } else {
                copy.filtered()?
            });
        }
    }
    Ok(())
}

fn added_up(runs: Vec<Run>, subtracts: bool, notices: &mut Vec<Problem>) -> Result<Arc<Profile>> {
    if let [run] = &runs[..] {
        return Ok(run.profile.clone());
    }
    let mut merge = if subtracts {
        Merge::difference(&[])?
    } else {
        Merge::new(&[])?
    }
    .lenient();
    for run in runs {
        merge.add(run.side, &run.path, run.profile)?;
    }
    let mut merged = merge.finish()?;
    notices.append(&mut merged.notices);
    Ok(merged.into())
}

/// A metric without times has nothing in a range, which its zeros do not show.
fn untimed_notice(runs: &[Run], samples: &SampleOptions) -> Option<Problem> {
    let run = runs
        .iter()
        .find(|run| ranges::ranges_of(samples, run.side).is_some())?;
    let untimed = (run.profile.metrics.iter()).filter(|metric| ranges::check_times(run, metric).is_err());
    let names = metrics::list(untimed);
    (!names.is_empty()).then(|| {
        Problem::new(format!(
            "these metrics have no times, and so are 0 in a range: {names}"
        ))
    })
}

/// A profile holds whole counts, so its numbers are not those of a comparison that shows means or shares.
fn scale_notice(runs: &[Run], scale: Scale) -> Option<Problem> {
    let PerSide { baseline, candidate } = PerSide::from_fn(|side| {
        runs.iter()
            .filter(|run| run.side == side)
            .map(|run| run.recordings)
            .sum::<usize>()
    });
    let subtracts = baseline > 0 && candidate > 0;
    let shown = match scale {
        Scale::Share => ", where the comparison shows shares of each total",
        Scale::PerRun if baseline.max(candidate) > 1 => ", where the comparison shows means per run",
        Scale::Sum if subtracts && baseline != candidate => "",
        Scale::PerRun | Scale::Sum => return None,
    };
    Some(Problem::new(match subtracts {
        true => format!("this is a difference of sums, over {baseline} and {candidate} runs{shown}"),
        false => format!(
            "this is the sum of {}{shown}",
            plural(baseline + candidate, "run")
        ),
    }))
}
