//! Names as Microsoft's compiler decorates them.

use msvc_demangler::DemangleFlags;

/// The demangler has no limit of its own on recursion, of which unoptimised code takes more stack.
const LONGEST: usize = if cfg!(debug_assertions) { 256 } else { 1_024 };
/// A digit can stand for an earlier part of the name, which is then copied. Each may multiply the result.
const MOST_DIGITS: usize = 24;

/// `name` without its parameters and return type, as a PDB names a procedure.
pub fn name_only(name: &str) -> Option<String> {
    let is_safe = name.len() <= LONGEST && name.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS;
    let flags = DemangleFlags::llvm() | DemangleFlags::NAME_ONLY;
    is_safe.then(|| msvc_demangler::demangle(name, flags).ok())?
}
