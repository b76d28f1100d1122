//! The source files that were dropped, and which of them a recorded path means.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::api::{ItemId, Side};
use super::subjects::shown;
use crate::analysis::run::Run;
use crate::file::File;
use crate::path::{base_name, common_head, common_tail};
use crate::problem::Result;
use crate::{encoding, limits};

pub struct SourceFile {
    pub item: ItemId,
    pub side: Side,
    pub file: File,
    /// Wins ties; the latest choice most.
    preference: u32,
    /// Kept once read, because the file may be edited on disk.
    text: OnceCell<Result<Rc<str>>>,
}

impl SourceFile {
    pub fn text(&self) -> Result<Rc<str>> {
        let read = || {
            if self.file.size() > limits::SOURCE_BYTES as u64 {
                return Err(limits::exceeded("the source file", limits::SOURCE_BYTES >> 20, "MiB"));
            }
            let bytes = self.file.bytes(0, self.file.size())?;
            Ok(encoding::decode(&encoding::utf8_bytes(&bytes)?).into())
        };
        self.text.get_or_init(|| read().map_err(|problem| problem.in_file(&self.file.path))).clone()
    }
}

#[derive(Default)]
pub struct Sources {
    by_name: BTreeMap<String, Vec<SourceFile>>,
    choices: u32,
}

impl Sources {
    pub fn add(&mut self, item: ItemId, side: Side, file: File) {
        let namesakes = self.by_name.entry(base_name(&file.path).to_owned()).or_default();
        namesakes.retain(|old| old.side != side || old.file.path != file.path);
        namesakes.push(SourceFile { item, side, file, preference: 0, text: OnceCell::new() });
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
        candidates.filter(|source| Some(fit(source)) == best).collect()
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
