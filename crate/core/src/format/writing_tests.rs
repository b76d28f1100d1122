//! What every format that can be written promises.

use super::testing::{folded_lines, try_read, written, written_with_notices};
use super::tests::{found, samples};
use super::{Content, FORMATS, Format};
use crate::profile::{Builder, Certainty, ContextId, Metric, Profile};

#[test]
fn what_is_written_reads_back() {
    for (format, bytes) in samples().filter(|(format, _)| format.write.is_some()) {
        let profile = try_read(bytes).unwrap();
        let again = try_read(written(&profile, format.name, profile.default_metric)).unwrap();
        assert_eq!(again.header.format, format.name);
        assert_eq!(folded_lines(&again), folded_lines(&profile), "{}", format.name);
    }
}

#[test]
fn a_total_survives_every_conversion() {
    for (source, bytes) in samples() {
        let profile = try_read(bytes).unwrap();
        // Fractions may change their unit, and some formats rename a metric.
        let metric = profile
            .metrics
            .iter()
            .position(|metric| metric.decimals == 0)
            .unwrap();
        for target in round_trip_formats() {
            let again = try_read(written(&profile, target.name, metric)).unwrap();
            let totals: Vec<_> = (0..again.metrics.len())
                .map(|metric| again.total(metric))
                .collect();
            assert!(
                totals.contains(&profile.total(metric)),
                "{} as {}: {totals:?}",
                source.name,
                target.name
            );
        }
    }
}

/// The formats that can be both written and read.
fn round_trip_formats() -> impl Iterator<Item = &'static Format> {
    FORMATS
        .iter()
        .filter(|format| format.read.is_some() && format.write.is_some())
}

/// A profile with one metric, named for its unit, in which `main` calls one function for each cost.
pub(super) fn with_costs(unit: &str, decimals: u8, costs: &[i64]) -> Profile {
    let name = if unit == "count" { "samples" } else { unit };
    let metric = Metric {
        decimals,
        ..Metric::new(name, unit, Certainty::Unknown)
    };
    let mut builder = Builder::with_metrics([metric]).unwrap();
    for (index, &cost) in costs.iter().enumerate() {
        let frames =
            ["main".to_owned(), format!("f{index}")].map(|name| builder.named_frame(name.as_bytes()));
        let stack = builder.stack(frames).unwrap();
        builder.add_sample(stack, ContextId::NONE, &[cost]).unwrap();
    }
    builder.finish().unwrap()
}

/// The total of the default metric with all its digits, and its unit.
fn total_text(profile: &Profile) -> String {
    let metric = &profile.metrics[profile.default_metric];
    format!(
        "{} {}",
        metric.exact(profile.total(profile.default_metric)),
        metric.unit
    )
}

#[test]
fn fractions_survive_every_writer() {
    for format in round_trip_formats() {
        for (unit, decimals, costs, same_totals) in [
            ("seconds", 2, [45, 390], ["4.35 ", "4350000000 nanoseconds"]),
            ("milliseconds", 4, [1, 2], ["0.0003 ", "300 nanoseconds"]),
            ("count", 1, [4, 4], ["0.8 count"; 2]),
            ("bytes", 7, [1, 10_000_000], ["1.0000001 "; 2]),
        ] {
            let again = try_read(written(&with_costs(unit, decimals, &costs), format.name, 0)).unwrap();
            let total = total_text(&again);
            assert!(
                same_totals.iter().any(|same| total.starts_with(same)),
                "{}: {total}",
                format.name
            );
        }
    }
}

#[test]
fn a_format_of_integers_says_what_it_did_with_fractions() {
    const LARGE: i64 = 100_000_000_000;
    for (case, format, unit, costs, total, notice) in [
        (
            "a difference",
            "pprof",
            "seconds",
            [-15, 4],
            "-1100000000 nanoseconds",
            "",
        ),
        (
            "no field for the unit",
            "cachegrind",
            "seconds",
            [1, 0],
            "100000000 nanoseconds",
            "as time(ns)",
        ),
        (
            "not time",
            "pprof",
            "bytes",
            [1, 2],
            "0.3 bytes",
            "as bytes_in_thousandths",
        ),
        (
            "no cost uses its decimal",
            "pprof",
            "seconds",
            [10, 20],
            "3 seconds",
            "",
        ),
        (
            "nanoseconds overflow",
            "pprof",
            "seconds",
            [LARGE, 1],
            "10000000000100000 microseconds",
            "",
        ),
        (
            "thousandths overflow",
            "pprof",
            "count",
            [LARGE * 1_000_000, 6],
            "10000000000000001 count",
            "rounded",
        ),
        (
            "nothing is finer",
            "callgrind",
            "nanoseconds",
            [14, 26],
            "4 nanoseconds",
            "rounded",
        ),
    ] {
        let (bytes, notices) = written_with_notices(&with_costs(unit, 1, &costs), format, 0);
        assert_eq!(total_text(&try_read(bytes).unwrap()), total, "{case}");
        let said: String = notices
            .iter()
            .map(ToString::to_string)
            .filter(|it| it.contains("fractions"))
            .collect();
        assert!(
            said.contains(notice) && said.is_empty() == notice.is_empty(),
            "{case}: {said}"
        );
    }
}

#[test]
fn the_default_format_can_hold_the_profile() {
    for (case, source, cost, expected, has_notice) in [
        (
            "a format with a writer stays",
            "speedscope",
            1,
            "speedscope",
            false,
        ),
        (
            "unless it has no negative costs",
            "speedscope",
            -1,
            "folded",
            true,
        ),
        ("one that has them stays", "callgrind", -1, "callgrind", false),
        (
            "a format with no writer gives way",
            "perf-data",
            -1,
            "pprof",
            false,
        ),
    ] {
        let mut profile = with_costs("seconds", 0, &[5, cost]);
        profile.header.format = source.into();
        let (format, notice) = Format::default_for(&profile);
        assert_eq!((format.name, notice.is_some()), (expected, has_notice), "{case}");
    }
}

#[test]
fn negative_costs_read_back_unless_the_table_says_otherwise() {
    for format in round_trip_formats().filter(|format| !format.write.as_ref().unwrap().is_unsigned) {
        let again = try_read(written(&with_costs("count", 1, &[-15, 4]), format.name, 0)).unwrap();
        assert_eq!(total_text(&again), "-1.1 count", "{}", format.name);
    }
}

#[test]
fn an_empty_profile_reads_back_as_written() {
    for format in round_trip_formats() {
        for (case, costs) in [("no samples", &[][..]), ("samples that cancelled out", &[0, 0])] {
            let mut profile = with_costs("seconds", 2, costs);
            for round in 1..=2 {
                let case = format!("{} with {case}, round {round}", format.name);
                let bytes = written(&profile, format.name, 0);
                assert!(matches!(found("nameless", &bytes), Content::Profile(_)), "{case}");
                profile = try_read(bytes).unwrap_or_else(|problem| panic!("{case}: {problem}"));
                assert_eq!(profile.header.format, format.name, "{case}");
                assert_eq!(profile.total(profile.default_metric), 0, "{case}");
                assert_eq!(profile.notices, [], "{case}");
            }
        }
    }
}

#[test]
fn a_cachegrind_file_that_is_written_in_many_pieces_is_whole_and_in_order() {
    let mut text = "desc: many\ncmd: app\nevents: Ir\n".to_owned();
    for function in 0..2500 {
        if function % 100 == 0 {
            text += &format!("fl={:02}.c\n", function / 100);
        }
        text += &format!("fn=f{function:04}\n7 2\n");
    }
    text += "summary: 5000\n";
    let profile = try_read(&text).unwrap();
    assert_eq!(
        String::from_utf8(written(&profile, "cachegrind", 0)).unwrap(),
        text
    );
}
