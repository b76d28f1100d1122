//! `merge` and `diff`, also under the names of Valgrind's tools.

use crate::shell::{Shell, cachegrind};

fn shell() -> Shell {
    let old = cachegrind(&[("v1/a.c", "parse", 10, 100), ("v1/a.c", "T.12", 20, 7)]);
    let new = cachegrind(&[("v2/a.c", "parse", 11, 130), ("v2/a.c", "T.34", 21, 5)]);
    let shell = Shell::with(&[("old", &old), ("new", &new), ("other", &old.replace("Ir", "Dr"))]);
    shell.out("ln -s \"$(command -v profscope)\" cg_merge; ln -s cg_merge cg_diff");
    shell
}

fn body(file: &str) -> &str {
    file.split_once("events: Ir\n").unwrap().1
}

#[test]
fn merge_adds_by_line() {
    for tool in ["profscope merge", "./cg_merge"] {
        let merged = shell().out(&format!("{tool} old -o sum old && cat sum"));
        assert_eq!(
            body(&merged),
            "fl=v1/a.c\nfn=T.12\n20 14\nfn=parse\n10 200\nsummary: 214\n",
            "{tool}"
        );
    }
}

#[test]
fn diff_subtracts_by_function_after_the_rules() {
    for tool in ["profscope diff", "./cg_diff"] {
        let rules = r"--mod-filename='s/v[0-9]/v/' --mod-funcname 's/T\.[0-9]+/T.N/'";
        let difference = shell().out(&format!("{tool} {rules} old new"));
        assert!(
            difference.starts_with("desc: Files compared:   old; new\n"),
            "{difference}"
        );
        assert_eq!(
            body(&difference),
            "fl=v/a.c\nfn=T.N\n0 -2\nfn=parse\n0 30\nsummary: 28\n",
            "{tool}"
        );
    }
}

#[test]
fn a_side_of_a_diff_may_be_a_list() {
    assert!(
        shell()
            .out("printf 'old\\nold\\n' > list; profscope diff @list new")
            .ends_with("summary: -79\n")
    );
}

#[test]
fn a_link_answers_to_its_own_name() {
    let shell = shell();
    for (script, words) in [
        ("./cg_merge -h", "Usage: cg_merge [OPTIONS] <FILE>..."),
        ("./cg_diff --help", "  cg_diff old.out new.out"),
        ("./cg_diff --version", env!("CARGO_PKG_VERSION")),
        ("./cg_diff -v", env!("CARGO_PKG_VERSION")),
    ] {
        let out = shell.out(script);
        assert!(out.contains(words), "{script}: {out}");
    }
}

#[test]
fn what_cannot_be_added_is_refused() {
    for (script, status, words) in [
        ("./cg_merge old other", 1, "event"),
        ("./cg_diff old other", 1, "event"),
        ("sed '$d' old > cut; ./cg_merge new cut", 1, "truncated"),
        ("./cg_diff --mod-funcname='s/(open/x/' old new", 1, "(open"),
        (
            "profscope convert new --base old --to profscope -o both; ./cg_merge both",
            1,
            "comparison",
        ),
        ("./cg_diff old", 2, "<NEW>"),
        ("./cg_diff old new new", 2, "two profiles"),
    ] {
        shell().fails(script, status, words);
    }
}
