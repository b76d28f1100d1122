//! The frames at an address, named from symbols and DWARF together.

use super::{Binary, Name};
use crate::profile::VirtualAddress;

#[derive(Clone, Copy, Debug)]
pub struct SourceFrame<'a> {
    /// `None` only in the outermost frame, when nothing names it.
    pub name: Option<&'a Name>,
    /// Where the function is defined: the same for all its addresses. Empty where that is not known.
    pub function_file: &'a str,
    /// Empty and 0 where they are not known.
    pub file: &'a str,
    pub line: u32,
}

impl Binary {
    /// Innermost first, and never empty. All but the last are inlined.
    pub fn frames(&self, address: VirtualAddress) -> Vec<SourceFrame<'_>> {
        let mut from_dwarf = self.dwarf_frames(address);
        if from_dwarf.is_empty() {
            from_dwarf.push(Default::default());
        }
        let mut frames: Vec<_> = from_dwarf
            .into_iter()
            .map(|frame| SourceFrame {
                name: frame.function.and_then(|function| function.name.as_deref()),
                function_file: frame.function.map_or("", |function| &function.decl_file),
                file: frame.file,
                line: frame.line,
            })
            .collect();
        let outermost = frames.pop();
        // An inlined function whose name is in a missing file is charged to the line that calls it.
        frames.retain(|frame| frame.name.is_some());
        // The symbol tells clones apart, and GCC gives local functions no linkage name in DWARF.
        frames.extend(outermost.map(|frame| match self.symbol_at(address) {
            Some(symbol) => {
                let function = self.dwarf().and_then(|dwarf| dwarf.outermost(symbol.address));
                let function_file = function.map_or("", |function| &function.decl_file);
                SourceFrame { name: Some(&symbol.name), function_file, ..frame }
            }
            None => frame,
        }));
        frames
    }
}
