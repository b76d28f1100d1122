//! Shows a file in the user's browser, or says how to get at it where there is none.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use super::messages;

/// A browser that is still running after this long has started. It is not waited for.
const PATIENCE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(10);

/// `BROWSER` is tried first, also with no display, and then the system's own choice.
pub fn show(path: &Path) {
    let chosen = variable("BROWSER").map_or(Vec::new(), |list| chosen_browsers(&list, path));
    let has_chosen = !chosen.is_empty();
    let mut is_open = chosen.into_iter().any(starts);
    if has_chosen && !is_open {
        messages::notice("no browser that BROWSER names could be started");
    }
    if !is_open && has_display() {
        is_open = open::commands(path).into_iter().any(starts);
    }
    // Over SSH, an editor's BROWSER succeeds and then looks for the file on the wrong machine.
    if !is_open || (variable("SSH_CONNECTION").is_some() && !has_display()) {
        messages::step(&how_to_fetch(path));
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// By custom, `list` has commands between colons, in which `%s` stands for what to show.
fn chosen_browsers(list: &str, path: &Path) -> Vec<Command> {
    let command = |entry: &str| {
        let words: Vec<_> = match Path::new(entry).is_file() {
            true => vec![entry.to_owned()],
            false => shlex::split(entry)?,
        };
        let (program, arguments) = words.split_first()?;
        let mut command = Command::new(program);
        command.args(
            arguments
                .iter()
                .map(|word| word.replace("%s", &path.to_string_lossy())),
        );
        if !arguments.iter().any(|word| word.contains("%s")) {
            command.arg(path);
        }
        Some(command)
    };
    env::split_paths(list)
        .filter_map(|entry| command(entry.to_str()?))
        .collect()
}

fn has_display() -> bool {
    if cfg!(any(target_os = "macos", windows)) {
        return variable("SSH_CONNECTION").is_none();
    }
    ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"]
        .into_iter()
        .any(|name| variable(name).is_some())
}

fn starts(mut command: Command) -> bool {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // A later Ctrl+C in this terminal must not end the browser.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let Ok(mut browser) = command.spawn() else {
        return false;
    };
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Ok(Some(status)) = browser.try_wait() {
            return status.success();
        }
        thread::sleep(POLL);
    }
    true
}

fn how_to_fetch(path: &Path) -> String {
    // The variable holds the client's address and port, and then the server's.
    let connection = variable("SSH_CONNECTION").unwrap_or_default();
    let (address, port) = match connection.split(' ').collect::<Vec<_>>()[..] {
        [_, _, address, port] => (address, port),
        _ => ("HOST", "22"),
    };
    let host = if address.contains(':') {
        format!("[{address}]")
    } else {
        address.into()
    };
    let user = variable("USER").map_or(String::new(), |user| format!("{user}@"));
    let remote = format!("{user}{host}:{}", path.display());
    let is_plain = remote
        .chars()
        .all(|it| it.is_alphanumeric() || "@:/._-".contains(it));
    let remote = if is_plain {
        remote
    } else {
        format!("'{}'", remote.replace('\'', r"'\''"))
    };
    let port = if port == "22" {
        String::new()
    } else {
        format!("-P {port} ")
    };
    format!(
        "There is no browser to start here. The report is that one file: open it in any browser.\n\
         To fetch it, run this on your own machine:\n  scp {port}{remote} report.html"
    )
}
