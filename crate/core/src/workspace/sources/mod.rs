//! The source files that were dropped, and which of them a recorded path means.

mod fit;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub use self::fit::Misfit;
use super::Workspace;
use crate::analysis::pairing::files::file_of;
use crate::analysis::run::Run;
use crate::base::file::File;
use crate::base::path::{base_name, common_head, common_tail, components_upward};
use crate::base::problem::{Problem, Result};
use crate::base::{encoding, limits};
use crate::profile::Column;
use crate::view::api::{ItemId, Side};
use crate::view::labels::shown;

/// More files than this that fit a path equally well are no choice to put before anyone.
const LARGEST_TIE: usize = 8;

pub struct SourceFile {
    pub item: ItemId,
    pub side: Side,
    pub file: File,
    /// Set until the front end has supplied the bytes of `file`.
    pub handle: Option<u32>,
    /// Wins ties; the latest choice most.
    preference: u32,
    /// Kept once read, because the file may be edited on disk.
    text: OnceCell<Result<Rc<str>>>,
}

impl SourceFile {
    pub fn text(&self) -> Result<Rc<str>> {
        if self.handle.is_some() {
            return Err(Problem::new("it has not been read yet").in_file(&self.file.path));
        }
        let read = || -> Result<_> { Ok(encoding::decode(&encoding::utf8_bytes(&self.bytes()?)?).into()) };
        self.text.get_or_init(|| read().map_err(|problem| problem.in_file(&self.file.path))).clone()
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        if self.file.size() > limits::SOURCE_BYTES as u64 {
            return Err(limits::exceeded("the source file", limits::SOURCE_BYTES >> 20, "MiB"));
        }
        Ok(self.file.bytes(0, self.file.size())?)
    }
}

#[derive(Default)]
pub struct Sources {
    by_name: BTreeMap<String, Vec<SourceFile>>,
    choices: u32,
}

impl Sources {
    pub fn add(&mut self, item: ItemId, side: Side, file: File, handle: Option<u32>) {
        let namesakes = self.by_name.entry(base_name(&file.path).to_owned()).or_default();
        namesakes.retain(|old| old.side != side || old.file.path != file.path);
        namesakes.push(SourceFile { item, side, file, handle, preference: 0, text: OnceCell::new() });
    }

    pub fn supply(&mut self, handle: u32, bytes: Result<File>) {
        let mut sources = self.by_name.values_mut().flatten();
        let Some(source) = sources.find(|source| source.handle == Some(handle)) else { return };
        source.handle = None;
        match bytes {
            Ok(file) => source.file.source = file.source,
            Err(problem) => source.text = Err(problem.in_file(&source.file.path)).into(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    pub fn iter(&self) -> impl Iterator<Item = &SourceFile> {
        self.by_name.values().flatten()
    }

    pub fn retain(&mut self, keep: impl Fn(&SourceFile) -> bool) {
        self.by_name.values_mut().for_each(|namesakes| namesakes.retain(&keep));
    }

    pub fn reassign(&mut self, side_of: impl Fn(ItemId, Side) -> Side) {
        self.by_name
            .values_mut()
            .flatten()
            .for_each(|source| source.side = side_of(source.item, source.side));
    }

    pub fn prefer(&mut self, item: ItemId) {
        self.choices += 1;
        self.by_name
            .values_mut()
            .flatten()
            .filter(|source| source.item == item)
            .for_each(|source| source.preference = self.choices);
    }

    /// The files that fit `recorded`, a path in `run`, best: by the longest common end, then by nearness to
    /// the run. More than one is a tie. A file of the other side is another build's text, unless it lies
    /// nearer to `run` than to any of that side's own `runs`.
    pub fn matching(&self, recorded: &str, run: &Run, runs: &[Run]) -> Vec<&SourceFile> {
        let nearness = |source: &SourceFile, run: &Run| common_head(&source.file.path, &run.path);
        let belongs = |source: &&SourceFile| {
            let mut rivals = runs.iter().filter(|rival| rival.side == source.side);
            source.side == run.side || rivals.all(|rival| nearness(source, rival) < nearness(source, run))
        };
        let candidates = self.by_name.get(base_name(recorded)).into_iter().flatten().filter(belongs);
        let fit = |source: &SourceFile| {
            (common_tail(&source.file.path, recorded), nearness(source, run), source.preference)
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
}

impl Workspace {
    /// The source files that some run has lines in. The rest of a dropped folder is never read.
    pub(crate) fn sources_in_use(&self) -> Vec<&SourceFile> {
        if self.sources.is_empty() {
            return Vec::new();
        }
        let runs: Vec<_> = self.admitted().map(|run| run.shown.clone()).collect();
        let mut used = BTreeMap::new();
        for run in &runs {
            let profile = &run.profile;
            let mut is_file = Column::filled(false, profile.strings.ids().len());
            for frame in profile.frames.values() {
                is_file[file_of(profile, frame)] = true;
            }
            for file in profile.strings.ids().filter(|&string| is_file[string]) {
                let matching = self.sources.matching(&profile.strings[file], run, &runs);
                used.extend(matching.into_iter().map(|source| (source.item, source)));
            }
        }
        used.into_values().collect()
    }
}

/// The text of the files in a match, unless they differ: a tie between copies is no tie.
pub fn agreed_text(matching: &[&SourceFile]) -> Option<Rc<str>> {
    let text = matching.first()?.text().ok()?;
    matching.iter().all(|other| other.text().is_ok_and(|other| other == text)).then_some(text)
}

/// A line of source that is safe to show, with its tabs expanded.
pub fn shown_line(line: &str) -> String {
    const TAB: usize = 4;
    let mut expanded = String::new();
    for (index, piece) in line.split('\t').take(1_000).enumerate() {
        if index > 0 {
            expanded.push_str(&" ".repeat(TAB - expanded.chars().count() % TAB));
        }
        expanded.push_str(piece);
    }
    shown(expanded.trim_end())
}
