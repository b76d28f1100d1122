//! Decides which functions of different runs, and of different builds, are the same function.
//!
//! Functions pair by name. Module and file only separate namesakes, as does the place where a function
//! starts if the profile gives it. Other lines, and addresses, never count.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::member::Member;
use super::namesakes::identifying_tails;
use super::rules::{Rules, renamed};
use super::starts::separate_by_start;
use crate::analysis::options::PairingOptions;
use crate::base::names::{
    PlacedName, bare_name, readable, stable_module, stable_name, without_template_arguments,
};
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::profile::{Column, FunctionId, ModuleId, Profile};
use crate::workspace::{PerSide, Run, Side};

/// How functions pair: the options, with their rules compiled.
#[derive(Clone, Default)]
pub struct Pairing {
    pub rules: Rules,
    /// The sides may be different builds: suffixes and hashes are dropped, and addresses never pair.
    pub across_builds: bool,
    pub merge_instantiations: bool,
    /// A name that spells a line pairs by its function and its file.
    pub merge_lines: bool,
    /// Functions of one name pair by their type arguments too.
    pub split_generics: bool,
    /// The names of the runs have been through a pairing already, so none is worked out again.
    pub has_paired_names: bool,
    /// The runs are one build of a series. Each is kept apart, with its variances, as a comparison would need.
    pub is_of_series: bool,
}

impl Pairing {
    /// `compares` says that there are runs on both sides.
    pub fn new(options: &PairingOptions, compares: bool) -> Result<Self> {
        Ok(Self {
            rules: Rules::compile(&options.rules)?,
            across_builds: compares && !options.literal,
            merge_instantiations: options.merge_instantiations,
            split_generics: options.split_generics == Some(true) && !options.merge_instantiations,
            merge_lines: options.merge_lines == Some(true),
            ..Self::default()
        })
    }

    /// Whether any function or file may pair under another name than was recorded. Merging lines does not
    /// count, since written files keep the names of lines.
    pub fn changes_names(&self) -> bool {
        self.across_builds || self.merge_instantiations || !self.rules.is_empty()
    }
}

/// The base name that each module of each run pairs by.
pub fn module_names(runs: &[Run], pairing: &Pairing) -> Vec<Column<ModuleId, String>> {
    let name = |path: &str| {
        if pairing.across_builds {
            stable_module(path).into()
        } else {
            base_name(path).to_owned()
        }
    };
    runs.iter()
        .map(|run| run.profile.modules.map(|module| name(&module.path)))
        .collect()
}

/// The functions of all runs, those of one name together, in the order of their first appearance.
pub fn group<'a>(
    runs: &'a [Run],
    modules: &'a [Column<ModuleId, String>],
    pairing: &Pairing,
) -> Result<Vec<Member<'a>>> {
    let same_builds = modules_of_one_build(runs, modules);
    let mut members = Vec::with_capacity(runs.iter().map(|run| run.profile.functions.len()).sum());
    let mut names = HashMap::<&str, Cow<str>>::new();
    let changes_names = pairing.changes_names() && !pairing.has_paired_names;
    for (index, run) in runs.iter().enumerate() {
        let strings = &run.profile.strings;
        let placed = placed_names(&run.profile, pairing);
        for (id, function) in run.profile.functions.iter() {
            let (recorded, file) = match placed.get(id) {
                Some(Some(placed)) => (placed.function, placed.file),
                _ => (&strings[function.name], &strings[function.file]),
            };
            let module = function.module.map_or("", |id| &modules[index][id]);
            let name = if function.unresolved && pairing.across_builds && !same_builds.contains(module) {
                unresolved_name(module).into()
            } else if !changes_names {
                recorded.into()
            } else if let Some(name) = names.get(recorded) {
                name.clone()
            } else {
                names
                    .entry(recorded)
                    .or_insert(pairing_name(recorded, pairing)?)
                    .clone()
            };
            let file = renamed(file, &pairing.rules.files)?;
            members.push(Member {
                run: index,
                side: run.side,
                function: id,
                name,
                file,
                module,
                variant: String::new(),
                type_arguments: "",
                is_told_by_start: false,
            });
        }
    }
    if pairing.across_builds {
        complete_bare_names(&mut members, runs);
    }
    let mut ranks =
        HashMap::<&str, usize>::with_capacity(runs.first().map_or(0, |run| run.profile.functions.len()));
    let mut order = Vec::with_capacity(members.len());
    for member in &members {
        let next = ranks.len();
        order.push(*ranks.entry(&member.name).or_insert(next));
    }
    drop(ranks);
    let mut ranked: Vec<_> = order.into_iter().zip(members).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut members: Vec<_> = ranked.into_iter().map(|(_, member)| member).collect();

    let on_side = Side::BOTH.map(|side| {
        let of_side = runs.iter().zip(modules).filter(|(run, _)| run.side == side);
        of_side
            .flat_map(|(_, names)| names.values())
            .map(String::as_str)
            .collect::<HashSet<_>>()
    });
    for namesakes in members
        .chunk_by_mut(|a, b| a.name == b.name)
        .filter(|group| group.len() > 1)
    {
        separate(namesakes, |module| {
            on_side.iter().all(|modules| modules.contains(module))
        });
        for same in namesakes.chunk_by_mut(|a, b| a.variant == b.variant) {
            separate_by_start(same, runs);
        }
        if pairing.split_generics {
            namesakes
                .chunk_by_mut(|a, b| a.variant == b.variant)
                .for_each(|same| split_instances(same, runs));
        }
    }
    Ok(members)
}

/// The parts of each name that `pairing` merges with the other lines of its function. The column ends with the
/// last such name.
pub fn placed_names<'a>(
    profile: &'a Profile,
    pairing: &Pairing,
) -> Column<FunctionId, Option<PlacedName<'a>>> {
    let mut names = Column::default();
    for (id, frame) in profile.frames.iter().filter(|_| pairing.merge_lines) {
        if let Some(placed) = profile.placed_name(id) {
            *names.reach(frame.function) = Some(placed);
        }
    }
    names
}

/// The name that stands for all of a module's frames that have no symbol.
pub fn unresolved_name(module: &str) -> String {
    if module.is_empty() {
        "(unknown code)".into()
    } else {
        format!("{module} (no symbols)")
    }
}

fn pairing_name<'a>(recorded: &'a str, pairing: &Pairing) -> Result<Cow<'a, str>> {
    let mut name = renamed(recorded, &pairing.rules.functions)?;
    if pairing.across_builds {
        name = match name {
            Cow::Borrowed(name) => stable_name(name),
            Cow::Owned(name) => stable_name(&name).into_owned().into(),
        };
    }
    let template = pairing
        .merge_instantiations
        .then(|| without_template_arguments(&readable(&name)))
        .flatten();
    Ok(template.map_or(name, Cow::Owned))
}

/// The modules that have one and the same build id wherever they occur, so that their addresses compare.
fn modules_of_one_build<'a>(runs: &'a [Run], modules: &'a [Column<ModuleId, String>]) -> HashSet<&'a str> {
    let mut ids = HashMap::<&str, &str>::new();
    for (run, names) in runs.iter().zip(modules) {
        for (id, module) in run.profile.modules.iter() {
            let known = ids.entry(&names[id]).or_insert(&module.build_id);
            if *known != module.build_id {
                *known = "";
            }
        }
    }
    ids.into_iter()
        .filter(|(_, id)| !id.is_empty())
        .map(|(name, _)| name)
        .collect()
}

/// GCC gives an inlined static function its bare name only. Where a build stops inlining it, the symbol
/// table has its full name; the two pair if the file has only one function of that bare name.
fn complete_bare_names(members: &mut [Member], runs: &[Run]) {
    let inlined: Vec<_> = runs.iter().map(|run| only_inlined(&run.profile)).collect();
    let is_bare = |member: &Member| inlined[member.run][member.function] && !member.name.contains(['(', ':']);
    let mut full_names = HashMap::<(&str, &str), Option<&str>>::new();
    for member in members
        .iter()
        .filter(|member| is_bare(member) && !member.file.is_empty())
    {
        full_names.insert((&member.name, base_name(&member.file)), Some(""));
    }
    if full_names.is_empty() {
        return;
    }
    for member in members
        .iter()
        .filter(|member| !inlined[member.run][member.function] && member.name.contains('('))
    {
        if let Some(known) = full_names.get_mut(&(bare_name(&member.name), base_name(&member.file))) {
            *known = known
                .filter(|known| known.is_empty() || *known == member.name)
                .map(|_| &*member.name);
        }
    }
    let full_name = |member: &Member| {
        let name = (*full_names.get(&(&*member.name, base_name(&member.file)))?)?;
        (is_bare(member) && !name.is_empty()).then(|| name.to_owned())
    };
    let completed: Vec<_> = members.iter().map(full_name).collect();
    drop(full_names);
    for (member, name) in members
        .iter_mut()
        .zip(completed)
        .filter_map(|(member, name)| Some((member, name?)))
    {
        member.name = name.into();
    }
}

/// Whether each function has inlined frames and no others.
pub fn only_inlined(profile: &Profile) -> Column<FunctionId, bool> {
    let mut inlined = Column::filled(None, profile.functions.len());
    for frame in profile.frames.values() {
        let so_far = inlined[frame.function].get_or_insert(true);
        *so_far &= frame.inlined;
    }
    inlined.map(|inlined| inlined.unwrap_or(false))
}

/// Gives functions of one name their variants, and sorts them by it.
fn separate(namesakes: &mut [Member], is_on_both_sides: impl Fn(&str) -> bool) {
    let first = (namesakes[0].module, namesakes[0].file.clone());
    if namesakes
        .iter()
        .all(|member| member.module == first.0 && member.file == first.1)
    {
        return;
    }
    // One module on each side, of which one is missing on the other, is a binary that was renamed.
    let by_module = differs_within_a_side(namesakes, |member| member.module)
        || (namesakes.iter().all(|member| is_on_both_sides(member.module))
            && namesakes.iter().any(|member| member.module != first.0));
    if by_module {
        namesakes
            .iter_mut()
            .for_each(|member| member.variant = member.module.to_owned());
        namesakes.sort_by(|a, b| a.variant.cmp(&b.variant));
    }
    for in_module in namesakes.chunk_by_mut(|a, b| a.variant == b.variant) {
        let files: Vec<_> = in_module
            .iter()
            .map(|member| (&*member.file, member.run))
            .collect();
        let tails: Vec<_> = in_module
            .iter()
            .map(|member| member.side)
            .zip(identifying_tails(&files))
            .collect();
        if has_two_on_a_side(tails.iter().map(|(side, tail)| (*side, tail.as_str()))) {
            for (member, (_, tail)) in in_module.iter_mut().zip(tails) {
                member.variant = [member.variant.as_str(), &tail].join(" ").trim().to_owned();
            }
            in_module.sort_by(|a, b| a.variant.cmp(&b.variant));
        }
    }
}

/// Gives the instances of one generic function their type arguments, and sorts them by those. If some have
/// none, as a build without debug info would, all stay one function.
fn split_instances<'a>(instances: &mut [Member<'a>], runs: &'a [Run]) {
    let arguments = |member: &Member| -> &'a str {
        let profile = &runs[member.run].profile;
        &profile.strings[profile.functions[member.function].type_arguments]
    };
    let are_known = instances.iter().all(|member| !arguments(member).is_empty());
    if are_known && has_two_on_a_side(instances.iter().map(|member| (member.side, arguments(member)))) {
        for member in instances.iter_mut() {
            member.type_arguments = arguments(member);
        }
        instances.sort_by_key(|member| member.type_arguments);
    }
}

fn differs_within_a_side<'a>(members: &'a [Member], part: impl Fn(&'a Member) -> &'a str) -> bool {
    has_two_on_a_side(members.iter().map(|member| (member.side, part(member))))
}

/// Whether some side has two different values. Empty values are unknown, and differ from nothing.
fn has_two_on_a_side<'a>(values: impl Iterator<Item = (Side, &'a str)>) -> bool {
    let mut first = PerSide::<Option<&str>>::default();
    values
        .filter(|(_, value)| !value.is_empty())
        .any(|(side, value)| *first[side].get_or_insert(value) != value)
}
