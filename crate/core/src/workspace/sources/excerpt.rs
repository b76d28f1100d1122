//! A source text of which a saved file holds only some lines. The others keep their place, so no number moves.

/// What stands in place of a line that was left out: ASCII's substitute, which no source has as a line.
pub const LEFT_OUT: &str = "\u{1a}";

/// `text` with only the lines whose number, counted from 1, `is_kept`.
pub fn excerpt(text: &str, is_kept: impl Fn(u32) -> bool) -> String {
    let lines = (1..).zip(text.lines());
    lines
        .flat_map(|(number, line)| [if is_kept(number) { line } else { LEFT_OUT }, "\n"])
        .collect()
}

/// Whether some lines of `text` were left out.
pub fn is_excerpt(text: &str) -> bool {
    text.lines().any(|line| line == LEFT_OUT)
}
