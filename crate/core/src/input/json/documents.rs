//! Finds the JSON documents in a text, which may be several files joined, or a paste with other text around it.

use super::first_line;
use std::io::BufRead;

use super::{Json, is_blank_or_control};
use crate::base::encoding::decode;
use crate::base::problem::{Kind, Problem, Result, excerpt};
use crate::input::paste::{after_joint, is_wrapping, trim_line};
use crate::input::{Head, Stream};
use crate::profile::Builder;

/// How much of a line outside the JSON is looked at, to tell what the line is.
const LINE_START_BYTES: usize = 256;

/// Calls `read` at the start of each object that begins a line, so that joined files add up. Other
/// lines are what came with a pasted file.
pub fn for_each_document(
    stream: &mut Stream,
    builder: &mut Builder,
    mut read: impl FnMut(&mut Json, &mut Builder) -> Result<()>,
) -> Result<()> {
    for_each_start(stream, builder, starts_object, &mut read)
}

/// Does as [`for_each_document`] does, where a document may also be an array of objects.
pub fn for_each_document_or_list(
    stream: &mut Stream,
    builder: &mut Builder,
    mut read: impl FnMut(&mut Json, &mut Builder) -> Result<()>,
) -> Result<()> {
    for_each_start(stream, builder, starts_object_or_list, &mut read)
}

fn starts_object(text: &[u8]) -> bool {
    let rest = text.strip_prefix(b"{").map(<[u8]>::trim_ascii_start);
    matches!(rest, Some([] | [b'"' | b'}' | 0xc2, ..]))
}

fn starts_object_or_list(text: &[u8]) -> bool {
    match text.strip_prefix(b"[").map(<[u8]>::trim_ascii_start) {
        Some(rest) => matches!(rest, [] | [b']' | 0xc2, ..]) || starts_object(rest),
        None => starts_object(text),
    }
}

fn for_each_start(
    stream: &mut Stream,
    builder: &mut Builder,
    is_start: fn(&[u8]) -> bool,
    read: &mut dyn FnMut(&mut Json, &mut Builder) -> Result<()>,
) -> Result<()> {
    let mut json = Json::new(stream);
    let mut skipped = Vec::new();
    let mut found = false;
    while json.skip_text(is_start, &mut skipped)? {
        found = true;
        read(&mut json, builder)?;
        json.end_document(is_start)?;
    }
    if !found {
        return Err(Problem::new("this is not a JSON object")
            .of_kind(Kind::Unknown)
            .examples(skipped));
    }
    if !skipped.is_empty() {
        builder.notice(Problem::new("the text around the JSON was skipped").examples(skipped));
    }
    Ok(())
}

impl Head<'_> {
    /// Whether the outermost object, as far as it is in view, has a member of one of these names.
    pub fn has_json_key(&self, keys: &[&str]) -> bool {
        let search = || -> Result<bool> {
            let mut stream = Stream::new(self.bytes, 4 << 10);
            let mut json = Json::new(&mut stream);
            json.skip_text(starts_object, &mut Vec::new())?;
            json.object()?;
            while let Some(key) = json.next_key()? {
                if keys.iter().any(|known| known.as_bytes() == key.bytes()) {
                    return Ok(true);
                }
                json.skip()?;
            }
            Ok(false)
        };
        self.is_text()
            && keys.iter().any(|key| self.contains(&format!("\"{key}\"")))
            && search().unwrap_or(false)
    }

    /// What `judge` says of the first object or array of objects. It is false if the head ends too soon.
    pub fn has_json_that(&self, judge: fn(&mut Json) -> Result<bool>) -> bool {
        let mut stream = Stream::new(self.bytes, 4 << 10);
        let mut json = Json::new(&mut stream);
        let found = json.skip_text(starts_object_or_list, &mut Vec::new());
        self.is_text() && found.and_then(|_| judge(&mut json)).unwrap_or(false)
    }
}

impl Json<'_, '_> {
    /// Goes to the next document that begins a line; false if there is none.
    fn skip_text(&mut self, is_start: fn(&[u8]) -> bool, examples: &mut Vec<String>) -> Result<bool> {
        while self.skip_blanks(is_blank_or_control)?.is_some() {
            let start = self.stream.peek(LINE_START_BYTES)?;
            if let joint @ 1.. = start.len() - after_joint(start).len() {
                self.stream.consume(joint);
                continue;
            }
            if is_start(start) {
                return Ok(true);
            }
            let line = first_line(start).trim_ascii_end();
            if examples.len() < 3 {
                examples.push(excerpt(&decode(line)));
            }
            self.skip_while(|bytes| memchr::memchr2(b'\n', b'\r', bytes))?;
        }
        Ok(false)
    }

    /// Refuses what follows a document unless joining or pasting explains it. A file need not end in a
    /// newline, so another document, a prompt or a fence may follow on the same line.
    fn end_document(&mut self, is_start: fn(&[u8]) -> bool) -> Result<()> {
        self.skip_blanks(|byte| is_blank_or_control(byte) && !matches!(byte, b'\n' | b'\r'))?;
        let rest = trim_line(first_line(self.stream.peek(LINE_START_BYTES)?));
        let is_explained = rest.is_empty() || rest.starts_with(b"{") || is_start(rest) || is_wrapping(rest);
        // A stray bracket ends a document early, and the rest of it then starts with punctuation.
        if is_explained && !matches!(self.skip_blanks(is_blank_or_control)?, Some(b',' | b']' | b'}')) {
            return Ok(());
        }
        Err(self.expected("nothing after the last closing brace"))
    }
}
