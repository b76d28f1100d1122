use crate::format::ReadOptions;
use crate::format::testing::{
    assert_reads, folded_lines, read_text, thread_labels, try_read, try_read_with, written,
};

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
fn samples_without_a_stack_are_left_out_with_a_notice() {
    let profile = read_text(&file("{'unit':'none','samples':[[0],[],[]],'weights':[1,1,1]}"));
    assert_eq!(profile.total(0), 1);
    assert!(
        profile.notices[0]
            .to_string()
            .contains("2 samples without a stack")
    );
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

#[test]
fn each_sample_has_its_weight_whether_it_was_kept_or_is_read_again() {
    let samples = format!("'samples':[{}]", ["[0],[0],[1],[],[0,2]"; 300].join(", "));
    let weights = |list: &str| format!("'weights':[{}]", [list; 300].join(","));
    let late_change = weights("1,1,1,1,1").replace("1]", "1.5]");
    for (case, lists, expected) in [
        (
            "equal weights",
            [&samples, &weights("2,2,2,2,2")],
            ["a 1200", "a;c 600", "b 600"],
        ),
        (
            "the last one differs",
            [&samples, &late_change],
            ["a 600", "a;c 300.5", "b 300"],
        ),
        (
            "all differ",
            [&samples, &weights("1,2,4,8,-16")],
            ["a 900", "a;c -4800", "b 1200"],
        ),
        (
            "weights first",
            [&weights("1,2,4,8,-16"), &samples],
            ["a 900", "a;c -4800", "b 1200"],
        ),
    ] {
        let text = file(&format!("{{{},{}}}", lists[0], lists[1]));
        let utf16: Vec<_> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [text.as_bytes(), format!("\u{feff}{text}").as_bytes(), &utf16] {
            for block_size in [None, Some(7)] {
                let options = ReadOptions {
                    block_size,
                    ..ReadOptions::default()
                };
                assert_eq!(
                    folded_lines(&try_read_with(bytes, options).unwrap()),
                    expected,
                    "{case}"
                );
            }
        }
    }
}
