use super::built::{chunk, constant, event, numbers, type_id, utf8};
use crate::base::problem::Kind;
use crate::format::ReadOptions;
use crate::format::testing::{
    all_costs, assert_reads, fixture, leaf_place, sample_of, thread_labels, totals, try_read, try_read_with,
};
use crate::input::Stream;

/// The key of the stack that [`with_stack`] adds. It takes all nine bytes of a number.
const STACK: u64 = u64::MAX - 1;

/// `events`, and after them a stack on line 7 of `a.Shop`'s method whose name is written as `method`.
fn with_stack(events: &[Vec<u8>], method: &[u8]) -> Vec<u8> {
    let constants = [
        constant("jdk.types.StackTrace", STACK, &numbers(&[0, 1, 1, 7])),
        constant("jdk.types.Method", 1, &numbers(&[1, 1])),
        constant("java.lang.Class", 1, &numbers(&[2])),
        constant("jdk.types.Symbol", 1, method),
        constant("jdk.types.Symbol", 2, &utf8("a/Shop")),
    ];
    chunk(&[events, &constants].concat())
}

fn recording(events: &[Vec<u8>]) -> Vec<u8> {
    with_stack(events, &utf8("pay"))
}

fn sample(thread: u64) -> Vec<u8> {
    event("jdk.ExecutionSample", &numbers(&[0, thread, STACK]))
}

/// An event on [`STACK`] whose last field is its cost.
fn costing(name: &str, time: u64, cost: u64) -> Vec<u8> {
    event(name, &numbers(&[time, STACK, cost]))
}

#[test]
fn a_string_has_any_of_its_encodings() {
    let events = [sample(0), constant("java.lang.String", 5, &utf8("größe"))];
    for (case, method, stack) in [
        ("UTF-8", utf8("größe"), "a.Shop.größe 1"),
        ("Latin-1", b"\x05\x05gr\xf6\xdfe".into(), "a.Shop.größe 1"),
        ("UTF-16", numbers(&[4, 2, 0xd83d, 0xdd25]), "a.Shop.🔥 1"),
        ("a key", numbers(&[2, 5]), "a.Shop.größe 1"),
        ("null", numbers(&[0]), "a.Shop.[unknown] 1"),
    ] {
        assert_reads(case, with_stack(&events, &method), &[stack], "");
    }
}

#[test]
fn a_frame_has_its_line_and_a_thread_its_java_id_if_it_has_one() {
    let thread = |key, java_name, java_id| {
        let fields = [utf8("C2"), numbers(&[900]), utf8(java_name), numbers(&[java_id])];
        constant("java.lang.Thread", key, &fields.concat())
    };
    let events = [
        thread(1, "main", 1),
        thread(2, "", 0),
        thread(3, "", 24),
        sample(1),
        sample(2),
        sample(3),
    ];
    let profile = try_read(recording(&events)).unwrap();
    assert_eq!(thread_labels(&profile), ["main (1)", "C2 (900)", "Thread (24)"]);
    assert_eq!(leaf_place(&profile), "a.Shop.pay at a/Shop.java:7 in ");
}

#[test]
fn what_is_left_out_is_said() {
    let whole = recording(&[sample(0)]);
    let sampled = costing("jdk.ObjectAllocationSample", 0, 5);
    let tlab = costing("jdk.ObjectAllocationInNewTLAB", 0, 64);
    let stackless = event("jdk.ExecutionSample", &numbers(&[0, 0, 0]));
    for (case, bytes, stacks, notice) in [
        (
            "constants hold for one chunk",
            [whole.clone(), with_stack(&[sample(0)], &utf8("ship"))].concat(),
            &["a.Shop.pay 1", "a.Shop.ship 1"][..],
            "",
        ),
        (
            "other events are skipped",
            recording(&[event("app.Other", b"\xff\xff"), sample(0)]),
            &["a.Shop.pay 1"],
            "",
        ),
        (
            "a cut chunk",
            [&whole, &whole[..whole.len() - 1]].concat(),
            &["a.Shop.pay 1"],
            "what follows its 1 whole chunk",
        ),
        (
            "no stack",
            recording(&[sample(0), stackless]),
            &["a.Shop.pay 1"],
            "samples leaves out 50.00%",
        ),
        (
            "lost data",
            recording(&[sample(0), event("jdk.DataLoss", &numbers(&[80]))]),
            &["a.Shop.pay 1"],
            "lost 80 bytes",
        ),
        (
            "the older allocations alone",
            recording(&[tlab.clone(), tlab.clone()]),
            &["a.Shop.pay 128"],
            "",
        ),
        (
            "beside the newer",
            recording(&[tlab.clone(), sampled.clone()]),
            &["a.Shop.pay 5"],
            "",
        ),
        (
            "in an earlier chunk",
            [recording(&[tlab]), recording(&[sampled])].concat(),
            &["a.Shop.pay 5"],
            "the older events",
        ),
    ] {
        assert_reads(case, &bytes, stacks, notice);
        // A stream that cannot be read out of order meets the metadata only after the events.
        let mut input = ReadOptions::default().input(Stream::new(&bytes[..], 7), "test", None);
        let streamed = super::read(&mut input).unwrap();
        assert_eq!(
            all_costs(&streamed),
            all_costs(&try_read(&bytes).unwrap()),
            "{case}"
        );
    }
}

#[test]
fn ticks_become_nanoseconds_and_a_wait_is_an_interval() {
    let events = [
        event("jdk.NativeMethodSample", &numbers(&[3, STACK])),
        costing("jdk.ThreadPark", 4, 6),
        costing("jdk.CPUTimeSample", 5, 2),
    ];
    let profile = try_read_with(recording(&events), ReadOptions::default().with_times(true)).unwrap();
    assert_eq!(
        totals(&profile),
        [
            ("native_samples", 1),
            ("cpu", 2_000_000),
            ("park_time", 6_000_000)
        ]
    );
    assert_eq!(profile.default_metric, 1);
    assert_eq!(profile.timeline.bounds().unwrap().length, 7_000_000);
    let start = 0..3_000_000;
    assert_eq!(profile.timeline.total_within(&[start], 2), 2_000_000);
}

#[test]
fn the_period_is_that_of_the_settings_unless_it_changes() {
    let period = |of, value| {
        let fields = [numbers(&[type_id(of)]), utf8("period"), utf8(value)];
        event("jdk.ActiveSetting", &fields.concat())
    };
    let mut events = vec![
        sample(0),
        period("jdk.ExecutionSample", "20 ms"),
        period("app.Other", "1 s"),
    ];
    let profile = try_read(recording(&events)).unwrap();
    assert_eq!(profile.header.period_nanoseconds, Some(20_000_000));
    events.push(period("jdk.ExecutionSample", "10 ms"));
    assert_reads(
        "a change",
        recording(&events),
        &["a.Shop.pay 1"],
        "period of sampling changed",
    );
}

#[test]
fn damage_is_refused_with_its_cause() {
    let whole = recording(&[sample(0)]);
    let changed = |at: usize, bytes: &[u8]| [&whole[..at], bytes, &whole[at + bytes.len()..]].concat();
    let long_name = utf8(&"x".repeat(1 << 20));
    let setting = event("jdk.ActiveSetting", &numbers(&[0, 2, 5, 0]));
    for (bytes, kind, words) in [
        (whole[..30].to_vec(), Kind::Truncated, "truncated"),
        (whole[..100].to_vec(), Kind::Truncated, "truncated"),
        (changed(24, &[0; 8]), Kind::Truncated, "truncated"),
        (changed(4, &[0, 0, 0, 9]), Kind::Invalid, "version 0.9"),
        (changed(56, &[0; 8]), Kind::Invalid, "clock"),
        (
            changed(68, &[0]),
            Kind::Invalid,
            "at byte 68: the recording is damaged",
        ),
        (
            recording(&[event("jdk.ExecutionSample", &[0])]),
            Kind::Invalid,
            "do not fit",
        ),
        (recording(&[]), Kind::NoSamples, "settings=profile"),
        (
            recording(&[constant("app.Endless", 1, &[])]),
            Kind::TooLarge,
            "nesting",
        ),
        (
            recording(&[constant("java.lang.String", 5, &long_name), setting.repeat(200)]),
            Kind::TooLarge,
            "sharing",
        ),
    ] {
        let problem = try_read(bytes).unwrap_err();
        assert_eq!(problem.details().kind, kind, "{problem}");
        assert!(problem.to_string().contains(words), "{problem}");
    }
}

#[test]
fn a_recording_has_the_counts_of_jfr_summary() {
    let profile = try_read(sample_of("jfr")).unwrap();
    assert_eq!(totals(&profile)[..2], [("samples", 61), ("native_samples", 9)]);
    let names: Vec<_> = totals(&profile).into_iter().map(|(name, _)| name).collect();
    assert_eq!(names[2..], ["alloc_space", "lock_time", "park_time"]);
    let mut labels = profile
        .contexts
        .values()
        .iter()
        .flat_map(|context| &context.labels);
    assert!(
        labels.any(|&(key, value)| [&profile.strings[key], &profile.strings[value]] == ["class", "byte[]"])
    );
}

#[test]
fn the_class_of_a_native_frame_of_async_profiler_is_its_module() {
    let file = fixture("jfr/async-profiler.jfr");
    let profile = try_read(file.bytes(0, file.size()).unwrap()).unwrap();
    assert_eq!(profile.total(0), 140);
    assert_eq!(profile.header.period_nanoseconds, Some(5_000_000));
    let module_of = |name| {
        let mut functions = profile.functions.iter();
        let (id, _) = functions
            .find(|(_, function)| &profile.strings[function.name] == name)
            .unwrap();
        profile.module_path(id)
    };
    assert_eq!(module_of("MemAllocator::allocate"), "libjvm.so");
    assert_eq!(module_of("java.util.zip.Deflater.deflateBytesBytes"), "");
}
