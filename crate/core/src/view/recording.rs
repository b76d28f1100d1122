//! What was recorded: the command, how long and how much, and whether it mostly waited.

use hashbrown::HashSet;

use super::context::ViewContext;
use super::units::rough_percent;
use crate::analysis::active_runs::recorded;
use crate::analysis::ranges::{clock_of, length_of};
use crate::analysis::stacks::contexts::Survey;
use crate::base::escape::shown;
use crate::base::numbers::grouped;
use crate::base::path::base_name;
use crate::base::problem::plural;
use crate::base::wire::answers;
use crate::profile::{Metric, Profile};
use crate::workspace::Run;

const MOSTLY: f64 = 0.5;

answers! {
    /// The runs of the side that is shown, before any filter. What one of them does not say is left out.
    pub struct Recording {
        /// The command that they all recorded, from the program's name on.
        pub command: Option<String>,
        /// Their number, length, samples and threads: `recorded for 3.63 s`, `2,549 samples`, `3 threads`.
        pub facts: Vec<String>,
        /// Present if most of their time is waiting, and no thread has been chosen or left out yet.
        pub waiting: Option<Waiting>,
    }

    /// That a recording is mostly of threads that wait.
    pub struct Waiting {
        /// How much of it is, in a sentence.
        pub text: String,
        /// Whether some threads, but not all, would go with `hide_idle_threads`.
        pub has_idle_threads: bool,
    }
}

/// Describes the runs that are shown. A comparison has two of each fact, and gets none.
pub fn recording(context: &ViewContext) -> Recording {
    let sides = context.analysis.sides();
    let all = recorded(&context.functions().runs);
    let is_shown = |run: &&Run| run.side == sides.shown() || all.iter().all(|it| it.side == run.side);
    let runs = Vec::from_iter(
        all.iter()
            .filter(is_shown)
            .filter(|_| !sides.is_comparison())
            .cloned(),
    );
    Recording {
        command: shared_command(&runs),
        facts: if runs.is_empty() {
            Vec::new()
        } else {
            facts(context, &runs)
        },
        waiting: waiting(context, all),
    }
}

fn facts(context: &ViewContext, runs: &[Run]) -> Vec<String> {
    let sum = |of: fn(&Run) -> Option<u64>| {
        let sum = runs.iter().try_fold(0u64, |sum, run| sum.checked_add(of(run)?));
        sum.filter(|&sum| sum > 0)
    };
    let counted = |count: u64, noun| plural(grouped(count.into()), noun);
    let clock = clock_of(runs);
    let length = sum(|run| run.profile.header.duration_nanoseconds.or_else(|| length_of(run)))
        .filter(|_| runs.iter().all(|run| run.profile.timeline.clock == clock));
    let is_in_headline = context.analysis.measurement.metric().counts_samples();
    let samples = sum(|run| sample_count(&run.profile)).filter(|_| !is_in_headline);
    let threads = runs.iter().map(|run| thread_count(&run.profile)).max();
    let (in_all, in_one) = if runs.len() > 1 {
        (" in all", "up to ")
    } else {
        ("", "")
    };
    let facts = [
        (runs.len() > 1).then(|| counted(runs.len() as u64, "run")),
        length.map(|length| format!("recorded for {}{in_all}", clock.length(length))),
        samples.map(|count| counted(count, "sample")),
        threads.filter(|&count| count > 0).map(|count| match count {
            1 => counted(count, "thread"),
            _ => format!("{in_one}{}", counted(count, "thread")),
        }),
    ];
    facts.into_iter().flatten().collect()
}

fn sample_count(profile: &Profile) -> Option<u64> {
    let metric = profile.metric_named(&Metric::samples().name)?;
    // A difference has negative counts, and is no recording.
    let mut counts = profile.costs.values(metric);
    counts.try_fold(0u64, |sum, count| sum.checked_add(count.try_into().ok()?))
}

fn thread_count(profile: &Profile) -> u64 {
    let threads = profile.contexts.values().iter().map(|context| context.thread);
    let named = threads.filter(|&thread| !profile.strings[thread].is_empty());
    named.collect::<HashSet<_>>().len() as u64
}

fn shared_command(runs: &[Run]) -> Option<String> {
    let command = program_command(&runs.first()?.profile)?;
    let is_same = |run: &Run| program_command(&run.profile) == Some(command);
    runs[1..].iter().all(is_same).then(|| shown(command))
}

/// Some profilers record their own command line, which ends in the program's. That starts at the word which
/// names the binary with most functions. Where no command is recorded, the program's path may be.
fn program_command(profile: &Profile) -> Option<&str> {
    let mut functions = profile.modules.map(|_| 0u32);
    for module in profile.functions.values().iter().filter_map(|it| it.module) {
        functions[module] += 1;
    }
    let binaries = profile
        .modules
        .iter()
        .map(|(id, it)| (base_name(&it.path), functions[id]));
    let binaries: Vec<_> = binaries
        .filter(|&(name, functions)| functions > 0 && !name.is_empty())
        .filter(|(name, _)| !name.starts_with(['[', '?']) && !name.contains(".so"))
        .collect();
    let Some(command) = profile.header.command.as_deref().map(str::trim) else {
        return (binaries.len() == 1).then(|| binaries[0].0);
    };
    let first = command.split(' ').next()?;
    let mut best = (first.len() - base_name(first).len(), 0);
    let mut end = 0;
    for word in command.split(' ') {
        end += word.len();
        let name = base_name(word);
        let functions = binaries.iter().find(|(binary, _)| *binary == name);
        if let Some(&(_, functions)) = functions.filter(|(_, functions)| *functions > best.1) {
            best = (end - name.len(), functions);
        }
        end += 1;
    }
    let start = start_of_shell(&command[..best.0]).unwrap_or(best.0);
    Some(&command[start..]).filter(|command| !command.is_empty())
}

/// Where a command such as `bash -c` starts in `words`. A program in its script is only a part of what ran.
fn start_of_shell(words: &str) -> Option<usize> {
    let shell = &words[..words.find("sh -c ")?];
    Some(shell.rfind([' ', '/']).map_or(0, |before| before + 1))
}

fn waiting(context: &ViewContext, runs: &[Run]) -> Option<Waiting> {
    let samples = &context.options.samples;
    let has_chosen =
        samples.hide_idle_threads || !samples.threads.is_empty() || samples.thread_pattern.is_some();
    if has_chosen || !runs.iter().any(|run| run.profile.header.wall_clock) {
        return None;
    }
    let survey = Survey::new(runs, context.analysis.measurement.metric());
    let threads = || survey.threads.values().filter(|thread| thread.cost != 0);
    let share = threads().map(|thread| thread.waiting).sum::<i128>() as f64 / survey.total as f64;
    let idle = threads().filter(|thread| thread.is_idle()).count();
    let all = threads().count();
    let of_threads = match idle {
        0 => String::new(),
        _ if idle == all => ", and no thread does much else".into(),
        1 => format!(", and 1 of {all} threads is idle"),
        _ => format!(", and {idle} of {all} threads are idle"),
    };
    (share > MOSTLY).then(|| Waiting {
        text: format!(
            "This recording is mostly waiting: {} of it is in calls that block{of_threads}.",
            rough_percent(share, false)
        ),
        has_idle_threads: 0 < idle && idle < all,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::{Address, Builder, FileOffset, Metric};

    #[test]
    fn the_command_starts_at_the_program_or_at_the_shell_that_ran_it() {
        for (recorded, expected) in [
            ("/usr/bin/perf record -g /usr/bin/ld a.o", "ld a.o"),
            (
                "perf record /bin/bash -c cc a.c; ld a.o",
                "bash -c cc a.c; ld a.o",
            ),
            ("perf record ld --plugin sh -c true", "ld --plugin sh -c true"),
        ] {
            let mut builder = Builder::with_metrics([Metric::samples()]).unwrap();
            let module = builder.module("/usr/bin/ld", "");
            builder.address_frame(Some(module), Address::Offset(FileOffset(1)));
            builder.profile.header.command = Some(recorded.into());
            assert_eq!(program_command(&builder.profile), Some(expected));
        }
    }
}
