//! What can be told from a function's name: its parts, its short form, its role, and what a rebuild changes in it.

mod levels;
mod parts;
mod roles;
mod short;
mod stable;

use std::borrow::Cow;

pub use self::levels::{recursion_level, with_recursion_level};
pub use self::parts::{bare_name, without_template_arguments};
pub use self::roles::{SYSTEM_ALIAS, SYSTEM_FOLDER_ALIAS, WAITING_ALIAS, is_system_code, is_waiting};
pub use self::short::{ShortName, shorten_all};
pub use self::stable::{is_piece, stable_module, stable_name};

/// `name` as people read it.
pub fn readable(name: &str) -> Cow<'_, str> {
    let looks_mangled = name.starts_with("_Z") || name.starts_with("_R") || name.starts_with("__Z");
    looks_mangled.then(|| crate::base::demangle::demangle(name)).flatten().map_or(name.into(), Cow::Owned)
}
