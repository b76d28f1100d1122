//! Folded stacks: `main;parse;lex 12`, one stack a line.
//!
//! The format has names and counts only: no threads, files or units, and no signature.

use super::cutter::{Cutter, Part};
use super::{Input, Output, has_lines, no_samples};
use crate::base::escape::one_line;
use crate::base::limits::{DECIMALS, STACK_DEPTH, check_depth};
use crate::base::problem::{Place, Problem, Result};
use crate::format::Detection;
use crate::input::decimal::{Decimal, rounding_notice};
use crate::input::paste::{Prose, has_callee, is_wrapping, without_margin};
use crate::input::{HEAD_BYTES, Head, Skipped};
use crate::profile::{
    Builder, Certainty, Column, ContextId, Lookup, Metric, Profile, StackId, StringId, Tree,
};

/// The comment that is written in place of no stacks, since an empty file is what a failed run leaves.
const NO_STACKS: &[u8] = b"# profscope: this profile has no samples";

/// Cuts folded stacks into parts at any line's end.
pub const CUTTER: Cutter = Cutter {
    cut: |text| Some(memchr::memchr(b'\n', text)? + 1),
    read: |input| {
        Ok(Some(Part {
            profile: read(input)?,
            ..Part::default()
        }))
    },
};

/// Judges whether `head` starts folded stacks, by the share of its lines that end in a count.
pub fn detect(head: &Head) -> Detection {
    if !head.is_text() {
        return Detection::No;
    }
    if head.whole && head.bytes.trim_ascii() == NO_STACKS {
        return Detection::Sure;
    }
    let mut stacks = 0;
    let mut with_callees = 0;
    let mut others = 0;
    for line in head.all_lines().map(unquoted).filter(|line| !is_ignored(line)) {
        match split_count(line) {
            None if is_wrapping(line) => {}
            Some(([], _)) => {}
            Some((names, _)) if could_be_names(names) => {
                stacks += 1;
                with_callees += usize::from(has_callee(names));
            }
            _ => others += 1,
        }
    }
    // `port 7100` is a stack too, so nearly all lines must read, and most must have a call in them.
    Detection::of(stacks > 0 && stacks >= others, || {
        stacks >= others * 9 && with_callees * 2 > stacks
    })
}

/// Whether `names` could be a stack. Code, settings and tables also end their lines in numbers: `#define N
/// 4`, `jobs = 8`, `1 2 3`.
fn could_be_names(names: &[u8]) -> bool {
    let is_data = |byte: &u8| byte.is_ascii_digit() || b" \t.,;:+-eE|/".contains(byte);
    let is_lone_name = || {
        let ends_in_operator = names.last().is_some_and(|byte| b"=:,+-*/|<".contains(byte));
        !matches!(names[0], b'#' | b' ' | b'\t' | b'/' | b'"')
            && !names.contains(&b'\t')
            && memchr::memmem::find(names, b"  ").is_none()
            && memchr::memmem::find(names, b" = ").is_none()
            && (!ends_in_operator || names.starts_with(b"operator"))
    };
    !names.iter().all(is_data) && (has_callee(names) || is_lone_name())
}

/// Reads folded stacks. If every line has two counts, they become the metrics `before` and `after`.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = Builder::with_metrics([Metric::samples()])?;
    // While every line has ended in two numbers, the first may be a count or the end of a name.
    let mut undecided = Some(Vec::<TwoCounts>::new());
    let mut understood = 0;
    let mut skipped = Skipped::default();
    let mut rounded = false;
    let had_margin = has_margin(&Head::new(input.stream.peek(HEAD_BYTES)?, HEAD_BYTES));
    let mut is_meant_to_be_empty = false;
    let mut prose = Prose::default();
    let mut last = LastCallers::default();
    input.lines().keeping(is_stack).for_each(|line| {
        let text = if had_margin {
            unquoted(line.text)
        } else {
            line.text
        };
        if is_ignored(text) {
            is_meant_to_be_empty |= text == NO_STACKS;
            return Ok(());
        }
        let Some((names, count)) = split_count(text.trim_ascii_start()) else {
            skipped.add(line);
            return Ok(());
        };
        understood += 1;
        rounded |= count.rounded;
        if names.len() > STACK_DEPTH {
            check_depth(memchr::memchr_iter(b';', names).count())
                .map_err(|it| it.at(Place::Line(line.number)))?;
        }
        let (callers, leaf) = last.callers_and_leaf(&mut builder, names);
        prose.see(line.number, text, callers.is_none().then_some(leaf));
        let first_count = undecided.as_ref().and_then(|_| split_count(leaf));
        match (&mut undecided, first_count) {
            (Some(waiting), Some((name, before))) if names.len() > leaf.len() || !name.is_empty() => {
                waiting.push(TwoCounts {
                    callers,
                    leaf: leaf.into(),
                    name_length: name.len(),
                    before,
                    after: count,
                });
                return Ok(());
            }
            _ if names.is_empty() => return Ok(()),
            _ => {}
        }
        for earlier in undecided.take().into_iter().flatten() {
            add(&mut builder, earlier.callers, &earlier.leaf, &[earlier.after])?;
        }
        add(&mut builder, callers, leaf, &[count])
    })?;
    if let Some(differential) = undecided.filter(|lines| !lines.is_empty()) {
        builder.profile.metrics[0].name = "before".into();
        builder.profile.default_metric = builder.add_metric(Metric {
            name: "after".into(),
            ..Metric::samples()
        })?;
        for line in differential {
            add(
                &mut builder,
                line.callers,
                &line.leaf[..line.name_length],
                &[line.before, line.after],
            )?;
        }
    }
    skipped.refuse_if_most(understood, "folded stacks")?;
    prose.report(!skipped.is_empty(), &mut builder);
    skipped.report(understood, &mut builder);
    if had_margin {
        builder.notice(Problem::new(
            "line numbers or quote marks in front of the stacks were left out",
        ));
    }
    if rounded {
        builder.notice(rounding_notice(DECIMALS));
    }
    if builder.profile.samples.is_empty() && !is_meant_to_be_empty {
        return Err(no_samples());
    }
    for metric in builder
        .profile
        .metrics
        .iter_mut()
        .filter(|metric| metric.decimals > 0)
    {
        metric.certainty = Certainty::Unknown;
    }
    builder.finish()
}

struct TwoCounts {
    callers: Option<StackId>,
    /// The last name with the first number still on it.
    leaf: Box<[u8]>,
    name_length: usize,
    before: Decimal,
    after: Decimal,
}

fn is_stack(line: &[u8]) -> bool {
    split_count(line).is_some()
}

/// Whether the stacks stand behind quote marks or line numbers. A function may be called `>` too, so
/// every stack must have them, apart from the sentences of a mail around the quotation.
fn has_margin(head: &Head) -> bool {
    let is_quoted = |line: &[u8]| unquoted(line).len() < line.len();
    let mut stacks = head.all_lines().filter(|line| is_stack(line));
    stacks.clone().any(is_quoted) && stacks.all(|line| is_quoted(line) || is_prose(line))
}

/// Whether `line` is more like a sentence that ends in a number than like a stack.
fn is_prose(line: &[u8]) -> bool {
    !has_callee(line) && memchr::memchr_iter(b' ', line).nth(1).is_some()
}

/// Takes the margin off `line`. A name can begin with `>` or a number too, so a margin must end in a blank,
/// or be the whole line.
fn unquoted(line: &[u8]) -> &[u8] {
    let text = without_margin(line);
    if text.is_empty() || line[..line.len() - text.len()].ends_with(b" ") {
        text
    } else {
        line
    }
}

fn is_ignored(line: &[u8]) -> bool {
    matches!(line, [] | [b'#'] | [b'#', b' ', ..])
}

/// What stands before the last word, and that word as a count.
fn split_count(text: &[u8]) -> Option<(&[u8], Decimal)> {
    let start = text
        .iter()
        .rposition(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+' | b'e' | b'E'))
        .map_or(0, |blank| blank + 1);
    let count = Decimal::parse(&text[start..])?;
    let mut names = &text[..start];
    let before_blanks = names.len();
    while let [rest @ .., b' ' | b'\t'] | [rest @ .., 0xc2, 0xa0] = names {
        names = rest;
    }
    (before_blanks == 0 || names.len() < before_blanks).then_some((names, count))
}

/// The callers on the line before. Most tools sort their lines, so the next one begins much the same,
/// and that part needs neither splitting nor hashing.
#[derive(Default)]
struct LastCallers {
    text: Vec<u8>,
    /// For each `;` of `text`, the offset after it and the stack so far.
    stacks: Vec<(usize, Option<StackId>)>,
}

impl LastCallers {
    fn callers_and_leaf<'a>(
        &mut self,
        builder: &mut Builder,
        names: &'a [u8],
    ) -> (Option<StackId>, &'a [u8]) {
        const STEP: usize = 16;
        let steps = names
            .as_chunks::<STEP>()
            .0
            .iter()
            .zip(self.text.as_chunks::<STEP>().0);
        let shared = steps.take_while(|(new, old)| new == old).count() * STEP;
        self.stacks
            .truncate(self.stacks.partition_point(|&(end, _)| end <= shared));
        let (mut start, mut stack) = self.stacks.last().copied().unwrap_or_default();
        for end in memchr::memchr_iter(b';', &names[shared..]).map(|end| shared + end) {
            stack = push(builder, stack, &names[start..end]);
            start = end + 1;
            self.stacks.push((start, stack));
        }
        self.text.truncate(shared);
        self.text.extend_from_slice(&names[shared..]);
        (stack, &names[start..])
    }
}

#[inline]
fn push(builder: &mut Builder, caller: Option<StackId>, name: &[u8]) -> Option<StackId> {
    if name.is_empty() {
        return caller;
    }
    let frame = builder.named_frame(name);
    Some(builder.push(caller, frame))
}

fn add(builder: &mut Builder, callers: Option<StackId>, leaf: &[u8], counts: &[Decimal]) -> Result<()> {
    // An empty stack is idle time.
    let Some(stack) = push(builder, callers, leaf) else {
        return Ok(());
    };
    let sample = builder.sample(stack, ContextId::NONE);
    counts
        .iter()
        .enumerate()
        .try_for_each(|(metric, count)| count.add_to(builder, sample, metric))
}

/// Writes one line for each stack of names that has a cost in the chosen metric.
pub fn write(profile: &Profile, output: &mut Output) -> Result<()> {
    // Frames that differ only in line or address make one line.
    let mut tree = Tree::<StackId, StringId>::default();
    let mut lookup = Lookup::default();
    let mut by_name = Column::<StackId, StackId>::default();
    for node in profile.stacks.values() {
        let name = profile.functions[profile.frames[node.item].function].name;
        by_name.push(lookup.child(&mut tree, node.parent.map(|parent| by_name[parent]), name));
    }
    let mut costs = Column::filled(0, tree.len());
    for (sample, &cost) in profile.costs.of(output.metric).iter() {
        costs[by_name[profile.samples[sample].stack]] += cost;
    }

    let names: Column<StringId, _> = profile
        .strings
        .ids()
        .map(|id| written_name(&profile.strings[id]))
        .collect();
    let mut path = Vec::new();
    let mut shielded = names.map(|_| None);
    for (stack, &cost) in costs.iter().filter(|&(_, &cost)| cost != 0) {
        path.extend(tree.path_upward(stack));
        if path
            .last()
            .is_some_and(|&root| *shielded[root].get_or_insert_with(|| needs_shield(&names[root])))
        {
            output.bytes.write_all(b"\\")?;
        }
        while let Some(name) = path.pop() {
            output.bytes.write_all(names[name].as_bytes())?;
            output
                .bytes
                .write_all(if path.is_empty() { b" " } else { b";" })?;
        }
        writeln!(output.bytes, "{}", profile.metrics[output.metric].exact(cost))?;
    }
    if costs.values().iter().all(|&cost| cost == 0) {
        output.bytes.write_all(NO_STACKS)?;
        output.bytes.write_all(b"\n")?;
    }
    output.left_out(
        "folded",
        &[
            ("the other metrics", profile.metrics.len() > 1),
            ("threads and labels", profile.contexts.len() > 1),
            ("lines", has_lines(profile)),
            ("calls", profile.is_call_graph()),
        ],
    );
    Ok(())
}

/// Whether a line that starts with `root` would be read as indented, as a comment or as a quotation.
fn needs_shield(root: &str) -> bool {
    let line = [&root.as_bytes()[..root.len().min(160)], b" 1"].concat();
    root.starts_with(' ') || is_ignored(&line) || unquoted(&line).len() < line.len()
}

fn written_name(name: &str) -> std::borrow::Cow<'_, str> {
    let name = one_line(name);
    if name.contains(';') {
        name.replace(';', ":").into()
    } else {
        name
    }
}

#[cfg(test)]
mod tests {
    use crate::format::testing::{assert_reads, folded_lines, read_text, try_read};

    #[test]
    fn stacks_add_up_by_name() {
        for (case, text, expected) in [
            ("equal stacks add up", "a;b 2\na;b\t3\n", vec!["a;b 5"]),
            ("fractions stay exact", "a 0.1\nb 1\na 0.2", vec!["a 0.3", "b 1"]),
            ("a lone count is idle time", "a 1\n 7\n", vec!["a 1"]),
            ("empty names are dropped", "a;;b; 1", vec!["a;b 1"]),
            (
                "two counts everywhere give the second",
                "a 1 2\na;b 3 4",
                vec!["a 2", "a;b 4"],
            ),
            (
                "otherwise the first is part of the name",
                "worker 2 17\nmain 3",
                vec!["main 3", "worker 2 17"],
            ),
            (
                "a pasted file reads like a clean one",
                "\u{feff}$ cat run\r\n```\r\na;b 2 \r\n\r\n```",
                vec!["a;b 2"],
            ),
        ] {
            assert_eq!(folded_lines(&read_text(text)), expected, "{case}");
        }
    }

    #[test]
    fn lines_that_begin_alike_stay_apart() {
        let lines = [
            "a_long_first_name;second_name_too;c 1",
            "a_long_first_name;second_name_too_and_more;c 2",
            "a_long_first_name;second_name_two 3",
            "a_long_first_name_ 4",
        ];
        assert_eq!(folded_lines(&read_text(&lines.join("\n"))), lines);
    }

    #[test]
    fn what_may_not_be_a_stack_is_pointed_out() {
        for (case, text, stacks, notice) in [
            (
                "a paste site's numbers",
                " 9. a;b 1\n10. a 2",
                vec!["a 2", "a;b 1"],
                "line numbers",
            ),
            (
                "a mail's quote marks",
                "> a;b 1\n>\n> a 2",
                vec!["a 2", "a;b 1"],
                "quote marks",
            ),
            (
                "an indented block",
                "    a;b 1\n    a 2",
                vec!["a 2", "a;b 1"],
                "",
            ),
            (
                "a footer",
                "a;b 1\na 2\n\nCopyright 2024",
                vec!["Copyright 2024", "a 2", "a;b 1"],
                "line 4",
            ),
            (
                "a command that can be read",
                "$ head -n 9\na;b 1",
                vec!["$ head -n 9", "a;b 1"],
                "line 1",
            ),
            (
                "a function called $",
                "$ (a.js:1) 5\n$ (a.js:1);b 1",
                vec!["$ (a.js:1) 5", "$ (a.js:1);b 1"],
                "",
            ),
            (
                "a function called >, shielded when written",
                "> (a.clj:1);b 5\na;b 1",
                vec!["\\> (a.clj:1);b 5", "a;b 1"],
                "",
            ),
            ("an operator is no quote mark", ">>=;b 1", vec![">>=;b 1"], ""),
            (
                "a date among page text",
                "Share\nPosted in 2020\na;b 1",
                vec!["Posted in 2020", "a;b 1"],
                "other text",
            ),
        ] {
            assert_reads(case, text, &stacks, notice);
        }
    }

    #[test]
    fn stray_lines_get_a_notice() {
        let notices = read_text("a 1\nwarning: lost samples\nb 2").notices;
        assert_eq!(
            notices[0].to_string(),
            "test: 1 of 3 lines skipped\n    line 2: warning: lost samples"
        );
    }

    #[test]
    fn an_overflow_is_an_error_with_its_line() {
        let error = try_read("a 9223372036854775807\na 1").unwrap_err().to_string();
        assert!(error.starts_with("test:2: the counts overflow"), "{error}");
    }
}
