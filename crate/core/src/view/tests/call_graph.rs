use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// A Callgrind file from self costs, and calls as (caller, callee, cost).
fn callgrind(own: &[(&str, u32)], calls: &[(&str, &str, u32)]) -> String {
    let own = own.iter().map(|(name, cost)| format!("fn={name}\n1 {cost}\n"));
    let calls = calls
        .iter()
        .map(|(caller, callee, cost)| format!("fn={caller}\ncfn={callee}\ncalls=2 1\n1 {cost}\n"));
    format!("events: Ir\nfl=a.c\n{}", own.chain(calls).collect::<String>())
}

#[test]
fn recursion_adds_nothing_and_cycles_are_marked() {
    let own = [("main", 1), ("fib", 50), ("even", 20), ("odd", 10), ("leaf", 5)];
    let calls = [
        ("main", "fib", 50),
        ("fib", "fib", 400),
        ("main", "even", 35),
        ("even", "odd", 90),
        ("odd", "even", 70),
        ("odd", "leaf", 5),
    ];
    let rows = rows(
        &mut viewing(&callgrind(&own, &calls)),
        &AnalysisOptions::default(),
    );
    assert_eq!(
        lines(&rows),
        ["fib 50/50", "even 20/20", "odd 10/15", "leaf 5/5", "main 1/86"]
    );
    assert_eq!(
        rows.iter().map(|row| row.in_cycle).collect::<Vec<_>>(),
        [false, true, true, false, false]
    );
    assert_eq!(rows[0].calls.as_ref().unwrap().value.exact.to_string(), "4");
}

#[test]
fn a_recursive_call_has_a_count_but_no_cost_and_filters_keep_the_counts() {
    let own = [("main", 1), ("fib", 50), ("leaf", 5)];
    let calls = [("main", "fib", 55), ("fib", "fib", 400), ("fib", "leaf", 5)];
    let mut engine = viewing(&callgrind(&own, &calls));
    let filtered = |action, name: &str| {
        let mut options = AnalysisOptions::default();
        options.stacks.filters.push(Filter {
            action,
            target: Target::Pattern(name.into()),
        });
        options
    };
    for (options, expected) in [
        (
            AnalysisOptions::default(),
            &["fib>fib cycle x2", "fib>leaf 5 x2", "main>fib 55 x2"][..],
        ),
        (
            filtered(Action::Hide, "leaf"),
            &["fib>fib cycle x2", "main>fib 55 x2"],
        ),
        (
            filtered(Action::FoldRecursion, "fib"),
            &["fib>leaf 5 x2", "main>fib 55 x2"],
        ),
    ] {
        assert_eq!(super::graph::edges(&mut engine, &options, 9), expected);
        let calls = rows(&mut engine, &options).remove(0).calls;
        assert_eq!(calls.unwrap().value.exact.to_string(), "4");
    }
}

#[test]
fn where_recursion_has_names_of_its_own_a_cycle_hides_no_total() {
    // main > load > free, and main > free > close > load: neither ever runs inside itself.
    let own = [("load", 30), ("free", 12), ("close", 4), ("fib", 1), ("fib'2", 2)];
    let calls = [
        ("main", "load", 22),
        ("load", "free", 2),
        ("main", "free", 24),
        ("free", "close", 14),
        ("close", "load", 10),
        ("main", "fib", 3),
        ("fib", "fib'2", 2),
    ];
    let rows = rows(
        &mut viewing(&callgrind(&own, &calls)),
        &AnalysisOptions::default(),
    );
    assert_eq!(lines(&rows)[..3], ["load 30/32", "free 12/26", "close 4/14"]);
    assert!(rows.iter().all(|row| !row.in_cycle));
}

#[test]
fn a_cycle_is_cut_at_its_lightest_call() {
    let calls = [
        ("main", "a", 100),
        ("a", "c", 2),
        ("a", "b", 98),
        ("b", "d", 98),
        ("d", "c", 98),
        ("c", "a", 1),
    ];
    let mut engine = viewing(&callgrind(&[("c", 100)], &calls));
    let expected = "main=100 .a=100 ..b=98 ...d=98 ....c=98 ..c=2";
    assert_eq!(
        outline(&mut engine, &AnalysisOptions::default(), &whole_tree(false)),
        expected
    );
}

#[test]
fn a_shared_callee_is_divided_in_proportion_and_called_an_estimate() {
    let calls = [
        ("main", "a", 30),
        ("main", "b", 10),
        ("a", "c", 30),
        ("b", "c", 10),
        ("c", "d", 20),
    ];
    let mut engine = viewing(&callgrind(&[("c", 20), ("d", 20)], &calls));
    let expected = "main=40 .a=30 ..c=30 ...d=15 .b=10 ..c=10 ...d=5";
    assert_eq!(
        outline(&mut engine, &AnalysisOptions::default(), &whole_tree(false)),
        expected
    );
    assert!(engine.summary(&AnalysisOptions::default()).unwrap().estimated);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_estimated_tree_never_changes_a_self_cost(
        costs in prop::collection::vec(1..1000u32, 6),
        edges in prop::collection::vec((0..6usize, 0..6usize, 0..2000u32), 1..16),
    ) {
        const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
        let own: Vec<_> = NAMES.into_iter().zip(costs).collect();
        let calls: Vec<_> = edges.into_iter().map(|(caller, callee, cost)| (NAMES[caller], NAMES[callee], cost)).collect();
        let tree = viewing(&callgrind(&own, &calls)).tree(&AnalysisOptions::default(), &whole_tree(false)).unwrap();
        for (name, cost) in own {
            let nodes = tree.rows.iter().filter(|row| row.subject.name == name);
            prop_assert_eq!(nodes.map(|row| row.own.value.exact.to_string().parse::<u32>().unwrap()).sum::<u32>(), cost);
        }
    }
}
