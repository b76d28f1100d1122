//! What the lines of gdb and eu-stack have in common.

use crate::base::bytes::split_last;
use crate::input::Head;
use crate::input::paste::{leading_number, without_margin};

/// What a line says, in either tool's words.
pub enum Said<'a> {
    Thread(String),
    Frame {
        number: u64,
        address: Option<u64>,
        name: &'a [u8],
        place: Place<'a>,
    },
    /// The line says more about the frame above it.
    Place(Place<'a>),
    Nothing,
}

/// Where a frame is, as far as a line tells. What it does not tell is empty or 0.
#[derive(Default)]
pub struct Place<'a> {
    pub file: &'a [u8],
    pub line: u32,
    pub module: &'a [u8],
}

/// Whether the file is backtraces, and not a log that has one in it. Locals and source lines are
/// indented, and gdb's remarks on threads stand in brackets.
pub fn is_mostly(head: &Head, is_data: impl Fn(&[u8]) -> bool) -> bool {
    head.share_of(is_data, |line| matches!(line[0], b' ' | b'\t' | b'[')) >= 0.4
}

/// Takes any margin and prompts off `line`. Fed from a pipe, gdb leaves its prompt in front of its answers.
pub fn unwrapped(line: &[u8]) -> &[u8] {
    let mut text = without_margin(line);
    while let Some(rest) = text.strip_prefix(b"(gdb) ") {
        text = rest;
    }
    text
}

/// Splits `#3  0x00007f12 rest` into its three parts. The address may be absent.
pub fn numbered(line: &[u8]) -> Option<(u64, Option<u64>, &[u8])> {
    let (number, rest @ [b' ' | b'\t', ..]) = leading_number(line.trim_ascii_start().strip_prefix(b"#")?)?
    else {
        return None;
    };
    let rest = rest.trim_ascii_start();
    let (word, after) = rest.split_at(memchr::memchr(b' ', rest).unwrap_or(rest.len()));
    let digits = word
        .strip_prefix(b"0x")
        .and_then(|digits| std::str::from_utf8(digits).ok());
    let address = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok());
    Some((number, address, if address.is_some() { after } else { rest }))
}

/// Splits `text:12` into the text and the number.
pub fn split_number(text: &[u8]) -> Option<(&[u8], u32)> {
    let (before, digits) = split_last(text, ":")?;
    let (number, []) = leading_number(digits)? else {
        return None;
    };
    Some((before, number.try_into().ok()?))
}
