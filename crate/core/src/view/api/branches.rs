//! The counts of a branch trace.

use super::{CostText, FunctionKey, Side, Window};
use crate::base::wire::{answers, requests};

requests! {
    pub struct BranchesQuery {
        /// In a comparison; the candidate if absent.
        pub side: Option<Side>,
        /// Orders branches and loops by their mispredictions.
        pub mispredicted_first: bool,
        /// Applies to each of the three lists.
        pub window: Window,
    }
}

answers! {
    /// Each list has its heaviest row first.
    pub struct Branches {
        pub branches: Vec<BranchRow>,
        pub ranges: Vec<RangeRow>,
        /// Backward branches.
        pub loops: Vec<LoopRow>,
        pub branch_count: u32,
        pub range_count: u32,
        pub loop_count: u32,
    }

    pub struct CodePlace {
        /// In hex: the binary's own address, or without a binary the trace's.
        pub address: String,
        /// `parse acme.cc:21`, where a binary names it.
        pub text: Option<String>,
        pub function: Option<FunctionKey>,
    }

    pub struct BranchRow {
        pub from: CodePlace,
        pub to: CodePlace,
        pub count: CostText,
        /// Its share is of `count`.
        pub mispredicted: CostText,
        pub mean_cycles: Option<f64>,
    }

    pub struct RangeRow {
        pub begin: CodePlace,
        pub end: CodePlace,
        pub count: CostText,
        pub mean_cycles: Option<f64>,
    }

    pub struct LoopRow {
        pub branch: BranchRow,
        pub span_bytes: u32,
    }
}
