//! Which reader a file is for, and what to say if it is for none.

use super::{Detection, FORMATS, Format, Reader};
use crate::base::need::Need;
use crate::base::problem::{Kind, Place, Problem, Result, excerpt};
use crate::input::paste::Repair;
use crate::input::{HEAD_BYTES, Head, Stream, names};

/// The sizes of the heads that detection tries. It looks further only while nothing claims the file: a first
/// line can be megabytes long.
const HEAD_SIZES: [usize; 3] = [HEAD_BYTES, 2 << 20, 64 << 20];
/// More lines than this that nothing claims are not the preamble of a profile.
const PREAMBLE_LINES: usize = 5_000;

/// A format that a file may have.
#[derive(Clone, Copy)]
pub struct Claim {
    /// The format's row of the table.
    pub format: &'static Format,
    /// The reader of that row.
    pub reader: &'static Reader,
    /// Detection is sure of the format, and does not merely find it possible.
    pub is_sure: bool,
}

/// Finds the format of `stream`. A file's name never makes it a profile: `path` only keeps source files from
/// being taken for one.
pub fn detect(stream: &mut Stream, path: &str) -> Result<Option<Claim>> {
    for size in HEAD_SIZES {
        let head = Head::new(stream.peek(size)?, size);
        let is_code = || names::is_code_name(path) && names::has_code(&head);
        if head.is_text() && (names::is_document_name(path) || is_code()) {
            break;
        }
        let found = first_claim(&head, path);
        if found.is_some() || head.whole || !head.is_text() || head.lines().nth(PREAMBLE_LINES).is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

/// The first format of the table that `head` may have.
pub fn first_claim(head: &Head, path: &str) -> Option<Claim> {
    let is_code_name = names::is_code_name(path);
    FORMATS.iter().find_map(|format| {
        let reader = format
            .read
            .as_ref()
            .filter(|reader| !(is_code_name && reader.is_vague))?;
        let is_sure = match (reader.detect)(head) {
            Detection::No => return None,
            Detection::Maybe => names::has_word(path, reader.name_words),
            Detection::Sure => true,
        };
        Some(Claim {
            format,
            reader,
            is_sure,
        })
    })
}

/// What must come out of the lines of a file. One that is no profile even then stays as it is.
pub fn repair(stream: &mut Stream, path: &str, has_named_format: bool) -> Result<Option<Repair>> {
    let bytes = stream.peek(HEAD_BYTES)?;
    let found = Repair::of(&Head::new(bytes, HEAD_BYTES));
    let Some(repair) = found.filter(|_| has_named_format || !names::is_code_name(path)) else {
        return Ok(None);
    };
    let mut clean = Stream::new(repair.applied_to(Stream::new(bytes, 4 << 10)), 4 << 10);
    Ok((has_named_format || detect(&mut clean, path)?.is_some()).then_some(repair))
}

/// The error for a file that no format claims, with a hint if it looks like text in a wrong encoding.
pub fn unknown(head: &Head) -> Problem {
    let start = &head.bytes[..head.bytes.len().min(4096)];
    let is_plain = |byte: &&u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let zeros = memchr::memchr_iter(0, start).count();
    let plain = start.iter().filter(is_plain).count();
    if plain >= 4 && plain.abs_diff(zeros) * 20 <= start.len() && (plain + zeros) * 100 >= start.len() * 95 {
        return Problem::new("this looks like UTF-16 with no byte order mark")
            .of_kind(Kind::Unknown)
            .remedy("Convert it with `iconv -f UTF-16LE -t UTF-8` (or UTF-16BE), and open the result.");
    }
    if let Some(zero) = memchr::memchr(0, start)
        && plain * 100 >= start.len() * 95
    {
        return Problem::new("this looks like text, but it has a zero byte")
            .at(Place::Byte(zero as u64))
            .of_kind(Kind::Unknown)
            .remedy("If it is a profile, remove the zeros with `tr -d '\\0'`, or name its format.")
            .needing(Need::Format);
    }
    let lines = head
        .lines()
        .take_while(|_| head.is_text())
        .filter(|line| !line.is_empty())
        .take(3);
    Problem::new("this is not a profile or a binary that profscope reads")
        .of_kind(Kind::Unknown)
        .examples(lines.map(|line| excerpt(&crate::base::encoding::decode(line))))
        .remedy("If it is one, name its format.")
        .needing(Need::Format)
}
