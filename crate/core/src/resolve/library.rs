//! Binaries put together with their debug files, and kept so that each is parsed once.

use std::io::{BufRead, BufReader};
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;

use super::BinaryFile;
use super::binding::{self, Binding};
use crate::base::file::File;
use crate::base::need::Need;
use crate::base::problem::{Problem, Result};
use crate::binary::{Binaries, Binary, Companions, Role, is_same_id};
use crate::profile::Module;

/// Keeps parsed binaries, so that many runs of one program parse it once.
#[derive(Default)]
pub struct Library {
    /// The binaries that have been opened, each under the id of its file and the build id of its slice.
    opened: Mutex<HashMap<(u32, String), Opened>>,
}

/// An attempt to open a binary, which holds for as long as its candidates stay the same.
struct Opened {
    /// The ids of the files that there were to choose from.
    candidates: Vec<u32>,
    assembled: Result<Assembled>,
}

/// A binary, and the ids of the companions that it was opened with.
#[derive(Clone)]
pub(super) struct Assembled {
    /// The binary, shared with every profile that it serves.
    pub binary: Arc<Binary>,
    /// The id of the debug file that was used, if one was.
    pub debug: Option<u32>,
    /// Whether the file that dwz made for the binary was among the companions.
    pub has_shared: bool,
}

impl Library {
    /// A view of `files` through which readers and writers open them, sharing what this library has parsed.
    pub fn with<'a>(&'a self, files: &'a [BinaryFile]) -> Given<'a> {
        Given { library: self, files }
    }

    /// Frees what was parsed from the file with this id.
    pub fn forget(&self, id: u32) {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        opened.retain(|_, known| !known.candidates.contains(&id));
    }
}

/// The binaries and debug files that one profile may use, with the library that opens them.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    /// Where opened binaries are kept from one profile to the next.
    pub(super) library: &'a Library,
    /// The files to choose from. Of equally good ones, the later wins.
    pub(super) files: &'a [BinaryFile],
}

impl Binaries for Given<'_> {
    fn serving(&self, module: &Module, profile_path: &str) -> Option<Arc<Binary>> {
        match binding::bind(module, profile_path, self.files) {
            Binding::Found { file, .. } => Some(self.assembled(file, &module.build_id).ok()?.binary),
            _ => None,
        }
    }
}

impl<'a> Given<'a> {
    /// Every executable and library, the nearest to `profile_path` first.
    pub fn programs(&self, profile_path: &str) -> Vec<&'a BinaryFile> {
        let mut programs: Vec<_> = self
            .files
            .iter()
            .filter(|file| file.identity.role == Role::Code)
            .collect();
        programs.sort_by_key(|file| binding::nearness(file, "", profile_path));
        programs.reverse();
        programs
    }

    /// Opens `file` together with those of the given files that are its debug files.
    pub fn open(&self, file: &BinaryFile) -> Result<Arc<Binary>> {
        self.assembled(file, "").map(|assembled| assembled.binary)
    }

    /// Opens `file`, or reuses the earlier result if its possible companions are the same. `recorded_id`
    /// chooses among its slices.
    pub(super) fn assembled(&self, file: &BinaryFile, recorded_id: &str) -> Result<Assembled> {
        let candidates: Vec<_> = binding::possible_companions(file, self.files).collect();
        let ids: Vec<_> = candidates.iter().map(|candidate| candidate.id).collect();
        let slice = slice_of(file, recorded_id, &candidates)?;
        let key = (file.id, slice.to_owned());
        let mut opened = self.library.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = opened.get(&key).filter(|known| known.candidates == ids) {
            return known.assembled.clone();
        }
        let assembled = assemble(file, slice, &candidates);
        opened.insert(
            key,
            Opened {
                candidates: ids,
                assembled: assembled.clone(),
            },
        );
        assembled
    }

    /// The given file that has this id, if there is an id.
    pub(super) fn file(&self, id: Option<u32>) -> Option<&'a BinaryFile> {
        self.files.iter().find(|file| Some(file.id) == id)
    }
}

/// The build id of the slice of `file` that ran: the profile's, or else that of a dSYM for one processor.
fn slice_of<'a>(file: &'a BinaryFile, recorded_id: &str, companions: &[&BinaryFile]) -> Result<&'a str> {
    if file.identity.slices.is_empty() {
        return Ok(&file.identity.build_id);
    }
    let has_debug_file = |id: &&str| {
        companions
            .iter()
            .any(|it| it.identity.slices.is_empty() && it.identity.build_id == *id)
    };
    let of_debug_files: Vec<_> = file.identity.build_ids().filter(has_debug_file).collect();
    match (
        file.identity.build_ids().find(|id| is_same_id(recorded_id, id)),
        &of_debug_files[..],
    ) {
        (Some(id), _) | (None, &[id]) => Ok(id),
        _ => Err(several_processors(file)),
    }
}

fn several_processors(file: &BinaryFile) -> Problem {
    Problem::new(format!(
        "it has code for {}, and nothing tells which ran",
        file.identity.slice_names()
    ))
    .in_file(&file.file.path)
    .needing(Need::Processor)
}

fn assemble(file: &BinaryFile, slice: &str, candidates: &[&BinaryFile]) -> Result<Assembled> {
    let has_slice = |candidate: &BinaryFile| slice.is_empty() || candidate.identity.has_build_id(slice);
    let debug_files = candidates
        .iter()
        .filter(|candidate| is_debug_file(candidate, file) && has_slice(candidate));
    let debug = debug_files
        .max_by_key(|debug| debug.identity.has_debug_info)
        .copied();
    let shared = candidates
        .iter()
        .find(|candidate| binding::is_shared_file(candidate, debug.unwrap_or(file)));
    let split = candidates
        .iter()
        .filter(|candidate| candidate.identity.role == Role::Split);
    let companions = Companions {
        slice,
        debug: debug.map(|debug| &debug.file),
        shared: shared.map(|shared| &shared.file),
        split: split
            .map(|split| (&split.file, &split.identity.dwo_ids[..]))
            .collect(),
    };
    let binary = Arc::new(Binary::open(&file.file, &file.identity, &companions)?);
    Ok(Assembled {
        binary,
        debug: debug.map(|debug| debug.id),
        has_shared: shared.is_some(),
    })
}

/// Whether `file` is the debug file of `binary`. This reads all of `file` if only a checksum can tell.
pub(super) fn is_debug_file(file: &BinaryFile, binary: &BinaryFile) -> bool {
    let link = binary
        .identity
        .debug_link
        .as_ref()
        .filter(|_| binary.identity.build_id.is_empty());
    binding::may_be_debug_file(file, binary) && link.is_none_or(|link| crc(&file.file) == Some(link.crc))
}

fn crc(file: &File) -> Option<u32> {
    let mut reader = BufReader::with_capacity(4 << 20, file.reader());
    let mut hasher = crc32fast::Hasher::new();
    while let block @ [_, ..] = reader.fill_buf().ok()? {
        hasher.update(block);
        let length = block.len();
        reader.consume(length);
    }
    Some(hasher.finalize())
}
