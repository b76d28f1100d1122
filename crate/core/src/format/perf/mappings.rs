//! Which file lies at which addresses in each process.

use std::collections::BTreeMap;
use std::rc::Rc;

use hashbrown::HashMap;

use crate::base::limits;
use crate::base::problem::Result;
use crate::profile::{Address, Builder, FileOffset, ModuleId, VirtualAddress};

/// Whether `path` is the list of names that a JIT compiler writes for perf.
pub fn is_jit_map(path: &str) -> bool {
    crate::base::path::base_name(path).starts_with("perf-") && path.ends_with(".map")
}

/// A file that a process has mapped.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MappedFile {
    pub path: String,
    /// The file's build id in lower-case hex, or empty if none is known.
    pub build_id: String,
}

/// A range of a process's addresses, and the part of a file that lies there.
#[derive(Debug, PartialEq)]
pub struct Mapping {
    pub pid: i32,
    pub start: u64,
    pub length: u64,
    pub offset: u64,
    pub file: MappedFile,
}

#[derive(Clone, Copy)]
struct Region {
    end: u64,
    /// What must be added to an address, with wrapping, to give its file offset. Generated code has none.
    to_offset: Option<u64>,
    file: usize,
}

/// The regions of one process. A child shares its parent's, and what either maps later lies on top of those.
#[derive(Default)]
struct Layer {
    /// Regions by their start; they do not overlap.
    own: BTreeMap<u64, Region>,
    below: Option<Rc<Layer>>,
}

/// A process with more layers gets a single one before it forks, so that finding an address stays quick.
const MOST_LAYERS: usize = 8;

impl Layer {
    /// Puts `region` at `start`, over whatever was there.
    fn cover(&mut self, start: u64, region: Region) {
        let end = region.end;
        while let Some((&old_start, &old)) = self
            .own
            .range(..end)
            .next_back()
            .filter(|(_, old)| old.end > start)
        {
            if old.end > end {
                self.own.insert(end, old);
            }
            if old_start < start {
                self.own.insert(old_start, Region { end: start, ..old });
            } else {
                self.own.remove(&old_start);
            }
        }
        self.own.insert(start, region);
    }

    fn downward(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |layer| layer.below.as_deref())
    }

    fn flattened(&self) -> Self {
        let mut flat = self
            .below
            .as_ref()
            .map_or_else(Self::default, |below| below.flattened());
        for (&start, &region) in &self.own {
            flat.cover(start, region);
        }
        flat
    }

    /// The start of the region that has `address`, and that region. It is cut to what no higher layer covers.
    fn find(&self, address: u64) -> Option<(u64, Region)> {
        let mut open = 0..u64::MAX;
        for layer in self.downward() {
            if let Some((&start, &region)) = layer.own.range(..=address).next_back() {
                if address < region.end {
                    let end = region.end.min(open.end);
                    return Some((start.max(open.start), Region { end, ..region }));
                }
                open.start = open.start.max(region.end);
            }
            if let Some((&next, _)) = layer.own.range(address..).next() {
                open.end = open.end.min(next);
            }
        }
        None
    }
}

/// The memory mappings of every process in a recording.
#[derive(Default)]
pub struct Processes {
    regions: HashMap<i32, Rc<Layer>>,
    region_count: usize,
    /// The process and the start of the region that was found last. The frames of a stack mostly share one.
    last_found: Option<(i32, u64, Region)>,
    /// The mapped files. A file becomes a module only once an address falls in it.
    files: Vec<(MappedFile, Option<ModuleId>)>,
    file_indexes: HashMap<MappedFile, usize>,
}

impl Processes {
    /// Adds `mapping` to the process `pid`, over whatever was there.
    pub fn map(&mut self, pid: i32, mapping: &Mapping) -> Result<()> {
        let start = mapping.start;
        let end = mapping.start.saturating_add(mapping.length);
        if start == end {
            return Ok(());
        }
        let anonymous = [
            "//anon",
            "/dev/zero",
            "/anon_hugepage",
            "/SYSV",
            "[heap]",
            "[stack",
            "[anon:",
        ];
        let is_generated = anonymous.iter().any(|name| mapping.file.path.starts_with(name));
        let file = if is_generated {
            MappedFile {
                path: format!("/tmp/perf-{}.map", mapping.pid),
                build_id: String::new(),
            }
        } else {
            mapping.file.clone()
        };
        let file = *self.file_indexes.entry(file).or_insert_with_key(|file| {
            self.files.push((file.clone(), None));
            self.files.len() - 1
        });

        self.last_found = None;
        self.region_count += 1;
        if self.region_count > limits::PERF_MAPPINGS {
            return Err(limits::exceeded(
                "the list of memory mappings",
                limits::PERF_MAPPINGS,
                "mappings",
            ));
        }
        let to_offset = (!is_generated).then_some(mapping.offset.wrapping_sub(start));
        let region = Region { end, to_offset, file };
        let top = self.regions.entry(pid).or_default();
        match Rc::get_mut(top) {
            Some(unshared) => unshared.cover(start, region),
            None => {
                *top = Rc::new(Layer {
                    own: [(start, region)].into(),
                    below: Some(top.clone()),
                })
            }
        }
        Ok(())
    }

    pub fn fork(&mut self, child: i32, parent: i32) {
        let top = self.regions.entry(parent).or_default();
        // Past the limit, the next mapping ends the reading.
        if top.downward().count() > MOST_LAYERS && self.region_count <= limits::PERF_MAPPINGS {
            *top = Rc::new(top.flattened());
            self.region_count += top.own.len();
        }
        let shared = top.clone();
        self.regions.insert(child, shared);
        self.last_found = None;
    }

    /// The module that `address` is in, and where in it.
    #[inline]
    pub fn locate(&mut self, builder: &mut Builder, pid: i32, address: u64) -> Option<(ModuleId, Address)> {
        let region = self.region_at(pid, address)?;
        let place = match region.to_offset {
            Some(distance) => Address::Offset(FileOffset(address.wrapping_add(distance))),
            None => Address::Virtual(VirtualAddress(address)),
        };
        let (file, module) = &mut self.files[region.file];
        Some((
            *module.get_or_insert_with(|| builder.module(&file.path, &file.build_id)),
            place,
        ))
    }

    #[inline]
    fn region_at(&mut self, pid: i32, address: u64) -> Option<Region> {
        if let Some((of_process, start, region)) = self.last_found
            && of_process == pid
            && (start..region.end).contains(&address)
        {
            return Some(region);
        }
        let (start, region) = self.regions.get(&pid)?.find(address)?;
        self.last_found = Some((pid, start, region));
        Some(region)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mapping(path: &str, start: u64, length: u64) -> Mapping {
        let file = MappedFile {
            path: path.into(),
            build_id: String::new(),
        };
        Mapping {
            pid: 1,
            start,
            length,
            offset: 0x1000,
            file,
        }
    }

    #[test]
    fn each_generation_keeps_what_was_mapped_before_it_forked() {
        let mut processes = Processes::default();
        let mut builder = Builder::default();
        // Each covers the middle of its parent's.
        for pid in 0..30 {
            let middle = mapping(&pid.to_string(), pid as u64, 60 - 2 * pid as u64);
            processes.map(pid, &middle).unwrap();
            processes.fork(pid + 1, pid);
        }
        for pid in 0..30 {
            for address in (0..60).chain((0..60).rev()) {
                let (module, _) = processes.locate(&mut builder, pid, address).unwrap();
                let expected = address.min(59 - address).min(pid as u64);
                assert_eq!(builder.profile.modules[module].path, expected.to_string());
            }
        }
    }

    #[test]
    fn children_take_no_copy_of_what_their_parent_has_mapped() {
        let mut processes = Processes::default();
        for start in 0..500 {
            processes.map(1, &mapping("library", start, 1)).unwrap();
        }
        for child in 2..102 {
            processes.fork(child, 1);
            processes.map(child, &mapping("tool", 0, 9)).unwrap();
        }
        assert_eq!(processes.region_count, 600);
    }

    #[test]
    fn a_later_mapping_covers_only_its_own_addresses() {
        let mut processes = Processes::default();
        let mut builder = Builder::default();
        processes.map(1, &mapping("wide", 0x100, 0x300)).unwrap();
        processes.fork(2, 1);
        processes.map(1, &mapping("narrow", 0x200, 0x100)).unwrap();
        processes.map(1, &mapping("//anon", 0x900, 0x100)).unwrap();
        for (case, pid, address, expected) in [
            ("before the later one", 1, 0x1ff, Some(("wide", 0x10ff))),
            ("in the later one", 1, 0x200, Some(("narrow", 0x1000))),
            ("after the later one", 1, 0x300, Some(("wide", 0x1200))),
            ("past the end", 1, 0x400, None),
            ("in a child that forked earlier", 2, 0x200, Some(("wide", 0x1100))),
            ("in generated code", 1, 0x910, Some(("/tmp/perf-1.map", 0x910))),
        ] {
            let found = processes.locate(&mut builder, pid, address);
            let found =
                found.map(|(module, place)| (builder.profile.modules[module].path.as_str(), place.number()));
            assert_eq!(found, expected, "{case}");
        }
    }
}
