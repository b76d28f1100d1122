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

#![warn(missing_docs)]

mod analysis;
mod analyzer;
mod base;
mod binary;
mod engine;
mod export;
mod format;
#[doc(hidden)]
pub mod front_end;
mod input;
mod profile;
mod resolve;
mod series;
mod view;
mod workspace;

pub use analyzer::{Analyzer, Costs, FunctionChange, FunctionCost};
pub use base::problem::{Problem, Result};
