//! Finds out what a file is, by its content, and reads it if it is a profile.

use super::stream::{BLOCK_SIZE, Stream};
use super::{FORMATS, Format, Head, Input, ReadOptions, text};
use crate::binary;
use crate::file::File;
use crate::problem::{Kind, Problem, Result, excerpt};
use crate::profile::Profile;

/// Detection looks further only while nothing claims the file: a first line can be megabytes long.
const HEAD_SIZES: [usize; 3] = [64 << 10, 2 << 20, 64 << 20];

pub struct Opened {
    /// The file's own, or `ARCHIVE/MEMBER`.
    pub path: String,
    pub content: Result<Content>,
}

pub enum Content {
    Profile(Box<Profile>),
    /// An executable, a library, a debug file or a map of symbols.
    Binary(File),
    /// Text that no reader claims. It may be source code; if not, `refusal` says what to do.
    Text {
        file: File,
        refusal: Problem,
    },
}

/// Calls `each` with what `file` holds: one thing, or an archive's members one after another.
pub fn open(file: &File, options: ReadOptions, each: &mut dyn FnMut(Opened)) {
    let content = identify(file, options).map_err(|problem| problem.in_file(&file.path));
    each(Opened { path: file.path.clone(), content });
}

fn identify(file: &File, options: ReadOptions) -> Result<Content> {
    let block_size =
        options.block_size.unwrap_or(BLOCK_SIZE).min(file.size().saturating_add(1).min(1 << 30) as usize);
    let mut stream = Stream::new(file.reader(), block_size);
    let start = stream.peek(HEAD_SIZES[0])?;
    if start.is_empty() {
        return Err(Problem::new("the file is empty").of_kind(Kind::Empty).remedy(
            "The program may have been killed before it could write its profile: let it exit, or call ProfilerStop.",
        ));
    }
    if options.format.is_none() && binary::detect(start) {
        return Ok(Content::Binary(file.clone()));
    }
    let (mut stream, recoded) = text::to_utf8(stream, block_size)?;
    let format = match options.format {
        Some(format) => Some(format),
        None => detect(&mut stream)?,
    };
    let Some((format, Some(reader))) = format.map(|format| (format, &format.read)) else {
        let head = Head { bytes: stream.peek(HEAD_SIZES[0])?, whole: true };
        let refusal = unknown(&head).in_file(&file.path);
        return if head.is_text() { Ok(Content::Text { file: file.clone(), refusal }) } else { Err(refusal) };
    };
    let mut profile =
        (reader.read)(&mut Input { stream, path: &file.path, file: (!recoded).then_some(file), options })?;
    profile.header.format = format.name.into();
    profile.notices = profile.notices.into_iter().map(|notice| notice.in_file(&file.path)).collect();
    Ok(Content::Profile(Box::new(profile)))
}

fn detect(stream: &mut Stream) -> Result<Option<&'static Format>> {
    for size in HEAD_SIZES {
        let bytes = stream.peek(size)?;
        let head = Head { bytes, whole: bytes.len() < size };
        let found =
            FORMATS.iter().find(|format| format.read.as_ref().is_some_and(|reader| (reader.detect)(&head)));
        if found.is_some() || head.whole || !head.is_text() {
            return Ok(found);
        }
    }
    Ok(None)
}

fn unknown(head: &Head) -> Problem {
    let lines = head.lines().filter(|line| head.is_text() && !line.is_empty()).take(3);
    Problem::new("this is not a profile or a binary that profscope reads")
        .of_kind(Kind::Unknown)
        .examples(lines.map(|line| excerpt(&crate::encoding::decode(line))))
        .remedy("If it is one, name its format (--format, or Open as).")
}
