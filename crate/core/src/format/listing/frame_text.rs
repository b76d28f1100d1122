//! One frame, as a line of text gives it.

use super::words::{integer, is_hex_number};
use crate::base::bytes::{split_first, split_last};

/// What a line tells of a frame. What it does not tell is empty or 0.
#[derive(Clone, Copy, Default)]
pub struct FrameText<'a> {
    /// The function's name, with no offset.
    pub name: &'a [u8],
    /// The path or the name of the binary that holds the function.
    pub module: &'a [u8],
    /// The source file that `line` is in.
    pub file: &'a [u8],
    /// The line, counted from 1.
    pub line: u32,
    /// The compiler put the function's code inside its caller.
    pub inlined: bool,
}

impl<'a> FrameText<'a> {
    /// A frame of which only the name is known.
    pub fn named(name: &'a [u8]) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    /// Reads `NAME+OFFSET`, whose offset may be absent, decimal or hexadecimal.
    pub fn with_offset(text: &'a [u8]) -> Self {
        let is_offset = |digits: &[u8]| is_hex_number(digits) || integer(digits).is_some();
        match split_last(text, "+") {
            Some((name @ [_, ..], offset)) if is_offset(offset) => Self::named(name),
            _ => Self::named(text),
        }
    }

    /// Reads `ADDRESS NAME+OFFSET@FILE:LINE (MODULE)`, as the tools built on BPF print a frame. All but the
    /// name may be absent.
    pub fn of_bpf_tool(text: &'a [u8]) -> Self {
        let (text, module) = match split_first(text, " ") {
            Some((address, rest)) if is_address(address) => split_module(rest.trim_ascii_start()),
            _ => (text, &[][..]),
        };
        let inlined = text.strip_prefix(b"[inlined] ");
        let text = inlined.unwrap_or(text);
        let placed = split_first(text, "@").and_then(|(name, place)| Self::with_offset(name).at(place));
        Self {
            module,
            inlined: inlined.is_some(),
            ..placed.unwrap_or_else(|| Self::with_offset(text))
        }
    }

    /// This frame at `FILE:LINE`, or `None` if `place` is no such text.
    pub fn at(self, place: &'a [u8]) -> Option<Self> {
        let (file, line) = split_last(place, ":")?;
        let line = integer(line)?.try_into().ok()?;
        Some(Self { file, line, ..self })
    }
}

/// Whether `word` is an address. One without `0x` must have a digit, since `face` may begin a name.
fn is_address(word: &[u8]) -> bool {
    is_hex_number(word) || (word.iter().all(u8::is_ascii_hexdigit) && word.iter().any(u8::is_ascii_digit))
}

/// Takes ` (/PATH)` or ` ([vdso])` off the end of `text`. The path may have an offset after it.
fn split_module(text: &[u8]) -> (&[u8], &[u8]) {
    let name = split_last(text, " (/").or_else(|| split_last(text, " (["));
    let (Some((name, _)), [.., b')']) = (name, text) else {
        return (text, &[]);
    };
    match FrameText::with_offset(&text[name.len() + 2..text.len() - 1]).name {
        b"[unknown]" => (name, &[]),
        module => (name, module),
    }
}
