//! The form of a name that people read, whether or not a profile holds it mangled.

use std::borrow::Cow;

/// `name` as people read it.
pub fn readable(name: &str) -> Cow<'_, str> {
    let looks_mangled = name.starts_with("_Z") || name.starts_with("_R") || name.starts_with("__Z");
    looks_mangled
        .then(|| crate::base::demangle::demangle(name))
        .flatten()
        .map_or(name.into(), Cow::Owned)
}
