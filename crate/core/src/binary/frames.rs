//! The frames at an address, named from symbols and debug info together.

use super::{Binary, Name};
use crate::base::cores::map_chunks;
use crate::profile::VirtualAddress;

/// One function at an address and the place in it, as a profile shows them.
#[derive(Clone, Copy, Debug)]
pub struct SourceFrame<'a> {
    /// The function's name. It is `None` only in the outermost frame, when nothing names it.
    pub name: Option<&'a Name>,
    /// What an instance of a generic Rust function is for, such as `<u64>`; else empty.
    pub type_arguments: &'a str,
    /// Where the function is defined: the same for all its addresses. Empty where that is not known.
    pub function_file: &'a str,
    /// The line at which the function is defined, or 0 where that is not known.
    pub function_line: u32,
    /// The source file that `line` is in; empty where that is not known.
    pub file: &'a str,
    /// The line, counted from 1, or 0 where it is not known.
    pub line: u32,
    /// The checksum of `file` as it was compiled, where DWARF has one.
    pub file_md5: Option<&'a [u8; 16]>,
}

impl Binary {
    /// The [`Self::frames`] at each address, in the order of `addresses`, with the names already demangled.
    pub fn frames_of_all(&self, addresses: &[VirtualAddress]) -> Vec<Vec<SourceFrame<'_>>> {
        // Neighbours share a unit, whose tables then stay in one processor's cache.
        let mut sorted: Vec<_> = addresses.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        let look_up = |&(address, index): &(VirtualAddress, usize)| {
            let frames = self.frames(address);
            // A name keeps its demangled form, so that work is shared among the threads too.
            for name in frames.iter().filter_map(|frame| frame.name) {
                name.readable();
            }
            (index, frames)
        };
        let parts = map_chunks(&sorted, 64, |part| part.iter().map(look_up).collect::<Vec<_>>());
        let mut found: Vec<_> = parts.into_iter().flatten().collect();
        found.sort_by_key(|&(index, _)| index);
        found.into_iter().map(|(_, frames)| frames).collect()
    }

    /// The frames at `address`, innermost first. There is at least one, and all but the last are inlined.
    pub fn frames(&self, address: VirtualAddress) -> Vec<SourceFrame<'_>> {
        let mut from_dwarf = self.debug_frames(address);
        if from_dwarf.is_empty() {
            from_dwarf.push(Default::default());
        }
        let mut frames: Vec<_> = from_dwarf
            .into_iter()
            .map(|frame| SourceFrame {
                name: frame.function.and_then(|function| function.name.as_deref()),
                type_arguments: frame.function.map_or("", |function| &function.type_arguments),
                function_file: frame.function.map_or("", |function| &function.decl_file),
                function_line: frame.function.map_or(0, |function| function.decl_line),
                file: frame.file,
                line: frame.line,
                file_md5: frame.file_md5,
            })
            .collect();
        let outermost = frames.pop();
        // An inlined function whose name is in a missing file is charged to the line that calls it.
        frames.retain(|frame| frame.name.is_some());
        // The symbol tells clones apart, and GCC gives local functions no linkage name in DWARF.
        frames.extend(outermost.map(|frame| match self.symbol_at(address) {
            Some(symbol) => {
                let function = self.debug_info().and_then(|info| info.outermost(symbol.address));
                let function_file = function.map_or("", |function| &function.decl_file);
                // A linker may have folded equal code, so that the symbol is of another function.
                let is_same = frame
                    .name
                    .is_some_and(|name| symbol.name.raw().starts_with(name.raw()));
                SourceFrame {
                    name: Some(&symbol.name),
                    type_arguments: if is_same { frame.type_arguments } else { "" },
                    function_file,
                    function_line: function.map_or(0, |function| function.decl_line),
                    ..frame
                }
            }
            None => frame,
        }));
        frames
    }
}
