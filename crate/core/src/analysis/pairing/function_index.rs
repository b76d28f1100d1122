//! The functions of all runs, each once. The analysis speaks of these, and not of a run's own functions.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;

use hashbrown::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::files::Files;
use super::member::Member;
use super::members::{self, Pairing, only_inlined};
use super::packages::{Described, Packages, Program};
use super::rule_list::RuleList;
use crate::analysis::keys::{FunctionKey, NodeKey};
use crate::analysis::memo::once;
use crate::base::names::{Namer, ShortName, is_piece, readable, shorten_all, split_suffix, stable_name};
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::profile::{Column, Function, FunctionId, Id, Profile, StringId, StringLookup, Strings, id};
use crate::workspace::{PerSide, Run};

id!(
    /// A row of the [`FunctionIndex`].
    PairedId
);

/// One function, as all the runs that have it agree on.
pub struct PairedFunction {
    /// It is made from the name alone where that is unique, so it is the same in every index.
    pub hash: u64,
    /// The name that it pairs by: the recorded one after rules and, across builds, without suffixes.
    pub name: StringId,
    pub file: StringId,
    /// The base name that its module pairs by.
    pub module: StringId,
    /// What tells it from its namesakes, if it has any.
    variant: StringId,
    type_arguments: StringId,
    is_told_by_start: bool,
    /// The line at which it starts, on the last side that has it. It is 0 unless all that it joins there agree.
    line: u32,
    /// The index of the last run that has it.
    pub origin_run: usize,
    /// What it is in that run.
    pub origin: FunctionId,
    pub unresolved: bool,
    /// Pairing has joined it with pieces that the compiler split off it, such as `f.part.0`.
    pub has_pieces: bool,
    /// For each side that has it, whether it is only ever inlined there.
    pub inlined: PerSide<Option<bool>>,
}

/// The runs of an analysis, and their functions paired.
pub struct FunctionIndex {
    pub runs: Vec<Run>,
    pub pairing: Pairing,
    pub strings: Strings,
    pub paired: Column<PairedId, PairedFunction>,
    /// For each run, what its functions are paired as.
    pub of_run: Vec<Column<FunctionId, PairedId>>,
    /// For each rule on functions, then each on files: the functions that are on both sides because of it.
    pub rule_pairs: Vec<u32>,
    by_hash: OnceCell<HashMap<u64, PairedId>>,
    demangled: OnceCell<HashMap<PairedId, String>>,
    short_names: OnceCell<Vec<ShortName>>,
    name_ranks: OnceCell<Column<PairedId, u32>>,
    tie_ranks: OnceCell<Column<PairedId, u32>>,
    files: OnceCell<Result<Files>>,
    packages: OnceCell<Packages<PairedId>>,
    binaries: OnceCell<Packages<PairedId>>,
}

impl FunctionIndex {
    pub fn new(runs: Vec<Run>, pairing: Pairing) -> Result<Self> {
        let modules = members::module_names(&runs, &pairing);
        let members = members::group(&runs, &modules, &pairing)?;
        let inlined: Vec<_> = runs.iter().map(|run| only_inlined(&run.profile)).collect();
        let mut strings = Strings::default();
        let mut lookup = StringLookup::default();
        let mut paired = Column::default();
        let mut of_run: Vec<_> = runs
            .iter()
            .map(|run| Column::filled(PairedId::new(0), run.profile.functions.len()))
            .collect();
        let mut rule_pairs = vec![0; pairing.rules.functions.len() + pairing.rules.files.len()];
        for same in members.chunk_by(|a, b| {
            a.name == b.name && a.variant == b.variant && a.type_arguments == b.type_arguments
        }) {
            let last = same
                .iter()
                .max_by_key(|member| (member.side, !member.file.is_empty()))
                .unwrap_or(&same[0]);
            let name_hash = xxh3_64(last.name.as_bytes());
            let mut function = PairedFunction {
                hash: match [&last.variant, last.type_arguments].concat().as_bytes() {
                    [] => name_hash,
                    variant => xxh3_64_with_seed(variant, name_hash),
                },
                name: lookup.intern(&mut strings, &last.name),
                file: lookup.intern(&mut strings, &last.file),
                module: lookup.intern(&mut strings, last.module),
                variant: lookup.intern(&mut strings, &last.variant),
                type_arguments: lookup.intern(&mut strings, last.type_arguments),
                is_told_by_start: last.is_told_by_start,
                line: agreed_line(same.iter().filter(|member| member.side == last.side), &runs),
                origin_run: last.run,
                origin: last.function,
                unresolved: runs[last.run].profile.functions[last.function].unresolved,
                has_pieces: false,
                inlined: PerSide::default(),
            };
            for member in same {
                let recorded = recorded_name(&runs[member.run].profile, member.function);
                function.has_pieces |= pairing.across_builds && is_piece(recorded);
                *function.inlined[member.side].get_or_insert(true) &= inlined[member.run][member.function];
                of_run[member.run][member.function] = PairedId::new(paired.len());
            }
            if !rule_pairs.is_empty() && function.inlined.values().all(Option::is_some) {
                credit_rules(same, &runs, &pairing, &mut rule_pairs)?;
            }
            paired.push(function);
        }
        drop(members);
        Ok(Self {
            runs,
            pairing,
            strings,
            paired,
            of_run,
            rule_pairs,
            by_hash: OnceCell::new(),
            demangled: OnceCell::new(),
            short_names: OnceCell::new(),
            name_ranks: OnceCell::new(),
            tie_ranks: OnceCell::new(),
            files: OnceCell::new(),
            packages: OnceCell::new(),
            binaries: OnceCell::new(),
        })
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = PairedId> + use<> {
        self.paired.ids()
    }

    /// The name that `id` pairs by, which may be mangled.
    pub fn name(&self, id: PairedId) -> &str {
        &self.strings[self.paired[id].name]
    }

    /// What tells `id` from the other instances of its generic function, such as `<u64>`; mostly empty.
    pub fn type_arguments(&self, id: PairedId) -> &str {
        &self.strings[self.paired[id].type_arguments]
    }

    /// The file that `id` is defined in, after the rules.
    pub fn file(&self, id: PairedId) -> &str {
        &self.strings[self.paired[id].file]
    }

    /// The base name that the module of `id` pairs by.
    pub fn module(&self, id: PairedId) -> &str {
        &self.strings[self.paired[id].module]
    }

    /// The path of that module, as the last run that has `id` recorded it.
    pub fn module_path(&self, id: PairedId) -> &str {
        let (profile, function) = self.origin(id);
        profile.module_path(function)
    }

    /// Whether `id` lies in the binary with the base name `name`, as it was recorded or as it pairs.
    pub fn is_in_binary(&self, id: PairedId, name: &str) -> bool {
        self.module(id) == name || base_name(self.module_path(id)) == name
    }

    /// The last run that has `id`, and the function that it is there.
    pub fn origin(&self, id: PairedId) -> (&Profile, FunctionId) {
        (
            &self.runs[self.paired[id].origin_run].profile,
            self.paired[id].origin,
        )
    }

    /// The name of `id` as its last run holds it.
    pub fn recorded_name(&self, id: PairedId) -> &str {
        let (profile, function) = self.origin(id);
        recorded_name(profile, function)
    }

    /// The name that `id` pairs by, but mangled if its last run holds it so. Programs look for that spelling.
    pub fn name_as_held(&self, id: PairedId) -> &str {
        let (held, _) = split_suffix(self.recorded_name(id));
        let is_only_demangled = self.pairing.across_builds
            && matches!(readable(held), Cow::Owned(_))
            && stable_name(held) == self.name(id);
        if is_only_demangled { held } else { self.name(id) }
    }

    /// Whether `function` of the run with the index `run` is a piece that pairing has joined to its whole.
    pub fn is_piece(&self, run: usize, function: FunctionId) -> bool {
        self.paired[self.of_run[run][function]].has_pieces
            && is_piece(recorded_name(&self.runs[run].profile, function))
    }

    /// Whether a call from `caller` to `callee`, of the run with the index `run`, is only a function going
    /// on in a piece of itself.
    pub fn goes_on(&self, run: usize, caller: FunctionId, callee: FunctionId) -> bool {
        self.of_run[run][caller] == self.of_run[run][callee]
            && self.is_piece(run, callee)
            && !self.is_piece(run, caller)
    }

    /// Whether only the place where `id` starts tells it from another function.
    pub fn is_told_by_start(&self, id: PairedId) -> bool {
        self.paired[id].is_told_by_start
    }

    /// Whether `id` has inlined frames and no others.
    pub fn is_inlined(&self, id: PairedId) -> bool {
        self.paired[id].inlined.values().flatten().all(|&inlined| inlined)
    }

    /// Whether `id` belongs to the kernel, a runtime or a standard library.
    pub fn is_system_code(&self, id: PairedId) -> bool {
        self.packages().package(id).owner.is_system()
    }

    /// The functions by package, crate, namespace, folder or file.
    pub fn packages(&self) -> &Packages<PairedId> {
        self.packages.get_or_init(|| self.program().by_package())
    }

    /// The functions by binary.
    pub fn binaries(&self) -> &Packages<PairedId> {
        self.binaries.get_or_init(|| self.program().by_binary())
    }

    fn program(&self) -> Program<'_, PairedId> {
        let described = |id| Described {
            name: self.full_name(id),
            file: self.file(id),
            binary: self.module(id),
            binary_path: self.module_path(id),
            unresolved: self.paired[id].unresolved,
        };
        Program {
            functions: self.ids().map(described).collect(),
            runs: &self.runs,
            of_run: &self.of_run,
        }
    }

    /// The name of `id`, whole and demangled.
    pub fn full_name(&self, id: PairedId) -> &str {
        let demangled = self.demangled.get_or_init(|| {
            let changed = |id| match readable(self.name(id)) {
                Cow::Owned(name) => Some((id, name)),
                Cow::Borrowed(_) => None,
            };
            self.ids().filter_map(changed).collect()
        });
        demangled.get(&id).map_or(self.name(id), String::as_str)
    }

    /// The shortest form of the name of `id` that no other function has.
    pub fn short_name(&self, id: PairedId) -> &ShortName {
        let all = self.short_names.get_or_init(|| {
            let name = |id| match self.type_arguments(id) {
                "" => Cow::Borrowed(self.full_name(id)),
                arguments => Cow::Owned(self.full_name(id).to_owned() + arguments),
            };
            let names: Vec<_> = self.ids().map(name).collect();
            let names: Vec<_> = names.iter().map(Cow::as_ref).collect();
            shorten_all(&names, self)
        });
        &all[id.index()]
    }

    /// The place of `id` among all functions, in the order of their short names.
    pub fn name_rank(&self, id: PairedId) -> u32 {
        self.name_ranks
            .get_or_init(|| self.ranks(|id| &self.short_name(id).text))[id]
    }

    /// The place of `id` in the order of the names that functions pair by, which settles ties in cost.
    pub fn tie_rank(&self, id: PairedId) -> u32 {
        self.tie_ranks.get_or_init(|| self.ranks(|id| self.name(id)))[id]
    }

    fn ranks<'a>(&self, name: impl Fn(PairedId) -> &'a str) -> Column<PairedId, u32> {
        let mut by_name: Vec<_> = self.ids().map(|id| (name(id), id)).collect();
        by_name.sort_unstable();
        let mut ranks = Column::filled(0, by_name.len());
        for (rank, (_, id)) in (0..).zip(by_name) {
            ranks[id] = rank;
        }
        ranks
    }

    /// The source files of all functions.
    pub fn files(&self) -> Result<&Files> {
        once(&self.files, || Files::new(&self.runs, &self.pairing, |_, _| true))
    }

    /// The source files that `id` has lines in. That takes far less time than pairing all.
    pub fn files_of(&self, id: PairedId) -> Result<Files> {
        Files::new(&self.runs, &self.pairing, |run, function| {
            self.of_run[run][function] == id
        })
    }

    /// The key of `id`. Where pairing has changed its name, the key holds the hash of the recorded name
    /// too, and so outlives the rule that made the change.
    pub fn key(&self, id: PairedId) -> FunctionKey {
        let hash = self.paired[id].hash;
        FunctionKey(match self.recorded_name(id) {
            recorded if recorded == self.name(id) => format!("{hash:016x}"),
            recorded => format!("{hash:016x}.{:016x}", xxh3_64(recorded.as_bytes())),
        })
    }

    /// The key of `id` for an index of other runs, which may lack the namesakes that it is told from here.
    pub fn key_for_any_index(&self, id: PairedId) -> FunctionKey {
        match xxh3_64(self.name(id).as_bytes()) {
            by_name if by_name == self.paired[id].hash => self.key(id),
            by_name => FunctionKey(format!("{}.{by_name:016x}", self.key(id).0)),
        }
    }

    /// The key of the tree node at the end of `path`.
    pub fn node_key(&self, path: &[PairedId]) -> NodeKey {
        path.iter()
            .fold(NodeKey::TOP, |key, &id| key.child(self.paired[id].hash))
    }

    /// The function that `key` stands for, also if the key was made when that had another name.
    pub fn find(&self, key: &FunctionKey) -> Option<PairedId> {
        let by_hash = self
            .by_hash
            .get_or_init(|| self.paired.iter().map(|(id, it)| (it.hash, id)).collect());
        let mut hashes = key
            .0
            .split('.')
            .filter_map(|digits| u64::from_str_radix(digits, 16).ok());
        hashes.find_map(|hash| {
            by_hash
                .get(&hash)
                .copied()
                .or_else(|| self.find_by_former_name(hash))
        })
    }

    /// What tells `id` from the others of its name.
    fn distinction(&self, id: PairedId) -> String {
        let variant = &self.strings[self.paired[id].variant];
        let hash = self
            .name(id)
            .rsplit_once("17h")
            .map(|(_, hash)| hash.trim_end_matches('E'));
        let candidates = [variant, hash.unwrap_or_default(), base_name(self.file(id))];
        candidates
            .into_iter()
            .find(|text| !text.is_empty())
            .unwrap_or("no file")
            .to_owned()
    }

    /// The function that was recorded under the name with `hash`, or had it before a binary named its address.
    fn find_by_former_name(&self, hash: u64) -> Option<PairedId> {
        let is_named = |name: &str| xxh3_64(name.as_bytes()) == hash;
        self.runs.iter().zip(&self.of_run).find_map(|(run, paired)| {
            let profile = &run.profile;
            let by_name = profile
                .functions
                .ids()
                .find(|&function| is_named(recorded_name(profile, function)));
            let by_address = || {
                let frames = profile.frames.values().iter().filter(|frame| !frame.inlined);
                let mut placed = frames.filter_map(|frame| Some((frame.function, frame.address?.number())));
                let was_named = |&(function, address): &(FunctionId, u64)| {
                    is_named(&format!(
                        "{}+{address:#x}",
                        base_name(profile.module_path(function))
                    ))
                };
                placed.find(was_named).map(|(function, _)| function)
            };
            by_name.or_else(by_address).map(|function| paired[function])
        })
    }
}

impl Namer for FunctionIndex {
    fn place(&self, index: usize) -> String {
        self.distinction(PairedId::new(index))
    }

    fn line(&self, index: usize) -> Option<u32> {
        Some(self.paired[PairedId::new(index)].line).filter(|&line| line > 0)
    }
}

/// The line at which all of `members` start, or else 0.
fn agreed_line<'a>(members: impl Iterator<Item = &'a Member<'a>>, runs: &[Run]) -> u32 {
    let lines = members.map(|member| runs[member.run].profile.functions[member.function].start.line);
    lines
        .reduce(|one, other| if one == other { one } else { 0 })
        .unwrap_or(0)
}

fn recorded_name(profile: &Profile, function: FunctionId) -> &str {
    &profile.strings[profile.functions[function].name]
}

/// Counts `same` for each rule that changes it, if its sides have no recorded name (or file) in common.
fn credit_rules(same: &[Member], runs: &[Run], pairing: &Pairing, pairs: &mut [u32]) -> Result<()> {
    let (of_names, of_files) = pairs.split_at_mut(pairing.rules.functions.len());
    let recorded = |part: fn(&Function) -> StringId| {
        let mut texts = PerSide::<Vec<&str>>::default();
        for member in same {
            let profile = &runs[member.run].profile;
            texts[member.side].push(&profile.strings[part(&profile.functions[member.function])]);
        }
        texts
    };
    credit(
        &pairing.rules.functions,
        &recorded(|function| function.name),
        of_names,
    )?;
    credit(
        &pairing.rules.files,
        &recorded(|function| function.file),
        of_files,
    )
}

fn credit(rules: &RuleList, texts: &PerSide<Vec<&str>>, pairs: &mut [u32]) -> Result<()> {
    if texts.baseline.iter().any(|text| texts.candidate.contains(text)) {
        return Ok(());
    }
    let mut changing = BTreeSet::new();
    for text in texts.values().flatten() {
        rules.apply(text, |rule| _ = changing.insert(rule))?;
    }
    for rule in changing {
        pairs[rule] += 1;
    }
    Ok(())
}
