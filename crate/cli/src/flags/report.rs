//! The flags that say what a report tells its reader, and which page it is made of.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use profscope_core::front_end::Cover;

/// The heading of these flags in the help.
pub const REPORT: &str = "Report";

/// The flags of a command that writes a report.
#[derive(Args)]
pub struct ReportFlags {
    /// The report's title
    #[arg(long, value_name = "TEXT", help_heading = REPORT)]
    title: Option<String>,
    /// A note for its reader
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = REPORT)]
    note: Option<String>,
    /// The name of the baseline's build, such as its commit
    #[arg(long, value_name = "NAME", help_heading = REPORT)]
    base_name: Option<String>,
    /// The name of the candidate's build, or of the only one
    #[arg(long, value_name = "NAME", help_heading = REPORT)]
    candidate_name: Option<String>,
    /// Make the report of this saved copy of the page, and not of the one inside the command
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = REPORT)]
    pub page: Option<PathBuf>,
}

impl ReportFlags {
    /// Each flag that was given replaces its counterpart in `saved`.
    pub fn cover_over(&self, saved: Cover) -> Cover {
        Cover {
            title: self.title.clone().unwrap_or(saved.title),
            note: self.note.clone().unwrap_or(saved.note),
            baseline_name: self.base_name.clone().unwrap_or(saved.baseline_name),
            candidate_name: self.candidate_name.clone().unwrap_or(saved.candidate_name),
        }
    }
}
