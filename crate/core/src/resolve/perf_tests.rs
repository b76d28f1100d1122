//! Recordings of perf together with their binaries. Expected values are perf script's and llvm-profgen's.

use super::testing::{files, resolved, text_of, whole};
use super::{BinaryFile, Library};
use crate::base::problem::Result;
use crate::format::built_recording as built;
use crate::format::testing::{folded_lines, try_read, try_read_with};
use crate::format::{Format, Output, ReadOptions};
use crate::profile::{Profile, Sum};

const DISPATCH: &str = "branch-trace/dispatch";

fn opened(bytes: impl AsRef<[u8]>, files: &[BinaryFile]) -> Profile {
    let library = Library::default();
    let options = ReadOptions {
        binaries: Some(&library.with(files)),
        ..ReadOptions::default()
    };
    resolved(&try_read_with(bytes, options).unwrap(), "test", files)
}

fn text(path: &str) -> String {
    String::from_utf8(whole(path)).unwrap()
}

/// The lines of the trace that `keep` accepts.
fn trace(mut keep: impl FnMut(&str) -> bool) -> String {
    text("branch-trace/sample.txt")
        .lines()
        .filter(|line| keep(line))
        .flat_map(|line| [line, "\n"])
        .collect()
}

fn sample_profile(profile: &Profile, files: &[BinaryFile]) -> Result<String> {
    let library = Library::default();
    let mut bytes = Vec::new();
    let mut output = Output {
        bytes: &mut bytes,
        metric: 0,
        binaries: Some(&library.with(files)),
        notices: Vec::new(),
    };
    (Format::named("llvm-sample")
        .unwrap()
        .write
        .as_ref()
        .unwrap()
        .write)(profile, &mut output)?;
    Ok(String::from_utf8(bytes).unwrap())
}

#[test]
fn every_kind_of_recording_gives_perfs_stacks() {
    let deepest = "_start;main;render;descend;descend;descend;descend;descend;hash_block";
    for (recording, binary, parse, deep) in [
        ("sample", "tree", 31, 21),
        ("pipe", "tree", 37, 24),
        ("compressed", "tree", 66, 49),
        ("dwarf", "tree-nofp", 16, 11),
    ] {
        let profile = opened(
            whole(&format!("perf-data/{recording}.data")),
            &files(&[&format!("perf-data/{binary}")]),
        );
        assert_eq!(
            (
                profile.metrics[1].name.as_str(),
                text_of(&profile.notices).as_str()
            ),
            ("cpu-clock:u", "")
        );
        let stacks = folded_lines(&Profile {
            default_metric: 0,
            ..profile
        });
        assert_eq!(stacks.len(), 9, "{recording}");
        assert_eq!(
            [&stacks[0], &stacks[8]],
            [
                &format!("_start;main;parse {parse}"),
                &format!("{deepest} {deep}")
            ]
        );
    }
}

#[test]
fn aarch64_unwinds_from_every_instruction() {
    let profile = opened(whole("perf-data/arm.data"), &files(&["perf-data/arm"]));
    let stacks = folded_lines(&Profile {
        default_metric: 0,
        ..profile
    });
    assert_eq!(stacks, text("perf-data/arm.folded").lines().collect::<Vec<_>>());
}

#[test]
fn without_its_binary_a_stack_keeps_its_leaf() {
    let profile = opened(whole("perf-data/dwarf.data"), &[]);
    assert_eq!(
        (profile.total(0), profile.has_stacks(), profile.header.unwinds),
        (76, false, true)
    );
    assert!(text_of(&profile.notices).contains("76 of 76 stacks: unwinding needs the binaries"));
}

#[test]
fn the_sample_profile_is_llvm_profgens() {
    for (case, text, binary) in [
        ("with mmap lines", trace(|_| true), DISPATCH),
        ("without them", trace(|line| !line.contains("MMAP")), DISPATCH),
        (
            "under another name",
            trace(|_| true),
            "branch-trace/dispatch as app",
        ),
        (
            "loaded elsewhere",
            trace(|_| true).replace("0x201", "0x7f0000"),
            DISPATCH,
        ),
    ] {
        let files = files(&[binary, "perf-data/tree"]);
        let written = sample_profile(&opened(text, &files), &files).unwrap();
        assert_eq!(written, self::text("branch-trace/dispatch.prof"), "{case}");
    }
}

#[test]
fn traces_are_added_before_lines_take_their_maximum() {
    let files = files(&[DISPATCH]);
    let halves = [0, 1].map(|half| {
        opened(
            trace(|line| line.contains("MMAP") || line.len() % 2 == half),
            &files,
        )
    });
    let mut sum = Sum::like(&halves[0]).unwrap();
    for half in &halves {
        sum.add(half).unwrap();
    }
    assert_eq!(
        sample_profile(&sum.finish().unwrap(), &files).unwrap(),
        text("branch-trace/dispatch.prof")
    );
}

#[test]
fn branch_stacks_in_perf_data_count_as_their_text_does() {
    let files = files(&[DISPATCH]);
    let mut samples = 0..12;
    let from_text = opened(
        trace(|line| line.contains("MMAP") || samples.next().is_some()),
        &files,
    );
    let from_data = opened(whole("perf-data/branches.data"), &files);
    assert_eq!(
        sample_profile(&from_data, &files),
        sample_profile(&from_text, &files)
    );
    let totals = |profile: &Profile| {
        (0..profile.metrics.len())
            .map(|metric| profile.total(metric))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        totals(&from_data),
        [vec![12, 12_000], totals(&from_text)].concat()
    );
    assert_eq!(from_data.trace.ranges.total(), from_text.trace.ranges.total());
}

#[test]
fn a_range_counts_each_of_its_instructions_once() {
    // `op_add` is a `lea` at 0x2016f0 and a `ret`; the second line's range would run through that `ret`.
    let text = "0x2016f3/0x201854/M/-/-/2 0x20184d/0x2016f0/P/-/-/9\n0x201707/0x201854/P 0x20184d/0x2016f0/P";
    assert_eq!(folded_lines(&opened(text, &files(&[DISPATCH]))), ["op_add 2"]);
}

#[test]
fn a_trace_says_why_it_has_no_instructions() {
    let elsewhere = trace(|line| !line.contains("MMAP")).replace("0x201", "0x7f0000");
    for (binaries, expected) in [
        (&[][..], "without its binary"),
        (&[DISPATCH], "--show-mmap-events"),
    ] {
        let files = files(binaries);
        let profile = opened(&elsewhere, &files);
        assert_eq!(
            profile.total(0),
            try_read(&elsewhere)
                .unwrap()
                .trace
                .branches
                .total()
                .unwrap()
                .count
        );
        assert!(
            text_of(&profile.notices).contains(expected),
            "{}",
            text_of(&profile.notices)
        );
        assert!(
            sample_profile(&profile, &files)
                .unwrap_err()
                .to_string()
                .contains("no samples fall in a binary")
        );
    }
}

#[test]
fn the_exact_ip_goes_below_its_own_caller() {
    const HASH_BLOCK: u64 = 0x40_1020;
    const PARSE: u64 = 0x40_1090;
    const MAIN: u64 = 0x40_1139;
    for (case, ip, chain, binaries, expected) in [
        (
            "it is in the chain's first function",
            PARSE - 5,
            vec![PARSE, MAIN],
            &["perf-data/tree"][..],
            "main;parse 1",
        ),
        (
            "its function has returned",
            HASH_BLOCK,
            vec![PARSE, MAIN],
            &["perf-data/tree"],
            "main;parse;hash_block 1",
        ),
        (
            "its function has called on",
            PARSE - 5,
            vec![HASH_BLOCK, PARSE, MAIN],
            &["perf-data/tree"],
            "main;parse 1",
        ),
        (
            "nothing has a name",
            PARSE - 5,
            vec![PARSE, MAIN],
            &[],
            "tree+0x1139;tree+0x108b 1",
        ),
    ] {
        let recording = built::piped(&[
            built::attr(0, built::has::CALLCHAIN, 1),
            built::mapping_at(0x40_1000, 0x1000, "/bin/tree"),
            built::chained(1, ip, &[&[built::USER_MARK][..], &chain].concat(), &[]),
        ]);
        assert_eq!(
            folded_lines(&opened(recording, &files(binaries))),
            [expected],
            "{case}"
        );
    }
}

#[test]
fn the_link_register_is_a_caller_only_where_the_tables_say_so() {
    const IN_RECURSE: u64 = 0x21_0300;
    const IN_MAIN: u64 = 0x21_0360;
    let event = built::Event {
        fields: built::has::CALLCHAIN | built::has::REGS_USER,
        registers: 1 << 30,
        ..built::Event::default()
    };
    for (case, ip, link, expected) in [
        (
            "a leaf keeps no frame",
            0x21_02cc,
            IN_RECURSE,
            "main;recurse;leaf 1",
        ),
        (
            "the address is signed",
            0x21_02cc,
            0x2a << 48 | IN_RECURSE,
            "main;recurse;leaf 1",
        ),
        ("the chain has the caller", 0x21_02cc, IN_MAIN, "main;leaf 1"),
        (
            "the register is stale after a call",
            IN_RECURSE,
            IN_RECURSE,
            "main;recurse 1",
        ),
    ] {
        let recording = built::piped(&[
            event.record(),
            built::mapping_at(0x21_0000, 0, "/bin/arm"),
            built::chained(1, ip, &[built::USER_MARK, ip, IN_MAIN], &[2, link]),
        ]);
        assert_eq!(
            folded_lines(&opened(&recording, &files(&["perf-data/arm"]))),
            [expected],
            "{case}"
        );
        let alone = opened(&recording, &[]);
        assert!(
            alone.header.unwinds && text_of(&alone.notices).contains("caller may be missing"),
            "{case}"
        );
    }
}

#[test]
fn a_file_named_vdso_serves_that_mapping() {
    let recording = built::piped(&[
        built::attr(0, 0, 1),
        built::mapping_at(0x1010 - 0x13, 0x1000, "[vdso]"),
        built::sample(1, built::PID, &[]),
    ]);
    let profile = opened(recording, &files(&["perf-data/tree as archive/vdso"]));
    assert_eq!(folded_lines(&profile), ["hash_block 1"]);
}
