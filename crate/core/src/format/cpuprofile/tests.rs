use crate::format::ReadOptions;
use crate::format::testing::{all_costs, assert_reads, leaf_place, read_text, try_read, try_read_with};

/// Expands `text` to JSON: `'` stands for `"`, and `F` for a frame's name.
fn json(text: &str) -> String {
    text.replace("F:", "'functionName':").replace('\'', "\"")
}

const NODES: &str =
    "'nodes':[{'id':1,'callFrame':{F:'(root)'},'children':[7]},{'id':9000,'parent':1,'callFrame':{F:'a'}},
    {'id':7,'callFrame':{F:'a'},'hitCount':5},{'id':3,'parent':7,'callFrame':{F:'b\\u00e9\\ud83d\\udd25'}}]";

#[test]
fn samples_count_on_their_nodes() {
    for (case, text, stacks) in [
        (
            "the list counts, and the root is idle",
            format!("{{'samples':[3,7,3,1],{NODES}}}"),
            vec!["a 1", "a;bé🔥 2"],
        ),
        (
            "ids may be far apart",
            format!("{{{NODES},'samples':[9000,7,9000]}}"),
            vec!["a 3"],
        ),
        (
            "hits count where there is no list",
            format!("{{{NODES}}}"),
            vec!["a 5"],
        ),
        (
            "the protocol's answer is unwrapped",
            format!("{{'profile':{{{NODES}}}}}"),
            vec!["a 5"],
        ),
        (
            "joined files add up",
            format!("{{{NODES}}}\n{{{NODES}}}"),
            vec!["a 10"],
        ),
        (
            "older files nest their nodes",
            "{'head':{'children':[{'children':[{F:'','hitCount':2}],F:'a'}],F:'(root)'}}".into(),
            vec!["a;(anonymous) 2"],
        ),
    ] {
        assert_reads(case, json(&text), &stacks, "");
    }
}

#[test]
fn an_anonymous_function_is_named_by_its_place() {
    let profile = read_text(&json(
        "{'head':{F:'','url':'file:///src/a.js','lineNumber':4,'hitCount':1}}",
    ));
    assert_eq!(leaf_place(&profile), "(anonymous a.js:5) at /src/a.js:5 in ");
}

#[test]
fn nesting_does_not_use_the_call_stack() {
    let text = format!(
        "{{'head':{}{{F:'b','hitCount':1}}{}}}",
        "{F:'a','children':[".repeat(50_000),
        "]}".repeat(50_000)
    );
    assert_eq!(read_text(&json(&text)).stacks.len(), 50_001);
}

#[test]
fn damage_is_named() {
    for (text, cause) in [
        (
            format!("{{{NODES},'samples':[9]}}"),
            "node 9 is used but not defined",
        ),
        (format!("{{{NODES},'samples':[]}}"), "no samples"),
        (format!("{{{NODES},'samples':[3,7"), "truncated"),
        (format!("{{{NODES},'samples':[3 7]}}"), "expected a comma"),
        (
            "{'nodes':[{'id':1,'parent':1,F:'a','hitCount':1}]}".into(),
            "its own ancestor",
        ),
    ] {
        let error = try_read(json(&text)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// A profile in which `f`, which begins on line 2, has `members`, and `g` is a builtin.
fn two_functions(members: &str, lists: &str) -> String {
    let f = format!("{{'id':1,'callFrame':{{F:'f','url':'a.js','lineNumber':1}}{members}}}");
    let g = "{'id':2,'callFrame':{F:'g'},'positionTicks':[{'line':9,'ticks':1}]}";
    json(&format!("{{'nodes':[{f},{g}],{lists}}}"))
}

/// Each leaf as `NAME:LINE [SAMPLES, NANOSECONDS]`.
fn leaves(profile: &crate::profile::Profile) -> String {
    all_costs(profile)
        .join(",")
        .replace(" [\"", "")
        .replace("\"]", "")
}

#[test]
fn own_costs_lie_on_the_lines_of_their_ticks() {
    let ticks = ",'positionTicks':[{'line':6,'ticks':2},{'line':4,'ticks':1}]";
    for (case, members, samples, expected) in [
        ("each tick is a sample", ticks, "1,1,1", "f:4 [1],f:6 [2]"),
        ("or a share of them", ticks, "1,1,1,1,1,1,1", "f:4 [2],f:6 [5]"),
        (
            "hits with no tick have no line",
            &format!("{ticks},'hitCount':4"),
            "1,1,1,1",
            "f:0 [1],f:4 [1],f:6 [2]",
        ),
        (
            "nor have those above the function, which are an inlined callee's",
            ",'positionTicks':[{'line':6,'ticks':2},{'line':1,'ticks':1}]",
            "1,1,1",
            "f:0 [1],f:6 [2]",
        ),
        ("with no ticks the first line stands in", "", "1", "f:2 [1]"),
        ("a builtin has no lines", "", "2", "g:0 [1]"),
    ] {
        let profile = read_text(&two_functions(members, &format!("'samples':[{samples}]")));
        assert_eq!(leaves(&profile), expected, "{case}");
    }
}

#[test]
fn a_sample_has_the_time_since_the_one_before() {
    for (case, lists, expected, period) in [
        (
            "deltas add up",
            "'samples':[1,2,1],'timeDeltas':[10,20,40]",
            "f:2 [2, 50000],g:0 [1, 20000]",
            Some(20_000),
        ),
        (
            "in either order",
            "'timeDeltas':[10,19.9,40],'samples':[1,2,1]",
            "f:2 [2, 50000],g:0 [1, 20000]",
            Some(20_000),
        ),
        (
            "a sample that is out of order has none",
            "'samples':[1,2,1],'timeDeltas':[10,-4,9]",
            "f:2 [2, 15000],g:0 [1, 0]",
            Some(9_000),
        ),
        (
            "too few deltas give no time",
            "'samples':[1,2,1],'timeDeltas':[10]",
            "f:2 [2],g:0 [1]",
            None,
        ),
    ] {
        let profile = read_text(&two_functions("", lists));
        assert_eq!(leaves(&profile), expected, "{case}");
        assert_eq!(profile.header.period_nanoseconds, period, "{case}");
        assert_eq!(profile.notices.is_empty(), period.is_some(), "{case}");
        assert_eq!(profile.metrics[profile.default_metric].name, "samples");
    }
}

#[test]
fn samples_that_are_read_again_keep_their_times() {
    let lists = format!(
        "'samples':[{}],'timeDeltas':[{}]",
        ["1,2,2"; 500].join(","),
        ["1,2,4"; 500].join(",")
    );
    let options = ReadOptions {
        block_size: Some(7),
        ..ReadOptions::default()
    };
    let profile = try_read_with(two_functions("", &lists), options).unwrap();
    assert_eq!(leaves(&profile), "f:2 [500, 500000],g:0 [1000, 3000000]");
}

#[test]
fn a_url_names_a_file() {
    for (url, file) in [
        ("file:///my%20app/caf%C3%A9.js", "/my app/café.js"),
        ("file:///a%3F.mjs?v=2#top", "/a?.mjs"),
        ("file:///C:/app/a.js", "C:/app/a.js"),
        ("file://localhost/a.js", "/a.js"),
        ("file://server/share/a.js", "//server/share/a.js"),
        ("https://example.com/a%20b.js", "https://example.com/a b.js"),
        ("/a path/100%25.js", "/a path/100%25.js"),
    ] {
        let profile = read_text(&json(&format!(
            "{{'head':{{F:'f','url':'{url}','lineNumber':0,'hitCount':1}}}}"
        )));
        assert_eq!(leaf_place(&profile), format!("f at {file}:1 in "));
    }
}
