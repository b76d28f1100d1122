//! Everything that enters the command: from arguments to a workspace that can be asked.

mod builds;
mod disk;
mod kernel;
mod list;
mod load;
mod outputs;
mod progress;
mod search;
mod series;
mod sources;
mod sums;
mod walk;

use profscope_core::front_end::{AnalysisOptions, Engine, PairingOptions, Side, Target, View};

pub use self::builds::{Build, Builds};
pub use self::list::{Input, Lister};
pub use self::load::{Loaded, Plan, load};
pub use self::outputs::Outputs;
pub use self::search::Finder;
pub use self::series::read_series;
pub use self::sources::{Wanted, find_sources};
pub use self::sums::Sums;
use crate::failure::Result;
use crate::flags::{AnalysisFlags, Inputs, ReadFlags};
use crate::output::{Notices, advice, messages};

/// The files of a command that looks at profiles, and the way that it looks at them.
pub struct Viewed {
    pub engine: &'static mut Engine,
    pub options: AnalysisOptions,
    pub view: View,
    /// The builds of a saved series, if the plan takes them.
    pub builds: Vec<Build>,
}

impl Viewed {
    /// Prints the notices of what it reads.
    pub fn open(inputs: &Inputs, flags: &AnalysisFlags, plan: Plan) -> Result<Self> {
        let list = |lister: &mut Lister| {
            Ok([
                lister.list(Side::Baseline, &inputs.base)?,
                lister.list(Side::Candidate, &inputs.files)?,
            ]
            .concat())
        };
        Self::of_listed(list, &inputs.read, flags, plan)
    }

    /// The same for the inputs that `list` gives.
    pub fn of_listed(
        list: impl FnOnce(&mut Lister) -> Result<Vec<Input>>,
        read: &ReadFlags,
        flags: &AnalysisFlags,
        plan: Plan,
    ) -> Result<Self> {
        // A bad rule is better refused before the reading than after it.
        flags.renames.rules()?;
        let takes_series = plan.takes_series;
        let plan = if flags.chooses_time() {
            plan.with_times()
        } else {
            plan
        };
        let Loaded {
            engine,
            restored,
            mut builds,
            notices,
        } = load(list, read, plan)?;
        if !takes_series && !std::mem::take(&mut builds).is_empty() {
            messages::notice(
                "the saved file holds a series, of which this takes the two builds that were compared. \
                 `profscope trend` takes all.",
            );
        }
        let (saved, view) = restored.map(|restored| (restored.options, restored.view)).unzip();
        let saved = flags.kept(saved);
        let options = flags.over(saved.clone())?;
        notices.print_briefly(engine, &options);
        if options != flags.over(unfiltered(saved))? {
            messages::notice(
                "the saved file's filters apply. Add --no-saved-filters to see it without them.",
            );
        }
        report_conflicts(engine, &options)?;
        warn_of_recordings(engine, &options);
        warn_of_idle_filters(engine, &options)?;
        Ok(Self {
            engine,
            options,
            view: view.unwrap_or_default(),
            builds: builds.into_iter().map(Build::saved).collect(),
        })
    }
}

/// Only those of `saved` options that every report has, and that leave nothing out.
fn unfiltered(saved: AnalysisOptions) -> AnalysisOptions {
    let pairing = PairingOptions {
        merge_lines: saved.pairing.merge_lines,
        split_generics: saved.pairing.split_generics,
        ..PairingOptions::default()
    };
    AnalysisOptions {
        metric: saved.metric,
        pairing,
        ..AnalysisOptions::default()
    }
}

/// Says what is wrong with the recordings themselves, which holds for whatever is made of them.
pub fn warn_of_recordings(engine: &Engine, options: &AnalysisOptions) {
    for warning in engine.recording_warnings(options) {
        messages::notice(&advice::text_of(&warning));
    }
}

/// A folder may hold profiles of several things. Those without the metric shown are left out.
fn report_conflicts(engine: &Engine, options: &AnalysisOptions) -> Result<()> {
    let mut notices = Notices::default();
    for conflict in engine.conflicts(options) {
        if conflict.is_error {
            return Err(conflict.problem.into());
        }
        notices.add(&conflict.left_out);
    }
    notices.print_briefly(engine, options);
    Ok(())
}

/// A misspelt name would otherwise pass for a function that costs nothing.
fn warn_of_idle_filters(engine: &mut Engine, options: &AnalysisOptions) -> Result<()> {
    let mut unfiltered = options.clone();
    unfiltered.stacks.filters.clear();
    for filter in &options.stacks.filters {
        if let Target::Pattern(pattern) = &filter.target
            && !pattern.is_empty()
            && engine.find(&unfiltered, pattern)?.is_empty()
        {
            messages::notice(&format!("no function matches the filter `{pattern}`"));
        }
    }
    Ok(())
}
