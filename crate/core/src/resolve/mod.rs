//! Matches binaries to modules, and turns addresses into frames.

mod binary_file;
mod binding;
mod branches;
#[cfg(test)]
mod instruction_tests;
mod kernel;
#[cfg(test)]
mod kernel_tests;
mod library;
#[cfg(test)]
mod limit_tests;
mod naming;
mod notices;
mod passes;
#[cfg(test)]
mod perf_tests;
#[cfg(test)]
mod platform_tests;
mod program;
mod search;
#[cfg(test)]
mod search_tests;
mod skid;
mod symbolize;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod trim;
mod vetting;
mod wasm;

pub use self::binary_file::{BinaryFile, Provenance};
pub use self::library::{Given, Library};
pub use self::passes::{is_needed, relevant, resolve};
pub use self::search::{Places, RunningKernel, Search};
pub use self::symbolize::{SymbolizedAddress, symbolize};
pub use self::vetting::vetted;
