//! Which runs take part in an analysis, and how their functions pair.

use crate::analysis::costs::metrics;
use crate::analysis::pairing::members::Pairing;
use crate::analysis::pairing::rules::Rules;
use crate::analysis::pairing::substitution::Substitution;
use crate::analysis::run::Run;
use crate::base::problem::{Problem, Result};
use crate::profile::counterpart;
use crate::view::api::{AnalysisOptions, ItemId, Renames, Rule, Side};
use crate::workspace::Workspace;
use crate::workspace::items::ShelvedRun;

pub struct ActiveRuns {
    pub runs: Vec<Run>,
    pub items: Vec<ItemId>,
    pub conflicts: Vec<Conflict>,
}

/// A ticked run that does not have the metric shown.
pub struct Conflict {
    pub item: ItemId,
    /// For where it cannot be left out.
    pub problem: Problem,
    /// For where it is.
    pub left_out: Problem,
    /// The user named it, or no run of its side has that metric.
    pub is_error: bool,
}

/// All that a catalog depends on, given the shelf.
#[derive(PartialEq)]
pub struct PairingKey {
    items: Vec<ItemId>,
    rules: Vec<Rule>,
    across_builds: bool,
    merge_instantiations: bool,
}

impl ActiveRuns {
    pub fn new(shelved: &[ShelvedRun], options: &AnalysisOptions) -> Self {
        let checked: Vec<_> = shelved.iter().filter(|run| run.included).collect();
        let runs: Vec<_> = checked.iter().map(|run| run.shown.clone()).collect();
        let mut lineup = Self { runs: Vec::new(), items: Vec::new(), conflicts: Vec::new() };
        let best = Side::BOTH
            .map(|side| checked.iter().filter(|run| run.shown.side == side).map(|run| run.rank()).min());
        let vote = |run: &&ShelvedRun| metrics::Vote {
            recordings: run.runs_summed,
            leads: Some(run.rank()) == best[run.shown.side.index()],
        };
        let votes: Vec<_> = checked.iter().map(vote).collect();
        let Some(shared) = metrics::shared(&runs, &votes, options.metric.as_deref()) else { return lineup };
        let has_it = |run: &Run| counterpart(shared, &run.profile).is_some();
        for (run, shelved) in runs.iter().zip(&checked) {
            if has_it(run) {
                lineup.runs.push(run.clone());
                lineup.items.push(shelved.item);
            } else if let Some(other) = runs.iter().find(|run| has_it(run)) {
                let (ours, theirs) =
                    (metrics::list(&run.profile.metrics), metrics::list(&other.profile.metrics));
                let what = format!(
                    "it has no metric {}: its events are {ours}, and those of {} are {theirs}",
                    shared.name, other.path
                );
                let problem = Problem::new(what)
                    .remedy("Add up and compare only profiles that measure the same thing.");
                let problem = problem.in_file(&run.path);
                let left_out =
                    Problem::new(format!("it is left out, since it has no metric {}", shared.name))
                        .remedy(format!("To see it, choose one of its own: {ours}."))
                        .in_file(&run.path);
                // A side that would be left empty turns a comparison into something else.
                let has_company = runs.iter().any(|other| other.side == run.side && has_it(other));
                let is_error = shelved.is_named() || !has_company;
                lineup.conflicts.push(Conflict { item: shelved.item, problem, left_out, is_error });
            }
        }
        lineup
    }

    pub fn key(&self, options: &AnalysisOptions) -> PairingKey {
        let has_both = Side::BOTH.iter().all(|&side| self.runs.iter().any(|run| run.side == side));
        PairingKey {
            items: self.items.clone(),
            rules: options.rules.clone(),
            across_builds: has_both && !options.literal,
            merge_instantiations: options.merge_instantiations,
        }
    }
}

impl PairingKey {
    pub fn pairing(&self) -> Result<Pairing> {
        let Self { across_builds, merge_instantiations, .. } = *self;
        Ok(Pairing { rules: compile(&self.rules)?, across_builds, merge_instantiations })
    }
}

impl Workspace {
    /// The runs that are left out although they are ticked.
    pub fn conflicts(&self, options: &AnalysisOptions) -> Vec<Conflict> {
        ActiveRuns::new(&self.runs, options).conflicts
    }
}

pub fn check_rule(rule: &Rule) -> Result<()> {
    Substitution::parse(&rule.expression).map(drop)
}

pub fn compile(rules: &[Rule]) -> Result<Rules> {
    let of = |renames| {
        rules
            .iter()
            .filter(|rule| rule.renames == renames)
            .map(|rule| Substitution::parse(&rule.expression))
            .collect::<Result<_>>()
    };
    Ok(Rules { functions: of(Renames::Functions)?, files: of(Renames::Files)? })
}
