//! The start of a file, by which detection judges it.

use super::lines::newline_of;
use super::paste::{is_wrapping, trim_line};
use crate::base::bytes::pieces;

/// How much of a file detection looks at first.
pub const HEAD_BYTES: usize = 64 << 10;

/// The start of a file, unpacked and in UTF-8.
pub struct Head<'a> {
    /// The first bytes of the file, which may end in the middle of a line.
    pub bytes: &'a [u8],
    /// Whether `bytes` are all of the file.
    pub whole: bool,
}

impl<'a> Head<'a> {
    /// The head whose `bytes` are what a stream gave when it was asked for `asked` bytes.
    pub fn new(bytes: &'a [u8], asked: usize) -> Self {
        Self {
            bytes,
            whole: bytes.len() < asked,
        }
    }

    /// Whether `text` occurs anywhere in the head.
    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(self.bytes, text.as_bytes()).is_some()
    }

    /// Whether the file could be text: its start has no zero byte, and few controls.
    #[inline(never)]
    pub fn is_text(&self) -> bool {
        let start = &self.bytes[..self.bytes.len().min(4096)];
        let controls = start
            .iter()
            .filter(|&&byte| byte < 0x20 && !b"\t\n\r\x0c\x1b".contains(&byte))
            .count();
        !start.contains(&0) && controls * 20 <= start.len()
    }

    /// Whether the lines that `is_data` accepts are a profile, perhaps among other text, and more than
    /// a short quotation in a document.
    pub fn is_made_of(&self, is_data: impl Fn(&[u8]) -> bool) -> bool {
        if !self.is_text() {
            return false;
        }
        let mut data = 0;
        let mut all = 0;
        for line in self.lines().filter(|line| !line.is_empty()) {
            data += usize::from(is_data(line));
            all += 1;
        }
        match data {
            0 => false,
            1..4 => data * 3 >= all,
            4..12 => data * 10 >= all,
            _ => true,
        }
    }

    /// The part of the head's lines, from 0 to 1, that `is_data` accepts. Blank lines and those that
    /// `is_neutral` accepts count neither way.
    pub fn share_of(&self, is_data: impl Fn(&[u8]) -> bool, is_neutral: impl Fn(&[u8]) -> bool) -> f64 {
        let mut data = 0;
        let mut others = 0;
        for line in self.lines().filter(|line| !line.is_empty()) {
            if is_data(line) {
                data += 1;
            } else if !is_neutral(line) {
                others += 1;
            }
        }
        f64::from(data) / f64::from(data + others).max(1.0)
    }

    /// The head's whole lines, without the prompts and fences around a paste.
    pub fn lines(&self) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        self.all_lines().filter(|line| !is_wrapping(line))
    }

    /// The head's whole lines, with those that look like a prompt or a fence.
    pub fn all_lines(&self) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        let newline = newline_of(self.bytes);
        let end = if self.whole {
            self.bytes.len()
        } else {
            memchr::memrchr(newline, self.bytes).unwrap_or(0)
        };
        pieces(&self.bytes[..end], newline).map(trim_line)
    }
}
