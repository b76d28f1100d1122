//! What can be told from a function's name: its parts, its short form, its package, its role, and what a rebuild changes in it.

mod arguments;
mod levels;
mod namesakes;
mod packages;
mod parts;
mod placed;
mod readable;
mod roles;
mod rust;
mod short;
mod stable;

pub use self::levels::{recursion_level, with_recursion_level};
pub use self::namesakes::{Namer, shorten_all};
pub use self::packages::{Owner, Package, Place, is_system_code, package_of_source};
pub use self::parts::bare_name;
pub use self::placed::PlacedName;
pub use self::readable::readable;
pub use self::roles::{SYSTEM_ALIAS, SYSTEM_FOLDER_ALIAS, WAITING_ALIAS, is_waiting};
pub use self::rust::is_rust_closure;
pub use self::short::{ShortName, without_template_arguments};
pub use self::stable::{is_piece, split_suffix, stable_module, stable_name};
