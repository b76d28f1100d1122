//! Functions, and the places in them of which stacks are made.

use serde::{Deserialize, Serialize};

use super::column::id;
use super::module::{Address, ModuleId};
use super::strings::StringId;

id!(
    /// Identifies a row of a profile's functions.
    FunctionId
);
id!(
    /// Identifies a row of a profile's frames.
    FrameId
);

/// A function as one profile knows it. Two are the same function only if every field is equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Function {
    /// The name as the profile holds it, or whole and demangled if it came from a binary.
    pub name: StringId,
    /// The mangled name, where a binary or the profile gave one beside `name`.
    pub linkage_name: StringId,
    /// What an instance of a generic Rust function is for, such as `<u64>`, after a closure's number, such
    /// as `#1`. Only debug info has that.
    pub type_arguments: StringId,
    /// The source file in which the function is defined. This only tells namesakes apart.
    pub file: StringId,
    /// Where in `file` the function starts, for a profiler that gives several functions of a file one name.
    pub start: Start,
    /// The executable or library that holds the function's code, where that is known.
    pub module: Option<ModuleId>,
    /// Whether the function has no symbol, so that its name is made from its address.
    pub unresolved: bool,
    /// Callgrind counts the calls of a function at each depth of recursion apart, from 1. Where any
    /// function of a profile has a higher level, those of level 1 never run inside themselves.
    pub recursion_level: u32,
}

/// The place in its file at which a function starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Start {
    /// The line, counted from 1.
    pub line: u32,
    /// The column, counted from 1, or 0 where none is known.
    pub column: u32,
}

impl Start {
    /// What a function has if its profile does not say where it starts.
    pub const UNKNOWN: Self = Self { line: 0, column: 0 };

    /// Whether this is a place, and not [`Self::UNKNOWN`].
    pub fn is_known(self) -> bool {
        self != Self::UNKNOWN
    }
}

impl Function {
    /// A function of which only the name is known.
    pub fn named(name: StringId) -> Self {
        Self {
            name,
            linkage_name: StringId::EMPTY,
            type_arguments: StringId::EMPTY,
            file: StringId::EMPTY,
            start: Start::UNKNOWN,
            module: None,
            unresolved: false,
            recursion_level: 1,
        }
    }
}

/// A place in a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    /// The function whose code is at this place, be it inlined or not.
    pub function: FunctionId,
    /// The file that `line` is in.
    pub file: StringId,
    /// The line, counted from 1, or 0 where none is known.
    pub line: u32,
    /// The address in the function's module, ready to look up: a return address is already less one. The
    /// frames inlined at an address share it.
    pub address: Option<Address>,
    /// The compiler put this function's code inside the frame that calls it.
    pub inlined: bool,
}

impl Frame {
    /// A frame of which only the function is known.
    pub fn of(function: FunctionId) -> Self {
        Self {
            function,
            file: StringId::EMPTY,
            line: 0,
            address: None,
            inlined: false,
        }
    }
}
