use super::*;
use crate::profile::{Builder, Certainty, ContextId, Metric};

#[test]
fn runs_that_measure_different_things_each_count_in_their_own_metric() {
    let mut engine = comparing(&[], &[&cachegrind("fl=a.c\nfn=f\n1 9"), "f 1", "f 2"]);
    for (metric, headline, lacking) in [
        (None, "3 samples", [true, false, false]),
        (Some("Ir"), "9 Ir", [false, true, true]),
    ] {
        let options = AnalysisOptions {
            metric: metric.map(String::from),
            ..AnalysisOptions::default()
        };
        let runs = engine.shelf(&options).candidate.runs;
        assert!(runs.iter().all(|run| run.included));
        assert_eq!(
            runs.iter().map(|run| run.lacks_metric).collect::<Vec<_>>(),
            lacking
        );
        let summary = engine.summary(&options).unwrap();
        assert_eq!(summary.headline, headline);
        let groups: Vec<_> = summary
            .metric_groups
            .iter()
            .map(|it| (&*it.runs, &*it.metrics[0].name))
            .collect();
        assert_eq!(groups, [("0.out", "Ir"), ("1.out and 1 more", "samples")]);
    }
}

#[test]
fn a_run_far_from_its_siblings_is_flagged_and_still_counts() {
    let mut engine = comparing(&[], &["f 1000", "f 1010", "f 990", "f 2000"]);
    let runs = engine.shelf(&AnalysisOptions::default()).candidate.runs;
    assert_eq!(
        runs.iter().map(|run| run.outlier.as_deref()).collect::<Vec<_>>(),
        [None, None, None, Some("+99% from the median of its side")]
    );
    assert_eq!(
        engine
            .summary(&AnalysisOptions::default())
            .unwrap()
            .total
            .value
            .exact
            .to_string(),
        "5000"
    );
}

#[test]
fn edits_change_what_is_compared() {
    let mut engine = comparing(&["f 100"], &["f 300", "f 500"]);
    let items: Vec<_> = engine
        .shelf(&AnalysisOptions::default())
        .candidate
        .runs
        .iter()
        .map(|run| run.item)
        .collect();
    for (edit, expected) in [
        (
            Edit::Include {
                item: items[1],
                included: false,
            },
            "100 → 300 samples (+200%)",
        ),
        (Edit::Swap, "300 → 100 samples (-67%)"),
        (
            Edit::Move {
                items: vec![items[0]],
                to: Side::Candidate,
            },
            "400 samples",
        ),
        (
            Edit::Remove {
                items: vec![items[0]],
            },
            "100 samples",
        ),
    ] {
        engine.workspace.edit(edit);
        assert_eq!(
            engine.summary(&AnalysisOptions::default()).unwrap().headline,
            expected
        );
    }
}

#[test]
fn sides_sampled_at_different_rates_compare_in_time() {
    let mut engine = Engine::default();
    for (side, samples, period) in [
        (Side::Baseline, 100, 10_000_000),
        (Side::Candidate, 1000, 1_000_000),
    ] {
        let time = Metric::new("cpu", "nanoseconds", Certainty::Weighted { samples });
        let mut builder = Builder::with_metrics([Metric::samples(), time]).unwrap();
        builder.profile.header.period_nanoseconds = Some(period);
        let frame = builder.named_frame(b"f");
        let stack = builder.push(None, frame);
        builder
            .add_sample(
                stack,
                ContextId::NONE,
                &[samples as i64, (samples * period) as i64],
            )
            .unwrap();
        add_resolved(&mut engine, side, "run", builder.finish().unwrap());
    }
    assert_eq!(
        engine.summary(&AnalysisOptions::default()).unwrap().headline,
        "1.00 s → 1.00 s (0%)"
    );
    let in_samples = engine
        .summary(&AnalysisOptions {
            metric: Some("samples".into()),
            ..AnalysisOptions::default()
        })
        .unwrap();
    assert!(in_samples.warnings[0].text.contains("different rates"));
}

fn example(name: &str) -> File {
    let path = format!("{}/../../www/examples/after/{name}", env!("CARGO_MANIFEST_DIR"));
    File::in_memory(name, std::fs::read(path).unwrap())
}

#[test]
fn a_late_binary_names_the_frames_and_what_was_selected() {
    let mut engine = Engine::default();
    let options = AnalysisOptions::default();
    add(&mut engine, Side::Candidate, example("run1.prof"));
    let before = engine.summary(&options).unwrap();
    assert!(
        before.warnings[0].text.starts_with("libtextkit.so holds"),
        "{:?}",
        before.warnings
    );

    add(&mut engine, Side::Candidate, example("libtextkit.so"));
    let selected = engine
        .inspect(&options, &before.default_selection.unwrap().function)
        .unwrap();
    assert!(
        selected.whole_name.contains("KeyTable::intern"),
        "{}",
        selected.whole_name
    );
    assert_eq!(engine.summary(&options).unwrap().total, before.total);
}
