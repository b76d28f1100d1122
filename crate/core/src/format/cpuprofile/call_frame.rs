//! A node's `callFrame`: the function that the node stands for.

use std::borrow::Cow;

use percent_encoding::percent_decode;

use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::input::json::Json;
use crate::profile::{Builder, Frame, FrameId, Function, Start, StringId};

/// The members of a `callFrame` that have been read.
pub struct CallFrame {
    name: StringId,
    file: StringId,
    /// The line on which the function begins, counted from 0.
    line: i64,
    /// The column at which it begins, counted from 0.
    column: i64,
}

impl CallFrame {
    pub const UNKNOWN: Self = Self {
        name: StringId::EMPTY,
        file: StringId::EMPTY,
        line: -1,
        column: -1,
    };

    pub fn read_member(&mut self, json: &mut Json, key: &[u8], builder: &mut Builder) -> Result<()> {
        match key {
            b"functionName" => self.name = builder.text(json.string()?),
            b"url" => self.file = builder.text(&file_of(json.string()?)),
            b"lineNumber" => self.line = json.integer()?,
            b"columnNumber" => self.column = json.integer()?,
            _ => json.skip()?,
        }
        Ok(())
    }

    /// The frame on the function's first line. The root has none.
    pub fn intern(&self, builder: &mut Builder) -> Option<FrameId> {
        let strings = &builder.profile.strings;
        let from_one = |number: i64| number.saturating_add(1).try_into().unwrap_or(0);
        let line = from_one(self.line);
        let name = match (&strings[self.name], &strings[self.file]) {
            ("(root)", "") => return None,
            ("", "") => builder.string("(anonymous)"),
            ("", file) => builder.string(&format!("(anonymous {}:{line})", base_name(file))),
            _ => self.name,
        };
        let start = Start {
            line,
            column: from_one(self.column),
        };
        let has_place = line > 0 && self.file != StringId::EMPTY;
        let function = builder.function(Function {
            file: self.file,
            start: if has_place { start } else { Start::UNKNOWN },
            ..Function::named(name)
        });
        Some(builder.frame(Frame {
            file: self.file,
            line,
            ..Frame::of(function)
        }))
    }
}

/// The file that a script's `url` names, in the form that matches the sources that are dropped. A `file:` URL
/// becomes a path, and what is no URL stays as it is.
fn file_of(url: &[u8]) -> Cow<'_, [u8]> {
    let Some(rest) = url.strip_prefix(b"file://") else {
        let is_url = memchr::memmem::find(url, b"://").is_some();
        return if is_url {
            percent_decode(url).into()
        } else {
            url.into()
        };
    };
    let rest = &rest[..memchr::memchr2(b'?', b'#', rest).unwrap_or(rest.len())];
    let path = Cow::from(percent_decode(rest));
    match &path[..] {
        [b'/', drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => path[1..].to_vec().into(),
        [b'/', ..] | [_, b':', ..] => path,
        _ if path.starts_with(b"localhost/") => path[b"localhost".len()..].to_vec().into(),
        // A file on another machine has the path of a Windows share.
        _ => [b"//", &path[..]].concat().into(),
    }
}
