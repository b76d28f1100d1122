//! Recognises and reads folded stacks.

use super::line::{NO_STACKS, is_ignored, split_count, unquoted};
use super::stacks::{LastCallers, Stacks};
use super::two_counts::Undecided;
use crate::base::limits::{DECIMALS, STACK_DEPTH, check_depth};
use crate::base::problem::{Place, Problem, Result};
use crate::format::cutter::{Cutter, Part};
use crate::format::{Detection, Input, no_samples};
use crate::input::decimal::rounding_notice;
use crate::input::paste::{Prose, has_callee, is_wrapping};
use crate::input::{HEAD_BYTES, Head, Skipped};
use crate::profile::{Certainty, Profile};

/// Cuts folded stacks into parts at any line's end.
pub const CUTTER: Cutter = Cutter {
    cut: |text| Some(memchr::memchr(b'\n', text)? + 1),
    read: |input| {
        let profile = read(input)?;
        // Whether lines have two counts depends on whether a stack repeats anywhere in the file.
        Ok((profile.metrics.len() == 1).then(|| Part {
            profile,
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

/// Reads folded stacks. If every line has two counts and no stack repeats, they become the metrics
/// `before` and `after`.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut stacks = Stacks::new()?;
    let mut undecided = Some(Undecided::default());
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
        let (callers, leaf) = last.callers_and_leaf(&mut stacks, names);
        prose.see(line.number, text, callers.is_none().then_some(leaf));
        if names.is_empty()
            || undecided
                .as_mut()
                .is_some_and(|it| it.accepts(callers, leaf, count))
        {
            return Ok(());
        }
        if let Some(undecided) = undecided.take() {
            undecided.add_with_one_count(&mut stacks)?;
        }
        stacks.add(callers, leaf, &[count])
    })?;
    match undecided {
        Some(it) if it.has_a_stack() => it.add_with_two_counts(&mut stacks)?,
        Some(it) => it.add_with_one_count(&mut stacks)?,
        None => {}
    }
    let mut builder = stacks.builder;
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
