//! `trend`, and the reports that carry a series.

use serde_json::json;

use crate::shell::{PAGE, Shell, cachegrind};

/// Exact counts in `builds/b8` to `builds/b11`: `parse` grows by half in `b10`.
fn shell() -> Shell {
    let shell = Shell::with(&[("page.html", PAGE), ("builds/README.md", "Nightly builds.\n")]);
    for (build, parse) in [("b8", 200), ("b9", 200), ("b10", 300), ("b11", 300)] {
        let file = format!("{build}/a.c");
        let profile = cachegrind(&[(&file, "parse", 1, parse), (&file, "emit", 2, 800)]);
        shell.write(&format!("builds/{build}/cachegrind.out"), &profile);
    }
    shell
}

#[test]
fn json_lists_the_builds_and_only_the_real_changes() {
    let answer = shell().json("profscope trend builds --json");
    assert_eq!([&answer["metric"], &answer["unit"]], ["Ir", "count"]);
    assert_eq!(
        answer["builds"][2],
        json!({ "name": "b10", "runs": 1, "total": 1100 })
    );
    let step = json!({
        "name": "parse", "file": "b11/a.c", "module": "", "build": 2, "before": 200, "after": 300,
        "last_build": 2, "earliest": 2, "latest": 2
    });
    assert_eq!(answer["changes"], json!([step]));
    assert_eq!(answer["total_changes"][0]["after"], 1100);
}

#[test]
fn a_build_is_a_folder_an_archive_or_a_file_in_the_order_given() {
    let shell = shell();
    shell.out("tar -czf b10.tar.gz -C builds b10 && printf 'b10.tar.gz\\nbuilds/b8\\n' > list");
    let answer = shell.json("profscope trend builds/b8 builds/b9/cachegrind.out b10.tar.gz --json");
    assert_eq!(answer["changes"][0]["build"], 2);
    assert_eq!(
        shell.json("profscope trend @list --json")["changes"][0]["after"],
        200
    );
    let globbed = shell.run("profscope trend builds/b*");
    assert!(
        globbed.err.contains("builds/b11 before builds/b8"),
        "{}",
        globbed.err
    );
    shell.fails("profscope trend b10.tar.gz", 2, "at least two builds");
    shell.fails("profscope trend builds/b8 builds/README.md", 1, "README.md");
}

#[test]
fn the_step_leads_in_every_style_and_filters_apply() {
    let shell = shell();
    for (style, words) in [
        ("", "In b10, parse rose"),
        ("--markdown", "In `b10`, `parse` rose"),
    ] {
        let text = shell.out(&format!("profscope trend builds {style}"));
        assert!(text.contains(words) && text.contains("▁▁██"), "{text}");
    }
    let renamed = shell.json("profscope trend builds --drop emit --mod-funcname s/parse/read/ --json");
    assert_eq!(
        [&renamed["changes"][0]["name"], &renamed["builds"][0]["total"]],
        [&json!("read"), &json!(200)]
    );
}

#[test]
fn the_gate_fails_only_for_the_last_build() {
    let shell = shell();
    let passed = shell.json("profscope trend builds --fail-above 5% --json");
    assert_eq!(passed["gate"]["verdict"], "passed");
    let failed = shell.run("profscope trend builds/b8 builds/b9 builds/b10 --fail-above 5%");
    assert_eq!(failed.status, 3);
    assert!(
        failed.out.contains("Gate failed: the total grew by 10%"),
        "{}",
        failed.out
    );
}

#[test]
fn a_last_build_without_a_profile_is_named_and_never_passes_the_gate() {
    let shell = shell();
    shell.out("mkdir builds/b12");
    assert!(
        shell
            .out("profscope trend builds --markdown")
            .contains("b12 is left out")
    );
    shell.fails(
        "profscope trend builds --fail-above 5%",
        1,
        "b12: there is no profile in it",
    );
}

#[test]
fn a_report_carries_the_series_and_no_source_unless_asked() {
    let shell = shell();
    let direct = shell.json("profscope trend builds --json");
    shell.write("builds/b8/a.c", "int secret;\nint other;\n");
    shell.out("profscope convert --series builds --to html --with-sources --page page.html -o report.html");
    assert_eq!(shell.json("profscope trend report.html --json"), direct);
    let pair = shell.run("profscope compare report.html");
    assert!(
        pair.out.contains("1,000 → 1,100") && pair.err.contains("holds a series"),
        "{pair:?}"
    );

    let size = |flags: &str| {
        shell.out(&format!(
            "profscope convert report.html --to profscope {flags} -o again.profscope"
        ));
        assert_eq!(shell.json("profscope trend again.profscope --json"), direct);
        std::fs::metadata(shell.path("again.profscope")).unwrap().len()
    };
    assert!(size("") < size("--with-sources"));
    shell.fails(
        "profscope convert --series builds --to profscope --hide-names",
        2,
        "with its names",
    );
}

#[test]
fn the_series_that_version_2_saved_opens_whole() {
    let answer = shell()
        .json("profscope trend \"$ROOT/tests/fixtures/saved/v2-series.profscope\" --metric samples --json");
    let builds = json!([
        { "name": "before", "runs": 5, "total": 190.4 },
        { "name": "before (2)", "runs": 5, "total": 190.4 },
        { "name": "after", "runs": 5, "total": 340.2 },
    ]);
    assert_eq!(answer["builds"], builds);
    let first = &answer["changes"][0];
    assert!(
        first["name"].as_str().unwrap().contains("same_key") && first["build"] == 2,
        "{first}"
    );
}
