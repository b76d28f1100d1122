//! Writing files: `-o`, pipes and failures.

use std::os::unix::fs::PermissionsExt;

use crate::shell::Shell;

fn shell() -> Shell {
    let many: String = (0..20_000)
        .map(|number| format!("main;function_{number} 1\n"))
        .collect();
    Shell::with(&[("one", "main;a 1\n"), ("many", &many), ("out/old", "main;a 5\n")])
}

#[test]
fn the_output_goes_where_it_is_sent() {
    for (case, script, expected) in [
        (
            "it may be an input",
            "profscope merge -o out/old out/old one; cat out/old",
            "main;a 6\n",
        ),
        (
            "a link is written through",
            "ln -s out/old link; profscope merge one -o link; test -L link && cat out/old",
            "main;a 1\n",
        ),
        (
            "so is one that leads nowhere yet",
            "ln -s new out/link; profscope merge one -o out/link; cat out/new",
            "main;a 1\n",
        ),
        (
            "a dash is standard output",
            "profscope merge one -o -",
            "main;a 1\n",
        ),
        (
            "so is /dev/stdout",
            "profscope merge one -o /dev/stdout",
            "main;a 1\n",
        ),
        (
            "which may be appending to a file",
            "profscope merge one -o /dev/stdout >> out/old; cat out/old",
            "main;a 5\nmain;a 1\n",
        ),
        (
            "a named pipe stays one",
            "mkfifo pipe; profscope merge one -o pipe & cat pipe; test -p pipe",
            "main;a 1\n",
        ),
        (
            "nothing else is left behind",
            "profscope merge one -o out/new; ls -A out",
            "new\nold\n",
        ),
    ] {
        assert_eq!(shell().out(script), expected, "{case}");
    }
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_a_new_one_obeys_the_umask() {
    let shell = shell();
    shell.out("chmod 604 out/old; umask 027; profscope merge one -o out/old; profscope merge one -o out/new");
    let mode = |name| shell.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("out/old"), mode("out/new")), (0o604, 0o640));
}

#[test]
fn a_failure_leaves_the_old_file_whole() {
    for (script, words) in [
        ("profscope merge one missing -o out/old", "missing"),
        ("profscope merge one --metric cycles -o out/old", "cycles"),
        (
            "trap '' XFSZ; ulimit -f 8; profscope merge many -o out/old",
            "out/old: cannot write it",
        ),
        (
            "profscope merge one --hide-names --key-file nowhere/key -o out/old",
            "nowhere/key",
        ),
        ("profscope merge one -o out", "out: cannot write it"),
    ] {
        let shell = shell();
        shell.fails(script, 1, words);
        assert_eq!(shell.out("ls -A out; cat out/old"), "old\nmain;a 5\n", "{script}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_is_an_error() {
    for command in ["merge one", "top one", "top one --json"] {
        shell().fails(&format!("profscope {command} > /dev/full"), 1, "No space left");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    for command in [
        "merge many",
        "top many --limit 0",
        "top many --json",
        "convert many --to speedscope",
    ] {
        let outcome = shell().run(&format!("(profscope {command}; echo status $? >&2) | head -c 1"));
        assert_eq!(outcome.err, "status 0\n", "{command}");
    }
}

#[test]
fn hidden_names_are_in_the_key_alone() {
    let shell = Shell::with(&[("run", "main;secret_sauce 3\n")]);
    let shared = shell.out("profscope convert run --to folded --hide-names --key-file key");
    assert!(!shared.contains("secret") && shared.ends_with(" 3\n"), "{shared}");
    assert!(shell.read("key").contains("secret_sauce"));
}

#[test]
fn every_format_that_is_both_written_and_read_keeps_the_total() {
    let shell = Shell::with(&[("run", "main;a 3\nmain;b;a 4\n")]);
    for format in [
        "folded",
        "pprof",
        "callgrind",
        "cachegrind",
        "speedscope",
        "profscope",
    ] {
        shell.out(&format!("profscope convert run --to {format} -o converted"));
        assert_eq!(shell.total("converted"), 7, "{format}");
    }
}

#[test]
fn tables_and_flame_graphs_are_written_for_one_profile_and_for_two() {
    let shell = Shell::with(&[("old", "main;vanished 3\n"), ("new", "main;arrived 4\n")]);
    for format in ["csv", "markdown", "svg"] {
        let [alone, compared] =
            ["", "--base old"].map(|base| shell.out(&format!("profscope convert new {base} --to {format}")));
        assert!(
            alone.contains("arrived") && !alone.contains("vanished"),
            "{alone}"
        );
        assert!(
            compared.contains("arrived") && compared.contains("vanished"),
            "{compared}"
        );
    }
}
