//! Runs the shell steps of the job in `docs/ci.md`, as GitHub would.
//!
//! Stand-ins take the place of what needs root, the network or a profiler's rights. The recordings that the
//! stand-in for perf gives are those of the example.

use std::fs;

use crate::shell::{Outcome, PAGE, PROGRAM, Shell, repository};

/// The text of each `run: |` block, in order.
fn steps(manual: &str) -> Vec<String> {
    let step = |text: &str| {
        let lines = text.lines().map_while(|line| line.strip_prefix("          "));
        lines.collect::<Vec<_>>().join("\n")
    };
    manual.split("run: |\n").skip(1).map(step).collect()
}

/// Runs the job on two of the example's builds until a step fails, and gives the last step's outcome.
fn run_job(base: &str, candidate: &str) -> (Shell, Outcome) {
    let shell = Shell::with(&[("page.html", PAGE)]);
    shell.write_program("sudo", "");
    shell.write_program("make", "cp recorded/*.so recorded/logstat .");
    // The release's command has the page inside, which this one need not have.
    let command =
        format!("#!/bin/sh\n[ $1 = convert ] && set -- \"$@\" --page page.html\nexec {PROGRAM} \"$@\"\n");
    shell.write("release/profscope", &command);
    shell.write_program("gh", "chmod +x release/profscope; tar -cz -C release profscope");
    shell.write_program(
        "perf",
        r#"while [ "$1" != -o ]; do shift; done
echo "$2" >> ../order
cp "recorded/run$(( ($(basename "$2" .data) - 1) % 5 + 1 )).prof" "$2"
cp *.so logstat recorded/*.cc recorded/*.h "$(dirname "$2")""#,
    );
    for (folder, build) in [("base", base), ("candidate", candidate)] {
        shell.out(&format!(
            "git init -q {folder} && cd {folder} && cp -R \"$ROOT/www/examples/{build}\" recorded &&
            git -c user.name=test -c user.email=test@localhost commit -q --allow-empty -m {folder}"
        ));
    }

    let manual = fs::read_to_string(repository().join("docs/ci.md")).unwrap();
    let variable = |name: &str| {
        let value = manual
            .lines()
            .find_map(|line| line.trim().strip_prefix(&format!("{name}: ")));
        format!("export {name}=\"{}\"\n", value.unwrap())
    };
    let mut start = ["BUILD", "BENCHMARK", "PROFSCOPE_REPOSITORY"]
        .map(variable)
        .concat();
    start += "export TITLE='-a \"title\"' GITHUB_PATH=path GITHUB_STEP_SUMMARY=summary.md\n";
    start += "touch path; export PATH=\"$(cat path):$PATH\"\n";
    let mut last = None;
    for step in steps(&manual) {
        shell.write("step", &step);
        let outcome = last.insert(shell.run(&format!("{start}bash -eo pipefail step")));
        if outcome.status != 0 {
            break;
        }
    }
    (shell, last.unwrap())
}

#[test]
fn the_job_fails_a_regression_and_still_has_its_summary_and_report() {
    let (shell, outcome) = run_job("before", "after");
    assert_eq!(outcome.status, 3, "{}", outcome.err);
    let order = shell.read("order");
    let first: Vec<_> = order.lines().take(3).collect();
    assert_eq!(
        first,
        [
            "../runs/base/1.data",
            "../runs/candidate/1.data",
            "../runs/base/2.data"
        ]
    );
    assert!(shell.read("summary.md").contains("same_key"));
    let annotate = "profscope annotate report.html --no-search --function same_key";
    assert!(shell.out(annotate).contains("fold_case(a[i])"));
}

#[test]
fn the_job_passes_an_unchanged_build() {
    let (shell, outcome) = run_job("before", "before");
    assert_eq!(outcome.status, 0, "{}", outcome.err);
    assert!(shell.path("report.html").exists() && !shell.read("summary.md").is_empty());
}
