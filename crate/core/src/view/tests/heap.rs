//! The heap over time. In `batch.c` it grows to 400,000 bytes, has 600,000 more for a while, and shrinks again.

use super::time::in_range;
use super::*;
use crate::format::testing::fixture;

/// What the C++ library holds in a recording of heaptrack's.
const LIBRARY: i64 = 72_704;

/// The program as heaptrack or Massif recorded it.
pub fn batch(format: &str) -> Engine {
    let mut engine = Engine::default();
    let path = if format == "massif" {
        "massif/sample.out"
    } else {
        "heaptrack/sample.txt"
    };
    add(&mut engine, Side::Candidate, fixture(path));
    engine
}

/// Options for the default metric in a range.
pub fn heap_in(range: &str, base: &str) -> AnalysisOptions {
    AnalysisOptions {
        metric: None,
        ..in_range(range, base)
    }
}

fn steps(buckets: u32) -> TimelineQuery {
    TimelineQuery {
        buckets,
        exact: true,
        ..TimelineQuery::default()
    }
}

fn number(cost: &CostText) -> i64 {
    cost.exact.to_string().parse().unwrap()
}

#[test]
fn a_step_has_its_highest_level_however_long_it_is() {
    for (format, peak, mark) in [
        ("heaptrack", 1_000_000 + LIBRARY, "peak: 1.02 MiB at about 0.1 s"),
        ("massif", 1_000_000, "peak: 977 KiB at 1.122 M instructions"),
    ] {
        for buckets in [1, 7, 1_000] {
            let timeline = batch(format)
                .timeline(&AnalysisOptions::default(), &steps(buckets))
                .unwrap();
            let [heap] = &timeline.heaps[..] else {
                panic!("{format} has one heap")
            };
            assert_eq!(heap.levels.iter().map(number).max(), Some(peak), "{format}");
            assert_eq!(heap.marks.iter().map(|it| &it.text).collect::<Vec<_>>(), [mark]);
            assert_eq!(timeline.rows, []);
        }
    }
}

#[test]
fn a_range_is_its_fullest_moment_and_no_sum() {
    let mut engine = batch("heaptrack");
    for (range, expected) in [
        ("0..", 1_000_000),
        ("0.15..0.151", 1_000_000),
        ("0.22..", 390_000),
    ] {
        let summary = engine.summary(&heap_in(range, "")).unwrap();
        assert_eq!(number(&summary.total.value), expected + LIBRARY, "{range}");
        assert!(summary.warnings[0].text.contains("its fullest moment"), "{range}");
    }
}

#[test]
fn two_ranges_of_a_heap_are_not_scaled_by_their_lengths() {
    let summary = batch("heaptrack")
        .summary(&heap_in("0.15..0.16", "0.22.."))
        .unwrap();
    assert_eq!(number(&summary.total.comparison.unwrap().change), 610_000);
}

#[test]
fn allocations_do_add_up_over_ranges() {
    let mut engine = batch("heaptrack");
    let mut objects = |range| {
        let options = AnalysisOptions {
            metric: Some("alloc_objects".into()),
            ..heap_in(range, "")
        };
        number(&engine.summary(&options).unwrap().total.value)
    };
    assert_eq!([objects("..0.15"), objects("0.15..")], [42, 44]);
}

#[test]
fn a_range_without_stacks_is_not_shown_as_an_empty_heap() {
    let mut engine = batch("massif");
    let problem = engine
        .summary(&heap_in("600k..700k", ""))
        .unwrap_err()
        .to_string();
    assert!(problem.contains("no snapshot with stacks"), "{problem}");
}

#[test]
fn seconds_are_refused_on_a_clock_that_counts_instructions() {
    for range in ["2..3", "0..400000"] {
        let problem = batch("massif")
            .summary(&heap_in(range, ""))
            .unwrap_err()
            .to_string();
        assert!(problem.contains("lasts only 1.14 M instructions"), "{problem}");
    }
}

#[test]
fn the_selected_function_is_lit_where_it_holds_memory() {
    let mut engine = batch("heaptrack");
    let query = TimelineQuery {
        selected: Some(key(&mut engine, "sort")),
        ..steps(9)
    };
    let heap = engine
        .timeline(&AnalysisOptions::default(), &query)
        .unwrap()
        .heaps
        .remove(0);
    assert_eq!(heap.lit, [0, 0, 143, 143, 143, 0, 0, 0, 0]);
}

#[test]
fn a_moment_names_the_stack_that_holds_most_and_the_range_that_shows_it() {
    let mut engine = batch("heaptrack");
    let query = MomentQuery {
        tracks: Vec::new(),
        heap: Some(0),
        time: 150_000_000,
        reach: 1,
    };
    let moment = engine.moment(&AnalysisOptions::default(), &query).unwrap();
    assert_eq!(moment.stack[..3], ["filled", "sort", "main"]);
    let summary = engine
        .summary(&heap_in(&moment.range.unwrap().to_string(), ""))
        .unwrap();
    assert_eq!(Some(summary.headline), moment.size);
}

#[test]
fn peaks_are_never_added_up_without_a_notice() {
    let mut engine = Engine::default();
    for path in ["dhat/sample.json", "heaptrack/sample.txt"] {
        add(&mut engine, Side::Candidate, fixture(path));
    }
    for (metric, warns) in [
        ("peak_space", true),
        ("leaked_space", true),
        ("alloc_space", false),
    ] {
        let options = AnalysisOptions {
            metric: Some(metric.into()),
            ..AnalysisOptions::default()
        };
        let warnings = engine.recording_warnings(&options);
        assert_eq!(
            warnings.iter().any(|it| it.text.contains("never in use at once")),
            warns,
            "{metric}"
        );
    }
    let mut sum = Merge::new(&[]).unwrap();
    for run in engine.workspace.ticked_runs() {
        sum.add(run.side, &run.path, run.profile).unwrap();
    }
    let notices: String = sum
        .finish()
        .unwrap()
        .notices
        .iter()
        .map(ToString::to_string)
        .collect();
    assert!(
        notices.contains("never in use at once: peak_space, leaked_space"),
        "{notices}"
    );
}

#[test]
fn means_of_peaks_need_no_notice_until_they_are_written_as_sums() {
    let mut engine = Engine::default();
    for side in [Side::Baseline, Side::Candidate, Side::Candidate] {
        add(&mut engine, side, fixture("massif/sample.out"));
    }
    let warns = |text: &str| text.contains("never in use at once");
    for (scale, expected) in [(Scale::PerRun, false), (Scale::Share, false), (Scale::Sum, true)] {
        let options = AnalysisOptions {
            scale,
            ..AnalysisOptions::default()
        };
        for warnings in [
            engine.recording_warnings(&options),
            engine.summary(&options).unwrap().warnings,
        ] {
            assert_eq!(warnings.iter().any(|it| warns(&it.text)), expected, "{scale:?}");
        }
    }
    let query = ExportQuery {
        to: "pprof".into(),
        ..ExportQuery::default()
    };
    let notices = engine
        .export(&AnalysisOptions::default(), &query, &mut Vec::new())
        .unwrap()
        .notices;
    assert!(notices.iter().any(|notice| warns(&notice.what)), "{notices:?}");
}

#[test]
fn runs_whose_clocks_differ_have_no_timeline() {
    let mut engine = batch("massif");
    add(&mut engine, Side::Baseline, fixture("heaptrack/sample.txt"));
    assert_eq!(engine.summary(&AnalysisOptions::default()).unwrap().time, None);
    let problem = engine.summary(&heap_in("0..1ms", "")).unwrap_err().to_string();
    assert!(
        problem.contains("instructions") && problem.contains("nanoseconds"),
        "{problem}"
    );
}
