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
    /// Keeps `raw` without demangling it yet.
    pub(super) fn new(raw: impl Into<Box<str>>) -> Self {
        Self {
            raw: raw.into(),
            demangled: OnceLock::new(),
        }
    }

    /// The name exactly as the binary holds it, mangled or not.
    pub fn raw(&self) -> &str {
        &self.raw
    }

    /// The demangled name, or the raw one if that is not mangled or cannot be read.
    pub fn readable(&self) -> &str {
        self.demangled
            .get_or_init(|| demangle(&self.raw).map(Into::into))
            .as_deref()
            .unwrap_or(&self.raw)
    }
}

/// A function's name, and the addresses that it covers.
#[derive(Debug)]
pub struct Symbol {
    /// The address of the function's first instruction.
    pub address: VirtualAddress,
    /// The function's size in bytes. Where the file gives none, this is the distance to the next symbol.
    pub size: u64,
    /// The function's name, which for a PLT stub ends in `@plt`.
    pub name: Name,
}

impl Symbol {
    /// The addresses from the function's first byte to just past its last.
    pub fn addresses(&self) -> Range<u64> {
        self.address.0..self.address.0.saturating_add(self.size)
    }
}
