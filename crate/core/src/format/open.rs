//! Unpacks a file, and decides for it and for each member of an archive what is read and what is not.

use std::io::Read;

use super::content::{Content, Opened, Reason};
use super::plain::{self, Fault, Plain};
use super::{Format, ReadOptions, identify};
use crate::base::file::File;
use crate::base::limits;
use crate::base::problem::{Kind, Problem, Result, excerpt};
use crate::input::names::{self, ByName};
use crate::input::{
    Archive, BLOCK_SIZE, Compression, Expansion, HEAD_BYTES, Head, Stream, Unpacker, is_worth_a_thread,
    unpack_ahead,
};

/// Unpacked bytes are asked for in blocks of at most this size.
const UNPACKED_BLOCK: u64 = 256 << 10;
const EXAMPLES: usize = 3;

/// Calls `each` with what `file` holds: one thing, or an archive's members one after another.
///
/// Members count as the files of a folder do. A named archive that is cut, or of no use, ends with an
/// error under its own path.
pub fn open(file: &File, options: ReadOptions, each: &mut dyn FnMut(Opened)) {
    let expansion = Expansion::default();
    let mut opener = Opener {
        options,
        each,
        expansion: &expansion,
        members: 0,
        useful: 0,
        sure_formats: Vec::new(),
        first_foreign: None,
    };
    let stream = Stream::new(file.reader(), opener.block_size(file.size()));
    let path = &file.path;
    let layer = Layer {
        path,
        plain_path: path,
        file: Some(file),
        folder: options.folder,
        depth: 0,
    };
    if let Err(fault) = opener.open_file(stream, layer) {
        opener.fail(layer, fault);
    }
}

/// Whether [`open`] would look at the bytes of the file at `path`. Its name settles most of a source tree.
pub fn needs_bytes(path: &str, options: ReadOptions) -> bool {
    options
        .folder
        .is_none_or(|folder| matches!(step(path, folder, options), Step::Read))
}

/// What becomes of a file that was not named.
enum Step<'a> {
    Read,
    KeepAsSource,
    /// The file is passed over. The path is the one to report, which for housekeeping is that of its whole
    /// folder.
    PassOver(Reason, &'a str),
}

fn step<'a>(path: &'a str, folder: &str, options: ReadOptions) -> Step<'a> {
    if let Some(whole) = names::housekeeping_in(path, folder) {
        return Step::PassOver(Reason::Housekeeping, whole);
    }
    match names::by_name(path) {
        ByName::BuildProduct => Step::PassOver(Reason::BuildProduct, path),
        ByName::Document => Step::PassOver(Reason::Document, path),
        ByName::Undecided if !options.sources_only => Step::Read,
        ByName::Undecided | ByName::Code => Step::KeepAsSource,
    }
}

struct Opener<'a> {
    options: ReadOptions<'a>,
    each: &'a mut dyn FnMut(Opened),
    expansion: &'a Expansion,
    members: usize,
    /// How many of the things given so far are, or may become, of use.
    useful: usize,
    /// The format of each profile given so far.
    sure_formats: Vec<&'static Format>,
    /// What was said of the first file of a known kind that is not read.
    first_foreign: Option<Problem>,
}

/// Where a stream comes from.
#[derive(Clone, Copy)]
struct Layer<'a> {
    path: &'a str,
    /// The path without the extensions of the compression that has been undone.
    plain_path: &'a str,
    /// The same bytes with random access, for the outermost layer.
    file: Option<&'a File>,
    /// The folder or archive that the user gave, unless they named this very file.
    folder: Option<&'a str>,
    depth: usize,
}

impl Opener<'_> {
    fn block_size(&self, size: u64) -> usize {
        let block_size = self.options.block_size.unwrap_or(BLOCK_SIZE);
        size.saturating_add(1).min(block_size as u64) as usize
    }

    fn give(&mut self, path: &str, content: Content) {
        let is_useful = match &content {
            Content::PassedOver { passed, .. } => matches!(passed.reason, Reason::Guess | Reason::Saved),
            _ => true,
        };
        self.useful += usize::from(is_useful);
        if let Content::PassedOver { passed, .. } = &content
            && passed.reason == Reason::Foreign
            && self.first_foreign.is_none()
        {
            self.first_foreign = passed.cause.clone().map(|cause| cause.in_file(path));
        }
        if let Content::Profile(profile) = &content {
            self.sure_formats.extend(Format::named(&profile.header.format));
        }
        (self.each)(Opened {
            path: path.into(),
            content: Ok(content),
        });
    }

    /// Reports a file that could not be read. Only a named file and a sure profile are worth an error.
    fn fail(&mut self, layer: Layer, fault: Fault) {
        let problem = fault.problem.in_file(layer.path);
        let Some(folder) = layer.folder else {
            return (self.each)(Opened {
                path: layer.path.into(),
                content: Err(problem),
            });
        };
        let may_be_a_run = names::suggests_profile(layer.path) && !names::is_project_data(layer.path, folder);
        let content = match (problem.details().kind, fault.format) {
            (Kind::Empty, _) if !may_be_a_run => Content::passed(Reason::Other, None),
            (Kind::Empty, _) | (Kind::NoSamples, Some(_)) => {
                Content::passed(Reason::EmptyProfile, Some(problem))
            }
            (Kind::Unknown | Kind::NoSamples, _) => Content::passed(Reason::Other, Some(problem)),
            (_, Some(format)) => Content::Damaged {
                format: format.name.into(),
                problem,
            },
            (_, None) => Content::passed(Reason::Unreadable, Some(problem)),
        };
        self.give(layer.path, content);
    }

    fn open_file(&mut self, mut stream: Stream, layer: Layer) -> std::result::Result<(), Fault> {
        match layer
            .folder
            .map_or(Step::Read, |folder| step(layer.path, folder, self.options))
        {
            Step::Read => return self.unpack(stream, layer),
            Step::PassOver(reason, path) => self.give(path, Content::passed(reason, None)),
            Step::KeepAsSource => {
                let file = plain::text_file(&mut stream, layer.file, layer.plain_path)?;
                self.give(
                    layer.path,
                    file.map_or(Content::passed(Reason::Other, None), Content::Source),
                );
            }
        }
        Ok(())
    }

    fn unpack(&mut self, mut stream: Stream, layer: Layer) -> std::result::Result<(), Fault> {
        if layer.depth > limits::NESTING {
            let problem = limits::exceeded("the nesting of archives", limits::NESTING, "layers");
            return Err(problem.remedy("Unpack the file and open what it holds.").into());
        }
        // A stream that breaks off this early is judged by what came before.
        let failure = stream.peek(HEAD_BYTES).err();
        let start = stream.buffered();
        let start = &start[..start.len().min(HEAD_BYTES)];
        if let Some(compression) = Compression::of(start) {
            let plain_path = compression.plain_path(layer.plain_path);
            let inner = Layer {
                plain_path,
                file: None,
                depth: layer.depth + 1,
                ..layer
            };
            let expansion = self.expansion;
            let block_size = self.block_size(UNPACKED_BLOCK);
            let mut read = |plain: &mut dyn Read| self.unpack(Stream::new(plain, block_size), inner);
            return match layer.file.filter(|file| is_worth_a_thread(file)) {
                Some(file) => unpack_ahead(compression, file, expansion, block_size, read),
                None => read(&mut Unpacker::new(
                    compression,
                    stream,
                    expansion,
                    layer.depth == 0,
                )),
            };
        }
        if let Some(archive) = Archive::of(start) {
            let profiles_before = self.sure_formats.len();
            return self.open_members(archive, stream, layer).map_err(|problem| {
                // Runs may be missing from an archive that is cut after some.
                Fault {
                    problem,
                    format: self.sure_formats.get(profiles_before).copied(),
                }
            });
        }
        if let Some(failure) = failure {
            let claim = identify::first_claim(
                &Head {
                    bytes: start,
                    whole: false,
                },
                layer.plain_path,
            );
            let format = claim.filter(|claim| claim.is_sure).map(|claim| claim.format);
            return Err(Fault {
                problem: failure.into(),
                format,
            });
        }
        let plain = Plain {
            path: layer.path,
            plain_path: layer.plain_path,
            file: layer.file,
            is_named: layer.folder.is_none(),
            options: self.options,
            expansion: self.expansion,
            is_outermost: layer.depth == 0,
            block_size: self.block_size(UNPACKED_BLOCK),
        };
        let content = plain.read(stream)?;
        self.give(layer.path, content);
        Ok(())
    }

    fn open_members(&mut self, archive: Archive, stream: Stream, layer: Layer) -> Result<()> {
        let useful_before = self.useful;
        let mut examples = Vec::new();
        archive.for_each_member(stream, layer.file, self.expansion, &mut |name, size, bytes| {
            self.members += 1;
            if self.members > limits::MEMBERS {
                return Err(limits::exceeded("the archive", limits::MEMBERS, "files"));
            }
            let path = format!("{}/{name}", layer.path);
            let folder = layer.folder.or(Some(layer.path));
            let inner = Layer {
                path: &path,
                plain_path: &path,
                file: None,
                folder,
                depth: layer.depth + 1,
            };
            let mut example = excerpt(name);
            if let Err(fault) = self.open_file(Stream::new(&mut *bytes, self.block_size(size)), inner) {
                self.sure_formats.extend(fault.format);
                // What is wrong with the archive is said once, and not of each member.
                self.expansion.foresee(0)?;
                bytes.skip_if_sequential()?;
                example = format!("{example}: {}", fault.problem.details().what);
                self.fail(inner, fault);
            }
            if examples.len() < EXAMPLES {
                examples.push(example);
            }
            Ok(())
        })?;
        if self.useful > useful_before || layer.folder.is_some() {
            return Ok(());
        }
        let problem =
            Problem::new("the archive holds no profile, binary or source code that profscope reads")
                .of_kind(Kind::Unknown);
        Err(match &self.first_foreign {
            Some(foreign) => problem
                .examples([foreign.in_one_line()])
                .remedy(foreign.details().remedy.clone().unwrap_or_default()),
            None => problem
                .examples(examples)
                .remedy("Unpack it and open one of its files, to learn more about that file."),
        })
    }
}
