//! Looks on this machine for the binaries and debug files that were not named. The core says where.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use profscope_core::front_end::{BinaryFile, BinarySearch, File, Identity, Library, Places, Side, Workspace};

use super::{disk, kernel};
use crate::failure::{Failure, Result};
use crate::flags::SearchFlags;
use crate::output::messages;

/// Looks on disk for the binaries and debug files that the runs need.
#[derive(Default)]
pub struct Finder {
    /// None where searching is switched off.
    places: Option<Places>,
    /// The processor to take from a universal binary, if the user chose one.
    processor: Option<String>,
    library: Library,
    given: Vec<BinaryFile>,
    /// Every path that was tried.
    tried: HashMap<String, Option<BinaryFile>>,
    shelved: HashSet<(Side, u32)>,
    last_id: u32,
}

impl Finder {
    pub fn new(flags: &SearchFlags) -> Result<Self> {
        if let Some(folder) = flags.debug_dir.iter().find(|folder| !folder.is_dir()) {
            return Err(Failure::of_file(
                folder,
                "--debug-dir takes a folder, and there is none of this name",
            ));
        }
        Ok(Self {
            places: (!flags.no_search).then(|| places(&flags.debug_dir)),
            processor: flags.arch.clone(),
            ..Self::default()
        })
    }

    /// Takes note of a binary that the user gave: it is preferred to any that could be found. A universal one
    /// is narrowed to the chosen processor.
    pub fn given(&mut self, file: &File, identity: &mut Identity) {
        if let Some(Err(problem)) = self
            .processor
            .as_ref()
            .map(|name| identity.choose_processor(name))
        {
            messages::notice(&format!("{}: {problem}", file.path));
        }
        self.given
            .push(numbered(file.clone(), identity.clone(), &mut self.last_id));
    }

    /// The given files, and then their debug files.
    pub fn with_debug_files(mut self) -> Vec<BinaryFile> {
        for binary in self.given.clone() {
            let found = self.search(|search| search.for_binary(&binary));
            self.given.extend(found);
        }
        self.given
    }

    /// Puts on the shelf what its runs lack, and says whether there was anything new.
    pub fn complete(&mut self, workspace: &mut Workspace) -> bool {
        let mut new = Vec::new();
        for (side, path, profile) in workspace.profiles() {
            let found = self
                .search(|search| search.for_profile(profile, path))
                .into_iter();
            new.extend(
                found
                    .filter(|found| self.shelved.insert((side, found.id)))
                    .map(|found| (side, found)),
            );
        }
        for (side, found) in &new {
            workspace.add_searched(*side, found.clone());
        }
        !new.is_empty()
    }

    fn search(&mut self, ask: impl FnOnce(BinarySearch) -> Vec<BinaryFile>) -> Vec<BinaryFile> {
        let Some(places) = &self.places else {
            return Vec::new();
        };
        let mut open = |path: &str| {
            let open = || {
                let file = match path {
                    kernel::SYMBOLS => kernel::symbols()?,
                    _ => disk::open_if_regular(Path::new(path))?,
                };
                let mut identity = Identity::of(&file).ok()?;
                if let Some(name) = &self.processor {
                    identity.choose_processor(name).ok()?;
                }
                Some(numbered(file, identity, &mut self.last_id))
            };
            self.tried.entry(path.into()).or_insert_with(open).clone()
        };
        ask(BinarySearch::new(
            self.library.with(&self.given),
            places,
            &mut open,
        ))
    }
}

fn numbered(file: File, identity: Identity, last_id: &mut u32) -> BinaryFile {
    *last_id += 1;
    BinaryFile::given(*last_id, file, identity)
}

/// The caches are where perf and debuginfod's client put them.
fn places(debug_dirs: &[PathBuf]) -> Places {
    let set = |name: &str| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let text = |path: &PathBuf| path.to_string_lossy().into_owned();
    let in_home = |name: &str| Some(env::home_dir()?.join(name));
    let in_cache = || {
        Some(
            set("XDG_CACHE_HOME")
                .or_else(|| in_home(".cache"))?
                .join("debuginfod_client"),
        )
    };
    let perf_cache = set("PERF_BUILDID_DIR").or_else(|| in_home(".debug"));
    Places {
        debug_dirs: debug_dirs.iter().map(text).collect(),
        perf_cache: perf_cache.as_ref().map(text),
        cached_vdsos: perf_cache
            .iter()
            .flat_map(|cache| vdsos_in(cache))
            .map(|path| text(&path))
            .collect(),
        debuginfod_cache: set("DEBUGINFOD_CACHE_PATH").or_else(in_cache).as_ref().map(text),
        running_kernel: kernel::running(),
    }
}

/// The images of the vdso in perf's `cache`, newest first. Each lies in a folder named for its build id.
fn vdsos_in(cache: &Path) -> Vec<PathBuf> {
    let folders = fs::read_dir(cache.join("[vdso]")).into_iter().flatten().flatten();
    let mut images: Vec<_> = folders.map(|folder| folder.path().join("vdso")).collect();
    images.sort_by_cached_key(|image| Reverse(fs::metadata(image).and_then(|it| it.modified()).ok()));
    images
}
