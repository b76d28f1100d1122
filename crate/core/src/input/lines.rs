//! Lines out of a stream's own buffer.

use super::paste::{Wrapping, is_wrapping, trim_line};
use super::stream::Stream;
use crate::base::limits;
use crate::base::problem::{Place, Problem, Result, excerpt_of};
use crate::base::tuning::repeat;

/// One line of a text file, borrowed from the stream's buffer.
pub struct Line<'a> {
    /// The line without its line end and trailing blanks. It need not be UTF-8.
    pub text: &'a [u8],
    /// The line's number, counted from 1. Lines that were left out count too.
    pub number: u64,
    /// Whether the line ends in a newline. A last line that does not may have been cut.
    pub terminated: bool,
}

impl Line<'_> {
    /// A problem that says `what` is wrong on this line.
    pub fn problem(&self, what: impl Into<String>) -> Problem {
        Problem::new(what).at(Place::Line(self.number))
    }

    /// The start of the line, short enough to quote in a message.
    pub fn excerpt(&self) -> String {
        excerpt_of(self.text)
    }
}

/// The lines of a stream. Blank lines are given too, since some formats mean something by them. Fences and
/// prompts are left out, unless the format can read them.
pub struct Lines<'s, 'a> {
    stream: &'s mut Stream<'a>,
    wrapping: &'s mut Wrapping,
    can_read: fn(&[u8]) -> bool,
    newline: u8,
    number: u64,
}

impl<'s, 'a> Lines<'s, 'a> {
    /// The lines of `stream` from where it stands. `wrapping` collects those that are left out.
    pub fn new(stream: &'s mut Stream<'a>, wrapping: &'s mut Wrapping) -> Self {
        Self {
            newline: newline_of(stream.buffered()),
            stream,
            wrapping,
            can_read: |_| false,
            number: 0,
        }
    }

    /// Keeps every line that `can_read` accepts, for a format whose own lines can look like a prompt.
    pub fn keeping(self, can_read: fn(&[u8]) -> bool) -> Self {
        Self { can_read, ..self }
    }

    /// The next line, or `None` at the end of the stream.
    #[inline]
    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        loop {
            let length = match memchr::memchr(self.newline, self.stream.buffered()) {
                Some(end) => end + 1,
                None => self.buffer_line()?,
            };
            if length == 0 {
                return Ok(None);
            }
            self.number += 1;
            let text = trim_line(&self.stream.buffered()[..length]);
            if is_wrapping(text) && !(self.can_read)(text) {
                self.wrapping.leave_out(self.number, text);
                self.stream.advance(length);
                continue;
            }
            let raw = self.stream.advance(length);
            return Ok(Some(Line {
                text: trim_line(raw),
                number: self.number,
                terminated: raw[length - 1] == self.newline,
            }));
        }
    }

    /// Calls `each` with every line, and places its errors.
    pub fn for_each(mut self, mut each: impl FnMut(&Line) -> Result<()>) -> Result<()> {
        repeat(|| {
            let Some(line) = self.next()? else {
                return Ok(false);
            };
            each(&line).map_err(|problem| problem.at(Place::Line(line.number)))?;
            Ok(true)
        })
    }

    /// For runs of short lines: `take` gets the raw bytes at hand, and answers how many bytes and whole
    /// lines it took from their start. Gives the number of lines.
    #[inline]
    pub fn take_buffered(&mut self, take: impl FnOnce(&[u8]) -> (usize, u64)) -> u64 {
        let (bytes, lines) = if self.newline == b'\n' {
            take(self.stream.buffered())
        } else {
            (0, 0)
        };
        self.stream.advance(bytes);
        self.number += lines;
        lines
    }

    /// Reads until a whole line is buffered, and gives its length.
    #[cold]
    fn buffer_line(&mut self) -> Result<usize> {
        loop {
            let searched = self.stream.buffered().len();
            if searched > limits::LINE_BYTES {
                return Err(limits::exceeded("a line", limits::LINE_BYTES >> 20, "MiB")
                    .at(Place::Line(self.number + 1)));
            }
            if !self.stream.read_more()? {
                return Ok(searched);
            }
            if let Some(end) = memchr::memchr(self.newline, &self.stream.buffered()[searched..]) {
                return Ok(searched + end + 1);
            }
        }
    }
}

/// The byte that ends lines in a file with this start. Some editors and clipboards use a carriage return
/// alone.
pub fn newline_of(start: &[u8]) -> u8 {
    let lone_returns =
        memchr::memchr(b'\n', start).is_none() && memchr::memchr_iter(b'\r', start).nth(1).is_some();
    if lone_returns { b'\r' } else { b'\n' }
}
