//! Threads and labels: what each costs, which only wait, and which are chosen.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashSet;

use crate::analysis::costs::metrics::column_in;
use crate::analysis::options::{Label, SampleOptions};
use crate::base::names::is_waiting;
use crate::base::pattern::Pattern;
use crate::base::problem::{Problem, Result};
use crate::profile::{Column, Context, ContextId, FunctionId, Metric, Profile};
use crate::workspace::Run;

/// A thread that waits for this much of its samples is idle.
const IDLE: f64 = 0.99;
/// A blocking call shows within this many frames of the leaf; beneath it lie system call stubs.
const WAIT_DEPTH: usize = 3;

/// The cost of a thread, and how much of that it spent in calls that block.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    pub cost: i128,
    pub waiting: i128,
}

impl Activity {
    pub fn waiting_part(self) -> f64 {
        if self.cost == 0 {
            0.0
        } else {
            self.waiting as f64 / self.cost as f64
        }
    }

    /// Whether the thread does next to nothing but wait.
    pub fn is_idle(self) -> bool {
        self.waiting_part() >= IDLE
    }
}

/// The costs of all threads and labels, summed over some runs.
#[derive(Default)]
pub struct Survey<'a> {
    pub threads: BTreeMap<&'a str, Activity>,
    pub labels: BTreeMap<(&'a str, &'a str), i128>,
    pub total: i128,
}

impl<'a> Survey<'a> {
    pub fn new(runs: &'a [Run], metric: &Metric) -> Self {
        let mut survey = Self::default();
        for profile in runs.iter().map(|run| &*run.profile) {
            let Some((index, factor)) = column_in(profile, metric) else {
                continue;
            };
            let factor = i128::from(factor);
            for (context, activity) in profile
                .contexts
                .values()
                .iter()
                .zip(activities(profile, index).values())
            {
                let cost = activity.cost * factor;
                survey.total += cost;
                if !profile.strings[context.thread].is_empty() {
                    let thread = survey
                        .threads
                        .entry(&profile.strings[context.thread])
                        .or_default();
                    thread.cost += cost;
                    thread.waiting += activity.waiting * factor;
                }
                for &(key, value) in &context.labels {
                    *survey
                        .labels
                        .entry((&profile.strings[key], &profile.strings[value]))
                        .or_default() += cost;
                }
            }
        }
        survey
    }
}

fn activities(profile: &Profile, metric: usize) -> Column<ContextId, Activity> {
    let mut activities = Column::filled(Activity::default(), profile.contexts.len());
    let mut waits = Column::<FunctionId, Option<bool>>::filled(None, profile.functions.len());
    // A profiler of CPU time catches a thread in `poll` only while it works there.
    let can_wait = profile.header.wall_clock && profile.contexts.len() > 1;
    for (id, sample) in profile.samples.iter() {
        let activity = &mut activities[sample.context];
        let cost = i128::from(profile.costs.of(metric)[id]);
        let blocks = |frame| {
            *waits[profile.frames[frame].function].get_or_insert_with(|| is_waiting(profile.name(frame)))
        };
        activity.cost += cost;
        if can_wait
            && profile
                .stacks
                .path_upward(sample.stack)
                .take(WAIT_DEPTH)
                .any(blocks)
        {
            activity.waiting += cost;
        }
    }
    activities
}

/// The `chosen` labels, with those of the like-named threads of `runs`. A thread has another id in each recording.
pub fn namesakes_of(chosen: &[String], runs: &[Run]) -> Vec<String> {
    let families: HashSet<_> = chosen.iter().map(|label| family(label)).collect();
    let mut labels = chosen.to_vec();
    for Run { profile, .. } in runs {
        let all = profile
            .contexts
            .values()
            .iter()
            .map(|context| &profile.strings[context.thread]);
        for label in all.filter(|label| families.contains(family(label))) {
            if !labels.iter().any(|known| known == label) {
                labels.push(label.into());
            }
        }
    }
    labels
}

/// What like-named threads have in common: `worker-12 (4183)` gives `worker`.
pub fn family(label: &str) -> &str {
    let name = label
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" ("))
        .map_or(label, |(name, _)| name);
    let stem =
        name.trim_end_matches(|character: char| character.is_ascii_digit() || " -_#:/.".contains(character));
    if stem.is_empty() { name } else { stem }
}

/// For each run, the contexts that `options` choose. Asking for what no run has is an error.
pub fn chosen_contexts(
    options: &SampleOptions,
    runs: &[Run],
    metric: &Metric,
) -> Result<Vec<Column<ContextId, bool>>> {
    if !options.at_any_time().chooses() {
        return Ok(runs
            .iter()
            .map(|run| run.profile.contexts.map(|_| true))
            .collect());
    }
    let survey = Survey::new(runs, metric);
    let threads = chosen_threads(options, &survey)?;
    let keys: BTreeSet<_> = survey.labels.keys().map(|&(key, _)| key).collect();
    if let Some(Label { key, .. }) = options.labels.iter().find(|label| !keys.contains(&*label.key)) {
        return Err(none_such(
            &format!("no sample has the label {key}"),
            "labels",
            keys.into_iter(),
        ));
    }
    let of_run = |Run { profile, .. }: &Run| {
        profile.contexts.map(|context| {
            threads.contains(&profile.strings[context.thread])
                && has_labels(profile, context, &options.labels)
        })
    };
    Ok(runs.iter().map(of_run).collect())
}

/// Whether `context` has, for each key among `wanted`, one of that key's values.
fn has_labels(profile: &Profile, context: &Context, wanted: &[Label]) -> bool {
    let has = |label: &Label| {
        let mut own = context.labels.iter();
        own.any(|&(key, value)| profile.strings[key] == label.key && profile.strings[value] == label.value)
    };
    wanted
        .iter()
        .all(|one| wanted.iter().any(|label| label.key == one.key && has(label)))
}

/// The labels of the threads that count, with the empty one if samples of no thread do.
pub fn chosen_threads<'a>(options: &SampleOptions, survey: &Survey<'a>) -> Result<HashSet<&'a str>> {
    let pattern = options
        .thread_pattern
        .as_deref()
        .map(|pattern| Pattern::new(pattern, false))
        .transpose()?;
    let listed: HashSet<_> = options.threads.iter().map(String::as_str).collect();
    let mut chosen = HashSet::new();
    for &label in survey.threads.keys() {
        let matches = pattern
            .as_ref()
            .map_or(Ok(true), |pattern| pattern.is_match(label))?;
        if matches && (listed.is_empty() || listed.contains(label)) {
            chosen.insert(label);
        }
    }
    match &options.thread_pattern {
        Some(pattern) if chosen.is_empty() => {
            return Err(none_such(
                &format!("no thread matches {pattern}"),
                "threads",
                survey.threads.keys().copied(),
            ));
        }
        None if listed.is_empty() => _ = chosen.insert(""),
        _ => {}
    }
    if options.hide_idle_threads {
        chosen.retain(|label| !survey.threads.get(label).is_some_and(|thread| thread.is_idle()));
    }
    Ok(chosen)
}

fn none_such<'a>(what: &str, kind: &str, known: impl ExactSizeIterator<Item = &'a str>) -> Problem {
    const LISTED: usize = 12;
    let more = if known.len() > LISTED { ", …" } else { "" };
    let known: Vec<_> = known.take(LISTED).collect();
    Problem::new(what).remedy(match known.is_empty() {
        true => format!("This profile has no {kind}."),
        false => format!("The {kind} are: {}{more}.", known.join(", ")),
    })
}
