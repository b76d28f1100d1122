use super::attr::Attr;
use super::built::*;
use super::fields::Fields;
use super::sample::{BRANCH_ANY, Sample};
use crate::base::problem::Kind;
use crate::format::testing::{assert_reads, folded_lines, thread_labels, try_read};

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
    let chain = [KERNEL_MARK, 0xf0, 0xf8, USER_MARK, 0x1010, 0x1020];
    let profile = try_read(piped(&[
        attr(0, has::CALLCHAIN, 1),
        mapping(1, 7, "a"),
        chained(2, 0xf0, &chain, &[]),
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

const KERNEL_TEXT: u64 = 0xffff_ffff_8100_0000;

/// A recording of `records` with call chains, in a process that has `a` at 0x1000.
fn with_chains(records: &[Vec<u8>]) -> Vec<u8> {
    piped(&[attr(0, has::CALLCHAIN, 1), mapping(0, PID, "a"), records.concat()])
}

#[test]
fn self_cost_goes_to_the_ip_where_the_chain_starts_in_another_mode() {
    for (case, ip, chain, expected) in [
        (
            "only the program's chain was asked for",
            KERNEL_TEXT,
            vec![USER_MARK, 0x1010, 0x1020],
            "a+0x20;a+0x10;[kernel.kallsyms]+0xffffffff81000000 1",
        ),
        (
            "the interrupt came after a system call had started",
            0x1010,
            vec![KERNEL_MARK, KERNEL_TEXT],
            "a+0x10 1",
        ),
        ("the chain is empty", 0x1010, vec![], "a+0x10 1"),
    ] {
        assert_reads(case, with_chains(&[chained(1, ip, &chain, &[])]), &[expected], "");
    }
}

#[test]
fn a_deferred_chain_completes_the_samples_that_have_its_cookie() {
    let in_kernel = |time, cookie| {
        chained(
            time,
            KERNEL_TEXT,
            &[KERNEL_MARK, KERNEL_TEXT, DEFERRED_MARK, cookie],
            &[],
        )
    };
    let rest = |time, cookie| {
        record(
            kind::CALLCHAIN_DEFERRED,
            &words(&[cookie, 2, 0x1010, 0x1020, task(PID), time]),
        )
    };
    for (case, records, expected, notice) in [
        (
            "two samples of one system call",
            vec![in_kernel(1, 5), in_kernel(2, 5), rest(3, 5)],
            "a+0x20;a+0x10;[kernel.kallsyms]+0xffffffff81000000 2",
            "",
        ),
        (
            "the rest comes first in the file",
            vec![rest(3, 5), in_kernel(1, 5)],
            "a+0x20;a+0x10;[kernel.kallsyms]+0xffffffff81000000 1",
            "",
        ),
        (
            "a sample in the program",
            vec![chained(1, 0x1010, &[DEFERRED_MARK, 5], &[]), rest(2, 5)],
            "a+0x20;a+0x10 1",
            "",
        ),
        (
            "the rest never comes",
            vec![in_kernel(1, 5), rest(2, 6)],
            "[kernel.kallsyms]+0xffffffff81000000 1",
            "missing from 1 stack",
        ),
    ] {
        assert_reads(case, with_chains(&records), &[expected], notice);
    }
}

#[test]
fn a_kernel_address_is_in_a_module_a_bpf_program_or_the_image() {
    const MODULE: u64 = 0xffff_ffff_c000_0000;
    const PROGRAM: u64 = 0xffff_ffff_c100_0000;
    let symbol = |time, flags: u64| {
        with_name(
            kind::KSYMBOL,
            time,
            &[PROGRAM, flags << 48 | 1 << 32 | 0x40],
            "bpf_prog_1_f",
        )
    };
    for (case, time, ip, expected) in [
        (
            "the image",
            1,
            KERNEL_TEXT,
            "[kernel.kallsyms]+0xffffffff81000000 1",
        ),
        ("a module", 1, MODULE + 8, "xfs.ko+0xffffffffc0000008 1"),
        ("a program", 3, PROGRAM + 8, "bpf_prog_1_f 1"),
        (
            "past its end",
            3,
            PROGRAM + 0x40,
            "[kernel.kallsyms]+0xffffffffc1000040 1",
        ),
        (
            "after it was unloaded",
            5,
            PROGRAM,
            "[kernel.kallsyms]+0xffffffffc1000000 1",
        ),
    ] {
        let records = [
            kernel_mapping(KERNEL_TEXT, "[kernel.kallsyms]_text", ""),
            kernel_mapping(MODULE, "/lib/modules/6.1/xfs.ko", ""),
            symbol(2, 0),
            symbol(4, 1),
            chained(time, ip, &[KERNEL_MARK, ip], &[]),
        ];
        assert_reads(case, with_chains(&records), &[expected], "");
    }
}

#[test]
fn an_off_cpu_sample_has_its_nanoseconds_and_a_time_that_does_not_count() {
    const MADE_UP: u64 = u64::MAX << 32;
    let raw = words(&[task(PID), 900, 3, USER_MARK, 0x1010, 0x1020, 0]);
    let size = raw.len() as u32 + 4;
    let in_raw = [
        &words(&[0, 0, MADE_UP, 0]),
        &size.to_le_bytes()[..],
        &raw,
        &[0; 4],
    ]
    .concat();
    let in_fields = words(&[0x1010, task(PID), MADE_UP, 900, 3, USER_MARK, 0x1010, 0x1020]);
    for (case, fields, body) in [
        ("since Linux 6.15", has::RAW, in_raw),
        ("before that", has::CALLCHAIN, in_fields),
    ] {
        let profile = try_read(piped(&[
            attr(10, has::PERIOD | fields, 1),
            event_name(1, "offcpu-time"),
            mapping(0, PID, "a"),
            record(kind::SAMPLE, &body),
        ]))
        .unwrap();
        assert_eq!(folded_lines(&profile), ["a+0x20;a+0x10 900"], "{case}");
        assert_eq!(thread_labels(&profile), ["(7)"], "{case}");
        assert_eq!(profile.metrics[1].unit, "nanoseconds", "{case}");
        assert_eq!(profile.header.duration_nanoseconds, None, "{case}");
    }
}

#[test]
fn the_default_metric_covers_every_kind_of_core() {
    let event = |pmu: u64| Event {
        is_hardware: true,
        config: pmu << 32,
        fields: has::ID,
        id: pmu,
        ..Event::default()
    };
    let names = [
        event_name(10, "cpu_atom/cycles/P"),
        event_name(4, "cpu_core/cycles/P"),
    ];
    let samples = [sample(1, PID, &[10]), sample(2, PID, &[4]), sample(3, PID, &[4])];
    for (case, names, expected) in [
        ("with their names", names.concat(), "cycles:P"),
        ("in a file that has lost them", Vec::new(), "cycles"),
    ] {
        let profile = try_read(piped(&[
            event(10).record(),
            event(4).record(),
            names,
            samples.concat(),
        ]))
        .unwrap();
        assert_eq!(profile.metrics[profile.default_metric].name, expected, "{case}");
        assert_eq!([1, 2, 3].map(|metric| profile.total(metric)), [1, 2, 3], "{case}");
        assert_eq!(profile.header.quality.events, ["cycles"], "{case}");
    }
}

#[test]
fn the_idle_thread_has_a_name_although_no_record_gives_one() {
    let profile = try_read(piped(&[attr(0, 0, 1), sample(1, 0, &[])])).unwrap();
    assert_eq!(thread_labels(&profile), ["swapper (0)"]);
}

#[test]
fn samples_that_a_filter_dropped_are_not_lost() {
    for (case, misc, expected) in [("a full buffer", 0, 5), ("a filter", 1 << 15, 0)] {
        let lost = record_in(misc, kind::LOST_SAMPLES, &words(&[5]));
        let profile = try_read(piped(&[attr(0, 0, 1), sample(1, PID, &[]), lost])).unwrap();
        assert_eq!(profile.header.lost_samples, expected, "{case}");
    }
}

#[test]
fn a_branch_that_was_not_taken_is_no_branch() {
    let event = Event {
        fields: has::BRANCH_STACK,
        branch_types: BRANCH_ANY,
        ..Event::default()
    };
    let branches = [3, 0x50, 0x60, 0, 0x30, 0x32, 1 << 33, 0x10, 0x20, 0];
    let data = piped(&[event.record(), sample(1, PID, &branches)]);
    let text = b"0x50/0x60/P/-/-/0 0x30/0x32/PN/-/-/0 0x10/0x20/P/-/-/0".to_vec();
    for bytes in [data, text] {
        let trace = try_read(bytes).unwrap().trace;
        let counts = [trace.branches, trace.ranges].map(|spans| spans.total().unwrap().count);
        assert_eq!(counts, [2, 1]);
    }
}

#[test]
fn the_copy_of_the_stack_follows_any_vector_registers() {
    let event = Event {
        fields: has::REGS_USER | has::STACK_USER,
        registers: 1,
        ..Event::default()
    };
    let attr = Attr::take(&mut Fields(&event.record()[8..])).unwrap();
    let body = words(&[
        0x1010,
        task(PID),
        1,
        2 | 4,
        0xaa,
        1,
        2,
        1,
        1,
        9,
        9,
        9,
        8,
        0x1234,
        8,
    ]);
    let sample = Sample::parse(&attr, Fields(&body)).unwrap();
    assert_eq!(sample.abi, 2);
    assert_eq!(sample.stack, words(&[0x1234]));
}

#[test]
fn dummy_events_count_toward_the_limit_on_events() {
    const DUMMY: u64 = 9;
    let events: Vec<_> = (0..=crate::base::limits::METRICS as u64)
        .map(|id| attr(DUMMY, 0, id))
        .collect();
    let refusal = try_read(piped(&events)).unwrap_err().to_string();
    assert!(refusal.contains("the list of events"), "{refusal}");
}
