//! Series of builds: small exact ones, and seeded noisy ones whose truth is known.

use rand_distr::{Distribution, Normal, Poisson};
use rand_pcg::Pcg64;

use super::*;

/// The series whose builds have these files as their runs, named `b0`, `b1` and so on.
fn series_of<Text: AsRef<str>>(builds: &[Vec<Text>], options: &AnalysisOptions) -> Series {
    let mut series = Series::new(options);
    for (index, runs) in builds.iter().enumerate() {
        let name = format!("b{index}");
        let reading = BuildReading::new(&comparing(&[], runs).workspace, options, &name).unwrap();
        series.add(name, reading).unwrap();
    }
    series
}

fn trend_of<Text: AsRef<str>>(builds: &[Vec<Text>]) -> Trend {
    let mut series = series_of(builds, &AnalysisOptions::default());
    series.trend(&TrendQuery::default()).unwrap()
}

/// Each change as `NAME PLACE BEFORE>AFTER`.
fn changes(trend: &Trend) -> Vec<String> {
    let line = |row: &TrendRow, change: &TrendChange| {
        let before = &change.cost.comparison.as_ref().unwrap().base.exact;
        format!(
            "{} {} {before}>{}",
            row.subject.name, change.place, change.cost.value.exact
        )
    };
    let of_row = |row: &TrendRow| Vec::from_iter(row.changes.iter().map(|change| line(row, change)));
    trend.rows.iter().flat_map(of_row).collect()
}

/// Each change as `NAME PLACE`.
fn places(trend: &Trend) -> Vec<String> {
    let without_costs = |line: &String| line.rsplit_once(' ').unwrap().0.to_owned();
    changes(trend).iter().map(without_costs).collect()
}

fn told(trend: &Trend) -> String {
    trend.story.iter().map(|phrase| phrase.text.as_str()).collect()
}

/// A build for each count of `parse`, beside an `emit` that never changes. Each has a folder of its own.
fn exact(counts: &[i64]) -> Vec<Vec<String>> {
    let build = |(index, count)| {
        vec![cachegrind(&format!(
            "fl=/ci/{index}/a.c\nfn=emit\n1 1000\nfn=parse\n9 {count}"
        ))]
    };
    counts.iter().enumerate().map(build).collect()
}

#[test]
fn exact_counts_show_every_step_up_and_down_with_one_run_a_build() {
    let trend = trend_of(&exact(&[100, 100, 150, 150, 150, 151, 90, 90]));
    assert_eq!(
        changes(&trend),
        ["parse b2 100>150", "parse b5 150>151", "parse b6 151>90"]
    );
    assert_eq!(trend.headline, "8 builds: 1,100 → 1,090 Ir (-0.91%)");
    assert_eq!((trend.steady_count, trend.total_changes.len()), (1, 3));
    assert_eq!(
        told(&trend),
        "In b6, parse fell from 151 to 90 Ir (-40%). The total fell there by 61 Ir (-5.3%). \
         In b2, parse rose from 100 to 150 Ir (+50%). The total rose there by 50 Ir (+4.5%). \
         The table has 1 more change."
    );
    let BuildPair { baseline, candidate } = trend.first_look.builds;
    assert_eq!([baseline, candidate], ["b5", "b6"]);
}

#[test]
fn small_steps_in_a_row_are_creep_and_a_large_one_among_them_is_not() {
    let trend = trend_of(&exact(&[100, 100, 102, 104, 107, 109, 200, 200]));
    assert_eq!(changes(&trend), ["parse b2 to b5 100>109", "parse b6 109>200"]);
    assert_eq!(trend.rows[0].changes[0].note.as_deref(), Some("creep"));
}

#[test]
fn functions_pair_along_the_series_as_in_a_comparison() {
    let bodies = [
        "fl=/one/a.c\nfn=parse\n1 10\nfn=init\n5 1\nfl=/one/b.c\nfn=init\n1 2",
        "fl=/two/a.c\nfn=parse.isra.0\n3 10\nfn=init\n5 1",
        "fl=/three/moved.c\nfn=parse\n1 10\nfl=/three/a.c\nfn=init\n5 1\nfl=/three/b.c\nfn=init\n1 2",
    ];
    let trend = trend_of(&bodies.map(|body| vec![cachegrind(body)]));
    assert_eq!(trend.rows.len(), 1);
    assert_eq!(trend.rows[0].recorded.file, "/three/b.c");
    let verdicts = trend.rows[0]
        .changes
        .iter()
        .map(|it| it.cost.comparison.as_ref().unwrap().verdict);
    assert_eq!(Vec::from_iter(verdicts), [Verdict::Gone, Verdict::New]);
}

#[test]
fn filters_and_rules_apply_to_every_build() {
    let builds = [
        "main;old;copy 900\nmain;emit 5000",
        "main;new;copy 1800\nmain;emit 5000",
    ]
    .map(|it| vec![it; 3]);
    let mut options = AnalysisOptions::default();
    options.pairing.rules.push(Rule {
        renames: Renames::Functions,
        expression: "s/old/new/".into(),
    });
    for pattern in ["copy", "nothing"] {
        options.stacks.filters.push(Filter {
            action: Action::Hide,
            target: Target::Pattern(pattern.into()),
        });
    }
    let trend = series_of(&builds, &options)
        .trend(&TrendQuery::default())
        .unwrap();
    assert_eq!(changes(&trend), ["new b1 900>1800"]);
    assert_eq!(trend.remarks, ["hide: copy", "hide: nothing"]);
    assert_eq!(
        trend.warnings[0].text,
        "The filter \"hide: nothing\" matches no function in any build."
    );
}

#[test]
fn another_order_needs_no_new_reading() {
    let mut series = series_of(&exact(&[100, 200, 100, 200]), &AnalysisOptions::default());
    let in_order = |names: &[&str]| TrendQuery {
        order: Some(names.iter().map(|&name| name.into()).collect()),
        ..TrendQuery::default()
    };
    assert_eq!(
        changes(&series.trend(&in_order(&["b2", "b0", "b3"])).unwrap()),
        ["parse b3 100>200"]
    );
    assert!(
        series
            .trend(&in_order(&["b2"]))
            .unwrap_err()
            .to_string()
            .contains("at least two builds")
    );
}

#[test]
fn a_build_that_measures_something_else_is_refused() {
    let options = AnalysisOptions::default();
    let mut series = series_of(&exact(&[100]), &options);
    let reading = BuildReading::new(&viewing("main;parse 5").workspace, &options, "b1").unwrap();
    let refusal = series.add("b1".into(), reading).unwrap_err().to_string();
    assert!(
        refusal.starts_with("b1: it measures samples, and b0 measures Ir"),
        "{refusal}"
    );
}

#[test]
fn the_gate_holds_the_last_build_against_the_level_before_it() {
    let gate = |counts: &[i64]| {
        series_of(&exact(counts), &AnalysisOptions::default())
            .gate(0.03)
            .unwrap()
    };
    assert_eq!(
        gate(&[1000, 0, 0, 100]).text,
        "Gate failed: the total grew by 10% (allowed: 3%). That is b3 against b1 to b2."
    );
    assert_eq!(gate(&[0, 500, 500, 510]).outcome, Outcome::Passed);
}

const FUNCTIONS: usize = 40;
const SERIES: usize = 20;

/// Twelve builds of `runs` runs, each of 10,000 samples on a machine whose speed varies by 10%. `factor` gives
/// what a build multiplies a function by; `f2` holds 8%.
fn noisy(random: &mut Pcg64, runs: usize, factor: impl Fn(usize, usize) -> f64) -> Vec<Vec<String>> {
    let harmonic: f64 = (1..=FUNCTIONS).map(|rank| 1.0 / rank as f64).sum();
    let mut run = |build: usize| {
        let speed: f64 = Normal::new(1.0, 0.1).unwrap().sample(random);
        let line = |function: usize| {
            let own = Normal::new(factor(build, function), 0.03).unwrap().sample(random);
            let expected = 10_000.0 / (function + 1) as f64 / harmonic * speed * own;
            format!(
                "main;f{function} {}\n",
                Poisson::new(expected).unwrap().sample(random)
            )
        };
        (0..FUNCTIONS).map(line).collect::<String>()
    };
    (0..12)
        .map(|build| (0..runs).map(|_| run(build)).collect())
        .collect()
}

/// In how many of the seeded series the changes are just those `expected`.
fn count(runs: usize, factor: impl Fn(usize, usize) -> f64, expected: impl Fn(&[String]) -> bool) -> usize {
    let mut random = Pcg64::new(7, 11);
    let is_right = |_: &usize| expected(&places(&trend_of(&noisy(&mut random, runs, &factor))));
    (0..SERIES).filter(is_right).count()
}

/// `f2` is multiplied by what `factor` gives for the build.
fn of_f2(factor: impl Fn(usize) -> f64) -> impl Fn(usize, usize) -> f64 {
    move |build, function| if function == 2 { factor(build) } else { 1.0 }
}

#[test]
fn a_steady_series_seldom_raises_an_alarm() {
    for runs in [1, 3] {
        let quiet = count(runs, |_, _| 1.0, <[String]>::is_empty);
        assert!(quiet >= SERIES - 2, "{runs} runs a build: {quiet}");
    }
}

#[test]
fn a_step_is_traced_to_its_function_and_build_also_with_one_run_a_build() {
    for (runs, factor) in [(3, 1.25), (1, 1.5)] {
        let step = of_f2(|build| if build >= 7 { factor } else { 1.0 });
        let traced = count(runs, step, |found| found == ["f2 b7"]);
        assert!(traced >= SERIES - 3, "{runs} runs a build: {traced}");
    }
}

#[test]
fn a_step_that_is_taken_back_is_two_steps() {
    let bump = of_f2(|build| if (4..6).contains(&build) { 1.4 } else { 1.0 });
    let traced = count(3, bump, |found| found == ["f2 b4", "f2 b6"]);
    assert!(traced >= SERIES - 3, "{traced}");
}

#[test]
fn slow_growth_is_creep() {
    let growth = of_f2(|build| 1.0 + 0.04 * build as f64);
    let named = count(
        3,
        growth,
        |found| matches!(found, [only] if only.starts_with("f2 ") && only.contains(" to ")),
    );
    assert!(named >= SERIES - 4, "{named}");
}

#[test]
fn a_slower_machine_blames_no_function_and_is_said_to_be_one() {
    let slower = |build: usize, _| if build >= 6 { 1.5 } else { 1.0 };
    assert!(count(3, slower, <[String]>::is_empty) >= SERIES - 2);
    let story = told(&trend_of(&noisy(&mut Pcg64::new(7, 11), 3, slower)));
    assert!(
        story.starts_with("In b6, the total rose") && story.contains("the machine's speed"),
        "{story}"
    );
}

#[test]
fn a_change_in_most_functions_is_no_slower_machine_if_much_of_the_cost_stays() {
    let all_but_two = |build: usize, function| if build >= 6 && function > 1 { 1.5 } else { 1.0 };
    let blames_rightly =
        |found: &[String]| found.contains(&"f2 b6".into()) && !found.contains(&"f0 b6".into());
    let right = count(3, all_but_two, blames_rightly);
    assert!(right >= SERIES - 3, "{right}");
}

/// Builds of `runs` runs that agree, in which `parse` has each of `counts` beside a steady `emit`.
fn sampled(counts: &[i64], runs: i64) -> Vec<Vec<String>> {
    let run =
        |count: i64, run: i64| format!("main;parse {}\nmain;emit {}\n", count + 9 * run, 5000 - 7 * run);
    counts
        .iter()
        .map(|&count| (0..runs).map(|it| run(count, it)).collect())
        .collect()
}

#[test]
fn steps_in_half_of_a_short_series_do_not_pass_for_its_noise() {
    for runs in [1, 3] {
        let trend = trend_of(&sampled(&[1000, 1000, 3000, 1000, 1000, 3000], runs));
        assert_eq!(
            places(&trend),
            ["parse b2", "parse b3", "parse b5"],
            "{runs} runs a build"
        );
        assert_eq!(places(&trend_of(&sampled(&[1000, 3000], runs))), ["parse b1"]);
    }
}

#[test]
fn one_build_off_the_level_is_found_among_four() {
    let trend = trend_of(&sampled(&[1000, 1000, 3000, 1000], 3));
    assert_eq!(places(&trend), ["parse b2", "parse b3"]);
}

#[test]
fn creep_hides_a_step_neither_from_the_table_nor_from_the_gate() {
    let counts = [6000, 5500, 5000, 4500, 4000, 3500, 3000, 2500, 2000, 1500, 4000];
    for runs in [1, 3] {
        let mut series = series_of(&sampled(&counts, runs), &AnalysisOptions::default());
        let found = places(&series.trend(&TrendQuery::default()).unwrap());
        assert!(
            matches!(&found[..], [creep, step] if creep.contains(" to ") && step == "parse b10"),
            "{found:?}"
        );
        assert_eq!(
            series.gate(0.03).unwrap().outcome,
            Outcome::Failed,
            "{runs} runs a build"
        );
    }
}

#[test]
fn a_cost_of_unknown_error_that_comes_and_goes_has_not_changed() {
    let run = |index: usize| {
        let rare = if index % 11 == 3 { 400 + index } else { 0 };
        let parse = if index < 18 { 1000 } else { 2000 } + index % 5;
        format!(
            "cmd: app\nevents: ticks\nfl=a.c\nfn=parse\n1 {parse}\nfn=collect\n2 {rare}\nsummary: {}\n",
            parse + rare
        )
    };
    let builds: Vec<Vec<_>> = (0..12)
        .map(|build| (3 * build..3 * build + 3).map(run).collect())
        .collect();
    assert_eq!(places(&trend_of(&builds)), ["parse b6"]);
}
