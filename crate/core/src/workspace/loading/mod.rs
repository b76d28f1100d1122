//! The plan for loading a drop, which the page, the command and `Analyzer` all follow.
//!
//! A drop is whatever the user gave to one side at one time. A front end takes these steps:
//!
//! 1. It opens each file with `format::open`, and gives what comes out to [`Workspace::add`]. Where
//!    reading is slow, it goes by [`Origin::turn`].
//! 2. It calls [`Workspace::admit`], which decides whether the profiles that were not named count.
//! 3. It calls [`Workspace::second_look`], and opens again the files that this names.

mod admission;
mod fetching;
pub mod origin;
pub mod panel;
mod passed;
mod program;
mod repeats;
mod unopened;

use std::rc::Rc;

pub use self::admission::Unread;
use self::origin::{Origin, Standing};
use self::panel::{Applicant, Damaged, DataFiles, Panel};
pub use self::passed::{PassedFiles, SecondLook, counted};
use super::Workspace;
use crate::base::path::base_name;
use crate::base::problem::{Problem, Result};
use crate::binary::Role;
use crate::format::{Content, Opened};
use crate::profile::Profile;
use crate::resolve::Provenance;
use crate::view::api::{ItemId, Restored, Side};

#[derive(Default)]
pub struct Added {
    pub items: Vec<ItemId>,
    /// From a saved file.
    pub restored: Option<Restored>,
}

/// What loading remembers of one side, beside the runs, binaries and sources themselves.
#[derive(Default)]
pub struct SideLoading {
    pub passed: PassedFiles,
    pub damaged: Vec<Damaged>,
    data_files: DataFiles,
    /// The runs that the command has added up and let go.
    taken: Panel,
    /// The path and total of each of those that was not named.
    taken_totals: Vec<(String, i64)>,
    /// For each run that the command has let go uncounted, the reason.
    left_out: Vec<Problem>,
}

impl Workspace {
    /// A workspace for the page, where dropping a file again is no wish to count it twice.
    pub fn keeping_files_once() -> Self {
        Self { keeps_files_once: true, ..Self::default() }
    }

    /// Puts one thing on the shelf, or among the files that were passed over. Only a named file fails.
    pub fn add(&mut self, side: Side, origin: &Origin, opened: Opened) -> Result<Added> {
        let Opened { path, content } = opened;
        self.latest_drop = self.latest_drop.max(origin.drop);
        let loading = &mut self.loading[side.index()];
        loading.passed.note(origin, &path, content.as_ref().ok());
        loading.data_files.count(origin, &path);
        loading.damaged.retain(|damaged| damaged.path() != path);
        let item = match content? {
            Content::Profile(profile) => self.add_profile(side, origin, path, *profile),
            Content::Saved(saved) => {
                return self.restore(side, origin.drop, *saved).map_err(|problem| problem.in_file(&path));
            }
            Content::Binary { file, identity } => {
                let provenance = match origin.standing_of(&path) {
                    Standing::Named => Provenance::Named,
                    // A fixture can have any name, and a list of kernel symbols is taken under any.
                    // So these have to prove that they fit.
                    Standing::ProjectData => Provenance::Searched,
                    _ if identity.role == Role::KernelSymbols => Provenance::Searched,
                    _ => Provenance::InFolder,
                };
                self.add_binary(side, origin.handle_of(&file), file, *identity, provenance)
            }
            Content::Text { file, refusal } if !self.has_lines_in(&file.path) => return Err(refusal),
            Content::Source(file)
            | Content::Text { file, .. }
            | Content::PassedOver { text: Some(file), .. } => {
                self.add_source(side, origin.handle_of(&file), file)
            }
            Content::PassedOver { .. } => return Ok(Added::default()),
            Content::Damaged { format, problem } => {
                let item = self.next_item();
                let applicant = Applicant::unread(origin, &path, format);
                self.loading[side.index()].damaged.push(Damaged::new(item, applicant, problem));
                item
            }
        };
        Ok(Added { items: vec![item], restored: None })
    }

    /// What the user should hear about loading: what was passed over, left out, or added up in doubt.
    pub fn loading_notices(&self) -> Vec<Problem> {
        let mut notices = Vec::new();
        for side in Side::BOTH {
            notices.extend(self.passed_over_notices(side));
            notices.extend(self.joined(side));
            notices.extend(self.left_out(side));
            notices.extend(self.doubtful_sums(side, &|_| true));
        }
        notices
    }

    /// Whether an earlier drop has left runs on the shelf, which a saved file would join.
    pub fn has_runs_before(&self, drop: u32) -> bool {
        self.runs.iter().any(|run| run.drop < drop)
    }

    fn add_profile(&mut self, side: Side, origin: &Origin, path: String, profile: Profile) -> ItemId {
        let applicant = Rc::new(Applicant::new(origin, &path, &profile));
        let mut run = self.new_run(side, path, profile, Some(origin));
        run.applicant = Some(applicant);
        self.shelve_once(run)
    }

    fn has_lines_in(&self, path: &str) -> bool {
        let has_name = |profile: &Profile| {
            let mut files = profile.frames.values().iter().map(|frame| &profile.strings[frame.file]);
            files.any(|file| base_name(file) == base_name(path))
        };
        self.runs.iter().any(|run| has_name(&run.shown.profile))
    }
}
