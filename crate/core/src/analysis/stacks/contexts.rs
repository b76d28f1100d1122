//! Threads and labels: what each costs, which only wait, and which are chosen.

use std::collections::BTreeMap;

use hashbrown::HashSet;

use crate::analysis::run::Run;
use crate::base::names::is_waiting;
use crate::base::pattern::Pattern;
use crate::base::problem::{Problem, Result};
use crate::profile::{Column, Context, ContextId, FunctionId, Metric, Profile, counterpart};

/// A thread that waits for this much of its samples is idle.
const IDLE: f64 = 0.99;
/// A blocking call shows within this many frames of the leaf; beneath it lie system call stubs.
const WAIT_DEPTH: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Activity {
    pub cost: i128,
    pub waiting: i128,
}

impl Activity {
    pub fn waiting_part(self) -> f64 {
        if self.cost == 0 { 0.0 } else { self.waiting as f64 / self.cost as f64 }
    }

    pub fn is_idle(self) -> bool {
        self.waiting_part() >= IDLE
    }
}

/// Summed over `runs`, by label.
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
            let Some(index) = counterpart(metric, profile) else { continue };
            let factor = 10i128.pow(metric.decimals.saturating_sub(profile.metrics[index].decimals).into());
            for (context, activity) in
                profile.contexts.values().iter().zip(activities(profile, index).values())
            {
                let cost = activity.cost * factor;
                survey.total += cost;
                if !profile.strings[context.thread].is_empty() {
                    let thread = survey.threads.entry(&profile.strings[context.thread]).or_default();
                    thread.cost += cost;
                    thread.waiting += activity.waiting * factor;
                }
                for &(key, value) in &context.labels {
                    *survey.labels.entry((&profile.strings[key], &profile.strings[value])).or_default() +=
                        cost;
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
        let (activity, cost) = (&mut activities[sample.context], i128::from(profile.costs.of(metric)[id]));
        let blocks = |frame| {
            *waits[profile.frames[frame].function].get_or_insert_with(|| is_waiting(profile.name(frame)))
        };
        activity.cost += cost;
        if can_wait && profile.stacks.path_upward(sample.stack).take(WAIT_DEPTH).any(blocks) {
            activity.waiting += cost;
        }
    }
    activities
}

/// What like-named threads have in common: `worker-12 (4183)` gives `worker`.
pub fn family(label: &str) -> &str {
    let name =
        label.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")).map_or(label, |(name, _)| name);
    let stem =
        name.trim_end_matches(|character: char| character.is_ascii_digit() || " -_#:/.".contains(character));
    if stem.is_empty() { name } else { stem }
}

#[derive(Clone, Default)]
pub struct Choice {
    /// All, if empty.
    pub threads: Vec<String>,
    pub thread_pattern: Option<String>,
    pub hide_idle: bool,
    pub labels: Vec<(String, String)>,
}

impl Choice {
    /// For each run, the contexts that are chosen. Asking for what no run has is an error.
    pub fn apply(&self, runs: &[Run], metric: &Metric) -> Result<Vec<Column<ContextId, bool>>> {
        if self.threads.is_empty()
            && self.thread_pattern.is_none()
            && !self.hide_idle
            && self.labels.is_empty()
        {
            return Ok(runs.iter().map(|run| run.profile.contexts.map(|_| true)).collect());
        }
        let survey = Survey::new(runs, metric);
        let threads = self.chosen_threads(&survey)?;
        if let Some((key, _)) =
            self.labels.iter().find(|(key, _)| !survey.labels.keys().any(|label| label.0 == key))
        {
            let keys: std::collections::BTreeSet<_> = survey.labels.keys().map(|label| label.0).collect();
            return Err(none_such(&format!("no sample has the label {key}"), "labels", keys.into_iter()));
        }
        let is_chosen = |profile: &Profile, context: &Context| {
            let text = |id| &profile.strings[id];
            let has = |(key, value): &(String, String)| {
                context.labels.iter().any(|&(k, v)| text(k) == key && text(v) == value)
            };
            threads.contains(text(context.thread))
                && self
                    .labels
                    .iter()
                    .all(|(key, _)| self.labels.iter().any(|label| label.0 == *key && has(label)))
        };
        Ok(runs
            .iter()
            .map(|run| run.profile.contexts.map(|context| is_chosen(&run.profile, context)))
            .collect())
    }

    fn chosen_threads<'a>(&self, survey: &Survey<'a>) -> Result<HashSet<&'a str>> {
        let pattern =
            self.thread_pattern.as_deref().map(|pattern| Pattern::new(pattern, false)).transpose()?;
        let listed: HashSet<_> = self.threads.iter().map(String::as_str).collect();
        let mut chosen = HashSet::new();
        for &label in survey.threads.keys() {
            let matches = pattern.as_ref().map_or(Ok(true), |pattern| pattern.is_match(label))?;
            if matches && (listed.is_empty() || listed.contains(label)) {
                chosen.insert(label);
            }
        }
        match &self.thread_pattern {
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
        chosen.retain(|label| {
            !(self.hide_idle && survey.threads.get(label).is_some_and(|thread| thread.is_idle()))
        });
        Ok(chosen)
    }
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
