//! Real folders, with test data, build products and the command's own output in them.

use crate::shell::{Shell, cachegrind};

fn project() -> Shell {
    Shell::with(&[
        ("cpu", "main;solve;step 40\nmain;load 10\n"),
        ("project/build/step.o", "\x7fELF"),
        ("project/src/step.c", "int step(void) {\n  return 1;\n}\n"),
        ("project/service.conf", "port 7100\n"),
        ("project/schema.json", r#"{"shared": {"frames": []}}"#),
        ("project/testdata/old.folded", "main;solve;step 900\n"),
        (
            "project/bench/cachegrind.out",
            &cachegrind(&[("/src/step.c", "step", 2, 7)]),
        ),
        ("project/.git/lost", "main;solve;step 5000\n"),
        ("runs/1", "main;solve 300\n"),
        ("runs/2", "main;solve 50000\n"),
        ("flat/1", "parse 7\n"),
    ])
}

#[test]
fn a_project_folder_changes_no_total() {
    for (case, script, expected) in [
        ("after the profile", "profscope top cpu project", 50),
        ("before it", "profscope top project cpu", 50),
        (
            "as an archive",
            "tar czf p.tgz project; profscope top p.tgz cpu",
            50,
        ),
        (
            "for its sources",
            "profscope top cpu --sources project --sources runs",
            50,
        ),
        (
            "an archive for its sources",
            "tar cf r.tar runs; profscope top cpu --sources r.tar",
            50,
        ),
        (
            "with the profile inside",
            "mv cpu project/build; profscope top project/build/cpu project/build project",
            50,
        ),
        (
            "with a cut archive inside",
            "seq 9999 | gzip | head -c 900 > project/cut.gz; profscope top cpu project",
            50,
        ),
        (
            "with a format named",
            "profscope top cpu project --format folded",
            50,
        ),
        (
            "a folder inside another counts once",
            "mkdir runs/a; mv runs/1 runs/a; profscope top runs runs/a",
            50_300,
        ),
        (
            "a folder named twice counts twice",
            "profscope top runs runs",
            100_600,
        ),
        (
            "runs of the same program are added",
            "profscope top cpu runs",
            50_350,
        ),
        ("guesses open alone", "profscope top flat", 7),
        (
            "also from an archive",
            "tar cf flat.tar flat; profscope top flat.tar",
            7,
        ),
        (
            "or where their format is named",
            "touch flat/a.c; profscope top flat --format folded",
            7,
        ),
        ("and never beside a profile", "profscope top flat cpu", 50),
    ] {
        assert_eq!(
            project().json(&format!("{script} --json"))["total"],
            expected,
            "{case}"
        );
    }
    assert_eq!(
        project().json("profscope compare cpu project --base cpu --json")["total"]["change"],
        0
    );
}

#[test]
fn what_was_not_added_is_said() {
    let shell = project();
    let said = shell.run("profscope top cpu project").err;
    for words in [
        "passed over 4 files: 1 that might be a profile, 1 build product, 1 other, 1 of version control",
        "left out 2 profiles",
        "project/bench/cachegrind.out: it is in the format cachegrind, unlike cpu",
    ] {
        assert!(said.contains(words), "{said}");
    }
    assert!(
        shell
            .run("profscope top cpu runs")
            .err
            .contains("also opened 2 profiles found in a folder")
    );
    assert_eq!(shell.run("profscope top cpu --sources project").err, "");
    assert_eq!(
        shell.json("profscope info cpu project --json")["passed_over"][1]["path"],
        "project/build/step.o"
    );
}

#[test]
fn a_folder_of_several_metrics_shows_one_and_names_the_rest() {
    let shell = project();
    shell.out("cp project/bench/cachegrind.out runs/0");
    assert_eq!(
        (shell.total("runs"), shell.total("runs --metric Ir")),
        (50_300, 7)
    );
    assert!(
        shell
            .run("profscope top runs")
            .err
            .contains("runs/0: it is left out, since it has no metric samples")
    );
    shell.fails("profscope merge runs", 1, "events");
}

#[test]
fn a_damaged_profile_and_a_useless_folder_are_errors() {
    let shell = project();
    shell.fails(
        "gzip < runs/1 | head -c -4 > runs/3.gz; profscope top runs",
        1,
        "runs/3.gz: the gzip stream is truncated",
    );
    shell.fails(
        "profscope top project/build",
        1,
        "project/build: there is no profile in it",
    );
    shell.fails("profscope top cpu project/build/step.o", 1, "step.o");
}

#[test]
fn sources_come_from_their_folder_and_are_checked() {
    let shell = project();
    let annotate = "profscope annotate project/bench/cachegrind.out --sources project --no-search";
    assert!(shell.out(annotate).contains("return 1;"));
    shell.write("project/src/step.c", "int step(void) {\n\n  return 1;\n}\n");
    assert!(shell.out(annotate).contains("line 2 has cost, and is blank"));
}

#[test]
fn the_command_never_reads_what_it_writes() {
    let shell = project();
    for _ in 0..2 {
        shell.out("profscope merge runs -o runs/all");
        assert_eq!(shell.read("runs/all"), "main;solve 50300\n");
    }
    assert!(
        shell
            .run("profscope top runs")
            .err
            .contains("runs/all holds exactly as much")
    );
    shell.out("profscope merge runs/all runs/1 -o runs/all");
    assert_eq!(shell.read("runs/all"), "main;solve 50600\n", "unless it is named");
    assert_eq!(
        shell.out("mv runs/all runs/.profscope-left; profscope merge runs"),
        "main;solve 50300\n"
    );
}

#[test]
fn a_key_file_never_replaces_an_input() {
    let shell = project();
    let hide = "profscope convert --to folded --hide-names";
    for script in [
        "cpu --key-file ./cpu",
        "runs --key-file runs/1",
        "cpu --base runs/1 --key-file runs/../runs/1",
    ] {
        shell.fails(&format!("{hide} {script}"), 2, "which is an input");
    }
    shell.fails(&format!("{hide} cpu -o out --key-file ./out"), 2, "the same file");
    assert_eq!(shell.total("cpu runs"), 50_350);
    for _ in 0..2 {
        shell.out(&format!("{hide} runs --key-file runs/key.csv"));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;

    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let shell = project();
        // Opening the key's pipe waits for a reader, while the output's temporary file exists.
        let script =
            "mkdir out; mkfifo key; exec profscope merge runs -o out/all --hide-names --key-file key";
        let mut command = shell.command(script).spawn().unwrap();
        let left = || std::fs::read_dir(shell.path("out")).map_or(0, Iterator::count);
        while left() == 0 {
            assert!(command.try_wait().unwrap().is_none(), "it ended before it wrote");
            std::thread::yield_now();
        }
        shell.out(&format!("kill -{name} {}", command.id()));
        assert_eq!(
            (command.wait().unwrap().signal(), left()),
            (Some(number), 0),
            "{name}"
        );
    }
}
