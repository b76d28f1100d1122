//! Pairs the lines of two versions of a source file by their content.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::workspace::{PerSide, Side};

/// Two versions of a text, side by side.
#[derive(Default)]
pub struct Alignment {
    pub rows: Vec<AlignedRow>,
    pub line_rows: LineRows,
}

/// One row of an [`Alignment`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AlignedRow {
    /// The line of each side that has one here, counted from 1.
    pub lines: PerSide<Option<u32>>,
    pub edited: bool,
}

/// For each side, the row of each of its lines, which rise. This tells which lines pair, and none of their text.
#[derive(Default)]
pub struct LineRows(pub PerSide<Vec<u32>>);

impl Alignment {
    /// Lines that differ only in indentation are the same line. In a changed block, lines pair in order.
    pub fn new(baseline: &str, candidate: &str) -> Self {
        let input = interned([baseline, candidate].map(|text| text.lines().map(str::trim)));
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_no_heuristic(&input);
        let mut alignment = Self::default();
        let mut old = 0;
        let mut new = 0;
        for hunk in diff.hunks() {
            alignment.pair(old..hunk.before.start, new..hunk.after.start, false);
            old = hunk.before.end;
            new = hunk.after.end;
            alignment.pair(hunk.before, hunk.after, true);
        }
        alignment.pair(
            old..input.before.len() as u32,
            new..input.after.len() as u32,
            false,
        );
        alignment
    }

    /// Lays `texts` out as `line_rows` say, which were made when no line of them was left out. Gives none if
    /// they are the rows of other texts.
    pub fn as_saved(line_rows: LineRows, texts: PerSide<&str>) -> Option<Self> {
        let lines = PerSide::from_fn(|side| texts[side].lines().map(str::trim).collect::<Vec<_>>());
        if Side::BOTH
            .iter()
            .any(|&side| lines[side].len() != line_rows.0[side].len())
        {
            return None;
        }
        let mut rows = Vec::new();
        let mut done = PerSide::from_fn(|_| 0);
        while Side::BOTH.iter().any(|&side| done[side] < lines[side].len()) {
            let is_here = |side: Side| line_rows.0[side].get(done[side]) == Some(&(rows.len() as u32));
            let here = PerSide::from_fn(|side| is_here(side).then(|| lines[side][done[side]]));
            here.baseline.or(here.candidate)?;
            done = PerSide::from_fn(|side| done[side] + usize::from(here[side].is_some()));
            rows.push(AlignedRow {
                lines: PerSide::from_fn(|side| here[side].map(|_| done[side] as u32)),
                edited: here.baseline != here.candidate,
            });
        }
        Some(Self { rows, line_rows })
    }

    fn pair(&mut self, mut old: Range<u32>, mut new: Range<u32>, edited: bool) {
        while !old.is_empty() || !new.is_empty() {
            let number = |index| index + 1;
            let lines = PerSide {
                baseline: old.next().map(number),
                candidate: new.next().map(number),
            };
            for side in Side::BOTH.into_iter().filter(|&side| lines[side].is_some()) {
                self.line_rows.0[side].push(self.rows.len() as u32);
            }
            self.rows.push(AlignedRow { lines, edited });
        }
    }
}

impl LineRows {
    /// The row of a line of `side`, if the text has that line.
    pub fn row(&self, side: Side, line: u32) -> Option<u32> {
        self.0[side].get(line.checked_sub(1)? as usize).copied()
    }

    /// The numbers that a line of `side` has on both sides, with 0 for none.
    pub fn numbers(&self, side: Side, line: u32) -> Option<PerSide<u32>> {
        let row = self.row(side, line)?;
        Some(PerSide::from_fn(|side| {
            self.0[side]
                .binary_search(&row)
                .map_or(0, |index| index as u32 + 1)
        }))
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
        let alignment = Alignment::new("a\nb\nc\n", "new\na\nB\n  c\n");
        let rows: Vec<_> = alignment
            .rows
            .iter()
            .map(|row| ([row.lines.baseline, row.lines.candidate], row.edited))
            .collect();
        let expected = [
            ([None, Some(1)], true),
            ([Some(1), Some(2)], false),
            ([Some(2), Some(3)], true),
            ([Some(3), Some(4)], false),
        ];
        assert_eq!(rows, expected);
        assert_eq!(
            alignment.line_rows.numbers(Side::Baseline, 3),
            Some(PerSide {
                baseline: 3,
                candidate: 4
            })
        );
    }
}
