//! Removes temporary files when Ctrl+C or TERM ends the command, since no destructor runs then.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

/// Their names are random, so it does no harm that some have been renamed or removed since.
static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn temporary_files() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The file that `make` creates, which a signal will remove.
pub fn removing(make: impl FnOnce() -> io::Result<NamedTempFile>) -> io::Result<NamedTempFile> {
    // The lock keeps a signal from coming between creating the file and noting it.
    let mut paths = temporary_files();
    #[cfg(unix)]
    if paths.is_empty() {
        watch_signals()?;
    }
    let file = make()?;
    paths.push(file.path().into());
    Ok(file)
}

#[cfg(unix)]
fn watch_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let paths = temporary_files();
            paths.iter().for_each(|path| _ = std::fs::remove_file(path));
            // Dying of the signal itself is what tells a shell to stop its loop.
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    });
    Ok(())
}
