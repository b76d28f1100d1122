//! The files of a folder that the page does not open. A browser takes most of a millisecond for each.

use super::origin::{Origin, Standing};
use super::panel::FEW_DATA_FILES;
use crate::base::problem::Problem;
use crate::format::{self, Content, Opened, Passed, Reason};
use crate::workspace::side::Side;
use crate::workspace::state::Workspace;

impl Workspace {
    /// Adds a file whose turn is never. Its bytes need not be there.
    pub fn add_by_name(&mut self, side: Side, origin: &Origin) {
        format::open(&origin.file, origin.options(), &mut |opened| {
            self.add_unnamed(side, origin, opened)
        });
    }

    /// Passes over the files whose turn is last, if they are many and there is a better profile than they
    /// could hold. Says whether it did.
    pub fn pass_over_project_data(&mut self, side: Side, origins: &[Origin]) -> bool {
        let has_better = self.builds[side]
            .runs
            .iter()
            .any(|run| run.included && run.standing() < Standing::ProjectData);
        if origins.len() <= FEW_DATA_FILES || !has_better {
            return false;
        }
        for origin in origins {
            let passed = Passed {
                reason: Reason::ProjectData,
                cause: None,
            };
            self.pass_over(side, origin, passed, true);
        }
        true
    }

    /// Passes over a file or folder that the front end could not open.
    pub fn pass_over_unreadable(&mut self, side: Side, origin: &Origin, cause: Problem) {
        self.pass_over(
            side,
            origin,
            Passed {
                reason: Reason::Unreadable,
                cause: Some(cause),
            },
            false,
        );
    }

    fn pass_over(&mut self, side: Side, origin: &Origin, passed: Passed, may_be_source: bool) {
        let content = Content::PassedOver {
            passed,
            text: may_be_source.then(|| origin.file.clone()),
        };
        self.add_unnamed(
            side,
            origin,
            Opened {
                path: origin.file.path.clone(),
                content: Ok(content),
            },
        );
    }

    fn add_unnamed(&mut self, side: Side, origin: &Origin, opened: Opened) {
        self.add(side, origin, opened)
            .expect("only a named file or a saved one can fail");
    }
}
