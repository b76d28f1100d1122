//! JSON's grammar of numbers.

/// How many bytes of a skipped run of whole numbers are checked at once.
pub const NUMBER_BLOCK_BYTES: usize = 32;

/// Whether a run of digits is a number: it has at least one, and no leading zero.
#[inline]
pub fn is_whole_number(digits: &[u8]) -> bool {
    !matches!(digits, [] | [b'0', _, ..])
}

/// Whether a block holds only digits and commas, with no empty item or leading zero after a comma. The two
/// bytes past the block are there to judge its last comma. Having no branch lets the loop be vectorised.
#[inline]
pub fn continues_whole_numbers(bytes: &[u8; NUMBER_BLOCK_BYTES + 2]) -> bool {
    let mut is_valid = true;
    for at in 0..NUMBER_BLOCK_BYTES {
        let is_bad_start =
            (bytes[at + 1] == b',') | ((bytes[at + 1] == b'0') & bytes[at + 2].is_ascii_digit());
        is_valid &= bytes[at].is_ascii_digit() | ((bytes[at] == b',') & !is_bad_start);
    }
    is_valid
}

/// Whether `word` is a number as JSON writes it, which `+1`, `01`, `1.` and `.5` are not.
#[inline]
pub fn is_number(word: &[u8]) -> bool {
    let (whole, mut rest) = split_digits(word.strip_prefix(b"-").unwrap_or(word));
    if let [b'.', fraction @ ..] = rest
        && fraction.first().is_some_and(u8::is_ascii_digit)
    {
        rest = split_digits(fraction).1;
    }
    if let [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] = rest
        && exponent.first().is_some_and(u8::is_ascii_digit)
    {
        rest = split_digits(exponent).1;
    }
    is_whole_number(whole) && rest.is_empty()
}

#[inline]
pub fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}
