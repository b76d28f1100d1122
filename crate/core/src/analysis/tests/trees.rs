use super::support::*;

#[test]
fn a_total_counts_each_sample_once() {
    for (case, stacks, expected) in [
        (
            "a callee adds to its caller",
            "main;parse 2\nmain;parse;lex 3",
            "lex 3/3, main 0/5, parse 2/5",
        ),
        (
            "recursion adds nothing",
            "main;parse;parse 4",
            "main 0/4, parse 4/4",
        ),
        (
            "separate callers add up",
            "load;parse 1\ncheck;parse 6",
            "check 0/6, load 0/1, parse 7/7",
        ),
    ] {
        assert_eq!(functions(&analyse(&[], &[stacks], &[])), expected, "{case}");
    }
}

#[test]
fn the_runs_of_a_side_make_one_tree() {
    let analysis = analyse(&[], &["a;b;c 4\na;d 1", "a;d;c 2\na;b 3\ne 1"], &[]);
    assert_eq!(tree(&analysis, false), "a=10 .b=7 ..c=4 .d=3 ..c=2 e=1");
    assert_eq!(
        tree(&analysis, true),
        "c=6 .b=4 ..a=4 .d=2 ..a=2 b=3 .a=3 d=1 .a=1 e=1"
    );
}

#[test]
fn costs_that_cancel_still_take_room() {
    assert_eq!(
        tree(&analyse(&[], &["a;b 5\na;c -5\nd 7"], &[]), false),
        "a=0 .b=5 .c=-5 d=7"
    );
}
