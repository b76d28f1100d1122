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
mod binary;
mod demangle;
mod encoding;
mod file;
mod format;
mod harmless;
mod input;
mod limits;
mod path;
mod pattern;
mod problem;
mod profile;
mod resolve;
mod sort;
mod spans;
mod tuning;
mod wire;
mod workspace;

pub use problem::{Problem, Result};
pub use workspace::{Analyzer, Costs, FunctionChange, FunctionCost};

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
        pub use crate::file::*;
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
        pub use crate::workspace::*;
    }
    pub use crate::encoding::utf8_bytes;
    pub use crate::harmless::visible;
    pub use crate::input::names::is_housekeeping;
    pub use crate::problem::{Kind, Place, plural};
}
