//! Whether a profile that the user did not name is added to the others.
//!
//! Real trees hold real profiles. One counts if nothing stands above it, or if it is a run of the same
//! thing as one that does. The verdict depends on what is there, and not on the order of reading.

use std::rc::Rc;

use hashbrown::HashMap;

use super::origin::{Origin, Standing, Turn};
use super::program::{Difference, Program};
use crate::base::problem::Problem;
use crate::profile::Profile;
use crate::workspace::item::ItemId;

const PART_OF_THE_PROJECT: &str = "it seems to be the project's own data";
const NAME_THE_PROFILE: &str = "Name the profile that you mean, beside its folder.";

/// Up to this many files of a folder's last turn are all looked into.
pub const FEW_DATA_FILES: usize = 300;

/// How many files of the last turn each folder or archive has, by its drop and its path.
#[derive(Default)]
pub struct DataFiles(HashMap<(u32, String), usize>);

impl DataFiles {
    pub fn count(&mut self, origin: &Origin, path: &str) {
        if origin.turn_of(path) == Turn::Last {
            *self.0.entry((origin.drop, origin.root().into())).or_default() += 1;
        }
    }

    /// Whether the page would leave them unread. The command and archives, which read them all the
    /// same, must then not count them.
    pub fn are_many(&self, drop: u32, root: &str) -> bool {
        self.0
            .get(&(drop, root.into()))
            .is_some_and(|&count| count > FEW_DATA_FILES)
    }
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
        (
            self.standing,
            if self.standing == Standing::Named {
                0
            } else {
                self.drop
            },
        )
    }

    /// The profiles of one folder are equals, so that a folder alone adds up all that it holds.
    fn stands_above(&self, other: &Self) -> bool {
        self.rank() < other.rank() && !self.came_in(other.drop, &other.root)
    }

    /// A profile that measures quite other things is never added to this one, so it may stay open.
    fn objection_to(&self, other: &Self) -> Option<Difference> {
        let difference = self.program.difference(&other.program)?;
        (difference != Difference::Metric || self.program.shares_a_metric(&other.program))
            .then_some(difference)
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
    pub applicant: Applicant,
}

impl Damaged {
    pub fn new(item: ItemId, applicant: Applicant, problem: Problem) -> Self {
        Self {
            item,
            problem,
            is_error: true,
            applicant,
        }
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

    pub fn has_named(&self) -> bool {
        self.0.iter().any(|member| member.standing == Standing::Named)
    }

    /// Adds a profile that counts.
    pub fn seat(&mut self, applicant: &Rc<Applicant>) {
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
    pub fn objection(&self, applicant: &Applicant, data_files: &DataFiles) -> Option<String> {
        let is_among_much_data =
            applicant.is_of_last_turn && data_files.are_many(applicant.drop, &applicant.root);
        if is_among_much_data
            && self
                .0
                .iter()
                .any(|member| member.standing < Standing::ProjectData)
        {
            return Some(PART_OF_THE_PROJECT.into());
        }
        let mut superiors = self.0.iter().filter(|member| member.stands_above(applicant));
        let first = superiors.clone().next()?;
        match applicant.standing {
            Standing::Guess => return Some("it may be no profile at all".into()),
            Standing::ProjectData if first.standing != Standing::ProjectData => {
                return Some(PART_OF_THE_PROJECT.into());
            }
            Standing::Backup if first.standing != Standing::Backup => {
                return Some("it seems to be an earlier recording".into());
            }
            _ => {}
        }
        let difference = first.objection_to(applicant)?;
        let differs = |member: &Rc<Applicant>| member.objection_to(applicant).is_some();
        superiors.all(differs).then(|| {
            format!(
                "it is {}, unlike {}",
                applicant.program.described(difference),
                first.path
            )
        })
    }

    /// Two members that are added up although they seem not to belong together.
    pub fn mixture(&self) -> Option<Problem> {
        self.unlike_members().or_else(|| self.added_backup())
    }

    /// An earlier recording that is added to the one which took its place.
    fn added_backup(&self) -> Option<Problem> {
        let backup = self.0.iter().find(|member| member.standing == Standing::Backup)?;
        let later = self.0.iter().find(|member| {
            member.standing < Standing::Backup && member.program.shares_a_metric(&backup.program)
        })?;
        let what = format!(
            "{} is added to {}, although it seems to be an earlier recording",
            backup.path, later.path
        );
        Some(Problem::new(what).remedy(NAME_THE_PROFILE))
    }

    /// Two members that differ, unless the user named both.
    fn unlike_members(&self) -> Option<Problem> {
        self.0.iter().enumerate().find_map(|(index, later)| {
            let earlier = self.0[..index]
                .iter()
                .find(|member| member.program.shares_a_metric(&later.program))?;
            let difference = earlier
                .program
                .difference(&later.program)
                .filter(|it| *it != Difference::Metric)?;
            let described = later.program.described(difference);
            let what = format!(
                "{} is added to {}, although it is {described}",
                later.path, earlier.path
            );
            let are_named = [earlier, later]
                .iter()
                .all(|member| member.standing == Standing::Named);
            (!are_named).then(|| Problem::new(what).remedy(NAME_THE_PROFILE))
        })
    }
}
