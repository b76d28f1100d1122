//! Locations as frames, each made when a sample first names it.

use std::ops::Range;

use hashbrown::HashMap;

use super::fields::{Fields, damaged};
use super::messages::{self, Location, Mapping};
use crate::base::demangle::demangle;
use crate::base::problem::OPEN_SEPARATELY;
use crate::base::problem::Result;
use crate::profile::{
    Address, Builder, FileOffset, Frame, FrameId, Function, KERNEL_IMAGE, KernelAnchor, ModuleId, StringId,
    VirtualAddress,
};

/// Makes the frames of each location, once.
pub struct Frames<'a> {
    fields: &'a Fields,
    mappings: HashMap<u64, &'a Mapping>,
    locations: HashMap<u64, &'a Location>,
    functions: HashMap<u64, &'a messages::Function>,
    /// The modules so far, by the indexes of a mapping's file and build id.
    modules: HashMap<(u64, u64), Option<ModuleId>>,
    demangled: HashMap<StringId, StringId>,
    /// The frames of each location met so far, outermost first.
    made: Vec<FrameId>,
    /// Where each location's frames are in `made`, by its id. Most writers count ids from 1, and those need
    /// no hashing.
    by_small_id: Vec<Range<u32>>,
    by_large_id: HashMap<u64, Range<u32>>,
}

impl<'a> Frames<'a> {
    pub fn new(fields: &'a Fields) -> Result<Self> {
        let of_mappings = fields
            .mappings
            .iter()
            .flat_map(|mapping| [mapping.file, mapping.build_id]);
        let of_functions = fields
            .functions
            .iter()
            .flat_map(|it| [it.name, it.system_name, it.file]);
        of_mappings
            .chain(of_functions)
            .try_for_each(|index| fields.strings.get(index).map(drop))?;
        Ok(Self {
            fields,
            mappings: by_id(&fields.mappings, "mapping", |mapping| mapping.id)?,
            locations: by_id(&fields.locations, "location", |location| location.id)?,
            functions: by_id(&fields.functions, "function", |function| function.id)?,
            modules: HashMap::new(),
            demangled: HashMap::new(),
            made: Vec::new(),
            by_small_id: vec![0..0; 4 * fields.locations.len() + 1],
            by_large_id: HashMap::new(),
        })
    }

    /// The frames of the location `id`, outermost first. There is at least one.
    #[inline]
    pub fn of(&mut self, id: u64, builder: &mut Builder) -> Result<&[FrameId]> {
        let small = usize::try_from(id).ok().filter(|&id| id < self.by_small_id.len());
        let known = small.map_or_else(|| self.by_large_id.get(&id), |id| self.by_small_id.get(id));
        let range = match known {
            Some(range) if !range.is_empty() => range.clone(),
            _ => {
                let range = self.make(id, builder)?;
                match small {
                    Some(id) => self.by_small_id[id] = range.clone(),
                    None => {
                        self.by_large_id.insert(id, range.clone());
                    }
                }
                range
            }
        };
        Ok(&self.made[range.start as usize..range.end as usize])
    }

    #[cold]
    fn make(&mut self, id: u64, builder: &mut Builder) -> Result<Range<u32>> {
        let absent = || {
            damaged(format!(
                "a sample names location {id}, which the profile does not have"
            ))
        };
        let location = *self.locations.get(&id).ok_or_else(absent)?;
        let (module, address) = self.place(location, builder)?;
        let start = self.made.len();
        for line in location.lines.iter().rev().filter(|line| line.function != 0) {
            let function = self.function(line.function, module, builder)?;
            if function.name != StringId::EMPTY {
                let frame = Frame {
                    function: builder.function(function),
                    file: function.file,
                    line: line.line.try_into().unwrap_or(0),
                    address: (location.address != 0).then_some(address),
                    inlined: self.made.len() > start,
                };
                self.made.push(builder.frame(frame));
            }
        }
        if self.made.len() == start {
            let name = (location.name != 0)
                .then(|| self.fields.strings.get(location.name))
                .transpose()?;
            self.made
                .push(unnamed_frame(location, name, module, address, builder));
        }
        Ok(start as u32..self.made.len() as u32)
    }

    fn place(&mut self, location: &Location, builder: &mut Builder) -> Result<(Option<ModuleId>, Address)> {
        let unmapped = Address::Virtual(VirtualAddress(location.address));
        let Some(mapping) = self.mappings.get(&location.mapping) else {
            return Ok((None, unmapped));
        };
        let path = self.fields.strings.get(mapping.file)?;
        let build_id = self.fields.strings.get(mapping.build_id)?;
        let kernel_symbol = kernel_symbol(mapping, &builder.profile.strings[path]).map(str::to_owned);
        let is_kernel = kernel_symbol.is_some();
        let module = *self
            .modules
            .entry((mapping.file, mapping.build_id))
            .or_insert_with(|| {
                let strings = &builder.profile.strings;
                let path = if is_kernel { KERNEL_IMAGE } else { &strings[path] }.to_owned();
                let build_id = strings[build_id].to_ascii_lowercase();
                if let Some(symbol) = kernel_symbol {
                    let address = VirtualAddress(mapping.start);
                    builder.profile.header.kernel_anchor = Some(KernelAnchor { symbol, address });
                }
                (path.len() + build_id.len() > 0).then(|| builder.module(&path, &build_id))
            });
        let in_mapping = location
            .address
            .checked_sub(mapping.start)
            .filter(|_| module.is_some() && !mapping.is_whole_space() && !is_kernel);
        let offset = in_mapping.and_then(|distance| distance.checked_add(mapping.file_offset));
        Ok((
            module,
            offset.map_or(unmapped, |offset| Address::Offset(FileOffset(offset))),
        ))
    }

    fn function(&mut self, id: u64, module: Option<ModuleId>, builder: &mut Builder) -> Result<Function> {
        let absent = || {
            damaged(format!(
                "a location names function {id}, which the profile does not have"
            ))
        };
        let function = self.functions.get(&id).ok_or_else(absent)?;
        let strings = &self.fields.strings;
        let mut name = strings.get(function.name)?;
        let system_name = strings.get(function.system_name)?;
        if name == StringId::EMPTY {
            name = *self.demangled.entry(system_name).or_insert_with(|| {
                demangle(&builder.profile.strings[system_name])
                    .map_or(system_name, |name| builder.string(&name))
            });
        }
        let linkage_name = if system_name == name {
            StringId::EMPTY
        } else {
            system_name
        };
        Ok(Function {
            linkage_name,
            file: strings.get(function.file)?,
            module,
            ..Function::named(name)
        })
    }
}

/// A frame that awaits its binary. `written_name` is what the file calls it until then.
fn unnamed_frame(
    location: &Location,
    written_name: Option<StringId>,
    module: Option<ModuleId>,
    address: Address,
    builder: &mut Builder,
) -> FrameId {
    if written_name.is_none() && module.is_none_or(|module| !builder.profile.modules[module].path.is_empty())
    {
        return builder.address_frame(module, address);
    }
    // Its build id can still find a binary, but an offset into no file would tell a reader nothing.
    let name = written_name.unwrap_or_else(|| builder.string(&format!("{:#x}", location.address)));
    let function = builder.function(Function {
        module,
        unresolved: true,
        ..Function::named(name)
    });
    builder.frame(Frame {
        address: Some(address),
        ..Frame::of(function)
    })
}

fn by_id<'a, T>(items: &'a [T], what: &str, id: impl Fn(&T) -> u64) -> Result<HashMap<u64, &'a T>> {
    let mut found = HashMap::new();
    for item in items.iter().filter(|item| id(item) != 0) {
        if found.insert(id(item), item).is_some() {
            return Err(
                damaged(format!("more than one {what} has the id {}", id(item))).remedy(OPEN_SEPARATELY)
            );
        }
    }
    Ok(found)
}

/// The symbol at which `mapping` starts, if it is the kernel's as perf's converters write it: named for that
/// symbol, as in `[kernel.kallsyms]_text`, and with no offset into a file.
fn kernel_symbol<'a>(mapping: &Mapping, path: &'a str) -> Option<&'a str> {
    let has_no_offset = [0, mapping.start].contains(&mapping.file_offset) && !mapping.is_whole_space();
    path.strip_prefix(KERNEL_IMAGE)
        .filter(|symbol| !symbol.is_empty() && has_no_offset)
}
