//! An aggregation of stacks as DTrace prints it: frames such as ``libc.so.1`write+0xbc``, then the count.
//!
//! The text does not tell what was aggregated, so a sum is taken for a count of samples. It has no load
//! addresses, so a frame without a name cannot be given one later.

use super::listing::{FrameText, Listing, indent, integer, is_hex_number};
use super::{Detection, Input};
use crate::base::bytes::{split_first, split_last};
use crate::base::encoding::decode;
use crate::base::problem::Result;
use crate::input::{HEAD_BYTES, Head, Line};
use crate::profile::{ContextId, Metric, Profile};

/// How far DTrace indents a frame, unless it is told otherwise.
const FRAME_INDENT: usize = 14;

/// Judges whether `head` starts DTrace's stacks.
pub fn detect(head: &Head) -> Detection {
    if !head.is_text() {
        return Detection::No;
    }
    let lines = head.lines().filter(|line| !line.is_empty());
    let ends_stack = |line: &[u8]| key_and_count(line.trim_ascii_start()).is_some() || is_distribution(line);
    let mut pairs = lines.clone().zip(lines.clone().skip(1));
    let has_stack = pairs.any(|(first, second)| is_frame(first) && ends_stack(second));
    let shows_its_origin = |line: &[u8]| is_remark(line) || (is_frame(line) && line.contains(&b'`'));
    Detection::of(has_stack && lines.clone().any(shows_its_origin), || {
        let is_data = |line: &[u8]| is_frame(line) || ends_stack(line) || indent(line) >= FRAME_INDENT;
        head.share_of(is_data, is_remark) >= 0.6
    })
}

/// Reads DTrace's stacks. The words that a key has beside its stacks, such as `execname`, label the thread.
pub fn read(input: &mut Input) -> Result<Profile> {
    let head = Head::new(input.stream.peek(HEAD_BYTES)?, HEAD_BYTES);
    let first_frame = head.lines().find(|line| is_frame(line));
    let mut reader = Reader {
        listing: Listing::new([Metric::samples()])?,
        frame_indent: first_frame.map_or(FRAME_INDENT, indent).max(1),
        key: Vec::new(),
        lone_number: None,
    };
    input.lines().for_each(|line| reader.line(line))?;
    reader.end_empty_stack()?;
    reader.listing.finish("DTrace")
}

struct Reader {
    listing: Listing,
    /// A line that is indented this far is a frame whatever it says, as those of `jstack()` are.
    frame_indent: usize,
    /// The words of the present key, apart from its stacks.
    key: Vec<u8>,
    /// A number with no frames above it. It is part of a key if a frame comes next, and else the count of an
    /// empty stack.
    lone_number: Option<i128>,
}

impl Reader {
    fn line(&mut self, line: &Line) -> Result<()> {
        let text = line.text.trim_ascii_start();
        if text.is_empty() {
            // A blank line also parts the kernel's frames from the program's, so it ends no other stack.
            return self.end_empty_stack();
        }
        if is_remark(text) {
            return Ok(());
        }
        if is_distribution(text) && self.listing.depth() > 0 {
            let problem = line.problem("this stack has a distribution in place of a count");
            return Err(problem.remedy("Aggregate with count() or sum() in place of quantize()."));
        }
        if let Some((key, count)) = key_and_count(text) {
            self.end_empty_stack()?;
            self.add_to_key(key);
            if self.listing.depth() > 0 {
                return self.end_stack(count);
            }
            self.lone_number = Some(count);
            return Ok(());
        }
        let starts_with_id = split_first(text, " ").is_some_and(|(word, _)| integer(word).is_some());
        if is_frame(text) || (indent(line.text) >= self.frame_indent && !starts_with_id) {
            if let Some(number) = self.lone_number.take() {
                self.add_to_key(number.to_string().as_bytes());
            }
            return self.listing.push(line, frame(text));
        }
        self.end_empty_stack()?;
        if indent(line.text) == 0 {
            self.listing.skip(line);
        } else {
            self.add_to_key(text);
        }
        Ok(())
    }

    fn add_to_key(&mut self, text: &[u8]) {
        for word in text
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
        {
            self.key.extend_from_slice(word);
            self.key.push(b' ');
        }
    }

    fn end_empty_stack(&mut self) -> Result<()> {
        self.lone_number
            .take()
            .map_or(Ok(()), |count| self.end_stack(count))
    }

    fn end_stack(&mut self, count: i128) -> Result<()> {
        let context = match self.listing.depth() {
            0 => ContextId::NONE,
            _ => self.listing.builder.thread(&decode(self.key.trim_ascii_end())),
        };
        self.key.clear();
        self.listing.end(context, &[(0, count)])
    }
}

fn frame(text: &[u8]) -> FrameText<'_> {
    match split_first(text, "`") {
        Some((module, name @ [_, ..])) => FrameText {
            module,
            ..FrameText::with_offset(name)
        },
        _ => FrameText::with_offset(text),
    }
}

/// Whether `line` is a frame by its looks alone. Folded stacks keep DTrace's names, but end in a count.
fn is_frame(line: &[u8]) -> bool {
    let text = line.trim_ascii_start();
    let Some((module, name)) = split_first(text, "`") else {
        return is_hex_number(text);
    };
    let last_word = name.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    !module.is_empty()
        && !module.contains(&b' ')
        && !name.is_empty()
        && !name.contains(&b'`')
        && integer(last_word).is_none()
}

/// Splits the line that ends a stack into the rest of the key, which is mostly empty, and the count.
fn key_and_count(text: &[u8]) -> Option<(&[u8], i128)> {
    let (key, count) = split_last(text, "  ").unwrap_or((&[], text));
    Some((key, integer(count)?))
}

fn is_distribution(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"value ") && split_first(line, "-- Distribution --").is_some()
}

/// Whether `line` is one that DTrace prints as it starts, or when a probe fires.
fn is_remark(line: &[u8]) -> bool {
    let text = line.trim_ascii_start();
    if text.starts_with(b"dtrace: ") {
        // Its other messages tell of drops and errors, which the user must see.
        return split_first(text, " matched ").is_some() || text.ends_with(b" has exited");
    }
    let mut words = text
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty());
    match std::array::from_fn(|_| words.next()) {
        [Some(b"CPU"), Some(b"ID"), Some(b"FUNCTION:NAME"), None] => true,
        [Some(cpu), Some(id), Some(probe), None] => {
            integer(cpu).is_some() && integer(id).is_some() && probe.contains(&b':')
        }
        _ => text == b"^C",
    }
}

#[cfg(test)]
mod tests {
    use crate::format::testing::{assert_reads, leaf_place, read_text, thread_labels, try_read};

    #[test]
    fn frames_and_a_count_make_a_stack() {
        for (case, text, stacks, notice) in [
            (
                "offsets go, so stacks add up",
                "  a`f+0x1\n  a`main+0x2\n  3\n\n  a`f+0x8\n  a`main+0x2\n  4\n",
                vec!["main;f 7"],
                "",
            ),
            (
                "a blank line parts the kernel from the program",
                "  unix`trap+0x1\n\n  a`main\n  3\n",
                vec!["main;trap 3"],
                "",
            ),
            (
                "names are kept whole",
                "  a`V::operator+(V const&)+0x1\n  java/lang/Thread.run()V\n  0x10f\n  a`0x2f\n  3\n",
                vec!["0x2f;0x10f;java/lang/Thread.run()V;V::operator+(V const&) 3"],
                "",
            ),
            (
                "an empty stack is not counted",
                "  9\n\n  a`f\n  3\n",
                vec!["f 3"],
                "add up to 9",
            ),
            (
                "a cut stack is left out",
                "  a`f\n  3\n\n  a`g\n",
                vec!["f 3"],
                "4: the stack that begins here has no count",
            ),
            (
                "drops are shown",
                "dtrace: 12 aggregation drops on CPU 0\n  a`f\n  3\n",
                vec!["f 3"],
                "12 aggregation drops",
            ),
            (
                "folded stacks with DTrace's names stay folded",
                "a`main;a`f 3\n 7\n",
                vec!["a`main;a`f 3"],
                "",
            ),
        ] {
            assert_reads(case, text, &stacks, notice);
        }
    }

    #[test]
    fn the_rest_of_a_key_labels_the_thread() {
        for (text, label) in [
            ("  oven\n      a`f+0x1\n        3\n", "oven"),
            ("       41\n      a`f+0x1\n        3\n", "41"),
            ("       41  oven\n      a`f+0x1\n        3\n", "41 oven"),
            ("      a`f+0x1\n  oven          3\n", "oven"),
        ] {
            let profile = read_text(text);
            assert_eq!(thread_labels(&profile), [label]);
            assert_eq!(leaf_place(&profile), "f at :0 in a");
            assert_eq!(profile.total(0), 3);
        }
    }

    #[test]
    fn a_distribution_is_refused() {
        let text = "  a`f\n  value  ----- Distribution ----- count\n  8 |@@   2\n";
        assert!(try_read(text).unwrap_err().to_string().contains("quantize()"));
    }
}
