//! The functions of all runs, each once. Analysis speaks of these entries, not of a run's own functions.

use std::borrow::Cow;
use std::cell::OnceCell;

use hashbrown::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::members::{self, Member, Pairing, only_inlined};
use super::substitution::Substitution;
use crate::analysis::run::Run;
use crate::base::names::{ShortName, is_system_code, readable, shorten_all};
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::profile::{Column, Function, FunctionId, Id, StringId, StringLookup, Strings, id};

id!(PairedId);

pub struct PairedFunction {
    /// Made from its name alone where that is unique, so it is the same in every catalog.
    pub key: u64,
    /// What it pairs by: the recorded name after rules and, across builds, without suffixes.
    pub name: StringId,
    pub file: StringId,
    /// The base name that its module pairs by.
    pub module: StringId,
    variant: StringId,
    /// The last run that has it, and its function there.
    pub origin: (usize, FunctionId),
    pub unresolved: bool,
    /// For each side that has it, whether it is only ever inlined there.
    pub inlined: [Option<bool>; 2],
}

pub struct FunctionIndex {
    pub runs: Vec<Run>,
    pub pairing: Pairing,
    pub strings: Strings,
    pub entries: Column<PairedId, PairedFunction>,
    /// For each run.
    pub entry_of: Vec<Column<FunctionId, PairedId>>,
    /// For each rule on functions, then each on files: the entries that are on both sides because of it.
    pub rule_pairs: Vec<u32>,
    by_key: OnceCell<HashMap<u64, PairedId>>,
    demangled: OnceCell<HashMap<PairedId, String>>,
    short_names: OnceCell<Vec<ShortName>>,
}

impl FunctionIndex {
    pub fn new(runs: Vec<Run>, pairing: Pairing) -> Result<Self> {
        let modules = members::module_names(&runs, &pairing);
        let members = members::group(&runs, &modules, &pairing)?;
        let inlined: Vec<_> = runs.iter().map(|run| only_inlined(&run.profile)).collect();
        let (mut strings, mut lookup, mut entries) =
            (Strings::default(), StringLookup::default(), Column::default());
        let mut entry_of: Vec<_> =
            runs.iter().map(|run| Column::filled(PairedId::new(0), run.profile.functions.len())).collect();
        let mut rule_pairs = vec![0; pairing.rules.functions.len() + pairing.rules.files.len()];
        for same in members.chunk_by(|a, b| a.name == b.name && a.variant == b.variant) {
            let last = same
                .iter()
                .max_by_key(|member| (member.side.index(), !member.file.is_empty()))
                .unwrap_or(&same[0]);
            let name_key = xxh3_64(last.name.as_bytes());
            let mut entry = PairedFunction {
                key: if last.variant.is_empty() {
                    name_key
                } else {
                    xxh3_64_with_seed(last.variant.as_bytes(), name_key)
                },
                name: lookup.intern(&mut strings, &last.name),
                file: lookup.intern(&mut strings, &last.file),
                module: lookup.intern(&mut strings, last.module),
                variant: lookup.intern(&mut strings, &last.variant),
                origin: (last.run, last.function),
                unresolved: runs[last.run].profile.functions[last.function].unresolved,
                inlined: [None; 2],
            };
            for member in same {
                *entry.inlined[member.side.index()].get_or_insert(true) &=
                    inlined[member.run][member.function];
                entry_of[member.run][member.function] = PairedId::new(entries.len());
            }
            if !rule_pairs.is_empty() && entry.inlined.iter().all(Option::is_some) {
                credit_rules(same, &runs, &pairing, &mut rule_pairs)?;
            }
            entries.push(entry);
        }
        drop(members);
        let (by_key, demangled, short_names) = Default::default();
        Ok(Self { runs, pairing, strings, entries, entry_of, rule_pairs, by_key, demangled, short_names })
    }

    pub fn name(&self, entry: PairedId) -> &str {
        &self.strings[self.entries[entry].name]
    }

    pub fn file(&self, entry: PairedId) -> &str {
        &self.strings[self.entries[entry].file]
    }

    pub fn module(&self, entry: PairedId) -> &str {
        &self.strings[self.entries[entry].module]
    }

    pub fn module_path(&self, entry: PairedId) -> &str {
        let (run, function) = self.entries[entry].origin;
        self.runs[run].profile.module_path(function)
    }

    /// The name as its last run holds it, and its mangled form if that is known.
    pub fn recorded_names(&self, entry: PairedId) -> (&str, &str) {
        let (run, function) = self.entries[entry].origin;
        let profile = &self.runs[run].profile;
        (
            &profile.strings[profile.functions[function].name],
            &profile.strings[profile.functions[function].linkage_name],
        )
    }

    pub fn is_inlined(&self, entry: PairedId) -> bool {
        self.entries[entry].inlined.iter().flatten().all(|&inlined| inlined)
    }

    pub fn is_system_code(&self, entry: PairedId) -> bool {
        is_system_code(self.full_name(entry), self.file(entry), self.module_path(entry))
    }

    /// Whole and demangled.
    pub fn full_name(&self, entry: PairedId) -> &str {
        let demangled = self.demangled.get_or_init(|| {
            let changed = |entry| match readable(self.name(entry)) {
                Cow::Owned(name) => Some((entry, name)),
                Cow::Borrowed(_) => None,
            };
            self.entries.ids().filter_map(changed).collect()
        });
        demangled.get(&entry).map_or(self.name(entry), String::as_str)
    }

    pub fn short_name(&self, entry: PairedId) -> &ShortName {
        let all = self.short_names.get_or_init(|| {
            let names: Vec<_> = self.entries.ids().map(|entry| self.full_name(entry)).collect();
            shorten_all(&names, |index| self.place(PairedId::new(index)))
        });
        &all[entry.index()]
    }

    /// What tells `entry` from the others of its name.
    fn place(&self, entry: PairedId) -> String {
        let variant = &self.strings[self.entries[entry].variant];
        let hash = self.name(entry).rsplit_once("17h").map(|(_, hash)| hash.trim_end_matches('E'));
        let known = [variant, hash.unwrap_or_default(), base_name(self.file(entry))]
            .into_iter()
            .find(|text| !text.is_empty());
        known.unwrap_or("no file").to_owned()
    }

    /// The entry that `key` stands for, also if it was made when that function had another name.
    pub fn find(&self, key: u64) -> Option<PairedId> {
        let by_key =
            self.by_key.get_or_init(|| self.entries.iter().map(|(id, entry)| (entry.key, id)).collect());
        by_key.get(&key).copied().or_else(|| self.find_by_former_name(key))
    }

    fn find_by_former_name(&self, key: u64) -> Option<PairedId> {
        let is_named = |name: &str| xxh3_64(name.as_bytes()) == key;
        self.runs.iter().zip(&self.entry_of).find_map(|(run, entry_of)| {
            let profile = &run.profile;
            let by_name =
                profile.functions.iter().find(|(_, function)| is_named(&profile.strings[function.name]));
            let by_address = || {
                let frames = profile.frames.values().iter().filter(|frame| !frame.inlined);
                let mut placed = frames.filter_map(|frame| Some((frame.function, frame.address?.number())));
                let was_named = |&(function, address): &(FunctionId, u64)| {
                    is_named(&format!("{}+{address:#x}", base_name(profile.module_path(function))))
                };
                placed.find(was_named).map(|(function, _)| function)
            };
            by_name.map(|(function, _)| function).or_else(by_address).map(|function| entry_of[function])
        })
    }
}

/// Counts `same` for each rule that changes it, if its sides have no recorded name (or file) in common.
fn credit_rules(same: &[Member], runs: &[Run], pairing: &Pairing, pairs: &mut [u32]) -> Result<()> {
    let (of_names, of_files) = pairs.split_at_mut(pairing.rules.functions.len());
    let credit = |rules: &[Substitution], pairs: &mut [u32], part: fn(&Function) -> StringId| {
        let mut texts = [Vec::new(), Vec::new()];
        for member in same {
            let profile = &runs[member.run].profile;
            texts[member.side.index()].push(&profile.strings[part(&profile.functions[member.function])]);
        }
        if texts[0].iter().any(|text| texts[1].contains(text)) {
            return Ok(());
        }
        for (index, count) in pairs.iter_mut().enumerate() {
            let mut changes = false;
            for text in texts.iter().flatten() {
                changes |=
                    members::renamed(text, &rules[..index])? != members::renamed(text, &rules[..=index])?;
            }
            *count += u32::from(changes);
        }
        Result::Ok(())
    };
    credit(&pairing.rules.functions, of_names, |function| function.name)?;
    credit(&pairing.rules.files, of_files, |function| function.file)
}
