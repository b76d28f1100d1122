//! Ways to look for a kind's marks near the start of a file.

use std::ops::Deref;

use crate::input::Head;

/// A tool's progress, a prompt or the top of a web page may come before a report's heading.
const EARLY_LINES: usize = 40;
/// No heading is longer than this.
const HEADING_BYTES: usize = 2_000;

/// A head with its first lines, which many marks look through.
pub struct Start<'a> {
    head: &'a Head<'a>,
    /// The lines that could be a heading, without their indentation. A file that is no text has none.
    early_lines: Vec<&'a [u8]>,
}

impl<'a> Start<'a> {
    /// Finds the first lines of `head`.
    pub fn of(head: &'a Head<'a>) -> Self {
        let lines = head.is_text().then(|| head.lines()).into_iter().flatten();
        let lines = lines
            .map(<[u8]>::trim_ascii_start)
            .filter(|line| !line.is_empty());
        let early_lines = lines
            .take(EARLY_LINES)
            .filter(|line| line.len() <= HEADING_BYTES)
            .collect();
        Self { head, early_lines }
    }
}

impl<'a> Deref for Start<'a> {
    type Target = Head<'a>;

    fn deref(&self) -> &Head<'a> {
        self.head
    }
}

/// Whether `is_mark` accepts one of the first lines. Further down, a mark is more likely to be a quotation.
pub fn has_early_line(start: &Start, is_mark: fn(&[u8]) -> bool) -> bool {
    start.early_lines.iter().any(|line| is_mark(line))
}

pub fn holds(line: &[u8], words: &str) -> bool {
    memchr::memmem::find(line, words.as_bytes()).is_some()
}

pub fn holds_all(text: &[u8], marks: &[&str]) -> bool {
    marks.iter().all(|words| holds(text, words))
}

/// Whether `head` is mostly the frames of macOS's `sample`, which people paste without its heading.
pub fn is_tree_of_sample(head: &Head) -> bool {
    // `+ 825 main  (in app) + 41  [0x10384b549]`, perhaps with a file and a line after it.
    let is_frame = |line: &[u8]| holds_all(line, &[" (in ", " [0x"]) && !ends_in_count(line);
    head.is_text() && head.contains(" (in ") && head.share_of(is_frame, |_| false) >= 0.5
}

/// Whether `line` ends as folded stacks do.
fn ends_in_count(line: &[u8]) -> bool {
    let last_word = line.rsplit(|&byte| byte == b' ').next();
    last_word.is_some_and(|word| word.iter().all(u8::is_ascii_digit))
}

/// Whether `head` is protobuf's field 1 over and over. A pprof profile may begin so, but only with short ones.
pub fn is_list_of_packets(head: &Head) -> bool {
    const FIELD_1: u8 = 0x0a;
    const LONGEST_SAMPLE_TYPE: usize = 22;
    let mut rest = head.bytes;
    let mut packets = 0;
    let mut longest = 0;
    while let Some(&tag) = rest.split_off_first() {
        if tag != FIELD_1 {
            return false;
        }
        let length = prost::decode_length_delimiter(&mut rest).ok();
        match length.and_then(|length| rest.split_off(..length)) {
            Some(packet) => longest = packet.len().max(longest),
            None if head.whole => return false,
            None => break,
        }
        packets += 1;
    }
    packets >= 2 && longest > LONGEST_SAMPLE_TYPE
}

/// Whether `head` starts a pickle, which Python 2 wrote as text.
pub fn is_pickle(head: &Head) -> bool {
    matches!(head.bytes, [0x80, 2..=5, ..] | [b'(', b'd' | b'l', b'p', ..])
}
