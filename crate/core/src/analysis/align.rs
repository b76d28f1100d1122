//! Pairs the lines of two versions of a source file by their content.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::terms::Side;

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
        let [old, new] = texts.map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
        let mut alignment = Self { rows: Vec::new(), row_of: [Vec::new(), Vec::new()] };
        for operation in capture_diff_slices(Algorithm::Patience, &old, &new) {
            let (tag, mut old, mut new) = operation.as_tag_tuple();
            while let lines @ ([Some(_), _] | [_, Some(_)]) = [old.next(), new.next()] {
                for side in (0..2).filter(|&side| lines[side].is_some()) {
                    alignment.row_of[side].push(alignment.rows.len() as u32);
                }
                let lines = lines.map(|line| line.map(|index| index as u32 + 1));
                alignment.rows.push(AlignedRow { lines, edited: tag != DiffTag::Equal });
            }
        }
        alignment
    }

    pub fn row(&self, side: Side, line: u32) -> Option<u32> {
        self.row_of[side.index()].get(line.checked_sub(1)? as usize).copied()
    }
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
