//! An ELF file: identity, symbols, DWARF, unwind tables, instructions.

mod compiled;
mod dwarf;
mod elf;
mod executable;
mod fit;
mod frames;
mod identity;
mod instructions;
mod listing;
mod losses;
mod plt;
mod role;
mod symbol;
mod symbol_list;
mod symbols;
mod unwind;

pub use self::compiled::{CompiledFunction, Disassembled, LineStart};
pub use self::executable::{Architecture, Binaries, Binary, Companions};
pub use self::fit::Fit;
pub use self::frames::SourceFrame;
pub use self::identity::{Identity, detect};
pub use self::instructions::{Flow, Instruction};
pub use self::listing::Listing;
pub use self::role::Role;
pub use self::symbol::Name;
pub use self::unwind::{Registers, StackCopy, Stop, Unwinder};
