//! A changed copy of what is open, which an export is made from in its place.

use crate::analysis::options::AnalysisOptions;
use crate::analysis::pipeline::Pipeline;
use crate::base::problem::Result;
use crate::view::context::ViewContext;
use crate::view::state::View;
use crate::workspace::Workspace;

/// Runs, with the options to look at them through.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub workspace: &'a Workspace,
    /// It has followed `workspace`.
    pub pipeline: &'a Pipeline,
    pub options: &'a AnalysisOptions,
}

/// Copies of the runs with names hidden or with filtered costs left out, which show the same numbers.
pub struct Derived {
    pub workspace: Workspace,
    pub pipeline: Pipeline,
    pub options: AnalysisOptions,
    pub view: View,
}

impl<'a> Shown<'a> {
    /// What the views of these runs are made from.
    pub fn context(self) -> Result<ViewContext<'a>> {
        ViewContext::new(self.workspace, self.pipeline, self.options)
    }
}

impl Derived {
    pub fn shown(&self) -> Shown<'_> {
        Shown {
            workspace: &self.workspace,
            pipeline: &self.pipeline,
            options: &self.options,
        }
    }
}
