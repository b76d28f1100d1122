//! Unpacks a file, finds out by its content what it holds, and reads the profiles.

use super::identify;
use super::{Format, Input, ReadOptions, Saved, foreign, saved};
use crate::file::File;
use crate::input::paste::Repair;
use crate::input::{Archive, BLOCK_SIZE, Compression, Expansion, Head, Stream, Unpacker};
use crate::input::{HEAD_BYTES, names};
use crate::problem::{Kind, Problem, Result, excerpt};
use crate::profile::Profile;
use crate::{binary, limits};

pub struct Opened {
    /// The file's own, or `ARCHIVE/MEMBER`.
    pub path: String,
    pub content: Result<Content>,
}

/// A `File` that had to be unpacked or decoded is in memory, under its path less any `.gz`.
pub enum Content {
    Profile(Box<Profile>),
    /// An executable, a library, a debug file or a map of symbols.
    Binary(File),
    /// Text that no reader claims. It may be source code; if not, `refusal` says what to do.
    Text {
        file: File,
        refusal: Problem,
    },
    /// A file in the project's own format, or a report with one inside.
    Saved(Box<Saved>),
}

/// Calls `each` with what `file` holds: one thing, or an archive's members one after another.
///
/// Members that are empty, or neither text nor of a known kind, are passed over. An archive that is
/// cut, or of no use, ends with an error under its own path.
pub fn open(file: &File, options: ReadOptions, each: &mut dyn FnMut(Opened)) {
    let expansion = Expansion::default();
    let mut opener = Opener { options, each, expansion: &expansion, members: 0, useful: 0 };
    let stream = Stream::new(file.reader(), opener.block_size(file.size()));
    let layer =
        Layer { path: &file.path, plain_path: &file.path, file: Some(file), depth: 0, in_archive: false };
    if let Err(problem) = opener.open(stream, layer) {
        opener.give(&file.path, Err(problem));
    }
}

/// The format that [`open`] would read `file` as, if that is text with nothing to unpack or decode.
pub(super) fn plain_text_format(file: &File, options: ReadOptions) -> Option<&'static Format> {
    let mut stream = Stream::new(file.reader(), HEAD_BYTES);
    let start = stream.peek(HEAD_BYTES).ok()?;
    let head = Head { bytes: start, whole: start.len() < HEAD_BYTES };
    let is_other = saved::is_page(start) || binary::detect(start) || foreign::refusal(&head).is_some();
    if is_other || !head.is_text() || !start.contains(&b'\n') || Repair::of(&head).is_some() {
        return None;
    }
    options.format.or_else(|| identify::detect(&mut stream, &file.path).ok()?)
}

struct Opener<'a> {
    options: ReadOptions<'a>,
    each: &'a mut dyn FnMut(Opened),
    expansion: &'a Expansion,
    members: usize,
    /// How many of the things given so far were more than stray text.
    useful: usize,
}

/// Where a stream comes from.
#[derive(Clone, Copy)]
struct Layer<'a> {
    path: &'a str,
    /// Without the extensions of the compression that has been undone.
    plain_path: &'a str,
    /// The same bytes with random access, for the outermost layer.
    file: Option<&'a File>,
    depth: usize,
    in_archive: bool,
}

impl Opener<'_> {
    fn block_size(&self, size: u64) -> usize {
        let block_size = self.options.block_size.unwrap_or(BLOCK_SIZE);
        size.saturating_add(1).min(block_size as u64) as usize
    }

    fn give(&mut self, path: &str, content: Result<Content>) {
        let is_stray = matches!(&content, Ok(Content::Text { file, .. }) if !names::is_code_name(&file.path));
        self.useful += usize::from(!is_stray);
        (self.each)(Opened { path: path.into(), content: content.map_err(|problem| problem.in_file(path)) });
    }

    fn open(&mut self, mut stream: Stream, layer: Layer) -> Result<()> {
        if layer.depth > limits::NESTING {
            return Err(limits::exceeded("the nesting of archives", limits::NESTING, "layers")
                .remedy("Unpack the file and open what it holds."));
        }
        let start = stream.peek(HEAD_BYTES)?;
        if let Some(compression) = Compression::of(start) {
            let unpacker = Unpacker::new(compression, stream, self.expansion, layer.depth == 0);
            let plain_path = compression.plain_path(layer.plain_path);
            let inner = Layer { plain_path, file: None, depth: layer.depth + 1, ..layer };
            return self.open(Stream::new(unpacker, self.block_size(256 << 10)), inner);
        }
        if let Some(archive) = Archive::of(start) {
            return self.open_members(archive, stream, layer);
        }
        let content = self.read(stream, layer)?;
        self.give(layer.path, Ok(content));
        Ok(())
    }

    fn open_members(&mut self, archive: Archive, stream: Stream, layer: Layer) -> Result<()> {
        let (useful_before, mut examples) = (self.useful, Vec::new());
        archive.for_each_member(stream, layer.file, self.expansion, &mut |name, size, bytes| {
            self.members += 1;
            if self.members > limits::MEMBERS {
                return Err(limits::exceeded("the archive", limits::MEMBERS, "files"));
            }
            let path = format!("{}/{name}", layer.path);
            let inner = Layer {
                path: &path,
                plain_path: &path,
                file: None,
                depth: layer.depth + 1,
                in_archive: true,
            };
            let mut example = excerpt(name);
            if let Err(problem) = self.open(Stream::new(&mut *bytes, self.block_size(size)), inner) {
                // What is wrong with the archive is said once, and not of each member.
                self.expansion.foresee(0)?;
                bytes.skip_if_sequential()?;
                match problem.details().kind {
                    Kind::Unknown | Kind::Empty => example = format!("{example}: {}", problem.details().what),
                    _ => self.give(&path, Err(problem)),
                }
            }
            if examples.len() < 3 {
                examples.push(example);
            }
            Ok(())
        })?;
        if self.useful > useful_before {
            return Ok(());
        }
        Err(Problem::new("the archive holds no profile, binary or source code that profscope reads")
            .of_kind(Kind::Unknown)
            .examples(examples)
            .remedy("Unpack it and open one of its files, to learn more about that file."))
    }

    /// Reads what is neither compressed nor an archive.
    fn read(&self, mut stream: Stream, layer: Layer) -> Result<Content> {
        let Layer { path, plain_path, .. } = layer;
        let start = stream.peek(HEAD_BYTES)?;
        if start.is_empty() {
            return Err(Problem::new("the file is empty").of_kind(Kind::Empty).remedy(
                "The program may have been killed before it could write its profile: let it exit, or call ProfilerStop.",
            ));
        }
        let raw = Head::new(start, HEAD_BYTES);
        let raw_refusal = foreign::refusal(&raw);
        let mut stream = stream.into_utf8();
        let start = stream.peek(HEAD_BYTES)?;
        if saved::detect(start) || saved::is_page(start) {
            if saved::is_page(start) {
                stream = Stream::new(saved::embedded(stream)?, self.block_size(256 << 10));
            }
            let saved = saved::read(stream, self.expansion, layer.depth == 0, self.options.functions_only)?;
            return Ok(Content::Saved(Box::new(saved)));
        }
        // A format that is named for an archive is not meant for the sources in it.
        let named = self.options.format.filter(|_| !(layer.in_archive && names::is_code_name(plain_path)));
        let head = Head { bytes: start, whole: start.len() < HEAD_BYTES };
        let is_open_to_doubt = named.is_none() || !head.is_text();
        if let Some(refusal) = raw_refusal.filter(|_| is_open_to_doubt) {
            return Err(refusal);
        }
        if is_open_to_doubt && binary::detect(start) {
            return Ok(Content::Binary(match layer.file {
                Some(file) => file.clone(),
                None => File::in_memory(plain_path, stream.into_bytes("a packed binary")?),
            }));
        }
        let repair = identify::repair(&mut stream, plain_path, named.is_some())?;
        if let Some(repair) = repair {
            stream = Stream::new(repair.applied_to(stream), self.block_size(256 << 10));
        }
        let file = layer.file.filter(|_| repair.is_none());
        let format = match named {
            Some(format) => Some(format),
            None => identify::detect(&mut stream, plain_path)?,
        };
        let Some((format, Some(reader))) = format.map(|format| (format, &format.read)) else {
            return unclaimed(stream, Layer { file, ..layer });
        };
        let mut input = Input::new(stream, path, file, self.options);
        let read = (reader.read)(&mut input);
        // A reader may have taken the failure of its stream for the end of a file that is merely short.
        let mut profile = input.stream.failure().map_or(read, Err)?;
        if file.is_none() {
            input.stream.skip_rest()?;
        }
        profile.notices.extend(repair.and_then(Repair::notice));
        profile.notices.extend(input.wrapping.notice());
        profile.header.format = format.name.into();
        profile.notices = profile.notices.into_iter().map(|notice| notice.in_file(path)).collect();
        Ok(Content::Profile(Box::new(profile)))
    }
}

fn unclaimed(mut stream: Stream, layer: Layer) -> Result<Content> {
    let head = Head { bytes: stream.peek(HEAD_BYTES)?, whole: true };
    let refusal = foreign::refusal(&head).unwrap_or_else(|| identify::unknown(&head)).in_file(layer.path);
    if !head.is_text() {
        return Err(refusal);
    }
    let file = match layer.file {
        Some(file) => file.clone(),
        None => match stream.peek(limits::SOURCE_BYTES + 1)? {
            text if text.len() <= limits::SOURCE_BYTES => File::in_memory(layer.plain_path, text),
            _ => return Err(refusal),
        },
    };
    Ok(Content::Text { file, refusal })
}
