//! `top`, `tree` and `info`, and the flags that change what they count.

use serde_json::json;

use crate::shell::{Shell, cachegrind, rows};

const STACKS: &str = "main;parse;lex 50\nmain;parse;parse 20\nmain;emit 25\nmain;domain 5\n";

#[test]
fn top_prints_numbers_left_of_names() {
    let expected = "\
100 samples

Self      %  Total      %  Function
  50  50.0%     50  50.0%  lex
  25  25.0%     25  25.0%  emit
3 more rows (--limit 0 shows all)
";
    assert_eq!(
        Shell::with(&[("run", STACKS)]).out("profscope top run --limit 2"),
        expected
    );
}

#[test]
fn top_has_these_json_fields() {
    let answer = Shell::with(&[("run", STACKS)]).json("profscope top run --sort total -n 2 --json");
    let rows = json!([
        { "name": "main", "file": "", "module": "", "self": 0, "total": 100 },
        { "name": "parse", "file": "", "module": "", "self": 20, "total": 70 },
    ]);
    assert_eq!(
        answer,
        json!({ "metric": "samples", "unit": "count", "total": 100, "rows": rows })
    );
}

#[test]
fn json_keeps_every_digit_and_the_recorded_name() {
    let shell = Shell::with(&[("run", &cachegrind(&[("a.c", "_Z5parsev", 1, i64::MAX - 2)]))]);
    assert_eq!(
        rows(&shell.json("profscope top run --json"))["_Z5parsev"]["self"],
        i64::MAX - 2
    );
    assert!(shell.out("profscope top run --full-names").contains("parse()"));
}

#[test]
fn rows_can_stand_for_lines_and_files() {
    let shell = Shell::with(&[(
        "run",
        &cachegrind(&[
            ("src/a.c", "f", 3, 5),
            ("src/a.c", "f", 4, 2),
            ("src/a.c", "g", 9, 1),
        ]),
    )]);
    assert_eq!(
        rows(&shell.json("profscope top run --by file --json"))["src/a.c"]["self"],
        8
    );
    let hottest = &shell.json("profscope top run --by line --json")["rows"][0];
    assert_eq!(
        [&hottest["file"], &hottest["line"], &hottest["self"]],
        [&json!("src/a.c"), &json!(3), &json!(5)]
    );
}

#[test]
fn top_with_a_base_is_literal_and_summed() {
    let shell = Shell::with(&[("old", "main;f.isra.0 10\n"), ("new", "main;f 4\n")]);
    let answer = shell.json("profscope top new new --base old --json");
    let rows = rows(&answer);
    assert_eq!(
        [
            &rows["f"]["self"],
            &rows["f.isra.0"]["self"],
            &rows["main"]["total"]
        ],
        [8, -10, -2]
    );
}

#[test]
fn filters_apply_in_the_order_given() {
    let shell = Shell::with(&[("run", STACKS)]);
    for (flags, expected) in [
        ("--focus parse", "parse;lex 50, parse;parse 20"),
        ("--drop parse --drop emit", "main;domain 5"),
        ("--collapse parse --drop '^(emit|domain)$'", "main;parse 70"),
        ("--focus parse --fold-recursion", "parse 20, parse;lex 50"),
        ("--focus parse --hide lex", "parse 50, parse;parse 20"),
        ("--drop lex --collapse main", "main 50"),
        ("--collapse main --drop lex", "main 100"),
        ("--focus emit --mod-funcname s/domain/emit/", "emit 30"),
    ] {
        assert_eq!(shell.stacks(&format!("run {flags}")), expected, "{flags}");
    }
}

#[test]
fn a_filter_that_matches_nothing_gets_a_notice() {
    let outcome = Shell::with(&[("run", STACKS)]).run("profscope top run --hide prase");
    assert!(
        outcome.status == 0 && outcome.err.contains("no function matches the filter `prase`"),
        "{outcome:?}"
    );
}

#[test]
fn instances_of_a_template_can_be_one_function() {
    let shell = Shell::with(&[("run", "sort<int> 2\nsort<char> 3\n")]);
    assert_eq!(
        shell.json("profscope top run --merge-instantiations --json")["rows"][0]["self"],
        5
    );
}

#[test]
fn a_saved_lens_applies_unless_flags_override_it() {
    let shell = Shell::with(&[("run", STACKS)]);
    shell.out("profscope convert run --focus parse --to profscope -o saved");
    for (flags, expected) in [("", 70), ("--focus emit", 25), ("--no-saved-filters", 100)] {
        assert_eq!(shell.total(&format!("saved {flags}")), expected, "{flags}");
    }
    assert!(
        shell
            .run("profscope top saved")
            .err
            .contains("--no-saved-filters")
    );
}

#[test]
fn tree_joins_callers_to_callees() {
    let shell = Shell::with(&[(
        "run",
        "start;main;parse;lex 50\nstart;main;parse;peek 20\nstart;main;emit 29\nstart;rare 1\n",
    )]);
    let expected = "\
100 samples

Total      %  Self  Function
  100   100%     -  start
   99  99.0%     -  ↳ main
   70  70.0%     -  ├ parse
   50  50.0%    50  │ ├ lex
   20  20.0%    20  │ └ peek
   29  29.0%    29  └ emit
";
    assert_eq!(shell.out("profscope tree run --above 2%"), expected);
    let inverted = shell.json("profscope tree run --inverted --depth 2 --above 40 --json");
    let rows = inverted["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| format!("{} {} {}", row["depth"], row["name"], row["total"]));
    assert_eq!(rows.collect::<Vec<_>>(), ["0 \"lex\" 50", "1 \"parse\" 50"]);
}

#[test]
fn info_lists_the_threads_that_a_filter_can_name() {
    let sample = |thread: &str, function: &str| {
        format!("{thread} 1.000000: 1000 cycles:\n\t10 {function} (/bin/app)\n\n")
    };
    let shell = Shell::with(&[(
        "run",
        &[
            sample("ui 7", "draw"),
            sample("io 8", "load"),
            sample("io 8", "load"),
        ]
        .concat(),
    )]);
    let info = shell.json("profscope info run --metric samples --json");
    assert_eq!(info["profiles"][0]["format"], "perf-script");
    assert_eq!(
        info["threads"],
        json!([{ "name": "io (8)", "total": 2 }, { "name": "ui (7)", "total": 1 }])
    );
    assert!(shell.out("profscope info run").contains("io (8)"));
    assert_eq!(shell.stacks("run --thread '^ui' --metric cycles"), "draw 1000");
}
