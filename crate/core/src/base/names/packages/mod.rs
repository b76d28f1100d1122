//! Guesses which package a function is of, and whose code that is, from its name and its paths.

mod package;
mod paths;
mod place;
mod scopes;
mod standard;
#[cfg(test)]
mod tests;

pub use self::package::{Owner, Package};
pub use self::paths::of_source as package_of_source;
pub use self::place::{Place, is_system_code};
