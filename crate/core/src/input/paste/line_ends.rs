//! What joining files and changing systems leave at the two ends of a line.

/// `text` without the byte order mark that `cat` leaves where the second of two files begins.
#[inline]
pub fn after_joint(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// `line` without its line end, its trailing blanks and DOS's end mark.
#[inline]
pub fn trim_line(line: &[u8]) -> &[u8] {
    let mut text = after_joint(line);
    while let [rest @ .., b' ' | b'\t' | b'\r' | b'\n' | 0x1a] | [rest @ .., 0xc2, 0xa0] = text {
        text = rest;
    }
    text
}
