//! Turns the rows of the tables of stacks and frames into the profile's, as samples come to need them.

use super::document::{Library, Process, Strings, Tables};
use super::location::{Location, address_in};
use super::table::{Cells, Table, dangling};
use crate::base::encoding::decode;
use crate::base::interval_map::IntervalMap;
use crate::base::problem::{Problem, Result};
use crate::input::json::SAVE_AGAIN;
use crate::profile::{
    Address, Builder, Frame, FrameId, Function, ModuleId, StackId, Start, StringId, VirtualAddress,
};

/// Whether a frame is the one that was running. In the Gecko format every other has a return address.
#[derive(Clone, Copy)]
enum Role {
    Leaf,
    Caller,
}

/// The stacks of one thread, or of all threads where they share their tables.
pub struct Stacks<'a> {
    frames: Frames<'a>,
    frame: Cells<'a>,
    /// The row of the caller, and in later versions how many rows back that is.
    prefix: Cells<'a>,
    prefix_offset: Cells<'a>,
    /// What each row has become, in each role.
    known: Vec<[Option<StackId>; 2]>,
}

struct Frames<'a> {
    strings: Option<&'a Strings>,
    libraries: &'a [Library],
    mapped: IntervalMap<u32>,
    frames: Option<&'a Table>,
    functions: Option<&'a Table>,
    resources: Option<&'a Table>,
    sources: Option<&'a Table>,
    known: Vec<[Option<FrameId>; 2]>,
}

impl<'a> Stacks<'a> {
    /// `own` are the tables of a thread of `process`.
    pub fn new(process: &'a Process, own: &'a Tables) -> Self {
        let table = |of: fn(&Tables) -> &Option<Table>| of(own).as_ref().or(of(&process.shared).as_ref());
        let stacks = table(|tables| &tables.stacks);
        let frames = table(|tables| &tables.frames);
        let mapped: Vec<_> = process
            .libraries
            .iter()
            .map(|library| library.start..library.end)
            .zip(0..)
            .collect();
        let frame_count = column(frames, "func").len().max(column(frames, "location").len());
        Self {
            frames: Frames {
                strings: own.strings.as_ref().or(process.shared.strings.as_ref()),
                libraries: &process.libraries,
                mapped: IntervalMap::new(&mapped),
                frames,
                functions: table(|tables| &tables.functions),
                resources: table(|tables| &tables.resources),
                sources: table(|tables| &tables.sources),
                known: vec![[None; 2]; frame_count],
            },
            frame: column(stacks, "frame"),
            prefix: column(stacks, "prefix"),
            prefix_offset: column(stacks, "prefixOffset"),
            known: vec![[None; 2]; column(stacks, "frame").len()],
        }
    }

    /// The stack of a sample that refers to `row`.
    #[inline]
    pub fn of_sample(&mut self, row: usize, builder: &mut Builder) -> Result<StackId> {
        match self
            .known
            .get(row)
            .ok_or_else(|| dangling("a sample has a stack"))?[Role::Leaf as usize]
        {
            Some(stack) => Ok(stack),
            None => self.convert(row, builder),
        }
    }

    fn convert(&mut self, row: usize, builder: &mut Builder) -> Result<StackId> {
        let mut new_callers = Vec::new();
        let mut caller = None;
        let mut next = self.parent(row)?;
        while let Some(above) = next {
            caller = self.known[above][Role::Caller as usize];
            if caller.is_some() {
                break;
            }
            new_callers.push(above);
            next = self.parent(above)?;
        }
        for above in new_callers.into_iter().rev() {
            caller = Some(self.push(caller, above, Role::Caller, builder)?);
        }
        self.push(caller, row, Role::Leaf, builder)
    }

    fn push(
        &mut self,
        caller: Option<StackId>,
        row: usize,
        role: Role,
        builder: &mut Builder,
    ) -> Result<StackId> {
        let frame = self.frames.get(self.frame.index(row), role, builder)?;
        Ok(*self.known[row][role as usize].insert(builder.push(caller, frame)))
    }

    fn parent(&self, row: usize) -> Result<Option<usize>> {
        let parent = match self.prefix_offset.index(row) {
            Some(0) => None,
            Some(distance) => Some(row.wrapping_sub(distance)),
            None => self.prefix.index(row),
        };
        match parent {
            Some(parent) if parent >= row => Err(Problem::new(format!(
                "the caller of stack {row} does not come before it"
            ))
            .remedy(SAVE_AGAIN)),
            _ => Ok(parent),
        }
    }
}

impl<'a> Frames<'a> {
    fn get(&mut self, row: Option<usize>, role: Role, builder: &mut Builder) -> Result<FrameId> {
        let row = row
            .filter(|&row| row < self.known.len())
            .ok_or_else(|| dangling("a stack has a frame"))?;
        if let Some(frame) = self.known[row][role as usize] {
            return Ok(frame);
        }
        let frame = match column(self.frames, "location").index(row) {
            Some(location) => self.of_gecko(row, self.string(Some(location))?, role, builder),
            None => self.of_processed(row, builder)?,
        };
        Ok(*self.known[row][role as usize].insert(frame))
    }

    fn of_processed(&self, row: usize, builder: &mut Builder) -> Result<FrameId> {
        let of_frame = |name| column(self.frames, name);
        let of_function = |name| column(self.functions, name);
        let function = of_frame("func").index(row).unwrap_or(usize::MAX);
        let name = self.string(of_function("name").index(function))?;
        let of_resource = || column(self.resources, "lib").index(of_function("resource").index(function)?);
        let library = of_frame("lib").index(row).or_else(of_resource);
        let module = library.map(|library| self.module(library, builder)).transpose()?;
        let address = of_frame("address")
            .number(row)
            .and_then(|address| address.try_into().ok());
        if let Some(number) = address_in(name) {
            let in_memory = Address::Virtual(VirtualAddress(number));
            return Ok(builder.address_frame(
                module,
                module.map_or(in_memory, |_| Address::Relative(address.unwrap_or(number))),
            ));
        }

        let of_source = || column(self.sources, "filename").index(of_function("source").index(function)?);
        let file = match of_function("fileName").index(function).or_else(of_source) {
            Some(file) => builder.text(self.string(Some(file))?),
            None => StringId::EMPTY,
        };
        let start = Start {
            line: of_function("lineNumber").position(function),
            column: of_function("columnNumber").position(function),
        };
        let name = builder.text(name);
        let function = builder.function(Function {
            file,
            module,
            start: known_start(start, file),
            ..Function::named(name)
        });
        Ok(builder.frame(Frame {
            function,
            file,
            line: of_frame("line").position(row),
            address: module.and(address).map(Address::Relative),
            inlined: of_frame("inlineDepth").position(row) > 0,
        }))
    }

    fn of_gecko(&self, row: usize, text: &[u8], role: Role, builder: &mut Builder) -> FrameId {
        builder.check_encoding(text);
        let text = decode(text);
        let mut line = column(self.frames, "line").position(row);
        let function = match Location::parse(&text) {
            Location::Address(address) => return self.at_address(address, role, builder),
            Location::Native {
                name,
                module,
                file,
                line: its_line,
            } => {
                line = line.max(its_line);
                Function {
                    module: Some(builder.module(module, "")),
                    file: builder.string(file),
                    ..Function::named(builder.string(name))
                }
            }
            Location::Script {
                name,
                url,
                line,
                column,
            } => {
                let name = if name.is_empty() {
                    &format!("(root scope) {url}")
                } else {
                    name
                };
                let file = builder.string(url);
                Function {
                    file,
                    start: known_start(Start { line, column }, file),
                    ..Function::named(builder.string(name))
                }
            }
            Location::Label => Function::named(builder.string(&text)),
        };
        let file = function.file;
        let function = builder.function(function);
        builder.frame(Frame {
            file,
            line: if file == StringId::EMPTY { 0 } else { line },
            ..Frame::of(function)
        })
    }

    fn at_address(&self, address: u64, role: Role, builder: &mut Builder) -> FrameId {
        let Some(library) = self
            .mapped
            .at(address)
            .map(|index| &self.libraries[index as usize])
        else {
            return builder.address_frame(None, Address::Virtual(VirtualAddress(address)));
        };
        let relative = (address - library.start).saturating_add(library.offset);
        let module = builder.module(&library.path, &library.build_id);
        // The call is the instruction before the one that it returns to.
        builder.address_frame(
            Some(module),
            Address::Relative(relative.saturating_sub(matches!(role, Role::Caller).into())),
        )
    }

    fn module(&self, library: usize, builder: &mut Builder) -> Result<ModuleId> {
        let library = self
            .libraries
            .get(library)
            .ok_or_else(|| dangling("a stack has a library"))?;
        Ok(builder.module(&library.path, &library.build_id))
    }

    fn string(&self, index: Option<usize>) -> Result<&'a [u8]> {
        let string = || self.strings?.get(index?);
        string().ok_or_else(|| dangling("a stack has a name"))
    }
}

fn column<'a>(table: Option<&'a Table>, name: &str) -> Cells<'a> {
    table.map_or(Cells::default(), |table| table.column(name))
}

fn known_start(start: Start, file: StringId) -> Start {
    if start.line > 0 && file != StringId::EMPTY {
        start
    } else {
        Start::UNKNOWN
    }
}
