//! Replaces each frame that has only an address with the frames that its binary has there.

use std::collections::BTreeMap;
use std::ops::Range;

use super::binding::{self, Binding};
use super::kernel::Slide;
use super::{BinaryFile, Given, notices, wasm};
use crate::base::names::is_rust_closure;
use crate::base::problem::Result;
use crate::binary::{Binary, Role, SourceFrame};
use crate::profile::{
    Address, Builder, Column, Frame, FrameId, Function, FunctionId, ModuleId, Profile, ProfileCopier,
    StackId, Start, StringId, Symbols, VirtualAddress,
};

/// The frames that await a binary, by module.
pub struct Unnamed(BTreeMap<Option<ModuleId>, Vec<(FrameId, Address)>>);

impl Unnamed {
    /// Collects the frames of `profile` that have an address and no symbol.
    pub fn of(profile: &Profile) -> Self {
        let mut by_module = BTreeMap::<_, Vec<_>>::new();
        for (id, frame) in profile.frames.iter() {
            let function = profile.functions[frame.function];
            if let Some(address) = frame.address.filter(|_| function.unresolved) {
                by_module.entry(function.module).or_default().push((id, address));
            }
        }
        Self(by_module)
    }

    /// Whether no frame awaits a binary.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The modules that have unnamed frames, in the order of their ids.
    pub fn modules(&self) -> impl Iterator<Item = ModuleId> {
        self.0.keys().copied().flatten()
    }

    /// The addresses of the unnamed frames in `module`, or of those in no module for `None`.
    pub fn addresses(&self, module: Option<ModuleId>) -> impl Iterator<Item = Address> + Clone {
        self.frames(module).iter().map(|&(_, address)| address)
    }

    /// Whether those of `module` count from where it was loaded, which a debug file says too.
    fn are_relative(&self, module: ModuleId) -> bool {
        self.addresses(Some(module))
            .all(|address| matches!(address, Address::Relative(_)))
    }

    fn frames(&self, module: Option<ModuleId>) -> &[(FrameId, Address)] {
        self.0.get(&module).map_or(&[], Vec::as_slice)
    }
}

/// A copy of `raw` in which the given binaries have named what they can, with notices for the rest.
pub fn name_frames(raw: &Profile, profile_path: &str, given: &Given) -> Result<Profile> {
    let unnamed = Unnamed::of(raw);
    let mut builder = Builder::like(raw)?;
    let mut naming = Naming {
        copy: ProfileCopier::new(raw, &mut builder),
        given,
        replacements: Column::filled(0..0, raw.frames.len()),
        frames: Vec::new(),
    };
    let mut missing = Vec::new();
    for (old, new) in wasm::renamed_frames(&mut naming.copy, profile_path, given) {
        naming.copy.replace_frame(old, new);
    }
    for old in unnamed.modules() {
        let module = &raw.modules[old];
        let new = naming.copy.module(old);
        match binding::bind(module, profile_path, given.files) {
            Binding::Found { file, by_name, rival } => {
                if let Some(rival) = rival {
                    naming.copy.into.notice(notices::rival(file, rival));
                }
                naming.name(new, file, unnamed.frames(Some(old)), by_name);
            }
            Binding::Mismatched(file) => {
                let path = file.file.path.clone();
                let build_id = file.identity.listed_ids();
                naming.copy.into.profile.modules[new].symbols = Symbols::Mismatched { file: path, build_id };
                naming.copy.into.notice(notices::mismatched(module, file));
            }
            Binding::DebugOnly(file)
                if unnamed.are_relative(old) && file.identity.has_build_id(&module.build_id) =>
            {
                naming.name(new, file, unnamed.frames(Some(old)), false);
            }
            Binding::DebugOnly(file) => naming.copy.into.notice(notices::debug_only(module, file)),
            Binding::Missing if binding::has_no_file(module) || module.symbols != Symbols::None => {}
            Binding::Missing => missing.push(module),
        }
    }
    let program = binding::fixed_programs(raw, unnamed.addresses(None), profile_path, given.files).pop();
    if let Some(file) = program {
        let mut frames = unnamed.frames(None).to_vec();
        frames.retain(|&(_, address)| binding::covers(file, address));
        let module = naming.copy.into.module(&file.file.path, "");
        naming.name(module, file, &frames, true);
    }
    naming.copy_samples()?;

    let is_used = |file: &BinaryFile| {
        program.is_some_and(|program| program.id == file.id || binding::may_be_debug_file(file, program))
    };
    let strangers = binding::strangers(raw, given.files).filter(|file| !unnamed.is_empty() && !is_used(file));
    for notice in notices::missing(missing)
        .into_iter()
        .chain(notices::strangers(strangers))
    {
        builder.notice(notice);
    }
    builder.finish()
}

struct Naming<'a> {
    copy: ProfileCopier<'a>,
    given: &'a Given<'a>,
    /// The part of `frames` that stands for each old frame; empty where that stays.
    replacements: Column<FrameId, Range<usize>>,
    /// The new frames. Those that replace one old frame lie together, outermost first.
    frames: Vec<FrameId>,
}

impl Naming<'_> {
    fn name(&mut self, module: ModuleId, file: &BinaryFile, frames: &[(FrameId, Address)], by_name: bool) {
        let recorded = &self.copy.into.profile.modules[module].clone();
        let assembled = match self.given.assembled(file, &recorded.build_id) {
            Ok(assembled) => assembled,
            Err(problem) => return self.copy.into.notice(notices::unreadable(problem)),
        };
        let binary = &*assembled.binary;
        // The kernel is moved at boot, which no build id shows.
        let check_fit = by_name || binding::is_kernel(recorded);
        let slide = Slide::of(self.copy.from, recorded, binary);
        if slide.loses(recorded) {
            return self.copy.into.notice(notices::modules_of_another_boot(file));
        }
        if slide.is_some() && by_name && file.identity.role == Role::KernelSymbols {
            self.copy.into.notice(notices::another_boot(file));
        }
        let (located, addresses): (Vec<_>, Vec<_>) = frames
            .iter()
            .filter_map(|&(old, address)| Some((old, binary.locate(slide.undo(address))?)))
            .unzip();
        if located.is_empty() && file.identity.role == Role::Debug {
            return self.copy.into.notice(notices::debug_only(recorded, file));
        }
        let mut has_lines = false;
        let mut nameless = 0;
        for ((&old, &address), found) in located
            .iter()
            .zip(&addresses)
            .zip(binary.frames_of_all(&addresses))
        {
            has_lines |= found.iter().any(|frame| frame.line > 0);
            nameless += usize::from(found.last().is_some_and(|outermost| outermost.name.is_none()));
            self.replace(old, module, self.address(old, binary, address, slide), &found);
        }

        let fit = binary.fit(
            frames
                .iter()
                .map(|&(_, address)| slide.undo(address))
                .filter(|_| check_fit),
        );
        let builder = &mut *self.copy.into;
        builder.profile.modules[module].symbols = Symbols::Found {
            file: file.file.path.clone(),
            has_lines,
            matched_by_name: by_name,
            fits: fit.is_good(),
        };
        if !fit.is_good() {
            builder.notice(notices::misfit(file, fit, &builder.profile.modules[module]));
        }
        if file.identity.role == Role::Code
            && !file.identity.has_symtab
            && !file.identity.has_debug_info
            && assembled.debug.is_none()
        {
            builder.notice(notices::stripped(file, nameless));
        }
        for notice in notices::of_companions(file, &assembled, self.given) {
            builder.notice(notice);
        }
    }

    /// A frame that had no module, or an address that is not the binary's, gets its file offset like any other.
    fn address(
        &self,
        old: FrameId,
        binary: &Binary,
        located: VirtualAddress,
        slide: Slide,
    ) -> Option<Address> {
        let from = self.copy.from;
        let frame = self.copy.from.frames[old];
        let offset = binary
            .offset_of(located)
            .filter(|_| slide.is_some() || from.functions[frame.function].module.is_none());
        offset.map(Address::Offset).or(frame.address)
    }

    fn replace(&mut self, old: FrameId, module: ModuleId, address: Option<Address>, found: &[SourceFrame]) {
        let start = self.frames.len();
        for (depth, source) in found.iter().rev().enumerate() {
            let function = match function(self.copy.into, module, source) {
                Some(function) => function,
                None => self.copy.function(self.copy.from.frames[old].function),
            };
            let address = if source.name.is_some() {
                address
            } else {
                self.copy.from.frames[old].address
            };
            let file = self.copy.into.string(source.file);
            let checksums = &mut self.copy.into.profile.header.source_md5s;
            if let Some(md5) = source.file_md5.filter(|_| !checksums.contains_key(source.file)) {
                checksums.insert(source.file.into(), *md5);
            }
            let frame = self.copy.into.frame(Frame {
                function,
                file,
                line: source.line,
                address,
                inlined: depth > 0,
            });
            if depth == 0 {
                // Call edges have no room for inlined frames.
                self.copy.replace_frame(old, frame);
            }
            self.frames.push(frame);
        }
        self.replacements[old] = start..self.frames.len();
    }

    fn copy_samples(mut self) -> Result<()> {
        let raw = self.copy.from;
        let mut stacks = Column::<StackId, StackId>::default();
        for node in raw.stacks.values() {
            let outermost = self.copy.frame(node.item);
            let stack = self
                .copy
                .into
                .push(node.parent.map(|parent| stacks[parent]), outermost);
            let inlined = self.frames[self.replacements[node.item].clone()].iter().skip(1);
            stacks.push(inlined.fold(stack, |stack, &frame| self.copy.into.push(Some(stack), frame)));
        }
        self.copy
            .samples(|sample| Some(stacks[raw.samples[sample].stack]))?;
        self.copy.calls(|_| true)
    }
}

/// The function of `source`, unless that has no name.
pub fn function(builder: &mut Builder, module: ModuleId, source: &SourceFrame) -> Option<FunctionId> {
    let (raw, readable) = source.name.map(|name| (name.raw(), name.readable()))?;
    let function = Function {
        name: builder.string(readable),
        linkage_name: if raw == readable {
            StringId::EMPTY
        } else {
            builder.string(raw)
        },
        type_arguments: builder.string(source.type_arguments),
        file: builder.string(source.function_file),
        module: Some(module),
        // A closure has no name to be known by but its line.
        start: match is_rust_closure(readable) {
            true => Start {
                line: source.function_line,
                column: 0,
            },
            false => Start::UNKNOWN,
        },
        ..Function::named(StringId::EMPTY)
    };
    Some(builder.function(function))
}
