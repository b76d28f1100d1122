//! What is different when a person is watching.

use std::fs::File;
use std::io::Read;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::shell::{Shell, rows};

const WIDTH: u16 = 60;
const HOSTILE: &str = "a\x1b[2J\u{9b}\u{202e}b";

/// All that `script` puts on the screen.
fn on_terminal(shell: &Shell, script: &str) -> String {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let device = ptsname(&screen, Vec::new()).unwrap();
    let device = File::options()
        .read(true)
        .write(true)
        .open(device.to_str().unwrap())
        .unwrap();
    tcsetwinsize(
        &device,
        Winsize {
            ws_row: 24,
            ws_col: WIDTH,
            ws_xpixel: 0,
            ws_ypixel: 0,
        },
    )
    .unwrap();
    let mut child = shell
        .command(script)
        .env("TERM", "xterm")
        .stdout(device.try_clone().unwrap())
        .stderr(device)
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    // Once the other end is closed, Linux reports an error in place of the end.
    File::from(screen).read_to_end(&mut shown).ok();
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
fn colour_is_for_terminals_and_obeys_no_color() {
    let shell = Shell::with(&[("run", "main 1\n")]);
    for (script, coloured) in [
        ("profscope top run", true),
        ("profscope top missing", true),
        ("NO_COLOR=1 profscope top run", false),
        ("NO_COLOR=1 profscope top missing", false),
        ("profscope top run | cat", false),
    ] {
        assert_eq!(on_terminal(&shell, script).contains('\x1b'), coloured, "{script}");
    }
}

#[test]
fn a_table_fits_the_terminal_but_is_whole_in_a_pipe() {
    let name = format!("{}insert", "a_rather_long_namespace::".repeat(4));
    let shell = Shell::with(&[("run", &format!("main;{name} 7\n"))]);
    let shown = on_terminal(&shell, "NO_COLOR=1 profscope top run");
    assert!(
        shown.lines().all(|line| line.chars().count() <= WIDTH.into()),
        "{shown}"
    );
    assert!(shown.contains("…a_rather_long_namespace::insert"), "{shown}");
    assert!(shell.out("profscope top run").contains(&name));
}

#[test]
fn names_cannot_command_the_terminal() {
    let shell = Shell::with(&[("old", "main 900\n"), (HOSTILE, &format!("main;{HOSTILE} 900\n"))]);
    for command in [
        "top",
        "top --json",
        "tree",
        "info",
        "annotate",
        "merge",
        "convert --to csv",
        "compare --base old --",
    ] {
        let shown = on_terminal(&shell, &format!("NO_COLOR=1 profscope {command} a*"));
        assert!(
            shown.contains("[2J") && !shown.contains(['\x1b', '\u{9b}', '\u{202e}']),
            "{command}: {shown:?}"
        );
    }
    assert!(rows(&shell.json("profscope top a* --json")).contains_key(HOSTILE));
}

#[test]
fn binary_output_is_kept_from_the_terminal() {
    let shown = on_terminal(
        &Shell::with(&[("run", "main 1\n")]),
        "profscope convert run --to pprof; echo status $?",
    );
    assert!(shown.contains("-o FILE") && shown.contains("status 2"), "{shown}");
}
