//! Gives the functions of a copied run the names that they pair by, so that the copy reads back as the same rows.

use crate::analysis::pairing::function_index::FunctionIndex;
use crate::analysis::pairing::members::placed_names;
use crate::analysis::pairing::rules::renamed;
use crate::base::names::{PlacedName, recursion_level};
use crate::base::problem::Result;
use crate::profile::{Column, Frame, FrameId, Function, FunctionId, ProfileCopier, Start, StringId};

/// What a copy calls its functions and files.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// What the run recorded.
    Recorded,
    /// The names that they pair by. Addresses that have no name stay apart, so a binary can still name them.
    OfOneSide,
    /// Those names, and one path for each file and module on both sides, so that the sides cancel out.
    ForDifference,
}

/// Copies the functions and frames of one run, each when it is first needed.
pub struct Namer<'a> {
    index: &'a FunctionIndex,
    run: usize,
    naming: Naming,
    placed: Column<FunctionId, Option<PlacedName<'a>>>,
    functions: Column<FunctionId, Option<FunctionId>>,
    frames: Column<FrameId, Option<FrameId>>,
    files: Column<StringId, Option<StringId>>,
}

impl<'a> Namer<'a> {
    pub fn new(index: &'a FunctionIndex, run: usize, naming: Naming) -> Self {
        Self {
            index,
            run,
            naming,
            placed: placed_names(&index.runs[run].profile, &index.pairing),
            functions: Column::default(),
            frames: Column::default(),
            files: Column::default(),
        }
    }

    /// The copy of a function, which `copy` uses too from now on.
    pub fn function(&mut self, copy: &mut ProfileCopier, old: FunctionId) -> Result<FunctionId> {
        if let Some(new) = *self.functions.reach(old) {
            return Ok(new);
        }
        let paired = self.index.of_run[self.run][old];
        let placed = self.placed.get(old).copied().flatten();
        let function = match self.naming {
            Naming::Recorded => return Ok(copy.function(old)),
            // The name of a line stays unless its function was renamed, and reads back as the same row.
            _ if placed.is_some_and(|it| it.function == self.index.name(paired)) => {
                Function::named(copy.string(copy.from.functions[old].name))
            }
            Naming::OfOneSide if placed.is_some() => Function {
                file: copy.into.string(self.index.file(paired)),
                ..self.of_one_side(copy, old)?
            },
            Naming::OfOneSide => self.of_one_side(copy, old)?,
            Naming::ForDifference => self.for_difference(copy, old),
        };
        let new = copy.into.function(function);
        copy.replace_function(old, new);
        Ok(*self.functions[old].insert(new))
    }

    /// The copy of a frame, which `copy` uses too from now on.
    pub fn frame(&mut self, copy: &mut ProfileCopier, old: FrameId) -> Result<FrameId> {
        if self.naming == Naming::Recorded {
            return Ok(copy.frame(old));
        }
        if let Some(new) = *self.frames.reach(old) {
            return Ok(new);
        }
        let mut frame = copy.from.frames[old];
        if self.naming == Naming::ForDifference {
            frame.file = copy.from.file_of(&frame);
            frame.inlined = self.index.is_inlined(self.index.of_run[self.run][frame.function]);
        }
        let frame = Frame {
            function: self.function(copy, frame.function)?,
            file: self.file(copy, frame.file)?,
            ..frame
        };
        let new = copy.into.frame(frame);
        copy.replace_frame(old, new);
        Ok(*self.frames[old].insert(new))
    }

    fn of_one_side(&mut self, copy: &mut ProfileCopier, old: FunctionId) -> Result<Function> {
        let profile = copy.from;
        let function = profile.functions[old];
        let recorded = &profile.strings[function.name];
        let name = match function.unresolved {
            true => renamed(recorded, &self.index.pairing.rules.functions)?,
            false => self.index.name(self.index.of_run[self.run][old]).into(),
        };
        // A linkage name would keep a renamed function apart from the one whose name it now has.
        let joins_others = !self.index.pairing.rules.functions.is_empty()
            || self.index.pairing.merge_instantiations
            || self.index.paired[self.index.of_run[self.run][old]].has_pieces;
        let keeps_linkage = name == recorded && !joins_others;
        Ok(Function {
            name: copy.into.string(&name),
            linkage_name: if keeps_linkage {
                copy.string(function.linkage_name)
            } else {
                StringId::EMPTY
            },
            type_arguments: StringId::EMPTY,
            file: self.file(copy, function.file)?,
            start: if name == recorded {
                function.start
            } else {
                Start::UNKNOWN
            },
            module: function.module.map(|module| copy.module(module)),
            unresolved: function.unresolved && name == recorded,
            recursion_level: function.recursion_level.min(recursion_level(&name)),
        })
    }

    fn for_difference(&self, copy: &mut ProfileCopier, old: FunctionId) -> Function {
        let paired = self.index.of_run[self.run][old];
        let name = self.index.name(paired);
        let (profile, origin) = self.index.origin(paired);
        let function = profile.functions[origin];
        let module = function.module.map(|module| &profile.modules[module]);
        Function {
            name: copy
                .into
                .string(&[name, self.index.type_arguments(paired)].concat()),
            linkage_name: StringId::EMPTY,
            type_arguments: StringId::EMPTY,
            file: copy.into.string(self.index.file(paired)),
            start: if self.index.is_told_by_start(paired) {
                function.start
            } else {
                Start::UNKNOWN
            },
            module: module.map(|module| copy.into.module(&module.path, &module.build_id)),
            unresolved: function.unresolved && name == self.index.recorded_name(paired),
            recursion_level: function.recursion_level.min(recursion_level(name)),
        }
    }

    fn file(&mut self, copy: &mut ProfileCopier, old: StringId) -> Result<StringId> {
        if let Some(new) = *self.files.reach(old) {
            return Ok(new);
        }
        let new = if self.naming == Naming::ForDifference {
            let files = self.index.files()?;
            copy.into.string(&files.paired[files.id(self.run, old)].path)
        } else {
            copy.into.string(&renamed(
                &copy.from.strings[old],
                &self.index.pairing.rules.files,
            )?)
        };
        Ok(*self.files[old].insert(new))
    }
}
