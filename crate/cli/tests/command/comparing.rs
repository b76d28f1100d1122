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
        ("--fail-above 6% --function prase", 1),
        ("--fail-above lots", 2),
    ] {
        let outcome = shell().run(&format!("profscope compare new --base old {flags}"));
        assert_eq!(outcome.status, status, "{flags}: {}", outcome.err);
        assert_eq!(outcome.out.contains("emit"), matches!(status, 0 | 3), "{flags}");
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
