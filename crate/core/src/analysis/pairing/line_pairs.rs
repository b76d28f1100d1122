//! Which line of the baseline a line of the candidate is, and the texts that tell.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use super::align::{Alignment, LineRows};
use super::files::PairedFile;
use super::function_index::FunctionIndex;
use crate::analysis::active_runs::has_both_sides;
use crate::analysis::keys::LineKey;
use crate::workspace::sources::{SourceFile, SourceFinder, agreed_text, is_excerpt};
use crate::workspace::{PerSide, Run, SavedLines, Side};

/// Finds the texts of paired files among the dropped sources, and pairs their lines.
#[derive(Clone, Copy)]
pub struct LinePairing<'a> {
    functions: &'a FunctionIndex,
    runs: &'a [Run],
    sources: SourceFinder<'a>,
}

impl<'a> LinePairing<'a> {
    pub fn new(functions: &'a FunctionIndex, sources: SourceFinder<'a>) -> Self {
        Self {
            functions,
            runs: &functions.runs,
            sources,
        }
    }

    /// The dropped files that fit `file` best on `side`. More than one is a tie.
    pub fn matching(self, file: &PairedFile, side: Side) -> Vec<&'a SourceFile> {
        let (run, path) = match (&file.recorded[side], &file.recorded[side.other()]) {
            (Some(recorded), _) => (self.runs.get(recorded.run), &recorded.path),
            // A new function is best seen beside the baseline's text of its file, which does not mention it.
            (None, Some(other)) => (self.runs.iter().find(|run| run.side == side), &other.path),
            (None, None) => return Vec::new(),
        };
        run.map_or(Vec::new(), |run| self.sources.matching(path, run, self.runs))
    }

    /// The text of `file` on `side`, unless it is missing or a tie between different texts.
    pub fn text(self, file: &PairedFile, side: Side) -> Option<Rc<str>> {
        agreed_text(&self.matching(file, side))
    }

    /// How the lines of `file` pair: by its two texts, or else as they did when the runs were saved.
    pub fn rows(self, file: &PairedFile) -> Option<LineRows> {
        self.alignment(file)
            .map(|alignment| alignment.line_rows)
            .or_else(|| self.saved_rows(file))
    }

    /// The two texts of `file` side by side, if both are there. Excerpts pair as their whole texts did.
    pub fn alignment(self, file: &PairedFile) -> Option<Alignment> {
        let baseline = &*self.text(file, Side::Baseline)?;
        let candidate = &*self.text(file, Side::Candidate)?;
        match is_excerpt(baseline) || is_excerpt(candidate) {
            true => Alignment::as_saved(self.saved_rows(file)?, PerSide { baseline, candidate }),
            false => Some(Alignment::new(baseline, candidate)),
        }
    }

    /// The numbers that `line` of `file` has on both sides, with 0 for none; absent if that cannot be told.
    pub fn numbers(self, file: &PairedFile, line: &LineKey) -> Option<PerSide<u32>> {
        let side = line.side(self.runs)?;
        if has_both_sides(self.runs) && self.functions.pairing.across_builds {
            self.rows(file)?.numbers(side, line.number)
        } else {
            Some(PerSide::from_fn(|_| line.number))
        }
    }

    /// Whether no source is here, and no run was saved with what its sources told.
    pub fn knows_nothing(self) -> bool {
        self.sources.is_empty() && self.runs.iter().all(|run| run.left_behind.lines.is_none())
    }

    /// The lines of edited functions that `file` had on `side` when the runs of both were saved together, if any.
    pub fn saved_edits(self, file: &PairedFile, side: Side) -> Option<&'a BTreeSet<u32>> {
        let lines = self.saved_lines(side)?;
        self.saved_lines(side.other())
            .filter(|other| other.origin == lines.origin)?;
        lines
            .edited
            .get(saved_path(file, side)?)
            .filter(|edited| !edited.is_empty())
    }

    fn saved_rows(self, file: &PairedFile) -> Option<LineRows> {
        let baseline = self.saved_lines(Side::Baseline)?;
        let candidate = self
            .saved_lines(Side::Candidate)
            .filter(|lines| lines.origin == baseline.origin)?;
        let rows = |lines: &SavedLines, side| lines.rows.get(saved_path(file, side)?).cloned();
        Some(LineRows(PerSide {
            baseline: rows(baseline, Side::Baseline)?,
            candidate: rows(candidate, Side::Candidate)?,
        }))
    }

    /// What was saved with the runs of `side`, if all of them were saved together.
    fn saved_lines(self, side: Side) -> Option<&'a SavedLines> {
        let mut all = self
            .runs
            .iter()
            .filter(|run| run.side == side)
            .map(|run| run.left_behind.lines.as_ref());
        let first = all.next()??;
        all.all(|other| other.is_some_and(|other| Arc::ptr_eq(first, other)))
            .then_some(first)
    }
}

/// The path that the rows of `file` on `side` are saved under: that side's own, or else the other's.
pub fn saved_path(file: &PairedFile, side: Side) -> Option<&str> {
    Some(
        &file.recorded[side]
            .as_ref()
            .or(file.recorded[side.other()].as_ref())?
            .path,
    )
}
