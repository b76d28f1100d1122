//! Reads, symbolizes, adds up and compares profiles: perf, pprof, gperftools, Valgrind, folded stacks
//! and more. It is plain synchronous Rust, opens no file and makes no request.
//!
//! ```
//! let mut analyzer = profscope_core::Analyzer::new();
//! analyzer.add("run.folded", "main;parse 3\nmain;parse;lex 5\n")?;
//!
//! let hottest = &analyzer.costs(None)?.functions[0];
//! assert_eq!((hottest.name.as_str(), hottest.self_cost), ("lex", 5));
//! # Ok::<(), profscope_core::Problem>(())
//! ```
//!
//! What is documented here keeps working in every later release.

mod analysis;
mod analyzer;
mod base;
mod binary;
mod export;
mod format;
mod input;
mod profile;
mod resolve;
mod view;
mod workspace;

pub use analyzer::{Analyzer, Costs, FunctionChange, FunctionCost};
pub use base::problem::{Problem, Result};

/// What the page and the command are built on. It changes with them, and is no part of the public API.
#[doc(hidden)]
pub mod internal {
    pub mod analysis {
        pub use crate::analysis::*;
    }
    pub mod binary {
        pub use crate::binary::*;
    }
    pub mod file {
        pub use crate::base::file::*;
    }
    pub mod format {
        pub use crate::format::*;
    }
    pub mod profile {
        pub use crate::profile::*;
    }
    pub mod resolve {
        pub use crate::resolve::*;
    }
    pub mod workspace {
        pub use crate::analysis::active_runs::check_rule;
        pub use crate::export::merge::Merge;
        pub use crate::export::{default_target, export_targets, is_key_file};
        pub use crate::view::api;
        pub use crate::workspace::*;
    }
    pub use crate::base::encoding::utf8_bytes;
    pub use crate::base::escape::visible;
    pub use crate::base::problem::{Kind, Place, plural};
    pub use crate::input::names::is_housekeeping;
}
