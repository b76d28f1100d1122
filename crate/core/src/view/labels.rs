//! Functions as rows name them.

use xxhash_rust::xxh3::xxh3_64;

use super::api::Subject;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::results::Analysis;
use crate::base::escape::visible;
use crate::base::path::base_name;
use crate::base::problem::excerpt;

/// No screen shows more of a name, and some names have megabytes.
const SHOWN_BYTES: usize = 2_000;
/// Reds and oranges, which mean "more" in a comparison, are left to that.
const HUES: std::ops::Range<u64> = 50..330;

/// `text` made safe to show, and cut if it is very long.
pub fn shown(text: &str) -> String {
    match text.floor_char_boundary(SHOWN_BYTES) {
        end if end < text.len() => format!("{}…", visible(&text[..end])),
        _ => visible(text).into_owned(),
    }
}

pub fn hue(module: &str) -> u16 {
    (HUES.start + xxh3_64(module.as_bytes()) % (HUES.end - HUES.start)) as u16
}

/// `acme.cc:21`
pub fn place(file: &str, line: u32) -> String {
    format!("{}:{line}", shown(base_name(file)))
}

impl Analysis {
    pub fn subject(&self, entry: PairedId) -> Subject {
        let catalog = self.catalog();
        let (full_name, short) = (catalog.full_name(entry), catalog.short_name(entry));
        let (scope, name) =
            if self.full_names.get() { ("", full_name) } else { short.text.split_at(short.scope_length) };
        // With no binaries to go by, the outermost scope or else the file tells code of one kind.
        let family = [
            catalog.module(entry),
            short.text[..short.scope_length].split([':', '.']).next().unwrap_or(""),
            catalog.file(entry),
        ];
        Subject {
            key: self.key(entry),
            scope: shown(scope),
            name: shown(name),
            full_name: shown(full_name),
            module: shown(base_name(catalog.module_path(entry))),
            file: shown(catalog.file(entry)),
            inlined: catalog.is_inlined(entry),
            unresolved: catalog.entries[entry].unresolved,
            hue: hue(family.into_iter().find(|text| !text.is_empty()).unwrap_or("")),
        }
    }

    /// For sentences and chips: the short name, without its scopes if it is long.
    pub fn mention(&self, entry: PairedId) -> String {
        const LONG: usize = 40;
        let short = self.catalog().short_name(entry);
        excerpt(&shown(if short.text.len() > LONG { &short.text[short.scope_length..] } else { &short.text }))
    }
}
