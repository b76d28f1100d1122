//! What every row of the table of formats promises, tried on its fixture.

use std::io::Read;

use super::testing::{all_costs, sample_of, try_read, try_read_with, written};
use super::writing_tests::with_costs;
use super::{Content, FORMATS, Format, ReadOptions, open};
use crate::base::file::File;
use crate::base::problem::Kind;
use crate::input::Stream;

/// Each readable format, with the bytes of its `sample.*`.
pub(super) fn samples() -> impl Iterator<Item = (&'static Format, Vec<u8>)> {
    FORMATS
        .iter()
        .filter(|format| format.read.is_some())
        .map(|format| (format, sample_of(format.name)))
}

/// Collects what fails for each format, so that one run shows it all.
pub(super) fn assert_none(failures: impl IntoIterator<Item = String>) {
    let failures: Vec<_> = failures.into_iter().collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn a_format_is_detected_without_its_name_and_reads_the_same_in_any_blocks() {
    for (format, bytes) in samples() {
        let whole = try_read(&bytes).unwrap_or_else(|problem| panic!("{}: {problem}", format.name));
        assert_eq!(whole.header.format, format.name);
        assert!(whole.total(whole.default_metric) > 0, "{}", format.name);
        // Through `open`, detection would buffer all of so small a file before the reader began.
        let mut unpacked = Vec::new();
        let is_gzip = flate2::read::GzDecoder::new(&bytes[..])
            .read_to_end(&mut unpacked)
            .is_ok();
        for block_size in [1, 7, 4096] {
            let stream = Stream::new(if is_gzip { &unpacked[..] } else { &bytes[..] }, block_size);
            let mut input = ReadOptions::default().input(stream, "test", None);
            let pieces = (format.read.as_ref().unwrap().read)(&mut input).unwrap();
            assert_eq!(
                all_costs(&pieces),
                all_costs(&whole),
                "{} in blocks of {block_size}",
                format.name
            );
            assert_eq!(pieces.notices.len(), whole.notices.len(), "{}", format.name);
        }
    }
}

/// What becomes of a file that was found in a folder.
pub(super) fn found(name: &str, bytes: &[u8]) -> Content {
    let mut contents = Vec::new();
    let options = ReadOptions {
        folder: Some("tree"),
        ..ReadOptions::default()
    };
    open(
        &File::in_memory(format!("tree/{name}"), bytes),
        options,
        &mut |opened| contents.push(opened.content),
    );
    contents.remove(0).unwrap()
}

#[test]
fn a_format_is_sure_of_its_own_files() {
    for (format, bytes) in samples() {
        assert!(
            matches!(found("nameless", &bytes), Content::Profile(_)),
            "{}",
            format.name
        );
    }
}

#[test]
fn only_a_sure_profile_is_a_run_without_being_named() {
    let log = "starting the server\n".repeat(20);
    for (name, text, is_run) in [
        ("service.conf", "port 7100\nworkers 12\n", false),
        ("access.log", "GET /a 200\nGET /b;c 404\nGET /d 200\n", false),
        ("versions", "nodejs 20\n", false),
        ("half", "a;b 1\nsome words\na;c 2\nmore words\n", false),
        ("stacks", "a;b 1\na;c 2\na 3\n", true),
        ("flat.folded", "parse 7\n", true),
        ("flat.collapsed.txt", "parse 7\n", true),
        ("streets.csv", "Berlin;DE;Hauptstrasse 12\n", false),
        ("cpu.prof.a", "a;b 1\n", true),
        ("unfolded", "parse 7\n", false),
        ("hooks", "events: push\n", false),
        ("schema.json", r#"{"shared": {"frames": []}}"#, false),
        (
            "crash.log",
            &format!("{log}#0  f ()\n#1  0x12 in g ()\n#2  0x34 in h ()\n#3  0x56 in main ()\n"),
            false,
        ),
        (
            "quoted.txt",
            &format!("{log}events: Ir\nfl=a.c\nfn=f\n1 2\n"),
            false,
        ),
        (
            "cachegrind.out.index.php",
            "cmd: index.php\nevents: Ir\nfl=a\nfn=f\n1 2\nsummary: 2\n",
            true,
        ),
    ] {
        match found(name, text.as_bytes()) {
            Content::Profile(_) => assert!(is_run, "{name}"),
            Content::PassedOver { .. } => assert!(!is_run, "{name}"),
            _ => panic!("{name} is neither a run nor passed over"),
        }
    }
}

#[test]
fn a_recording_with_no_samples_is_a_failed_run() {
    let exported = String::from_utf8(written(&with_costs("seconds", 0, &[]), "speedscope", 0)).unwrap();
    for (format, text, kind) in [
        ("folded", "", Kind::Empty),
        ("folded", "# py-spy\n", Kind::NoSamples),
        (
            "speedscope",
            &exported.replace("profscope", "py-spy"),
            Kind::NoSamples,
        ),
    ] {
        let options = ReadOptions {
            format: Format::named(format),
            ..ReadOptions::default()
        };
        assert_eq!(
            try_read_with(text, options).unwrap_err().details().kind,
            kind,
            "{format}: {text}"
        );
    }
}

#[test]
fn source_files_are_never_profiles() {
    let prose = "The tool prints a line for each stack.\n".repeat(12);
    let quoting = |lines: &str| format!("# Usage\n{prose}```\n{lines}```\n");
    for (name, text) in [
        ("limits", "#define A 1\n#define B 2\n#define C 3\n".to_owned()),
        ("settings", "jobs = 8\nlevel: 3\nCFLAGS += 2\n".into()),
        ("numbers.txt", "1\n2\n3\n".into()),
        ("table.txt", "1 2 3\n4.5, 6, 7\n".into()),
        (
            "Makefile",
            "all:\n\tsleep 1\nexport JOBS 4\nexport MORE 5\n".into(),
        ),
        ("go.mod", "module app\ngo 1.22\n".into()),
        ("start.S", "push 1\npush 2\nret\n".into()),
        ("README.md", "Example:\nmain;f 1\nmain;g 2\nmain;h 3\n".into()),
        ("guide.md", quoting("main;f 1\nmain;g 2\nmain;h 3\n")),
        (
            "guide.md",
            quoting("Thread: 1 (a) - 2 samples\n+ 100.00% main\n  + 50.00% f\n"),
        ),
        (
            "guide.md",
            quoting("#0  f ()\n#1  0x12 in g ()\n#2  0x34 in main ()\n"),
        ),
        (
            "parse_test.py",
            "import parse\nTEXT = \"\"\"\nevents: Ir\nfl=a.c\nfn=f\n1 2\n\"\"\"\n".into(),
        ),
    ] {
        open(
            &File::in_memory(name, text.as_bytes()),
            ReadOptions::default(),
            &mut |opened| {
                assert!(
                    matches!(opened.content, Ok(Content::Text { .. } | Content::Source(_))),
                    "{name}: {text}"
                );
            },
        );
    }
}

#[test]
fn a_file_that_is_mostly_not_understood_is_refused_with_its_first_lines() {
    for format in [
        None,
        Format::named("folded"),
        Format::named("wallclock"),
        Format::named("gdb"),
        Format::named("cpuprofile"),
    ] {
        let options = ReadOptions {
            format,
            ..ReadOptions::default()
        };
        let problem =
            try_read_with("Dear all,\nthe meeting is at 10\nin the usual room.\n", options).unwrap_err();
        assert!(problem.to_string().contains("Dear all,"), "{problem}");
        assert_eq!(problem.details().kind, Kind::Unknown);
    }
}
