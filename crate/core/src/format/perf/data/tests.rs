use super::attr::has;
use super::fields::kind;
use crate::base::problem::Kind;
use crate::format::testing::{assert_reads, folded_lines, thread_labels, try_read};

const READ_GROUP_WITH_IDS: u64 = 0b1100;

fn words(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn record(kind: u32, body: &[u8]) -> Vec<u8> {
    [
        &kind.to_le_bytes()[..],
        &[2, 0],
        &(8 + body.len() as u16).to_le_bytes(),
        body,
    ]
    .concat()
}

/// A software event with a period of 1, whose records all have a thread and a time.
fn attr(config: u64, fields: u64, id: u64) -> Vec<u8> {
    let fields = fields | has::IP | has::TID | has::TIME;
    record(
        kind::ATTR,
        &words(&[
            64 << 32 | 1,
            config,
            1,
            fields,
            READ_GROUP_WITH_IDS,
            1 << 18,
            0,
            0,
            id,
        ]),
    )
}

fn task(pid: u64) -> u64 {
    pid << 32 | pid
}

fn sample(time: u64, pid: u64, rest: &[u64]) -> Vec<u8> {
    record(kind::SAMPLE, &words(&[&[0x1010, task(pid), time], rest].concat()))
}

fn with_name(kind: u32, time: u64, fields: &[u64], name: &str) -> Vec<u8> {
    record(
        kind,
        &[
            words(fields),
            format!("{name:\0<8}").into(),
            words(&[fields[0], time]),
        ]
        .concat(),
    )
}

fn mapping(time: u64, pid: u64, path: &str) -> Vec<u8> {
    with_name(kind::MMAP, time, &[task(pid), 0x1000, 0x1000, 0], path)
}

fn fork(time: u64, child: u64, parent: u64) -> Vec<u8> {
    record(
        kind::FORK,
        &words(&[
            parent << 32 | child,
            parent << 32 | child,
            time,
            task(child),
            time,
        ]),
    )
}

fn piped(records: &[Vec<u8>]) -> Vec<u8> {
    [b"PERFILE2".to_vec(), words(&[16]), records.concat()].concat()
}

#[test]
fn records_take_effect_in_the_order_of_their_times() {
    let round = record(kind::FINISHED_ROUND, &[]);
    for (case, records, expected) in [
        (
            "a mapping comes after its sample",
            vec![sample(2, 7, &[]), round, mapping(1, 7, "a")],
            vec!["a+0x10 1"],
        ),
        (
            "a sample is before its mapping",
            vec![mapping(2, 7, "a"), sample(1, 7, &[])],
            vec!["0x1010 1"],
        ),
        (
            "a child has its parent's mappings until it has its own",
            vec![
                mapping(1, 7, "a"),
                fork(2, 8, 7),
                sample(3, 8, &[]),
                mapping(4, 8, "b"),
                sample(5, 8, &[]),
                sample(6, 7, &[]),
            ],
            vec!["a+0x10 2", "b+0x10 1"],
        ),
        (
            "unknown records and tracing data are passed over",
            vec![
                record(999, &[0; 8]),
                record(kind::TRACING_DATA, &words(&[8])),
                vec![1; 8],
                sample(1, 7, &[]),
            ],
            vec!["0x1010 1"],
        ),
    ] {
        assert_reads(case, piped(&[attr(0, 0, 1), records.concat()]), &expected, "");
    }
}

#[test]
fn a_chain_has_exact_addresses_after_its_marks_and_return_addresses_elsewhere() {
    let chain = [6, -128i64 as u64, 0xf0, 0xf8, -512i64 as u64, 0x1010, 0x1020];
    let profile = try_read(piped(&[
        attr(0, has::CALLCHAIN, 1),
        mapping(1, 7, "a"),
        sample(2, 7, &chain),
    ]))
    .unwrap();
    assert_eq!(
        folded_lines(&profile),
        ["a+0x20;a+0x10;[kernel.kallsyms]+0xf8;[kernel.kallsyms]+0xf0 1"]
    );
    let looked_up: Vec<_> = profile
        .frames
        .values()
        .iter()
        .filter_map(|frame| Some(frame.address?.number()))
        .collect();
    assert_eq!(looked_up, [0xf0, 0xf7, 0x10, 0x1f]);
}

#[test]
fn a_thread_inherits_its_name_until_it_is_renamed() {
    let name = |time, pid, name| with_name(kind::COMM, time, &[task(pid)], name);
    let records = [
        name(1, 7, "sh"),
        fork(2, 8, 7),
        fork(2, 9, 7),
        sample(3, 8, &[]),
        sample(3, 9, &[]),
        name(4, 9, "cc"),
    ];
    assert_eq!(
        thread_labels(&try_read(piped(&[attr(0, 0, 1), records.concat()])).unwrap()),
        ["sh (8)", "cc (9)"]
    );
}

#[test]
fn each_member_of_a_group_gets_the_growth_of_its_counter() {
    let read = |time, clock, faults| sample(time, 7, &[2, clock, 1, faults, 2]);
    let lost = record(kind::LOST, &words(&[1, 5]));
    let records = [
        attr(0, has::READ, 1),
        attr(2, has::READ, 2),
        read(1, 100, 3),
        read(2, 250, 3),
        lost,
    ];
    let profile = try_read(piped(&records)).unwrap();
    let totals: Vec<_> = (0..3)
        .map(|metric| (profile.metrics[metric].name.as_str(), profile.total(metric)))
        .collect();
    assert_eq!(totals, [("samples", 3), ("cpu-clock", 250), ("page-faults", 3)]);
    assert_eq!(profile.header.lost_samples, 5);
}

#[test]
fn compressed_records_keep_their_rounds_however_they_are_split() {
    // A frame with a window of 1 KiB, and blocks that are stored as they are.
    let block = |bytes: &[u8]| [&((bytes.len() as u32) << 3).to_le_bytes()[..3], bytes].concat();
    let newer = |bytes: &[u8]| {
        record(
            kind::COMPRESSED2,
            &[&words(&[bytes.len() as u64]), bytes, &[0; 5]].concat(),
        )
    };
    let older = |bytes: &[u8]| record(kind::COMPRESSED, bytes);
    for pack in [&newer as &dyn Fn(&[u8]) -> Vec<u8>, &older] {
        let mut records = vec![attr(0, 0, 1), pack(&[0x28, 0xb5, 0x2f, 0xfd, 0, 0])];
        // Each round has a sample, and the mapping that the sample of the round before needs.
        for pid in 1..=100 {
            let round = block(
                &[
                    sample(pid * 10 + 5, pid, &[]),
                    mapping(pid * 10 - 9, pid - 1, "a"),
                ]
                .concat(),
            );
            records.extend(round.chunks(50).map(pack));
            records.push(record(kind::FINISHED_ROUND, &[]));
        }
        assert_reads("", piped(&records), &["0x1010 1", "a+0x10 99"], "");
    }
}

#[test]
fn a_cut_file_gives_its_whole_records_or_an_error() {
    let bytes = piped(&[attr(0, 0, 1), sample(1, 7, &[]), sample(2, 7, &[])]);
    let profile = try_read(&bytes[..bytes.len() - 1]).unwrap();
    assert_eq!(
        (profile.total(0), profile.notices[0].details().kind),
        (1, Kind::Truncated)
    );
    for length in [12, 20, bytes.len() - 40] {
        assert_eq!(
            try_read(&bytes[..length]).unwrap_err().details().kind,
            Kind::Truncated,
            "{length}"
        );
    }
}
