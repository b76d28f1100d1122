//! One compiled function, with all that it takes to list its instructions without its binary.

use serde::{Deserialize, Serialize};

use super::instructions::{Instruction, decode, texts};
use super::{Architecture, Binary, Role};
use crate::base::problem::{Problem, Result};
use crate::profile::{Address, FileOffset, VirtualAddress};

/// The code of one symbol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompiledFunction {
    /// The symbol's name, demangled.
    pub name: String,
    pub architecture: Architecture,
    /// The address of its first byte.
    pub start: VirtualAddress,
    /// Where that byte lies in the binary's file.
    pub offset: FileOffset,
    /// The address from which the binary's relative addresses count.
    pub base: VirtualAddress,
    pub bytes: Vec<u8>,
    /// The paths of the source files that `lines` refer to.
    pub files: Vec<String>,
    /// Where the source line changes, by rising address.
    pub lines: Vec<LineStart>,
    /// The functions that it calls or jumps out to, by rising address.
    pub callees: Vec<(VirtualAddress, String)>,
}

/// The innermost source line of the instructions from `address` on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineStart {
    pub address: VirtualAddress,
    /// An index into the function's `files`.
    pub file: u32,
    /// The line, counted from 1, or 0 where it is not known.
    pub line: u32,
}

/// An instruction with its text, as a listing shows it.
#[derive(Clone, Debug)]
pub struct Disassembled<'a> {
    /// Where the instruction lies, and where it leads.
    pub instruction: Instruction,
    /// The instruction in the GNU assembler's syntax, with a direct target as its address.
    pub text: String,
    /// The function that the instruction calls, or jumps out to.
    pub target_name: Option<&'a str>,
    /// The file and the number of its innermost source line.
    pub line: Option<(&'a str, u32)>,
}

impl Binary {
    /// The code of the symbol around `address`.
    pub fn compiled_function(&self, address: VirtualAddress) -> Result<CompiledFunction> {
        let refusal = |what: String| Problem::new(what).in_file(self.path());
        let symbol = self.symbol_at(address).ok_or_else(|| {
            refusal(format!(
                "no symbol covers {:#x}, so its function has no known bounds",
                address.0
            ))
            .remedy("Give the unstripped binary, or its debug file.")
        })?;
        if self.architecture() == Architecture::Other && self.identity.role == Role::Code {
            return Err(refusal("only x86 and AArch64 code can be disassembled".into()));
        }
        let bytes = self.code(symbol.addresses());
        let Some(offset) = self.offset_of(symbol.address).filter(|_| !bytes.is_empty()) else {
            return Err(refusal("it does not hold the function's code".into())
                .remedy("Give the executable or library as well as its debug file."));
        };
        let mut function = CompiledFunction {
            name: symbol.name.readable().into(),
            architecture: self.architecture(),
            start: symbol.address,
            offset,
            base: self.base().unwrap_or(symbol.address),
            bytes: bytes.into(),
            files: Vec::new(),
            lines: Vec::new(),
            callees: Vec::new(),
        };
        for instruction in self.instructions(symbol.addresses()) {
            let innermost = self.frames(instruction.address)[0];
            function.add_line(instruction.address, innermost.file, innermost.line);
            if let Some(target) = function.callee_of(&instruction)
                && let Some(callee) = self.symbol_at(target)
            {
                function.callees.push((target, callee.name.readable().into()));
            }
        }
        function.callees.sort();
        function.callees.dedup();
        Ok(function)
    }
}

impl CompiledFunction {
    /// Where a frame's address lies in this function, if it does.
    pub fn locate(&self, address: Address) -> Option<VirtualAddress> {
        let distance = match address {
            Address::Offset(offset) => offset.0.checked_sub(self.offset.0)?,
            Address::Virtual(address) => address.0.checked_sub(self.start.0)?,
            Address::Relative(distance) => self.base.0.checked_add(distance)?.checked_sub(self.start.0)?,
        };
        let address = self.start.0.checked_add(distance)?;
        (distance < self.bytes.len() as u64).then_some(VirtualAddress(address))
    }

    /// Its instructions, in order.
    pub fn disassemble(&self) -> Vec<Disassembled<'_>> {
        let instructions: Vec<_> = decode(self.architecture, self.start, &self.bytes).collect();
        let texts = texts(self.architecture, &instructions, &self.bytes);
        let listed = |(instruction, text): (Instruction, String)| Disassembled {
            instruction,
            text,
            target_name: self
                .callee_of(&instruction)
                .and_then(|target| self.name_at(target)),
            line: self.line_at(instruction.address),
        };
        instructions.into_iter().zip(texts).map(listed).collect()
    }

    fn add_line(&mut self, address: VirtualAddress, path: &str, line: u32) {
        let file = self
            .files
            .iter()
            .position(|known| known == path)
            .unwrap_or_else(|| {
                self.files.push(path.into());
                self.files.len() - 1
            }) as u32;
        if self
            .lines
            .last()
            .is_none_or(|last| (last.file, last.line) != (file, line))
        {
            self.lines.push(LineStart { address, file, line });
        }
    }

    fn line_at(&self, address: VirtualAddress) -> Option<(&str, u32)> {
        let after = self.lines.partition_point(|start| start.address <= address);
        let start = self.lines[..after].last().filter(|start| start.line > 0)?;
        Some((self.files.get(start.file as usize)?, start.line))
    }

    /// Where `instruction` leads, if it is a direct call or leaves this function.
    fn callee_of(&self, instruction: &Instruction) -> Option<VirtualAddress> {
        let leaves = |&target: &VirtualAddress| self.locate(Address::Virtual(target)).is_none();
        instruction
            .target
            .filter(|target| instruction.is_call() || leaves(target))
    }

    fn name_at(&self, target: VirtualAddress) -> Option<&str> {
        let index = self
            .callees
            .binary_search_by_key(&target, |callee| callee.0)
            .ok()?;
        Some(&self.callees[index].1)
    }
}
