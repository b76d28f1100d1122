//! What a function's name says of its package.

use super::package::Package;
use super::standard;
use crate::base::names::parts::Parts;
use crate::base::names::roles::{SYSTEM_ALIAS, alias_roles};
use crate::base::names::stable::split_suffix;
use crate::base::path::folder;
use crate::base::tuning::{find_ascii, split_at_pair};

const LIBC_PREFIXES: [&str; 8] = [
    "__libc_",
    "__GI_",
    "__lll_",
    "__pthread_",
    "pthread_",
    "__futex_",
    "futex_",
    "_IO_",
];
const JAVA_PLATFORM: [&str; 4] = ["java", "javax", "jdk", "sun"];

/// The package of a function that its whole name marks as the system's.
pub fn of_known_name(name: &str) -> Option<Package<'static>> {
    match name {
        "_start" | "start_thread" | "clone" | "clone3" | "(below main)" => Some(Package::system("libc")),
        "(program)" | "(garbage collector)" | "(idle)" => Some(Package::system("V8")),
        _ if is_of_libc(name) => Some(Package::system("libc")),
        _ if name.starts_with("<method '") => Some(Package::system("built in")),
        // A function of a package's extension has a longer path, as `numpy.core.dot` has.
        _ if name.starts_with("<built-in ") && name.matches('.').count() < 2 => {
            Some(Package::system("built in"))
        }
        // The language reserves these names, and GNU's C++ library has them.
        _ if name.starts_with("_M_") || name.starts_with("_Scoped_node") => Some(Package::system("std")),
        _ if name.ends_with("@plt") => Some(Package::system("PLT stubs")),
        _ if name.ends_with("_[k]") => Some(Package::KERNEL),
        _ if alias_roles(name)?.starts_with(SYSTEM_ALIAS) => Some(Package::system("system code")),
        _ => None,
    }
}

fn is_of_libc(name: &str) -> bool {
    LIBC_PREFIXES.iter().any(|it| name.starts_with(it))
        || find_ascii(name, b'@').is_some_and(|at| name[at..].contains("@GLIBC_"))
}

/// The crate or the outermost namespace in a name of Rust or C++.
pub fn outermost_scope(name: &str) -> Option<&str> {
    let (first, _) = split_at_pair(name, b"::")?;
    if find_ascii(name, b' ').is_none() && is_identifier(first) {
        return Some(first);
    }
    if name.starts_with('<') {
        // A method of `<Type as Trait>` is written beside whichever of the two is not the standard library's.
        let crates = name.split(">::").next()?.split(" as ").filter_map(|path| {
            let path = path.trim_start_matches(['<', '&', '*']);
            let (first, _) = path.split_once("::")?;
            first.rsplit(' ').next().filter(|it| is_identifier(it))
        });
        return crates.min_by_key(|name| is_standard_crate(name));
    }
    let segments = Parts::of(name).segments;
    let scopes = &segments[..segments.len() - 1];
    scopes.iter().map(|scope| scope.name).find(|it| is_identifier(it))
}

/// Whether `name` is one of the crates of Rust's standard library.
pub fn is_standard_crate(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc")
}

/// The import path in a name of Go: `net/http.(*conn).serve` gives `net/http`.
pub fn go_package(name: &str) -> Option<&str> {
    let plain = name.split(['(', '[', ' ', ':']).next()?;
    let last_element = plain.rfind('/').unwrap_or(0);
    let end = last_element + plain[last_element..].find('.')?;
    (end > 0).then(|| &name[..end])
}

/// The package with the import path `path`, if that is of Go's standard library.
pub fn of_standard_go(path: &str) -> Option<Package<'_>> {
    match path.split('/').next()? {
        "runtime" | "internal" => Some(Package::system("runtime")),
        first => standard::is_of_go(first).then_some(Package::system(path)),
    }
}

/// The package of the Java platform that `name` lies in, if it does.
pub fn of_standard_java(name: &str) -> Option<Package<'static>> {
    let (first, _) = name.split_once(['/', '.'])?;
    JAVA_PLATFORM.contains(&first).then_some(Package::system("JDK"))
}

/// The package in a name that has dots or slashes, of a language that is not known.
pub fn dotted_package(name: &str) -> Option<&str> {
    let (name, _) = split_suffix(name);
    let path = go_package(name)?;
    // Java has a class between the package and the method.
    let is_class = |element: &str| element.starts_with(char::is_uppercase);
    if path.contains('/') {
        let ends_in_class = path.rsplit('/').next().is_some_and(is_class);
        return Some(if ends_in_class { folder(path) } else { path });
    }
    let before_method = name.rsplit_once('.').map_or(name, |(before, _)| before);
    let of_java = before_method
        .rsplit_once('.')
        .filter(|(_, class)| is_class(class));
    Some(of_java.map_or(path, |(package, _)| package))
}

/// The kind in the name of a trace's slice: `ParseClass: std::hash` gives `ParseClass`.
pub fn kind_of_slice(name: &str) -> Option<&str> {
    split_at_pair(name, b": ")
        .map(|(kind, _)| kind)
        .filter(|kind| is_identifier(kind))
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty()
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
