//! The source files of one build.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::base::file::File;
use crate::base::path::base_name;
use crate::base::problem::{Problem, Result};
use crate::base::{encoding, limits};
use crate::workspace::item::ItemId;

/// What is known of a source file that was searched for, or that comes out of a saved file.
#[derive(Clone, Default)]
pub struct SourceFacts {
    /// It was found for the one recorded path that it now has, and is no text of any namesake.
    pub is_exact: bool,
    /// It came with a folder, so nobody has said that it is the text of any one file.
    pub is_from_folder: bool,
    /// Why it may not be the version that was profiled, as a sentence.
    pub doubt: Option<String>,
}

/// A source file on the shelf, which is read when its text is first asked for.
pub struct SourceFile {
    pub item: ItemId,
    pub file: File,
    /// The front end's number for the file, until it has supplied the bytes.
    pub handle: Option<u32>,
    pub facts: SourceFacts,
    /// When the user chose this file in a tie, or 0. The latest choice wins.
    pub(super) preferred_at: u64,
    /// The text is kept once read, because the file may be edited on disk.
    text: OnceCell<Result<Rc<str>>>,
}

impl SourceFile {
    /// The file's text, or why it cannot be had.
    pub fn text(&self) -> Result<Rc<str>> {
        if self.handle.is_some() {
            return Err(Problem::new("it has not been read yet").in_file(&self.file.path));
        }
        let read = || -> Result<_> { Ok(encoding::decode(&encoding::utf8_bytes(&self.bytes()?)?).into()) };
        self.text
            .get_or_init(|| read().map_err(|problem| problem.in_file(&self.file.path)))
            .clone()
    }

    pub(super) fn bytes(&self) -> Result<Vec<u8>> {
        if self.file.size() > limits::SOURCE_BYTES as u64 {
            return Err(limits::exceeded(
                "the source file",
                limits::SOURCE_BYTES >> 20,
                "MiB",
            ));
        }
        Ok(self.file.bytes(0, self.file.size())?)
    }
}

/// The source files of a build, by base name.
#[derive(Default)]
pub struct Sources(BTreeMap<String, Vec<SourceFile>>);

impl Sources {
    /// Adds a file, in place of any earlier one of its path.
    pub fn add(&mut self, item: ItemId, file: File, handle: Option<u32>, facts: SourceFacts) {
        self.insert(SourceFile {
            item,
            file,
            handle,
            facts,
            preferred_at: 0,
            text: OnceCell::new(),
        });
    }

    /// Adds all of `others` in the same way.
    pub fn append(&mut self, others: Self) {
        for source in others.0.into_values().flatten() {
            self.insert(source);
        }
    }

    /// Takes out the files that are among `items`.
    pub fn take_items(&mut self, items: &[ItemId]) -> Self {
        let mut taken = Self::default();
        for namesakes in self.0.values_mut() {
            for source in namesakes.extract_if(.., |source| items.contains(&source.item)) {
                taken.insert(source);
            }
        }
        taken
    }

    /// Gives the file with `handle` its bytes, if it is one of these.
    pub fn supply(&mut self, handle: u32, bytes: &Result<File>) {
        let mut sources = self.0.values_mut().flatten();
        let Some(source) = sources.find(|source| source.handle == Some(handle)) else {
            return;
        };
        source.handle = None;
        match bytes {
            Ok(file) => source.file.source = file.source.clone(),
            Err(problem) => source.text = Err(problem.clone().in_file(&source.file.path)).into(),
        }
    }

    /// Lets `item` win ties against the files that were preferred before `time`.
    pub fn prefer(&mut self, item: ItemId, time: u64) {
        if let Some(source) = self.0.values_mut().flatten().find(|source| source.item == item) {
            source.preferred_at = time;
        }
    }

    /// Every file, by base name.
    pub fn iter(&self) -> impl Iterator<Item = &SourceFile> {
        self.0.values().flatten()
    }

    /// The files that have the base name of `path`.
    pub fn named_like(&self, path: &str) -> &[SourceFile] {
        self.0.get(base_name(path)).map_or(&[], Vec::as_slice)
    }

    fn insert(&mut self, source: SourceFile) {
        let namesakes = self.0.entry(base_name(&source.file.path).to_owned()).or_default();
        namesakes.retain(|old| old.file.path != source.file.path);
        namesakes.push(source);
    }
}
