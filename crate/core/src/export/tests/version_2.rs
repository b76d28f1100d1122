//! A file that version 2 of the saved format wrote. Neither it nor these figures may ever change.
//!
//! Its comparison was saved with what a filter dropped left out, and with no sources.

use super::*;
use crate::view::tests::lines;

fn version_2() -> (Engine, Restored) {
    let file = fixture("saved/v2.profscope");
    reopen(&file.bytes(0, file.size()).unwrap())
}

#[test]
fn every_run_has_its_side_its_total_and_its_count_of_samples() {
    let (engine, _) = version_2();
    let runs = engine.workspace.profiles().map(|(side, path, profile)| {
        format!(
            "{side:?} {path} {} {}",
            profile.total(0),
            profile.header.quality.samples
        )
    });
    let expected = "\
        Baseline before/run1.prof 133 174
        Baseline before/run2.prof 153 184
        Baseline before/run3.prof 155 194
        Baseline before/run4.prof 172 207
        Baseline before/run5.prof 155 193
        Candidate after/run1.prof 273 313
        Candidate after/run2.prof 282 323
        Candidate after/run3.prof 303 349
        Candidate after/run4.prof 334 384
        Candidate after/run5.prof 294 332
        Candidate callgrind/sample.out 838579 0
        Candidate cpuprofile/sample.cpuprofile 245 245
        Candidate perf-data/sample.data 154 154
        Candidate levels.out 45 0
        Candidate generic.prof 2 2";
    assert_eq!(
        runs.collect::<Vec<_>>(),
        expected.lines().map(str::trim).collect::<Vec<_>>()
    );
}

#[test]
fn functions_have_their_levels_starts_and_type_arguments() {
    let (engine, _) = version_2();
    let mut found = Vec::new();
    for (.., profile) in engine.workspace.profiles() {
        for function in profile.functions.values() {
            let [name, arguments] = [function.name, function.type_arguments].map(|id| &profile.strings[id]);
            let start = function.start;
            found.push(format!(
                "{name}{arguments} {} {}:{}",
                function.recursion_level, start.line, start.column
            ));
        }
    }
    for expected in [
        "fib'2 2 0:0",
        "executeUserEntryPoint 1 155:31",
        "generic::count<u64> 1 0:0",
    ] {
        assert!(found.iter().any(|function| function == expected), "{expected}");
    }
}

#[test]
fn it_opens_with_its_filters_its_view_and_its_paired_lines() {
    let (mut engine, restored) = version_2();
    assert_eq!(restored, super::saving::full_state(&mut engine));
    let summary = engine.summary(&restored.options).unwrap();
    assert_eq!(summary.headline, "154 → 297 samples per run (+93%)");
    assert_eq!(summary.showing.unwrap(), "showing 81% → 87% of total");
    assert_eq!(summary.chips[0], "collapse: textkit.cc:5");
    let by_line = lines(
        &engine
            .functions(&restored.options, &table(Grouping::Line))
            .unwrap()
            .rows,
    );
    assert!(
        by_line
            .iter()
            .any(|row| row.starts_with("textkit::same_key textkit.cc:19 13.4>46.8 ")),
        "{by_line:?}"
    );
}

#[test]
fn it_opens_with_its_times_its_waits_and_its_ranges() {
    let file = fixture("saved/v2-time.profscope");
    let (mut engine, Restored { mut options, .. }) = reopen(&file.bytes(0, file.size()).unwrap());
    let summary = engine.summary(&options).unwrap();
    assert_eq!(summary.time_chip.unwrap(), "time: 0.1 to 0.25 s (150 ms)");
    assert_eq!(summary.base_time_chip.unwrap(), "baseline: the rest");
    assert_eq!(summary.total.value.exact.to_string(), "150000000");
    options.samples = SampleOptions::default();
    let summary = engine.summary(&options).unwrap();
    assert_eq!(summary.total.value.exact.to_string(), "2560975497");
}

#[test]
fn a_report_keeps_its_cover_its_excerpts_and_its_code() {
    let file = fixture("saved/v2-report.profscope");
    let (mut engine, Restored { options, .. }) = reopen(&file.bytes(0, file.size()).unwrap());
    let cover = engine.workspace.cover();
    assert_eq!(
        [cover.title, cover.note, cover.baseline_name, cover.candidate_name],
        ["Slow keys", "One run a side", "v1", "v2"]
    );

    let function = engine.find(&options, "same_key").unwrap().remove(0);
    let query = SourceQuery {
        function: function.clone(),
        file: None,
        row: None,
    };
    let listing = engine.source(&options, &query).unwrap().listings.remove(0);
    let hottest = listing.rows[listing.hottest as usize].line.as_ref().unwrap();
    assert!(listing.aligned && hottest.text.contains("fold_case(a[i])"));

    let assembly = engine
        .assembly(&options, &AssemblyQuery { function, side: None })
        .unwrap();
    let row = assembly.routines[0]
        .rows
        .iter()
        .find(|row| row.address == "0x13dd")
        .unwrap();
    let own = &row.own.as_ref().unwrap().value.text;
    assert_eq!(
        (&*row.text, row.place.as_deref(), &**own),
        ("cmp %rsi, %rcx", Some("textkit.cc:10"), "21")
    );
}

#[test]
fn a_heap_keeps_its_snapshots_and_its_clock() {
    let file = fixture("saved/v2-heap.profscope");
    let (mut engine, Restored { mut options, .. }) = reopen(&file.bytes(0, file.size()).unwrap());
    assert_eq!(
        engine.summary(&options).unwrap().total.value.exact.to_string(),
        "1000000"
    );
    options.samples.time = Some("0..450k".parse().unwrap());
    let summary = engine.summary(&options).unwrap();
    assert_eq!(summary.total.value.exact.to_string(), "330000");
    assert!(summary.time_chip.unwrap().contains("450 k instructions"));
}

#[test]
fn counted_calls_keep_the_totals_that_their_file_stated() {
    let file = fixture("saved/v2-calls.profscope");
    let (mut engine, Restored { options, .. }) = reopen(&file.bytes(0, file.size()).unwrap());
    let rows = lines(
        &engine
            .functions(&options, &table(Grouping::Function))
            .unwrap()
            .rows,
    );
    assert!(rows.contains(&"main 0.000103733/0.023731891".into()), "{rows:?}");
}
