//! The ways of naming what to read.

use crate::shell::Shell;

fn shell() -> Shell {
    Shell::with(&[
        ("one", "main;a 1\n"),
        ("runs/ten", "main;b 10\n"),
        ("runs/deep/hundred", "main;c 100\n"),
        ("empty", ""),
    ])
}

#[test]
fn files_can_be_named_in_many_ways() {
    for (case, script, expected) in [
        ("a file named twice counts twice", "profscope top one one", 2),
        (
            "a dash is standard input",
            "cat one | profscope top - runs/ten",
            11,
        ),
        ("a folder is read to its depths", "profscope top runs", 110),
        (
            "unknown files in it are passed over",
            "echo Hello > runs/notes; printf '\\0\\1' > runs/x; profscope top runs",
            110,
        ),
        (
            "a link to its parent is not followed",
            "ln -s .. runs/deep/up; profscope top runs",
            110,
        ),
        (
            "nor is one to a folder above it",
            "ln -s .. runs/up; profscope top runs",
            110,
        ),
        (
            "a link to a sibling does not count again",
            "ln -s ten runs/latest; profscope top runs",
            110,
        ),
        (
            "a link out of it counts",
            "ln -s ../one runs/link; profscope top runs",
            111,
        ),
        (
            "a broken link is passed over",
            "ln -s gone runs/link; profscope top runs",
            110,
        ),
        (
            "a pipe in it is not waited for",
            "mkfifo runs/pipe; profscope top runs",
            110,
        ),
        (
            "a pipe that is named is read",
            "mkfifo pipe; cat one > pipe & profscope top pipe",
            1,
        ),
        ("so is a descriptor", "cat one | profscope top /dev/fd/0", 1),
        (
            "a long stream is read whole",
            "yes 'main;a 1' | head -n 300000 | profscope top -",
            300_000,
        ),
        (
            "a list names files and folders",
            "printf 'one\\r\\n\\nruns/deep\\n' > list; profscope top @list",
            101,
        ),
        (
            "a list can be piped",
            "find runs -type f -print0 | profscope top @-",
            110,
        ),
        (
            "a file whose name starts with @ is no list",
            "cp one @one; profscope top @one",
            1,
        ),
        (
            "an empty file among others is passed over",
            "profscope top empty one",
            1,
        ),
        (
            "--base takes files up to the next flag",
            "profscope top runs --base one runs/ten --by function",
            99,
        ),
        (
            "--base may be repeated",
            "profscope top runs --base one --base one",
            108,
        ),
    ] {
        assert_eq!(
            shell().json(&format!("{script} --json"))["total"],
            expected,
            "{case}"
        );
    }
}

#[test]
fn input_that_gives_no_answer_is_refused_by_name() {
    for (script, status, words) in [
        ("profscope top one missing", 1, "missing: No such file"),
        ("profscope top empty", 1, "empty: the file is empty"),
        ("profscope top one --base empty", 1, "empty: the file is empty"),
        (
            "mkdir none; profscope top one none",
            1,
            "none: there is no file in it",
        ),
        (
            "mkdir text; echo Hello > text/notes; profscope top one --base text",
            1,
            "no profile",
        ),
        (
            "echo Hello > notes; profscope top one notes",
            1,
            "notes: this is not a profile",
        ),
        (
            "echo missing > list; profscope top @list",
            1,
            "missing: No such file",
        ),
        ("profscope top one --format pprof", 1, "one"),
        ("profscope top one --metric cycles", 1, "cycles"),
        ("cat one | profscope top - --base -", 2, "only once"),
    ] {
        shell().fails(script, status, words);
    }
}

#[test]
fn a_thousand_inputs_need_few_descriptors() {
    let shell = Shell::with(&[]);
    (1..=1000).for_each(|count| shell.write(&format!("runs/{count}"), &format!("main;a {count}\n")));
    assert_eq!(shell.out("ulimit -n 32; profscope merge runs"), "main;a 500500\n");
    assert_eq!(
        shell.json("ulimit -n 32; profscope compare runs --base runs --json")["total"]["change"],
        0
    );
}

#[test]
fn what_holds_for_many_files_is_said_once() {
    let outcome = shell().run("touch runs/x.prof runs/y.prof runs/z.prof; profscope top runs");
    assert_eq!(
        outcome.err.matches("the file is empty").count(),
        1,
        "{}",
        outcome.err
    );
    assert!(
        outcome.err.contains("runs/y.prof and 1 more file"),
        "{}",
        outcome.err
    );
}
