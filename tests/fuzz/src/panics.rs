//! Goes on past a panic. libFuzzer would stop, and one shallow fault would hide all the others.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

/// Where to keep the shortest input for each place that panics. Without it a panic is a crash.
static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::var_os("PANICS").map(PathBuf::from));
static LAST: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));

pub fn install() {
    if FOLDER.is_some() {
        panic::set_hook(Box::new(|panic| {
            let place = panic
                .location()
                .map(|place| format!("{}-{}", place.file(), place.line()));
            let name = place
                .unwrap_or_default()
                .rsplit("/src/")
                .next()
                .unwrap()
                .replace('/', "-");
            *LAST.lock().unwrap() = (format!("panic-{name}"), panic.to_string());
        }));
    }
}

pub fn survive(input: &[u8], run: impl FnOnce()) {
    let Some(folder) = &*FOLDER else { return run() };
    if panic::catch_unwind(AssertUnwindSafe(run)).is_err() {
        let (name, message) = &*LAST.lock().unwrap();
        let path = folder.join(name);
        if !path
            .metadata()
            .is_ok_and(|known| known.len() <= input.len() as u64)
        {
            std::fs::write(&path, input).unwrap();
            std::fs::write(folder.join(format!("{name}.txt")), message).unwrap();
        }
    }
}
