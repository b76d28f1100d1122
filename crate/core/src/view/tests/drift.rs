//! What is said when the machine's speed differs between runs.

use super::*;

const BEFORE: [f64; 5] = [0.9, 1.1, 1.0, 0.85, 1.15];

/// Runs of `count` functions of 1,000 samples at these `speeds`. `change` gives what each is multiplied by.
fn runs(count: usize, speeds: [f64; 5], change: impl Fn(usize) -> f64) -> [String; 5] {
    let line = |function, speed: f64| format!("main;f{function} {:.0}\n", 1000.0 * speed * change(function));
    speeds.map(|speed| (0..count).map(|function| line(function, speed)).collect())
}

fn compared(count: usize, drift: f64, change: impl Fn(usize) -> f64) -> Engine {
    comparing(
        &runs(count, BEFORE, |_| 1.0),
        &runs(count, BEFORE.map(|it| it * drift), change),
    )
}

fn changed(engine: &mut Engine) -> Vec<String> {
    let mut lines = lines(&rows(engine, &AnalysisOptions::default()));
    lines.retain(|line| !line.ends_with("Noise") && !line.ends_with("Same"));
    lines
}

fn only_f3(factor: f64) -> impl Fn(usize) -> f64 {
    move |function| if function == 3 { factor } else { 1.0 }
}

#[test]
fn drift_is_taken_out_of_the_verdicts_and_not_of_the_costs() {
    let mut engine = compared(20, 1.1, only_f3(1.4));
    assert_eq!(changed(&mut engine), ["f3 1000>1540 More"]);
    assert_eq!(
        story(&mut engine),
        "The total is within noise (+12%). The machine was 10% slower, within noise. \
         Beyond that, f3 grew by 40% (measured: +540 samples, +54%)."
    );
}

#[test]
fn an_even_slowdown_shows_in_the_total_and_is_not_put_down_to_the_machine() {
    assert_eq!(
        story(&mut compared(20, 1.5, |_| 1.0)),
        "The total rose by 10,000 samples per run (+50%). Most functions cost 50% more alike: the machine \
         was slower, or a change touches all code. Beyond that, no function has really changed."
    );
}

#[test]
fn nothing_real_is_normalised_away() {
    assert_eq!(changed(&mut compared(3, 1.0, |_| 2.0)).len(), 3, "few functions");
    assert_eq!(
        changed(&mut compared(20, 1.0, only_f3(300.0))),
        ["f3 1000>300000 More"],
        "one dominates"
    );
    let most = changed(&mut compared(
        20,
        1.0,
        |function| if function < 14 { 2.0 } else { 1.0 },
    ));
    assert_eq!(
        (most.len(), most.iter().all(|line| line.ends_with("More"))),
        (14, true),
        "most, but not all"
    );
}

#[test]
fn change_interval_and_verdict_agree() {
    for (drift, factor) in [
        (1.1, 1.4),
        (0.7, 1.2),
        (0.7, 1.6),
        (1.3, 0.9),
        (1.3, 0.5),
        (1.0, 1.05),
    ] {
        for row in rows(
            &mut compared(20, drift, only_f3(factor)),
            &AnalysisOptions::default(),
        ) {
            for cell in [row.own, row.total]
                .into_iter()
                .filter_map(|cell| cell.comparison)
            {
                let Some((low, high)) = cell.low.zip(cell.high) else {
                    continue;
                };
                let case = format!("{} at {drift} and {factor}", row.subject.name);
                assert!((low.share..=high.share).contains(&cell.change.share), "{case}");
                assert_eq!(low.share * high.share > 0.0, cell.verdict.is_real(), "{case}");
            }
        }
    }
}

#[test]
fn a_focus_on_a_grown_function_does_not_call_it_noise() {
    let mut engine = compared(20, 1.0, only_f3(1.15));
    let focus = Filter {
        action: Action::Focus,
        target: Target::Row(RowKey::Function(key(&mut engine, "f3"))),
    };
    let mut options = AnalysisOptions::default();
    options.stacks.filters.push(focus);
    let total = engine.summary(&options).unwrap().total;
    assert_eq!(total.comparison.unwrap().verdict, Verdict::More);
}
