//! Text profiles as people keep them: pasted, wrapped, or saved in another encoding.

use super::testing::{all_costs, assert_reads, try_read};
use super::tests::{assert_none, samples};
use super::{Content, ReadOptions, open};
use crate::base::file::File;
use crate::input::Head;

const PAGE_TOP: &str = "Slow start after the upgrade\nPosted by a user, Jun 1st\n\nHere is the profile:\n\n";
const PAGE_BOTTOM: &str = "\nAdd a comment\nWe use cookies.\n";

#[test]
fn text_reads_the_same_however_it_was_kept() {
    let mut failures = Vec::new();
    for (format, bytes) in samples().filter(|(_, bytes)| Head { bytes, whole: true }.is_text()) {
        let clean = all_costs(&try_read(&bytes).unwrap());
        let text = String::from_utf8(bytes)
            .unwrap()
            .trim_end_matches('\n')
            .to_owned()
            + "\n";
        // A JSON file is one line, and what is on one line alone is not repaired.
        let lines = text.replace("},{", "},\n{");
        let each_line = |change: &dyn Fn(usize, &str) -> String| -> Vec<u8> {
            lines
                .lines()
                .zip(1..)
                .flat_map(|(line, number)| (change(number, line) + "\n").into_bytes())
                .collect()
        };
        let marked = format!("\u{feff}{text}");
        for (case, variant) in [
            ("CRLF", text.replace('\n', "\r\n").into_bytes()),
            ("a byte order mark", marked.clone().into()),
            (
                "UTF-16LE",
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            ),
            (
                "UTF-16BE",
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ),
            ("trailing blanks", text.replace('\n', " \t\n").into()),
            ("blank lines around", format!("\n\n{text}\n\n").into()),
            ("no last newline", text.trim_end().into()),
            ("fences", format!("```text\n{text}```\n").into()),
            (
                "a prompt",
                format!("dev@box:~/app$ cat run\n{text}dev@box:~/app$ ").into(),
            ),
            ("page text", format!("{PAGE_TOP}{text}{PAGE_BOTTOM}").into()),
            ("blank lines between", text.replace('\n', "\n\n").into()),
            ("an indent", each_line(&|_, line| format!("    {line}"))),
            (
                "fences on the data's lines",
                format!("```{}```\n", text.trim_end()).into(),
            ),
            (
                "hard spaces",
                each_line(&|_, line| format!("\u{a0}{}", line.replace("  ", "\u{a0} "))),
            ),
            ("quote marks", each_line(&|_, line| format!("> {line}"))),
            (
                "line numbers",
                each_line(&|number, line| format!("{number:6}\t{line}")),
            ),
            (
                "a log's times",
                each_line(&|_, line| format!("2024-06-01T10:00:00.5Z {line}")),
            ),
            ("colours", each_line(&|_, line| format!("\x1b[1;32m{line}\x1b[m"))),
            (
                "HTML",
                format!(
                    "<html><pre>{}</pre></html>",
                    text.replace('&', "&amp;").replace('<', "&lt;")
                )
                .into(),
            ),
        ] {
            match try_read(variant) {
                Ok(profile) if all_costs(&profile) == clean => {}
                Ok(profile) => failures.push(format!(
                    "{} with {case} reads otherwise, as {}",
                    format.name, profile.header.format
                )),
                Err(problem) => failures.push(format!("{} with {case}: {problem}", format.name)),
            }
        }
    }
    assert_none(failures);
}

#[test]
fn what_is_done_to_kept_text_is_said() {
    let frames = "#0  0x10 in parse () at a.c:3\n#1  0x20 in ma\nin () at a.c:9\n#2  0x30 in start ()\n";
    for (case, text, stacks, notice) in [
        (
            "colours go",
            "\x1b[31ma\x1b[0m 1\n".repeat(3),
            "a 3",
            "colour codes were left out",
        ),
        (
            "but not from one odd name",
            "\x1b[31ma 1\n".into(),
            "\\u{1b}[31ma 1",
            "",
        ),
        (
            "times go",
            "2024-06-01T10:00:00Z a 1\n".repeat(3),
            "a 3",
            "a log's times were left out",
        ),
        (
            "a prompt goes",
            "$ cat run\na 3\n".into(),
            "a 3",
            "line 1: $ cat run",
        ),
        (
            "so do fences",
            "```\na 3\n```\n".into(),
            "a 3",
            "left out 2 lines",
        ),
        (
            "joined files may each have a mark",
            "\u{feff}a 1\n".repeat(3),
            "a 3",
            "",
        ),
        (
            "a wrapped frame is pointed out",
            frames.into(),
            "start;ma;parse 1",
            "line 3: in () at",
        ),
    ] {
        assert_reads(case, text, &[stacks], notice);
    }
    let utf32: Vec<_> = "\u{feff}a 1"
        .chars()
        .flat_map(|it| u32::from(it).to_le_bytes())
        .collect();
    assert!(try_read(utf32).unwrap_err().to_string().contains("UTF-32"));
}

#[test]
fn no_encoding_is_guessed() {
    let stacks = ["caf\\xe8 2", "caf\\xe9 1", "café 4"];
    assert_reads(
        "other bytes keep names apart",
        b"caf\xe9 1\ncaf\xe8 2\ncaf\xc3\xa9 4\n",
        &stacks,
        "not UTF-8",
    );
    let tree = b"Thread: 1 (a) - 2 samples\n\n+ 100.00% caf\xe9\n";
    assert_reads("in a wallclock tree too", tree, &["caf\\xe9 2"], "not UTF-8");
    let unmarked: Vec<_> = "main;parse 1\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert!(
        try_read(unmarked)
            .unwrap_err()
            .to_string()
            .contains("UTF-16 with no byte order mark")
    );
}

#[test]
fn text_that_is_no_profile_is_not_repaired() {
    let text = "> one\n> two\n> three\n";
    open(
        &File::in_memory("notes", text),
        ReadOptions::default(),
        &mut |opened| {
            assert!(
                matches!(opened.content, Ok(Content::Text { file, .. }) if file.size() == text.len() as u64)
            );
        },
    );
}
