use crate::format::testing::{assert_reads, read_text, thread_labels, try_read};

#[test]
fn trees_with_their_columns_give_their_stacks() {
    for (case, text, stacks, notice) in [
        (
            "self is what the children leave",
            "Thread: 1 (a) - 23 samples\n+ 100.00% main\n  + 91.30% f\n  | + 86.96% g\n  + 4.35% h",
            vec!["main 1", "main;f 1", "main;f;g 20", "main;h 1"],
            "",
        ),
        (
            "line numbers and quote marks are no columns",
            " 9. > Thread: 1 (a) - 2 samples\n10. > + 100.00% main\n11. >\u{a0} + 50.00% f",
            vec!["main 1", "main;f 1"],
            "line numbers",
        ),
        (
            "wrapped names are joined, with the blank that an editor trimmed",
            "Thread: 1 (a) - 1 samples\n+ 100.00% f(int,\n          char, l\n          > x)",
            vec!["f(int, char, l> x) 1"],
            "",
        ),
        (
            "a missing count is the least that fits",
            "+ 100.00% main\n + 33.33% f",
            vec!["main 2", "main;f 1"],
            "sample count",
        ),
        (
            "an inverted tree is turned, and loses its extra frame",
            "Thread: 1 (a) - 2 samples\n+ 100.00% f\n + 100.00% main\n  + 100.00% ???",
            vec!["main;f 2"],
            "inverted",
        ),
        (
            "unwindpmp adds no such frame",
            "Thread 7 (a) - 2 samples\n+ 100.00% f\n + 100.00% main\n  + 100.00% ???",
            vec!["???;main;f 2"],
            "inverted",
        ),
        (
            "rounding is settled on the largest child",
            "Thread: 1 (a) - 30000 samples\n+ 33.33% c\n+ 33.33% b\n+ 33.33% a",
            vec!["a 9999", "b 9999", "c 10002"],
            "approximate",
        ),
        (
            "a cut tree says so",
            "Thread: 1 (a) - 4 samples\n+ 75.00% main",
            vec!["main 3"],
            "truncated",
        ),
    ] {
        assert_reads(case, text, &stacks, notice);
    }
}

#[test]
fn collapsed_trees_are_rebuilt() {
    for (case, rows, stacks, notice) in [
        (
            "what does not fit is a child",
            "+ 60.00% b\n+ 50.00% a",
            vec!["m 4", "m;b 1", "m;b;a 5"],
            "",
        ),
        (
            "siblings descend by name",
            "+ 50.00% a\n+ 50.00% b",
            vec!["m 5", "m;a;b 5"],
            "",
        ),
        (
            "namesakes are no siblings",
            "+ 50.00% a\n+ 30.00% a",
            vec!["m 5", "m;a 2", "m;a;a 3"],
            "",
        ),
        (
            "a bar promises a sibling",
            "+ 50.00% b\n| + 50.00% c\n+ 30.00% a",
            vec!["m 2", "m;a 3", "m;b;c 5"],
            "",
        ),
        (
            "a later line rules a choice out",
            "+ 60.00% c\n+ 30.00% b\n| + 30.00% x\n+ 20.00% a",
            vec!["m 4", "m;c 1", "m;c;a 2", "m;c;b;x 3"],
            "",
        ),
        (
            "a tie goes to the sibling",
            "+ 60.00% b\n+ 40.00% a",
            vec!["m;a 4", "m;b 6"],
            "1 ambiguous line",
        ),
        (
            "a call that is known elsewhere decides",
            "+ 60.00% b\n+ 40.00% a\nThread: 2 (u) - 1 samples\n+ 100.00% b\n+ 100.00% a",
            vec!["b;a 1", "m 4", "m;b 2", "m;b;a 4"],
            "1 ambiguous line",
        ),
        (
            "an edited tree is capped",
            "+ 30.00% b\n+ 80.00% a",
            vec!["m 7", "m;b;a 3"],
            "capped",
        ),
    ] {
        assert_reads(
            case,
            format!("Thread: 1 (t) - 10 samples\n+ 100.00% m\n{rows}"),
            &stacks,
            notice,
        );
    }
}

#[test]
fn headers_give_labels() {
    for (header, label) in [
        ("Thread: 2 (net (v2) - io) - 1 samples", "net (v2) - io (2)"),
        ("    Thread 41203 (worker) - 1 samples", "worker (41203)"),
        ("Thread: 3", "Thread (3)"),
        ("", "Thread (1)"),
    ] {
        assert_eq!(
            thread_labels(&read_text(&format!("{header}\n+ 100.00% main"))),
            [label]
        );
    }
}

#[test]
fn trees_that_cannot_be_read_say_why() {
    let endless: String = (0..2000)
        .rev()
        .map(|name| format!("+ 0.00% f{name:04}\n"))
        .collect();
    for (text, cause) in [
        ("Thread: 1 (a) - 0 samples".to_owned(), "no samples"),
        (
            format!("+ 100.00% main\n+ 100.00% run\n{endless}"),
            "the work of rebuilding the tree is too large",
        ),
    ] {
        let error = try_read(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_long_file_is_judged_as_a_whole() {
    let plain = "Thread: 1 (a) - 2 samples\n+ 100.00% f\n  + 50.00% g\n".repeat(10_000);
    let inverted = "Thread: 2 (b) - 1 samples\n+ 100.00% h\n  + 100.00% main\n";
    let stacks = ["f 10000", "g;f 10000", "main;h 1"];
    assert_reads(
        "the last thread shows the inversion",
        plain + inverted,
        &stacks,
        "inverted",
    );
}
