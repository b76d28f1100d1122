//! A dump of goroutines: `goroutine 7 [chan receive]:`, then a call and its place on two lines for each frame.
//!
//! Each goroutine is one sample, whether it runs or waits. The runtime mostly leaves its own frames out.

use super::kind::count_metric;
use crate::base::bytes::{split_first, split_last};
use crate::base::problem::{Problem, Result};
use crate::format::listing::{FrameText, Listing, integer};
use crate::format::{Detection, Input};
use crate::input::{Head, Line};
use crate::profile::{ContextId, Profile, StringId};

/// Judges whether `head` starts a dump of goroutines.
pub fn detect(head: &Head) -> Detection {
    let is_heading = |line: &[u8]| state(line.trim_ascii_start()).is_some();
    let is_place = |line: &[u8]| placed(FrameText::default(), line.trim_ascii_start()).is_some();
    let is_call = |line: &[u8]| call(line).is_some() || ends_stack(line);
    let is_possible = head.is_text() && head.lines().skip_while(|line| !is_heading(line)).any(is_place);
    // A crash report has words of its own first, and is no run unless the user says so.
    Detection::of(is_possible, || {
        let is_data = |line: &[u8]| is_heading(line) || is_place(line) || is_call(line);
        head.lines().find(|line| !line.is_empty()).is_some_and(is_heading)
            && head.share_of(is_data, |_| false) >= 0.9
    })
}

/// Reads a dump. The state of each goroutine becomes the label `state`.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut reader = Reader {
        listing: Listing::new([count_metric("goroutine")])?,
        goroutine: None,
        call: Vec::new(),
        is_in_creator: false,
    };
    input.lines().for_each(|line| reader.line(line))?;
    reader.end_goroutine()?;
    reader.listing.finish("Go")
}

struct Reader {
    listing: Listing,
    /// The context of the goroutine whose frames are being read.
    goroutine: Option<ContextId>,
    /// The call on the line before. It is a frame only if its place follows.
    call: Vec<u8>,
    /// The lines now tell where the goroutine was started, and are no frames of it.
    is_in_creator: bool,
}

impl Reader {
    fn line(&mut self, line: &Line) -> Result<()> {
        let text = line.text.trim_ascii_start();
        if text.is_empty() {
            return Ok(());
        }
        if placed(FrameText::default(), text).is_none() {
            self.drop_call();
        }
        let above = std::mem::take(&mut self.call);
        if let Some(state) = state(text) {
            self.end_goroutine()?;
            let builder = &mut self.listing.builder;
            let label = (builder.string("state"), builder.text(state));
            self.goroutine = Some(builder.context(StringId::EMPTY, vec![label]));
        } else if ends_stack(text) {
            self.is_in_creator = true;
        } else if let Some(frame) = placed(call(&above).unwrap_or_default(), text) {
            if self.is_in_creator {
                return Ok(());
            }
            if self.goroutine.is_some() && !frame.name.is_empty() {
                return self.listing.push(line, frame);
            }
            self.listing.skip(line);
        } else if text.starts_with(b"...") && text.ends_with(b" elided...") {
            let notice =
                Problem::new("Go left frames out of the deepest stacks, so some callers are missing");
            self.listing.builder.notice(notice);
        } else if call(text).is_some() {
            self.call = text.to_vec();
        } else if !text.ends_with(b"; stack unavailable") {
            self.listing.skip(line);
        }
        Ok(())
    }

    /// Forgets the call on the line before, if there is one, since its place does not follow.
    fn drop_call(&mut self) {
        if !self.call.is_empty() {
            self.call.clear();
            let notice = Problem::new("some calls have no file and line under them, and were left out");
            let remedy = "If the dump was cut or its lines were wrapped, copy it again.";
            self.listing.builder.notice(notice.remedy(remedy));
        }
    }

    fn end_goroutine(&mut self) -> Result<()> {
        self.drop_call();
        self.is_in_creator = false;
        let Some(context) = self.goroutine.take() else {
            return Ok(());
        };
        self.listing.name_if_empty();
        self.listing.end(context, &[(0, 1)])
    }
}

/// The state in `goroutine 7 [STATE, 5 minutes]:`. A crash puts more words before the bracket.
fn state(text: &[u8]) -> Option<&[u8]> {
    let (id, rest) = split_first(text.strip_prefix(b"goroutine ")?, " ")?;
    integer(id)?;
    let (_, remarks) = split_first(rest.strip_suffix(b"]:")?, "[")?;
    let remarks = split_first(remarks, " labels:{").map_or(remarks, |(before, _)| before);
    remarks.split(|&byte| byte == b',').next()
}

/// Reads `NAME(ARGUMENTS)`. The arguments of an inlined call are `...`.
fn call(text: &[u8]) -> Option<FrameText<'_>> {
    let (name, arguments) = split_last(text.strip_suffix(b")")?, "(")?;
    (!name.is_empty() && !name.contains(&b' ')).then(|| FrameText {
        inlined: arguments == b"...",
        ..FrameText::named(name)
    })
}

/// `frame` at the place `FILE:LINE +0xOFFSET`. An inlined call has no offset, and a crash adds registers.
fn placed<'a>(frame: FrameText<'a>, text: &'a [u8]) -> Option<FrameText<'a>> {
    let before = |text: &'a [u8], mark| split_last(text, mark).map_or(text, |(before, _)| before);
    frame.at(before(before(text, " fp=0x"), " +0x"))
}

fn ends_stack(text: &[u8]) -> bool {
    text.starts_with(b"created by ") || text.starts_with(b"[originating from goroutine ")
}
