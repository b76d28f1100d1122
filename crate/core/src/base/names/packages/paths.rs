//! What the path of a binary or of a source file says of whose code it holds.

use super::package::Package;
use super::standard;
use crate::base::names::roles::SYSTEM_FOLDER_ALIAS;
use crate::base::names::stable::stable_module;
use crate::base::path::{SEPARATORS, base_name, folder};

const SYSTEM_FOLDERS: [&str; 5] = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/lib/system"];
const SYSTEM_LIBRARIES: [&str; 10] = [
    "libc.so",
    "libm.so",
    "libpthread.so",
    "libdl.so",
    "libstdc++.so",
    "libc++.so",
    "libgcc_s.so",
    "libstd.so",
    "ld.so",
    "libjvm.so",
];

/// The package of all code in the binary at `path`, unless it may be the program's own.
pub fn of_binary(path: &str) -> Option<Package<'_>> {
    let place = folder(path);
    let name = base_name(path);
    if path.starts_with("[kernel") || path.contains("/lib/modules/") {
        return Some(Package::KERNEL);
    }
    let stem = name.split(".so").next().unwrap_or(name);
    let in_system_folder = SYSTEM_FOLDERS.contains(&place)
        || (SYSTEM_FOLDERS.contains(&folder(place)) && place.contains("-linux-"));
    let is_interpreter = base_name(place) == "bin" && (name == "node" || is_python(name));
    let is_system = in_system_folder
        || is_interpreter
        || path.starts_with("/System/Library/")
        || ["System32", "SysWOW64"]
            .iter()
            .any(|it| base_name(place).eq_ignore_ascii_case(it))
        || path == "[vdso]"
        || name.starts_with("libpython3")
        || SYSTEM_LIBRARIES.contains(&&*stable_module(path))
        || path
            .strip_prefix(SYSTEM_FOLDER_ALIAS)
            .is_some_and(|name| name.starts_with("binary_"));
    if is_system {
        return Some(Package::system(stem));
    }
    installed(path).or((place == "/usr/local/lib").then_some(Package::library(stem)))
}

/// The package of the code in the source file at `path`, unless it may be the program's own.
pub fn of_source(path: &str) -> Option<Package<'_>> {
    let is_of_rust = path.starts_with("/rustc/") || path.starts_with("/rust/deps/");
    let is_of_cpp =
        path.contains("/include/c++/") || path.starts_with("/usr/lib/gcc/") || standard::is_of_cpp(path);
    if is_of_rust || is_of_cpp {
        return Some(Package::system("std"));
    }
    if let Some(header) = path.strip_prefix("/usr/include/") {
        let library = header.split_once('/').map(|(library, _)| library);
        let is_of_libc = |library: &&str| library.contains("-linux-") || matches!(*library, "bits" | "sys");
        return Some(Package::system(
            library.filter(|it| !is_of_libc(it)).unwrap_or("libc"),
        ));
    }
    if path.starts_with("node:") {
        return Some(Package::system("node"));
    }
    if let Some(module) = path.strip_prefix("<frozen ") {
        return Some(Package::system(module.split(['.', '>']).next().unwrap_or(module)));
    }
    installed(path).or_else(|| shortened_standard_python(path))
}

/// The package that `path` lies in, if a folder on the way is where some tool puts packages. The innermost
/// such folder counts, since packages bring packages of their own.
fn installed(path: &str) -> Option<Package<'_>> {
    let mut end = folder(path).len();
    while end > 0 {
        let above = folder(&path[..end]);
        let holder = base_name(&path[..end]);
        if let Some(package) = held_by(above, holder, &path[end + 1..]) {
            return Some(package);
        }
        end = above.len();
    }
    None
}

/// The package at the start of `inside`, if that lies in a folder of packages. `holder` is that folder's name, and
/// `above` its place.
fn held_by<'a>(above: &str, holder: &str, inside: &'a str) -> Option<Package<'a>> {
    let first = leading(inside, 1);
    let module = first.split('.').next().unwrap_or(first);
    Some(match (base_name(above), holder) {
        (_, "site-packages" | "dist-packages") => Package::library(module),
        ("lib" | "lib64", _) if is_python(holder) => Package::system(module),
        (parent, "Lib") if is_python(parent) => Package::system(module),
        (_, "node_modules") => Package::library(leading(inside, 1 + usize::from(first.starts_with('@')))),
        ("rust", "library") if above.contains("rustlib") => Package::system("std"),
        ("src", _) if base_name(folder(above)) == "registry" => Package::library(without_version(first)),
        ("git", "checkouts") => Package::library(first.rsplit_once('-').map_or(first, |(name, _)| name)),
        (_, "_deps") => Package::library(first.trim_end_matches("-src")),
        // A module of Go is named by a host, an owner and a repository.
        (_, "vendor") if first.contains('.') && inside.ends_with(".go") => {
            Package::library(leading(folder(inside), 3))
        }
        (_, "vendor" | "third_party" | "third-party" | "thirdparty" | "3rdparty") => Package::library(module),
        _ => return None,
    })
}

/// py-spy cuts a path down to what an import names, such as `json/decoder.py`.
fn shortened_standard_python(path: &str) -> Option<Package<'_>> {
    let module = leading(path.strip_suffix(".py")?, 1);
    standard::is_of_python(module).then_some(Package::system(module))
}

/// The module of Go that the file at `path` was fetched with. Only those have a version in their path.
pub fn go_module(path: &str) -> Option<&str> {
    let (before, _) = path.split_once("@v")?;
    Some(
        before
            .rsplit_once("/pkg/mod/")
            .map_or(before, |(_, module)| module),
    )
}

/// The first `count` components of `path`.
fn leading(path: &str, count: usize) -> &str {
    let end = path.match_indices(SEPARATORS).nth(count - 1);
    end.map_or(path, |(end, _)| &path[..end])
}

/// `regex-syntax-0.8.12` gives `regex-syntax`.
fn without_version(folder: &str) -> &str {
    let before_dot = folder.split('.').next().unwrap_or(folder);
    before_dot.rsplit_once('-').map_or(folder, |(name, _)| name)
}

/// Whether `name` is like `python3.12` or `Python312`.
fn is_python(name: &str) -> bool {
    let version = name
        .strip_prefix("python")
        .or_else(|| name.strip_prefix("Python"));
    version.is_some_and(|version| version.starts_with(['2', '3']))
}
