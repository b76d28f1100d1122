//! Finds the saved file inside a report, which is the viewer's page with one more element near its top.

use std::io::{self, BufRead, Read};

use base64::engine::general_purpose::STANDARD;
use base64::read::DecoderReader;
use memchr::memmem::find;

use super::contents::damaged;
use crate::base::problem::{Kind, Problem, Result};
use crate::input::{HEAD_BYTES, Stream};

const PLACE: &[u8] = b"<!--files-->";
const ELEMENT: &[u8] = br#"<script type="application/x-profscope" id="report">"#;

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
