use crate::format::testing::{assert_reads, folded_lines, read_text, thread_labels, try_read, written};

/// A file with the frames `a`, `b` and `c` after its profiles. `'` stands for `"`.
fn file(profiles: &str) -> String {
    format!(
        "{{'profiles':[{profiles}],'shared':{{'frames':[{{'name':'a'}},{{'name':'b'}},{{'name':'c'}}]}}}}"
    )
    .replace('\'', "\"")
}

/// Events as type, frame and time: `O0@1.5`.
fn evented(events: &str) -> String {
    let event = |text: &str| {
        format!(
            "{{'type':'{}','frame':{},'at':{}}}",
            &text[..1],
            &text[1..2],
            &text[3..]
        )
    };
    file(&format!(
        "{{'events':[{}],'endValue':9,'unit':'seconds'}}",
        events.split(' ').map(event).collect::<Vec<_>>().join(",")
    ))
}

#[test]
fn time_goes_to_the_stack_that_is_open() {
    for (case, events, stacks, notice) in [
        (
            "times are subtracted exactly",
            "O0@0.1 O1@0.3 C1@1 C0@1",
            vec!["a 0.2", "a;b 0.7"],
            "",
        ),
        ("idle time is not counted", "O0@1 C0@2 O0@5 C0@6", vec!["a 2"], ""),
        (
            "a close also closes the frames above",
            "O0@0 O1@1 C0@3 O2@3 C2@4",
            vec!["a 1", "a;b 2", "c 1"],
            "unbalanced",
        ),
        (
            "a stray close is ignored",
            "O0@0 C1@1 C0@3",
            vec!["a 3"],
            "unbalanced",
        ),
        ("open frames close at the end", "O0@2", vec!["a 7"], "unbalanced"),
    ] {
        assert_reads(case, evented(events), &stacks, notice);
    }
}

#[test]
fn each_unit_is_a_metric_and_each_profile_a_thread() {
    let profile = read_text(&file(
        "{'name':'io','samples':[[0,1],[],[0,1]],'weights':[0.5,1,0.25],'unit':'seconds'},
         {'weights':[9007199254740993],'samples':[[2]],'unit':'bytes'}",
    ));
    let totals: Vec<_> = profile
        .metrics
        .iter()
        .enumerate()
        .map(|(i, metric)| format!("{} {}", metric.name, metric.exact(profile.total(i))))
        .collect();
    assert_eq!(totals, ["seconds 0.75", "samples 3", "bytes 9007199254740993"]);
    assert_eq!(thread_labels(&profile), ["io (1)", "Thread (2)"]);
}

#[test]
fn decimals_give_way_to_a_large_total() {
    let text = file("{'samples':[[0]],'weights':[50000000000.123456789],'unit':'nanoseconds'}");
    assert_reads(
        "fifty seconds in nanoseconds",
        text,
        &["a 50000000000.12346"],
        "rounded to 5 decimals",
    );
}

#[test]
fn damage_is_named() {
    for (text, cause) in [
        (evented("O0@2 C0@1"), "out of order"),
        (file(""), "no samples"),
        (
            file("{'samples':[[3]],'weights':[1]}"),
            "frame 3 is used, but the file lists 3",
        ),
        (
            file("{'samples':[[0],[1]],'weights':[1]}"),
            "found 1 weights for 2 samples",
        ),
    ] {
        let error = try_read(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn written_names_stay_text() {
    let profile = read_text("main;\"},{\\\t</script> 1.5\nmain 2");
    assert_eq!(
        folded_lines(&try_read(written(&profile, "speedscope", 0)).unwrap()),
        folded_lines(&profile)
    );
}
