//! A report is the viewer's page with one more element near its top, which holds a saved file.

use std::io::{self, BufRead, Read, Write};

use base64::engine::general_purpose::STANDARD;
use base64::read::DecoderReader;
use base64::write::EncoderWriter;
use memchr::memmem::find;

use super::contents::damaged;
use crate::base::problem::{Kind, Problem, Result};
use crate::input::{HEAD_BYTES, Stream};

const PLACE: &[u8] = b"<!--files-->";
const ELEMENT: &[u8] = br#"<script type="application/x-profscope" id="report">"#;
/// How that element begins, and those in which `profscope-open` puts files.
const ANY_FILE: &[u8] = br#"<script type="application/x-profscope""#;
const END: &[u8] = b"</script>";
/// Where the page draws. A browser's own "Save page as" fills it with all that was on screen.
const NOTHING_DRAWN: &[u8] = br#"<div id="app"></div>"#;

/// The viewer's page with no file inside, in two parts around the place for one.
pub struct Page<'a> {
    before: &'a [u8],
    after: &'a [u8],
}

impl<'a> Page<'a> {
    /// Takes any copy of the page. The files that it holds, if it is a report, are left out.
    pub fn new(html: &'a [u8]) -> Result<Self> {
        let refusal = |what: &str| {
            Problem::new(what).remedy(
                "Take profscope.html from a release, or choose \"Save this page\" in the page's menu.",
            )
        };
        let place = find(html, PLACE).filter(|_| is_page(html));
        let place = place.ok_or_else(|| refusal("this is no copy of profscope's page"))?;
        let (before, mut after) = html.split_at(place + PLACE.len());
        while let Some(file) = after.trim_ascii_start().strip_prefix(ANY_FILE) {
            after = find(file, END).map_or(&[], |end| &file[end + END.len()..]);
        }
        if find(after, b"</html>").is_none() {
            return Err(refusal("this copy of the page is cut short"));
        }
        if find(after, NOTHING_DRAWN).is_none() {
            return Err(refusal(
                "this copy of the page holds what was on screen when it was saved",
            ));
        }
        Ok(Self { before, after })
    }

    /// Writes the page alone.
    pub fn write(&self, bytes: &mut dyn Write) -> Result<()> {
        bytes.write_all(self.before)?;
        Ok(bytes.write_all(self.after)?)
    }

    /// Writes a report of the saved file that `save` writes.
    pub fn write_with<T>(
        &self,
        bytes: &mut dyn Write,
        save: impl FnOnce(&mut dyn Write) -> Result<T>,
    ) -> Result<T> {
        bytes.write_all(self.before)?;
        bytes.write_all(ELEMENT)?;
        let mut encoder = EncoderWriter::new(bytes, &STANDARD);
        let saved = save(&mut encoder)?;
        let bytes = encoder.finish()?;
        bytes.write_all(END)?;
        bytes.write_all(self.after)?;
        Ok(saved)
    }
}

pub fn is_page(start: &[u8]) -> bool {
    let text = start.trim_ascii_start();
    text.get(..14)
        .is_some_and(|first| first.eq_ignore_ascii_case(b"<!doctype html"))
        && (find(text, PLACE).is_some() || find(text, ELEMENT).is_some())
}

pub fn embedded(mut page: Stream<'_>) -> Result<impl Read + '_> {
    let Some(start) = find(page.peek(HEAD_BYTES)?, ELEMENT) else {
        return Err(Problem::new("this is profscope's own page, with no report inside")
            .of_kind(Kind::Unknown)
            .remedy(
                "Open it in a browser and drop profiles on it. Export > Save report writes one with data.",
            ));
    };
    page.advance(start + ELEMENT.len());
    Ok(DecoderReader::new(Content(page), &STANDARD))
}

/// The text up to the next tag, less the line breaks that mail may have put in.
struct Content<'a>(Stream<'a>);

impl Read for Content<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        loop {
            let text = self.0.fill_buf()?;
            let is_digit = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
            match (
                text.iter().take(into.len()).take_while(is_digit).count(),
                text.first(),
            ) {
                (0, None) => return Err(io::ErrorKind::UnexpectedEof.into()),
                (0, Some(b'<')) => return Ok(0),
                (0, Some(byte)) if byte.is_ascii_whitespace() => self.0.consume(1),
                (0, _) if !into.is_empty() => return Err(damaged("the report's data is not base64").into()),
                (length, _) => return self.0.read(&mut into[..length]),
            }
        }
    }
}
