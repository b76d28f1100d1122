//! Ticks and unticks the runs of a build as the panel decides, and says what came of that.

use std::collections::BTreeSet;

use super::origin::Standing;
use super::passed::SecondLook;
use crate::base::need::Need;
use crate::base::path::folder;
use crate::base::problem::first_few;
use crate::base::problem::{Problem, plural};
use crate::workspace::build::Build;
use crate::workspace::item::ItemId;
use crate::workspace::run::ShelvedRun;

const EXAMPLES: usize = 5;

/// What the command has yet to read. It tells which verdicts can no longer change.
#[derive(Clone, Copy, PartialEq)]
pub enum Unread {
    /// Files that the user named, and perhaps others.
    NamedFiles,
    /// Only files that were found in folders.
    FilesInFolders,
    /// Every file has been read.
    Nothing,
}

impl Build {
    /// Decides anew which runs count, and says whether that has changed.
    pub(super) fn admit(&mut self) -> bool {
        let loading = &mut self.loading;
        let mut panel = loading.taken.clone();
        let mut runs: Vec<_> = self.runs.iter_mut().collect();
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
        has_changed
    }

    /// Where the build has nothing open, the saved files of `drop` open; and so do its guesses, if it
    /// holds nothing else.
    pub(super) fn second_look(&self, drop: u32) -> Option<SecondLook> {
        let mut open = self.runs.iter().filter_map(|run| run.applicant.as_ref());
        let has_better = open.any(|run| run.standing != Standing::Guess || run.drop != drop);
        if has_better || !self.loading.taken.is_empty() {
            return None;
        }
        self.loading.passed.second_look(drop)
    }

    /// Removes the runs whose verdict is final, and gives back those that count.
    pub(super) fn take_runs(&mut self, unread: Unread) -> Vec<ShelvedRun> {
        let last_final = match unread {
            Unread::NamedFiles => Standing::Named,
            Unread::FilesInFolders => Standing::InFolder,
            Unread::Nothing => Standing::Guess,
        };
        let mut taken = Vec::new();
        for run in self.runs.extract_if(.., |run| run.standing() <= last_final) {
            if let Some(reason) = run.reason_for_leaving_out() {
                self.loading.left_out.push(reason);
                continue;
            }
            if let Some(applicant) = &run.applicant {
                self.loading.taken.seat(applicant);
            }
            self.loading.taken_totals.extend(total_if_unnamed(&run));
            taken.push(run);
        }
        taken
    }

    pub(super) fn loading_notices(&self) -> Vec<Problem> {
        let mut notices = self.passed_over_notices();
        notices.extend(self.joined());
        notices.extend(self.left_out());
        notices.extend(self.doubtful_sums(|_| true));
        notices
    }

    /// Signs that the sum of the runs is not what the user means. Of those on the shelf, only the ones
    /// that are shown together are judged.
    pub fn doubtful_sums(&self, is_shown: impl Fn(ItemId) -> bool) -> Vec<Problem> {
        let mut panel = self.loading.taken.clone();
        let mut totals = self.loading.taken_totals.clone();
        for run in self.runs.iter().filter(|run| run.included && is_shown(run.item)) {
            if let Some(applicant) = &run.applicant {
                panel.seat(applicant);
            }
            totals.extend(total_if_unnamed(run));
        }
        panel
            .mixture()
            .into_iter()
            .chain(sum_of_the_others(&totals))
            .collect()
    }

    /// Of the files that may hide a profile, these name only those that lie beside the runs of a folder, or
    /// all if there is no run. Every tree has some, and they would be named on every call.
    fn passed_over_notices(&self) -> Vec<Problem> {
        let run_folders: BTreeSet<_> = self.unnamed_paths().map(folder).collect();
        self.loading
            .passed
            .notices(|path| self.runs.is_empty() || run_folders.contains(folder(path)))
    }

    /// One notice for all the profiles that were found and do not count.
    fn left_out(&self) -> Option<Problem> {
        let mut reasons = self.loading.left_out.clone();
        reasons.extend(self.runs.iter().filter_map(ShelvedRun::reason_for_leaving_out));
        let damaged = self.loading.damaged.iter().filter(|damaged| !damaged.is_error);
        reasons.extend(damaged.map(|damaged| damaged.problem.clone()));
        let what = format!(
            "left out {} found in a folder or an archive",
            plural(reasons.len(), "profile")
        );
        let examples = first_few(reasons.iter().map(Problem::in_one_line), EXAMPLES);
        (!reasons.is_empty()).then(|| {
            Problem::new(what)
                .examples(examples)
                .remedy("To add one, name it.")
        })
    }

    /// Says which found profiles were added to a named one. Their folder may have been meant for its sources.
    fn joined(&self) -> Option<Problem> {
        let mut applicants = self.runs.iter().filter_map(|run| run.applicant.as_ref());
        let has_named =
            self.loading.taken.has_named() || applicants.any(|run| run.standing == Standing::Named);
        let paths: Vec<_> = self.unnamed_paths().map(String::from).collect();
        let what = format!(
            "also opened {} found in a folder or an archive",
            plural(paths.len(), "profile")
        );
        (has_named && !paths.is_empty()).then(|| {
            Problem::new(what)
                .examples(first_few(paths, EXAMPLES))
                .needing(Need::SourcesOnly)
        })
    }

    /// The paths of the runs that count and were not named.
    fn unnamed_paths(&self) -> impl Iterator<Item = &str> {
        let taken = self.loading.taken_totals.iter().map(|(path, _)| path.as_str());
        let on_shelf = self
            .runs
            .iter()
            .filter(|run| run.included && run.standing() != Standing::Named);
        taken.chain(on_shelf.map(|run| run.path.as_str()))
    }
}

fn total_if_unnamed(run: &ShelvedRun) -> Option<(String, i64)> {
    let profile = &run.profile;
    (run.standing() != Standing::Named).then(|| (run.path.clone(), profile.total(profile.default_metric)))
}

/// A merged profile that was left among its parts doubles every cost.
fn sum_of_the_others(totals: &[(String, i64)]) -> Option<Problem> {
    let all: i128 = totals.iter().map(|&(_, total)| i128::from(total)).sum();
    let (path, _) = totals
        .iter()
        .find(|&&(_, total)| totals.len() > 2 && total > 0 && i128::from(total) * 2 == all)?;
    let what = format!("{path} holds exactly as much as all the other runs together, and may be their sum");
    Some(Problem::new(what).remedy("If it is, everything counts twice: leave it out."))
}
