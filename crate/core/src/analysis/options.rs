//! All the choices that change a number, grouped by the stage of the pipeline that each makes stale.

use super::keys::RowKey;
use crate::base::time::TimeRange;
use crate::base::wire::requests;
use crate::workspace::Side;

requests! {
    /// The options of an analysis. They apply to both sides, to every view and to exports.
    #[derive(Default)]
    #[serde(default)]
    pub struct AnalysisOptions {
        /// Which functions are the same.
        #[serde(flatten)]
        pub pairing: PairingOptions,
        /// The name of what to count; the profiles' default if absent.
        pub metric: Option<String>,
        /// Which samples count.
        #[serde(flatten)]
        pub samples: SampleOptions,
        /// How the stacks are reshaped.
        #[serde(flatten)]
        pub stacks: StackOptions,
        /// How the runs of a side become one number.
        pub scale: Scale,
        /// Shows one side of a comparison alone, in place of the change.
        pub only: Option<Side>,
        /// Names keep their parameters and template arguments. This alone changes no number.
        pub full_names: bool,
    }

    /// The options that decide which functions and files are the same.
    #[derive(Default)]
    #[serde(default)]
    pub struct PairingOptions {
        /// Rules that rename, applied in order.
        pub rules: Vec<Rule>,
        /// Pairs functions by their exact names, compiler suffixes and hashes included.
        pub literal: bool,
        /// Makes one function of all instances of a template.
        pub merge_instantiations: bool,
        /// Makes one function `f` of names that spell a line of it, such as `f (a.py:3)` and `f (a.py:4)`. If
        /// absent it is off, and a saved file leaves the choice to the front end that opens it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub merge_lines: Option<bool>,
        /// Makes two functions of `count<u64>` and `count<String>`, which Rust gives one name. If absent it is
        /// off, and a saved file leaves the choice to the front end that opens it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub split_generics: Option<bool>,
    }

    /// The options that decide which samples count.
    #[derive(Default)]
    #[serde(default)]
    pub struct SampleOptions {
        /// The labels of the threads to keep; all if empty.
        pub threads: Vec<String>,
        /// Keeps the threads whose label matches this regular expression.
        pub thread_pattern: Option<String>,
        /// Leaves out the threads that do nothing but wait.
        pub hide_idle_threads: bool,
        /// A sample must have, for each key here, one of that key's values.
        pub labels: Vec<Label>,
        /// Keeps what was recorded in this range. Each run counts from its own earliest sample.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub time: Option<TimeRange>,
        /// Takes the place of `time` in the baseline. If only one side has runs, they serve as both.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub base_time: Option<BaseTime>,
    }

    /// The time that counts in the baseline.
    #[derive(Copy)]
    pub enum BaseTime {
        /// All that lies outside the candidate's range.
        Rest,
        /// A range of its own.
        Range(TimeRange),
    }

    /// The options that reshape stacks.
    #[derive(Default)]
    #[serde(default)]
    pub struct StackOptions {
        /// The user's filters, applied in order.
        pub filters: Vec<Filter>,
        /// Gives the cost of system libraries and the kernel to their callers.
        pub hide_system_code: bool,
        /// Gives the cost of inlined functions to the functions that hold their code.
        pub hide_inlined: bool,
    }

    /// How the runs of a side become one number, in a comparison. A side alone is always summed.
    #[derive(Copy, Default)]
    pub enum Scale {
        /// The mean, so that five runs compare with three.
        #[default]
        PerRun,
        /// The sum of the runs.
        Sum,
        /// The part of the side's total, for recordings of unequal length.
        Share,
    }

    /// A label that the profiler put on samples.
    pub struct Label {
        /// What the label tells, such as `tenant`.
        pub key: String,
        /// What it says of these samples.
        pub value: String,
    }

    /// One step that reshapes the stacks.
    pub struct Filter {
        /// What is done.
        pub action: Action,
        /// The frames that it is done to.
        pub target: Target,
    }

    /// What a filter does with its target.
    #[derive(Copy)]
    pub enum Action {
        /// Keeps the stacks through the target, rooted there.
        Focus,
        /// Gives the target's cost to its caller.
        Hide,
        /// Removes the stacks through the target.
        Drop,
        /// Gives the target the cost of its callees.
        Collapse,
        /// Makes consecutive frames of the target one frame: for a whole binary or package.
        Squash,
        /// Makes the target's recursive calls one frame.
        FoldRecursion,
    }

    /// The frames that a filter acts on.
    pub enum Target {
        /// Those that a row of the table of functions stands for.
        Row(RowKey),
        /// Those of the functions with this name, or else that match it; the empty pattern matches all.
        Pattern(String),
        /// Those of a package, by the key that the flame graph's legend has for it.
        Package(String),
    }

    /// A rule that renames functions or files, so that they pair.
    pub struct Rule {
        /// Which names it applies to.
        pub renames: Renames,
        /// A substitution as Perl writes it: `s/PATTERN/REPLACEMENT/FLAGS`.
        pub expression: String,
    }

    /// The names that a rule applies to.
    #[derive(Copy)]
    pub enum Renames {
        /// The names of functions.
        Functions,
        /// The paths of source files.
        Files,
    }
}

impl AnalysisOptions {
    /// Whether any sample is left out, or any stack reshaped.
    pub fn is_filtered(&self) -> bool {
        self.samples.chooses() || self.stacks.reshapes()
    }
}

impl Scale {
    /// The scale that holds, given whether there are two sides to compare.
    pub(crate) fn applied(self, compares: bool) -> Self {
        if compares { self } else { Self::Sum }
    }
}

impl SampleOptions {
    /// Whether these options ask for less than all samples.
    pub fn chooses(&self) -> bool {
        *self != Self::default()
    }

    /// Whether these options ask for a range of time on either side.
    pub fn chooses_time(&self) -> bool {
        self.time.is_some() || self.base_time.is_some()
    }

    /// The same threads and labels, over the whole length of the runs.
    pub fn at_any_time(&self) -> Self {
        Self {
            time: None,
            base_time: None,
            ..self.clone()
        }
    }
}

impl StackOptions {
    /// Whether these options ask for any change to the stacks.
    pub fn reshapes(&self) -> bool {
        *self != Self::default()
    }
}
