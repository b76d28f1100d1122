//! Decides which of the profiles that the user did not name are added to the others.
//!
//! Real trees hold real profiles. One counts if nothing stands above it, or if it is a run of the same
//! thing as one that does. The verdict depends on what is there, and not on the order of reading.

use std::rc::Rc;

use super::program::{Difference, Program};
use super::turns::{DataFiles, Turn};
use super::{Origin, SideLoading};
use crate::problem::{Problem, plural};
use crate::profile::Profile;
use crate::sort::SharedSort;
use crate::workspace::Workspace;
use crate::workspace::api::{ItemId, Side};
use crate::workspace::items::{ShelvedRun, TakenRun};

const EXAMPLES: usize = 5;
const PART_OF_THE_PROJECT: &str = "it seems to be the project's own data";

/// How plainly the user asked for a profile, most plainly first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Named,
    InFolder,
    /// It lies among a project's tests or dependencies, or is input to its compiler.
    ProjectData,
    /// Detection was not sure.
    Guess,
}

/// What the command has yet to read. It tells which verdicts can no longer change.
#[derive(Clone, Copy, PartialEq)]
pub enum Unread {
    NamedFiles,
    FilesInFolders,
    Nothing,
}

/// A profile as admission sees it.
pub struct Applicant {
    pub standing: Standing,
    pub drop: u32,
    /// The folder or archive that the user gave.
    root: String,
    path: String,
    is_of_last_turn: bool,
    program: Program,
}

impl Applicant {
    pub fn new(origin: &Origin, path: &str, profile: &Profile) -> Self {
        Self::of(origin, path, Program::of(profile))
    }

    pub fn unread(origin: &Origin, path: &str, format: String) -> Self {
        Self::of(origin, path, Program::unread(format))
    }

    /// A run out of a saved file, which the user chose when they saved it.
    pub fn restored(drop: u32, path: &str, profile: &Profile) -> Self {
        Self {
            standing: Standing::Named,
            drop,
            root: String::new(),
            path: path.into(),
            is_of_last_turn: false,
            program: Program::of(profile),
        }
    }

    fn of(origin: &Origin, path: &str, program: Program) -> Self {
        let root = origin.root().into();
        Self {
            standing: origin.standing_of(path),
            drop: origin.drop,
            root,
            path: path.into(),
            is_of_last_turn: origin.turn_of(path) == Turn::Last,
            program,
        }
    }

    /// Lower stands higher: what is open stands above what comes later.
    pub fn rank(&self) -> (Standing, u32) {
        (self.standing, if self.standing == Standing::Named { 0 } else { self.drop })
    }

    /// The profiles of one folder are equals, so that a folder alone adds up all that it holds.
    fn stands_above(&self, other: &Self) -> bool {
        self.rank() < other.rank() && !self.came_in(other.drop, &other.root)
    }

    /// Whether it was found in the folder or archive `root` of this drop.
    fn came_in(&self, drop: u32, root: &str) -> bool {
        self.standing != Standing::Named && self.drop == drop && self.root == root
    }
}

/// An unnamed file that surely is a profile, and cannot be read.
pub struct Damaged {
    pub item: ItemId,
    pub problem: Problem,
    /// It would have counted, had it been whole.
    pub is_error: bool,
    applicant: Applicant,
}

impl Damaged {
    pub fn new(item: ItemId, applicant: Applicant, problem: Problem) -> Self {
        Self { item, problem, is_error: true, applicant }
    }

    pub fn path(&self) -> &str {
        &self.applicant.path
    }
}

/// The profiles of one side that count, with one for many of a kind.
#[derive(Clone, Default)]
pub struct Panel(Vec<Rc<Applicant>>);

impl Panel {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn seat(&mut self, applicant: &Rc<Applicant>) {
        let stands_for_it = |member: &Rc<Applicant>| {
            member.rank() == applicant.rank()
                && (member.standing == Standing::Named || member.root == applicant.root)
                && member.program.difference(&applicant.program).is_none()
        };
        if !self.0.iter().any(stands_for_it) {
            self.0.push(applicant.clone());
        }
    }

    /// Why `applicant` does not count, if it does not.
    fn objection(&self, applicant: &Applicant, data_files: &DataFiles) -> Option<String> {
        let is_among_much_data =
            applicant.is_of_last_turn && data_files.are_many(applicant.drop, &applicant.root);
        if is_among_much_data && self.0.iter().any(|member| member.standing < Standing::ProjectData) {
            return Some(PART_OF_THE_PROJECT.into());
        }
        let mut superiors = self.0.iter().filter(|member| member.stands_above(applicant));
        let first = superiors.clone().next()?;
        match applicant.standing {
            Standing::Guess => return Some("it may be no profile at all".into()),
            Standing::ProjectData if first.standing != Standing::ProjectData => {
                return Some(PART_OF_THE_PROJECT.into());
            }
            _ => {}
        }
        let difference = first.program.difference(&applicant.program)?;
        let differs = |member: &Rc<Applicant>| member.program.difference(&applicant.program).is_some();
        superiors
            .all(differs)
            .then(|| format!("it is {}, unlike {}", applicant.program.described(difference), first.path))
    }

    /// Two members that are added up although they differ, and not because the user named both.
    fn mixture(&self) -> Option<Problem> {
        self.0.iter().enumerate().find_map(|(index, later)| {
            let earlier =
                self.0[..index].iter().find(|member| member.program.shares_a_metric(&later.program))?;
            let difference =
                earlier.program.difference(&later.program).filter(|it| *it != Difference::Metric)?;
            let described = later.program.described(difference);
            let what = format!("{} is added to {}, although it is {described}", later.path, earlier.path);
            let are_named = [earlier, later].iter().all(|member| member.standing == Standing::Named);
            (!are_named)
                .then(|| Problem::new(what).remedy("Name the profile that you mean, beside its folder."))
        })
    }
}

impl Workspace {
    /// Decides anew which runs count. What the user has ticked or unticked stays so.
    pub fn admit(&mut self) {
        for side in Side::BOTH {
            let loading = &mut self.loading[side.index()];
            let mut panel = loading.taken.clone();
            let mut runs: Vec<_> = self.runs.iter_mut().filter(|run| run.shown.side == side).collect();
            runs.order_by_key(|run| run.applicant.as_ref().map(|applicant| applicant.rank()));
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
    pub(super) fn left_out(&self, side: Side) -> Option<Problem> {
        let loading = &self.loading[side.index()];
        let on_shelf = self.runs_of(side).filter_map(ShelvedRun::reason_for_leaving_out);
        let damaged =
            loading.damaged.iter().filter(|damaged| !damaged.is_error).map(|damaged| damaged.problem.clone());
        let reasons: Vec<_> = loading.left_out.iter().cloned().chain(on_shelf).chain(damaged).collect();
        let what = format!("left out {} found in a folder or an archive", plural(reasons.len(), "profile"));
        let more = reasons
            .len()
            .checked_sub(EXAMPLES)
            .filter(|&more| more > 0)
            .map(|more| format!("and {more} more"));
        let examples = reasons.iter().take(EXAMPLES).map(Problem::in_one_line).chain(more);
        (!reasons.is_empty()).then(|| Problem::new(what).examples(examples).remedy("To add one, name it."))
    }

    /// Signs that the sum of the runs of `side` is not what the user means. Of those on the shelf,
    /// only the ones that are shown together are judged.
    pub(in super::super) fn doubtful_sums(
        &self,
        side: Side,
        is_shown: &dyn Fn(ItemId) -> bool,
    ) -> Vec<Problem> {
        let loading = &self.loading[side.index()];
        let counted = || self.runs_of(side).filter(|run| run.included && is_shown(run.item));
        let mut panel = loading.taken.clone();
        counted().filter_map(|run| run.applicant.as_ref()).for_each(|applicant| panel.seat(applicant));
        let totals: Vec<_> =
            loading.taken_totals.iter().cloned().chain(counted().filter_map(total_if_unnamed)).collect();
        panel.mixture().into_iter().chain(sum_of_the_others(&totals)).collect()
    }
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
