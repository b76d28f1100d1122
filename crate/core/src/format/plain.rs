//! Reads a file that is neither compressed nor an archive, as whatever its content shows it to be.

use std::io;

use super::content::{Content, Passed, Reason};
use super::identify::{self, Claim};
use super::perf::data::folder;
use super::{Format, Input, ReadOptions, foreign, saved};
use crate::base::file::File;
use crate::base::limits;
use crate::base::problem::{Kind, Problem, Result};
use crate::binary::{self, Identity};
use crate::input::paste::Repair;
use crate::input::{Expansion, HEAD_BYTES, Head, Stream, names};
use crate::profile::Profile;

/// Why a file could not be read.
pub struct Fault {
    /// What is wrong with the file.
    pub problem: Problem,
    /// The format that the file surely is a profile of, or holds a profile of, if there is one.
    pub format: Option<&'static Format>,
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self {
            problem,
            format: None,
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Problem::from(error).into()
    }
}

/// One file to read, and how it came here.
pub struct Plain<'a> {
    /// The file's path, as messages give it.
    pub path: &'a str,
    /// The path without the extensions of the compression that has been undone.
    pub plain_path: &'a str,
    /// The same bytes with random access, unless they had to be unpacked.
    pub file: Option<&'a File>,
    /// The user named this very file, and not a folder or an archive that holds it.
    pub is_named: bool,
    /// What the front end asked of reading.
    pub options: ReadOptions<'a>,
    /// The count of the bytes unpacked so far, which is limited.
    pub expansion: &'a Expansion,
    /// The file came out of no archive and no decompressor.
    pub is_outermost: bool,
    /// How many bytes the streams that undo base64 or repair pasted text ask for at a time.
    pub block_size: usize,
}

impl Plain<'_> {
    /// Reads `stream` as a profile, a saved file, a binary or text, whichever it is.
    pub fn read(&self, mut stream: Stream) -> std::result::Result<Content, Fault> {
        let raw = Head::new(stream.peek(HEAD_BYTES)?, HEAD_BYTES);
        if !self.options.sources_only && folder::is_piece(self.plain_path, raw.bytes, self.file) {
            return Ok(Content::Piece(self.whole(stream, "a packed recording")?));
        }
        if raw.bytes.is_empty() {
            return Err(empty().into());
        }
        // UTF-32 is known by a mark that decoding would take for UTF-16's.
        let mut refusal = foreign::refusal(&raw);
        let is_utf16 = matches!(raw.bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        let mut stream = stream.into_utf8();
        if self.options.sources_only {
            let file = text_file(&mut stream, self.file, self.plain_path)?;
            return Ok(file.map_or(Content::passed(Reason::Other, None), Content::Source));
        }
        let head = Head::new(stream.peek(HEAD_BYTES)?, HEAD_BYTES);
        if saved::detect(head.bytes) || saved::is_page(head.bytes) {
            return Ok(self.saved(stream)?);
        }
        if is_utf16 {
            refusal = refusal.or_else(|| foreign::refusal(&head));
        }
        let is_open_to_doubt = self.forced_format().is_none() || !head.is_text();
        if let Some(refusal) = refusal.filter(|_| is_open_to_doubt) {
            return Ok(self.refuse(Reason::Foreign, refusal)?);
        }
        if is_open_to_doubt && binary::detect(head.bytes) {
            return Ok(self.binary(stream)?);
        }
        self.profile_or_text(stream)
    }

    /// The format that the user named. It is not meant for the sources in a folder or an archive.
    fn forced_format(&self) -> Option<&'static Format> {
        self.options
            .format
            .filter(|_| self.is_named || !names::is_code_name(self.plain_path))
    }

    fn is_wanted_anyway(&self, reason: Reason) -> bool {
        self.is_named || self.options.second_look == Some(reason)
    }

    fn refuse(&self, reason: Reason, refusal: Problem) -> Result<Content> {
        if self.is_named {
            Err(refusal)
        } else {
            Ok(Content::passed(reason, Some(refusal)))
        }
    }

    fn saved(&self, mut stream: Stream) -> Result<Content> {
        if saved::is_page(stream.peek(HEAD_BYTES)?) {
            stream = Stream::new(saved::embedded(stream)?, self.block_size);
        }
        if !self.is_wanted_anyway(Reason::Saved) {
            return Ok(Content::passed(Reason::Saved, None));
        }
        match saved::read(
            stream,
            self.expansion,
            self.is_outermost,
            self.options.functions_only,
        ) {
            Ok(saved) => Ok(Content::Saved(Box::new(saved))),
            Err(problem) if self.is_named => Err(problem),
            Err(problem) => Ok(Content::Damaged {
                format: String::new(),
                problem: problem.in_file(self.path),
            }),
        }
    }

    /// The bytes of `stream` with random access. `what` names them, should they be too many to unpack.
    fn whole(&self, stream: Stream, what: &str) -> Result<File> {
        Ok(match self.file {
            Some(file) => file.clone(),
            None => File::in_memory(self.plain_path, stream.into_bytes(what)?),
        })
    }

    fn binary(&self, stream: Stream) -> Result<Content> {
        let file = self.whole(stream, "a packed binary")?;
        match Identity::of(&file) {
            Ok(identity) => Ok(Content::Binary {
                file,
                identity: Box::new(identity),
            }),
            Err(problem) if problem.details().kind == Kind::Unknown && !self.is_named => {
                Ok(Content::passed(Reason::BuildProduct, None))
            }
            Err(problem) => Err(problem),
        }
    }

    fn profile_or_text(&self, mut stream: Stream) -> std::result::Result<Content, Fault> {
        let repair = identify::repair(&mut stream, self.plain_path, self.forced_format().is_some())?;
        if let Some(repair) = repair {
            stream = Stream::new(repair.applied_to(stream), self.block_size);
        }
        let file = self.file.filter(|_| repair.is_none());
        let Some(claim) = claim(&mut stream, self.plain_path, self.forced_format(), self.is_named)? else {
            return Ok(self.unclaimed(stream, file)?);
        };
        if !(claim.is_sure || claim.reader.is_strict || self.is_wanted_anyway(Reason::Guess)) {
            let what = format!("it might be a profile ({})", claim.format.title);
            let passed = Passed {
                reason: Reason::Guess,
                cause: Some(Problem::new(what)),
            };
            return Ok(Content::PassedOver {
                passed,
                text: self.possible_source(&mut stream, file)?,
            });
        }
        match self.profile(claim, self.options.input(stream, self.path, file), repair) {
            Ok(profile) => Ok(Content::Profile(Box::new(profile))),
            Err(problem) if claim.is_sure || self.is_named => Err(Fault {
                problem,
                format: Some(claim.format),
            }),
            Err(_) => Ok(Content::passed(Reason::Other, None)),
        }
    }

    fn profile(&self, claim: Claim, mut input: Input, repair: Option<Repair>) -> Result<Profile> {
        let read = (claim.reader.read)(&mut input);
        // A reader may have taken the failure of its stream for the end of a file that is merely short.
        let mut profile = input.stream.failure().map_or(read, Err)?;
        if input.file.is_none() {
            input.stream.skip_rest()?;
        }
        if !(self.is_named || claim.is_sure || claim.reader.is_strict || self.options.format.is_some()) {
            profile.notices.insert(0, guessed(claim.format));
        }
        profile.notices.extend(repair.and_then(Repair::notice));
        profile.notices.extend(input.wrapping.notice());
        profile.header.format = claim.format.name.into();
        profile.notices = profile
            .notices
            .into_iter()
            .map(|notice| notice.in_file(self.path))
            .collect();
        Ok(profile)
    }

    /// A compressed log or corpus in a tree is not worth unpacking on the chance that it is source code.
    fn possible_source(&self, stream: &mut Stream, file: Option<&File>) -> Result<Option<File>> {
        let is_compressed = self.plain_path != self.path;
        if is_compressed && !self.is_named && !names::is_code_name(self.plain_path) {
            return Ok(None);
        }
        text_file(stream, file, self.plain_path)
    }

    fn unclaimed(&self, mut stream: Stream, file: Option<&File>) -> Result<Content> {
        let head = Head {
            bytes: stream.peek(HEAD_BYTES)?,
            whole: true,
        };
        if let Some(refusal) = foreign::refusal(&head) {
            return self.refuse(Reason::Foreign, refusal);
        }
        let refusal = self.is_named.then(|| identify::unknown(&head).in_file(self.path));
        let text = if head.is_text() {
            self.possible_source(&mut stream, file)?
        } else {
            None
        };
        match (text, refusal) {
            (Some(file), _) if names::is_code_name(self.plain_path) => Ok(Content::Source(file)),
            (Some(file), Some(refusal)) => Ok(Content::Text { file, refusal }),
            (None, Some(refusal)) => Err(refusal),
            (text, None) => Ok(Content::PassedOver {
                passed: Passed {
                    reason: Reason::Other,
                    cause: None,
                },
                text,
            }),
        }
    }
}

/// The format to read a file as. One that was forced is sure only where detection agrees.
fn claim(
    stream: &mut Stream,
    path: &str,
    forced: Option<&'static Format>,
    is_named: bool,
) -> Result<Option<Claim>> {
    let Some(format) = forced else {
        return identify::detect(stream, path);
    };
    let detected = if is_named {
        None
    } else {
        identify::detect(stream, path)?
    };
    let is_sure = detected.is_some_and(|claim| claim.is_sure && claim.format.name == format.name);
    Ok(format.read.as_ref().map(|reader| Claim {
        format,
        reader,
        is_sure,
    }))
}

/// The format that `file` would be read as, if it is text with nothing to unpack or repair.
pub fn text_format(file: &File, options: ReadOptions) -> Option<&'static Format> {
    let mut stream = Stream::new(file.reader(), HEAD_BYTES);
    let start = stream.peek(HEAD_BYTES).ok()?;
    let head = Head::new(start, HEAD_BYTES);
    let is_other = saved::is_page(start) || binary::detect(start) || foreign::refusal(&head).is_some();
    if is_other || !head.is_text() || !start.contains(&b'\n') || Repair::of(&head).is_some() {
        return None;
    }
    let is_named = options.folder.is_none();
    let claim = claim(&mut stream, &file.path, options.format, is_named).ok()??;
    (is_named || claim.is_sure).then_some(claim.format)
}

/// The text of `stream` as a file that can be read later; nothing if it is packed and too long to keep.
pub fn text_file(stream: &mut Stream, file: Option<&File>, path: &str) -> Result<Option<File>> {
    if let Some(file) = file {
        return Ok(Some(file.clone()));
    }
    let text = stream.peek(limits::SOURCE_BYTES + 1)?;
    Ok((text.len() <= limits::SOURCE_BYTES).then(|| File::in_memory(path, text)))
}

fn empty() -> Problem {
    Problem::new("the file is empty").of_kind(Kind::Empty).remedy(
        "The program may have been killed before it could write its profile: let it exit, or call ProfilerStop.",
    )
}

fn guessed(format: &Format) -> Problem {
    let what = format!(
        "it was read as {}, which is a guess: nothing beside it is a sure profile",
        format.name
    );
    Problem::new(what).remedy("If it is no profile, its numbers mean nothing.")
}
