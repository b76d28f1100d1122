//! A frame's line, `HEX [NAME[+0xOFFSET]] [(MODULE)]`, and the source line that may follow it.

use super::trailing::without_trailing;
use super::words::first_word;
use crate::base::bytes::{decimal, hex};

/// The name of the frame that ends a stack whose rest is deferred. Its address is the cookie.
pub const COOKIE: &[u8] = b"(cookie)";

/// The fields of a frame's line.
#[derive(Debug, PartialEq)]
pub struct FrameLine<'a> {
    pub address: u64,
    /// The function's name, which is empty where perf had none.
    pub name: &'a [u8],
    pub module: Option<&'a [u8]>,
    /// The offset in the module's file, which `-F +dsoff` prints after the module.
    pub offset: Option<u64>,
    pub inlined: bool,
}

impl<'a> FrameLine<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let word = first_word(line)?;
        let address = hex(word.text)?;
        let (name, module) = split_module(word.rest);
        // A cookie's name is in parentheses, and without a module it looks like one.
        let (name, module) = match module {
            Some(b"cookie") => (COOKIE, None),
            _ => (split_offset(name.trim_ascii()).0, module),
        };
        let inlined = module.is_some_and(|module| module == b"inlined");
        let module = module.filter(|_| !inlined).map(split_offset);
        Some(Self {
            address,
            name: if name == b"[unknown]" { &[] } else { name },
            module: module.map(|(path, _)| path),
            offset: module.and_then(|(_, offset)| offset),
            inlined,
        })
    }
}

/// Whether `line` has a tab and an address in 16 columns, as perf prints a frame of a call graph.
pub fn is_aligned(line: &[u8]) -> bool {
    line.first() == Some(&b'\t')
        && first_word(line).is_some_and(|word| word.width == 17 && hex(word.text).is_some())
}

/// Takes off the last balanced parenthesis, if a blank is before it.
fn split_module(text: &[u8]) -> (&[u8], Option<&[u8]>) {
    let Some(inner) = text.strip_suffix(b")") else {
        return (text, None);
    };
    let mut depth = 1usize;
    let open = memchr::memchr2_iter(b'(', b')', inner).rev().find(|&index| {
        depth = if inner[index] == b')' {
            depth + 1
        } else {
            depth - 1
        };
        depth == 0
    });
    match open {
        Some(open) if inner[..open].ends_with(b" ") => (&inner[..open], Some(&inner[open + 1..])),
        _ => (text, None),
    }
}

/// Takes `+0xOFFSET` off the end of `name`.
fn split_offset(name: &[u8]) -> (&[u8], Option<u64>) {
    let digits = name
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_hexdigit())
        .count();
    let (start, number) = name.split_at(name.len() - digits);
    match start.strip_suffix(b"+0x").filter(|_| digits > 0) {
        Some(start) => (start, hex(number)),
        None => (name, None),
    }
}

/// What `-F +srcline` prints below a frame: `file:line`, `??:0` or `module[hex]`.
#[derive(Debug, PartialEq)]
pub struct SourceLine<'a> {
    /// The source file, which is empty where it is not known.
    pub file: &'a [u8],
    pub line: u32,
    pub inlined: bool,
}

impl<'a> SourceLine<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let text = without_trailing(line).trim_ascii_start();
        let marked = text.strip_suffix(b" (inlined)");
        let text = marked.unwrap_or(text);
        let inlined = marked.is_some();
        // A path may hold blanks, but so does all other text: then perf's own indent must vouch for it.
        let is_indented = matches!(line, [b' ', b' ', first, ..] if *first != b' ');
        if !is_indented && memchr::memchr(b' ', text).is_some() {
            return None;
        }
        if let Some(inner) = text.strip_suffix(b"]") {
            hex(&inner[memchr::memrchr(b'[', inner)? + 1..])?;
            return Some(Self {
                file: &[],
                line: 0,
                inlined,
            });
        }
        let (file, number) = text.split_at(memchr::memrchr(b':', text)?);
        let line = decimal(&number[1..])?.try_into().ok()?;
        Some(Self {
            file: if file == b"??" { &[] } else { file },
            line,
            inlined,
        })
    }
}
