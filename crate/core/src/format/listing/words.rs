//! Small pieces of a line.

/// The number that all of `text` spells. It is wide, so that a count past 64 bits is reported as an overflow
/// and not as unreadable.
pub fn integer(text: &[u8]) -> Option<i128> {
    str::from_utf8(text).ok()?.parse().ok()
}

/// Whether `text` is `0x` and hexadecimal digits.
pub fn is_hex_number(text: &[u8]) -> bool {
    text.strip_prefix(b"0x")
        .is_some_and(|digits| !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit))
}

/// How many blanks and tabs `line` starts with.
pub fn indent(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}
