//! On the page, a file that is dropped again is not added again, and a changed one replaces the old.
//!
//! A browser tells only a file's name, or its path below the folder that was dropped. So two runs are one
//! file if their content is equal and one path is the end of the other.

use std::rc::Rc;

use super::origin::Standing;
use super::panel::Applicant;
use crate::base::path::{components_upward, one_ends_the_other};
use crate::profile::Profile;
use crate::workspace::build::Build;
use crate::workspace::item::ItemId;
use crate::workspace::run::ShelvedRun;
use crate::workspace::side::Side;
use crate::workspace::state::Workspace;

impl Workspace {
    /// Puts `run` on the shelf, on the page unless it is there already. Gives the item that stands for it.
    pub(super) fn shelve(&mut self, side: Side, run: ShelvedRun) -> ItemId {
        if self.keeps_files_once {
            self.revision.runs += 1;
            return self.builds[side].shelve_once(run, self.latest_drop);
        }
        let item = run.item;
        self.push_run(side, run);
        item
    }
}

impl Build {
    fn shelve_once(&mut self, mut run: ShelvedRun, latest_drop: u32) -> ItemId {
        if let Some(old) = self.runs.iter_mut().find(|old| is_same_file(old, &run)) {
            join(old, run);
            old.repeated_in = Some(latest_drop);
            return old.item;
        }
        let item = run.item;
        match earlier_version(&self.runs, &run) {
            Some(index) => {
                run.applicant = higher_applicant(&self.runs[index], &run);
                let mut old = std::mem::replace(&mut self.runs[index], run);
                old.replaced = None;
                self.runs[index].replaced = Some(Box::new(old));
            }
            None => self.runs.push(run),
        }
        item
    }

    /// Puts back the run that `item` replaced, beside it.
    pub fn keep_both(&mut self, item: ItemId) {
        let Some(index) = self.runs.iter().position(|run| run.item == item) else {
            return;
        };
        if let Some(mut old) = self.runs[index].replaced.take() {
            old.resolve_again();
            self.runs.insert(index, *old);
        }
    }

    /// Removes those of the runs that were `moved` here which the build had already.
    pub fn remove_repeats(&mut self, moved: &[ItemId], latest_drop: u32) {
        for &item in moved {
            let Some(run) = self.runs.iter().find(|run| run.item == item) else {
                continue;
            };
            let is_twin = |old: &ShelvedRun| !moved.contains(&old.item) && is_same_file(old, run);
            if let Some(index) = self.runs.iter().position(is_twin) {
                self.runs[index].repeated_in = Some(latest_drop);
                self.runs.retain(|run| run.item != item);
            }
        }
    }
}

/// Makes one run of two that are the same file. The longer path says more: it finds the binaries beside
/// it, and keeps an equal file of another folder from being taken for this one.
fn join(old: &mut ShelvedRun, mut new: ShelvedRun) {
    let applicant = higher_applicant(old, &new);
    let depth = |run: &ShelvedRun| components_upward(&run.path).count();
    // A recording can be resolved and unwound again, which a saved run cannot.
    if !new.is_restored && (depth(&new) > depth(old) || old.is_restored) {
        new.included = old.included;
        new.is_ticked_by_user = old.is_ticked_by_user;
        *old = new;
    }
    old.applicant = applicant;
}

fn higher_applicant(one: &ShelvedRun, other: &ShelvedRun) -> Option<Rc<Applicant>> {
    one.applicant
        .iter()
        .chain(&other.applicant)
        .min_by_key(|applicant| applicant.rank())
        .cloned()
}

fn is_same_file(old: &ShelvedRun, new: &ShelvedRun) -> bool {
    if !one_ends_the_other(&old.path, &new.path) {
        return false;
    }
    // A saved run has been through its binaries, which change its frames but not its totals.
    let is_one_restored = old.is_restored != new.is_restored;
    have_equal_totals(old.as_read(), new.as_read())
        && (is_one_restored || have_equal_samples(old.as_read(), new.as_read()))
}

/// The index of the run that was read from the same file as `new`, before that changed.
fn earlier_version(runs: &[ShelvedRun], new: &ShelvedRun) -> Option<usize> {
    // Files of one drop lie side by side on disk, whatever their names. A saved run is no newer version.
    let earlier = || {
        let is_earlier = |old: &ShelvedRun| old.drop < new.drop && !new.is_restored;
        runs.iter().enumerate().filter(move |(_, old)| is_earlier(old))
    };
    if let Some((index, _)) = earlier().rfind(|(_, old)| old.path == new.path) {
        return Some(index);
    }
    // Where one path is only the end of the other, the file must have been written since.
    let mut namesakes = earlier().filter(|(_, old)| one_ends_the_other(&old.path, &new.path));
    let (index, old) = namesakes.next()?;
    let is_alike =
        old.profile.header.format == new.profile.header.format && new.standing() <= Standing::InFolder;
    (namesakes.next().is_none() && is_alike && old.drop <= new.written_after).then_some(index)
}

fn have_equal_totals(one: &Profile, other: &Profile) -> bool {
    let totals = |profile: &Profile| {
        (0..profile.metrics.len())
            .map(|metric| profile.total(metric))
            .collect::<Vec<_>>()
    };
    one.header.format == other.header.format
        && one.header.duration_nanoseconds == other.header.duration_nanoseconds
        && totals(one) == totals(other)
}

fn have_equal_samples(one: &Profile, other: &Profile) -> bool {
    one.stacks == other.stacks
        && one.samples == other.samples
        && (0..one.metrics.len()).all(|metric| one.costs.of(metric) == other.costs.of(metric))
        && one.frames.len() == other.frames.len()
        && one.frames.ids().all(|frame| {
            one.name(frame) == other.name(frame) && one.frames[frame].line == other.frames[frame].line
        })
}
