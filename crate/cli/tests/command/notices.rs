//! Notices come once each, in one line, and not at all with `--quiet`.

use crate::shell::Shell;

#[test]
fn the_binaries_that_all_runs_lack_take_one_line_and_info_has_the_rest() {
    let shell = Shell::with_example();
    shell.out("rm */libtextkit.so */logstat");
    for command in [
        "top after",
        "compare after --base before",
        "merge after -o sum",
        "convert after --to folded",
    ] {
        let notices = shell.run(&format!("profscope {command} --no-search")).err;
        let lines: Vec<_> = notices
            .lines()
            .filter(|line| line.contains("libtextkit"))
            .collect();
        assert!(
            notices.lines().all(|line| line.starts_with("notice: ")),
            "{notices}"
        );
        assert!(
            matches!(lines[..], [line] if line.contains("has no name, in libtextkit.so (no binary)")),
            "{notices}"
        );
    }
    assert!(
        shell
            .run("profscope info after --no-search")
            .err
            .contains("/libtextkit.so")
    );
}

#[test]
fn a_notice_comes_once() {
    let shell = Shell::with(&[("run", "main 1\n")]);
    let outcome = shell.run("profscope top run --hide absent --drop absent");
    assert_eq!(outcome.err, "notice: no function matches the filter `absent`\n");
}

#[test]
fn quiet_leaves_out_notices_and_nothing_else() {
    let shell = Shell::with_example();
    let loud = shell.run("profscope top after --no-search");
    assert_ne!(loud.err, "");
    for command in [
        "profscope top after --no-search --quiet",
        "profscope -q top after --no-search",
    ] {
        let quiet = shell.run(command);
        assert_eq!((&quiet.out, &*quiet.err), (&loud.out, ""));
    }
    shell.fails("profscope top missing --quiet", 1, "missing");
    let info = shell.json("profscope info after --no-search --json --quiet");
    assert_ne!(info["notices"].as_array().unwrap().len(), 0);
}
