//! What every row of the table of formats promises, tried on its fixture.

use std::io::Read;

use super::testing::{
    all_costs, assert_reads, folded_lines, sample_of, try_read, try_read_with, written, written_with_notices,
};
use super::{Content, FORMATS, Format, ReadOptions, open};
use crate::base::file::File;
use crate::base::problem::Kind;
use crate::input::{Head, Stream};
use crate::profile::{Builder, Certainty, ContextId, Metric, Profile};

/// Each readable format, with the bytes of its `sample.*`.
fn samples() -> impl Iterator<Item = (&'static Format, Vec<u8>)> {
    FORMATS
        .iter()
        .filter(|format| format.read.is_some())
        .map(|format| (format, sample_of(format.name)))
}

/// Collects what fails for each format, so that one run shows it all.
fn assert_none(failures: impl IntoIterator<Item = String>) {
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
fn found(name: &str, bytes: &[u8]) -> Content {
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
fn what_is_written_reads_back() {
    for (format, bytes) in samples().filter(|(format, _)| format.write.is_some()) {
        let profile = try_read(bytes).unwrap();
        let again = try_read(written(&profile, format.name, profile.default_metric)).unwrap();
        assert_eq!(again.header.format, format.name);
        assert_eq!(folded_lines(&again), folded_lines(&profile), "{}", format.name);
    }
}

#[test]
fn a_total_survives_every_conversion() {
    for (source, bytes) in samples() {
        let profile = try_read(bytes).unwrap();
        // Fractions may change their unit, and some formats rename a metric.
        let metric = profile
            .metrics
            .iter()
            .position(|metric| metric.decimals == 0)
            .unwrap();
        for target in round_trip_formats() {
            let again = try_read(written(&profile, target.name, metric)).unwrap();
            let totals: Vec<_> = (0..again.metrics.len())
                .map(|metric| again.total(metric))
                .collect();
            assert!(
                totals.contains(&profile.total(metric)),
                "{} as {}: {totals:?}",
                source.name,
                target.name
            );
        }
    }
}

/// The formats that can be both written and read.
fn round_trip_formats() -> impl Iterator<Item = &'static Format> {
    FORMATS
        .iter()
        .filter(|format| format.read.is_some() && format.write.is_some())
}

/// A profile with one metric, named for its unit, in which `main` calls one function for each cost.
fn with_costs(unit: &str, decimals: u8, costs: &[i64]) -> Profile {
    let name = if unit == "count" { "samples" } else { unit };
    let metric = Metric {
        decimals,
        ..Metric::new(name, unit, Certainty::Unknown)
    };
    let mut builder = Builder::with_metrics([metric]).unwrap();
    for (index, &cost) in costs.iter().enumerate() {
        let frames =
            ["main".to_owned(), format!("f{index}")].map(|name| builder.named_frame(name.as_bytes()));
        let stack = builder.stack(frames).unwrap();
        builder.add_sample(stack, ContextId::NONE, &[cost]).unwrap();
    }
    builder.finish().unwrap()
}

/// The total of the default metric with all its digits, and its unit.
fn total_text(profile: &Profile) -> String {
    let metric = &profile.metrics[profile.default_metric];
    format!(
        "{} {}",
        metric.exact(profile.total(profile.default_metric)),
        metric.unit
    )
}

#[test]
fn fractions_survive_every_writer() {
    for format in round_trip_formats() {
        for (unit, decimals, costs, same_totals) in [
            ("seconds", 2, [45, 390], ["4.35 ", "4350000000 nanoseconds"]),
            ("milliseconds", 4, [1, 2], ["0.0003 ", "300 nanoseconds"]),
            ("count", 1, [4, 4], ["0.8 count"; 2]),
            ("bytes", 7, [1, 10_000_000], ["1.0000001 "; 2]),
        ] {
            let again = try_read(written(&with_costs(unit, decimals, &costs), format.name, 0)).unwrap();
            let total = total_text(&again);
            assert!(
                same_totals.iter().any(|same| total.starts_with(same)),
                "{}: {total}",
                format.name
            );
        }
    }
}

#[test]
fn a_format_of_integers_says_what_it_did_with_fractions() {
    const LARGE: i64 = 100_000_000_000;
    for (case, format, unit, costs, total, notice) in [
        (
            "a difference",
            "pprof",
            "seconds",
            [-15, 4],
            "-1100000000 nanoseconds",
            "",
        ),
        (
            "no field for the unit",
            "cachegrind",
            "seconds",
            [1, 0],
            "100000000 nanoseconds",
            "as time(ns)",
        ),
        (
            "not time",
            "pprof",
            "bytes",
            [1, 2],
            "0.3 bytes",
            "as bytes_in_thousandths",
        ),
        (
            "no cost uses its decimal",
            "pprof",
            "seconds",
            [10, 20],
            "3 seconds",
            "",
        ),
        (
            "nanoseconds overflow",
            "pprof",
            "seconds",
            [LARGE, 1],
            "10000000000100000 microseconds",
            "",
        ),
        (
            "thousandths overflow",
            "pprof",
            "count",
            [LARGE * 1_000_000, 6],
            "10000000000000001 count",
            "rounded",
        ),
        (
            "nothing is finer",
            "callgrind",
            "nanoseconds",
            [14, 26],
            "4 nanoseconds",
            "rounded",
        ),
    ] {
        let (bytes, notices) = written_with_notices(&with_costs(unit, 1, &costs), format, 0);
        assert_eq!(total_text(&try_read(bytes).unwrap()), total, "{case}");
        let said: String = notices
            .iter()
            .map(ToString::to_string)
            .filter(|it| it.contains("fractions"))
            .collect();
        assert!(
            said.contains(notice) && said.is_empty() == notice.is_empty(),
            "{case}: {said}"
        );
    }
}

#[test]
fn the_default_format_can_hold_the_profile() {
    for (case, source, cost, expected, has_notice) in [
        (
            "a format with a writer stays",
            "speedscope",
            1,
            "speedscope",
            false,
        ),
        (
            "unless it has no negative costs",
            "speedscope",
            -1,
            "folded",
            true,
        ),
        ("one that has them stays", "callgrind", -1, "callgrind", false),
        (
            "a format with no writer gives way",
            "perf-data",
            -1,
            "pprof",
            false,
        ),
    ] {
        let mut profile = with_costs("seconds", 0, &[5, cost]);
        profile.header.format = source.into();
        let (format, notice) = Format::default_for(&profile);
        assert_eq!((format.name, notice.is_some()), (expected, has_notice), "{case}");
    }
}

#[test]
fn negative_costs_read_back_unless_the_table_says_otherwise() {
    for format in round_trip_formats().filter(|format| !format.write.as_ref().unwrap().is_unsigned) {
        let again = try_read(written(&with_costs("count", 1, &[-15, 4]), format.name, 0)).unwrap();
        assert_eq!(total_text(&again), "-1.1 count", "{}", format.name);
    }
}

#[test]
fn an_empty_profile_reads_back_as_written() {
    for format in round_trip_formats() {
        for (case, costs) in [("no samples", &[][..]), ("samples that cancelled out", &[0, 0])] {
            let mut profile = with_costs("seconds", 2, costs);
            for round in 1..=2 {
                let case = format!("{} with {case}, round {round}", format.name);
                let bytes = written(&profile, format.name, 0);
                assert!(matches!(found("nameless", &bytes), Content::Profile(_)), "{case}");
                profile = try_read(bytes).unwrap_or_else(|problem| panic!("{case}: {problem}"));
                assert_eq!(profile.header.format, format.name, "{case}");
                assert_eq!(profile.total(profile.default_metric), 0, "{case}");
                assert_eq!(profile.notices, [], "{case}");
            }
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
