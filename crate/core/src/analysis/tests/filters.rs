use super::support::*;
use crate::analysis::options::Action::*;

#[test]
fn filters_reshape_stacks() {
    let stacks = "a;b;c 4\na;b 2\na;d;b;e 1\na;d 8";
    for (case, stacks, filters, expected) in [
        (
            "focus roots every path at the function",
            stacks,
            vec![(Focus, "b")],
            "b=7 .c=4 .e=1",
        ),
        (
            "focus starts at the outermost call",
            "a;r;b;r 3",
            vec![(Focus, "r")],
            "r=3 .b=3 ..r=3",
        ),
        (
            "hide gives self cost to the caller",
            stacks,
            vec![(Hide, "b")],
            "a=15 .d=9 ..e=1 .c=4",
        ),
        (
            "a hidden root keeps its self cost",
            "a;b 4\na 1",
            vec![(Hide, "a")],
            "b=4 a=1",
        ),
        ("drop removes whole stacks", stacks, vec![(Drop, "b")], "a=8 .d=8"),
        (
            "collapse takes in the callees",
            stacks,
            vec![(Collapse, "b")],
            "a=15 .d=9 ..b=1 .b=6",
        ),
        (
            "squash joins neighbours only",
            "a;x1;x2;b;x3 1",
            vec![(Squash, "^x")],
            "a=1 .x1=1 ..b=1 ...x3=1",
        ),
        (
            "direct recursion folds",
            "a;r;r;r;b 1\na;r 2",
            vec![(FoldRecursion, "r")],
            "a=3 .r=3 ..b=1",
        ),
        (
            "indirect recursion folds",
            "a;r;s;r;b 1\na;r;s 2",
            vec![(FoldRecursion, "")],
            "a=3 .r=3 ..s=2 ..b=1",
        ),
        (
            "filters apply in order",
            stacks,
            vec![(Focus, "d"), (Hide, "b")],
            "d=9 .e=1",
        ),
        (
            "what is hidden cannot be dropped",
            stacks,
            vec![(Hide, "d"), (Drop, "d")],
            "a=15 .b=7 ..c=4 ..e=1",
        ),
        (
            "an exact name is no pattern",
            "start_main;main 1",
            vec![(Focus, "main")],
            "main=1",
        ),
    ] {
        assert_eq!(
            tree(&analyse(&[], &[stacks], &filters), false),
            expected,
            "{case}"
        );
    }
}
