//! What every row of the table of formats promises, tried on its fixture.

use std::io::Read;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::stream::Stream;
use super::testing::{all_costs, folded_lines, sample_of, try_read, try_read_with, written};
use super::{Content, FORMATS, Format, Head, Input, Output, ReadOptions, open};
use crate::file::File;
use crate::problem::Kind;

/// Each readable format, with the bytes of its `sample.*`.
fn samples() -> impl Iterator<Item = (&'static Format, Vec<u8>)> {
    FORMATS.iter().filter(|format| format.read.is_some()).map(|format| (format, sample_of(format.name)))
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
        let is_gzip = flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut unpacked).is_ok();
        for block_size in [1, 7, 4096] {
            let stream = Stream::new(if is_gzip { &unpacked[..] } else { &bytes[..] }, block_size);
            let mut input = Input { stream, path: "test", file: None, options: ReadOptions::default() };
            let pieces = (format.read.as_ref().unwrap().read)(&mut input).unwrap();
            assert_eq!(all_costs(&pieces), all_costs(&whole), "{} in blocks of {block_size}", format.name);
            assert_eq!(pieces.notices.len(), whole.notices.len(), "{}", format.name);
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
        // Some formats hold whole numbers only, and some rename a metric.
        let metric = profile.metrics.iter().position(|metric| metric.decimals == 0).unwrap();
        for target in FORMATS.iter().filter(|format| format.read.is_some() && format.write.is_some()) {
            let again = try_read(written(&profile, target.name, metric)).unwrap();
            let totals: Vec<_> = (0..again.metrics.len()).map(|metric| again.total(metric)).collect();
            assert!(
                totals.contains(&profile.total(metric)),
                "{} as {}: {totals:?}",
                source.name,
                target.name
            );
        }
    }
}

const PAGE_TOP: &str = "Slow start after the upgrade\nPosted by a user, Jun 1st\n\nHere is the profile:\n\n";
const PAGE_BOTTOM: &str = "\nAdd a comment\nWe use cookies.\n";

#[test]
fn text_reads_the_same_however_it_was_kept() {
    let mut failures = Vec::new();
    for (format, bytes) in samples().filter(|(_, bytes)| Head { bytes, whole: true }.is_text()) {
        let clean = all_costs(&try_read(&bytes).unwrap());
        let text = String::from_utf8(bytes).unwrap().trim_end_matches('\n').to_owned() + "\n";
        let marked = format!("\u{feff}{text}");
        for (case, variant) in [
            ("CRLF", text.replace('\n', "\r\n").into_bytes()),
            ("a byte order mark", marked.clone().into()),
            ("UTF-16LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("UTF-16BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            ("trailing blanks", text.replace('\n', " \t\n").into()),
            ("blank lines around", format!("\n\n{text}\n\n").into()),
            ("no last newline", text.trim_end().into()),
            ("fences", format!("```text\n{text}```\n").into()),
            ("a prompt", format!("dev@box:~/app$ head -n 5000\n{text}dev@box:~/app$ ").into()),
            ("page text", format!("{PAGE_TOP}{text}{PAGE_BOTTOM}").into()),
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

/// Reads `bytes` as a door would, and passes what it gets through every writer.
fn read_and_write(bytes: &[u8], format: Option<&'static Format>) {
    open(&File::in_memory("test", bytes), ReadOptions { format, ..ReadOptions::default() }, &mut |opened| {
        match opened.content {
            Ok(Content::Profile(profile)) => {
                for writer in FORMATS.iter().filter_map(|format| format.write.as_ref()) {
                    let metric = profile.default_metric;
                    let mut output =
                        Output { bytes: &mut std::io::sink(), metric, binaries: None, notices: Vec::new() };
                    _ = (writer.write)(&profile, &mut output);
                }
            }
            Ok(_) => {}
            Err(problem) => {
                assert!(problem.to_string().starts_with("test"), "an error names its file: {problem}")
            }
        }
    });
}

#[test]
fn a_cut_or_corrupted_file_is_a_profile_or_an_error() {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(b"0\n -9\xff\0".as_slice())];
    let damage =
        (prop::option::of(any::<Index>()), prop::collection::vec((any::<Index>(), byte, 1..24usize), 0..4));
    assert_none(samples().filter_map(|(format, whole)| {
        let config =
            Config { cases: 48, failure_persistence: None, max_shrink_iters: 64, ..Config::default() };
        let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        let result = runner.run(&damage, |(cut, changes)| {
            let mut bytes = whole.clone();
            for (at, byte, length) in changes {
                // Half of the changes keep every offset, and half make a number or a name longer.
                let at = at.index(bytes.len());
                bytes.splice(at..=at, std::iter::repeat_n(byte, if length % 2 == 0 { length } else { 1 }));
            }
            bytes.truncate(cut.map_or(bytes.len(), |cut| cut.index(bytes.len())));
            read_and_write(&bytes, (bytes.len() % 2 == 0).then_some(format));
            Ok(())
        });
        result.err().map(|error| format!("{}: {error}", format.name))
    }));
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
        ("Makefile", "all:\n\tsleep 1\nexport JOBS 4\nexport MORE 5\n".into()),
        ("go.mod", "module app\ngo 1.22\n".into()),
        ("start.S", "push 1\npush 2\nret\n".into()),
        ("README.md", "Example:\nmain;f 1\nmain;g 2\nmain;h 3\n".into()),
        ("guide.md", quoting("main;f 1\nmain;g 2\nmain;h 3\n")),
        ("guide.md", quoting("Thread: 1 (a) - 2 samples\n+ 100.00% main\n  + 50.00% f\n")),
        ("guide.md", quoting("#0  f ()\n#1  0x12 in g ()\n#2  0x34 in main ()\n")),
        ("parse_test.py", "import parse\nTEXT = \"\"\"\nevents: Ir\nfl=a.c\nfn=f\n1 2\n\"\"\"\n".into()),
    ] {
        open(&File::in_memory(name, text.as_bytes()), ReadOptions::default(), &mut |opened| {
            assert!(matches!(opened.content, Ok(Content::Text { .. })), "{name}: {text}");
        });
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
        let options = ReadOptions { format, ..ReadOptions::default() };
        let problem =
            try_read_with("Dear all,\nthe meeting is at 10\nin the usual room.\n", options).unwrap_err();
        assert!(problem.to_string().contains("Dear all,"), "{problem}");
        assert_eq!(problem.details().kind, Kind::Unknown);
    }
}
