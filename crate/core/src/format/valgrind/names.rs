//! Callgrind's name compression: `(7) main` defines an id, and `(7)` uses it.
//!
//! With `--compress-mangled=yes` a function's name may itself be made of ids: `(9) (8)'2'(7)` is the function
//! 8, at its second level of recursion, as called by the function 7.

use crate::base::limits;
use crate::base::problem::Result;
use crate::format::by_id::ById;
use crate::profile::{Builder, StringId};

/// The ids of one kind of name: objects, files or functions.
#[derive(Default)]
pub struct Names {
    ids: ById<Option<StringId>>,
    /// The length of the names that were made of ids, as they were written.
    compound_bytes: u64,
    /// The length of those names with their ids spelled out.
    spelled_bytes: u64,
}

/// What the value of a line such as `fn=` stands for.
pub enum Name {
    Plain(StringId),
    /// A name that this line has made of the names `parts`.
    Compound {
        name: StringId,
        parts: Vec<StringId>,
    },
    /// An id that no line so far has defined.
    Undefined(u64),
}

/// What stands between two apostrophes of a name that is made of ids.
enum Piece<'a> {
    Function(StringId),
    Level(&'a [u8]),
}

impl Names {
    /// Reads the value of a line, which may define an id. Blanks around a name are no part of it.
    pub fn read(&mut self, text: &[u8], builder: &mut Builder) -> Result<Name> {
        let text = text.trim_ascii();
        match split_id(text) {
            None => Ok(Name::Plain(builder.text(text))),
            Some((id, [])) => Ok(self.ids.get(id as i64).map_or(Name::Undefined(id), Name::Plain)),
            Some((id, text)) => match self.pieces(text) {
                Some(pieces) => self.define_compound(id, &pieces, text.len(), builder),
                None => {
                    let name = builder.text(text);
                    *self.ids.of(id as i64) = Some(name);
                    Ok(Name::Plain(name))
                }
            },
        }
    }

    /// The pieces of `text`, if it has several and is made of known ids and levels only.
    fn pieces<'a>(&self, text: &'a [u8]) -> Option<Vec<Piece<'a>>> {
        if !matches!(split_id(text)?, (_, [b'\'', ..])) {
            return None;
        }
        let piece = |text: &'a [u8]| match split_id(text) {
            Some((id, [])) => self.ids.get(id as i64).map(Piece::Function),
            _ => (!text.is_empty() && text.iter().all(u8::is_ascii_digit)).then_some(Piece::Level(text)),
        };
        text.split(|&byte| byte == b'\'').map(piece).collect()
    }

    fn define_compound(
        &mut self,
        id: u64,
        pieces: &[Piece],
        written_bytes: usize,
        builder: &mut Builder,
    ) -> Result<Name> {
        let mut parts = Vec::new();
        let mut texts = Vec::new();
        for piece in pieces {
            match *piece {
                Piece::Function(name) => {
                    parts.push(name);
                    texts.push(builder.profile.strings.bytes(name));
                }
                Piece::Level(digits) => texts.push(digits),
            }
        }
        self.compound_bytes += written_bytes as u64;
        self.spelled_bytes += texts.iter().map(|text| text.len() as u64).sum::<u64>();
        if self.spelled_bytes > limits::NAME_BYTES as u64 + limits::SPELLING_RATIO * self.compound_bytes {
            let what = "the text of the names that are made of ids";
            return Err(limits::exceeded(what, limits::SPELLING_RATIO, "times their size"));
        }
        let text = texts.join(&b'\'');
        let name = builder.text(&text);
        *self.ids.of(id as i64) = Some(name);
        Ok(Name::Compound { name, parts })
    }
}

/// The id that `text` starts with, and the name after it.
pub fn split_id(text: &[u8]) -> Option<(u64, &[u8])> {
    let text = text.trim_ascii_start().strip_prefix(b"(")?;
    let (digits, rest) = text.split_at(text.iter().position(|byte| !byte.is_ascii_digit())?);
    let name = rest.strip_prefix(b")")?.trim_ascii_start();
    let append = |id: u64, digit: &u8| id.checked_mul(10)?.checked_add((digit - b'0').into());
    let id = digits.iter().try_fold(0, append)?;
    (!digits.is_empty()).then_some((id, name))
}
