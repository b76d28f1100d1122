//! What is said of recordings that mislead, and how their metrics are found.

use super::*;
use crate::format::built_recording::*;

const PROGRAM: u64 = 0x1000;
const LIBC: u64 = 0x7000;
const LOADER: u64 = 0x9000;
const JUNK: u64 = 0xdddd_dddd;
const SOUND: &[u64] = &[PROGRAM, PROGRAM + 8, LIBC + 8];

/// perf.data with these stacks of the program, each leaf first, and the same as the text of `perf script`.
fn both_forms(stacks: &[&[u64]]) -> [Vec<u8>; 2] {
    let modules = [
        (PROGRAM, "/bin/app"),
        (LIBC, "/lib/libc.so.6"),
        (LOADER, "/lib/ld-linux.so.2"),
    ];
    let mut records = vec![attr(0, has::CALLCHAIN, 1)];
    records.extend(modules.map(|(start, path)| mapping_at(start, 0, path)));
    let mut text = String::new();
    for stack in stacks {
        records.push(chained(1, stack[0], &[&[USER_MARK], *stack].concat(), &[]));
        text += "app 7 1.000001: 1 cpu-clock:\n";
        for address in *stack {
            let module = modules.iter().find(|(start, _)| address & !0xfff == *start);
            text += &format!(
                "\t{address:16x} [unknown] ({})\n",
                module.map_or("[unknown]", |(_, path)| *path)
            );
        }
        text += "\n";
    }
    [piped(&records), text.into()]
}

fn opened(bytes: &[u8]) -> Engine {
    let mut engine = Engine::default();
    add(&mut engine, Side::Candidate, File::in_memory("run", bytes));
    engine
}

fn in_metric(name: &str) -> AnalysisOptions {
    AnalysisOptions {
        metric: Some(name.into()),
        ..AnalysisOptions::default()
    }
}

/// Checks that the one warning about the recordings has the words `expected`, or that there is none.
fn assert_warns(case: &str, engine: &mut Engine, options: &AnalysisOptions, expected: &str) {
    let found: Vec<_> = engine
        .recording_warnings(options)
        .into_iter()
        .map(|it| it.text)
        .collect();
    assert_eq!(
        found.len(),
        usize::from(!expected.is_empty()),
        "{case}: {found:?}"
    );
    assert!(found.concat().contains(expected), "{case}: {found:?}");
    let in_summary = engine.summary(options).unwrap().warnings;
    assert!(
        found
            .iter()
            .all(|text| in_summary.iter().any(|it| it.text == *text)),
        "{case}"
    );
}

#[test]
fn stacks_that_are_broken_or_cut_are_told_from_sound_ones() {
    let broken = "At least 50% of the stacks break off";
    let looping = [vec![PROGRAM], vec![JUNK; 126]].concat();
    for (case, stack, expected) in [
        ("a stack ends in the C library", SOUND, ""),
        ("junk follows the C library", &[PROGRAM, LIBC + 8, JUNK], ""),
        ("the loader starts the program", &[LOADER], ""),
        ("no mapping is known", &[JUNK, JUNK], ""),
        ("a leaf has no caller", &[PROGRAM], broken),
        ("its caller is junk", &[PROGRAM, JUNK], broken),
        ("one caller is luck", &[PROGRAM, PROGRAM + 8, JUNK], broken),
        ("junk goes on to the limit", &looping, broken),
        ("a stack is nearly at the limit", &[PROGRAM + 8; 126], ""),
        (
            "it is at the limit",
            &[PROGRAM + 8; 127],
            "50% of the stacks were cut at the profiler's depth limit of 127",
        ),
        ("the limit was raised", &[PROGRAM + 8; 128], ""),
    ] {
        for bytes in both_forms(&[SOUND, stack].repeat(5)) {
            assert_warns(case, &mut opened(&bytes), &AnalysisOptions::default(), expected);
        }
    }
}

#[test]
fn a_few_broken_stacks_raise_no_alarm() {
    for (case, sound, broken) in [("a short run", 4, 4), ("a long one", 100, 10)] {
        let stacks = [vec![SOUND; sound], vec![&[PROGRAM][..]; broken]].concat();
        for bytes in both_forms(&stacks) {
            assert_warns(case, &mut opened(&bytes), &AnalysisOptions::default(), "");
        }
    }
}

#[test]
fn other_limits_of_depth_are_known_too() {
    let event = Event {
        fields: has::CALLCHAIN,
        max_stack: 2,
        ..Event::default()
    };
    let stated = piped(&[event.record(), chained(1, 0x10, &[USER_MARK, 0x10, 0x20], &[])]);
    let frames: String = (0..256)
        .map(|number| format!("#{number} 0x0000000000001000 f\n"))
        .collect();
    let goroutine = |depth| {
        let frames = "#\t0x10\tmain.f+0x1\ta.go:3\n".repeat(depth);
        format!("goroutine profile: total 1\n1 @ 0x11\n{frames}\n").into()
    };
    let v8 = |depth: usize| {
        let node = |id| {
            let children = if id < depth { vec![id + 1] } else { vec![] };
            format!(r#"{{"id":{id},"callFrame":{{"functionName":"f"}},"children":{children:?}}}"#)
        };
        let nodes: Vec<_> = (1..=depth).map(node).collect();
        format!(r#"{{"nodes":[{}],"samples":[{depth}]}}"#, nodes.join(",")).into()
    };
    let gperftools = |depth: u64| {
        let words = [0, 3, 0, 1000, 0, 1, depth]
            .into_iter()
            .chain(1..=depth)
            .chain([0, 1, 0]);
        words.flat_map(u64::to_le_bytes).collect()
    };
    let gdb = "#0  f () at a.c:1\n#1  0x00001000 in g () at a.c:2\n(More stack frames follow...)\n";
    for (case, bytes, expected) in [
        ("an event states its own", stated, "limit of 2 frames"),
        (
            "eu-stack has a default",
            format!("TID 9:\n{frames}").into(),
            "limit of 256 frames",
        ),
        ("gdb says where it stops", gdb.into(), "limit of 2 frames"),
        ("Go has cut a stack", goroutine(32), "limit of 32 frames"),
        ("a later Go has not", goroutine(33), ""),
        ("a later Go has", goroutine(128), "limit of 128 frames"),
        ("V8 has cut a stack", v8(255), "limit of 255 frames"),
        ("V8 has not", v8(250), ""),
        (
            "gperftools has cut a stack",
            gperftools(254),
            "limit of 254 frames",
        ),
        ("gperftools has not", gperftools(250), ""),
    ] {
        assert_warns(case, &mut opened(&bytes), &AnalysisOptions::default(), expected);
    }
}

fn with_events(events: &[&str]) -> String {
    let sample = |event| format!("app 7 1.000001: 5 {event}:            401000 f (/app)\n");
    events.iter().map(sample).collect()
}

#[test]
fn lost_samples_are_counted_for_each_side() {
    let whole = with_events(&["cycles"]);
    let holed = format!("{whole}app 7 1.000002: PERF_RECORD_LOST lost 3\n");
    for (case, baseline, candidate, expected) in [
        (
            "one run",
            vec![],
            vec![&holed],
            "3 samples were lost while recording (75% of all)",
        ),
        ("among others", vec![], vec![&holed, &whole], "(60% of all)"),
        (
            "in a comparison",
            vec![&holed],
            vec![&whole],
            "Baseline: 3 samples were lost",
        ),
    ] {
        assert_warns(
            case,
            &mut comparing(&baseline, &candidate),
            &AnalysisOptions::default(),
            expected,
        );
    }
}

#[test]
fn samples_of_unlike_events_do_not_add_up() {
    for (case, events, metric, expected) in [
        (
            "two events",
            ["cycles:u", "faults/period=3/"],
            "samples",
            "unlike events (cycles, faults)",
        ),
        (
            "one of them is shown",
            ["cycles:u", "faults/period=3/"],
            "cycles:u",
            "",
        ),
        (
            "two kinds of core",
            ["cpu_atom/cycles/P", "cpu_core/cycles/P"],
            "samples",
            "",
        ),
        (
            "two tracepoints",
            ["sched:sched_switch", "sched:sched_waking"],
            "samples",
            "unlike events",
        ),
    ] {
        assert_warns(
            case,
            &mut viewing(&with_events(&events)),
            &in_metric(metric),
            expected,
        );
    }
}

#[test]
fn a_warning_survives_saving_and_hiding() {
    let [bytes, _] = both_forms(&[&[PROGRAM][..]; 5]);
    for hide_names in [false, true] {
        let query = ExportQuery {
            to: "profscope".into(),
            hide_names,
            ..ExportQuery::default()
        };
        let options = AnalysisOptions::default();
        let mut saved = Vec::new();
        opened(&bytes).export(&options, &query, &mut saved).unwrap();
        assert_warns("saved", &mut opened(&saved), &options, "without frame pointers");
    }
}

#[test]
fn a_metric_is_found_without_its_terms_and_modifiers() {
    let mut engine = viewing(&with_events(&[
        "context-switches/period=1/",
        "cycles:u",
        "cycles:k",
        "faults",
        "faults:u",
    ]));
    for (name, expected) in [
        ("context-switches", Some("context-switches/period=1/")),
        ("faults", Some("faults")),
        ("cycles", None),
        ("context", None),
    ] {
        let found = engine
            .summary(&in_metric(name))
            .ok()
            .map(|summary| summary.metric);
        assert_eq!(found.as_deref(), expected, "{name}");
    }
}
