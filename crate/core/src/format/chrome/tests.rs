use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::base::problem::Kind;
use crate::format::ReadOptions;
use crate::format::testing::{
    assert_reads, fixture, folded_lines, leaf_place, read_text, sample_of, thread_labels, totals, try_read,
    try_read_with,
};
use crate::profile::Profile;

/// A list of events, each written as `KIND NAME TS`, and then a `dur` or members with `'` for `"`.
fn trace(events: &str) -> String {
    let event = |text: &str| {
        let words: Vec<_> = text.trim().splitn(4, ' ').collect();
        let rest = match words.get(3) {
            Some(members) if members.starts_with('\'') => format!(",{members}"),
            Some(duration) => format!(",'dur':{duration}"),
            None => String::new(),
        };
        format!(
            "{{'ph':'{}','name':'{}','ts':{}{rest}}}",
            words[0], words[1], words[2]
        )
    };
    let events: Vec<_> = events.split(';').map(event).collect();
    format!("[{}]", events.join(",")).replace('\'', "\"")
}

fn timed(text: impl AsRef<[u8]>) -> Profile {
    try_read_with(text, ReadOptions::default().with_times(true)).unwrap()
}

#[test]
fn time_goes_to_the_slices_that_are_open() {
    for (case, events, stacks, notice) in [
        (
            "a child may come first",
            "X b 2 3; X a 0 9",
            &["a 6000", "a;b 3000"][..],
            "",
        ),
        (
            "the longer is the outer",
            "X b 0 3; B a 0; E - 4",
            &["a 1000", "a;b 3000"],
            "",
        ),
        (
            "of equal ones the first is",
            "X a 0 1; X b 0 1",
            &["a;b 1000"],
            "",
        ),
        (
            "order tells on one time",
            "B a 0; B b 0; E b 1; E a 1; B c 1; E c 3",
            &["a;b 1000", "c 2000"],
            "",
        ),
        ("an end may come first", "E - 5; B a 3", &["a 2000"], ""),
        ("a pause is idle", "X a 0 1; i mark 4; X a 8 1", &["a 2000"], ""),
        ("times may be negative", "X a -5 7", &["a 7000"], ""),
        (
            "times keep their digits",
            "B a 1798221117567923.001; E a '1798221117567923.0039'",
            &["a 3"],
            "",
        ),
        (
            "threads are apart",
            "X a 0 4,'pid':1,'tid':1; X b 1 1,'pid':2,'tid':1",
            &["a 4000", "b 1000"],
            "",
        ),
        (
            "an open slice lasts",
            "B a 0; X b 1 2; i mark 9",
            &["a 1000", "a;b 2000"],
            "1 slice with no end",
        ),
        (
            "a stray end is left out",
            "X a 0 1; E b 5",
            &["a 1000"],
            "1 slice with no beginning",
        ),
        (
            "crossing slices keep their lengths",
            "X a 0 5; X b 3 5; X c 4 2",
            &["a 3000", "a;b 1000", "a;b;c 1000", "b 2000", "b;c 1000"],
            "overlap",
        ),
        (
            "a slice needs a length",
            "X a 0 1; X b 0; X c 0 -1",
            &["a 1000"],
            "left out 2 events",
        ),
        (
            "only a detail splits a frame",
            "X a 0 1,'args':{'detail':'b.h'}; X a 1 1,'args':{'detail':7,'data':{'lines':['x']}}",
            &["a 1000", "a: b.h 1000"],
            "",
        ),
        (
            "an async end closes its namesake",
            "b a 0 'id':1; b b 1 'id':1; e a 2 'id':1; e b 3 'id':1",
            &["a 1000", "a;b 1000", "b 1000"],
            "",
        ),
        (
            "async tracks run side by side",
            "b a 0 'id2':{'local':1}; b a 0 'id2':{'local':2}; e a 2 'id2':{'local':1}",
            &["a 4000"],
            "",
        ),
    ] {
        assert_reads(case, trace(events), stacks, notice);
    }
}

#[test]
fn a_list_may_be_left_open_and_an_object_may_not() {
    let list = trace("X a 0 1; X b 1 1");
    let open = list.trim_end_matches(']');
    let both = &["a 1000", "b 1000"][..];
    for (case, text, stacks, notice) in [
        ("no bracket", open.to_owned(), both, ""),
        ("a last comma", format!("{open},\n"), both, ""),
        ("a comma before the bracket", format!("{open},\n]"), both, ""),
        ("an empty last event", format!("{open},{{}}]"), both, ""),
        ("a cut event", format!("{open},{{\"name\":\"c"), both, "truncated"),
        ("joined lists", list.repeat(2), &["a 2000", "b 2000"], ""),
        (
            "LLVM writes a parent last",
            format!(
                r#"{{"traceEvents":{},"beginningOfTime":1}}"#,
                trace("X a 0 1; X b 0 1")
            ),
            &["b;a 1000"],
            "",
        ),
    ] {
        assert_reads(case, text, stacks, notice);
    }
    for (text, kind, words) in [
        (format!(r#"{{"traceEvents":{open}"#), Kind::Truncated, "truncated"),
        (trace("i a 0; C b 1"), Kind::NoSamples, "Only slices"),
        (trace("X a 1e30 1"), Kind::Invalid, "microseconds"),
        (r#"[{"ph":7.2,"ts":1}]"#.into(), Kind::Unknown, "not a profile"),
    ] {
        let problem = try_read(text).unwrap_err();
        assert_eq!(problem.details().kind, kind, "{problem}");
        assert!(problem.to_string().contains(words), "{problem}");
    }
}

#[test]
fn a_thread_has_its_last_name_or_that_of_its_process() {
    let profile = read_text(&trace(
        "X a 0 1,'pid':1,'tid':1; X a 0 1,'pid':1,'tid':2; X a 0 1,'pid':'GPU','tid':'stream 7';
        M thread_name 0 'pid':1,'tid':1,'args':{'name':'old'}; M process_name 0 'pid':1,'args':{'name':'app'};
        M thread_name 0 'pid':1,'tid':'1','args':{'name':'main'}",
    ));
    assert_eq!(
        thread_labels(&profile),
        ["main (1)", "app (2)", "Thread (stream 7)"]
    );
    let process = |context: usize| &profile.strings[profile.contexts.values()[context].labels[0].1];
    assert_eq!([process(1), process(3)], ["app (1)", "Process (GPU)"]);
}

#[test]
fn an_async_span_does_not_move_the_bounds() {
    let profile = timed(trace("b a 0; X b 10 0; X b 12 8; e a 23"));
    assert_eq!(totals(&profile), [("wall", 8000), ("async", 23_000)]);
    assert_eq!(profile.timeline.bounds().unwrap().length, 10_000);
    let within = |range| profile.timeline.total_within(&[range], 1);
    assert_eq!([within(0..4000), within(4000..u64::MAX)], [4000, 9000]);
}

const NODES: &str = "'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}},
    {'id':2,'parent':1,'callFrame':{'functionName':'f','url':'a.js','lineNumber':4}}]";

#[test]
fn chunks_continue_their_profile() {
    let profile = timed(trace(&format!(
        "P ProfileChunk 30 'id':1,'tid':9,'args':{{'data':{{'timeDeltas':[-2,7],'cpuProfile':{{'samples':[3,1],
            'nodes':[{{'id':3,'parent':2,'callFrame':{{'functionName':'g'}}}}]}}}}}};
        P ProfileChunk 20 'id':1,'tid':9,'args':{{'data':{{'cpuProfile':{{{NODES},'samples':[2]}},
            'lines':[8],'timeDeltas':[5]}}}};
        P Profile 10 'id':1,'tid':4,'args':{{'data':{{'startTime':10}}}}"
    )));
    assert_eq!(folded_lines(&profile), ["f 1", "f;g 1"]);
    assert_eq!(totals(&profile), [("samples", 2), ("time", 5000)]);
    assert_eq!(thread_labels(&profile), ["Thread (4)"]);
    assert_eq!(leaf_place(&profile), "f at a.js:8 in ");
    // The samples are at 15, 13 and 20.
    assert_eq!(profile.timeline.bounds().unwrap().length, 7000);
}

#[test]
fn samples_come_in_other_forms_too() {
    let data = |samples| format!("'args':{{'data':{{'cpuProfile':{{{NODES},{samples}}}}}}}");
    let whole = data("'samples':[2,2],'timeDeltas':[1,1]");
    let listed = "{'traceEvents':[],'samples':[{'ts':'5','sf':2},{'ts':6,'sf':'2'}],
        'stackFrames':{'2':{'name':'g','parent':'top'},'top':{'name':'f'}}}";
    for (case, text, stack, notice) in [
        (
            "a whole profile",
            trace(&format!("I CpuProfile 0 {whole}")),
            "f 2",
            "",
        ),
        (
            "a list beside the events",
            listed.replace('\'', "\""),
            "f;g 2",
            "",
        ),
        (
            "an id that is used again",
            trace(&format!(
                "P Profile 9; P Profile 0; P ProfileChunk 1 {whole}; P ProfileChunk 9 {whole}"
            )),
            "f 4",
            "",
        ),
        (
            "two profilers at once",
            trace(&format!("I CpuProfile 0 {whole}; I CpuProfile 0 {whole}")),
            "f 4",
            "two CPU profiles",
        ),
        (
            "no deltas",
            trace(&format!("I CpuProfile 0 {}", data("'samples':[2]"))),
            "f 1",
            "time is left out",
        ),
        (
            "a lost beginning",
            trace(&format!("X a 0 1; P ProfileChunk 1 {whole}")),
            "a 1000",
            "the event that begins it is missing",
        ),
        (
            "a lost node",
            trace(&format!("X a 0 1; I CpuProfile 0 {}", data("'samples':[5]"))),
            "a 1000",
            "node 5 is used but not defined",
        ),
    ] {
        assert_reads(case, text, &[stack], notice);
    }
}

#[test]
fn a_compilation_has_the_sums_that_clang_wrote() {
    // They are the file's `Total ExecuteCompiler` and `Total Source`.
    let profile = try_read(sample_of("chrome")).unwrap();
    assert_eq!(totals(&profile), [("wall", 144_199_000), ("async", 112_988_000)]);
    assert_eq!(thread_labels(&profile), ["clang++-22 (1687)"]);
}

#[test]
fn a_worker_has_its_own_samples() {
    let file = fixture("chrome/devtools.json.gz");
    let profile = try_read(file.bytes(0, file.size()).unwrap()).unwrap();
    let names: Vec<_> = totals(&profile).into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["samples", "time", "wall", "async"]);
    let in_worker = profile.samples.iter().filter(|&(id, sample)| {
        let thread = &profile.strings[profile.contexts[sample.context].thread];
        thread.starts_with("DedicatedWorker thread") && profile.name(profile.leaf(id)) == "isPrime"
    });
    assert_eq!(
        in_worker.map(|(id, _)| profile.costs.get(id, 0)).sum::<i64>(),
        488
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_moment_goes_to_the_slices_that_hold_it(
        slices in prop::collection::vec(("[a-d]", 0..30i64, 1..20i64), 1..12),
    ) {
        let events: Vec<_> = slices.iter().map(|(name, start, length)| format!("X {name} {start} {length}")).collect();
        let mut sorted = slices.clone();
        sorted.sort_by_key(|&(_, start, length)| (start, -length));
        let mut expected = BTreeMap::<String, i64>::new();
        for moment in 0..50 {
            let open = sorted.iter().filter(|&(_, start, length)| (*start..start + length).contains(&moment));
            let names: Vec<_> = open.map(|(name, ..)| name.as_str()).collect();
            *expected.entry(names.join(";")).or_default() += 1000;
        }
        expected.remove("");
        let expected: Vec<_> = expected.iter().map(|(stack, cost)| format!("{stack} {cost}")).collect();
        prop_assert_eq!(folded_lines(&read_text(&trace(&events.join(";")))), expected);
    }
}
