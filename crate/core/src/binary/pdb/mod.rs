//! PDB: the symbols, lines and inlined functions of a Windows binary. Its addresses count from the image base.

mod sizes;

use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

use elsa::sync::FrozenMap;
use hashbrown::HashMap;
use pdb_addr2line::pdb::{self, FallibleIterator, MachineType, PDB, SourceSlice, SourceView};
use pdb_addr2line::{Context, ContextPdbData, ModuleProvider, TypeFormatterFlags};

use super::build_id::{hex, windows_id};
use super::dwarf::{DebugFrame, Subprogram};
use super::layout::{Architecture, BinaryFormat, Layout};
use super::losses::Losses;
use super::pe::without_decoration;
use super::role::Role;
use super::symbol::{Name, Symbol};
use crate::base::encoding::decode;
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::profile::VirtualAddress;

/// The bytes with which every PDB starts.
pub const MAGIC: &[u8] = b"Microsoft C/C++ MSF 7.00\r\n";
const FORMAT: BinaryFormat = BinaryFormat::Pdb;

type Streams = ContextPdbData<'static, 'static, Pages>;
type Index<'a> = Context<'a, 'static>;

self_cell::self_cell!(
    struct Opened {
        owner: Streams,
        #[not_covariant]
        dependent: Index,
    }
);

/// An open PDB.
pub struct Pdb {
    opened: Mutex<Opened>,
    file: File,
    architecture: Architecture,
    /// The image base of its binary, or 0 without one.
    base: VirtualAddress,
    /// The functions that have been met, by name and file. Frames borrow from them.
    functions: FrozenMap<(Option<String>, String), Box<Subprogram>>,
    /// The first line of each address that has several. The library would take any of them.
    first_lines: HashMap<u32, u32>,
    losses: Arc<Losses>,
}

/// Reads the identity of `file`.
pub fn layout(file: &File) -> Result<Layout> {
    let mut pdb = PDB::open(Pages::of(file)?).map_err(damaged)?;
    let information = pdb.pdb_information().map_err(damaged)?;
    let modules = pdb.debug_information().map_err(damaged)?;
    let architecture = match modules.machine_type() {
        Ok(MachineType::Amd64) => Architecture::X86_64,
        Ok(MachineType::X86) => Architecture::X86,
        Ok(MachineType::Arm64) => Architecture::Aarch64,
        _ => Architecture::Other,
    };
    // Tools that edit a PDB raise the age in its information, and leave the one that the binary has here.
    let age = modules.age().unwrap_or(information.age);
    Ok(Layout {
        role: Role::Debug,
        build_id: windows_id(&hex(information.guid.as_bytes()), age),
        has_symtab: true,
        ..Layout::new(file, FORMAT, architecture)
    })
}

impl Pdb {
    /// Opens the PDB of `layout`, for a binary whose image base is `base`.
    pub fn load(layout: &Layout, base: VirtualAddress, losses: Arc<Losses>) -> Result<Self> {
        let mut pdb = PDB::open(Pages::of(&layout.file)?).map_err(damaged)?;
        let modules = pdb.debug_information().map_err(damaged)?;
        sizes::check(&mut pdb, layout.file.size())
            .ok_or_else(|| damaged("a table does not fit its room, or nests too deeply"))?;
        let addresses = pdb.address_map().map_err(damaged)?;
        // Windows' own profilers show names without parameters.
        let flags = TypeFormatterFlags::default() | TypeFormatterFlags::NO_ARGUMENTS;
        let streams = Streams::try_from_pdb(pdb).map_err(damaged)?;
        let first_lines = first_lines(&streams, &modules, &addresses).map_err(damaged);
        let first_lines = losses
            .unless(&layout.file, "some lines", first_lines)
            .unwrap_or_default();
        let opened = Opened::try_new(streams, |streams| {
            streams.make_context_with_formatter_flags(flags)
        });
        Ok(Self {
            opened: Mutex::new(opened.map_err(damaged)?),
            file: layout.file.clone(),
            architecture: layout.architecture,
            base,
            functions: FrozenMap::new(),
            first_lines,
            losses,
        })
    }

    /// The procedures, and the public symbols of the code that has none.
    pub fn symbols(&self) -> Vec<Symbol> {
        let symbol = |function: pdb_addr2line::Function| {
            Some(Symbol {
                address: VirtualAddress(self.base.0.checked_add(function.start_rva.into())?),
                size: function.end_rva?.checked_sub(function.start_rva)?.into(),
                name: Name::new(decode(without_decoration(
                    function.name?.as_bytes(),
                    self.architecture,
                ))),
            })
        };
        self.ask(|index| index.functions().filter_map(symbol).collect())
    }

    /// The functions at `address`, innermost first; none if no function covers it.
    pub fn frames(&self, address: VirtualAddress) -> Vec<DebugFrame<'_>> {
        let Some(relative) = address
            .0
            .checked_sub(self.base.0)
            .and_then(|it| it.try_into().ok())
        else {
            return Vec::new();
        };
        let frame = |frame: pdb_addr2line::Frame| {
            let function = self.function(frame.function, frame.file.unwrap_or_default().into());
            DebugFrame {
                function: Some(function),
                file: &function.decl_file,
                line: frame.line.filter(|&line| !is_marker(line)).unwrap_or(0),
                ..DebugFrame::default()
            }
        };
        self.ask(|index| {
            let found = self.losses.unless(
                &self.file,
                "some lines",
                index.find_frames(relative).map_err(damaged),
            );
            let mut frames = found.flatten().map_or(Vec::new(), |found| found.frames);
            if let ([only], Some(&line)) = (&mut frames[..], self.first_lines.get(&relative)) {
                only.line = Some(line);
            }
            frames.into_iter().map(frame).collect()
        })
    }

    fn ask<T>(&self, question: impl for<'a> FnOnce(&Index<'a>) -> T) -> T {
        let opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        opened.with_dependent(|_, index| question(index))
    }

    fn function(&self, name: Option<String>, file: String) -> &Subprogram {
        self.functions.insert_with_key((name, file), |(name, file)| {
            Box::new(Subprogram {
                name: name.as_deref().map(|name| Arc::new(Name::new(name))),
                decl_file: file.as_str().into(),
                ..Subprogram::default()
            })
        })
    }
}

/// For each address that has several lines of one file, the first. A function with no prologue starts so.
fn first_lines(
    streams: &Streams,
    modules: &pdb::DebugInformation,
    addresses: &pdb::AddressMap,
) -> pdb::Result<HashMap<u32, u32>> {
    let mut first_lines = HashMap::new();
    let mut modules = modules.modules()?.enumerate();
    while let Some((index, module)) = modules.next()? {
        let Some(info) = streams.get_module_info(index, &module)? else {
            continue;
        };
        let program = info.line_program()?;
        let mut lines = program.lines();
        let mut last: Option<pdb::LineInfo> = None;
        while let Some(line) = lines.next()? {
            if let Some(last) =
                last.filter(|last| (last.offset, last.file_index) == (line.offset, line.file_index))
                && let Some(address) = last.offset.to_rva(addresses)
            {
                first_lines.entry(address.0).or_insert(last.line_start);
            }
            last = Some(line);
        }
    }
    Ok(first_lines)
}

/// These two numbers tell a debugger how to step through code that has no line.
fn is_marker(line: u32) -> bool {
    matches!(line, 0xfe_efee | 0xf0_0f00)
}

fn damaged(error: impl fmt::Display) -> Problem {
    FORMAT.damaged(error)
}

/// The file, as the source of a PDB's streams. None of them can be larger than it.
struct Pages(File);

#[derive(Debug)]
struct Stream(Vec<u8>);

impl Pages {
    fn of(file: &File) -> Result<Self> {
        let number = |offset| {
            Ok::<_, io::Error>(u64::from(u32::from_le_bytes(
                file.bytes(offset, 4)?.try_into().unwrap_or_default(),
            )))
        };
        match (number(32), number(40)) {
            (Ok(page_size), Ok(pages)) if page_size * pages <= file.size() => Ok(Self(file.clone())),
            _ => Err(FORMAT.cut_short()),
        }
    }
}

impl fmt::Debug for Pages {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.path)
    }
}

impl pdb::Source<'static> for Pages {
    fn view(&mut self, slices: &[SourceSlice]) -> io::Result<Box<dyn SourceView<'static> + Send + Sync>> {
        if slices.iter().map(|slice| slice.size as u64).sum::<u64>() > self.0.size() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut bytes = Vec::new();
        // A read has its price in a browser, and a stream's pages mostly follow each other.
        for run in slices.chunk_by(|one, next| one.offset + one.size as u64 == next.offset) {
            bytes.extend(
                self.0
                    .bytes(run[0].offset, run.iter().map(|slice| slice.size as u64).sum())?,
            );
        }
        Ok(Box::new(Stream(bytes)))
    }
}

impl SourceView<'_> for Stream {
    fn as_slice(&self) -> &[u8] {
        &self.0
    }
}
