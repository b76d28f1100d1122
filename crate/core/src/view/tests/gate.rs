//! What the gate decides, and how it says so.

use super::*;

fn verdict(
    baseline: &[impl AsRef<str>],
    candidate: &[impl AsRef<str>],
    scale: Scale,
    query: GateQuery,
) -> GateVerdict {
    let options = AnalysisOptions {
        scale,
        ..AnalysisOptions::default()
    };
    let baseline: Vec<_> = baseline.iter().map(AsRef::as_ref).collect();
    let candidate: Vec<_> = candidate.iter().map(AsRef::as_ref).collect();
    let query = GateQuery {
        threshold: 0.03,
        ..query
    };
    comparing(&baseline, &candidate).gate(&options, &query).unwrap()
}

fn totals(totals: &[i64]) -> Vec<String> {
    totals.iter().map(|total| format!("f {total}")).collect()
}

#[test]
fn the_total_gets_one_of_three_verdicts_in_any_scale() {
    let baseline = totals(&[100_000, 101_000, 99_000, 100_500, 99_500]);
    for (candidate, expected) in [
        (
            &[100_000, 101_000, 99_000, 100_500, 99_500][..],
            "Gate passed: the total grew by 1.2% at most (allowed: 3%).",
        ),
        (
            &[90_000, 91_000, 89_000],
            "Gate passed: the total did not grow (allowed: 3%).",
        ),
        (
            &[110_000, 111_000, 109_000],
            "Gate failed: the total grew by 10% (allowed: 3%).",
        ),
        (
            &[130_000, 131_000, 129_000, 130_000, 260_000],
            "Gate failed: the total grew by 30% in a typical run (allowed: 3%).",
        ),
        (
            &[100_000, 110_000, 90_000, 105_000, 95_000],
            "Gate inconclusive: the total may have grown by up to 9.8% (allowed: 3%). About 110 runs a side would decide.",
        ),
    ] {
        for scale in [Scale::PerRun, Scale::Sum, Scale::Share] {
            assert_eq!(
                verdict(&baseline, &totals(candidate), scale, GateQuery::default()).text,
                expected
            );
        }
    }
}

#[test]
fn one_sampled_run_a_side_is_judged_by_sampling_error_and_says_so() {
    for (case, baseline, candidate, expected) in [
        ("real and large", "f 10000", "f 11000", Outcome::Failed),
        ("real but small", "f 1000000", "f 1020000", Outcome::Passed),
        (
            "large but within sampling error",
            "f 100",
            "f 110",
            Outcome::Inconclusive,
        ),
        ("a fall", "f 11000", "f 10000", Outcome::Passed),
    ] {
        let gate = verdict(&[baseline], &[candidate], Scale::PerRun, GateQuery::default());
        assert_eq!(gate.outcome, expected, "{case}");
        assert!(gate.text.contains("rests on sampling error alone"), "{case}");
    }
}

#[test]
fn exact_counts_always_decide() {
    for (count, expected) in [
        (103, "Gate passed: the total grew by 3.0% (allowed: 3%)."),
        (104, "Gate failed: the total grew by 4.0% (allowed: 3%)."),
    ] {
        let [baseline, candidate] = [100, count].map(|count| cachegrind(&format!("fl=a.c\nfn=f\n1 {count}")));
        assert_eq!(
            verdict(&[baseline], &[candidate], Scale::PerRun, GateQuery::default()).text,
            expected
        );
    }
}

#[test]
fn a_named_function_is_held_by_its_total_cost() {
    let query = GateQuery {
        functions: vec!["f".into()],
        ..GateQuery::default()
    };
    let gate = verdict(
        &["f;g 1000\nh 90000"],
        &["f;g 1500\nh 89500"],
        Scale::PerRun,
        query,
    );
    assert!(
        gate.text.starts_with("Gate failed: f grew by 50% "),
        "{}",
        gate.text
    );
}

#[test]
fn any_function_is_held_as_a_share_of_the_total() {
    let query = GateQuery {
        any_function: true,
        ..GateQuery::default()
    };
    for (candidate, expected) in [
        ("f 30000\ng 970000", "Gate passed: "),
        ("f 60000\ng 940000", "Gate failed: f grew by 5.0% of the total "),
    ] {
        let gate = verdict(&["f 10000\ng 990000"], &[candidate], Scale::PerRun, query.clone());
        assert!(gate.text.starts_with(expected), "{}", gate.text);
    }
}
