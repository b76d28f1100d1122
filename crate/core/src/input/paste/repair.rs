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

/// Gives the rest of a line that has this margin.
type Margin = fn(&[u8]) -> Option<&[u8]>;

/// What has to come out of every line of a file.
#[derive(Clone, Copy, Default)]
pub struct Repair {
    margin: Option<(Margin, &'static str)>,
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
        let lines: Vec<_> = head.lines().filter(|line| !line.is_empty()).take(SAMPLE_LINES).collect();
        let count = |has: &dyn Fn(&[u8]) -> bool| lines.iter().filter(|line| has(line)).count();
        let is_common = |margin: Margin| {
            let count = count(&|line| margin(line).is_some());
            count >= LEAST_LINES && count * 5 >= lines.len() * 4
        };
        let number = |line: &[u8]| leading_number(line.trim_ascii_start()).map(|(number, _)| number);
        let counts_up =
            |pair: &[&[u8]]| number(pair[0]).is_some_and(|it| it.checked_add(1) == number(pair[1]));
        let margins: [(Margin, _, _); 3] = [
            (after_quote_marks, "quote marks", true),
            (after_time, "a log's times", true),
            (after_line_number, "line numbers", lines.windows(2).all(counts_up)),
        ];
        let starts_with = |tag: &[u8]| lines.first()?.get(..tag.len()).map(|it| it.eq_ignore_ascii_case(tag));
        let repair = Self {
            margin: margins.into_iter().find(|it| it.2 && is_common(it.0)).map(|it| (it.0, it.1)),
            // One is switched on, and then off.
            colours: memchr::memmem::find_iter(head.bytes, COLOUR_START).nth(1).is_some(),
            html: starts_with(b"<html") == Some(true) || starts_with(b"<!doctype html") == Some(true),
            hard_spaces: count(&|line| {
                line.starts_with(HARD_SPACE)
                    || ["\u{a0}\u{a0}", "\u{a0} ", " \u{a0}"]
                        .iter()
                        .any(|it| find(line, it.as_bytes()).is_some())
            }) >= LEAST_LINES,
            fences: count(&|line| line.ends_with(FENCE) && !is_fence(line)) > 0,
        };
        let Self { margin, colours, html, hard_spaces, fences } = repair;
        (margin.is_some() || colours || html || hard_spaces || fences).then_some(repair)
    }

    /// The bytes of `stream` with the repair made. Lines keep their numbers.
    pub fn applied_to(self, stream: Stream<'_>) -> impl Read + '_ {
        Cleaned { repair: self, stream, raw: Vec::new(), clean: io::Cursor::default(), in_line: false }
    }

    /// The notice that says what was left out; `None` if only no-break spaces were replaced.
    pub fn notice(self) -> Option<Problem> {
        let margin = self.margin.map(|(_, name)| name);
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
        if let Some((margin, _)) = self.margin.filter(|_| starts_line) {
            text = margin(text).unwrap_or(text);
        }
        if self.fences && !is_fence(text.trim_ascii()) {
            text = text.strip_prefix(FENCE).unwrap_or(text);
            text = text.trim_ascii_end().strip_suffix(FENCE).unwrap_or(text);
        }
        // Keeps a line of `<` from being searched to its end again and again.
        let mut has_tags = self.html;
        while let [byte, rest @ ..] = text {
            let entity =
                || ENTITIES.iter().find_map(|(name, byte)| Some((Some(*byte), text.strip_prefix(*name)?)));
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
            if self.stream.by_ref().take(PIECE_BYTES).read_until(b'\n', &mut self.raw)? == 0 {
                break;
            }
            self.clean.set_position(0);
            let (clean, line) = (self.clean.get_mut(), self.raw.strip_suffix(b"\n"));
            clean.clear();
            self.repair.clean(line.unwrap_or(&self.raw), !self.in_line, clean);
            clean.extend(line.map(|_| b'\n'));
            self.in_line = line.is_none();
        }
        self.clean.read(into)
    }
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
    let zone = rest.iter().take_while(|byte| byte.is_ascii_digit() || b".:+-Z".contains(byte)).count();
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
    if matches!(text, [] | b"\r") { Some(text) } else { text.strip_prefix(b" ") }
}
