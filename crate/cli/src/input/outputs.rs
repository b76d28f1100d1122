//! Keeps the files that a command writes apart from those that it reads.

use std::fs;
use std::path::{Path, PathBuf};

use profscope_core::front_end::is_key_file;

use super::walk::Found;
use crate::failure::{Failure, Result};
use crate::flags::WriteFlags;

/// Enough of a file to see its first line.
const HEADING_BYTES: u64 = 256;

/// The files that exist and are about to be written, by their paths with no links in them.
pub struct Outputs {
    written: Vec<PathBuf>,
    key_file: Option<PathBuf>,
}

impl Outputs {
    /// Standard output can be a file in a folder that is being read, too.
    pub fn new(flags: Option<&WriteFlags>) -> Self {
        let real = |path: &Path| fs::canonicalize(path).ok().filter(|path| path.is_file());
        let output = flags.and_then(|flags| flags.output.as_deref());
        Self {
            written: output
                .into_iter()
                .chain([Path::new("/dev/stdout")])
                .filter_map(real)
                .collect(),
            key_file: flags.and_then(|flags| real(flags.key_file.as_deref()?)),
        }
    }

    /// A named file is read even if it is then replaced by the result, but no key is worth losing it for.
    pub fn check_named(&self, path: &Path) -> Result<()> {
        match &self.key_file {
            Some(key_file) if fs::canonicalize(path).is_ok_and(|path| path == *key_file) => {
                Err(overwrites(key_file))
            }
            _ => Ok(()),
        }
    }

    /// Whether a file in a folder is one that this command wrote when it last ran.
    pub fn has_found(&self, found: &Found) -> Result<bool> {
        let Some(path) = &found.real_path else {
            return Ok(false);
        };
        if self.key_file.as_ref() != Some(path) {
            return Ok(self.written.contains(path));
        }
        let start = found.file.bytes(0, found.file.size().min(HEADING_BYTES))?;
        if start.is_empty() || is_key_file(&start) {
            Ok(true)
        } else {
            Err(overwrites(path))
        }
    }
}

fn overwrites(key_file: &Path) -> Failure {
    let path = profscope_core::front_end::visible(&key_file.to_string_lossy()).into_owned();
    Failure::Usage(format!(
        "--key-file would overwrite {path}, which is an input\nGive the key a file of its own."
    ))
}
