//! The parts of one line.

use crate::input::decimal::Decimal;
use crate::input::paste::without_margin;

/// The comment that is written in place of no stacks, since an empty file is what a failed run leaves.
pub const NO_STACKS: &[u8] = b"# profscope: this profile has no samples";

/// Takes the margin off `line`. A name can begin with `>` or a number too, so a margin must end in a blank,
/// or be the whole line.
pub fn unquoted(line: &[u8]) -> &[u8] {
    let text = without_margin(line);
    if text.is_empty() || line[..line.len() - text.len()].ends_with(b" ") {
        text
    } else {
        line
    }
}

/// Whether `line` is blank or a comment.
pub fn is_ignored(line: &[u8]) -> bool {
    matches!(line, [] | [b'#'] | [b'#', b' ', ..])
}

/// What stands before the last word, and that word as a count.
pub fn split_count(text: &[u8]) -> Option<(&[u8], Decimal)> {
    let start = text
        .iter()
        .rposition(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+' | b'e' | b'E'))
        .map_or(0, |blank| blank + 1);
    let count = Decimal::parse(&text[start..])?;
    let mut names = &text[..start];
    let before_blanks = names.len();
    while let [rest @ .., b' ' | b'\t'] | [rest @ .., 0xc2, 0xa0] = names {
        names = rest;
    }
    (before_blanks == 0 || names.len() < before_blanks).then_some((names, count))
}
