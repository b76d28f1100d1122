//! The source files that a profile names, by their base names.

use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use crate::base::path::base_name;
use crate::profile::{Column, Profile};

/// An index of one profile's files, which is made on first use. Its clones share it.
#[derive(Clone, Default)]
pub struct RecordedFiles(Arc<OnceLock<HashMap<String, Vec<String>>>>);

impl RecordedFiles {
    /// The paths in `profile` that have the base name of `path`. It must always be the same profile.
    pub fn named_like(&self, profile: &Profile, path: &str) -> &[String] {
        let by_name = self.0.get_or_init(|| {
            let mut by_name = HashMap::<String, Vec<String>>::new();
            for path in files_of_frames(profile) {
                by_name.entry_ref(base_name(path)).or_default().push(path.into());
            }
            by_name
        });
        by_name.get(base_name(path)).map_or(&[], Vec::as_slice)
    }
}

/// The paths of the files that the frames of `profile` lie in, each once.
pub fn files_of_frames(profile: &Profile) -> impl Iterator<Item = &str> {
    let mut is_file = Column::filled(false, profile.strings.ids().len());
    for frame in profile.frames.values() {
        is_file[profile.file_of(frame)] = true;
    }
    let files = profile.strings.ids().filter(move |&string| is_file[string]);
    files.map(|file| &profile.strings[file])
}
