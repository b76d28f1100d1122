//! The header: what is measured, how much, and what happened.

use super::{CostCell, CostText, Label, Rule, Selection, Subject, Tab};
use crate::base::wire::answers;

answers! {
    pub struct Summary {
        /// Both sides have runs. With `AnalysisOptions::only` set, figures have no comparison all the same.
        pub comparing: bool,
        pub baseline_runs: u32,
        pub candidate_runs: u32,
        pub metric: String,
        /// Those that every included run has.
        pub metrics: Vec<MetricRow>,
        /// Those that any ticked run has. Choosing one shows the runs that have it.
        pub metric_groups: Vec<MetricGroup>,
        /// After filters.
        pub total: CostCell,
        /// `1.35 s → 1.72 s per run (+28%)`, or `1,701 samples`.
        pub headline: String,
        /// `showing 62% of total`, if filters leave something out.
        pub showing: Option<String>,
        /// The text of each of the options's filters, for its chip.
        pub chips: Vec<String>,
        /// How far the verdicts can be trusted.
        pub noise: Option<String>,
        /// Sentences for a strip over the view: a missing binary, a misleading scale.
        pub warnings: Vec<String>,
        /// Trees are unfolded from call edges, and must say "estimated".
        pub estimated: bool,
        pub has_call_counts: bool,
        pub has_lines: bool,
        pub has_inlined: bool,
        pub tabs: Vec<TabState>,
        pub default_tab: Tab,
        /// The highest self cost, or the largest real change.
        pub default_selection: Option<Selection>,
    }

    /// Metrics that the same runs have.
    pub struct MetricGroup {
        /// Those runs: `heap.pprof`, or `heap1.pprof and 4 more`.
        pub runs: String,
        pub metrics: Vec<MetricRow>,
    }

    pub struct MetricRow {
        pub name: String,
        pub title: Option<String>,
        pub unit: String,
    }

    pub struct TabState {
        pub tab: Tab,
        /// Why the data cannot support it.
        pub disabled: Option<String>,
    }

    /// What a comparison shows, in a sentence or two.
    #[derive(Default)]
    pub struct ChangeSummary {
        pub phrases: Vec<TextSpan>,
        /// For each of the options's rules, the number of functions that pair because of it.
        pub rule_pairs: Vec<u32>,
        /// Gone and new functions that look like one renamed.
        pub suggestions: Vec<Suggestion>,
    }

    /// Joined as they are, phrases make the text.
    pub struct TextSpan {
        pub text: String,
        pub link: Option<Selection>,
    }

    pub struct Suggestion {
        pub gone: Subject,
        pub new: Subject,
        pub rule: Rule,
    }

    /// Threads and labels, before any filter.
    pub struct Contexts {
        /// Like-named threads together, most working cost first.
        pub groups: Vec<ThreadGroup>,
        /// The threads that `AnalysisOptions::hide_idle_threads` leaves out.
        pub idle_threads: u32,
        /// By key, then by falling cost; at most some hundred values of a key.
        pub labels: Vec<LabelRow>,
    }

    pub struct ThreadGroup {
        pub name: String,
        pub cost: CostText,
        /// The part of `cost`, 0 to 1, in functions that block.
        pub waiting: f64,
        pub threads: Vec<ThreadRow>,
    }

    pub struct ThreadRow {
        /// For `AnalysisOptions::threads`.
        pub label: String,
        pub text: String,
        pub cost: CostText,
        pub waiting: f64,
        pub idle: bool,
    }

    pub struct LabelRow {
        pub label: Label,
        pub text: String,
        pub cost: CostText,
    }

    pub struct Matches {
        /// `14 matches, 31% of total`; each stack counts once.
        pub text: String,
        /// Heaviest first, for stepping through them; at most a thousand.
        pub functions: Vec<super::FunctionKey>,
    }

    /// Whether something grew by more than a threshold, for a build to fail on.
    pub struct Growth {
        /// `total`, or a function's name.
        pub name: String,
        pub figure: CostCell,
        pub exceeded: bool,
    }
}
