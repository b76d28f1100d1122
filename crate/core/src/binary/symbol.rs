//! A function's symbol, and its name.

use std::ops::Range;
use std::sync::OnceLock;

use crate::base::demangle::demangle;
use crate::profile::VirtualAddress;

/// A name as a binary holds it. It is demangled once, if at all.
#[derive(Debug)]
pub struct Name {
    raw: Box<str>,
    demangled: OnceLock<Option<Box<str>>>,
}

impl Name {
    pub(super) fn new(raw: impl Into<Box<str>>) -> Self {
        Self { raw: raw.into(), demangled: OnceLock::new() }
    }

    pub fn raw(&self) -> &str {
        &self.raw
    }

    /// The raw name, unless it is mangled.
    pub fn readable(&self) -> &str {
        self.demangled.get_or_init(|| demangle(&self.raw).map(Into::into)).as_deref().unwrap_or(&self.raw)
    }
}

#[derive(Debug)]
pub struct Symbol {
    pub address: VirtualAddress,
    /// Where the file gives none, the distance to the next symbol.
    pub size: u64,
    pub name: Name,
}

impl Symbol {
    pub fn addresses(&self) -> Range<u64> {
        self.address.0..self.address.0.saturating_add(self.size)
    }
}
