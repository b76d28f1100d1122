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
        Role::Split | Role::Sidecar => 3,
    };
    let file = files
        .iter()
        .min_by_key(rank)
        .filter(|file| rank(file) < 3)
        .ok_or_else(|| {
            Problem::new("there is no binary among the files")
                .remedy("A .dwo or .dwp file has no addresses: give its binary too.")
        })?;
    let library = Library::default();
    let given = library.with(files);
    let assembled = given.assembled(file, "")?;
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
                    format!("{}+{:#x}", base_name(binary.path()), binary.number_of(address)).into()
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
    let symbolized = symbolized.collect();

    let mut notices = notices::of_companions(file, &assembled, &given);
    if assembled.debug.is_none() && !file.identity.has_debug_info {
        let others = || {
            files
                .iter()
                .filter(|other| other.id != file.id && other.identity.role == Role::Debug)
        };
        let has_name = |&address: &VirtualAddress| binary.symbol_at(address).is_some();
        // What dwz shares has no symbols, and was never going to name anything.
        if let Some(other) = others().find(|other| other.identity.has_symtab)
            && !addresses.iter().any(has_name)
        {
            return Err(notices::other_debug_file(other, file));
        }
        let refused: Vec<_> = others()
            .map(|other| notices::other_debug_file(other, file))
            .collect();
        notices.retain(|notice| !refused.contains(notice));
        notices.extend(refused);
        notices.extend(notices::only_exports(file));
    }
    Ok(Symbolized {
        addresses: symbolized,
        notices,
    })
}
