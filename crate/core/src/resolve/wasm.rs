//! Names the `wasm-function[N]` frames of a JavaScript engine's profile, from a module that has names.
//!
//! Such a frame says where its function's body starts, and not which instruction ran. So it gets no line.

use std::collections::BTreeMap;

use super::{BinaryFile, Given, Provenance, binding};
use crate::base::problem::Problem;
use crate::binary::{BinaryFormat, unnamed_wasm_function};
use crate::profile::{Frame, FrameId, Function, FunctionId, Profile, ProfileCopier, StringId};

/// Whether `profile` has such frames.
pub fn is_needed(profile: &Profile) -> bool {
    profile
        .functions
        .values()
        .iter()
        .any(|function| is_unnamed(profile, function))
}

/// Whether `file` is a module that could name them.
pub fn is_module(file: &BinaryFile) -> bool {
    file.identity.format == BinaryFormat::Wasm
}

/// Each frame that a module names, with the frame that is to stand in its place.
pub fn renamed_frames(
    copy: &mut ProfileCopier,
    profile_path: &str,
    given: &Given,
) -> Vec<(FrameId, FrameId)> {
    let raw = copy.from;
    let mut by_url = BTreeMap::<StringId, Vec<_>>::new();
    for (id, function) in raw
        .functions
        .iter()
        .filter(|(_, function)| is_unnamed(raw, function))
    {
        by_url.entry(function.file).or_default().push(id);
    }
    let mut modules: Vec<_> = given.files.iter().filter(|file| is_module(file)).collect();
    modules.sort_by_key(|file| {
        (
            file.identity.has_symtab,
            binding::nearness(file, "", profile_path),
        )
    });
    let mut names = BTreeMap::new();
    for file in modules.into_iter().rev() {
        if by_url.is_empty() {
            break;
        }
        let bodies = Bodies::of(file, given, copy);
        let waiting = by_url.len();
        by_url.retain(|_, functions| {
            bodies
                .names(raw, functions)
                .map(|found| names.extend(found))
                .is_none()
        });
        if file.provenance == Provenance::Named && by_url.len() == waiting && file.identity.has_symtab {
            copy.into.notice(other_build(file));
        }
    }

    let mut renamed = Vec::new();
    for (old, frame) in raw.frames.iter() {
        let Some(name) = names.get(&frame.function) else {
            continue;
        };
        let function = raw.functions[frame.function];
        let name = copy.into.string(name);
        let file = copy.into.string(&raw.strings[function.file]);
        let function = copy.into.function(Function {
            file,
            start: function.start,
            ..Function::named(name)
        });
        renamed.push((
            old,
            copy.into.frame(Frame {
                function,
                file,
                ..*frame
            }),
        ));
    }
    renamed
}

fn is_unnamed(profile: &Profile, function: &Function) -> bool {
    function.start.is_known() && profile.strings[function.name].starts_with("wasm-function[")
}

/// For each offset at which a function's body starts, what an engine calls it and what its module does.
struct Bodies(BTreeMap<u64, (String, String)>);

impl Bodies {
    fn of(file: &BinaryFile, given: &Given, copy: &mut ProfileCopier) -> Self {
        let mut bodies = BTreeMap::new();
        if let Ok(module) = given.open(file) {
            for (index, symbol) in module.function_bodies() {
                bodies.insert(
                    symbol.address.0,
                    (unnamed_wasm_function(index), symbol.name.readable().into()),
                );
            }
            module
                .losses()
                .into_iter()
                .for_each(|loss| copy.into.notice(loss));
        }
        Self(bodies)
    }

    /// The names of `functions`, if each of them starts where this module has the function of its index.
    fn names(&self, raw: &Profile, functions: &[FunctionId]) -> Option<Vec<(FunctionId, String)>> {
        let name = |&id: &FunctionId| {
            let function = &raw.functions[id];
            // A start's column counts from 1.
            let (unnamed, name) = self.0.get(&u64::from(function.start.column.checked_sub(1)?))?;
            (*unnamed == raw.strings[function.name]).then(|| (id, name.clone()))
        };
        functions.iter().map(name).collect()
    }
}

fn other_build(file: &BinaryFile) -> Problem {
    Problem::new(format!(
        "{} was not used: its functions do not start where those of the profile do",
        file.file.path
    ))
    .remedy("Give the very module that ran, from before its names were stripped.")
}
