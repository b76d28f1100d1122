//! A map whose keys hold stacks, as bpftrace prints it: `@[`, the frames, and `]: COUNT`.
//!
//! The text does not tell whether a value is a count or a sum, nor of what. It has no load addresses, so a
//! frame without a name cannot be given one later.

use super::listing::{FrameText, Listing, indent, integer};
use super::{Detection, Input};
use crate::base::bytes::{split_first, split_last};
use crate::base::encoding::decode;
use crate::base::problem::{Problem, Result};
use crate::input::{Head, Line};
use crate::profile::{Certainty, ContextId, Metric, Profile};

/// How the names begin of the functions by which Linux is entered, on x86-64 and AArch64.
const KERNEL_ENTRIES: [&str; 6] = [
    "entry_SYS",
    "asm_exc_",
    "asm_sysvec_",
    "asm_common_",
    "el0t_",
    "el0_sync",
];

/// Judges whether `head` starts bpftrace's maps of stacks.
pub fn detect(head: &Head) -> Detection {
    let opens = |line: &[u8]| map_and_key(line).is_some_and(|(_, key)| matches!(key, [] | [.., b',']));
    let closes = |line: &[u8]| continues_key(line) && split_last(line, "]:").is_some();
    let mut after_opening = head.lines().skip_while(|line| !opens(line));
    Detection::of(head.is_text() && after_opening.any(closes), || {
        let is_data = |line: &[u8]| indent(line) > 0 || map_and_key(line).is_some() || continues_key(line);
        head.share_of(is_data, is_remark) >= 0.9
    })
}

/// Reads each map of stacks as a metric. What a key holds beside its stacks, such as `comm`, labels the thread.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut reader = Reader {
        listing: Listing::new([])?,
        entry: None,
        last_values: Vec::new(),
        without_number: None,
    };
    input.lines().for_each(|line| reader.line(line))?;
    match reader.without_number {
        Some(problem) if reader.listing.builder.profile.samples.is_empty() => return Err(problem),
        Some(problem) => reader.listing.builder.notice(problem),
        None => {}
    }
    reader.listing.finish("bpftrace")
}

struct Reader {
    listing: Listing,
    /// The entry whose key has begun and not ended.
    entry: Option<Entry>,
    /// For each metric, the value of its map's latest entry.
    last_values: Vec<i128>,
    /// What to say of the first stack whose value is no number.
    without_number: Option<Problem>,
}

/// One entry of a map, as far as it has been read.
#[derive(Default)]
struct Entry {
    map: String,
    /// The parts of the key that are no stacks.
    parts: Vec<String>,
    /// How many frames the key had before its last stack.
    earlier_frames: usize,
    /// The latest frame is one by which the kernel is entered.
    ends_in_kernel_entry: bool,
}

impl Reader {
    fn line(&mut self, line: &Line) -> Result<()> {
        let text = line.text.trim_ascii_start();
        if text.is_empty() {
            return Ok(());
        }
        if let Some((map, key)) = map_and_key(text) {
            self.listing.abandon();
            self.entry = None;
            if split_last(key, "]:").is_some_and(|(whole_key, _)| !has_empty_stack(whole_key)) {
                self.listing.skip(line);
                return Ok(());
            }
            let entry = Entry {
                map: decode(map).into(),
                ..Entry::default()
            };
            return self.key_text(line, entry, key);
        }
        match self.entry.take() {
            Some(entry) if continues_key(text) => return self.key_text(line, entry, text),
            Some(mut entry) => {
                let frame = FrameText::of_bpf_tool(text);
                let is_named = |start: &&str| frame.name.starts_with(start.as_bytes());
                entry.ends_in_kernel_entry = KERNEL_ENTRIES.iter().any(is_named);
                self.entry = Some(entry);
                self.listing.push(line, frame)?;
            }
            None if is_remark(text) => {}
            None => self.listing.skip(line),
        }
        Ok(())
    }

    /// Reads what stands before, between or after the stacks of a key, and the value if the key ends there.
    fn key_text(&mut self, line: &Line, mut entry: Entry, text: &[u8]) -> Result<()> {
        if std::mem::take(&mut entry.ends_in_kernel_entry) {
            // In `@[ustack, kstack]` the callers come first.
            self.listing.move_outward(entry.earlier_frames);
        }
        entry.earlier_frames = self.listing.depth();
        let ending = split_last(text, "]:");
        let parts = ending.map_or(text, |(key, _)| key).split(|&byte| byte == b',');
        let parts = parts.map(<[u8]>::trim_ascii).filter(|part| !part.is_empty());
        entry.parts.extend(parts.map(|part| decode(part).into()));
        let Some((_, value)) = ending else {
            self.entry = Some(entry);
            return Ok(());
        };
        let Some(value) = integer(value.trim_ascii_start()) else {
            self.listing.abandon();
            self.without_number.get_or_insert_with(|| {
                line.problem(format!(
                    "the values of the map @{} are no single numbers",
                    entry.map
                ))
                .remedy("Fill the map with count() or sum(), in place of hist() or stats().")
            });
            return Ok(());
        };
        if self.listing.depth() == 0 {
            return self.listing.end(ContextId::NONE, &[(0, value)]);
        }
        let metric = self.metric(&entry.map, value)?;
        let context = self.listing.builder.thread(&entry.parts.join(", "));
        self.listing.end(context, &[(metric, value)])
    }

    /// The metric of `map`, whose next entry has `value`.
    fn metric(&mut self, map: &str, value: i128) -> Result<usize> {
        let builder = &mut self.listing.builder;
        let metric = match map {
            "" => Metric::samples(),
            _ => Metric::new(map, "count", Certainty::Unknown),
        };
        let Some(index) = builder.profile.metric_named(&metric.name) else {
            self.last_values.push(value);
            return builder.add_metric(metric);
        };
        // bpftrace prints a map in the order of its values.
        if value < std::mem::replace(&mut self.last_values[index], value) {
            let what =
                format!("the map @{map} seems to be printed more than once, and all of it was added up");
            let remedy = "Unless the script clears the map after each print(), keep only the last printing.";
            builder.notice(Problem::new(what).remedy(remedy));
        }
        Ok(index)
    }
}

/// Splits `@NAME[REST` into the name, which may be empty, and the rest.
fn map_and_key(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (name, rest) = split_first(line.trim_ascii_start().strip_prefix(b"@")?, "[")?;
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    name.iter().all(is_in_name).then_some((name, rest))
}

fn continues_key(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b',' | b']', ..])
}

fn has_empty_stack(key: &[u8]) -> bool {
    key.split(|&byte| byte == b',')
        .any(|part| part.trim_ascii().is_empty())
}

/// Whether `line` is one that bpftrace or the terminal prints around the maps.
fn is_remark(line: &[u8]) -> bool {
    line.starts_with(b"Attaching ") || line.starts_with(b"Attached ") || line == b"^C"
}

#[cfg(test)]
mod tests {
    use crate::format::testing::{assert_reads, leaf_place, read_text, thread_labels, try_read};

    #[test]
    fn an_entry_of_a_map_is_a_stack() {
        for (case, text, stacks, notice) in [
            (
                "offsets go, so stacks add up",
                "Attaching 1 probe...\n@[\n  f+1\n  main+2\n]: 3\n@[\n  f+9\n  main+2\n]: 4\n",
                vec!["main;f 7"],
                "",
            ),
            (
                "the kernel's stack comes first",
                "@[\n  read+1\n  entry_SYSCALL_64+2\n,\n  main+3\n, app]: 3\n",
                vec!["main;entry_SYSCALL_64;read 3"],
                "",
            ),
            (
                "or second",
                "@[\n  main+3\n,\n  read+1\n  entry_SYSCALL_64+2\n]: 3\n",
                vec!["main;entry_SYSCALL_64;read 3"],
                "",
            ),
            (
                "an empty stack is not counted",
                "@[\n  f+1\n, app]: 3\n@[, app]: 9\n",
                vec!["f 3"],
                "add up to 9",
            ),
            (
                "a map without stacks is skipped",
                "@[\n  f+1\n]: 3\n@reads[app]: 9\n",
                vec!["f 3"],
                "line 4: @reads[app]",
            ),
            (
                "a cut stack is left out",
                "@[\n  f+1\n]: 3\n@[\n  g+1\n",
                vec!["f 3"],
                "no count",
            ),
            (
                "values that fall begin another printing",
                "@[\n  f+1\n]: 3\n@[\n  f+1\n]: 2\n",
                vec!["f 5"],
                "more than once",
            ),
        ] {
            assert_reads(case, text, &stacks, notice);
        }
    }

    #[test]
    fn a_frame_gives_its_name_and_place() {
        for (frame, expected) in [
            ("V::operator+(V const&)+12", "V::operator+(V const&) at :0 in "),
            ("0x7f12", "0x7f12 at :0 in "),
            (
                "55d0 f+4 (/opt/my app (deleted))",
                "f at :0 in /opt/my app (deleted)",
            ),
            ("7f12 0x7f12 ([unknown])", "0x7f12 at :0 in "),
            ("ffffffff81000010 schedule+4", "schedule at :0 in "),
            ("memcpy@plt+4", "memcpy@plt at :0 in "),
            ("f+4@/src/f.c:7", "f at /src/f.c:7 in "),
        ] {
            assert_eq!(
                leaf_place(&read_text(&format!("@[\n\t{frame}\n]: 1\n"))),
                expected
            );
        }
    }

    #[test]
    fn each_map_is_a_metric_and_the_rest_of_a_key_is_a_thread() {
        let profile = read_text("@[app, 7,\n  f+1\n]: 3\n@bytes[\n  f+1\n, db]: 4096\n");
        assert_eq!(thread_labels(&profile), ["app, 7", "db"]);
        assert_eq!(profile.total(profile.metric_named("samples").unwrap()), 3);
        assert_eq!(profile.total(profile.metric_named("bytes").unwrap()), 4096);
    }

    #[test]
    fn a_histogram_is_refused() {
        let problem = try_read("@us[\n  f+1\n]:\n[2, 4)   3 |@@@|\n").unwrap_err();
        assert!(problem.to_string().contains("hist()"), "{problem}");
    }
}
