//! Takes out what a terminal, a mail program, a log or a web page has put into the lines of a whole file.
//!
//! The start of the file decides, so a clean file is never copied.

use std::io::{self, BufRead, Read};

use anstream::adapter::strip_bytes;
use memchr::memmem::find;

use super::margin::leading_number;
use super::wrapping::is_fence;
use crate::base::problem::Problem;
use crate::input::{Head, Stream};

const SAMPLE_LINES: usize = 400;
/// How many lines must show a kind of damage. Fewer prove nothing: a name may hold anything.
const LEAST_LINES: usize = 3;
/// A line longer than this is cleaned in pieces.
const PIECE_BYTES: u64 = 4 << 20;
const HARD_SPACE: &[u8] = "\u{a0}".as_bytes();
const COLOUR_START: &[u8] = b"\x1b[";
const FENCE: &[u8] = b"```";
const ENTITIES: [(&[u8], u8); 7] = [
    (b"&lt;", b'<'),
    (b"&gt;", b'>'),
    (b"&amp;", b'&'),
    (b"&quot;", b'"'),
    (b"&#39;", b'\''),
    (b"&#x27;", b'\''),
    (b"&nbsp;", b' '),
];

/// Something that stands in front of every line.
#[derive(Clone, Copy)]
struct Margin {
    /// What the notice calls the margin.
    name: &'static str,
    /// Gives the rest of a line that has this margin.
    strip: fn(&[u8]) -> Option<&[u8]>,
}

impl Margin {
    /// The margin that most of `lines` have, if there is one.
    fn of(lines: &[&[u8]]) -> Option<Self> {
        let quote_marks = Self {
            name: "quote marks",
            strip: after_quote_marks,
        };
        let times = Self {
            name: "a log's times",
            strip: after_time,
        };
        let line_numbers = Self {
            name: "line numbers",
            strip: after_line_number,
        };
        if quote_marks.is_common_in(lines) {
            Some(quote_marks)
        } else if times.is_common_in(lines) {
            Some(times)
        } else if counts_up(lines) && line_numbers.is_common_in(lines) {
            Some(line_numbers)
        } else {
            None
        }
    }

    fn is_common_in(self, lines: &[&[u8]]) -> bool {
        let count = lines.iter().filter(|line| (self.strip)(line).is_some()).count();
        count >= LEAST_LINES && count * 5 >= lines.len() * 4
    }
}

/// What has to come out of every line of a file.
#[derive(Clone, Copy, Default)]
pub struct Repair {
    margin: Option<Margin>,
    colours: bool,
    html: bool,
    /// Whether no-break spaces stand in place of the blanks that lay the text out.
    hard_spaces: bool,
    /// Whether a fence shares a line with data, as chat programs allow.
    fences: bool,
}

impl Repair {
    /// The repair that a file with this head needs, or `None` if it needs none.
    pub fn of(head: &Head) -> Option<Self> {
        if !head.is_text() {
            return None;
        }
        let lines: Vec<_> = head
            .lines()
            .filter(|line| !line.is_empty())
            .take(SAMPLE_LINES)
            .collect();
        let repair = Self {
            margin: Margin::of(&lines),
            // A colour is switched on and then off, so one code alone proves nothing.
            colours: memchr::memmem::find_iter(head.bytes, COLOUR_START)
                .nth(1)
                .is_some(),
            html: lines.first().is_some_and(|line| starts_html(line)),
            hard_spaces: lines
                .iter()
                .filter(|line| is_laid_out_with_hard_spaces(line))
                .count()
                >= LEAST_LINES,
            fences: lines.iter().any(|line| line.ends_with(FENCE) && !is_fence(line)),
        };
        let Self {
            margin,
            colours,
            html,
            hard_spaces,
            fences,
        } = repair;
        (margin.is_some() || colours || html || hard_spaces || fences).then_some(repair)
    }

    /// The bytes of `stream` with the repair made. Lines keep their numbers.
    pub fn applied_to(self, stream: Stream<'_>) -> impl Read + '_ {
        Cleaned {
            repair: self,
            stream,
            raw: Vec::new(),
            clean: io::Cursor::default(),
            in_line: false,
        }
    }

    /// The notice that says what was left out; `None` if only no-break spaces were replaced.
    pub fn notice(self) -> Option<Problem> {
        let margin = self.margin.map(|margin| margin.name);
        let kinds = [
            margin,
            self.colours.then_some("colour codes"),
            self.html.then_some("HTML's tags"),
            self.fences.then_some("Markdown's fences"),
        ];
        let kinds: Vec<_> = kinds.into_iter().flatten().collect();
        (!kinds.is_empty())
            .then(|| Problem::new(format!("{} were left out of the lines", kinds.join(" and "))))
    }

    fn clean(self, line: &[u8], starts_line: bool, clean: &mut Vec<u8>) {
        let plain = self.colours.then(|| strip_bytes(line).into_vec());
        let mut text = plain.as_deref().unwrap_or(line);
        if self.colours {
            // A program that edits its own input line returns to the margin before it prints.
            text = text.strip_prefix(b"\r").unwrap_or(text);
        }
        if let Some(margin) = self.margin.filter(|_| starts_line) {
            text = (margin.strip)(text).unwrap_or(text);
        }
        if self.fences && !is_fence(text.trim_ascii()) {
            text = text.strip_prefix(FENCE).unwrap_or(text);
            text = text.trim_ascii_end().strip_suffix(FENCE).unwrap_or(text);
        }
        // Keeps a line of `<` from being searched to its end again and again.
        let mut has_tags = self.html;
        while let [byte, rest @ ..] = text {
            let entity = || {
                ENTITIES
                    .iter()
                    .find_map(|(name, byte)| Some((Some(*byte), text.strip_prefix(*name)?)))
            };
            let replaced = match byte {
                0xc2 if self.hard_spaces => text.strip_prefix(HARD_SPACE).map(|rest| (Some(b' '), rest)),
                b'&' if self.html => entity(),
                b'<' if has_tags => {
                    let end = memchr::memchr(b'>', rest);
                    has_tags = end.is_some();
                    end.map(|end| (None, &rest[end + 1..]))
                }
                _ => None,
            };
            let (byte, rest) = replaced.unwrap_or((Some(*byte), rest));
            clean.extend(byte);
            text = rest;
        }
    }
}

struct Cleaned<'a> {
    repair: Repair,
    stream: Stream<'a>,
    raw: Vec<u8>,
    clean: io::Cursor<Vec<u8>>,
    in_line: bool,
}

impl Read for Cleaned<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.clean.fill_buf()?.is_empty() {
            self.raw.clear();
            if self
                .stream
                .by_ref()
                .take(PIECE_BYTES)
                .read_until(b'\n', &mut self.raw)?
                == 0
            {
                break;
            }
            self.clean.set_position(0);
            let clean = self.clean.get_mut();
            let line = self.raw.strip_suffix(b"\n");
            clean.clear();
            self.repair.clean(line.unwrap_or(&self.raw), !self.in_line, clean);
            clean.extend(line.map(|_| b'\n'));
            self.in_line = line.is_none();
        }
        self.clean.read(into)
    }
}

/// Whether each line starts with a number that is one more than the line before has.
fn counts_up(lines: &[&[u8]]) -> bool {
    let number = |line: &[u8]| leading_number(line.trim_ascii_start()).map(|(number, _)| number);
    lines
        .windows(2)
        .all(|pair| number(pair[0]).is_some_and(|first| first.checked_add(1) == number(pair[1])))
}

fn starts_html(line: &[u8]) -> bool {
    let starts_with = |tag: &[u8]| {
        line.get(..tag.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(tag))
    };
    starts_with(b"<html") || starts_with(b"<!doctype html")
}

/// Whether no-break spaces indent or align `line`. A single one between words may belong to a name.
fn is_laid_out_with_hard_spaces(line: &[u8]) -> bool {
    const PAIRS: [&str; 3] = ["\u{a0}\u{a0}", "\u{a0} ", " \u{a0}"];
    line.starts_with(HARD_SPACE) || PAIRS.iter().any(|pair| find(line, pair.as_bytes()).is_some())
}

/// The rest of a line that starts with `> ` or `>> `. A name may begin with `>` too.
fn after_quote_marks(line: &[u8]) -> Option<&[u8]> {
    let marks = line.iter().take_while(|&&byte| byte == b'>').count();
    let rest = after_blank(&line[marks..]).filter(|_| marks > 0)?;
    Some(rest.strip_prefix(b"> ").unwrap_or(rest))
}

/// The rest of a line that starts with `2024-06-01T10:00:00.123Z `, as CI logs and `docker logs -t` have
/// it.
fn after_time(line: &[u8]) -> Option<&[u8]> {
    const SHAPE: &[u8] = b"0000-00-00T00:00:00";
    let fits = |(byte, shape): (&u8, &u8)| byte == shape || (*shape == b'0' && byte.is_ascii_digit());
    let (time, rest) = line.split_at_checked(SHAPE.len())?;
    let zone = rest
        .iter()
        .take_while(|byte| byte.is_ascii_digit() || b".:+-Z".contains(byte))
        .count();
    after_blank(&rest[zone..]).filter(|_| time.iter().zip(SHAPE).all(fits))
}

/// The rest of a line that starts with `12` and a tab, or with `12. `.
fn after_line_number(line: &[u8]) -> Option<&[u8]> {
    match leading_number(line.trim_ascii_start())?.1 {
        [b'\t', rest @ ..] | [b'.', b'\t', rest @ ..] | rest @ ([] | b"\r") => Some(rest),
        [b'.', rest @ ..] => after_blank(rest),
        _ => None,
    }
}

fn after_blank(text: &[u8]) -> Option<&[u8]> {
    if matches!(text, [] | b"\r") {
        Some(text)
    } else {
        text.strip_prefix(b" ")
    }
}
