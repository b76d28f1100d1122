//! Binaries and sources: finding them, and the commands that need them.

use crate::shell::{Shell, cachegrind, rows};

/// The self cost of the inlined `same_key`, which only the binary can name.
fn same_key(shell: &Shell, arguments: &str) -> Option<i64> {
    let answer = shell.json(&format!("profscope top {arguments} --json"));
    rows(&answer)
        .iter()
        .find(|(name, _)| name.contains("same_key"))
        .and_then(|(_, row)| row["self"].as_i64())
}

#[test]
fn a_binary_is_found_wherever_it_is_given_or_kept() {
    let shell = Shell::with_example();
    shell.out("mkdir runs bin; cp after/*.prof runs; cp after/logstat after/*.so bin; tar cf bin.tar bin");
    for (case, arguments, expected) in [
        ("in the folder given", "after --no-search", Some(457)),
        (
            "named last",
            "runs bin/logstat bin/libtextkit.so --no-search",
            Some(457),
        ),
        (
            "in an archive that comes last",
            "runs bin.tar --no-search",
            Some(457),
        ),
        ("beside the profiles", "after/*.prof", Some(457)),
        ("under --debug-dir", "runs --debug-dir bin", Some(457)),
        (
            "each side's beside its own profiles",
            "after/*.prof --base before/*.prof",
            Some(457 - 104),
        ),
        ("but not with --no-search", "after/*.prof --no-search", None),
    ] {
        assert_eq!(same_key(&shell, arguments), expected, "{case}");
    }
    assert!(
        !shell
            .run("profscope top runs bin.tar --no-search")
            .err
            .contains("libtextkit")
    );
}

#[test]
fn a_binary_that_was_only_found_has_to_fit() {
    let shell = Shell::with(&[]);
    shell.out("cp -R \"$ROOT/tests/fixtures/gperftools\" right; cp right/sample.prof right/rebuilt/app .");
    for (case, arguments, is_named, notice) in [
        (
            "another build beside the profile",
            "",
            false,
            "app was found but not used",
        ),
        (
            "the right one further down the list",
            "--debug-dir right",
            true,
            "",
        ),
        (
            "another build that the user names",
            "app",
            true,
            "its names are then wrong",
        ),
    ] {
        let outcome = shell.run(&format!("profscope convert sample.prof {arguments} --to folded"));
        assert_eq!(outcome.out.contains("walk_tree"), is_named, "{case}: {outcome:?}");
        assert!(outcome.err.contains(notice), "{case}: {}", outcome.err);
        assert_eq!(
            outcome.err.contains("another build"),
            !notice.is_empty(),
            "{case}: {}",
            outcome.err
        );
    }
}

#[test]
fn a_path_from_a_profile_is_never_waited_on() {
    let shell = Shell::with_example();
    shell.write(
        "run",
        &cachegrind(&[("pipe.c", "f", 1, 5), ("/dev/zero", "g", 1, 4)]),
    );
    shell.out("mkdir alone; cp after/run1.prof alone; mkfifo pipe.c alone/logstat alone/libtextkit.so");
    assert!(shell.run("profscope top alone/run1.prof").err.contains("logstat"));
    assert!(
        shell
            .out("profscope annotate run")
            .contains("pipe.c (name this file")
    );
}

#[test]
fn diff_takes_binaries_anywhere() {
    let shell = Shell::with_example();
    let difference = shell.out("profscope diff after/logstat before/run1.prof before/logstat after/run1.prof --to folded --no-search");
    assert!(difference.contains("main;"), "{difference}");
}

#[test]
fn inlined_frames_and_binaries_can_be_folded_away() {
    let shell = Shell::with_example();
    assert_eq!(same_key(&shell, "after --no-search --no-inlined"), None);
    let own_cost_of_libc = |flag: &str| {
        let answer = shell.json(&format!(
            "profscope top after --no-search --by module --json {flag}"
        ));
        rows(&answer)
            .get("libc.so.6")
            .map_or(0, |row| row["self"].as_i64().unwrap())
    };
    assert!(own_cost_of_libc("") > own_cost_of_libc("--hide-system"));
    let frames = |flag: &str| {
        shell
            .stacks(&format!("after --no-search {flag}"))
            .matches(';')
            .count()
    };
    assert!(frames("") > frames("--collapse-binary logstat"));
}

#[test]
fn annotate_shows_the_lines_around_the_cost() {
    let source: String = (1..=20)
        .map(|number| format!("\tstatement({number});\n"))
        .collect();
    let run = cachegrind(&[("/gone/src/a.c", "f", 3, 75), ("/gone/src/a.c", "f", 15, 25)]);
    let shell = Shell::with(&[("work/src/a.c", &source), ("work/run", &run)]);
    for arguments in ["work/run", "work/run work/src --no-search"] {
        let listing = shell.out(&format!("profscope annotate {arguments} --context 1"));
        let lines: Vec<_> = listing
            .lines()
            .filter_map(|line| line.split_once("statement"))
            .map(|it| it.1)
            .collect();
        assert_eq!(
            lines,
            ["(2);", "(3);", "(4);", "(14);", "(15);", "(16);"],
            "{listing}"
        );
        assert!(
            listing
                .lines()
                .any(|line| line.contains("75.0%") && line.ends_with("(3);")),
            "{listing}"
        );
    }
    assert!(
        !shell
            .out("profscope annotate work/run --no-search")
            .contains("statement")
    );
    shell.fails(
        "profscope annotate work/run --function g",
        1,
        "no function matches",
    );
}

#[test]
fn annotate_warns_of_a_source_that_was_edited_since() {
    let shell = Shell::with(&[
        ("a.c", "edited();\n"),
        ("run", &cachegrind(&[("a.c", "f", 1, 5)])),
    ]);
    let outcome = shell.run("touch -t 200001010000 run; profscope annotate run");
    assert!(
        outcome.out.contains("edited") && outcome.err.contains("a.c is newer"),
        "{outcome:?}"
    );
}

#[test]
fn symbolize_names_the_addresses_that_annotate_shows() {
    let shell = Shell::with_example();
    let assembly =
        shell.out("profscope annotate after --no-search --assembly --function same_key --context 0");
    let hot_line = assembly
        .lines()
        .find(|line| line.ends_with("textkit.cc:19"))
        .unwrap();
    let address = hot_line
        .split_whitespace()
        .find(|word| word.starts_with("0x"))
        .unwrap();
    let text = shell.out(&format!("profscope symbolize after/libtextkit.so {address}"));
    assert!(
        text.starts_with(address) && text.contains("same_key") && text.contains("\n  inlined in "),
        "{text}"
    );
    assert_eq!(
        shell.out(&format!(
            "echo {} | profscope symbolize after/libtextkit.so",
            &address[2..]
        )),
        text
    );
    let answer = shell.json(&format!(
        "profscope symbolize after/libtextkit.so {address} --json"
    ));
    assert_eq!(
        answer[0]["frames"].as_array().unwrap().len(),
        text.lines().count()
    );
    shell.fails(
        "echo main | profscope symbolize after/logstat",
        1,
        "standard input:1",
    );
    shell.fails("profscope symbolize after/logstat.cc 0x10", 1, "logstat.cc");
}

#[test]
fn branches_counts_a_trace_without_its_binary() {
    let shell = Shell::with(&[(
        "trace",
        &"  400510 0x400520/0x400500/M/-/-/6  0x400520/0x400500/P/-/-/2\n".repeat(3),
    )]);
    let answer = shell.json("profscope branches trace --json");
    let branch = serde_json::json!([{ "from": "0x400520", "to": "0x400500", "count": 6, "mispredicted": 3, "mean_cycles": 4.0 }]);
    assert_eq!((&answer["branches"], &answer["loops"]), (&branch, &branch));
    assert_eq!(
        answer["ranges"],
        serde_json::json!([{ "begin": "0x400500", "end": "0x400520", "count": 3 }])
    );
    assert!(shell.out("profscope branches trace").starts_with("Loops: 1\n"));
    shell.fails("profscope branches trace --base trace", 2, "profscope compare");
    shell.fails("echo 'main 1' | profscope branches -", 1, "perf record -b");
}

#[test]
fn branches_names_the_code_with_its_binary() {
    let text = Shell::with(&[]).out("profscope branches \"$ROOT/tests/fixtures/branch-trace/sample.txt\"");
    let first_loop = text.lines().nth(2).unwrap();
    assert!(
        first_loop.contains("0x20186a  0x201800  main dispatch.c:40"),
        "{text}"
    );
}

#[test]
fn a_dsym_a_pdb_and_samplys_list_are_found_beside_the_binary_or_the_profile() {
    let shell = Shell::with(&[]);
    shell.out("cp -R \"$ROOT/tests/fixtures/symbols/shapes/.\" \"$ROOT/tests/fixtures/firefox\" . && chmod -R u+w .");
    let is_named = |arguments: &str| shell.out(&format!("profscope top {arguments}")).contains("dot");
    for (profile, binary) in [
        ("macos/samply.json", "macos/shapes"),
        ("windows/samply.json", "windows/shapes.exe"),
    ] {
        shell.out(&format!("cp {profile} alone.json"));
        assert!(
            is_named(&format!("alone.json {binary}")) && !is_named("alone.json"),
            "{binary}"
        );
        shell.out(&format!("rm {binary}"));
        assert!(
            is_named(profile) && !is_named(&format!("{profile} --no-search")),
            "{profile}"
        );
    }
    shell.out("cd firefox; rm shop; mv names.syms.json sample.json.syms.json");
    assert!(
        shell
            .out("profscope top firefox/sample.json.gz")
            .contains("add_to_cart")
    );
}

#[test]
fn arch_chooses_the_slice_of_a_universal_binary() {
    let shell = Shell::with(&[]);
    let symbolize =
        "profscope symbolize \"$ROOT/tests/fixtures/symbols/shapes/universal/shapes\" 0x100000490";
    shell.fails(symbolize, 1, "--arch");
    shell.fails(&format!("{symbolize} --arch ppc"), 1, "no code for ppc");
    assert!(
        shell
            .out(&format!("{symbolize} --arch arm64"))
            .contains("0x100000490")
    );
}
