//! Help, completions, man pages and wrong arguments.

use crate::shell::Shell;

const COMMANDS: &str =
    "open top tree timeline annotate compare info convert merge diff branches symbolize completions man";

#[test]
fn every_command_has_examples_completions_and_a_man_page() {
    let shell = Shell::with(&[]);
    let completions = shell.out("profscope man pages; profscope completions bash");
    assert!(shell.out("profscope man").contains(".TH profscope 1"));
    for command in COMMANDS.split(' ') {
        let help = shell.out(&format!("profscope {command} --help"));
        assert!(
            help.split_once("Examples:")
                .unwrap()
                .1
                .contains(&format!("profscope {command}")),
            "{help}"
        );
        assert!(
            shell
                .read(&format!("pages/profscope-{command}.1"))
                .contains("Examples"),
            "{command}"
        );
        assert!(
            completions.contains(&format!("profscope,{command})")),
            "{command}"
        );
    }
}

#[test]
fn the_manual_names_every_flag() {
    let shell = Shell::with(&[]);
    let manual = shell.out("cat \"$ROOT/docs/command.md\"");
    for command in COMMANDS.split(' ') {
        let help = shell.out(&format!("profscope {command} --help"));
        for flag in help
            .split(|it: char| !it.is_ascii_lowercase() && it != '-')
            .filter(|word| word.starts_with("--"))
        {
            assert!(
                manual.contains(flag) || flag == "--show-mmap-events",
                "{command} {flag}"
            );
        }
    }
}

#[test]
fn bad_usage_exits_with_2() {
    for (arguments, words) in [
        ("", "Usage"),
        ("top", "<FILE>"),
        ("top run --by colour", "function, line, file, module"),
        ("top run --label key", "KEY=VALUE"),
        ("convert run", "--to"),
        ("convert run --to gif", "folded"),
        ("merge run --key-file key", "--hide-names"),
        ("merge run --hide-names --key-file out -o out", "same file"),
    ] {
        Shell::with(&[("run", "main 1\n")]).fails(&format!("profscope {arguments}"), 2, words);
    }
}
