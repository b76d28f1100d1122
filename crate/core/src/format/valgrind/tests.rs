use crate::base::problem::Kind;
use crate::format::ReadOptions;
use crate::format::testing::{all_costs, read_text, try_read, try_read_with, written};
use crate::profile::{Certainty, Profile};

/// The self costs as Cachegrind's lines, without header and summary.
fn rows(profile: &Profile) -> String {
    let text = String::from_utf8(written(profile, "cachegrind", 0)).unwrap();
    let lines: Vec<_> = text
        .lines()
        .skip_while(|line| !line.starts_with("events:"))
        .collect();
    lines[1..lines.len() - 1].join("|")
}

/// `caller:line -> file:callee xCOUNT COSTS`, sorted.
fn calls(profile: &Profile) -> Vec<String> {
    let describe = |(id, call): (_, &crate::profile::Call)| {
        let callee = profile.functions[call.callee];
        let costs = profile.call_costs.row(id);
        let caller = profile.name(call.site);
        let line = profile.frames[call.site].line;
        let file = &profile.strings[callee.file];
        let name = &profile.strings[callee.name];
        format!(
            "{caller}:{line} -> {file}:{name} x{} {:?}",
            profile.call_counts[id],
            costs.collect::<Vec<_>>()
        )
    };
    let mut calls: Vec<_> = profile.calls.iter().map(describe).collect();
    calls.sort();
    calls
}

/// Reads text in which `|` stands for a newline.
fn read(text: &str) -> Profile {
    read_text(&text.replace('|', "\n"))
}

#[test]
fn self_costs_go_to_their_file_function_and_line() {
    for (case, text, expected) in [
        (
            "dots and missing counts are 0",
            "events: A B|fl=a|fn=f|1 .\t2|2 3|3",
            "fl=a|fn=f|1 0 2|2 3 0|3 0 0",
        ),
        (
            "rows add up",
            "events: A|fl=a|fn=f|2 9007199254740993|1 -4|2 2",
            "fl=a|fn=f|1 -4|2 9007199254740995",
        ),
        (
            "Cachegrind's fl= ends a function",
            "cmd: x|events: A|fl=a|fn=f|fl=b|1 1|summary: 1",
            "fl=b|fn=???|1 1",
        ),
        (
            "fn= leaves an inlined file",
            "events: A|fl=a|fn=f|fi=h|1 1|fn=g|2 2",
            "fl=a|fn=g|2 2|fl=h|fn=f|1 1",
        ),
        (
            "fi= serves where there is no fl=",
            "events: A|fi=a|fn=f|1 1",
            "fl=a|fn=f|1 1",
        ),
        (
            "an ignored line may define an id",
            "events: A|jfi=(1) a|jfn=(1) f|fl=(1)|fn=(1)|1 1",
            "fl=a|fn=f|1 1",
        ),
        (
            "blanks around a name are no part of it",
            "events: A|fl=a|fn=f|1 1|fl= a|fn= f|1 2|fn=(1)  f |1 4|fn= (1)|1 8",
            "fl=a|fn=f|1 15",
        ),
        (
            "a name may be made of ids",
            "events: A|fl=a|fn=(1) f|fn=(2) g|fn=(3) (2)'2'(1)|1 1|fn=(3)|1 1",
            "fl=a|fn=g'2'f|1 2",
        ),
        (
            "unless one of them is unknown",
            "events: A|fl=a|fn=(1) f|fn=(3) (1)'(2)|1 1",
            "fl=a|fn=(0) (1)'(2)|1 1",
        ),
        (
            "a parenthesis alone is no id",
            "events: A|fn=(below main)|1 1",
            "fl=???|fn=(below main)|1 1",
        ),
        (
            "each column is relative to itself",
            "positions: instr line|events: A|fl=a|fn=f|0x10 5 1|+4 -1 2|-2 * 4",
            "fl=a|fn=f|4 6|5 1",
        ),
        (
            "calls and jumps cost nothing and move no position",
            "events: A|fl=a|fn=f|5 1|cfn=g|calls=0 +9|+2 70|jcnd=1/2 +3|+4|+1 2",
            "fl=a|fn=f|5 1|6 2",
        ),
        (
            "a summary does not end a function",
            "version: 1|events: A|fl=a|fn=f|summary: 9|1 1",
            "fl=a|fn=f|1 1",
        ),
        (
            "parts add up, and may define ids anew",
            "events: A|fl=(1) a|fn=(1) f|1 1|totals: 1|part: 2|events: A|fl=(1)|fn=(1) g|+1 2",
            "fl=a|fn=f|1 1|fn=g|1 2",
        ),
        (
            "prose around it is skipped",
            "2 replies|events: A|fl=a|fn=f|1 1|Thanks|3 likes",
            "fl=a|fn=f|1 1",
        ),
    ] {
        assert_eq!(rows(&read(text)), expected, "{case}");
    }
}

#[test]
fn a_call_names_its_callee() {
    for (case, body, expected) in [
        (
            "cfi= holds for one call",
            "cfi=b|cfn=g|calls=2 1|3 10|cfn=h|calls=1 1|4 5",
            vec!["f:3 -> b:g x2 [10]", "f:4 -> a:h x1 [5]"],
        ),
        (
            "cfi= may follow cfn=",
            "cfn=g|cfi=b|calls=1 1|3 10",
            vec!["f:3 -> b:g x1 [10]"],
        ),
        (
            "the default is an inlined file",
            "cfl=|fi=h|cfn=g|calls=1 1|3 10",
            vec!["f:3 -> h:g x1 [10]"],
        ),
        (
            "a cfn= with no call takes its file along",
            "cfi=b|cfn=g|cfn=h|calls=1 1|3 1",
            vec!["f:3 -> a:h x1 [1]"],
        ),
        (
            "with no cfi= anywhere, the name decides",
            "cfn=g|calls=1 1|3 4|fl=b|fn=g|1 4",
            vec!["f:3 -> b:g x1 [4]"],
        ),
    ] {
        assert_eq!(
            calls(&read(&format!("events: A|fl=a|fn=f|{body}"))),
            expected,
            "{case}"
        );
    }
}

#[test]
fn derived_events_are_computed_everywhere() {
    let profile = read(
        "event: All = 2 Sum + 10 * Ir - Dr : Everything|event: Bad = Bad + Ir|event: t : Time (elapsed ns)|\
         events: Ir Dr t|event: Sum=Ir+Dr|fn=f|1 1 2|cfn=g|calls=1 1|1 0 1",
    );
    let metrics: Vec<_> = profile
        .metrics
        .iter()
        .map(|m| (&*m.name, &*m.unit, m.certainty))
        .collect();
    assert_eq!(
        metrics[2..4],
        [
            ("t", "nanoseconds", Certainty::Unknown),
            ("All", "count", Certainty::Exact)
        ]
    );
    assert_eq!((profile.total(3), profile.total(4)), (14, 3));
    assert_eq!(calls(&profile), ["f:1 -> ???:g x1 [0, 1, 0, 1, 1]"]);
    assert_eq!(
        try_read(written(&profile, "pprof", 0)).unwrap().total(3),
        14,
        "pprof gets the costs by line"
    );
    assert!(profile.notices[0].to_string().contains("left out the event Bad"));
    assert_eq!(
        try_read(written(&profile, "callgrind", 0)).unwrap().metrics,
        profile.metrics
    );
}

#[test]
fn a_cut_file_keeps_its_whole_lines_and_says_so() {
    for (case, text, total, is_cut) in [
        (
            "Cachegrind needs its summary",
            "cmd: x|events: A|fn=f|1 1|2 2",
            1,
            true,
        ),
        (
            "which needs no newline",
            "cmd: x|events: A|fn=f|1 1|summary: 1",
            1,
            false,
        ),
        (
            "Callgrind needs its totals",
            "creator: callgrind-3.19.0|events: A|summary: 1|fn=f|1 1|",
            1,
            true,
        ),
        (
            "in every part",
            "creator: callgrind-3.19.0|events: A|fn=f|1 1|totals: 1|part: 2|",
            1,
            true,
        ),
        (
            "Xdebug needs its summary",
            "creator: xdebug 3.2.0|events: A|fn=f|1 1|",
            1,
            true,
        ),
        (
            "in each appended run",
            "creator: xdebug|events: A|fn=f|1 1|==== NEW PROFILING FILE|creator: xdebug|events: A|summary: 1",
            1,
            true,
        ),
        ("others need nothing", "events: A|fn=f|1 1|2 2", 3, false),
        (
            "but a call needs its costs",
            "events: A|fn=f|1 1|cfn=g|calls=1 1|",
            1,
            true,
        ),
    ] {
        let profile = read(text);
        let kinds: Vec<_> = profile
            .notices
            .iter()
            .map(|notice| notice.details().kind)
            .collect();
        assert_eq!(
            (profile.total(0), kinds),
            (total, vec![Kind::Truncated; is_cut.into()]),
            "{case}"
        );
    }
}

#[test]
fn the_rows_outweigh_a_wrong_summary() {
    let profile = read("cmd: x|events: A B|fn=f|1 1 2|summary: 1 5");
    assert_eq!(profile.total(1), 2);
    assert!(
        profile.notices[0]
            .to_string()
            .starts_with("test:5: the summary gives 5 for B")
    );
}

#[test]
fn an_error_gives_its_line() {
    for (body, expected) in [
        ("1 1|1 2 3|", "test:4: found 2 counts for 1 event"),
        ("1 1,000|", "test:3: a count is not a whole number"),
        ("1 many|2 1|", "test:3: a count is not a whole number"),
        ("1 9223372036854775808|", "test:3: a count overflows"),
        ("1 9223372036854775807|2 1|", "test:4: the counts overflow"),
        ("fn=(7)|", "test:3: the name (7) is used"),
        ("calls=1 1|", "test:3: `calls=` has no `cfn=`"),
        ("cfn=g|calls=1 1|fn=g|", "test:5: the `calls=` line before"),
        ("events: B|", "test:3: these events (B) are not"),
    ] {
        let error = try_read(format!("events: A|fn=f|{body}").replace('|', "\n"))
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn the_size_of_a_block_changes_nothing() {
    let text = format!("events: A B\r\nfn=f\r\n{}", "+1 123 45\r\n".repeat(20_000));
    let in_blocks = try_read_with(
        &text,
        ReadOptions {
            block_size: Some(37),
            ..ReadOptions::default()
        },
    )
    .unwrap();
    assert_eq!((in_blocks.total(0), in_blocks.total(1)), (2_460_000, 900_000));
    assert!(rows(&in_blocks).ends_with("|20000 123 45"));
}

#[test]
fn stacks_become_calls_that_count_recursion_once() {
    let back = try_read(written(&read("main;f;g;f;h 2|main;f 3|main;g 4"), "callgrind", 0)).unwrap();
    assert_eq!(rows(&back), "fl=???|fn=f|0 3|fn=g|0 4|fn=h|0 2");
    let expected = [
        "f:0 -> ???:g x0 [2]",
        "f:0 -> ???:h x0 [2]",
        "g:0 -> ???:f x0 [0]",
        "main:0 -> ???:f x0 [5]",
    ];
    assert_eq!(
        calls(&back),
        [&expected[..], &["main:0 -> ???:g x0 [4]"]].concat()
    );
}

#[test]
fn callgrind_keeps_threads_objects_and_instructions() {
    let profile = read(
        "thread: 2|positions: instr line|events: A|ob=app|fl=a|fn=f|0x10 1 1|fi=h|cob=lib|cfn=g|calls=3 0 0|0x14 7 5|\
         part: 2|events: A|fl=h|fn=g|0x20 1 5",
    );
    let text = String::from_utf8(written(&profile, "callgrind", 0))
        .unwrap()
        .replace('\n', "|");
    let (_, parts) = text.split_once("part: 1|").unwrap();
    let expected = "positions: instr line|events: A|summary: 6||ob=(1) ???|fl=(2) h|fn=(3) g|0x20 1 5||totals: 5|\
                    part: 2|thread: 2|positions: instr line|events: A||ob=(1) app|fl=(2) a|fn=(3) f|0x10 1 1|\
                    fi=(4) h|cob=(5) lib|cfi=(4)|cfn=(6) g|calls=3 0 0|0x14 7 5||totals: 1|";
    assert_eq!(parts, expected);
}

#[test]
fn no_name_forges_a_line_or_an_id() {
    let mut profile = read_text("(1) a 1\n(1) 2\nb\rfn=c 4\nd 0.5\n");
    profile.metrics[0].name = "wall time".into();
    profile.header.command = Some("x\nevents: B".into());
    for format in ["cachegrind", "callgrind"] {
        let back = try_read(written(&profile, format, 0)).unwrap();
        let names: Vec<_> = back
            .functions
            .values()
            .iter()
            .map(|function| &back.strings[function.name])
            .collect();
        assert_eq!(names, ["(1)", "(1) a", "b\\rfn=c", "d"], "{format}");
        assert_eq!(
            (&*back.header.format, &*back.metrics[0].name, back.total(0)),
            (format, "wall_time", 7500)
        );
    }
}

/// The lines follow Callgrind's `dump.c`.
#[test]
fn a_flag_that_changes_only_the_spelling_changes_nothing() {
    let plain = "fl=a|fn=main|1 1|cfi=b|cfn=f|calls=1 5|* 6|fl=b|fn=f|5 6";
    for (flag, with, without) in [
        (
            "--dump-bbs=yes",
            "fl=a|fn=main|bb=0x10 1 1|ln=1|1 1|cfi=b|cfn=f|calls=1 5|* 6||fl=b|fn=f|bb=0x20 2 3|ln=5|5 3|* 3",
            plain,
        ),
        (
            "--mangle-names=no",
            "frfn=(1) main|fl=b|fn=(2) f|5 2|rec=1||5 4|rec=0||frfn=(spontaneous)|fl=a|fn=(1)|1 1|cfi=b|cfn=(2)|calls=1 5|* 6",
            plain,
        ),
        (
            "--compress-mangled=yes",
            "fl=a|fn=(1) main|1 1|cfi=b|cfn=(2) f|cfn=(3) (2)'(1)|calls=1 5|* 6|fl=b|fn=(3)|5 6",
            &plain.replace("=f", "=f'main"),
        ),
    ] {
        let [with, without] = [with, without].map(|body| read(&format!("events: Ir|{body}")));
        assert_eq!(all_costs(&with), all_costs(&without), "{flag}");
        assert_eq!(calls(&with), calls(&without), "{flag}");
        assert_eq!(with.notices, [], "{flag}");
    }
}

#[test]
fn an_undefined_id_is_an_error_only_where_a_self_cost_needs_it() {
    for (lines, call) in [
        ("ob=(7)|cob=(7)|cfi=a|cfn=g", "f:1 -> a:g x1 [2]"),
        ("cfl=(7)|cfn=(7)", "f:1 -> ???:(undefined 7) x1 [2]"),
    ] {
        let profile = read(&format!("events: A|fl=a|fn=f|1 1|{lines}|calls=1 0|1 2"));
        assert_eq!(calls(&profile), [call]);
        assert!(profile.notices[0].to_string().contains("never defined"));
    }
    let error = try_read("events: A\nfl=a\nfn=(7)\n1 1\n").unwrap_err();
    assert!(error.to_string().contains("never defined"));
}

#[test]
fn names_that_are_made_of_ids_cannot_take_all_memory() {
    let text = format!(
        "events: A\nfn=(1) {}\nfn=(2) (1){}\n",
        "f".repeat(1 << 17),
        "'(1)".repeat(1 << 10)
    );
    assert_eq!(try_read(text).unwrap_err().details().kind, Kind::TooLarge);
}

#[test]
fn the_names_that_callgrind_itself_loses_are_no_error() {
    for (case, line, opens) in [
        ("the second late file hides the function 2", "fn=(2)", true),
        ("no late file hides the function 3", "fn=(3)", false),
        ("a function hides a late file", "fi=(8)", true),
        ("but no file of a function", "fi=(4)", false),
    ] {
        let body = format!("fl=(5) a|fn=(1) f|fi=(6) b|1 1|fi=(7) c|1 1|{line}|1 1");
        let text = format!("creator: callgrind-3.19.0|events: Ir|{body}|totals: 3");
        assert_eq!(try_read(text.replace('|', "\n")).is_ok(), opens, "{case}");
    }
}
