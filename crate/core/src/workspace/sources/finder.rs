//! Which dropped file a recorded path means.

use std::collections::BTreeMap;
use std::rc::Rc;

use hashbrown::HashSet;

use super::files::{SourceFile, Sources};
use crate::base::names::{is_system_code, package_of_source};
use crate::base::path::{common_head, common_tail, components_upward, folder};
use crate::profile::{Column, Profile};
use crate::workspace::recorded_files::files_of_frames;
use crate::workspace::run::Run;
use crate::workspace::side::{PerSide, Side};

/// More files than this that fit a path equally well are no choice to put before anyone.
const LARGEST_TIE: usize = 8;

/// A file that a run has lines in, and whose text is not on the shelf.
pub struct MissingSource {
    /// The side of that run.
    pub side: Side,
    /// The file's path, as it was recorded.
    pub path: String,
    /// The path of the run's own file.
    pub profile: String,
    /// It belongs to the system or a runtime, so no file of the user's project is a copy of it.
    pub is_system_code: bool,
}

/// Looks among the sources of both builds.
#[derive(Clone, Copy)]
pub struct SourceFinder<'a>(pub PerSide<&'a Sources>);

impl<'a> SourceFinder<'a> {
    /// Whether neither build has any source file.
    pub fn is_empty(self) -> bool {
        self.0.values().all(|sources| sources.iter().next().is_none())
    }

    /// The files that fit `recorded`, a path in `run`, best: by the longest common end, then by nearness to
    /// the run. More than one is a tie. A file of the other side is another build's text, unless it lies
    /// nearer to `run` than to any of that side's own `runs`.
    pub fn matching(self, recorded: &str, run: &Run, runs: &[Run]) -> Vec<&'a SourceFile> {
        let nearness = |source: &SourceFile, run: &Run| common_head(&source.file.path, &run.path);
        let lies_nearer = |source: &&SourceFile| {
            let mut rivals = runs.iter().filter(|rival| rival.build() != run.build());
            rivals.all(|rival| nearness(source, rival) < nearness(source, run))
        };
        let of_other_side = self.0[run.build().other()]
            .named_like(recorded)
            .iter()
            .filter(lies_nearer);
        let candidates = self.0[run.build()]
            .named_like(recorded)
            .iter()
            .chain(of_other_side)
            .filter(|source| !source.facts.is_exact || source.file.path == recorded)
            .filter(|source| !is_a_namesake(source, recorded, run));
        let fit = |source: &SourceFile| {
            (
                common_tail(&source.file.path, recorded),
                nearness(source, run),
                source.preferred_at,
            )
        };
        let best = candidates.clone().map(fit).max();
        let mut tie: Vec<_> = candidates.filter(|source| Some(fit(source)) == best).collect();
        // A tree has thousands of files called `index.js`. Only the topmost can be meant by its name alone.
        if tie.len() > LARGEST_TIE {
            let depth = |source: &SourceFile| components_upward(&source.file.path).count();
            let least = tie.iter().map(|source| depth(source)).min();
            tie.retain(|source| Some(depth(source)) == least);
        }
        if tie.len() > LARGEST_TIE { Vec::new() } else { tie }
    }

    /// The files that some of `runs` has lines in, each with the side that it was dropped on.
    pub fn in_use(self, runs: &[Run]) -> Vec<(Side, &'a SourceFile)> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut used = BTreeMap::new();
        for run in runs {
            for path in files_of_frames(&run.profile) {
                for source in self.matching(path, run, runs) {
                    used.insert(source.item, (self.side_of(source), source));
                }
            }
        }
        used.into_values().collect()
    }

    /// The files that some of `runs` has lines in and that nothing fits, each once for a side.
    pub fn missing(self, runs: &[Run]) -> Vec<MissingSource> {
        let mut seen = HashSet::new();
        let mut missing = Vec::new();
        for run in runs {
            for path in files_with_lines(&run.profile) {
                if seen.insert((run.side, path)) && self.matching(path, run, runs).is_empty() {
                    missing.push(MissingSource {
                        side: run.side,
                        path: path.into(),
                        profile: run.path.clone(),
                        is_system_code: is_system_code("", path, ""),
                    });
                }
            }
        }
        missing
    }

    fn side_of(self, source: &SourceFile) -> Side {
        let mut namesakes = self.0.baseline.named_like(&source.file.path).iter();
        if namesakes.any(|other| other.item == source.item) {
            Side::Baseline
        } else {
            Side::Candidate
        }
    }
}

/// Whether `source` only shares its name with the file that `run` has `recorded`, as a program's `parse.go` does
/// with a library's.
fn is_a_namesake(source: &SourceFile, recorded: &str, run: &Run) -> bool {
    let path = &source.file.path;
    let shared = common_tail(path, recorded);
    let is_of_another_package =
        || package_of_source(recorded).is_some_and(|it| !folder(path).contains(it.name));
    if shared == 1 && source.facts.is_from_folder && is_of_another_package() {
        return true;
    }
    // A path that says no more than this may be another spelling of the same file.
    let is_told_apart = components_upward(recorded)
        .nth(shared)
        .is_some_and(|folder| folder != "..");
    let fits_better = |other: &String| common_tail(path, other) > shared;
    is_told_apart
        && run
            .files
            .named_like(&run.profile, recorded)
            .iter()
            .any(fits_better)
}

/// The paths of the files that `profile` has lines in.
pub fn files_with_lines(profile: &Profile) -> impl Iterator<Item = &str> {
    let mut has_lines = Column::filled(false, profile.strings.ids().len());
    for frame in profile.frames.values() {
        has_lines[frame.file] |= frame.line > 0 || !profile.breakdowns.is_empty();
    }
    let files = profile.strings.ids().filter(move |&file| has_lines[file]);
    files
        .map(|file| &profile.strings[file])
        .filter(|path| !matches!(*path, "" | "???"))
}

/// The text of the files in a match, unless they differ: a tie between copies is no tie.
pub fn agreed_text(matching: &[&SourceFile]) -> Option<Rc<str>> {
    let text = matching.first()?.text().ok()?;
    matching
        .iter()
        .all(|other| other.text().is_ok_and(|other| other == text))
        .then_some(text)
}
