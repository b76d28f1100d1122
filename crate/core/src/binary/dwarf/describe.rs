//! Gathers what DWARF says of a function, from its entry and the entries that it refers to.

use std::hash::BuildHasher;
use std::sync::{Arc, PoisonError};

use gimli::{AttributeValue, DebugInfoOffset};

use super::lines::FileNumber;
use super::subprogram::{Entry, Subprogram};
use super::units::Dwarf;
use crate::base::demangle::is_legacy_rust;
use crate::base::encoding::decode;
use crate::binary::Name;

/// Real chains have three entries at most: the code, its abstract origin and the declaration.
const LONGEST_CHAIN: usize = 16;

impl Dwarf {
    /// Describes the function at `entry`. Of each attribute, the first along the chain of references
    /// counts.
    pub(super) fn describe(&self, entry: Entry) -> gimli::Result<Subprogram> {
        let mut linkage_name = None;
        let mut plain_name = None;
        let mut file = None;
        let mut line = None;
        let mut next = Some(entry);
        for _ in 0..LONGEST_CHAIN {
            let Some(Entry { home, offset }) = next.take() else {
                break;
            };
            let Some(opened) = self.open(home, offset)? else {
                break;
            };
            let unit = opened.unit();
            let missing = gimli::Error::NoEntryAtGivenOffset(offset as u64);
            let mut entries = unit.entries_raw(Some(
                DebugInfoOffset(offset)
                    .to_unit_offset(&unit.header)
                    .ok_or(missing)?,
            ))?;
            for &specification in entries.read_abbreviation()?.ok_or(missing)?.attributes() {
                let attribute = entries.read_attribute(specification)?;
                let string = || match attribute.value() {
                    AttributeValue::DebugStrRefSup(_) if self.shared.is_none() => Ok(None),
                    value => unit.attr_string(value).map(Some),
                };
                match attribute.name() {
                    gimli::DW_AT_linkage_name | gimli::DW_AT_MIPS_linkage_name if linkage_name.is_none() => {
                        linkage_name = string()?;
                    }
                    gimli::DW_AT_name if plain_name.is_none() => plain_name = string()?,
                    gimli::DW_AT_decl_file if file.is_none() => {
                        let number = attribute.udata_value().and_then(FileNumber::new);
                        file = Some(self.file(home, opened.files, number));
                    }
                    gimli::DW_AT_decl_line => line = line.or(attribute.udata_value()),
                    gimli::DW_AT_abstract_origin | gimli::DW_AT_specification => {
                        next = opened.entry_referred_to(attribute.value());
                    }
                    _ => {}
                }
            }
        }
        let type_arguments = match (&linkage_name, &plain_name) {
            (Some(linkage), Some(plain)) if is_legacy_rust(linkage) => instance_of(&decode(plain)).into(),
            _ => Box::default(),
        };
        Ok(Subprogram {
            type_arguments,
            name: linkage_name
                .or(plain_name)
                .map(|name| self.shared_name(&decode(&name))),
            decl_file: file.unwrap_or_default().into(),
            decl_line: line.unwrap_or(0) as u32,
        })
    }

    fn shared_name(&self, raw: &str) -> Arc<Name> {
        let hash = self.hasher.hash_one(raw);
        let mut names = self.names.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = names.entry(
            hash,
            |name| name.raw() == raw,
            |name| self.hasher.hash_one(name.raw()),
        );
        entry.or_insert_with(|| Arc::new(Name::new(raw))).get().clone()
    }
}

/// What Rust's older mangling leaves out of the function that DWARF calls `name`: its type arguments, and
/// before them a closure's number. So `{closure#1}<u64>` gives `#1<u64>`.
fn instance_of(name: &str) -> String {
    let (own, arguments) = name.split_at(name.find('<').unwrap_or(name.len()));
    let number = own.find('#').map_or("", |at| own[at..].trim_end_matches('}'));
    [number, arguments].concat()
}
