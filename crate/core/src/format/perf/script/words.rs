//! The words of a line. perf right-aligns its fields, so the blanks before a word say which field it is.

/// An address is printed in 16 columns after a blank, which is wider than any other field.
pub const ADDRESS_WIDTH: usize = 17;

/// One word of a line, and where it stands.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a [u8],
    /// The word's length, with the blanks before it.
    pub width: usize,
    /// The rest of the line, on the side that is still to be read.
    pub rest: &'a [u8],
}

pub fn first_word(text: &[u8]) -> Option<Word<'_>> {
    let trimmed = trim_start(text);
    let length = trimmed
        .iter()
        .position(|&byte| byte == b' ' || byte == b'\t')
        .unwrap_or(trimmed.len());
    let (word, rest) = trimmed.split_at(length);
    (length > 0).then_some(Word {
        text: word,
        width: text.len() - rest.len(),
        rest,
    })
}

pub fn last_word(text: &[u8]) -> Option<Word<'_>> {
    let text = text.trim_ascii_end();
    let start = text
        .iter()
        .rposition(|&byte| byte == b' ' || byte == b'\t')
        .map_or(0, |blank| blank + 1);
    let rest = text[..start].trim_ascii_end();
    (start < text.len()).then_some(Word {
        text: &text[start..],
        width: text.len() - rest.len(),
        rest,
    })
}

pub fn words(text: &[u8]) -> impl Iterator<Item = Word<'_>> {
    std::iter::successors(first_word(text), |word| first_word(word.rest))
}

/// Takes the blanks off the start of `text`, with the no-break spaces that web pages indent with.
fn trim_start(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] | [0xc2, 0xa0, rest @ ..] = text {
        text = rest;
    }
    text
}
