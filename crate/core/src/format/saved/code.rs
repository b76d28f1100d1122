//! A compiled function as a record, and back.

use super::contents::damaged;
use super::schema;
use crate::base::problem::Result;
use crate::binary::{Architecture, CompiledFunction, LineStart};
use crate::profile::{FileOffset, VirtualAddress};

const ARCHITECTURES: [(Architecture, &str); 3] = [
    (Architecture::X86_64, "x86-64"),
    (Architecture::X86, "x86"),
    (Architecture::Aarch64, "aarch64"),
];

pub fn record(function: &CompiledFunction) -> schema::Code {
    let architecture = ARCHITECTURES.iter().find(|it| it.0 == function.architecture);
    let mut last = function.start;
    let step = |line: &LineStart| line.address.0 - std::mem::replace(&mut last, line.address).0;
    schema::Code {
        name: function.name.clone(),
        architecture: architecture.map_or("", |it| it.1).into(),
        start: function.start.0,
        offset: function.offset.0,
        base: function.base.0,
        bytes: function.bytes.clone(),
        files: function.files.clone(),
        line_step: function.lines.iter().map(step).collect(),
        line_file: function.lines.iter().map(|line| line.file).collect(),
        line: function.lines.iter().map(|line| line.line).collect(),
        callee_address: function.callees.iter().map(|callee| callee.0.0).collect(),
        callee_name: function.callees.iter().map(|callee| callee.1.clone()).collect(),
    }
}

/// The function of a record, unless it is for a processor that only a later release knows.
pub fn function(code: schema::Code) -> Result<Option<CompiledFunction>> {
    let Some(&(architecture, _)) = ARCHITECTURES.iter().find(|it| it.1 == code.architecture) else {
        return Ok(None);
    };
    let rows = code.line.len();
    if [code.line_step.len(), code.line_file.len()] != [rows; 2]
        || code.callee_address.len() != code.callee_name.len()
    {
        return Err(damaged("the columns of a function's code differ in length"));
    }
    let mut address = code.start;
    let line_start = |row: usize| {
        address = address.saturating_add(code.line_step[row]);
        LineStart {
            address: VirtualAddress(address),
            file: code.line_file[row],
            line: code.line[row],
        }
    };
    Ok(Some(CompiledFunction {
        lines: (0..rows).map(line_start).collect(),
        name: code.name,
        architecture,
        start: VirtualAddress(code.start),
        offset: FileOffset(code.offset),
        base: VirtualAddress(code.base),
        bytes: code.bytes,
        files: code.files,
        callees: code
            .callee_address
            .into_iter()
            .map(VirtualAddress)
            .zip(code.callee_name)
            .collect(),
    }))
}
