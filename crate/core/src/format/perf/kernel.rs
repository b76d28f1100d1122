//! The kernel's code: its image, its modules, and what it generates as it runs, such as BPF programs.

use std::collections::BTreeMap;

use super::mappings::{MappedFile, Mapping};
use crate::profile::{
    Builder, Frame, FrameId, Function, KERNEL_IMAGE, KernelAnchor, ModuleId, VirtualAddress,
};

/// The process id under which perf gives the kernel's mappings.
pub const KERNEL_PID: i32 = -1;

/// Which part of the kernel lies at which addresses.
#[derive(Default)]
pub struct Kernel {
    build_id: String,
    image: Option<ModuleId>,
    /// The kernel's modules by their starts.
    modules: BTreeMap<u64, KernelModule>,
    /// The generated functions by their starts.
    generated: BTreeMap<u64, Generated>,
}

struct KernelModule {
    end: u64,
    file: MappedFile,
    /// The module's id, which it gets with its first sample.
    id: Option<ModuleId>,
}

struct Generated {
    end: u64,
    name: Vec<u8>,
    /// The function's frame, which it gets with its first sample.
    frame: Option<FrameId>,
}

/// Where `mapping` says that the kernel lay. That of the image is named for a symbol, as in
/// `[kernel.kallsyms]_text`, and has the symbol's address for its offset, or 0 if that was hidden.
pub fn anchor_in(mapping: &Mapping) -> Option<KernelAnchor> {
    let symbol = mapping.file.path.strip_prefix(KERNEL_IMAGE)?;
    (!symbol.is_empty() && mapping.offset != 0).then(|| KernelAnchor {
        symbol: symbol.into(),
        address: VirtualAddress(mapping.offset),
    })
}

impl Kernel {
    /// Takes note of the mapping of the image or of a module.
    pub fn map(&mut self, builder: &mut Builder, mapping: &Mapping) {
        let path = &mapping.file.path;
        if path.starts_with(KERNEL_IMAGE) {
            builder.profile.header.kernel_anchor = anchor_in(mapping);
            self.build_id.clone_from(&mapping.file.build_id);
        } else if mapping.start != 0 && (path.contains(".ko") || path.starts_with('[')) {
            let module = KernelModule {
                end: mapping.start.saturating_add(mapping.length),
                file: mapping.file.clone(),
                id: None,
            };
            self.modules.insert(mapping.start, module);
        }
    }

    pub fn add_generated(&mut self, start: u64, length: u64, name: &[u8]) {
        let function = Generated {
            end: start.saturating_add(length),
            name: name.into(),
            frame: None,
        };
        self.generated.insert(start, function);
    }

    pub fn remove_generated(&mut self, start: u64) {
        self.generated.remove(&start);
    }

    /// The frame of the generated function at `address`. As in perf, each such function is its own module.
    #[inline]
    pub fn generated_frame(&mut self, builder: &mut Builder, address: u64) -> Option<FrameId> {
        let (_, generated) = self.generated.range_mut(..=address).next_back()?;
        if address >= generated.end {
            return None;
        }
        Some(*generated.frame.get_or_insert_with(|| {
            let name = builder.text(&generated.name);
            let path = builder.profile.strings[name].to_owned();
            let module = Some(builder.module(&path, ""));
            let function = builder.function(Function {
                module,
                ..Function::named(name)
            });
            builder.frame(Frame::of(function))
        }))
    }

    /// The module that holds `address`: one of the kernel's modules, or else its image.
    #[inline]
    pub fn module(&mut self, builder: &mut Builder, address: u64) -> ModuleId {
        // The image is added in any case, since its build id finds the symbols of the modules too.
        let image = *self
            .image
            .get_or_insert_with(|| builder.module(KERNEL_IMAGE, &self.build_id));
        match self.modules.range_mut(..=address).next_back() {
            Some((_, module)) if address < module.end => *module
                .id
                .get_or_insert_with(|| builder.module(&module.file.path, &module.file.build_id)),
            _ => image,
        }
    }
}
