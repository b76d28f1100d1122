//! Which functions were edited between two builds, as far as the texts of both tell.
//!
//! A profile says which lines of a function ran, but not where it starts and ends. That is read off the text, by
//! its indentation, so that an edit is seen also where no sample fell on it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use super::align::Alignment;
use super::files::{FileId, PairedFile};
use super::function_index::{FunctionIndex, PairedId};
use super::line_pairs::LinePairing;
use crate::base::names::bare_name;
use crate::base::problem::Result;
use crate::profile::{Column, FrameId};
use crate::workspace::sources::is_excerpt;
use crate::workspace::{PerSide, Side};

/// For each function and side, the lines of one file that ran, counted from 1.
type LinesThatRan = BTreeMap<(PairedId, Side), BTreeSet<u32>>;

/// The functions that both sides have, and whose text differs between them.
pub struct Edits {
    pub functions: Column<PairedId, bool>,
    /// The lines of those functions that ran. A saved file keeps these, to tell the same without the texts.
    pub lines: BTreeMap<(FileId, Side), BTreeSet<u32>>,
}

impl Edits {
    pub fn new(functions: &FunctionIndex, pairing: LinePairing) -> Result<Self> {
        let mut edits = Self {
            functions: functions.paired.map(|_| false),
            lines: BTreeMap::new(),
        };
        if !functions.pairing.across_builds || pairing.knows_nothing() {
            return Ok(edits);
        }
        let files = &functions.files()?.paired;
        let differs = files.map(|file| match whole_texts(pairing, file) {
            Some(texts) => texts.baseline != texts.candidate,
            None => Side::BOTH
                .iter()
                .any(|&side| pairing.saved_edits(file, side).is_some()),
        });
        for (id, ran) in lines_that_ran(functions, &differs)? {
            for (function, side) in edited_in(functions, pairing, &files[id], &ran) {
                edits.functions[function] = true;
                edits
                    .lines
                    .entry((id, side))
                    .or_default()
                    .extend(&ran[&(function, side)]);
            }
        }
        Ok(edits)
    }
}

fn whole_texts(pairing: LinePairing, file: &PairedFile) -> Option<PerSide<Rc<str>>> {
    let text = |side| pairing.text(file, side).filter(|text| !is_excerpt(text));
    Some(PerSide {
        baseline: text(Side::Baseline)?,
        candidate: text(Side::Candidate)?,
    })
}

/// Those of the functions that `ran` in `file` that were edited, each with the side whose lines show it.
fn edited_in(
    functions: &FunctionIndex,
    pairing: LinePairing,
    file: &PairedFile,
    ran: &LinesThatRan,
) -> Vec<(PairedId, Side)> {
    let mut edited: Vec<_> = ran.keys().copied().collect();
    let Some(texts) = whole_texts(pairing, file) else {
        edited.retain(|key| {
            pairing
                .saved_edits(file, key.1)
                .is_some_and(|saved| ran[key].is_subset(saved))
        });
        return edited;
    };
    let alignment = Alignment::new(&texts.baseline, &texts.candidate);
    let lines = PerSide::from_fn(|side| texts[side].lines().collect::<Vec<_>>());
    edited.retain(|&(function, side)| {
        let ran = &ran[&(function, side)];
        let row = |line: u32| alignment.line_rows.row(side, line).map(|row| row as usize);
        let has_edit = |first, last| {
            let rows = row(first).zip(row(last));
            rows.is_some_and(|(first, last)| alignment.rows[first..=last].iter().any(|it| it.edited))
        };
        let name = last_word(bare_name(functions.full_name(function)));
        // Lines of other functions may be among those that ran, where the profile does not tell inlining.
        let ends = [ran.first(), ran.last()].into_iter().flatten();
        let mut bodies = ends.filter_map(|&line| body(&lines[side], line as usize - 1, name));
        ran.iter().any(|&line| has_edit(line, line))
            || bodies.any(|body| has_edit(body.start as u32 + 1, body.end as u32))
    });
    edited
}

/// The lines that ran in each file that `is_wanted`, of the functions that both sides have.
fn lines_that_ran(
    functions: &FunctionIndex,
    is_wanted: &Column<FileId, bool>,
) -> Result<BTreeMap<FileId, LinesThatRan>> {
    let mut all = BTreeMap::<FileId, LinesThatRan>::new();
    if !is_wanted.values().contains(&true) {
        return Ok(all);
    }
    let files = functions.files()?;
    for (index, run) in functions.runs.iter().enumerate() {
        let profile = &run.profile;
        // Only a function's own file counts: the others hold macros, and what it has inlined.
        let home = |id: FrameId| {
            let frame = &profile.frames[id];
            let own_file = profile.functions[frame.function].file;
            let function = functions.of_run[index][frame.function];
            let is_on_both_sides = functions.paired[function].inlined.values().all(Option::is_some);
            let is_at_home = profile.file_of(frame) == own_file || profile.strings[own_file].is_empty();
            let file = files.id(index, profile.file_of(frame));
            (is_on_both_sides && is_at_home && is_wanted[file]).then_some((file, function))
        };
        let mut add = |(file, function), line| {
            if line > 0 {
                all.entry(file)
                    .or_default()
                    .entry((function, run.side))
                    .or_default()
                    .insert(line);
            }
        };
        for (id, frame) in profile.frames.iter() {
            if let Some(home) = home(id) {
                add(home, frame.line);
            }
        }
        for sample in profile
            .samples
            .ids()
            .filter(|&it| profile.breakdown(it).is_some())
        {
            if let Some(home) = home(profile.leaf(sample)) {
                profile.for_each_position(sample, |position, _| {
                    add(home, position.line);
                    Ok(())
                })?;
            }
        }
    }
    Ok(all)
}

fn is_gap(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

/// The word by which the source calls a function: `serve` for Go's `http.(*conn).serve`.
fn last_word(name: &str) -> &str {
    name.rsplit(is_gap).next().unwrap_or(name)
}

/// The indexes of the lines of the function `name` that holds the line with the index `inside`, if its start is
/// found. That is the outermost line to name it among those that open a block around `inside`.
fn body(lines: &[&str], inside: usize, name: &str) -> Option<Range<usize>> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    // Braces, labels and the preprocessor's lines stand at any indentation.
    let is_loose = |line: &str| {
        let line = line.trim();
        let is_label = line.strip_suffix(':').is_some_and(|word| !word.contains(is_gap));
        line.is_empty() || is_label || line == "where" || line.starts_with(['{', ')', '#'])
    };
    let mut start = None;
    let mut depth = usize::MAX;
    for (index, line) in lines.get(..=inside)?.iter().enumerate().rev() {
        if is_loose(line) || indent(line) >= depth {
            continue;
        }
        depth = indent(line);
        // A class has the name of its constructor, but no parameters.
        if !name.is_empty() && line.contains('(') && line.split(is_gap).any(|word| word == name) {
            start = Some(index);
        }
        if depth == 0 {
            break;
        }
    }
    let start = start?;
    let is_within = |line: &&&str| is_loose(line) || indent(line) > indent(lines[start]);
    let mut end = start + 1 + lines[start + 1..].iter().take_while(is_within).count();
    if lines
        .get(end)
        .is_some_and(|line| line.trim_start().starts_with('}'))
    {
        return Some(start..end + 1);
    }
    // With no brace to end it, the loose lines at its end belong to what follows.
    while end > start + 1 && is_loose(lines[end - 1]) {
        end -= 1;
    }
    Some(start..end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_is_found_by_its_indentation() {
        for (case, text, inside, expected) in [
            (
                "C",
                "int g;\nint f(int a)\n{\n  a++;\nout:\n  return a;\n}\nint h;",
                3,
                Some(1..7),
            ),
            (
                "a method",
                "impl A {\n  fn f() {\n    g();\n  }\n  fn g() {}\n}",
                2,
                Some(1..4),
            ),
            (
                "recursion",
                "def f(n):\n  if f(n):\n    g()\n  h()\n\n# g\ndef g():",
                2,
                Some(0..4),
            ),
            ("one line", "int f() { return 1; }\n\nint g() {}", 0, Some(0..1)),
            (
                "another function's line",
                "int f() {\n}\nint g() {\n  h();\n}",
                3,
                None,
            ),
            ("past the end", "int f() {}", 7, None),
        ] {
            assert_eq!(
                body(&text.lines().collect::<Vec<_>>(), inside, "f"),
                expected,
                "{case}"
            );
        }
    }
}
