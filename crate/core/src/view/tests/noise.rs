use super::*;

fn first(baseline: &[String], candidate: &[String]) -> (Verdict, Option<(String, String)>) {
    let change = rows(&mut comparing(baseline, candidate), &AnalysisOptions::default())
        .remove(0)
        .own
        .comparison
        .unwrap();
    (
        change.verdict,
        change
            .low
            .zip(change.high)
            .map(|(low, high)| (low.text, high.text)),
    )
}

#[test]
fn one_sampled_run_a_side_gets_the_interval_of_sampling_error() {
    // 1.96 times the root of 100 + 300 is 39.2.
    assert_eq!(
        first(&["f 100".into()], &["f 300".into()]),
        (Verdict::More, Some(("+161".into(), "+239".into())))
    );
    assert_eq!(first(&["f 100".into()], &["f 120".into()]).0, Verdict::Noise);
}

#[test]
fn runs_that_vary_as_a_whole_are_pointed_out() {
    for (case, totals, is_pointed_out) in [
        ("a busy machine", [9000, 10_000, 11_000], true),
        ("a steady one", [9900, 10_000, 10_100], false),
        ("too few samples to tell", [90, 100, 110], false),
    ] {
        let runs = totals.map(|total| format!("f {total}"));
        let warnings = warnings(&mut comparing(&runs, &runs)).concat();
        assert_eq!(
            warnings.contains("Whole runs vary by 10%"),
            is_pointed_out,
            "{case}: {warnings}"
        );
    }
}

#[test]
fn too_few_samples_make_no_function_new() {
    assert_eq!(first(&["g 500".into()], &["g 500\nf 4".into()]).0, Verdict::Noise);
}

#[test]
fn exact_counts_get_an_interval_only_from_runs_that_disagree() {
    let runs = |counts: &[i64]| {
        counts
            .iter()
            .map(|count| cachegrind(&format!("fl=a.c\nfn=f\n1 {count}")))
            .collect::<Vec<_>>()
    };
    const LARGE: i64 = 70_000_000_001;
    assert_eq!(first(&runs(&[LARGE]), &runs(&[LARGE + 1])), (Verdict::More, None));
    assert_eq!(
        first(&runs(&[LARGE; 3]), &runs(&[LARGE + 1; 3])),
        (Verdict::More, None)
    );
    let (verdict, interval) = first(&runs(&[100, 110, 120]), &runs(&[101, 111, 121]));
    // Student's 2.776 at four degrees of freedom, times 10 times the root of 2/3, is 22.7.
    assert_eq!(
        (verdict, interval),
        (Verdict::Noise, Some(("-21.7".into(), "+23.7".into())))
    );
}
