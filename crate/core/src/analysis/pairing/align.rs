//! Pairs the lines of two versions of a source file by their content.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::analysis::terms::Side;

pub struct Alignment {
    pub rows: Vec<AlignedRow>,
    /// For each side, the row of each line.
    row_of: [Vec<u32>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AlignedRow {
    /// The baseline's line and the candidate's, counted from 1.
    pub lines: [Option<u32>; 2],
    pub edited: bool,
}

impl Alignment {
    /// Lines that differ only in indentation are the same line. In a changed block, lines pair in order.
    pub fn new(texts: [&str; 2]) -> Self {
        let input = interned(texts.map(|text| text.lines().map(str::trim)));
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_no_heuristic(&input);
        let mut alignment = Self { rows: Vec::new(), row_of: [Vec::new(), Vec::new()] };
        let (mut old, mut new) = (0, 0);
        for hunk in diff.hunks() {
            alignment.pair(old..hunk.before.start, new..hunk.after.start, false);
            (old, new) = (hunk.before.end, hunk.after.end);
            alignment.pair(hunk.before, hunk.after, true);
        }
        alignment.pair(old..input.before.len() as u32, new..input.after.len() as u32, false);
        alignment
    }

    fn pair(&mut self, mut old: Range<u32>, mut new: Range<u32>, edited: bool) {
        while let lines @ ([Some(_), _] | [_, Some(_)]) = [old.next(), new.next()] {
            for side in (0..2).filter(|&side| lines[side].is_some()) {
                self.row_of[side].push(self.rows.len() as u32);
            }
            self.rows.push(AlignedRow { lines: lines.map(|line| line.map(|index| index + 1)), edited });
        }
    }

    pub fn row(&self, side: Side, line: u32) -> Option<u32> {
        self.row_of[side.index()].get(line.checked_sub(1)? as usize).copied()
    }
}

/// The share of their characters that two names have in common, in order.
pub fn likeness(names: [&str; 2]) -> f64 {
    let input = interned(names.map(str::chars));
    let diff = Diff::compute(Algorithm::MyersMinimal, &input);
    let changed = f64::from(diff.count_additions() + diff.count_removals());
    1.0 - changed / (input.before.len() + input.after.len()).max(1) as f64
}

fn interned<T: Eq + Hash + Default>([old, new]: [impl Iterator<Item = T>; 2]) -> InternedInput<T> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    input
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_pair_by_content_and_not_by_number() {
        let alignment = Alignment::new(["a\nb\nc\n", "new\na\nB\n  c\n"]);
        let rows: Vec<_> = alignment.rows.iter().map(|row| (row.lines, row.edited)).collect();
        let expected = [
            ([None, Some(1)], true),
            ([Some(1), Some(2)], false),
            ([Some(2), Some(3)], true),
            ([Some(3), Some(4)], false),
        ];
        assert_eq!(rows, expected);
        assert_eq!(alignment.row(Side::Baseline, 3), alignment.row(Side::Candidate, 4));
    }
}
