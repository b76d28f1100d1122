//! The order in which the page looks into a folder. A browser takes most of a millisecond to open a file.

use hashbrown::HashMap;

use super::{Origin, Standing};
use crate::format::{self, Content, Opened, Passed, ReadOptions, Reason};
use crate::input::names;
use crate::problem::Problem;
use crate::workspace::Workspace;
use crate::workspace::api::Side;

/// Up to this many files of a folder's last turn are all looked into.
const FEW_DATA_FILES: usize = 300;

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
        self.0.get(&(drop, root.into())).is_some_and(|&count| count > FEW_DATA_FILES)
    }
}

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
        self.turn_of(&self.file.path)
    }

    /// `path` is that of this file, or of a member of it.
    pub(super) fn turn_of(&self, path: &str) -> Turn {
        let is_data = names::is_project_data(path, self.root());
        if !format::needs_bytes(path, ReadOptions { folder: Some(self.root()), ..self.options() }) {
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

    /// Passes over the files whose turn is last, if they are many and there is a better profile than they
    /// could hold. Says whether it did.
    pub fn pass_over_project_data(&mut self, side: Side, origins: &[Origin]) -> bool {
        let has_better = self.runs_of(side).any(|run| run.included && run.standing() < Standing::ProjectData);
        if origins.len() <= FEW_DATA_FILES || !has_better {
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
