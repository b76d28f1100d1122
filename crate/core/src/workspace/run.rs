//! A run: one profile of a build, on the shelf and as the analysis gets it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::code::CarriedCode;
use super::item::ItemId;
use super::loading::origin::{Origin, Standing};
use super::loading::panel::Applicant;
use super::recorded_files::RecordedFiles;
use super::side::Side;
use crate::base::problem::Problem;
use crate::profile::Profile;
use crate::resolve;

/// A run as the analysis gets it. It is cheap to clone.
#[derive(Clone)]
pub struct Run {
    pub item: ItemId,
    pub side: Side,
    pub path: String,
    /// The profile with the best names so far.
    pub profile: Arc<Profile>,
    /// How many recordings it stands for: more than one in a sum that the command made.
    pub recordings: usize,
    pub left_behind: LeftBehind,
    /// It is a run of the other side over again, so that two ranges of its time can be compared.
    pub is_twin: bool,
    /// The source files that `profile` names.
    pub files: RecordedFiles,
}

/// What a saved run keeps of the things that were around it, so that it shows the same without them.
#[derive(Clone, Default)]
pub struct LeftBehind {
    /// For each metric, the cost that filters took out before saving. It is empty if they took none.
    pub filtered_costs: Vec<i64>,
    pub lines: Option<Arc<SavedLines>>,
    pub code: Vec<CarriedCode>,
    pub cover: Option<Arc<RunCover>>,
}

/// What the author of a saved file said of it, and of the build of one run.
pub struct RunCover {
    pub title: String,
    pub note: String,
    pub build_name: String,
}

/// How the source lines of one build paired with those of the other, when both texts were there.
pub struct SavedLines {
    /// Lines pair only with those that were saved together with them, which have the same origin.
    pub origin: ItemId,
    /// For each recorded path, the row of each line in the aligned text. Lines in one row pair.
    pub rows: BTreeMap<String, Vec<u32>>,
    /// For each recorded path, the lines that ran in functions that were edited.
    pub edited: BTreeMap<String, BTreeSet<u32>>,
}

/// A run on the shelf, with all that loading knows of it.
pub struct ShelvedRun {
    pub item: ItemId,
    pub path: String,
    /// The profile with the best names so far.
    pub profile: Arc<Profile>,
    /// Whether the run is ticked.
    pub included: bool,
    /// The user ticked or unticked the run, so admission leaves it alone.
    pub is_ticked_by_user: bool,
    /// Why admission unticked the run.
    pub set_aside: Option<String>,
    /// Absent for a run that did not come from a file, and always counts.
    pub applicant: Option<Rc<Applicant>>,
    /// The drop that brought the run.
    pub drop: u32,
    /// The last drop that came before its file was written, or 0.
    pub written_after: u32,
    /// The last drop that brought the run again.
    pub repeated_in: Option<u32>,
    /// The earlier file of this path, in case the user wants it back.
    pub replaced: Option<Box<ShelvedRun>>,
    /// Whether the run came out of a saved file.
    pub is_restored: bool,
    /// How many recordings it stands for: more than one in a sum that the command made.
    pub recordings: usize,
    /// It is such a sum, and none of its recordings was named.
    pub is_unnamed_sum: bool,
    pub left_behind: LeftBehind,
    /// Absent if binaries can add nothing.
    pub resolving: Option<Resolving>,
}

/// How far the naming of a run's addresses has come.
pub struct Resolving {
    /// The profile before any binary named its frames.
    pub raw: Arc<Profile>,
    /// The file to read again, if stacks have to be unwound from it.
    pub reread: Option<Origin>,
    /// The binaries of the last job that was handed out.
    pub binaries: Option<Vec<u32>>,
    /// Whether that job has finished.
    pub finished: bool,
}

/// A run that has left the shelf, to be added up.
pub struct TakenRun {
    /// The side that it was on.
    pub side: Side,
    /// The path of its file.
    pub path: String,
    /// The profile, with the names that its binaries gave.
    pub profile: Profile,
    /// Whether the user asked for this very run, and not just for its folder.
    pub is_named: bool,
}

impl Run {
    /// A run that is on no shelf, and has no path.
    pub fn alone(side: Side, profile: Arc<Profile>) -> Self {
        Self {
            item: ItemId(0),
            side,
            path: String::new(),
            profile,
            recordings: 1,
            left_behind: LeftBehind::default(),
            is_twin: false,
            files: RecordedFiles::default(),
        }
    }

    /// This run as one of the other side.
    pub fn twin(&self) -> Self {
        Self {
            side: self.side.other(),
            is_twin: true,
            ..self.clone()
        }
    }

    /// The side whose binaries and sources are the run's own.
    pub fn build(&self) -> Side {
        if self.is_twin {
            self.side.other()
        } else {
            self.side
        }
    }
}

impl ShelvedRun {
    /// A ticked run. Without an `origin`, binaries are not applied to it.
    pub fn new(item: ItemId, path: String, profile: Profile, origin: Option<&Origin>) -> Self {
        let profile = Arc::new(profile);
        let unwinds = profile.header.unwinds;
        let resolving = origin
            .filter(|_| unwinds || resolve::is_needed(&profile))
            .map(|origin| Resolving {
                raw: profile.clone(),
                reread: unwinds.then(|| origin.clone()),
                binaries: None,
                finished: false,
            });
        Self {
            item,
            path,
            profile,
            included: true,
            is_ticked_by_user: false,
            set_aside: None,
            applicant: None,
            drop: origin.map_or(0, |origin| origin.drop),
            written_after: origin.map_or(0, |origin| origin.written_after),
            repeated_in: None,
            replaced: None,
            is_restored: false,
            recordings: 1,
            is_unnamed_sum: false,
            left_behind: LeftBehind::default(),
            resolving,
        }
    }

    /// The run as the analysis gets it, when its build is on `side`.
    pub fn on(&self, side: Side) -> Run {
        Run {
            item: self.item,
            side,
            path: self.path.clone(),
            profile: self.profile.clone(),
            recordings: self.recordings,
            left_behind: self.left_behind.clone(),
            is_twin: false,
            files: RecordedFiles::default(),
        }
    }

    /// Gives up all but the profile, which is not copied unless something else still holds it.
    pub fn take(self, side: Side) -> TakenRun {
        let is_named = self.is_named();
        drop(self.resolving);
        TakenRun {
            side,
            path: self.path,
            profile: Arc::unwrap_or_clone(self.profile),
            is_named,
        }
    }

    /// How plainly the user asked for the run's file.
    pub fn standing(&self) -> Standing {
        self.applicant
            .as_ref()
            .map_or(Standing::Named, |applicant| applicant.standing)
    }

    /// A rank that is lower for a run that the user asked for more plainly.
    pub fn rank(&self) -> (Standing, u32) {
        let of_a_sum = if self.is_unnamed_sum {
            Standing::InFolder
        } else {
            Standing::Named
        };
        self.applicant
            .as_ref()
            .map_or((of_a_sum, 0), |applicant| applicant.rank())
    }

    /// Whether the user asked for this very run, and not just for its folder.
    pub fn is_named(&self) -> bool {
        self.rank().0 == Standing::Named
    }

    /// The profile before any binary named its frames.
    pub fn as_read(&self) -> &Profile {
        self.resolving
            .as_ref()
            .map_or(&self.profile, |resolving| &resolving.raw)
    }

    /// Why admission unticked the run, as a notice.
    pub fn reason_for_leaving_out(&self) -> Option<Problem> {
        self.set_aside
            .as_ref()
            .map(|reason| Problem::new(reason).in_file(&self.path))
    }

    /// Has a new job made for a run that was off the shelf when its job ended.
    pub fn resolve_again(&mut self) {
        if let Some(resolving) = self.resolving.as_mut().filter(|resolving| !resolving.finished) {
            resolving.binaries = None;
        }
    }
}
