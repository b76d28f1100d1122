//! `compare`

use serde_json::json;

use crate::shell::{Shell, cachegrind, rows};

/// Exact counts: the total grows by 5%, `parse` by 50%, and `emit` shrinks.
fn shell() -> Shell {
    let old = cachegrind(&[("v1/a.c", "parse", 1, 200), ("v1/a.c", "emit", 2, 800)]);
    let new = cachegrind(&[("v2/a.c", "parse.isra.0", 5, 300), ("v2/a.c", "emit", 6, 750)]);
    Shell::with(&[("old", &old), ("new", &new)])
}

#[test]
fn the_example_s_regression_leads_in_every_style() {
    let shell = Shell::with_example();
    let answer = shell.json("profscope compare after --base before --scale sum --no-search --json");
    let first = &answer["rows"][0];
    assert!(first["name"].as_str().unwrap().contains("same_key"), "{first}");
    assert_eq!(
        [&first["base"], &first["candidate"], &first["change"]],
        [104, 457, 353]
    );
    assert_eq!(first["verdict"], "more");
    assert!(
        first["low"].as_f64() < Some(353.0) && first["high"].as_f64() > Some(353.0),
        "{first}"
    );
    for style in ["", "--markdown"] {
        let text = shell.out(&format!(
            "profscope compare after --base before --no-search {style}"
        ));
        assert!(
            text.contains("same_key") && text.contains("within noise"),
            "{text}"
        );
    }
}

#[test]
fn functions_pair_across_folders_and_exact_counts_get_no_interval() {
    let answer = shell().json("profscope compare new new --base old --json");
    let total = json!({ "base": 1000, "candidate": 1050, "change": 50, "low": null, "high": null, "verdict": "more" });
    assert_eq!(answer["total"], total);
    assert_eq!(
        (rows(&answer).len(), &rows(&answer)["emit"]["change"]),
        (2, &json!(-50))
    );
}

#[test]
fn growth_above_the_threshold_exits_with_3() {
    for (flags, status) in [
        ("--fail-above 3%", 3),
        ("--fail-above 6%", 0),
        ("--fail-above 6% --function parse", 3),
        ("--fail-above 6% --function emit", 0),
        ("--fail-above 3% --json", 3),
        ("--fail-above 6% --strict", 0),
        ("--fail-above 6% --any-function", 3),
        ("--fail-above 10% --any-function", 0),
        ("--strict", 2),
        ("--fail-above 6% --function prase", 1),
        ("--fail-above lots", 2),
    ] {
        let outcome = shell().run(&format!("profscope compare new --base old {flags}"));
        assert_eq!(outcome.status, status, "{flags}: {}", outcome.err);
        assert_eq!(outcome.out.contains("emit"), matches!(status, 0 | 3), "{flags}");
    }
}

#[test]
fn an_inconclusive_gate_says_so_in_every_style_and_fails_only_if_strict() {
    let shell = Shell::with(&[("old", "f 100\n"), ("new", "f 110\n")]);
    let command = "profscope compare new --base old --fail-above 3%";
    let gate = &shell.json(&format!("{command} --json"))["gate"];
    assert_eq!(gate["verdict"], "inconclusive");
    assert!(gate["runs_needed"].as_u64() >= Some(3), "{gate}");
    for style in ["", "--markdown"] {
        let text = shell.out(&format!("{command} {style}"));
        assert_eq!(
            text.matches("Gate inconclusive: the total may have grown")
                .count(),
            1,
            "{text}"
        );
    }
    assert_eq!(shell.run(&format!("{command} --strict")).status, 4);
}

#[test]
fn a_few_heavy_samples_make_no_change_also_once_saved() {
    // A sampled object of 8 bytes stands for 65,536 of them, and one of a megabyte for hardly more than itself.
    let heap = |small: u64| {
        let record =
            |count: u64, size: u64| format!("{count}: {} [{count}: {}] @", count * size, count * size);
        let [few, many] = [record(small, 8), record(5000, 1 << 20)];
        format!(
            "heap profile: {few} heap_v2/524288\n{few} 0x11 0x21\n{many} 0x31 0x21\n\nMAPPED_LIBRARIES:\n"
        )
    };
    let shell = Shell::with(&[("old", &heap(10)), ("new", &heap(15))]);
    shell.out("profscope convert new --base old --to profscope -o both");
    let total = |files| {
        shell.json(&format!(
            "profscope compare {files} --metric inuse_objects --json"
        ))["total"]
            .take()
    };
    assert_eq!(total("new --base old")["verdict"], "noise");
    assert_eq!(total("both"), total("new --base old"));
}

#[test]
fn a_csv_of_several_runs_names_its_scale() {
    let shell = shell();
    for (arguments, expected) in [
        ("new --base old", ",mean per run"),
        ("new --base old --scale share", ",share of total"),
        ("new old", ",sum of runs"),
    ] {
        let csv = shell.out(&format!("profscope convert {arguments} --to csv"));
        let lines: Vec<_> = csv.lines().collect();
        assert!(
            lines[0].ends_with(",scale") && lines[1].ends_with(expected),
            "{csv}"
        );
    }
}

#[test]
fn a_saved_comparison_needs_no_base_and_anything_else_does() {
    let shell = shell();
    shell.out("profscope convert new --base old --to profscope -o both");
    assert_eq!(shell.json("profscope compare both --json")["total"]["change"], 50);
    shell.fails("profscope compare new", 2, "--base");
}

#[test]
fn a_name_is_no_markup_in_markdown() {
    let shell = Shell::with(&[
        ("old", "main 1000\n"),
        ("new", "main 1000\nmain;<img src=x>|[a](b) 900\n"),
    ]);
    let markdown = shell.out("profscope compare new --base old --markdown");
    let outside_code: String = markdown.split('`').step_by(2).collect();
    assert!(markdown.contains("| `<img src=x>\\|[a](b)` |"), "{markdown}");
    assert!(!outside_code.replace("\\<", "").contains("<img"), "{markdown}");
}
