//! What is asked of a series, and what it answers.

use crate::analysis::keys::Selection;
use crate::analysis::pairing::search::Search;
use crate::base::wire::{answers, requests};
use crate::view::advice::Advice;
use crate::view::cautions::quiet_note;
use crate::view::cells::{CostCell, CostText};
use crate::view::functions::Recorded;
use crate::view::labels::{Subject, titled};
use crate::view::window::Window;

requests! {
    /// Asks for the trend of a series.
    #[derive(Default)]
    #[serde(default)]
    pub struct TrendQuery {
        /// The names of the builds to look at, the oldest first. If absent, all in the order that they were read.
        pub order: Option<Vec<String>>,
        /// Keeps the rows that match.
        pub search: Search,
        /// Lists the functions that have not changed too, after those that have.
        pub with_steady: bool,
        /// The rows that are wanted.
        pub window: Window,
    }

    /// Two builds of a series to compare, by their names.
    pub struct BuildPair {
        /// The earlier one.
        pub baseline: String,
        /// The later one.
        pub candidate: String,
    }
}

answers! {
    /// What changed along a series. Every cost is a mean per run.
    pub struct Trend {
        /// The name of the metric.
        pub metric: String,
        /// What it counts in: `nanoseconds`, `bytes`, `count`.
        pub unit: String,
        /// The first total and the last: `12 builds: 1.35 s → 1.72 s per run (+28%)`.
        pub headline: String,
        /// How the options narrow the numbers.
        pub remarks: Vec<String>,
        /// The answer in sentences, in pieces that make the text when they are joined as they are.
        pub story: Vec<TrendPhrase>,
        /// How far the changes can be trusted.
        pub noise: String,
        /// What must be known before they are.
        pub warnings: Vec<Advice>,
        /// The builds, the oldest first.
        pub builds: Vec<TrendBuild>,
        /// Round totals on the axis that the levels of the builds and their runs are measured on.
        pub marks: Vec<TrendMark>,
        /// The total in each build, as a row's sparks are.
        pub sparks: Vec<f32>,
        /// The same in a line of bar characters.
        pub spark_text: String,
        /// The real changes of the total.
        pub total_changes: Vec<TrendChange>,
        /// The rows in the window: the functions with the largest change first.
        pub rows: Vec<TrendRow>,
        /// How many rows there are in all.
        pub row_count: u32,
        /// How many of the functions that match have not really changed.
        pub steady_count: u32,
        /// The comparison to look at first: that of the largest change, or else of the last two builds.
        pub first_look: TrendLink,
    }

    /// A piece of a sentence.
    pub struct TrendPhrase {
        /// The words, safe to show.
        pub text: String,
        /// The comparison that shows what the words name, if they name a build or a function.
        pub link: Option<TrendLink>,
    }

    /// The way from a trend to a comparison.
    pub struct TrendLink {
        /// The builds to compare.
        pub builds: BuildPair,
        /// What to select there.
        pub selection: Option<Selection>,
    }

    /// One build of the series.
    pub struct TrendBuild {
        /// Its name as it was given.
        pub name: String,
        /// That name, safe to show.
        pub label: String,
        /// The mean of its runs.
        pub total: CostText,
        /// How high on the axis the level lies that it shares with the builds around it, 0 to 1.
        pub level: f32,
        /// Its runs.
        pub runs: Vec<TrendDot>,
    }

    /// One run of a build.
    pub struct TrendDot {
        /// The name of its file, and its total.
        pub text: String,
        /// How high the total lies on the axis, 0 to 1.
        pub height: f32,
    }

    /// A round total on the axis.
    pub struct TrendMark {
        /// The total.
        pub text: String,
        /// How high it lies, 0 to 1.
        pub height: f32,
    }

    /// One function along the series.
    pub struct TrendRow {
        /// The function.
        pub subject: Subject,
        /// Its names for a program to read.
        pub recorded: Recorded,
        /// Its self cost in the last build.
        pub last: CostText,
        /// Its self cost in each build with the machine's drift taken out, from 0 for a low one to 1 for the highest.
        pub sparks: Vec<f32>,
        /// The same in a line of bar characters.
        pub spark_text: String,
        /// Its real changes, in the order of the builds.
        pub changes: Vec<TrendChange>,
        /// The comparison of the first build with the last, for this function.
        pub link: TrendLink,
    }

    /// A step, or creep over several builds.
    pub struct TrendChange {
        /// The first build that has it, or some of it, counted from 0.
        pub build: u32,
        /// The first build that has all of it. Only for creep is that a later one.
        pub last_build: u32,
        /// The earliest build that may well be the first to have it.
        pub earliest: u32,
        /// The latest such build.
        pub latest: u32,
        /// The name of its build, or for creep those of the first and the last.
        pub place: String,
        /// What else there is to say: that it is creep, or which other builds it may be in.
        pub note: Option<String>,
        /// The cost before it and after it, over all the runs up to the changes on either side.
        pub cost: CostCell,
        /// The comparison that shows it.
        pub link: TrendLink,
    }
}

impl Trend {
    /// The headline, and the metric where its unit does not name that.
    pub fn title(&self) -> String {
        titled(&self.metric, &self.headline)
    }

    /// How many functions are left out of a table of changes, if any are.
    pub fn steady_note(&self) -> Option<String> {
        quiet_note(self.steady_count)
    }
}
