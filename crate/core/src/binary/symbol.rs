//! A function's symbol, and its name.

use std::ops::Range;
use std::sync::OnceLock;

use crate::base::demangle::demangle;
use crate::base::encoding::decode;
use crate::base::interval_map::IntervalMap;
use crate::base::limits;
use crate::base::problem::Result;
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

/// Makes symbols of names that have no size. Each ends at the next of them or of `starts`, or with its `code`.
pub fn up_to_next(named: Vec<(u64, Name)>, mut starts: Vec<u64>, code: &[Range<u64>]) -> Vec<Symbol> {
    let sections: Vec<_> = code
        .iter()
        .map(|section| (section.clone(), section.end))
        .collect();
    let section_ends = IntervalMap::new(&sections);
    starts.extend(named.iter().map(|(address, _)| address));
    starts.sort_unstable();
    let symbol = |(address, name): (u64, Name)| {
        let next = starts.get(starts.partition_point(|&start| start <= address));
        let end = section_ends.at(address)?.min(next.copied().unwrap_or(u64::MAX));
        Some(Symbol {
            address: VirtualAddress(address),
            size: end - address,
            name,
        })
    };
    named.into_iter().filter_map(symbol).collect()
}

/// Counts the bytes of the names in a table. Many entries could share one long name, and each keeps a copy.
pub struct NameBudget(usize);

impl NameBudget {
    /// The budget of a table that takes so many bytes, with its strings.
    pub fn of_table(bytes: usize) -> Self {
        Self(bytes.saturating_mul(limits::TABLE_SHARING))
    }

    /// The name with these bytes, unless the budget is spent.
    pub fn name(&mut self, bytes: &[u8]) -> Result<Name> {
        self.0 = self
            .0
            .checked_sub(bytes.len())
            .ok_or_else(|| limits::shared_too_often("names"))?;
        Ok(Name::new(decode(bytes)))
    }
}
