//! Errors and notices. They are data, so that the page and the command show the same words.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::need::Need;

/// The result of anything that bad input can stop.
pub type Result<T> = std::result::Result<T, Problem>;

/// Something wrong with an input: where it is, what it is and what to do next.
///
/// A problem that stops the work is an error. One that was worked around is a notice, and travels
/// with the profile. `Display` gives all of it, with control characters made harmless.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem(
    /// The parts are boxed, so that a `Result` stays small on the path that succeeds.
    pub(crate) Box<Details>,
);

/// The parts of a [`Problem`], for front ends that lay them out themselves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    /// The sort of problem, for callers that treat some sorts differently.
    pub kind: Kind,
    /// The path of the file that has the problem, if one file has it.
    pub file: Option<String>,
    /// Where in the file the problem is.
    pub place: Place,
    /// What is wrong, as a clause with no capital and no full stop.
    pub what: String,
    /// Excerpts of the input, such as the lines that were skipped.
    pub examples: Vec<String>,
    /// What the user can do next, in whole sentences.
    pub remedy: Option<String>,
    /// What the remedy takes, where each front end has its own way to give that.
    pub need: Option<Need>,
}

/// The differences between problems that callers act on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "ProblemKind"))]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    /// The input is wrong in a way that no other kind describes.
    #[default]
    Invalid,
    /// The file has no bytes. Among other files that is a notice only.
    Empty,
    /// The file is a profile with nothing in it.
    NoSamples,
    /// The file ends early. What was read can be shown, but not merged.
    Truncated,
    /// No reader claims the file. Inside a folder or an archive it is passed over.
    Unknown,
    /// One of the limits in `limits.rs` was passed.
    TooLarge,
    /// Reading or writing the bytes failed.
    Io,
    /// Whoever reads our output has stopped listening.
    ClosedPipe,
    /// A notice that a binary is missing, stripped or refused, which its module's status says too.
    Binary,
    /// A notice that the profile means nothing without a program that is not there. The command refuses it.
    NoProgram,
}

/// Where in a file a problem is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// The problem concerns the file as a whole.
    #[default]
    Whole,
    /// The problem is on this line, counted from 1.
    Line(u64),
    /// The problem is at this offset in bytes, counted from 0.
    Byte(u64),
}

impl Problem {
    /// A problem of the kind [`Kind::Invalid`] that says `what` is wrong, and has no place or remedy yet.
    pub(crate) fn new(what: impl Into<String>) -> Self {
        Self(Box::new(Details {
            what: what.into(),
            ..Details::default()
        }))
    }

    /// The refusal of counts whose sum does not fit in 64 bits.
    #[cold]
    pub(crate) fn overflow() -> Self {
        Self::new("the counts overflow: their sum does not fit in 64 bits")
            .remedy("Add up fewer files, or record in a coarser unit.")
    }

    /// Sets the place, unless a more exact caller already has.
    pub(crate) fn at(mut self, place: Place) -> Self {
        if self.0.place == Place::Whole {
            self.0.place = place;
        }
        self
    }

    /// Names the file, unless a more exact caller already has.
    pub(crate) fn in_file(mut self, path: &str) -> Self {
        self.0.file.get_or_insert_with(|| path.to_owned());
        self
    }

    /// Sets the kind, replacing any earlier one.
    pub(crate) fn of_kind(mut self, kind: Kind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Says what the user can do next, in whole sentences, replacing any earlier remedy.
    pub(crate) fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    /// Says what the user has to give to get further, which each front end words in its own way.
    pub(crate) fn needing(mut self, need: Need) -> Self {
        self.0.need = Some(need);
        self
    }

    /// Appends excerpts of the input, which are shown one to a line.
    pub(crate) fn examples(mut self, examples: impl IntoIterator<Item = String>) -> Self {
        self.0.examples.extend(examples);
        self
    }

    /// A failure that only a front end can see, such as a file that changed while it was open.
    #[doc(hidden)]
    pub fn from_front_end(what: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(what).of_kind(Kind::Io).remedy(remedy)
    }

    /// The file and the cause, for a list of many.
    pub(crate) fn in_one_line(&self) -> String {
        self.0
            .file
            .iter()
            .map(|file| format!("{file}: "))
            .chain([self.0.what.clone()])
            .collect()
    }

    /// The parts of the problem as they were given, with control characters not yet escaped.
    #[doc(hidden)]
    pub fn details(&self) -> &Details {
        &self.0
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use crate::base::escape::visible;
        let Details {
            file,
            place,
            what,
            examples,
            remedy,
            ..
        } = &*self.0;
        match (file.as_deref().map(visible), place) {
            (Some(file), Place::Line(line)) => write!(out, "{file}:{line}: ")?,
            (Some(file), Place::Byte(byte)) => write!(out, "{file}: at byte {byte}: ")?,
            (Some(file), Place::Whole) => write!(out, "{file}: ")?,
            (None, Place::Line(line)) => write!(out, "line {line}: ")?,
            (None, Place::Byte(byte)) => write!(out, "at byte {byte}: ")?,
            (None, Place::Whole) => {}
        }
        write!(out, "{}", visible(what))?;
        for example in examples {
            write!(out, "\n    {}", visible(example))?;
        }
        if let Some(remedy) = remedy {
            write!(out, "\n{}", visible(remedy))?;
        }
        Ok(())
    }
}

impl std::error::Error for Problem {}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        // Decompressors and sources pass their problems up through `Read`.
        let error = match error.downcast::<Problem>() {
            Ok(problem) => return problem,
            Err(error) => error,
        };
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::new("the file is truncated")
                .of_kind(Kind::Truncated)
                .remedy(FETCH_AGAIN),
            io::ErrorKind::BrokenPipe => Self::new(error.to_string()).of_kind(Kind::ClosedPipe),
            _ => Self::new(error.to_string()).of_kind(Kind::Io),
        }
    }
}

impl From<Problem> for io::Error {
    fn from(problem: Problem) -> Self {
        Self::other(problem)
    }
}

/// The remedy for a file that is cut short.
pub const FETCH_AGAIN: &str = "Copy or download it again, once its writer has finished.";

/// The remedy for what looks like the start of a second profile.
pub const OPEN_SEPARATELY: &str = "If two profiles were joined into this file, open them separately.";

/// The first `most` of `items`, and then a text that counts the rest, if there are more.
pub fn first_few(items: impl IntoIterator<Item = String>, most: usize) -> Vec<String> {
    let mut items = items.into_iter();
    let mut few: Vec<_> = items.by_ref().take(most).collect();
    if let more @ 1.. = items.count() {
        few.push(format!("and {more} more"));
    }
    few
}

/// The start of `text`, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const CHARACTERS: usize = 100;
    match text.char_indices().nth(CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The [`excerpt`] of bytes from a file, which need not be UTF-8.
pub fn excerpt_of(bytes: &[u8]) -> String {
    excerpt(&crate::base::encoding::decode(&bytes[..bytes.len().min(512)]))
}

/// `count` followed by `noun`, with an `s` unless the count is 1: "1 line", "2 lines".
pub fn plural(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `text` without its counts. One fault gives each file other counts, and is still one thing to say.
pub fn gist(text: &str) -> String {
    let is_count = |word: &&str| word.chars().all(|it| it.is_ascii_digit() || ",.%()".contains(it));
    text.split(' ').filter(|word| !is_count(word)).collect()
}
