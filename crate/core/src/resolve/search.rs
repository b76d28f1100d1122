//! Where binaries and debug files are kept on a machine. The command opens the paths; this says which.

use super::binding::{self, Binding};
use super::kernel;
use super::library::is_debug_file;
use super::naming::Unnamed;
use super::vetting::misfit;
use super::{BinaryFile, Given};
use crate::base::path::base_name;
use crate::binary::{BinaryFormat, Role};
use crate::profile::{Module, Profile};

/// The folders to search, apart from `/usr/lib/debug` and those beside a profile or its binaries.
#[derive(Clone, Debug, Default)]
pub struct Places {
    /// Folders with binaries or debug files: directly, under their whole path, or under `.build-id`.
    pub debug_dirs: Vec<String>,
    /// The cache of `perf record`, usually `~/.debug`.
    pub perf_cache: Option<String>,
    /// The images of the vdso in that cache, newest first, for recordings that have no build id for it.
    pub cached_vdsos: Vec<String>,
    /// The cache of debuginfod's client, usually `~/.cache/debuginfod_client`.
    pub debuginfod_cache: Option<String>,
    /// The kernel that runs this machine, if it tells its build id.
    pub running_kernel: Option<RunningKernel>,
}

/// The kernel that runs this machine.
#[derive(Clone, Debug)]
pub struct RunningKernel {
    /// Its build id in lower-case hex.
    pub build_id: String,
    /// The path at which it lists its symbols.
    pub symbols: String,
}

const SYSTEM_DEBUG_DIR: &str = "/usr/lib/debug";

/// Looks for what the given files lack. A file that is found and does not match is passed over.
pub struct Search<'a> {
    given: Given<'a>,
    places: &'a Places,
    open: &'a mut dyn FnMut(&str) -> Option<BinaryFile>,
    /// The files that were given, and then those that were found.
    files: Vec<BinaryFile>,
}

impl<'a> Search<'a> {
    /// Prepares a search. `given` must be only what the user named: a binary found for one run must not
    /// keep another run from finding its own. `open` gives the binary at a path, with the same id every
    /// time.
    pub fn new(
        given: Given<'a>,
        places: &'a Places,
        open: &'a mut dyn FnMut(&str) -> Option<BinaryFile>,
    ) -> Self {
        Self {
            given,
            places,
            open,
            files: given.files.to_vec(),
        }
    }

    /// The binaries of the modules that have unnamed frames, and their debug files.
    ///
    /// Stacks that have to be unwound may lead into any mapped file, so those are looked for too. One that is
    /// found only later makes the unwinding start over.
    pub fn for_profile(mut self, profile: &Profile, profile_path: &str) -> Vec<BinaryFile> {
        let unnamed = Unnamed::of(profile);
        for (id, module) in profile.modules.iter() {
            let has_addresses = unnamed.addresses(Some(id)).next().is_some();
            if !has_addresses && !profile.header.unwinds {
                continue;
            }
            let served_by = |files: &[BinaryFile]| match binding::bind(module, profile_path, files) {
                Binding::Found { file, .. } => Some(file.clone()),
                _ => None,
            };
            let paths = self.places.of_module(module, profile_path);
            let serves = |file: &BinaryFile| {
                let is_list = file.identity.role == Role::KernelSymbols;
                (binding::is_kernel(module) || !is_list) && served_by(std::slice::from_ref(file)).is_some()
            };
            let library = self.given.library;
            let fits = |file: &BinaryFile| {
                misfit(
                    profile,
                    &unnamed,
                    id,
                    file,
                    &library.with(std::slice::from_ref(file)),
                )
                .is_none()
            };
            let given = served_by(self.given.files);
            let has_choice =
                given.is_none() && module.build_id.is_empty() && self.has_several_builds(&paths, serves);
            // Only addresses can tell which of several builds ran.
            if has_choice && !has_addresses {
                continue;
            }
            let binary = given.or_else(|| {
                let fitting = has_choice.then(|| self.find(paths.clone(), |file| serves(file) && fits(file)));
                fitting.flatten().or_else(|| self.find(paths, serves))
            });
            let binary = binary.or_else(|| self.find(self.places.in_place_of(module, profile_path), serves));
            if let Some(binary) = binary.or_else(|| self.kernel(profile, module)) {
                self.complete(&binary);
            }
        }
        self.files.split_off(self.given.files.len())
    }

    /// The debug files of `binary`, which must be among the given files. A DLL that is asked about by itself
    /// answers with its exports, unless its PDB is given too.
    pub fn for_binary(mut self, binary: &BinaryFile) -> Vec<BinaryFile> {
        if !binary.identity.has_exports {
            self.complete(binary);
        }
        self.files.split_off(self.given.files.len())
    }

    /// What has the build id of the kernel in `profile`, if `module` is part of that: a list of its symbols,
    /// or else vmlinux.
    fn kernel(&mut self, profile: &Profile, module: &Module) -> Option<BinaryFile> {
        let id = kernel::build_id(profile).filter(|_| binding::is_kernel(module))?;
        let mut lists = Vec::new();
        for path in self.places.of_kernel_symbols(id) {
            let Some(mut list) = (self.open)(&path).filter(|file| file.identity.role == Role::KernelSymbols)
            else {
                continue;
            };
            // A list has no build id of its own. The place where it was found vouches for this one.
            list.identity.build_id = id.into();
            // Only a list of the same boot has the kernel's modules where they were.
            if !kernel::is_of_another_boot(&list.file, profile) {
                lists = vec![list];
                break;
            }
            lists.push(list);
        }
        if let Some(list) = lists.into_iter().next() {
            return Some(self.keep(list));
        }
        let paths = self.places.by_build_id(id, ".debug", &["elf"], "debuginfo");
        self.find(paths, |file| {
            binding::is_kernel_image(module)
                && file.identity.role == Role::Code
                && file.identity.has_build_id(id)
        })
    }

    fn complete(&mut self, binary: &BinaryFile) {
        let is_debug = |file: &BinaryFile| is_debug_file(file, binary) && file.identity.has_debug_info;
        let wants_debug = binary.identity.role == Role::Code && !binary.identity.has_debug_info;
        let debug = wants_debug.then(|| {
            self.known(is_debug)
                .or_else(|| self.find(self.places.of_debug_file(binary), is_debug))
        });
        let holder = debug.flatten().unwrap_or_else(|| binary.clone());

        let is_shared = |file: &BinaryFile| binding::is_shared_file(file, &holder);
        if self.known(is_shared).is_none() {
            self.find(self.places.of_shared_file(&holder), is_shared);
        }
        if !holder.identity.may_be_split {
            return;
        }
        let is_split = |file: &BinaryFile| file.identity.role == Role::Split;
        let package = format!("{}.dwp", binary.file.path);
        self.find(self.places.near(&package, &binary.file.path), is_split);
        if let Ok(opened) = self.given.library.with(&self.files).open(binary) {
            for path in opened.missing_split_files() {
                // Each may be of another build, which only the binary can tell: it gets them all.
                for path in self.places.near(path, &binary.file.path) {
                    self.find([path], is_split);
                }
            }
        }
    }

    fn has_several_builds(&mut self, paths: &[String], serves: impl Fn(&BinaryFile) -> bool) -> bool {
        let mut files = paths.iter().filter_map(|path| (self.open)(path)).filter(serves);
        files
            .next()
            .is_some_and(|first| files.any(|other| binding::differs(&first, &other)))
    }

    fn known(&self, is_wanted: impl Fn(&BinaryFile) -> bool) -> Option<BinaryFile> {
        self.files.iter().find(|file| is_wanted(file)).cloned()
    }

    fn find(
        &mut self,
        paths: impl IntoIterator<Item = String>,
        is_wanted: impl Fn(&BinaryFile) -> bool,
    ) -> Option<BinaryFile> {
        let found = paths
            .into_iter()
            .filter_map(|path| (self.open)(&path))
            .find(is_wanted)?;
        Some(self.keep(found))
    }

    fn keep(&mut self, found: BinaryFile) -> BinaryFile {
        if self.known(|file| file.id == found.id).is_none() {
            self.files.push(found.clone());
        }
        found
    }
}

impl Places {
    fn of_module(&self, module: &Module, profile_path: &str) -> Vec<String> {
        if binding::is_kernel(module) {
            return vec![beside(profile_path, "kallsyms")];
        }
        let mut paths = if binding::has_no_file(module) {
            Vec::new()
        } else {
            self.near(&module.path, profile_path)
        };
        paths.extend(self.by_build_id(&module.build_id, "", &["elf", "vdso"], "executable"));
        if module.path == "[vdso]" {
            paths.push(beside(profile_path, "vdso"));
            paths.extend(self.cached_vdsos.iter().cloned());
        }
        paths
    }

    /// The lists of the symbols of the kernel that has the build id `id`.
    fn of_kernel_symbols(&self, id: &str) -> Vec<String> {
        let running = self.running_kernel.iter().filter(|kernel| kernel.build_id == id);
        let cached = self.perf_cache.iter().filter(|_| is_build_id(id));
        running
            .map(|kernel| kernel.symbols.clone())
            .chain(cached.map(|dir| format!("{dir}/[kernel.kallsyms]/{id}/kallsyms")))
            .collect()
    }

    fn of_debug_file(&self, binary: &BinaryFile) -> Vec<String> {
        let path = &binary.file.path;
        let identity = &binary.identity;
        let mut paths = self.by_build_id(&identity.build_id, ".debug", &["debug", "elf"], "debuginfo");
        let usual = format!("{}.debug", base_name(path));
        let name = identity.debug_link.as_ref().map_or(&usual, |link| &link.name);
        paths.extend([beside(path, name), beside(path, &format!(".debug/{name}"))]);
        if identity.format == BinaryFormat::MachO {
            paths.extend(self.of_dsym(path, path));
        }
        paths.extend(
            self.dirs()
                .flat_map(|dir| [format!("{dir}/{name}"), under(dir, &beside(path, name))]),
        );
        paths
    }

    /// What names the frames of `module` without its binary: its dSYM, its PDB, or samply's list.
    fn in_place_of(&self, module: &Module, profile_path: &str) -> Vec<String> {
        if binding::has_no_file(module) {
            return Vec::new();
        }
        let stem = profile_path
            .rsplit_once('.')
            .map_or(profile_path, |(stem, _)| stem);
        let pdb = beside(&module.path, &binding::pdb_name(&module.path));
        let sidecar = vec![format!("{stem}.syms.json")];
        [
            self.of_dsym(&module.path, profile_path),
            self.near(&pdb, profile_path),
            sidecar,
        ]
        .concat()
    }

    /// The file in the dSYM of the binary at `path`. That of an application or a framework is named for its bundle.
    fn of_dsym(&self, path: &str, neighbour: &str) -> Vec<String> {
        let ends = [".app/", ".framework/"]
            .into_iter()
            .filter_map(|end| Some(path.rfind(end)? + end.len() - 1));
        let owners = ends.map(|end| &path[..end]).chain([path]);
        let folders = owners.flat_map(|owner| self.near(&format!("{owner}.dSYM"), neighbour));
        folders
            .map(|folder| format!("{folder}/Contents/Resources/DWARF/{}", base_name(path)))
            .collect()
    }

    fn of_shared_file(&self, holder: &BinaryFile) -> Vec<String> {
        let Some(link) = &holder.identity.shared_link else {
            return Vec::new();
        };
        let mut paths = self.by_build_id(&link.build_id, ".debug", &["debug"], "debuginfo");
        paths.push(beside(&holder.file.path, &link.path));
        paths.extend(self.near(&link.path, &holder.file.path));
        let in_system = link.path.strip_prefix(SYSTEM_DEBUG_DIR);
        paths.extend(
            self.debug_dirs
                .iter()
                .filter_map(|dir| Some(under(dir, in_system?))),
        );
        paths
    }

    /// A file of this name beside `neighbour` or in the user's folders, and then `path` itself: by
    /// now that may hold a later build.
    fn near(&self, path: &str, neighbour: &str) -> Vec<String> {
        let name = base_name(path);
        let in_dirs = self
            .debug_dirs
            .iter()
            .flat_map(|dir| [under(dir, path), under(dir, name)]);
        [beside(neighbour, name)]
            .into_iter()
            .chain(in_dirs)
            .chain([path.to_owned()])
            .collect()
    }

    fn by_build_id(&self, id: &str, suffix: &str, in_perf: &[&str], in_debuginfod: &str) -> Vec<String> {
        if !is_build_id(id) {
            return Vec::new();
        }
        let stem = format!(".build-id/{}/{}", &id[..2], &id[2..]);
        let in_dirs = self.dirs().map(|dir| format!("{dir}/{stem}{suffix}"));
        let stem = &stem;
        let of_perf = self
            .perf_cache
            .iter()
            .flat_map(|dir| in_perf.iter().map(move |name| format!("{dir}/{stem}/{name}")));
        let of_debuginfod = self
            .debuginfod_cache
            .iter()
            .map(|dir| format!("{dir}/{id}/{in_debuginfod}"));
        in_dirs.chain(of_perf).chain(of_debuginfod).collect()
    }

    fn dirs(&self) -> impl Iterator<Item = &str> {
        self.debug_dirs
            .iter()
            .map(String::as_str)
            .chain([SYSTEM_DEBUG_DIR])
    }
}

/// Whether `id`, which comes from a file, is safe to make a path of.
fn is_build_id(id: &str) -> bool {
    id.len() >= 3 && id.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn beside(neighbour: &str, relative: &str) -> String {
    format!(
        "{}{relative}",
        &neighbour[..neighbour.len() - base_name(neighbour).len()]
    )
}

fn under(dir: &str, path: &str) -> String {
    format!("{dir}/{}", path.trim_start_matches('/'))
}
