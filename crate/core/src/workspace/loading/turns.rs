//! The order in which the page looks into a folder. A browser takes most of a millisecond to open a file.

use super::{Applicant, Origin, Standing};
use crate::format::{self, Content, Opened, Passed, Reason};
use crate::input::names;
use crate::problem::Problem;
use crate::workspace::Workspace;
use crate::workspace::api::Side;

/// Up to this many files of a project's own data are looked into, even where none of them could count.
const DATA_WORTH_LISTING: usize = 300;

/// When a file of a folder is opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// Its name settles what it is.
    Never,
    /// It is named like a profile.
    First,
    Next,
    /// It lies among tests and dependencies, and is named like nothing that is needed.
    Last,
}

impl Origin {
    pub fn turn(&self) -> Turn {
        let path = &self.file.path;
        let is_data = names::is_project_data(path, self.root());
        if !format::needs_bytes(path, self.options()) {
            Turn::Never
        } else if names::suggests_profile(path) {
            if is_data { Turn::Next } else { Turn::First }
        } else if is_data && !names::suggests_binary(path) {
            Turn::Last
        } else {
            Turn::Next
        }
    }
}

impl Workspace {
    /// Adds a file whose turn is never. Its bytes need not be there.
    pub fn add_by_name(&mut self, side: Side, origin: &Origin) {
        format::open(&origin.file, origin.options(), &mut |opened| self.add_unnamed(side, origin, opened));
    }

    /// Passes over the files whose turn is last, if they are many and could only be set aside. Says
    /// whether it did.
    pub fn pass_over_project_data(&mut self, side: Side, origins: &[Origin]) -> bool {
        let Some(first) = origins.first().filter(|_| origins.len() > DATA_WORTH_LISTING) else {
            return false;
        };
        let stands_above =
            |run: &Applicant| run.standing < Standing::ProjectData && !run.came_in(first.drop, first.root());
        if !self.runs_of(side).any(|run| run.included && run.applicant.as_deref().is_some_and(stands_above)) {
            return false;
        }
        for origin in origins {
            let passed = Passed { reason: Reason::ProjectData, cause: None };
            self.pass_over(side, origin, passed, true);
        }
        true
    }

    /// Passes over a file or folder that the front end could not open.
    pub fn pass_over_unreadable(&mut self, side: Side, origin: &Origin, cause: Problem) {
        self.pass_over(side, origin, Passed { reason: Reason::Unreadable, cause: Some(cause) }, false);
    }

    fn pass_over(&mut self, side: Side, origin: &Origin, passed: Passed, may_be_source: bool) {
        let content = Content::PassedOver { passed, text: may_be_source.then(|| origin.file.clone()) };
        self.add_unnamed(side, origin, Opened { path: origin.file.path.clone(), content: Ok(content) });
    }

    fn add_unnamed(&mut self, side: Side, origin: &Origin, opened: Opened) {
        self.add(side, origin, opened).expect("only a named file or a saved one can fail");
    }
}
