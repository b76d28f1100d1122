//! The source files of all runs, each once.

use hashbrown::HashMap;

use super::function_index::{FunctionIndex, PairedId};
use super::members::renamed;
use super::namesakes::identifying_tails;
use crate::analysis::terms::Side;
use crate::base::problem::Result;
use crate::profile::{Column, Frame, Profile, StringId, id};

id!(FileId);

pub struct SourceFile {
    /// After rules; empty for cost that has no file.
    pub path: String,
    /// For each side: a run that has the file, and the path that it recorded.
    pub recorded: [Option<(usize, String)>; 2],
}

pub struct Files {
    pub files: Column<FileId, SourceFile>,
    /// For each run.
    by_string: Vec<HashMap<StringId, FileId>>,
}

impl Files {
    /// The files that `only` has lines in, or all. Across builds they pair without their build folders.
    pub fn new(catalog: &FunctionIndex, only: Option<PairedId>) -> Result<Self> {
        let mut found = Vec::new();
        for (index, run) in catalog.runs.iter().enumerate() {
            let profile = &run.profile;
            let is_wanted =
                |frame: &&Frame| only.is_none_or(|entry| catalog.entry_of[index][frame.function] == entry);
            let frames = profile.frames.values().iter().filter(is_wanted);
            let mut strings: Vec<_> = frames
                .flat_map(|frame| [file_of(profile, frame), profile.functions[frame.function].file])
                .collect();
            strings.sort_unstable();
            strings.dedup();
            for string in strings {
                found.push((index, string, renamed(&profile.strings[string], &catalog.pairing.rules.files)?));
            }
        }
        let paths: Vec<_> = found.iter().map(|(run, _, path)| (&**path, *run)).collect();
        let identities = match catalog.pairing.across_builds {
            true => identifying_tails(&paths),
            false => paths.iter().map(|(path, _)| path.to_string()).collect(),
        };
        let (mut files, mut by_identity) = (Column::<FileId, SourceFile>::default(), HashMap::new());
        let mut by_string = vec![HashMap::new(); catalog.runs.len()];
        for ((run, string, path), identity) in found.iter().zip(identities) {
            let new = || files.push(SourceFile { path: path.to_string(), recorded: [None, None] });
            let file = *by_identity.entry(identity).or_insert_with(new);
            let recorded = || (*run, catalog.runs[*run].profile.strings[*string].to_owned());
            let (side, known) = (catalog.runs[*run].side, &mut files[file]);
            if side == Side::Candidate && known.recorded[side.index()].is_none() {
                known.path = path.to_string();
            }
            known.recorded[side.index()].get_or_insert_with(recorded);
            by_string[*run].insert(*string, file);
        }
        Ok(Self { files, by_string })
    }

    /// `file` must be of a frame that [`Self::new`] looked at.
    pub fn id(&self, run: usize, file: StringId) -> FileId {
        self.by_string[run][&file]
    }
}

/// The file of a frame's line; with no line, that of its function.
pub fn file_of(profile: &Profile, frame: &Frame) -> StringId {
    if frame.file == StringId::EMPTY { profile.functions[frame.function].file } else { frame.file }
}
