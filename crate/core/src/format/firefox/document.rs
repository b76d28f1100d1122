//! What is kept of one profile's JSON: its libraries, its threads and their tables.

use super::table::{ONE, Table, cell};
use crate::base::encoding::decode;
use crate::base::limits;
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::binary::library_id;
use crate::input::json::Json;

/// A whole profile. In the Gecko format each child process has one of its own.
#[derive(Default)]
pub struct Process {
    pub meta: Meta,
    pub libraries: Vec<Library>,
    /// What all threads share, in later versions.
    pub shared: Tables,
    pub threads: Vec<Thread>,
    pub children: Vec<Process>,
}

#[derive(Default)]
pub struct Meta {
    /// The version of the processed format. The Gecko format has none that matters.
    pub version: Option<i64>,
    pub product: String,
    /// The nanoseconds between two samples.
    pub interval: i64,
    /// The moment from which the times of samples count, in nanoseconds.
    pub start: i64,
    /// The unit of the column `threadCPUDelta`.
    pub cpu_unit: String,
}

/// An executable or a library.
#[derive(Default)]
pub struct Library {
    pub path: String,
    pub build_id: String,
    /// Where it lay in memory, and the relative address of that place. Only the Gecko format says.
    pub start: u64,
    pub end: u64,
    pub offset: u64,
}

/// The tables from which stacks are made. Those that are absent lie with the process.
#[derive(Default)]
pub struct Tables {
    pub strings: Option<Strings>,
    pub stacks: Option<Table>,
    pub frames: Option<Table>,
    pub functions: Option<Table>,
    pub resources: Option<Table>,
    pub sources: Option<Table>,
}

#[derive(Default)]
pub struct Thread {
    /// `NAME (ID)`
    pub label: String,
    pub tables: Tables,
    pub samples: Table,
}

/// A table of strings. Most are those of markers, such as addresses that were visited, and stay out of the profile.
#[derive(Default)]
pub struct Strings {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Process {
    pub fn read(json: &mut Json) -> Result<Self> {
        Self::read_within(json, 0)
    }

    fn read_within(json: &mut Json, depth: usize) -> Result<Self> {
        if depth > limits::NESTING {
            return Err(limits::exceeded(
                "the nesting of processes",
                limits::NESTING,
                "levels",
            ));
        }
        let mut process = Self::default();
        json.each_member(|json, key| match key {
            b"meta" => json.each_member(|json, key| process.meta.read_member(json, key)),
            b"libs" => json.each_item(|json| Library::read(json).map(|it| process.libraries.push(it))),
            b"shared" => json.each_member(|json, key| process.shared.read_member(json, key)),
            b"threads" => json.each_item(|json| Thread::read(json).map(|it| process.threads.extend(it))),
            b"processes" => json.each_item(|json| {
                let child = Self::read_within(json, depth + 1)?;
                process
                    .children
                    .extend((child.threads.len() + child.children.len() > 0).then_some(child));
                Ok(())
            }),
            _ => json.skip(),
        })?;
        Ok(process)
    }
}

impl Meta {
    fn read_member(&mut self, json: &mut Json, key: &[u8]) -> Result<()> {
        match key {
            b"preprocessedProfileVersion" => self.version = Some(json.integer()?),
            b"product" => self.product = text(json)?,
            b"interval" => self.interval = cell(json, ONE)?.max(0),
            b"startTime" => self.start = cell(json, ONE)?.max(0),
            b"sampleUnits" => json.each_member(|json, key| match key {
                b"threadCPUDelta" => text(json).map(|unit| self.cpu_unit = unit),
                _ => json.skip(),
            })?,
            _ => json.skip()?,
        }
        Ok(())
    }
}

impl Library {
    fn read(json: &mut Json) -> Result<Self> {
        let mut library = Self::default();
        let [mut name, mut debug_name, mut breakpad_id, mut code_id] = Default::default();
        let address = |json: &mut Json| {
            json.decimal()
                .map(|number| number.whole().try_into().unwrap_or(0))
        };
        json.each_member(|json, key| match key {
            b"path" => text(json).map(|text| library.path = text),
            b"name" => text(json).map(|text| name = text),
            b"debugName" => text(json).map(|text| debug_name = text),
            b"breakpadId" => text(json).map(|text| breakpad_id = text),
            b"codeId" => text(json).map(|text| code_id = text),
            b"start" => address(json).map(|number| library.start = number),
            b"end" => address(json).map(|number| library.end = number),
            b"offset" => address(json).map(|number| library.offset = number),
            _ => json.skip(),
        })?;
        if !name.is_empty() && base_name(&library.path) != name {
            library.path = name;
        }
        library.build_id = library_id(&debug_name, &breakpad_id, &code_id);
        Ok(library)
    }
}

impl Tables {
    fn read_member(&mut self, json: &mut Json, key: &[u8]) -> Result<()> {
        let table = match key {
            b"stringArray" | b"stringTable" => return Strings::read(json).map(|it| self.strings = Some(it)),
            b"stackTable" => &mut self.stacks,
            b"frameTable" => &mut self.frames,
            b"funcTable" => &mut self.functions,
            b"resourceTable" => &mut self.resources,
            b"sources" => &mut self.sources,
            _ => return json.skip(),
        };
        *table = Some(Table::read(json)?);
        Ok(())
    }
}

impl Thread {
    /// Gives nothing for a thread that has no samples.
    fn read(json: &mut Json) -> Result<Option<Self>> {
        let mut thread = Self::default();
        let [mut name, mut process_name, mut id] = Default::default();
        json.each_member(|json, key| match key {
            b"name" => text(json).map(|text| name = text),
            b"processName" => text(json).map(|text| process_name = text),
            b"tid" if json.peek()? == b'"' => text(json).map(|text| id = text),
            b"tid" => json.integer().map(|number| id = number.to_string()),
            b"samples" => Table::read(json).map(|samples| thread.samples = samples),
            _ => thread.tables.read_member(json, key),
        })?;
        // The main thread of each of Firefox's processes has this name.
        if name == "GeckoMain" && !process_name.is_empty() {
            name = process_name;
        }
        thread.label = if id.is_empty() {
            name
        } else {
            format!("{name} ({id})")
        };
        Ok((!thread.samples.column("stack").is_empty()).then_some(thread))
    }
}

impl Strings {
    fn read(json: &mut Json) -> Result<Self> {
        let mut strings = Self::default();
        json.each_item(|json| {
            match json.peek()? {
                b'"' => strings.bytes.extend(json.string()?),
                _ => json.skip()?,
            }
            strings.ends.push(strings.bytes.len());
            Ok(())
        })?;
        Ok(strings)
    }

    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let end = *self.ends.get(index)?;
        Some(&self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }
}

fn text(json: &mut Json) -> Result<String> {
    Ok(decode(json.string()?).into())
}
