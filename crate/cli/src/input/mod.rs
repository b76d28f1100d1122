//! Everything that enters the command: from arguments to a workspace that can be asked.

mod disk;
mod list;
mod load;
mod outputs;
mod progress;
mod search;
mod sources;
mod sums;
mod walk;

use profscope_core::internal::workspace::Workspace;
use profscope_core::internal::workspace::api::{AnalysisOptions, Side, Target, View};

pub use self::list::{Input, Lister};
pub use self::load::{Loaded, Plan, load};
pub use self::outputs::Outputs;
pub use self::search::Finder;
pub use self::sources::find_sources;
pub use self::sums::Sums;
use crate::failure::Result;
use crate::flags::{AnalysisFlags, Inputs};
use crate::output::messages::{self, Notices};

/// The files of a command that looks at profiles, and the way that it looks at them.
pub struct Viewed {
    pub workspace: &'static mut Workspace,
    pub options: AnalysisOptions,
    pub view: View,
}

impl Viewed {
    /// Prints the notices of what it reads.
    pub fn open(inputs: &Inputs, flags: &AnalysisFlags, plan: Plan) -> Result<Self> {
        // A bad rule is better refused before the reading than after it.
        flags.renames.rules()?;
        let list = |lister: &mut Lister| {
            Ok([lister.list(Side::Baseline, &inputs.base)?, lister.list(Side::Candidate, &inputs.files)?]
                .concat())
        };
        let Loaded { workspace, restored, notices } = load(list, &inputs.read, plan)?;
        notices.print();
        let (saved, view) = restored.map(|restored| (restored.options, restored.view)).unzip();
        let saved = flags.kept(saved);
        let options = flags.over(saved.clone())?;
        if options != flags.over(AnalysisOptions { metric: saved.metric, ..AnalysisOptions::default() })? {
            messages::notice(
                "the saved file's filters apply\nAdd --no-saved-filters to see it without them.",
            );
        }
        report_conflicts(workspace, &options)?;
        warn_of_idle_filters(workspace, &options)?;
        Ok(Self { workspace, options, view: view.unwrap_or_default() })
    }
}

/// A folder may hold profiles of several things. Those without the metric shown are left out.
fn report_conflicts(workspace: &Workspace, options: &AnalysisOptions) -> Result<()> {
    let mut notices = Notices::default();
    for conflict in workspace.conflicts(options) {
        if conflict.is_error {
            return Err(conflict.problem.into());
        }
        notices.add(&conflict.left_out);
    }
    notices.print();
    Ok(())
}

/// A misspelt name would otherwise pass for a function that costs nothing.
fn warn_of_idle_filters(workspace: &mut Workspace, options: &AnalysisOptions) -> Result<()> {
    let unfiltered = AnalysisOptions { filters: Vec::new(), ..options.clone() };
    for filter in &options.filters {
        if let Target::Pattern(pattern) = &filter.target
            && !pattern.is_empty()
            && workspace.find(&unfiltered, pattern)?.is_empty()
        {
            messages::notice(&format!("no function matches the filter `{pattern}`"));
        }
    }
    Ok(())
}
