//! Callgrind calls a function `f'2` while another call of it is running.

/// The level of recursion that `name` states, or 1 if it states none.
pub fn recursion_level(name: &str) -> u32 {
    // With --separate-callers, the names of callers follow further apostrophes.
    let levels = name.split('\'').skip(1).filter_map(|part| part.parse().ok());
    levels.max().unwrap_or(1).max(1)
}

/// `name` with the mark of `level`, which the outermost level does not have.
pub fn with_recursion_level(name: &str, level: u32) -> String {
    if level > 1 {
        format!("{name}'{level}")
    } else {
        name.to_owned()
    }
}
