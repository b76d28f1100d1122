//! Holds the filters against versions that rewrite each stack as a plain list of names.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::support::*;
use crate::analysis::options::Action::{self, *};

/// A stack, outermost frame first, with one letter for each function.
type Stack = Vec<char>;

/// What `action` makes of one stack, where `targets` are the functions that it acts on.
fn filtered(stack: &[char], action: Action, targets: &str) -> Stack {
    let is_target = |name: &char| targets.contains(*name);
    let outermost = stack.iter().position(is_target);
    let mut result = stack.to_vec();
    match action {
        Focus => _ = result.drain(..outermost.unwrap_or(stack.len())),
        Drop if outermost.is_some() => result.clear(),
        Drop => {}
        Collapse => result.truncate(outermost.map_or(stack.len(), |index| index + 1)),
        Hide if stack.iter().all(is_target) => result = stack.last().copied().into_iter().collect(),
        Hide => result.retain(|name| !is_target(name)),
        Squash => result.dedup_by(|inner, outer| is_target(inner) && is_target(outer)),
        FoldRecursion => {
            result.clear();
            for name in stack {
                let outer = result.iter().position(|caller| caller == name && is_target(name));
                result.truncate(outer.unwrap_or(result.len()));
                result.push(*name);
            }
        }
    }
    result
}

/// The rows that [`functions`] should give.
fn function_rows(stacks: &[(Stack, u32)]) -> String {
    let sum = |counts: &dyn Fn(&Stack) -> bool| -> u32 {
        stacks
            .iter()
            .filter(|(stack, _)| counts(stack))
            .map(|(_, cost)| cost)
            .sum()
    };
    let mut rows = Vec::new();
    for name in 'a'..='e' {
        let own = sum(&|stack| stack.last() == Some(&name));
        let total = sum(&|stack| stack.contains(&name));
        if total > 0 {
            rows.push(format!("{name} {own}/{total}"));
        }
    }
    rows.join(", ")
}

/// The total of each path from a root.
fn path_totals(stacks: &[(Stack, u32)], inverted: bool) -> BTreeMap<Stack, u32> {
    let mut totals = BTreeMap::new();
    for (stack, cost) in stacks {
        let mut path = stack.clone();
        if inverted {
            path.reverse();
        }
        for length in 1..=path.len() {
            *totals.entry(path[..length].to_vec()).or_default() += cost;
        }
    }
    totals
}

/// The same totals, read from what [`tree`] gives. No path may be there twice.
fn totals_in(tree: &str) -> BTreeMap<Stack, u32> {
    let mut totals = BTreeMap::new();
    let mut path = Stack::new();
    for row in tree.split_whitespace() {
        let (node, total) = row.split_once('=').unwrap();
        path.truncate(node.len() - 1);
        path.extend(node.chars().last());
        assert_eq!(
            totals.insert(path.clone(), total.parse().unwrap()),
            None,
            "{tree}"
        );
    }
    totals
}

fn folded(run: &[(String, u32)]) -> String {
    let line = |(stack, cost): &(String, u32)| {
        let names: Vec<_> = stack.chars().map(String::from).collect();
        format!("{} {cost}\n", names.join(";"))
    };
    run.iter().map(line).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn filters_do_what_they_would_do_to_each_stack_alone(
        runs in prop::collection::vec(prop::collection::vec(("[a-e]{2,8}", 1..50u32), 1..12), 1..4),
        filters in prop::collection::vec(
            (prop::sample::select(&[Focus, Hide, Drop, Collapse, Squash, FoldRecursion][..]), "[a-e]{1,3}"),
            0..4,
        ),
    ) {
        let mut stacks: Vec<(Stack, u32)> = Vec::new();
        for (names, cost) in runs.iter().flatten() {
            let mut stack: Stack = names.chars().collect();
            for (action, targets) in &filters {
                stack = filtered(&stack, *action, targets);
            }
            stacks.push((stack, *cost));
        }

        let texts: Vec<_> = runs.iter().map(|run| folded(run)).collect();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let patterns: Vec<_> = filters.iter().map(|(action, targets)| (*action, format!("[{targets}]"))).collect();
        let patterns: Vec<_> = patterns.iter().map(|(action, pattern)| (*action, pattern.as_str())).collect();
        let analysis = analyse(&[], &texts, &patterns);
        prop_assert_eq!(functions(&analysis), function_rows(&stacks));
        for inverted in [false, true] {
            prop_assert_eq!(totals_in(&tree(&analysis, inverted)), path_totals(&stacks, inverted));
        }
    }
}
