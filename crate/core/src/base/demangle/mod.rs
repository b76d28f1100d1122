//! Mangled C++ and Rust names, as people read them.

mod backtracking;
mod members;
mod microsoft;

use std::fmt::{self, Write};

use cpp_demangle::{DemangleOptions, ParseOptions, Symbol};

use crate::base::limits;

/// The demangler's limit on recursion. It is deep enough for most of Boost.Spirit, and shallow enough for a
/// thread's stack of 2 MiB, of which unoptimised code takes more.
const NESTING: u32 = if cfg!(debug_assertions) { 128 } else { 192 };

/// `name` whole and demangled, Rust's without its hash; `None` if it is not mangled or cannot be read.
///
/// What follows an `@` (`@plt`, a symbol version) is kept.
pub fn demangle(name: &str) -> Option<String> {
    if name.starts_with('?') {
        return microsoft::name_only(name);
    }
    // Mach-O adds one underscore.
    let name = if name.starts_with("__Z") || name.starts_with("__R") {
        &name[1..]
    } else {
        name
    };
    if !(name.starts_with("_Z") || name.starts_with("_R")) || name.len() > limits::MANGLED_BYTES {
        return None;
    }
    let (mangled, suffix) = name.split_at(name.find('@').unwrap_or(name.len()));
    // Rust's legacy names are valid C++ names too.
    let mut text = if is_rust(mangled) {
        rust(mangled).or_else(|| cpp(mangled))
    } else {
        cpp(mangled).or_else(|| members::demangle_with_members(mangled, cpp))
    }?;
    text.push_str(suffix);
    Some(text)
}

fn is_rust(name: &str) -> bool {
    name.starts_with("_R") || is_legacy_rust(name.as_bytes())
}

/// Whether `name` is in Rust's older mangling, which has a hash in place of the type arguments.
pub fn is_legacy_rust(name: &[u8]) -> bool {
    let starts_with_hash =
        |rest: &[u8]| rest.len() > 16 && rest[..16].iter().all(u8::is_ascii_hexdigit) && rest[16] == b'E';
    memchr::memmem::rfind(name, b"17h").is_some_and(|at| starts_with_hash(&name[at + 3..]))
}

fn rust(name: &str) -> Option<String> {
    let mut text = Bounded::default();
    write!(text, "{:#}", rustc_demangle::try_demangle(name).ok()?).ok()?;
    Some(text.0)
}

fn cpp(name: &str) -> Option<String> {
    if backtracking::is_excessive(name) {
        return None;
    }
    let parsing = ParseOptions::default().recursion_limit(NESTING);
    let symbol = Symbol::new_with_options(name.as_bytes(), &parsing).ok()?;
    let mut text = Bounded::default();
    symbol
        .structured_demangle(&mut text, &DemangleOptions::new().recursion_limit(NESTING))
        .ok()?;
    Some(text.0)
}

/// A string that refuses to grow past the limit. Back references let a short name double in length at every
/// step, so writing has to stop by itself.
#[derive(Default)]
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > limits::DEMANGLED_BYTES {
            return Err(fmt::Error);
        }
        self.0.push_str(text);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_whole_and_without_hashes() {
        for (case, name, expected) in [
            ("C is not mangled", "main", None),
            ("a C name is not taken for a type", "i", None),
            (
                "C++ keeps its parameters",
                "_ZN4bank7Account3addEPKc",
                Some("bank::Account::add(char const*)"),
            ),
            ("a clone says so", "_Z1fi.cold", Some("f(int) [clone .cold]")),
            (
                "a stub says so",
                "_Znwm@plt",
                Some("operator new(unsigned long)@plt"),
            ),
            ("Mach-O has one more underscore", "__Z1fv", Some("f()")),
            (
                "legacy Rust",
                "_ZN3std2rt10lang_start17h0123456789abcdefE",
                Some("std::rt::lang_start"),
            ),
            ("Rust v0", "_RNvCs1234_7mycrate3foo", Some("mycrate::foo")),
            (
                "GCC's older way to name a member, as c++filt reads it",
                "_ZSt14__relocate_a_1IjjENSt9enable_ifIXsrSt24__is_bitwise_relocatableIT_vE5valueEPS2_E4typeES4_S4_S4_RSaIT0_E",
                Some(
                    "std::enable_if<std::__is_bitwise_relocatable<unsigned int, void>::value, unsigned int*>::type \
                     std::__relocate_a_1<unsigned int, unsigned int>(unsigned int*, unsigned int*, unsigned int*, \
                     std::allocator<unsigned int>&)",
                ),
            ),
            (
                "no identifier is changed for it",
                "_Z9usrStatusIiEN1aIXsrSt1bIT_E1cEE1dEv",
                None,
            ),
            ("a broken name stays as it is", "_ZN4bank", None),
        ] {
            assert_eq!(demangle(name).as_deref(), expected, "{case}");
        }
    }

    #[test]
    fn hostile_names_stay_mangled() {
        let digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        let doubling: String = digits.chars().map(|n| format!("S_IS{n}_S{n}_E")).collect();
        for (case, name) in [
            ("deep nesting", format!("_Z1f{}i", "P".repeat(10_000))),
            (
                "literals that are read twice",
                format!("_Z1f{}i", "1aIL".repeat(30)),
            ),
            (
                "templates that are read twice",
                format!("_Z1f{}i", "IS_".repeat(30)),
            ),
            ("a name that doubles 36 times", format!("_Z1f1aIiE{doubling}")),
        ] {
            assert_eq!(demangle(&name), None, "{case}");
        }
    }
}
