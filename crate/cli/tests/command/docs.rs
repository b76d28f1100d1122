//! Runs the commands that the README and the manual show, and checks the manual's table of metrics.
//!
//! In a `console` block, a line that starts with `$ profscope` must succeed. Any lines below it are its
//! output, where `...` stands for any lines.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use crate::shell::{Shell, repository};

/// The folders that such a command may read.
const COPIED: [&str; 2] = ["tests/fixtures", "www/examples"];

struct Example<'a> {
    command: String,
    output: Vec<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    for block in page.split("```console\n").skip(1) {
        let mut lines = block
            .lines()
            .take_while(|line| !line.starts_with("```"))
            .peekable();
        while let Some(line) = lines.next() {
            let mut command = line.to_owned();
            while command.ends_with('\\') {
                command = format!("{command}\n{}", lines.next().unwrap());
            }
            let output = std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("$ "))).collect();
            if command.starts_with("$ profscope") {
                examples.push(Example {
                    command: command.split_off(2),
                    output,
                });
            }
        }
    }
    examples
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[test]
fn the_commands_in_the_docs_do_what_they_show() {
    let pages = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = pages.chain([repository().join("README.md")]);
    let mut tried = 0;
    let mut faults = Vec::new();
    for page in pages.filter(|page: &PathBuf| page.is_file() && page.extension() == Some("md".as_ref())) {
        let text = fs::read_to_string(&page).unwrap();
        let shell = Shell::with(&[]);
        for folder in COPIED {
            shell.out(&format!(
                "mkdir -p {folder} && cp -R \"$ROOT/{folder}/.\" {folder}"
            ));
        }
        for Example { command, output } in examples(&text) {
            let outcome = shell.run(&command);
            let printed: Vec<_> = outcome.out.trim_end().lines().collect();
            let output = &output[..output
                .iter()
                .rposition(|line| !line.is_empty())
                .map_or(0, |last| last + 1)];
            if outcome.status != 0 || !(output.is_empty() || matches(output, &printed)) {
                faults.push(format!(
                    "{}: {command}\n{}{}",
                    page.display(),
                    outcome.out,
                    outcome.err
                ));
            }
            tried += 1;
        }
    }
    assert!(tried > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

/// The words of `text` that stand in backticks.
fn in_backticks(text: &str) -> Vec<&str> {
    text.split('`').skip(1).step_by(2).collect()
}

/// The table under "Metrics" in `docs/formats.md`: for each format its metrics, the default first.
fn documented_metrics(page: &str) -> BTreeMap<&str, Vec<&str>> {
    let (_, section) = page.split_once("\n## Metrics\n").unwrap();
    let lines = section.lines().take_while(|line| !line.starts_with("## "));
    let mut metrics = BTreeMap::new();
    for row in lines.filter(|line| line.starts_with("| `")) {
        let cells: Vec<&str> = row.split('|').collect();
        metrics.insert(in_backticks(cells[1])[0], in_backticks(cells[2]));
    }
    metrics
}

#[test]
fn the_manual_lists_the_metrics_of_every_format() {
    let page = fs::read_to_string(repository().join("docs/formats.md")).unwrap();
    let documented = documented_metrics(&page);
    let shell = Shell::with(&[]);

    // Every format that is read has a fixture `NAME/sample.*`.
    let samples = shell.out("cd \"$ROOT/tests/fixtures\" && ls -d */sample.*");
    let formats: BTreeSet<&str> = samples
        .lines()
        .filter_map(|path| path.split('/').next())
        .collect();
    let rows: BTreeSet<&str> = documented.keys().copied().collect();
    assert_eq!(rows, formats);

    for (format, metrics) in documented {
        let program = match format {
            "branch-trace" => "dispatch",
            "gprof" => "sieve",
            _ => "",
        };
        let info = shell.json(&format!(
            "cd \"$ROOT/tests/fixtures/{format}\" && profscope info sample.* {program} --no-search --json"
        ));
        let mut found = BTreeSet::new();
        for metric in info["metrics"].as_array().unwrap() {
            found.insert(metric["name"].as_str().unwrap());
        }
        let listed: BTreeSet<&str> = metrics.iter().copied().collect();
        assert_eq!(listed, found, "the metrics of {format}");
        assert_eq!(
            Some(metrics[0]),
            info["metric"].as_str(),
            "the default of {format}"
        );
    }
}
