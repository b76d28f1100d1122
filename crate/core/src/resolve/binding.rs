//! Which file serves a module, and which debug files belong to it. Only identities are compared.

use super::{BinaryFile, Provenance};
use crate::base::path::{base_name, common_head, common_tail, components_upward, folder};
use crate::binary::{BinaryFormat, Role, is_breakpad_id};
use crate::profile::{Address, KERNEL_IMAGE, Module, Profile};

/// What the given files have to offer one module.
pub enum Binding<'a> {
    /// A file can name the module's frames.
    Found {
        /// The best of the files that match the module.
        file: &'a BinaryFile,
        /// Whether the match rests on a name alone, with no build id to confirm it.
        by_name: bool,
        /// Another build of that name that was just as near.
        rival: Option<&'a BinaryFile>,
    },
    /// This file has the module's name, but not its build id.
    Mismatched(&'a BinaryFile),
    /// Only this debug file matches. Without an ELF binary's program headers, file offsets cannot be turned
    /// into addresses.
    DebugOnly(&'a BinaryFile),
    /// No file has the module's name or build id.
    Missing,
}

/// Chooses among `files` for `module`: by build id, or else by name. Of several, the nearest to the profile
/// wins.
pub fn bind<'a>(module: &Module, profile_path: &str, files: &'a [BinaryFile]) -> Binding<'a> {
    let nearness = |file: &&BinaryFile| nearness(file, &module.path, profile_path);
    let best =
        |fits: &dyn Fn(&BinaryFile) -> bool| files.iter().filter(|file| fits(file)).max_by_key(nearness);
    let has_id = |file: &BinaryFile| file.identity.has_build_id(&module.build_id);
    let is_code = |file: &BinaryFile| file.identity.role == Role::Code;
    let is_namesake = |file: &BinaryFile| has_name_of(file, module) && file.identity.role != Role::Debug;

    let by_id = best(&|file| has_id(file) && is_code(file));
    // vmlinux has lines, but only a profile that says where the kernel lay can use it after KASLR. Those that
    // keep the anchor's name in the module's path do not.
    let prefers_list = is_kernel(module) && (by_id.is_none() || module.path != KERNEL_IMAGE);
    let is_list = |file: &BinaryFile| file.identity.role == Role::KernelSymbols;
    if let Some(file) = best(&is_list).filter(|_| prefers_list) {
        return Binding::Found {
            file,
            by_name: file.identity.build_id.is_empty(),
            rival: None,
        };
    }
    // A dSYM and a PDB need no binary. samply's list has only names, so it comes last.
    let serves_alone =
        |file: &BinaryFile| file.identity.role == Role::Debug && file.identity.format != BinaryFormat::Elf;
    let by_id = by_id
        .or_else(|| best(&|file| has_id(file) && serves_alone(file)))
        .or_else(|| best(&|file| has_id(file) && file.identity.role == Role::Sidecar));
    if let Some(file) = by_id {
        return Binding::Found {
            file,
            by_name: false,
            rival: None,
        };
    }
    match (best(&is_namesake), best(&has_id)) {
        (Some(file), _) if can_go_by_name(file, module) => {
            let is_rival = |other: &&BinaryFile| {
                is_namesake(other) && differs(file, other) && nearness(other) == nearness(&file)
            };
            Binding::Found {
                file,
                by_name: true,
                rival: files.iter().find(is_rival),
            }
        }
        (Some(file), _) => Binding::Mismatched(file),
        (None, Some(file)) => Binding::DebugOnly(file),
        (None, None) => match best(&|file| is_named_as_debug_file(file, &module.path)) {
            Some(file) if !can_go_by_name(file, module) => Binding::Mismatched(file),
            Some(file) if serves_alone(file) => Binding::Found {
                file,
                by_name: true,
                rival: None,
            },
            Some(file) => Binding::DebugOnly(file),
            None => Binding::Missing,
        },
    }
}

/// Whether no build id can tell if `file` is the one that ran.
fn can_go_by_name(file: &BinaryFile, module: &Module) -> bool {
    module.build_id.is_empty() || (is_breakpad_id(&module.build_id) && file.identity.build_id.is_empty())
}

/// How near `file` lies to a profile and to the path that it records; greater is nearer. `max_by_key` gives
/// the last of equals, which is the file that came latest.
pub fn nearness(file: &BinaryFile, recorded_path: &str, profile_path: &str) -> impl Ord + use<> {
    let path = &file.file.path;
    let shared = common_head(path, profile_path);
    let is_above = shared == components_upward(folder(path)).count();
    let is_beside = is_above && shared == components_upward(folder(profile_path)).count();
    Nearness {
        is_beside,
        shared_folders: shared,
        shared_tail: common_tail(path, recorded_path),
        is_above,
    }
}

/// How near a file lies. The fields are compared in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Nearness {
    /// Whether the file is in the profile's own folder.
    is_beside: bool,
    /// How many folders the paths of the file and the profile share at their starts.
    shared_folders: usize,
    /// How many components the file's path and the recorded one share at their ends.
    shared_tail: usize,
    /// Whether the file's folder holds the profile, at any depth.
    is_above: bool,
}

/// Whether two files are different builds, as far as their headers and sizes show.
pub fn differs(one: &BinaryFile, other: &BinaryFile) -> bool {
    one.identity != other.identity || one.file.size() != other.file.size()
}

fn has_name_of(file: &BinaryFile, module: &Module) -> bool {
    let name = base_name(&file.file.path);
    match module.path.as_str() {
        KERNEL_IMAGE => name.starts_with("vmlinux"),
        // perf keeps the image under this name, in its cache and in its archives.
        "[vdso]" => matches!(name, "vdso" | "[vdso]"),
        path => name == base_name(path),
    }
}

/// Whether `file` is a debug file with a usual name for that of the binary at `path`, whatever it holds.
fn is_named_as_debug_file(file: &BinaryFile, path: &str) -> bool {
    let name = base_name(&file.file.path);
    let has_name = match file.identity.format {
        BinaryFormat::Pdb => name.eq_ignore_ascii_case(&pdb_name(path)),
        _ => name.strip_suffix(".debug").unwrap_or(name) == base_name(path),
    };
    file.identity.role == Role::Debug && has_name
}

/// The usual name of the PDB of the binary at `path`.
pub fn pdb_name(path: &str) -> String {
    let name = base_name(path);
    format!("{}.pdb", name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

/// Whether `module` is the kernel or one of its modules, which perf names by their file or as `[name]`.
pub fn is_kernel(module: &Module) -> bool {
    let name = base_name(&module.path);
    let is_module = name.ends_with(".ko") || name.contains(".ko.");
    is_module || name.starts_with("vmlinux") || (module.path.starts_with('[') && !has_no_file(module))
}

/// Whether `module` is the kernel itself, and none of its modules.
pub fn is_kernel_image(module: &Module) -> bool {
    module.path.starts_with(KERNEL_IMAGE) || base_name(&module.path).starts_with("vmlinux")
}

/// Whether `module` is memory that no file stands behind, so that asking for one would not help.
pub fn has_no_file(module: &Module) -> bool {
    const STARTS: [&str; 10] = [
        "[vdso",
        "[vsyscall",
        "[vectors",
        "[heap",
        "[stack",
        "[anon",
        "[unknown",
        "[uprobes",
        "//anon",
        "/memfd:",
    ];
    module.path.is_empty() || STARTS.iter().any(|start| module.path.starts_with(start))
}

/// Whether some module of `profile` has the name or the build id of `file`.
pub fn is_claimed(file: &BinaryFile, profile: &Profile) -> bool {
    profile.modules.values().iter().any(|module| {
        has_name_of(file, module)
            || file.identity.has_build_id(&module.build_id)
            || is_named_as_debug_file(file, &module.path)
            || (file.identity.role == Role::KernelSymbols && is_kernel(module))
    })
}

/// The named binaries that have nothing to do with `profile`. A second copy of one that has is no stranger.
pub fn strangers<'a>(profile: &Profile, files: &'a [BinaryFile]) -> impl Iterator<Item = &'a BinaryFile> {
    let claimed: Vec<_> = files.iter().filter(|file| is_claimed(file, profile)).collect();
    files.iter().filter(move |file| {
        file.provenance == Provenance::Named
            && !matches!(file.identity.role, Role::Debug | Role::Split)
            && !claimed
                .iter()
                .any(|known| known.id == file.id || may_be_debug_file(file, known))
    })
}

/// For a profile with no memory map: the programs whose fixed addresses cover some of it, best last.
pub fn fixed_programs<'a>(
    profile: &Profile,
    addresses: impl Iterator<Item = Address> + Clone,
    profile_path: &str,
    files: &'a [BinaryFile],
) -> Vec<&'a BinaryFile> {
    let covered = |file: &BinaryFile| addresses.clone().filter(|&address| covers(file, address)).count();
    let is_program =
        |file: &&BinaryFile| file.identity.role == Role::Code && !file.identity.fixed_code.is_empty();
    let candidates = files
        .iter()
        .filter(|_| profile.modules.is_empty())
        .filter(is_program);
    let mut programs: Vec<_> = candidates.filter(|file| covered(file) > 0).collect();
    programs.sort_by_key(|file| (nearness(file, "", profile_path), covered(file)));
    programs
}

/// Whether `address` is a virtual one that lies in the code of a program at fixed addresses.
pub fn covers(file: &BinaryFile, address: Address) -> bool {
    let in_code = file
        .identity
        .fixed_code
        .iter()
        .any(|code| code.contains(&address.number()));
    matches!(address, Address::Virtual(_)) && in_code
}

/// Whether `file` may add debug info to `binary`. That goes by build id or, without one, by the name in the
/// debug link, whose checksum is still to be compared.
pub fn may_be_debug_file(file: &BinaryFile, binary: &BinaryFile) -> bool {
    let ours = &binary.identity;
    let theirs = &file.identity;
    let is_linked = is_named_by_link(file, binary);
    let matches = if ours.build_id.is_empty() {
        is_linked
    } else {
        theirs.build_ids().any(|id| ours.build_ids().any(|own| own == id))
    };
    let adds =
        (theirs.has_debug_info || theirs.has_symtab) && matches!(theirs.role, Role::Code | Role::Debug);
    let is_list = ours.format == BinaryFormat::List;
    matches && adds && !is_list && !ours.has_debug_info && file.id != binary.id
}

/// Whether `file` is the one to which dwz moved part of the DWARF of `of`.
pub fn is_shared_file(file: &BinaryFile, of: &BinaryFile) -> bool {
    of.identity
        .shared_link
        .as_ref()
        .is_some_and(|link| file.identity.has_build_id(&link.build_id))
}

/// Whether `file` is a debug file whose name says that it is for `binary`, whatever it holds.
pub fn is_meant_for(file: &BinaryFile, binary: &BinaryFile) -> bool {
    let has_name = is_named_by_link(file, binary) || is_named_as_debug_file(file, &binary.file.path);
    has_name && file.identity.role == Role::Debug && binary.identity.role == Role::Code
}

/// Whether `file` has the name that the debug link of `binary` gives, whatever it holds.
fn is_named_by_link(file: &BinaryFile, binary: &BinaryFile) -> bool {
    let link = binary.identity.debug_link.as_ref();
    file.id != binary.id && link.is_some_and(|link| link.name == base_name(&file.file.path))
}

/// Every file that may add to `binary`, or be refused for it.
pub fn possible_companions<'a>(
    binary: &'a BinaryFile,
    files: &'a [BinaryFile],
) -> impl Iterator<Item = &'a BinaryFile> {
    let holders: Vec<_> = files
        .iter()
        .filter(|file| may_be_debug_file(file, binary))
        .chain([binary])
        .collect();
    files.iter().filter(move |file| {
        is_named_by_link(file, binary)
            || is_meant_for(file, binary)
            || holders.iter().any(|holder| {
                let is_split = file.identity.role == Role::Split && holder.identity.may_be_split;
                holder.id == file.id || is_split || is_shared_file(file, holder)
            })
    })
}
