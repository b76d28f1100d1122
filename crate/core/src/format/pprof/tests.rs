use prost::Message;

use super::messages::{Function, Label, Line, Location, Mapping, Sample, ValueType, field};
use super::wire::{put_bytes, put_number};
use crate::format::testing::{folded_lines, read_text, sample_of, try_read, written};
use crate::profile::{Certainty, Profile, Sum, Trim};

const STRINGS: [&str; 13] = [
    "",
    "samples",
    "count",
    "cpu",
    "nanoseconds",
    "main",
    "step",
    "_Z4leafv",
    "a.c",
    "/lib/libx.so",
    "AB12",
    "thread",
    "bytes",
];
const SPARSE: u64 = u64::MAX - 1;

fn put(bytes: &mut Vec<u8>, field: u64, message: impl Message) {
    put_bytes(bytes, field, &message.encode_to_vec());
}

/// Location 1 is `main`, `SPARSE` is `leaf()` inlined into `step`, and 3 and 4 are bare addresses.
fn file(samples: &[(&[u64], &[i64])], more: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    put(&mut bytes, field::SAMPLE_TYPE, ValueType { name: 1, unit: 2 });
    put(&mut bytes, field::SAMPLE_TYPE, ValueType { name: 3, unit: 4 });
    for &(locations, values) in samples {
        put(
            &mut bytes,
            field::SAMPLE,
            Sample {
                locations: locations.into(),
                values: values.into(),
                labels: vec![],
            },
        );
    }
    more(&mut bytes);
    let mapping = Mapping {
        id: 7,
        start: 0x5000,
        file_offset: 0x100,
        file: 9,
        build_id: 10,
        ..Mapping::default()
    };
    put(&mut bytes, field::MAPPING, mapping);
    for (id, mapping, address, functions) in [
        (1, 0, 0, &[1][..]),
        (SPARSE, 0, 0, &[3, 2]),
        (3, 7, 0x5020, &[]),
        (4, 0, 0xbeef, &[]),
    ] {
        let lines = functions
            .iter()
            .map(|&function| Line {
                function,
                line: 10 * function as i64,
            })
            .collect();
        put(
            &mut bytes,
            field::LOCATION,
            Location {
                id,
                mapping,
                address,
                lines,
                name: 0,
            },
        );
    }
    for (id, name, system_name) in [(1, 5, 5), (2, 6, 0), (3, 0, 7)] {
        put(
            &mut bytes,
            field::FUNCTION,
            Function {
                id,
                name,
                system_name,
                file: 8,
            },
        );
    }
    STRINGS
        .iter()
        .for_each(|text| put_bytes(&mut bytes, field::STRING, text.as_bytes()));
    bytes
}

fn and_read_back(profile: Profile) -> [Profile; 2] {
    [
        try_read(written(&profile, "pprof", profile.default_metric)).unwrap(),
        profile,
    ]
}

#[test]
fn locations_become_frames() {
    for (case, locations, expected) in [
        (
            "the leaf and the innermost line come first",
            &[SPARSE, 1][..],
            "main;step;leaf() -7",
        ),
        (
            "an address is named by its offset",
            &[3, 1],
            "main;libx.so+0x120 -7",
        ),
        ("or by itself, outside every mapping", &[4], "0xbeef -7"),
        ("a sample needs no stack to count", &[], "(no stack) -7"),
    ] {
        for profile in and_read_back(try_read(file(&[(locations, &[1, -7])], |_| {})).unwrap()) {
            assert_eq!(folded_lines(&profile), [expected], "{case}");
        }
    }
}

#[test]
fn inlining_lines_and_build_ids_survive_writing() {
    for profile in and_read_back(try_read(file(&[(&[3, SPARSE], &[1, 1])], |_| {})).unwrap()) {
        let mut frames: Vec<_> = profile
            .frames
            .values()
            .iter()
            .map(|frame| (frame.line, frame.inlined))
            .collect();
        frames.sort();
        assert_eq!(frames, [(0, false), (20, false), (30, true)]);
        assert_eq!(profile.modules.values()[0].build_id, "ab12");
    }
}

#[test]
fn unpacked_numbers_and_unknown_fields_are_read() {
    let bytes = file(&[], |bytes| {
        let mut sample = Vec::new();
        put_number(&mut sample, 1, 3);
        put_number(&mut sample, 2, 1);
        put_bytes(&mut sample, 1, &[1]);
        put_bytes(&mut sample, 2, &[5]);
        put_number(&mut sample, 99, 1);
        put_bytes(bytes, field::SAMPLE, &sample);
        // Field 20 as four bytes, then as a group that holds a number.
        bytes.extend([0xa5, 1, 0, 0, 0, 0, 0xa3, 1, 0x08, 9, 0xa4, 1]);
    });
    assert_eq!(folded_lines(&try_read(bytes).unwrap()), ["main;libx.so+0x120 5"]);
}

#[test]
fn the_header_and_labels_survive_writing() {
    let bytes = file(&[(&[1], &[3, 30])], |bytes| {
        let labels = vec![
            Label {
                key: 11,
                text: 5,
                ..Label::default()
            },
            Label {
                key: 12,
                number: 64,
                ..Label::default()
            },
        ];
        put(
            bytes,
            field::SAMPLE,
            Sample {
                locations: vec![1],
                values: vec![1, 10],
                labels,
            },
        );
        put(bytes, field::PERIOD_TYPE, ValueType { name: 3, unit: 4 });
        put_number(bytes, field::PERIOD, 10);
        put_number(bytes, field::DEFAULT_SAMPLE_TYPE, 1);
        put_number(bytes, field::DROP_FRAMES, 6);
    });
    for profile in and_read_back(try_read(bytes).unwrap()) {
        let context = &profile.contexts.values()[1];
        let strings = &profile.strings;
        let labels: Vec<_> = context
            .labels
            .iter()
            .map(|&(key, value)| (&strings[key], &strings[value]))
            .collect();
        assert_eq!(
            (&strings[context.thread], labels),
            ("main", vec![("bytes", "64")])
        );
        assert_eq!(
            (profile.default_metric, profile.header.period_nanoseconds),
            (0, Some(10))
        );
        assert_eq!(profile.metrics[1].certainty, Certainty::Weighted { samples: 4 });
        assert_eq!(
            profile.trims,
            [Trim::Pattern {
                drop: "step".into(),
                keep: String::new()
            }]
        );
    }
}

/// The name, module and address of each frame that awaits a binary and is on a sample's stack.
fn unresolved_frames(profile: &Profile) -> Vec<String> {
    let stacks = profile.samples.values().iter().map(|sample| sample.stack);
    let mut frames = Vec::new();
    for id in stacks.flat_map(|stack| profile.stacks.path_upward(stack)) {
        let frame = profile.frames[id];
        if let Some(address) = frame
            .address
            .filter(|_| profile.functions[frame.function].unresolved)
        {
            frames.push(format!(
                "{} {} {address:x?}",
                profile.name(id),
                profile.module_path(frame.function)
            ));
        }
    }
    frames.sort();
    frames.dedup();
    frames
}

#[test]
fn unresolved_frames_keep_their_names_and_addresses() {
    let script = |frames: [&str; 2]| {
        let frames = frames
            .map(|frame| format!("\t{frame:>16} [unknown] (/bin/app)\n"))
            .concat();
        format!("app 7 1.000000: 5 cycles:\n{frames}\n").into_bytes()
    };
    for (case, bytes) in [
        ("gperftools names a caller by its call", sample_of("gperftools")),
        (
            "perf names a caller by its return address",
            sample_of("perf-data"),
        ),
        (
            "one number is both a leaf and a return address",
            script(["1234", "1234"]),
        ),
        (
            "addresses that are no offsets",
            script(["7f0000001234", "7f0000005678"]),
        ),
    ] {
        let original = try_read(bytes).unwrap();
        assert!(!unresolved_frames(&original).is_empty(), "{case}");
        let mut again = original.clone();
        for _ in 0..3 {
            again = try_read(written(&again, "pprof", again.default_metric)).unwrap();
            assert_eq!(folded_lines(&again), folded_lines(&original), "{case}");
            assert_eq!(unresolved_frames(&again), unresolved_frames(&original), "{case}");
        }
    }
}

#[test]
fn a_breakdown_is_written_line_by_line() {
    let source = read_text("events: Ir\nfl=a.c\nfn=f\n1 2\n3 4\n1 8\n");
    let back = try_read(written(&source, "pprof", 0)).unwrap();
    let lines: Vec<_> = back
        .samples
        .ids()
        .map(|id| (back.frames[back.leaf(id)].line, back.costs.of(0)[id]))
        .collect();
    assert_eq!(lines, [(1, 10), (3, 4)]);
}

#[test]
fn damage_is_refused_with_its_cause() {
    let whole = file(&[(&[1], &[1, 1])], |_| {});
    for (bytes, expected) in [
        (whole[..whole.len() - 1].to_vec(), "the file is truncated"),
        (whole[..12].to_vec(), "the file is truncated"),
        (file(&[(&[2], &[1, 1])], |_| {}), "a sample names location 2"),
        (
            file(&[(&[1], &[1])], |_| {}),
            "a sample has 1 value for 2 sample types",
        ),
        (
            file(&[], |bytes| put_number(bytes, field::COMMENT, 13)),
            "string 13 is used",
        ),
        (
            file(&[(&[1][..], &[1, i64::MAX][..]); 2], |_| {}),
            "the counts overflow",
        ),
        (
            file(&[], |bytes| {
                bytes.extend([0x12, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f])
            }),
            "the file is truncated",
        ),
        (
            [whole.clone(), whole].concat(),
            "more than one mapping has the id 7",
        ),
    ] {
        let error = try_read(bytes).unwrap_err().to_string();
        assert!(error.contains(expected), "{expected}: {error}");
    }
}

#[test]
fn samples_add_up_however_far_apart_they_are() {
    let samples: [(&[u64], &[i64]); 4] = [
        (&[1], &[1, 5]),
        (&[4], &[1, 1]),
        (&[1], &[1, -2]),
        (&[4, 1], &[1, 7]),
    ];
    let profile = try_read(file(&samples, |_| {})).unwrap();
    assert_eq!(folded_lines(&profile), ["0xbeef 1", "main 3", "main;0xbeef 7"]);
    for (second, cause) in [(&[1][..], "1 value for 2"), (&[1, i64::MAX], "64 bits")] {
        let error = try_read(file(&[(&[1], &[1, 1]), (&[1], second)], |_| {})).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn units_of_one_kind_add_up_in_the_finer() {
    let in_unit = |unit: &str| {
        let mut profile = read_text("main 3");
        profile.metrics[0].name = "cost".into();
        profile.metrics[0].unit = unit.into();
        try_read(written(&profile, "pprof", 0)).unwrap()
    };
    for (first, second, expected) in [
        ("milliseconds", "microseconds", "3003 microseconds"),
        ("bytes", "kilobytes", "3075 bytes"),
        (
            "nanoseconds",
            "count",
            "its events (cost/count) are not those of the files before it (cost/nanoseconds)",
        ),
        (
            "seconds",
            "bytes",
            "its events (cost/bytes) are not those of the files before it (cost/seconds)",
        ),
    ] {
        let mut sum = Sum::like(&in_unit(first)).unwrap();
        sum.add(&in_unit(first)).unwrap();
        let outcome = match sum.add(&in_unit(second)).and_then(|()| sum.finish()) {
            Ok(sum) => format!("{} {}", sum.total(0), sum.metrics[0].unit),
            Err(problem) => problem.details().what.clone(),
        };
        assert_eq!(outcome, expected);
    }
}

#[test]
fn the_kernel_s_mapping_says_where_the_kernel_lay() {
    const START: u64 = 0xffff_ffff_9b40_0000;
    let mut bytes = file(&[(&[9], &[1, 1])], |bytes| {
        let mapping = Mapping {
            id: 8,
            start: START,
            file_offset: START,
            file: STRINGS.len() as _,
            ..Mapping::default()
        };
        put(bytes, field::MAPPING, mapping);
        put(
            bytes,
            field::LOCATION,
            Location {
                id: 9,
                mapping: 8,
                address: START + 0x17,
                ..Location::default()
            },
        );
    });
    put_bytes(&mut bytes, field::STRING, b"[kernel.kallsyms]_text");
    let profile = try_read(bytes).unwrap();
    let anchor = profile.header.kernel_anchor.as_ref().unwrap();
    assert_eq!((&anchor.symbol[..], anchor.address.0), ("_text", START));
    assert_eq!(profile.modules.values()[0].path, "[kernel.kallsyms]");
}
