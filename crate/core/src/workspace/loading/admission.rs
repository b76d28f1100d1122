//! Ticks and unticks the runs as the panel decides, and says what came of that.

use super::SideLoading;
use super::origin::Standing;
use crate::base::problem::{Problem, plural};
use crate::view::api::{ItemId, Side};
use crate::workspace::Workspace;
use crate::workspace::items::{ShelvedRun, TakenRun};

const EXAMPLES: usize = 5;

/// What the command has yet to read. It tells which verdicts can no longer change.
#[derive(Clone, Copy, PartialEq)]
pub enum Unread {
    NamedFiles,
    FilesInFolders,
    Nothing,
}

impl Workspace {
    /// Decides anew which runs count. What the user has ticked or unticked stays so.
    pub fn admit(&mut self) {
        for side in Side::BOTH {
            let loading = &mut self.loading[side.index()];
            let mut panel = loading.taken.clone();
            let mut runs: Vec<_> = self.runs.iter_mut().filter(|run| run.shown.side == side).collect();
            runs.sort_by_key(|run| run.rank());
            let mut has_changed = false;
            for run in runs {
                let Some(applicant) = &run.applicant else { continue };
                let objection = panel.objection(applicant, &loading.data_files);
                if objection.is_none() || (run.is_ticked_by_user && run.included) {
                    panel.seat(applicant);
                }
                if !run.is_ticked_by_user {
                    has_changed |= run.included != objection.is_none();
                    run.included = objection.is_none();
                    run.set_aside = objection;
                }
            }
            for damaged in &mut loading.damaged {
                damaged.is_error = panel.objection(&damaged.applicant, &loading.data_files).is_none();
            }
            if has_changed {
                self.forget_analysis();
            }
        }
    }

    /// The errors of the unnamed profiles that would count if they were whole.
    pub fn damaged_profiles(&self) -> impl Iterator<Item = &Problem> {
        let damaged = self.loading.iter().flat_map(|loading| &loading.damaged);
        damaged.filter(|damaged| damaged.is_error).map(|damaged| &damaged.problem)
    }

    /// Removes the runs whose verdict is final, and gives back those that count.
    pub fn take_runs(&mut self, unread: Unread) -> Vec<TakenRun> {
        self.forget_analysis();
        let last_final = match unread {
            Unread::NamedFiles => Standing::Named,
            Unread::FilesInFolders => Standing::InFolder,
            Unread::Nothing => Standing::Guess,
        };
        let mut taken = Vec::new();
        for run in self.runs.extract_if(.., |run| run.standing() <= last_final) {
            let loading = &mut self.loading[run.shown.side.index()];
            if let Some(reason) = run.reason_for_leaving_out() {
                loading.left_out.push(reason);
                continue;
            }
            run.applicant.iter().for_each(|applicant| loading.taken.seat(applicant));
            loading.taken_totals.extend(total_if_unnamed(&run));
            taken.push(run.into());
        }
        taken
    }

    /// Removes the runs that do not count, for a front end that has no way to tick them.
    pub fn discard_set_aside(&mut self) {
        for run in self.runs.extract_if(.., |run| run.set_aside.is_some()) {
            self.loading[run.shown.side.index()].left_out.extend(run.reason_for_leaving_out());
        }
    }

    /// Forgets the runs, taken or not, so that all can be read again.
    pub fn forget_runs(&mut self) {
        self.forget_analysis();
        self.runs.clear();
        for loading in &mut self.loading {
            *loading = SideLoading { passed: std::mem::take(&mut loading.passed), ..SideLoading::default() };
        }
    }

    /// One notice for all the profiles of `side` that were found and do not count.
    pub(crate) fn left_out(&self, side: Side) -> Option<Problem> {
        let loading = &self.loading[side.index()];
        let on_shelf = self.runs_of(side).filter_map(ShelvedRun::reason_for_leaving_out);
        let damaged =
            loading.damaged.iter().filter(|damaged| !damaged.is_error).map(|damaged| damaged.problem.clone());
        let reasons: Vec<_> = loading.left_out.iter().cloned().chain(on_shelf).chain(damaged).collect();
        let what = format!("left out {} found in a folder or an archive", plural(reasons.len(), "profile"));
        let examples = first_few(reasons.iter().map(Problem::in_one_line).collect());
        (!reasons.is_empty()).then(|| Problem::new(what).examples(examples).remedy("To add one, name it."))
    }

    /// Says which found profiles were added to a named one. Their folder may have been meant for its sources.
    pub(crate) fn joined(&self, side: Side) -> Option<Problem> {
        let loading = &self.loading[side.index()];
        let mut standings = self.runs_of(side).filter_map(|run| Some(run.applicant.as_ref()?.standing));
        let has_named = loading.taken.has_named() || standings.any(|standing| standing == Standing::Named);
        let paths = self.unnamed_paths(side).filter(|_| has_named).map(String::from).collect::<Vec<_>>();
        let what = format!("also opened {} found in a folder or an archive", plural(paths.len(), "profile"));
        let remedy = "To take only the sources from a folder, give it with --sources.";
        (!paths.is_empty()).then(|| Problem::new(what).examples(first_few(paths)).remedy(remedy))
    }

    /// The paths of the runs of `side` that count and were not named.
    pub(crate) fn unnamed_paths(&self, side: Side) -> impl Iterator<Item = &str> {
        let taken = self.loading[side.index()].taken_totals.iter().map(|(path, _)| path.as_str());
        let on_shelf = self.runs_of(side).filter(|run| run.included && run.standing() != Standing::Named);
        taken.chain(on_shelf.map(|run| run.shown.path.as_str()))
    }

    /// Signs that the sum of the runs of `side` is not what the user means. Of those on the shelf,
    /// only the ones that are shown together are judged.
    pub(crate) fn doubtful_sums(&self, side: Side, is_shown: &dyn Fn(ItemId) -> bool) -> Vec<Problem> {
        let loading = &self.loading[side.index()];
        let counted = || self.runs_of(side).filter(|run| run.included && is_shown(run.item));
        let mut panel = loading.taken.clone();
        counted().filter_map(|run| run.applicant.as_ref()).for_each(|applicant| panel.seat(applicant));
        let totals: Vec<_> =
            loading.taken_totals.iter().cloned().chain(counted().filter_map(total_if_unnamed)).collect();
        panel.mixture().into_iter().chain(sum_of_the_others(&totals)).collect()
    }
}

fn first_few(mut examples: Vec<String>) -> Vec<String> {
    if examples.len() > EXAMPLES {
        let more = examples.split_off(EXAMPLES).len();
        examples.push(format!("and {more} more"));
    }
    examples
}

fn total_if_unnamed(run: &ShelvedRun) -> Option<(String, i64)> {
    let profile = &run.shown.profile;
    (run.standing() != Standing::Named)
        .then(|| (run.shown.path.clone(), profile.total(profile.default_metric)))
}

/// A merged profile that was left among its parts doubles every cost.
fn sum_of_the_others(totals: &[(String, i64)]) -> Option<Problem> {
    let all: i128 = totals.iter().map(|&(_, total)| i128::from(total)).sum();
    let (path, _) =
        totals.iter().find(|&&(_, total)| totals.len() > 2 && total > 0 && i128::from(total) * 2 == all)?;
    let what = format!("{path} holds exactly as much as all the other runs together, and may be their sum");
    Some(Problem::new(what).remedy("If it is, everything counts twice: leave it out."))
}
