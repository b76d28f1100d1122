//! Runs the commands that the README and the manual show.
//!
//! In a `console` block, a line that starts with `$ profscope` must succeed. Any lines below it are its
//! output, where `...` stands for any lines.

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
