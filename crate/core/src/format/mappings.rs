//! A process's memory map, as `/proc/PID/maps` prints it: from an address to a module and an offset.

use std::ops::Range;

use crate::base::encoding::decode;
use crate::base::interval_map::IntervalMap;
use crate::profile::{Address, Builder, FileOffset, FrameId, ModuleId, VirtualAddress};

/// Executable mappings of files, as their lines are read.
#[derive(Default)]
pub struct MapText {
    mappings: Vec<(Range<u64>, Mapping)>,
    /// Old maps define `name=value`, and write `$name` in paths.
    variables: Vec<(String, String)>,
}

/// A finished memory map, in which addresses can be looked up.
pub struct Mappings(IntervalMap<Mapping>);

#[derive(Clone, Copy)]
struct Mapping {
    start: u64,
    offset: u64,
    module: ModuleId,
}

impl MapText {
    /// Adds what `line` says, and tells whether it is a line of a map.
    pub fn add(&mut self, line: &[u8], builder: &mut Builder) -> bool {
        const MOST_VARIABLES: usize = 16;
        let line = decode(line.trim_ascii());
        let Some(MapLine {
            addresses,
            is_executable,
            offset,
            path,
        }) = MapLine::parse(&line)
        else {
            let is_name = |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase());
            let variable = line
                .split_once('=')
                .filter(|(name, _)| is_name(name) && line.len() < crate::base::limits::PATH_BYTES);
            self.variables
                .extend(variable.map(|(name, value)| (format!("${name}"), value.to_owned())));
            self.variables.truncate(MOST_VARIABLES);
            return variable.is_some();
        };
        let path = path.strip_suffix(" (deleted)").unwrap_or(path);
        if is_executable && !path.is_empty() {
            let expanded = self
                .variables
                .iter()
                .find_map(|(name, value)| Some(value.clone() + path.strip_prefix(name)?));
            let module = builder.module(expanded.as_deref().unwrap_or(path), "");
            self.mappings.push((
                addresses.clone(),
                Mapping {
                    start: addresses.start,
                    offset,
                    module,
                },
            ));
        }
        true
    }

    /// Whether no executable mapping of a file has been read.
    pub fn is_empty(&self) -> bool {
        self.mappings.is_empty()
    }

    /// Finishes the map, in which later mappings cover earlier ones.
    pub fn finish(self) -> Mappings {
        Mappings(IntervalMap::new(&self.mappings))
    }
}

impl Mappings {
    /// The module that is mapped at `address`, if any is.
    pub fn module(&self, address: u64) -> Option<ModuleId> {
        self.0.at(address).map(|mapping| mapping.module)
    }

    /// The unresolved frame at `address`: an offset in its module, or the address itself outside every
    /// mapping.
    pub fn frame(&self, address: u64, builder: &mut Builder) -> FrameId {
        match self.0.at(address) {
            Some(Mapping {
                start,
                offset,
                module,
            }) => {
                let offset = FileOffset((address - start).wrapping_add(offset));
                builder.address_frame(Some(module), Address::Offset(offset))
            }
            None => builder.address_frame(None, Address::Virtual(VirtualAddress(address))),
        }
    }
}

struct MapLine<'a> {
    addresses: Range<u64>,
    is_executable: bool,
    offset: u64,
    path: &'a str,
}

impl<'a> MapLine<'a> {
    /// Parses `START-END PERMISSIONS OFFSET DEVICE INODE PATH`, or the old `START-END: PATH`.
    fn parse(mut rest: &'a str) -> Option<Self> {
        let mut word = || {
            let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
            rest = after.trim_start();
            word
        };
        let hex = |word: &str| u64::from_str_radix(word, 16).ok();
        let (start, end) = word().split_once('-')?;
        if let Some(end) = end.strip_suffix(':') {
            return Some(Self {
                addresses: hex(start)?..hex(end)?,
                is_executable: true,
                offset: 0,
                path: rest,
            });
        }
        let addresses = hex(start)?..hex(end)?;
        let permissions = word();
        let offset = hex(word())?;
        let _device = word();
        let _inode = word().parse::<u64>().ok()?;
        Some(Self {
            addresses,
            is_executable: permissions.contains('x'),
            offset,
            path: rest,
        })
    }
}
