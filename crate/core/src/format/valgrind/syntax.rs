//! The kinds of lines in Valgrind's files, and which of the two dialects they add up to.

use crate::input::Head;

/// Valgrind's name for a file, function or object that it does not know.
pub const UNKNOWN: &str = "???";
/// The comment that comes before a `calls=` line of ours whose count is only a stand-in.
pub const UNCOUNTED: &str = "# uncounted";
/// The comment with which Callgrind begins its files.
pub const CALLGRIND_MARK: &str = "# callgrind format";

/// Which of the two tools' formats a file is in.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Cachegrind,
    Callgrind,
}

/// What a line is, going by its start.
pub enum Syntax<'a> {
    /// A line of the form `key: value`.
    Header(&'a [u8], &'a [u8]),
    /// A line of the form `key=value`.
    Setting(&'a [u8], &'a [u8]),
    Row,
    /// A blank line, a comment, or the rule between Xdebug's appended runs.
    Ignored,
    Other,
}

impl<'a> Syntax<'a> {
    pub fn of(line: &'a [u8]) -> Self {
        let key = line
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte))
            .count();
        match (line.first(), line.split_at(key)) {
            (None | Some(b'#'), _) => Self::Ignored,
            _ if line.starts_with(b"==== NEW PROFILING FILE") => Self::Ignored,
            (Some(b'0'..=b'9' | b'+' | b'-' | b'*'), _) => Self::Row,
            (_, (key, [b':', value @ ..])) => Self::Header(key, value.trim_ascii_start()),
            (_, (key, [b'=', value @ ..])) => Self::Setting(key, value),
            _ => Self::Other,
        }
    }

    /// Whether Cachegrind would never write such a line.
    pub fn is_callgrind_only(&self) -> bool {
        matches!(
            self,
            Self::Header(b"version" | b"creator" | b"pid" | b"part" | b"thread", _)
                | Self::Header(b"positions" | b"event" | b"totals", _)
                | Self::Setting(b"ob" | b"cfn" | b"calls", _)
        )
    }
}

/// The dialect of the file that `head` starts, if it is a profile in either.
pub fn dialect(head: &Head) -> Option<Dialect> {
    // More text than this before the header is a document or a program that quotes a profile.
    const LINES_AROUND: usize = 200;
    let mut has_events = false;
    let mut has_command = false;
    let mut has_names = false;
    let mut is_callgrind = false;
    let mut others = 0;
    for line in head.lines().map(<[u8]>::trim_ascii_start).take(2000) {
        let syntax = Syntax::of(line);
        is_callgrind |= syntax.is_callgrind_only() || line == CALLGRIND_MARK.as_bytes();
        match syntax {
            Syntax::Header(b"events", _) => has_events |= others < LINES_AROUND,
            Syntax::Header(b"cmd", _) => has_command |= others < LINES_AROUND,
            Syntax::Setting(b"fn", _) => has_names = true,
            Syntax::Header(b"desc" | b"summary", _) | Syntax::Ignored => {}
            _ if syntax.is_callgrind_only() => {}
            _ => others += 1,
        }
    }
    let is_header_only = others == 0 && (has_events || (has_command && is_callgrind));
    let is_profile = head.is_text() && (is_header_only || (has_names && (has_events || has_command)));
    is_profile.then_some(if has_command && !is_callgrind {
        Dialect::Cachegrind
    } else {
        Dialect::Callgrind
    })
}

/// Whether the file is a profile from end to end: no document that quotes one, and no settings file
/// whose only key is `events`.
pub fn is_whole(head: &Head) -> bool {
    let lines = || head.lines().map(|line| Syntax::of(line.trim_ascii_start()));
    let is_telling = |syntax| {
        matches!(
            syntax,
            Syntax::Setting(b"fn", _) | Syntax::Header(b"cmd" | b"creator", _)
        )
    };
    let is_data = |line: &[u8]| !matches!(Syntax::of(line.trim_ascii_start()), Syntax::Other);
    lines().any(is_telling) && head.share_of(is_data, |_| false) >= 0.8
}
