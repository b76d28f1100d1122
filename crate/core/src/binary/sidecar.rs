//! The names that samply writes beside a profile, as `NAME.syms.json`: one table for each library.

use serde::Deserialize;

use super::build_id::library_id;
use super::layout::BinaryFormat;
use super::symbol::{NameBudget, Symbol};
use crate::base::encoding::utf8_bytes;
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::profile::VirtualAddress;

#[derive(Deserialize)]
struct Sidecar {
    string_table: Vec<String>,
    data: Vec<Library>,
}

#[derive(Deserialize)]
struct Library {
    debug_name: String,
    /// A UUID, and after it any age.
    debug_id: String,
    code_id: Option<String>,
    symbol_table: Vec<Row>,
    /// Pairs of a relative address and a row.
    known_addresses: Vec<(u64, usize)>,
}

/// A row also has lines and inlined calls, but those of just one of its addresses.
#[derive(Deserialize)]
struct Row {
    symbol: usize,
}

/// Whether a file that begins with `start` is such a list.
pub fn detect(start: &[u8]) -> bool {
    let first_key = start
        .trim_ascii_start()
        .strip_prefix(b"{")
        .map(<[u8]>::trim_ascii_start);
    let has = |key: &[u8]| memchr::memmem::find(start, key).is_some();
    first_key.is_some_and(|key| {
        key.starts_with(b"\"string_table\"") || (key.starts_with(b"\"data\"") && has(b"\"known_addresses\""))
    })
}

/// The name and the build id of each library.
pub fn libraries(file: &File) -> Result<Vec<(String, String)>> {
    let libraries = read(file)?.data.into_iter();
    Ok(libraries
        .map(|library| (library.debug_name.clone(), library.build_id()))
        .collect())
}

/// A symbol for each known address of the library with `build_id`.
pub fn symbols(file: &File, build_id: &str) -> Result<Vec<Symbol>> {
    let Sidecar { string_table, data } = read(file)?;
    let mut budget = NameBudget::of_table(file.size().try_into().unwrap_or(usize::MAX).saturating_mul(16));
    let mut symbols = Vec::new();
    for library in data.iter().filter(|library| library.build_id() == build_id) {
        for &(address, row) in &library.known_addresses {
            let name = library
                .symbol_table
                .get(row)
                .and_then(|row| string_table.get(row.symbol));
            let name = name.ok_or_else(|| damaged("an address has no name"))?;
            symbols.push(Symbol {
                address: VirtualAddress(address),
                size: 1,
                name: budget.name(name.as_bytes())?,
            });
        }
    }
    Ok(symbols)
}

impl Library {
    fn build_id(&self) -> String {
        let mut breakpad_id = self.debug_id.replace('-', "");
        if breakpad_id.len() == 32 {
            breakpad_id.push('0');
        }
        library_id(
            &self.debug_name,
            &breakpad_id,
            self.code_id.as_deref().unwrap_or_default(),
        )
    }
}

fn read(file: &File) -> Result<Sidecar> {
    serde_json::from_slice(&utf8_bytes(&file.bytes(0, file.size())?)?).map_err(damaged)
}

fn damaged(cause: impl std::fmt::Display) -> Problem {
    BinaryFormat::List
        .damaged(cause)
        .remedy("Copy it again, or give the binaries in its place.")
}
