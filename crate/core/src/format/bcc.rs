//! Stacks as BCC's `profile`, `offcputime` and `stackcount` print them: names, the process, and the count.
//!
//! Only the first line tells that the counts are microseconds. The text has no load addresses, so a frame
//! without a name cannot be given one later.

use super::listing::{FrameText, Listing, indent, integer};
use super::{Detection, Input};
use crate::base::bytes::{split_first, split_last};
use crate::base::encoding::decode;
use crate::base::problem::Result;
use crate::input::{Head, Line};
use crate::profile::{Certainty, ContextId, Metric, Profile};

/// Judges whether `head` starts the stacks of one of BCC's tools.
pub fn detect(head: &Head) -> Detection {
    if !head.is_text() {
        return Detection::No;
    }
    let lines = head.lines().filter(|line| !line.is_empty());
    let has_heading = lines.clone().any(|line| heading(line).is_some());
    // `stackcount` names the process only when it is asked to.
    let ends_stack = |line: &[u8]| process(line).is_some() || (has_heading && indent(line) > 0);
    let is_count = |line: &[u8]| integer(line.trim_ascii_start()).is_some();
    let mut pairs = lines.clone().zip(lines.skip(1));
    let has_stack = pairs.any(|(first, second)| ends_stack(first) && is_count(second));
    Detection::of(has_stack, || {
        head.share_of(
            |line| indent(line) > 0,
            |line| heading(line).is_some() || is_remark(line),
        ) >= 0.9
    })
}

/// Reads BCC's stacks. The process of each is its thread.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut reader = Reader {
        listing: Listing::new([])?,
        metric: Metric::samples(),
        context: ContextId::NONE,
    };
    input.lines().for_each(|line| reader.line(line))?;
    reader.listing.finish("BCC")
}

struct Reader {
    listing: Listing,
    /// What the counts are, as the latest heading has it.
    metric: Metric,
    /// The process of the present stack.
    context: ContextId,
}

impl Reader {
    fn line(&mut self, line: &Line) -> Result<()> {
        let text = line.text.trim_ascii_start();
        // `--` parts the kernel's frames from the program's.
        if matches!(text, b"" | b"--") || is_remark(text) {
            return Ok(());
        }
        if let Some(metric) = heading(text) {
            self.listing.abandon();
            self.metric = metric;
        } else if let Some(count) = integer(text) {
            let builder = &mut self.listing.builder;
            let metric = match builder.profile.metric_named(&self.metric.name) {
                Some(metric) => metric,
                None => builder.add_metric(self.metric.clone())?,
            };
            let context = std::mem::replace(&mut self.context, ContextId::NONE);
            self.listing.end(context, &[(metric, count)])?;
        } else if let Some(label) = process(text).or_else(|| counted_process(text)) {
            self.context = self.listing.builder.thread(&label);
        } else if text.starts_with(b"waker: ") || text.starts_with(b"target: ") {
            let problem = line.problem("these stacks join a thread to the one that woke it");
            return Err(problem.remedy("Run the tool again with -f, which prints them as folded stacks."));
        } else if indent(line.text) > 0 {
            self.listing
                .push(line, FrameText::of_bpf_tool(bare_frame(text)))?;
        } else {
            self.listing.skip(line);
        }
        Ok(())
    }
}

/// What the counts are, if `line` is the one with which a tool starts.
fn heading(line: &[u8]) -> Option<Metric> {
    let text = line.trim_ascii_start();
    let has = |words| split_first(text, words).is_some();
    if text.starts_with(b"Tracing off-CPU time (us)") {
        Some(Metric::new("off-cpu", "microseconds", Certainty::Unknown))
    } else if text.starts_with(b"Sampling at ") || text.starts_with(b"Sampling every ") {
        has(" stack").then(Metric::samples)
    } else {
        (text.starts_with(b"Tracing ") && has(" functions for \"")).then(Metric::samples)
    }
}

/// The thread's label in `-    NAME (PID)`.
fn process(line: &[u8]) -> Option<String> {
    let label = line.trim_ascii_start().strip_prefix(b"-  ")?.trim_ascii_start();
    let (_, id) = split_last(label.strip_suffix(b")")?, "(")?;
    integer(id).map(|_| decode(label).into())
}

/// The thread's label in `NAME [PID]`, as `stackcount` prints it.
fn counted_process(text: &[u8]) -> Option<String> {
    let (name, id) = split_last(text.strip_suffix(b"]")?, " [")?;
    Some(format!("{} ({})", decode(name), integer(id)?))
}

/// Takes off the `#3` that `offcputime -v` puts before a frame, and the `b'...'` that some versions of the tools
/// leave around a name under Python 3.
fn bare_frame(text: &[u8]) -> &[u8] {
    if let [b'b', b'\'', name @ .., b'\''] = text {
        return name;
    }
    match text.strip_prefix(b"#").and_then(|rest| split_first(rest, " ")) {
        Some((number, rest)) if integer(number).is_some() => rest.trim_ascii_start(),
        _ => text,
    }
}

/// Whether `line` is one that a tool or the terminal prints around the stacks.
fn is_remark(line: &[u8]) -> bool {
    matches!(line, b"^C" | b"Detaching...")
}

#[cfg(test)]
mod tests {
    use crate::format::testing::{assert_reads, read_text, thread_labels, try_read};

    #[test]
    fn names_a_process_and_a_count_make_a_stack() {
        for (case, text, stacks, notice) in [
            (
                "the process and the delimiter are no frames",
                "    vfs_read\n    --\n    main\n    -     app (7)\n        3\n",
                vec!["main;vfs_read 3"],
                "",
            ),
            (
                "addresses, offsets and modules are no part of a name",
                "    #0  0x7f12 f+0x9 (/bin/app+0x12)\n    -     app (7)\n        3\n",
                vec!["f 3"],
                "",
            ),
            (
                "nor are Python's quotes",
                "    b'f'\n    -     app (7)\n        3\n",
                vec!["f 3"],
                "",
            ),
            (
                "stackcount need not name the process",
                "Tracing 1 functions for \"f\"...\n^C\n  f\n  main\n    3\n\n  f\n    app [7]\n    4\n",
                vec!["f 4", "main;f 3"],
                "",
            ),
            (
                "a warning is shown",
                "    f\n    -     app (7)\n        3\n\nWARNING: 2 stack traces could not be displayed.\n",
                vec!["f 3"],
                "2 stack traces could not be displayed",
            ),
            (
                "a cut stack is left out",
                "    f\n    -     app (7)\n        3\n\n    g\n",
                vec!["f 3"],
                "no count",
            ),
        ] {
            assert_reads(case, text, &stacks, notice);
        }
    }

    #[test]
    fn time_off_the_processor_is_no_count_of_samples() {
        let profile = read_text("Tracing off-CPU time (us) of all threads\n  f\n  -    my app (7)\n   900\n");
        assert_eq!(profile.metrics.len(), 1);
        assert_eq!(profile.metrics[0].unit, "microseconds");
        assert_eq!(thread_labels(&profile), ["my app (7)"]);
    }

    #[test]
    fn stacks_with_a_waker_are_refused() {
        let text = "Tracing off-CPU time (us)\n  waker:   db 8\n  f\n  target:   app 7\n   900\n";
        assert!(try_read(text).unwrap_err().to_string().contains("with -f"));
    }
}
