//! A file that version 1 of the saved format wrote. Neither it nor these figures may ever change.

use super::*;
use crate::view::tests::{lines, rows};

fn version_1() -> (Engine, Restored) {
    let file = fixture("saved/v1.profscope");
    reopen(&file.bytes(0, file.size()).unwrap())
}

#[test]
fn every_run_has_its_side_and_its_totals() {
    let (engine, _) = version_1();
    let runs = engine.workspace.profiles().map(|(side, path, profile)| {
        let totals = profile.metrics.iter().enumerate().take(2);
        let totals =
            totals.map(|(index, metric)| format!(" {}={}", metric.name, metric.exact(profile.total(index))));
        format!("{side:?} {path}{}", totals.collect::<String>())
    });
    let expected = "\
        Baseline before/run1.prof samples=174 cpu=696000000
        Baseline before/run2.prof samples=184 cpu=736000000
        Baseline before/run3.prof samples=194 cpu=776000000
        Baseline before/run4.prof samples=207 cpu=828000000
        Baseline before/run5.prof samples=193 cpu=772000000
        Baseline planted metric=-2017612633061982208 derived=7
        Candidate after/run1.prof samples=313 cpu=1252000000
        Candidate after/run2.prof samples=323 cpu=1292000000
        Candidate after/run3.prof samples=349 cpu=1396000000
        Candidate after/run4.prof samples=384 cpu=1536000000
        Candidate after/run5.prof samples=332 cpu=1328000000
        Candidate callgrind/sample.out Ir=838579
        Candidate cachegrind/sample.out Ir=838583 I1mr=4
        Candidate pprof/sample.pb.gz samples=51 cpu=510000000
        Candidate branch-trace/sample.txt instructions=9928 branches=1472
        Candidate gperftools-heap/sample.heap inuse_objects=11 inuse_space=11534336
        Candidate speedscope/sample.json seconds=4.35 samples=435
        Candidate wallclock/sample.txt samples=600
        Candidate perf-data/branches.data samples=12 cycles:u=12000";
    assert_eq!(
        runs.collect::<Vec<_>>(),
        expected.lines().map(str::trim).collect::<Vec<_>>()
    );
}

#[test]
fn calls_branches_threads_and_notices_are_there() {
    let (engine, _) = version_1();
    let run = |wanted: &str| {
        engine
            .workspace
            .profiles()
            .find(|(_, path, _)| *path == wanted)
            .unwrap()
            .2
    };
    assert_eq!(
        run("callgrind/sample.out")
            .call_counts
            .values()
            .iter()
            .sum::<u64>(),
        2994
    );
    let trace = &run("branch-trace/sample.txt").trace;
    let branches = trace.branches.total().unwrap();
    let ranges = trace.ranges.total().unwrap();
    assert_eq!(
        (
            branches.count,
            branches.mispredicted,
            branches.cycles,
            ranges.count
        ),
        (1472, 392, 10260, 1426)
    );
    assert_eq!(run("wallclock/sample.txt").contexts.len(), 5);
    assert_eq!(run("perf-data/branches.data").notices.len(), 2);
}

#[test]
fn it_opens_with_its_filters_its_view_and_its_sources() {
    let (mut engine, restored) = version_1();
    let mut expected = super::saving::busy_state(&mut engine);
    expected.options.pairing.merge_lines = Some(false);
    assert_eq!(restored, expected);
    let hottest = lines(&rows(&mut engine, &restored.options)).remove(0);
    assert!(
        hottest.starts_with("textkit::same_key(") && hottest.contains(" 104>722 "),
        "{hottest}"
    );
    let by_line = engine
        .functions(&restored.options, &table(Grouping::Line))
        .unwrap()
        .rows;
    assert!(
        lines(&by_line)[0].contains(" textkit.cc:19 67>499 "),
        "{:?}",
        by_line[0]
    );
}
