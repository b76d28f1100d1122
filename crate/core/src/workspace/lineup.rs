//! Which runs take part in an analysis, and how their functions pair.

use super::Workspace;
use super::api::{ItemId, Lens, Renames, Rule, Side};
use super::items::ShelvedRun;
use crate::analysis::metrics;
use crate::analysis::pairing::Pairing;
use crate::analysis::rename::Rules;
use crate::analysis::run::Run;
use crate::analysis::substitution::Substitution;
use crate::problem::{Problem, Result};
use crate::profile::counterpart;

pub struct Lineup {
    pub runs: Vec<Run>,
    pub items: Vec<ItemId>,
    /// The checked runs that cannot be added to the rest.
    pub conflicts: Vec<(ItemId, Problem)>,
}

/// All that a catalog depends on, given the shelf.
#[derive(PartialEq)]
pub struct CatalogKey {
    items: Vec<ItemId>,
    rules: Vec<Rule>,
    across_builds: bool,
    merge_instantiations: bool,
}

impl Lineup {
    pub fn new(shelved: &[ShelvedRun], lens: &Lens) -> Self {
        let checked: Vec<_> = shelved.iter().filter(|run| run.included).collect();
        let runs: Vec<_> = checked.iter().map(|run| run.shown.clone()).collect();
        let mut lineup = Self { runs: Vec::new(), items: Vec::new(), conflicts: Vec::new() };
        let Some(shared) = metrics::shared(&runs, lens.metric.as_deref()) else { return lineup };
        let has_it = |run: &Run| counterpart(shared, &run.profile).is_some();
        for (run, shelved) in runs.iter().zip(checked) {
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
                lineup.conflicts.push((shelved.item, problem.in_file(&run.path)));
            }
        }
        lineup
    }

    pub fn key(&self, lens: &Lens) -> CatalogKey {
        let has_both = Side::BOTH.iter().all(|&side| self.runs.iter().any(|run| run.side == side));
        CatalogKey {
            items: self.items.clone(),
            rules: lens.rules.clone(),
            across_builds: has_both && !lens.literal,
            merge_instantiations: lens.merge_instantiations,
        }
    }
}

impl CatalogKey {
    pub fn pairing(&self) -> Result<Pairing> {
        let Self { across_builds, merge_instantiations, .. } = *self;
        Ok(Pairing { rules: compile(&self.rules)?, across_builds, merge_instantiations })
    }
}

impl Workspace {
    /// Why runs are left out although they are checked.
    pub fn conflicts(&self, lens: &Lens) -> Vec<Problem> {
        Lineup::new(&self.runs, lens).conflicts.into_iter().map(|(_, problem)| problem).collect()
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
