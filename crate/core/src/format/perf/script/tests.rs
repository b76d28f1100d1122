use crate::base::problem::Kind;
use crate::format::testing::{assert_reads, folded_lines, read_text, try_read};
use crate::profile::{Address, FileOffset, Profile, VirtualAddress};

/// Writes `>HEX REST` as perf aligns a frame of a call graph.
fn aligned(text: &str) -> String {
    let line = |line: &str| match line
        .strip_prefix('>')
        .map(|frame| frame.split_once(' ').unwrap_or((frame, "")))
    {
        Some((address, rest)) => format!("\t{address:>16} {rest}\n"),
        None => format!("{line}\n"),
    };
    text.lines().map(line).collect()
}

fn script(text: &str) -> Profile {
    read_text(&aligned(text))
}

#[test]
fn every_layout_gives_the_same_stacks() {
    for (case, first, leaf, root) in [
        (
            "the default fields",
            "app 7 1.000001: 1 cycles:",
            ">10 f+0x1 (/app)",
            ">20 main+0x2 (/app)",
        ),
        ("a name alone", "dd", ">10 f", ">20 main"),
        ("a thread id alone", "4242", ">10 f (/app)", ">20 main (/app)"),
        ("an empty first line", "", ">10 f+0x1", ">20 main+0x2"),
        (
            "frames that lost their indent",
            "cc1 7 cycles:",
            "10 f (/app)",
            "20 main (/app)",
        ),
        (
            "frames indented with blanks",
            "app 7 1.000001: cycles:",
            "                10 f",
            "                20 main",
        ),
        (
            "a blank line after every line",
            "app 7 1.000001: 1 cycles:\n",
            ">10 f (/app)\n",
            ">20 main (/app)\n",
        ),
        (
            "a tracepoint's payload",
            "app 7 [000] 1.000001: kmem:kfree: ffff88 x",
            ">10 f (/app)",
            ">20 main (/app)",
        ),
        (
            "a module with parentheses",
            "app 7 1.000001: 1 cycles:",
            ">10 f (/a (v2)/b (deleted))",
            ">20 main (/a)",
        ),
        (
            "a warning among the frames",
            "app 7 1.000001: 1 cycles:",
            ">10 f (/a)\nFailed to open /b",
            ">20 main (/a)",
        ),
    ] {
        let profile = script(&format!("{first}\n{leaf}\n{root}\n\n").repeat(2));
        assert_eq!(folded_lines(&profile), ["main;f 2"], "{case}");
    }
}

#[test]
fn without_call_graphs_each_line_is_a_sample() {
    for first in ["     app 7 1.000001: 1 cycles:", "             app", "  4242", ""] {
        let profile = read_text(&format!("{first}           401073 f+0x1 (/app)\n  f.c:3\n").repeat(3));
        assert_eq!(folded_lines(&profile), ["f 3"], "{first}");
        assert_eq!(profile.frames.values()[0].line, 3);
    }
}

#[test]
fn each_event_is_a_metric_and_a_clock_is_time_only_with_periods() {
    let profile = script(
        "a 7 1.000001: 500 cpu-clock:u:\n>10 f (/a)\n\na 7 1.000002: task-clock:\n>10 f (/a)\n\na 7 1.000004: 3 faults:",
    );
    let metrics = profile.metrics.iter().enumerate();
    let found: Vec<_> = metrics
        .map(|(index, metric)| format!("{} {} {}", metric.name, profile.total(index), metric.unit))
        .collect();
    assert_eq!(
        found,
        [
            "samples 3 count",
            "cpu-clock:u 500 nanoseconds",
            "task-clock 1 count",
            "faults 3 count"
        ]
    );
    assert_eq!(
        (profile.default_metric, profile.header.duration_nanoseconds),
        (1, Some(3000))
    );
}

#[test]
fn a_thread_has_the_last_name_that_it_had() {
    let profile = script("sh 7 1.000001: cycles:\n>10 f (/a)\n\nmake 7 1.000002: cycles:\n>10 f (/a)");
    let labels: Vec<_> = profile
        .contexts
        .values()
        .iter()
        .map(|context| &profile.strings[context.thread])
        .collect();
    assert_eq!(labels, ["", "make (7)"]);
}

#[test]
fn an_inlined_frame_is_in_the_module_of_its_host() {
    for frames in [
        ">10 g (inlined)\n>10 f (/app)",
        ">10 g\n  g.h:2 (inlined)\n>10 f (/app)\n  f.c:5",
    ] {
        let profile = script(&format!("app 7 1.000001: cycles:\n{frames}"));
        let leaf = profile.frames[profile.leaf(profile.samples.ids().next().unwrap())];
        assert_eq!(
            (leaf.inlined, profile.module_path(leaf.function)),
            (true, "/app"),
            "{frames}"
        );
    }
}

#[test]
fn an_unnamed_caller_gets_an_address_only_where_its_meaning_is_certain() {
    let offset = |n| Some(Address::Offset(FileOffset(n)));
    let address = |n| Some(Address::Virtual(VirtualAddress(n)));
    let mapping = "PERF_RECORD_MMAP2 7/7: [0x7f0000001000(0x1000) @ 0x3000 00:00 0 0]: r-xp /app\n";
    for (case, before, leaf, number, expected) in [
        (
            "a small number is an offset",
            "",
            "10 f (/lib)",
            "1139",
            offset(0x1138),
        ),
        (
            "other offsets settle a doubt",
            "",
            "10 f (/lib)",
            "401139",
            offset(0x401138),
        ),
        (
            "other addresses settle it too",
            "",
            "7f0000000010 f (/lib)",
            "401139",
            address(0x401138),
        ),
        (
            "with no proof there is none",
            "",
            "401000 f (/app)",
            "401139",
            None,
        ),
        (
            "a mapping gives the offset",
            mapping,
            "10 f",
            "7f0000001139",
            offset(0x3138),
        ),
        (
            "the entry to the kernel is exact",
            "",
            "ffffffff81000000 k ([kernel.kallsyms])",
            "1139",
            offset(0x1139),
        ),
    ] {
        let profile = script(&format!(
            "{before}app 7 1.000001: cycles:\n>{leaf}\n>{number} [unknown] (/app)"
        ));
        let root = profile.stacks.values()[0].item;
        assert_eq!(profile.name(root), format!("app+0x{number}"), "{case}");
        assert_eq!(
            (profile.frames[root].address, profile.notices.is_empty()),
            (expected, expected.is_some()),
            "{case}"
        );
    }
}

#[test]
fn a_sample_cut_at_either_end_is_left_out_with_a_notice() {
    let sample = aligned("app 7 1.000001: cycles:\n>10 f (/app)\n>20 main (/app)\n\n");
    let tail = read_text(&format!("{sample}{}", &sample[..sample.len() - 10]));
    assert_eq!(
        (folded_lines(&tail), tail.notices[0].details().kind),
        (vec!["main;f 1".into()], Kind::Truncated)
    );
    let head = read_text(&format!("{}{sample}", aligned(">20 main (/app)\n\n")));
    assert_eq!(
        (folded_lines(&head), head.notices.len()),
        (vec!["main;f 1".into()], 1)
    );
}

#[test]
fn text_without_addresses_says_how_to_print_them() {
    let error = try_read("app 7 1.000001: 5 cycles:\n").unwrap_err().to_string();
    assert!(error.contains("-F +ip"), "{error}");
}

#[test]
fn fields_after_the_frames_are_neither_names_nor_frames() {
    for trailing in [
        " insn: 48 01 c2",
        " ilen: 3 insn: 48 01 c2",
        " ABI:2    AX:0xd6c3a    SP:0x7fff1cbd7868 ",
        "               0",
        "       1c0ffee00 4K 2M",
        " N/A",
        " ABI:2    AX:0x38                0 N/A",
        " \t IPC: 0.50 (10/20) ",
        " =>     55d0c0a014b9 g+0x0 (/app)",
    ] {
        for frame in ["f+0x1 (/app)", "f"] {
            let flat = format!("app 7 1.000001: 1 cycles:            401073 {frame}{trailing}\n");
            assert_reads(&flat, flat.repeat(2), &["f 2"], "");
            let graph = aligned(&format!(
                "app 7 1.000001: 1 cycles:\n>10 {frame}\n>20 main\n{trailing}"
            ));
            assert_reads(&graph, graph.repeat(2), &["main;f 2"], "");
        }
    }
}

#[test]
fn a_name_may_look_like_a_trailing_field() {
    for name in ["JS:(a) => b", "JS:f (/srv/a.js) [opt]", "operator=(T const&)"] {
        let line = format!("app 7 1.000001: 1 cycles:            401073 {name} (/tmp/perf-7.map)");
        for text in [format!("{line}\n"), format!("{line} insn: 90\n")] {
            assert_reads(&text, &text, &[&format!("{name} 1")], "");
        }
    }
}

#[test]
fn an_offset_after_the_module_names_and_places_a_frame() {
    let profile = script(
        "app 7 1.000001: cycles:\n>7f0000002043 [unknown] (/app+0x1043)\n>7f000000209e [unknown] (/app+0x109e)",
    );
    assert_eq!(folded_lines(&profile), ["app+0x109e;app+0x1043 1"]);
    let addresses: Vec<_> = profile
        .frames
        .values()
        .iter()
        .map(|frame| frame.address)
        .collect();
    assert_eq!(
        addresses,
        [0x109d, 0x1043].map(|offset| Some(Address::Offset(FileOffset(offset))))
    );
}

#[test]
fn a_deferred_call_chain_is_no_sample() {
    let sample = "app 7 1.000001: 1 cycles:\n>ffffffff81000000 read ([kernel.kallsyms])\n>2b700000002 (cookie) ([unknown])\n\n";
    let rest = "app 7 1.000002: DEFERRED CALLCHAIN [cookie: 2b700000002]\n>10 main (/app)\n\n";
    for (case, text, expected, notice) in [
        (
            "it completes both samples",
            [sample, sample, rest].concat(),
            "main;read 2",
            "",
        ),
        ("it never comes", sample.into(), "read 1", "missing from 1 stack"),
    ] {
        assert_reads(case, aligned(&text), &[expected], notice);
    }
}

#[test]
fn a_time_may_lack_the_leading_zeros_of_its_microseconds() {
    let sample = |time| {
        format!(
            "com.example.app.with.a.long.name\t7 [000] {time}:\t\t5 task-clock:u:\n\t        c0a0150a\tdraw (/a.so)\n\n"
        )
    };
    let profile = read_text(&["7.999999", "8.3", "8.1300"].map(sample).concat());
    assert_eq!(folded_lines(&profile), ["draw 15"]);
    assert_eq!(profile.header.duration_nanoseconds, Some(1_301_000));
}

#[test]
fn the_default_metric_covers_every_kind_of_core() {
    for (case, events, expected, total) in [
        (
            "Intel",
            ["cpu_atom/cycles/P", "cpu_core/cycles/P"],
            "cycles:P",
            10,
        ),
        (
            "as perf 6.6 spells it",
            ["cpu_atom/cycles:Pu/", "cpu_core/cycles:Pu/"],
            "cycles:Pu",
            10,
        ),
        (
            "Arm",
            ["armv8_cortex_a55/cycles/", "armv8_cortex_a76/cycles/"],
            "cycles",
            10,
        ),
        (
            "a run that met one kind",
            ["cpu_core/cycles/P", "cpu_core/cycles/P"],
            "cycles:P",
            10,
        ),
        (
            "two events of one kind",
            ["armv8_pmuv3/cycles/", "armv8_pmuv3/stall/"],
            "armv8_pmuv3/cycles/",
            5,
        ),
    ] {
        let sample = |event| format!("app 7 1.000001: 5 {event}:\n>10 f (/app)\n\n");
        let profile = script(&events.map(sample).concat());
        assert_eq!(profile.metrics[profile.default_metric].name, expected, "{case}");
        assert_eq!(profile.total(profile.default_metric), total, "{case}");
    }
}
