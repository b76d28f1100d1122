//! What the author of a report says about it: a title, a note, and a name for each build.

use super::run::RunCover;
use super::side::Side;
use super::state::Workspace;
use crate::base::wire::requests;

requests! {
    /// What a report tells its reader. Any part may be empty.
    #[derive(Default)]
    pub struct Cover {
        /// What the report is about, in one line.
        pub title: String,
        /// What else the reader should know.
        pub note: String,
        /// The name of the baseline's build, such as its commit.
        pub baseline_name: String,
        /// The name of the candidate's build.
        pub candidate_name: String,
    }
}

impl Workspace {
    /// What was said of the runs that are open. Each part holds only while it is true of all its runs, so a
    /// build that gains a run from elsewhere loses its name.
    pub fn cover(&self) -> Cover {
        let agreed = |side: Option<Side>, part: fn(&RunCover) -> &String| {
            let runs = self
                .admitted()
                .filter(|(its, _)| side.is_none_or(|side| side == *its));
            let mut parts = runs.map(|(_, run)| run.left_behind.cover.as_deref().map(part));
            let first = parts.next().flatten();
            first
                .filter(|_| parts.all(|other| other == first))
                .cloned()
                .unwrap_or_default()
        };
        Cover {
            title: agreed(None, |cover| &cover.title),
            note: agreed(None, |cover| &cover.note),
            baseline_name: agreed(Some(Side::Baseline), |cover| &cover.build_name),
            candidate_name: agreed(Some(Side::Candidate), |cover| &cover.build_name),
        }
    }

    /// Whether every run came out of a saved file, whose reader may have no other file to give.
    pub(crate) fn is_report(&self) -> bool {
        self.admitted().next().is_some() && self.admitted().all(|(_, run)| run.is_restored)
    }
}
