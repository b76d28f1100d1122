//! One function up close: its callers and callees, its source and its instructions.

use super::{CostCell, FunctionKey, ItemId, Message, Side, Subject};
use crate::base::wire::{answers, requests};

requests! {
    pub struct SourceQuery {
        pub function: FunctionKey,
        /// One of `Source::files`; the hottest if absent.
        pub file: Option<u32>,
    }

    pub struct AssemblyQuery {
        pub function: FunctionKey,
        /// In a comparison; the candidate if absent.
        pub side: Option<Side>,
    }
}

answers! {
    pub struct Inspection {
        pub subject: Subject,
        /// Whole, for copying.
        pub whole_name: String,
        pub mangled_name: Option<String>,
        pub own: CostCell,
        pub total: CostCell,
        pub calls: Option<CostCell>,
        pub in_cycle: bool,
        /// Heaviest, or most changed, first.
        pub callers: Vec<Neighbour>,
        pub callees: Vec<Neighbour>,
        /// Beyond the few hundred listed.
        pub more_callers: u32,
        pub more_callees: u32,
    }

    pub struct Neighbour {
        pub subject: Subject,
        pub cost: CostCell,
        /// Of the inspected function's total: `67%`. Empty for a call within a cycle.
        pub part: String,
        /// The heaviest call site: `acme.cc:21`.
        pub site: Option<String>,
        pub calls: Option<CostCell>,
    }

    /// The costs of one function, by line.
    pub struct Source {
        /// The files that it has lines in, hottest first; empty if the profile has no lines for it.
        pub files: Vec<String>,
        pub file: u32,
        /// One listing; or two, baseline first, where a comparison's lines cannot be paired.
        pub listings: Vec<Listing>,
        /// `Drop acme.cc to see its text.`
        pub advice: Option<String>,
        /// One for each text that is not the version that was profiled.
        pub warnings: Vec<String>,
        /// Dropped files that match equally well. `Edit::PreferSource` chooses.
        pub ties: Vec<SourceChoice>,
    }

    pub struct SourceChoice {
        pub item: ItemId,
        pub path: String,
    }

    pub struct Listing {
        /// Set where it shows one side of a comparison.
        pub side: Option<Side>,
        /// As recorded.
        pub path: String,
        /// Then every line of the file has a row; else only the lines with cost.
        pub has_text: bool,
        /// Both texts, aligned by content: rows have `base` too.
        pub aligned: bool,
        pub rows: Vec<SourceRow>,
        /// The row to open at.
        pub hottest: u32,
    }

    pub struct SourceRow {
        /// Absent for a line that only the baseline has.
        pub line: Option<SourceLine>,
        pub base: Option<SourceLine>,
        pub edited: bool,
        pub cost: Option<LineCost>,
    }

    pub struct SourceLine {
        /// 0 stands for cost with no line.
        pub number: u32,
        pub text: String,
    }

    pub struct LineCost {
        pub own: CostCell,
        pub total: CostCell,
        /// Relative to the hottest row, 0 to 1.
        pub heat: f64,
        /// What this line calls or has inlined, heaviest first.
        pub callees: Vec<LineCallee>,
    }

    pub struct LineCallee {
        pub subject: Subject,
        pub total: CostCell,
    }

    pub struct Assembly {
        /// The compiled functions that hold its code, hottest first: more than one if it was inlined.
        pub routines: Vec<Routine>,
        /// Why there is nothing, or less, to show.
        pub problem: Option<Message>,
    }

    pub struct Routine {
        pub name: String,
        pub module: String,
        pub rows: Vec<InstructionRow>,
        pub hottest: u32,
    }

    pub struct InstructionRow {
        /// The binary's own address, in hex.
        pub address: String,
        pub text: String,
        /// Its innermost source line: `acme.cc:21`.
        pub place: Option<String>,
        /// That line's text, on the first of its instructions in a row, if the file was dropped.
        pub source: Option<String>,
        /// The name of a call's target.
        pub target: Option<String>,
        /// The row that a jump inside the routine leads to.
        pub jumps_to: Option<u32>,
        /// Samples at this instruction, and those with the calls that it makes.
        pub own: Option<CostCell>,
        pub total: Option<CostCell>,
        pub heat: f64,
        /// From branch records: `taken 43 times, 12 mispredicted`.
        pub branch: Option<String>,
        pub mispredicted: bool,
    }
}
