//! Paths as profiles record them: text from any system, never opened here.

/// The characters that divide a path. Both count on every system, since a profile may come from another.
pub const SEPARATORS: [char; 2] = ['/', '\\'];

/// The part of `path` after its last separator, or all of it if it has none.
pub fn base_name(path: &str) -> &str {
    path.rsplit(SEPARATORS).next().unwrap_or(path)
}

/// The part of `path` before its last separator; empty if it has none.
pub fn folder(path: &str) -> &str {
    path.rfind(SEPARATORS).map_or("", |end| &path[..end])
}

/// The components from the base name up to the root, without `.` and empty ones.
pub fn components_upward(path: &str) -> impl Iterator<Item = &str> + Clone {
    path.rsplit(SEPARATORS).filter(|part| !matches!(*part, "" | "."))
}

/// How many components two paths share at their ends.
pub fn common_tail(a: &str, b: &str) -> usize {
    components_upward(a)
        .zip(components_upward(b))
        .take_while(|(a, b)| a == b)
        .count()
}

/// How many folders two paths share at their starts.
pub fn common_head(a: &str, b: &str) -> usize {
    let folders = |path| {
        folder(path)
            .split(SEPARATORS)
            .filter(|part| !matches!(*part, "" | "."))
    };
    folders(a).zip(folders(b)).take_while(|(a, b)| a == b).count()
}

/// Whether the shorter of two paths is the end of the longer one, as `run.prof` is of `after/run.prof`.
pub fn one_ends_the_other(a: &str, b: &str) -> bool {
    components_upward(a)
        .zip(components_upward(b))
        .all(|(a, b)| a == b)
}
