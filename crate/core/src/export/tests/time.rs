//! What exports keep of a timeline and of a range.

use super::*;
use crate::view::tests::heap::{batch, heap_in};
use crate::view::tests::time::{in_range, tileserver};

fn heights(engine: &mut Engine, options: &AnalysisOptions) -> Vec<[Vec<u8>; 3]> {
    let query = TimelineQuery {
        buckets: 100,
        ..TimelineQuery::default()
    };
    let rows = engine.timeline(options, &query).unwrap().rows;
    let mut heights: Vec<_> = rows
        .into_iter()
        .map(|row| [row.heights, row.waiting, row.preempted])
        .collect();
    heights.sort();
    heights
}

fn timed_view() -> View {
    View {
        by_time: true,
        timeline_span: "2..3".parse().ok(),
        ..View::default()
    }
}

#[test]
fn a_saved_file_keeps_the_timeline_the_ranges_and_the_verdicts() {
    let mut engine = tileserver(Side::Candidate);
    for base in ["", "rest", "1..1.5"] {
        let options = AnalysisOptions {
            metric: None,
            ..in_range("2.3..2.6", base)
        };
        for (hide_names, leave_out_filtered) in [(false, false), (true, false), (false, true), (true, true)] {
            let case = format!("against {base:?}, hidden: {hide_names}, left out: {leave_out_filtered}");
            let query = ExportQuery {
                hide_names,
                leave_out_filtered,
                ..query("profscope", &timed_view())
            };
            let (mut again, restored) = reopen(&export(&mut engine, &options, &query).0);
            assert_eq!(
                (&restored.options.samples, &restored.view),
                (&options.samples, &timed_view()),
                "{case}"
            );
            let search = &Search::default();
            assert_eq!(
                numbers(&mut again, &restored.options, search),
                numbers(&mut engine, &options, search),
                "{case}"
            );
            if !leave_out_filtered {
                assert_eq!(
                    heights(&mut again, &options),
                    heights(&mut engine, &options),
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn what_lies_outside_the_range_can_be_left_out() {
    let query = ExportQuery {
        leave_out_filtered: true,
        ..query("profscope", &View::default())
    };
    let (bytes, _) = export(
        &mut tileserver(Side::Candidate),
        &in_range("1.22..1.26", ""),
        &query,
    );
    let text = unpacked(&bytes);
    assert!(text.contains("sweep_cache") && !text.contains("export_poster") && !text.contains("render-1"));
    let summary = reopen(&bytes).0.summary(&in_range("", "")).unwrap();
    assert_eq!(
        (&*summary.headline, summary.time.unwrap().length_text),
        ("40 samples", "4.00 s".into())
    );
}

#[test]
fn hidden_names_keep_the_waits_and_their_reasons() {
    let mut engine = with_fixtures(&[Side::Candidate], &["perf-data/waits.data", "perf-data/service"]);
    let options = AnalysisOptions::default();
    let query = ExportQuery {
        hide_names: true,
        ..query("profscope", &View::default())
    };
    let (bytes, exported) = export(&mut engine, &options, &query);
    assert_eq!(
        heights(&mut reopen(&bytes).0, &options),
        heights(&mut engine, &options)
    );
    assert!(unpacked(&bytes).contains("blocked") && !exported.key.unwrap().contains("blocked"));
}

#[test]
fn speedscope_gets_the_samples_in_their_order_and_place() {
    let (bytes, _) = export(
        &mut tileserver(Side::Candidate),
        &AnalysisOptions::default(),
        &query("speedscope", &View::default()),
    );
    let (mut again, _) = reopen(&bytes);
    for (range, hottest) in [
        ("0.1..0.5", "inflate_block"),
        ("1.22..1.26", "hash_key"),
        ("3.93..", "deflate_rows"),
    ] {
        let options = AnalysisOptions {
            metric: None,
            ..in_range(range, "")
        };
        assert_eq!(
            crate::view::tests::rows(&mut again, &options)[0].subject.name,
            hottest
        );
    }
}

#[test]
fn a_picture_says_its_range_and_a_chart_has_an_axis() {
    let query = query("svg", &timed_view());
    let (bytes, _) = export(
        &mut tileserver(Side::Candidate),
        &in_range("2.35..2.499", ""),
        &query,
    );
    let svg = String::from_utf8(bytes).unwrap();
    for words in [
        "time: 2.35 to 2.499 s (149 ms)",
        "only exporter (27062)",
        ">2.4 s<",
        "export_poster",
    ] {
        assert!(svg.contains(words), "{words}");
    }
    assert!(!svg.contains("serve_tile"));
}

#[test]
fn a_saved_file_keeps_the_heap_over_time() {
    let curve = |engine: &mut Engine| {
        let query = TimelineQuery {
            buckets: 100,
            ..TimelineQuery::default()
        };
        let mut timeline = engine.timeline(&AnalysisOptions::default(), &query).unwrap();
        let heap = timeline.heaps.remove(0);
        (timeline.clock, heap.heights, heap.kept, heap.marks)
    };
    for (format, range) in [("heaptrack", "0.22.."), ("massif", "..500k")] {
        let mut engine = batch(format);
        let options = heap_in(range, "");
        for hide_names in [false, true] {
            let query = ExportQuery {
                hide_names,
                ..query("profscope", &View::default())
            };
            let (mut again, restored) = reopen(&export(&mut engine, &options, &query).0);
            assert_eq!(curve(&mut again), curve(&mut engine), "{format}");
            let search = &Search::default();
            assert_eq!(
                numbers(&mut again, &restored.options, search),
                numbers(&mut engine, &options, search)
            );
        }
    }
}

#[test]
fn a_written_range_of_a_heap_is_one_snapshot() {
    let mut engine = batch("heaptrack");
    let options = heap_in("0.22..", "");
    let mut again = Engine::default();
    let bytes = export(&mut engine, &options, &query("pprof", &View::default())).0;
    add(&mut again, Side::Candidate, File::in_memory("range", bytes));
    assert_eq!(
        again.summary(&AnalysisOptions::default()).unwrap().headline,
        "452 KiB"
    );
}

#[test]
fn ranges_of_a_heap_stay_the_same_when_the_rest_is_left_out() {
    for (format, range, base) in [
        ("heaptrack", "0.3..", "..0.05"),
        ("heaptrack", "0.3..", ""),
        ("massif", "..500k", "rest"),
    ] {
        let mut engine = batch(format);
        let options = heap_in(range, base);
        let query = ExportQuery {
            leave_out_filtered: true,
            ..query("profscope", &View::default())
        };
        let (mut again, restored) = reopen(&export(&mut engine, &options, &query).0);
        let search = &Search::default();
        assert_eq!(
            numbers(&mut again, &restored.options, search),
            numbers(&mut engine, &options, search),
            "{format}"
        );
    }
}
