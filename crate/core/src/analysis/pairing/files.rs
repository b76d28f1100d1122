//! The source files of all runs, each once.

use hashbrown::HashMap;

use super::members::Pairing;
use super::namesakes::identifying_tails;
use super::rules::renamed;
use crate::base::problem::Result;
use crate::profile::{Column, FunctionId, StringId, id};
use crate::workspace::{PerSide, Run, Side};

id!(
    /// A row of [`Files`].
    FileId
);

/// One source file, as all the runs that have it agree on.
pub struct PairedFile {
    /// The candidate's path if it has the file, after the rules. It is empty for cost that has no file.
    pub path: String,
    pub recorded: PerSide<Option<RecordedPath>>,
}

/// Where one side says that a file lies.
pub struct RecordedPath {
    /// The index of the first run of that side that has the file.
    pub run: usize,
    pub path: String,
}

/// Source files, paired. Across builds they pair without their build folders.
pub struct Files {
    pub paired: Column<FileId, PairedFile>,
    /// For each run, the file that each of its paths is.
    of_run: Vec<HashMap<StringId, FileId>>,
    by_recorded_path: HashMap<String, FileId>,
}

impl PairedFile {
    /// Its path before the rules: the candidate's if that has the file.
    pub fn recorded_path(&self) -> &str {
        let recorded = self
            .recorded
            .candidate
            .as_ref()
            .or(self.recorded.baseline.as_ref());
        recorded.map_or(&self.path, |recorded| &recorded.path)
    }
}

impl Files {
    /// The files of the functions that are wanted, given the index of their run.
    pub fn new(
        runs: &[Run],
        pairing: &Pairing,
        is_wanted: impl Fn(usize, FunctionId) -> bool,
    ) -> Result<Self> {
        let mut found = Vec::new();
        for (index, Run { profile, .. }) in runs.iter().enumerate() {
            let mut strings = Vec::new();
            for frame in profile
                .frames
                .values()
                .iter()
                .filter(|frame| is_wanted(index, frame.function))
            {
                strings.extend([profile.file_of(frame), profile.functions[frame.function].file]);
            }
            strings.sort_unstable();
            strings.dedup();
            for string in strings {
                found.push((
                    index,
                    string,
                    renamed(&profile.strings[string], &pairing.rules.files)?,
                ));
            }
        }
        let paths: Vec<_> = found.iter().map(|(run, _, path)| (&**path, *run)).collect();
        let identities = match pairing.across_builds {
            true => identifying_tails(&paths),
            false => paths.iter().map(|(path, _)| path.to_string()).collect(),
        };
        let mut paired = Column::<FileId, PairedFile>::default();
        let mut by_identity = HashMap::new();
        let mut by_recorded_path = HashMap::new();
        let mut of_run = vec![HashMap::new(); runs.len()];
        for (&(run, string, ref path), identity) in found.iter().zip(identities) {
            let new = || {
                paired.push(PairedFile {
                    path: path.to_string(),
                    recorded: PerSide::default(),
                })
            };
            let id = *by_identity.entry(identity).or_insert_with(new);
            let side = runs[run].side;
            let file = &mut paired[id];
            if file.recorded[side].is_none() {
                file.recorded[side] = Some(RecordedPath {
                    run,
                    path: runs[run].profile.strings[string].into(),
                });
                if side == Side::Candidate {
                    file.path = path.to_string();
                }
            }
            of_run[run].insert(string, id);
            by_recorded_path
                .entry_ref(&runs[run].profile.strings[string])
                .or_insert(id);
        }
        Ok(Self {
            paired,
            of_run,
            by_recorded_path,
        })
    }

    /// The file that `path` is in the run with the index `run`. It must be of a function that was wanted.
    pub fn id(&self, run: usize, path: StringId) -> FileId {
        self.of_run[run][&path]
    }

    /// The file that was recorded under `path`, or that a rule has given it.
    pub fn find(&self, path: &str) -> Option<FileId> {
        let renamed = || self.paired.ids().find(|&id| self.paired[id].path == path);
        self.by_recorded_path.get(path).copied().or_else(renamed)
    }
}
