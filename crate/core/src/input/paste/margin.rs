//! What paste sites and mail programs put in front of every line.

/// `line` without a line number (`  12. `, or `  12` and a tab) and without quote marks (`> > `).
pub fn without_margin(line: &[u8]) -> &[u8] {
    let number = line.trim_ascii_start();
    let digits = number.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut text = match &number[digits..] {
        [b'.', b' ' | b'\t', rest @ ..] | [b'\t', rest @ ..] if digits > 0 => rest,
        [b'.'] if digits > 0 => &[],
        _ => line,
    };
    while let [b'>', b' ', rest @ ..] | [b'>', rest @ ..] = text {
        text = rest;
    }
    text
}

/// Splits the decimal number off the start of `text`.
pub fn leading_number(text: &[u8]) -> Option<(u64, &[u8])> {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    Some((std::str::from_utf8(digits).ok()?.parse().ok()?, rest))
}
