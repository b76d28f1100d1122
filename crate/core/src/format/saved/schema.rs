//! The records of the saved format, as Protocol Buffers messages.
//!
//! Files that users keep depend on every number here. A field may be added where a reader that skips it
//! still shows the right costs; any other change takes a new version, and the earlier ones stay readable.

use serde::{Deserialize, Serialize};

use crate::base::limits;

/// The field number that a record has in the stream. Tables belong to the `Run` before them, may come
/// in several pieces, and refer only to rows that came earlier.
pub mod kind {
    pub const RUN: u64 = 1;
    /// Bare UTF-8. String 0 is the empty one, and is not written.
    pub const STRING: u64 = 2;
    pub const MODULE: u64 = 3;
    pub const FUNCTIONS: u64 = 4;
    pub const FRAMES: u64 = 5;
    pub const STACKS: u64 = 6;
    pub const CONTEXT: u64 = 7;
    pub const SAMPLES: u64 = 8;
    pub const POSITIONS: u64 = 9;
    pub const CALLS: u64 = 10;
    pub const LOCATIONS: u64 = 11;
    pub const BRANCHES: u64 = 12;
    pub const RANGES: u64 = 13;
    pub const SOURCE: u64 = 14;
    /// It is there since version 2.
    pub const LINE_ROWS: u64 = 16;
    /// It is there since version 2, and belongs to the run before it.
    pub const TIMES: u64 = 17;
    /// These three are there since version 2.
    pub const COVER: u64 = 18;
    pub const BINARY: u64 = 19;
    /// It belongs to the binary before it.
    pub const CODE: u64 = 20;
    /// It is there since version 2, and belongs to the run before it.
    pub const SNAPSHOT: u64 = 24;
    /// The name of a build of a series, in bare UTF-8. It is there since version 2, as is the next.
    pub const BUILD: u64 = 25;
    /// The next bytes of the saved file that holds the build named before it.
    pub const BUILD_BYTES: u64 = 26;
    /// The last record.
    pub const STATE: u64 = 15;
}

/// Text takes no more memory than it has bytes, whereas a table takes many times that.
pub fn size_limit(kind: u64) -> usize {
    match kind {
        kind::STRING | kind::SOURCE => limits::SAVED_TEXT_BYTES,
        _ => limits::SAVED_RECORD_BYTES,
    }
}

macro_rules! messages {
    ($($message:item)*) => { $(#[derive(Clone, PartialEq, prost::Message, Serialize, Deserialize)] $message)* };
}

messages! {
    /// The start of a run: its header, metrics and notices. Its tables follow.
    pub struct Run {
        #[prost(message, required, tag = 1)] pub standing: Standing,
        #[prost(string, tag = 2)] pub format: String,
        #[prost(string, optional, tag = 3)] pub command: Option<String>,
        #[prost(string, repeated, tag = 4)] pub descriptions: Vec<String>,
        #[prost(uint64, optional, tag = 5)] pub period_nanoseconds: Option<u64>,
        #[prost(uint64, optional, tag = 6)] pub duration_nanoseconds: Option<u64>,
        #[prost(uint64, tag = 7)] pub lost_samples: u64,
        #[prost(bool, tag = 8)] pub wall_clock: bool,
        #[prost(message, repeated, tag = 9)] pub metrics: Vec<Metric>,
        #[prost(uint32, tag = 10)] pub default_metric: u32,
        #[prost(message, repeated, tag = 11)] pub notices: Vec<Notice>,
        /// Only in a run that was saved while it was still being resolved.
        #[prost(message, repeated, tag = 12)] pub trims: Vec<Trim>,
        #[prost(message, optional, tag = 13)] pub quality: Option<Quality>,
        #[prost(message, optional, tag = 14)] pub kernel_anchor: Option<KernelAnchor>,
        /// Only in a run that has times.
        #[prost(message, optional, tag = 20)] pub clock: Option<Clock>,
        /// The start and the end of the program's code, in a run that still waits for its program.
        #[prost(uint64, repeated, tag = 24)] pub program_code: Vec<u64>,
    }

    /// The time that a run covers, in nanoseconds.
    pub struct Clock {
        /// Its earliest sample. It is less than a tick, since only the edges of the ticks depend on it.
        #[prost(uint64, tag = 1)] pub start: u64,
        #[prost(uint64, tag = 2)] pub length: u64,
        /// The resolution of its times, which is a power of two.
        #[prost(uint64, tag = 3)] pub tick: u64,
        /// What it counts: 0 nanoseconds, 1 instructions, 2 bytes.
        #[prost(uint32, tag = 4)] pub unit: u32,
        /// A range takes an interval whole, if it has the interval's end.
        #[prost(bool, tag = 8)] pub has_whole_intervals: bool,
    }

    /// How many of a run's samples mislead.
    pub struct Quality {
        #[prost(uint64, tag = 1)] pub samples: u64,
        #[prost(uint64, tag = 2)] pub broken_stacks: u64,
        #[prost(uint64, tag = 3)] pub cut_stacks: u64,
        #[prost(uint32, optional, tag = 4)] pub depth_limit: Option<u32>,
        #[prost(string, tag = 5)] pub depth_remedy: String,
        #[prost(string, repeated, tag = 6)] pub events: Vec<String>,
    }

    /// Where one symbol of the kernel lay.
    pub struct KernelAnchor {
        #[prost(string, tag = 1)] pub symbol: String,
        #[prost(uint64, tag = 2)] pub address: u64,
    }

    /// A run's place on the shelf.
    pub struct Standing {
        #[prost(string, tag = 1)] pub path: String,
        #[prost(bool, tag = 2)] pub baseline: bool,
        #[prost(bool, tag = 3)] pub unchecked: bool,
        /// This many of its last notices are about binaries, and lapse when it is resolved again.
        #[prost(uint32, tag = 4)] pub binary_notices: u32,
        /// For each metric, the cost that filters took out before saving. It is there since version 2.
        #[prost(sint64, repeated, tag = 5)] pub filtered_costs: Vec<i64>,
    }

    /// What one column of costs counts.
    pub struct Metric {
        #[prost(string, tag = 1)] pub name: String,
        #[prost(string, optional, tag = 2)] pub title: Option<String>,
        #[prost(string, tag = 3)] pub unit: String,
        #[prost(uint32, tag = 4)] pub decimals: u32,
        /// 0 unknown, 1 exact, 2 one unit a sample, 3 the weight of `samples` samples.
        #[prost(uint32, tag = 5)] pub certainty: u32,
        #[prost(uint64, tag = 6)] pub samples: u64,
        #[prost(bool, tag = 7)] pub snapshot: bool,
        #[prost(string, optional, tag = 8)] pub formula: Option<String>,
        #[prost(bool, tag = 12)] pub is_unit_stated: bool,
        /// The totals of a call graph are 0 measured, 1 stated, 2 shared by counts.
        #[prost(uint32, tag = 13)] pub totals: u32,
    }

    /// A problem that was found while a run was read.
    pub struct Notice {
        #[prost(string, tag = 1)] pub what: String,
        #[prost(bool, tag = 2)] pub truncated: bool,
        #[prost(string, optional, tag = 3)] pub file: Option<String>,
        #[prost(uint64, optional, tag = 4)] pub line: Option<u64>,
        #[prost(uint64, optional, tag = 5)] pub byte: Option<u64>,
        #[prost(string, repeated, tag = 6)] pub examples: Vec<String>,
        #[prost(string, optional, tag = 7)] pub remedy: Option<String>,
        #[prost(bool, tag = 8)] pub of_binary: bool,
        #[prost(bool, tag = 14)] pub lacks_program: bool,
    }

    /// Frames that are to be dropped once they have names.
    pub struct Trim {
        /// 0 by the patterns, 1 the signal trampoline, 2 the allocator, 3 skid.
        #[prost(uint32, tag = 1)] pub kind: u32,
        #[prost(string, tag = 2)] pub drop: String,
        #[prost(string, tag = 3)] pub keep: String,
    }

    /// An executable or a library, and what was found for it.
    pub struct Module {
        #[prost(string, tag = 1)] pub path: String,
        #[prost(string, tag = 2)] pub build_id: String,
        /// 0 no binary, 1 `file` was another build, 2 `file` named its frames.
        #[prost(uint32, tag = 3)] pub symbols: u32,
        #[prost(string, tag = 4)] pub file: String,
        #[prost(string, tag = 5)] pub file_build_id: String,
        #[prost(bool, tag = 6)] pub has_lines: bool,
        #[prost(bool, tag = 7)] pub matched_by_name: bool,
        #[prost(bool, tag = 8)] pub fits: bool,
    }

    // In the tables, a reference that may be absent is the row's index plus one, or 0.

    /// Rows of the table of functions, as columns.
    pub struct Functions {
        #[prost(uint32, repeated, tag = 1)] pub name: Vec<u32>,
        #[prost(uint32, repeated, tag = 2)] pub linkage_name: Vec<u32>,
        #[prost(uint32, repeated, tag = 3)] pub file: Vec<u32>,
        #[prost(uint32, repeated, tag = 4)] pub module: Vec<u32>,
        #[prost(bool, repeated, tag = 5)] pub unresolved: Vec<bool>,
        /// It is there since version 2.
        #[prost(uint32, repeated, tag = 6)] pub recursion_level: Vec<u32>,
        /// Where each function starts, since version 2. Both lists are empty if that is known of none.
        #[prost(uint32, repeated, tag = 7)] pub start_line: Vec<u32>,
        #[prost(uint32, repeated, tag = 8)] pub start_column: Vec<u32>,
        /// It is there since version 2.
        #[prost(uint32, repeated, tag = 9)] pub type_arguments: Vec<u32>,
        /// The stated totals of the first functions, since version 2.
        #[prost(sint64, repeated, tag = 14)] pub total: Vec<i64>,
    }

    /// Rows of the table of frames, as columns.
    pub struct Frames {
        #[prost(uint32, repeated, tag = 1)] pub function: Vec<u32>,
        #[prost(uint32, repeated, tag = 2)] pub file: Vec<u32>,
        #[prost(uint32, repeated, tag = 3)] pub line: Vec<u32>,
        #[prost(message, required, tag = 4)] pub address: Addresses,
        #[prost(bool, repeated, tag = 5)] pub inlined: Vec<bool>,
    }

    /// A column of addresses, each with its kind.
    pub struct Addresses {
        /// 0 none, 1 a file offset, 2 a virtual address, and since version 2: 3 a relative one.
        #[prost(uint32, repeated, tag = 1)] pub kind: Vec<u32>,
        #[prost(uint64, repeated, tag = 2)] pub number: Vec<u64>,
    }

    /// Rows of the prefix tree of stacks, as columns.
    pub struct Stacks {
        /// How many rows back the caller is; 0 for a root.
        #[prost(uint32, repeated, tag = 1)] pub parent_distance: Vec<u32>,
        #[prost(uint32, repeated, tag = 2)] pub frame: Vec<u32>,
    }

    /// A thread and its labels.
    pub struct Context {
        #[prost(uint32, tag = 1)] pub thread: u32,
        #[prost(uint32, repeated, tag = 2)] pub label_key: Vec<u32>,
        #[prost(uint32, repeated, tag = 3)] pub label_value: Vec<u32>,
    }

    /// Rows of the table of samples, as columns.
    pub struct Samples {
        /// The stack's index less that of the row before in this record.
        #[prost(sint64, repeated, tag = 1)] pub stack_step: Vec<i64>,
        #[prost(uint32, repeated, tag = 2)] pub context: Vec<u32>,
        /// Row by row, one for each metric.
        #[prost(sint64, repeated, tag = 3)] pub costs: Vec<i64>,
        /// The metrics whose costs have sampling variances.
        #[prost(uint32, repeated, tag = 10)] pub variance_metric: Vec<u32>,
        /// Row by row, one for each of those metrics.
        #[prost(double, repeated, tag = 11)] pub variances: Vec<f64>,
    }

    /// Rows of a run's timeline, as columns. A sample's rows add up to at most its costs.
    pub struct Times {
        /// The start less that of the row before in this record; for the first, less that of the run.
        #[prost(uint64, repeated, tag = 1)] pub start_step: Vec<u64>,
        /// The length of an interval, or 0 for a moment.
        #[prost(uint64, repeated, tag = 2)] pub length: Vec<u64>,
        #[prost(uint32, repeated, tag = 3)] pub sample: Vec<u32>,
        /// Row by row, one for each metric.
        #[prost(uint64, repeated, tag = 4)] pub costs: Vec<u64>,
    }

    /// The memory in use at one time. Those of a metric come together, and in the order of time.
    pub struct Snapshot {
        #[prost(uint32, tag = 1)] pub metric: u32,
        /// By how much each sample has grown since the last snapshot with stacks, as columns.
        #[prost(uint32, repeated, tag = 2)] pub sample: Vec<u32>,
        #[prost(sint64, repeated, tag = 3)] pub change: Vec<i64>,
        /// The size of the whole heap. A record without one only holds changes for the next.
        #[prost(uint64, optional, tag = 4)] pub total: Option<u64>,
        /// Its start less that of the run.
        #[prost(uint64, tag = 5)] pub start: u64,
        #[prost(uint64, tag = 6)] pub length: u64,
        #[prost(bool, tag = 7)] pub has_stacks: bool,
        #[prost(bool, tag = 8)] pub is_peak: bool,
    }

    /// How samples divide among lines and instructions. A sample's rows add up to its costs.
    pub struct Positions {
        #[prost(uint32, repeated, tag = 1)] pub sample: Vec<u32>,
        /// Like `Samples::stack_step`. A line or an address of 0 is none.
        #[prost(sint64, repeated, tag = 2)] pub line_step: Vec<i64>,
        #[prost(sint64, repeated, tag = 3)] pub address_step: Vec<i64>,
        #[prost(sint64, repeated, tag = 4)] pub costs: Vec<i64>,
    }

    /// Rows of the table of a call graph's calls, as columns.
    pub struct Calls {
        #[prost(uint32, repeated, tag = 1)] pub site: Vec<u32>,
        #[prost(uint32, repeated, tag = 2)] pub callee: Vec<u32>,
        #[prost(uint32, repeated, tag = 3)] pub context: Vec<u32>,
        #[prost(uint64, repeated, tag = 4)] pub count: Vec<u64>,
        #[prost(sint64, repeated, tag = 5)] pub costs: Vec<i64>,
    }

    /// The places that a branch trace refers to, as columns.
    pub struct Locations {
        #[prost(uint64, repeated, tag = 1)] pub address: Vec<u64>,
        #[prost(uint32, repeated, tag = 2)] pub module: Vec<u32>,
        #[prost(message, required, tag = 3)] pub place: Addresses,
        #[prost(uint32, repeated, tag = 4)] pub frame: Vec<u32>,
        #[prost(bool, repeated, tag = 5)] pub is_call_or_return: Vec<bool>,
    }

    /// Branches or ranges of a branch trace, as columns.
    pub struct Spans {
        #[prost(uint32, repeated, tag = 1)] pub from: Vec<u32>,
        #[prost(uint32, repeated, tag = 2)] pub to: Vec<u32>,
        #[prost(uint32, repeated, tag = 3)] pub leaf: Vec<u32>,
        /// Row by row: taken, mispredicted, cycles, and the records that have cycles.
        #[prost(sint64, repeated, tag = 4)] pub counts: Vec<i64>,
    }

    /// The text of one source file.
    pub struct Source {
        #[prost(string, tag = 1)] pub path: String,
        #[prost(bool, tag = 2)] pub baseline: bool,
        /// Since version 2, a line that was left out is the one character U+001A.
        #[prost(string, tag = 3)] pub text: String,
        /// It serves only the recorded path that equals its own. It is there since version 2.
        #[prost(bool, tag = 4)] pub is_exact: bool,
        /// Why it may not be the version that was profiled, as a sentence. It is there since version 2.
        #[prost(string, optional, tag = 5)] pub doubt: Option<String>,
    }

    /// What the author of the file says about it.
    pub struct Cover {
        #[prost(string, tag = 1)] pub title: String,
        #[prost(string, tag = 2)] pub note: String,
        #[prost(string, tag = 3)] pub baseline_name: String,
        #[prost(string, tag = 4)] pub candidate_name: String,
    }

    /// A binary, some of whose functions follow.
    pub struct Binary {
        #[prost(string, tag = 1)] pub path: String,
        #[prost(message, repeated, tag = 2)] pub serves: Vec<ServedModule>,
    }

    /// A module of the run with the index `run`.
    pub struct ServedModule {
        #[prost(uint32, tag = 1)] pub run: u32,
        #[prost(string, tag = 2)] pub path: String,
        #[prost(string, tag = 3)] pub build_id: String,
    }

    /// The machine code of one function.
    pub struct Code {
        #[prost(string, tag = 1)] pub name: String,
        /// `x86-64`, `x86` or `aarch64`.
        #[prost(string, tag = 2)] pub architecture: String,
        /// The address of its first byte, and that byte's offset in the binary's file.
        #[prost(uint64, tag = 3)] pub start: u64,
        #[prost(uint64, tag = 4)] pub offset: u64,
        #[prost(bytes, tag = 5)] pub bytes: Vec<u8>,
        #[prost(string, repeated, tag = 6)] pub files: Vec<String>,
        /// Where the source line changes, as columns: the bytes since the last change, an index into
        /// `files`, and the line.
        #[prost(uint64, repeated, tag = 7)] pub line_step: Vec<u64>,
        #[prost(uint32, repeated, tag = 8)] pub line_file: Vec<u32>,
        #[prost(uint32, repeated, tag = 9)] pub line: Vec<u32>,
        /// The functions that it calls or jumps out to, as columns, by rising address.
        #[prost(uint64, repeated, tag = 10)] pub callee_address: Vec<u64>,
        #[prost(string, repeated, tag = 11)] pub callee_name: Vec<String>,
        /// The address from which the binary's relative addresses count.
        #[prost(uint64, tag = 12)] pub base: u64,
    }

    /// Where the lines of one side's version of a file lie, when both versions are aligned. Lines in one
    /// row pair. It tells nothing of their text.
    pub struct LineRows {
        #[prost(string, tag = 1)] pub path: String,
        #[prost(bool, tag = 2)] pub baseline: bool,
        /// For each line, its row less that of the line before.
        #[prost(uint32, repeated, tag = 3)] pub steps: Vec<u32>,
        /// The lines that ran in functions whose text differs between the builds.
        #[prost(uint32, repeated, tag = 4)] pub edited: Vec<u32>,
    }

    /// The options and the view. A choice is a word; a function is an index into `functions` plus one, or
    /// 0 for one that no run has.
    pub struct State {
        #[prost(message, repeated, tag = 1)] pub functions: Vec<FunctionRow>,
        #[prost(message, required, tag = 2)] pub options: Options,
        #[prost(message, required, tag = 3)] pub view: View,
    }

    /// A function, by where one run has it. That holds however functions come to be paired or keyed.
    pub struct FunctionRow {
        #[prost(uint32, tag = 1)] pub run: u32,
        #[prost(uint32, tag = 2)] pub function: u32,
    }

    /// The options of the analysis.
    pub struct Options {
        #[prost(string, optional, tag = 1)] pub metric: Option<String>,
        #[prost(string, repeated, tag = 2)] pub threads: Vec<String>,
        #[prost(string, optional, tag = 3)] pub thread_pattern: Option<String>,
        #[prost(bool, tag = 4)] pub hide_idle_threads: bool,
        #[prost(message, repeated, tag = 5)] pub labels: Vec<Pair>,
        #[prost(message, repeated, tag = 6)] pub filters: Vec<Filter>,
        #[prost(bool, tag = 7)] pub hide_system_code: bool,
        #[prost(bool, tag = 8)] pub hide_inlined: bool,
        #[prost(bool, tag = 9)] pub merge_instantiations: bool,
        /// What each renames, and its expression.
        #[prost(message, repeated, tag = 10)] pub rules: Vec<Pair>,
        #[prost(bool, tag = 11)] pub literal: bool,
        #[prost(string, tag = 12)] pub scale: String,
        #[prost(string, optional, tag = 13)] pub only: Option<String>,
        #[prost(bool, tag = 14)] pub full_names: bool,
        /// It is there since version 2.
        #[prost(bool, optional, tag = 15)] pub merge_lines: Option<bool>,
        /// It is there since version 2.
        #[prost(bool, optional, tag = 16)] pub split_generics: Option<bool>,
        /// These three are there since version 2.
        #[prost(message, optional, tag = 17)] pub time: Option<TimeRange>,
        #[prost(message, optional, tag = 18)] pub base_time: Option<TimeRange>,
        #[prost(bool, tag = 19)] pub base_is_rest: bool,
    }

    /// A half-open range, in nanoseconds from a run's earliest sample.
    pub struct TimeRange {
        #[prost(uint64, tag = 1)] pub start: u64,
        #[prost(uint64, optional, tag = 2)] pub end: Option<u64>,
    }

    /// A label, or a rule with the kind of names that it changes.
    pub struct Pair {
        #[prost(string, tag = 1)] pub key: String,
        #[prost(string, tag = 2)] pub value: String,
    }

    /// Its target is `row`, `package`, `module` or `pattern` where it has one, and else `function`. Only version 1
    /// writes `module` and `function`, and it has no `row`.
    pub struct Filter {
        #[prost(string, tag = 1)] pub action: String,
        #[prost(uint32, tag = 2)] pub function: u32,
        #[prost(string, optional, tag = 3)] pub module: Option<String>,
        #[prost(string, optional, tag = 4)] pub pattern: Option<String>,
        #[prost(message, optional, tag = 5)] pub row: Option<Row>,
        #[prost(string, optional, tag = 6)] pub package: Option<String>,
    }

    /// What a row of a view stands for.
    pub struct Row {
        /// `function`, `line`, `file`, `binary`, `unnamed`, `path`, `inverted-path` or `branch`.
        #[prost(string, tag = 1)] pub kind: String,
        /// The function, or those of a path.
        #[prost(uint32, repeated, tag = 2)] pub functions: Vec<u32>,
        /// The path of the file, the name of the binary, or the two addresses of a branch.
        #[prost(string, repeated, tag = 3)] pub texts: Vec<String>,
        /// A line's number in the baseline and in the candidate. The side that it was not chosen on has 0.
        #[prost(uint32, repeated, tag = 4)] pub lines: Vec<u32>,
    }

    /// The selected row, and the function that is shown for it.
    pub struct Selection {
        #[prost(uint32, tag = 1)] pub function: u32,
        #[prost(message, required, tag = 2)] pub row: Row,
    }

    /// A branch of the tree that was opened or closed.
    pub struct Toggle {
        #[prost(uint32, repeated, tag = 1)] pub path: Vec<u32>,
        #[prost(string, tag = 2)] pub state: String,
    }

    /// What was on screen.
    pub struct View {
        #[prost(string, optional, tag = 1)] pub tab: Option<String>,
        #[prost(bool, tag = 2)] pub inverted: bool,
        /// Version 1 has these three in place of `selection`.
        #[prost(uint32, tag = 3)] pub selected: u32,
        #[prost(uint32, repeated, tag = 4)] pub selected_path: Vec<u32>,
        #[prost(bool, tag = 5)] pub selected_inverted: bool,
        #[prost(uint32, repeated, tag = 6)] pub zoom_path: Vec<u32>,
        #[prost(double, tag = 7)] pub zoom_from: f64,
        #[prost(double, tag = 8)] pub zoom_to: f64,
        #[prost(string, tag = 9)] pub search: String,
        #[prost(bool, tag = 10)] pub search_is_regex: bool,
        #[prost(string, tag = 11)] pub grouping: String,
        #[prost(string, tag = 12)] pub sort: String,
        /// Overrides `sort`.
        #[prost(string, optional, tag = 13)] pub sort_metric: Option<String>,
        #[prost(bool, tag = 14)] pub sort_reversed: bool,
        #[prost(string, repeated, tag = 15)] pub columns: Vec<String>,
        /// This field and all that follow are there since version 2.
        #[prost(message, optional, tag = 16)] pub selection: Option<Selection>,
        #[prost(bool, tag = 17)] pub show_noise: bool,
        #[prost(string, repeated, tag = 18)] pub unfolded: Vec<String>,
        #[prost(message, repeated, tag = 19)] pub toggles: Vec<Toggle>,
        #[prost(message, optional, tag = 20)] pub revealed: Option<Selection>,
        #[prost(uint32, tag = 21)] pub centre: u32,
        #[prost(string, tag = 22)] pub branch_list: String,
        #[prost(bool, tag = 23)] pub mispredicted_first: bool,
        #[prost(bool, tag = 24)] pub by_time: bool,
        #[prost(message, optional, tag = 25)] pub timeline_span: Option<TimeRange>,
        #[prost(string, tag = 30)] pub colour_by: String,
        #[prost(bool, tag = 31)] pub unfold_trunks: bool,
        #[prost(uint32, optional, tag = 32)] pub graph_size: Option<u32>,
        /// In a series, the names of the baseline's build and the candidate's.
        #[prost(string, repeated, tag = 33)] pub builds: Vec<String>,
    }
}

impl LineRows {
    /// The record for lines that lie in `rows`, which rise.
    pub fn new(path: String, baseline: bool, rows: &[u32], edited: Vec<u32>) -> Self {
        let mut last = 0;
        let steps = rows
            .iter()
            .map(|&row| row.wrapping_sub(std::mem::replace(&mut last, row)))
            .collect();
        Self {
            path,
            baseline,
            steps,
            edited,
        }
    }

    /// The row of each line.
    pub fn rows(&self) -> Vec<u32> {
        let add = |row: &mut u32, step: &u32| {
            *row = row.saturating_add(*step);
            Some(*row)
        };
        self.steps.iter().scan(0, add).collect()
    }
}
