//! The folder in which `profscope open` keeps its reports. A browser reads one again at each reload, so they stay a while.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io, process};

use super::destination::TEMPORARY_PREFIX;
use crate::failure::{Failure, Result};

const PREFIX: &str = "report-";
const MOST_KEPT: usize = 20;
const LONGEST_KEPT: Duration = Duration::from_secs(24 * 60 * 60);
const REMEDY: &str =
    "Set XDG_CACHE_HOME to a folder of your own, or use `profscope convert --to html -o FILE`.";

/// The path for a new report, in a folder that only the user can enter. Old reports are removed.
///
/// The name tells nothing of the profile, since browsers store and sync their history.
pub fn new_report() -> Result<PathBuf> {
    let cache =
        dirs::cache_dir().ok_or_else(|| Failure::Input(format!("there is no cache folder\n{REMEDY}")))?;
    let folder = cache.join("profscope").join("reports");
    make_private(&folder)
        .and_then(|()| remove_old(&folder))
        .map_err(|error| {
            Failure::Input(format!(
                "{}: cannot write there: {error}\n{REMEDY}",
                folder.display()
            ))
        })?;
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    Ok(folder.join(format!("{PREFIX}{seconds}-{}.html", process::id())))
}

fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}

/// Leaves room for one more. What a killed command left half written goes too.
fn remove_old(folder: &Path) -> io::Result<()> {
    let is_ours = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        [PREFIX, TEMPORARY_PREFIX]
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
    };
    let dated = |entry: fs::DirEntry| Some((Reverse(entry.metadata().ok()?.modified().ok()?), entry.path()));
    let mut reports: Vec<_> = fs::read_dir(folder)?
        .flatten()
        .filter(is_ours)
        .filter_map(dated)
        .collect();
    reports.sort();
    for (newer, (Reverse(written), path)) in reports.into_iter().enumerate() {
        if newer + 1 >= MOST_KEPT || written.elapsed().is_ok_and(|age| age > LONGEST_KEPT) {
            // Another `profscope open` may have been quicker.
            fs::remove_file(path).ok();
        }
    }
    Ok(())
}
