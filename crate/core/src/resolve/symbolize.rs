//! Addresses of one binary, without a profile: what `addr2line` does.

use std::sync::Arc;

use hashbrown::HashMap;
use serde::Serialize;

use super::{BinaryFile, Library, notices};
use crate::base::path::base_name;
use crate::base::problem::{Problem, Result};
use crate::binary::Role;
use crate::profile::VirtualAddress;

/// What [`symbolize`] found for a list of addresses.
pub struct Symbolized {
    /// One answer for each address, in the order in which they were asked for.
    pub addresses: Vec<SymbolizedAddress>,
    /// The debug files that were refused, missing or damaged.
    pub notices: Vec<Problem>,
}

/// One address, and the functions at it.
#[derive(Debug, Serialize)]
pub struct SymbolizedAddress {
    /// The address in hex, such as `0x1a2b`.
    pub address: String,
    /// The frames at the address, innermost first. There is at least one.
    pub frames: Vec<SymbolizedFrame>,
}

/// One function at an address, and the place in it.
#[derive(Debug, Serialize)]
pub struct SymbolizedFrame {
    /// The function's demangled name, or `BINARY+0xOFFSET` if nothing names it.
    pub name: Arc<str>,
    /// The source file that `line` is in; empty where that is not known.
    pub file: Arc<str>,
    /// The line, counted from 1, or 0 where it is not known.
    pub line: u32,
}

/// Looks `addresses` up in the first binary among `files`, or else in the first debug file.
pub fn symbolize(files: &[BinaryFile], addresses: &[VirtualAddress]) -> Result<Symbolized> {
    let rank = |file: &&BinaryFile| match file.identity.role {
        Role::Code | Role::KernelSymbols | Role::JitSymbols => 0,
        Role::Debug if file.identity.has_symtab => 1,
        Role::Debug => 2,
        Role::Split => 3,
    };
    let file = files
        .iter()
        .min_by_key(rank)
        .filter(|file| file.identity.role != Role::Split)
        .ok_or_else(|| {
            Problem::new("there is no binary among the files")
                .remedy("A .dwo or .dwp file has no addresses: give its binary too.")
        })?;
    let library = Library::default();
    let given = library.with(files);
    let assembled = given.assembled(file)?;
    let binary = &assembled.binary;

    // The binary holds each name once, so its place in memory identifies it.
    let mut texts = HashMap::<*const str, Arc<str>>::new();
    let mut shared = |text: &str| texts.entry(text).or_insert_with(|| text.into()).clone();
    let symbolized = addresses
        .iter()
        .zip(binary.frames_of_all(addresses))
        .map(|(&address, frames)| {
            let frames = frames.iter().map(|frame| {
                let name = frame.name.map(|name| shared(name.readable())).unwrap_or_else(|| {
                    let offset = binary.offset_of(address).map_or(address.0, |offset| offset.0);
                    format!("{}+{offset:#x}", base_name(binary.path())).into()
                });
                SymbolizedFrame {
                    name,
                    file: shared(frame.file),
                    line: frame.line,
                }
            });
            SymbolizedAddress {
                address: format!("{:#x}", address.0),
                frames: frames.collect(),
            }
        });
    let addresses = symbolized.collect();

    let mut notices = notices::of_companions(file, &assembled, &given);
    if assembled.debug.is_none() && !file.identity.has_dwarf {
        let refused = files
            .iter()
            .filter(|other| other.id != file.id && other.identity.role == Role::Debug);
        let refused: Vec<_> = refused
            .map(|other| notices::other_debug_file(other, file))
            .collect();
        notices.retain(|notice| !refused.contains(notice));
        notices.extend(refused);
    }
    Ok(Symbolized { addresses, notices })
}
