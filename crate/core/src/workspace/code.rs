//! Where the instructions of a run's modules come from: a binary, or a saved file.

use std::borrow::Cow;
use std::sync::Arc;

use crate::base::problem::{Problem, Result};
use crate::binary::{Binary, CompiledFunction};
use crate::profile::{Address, Module, VirtualAddress};

/// The code of one module. Two are equal if they are the very same.
#[derive(Clone)]
pub enum ModuleCode {
    Binary(Arc<Binary>),
    Saved(Arc<SavedCode>),
}

/// Those functions of a binary that a saved file holds.
pub struct SavedCode {
    /// The path of the binary.
    pub path: String,
    pub functions: Vec<CompiledFunction>,
}

/// Code that travels with a run, and the module that it is of.
#[derive(Clone)]
pub struct CarriedCode {
    pub path: String,
    pub build_id: String,
    pub code: ModuleCode,
}

impl CarriedCode {
    pub fn is_of(&self, module: &Module) -> bool {
        self.path == module.path && self.build_id == module.build_id
    }
}

impl PartialEq for ModuleCode {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Binary(a), Self::Binary(b)) => Arc::ptr_eq(a, b),
            (Self::Saved(a), Self::Saved(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl ModuleCode {
    /// The path of the binary.
    pub fn path(&self) -> &str {
        match self {
            Self::Binary(binary) => binary.path(),
            Self::Saved(saved) => &saved.path,
        }
    }

    /// Where a frame's address lies in this code.
    pub fn locate(&self, address: Address) -> Option<VirtualAddress> {
        match self {
            Self::Binary(binary) => binary.locate(address),
            Self::Saved(saved) => saved.functions.iter().find_map(|it| it.locate(address)),
        }
    }

    /// Where the function around `address` starts, if one is known there.
    pub fn start_at(&self, address: VirtualAddress) -> Option<VirtualAddress> {
        match self {
            Self::Binary(binary) => binary.symbol_at(address).map(|symbol| symbol.address),
            Self::Saved(saved) => saved.around(address).map(|function| function.start),
        }
    }

    /// The function around `address`.
    pub fn function_at(&self, address: VirtualAddress) -> Result<Cow<'_, CompiledFunction>> {
        match self {
            Self::Binary(binary) => binary.compiled_function(address).map(Cow::Owned),
            Self::Saved(saved) => saved.around(address).map(Cow::Borrowed).ok_or_else(not_saved),
        }
    }
}

impl SavedCode {
    /// Of functions that lie within each other, this is the innermost.
    fn around(&self, address: VirtualAddress) -> Option<&CompiledFunction> {
        let holds = |function: &&CompiledFunction| function.locate(Address::Virtual(address)).is_some();
        self.functions
            .iter()
            .filter(holds)
            .max_by_key(|function| function.start)
    }
}

/// Why a saved run has no instructions to show.
pub fn not_saved() -> Problem {
    Problem::new("this report does not hold the code of this function")
}
