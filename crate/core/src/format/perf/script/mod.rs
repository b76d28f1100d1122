//! The text of `perf script`, with any choice of fields.
//!
//! The text does not say which fields it has, nor whether the number before a frame is an address or
//! a file offset. Both are told from how the lines look.

pub(super) mod first_line;
pub(super) mod frame_line;
mod frames;
pub(super) mod record_line;
mod samples;
#[cfg(test)]
mod tests;
mod trailing;
pub(super) mod words;

use self::first_line::FirstLine;
use self::frame_line::{FrameLine, SourceLine, is_aligned};
use self::record_line::RecordLine;
use self::samples::{Heading, Samples};
use self::trailing::is_trailing;
use self::words::first_word;
use crate::base::encoding::decode;
use crate::base::problem::{Kind, Problem, Result};
use crate::format::Detection;
use crate::format::Input;
use crate::format::cutter::{Cutter, Part};
use crate::input::paste::trim_line;
use crate::input::{Head, Line, Skipped};
use crate::profile::Profile;

/// How perf's messages start, which `2>&1` mixes into the text.
const WARNINGS: [&[u8]; 6] = [
    b"Warning:",
    b"Processed ",
    b"Check IO/CPU",
    b"Failed to open ",
    b"no symbols found in ",
    b"[ perf record: ",
];

/// Judges whether `head` starts the text of `perf script`.
pub fn detect(head: &Head) -> Detection {
    let is_sample = |line: &[u8]| is_evidence(line) && !is_comment(line) && RecordLine::parse(line).is_none();
    // A header or records can outnumber the samples of a short recording, so they count with them.
    let is_framing = |line: &[u8]| line.starts_with(b"# ========") || RecordLine::parse(line).is_some();
    let is_possible =
        head.is_made_of(|line| is_sample(line) || is_framing(line)) && head.lines().any(is_sample);
    // A table of hex numbers has aligned lines too, but names no event or module.
    let names_its_origin = |line: &[u8]| {
        FirstLine::timed(line).is_some_and(|fields| fields.event.is_some())
            || FrameLine::parse(line).is_some_and(|frame| matches!(frame.module, Some([b'/' | b'[', ..])))
    };
    let is_neutral = |line: &[u8]| is_comment(line) || is_framing(line) || SourceLine::parse(line).is_some();
    Detection::of(is_possible, || {
        head.share_of(is_sample, is_neutral) >= 0.5 && head.lines().any(names_its_origin)
    })
}

/// Whether little but perf would print `line`.
fn is_evidence(line: &[u8]) -> bool {
    // `a`, `add` and `12` are addresses too.
    let is_address = |text: &[u8]| {
        first_word(text).is_some_and(|word| word.text.len() >= 2 && word.text.iter().any(u8::is_ascii_digit))
    };
    let has_module = |text| {
        is_address(text)
            && matches!(
                FrameLine::parse(text).and_then(|frame| frame.module),
                Some([b'/' | b'[', ..])
            )
    };
    let is_named = |text| {
        FrameLine::parse(text)
            .is_some_and(|frame| !frame.name.is_empty() && frame.address > 0xffff && is_address(text))
    };
    match FirstLine::timed(line) {
        Some(fields) => fields.frame.is_some() || (fields.tid.is_some() && fields.event.is_some()),
        None if is_aligned(line) || has_module(line) => true,
        None => FirstLine::untimed(line)
            .and_then(|fields| fields.frame)
            .is_some_and(|frame| has_module(frame) || is_named(frame)),
    }
}

/// Cuts the text of `perf script` into parts between two samples.
pub const CUTTER: Cutter = Cutter { cut, read: read_part };

/// Finds the start of a sample in `text`. A first line with a time and a thread ends the sample before it,
/// whatever that was.
fn cut(text: &[u8]) -> Option<usize> {
    let starts = memchr::memchr_iter(b'\n', text).map(|end| end + 1);
    let is_first_line = |line: &[u8]| {
        !is_aligned(line)
            && RecordLine::parse(line).is_none()
            && FirstLine::timed(line).is_some_and(|fields| fields.tid.is_some())
    };
    starts
        .clone()
        .zip(starts.skip(1))
        .find(|&(start, end)| is_first_line(trim_line(&text[start..end])))
        .map(|(start, _)| start)
}

fn read_part(input: &mut Input) -> Result<Option<Part>> {
    let Reader {
        samples, needs_whole, ..
    } = Reader::of(input)?;
    if needs_whole || samples.has_deferred {
        Ok(None)
    } else {
        samples.finish_part().map(Some)
    }
}

/// Reads the text of `perf script`, with any choice of fields.
pub fn read(input: &mut Input) -> Result<Profile> {
    Reader::of(input)?.samples.finish()
}

struct Reader {
    samples: Samples,
    open: Option<Open>,
    candidate: Option<Candidate>,
    /// Blank lines since the last frame or first line.
    blanks: u64,
    /// Whether frames have kept the tab that they start with.
    has_tabs: bool,
    understood: u64,
    skipped: Skipped,
    /// Some line means what it does only after the lines before it, or changes those after it.
    needs_whole: bool,
}

/// The sample whose frames are being read.
struct Open {
    /// What the sample's first line says, or `None` where `-F` left that line empty.
    heading: Option<Heading>,
    /// How many blank lines may lie between its frames. Pasting can put one after every line.
    spacing: u64,
    is_call_graph: bool,
}

/// A line that is a sample's first only if frames follow it.
struct Candidate {
    text: Vec<u8>,
    number: u64,
    /// The line has a thread and an event, which other text hardly has.
    is_firm: bool,
}

impl Reader {
    /// Reads all lines.
    fn of(input: &mut Input) -> Result<Self> {
        let mut reader = Self {
            samples: Samples::new(input.timeline())?,
            open: None,
            candidate: None,
            blanks: 0,
            has_tabs: false,
            understood: 0,
            skipped: Skipped::default(),
            needs_whole: false,
        };
        input
            .lines()
            .keeping(is_evidence)
            .for_each(|line| reader.line(line))?;
        reader.drop_candidate()?;
        reader.close()?;
        if !reader.samples.has_times() {
            reader
                .skipped
                .refuse_if_most(reader.understood, "the text of perf script")?;
        }
        std::mem::take(&mut reader.skipped).report(reader.understood, &mut reader.samples.builder);
        Ok(reader)
    }

    #[inline]
    fn line(&mut self, line: &Line) -> Result<()> {
        if line.text.is_empty() {
            self.blanks += 1;
            return Ok(());
        }
        let continues = self.blanks == 0 && self.open.as_ref().is_some_and(|open| open.is_call_graph);
        if continues
            && self.candidate.is_none()
            && line.terminated
            && self.samples.frames.push_known(line.text)
        {
            self.understood += 1;
            return self.samples.check_depth();
        }
        self.new_line(line)
    }

    fn new_line(&mut self, line: &Line) -> Result<()> {
        let text = line.text;
        if !line.terminated && self.is_cut(text) {
            self.cut(line);
            return Ok(());
        }
        if is_aligned(text) {
            self.has_tabs = true;
            return self.frame(text);
        }
        if self.ends_call_graph(text) {
            self.understood += 1;
            self.blanks += 1;
            return Ok(());
        }
        if let Some(record) = RecordLine::parse(text) {
            self.needs_whole |= matches!(record, RecordLine::Mapping(_) | RecordLine::Switch(_));
            if matches!(record, RecordLine::Switch(_)) {
                // The sample before a switch has the stack of the wait.
                self.close()?;
            }
            return self.samples.record(record);
        }
        let timed = FirstLine::timed(text);
        // A thread's name may start with `#` too.
        if text[0] == b'#' && timed.as_ref().is_none_or(|fields| fields.tid.is_none()) && is_comment(text) {
            if let Some(command) = text.strip_prefix(b"# cmdline : ") {
                self.samples.builder.profile.header.command = Some(decode(command).into_owned());
            }
            return Ok(());
        }
        if let Some(fields) = timed {
            return self.start(&fields, u64::MAX);
        }
        if self.candidate.is_none()
            && self.open.is_some()
            && let Some(source) = SourceLine::parse(text).filter(|_| self.blanks == 0 || text[0] == b' ')
            && self.samples.frames.add_source(&mut self.samples.builder, &source)
        {
            self.understood += 1;
            return Ok(());
        }
        self.needs_whole = true;
        self.untimed_line(line)
    }

    /// Whether `text` has the fields that perf prints after a call graph, in place of the blank line. A physical
    /// address is told from a frame by the tab or the module that it lacks.
    fn ends_call_graph(&self, text: &[u8]) -> bool {
        let is_in_graph = |open: &Open| open.is_call_graph || self.samples.frames.depth() == 0;
        self.blanks == 0
            && self.open.as_ref().is_some_and(is_in_graph)
            && (self.has_tabs || self.samples.frames.has_modules())
            && is_trailing(text)
    }

    /// Tells apart a frame that lost its tab, a first line without a time, and other text.
    fn untimed_line(&mut self, line: &Line) -> Result<()> {
        let text = line.text;
        let fields = FirstLine::untimed(line.text);
        let is_firm = fields.as_ref().is_some_and(|fields| {
            (fields.tid.is_some() && fields.event.is_some()) || fields.cookie.is_some()
        });
        let under_heading = self.open.as_ref().is_some_and(|open| {
            open.heading.is_some() && (open.is_call_graph || self.samples.frames.depth() == 0)
        });
        let indent = first_word(text).map_or(0, |word| word.width);
        // With nothing before it, an address is a sample in its own 17 columns, and a frame after a wider tab.
        let is_flat = |fields: &&FirstLine| {
            fields
                .frame
                .is_some_and(|frame| frame.len() < text.len() || (indent <= 18 && !under_heading))
        };
        if let Some(fields) = fields.as_ref().filter(is_flat) {
            return self.start(fields, 0);
        }
        if !is_firm && FrameLine::parse(text).is_some_and(|frame| self.is_frame(text, &frame)) {
            return self.frame(text);
        }
        self.drop_candidate()?;
        if WARNINGS.iter().any(|start| text.starts_with(start)) {
            self.samples.warning(line.excerpt());
        } else if fields.is_some() && (is_firm || self.blanks > 0 || self.open.is_none()) {
            self.candidate = Some(Candidate {
                text: text.to_vec(),
                number: line.number,
                is_firm,
            });
            self.blanks = 0;
        } else {
            self.skipped.add(line);
        }
        Ok(())
    }

    /// Whether `text` is a frame. `add` and `1234` are addresses, but words and thread ids too.
    fn is_frame(&self, text: &[u8], frame: &FrameLine) -> bool {
        if frame.module.is_some() || frame.inlined {
            return true;
        }
        let has_digit = first_word(text).is_some_and(|word| word.text.iter().any(u8::is_ascii_digit));
        let is_wide = first_word(text).is_some_and(|word| word.width >= 16);
        let follows = self.blanks == 0 && (self.open.is_some() || self.candidate.is_some());
        is_wide || (has_digit && follows && !self.samples.frames.has_modules())
    }

    fn frame(&mut self, text: &[u8]) -> Result<()> {
        match self.candidate.take() {
            Some(Candidate { text, is_firm, .. }) if is_firm || self.blanks <= 1 => {
                let spacing = if is_firm { u64::MAX } else { self.blanks };
                self.start(&FirstLine::untimed(&text).unwrap_or_default(), spacing)?;
            }
            stray => {
                let interrupted = stray.is_some();
                self.candidate = stray;
                self.drop_candidate()?;
                if interrupted || self.open.as_ref().is_none_or(|open| self.blanks > open.spacing) {
                    self.close()?;
                    self.open = Some(Open {
                        heading: None,
                        spacing: 0,
                        is_call_graph: true,
                    });
                }
            }
        }
        if let Some(open) = self.open.as_mut().filter(|open| !open.is_call_graph) {
            // What looked like a frame on the first line was another field.
            open.is_call_graph = true;
            self.samples.frames.discard();
        }
        self.blanks = 0;
        self.understood += 1;
        self.samples.push_frame(text)
    }

    fn start(&mut self, fields: &FirstLine, spacing: u64) -> Result<()> {
        self.drop_candidate()?;
        let is_first = self.samples.builder.profile.samples.is_empty();
        if is_first && self.open.take_if(|open| open.heading.is_none()).is_some() {
            self.samples.frames.discard();
            let what = "the text starts in the middle of a sample, which was left out";
            self.samples.builder.notice(Problem::new(what));
        }
        self.close()?;
        self.open = Some(Open {
            heading: Some(self.samples.heading(fields)?),
            spacing,
            is_call_graph: false,
        });
        self.blanks = 0;
        self.understood += 1;
        fields
            .frame
            .map_or(Ok(()), |frame| self.samples.push_frame(frame))
    }

    fn close(&mut self) -> Result<()> {
        self.open.take().map_or(Ok(()), |open| {
            self.samples
                .add(open.heading.unwrap_or_default(), open.is_call_graph)
        })
    }

    /// Settles a candidate that no frames followed: it is other text, or a sample with an empty call graph.
    fn drop_candidate(&mut self) -> Result<()> {
        let Some(Candidate {
            text,
            number,
            is_firm,
        }) = self.candidate.take()
        else {
            return Ok(());
        };
        match FirstLine::untimed(&text) {
            Some(fields) if is_firm && self.samples.knows(fields.event) => {
                return self.start(&fields, u64::MAX);
            }
            _ => self.skipped.add(&Line {
                text: &text,
                number,
                terminated: true,
            }),
        }
        self.blanks += 1;
        Ok(())
    }

    /// Whether a last line with no newline stops short of what the lines before it have.
    fn is_cut(&self, text: &[u8]) -> bool {
        let lacks_module = |frame: FrameLine| frame.module.is_none() && !frame.inlined;
        let frame = match FirstLine::timed(text) {
            Some(FirstLine { frame: None, .. }) => return RecordLine::parse(text).is_none(),
            Some(FirstLine {
                frame: Some(frame), ..
            }) => frame,
            None if text[0] == b'\t' || text.starts_with(b"   ") => text,
            None => return false,
        };
        self.samples.frames.has_modules() && FrameLine::parse(frame).is_some_and(lacks_module)
    }

    fn cut(&mut self, line: &Line) {
        if FirstLine::timed(line.text).is_none()
            && self
                .open
                .take_if(|open| open.is_call_graph || self.samples.frames.depth() == 0)
                .is_some()
        {
            self.samples.frames.discard();
        }
        let notice = line.problem("the file is truncated: its last sample is incomplete, and was left out");
        self.samples.builder.notice(notice.of_kind(Kind::Truncated));
    }
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#'] | [b'#', b' ' | b'\t', ..])
}
