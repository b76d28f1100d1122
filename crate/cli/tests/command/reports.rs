//! `open` and `convert --to html`: the report, its place, and the browser.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::shell::{PAGE, Shell, cachegrind};

const OPEN: &str = "profscope open --page page.html";
const HOT_LINE: &str = "volatile int own_frame";

/// A recording with its binary and source, a copy of the page, and a browser that notes what it is given.
fn recorded() -> Shell {
    let shell = Shell::with(&[("page.html", PAGE)]);
    shell.out("cd \"$ROOT/tests/fixtures/perf-data\"; cp tree tree.c \"$OLDPWD\"; cp sample.data \"$OLDPWD/perf.data\"");
    shell.write_program("browser", "echo \"$@\" >> shown");
    shell
}

fn mode(path: impl AsRef<Path>) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn open_writes_one_private_report_and_gives_it_to_the_browser() {
    let shell = recorded();
    let outcome = shell.run(&format!("umask 0; BROWSER=browser {OPEN}"));
    assert_eq!(
        (outcome.status, &*outcome.err, &outcome.out),
        (0, "", &shell.read("shown"))
    );
    let report = Path::new(outcome.out.trim_end());
    let folder = report.parent().unwrap();
    assert!(folder.starts_with(shell.path("home")));
    assert_eq!(
        (mode(report), mode(folder), folder.read_dir().unwrap().count()),
        (0o600, 0o700, 1)
    );

    let annotate = format!("profscope annotate {} --no-search", report.display());
    assert_eq!(shell.run(&annotate).err, "");
    for flags in ["", "--assembly"] {
        let original = shell.out(&format!("profscope annotate perf.data {flags}"));
        assert_eq!(shell.out(&format!("{annotate} {flags}")), original);
    }
}

#[test]
fn with_no_recording_it_opens_the_empty_page() {
    let shell = Shell::with(&[("page.html", PAGE), ("old", "main 1\n")]);
    assert_eq!(shell.out(&format!("cat \"$({OPEN})\"")), PAGE);
    shell.fails(&format!("{OPEN} --base old"), 2, "candidate's files");
}

#[test]
fn browser_may_list_commands_with_arguments() {
    let shell = recorded();
    let path = shell.out(&format!(
        "BROWSER='missing:false:browser --new --file=%s:browser' {OPEN}"
    ));
    assert_eq!(shell.read("shown"), format!("--new --file={path}"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_default_browser_is_started_only_with_a_display() {
    let shell = recorded();
    shell.write_program("xdg-open", "echo \"$@\" >> shown");
    let remote = shell.run(&format!(
        "USER=ann SSH_CONNECTION='192.0.2.1 5000 192.0.2.7 2222' {OPEN} --quiet"
    ));
    let fetch = format!("scp -P 2222 ann@192.0.2.7:{} report.html", remote.out.trim_end());
    assert!(remote.status == 0 && remote.err.contains(&fetch), "{remote:?}");
    assert!(!shell.path("shown").exists());
    assert_eq!(shell.out(&format!("DISPLAY=:9 {OPEN}")), shell.read("shown"));
}

#[test]
fn old_reports_are_cleared_away_and_a_failure_leaves_none() {
    let shell = recorded();
    let first = shell.out(OPEN);
    let folder = Path::new(&first).parent().unwrap().display().to_string();
    shell.out(&format!(
        "cd {folder}; touch -t 202001010000 report-old.html mine.txt"
    ));
    shell.fails(&format!("{OPEN} missing.data"), 1, "missing.data");
    assert_eq!(
        shell
            .out(&format!("ls -A {folder} | grep -v mine.txt | wc -l"))
            .trim(),
        "1"
    );

    shell.out(&format!(
        "cd {folder}; for n in $(seq 30); do touch report-$n.html; done"
    ));
    let last = shell.out(OPEN);
    assert_eq!(
        shell.out(&format!("ls -A {folder} | grep -c report-")).trim(),
        "20"
    );
    shell.out(&format!("test -f {folder}/mine.txt -a -f {last}"));
}

#[test]
fn a_converted_report_holds_source_and_code_only_when_asked() {
    let shell = recorded();
    for (flags, has_source, has_code) in [
        ("", false, false),
        ("--with-sources", true, false),
        ("--with-sources=excerpts --with-code", true, true),
        ("--with-code --no-search tree", false, true),
    ] {
        shell.out(&format!(
            "profscope convert perf.data --to html --page page.html -o out.html {flags}"
        ));
        let shown = |flags| shell.out(&format!("profscope annotate out.html --no-search {flags}"));
        assert_eq!(shown("").contains(HOT_LINE), has_source, "{flags}");
        assert_eq!(shown("--assembly").contains("%rbp"), has_code, "{flags}");
    }
    for flag in ["--with-sources", "--with-code"] {
        shell.fails(
            &format!("profscope convert perf.data --to html --hide-names {flag}"),
            2,
            flag,
        );
    }
}

#[test]
fn a_profile_cannot_put_just_any_file_into_a_report() {
    let profile = cachegrind(&[("key", "f", 1, 5), ("a.c", "g", 1, 5), ("b.c", "h", 1, 5)]);
    let shell = Shell::with(&[
        ("key", "a secret\n"),
        ("a.c", "int a;\n"),
        ("b.c", "int b;\n"),
        ("run", &profile),
    ]);
    let held = |flags: &str| {
        shell.out(&format!(
            "profscope convert run --to profscope --with-sources -o out {flags}"
        ));
        let shown = shell.out("profscope annotate out --no-search");
        ["a secret", "int a", "int b"].map(|text| shown.contains(text))
    };
    assert_eq!(held(""), [false, true, true]);
    assert_eq!(held("a.c"), [false, true, false]);
}

#[test]
fn a_found_source_serves_no_namesake_and_a_newer_one_keeps_its_warning() {
    let profile = cachegrind(&[
        ("/gone/app/src/lib.rs", "mine", 1, 5),
        ("/gone/dep/lib.rs", "theirs", 1, 4),
    ]);
    let shell = Shell::with(&[("src/lib.rs", "fn own() {}\n"), ("run", &profile)]);
    let shown = |function: &str| {
        shell.out("profscope convert run --to profscope --with-sources -o out");
        shell.out(&format!(
            "profscope annotate out --no-search --function {function}"
        ))
    };
    assert!(shown("mine").contains("fn own") && !shown("theirs").contains("fn own"));

    shell.write("run", &cachegrind(&[("src/lib.rs", "mine", 1, 5)]));
    shell.out("touch -t 202001010000 run");
    assert!(shown("mine").contains("src/lib.rs is newer than the profile"));
}

#[test]
fn any_copy_of_the_page_serves_and_gives_up_its_own_data() {
    let shell = Shell::with(&[("page.html", PAGE), ("a", "first 1\n"), ("b", "second 2\n")]);
    let html = |input: &str, page: &str| format!("profscope convert {input} --to html --page {page}");
    shell.out(&format!("{} -o a.html", html("a", "page.html")));
    assert_eq!(
        shell.out(&html("b", "a.html")),
        shell.out(&html("b", "page.html"))
    );

    shell.write("drawn.html", &PAGE.replace("</div>", "first</div>"));
    shell.write("cut.html", &PAGE[..PAGE.len() - 3]);
    for (page, words) in [
        ("a", "no copy"),
        ("drawn.html", "on screen"),
        ("cut.html", "cut short"),
        ("none", "none"),
    ] {
        shell.fails(&html("b", page), 1, words);
    }
}

#[test]
fn without_a_page_inside_the_command_says_how_to_give_one() {
    let shell = Shell::with(&[("run", "main 1\n")]);
    let has_page = !include_bytes!(concat!(env!("OUT_DIR"), "/page.html")).is_empty();
    for command in ["profscope open run", "profscope convert run --to html"] {
        match has_page {
            true => assert!(shell.out(command).contains("html")),
            false => shell.fails(command, 2, "--page FILE"),
        }
    }
}

#[test]
fn a_view_that_cannot_be_shown_is_refused() {
    let shell = Shell::with(&[("page.html", PAGE), ("run", "main 1\n")]);
    for (flags, words) in [
        ("--view chart", "when its samples"),
        ("--view branches", "no branch records"),
        ("--function absent", "no function matches"),
        ("--metric absent", "absent"),
    ] {
        shell.fails(&format!("{OPEN} run {flags}"), 1, words);
    }
}
