//! DWARF: from an address to its inlined functions and lines.
//!
//! A unit is parsed when an address first needs it. What is kept borrows nothing from the sections,
//! so that gimli can read plain slices and any thread can ask.

mod describe;
mod lines;
mod lookup;
mod scope_reader;
mod scopes;
mod sections;
mod subprogram;
mod units;

pub use self::lookup::DebugFrame;
pub use self::sections::{SplitFile, dwo_ids};
pub use self::subprogram::Subprogram;
pub use self::units::Dwarf;
