//! Numbers and separators in bytes that need not be UTF-8.

use memchr::memmem;

/// The number that 1 to 16 hexadecimal `digits` spell.
pub fn hex(digits: &[u8]) -> Option<u64> {
    let value = |byte: u8| char::from(byte).to_digit(16).map(u64::from);
    let number = || {
        digits
            .iter()
            .try_fold(0, |number, &byte| Some(number << 4 | value(byte)?))
    };
    (1..=16).contains(&digits.len()).then(number)?
}

/// The number that decimal `digits` spell, if it fits.
pub fn decimal(digits: &[u8]) -> Option<u64> {
    let value = |byte: u8| byte.is_ascii_digit().then(|| u64::from(byte - b'0'));
    let number = || {
        digits
            .iter()
            .try_fold(0u64, |sum, &byte| sum.checked_mul(10)?.checked_add(value(byte)?))
    };
    (!digits.is_empty()).then(number)?
}

/// What stands before and after the first `separator` in `text`.
pub fn split_first<'a>(text: &'a [u8], separator: &str) -> Option<(&'a [u8], &'a [u8])> {
    memmem::find(text, separator.as_bytes()).map(|at| (&text[..at], &text[at + separator.len()..]))
}

/// What stands before and after the last `separator` in `text`.
pub fn split_last<'a>(text: &'a [u8], separator: &str) -> Option<(&'a [u8], &'a [u8])> {
    memmem::rfind(text, separator.as_bytes()).map(|at| (&text[..at], &text[at + separator.len()..]))
}

/// The pieces of `text` between the bytes `separator`, as `<[u8]>::split` gives them.
pub fn pieces(text: &[u8], separator: u8) -> Pieces<'_> {
    Pieces {
        rest: Some(text),
        separator,
    }
}

/// What [`pieces`] gives.
#[derive(Clone)]
pub struct Pieces<'a> {
    rest: Option<&'a [u8]>,
    separator: u8,
}

impl<'a> Iterator for Pieces<'a> {
    type Item = &'a [u8];

    /// A browser spends time on optimising each function that has a hot loop, so all callers share this one.
    #[inline(never)]
    fn next(&mut self) -> Option<&'a [u8]> {
        let text = self.rest?;
        let end = memchr::memchr(self.separator, text).unwrap_or(text.len());
        self.rest = text.get(end + 1..);
        Some(&text[..end])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_those_of_the_standard_library() {
        for text in ["", ";", "a", "a;;b", ";a;"].map(str::as_bytes) {
            assert!(pieces(text, b';').eq(text.split(|&byte| byte == b';')));
        }
    }
}
