//! Names without what a rebuild changes: clone suffixes, hashes and version numbers.

use std::borrow::Cow;

use super::readable::readable;
use crate::base::path::base_name;
use crate::base::tuning::find_ascii;

/// What GCC and LLVM append, each perhaps with a number, to a copy or a piece of a function.
const CLONE_WORDS: [&str; 10] = [
    "isra",
    "constprop",
    "part",
    "cold",
    "llvm",
    "lto_priv",
    "__uniq",
    "localalias",
    "specialized",
    "__part",
];

/// The function and the compiler's suffixes on it, as mangled names and both demanglers spell them.
pub fn split_suffix(name: &str) -> (&str, &str) {
    if find_ascii(name, b'.').is_none() {
        return (name, &name[name.len()..]);
    }
    let mut end = name.len();
    loop {
        let rest = &name[..end];
        let wrapped = [(" [clone .", ']'), (" (.", ')')]
            .into_iter()
            .find_map(|(open, close)| {
                let inside = rest.strip_suffix(close).filter(|inside| inside.contains('.'))?;
                let (before, words) = inside.rsplit_once(open)?;
                CLONE_WORDS
                    .iter()
                    .any(|word| words.starts_with(word))
                    .then_some(before)
            });
        match wrapped
            .or_else(|| without_dotted_suffix(rest))
            .filter(|before| !before.is_empty())
        {
            Some(before) => end = before.len(),
            None => return name.split_at(end),
        }
    }
}

/// Whether `name` is a piece that the compiler split off a function, and that the rest of it calls.
pub fn is_piece(name: &str) -> bool {
    let (_, suffix) = split_suffix(name);
    suffix.contains("part") || suffix.contains("cold")
}

fn without_dotted_suffix(name: &str) -> Option<&str> {
    let numberless = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_numbered = numberless.len() < name.len();
    let rest = if is_numbered {
        numberless.strip_suffix('.')?
    } else {
        name
    };
    // With no number, `main.part` is a function of Go's package `main`.
    let words = CLONE_WORDS
        .iter()
        .filter(|&&word| is_numbered || matches!(word, "cold" | "localalias"));
    words
        .into_iter()
        .find_map(|word| rest.strip_suffix(word)?.strip_suffix('.'))
}

/// The name by which a function pairs with itself in another build.
pub fn stable_name(name: &str) -> Cow<'_, str> {
    fn trimmed(name: &str) -> &str {
        let name = split_suffix(name).0;
        name.rsplit_once("::h")
            .filter(|(_, hash)| is_hash(hash))
            .map_or(name, |(before, _)| before)
    }
    let name = match readable(split_suffix(name).0) {
        Cow::Borrowed(name) => Cow::Borrowed(trimmed(name)),
        Cow::Owned(name) => trimmed(&name).to_owned().into(),
    };
    if name.contains("]::") {
        without_crate_hashes(&name).into()
    } else {
        name
    }
}

/// Some tools print Rust's v0 names as `core[9f1c2b7e3d4a5b6c]::ptr`.
pub(super) fn without_crate_hashes(name: &str) -> String {
    let mut pieces = name.split('[');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(']').filter(|(hash, _)| is_hash(hash)) {
            Some((_, rest)) => plain.push_str(rest),
            None => plain.extend(["[", piece]),
        }
    }
    plain
}

/// Whether `text` is the digits of one of Rust's hashes.
pub(super) fn is_hash(text: &str) -> bool {
    (14..=16).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A module's base name without its version or hash: `libz.so.1.3` and `libz-1.2.so` are `libz.so`.
pub fn stable_module(path: &str) -> Cow<'_, str> {
    let is_version =
        |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let name = base_name(path);
    let (stem, extension) = match name.split_once(".so") {
        Some((stem, version)) if version.is_empty() || is_version(version) => (stem, ".so"),
        _ => (name, ""),
    };
    let stem = stem
        .rsplit_once('-')
        .filter(|(_, tail)| is_version(tail) || is_hash(tail))
        .map_or(stem, |(stem, _)| stem);
    if stem.len() + extension.len() == name.len() {
        name.into()
    } else {
        format!("{stem}{extension}").into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_rebuild_changes_is_dropped() {
        for (name, expected) in [
            ("f.isra.0.constprop.12.cold", "f"),
            ("g(int) [clone .part.0] [clone .cold]", "g(int)"),
            ("g(int) (.llvm.123)", "g(int)"),
            ("_Z1gi.constprop.0", "g(int)"),
            ("_ZN3app4main17h0123456789abcdefE.llvm.77", "app::main"),
            ("app::main::h0123456789abcdef", "app::main"),
            ("app[0123456789abcdef]::f::<[u8]>", "app::f::<[u8]>"),
            ("main.part", "main.part"),
            ("main.func1", "main.func1"),
        ] {
            assert_eq!(stable_name(name), expected);
        }
        for (path, expected) in [
            ("/usr/lib/libz.so.1.2.13", "libz.so"),
            ("libc-2.31.so", "libc.so"),
            ("deps/bench-0123456789abcdef", "bench"),
            ("my-app", "my-app"),
        ] {
            assert_eq!(stable_module(path), expected);
        }
    }
}
