//! What every reader of times must give: ranges that hold what was recorded in them, and add up to the whole.

use std::collections::BTreeMap;
use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::ReadOptions;
use super::parts::{join, read_part};
use super::testing::{fixture, sample_of, try_read_with};
use crate::base::file::File;
use crate::profile::{Profile, Wait};

/// The clock of a machine that has been up for a day.
const UPTIME: u64 = 86_400_123_456_789;

/// One sample or one wait.
#[derive(Clone, Debug)]
struct Record {
    time: u64,
    thread: u32,
    function: String,
    weight: u64,
}

fn with_budget(timeline_budget: usize) -> ReadOptions<'static> {
    ReadOptions {
        timeline_budget,
        ..ReadOptions::default()
    }
}

fn timed(bytes: impl AsRef<[u8]>) -> Profile {
    try_read_with(bytes, ReadOptions::default().with_times(true)).unwrap()
}

fn heading(thread: u32, time: u64) -> String {
    let time = UPTIME + time;
    format!(
        "app {thread} {}.{:09}:",
        time / 1_000_000_000,
        time % 1_000_000_000
    )
}

fn sample_text(thread: u32, time: u64, event: &str, function: &str) -> String {
    format!(
        "{} {event}:\n\t          401000 {function} (/bin/app)\n\n",
        heading(thread, time)
    )
}

fn perf_script(records: &[Record]) -> String {
    let text = |it: &Record| sample_text(it.thread, it.time, &format!("{} cycles", it.weight), &it.function);
    records.iter().map(text).collect()
}

/// Each record is a wait of `weight` nanoseconds, in a thread of its own.
fn perf_script_of_waits(records: &[Record]) -> String {
    let text = |(thread, it): (u32, &Record)| {
        let [out, back] = [it.time, it.time + it.weight].map(|time| heading(thread, time));
        let sample = sample_text(thread, it.time, "1 context-switches", &it.function);
        format!("{sample}{out} PERF_RECORD_SWITCH OUT\n{back} PERF_RECORD_SWITCH IN\n")
    };
    (1..).zip(records).map(text).collect()
}

fn records() -> impl Strategy<Value = Vec<Record>> {
    let record =
        (0..100_000u64, 1..4u32, "[abc]", 1..30_000u64).prop_map(|(time, thread, function, weight)| Record {
            time,
            thread,
            function,
            weight,
        });
    prop::collection::vec(record, 8..150)
}

/// The ranges that `cuts` divide all of time into.
fn adjacent(cuts: impl IntoIterator<Item = u64>) -> Vec<Range<u64>> {
    let ends: Vec<_> = [0].into_iter().chain(cuts).chain([u64::MAX]).collect();
    ends.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn by_function(profile: &Profile, range: &Range<u64>, metric: usize) -> BTreeMap<String, u64> {
    let in_range = profile
        .timeline
        .sums_within(std::slice::from_ref(range), metric, profile.samples.len());
    let mut sums = BTreeMap::new();
    for (sample, &cost) in in_range.iter().filter(|&(_, &cost)| cost != 0) {
        *sums
            .entry(profile.name(profile.leaf(sample)).to_owned())
            .or_default() += cost as u64;
    }
    sums
}

/// `range` among the times of `records`, with each end that lies inside moved to the nearest edge of a tick.
fn snapped(records: &[Record], length: u64, tick: u64, range: &Range<u64>) -> Range<u64> {
    let zero = records.iter().map(|record| record.time).min().unwrap();
    let edge = |time: u64| match time {
        0 => 0,
        _ if time > length => u64::MAX,
        _ => ((UPTIME + zero + time + tick / 2) / tick * tick).saturating_sub(UPTIME),
    };
    edge(range.start)..edge(range.end)
}

fn assert_ranges_add_up(case: &str, profile: &Profile, ranges: &[Range<u64>]) {
    for metric in 0..profile.metrics.len() {
        let mut sums = profile.samples.map(|_| 0);
        for range in ranges {
            let part = profile.within(std::slice::from_ref(range)).unwrap();
            for (sample, cost) in part.costs.of(metric).iter() {
                sums[sample] += cost;
            }
        }
        assert_eq!(
            sums.values(),
            profile.costs.of(metric).values(),
            "{case}, metric {metric}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_range_holds_its_samples_at_any_tick_and_in_any_number_of_parts(
        records in records(),
        cuts in prop::collection::btree_set(1..110_000u64, 0..5),
        budget in prop::sample::select(&[4, 40, 200, 100_000][..]),
        parts in 1..5u32,
    ) {
        let file = File::in_memory("test", perf_script(&records));
        let whole = try_read_with(perf_script(&records), with_budget(budget)).unwrap();
        let read = (0..parts).map(|index| read_part(&file, with_budget(budget), index, parts).unwrap());
        let joined = join(read.collect()).unwrap();
        let tick = whole.timeline.tick();
        // Up to two parts have the whole budget each.
        prop_assert!(joined.timeline.tick() == tick || (parts > 2 && joined.timeline.tick() > tick));
        prop_assert!(whole.timeline.rows() <= budget / 4 + whole.samples.len());
        prop_assert!(tick == 1 || records.len() > budget / 4);

        let ranges = adjacent(cuts);
        for profile in [&whole, &joined] {
            assert_ranges_add_up("samples", profile, &ranges);
            for range in &ranges {
                let time = snapped(&records, profile.timeline.bounds().unwrap().length, profile.timeline.tick(), range);
                let mut expected = BTreeMap::new();
                for record in records.iter().filter(|record| time.contains(&record.time)) {
                    *expected.entry(record.function.clone()).or_default() += record.weight;
                }
                prop_assert_eq!(by_function(profile, range, 1), expected);
            }
        }
    }

    #[test]
    fn a_range_holds_its_part_of_each_wait_at_any_tick(
        records in records(),
        cuts in prop::collection::btree_set(1..140_000u64, 0..5),
        budget in prop::sample::select(&[4, 200, 100_000][..]),
    ) {
        // Every thread waits twice, so that there are rows to merge.
        let later: Vec<_> = records.iter().map(|it| Record { time: it.time + it.weight + 5, ..it.clone() }).collect();
        let text = perf_script_of_waits(&records) + &perf_script_of_waits(&later);
        let profile = try_read_with(text, with_budget(budget)).unwrap();
        let records = [records, later].concat();
        let ranges = adjacent(cuts);
        assert_ranges_add_up("waits", &profile, &ranges);
        for range in &ranges {
            let length = profile.timeline.bounds().unwrap().length;
            let time = snapped(&records, length, profile.timeline.tick(), range);
            let mut expected = BTreeMap::new();
            for record in &records {
                let inside = (record.time + record.weight).min(time.end).saturating_sub(record.time.max(time.start));
                *expected.entry(record.function.clone()).or_default() += inside;
            }
            expected.retain(|_, sum| *sum > 0);
            prop_assert_eq!(by_function(&profile, range, 2), expected);
        }
    }
}

#[test]
fn the_ranges_of_every_format_with_times_add_up_to_the_whole() {
    let waits = fixture("perf-data/waits.data");
    let mut files = vec![("waits", waits.bytes(0, waits.size()).unwrap().to_vec())];
    files
        .extend(["perf-data", "perf-script", "cpuprofile", "speedscope"].map(|name| (name, sample_of(name))));
    files.extend(["chrome", "jfr"].map(|name| (name, sample_of(name))));
    for (name, bytes) in files {
        for budget in [40, 1 << 20] {
            let profile = try_read_with(&bytes, with_budget(budget)).unwrap();
            let length = profile.timeline.bounds().expect(name).length;
            assert_eq!(profile.timeline.tick() > 1, budget == 40, "{name}");
            assert_ranges_add_up(name, &profile, &adjacent((1..7).map(|part| length * part / 7)));
        }
        let untimed = try_read_with(&bytes, ReadOptions::default()).unwrap();
        assert_eq!(
            (untimed.timeline.bounds(), untimed.timeline.rows()),
            (None, 0),
            "{name}"
        );
    }
}

#[test]
fn each_format_has_its_own_clock() {
    let nodes = r#""nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2,3]},
        {"id":2,"callFrame":{"functionName":"a"}},{"id":3,"callFrame":{"functionName":"b"}}]"#;
    let speedscope = |profile: &str| {
        format!(r#"{{"shared":{{"frames":[{{"name":"a"}},{{"name":"b"}}]}},"profiles":[{{{profile}}}]}}"#)
    };
    for (case, text, expected) in [
        (
            "a delta leads to its own sample, and may be negative",
            format!(r#"{{{nodes},"startTime":7,"samples":[2,3,2],"timeDeltas":[9000,-1000,3000]}}"#),
            "b@0 a@1000 a@3000",
        ),
        (
            "a sample starts after the weights before it, also of empty stacks",
            speedscope(r#""type":"sampled","unit":"milliseconds","samples":[[0],[],[1]],"weights":[2,3,1]"#),
            "a@0 b@5000",
        ),
        (
            "events make intervals",
            speedscope(
                r#""type":"evented","unit":"milliseconds","events":[{"type":"O","frame":0,"at":4},
                {"type":"O","frame":1,"at":5},{"type":"C","frame":1,"at":7},{"type":"C","frame":0,"at":8}]"#,
            ),
            "a@0+1000 b@1000+2000 a@3000+1000",
        ),
        (
            "bytes are no clock",
            speedscope(r#""type":"sampled","unit":"bytes","samples":[[0],[1]],"weights":[2,3]"#),
            "",
        ),
    ] {
        let profile = timed(text);
        let timeline = &profile.timeline;
        let row = |row| {
            let when = timeline.when(row);
            let microseconds = (when.start - timeline.bounds().unwrap().start) / 1000;
            let length = (when.length > 0).then(|| format!("+{}", when.length / 1000));
            let name = profile.name(profile.leaf(timeline.sample(row)));
            format!("{name}@{microseconds}{}", length.unwrap_or_default())
        };
        assert_eq!(
            (0..timeline.rows()).map(row).collect::<Vec<_>>().join(" "),
            expected,
            "{case}"
        );
    }
}

#[test]
fn a_wait_has_its_reason_and_the_stack_of_the_sample_before_it() {
    let switch = |time, what| format!("{} PERF_RECORD_SWITCH {what}\n", heading(7, time));
    let profile = timed(
        [
            switch(0, "IN"),
            sample_text(7, 10, "1 context-switches", "sleep"),
            switch(11, "OUT"),
            switch(111, "IN"),
            switch(200, "OUT preempt"),
            switch(230, "IN"),
            switch(300, "OUT"),
        ]
        .concat(),
    );
    let off_cpu = profile
        .metrics
        .iter()
        .position(|metric| metric.is_off_cpu())
        .unwrap();
    let waits = profile.samples.iter().filter_map(|(id, sample)| {
        let wait = Wait::of(&profile, sample.context)?;
        Some((
            profile.name(profile.leaf(id)),
            wait,
            profile.costs.get(id, off_cpu),
        ))
    });
    assert_eq!(
        waits.collect::<Vec<_>>(),
        [("sleep", Wait::Blocked, 100), ("[unknown]", Wait::Preempted, 30)]
    );
}

#[test]
fn a_range_cuts_a_variance_in_proportion_to_its_cost() {
    let record = |(time, weight)| Record {
        time,
        thread: 1,
        function: "a".into(),
        weight,
    };
    let profile = timed(perf_script(&[(0, 10), (100, 30)].map(record)));
    let cut = profile.within(&adjacent([50])[..1]).unwrap();
    let sample = cut.samples.ids().next().unwrap();
    assert_eq!(cut.variances.get(sample, 1), (100.0 + 900.0) / 4.0);
}
