use crate::format::testing::{
    assert_reads, folded_lines, leaf_place, read_text, try_read, written_with_notices,
};

#[test]
fn stacks_add_up_by_name() {
    for (case, text, expected) in [
        ("equal stacks add up", "a;b 2\na;b\t3\n", vec!["a;b 5"]),
        ("fractions stay exact", "a 0.1\nb 1\na 0.2", vec!["a 0.3", "b 1"]),
        ("a lone count is idle time", "a 1\n 7\n", vec!["a 1"]),
        ("empty names are dropped", "a;;b; 1", vec!["a;b 1"]),
        (
            "two counts everywhere give the second",
            "a 1 2\na;b 3 4",
            vec!["a 2", "a;b 4"],
        ),
        (
            "otherwise the first is part of the name",
            "worker 2 17\nmain 3",
            vec!["main 3", "worker 2 17"],
        ),
        ("idle time may have two counts too", "a 1 2\n 3 5", vec!["a 2"]),
        (
            "a stack that would repeat has one count",
            "job 1 5\njob 2 9",
            vec!["job 1 5", "job 2 9"],
        ),
        (
            "a pasted file reads like a clean one",
            "\u{feff}$ cat run\r\n```\r\na;b 2 \r\n\r\n```",
            vec!["a;b 2"],
        ),
    ] {
        assert_eq!(folded_lines(&read_text(text)), expected, "{case}");
    }
}

#[test]
fn a_name_that_spells_its_place_stays_whole() {
    let profile = read_text("main (a.py:9);f (lib/b.py:3) 2");
    assert_eq!(leaf_place(&profile), "f (lib/b.py:3) at lib/b.py:3 in ");
    assert_eq!(written_with_notices(&profile, "folded", 0).1, []);
}

#[test]
fn lines_that_begin_alike_stay_apart() {
    let lines = [
        "a_long_first_name;second_name_too;c 1",
        "a_long_first_name;second_name_too_and_more;c 2",
        "a_long_first_name;second_name_two 3",
        "a_long_first_name_ 4",
    ];
    assert_eq!(folded_lines(&read_text(&lines.join("\n"))), lines);
}

#[test]
fn what_may_not_be_a_stack_is_pointed_out() {
    for (case, text, stacks, notice) in [
        (
            "a paste site's numbers",
            " 9. a;b 1\n10. a 2",
            vec!["a 2", "a;b 1"],
            "line numbers",
        ),
        (
            "a mail's quote marks",
            "> a;b 1\n>\n> a 2",
            vec!["a 2", "a;b 1"],
            "quote marks",
        ),
        (
            "an indented block",
            "    a;b 1\n    a 2",
            vec!["a 2", "a;b 1"],
            "",
        ),
        (
            "a footer",
            "a;b 1\na 2\n\nCopyright 2024",
            vec!["Copyright 2024", "a 2", "a;b 1"],
            "line 4",
        ),
        (
            "a command that can be read",
            "$ head -n 9\na;b 1",
            vec!["$ head -n 9", "a;b 1"],
            "line 1",
        ),
        (
            "a function called $",
            "$ (a.js:1) 5\n$ (a.js:1);b 1",
            vec!["$ (a.js:1) 5", "$ (a.js:1);b 1"],
            "",
        ),
        (
            "a function called >, shielded when written",
            "> (a.clj:1);b 5\na;b 1",
            vec!["\\> (a.clj:1);b 5", "a;b 1"],
            "",
        ),
        ("an operator is no quote mark", ">>=;b 1", vec![">>=;b 1"], ""),
        (
            "a date among page text",
            "Share\nPosted in 2020\na;b 1",
            vec!["Posted in 2020", "a;b 1"],
            "other text",
        ),
    ] {
        assert_reads(case, text, &stacks, notice);
    }
}

#[test]
fn stray_lines_get_a_notice() {
    let notices = read_text("a 1\nwarning: lost samples\nb 2").notices;
    assert_eq!(
        notices[0].to_string(),
        "test: 1 of 3 lines skipped\n    line 2: warning: lost samples"
    );
}

#[test]
fn an_overflow_is_an_error_with_its_line() {
    let error = try_read("a 9223372036854775807\na 1").unwrap_err().to_string();
    assert!(error.starts_with("test:2: the counts overflow"), "{error}");
}
