//! A binary as LLVM's sample profile sees it: functions by their DWARF names, and places in them.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use crate::binary::Binary;
use crate::profile::VirtualAddress;

/// A line, counted from the first of its function, and which of the blocks on that line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    offset: u16,
    discriminator: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.discriminator {
            0 => write!(out, "{}", self.offset),
            discriminator => write!(out, "{}.{discriminator}", self.offset),
        }
    }
}

/// Where an instruction comes from.
pub struct Origin<'a> {
    /// The function and then those inlined into it, each with its place. The list is never empty.
    pub frames: Vec<(&'a str, Place)>,
    /// How many runs of its line one run of the instruction stands for, after unrolling or vectorizing.
    pub duplication: u32,
}

/// The functions of one binary, with their ranges of addresses, as its DWARF names them.
pub struct Program<'a> {
    binary: &'a Binary,
    /// The ranges of each function, by its name. Clones and cold parts have the name of their function.
    ranges: BTreeMap<&'a str, Vec<Range<u64>>>,
    /// For the start of each range: its end, its function, and whether calls enter there.
    starts: BTreeMap<u64, (u64, &'a str, bool)>,
    has_flow_sensitive_discriminators: bool,
}

impl<'a> Program<'a> {
    pub fn of(binary: &'a Binary) -> Self {
        let mut ranges = BTreeMap::<_, Vec<_>>::new();
        let mut starts = BTreeMap::new();
        for (subprogram, parts) in binary.subprograms() {
            let Some(name) = subprogram.name.as_ref().map(|name| name.raw()) else {
                continue;
            };
            for part in parts {
                starts.entry(part.start).or_insert((part.end, name, false));
                ranges.entry(name).or_default().push(part);
            }
        }
        for parts in ranges.values_mut() {
            parts.sort_by_key(|part| part.start);
            parts.dedup();
        }
        for symbol in binary.symbols() {
            if let Some((_, name, is_entry)) = starts.get_mut(&symbol.address.0) {
                *is_entry |= canonical(symbol.name.raw()) == *name;
            }
        }
        starts
            .values_mut()
            .for_each(|(_, name, is_entry)| *is_entry |= ranges[name].len() == 1);
        Self {
            binary,
            ranges,
            starts,
            has_flow_sensitive_discriminators: binary.has_symbol("__llvm_fs_discriminator__"),
        }
    }

    pub fn function_at(&self, address: u64) -> Option<&'a str> {
        let (_, &(end, name, _)) = self.starts.range(..=address).next_back()?;
        (address < end).then_some(name)
    }

    pub fn ranges_of(&self, function: &str) -> &[Range<u64>] {
        self.ranges.get(function).map_or(&[], Vec::as_slice)
    }

    pub fn starts_range(&self, address: u64) -> bool {
        self.starts.contains_key(&address)
    }

    /// The function that a branch to `address` calls.
    pub fn entered_at(&self, address: u64) -> Option<&'a str> {
        self.starts
            .get(&address)
            .and_then(|&(_, name, is_entry)| is_entry.then(|| canonical(name)))
    }

    /// Where the instruction at `address` comes from, or `None` for code that DWARF does not describe.
    pub fn origin(&self, address: u64) -> Option<Origin<'a>> {
        let mut origin = Origin {
            frames: Vec::new(),
            duplication: 1,
        };
        for frame in self
            .binary
            .debug_frames(VirtualAddress(address))
            .into_iter()
            .rev()
        {
            let function = frame.function?;
            let (discriminator, duplication) = if self.has_flow_sensitive_discriminators {
                (frame.discriminator, 1)
            } else {
                unpack(frame.discriminator)
            };
            let place = Place {
                offset: frame.line.wrapping_sub(function.decl_line) as u16,
                discriminator,
            };
            origin
                .frames
                .push((canonical(function.name.as_ref()?.raw()), place));
            origin.duplication = duplication;
        }
        (!origin.frames.is_empty()).then_some(origin)
    }
}

/// Takes off `name` the suffixes that the compiler ignores when it looks a function up.
fn canonical(name: &str) -> &str {
    [".llvm.", ".part."]
        .into_iter()
        .fold(name, |name, suffix| match name.rsplit_once(suffix) {
            Some((stem, number)) if !number.contains('.') => stem,
            _ => name,
        })
}

/// The base discriminator and the duplication factor, as LLVM's `DILocation` packs them.
fn unpack(discriminator: u32) -> (u32, u32) {
    let component = |bits: u32| match bits {
        _ if bits & 1 != 0 => (0, bits >> 1),
        _ if bits & 0x40 != 0 => ((bits >> 2 & 0xfe0) | (bits >> 1 & 0x1f), bits >> 14),
        _ => (bits >> 1 & 0x1f, bits >> 7),
    };
    let (base, rest) = component(discriminator);
    (base, component(rest).0.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn discriminators_unpack_into_base_and_factor() {
        for (case, packed, expected) in [
            ("none", 0, (0, 1)),
            ("a short base", 2 << 1, (2, 1)),
            ("a factor after a base of 0", 1 | 4 << 2, (0, 4)),
            ("a factor after a short base", 3 << 1 | 8 << 8, (3, 8)),
            ("a long base", 1 << 7 | 0x40 | 1 << 1 | 2 << 15, (33, 2)),
        ] {
            assert_eq!(unpack(packed), expected, "{case}");
        }
    }

    #[test]
    fn only_last_llvm_and_part_suffixes_are_cut() {
        for (name, expected) in [
            ("f.part.0.llvm.12", "f"),
            ("f.__uniq.7.llvm.12", "f.__uniq.7"),
            ("f.part.0.cold", "f.part.0.cold"),
        ] {
            assert_eq!(canonical(name), expected);
        }
    }
}
