//! The timeline, ranges and the flame chart. The figures of the recordings are those of `perf script`.

use super::*;
use crate::format::testing::fixture;

const MILLISECOND: u64 = 1_000_000;

fn opening(side: Side, paths: [&str; 2]) -> Engine {
    let mut engine = Engine::default();
    for path in paths {
        add(&mut engine, side, fixture(path));
    }
    engine
}

/// A map server with a start-up, a stall every half second, and a spike.
pub fn tileserver(side: Side) -> Engine {
    let paths = [
        "../../www/examples/time/perf.data.gz",
        "../../www/examples/time/tileserver",
    ];
    opening(side, paths)
}

/// A service that sleeps while it starts, and later stalls on a lock.
fn service() -> Engine {
    opening(Side::Candidate, ["perf-data/waits.data", "perf-data/service"])
}

/// Options that count the samples in a range. `base` is the baseline's range, `rest`, or empty.
pub fn in_range(range: &str, base: &str) -> AnalysisOptions {
    let mut options = AnalysisOptions {
        metric: Some("samples".into()),
        ..AnalysisOptions::default()
    };
    options.samples.time = range.parse().ok();
    options.samples.base_time = match base {
        "rest" => Some(BaseTime::Rest),
        _ => base.parse().ok().map(BaseTime::Range),
    };
    options
}

/// Samples as `perf script` prints them, each from its thread, its millisecond and its stack.
fn script<'a>(samples: impl IntoIterator<Item = (&'a str, u64, &'a str)>) -> String {
    let text = |(thread, time, stack): (&str, u64, &str)| {
        let frames: String = stack
            .rsplit(';')
            .map(|name| format!("\t1000 {name} (/app)\n"))
            .collect();
        format!(
            "{thread} {}.{:03}000: 1 cycles:\n{frames}\n",
            5 + time / 1000,
            time % 1000
        )
    };
    samples.into_iter().map(text).collect()
}

fn all_rows(buckets: u32) -> TimelineQuery {
    TimelineQuery {
        buckets,
        ..TimelineQuery::default()
    }
}

fn story(engine: &mut Engine, options: &AnalysisOptions) -> String {
    let phrases = engine.change_summary(options).unwrap().phrases;
    phrases.into_iter().map(|phrase| phrase.text).collect()
}

fn warnings_with(engine: &mut Engine, options: &AnalysisOptions) -> String {
    let warnings = engine.summary(options).unwrap().warnings;
    warnings.into_iter().map(|warning| warning.text).collect()
}

#[test]
fn a_range_keeps_the_samples_that_were_taken_in_it() {
    let mut engine = tileserver(Side::Candidate);
    for (range, total, hottest) in [
        ("..0.7001", "699", "inflate_block 417/417"),
        ("0.749..1.15", "287", "fill_polygon 112/112"),
        ("1.22..1.26", "40", "hash_key 40/40"),
        ("2.35..2.499", "246", "deflate_rows 147/147"),
        ("3.92..", "79", "deflate_rows 79/79"),
    ] {
        let options = in_range(range, "");
        assert_eq!(
            engine.summary(&options).unwrap().total.value.exact.to_string(),
            total
        );
        assert_eq!(lines(&rows(&mut engine, &options))[0], hottest);
    }
}

#[test]
fn each_run_counts_from_its_own_first_sample() {
    let early = script([("app 1", 0, "a"), ("app 1", 10, "b")]);
    let late = script([("app 2", 7000, "a"), ("app 2", 7010, "b"), ("app 2", 7020, "c")]);
    let mut engine = comparing(&[], &[early, late]);
    assert_eq!(
        lines(&rows(&mut engine, &in_range("5ms..", ""))),
        ["b 2/2", "c 1/1"]
    );
    assert_eq!(lines(&rows(&mut engine, &in_range("15ms..", ""))), ["c 1/1"]);
}

#[test]
fn a_range_that_cannot_be_cut_is_refused_and_an_empty_one_is_told() {
    let timed = script([("app 1", 0, "a"), ("app 1", 590, "b")]);
    for (texts, range, base, words) in [
        (vec![&*timed], "0.6..", "", "lasts only 590 ms"),
        (vec![&*timed], "..1", "2..3", "lasts only 590 ms"),
        (vec![&*timed], "..1", "rest", "holds none of the recording's time"),
        (vec![&*timed, "a;b 3"], "..1", "", "does not say at what time"),
    ] {
        let problem = comparing(&[], &texts)
            .summary(&in_range(range, base))
            .unwrap_err();
        assert!(problem.to_string().contains(words), "{problem}");
    }
    for (range, base, warning) in [
        ("..0.1", "", ""),
        ("0.1..0.2", "", "No sample lies in this range of time."),
        (
            "..0.1",
            "0.1..0.2",
            "The baseline has no sample in its range of time.",
        ),
        (
            "..0.2",
            "0.1..",
            "The two ranges overlap, and what lies in both counts on both sides.",
        ),
    ] {
        assert_eq!(
            warnings_with(&mut viewing(&timed), &in_range(range, base)),
            warning
        );
    }
}

#[test]
fn the_baseline_is_scaled_to_the_length_of_the_range() {
    let steady = (0..=1000).step_by(2).map(|time| ("app 1", time, "main;steady"));
    let spike = (400..500).map(|time| ("app 2", time, "main;spike"));
    let mut engine = viewing(&script(steady.chain(spike)));
    let options = in_range("0.4..0.5", "0.5..0.9");
    assert_eq!(
        lines(&rows(&mut engine, &options)),
        ["spike 0>100 New", "main 0>0 Same", "steady 50>50 Same"]
    );
    assert_eq!(
        engine.summary(&options).unwrap().range_note.unwrap(),
        "The baseline is scaled from 400 ms to 100 ms. A range picked by eye makes the verdicts optimistic."
    );
}

#[test]
fn a_comparison_of_ranges_says_what_ran_whichever_side_has_the_run() {
    for side in Side::BOTH {
        let mut engine = tileserver(side);
        for (range, base, expected) in [
            (
                "2.35..2.499",
                "0.749..1.15",
                "exporter › export_poster: 149 samples, against none in the baseline.",
            ),
            (
                "2.2..2.7",
                "rest",
                "exporter › export_poster: 220 samples, against none in the baseline.",
            ),
            (
                "1.22..1.26",
                "rest",
                "sweep_cache › rehash_entries › hash_key: 40 samples, against 3.35",
            ),
            ("0.749..1.15", "1.3..1.69", "No function has really changed."),
        ] {
            let story = story(&mut engine, &in_range(range, base));
            assert!(story.contains(expected), "{range} against {base}: {story}");
        }
    }
}

#[test]
fn a_slight_rise_does_not_stand_out() {
    // Twenty samples a millisecond, of which `copy` has 20% and then 24%.
    let sample = |index: u64| {
        let part = if index < 20_000 { 20 } else { 24 };
        let stack = if index % 100 < part {
            "main;copy"
        } else {
            "main;work"
        };
        ("app 1", index / 20, stack)
    };
    let story = story(
        &mut viewing(&script((0..40_000).map(sample))),
        &in_range("1..", "rest"),
    );
    assert!(story.contains("copy") && !story.contains("stands out"), "{story}");
}

#[test]
fn two_ranges_of_the_same_runs_are_no_drift_and_no_mix_up_of_builds() {
    let names: Vec<_> = (0..20).map(|function| format!("f{function}")).collect();
    let run = script((0..=800).map(|time| ("app 1", time, names[time as usize % 20].as_str())));
    let mut engine = comparing(&[], &[&run, &run, &run]);
    let options = in_range("..0.2", "rest");
    assert_eq!(engine.change_summary(&options).unwrap().drift, None);
    assert!(story(&mut engine, &options).ends_with("No function has really changed."));
    assert_eq!(warnings_with(&mut tileserver(Side::Candidate), &options), "");
}

#[test]
fn two_ranges_share_one_listing_with_or_without_its_text() {
    let mut engine = tileserver(Side::Candidate);
    let options = in_range("3.92..", "..0.1");
    for has_text in [false, true] {
        if has_text {
            add(
                &mut engine,
                Side::Candidate,
                fixture("../../www/examples/time/tileserver.c"),
            );
        }
        let query = SourceQuery {
            function: engine.find(&options, "save_cache").unwrap().remove(0),
            file: None,
            row: None,
        };
        let [listing] = &engine.source(&options, &query).unwrap().listings[..] else {
            panic!("there must be one listing");
        };
        assert_eq!(
            (listing.has_text, listing.aligned, listing.side),
            (has_text, false, None)
        );
        let total = &listing.rows[listing.hottest as usize]
            .cost
            .as_ref()
            .unwrap()
            .total;
        assert_eq!(total.leading().exact.to_string(), "79");
    }
}

#[test]
fn the_rows_show_the_stall_and_light_up_a_function() {
    let mut engine = tileserver(Side::Candidate);
    let query = TimelineQuery {
        selected: Some(key(&mut engine, "hash_key")),
        span: "..4".parse().ok(),
        ..all_rows(200)
    };
    let timeline = engine.timeline(&in_range("3..", "rest"), &query).unwrap();
    let names: Vec<_> = timeline
        .rows
        .iter()
        .map(|row| format!("{} {}", row.text, row.cost.text))
        .collect();
    assert_eq!(
        names,
        [
            "render-1 (27059) 1,002",
            "render-2 (27060) 989",
            "tileserver (27057) 781",
            "janitor (27061) 372",
            "exporter (27062) 220"
        ]
    );
    assert_eq!(timeline.lit.unwrap(), "hash_key");
    let [renderer, _, _, janitor, exporter] = &timeline.rows[..] else {
        unreachable!()
    };
    // A step is 20 ms, so the first sweep covers step 61, and the spike step 120.
    assert!(renderer.heights[55] > 0 && renderer.heights[61] == 0);
    assert!(janitor.heights[55] == 0 && janitor.heights[61] > 240 && janitor.lit == janitor.heights);
    assert!(exporter.heights[120] > 240 && exporter.lit[120] == 0);
}

#[test]
fn thousands_of_threads_make_a_few_rows() {
    let workers: Vec<_> = (1..=3000).map(|id| format!("worker-{id} {id}")).collect();
    let busy = (0..2000).map(|time| ("main 9000", time, "run"));
    let working = (0..).zip(&workers).flat_map(|(time, name)| {
        let samples = if time < 10 { 3 } else { 1 };
        (0..samples).map(move |later| (name.as_str(), time + later, "work"))
    });
    let mut engine = viewing(&script(busy.chain(working)));
    let options = AnalysisOptions::default();
    let folded = engine.timeline(&options, &all_rows(10)).unwrap().rows;
    let texts: Vec<_> = folded.iter().map(|row| &row.text).collect();
    assert_eq!(texts, ["main (9000)", "worker, 10 threads", "2,990 idle threads"]);
    let query = TimelineQuery {
        unfolded: folded.into_iter().filter_map(|row| row.group).collect(),
        rows: Window { start: 2, length: 1 },
        ..all_rows(10)
    };
    let unfolded = engine.timeline(&options, &query).unwrap();
    assert_eq!(
        (unfolded.row_count, &*unfolded.rows[0].text),
        (3003, "worker-1 (1)")
    );
}

#[test]
fn long_waits_are_named_and_lead_to_their_stacks() {
    let mut engine = service();
    let options = AnalysisOptions::default();
    let timeline = engine.timeline(&options, &all_rows(100)).unwrap();
    let first_wait = |row: &TimelineRow| format!("{} {}", row.waits[0].calls.join(" "), row.waits[0].length);
    assert_eq!(
        timeline.rows.iter().map(first_wait).collect::<Vec<_>>(),
        [
            "look_up lock 292 ms",
            "look_up lock 292 ms",
            "connect_backend pause_ms 401 ms"
        ]
    );
    let query = MomentQuery {
        heap: None,
        tracks: timeline.rows[2].tracks.clone(),
        time: 200 * MILLISECOND,
        reach: MILLISECOND,
    };
    let moment = engine.moment(&options, &query).unwrap();
    assert_eq!(
        (&*moment.time, moment.wait.as_deref()),
        ("0.2 s", Some("blocked for 401 ms"))
    );
    assert_eq!(moment.stack[..2], ["pause_ms", "connect_backend"]);

    let mut options = AnalysisOptions {
        metric: moment.metric,
        ..options
    };
    assert_eq!(
        engine.summary(&options).unwrap().total.value.exact.to_string(),
        "2560975497"
    );
    options.samples.time = "100ms..250ms".parse().ok();
    assert_eq!(
        lines(&rows(&mut engine, &options))
            .iter()
            .find(|row| row.starts_with("connect"))
            .unwrap(),
        "connect_backend 0/150000000"
    );
}

/// The frames of a chart that is 100 ms wide, as `NAME FROM-TO` in milliseconds, and then the one that is located.
fn chart(engine: &mut Engine, options: &AnalysisOptions, zoom: [f64; 2], locate: &str) -> String {
    let query = FlameQuery {
        fold_trunks: false,
        colour_by: ColourBy::Package,
        inverted: false,
        by_time: true,
        zoom: Zoom {
            path: Vec::new(),
            from: zoom[0],
            to: zoom[1],
        },
        pixels: 1000.0,
        levels: Window::default(),
        search: Search::default(),
        locate: Some(Selection::of_function(key(engine, locate))),
    };
    let flame = engine.flame(options, &query).unwrap();
    let frames = flame.frames.iter().chain(&flame.located).map(|frame| {
        let name = &flame.subjects[frame.subject as usize].name;
        format!(
            "{name} {:.0}-{:.0}",
            frame.x * 100.0,
            (frame.x + frame.width) * 100.0
        )
    });
    format!(
        "{}: {}",
        flame.chart.as_ref().unwrap().thread,
        frames.collect::<Vec<_>>().join(", ")
    )
}

#[test]
fn a_chart_has_the_calls_of_one_thread_in_their_order() {
    let phases = [
        (0..20, "main;read"),
        (20..50, "main;write"),
        (70..100, "main;read"),
    ];
    let first = phases
        .into_iter()
        .flat_map(|(times, stack)| times.map(move |time| ("one 1", time, stack)));
    let second = (10..30).map(|time| ("two 2", time, "help"));
    let mut engine = viewing(&script(first.chain(second)));
    let mut options = AnalysisOptions::default();
    assert_eq!(
        chart(&mut engine, &options, [0.0, 1.0], "write"),
        "one (1): main 0-50, read 0-20, write 20-50, main 70-100, read 70-100, write 20-50"
    );
    assert_eq!(
        chart(&mut engine, &options, [0.8, 0.9], "write"),
        "one (1): main 80-90, read 80-90, write 20-50"
    );
    options.samples.threads = vec!["two (2)".into()];
    assert_eq!(
        chart(&mut engine, &options, [0.0, 1.0], "write"),
        "two (2): help 10-30"
    );
}

#[test]
fn merged_times_say_their_resolution() {
    let text = script((0..1000).map(|time| ("app 1", time, ["a", "b"][time as usize % 2])));
    let options = ReadOptions {
        timeline_budget: 400,
        ..ReadOptions::default()
    };
    let mut engine = Engine::default();
    add_resolved(
        &mut engine,
        Side::Candidate,
        "run",
        format::testing::try_read_with(text, options).unwrap(),
    );
    let options = in_range("..0.5", "");
    assert_eq!(
        engine
            .timeline(&options, &all_rows(10))
            .unwrap()
            .resolution
            .unwrap(),
        "33.6 ms"
    );
    assert!(warnings_with(&mut engine, &options).contains("a resolution of 33.6 ms"));
}
