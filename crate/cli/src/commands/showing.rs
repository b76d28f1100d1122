//! What `open` and `convert` share: the files, the view that the flags describe, and what a report says.

use clap::Args;
use profscope_core::front_end::{AnalysisOptions, Cover, Engine, ExportQuery};

use crate::failure::Result;
use crate::flags::{AnalysisFlags, Inputs, ReportFlags, ScaleFlag, ViewFlags, for_the_page};
use crate::input::{Plan, Viewed};

/// The arguments of a command that writes out a view.
#[derive(Args)]
pub struct Showing {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    scale: ScaleFlag,
    #[command(flatten)]
    pub report: ReportFlags,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    options: AnalysisFlags,
}

/// The files, read, and how they are to be shown.
pub struct Shown {
    pub engine: &'static mut Engine,
    pub options: AnalysisOptions,
    /// It has the view and the cover.
    pub query: ExportQuery,
}

impl Showing {
    /// Reads the files. `is_report` says that the page is going to show them.
    pub fn read(&self, plan: Plan, is_report: bool) -> Result<Shown> {
        let hides_names = plan.writes.is_some_and(|flags| flags.hide_names);
        let plan = if self.view.needs_times() {
            plan.with_times()
        } else {
            plan
        };
        let Viewed {
            engine,
            mut options,
            view,
        } = Viewed::open(&self.inputs, &self.options, plan)?;
        options.scale = self.scale.or(options.scale);
        if is_report {
            for_the_page(&mut options);
            // What the page could not show is better refused here than in front of the reader.
            engine.summary(&options)?;
        }
        // The title of a report that is read may well have a name in it.
        let saved_cover = if hides_names {
            Cover::default()
        } else {
            engine.workspace.cover()
        };
        let query = ExportQuery {
            view: self.view.over(view, engine, &options)?,
            cover: self.report.cover_over(saved_cover),
            ..ExportQuery::default()
        };
        Ok(Shown {
            engine,
            options,
            query,
        })
    }
}
