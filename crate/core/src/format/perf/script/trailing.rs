//! The fields that perf prints after a sample's frames: a branch's target, registers, the instruction's bytes,
//! a physical address, page sizes. Without a call graph they follow the frame on its line. With one they take
//! the place of the blank line.

use super::words::{ADDRESS_WIDTH, Word, first_word, last_word, words};
use crate::base::bytes::{decimal, hex};

/// The width of a physical address, which has no blank of its own before it.
const PHYSICAL_ADDRESS_WIDTH: usize = 16;

/// `frame` without the fields that follow it.
pub fn without_trailing(frame: &[u8]) -> &[u8] {
    let Some(first) = first_word(frame) else {
        return frame;
    };
    let is_whole = frame.ends_with(b")") && memchr::memchr2(b'=', b'\t', first.rest).is_none();
    if is_whole {
        return frame;
    }
    let mut rest = first.rest;
    let mut follows_module = false;
    while let Some(word) = first_word(rest) {
        // Disassembly and the like have no mark of their own.
        let is_other = follows_module && !words(rest).any(is_module);
        if starts_field(&word) || is_other {
            break;
        }
        follows_module = is_module(word);
        rest = word.rest;
    }
    let mut frame = &frame[..frame.len() - rest.len()];
    while let Some(word) = last_word(frame).filter(|word| is_page_size(word.text) && !word.rest.is_empty()) {
        frame = word.rest;
    }
    frame
}

/// `line` up to the first labelled field after an address. From there on, a branch's target or a physical
/// address can look like a frame.
pub fn before_labels(line: &[u8]) -> &[u8] {
    let mut from_address =
        words(line).skip_while(|word| word.width < ADDRESS_WIDTH || hex(word.text).is_none());
    match from_address.find(is_marked) {
        Some(label) => &line[..line.len() - label.rest.len() - label.width],
        None => line,
    }
}

/// Whether `line`, which follows a call graph, has only such fields.
pub fn is_trailing(line: &[u8]) -> bool {
    let is_sizes = |text| words(text).all(|word| is_page_size(word.text));
    first_word(line).is_some_and(|word| {
        let is_physical = word.width == PHYSICAL_ADDRESS_WIDTH && hex(word.text).is_some();
        line[0] == b' ' && (is_marked(&word) || is_sizes(line) || (is_physical && has_no_name(word.rest)))
    })
}

fn has_no_name(rest: &[u8]) -> bool {
    first_word(rest).is_none_or(|word| is_page_size(word.text) || is_marked(&word))
}

fn starts_field(word: &Word) -> bool {
    is_marked(word)
        || (word.width >= PHYSICAL_ADDRESS_WIDTH && hex(word.text).is_some() && has_no_name(word.rest))
}

/// Whether `word` is the label of a field.
fn is_marked(word: &Word) -> bool {
    match word.text {
        b"insn:" | b"ilen:" | b"IPC:" => true,
        // An arrow function of JavaScript has no address after it.
        b"=>" => first_word(word.rest).is_some_and(|target| {
            hex(target.text).is_some() && (target.width >= PHYSICAL_ADDRESS_WIDTH || target.text.len() >= 6)
        }),
        text => text.strip_prefix(b"ABI:").and_then(decimal).is_some(),
    }
}

fn is_page_size(word: &[u8]) -> bool {
    word == b"N/A" || matches!(word, [size @ .., b'K' | b'M' | b'G'] if decimal(size).is_some())
}

fn is_module(word: Word) -> bool {
    let count = |bracket| memchr::memchr_iter(bracket, word.text).count();
    matches!(word.text, [b'(', b'/' | b'[', .., b')']) && count(b'(') == count(b')')
}
