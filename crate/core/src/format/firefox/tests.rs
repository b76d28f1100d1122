use super::location::Location;
use crate::format::ReadOptions;
use crate::format::testing::*;
use crate::profile::{Profile, When};

/// Two frames in `app` and one of a script, in the tables of one thread, with `samples` and `more` in it.
fn processed(samples: &str, more: &str) -> String {
    format!(
        "{{'threads': [{{'name': 'GeckoMain', 'processName': 'Web', 'tid': '7.1', 'samples': {{{samples}}},
            'stringArray': ['0x10', '0x20', 'draw', 'a.js', 'https://secret.example'],
            'stackTable': {{'frame': [0, 1, 2], 'prefix': [null, 0, 0]}},
            'frameTable': {{'func': [0, 1, 2], 'address': [16, 32, -1], 'line': [null, null, 9]}},
            'funcTable': {{'name': [0, 1, 2], 'resource': [0, 0, -1], 'fileName': [null, null, 3]}},
            'resourceTable': {{'lib': [0]}} {more}}}],
          'libs': [{{'name': 'app', 'path': '/bin/app', 'codeId': null}}],
          'meta': {{'interval': 1, 'startTime': 5, 'preprocessedProfileVersion': 49,
            'sampleUnits': {{'threadCPUDelta': 'µs'}}}}}}"
    )
    .replace('\'', "\"")
}

fn with_times(text: &str) -> Profile {
    try_read_with(text, ReadOptions::default().with_times(true)).unwrap()
}

#[test]
fn keys_come_in_any_order_and_unused_strings_stay_out() {
    let profile = read_text(&processed("'stack': [1, 2, null, 1]", ""));
    assert_eq!(folded_lines(&profile), ["app+0x10;app+0x20 2", "app+0x10;draw 1"]);
    assert_eq!(thread_labels(&profile), ["Web (7.1)"]);
    assert!(
        profile
            .strings
            .ids()
            .all(|id| !profile.strings[id].contains("secret"))
    );
}

#[test]
fn weights_have_the_metric_of_their_type() {
    for (samples, name, total) in [
        ("'weight': [3, null]", "samples", "4"),
        ("'weight': [0.5, 2]", "samples", "2.5"),
        ("'weight': [64, 8], 'weightType': 'bytes'", "bytes", "72"),
        (
            "'weight': [0.125, 2], 'weightType': 'tracing-ms'",
            "wall",
            "2125000",
        ),
    ] {
        let profile = with_times(&processed(
            &format!("'stack': [1, 2], 'time': [0, 1], {samples}"),
            "",
        ));
        let [metric] = &profile.metrics[..] else {
            panic!("{samples}")
        };
        assert_eq!((&*metric.name, &*metric.exact(profile.total(0))), (name, total));
        assert_eq!(
            profile.timeline.total_within(&[0..1, 1..u64::MAX], 0),
            profile.total(0)
        );
    }
}

#[test]
fn a_wait_is_drawn_for_its_length_and_counted_at_its_end() {
    const MS: u64 = 1_000_000;
    let samples =
        "'stack': [1, 1, 2], 'timeDeltas': [2, 9, 1], 'weight': [1, 9, 1], 'threadCPUDelta': [70, 0, 900]";
    let profile = with_times(&processed(samples, ""));
    assert_eq!(
        (profile.total(0), profile.total(1), profile.header.wall_clock),
        (11, 970_000, true)
    );
    let timeline = &profile.timeline;
    let zero = timeline.bounds().unwrap().start;
    assert!((0..timeline.rows()).any(|row| timeline.when(row) == When::between(zero, zero + 9 * MS)));
    let within = |range| timeline.total_within(&[range], 0);
    assert_eq!([within(0..5 * MS), within(5 * MS..11 * MS)], [1, 10]);
}

#[test]
fn what_refers_to_nothing_is_refused() {
    for (samples, more, words) in [
        ("'stack': [3]", "", "a sample has a stack that"),
        (
            "'stack': [1]",
            ", 'stackTable': {'frame': [0, 1], 'prefix': [null, 1]}",
            "does not come before",
        ),
        (
            "'stack': [1]",
            ", 'stackTable': {'frame': [0, 1], 'prefixOffset': [0, 2]}",
            "does not come before",
        ),
        (
            "'stack': [0]",
            ", 'stackTable': {'frame': [9]}",
            "has a frame that",
        ),
        (
            "'stack': [0]",
            ", 'resourceTable': {'lib': [1]}",
            "has a library that",
        ),
        ("'stack': [0]", ", 'stringArray': []", "has a name that"),
        ("'stack': [0], 'weight': [1e30]", "", "overflow"),
        ("'stack': [null]", "", "no samples"),
    ] {
        let refusal = try_read(processed(samples, more)).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn an_old_version_is_refused_and_a_new_one_is_read_with_a_notice() {
    let version = |number: &str| processed("'stack': [0]", "").replace(": 49", number);
    assert!(
        try_read(version(": 40"))
            .unwrap_err()
            .to_string()
            .contains("save it again")
    );
    assert_reads("new", version(": 99"), &["app+0x10 1"], "version 99");
}

#[test]
fn the_profiler_saves_the_same_stacks_in_every_version() {
    let [old, new] = ["v51", "v70"].map(|name| {
        let file = fixture(&format!("firefox/{name}.json.gz"));
        try_read(file.bytes(0, file.size()).unwrap()).unwrap()
    });
    assert_eq!(all_costs(&old), all_costs(&new));
    assert_eq!(old.total(0), 150);
    assert!(
        old.frames
            .values()
            .iter()
            .any(|frame| frame.inlined && frame.line > 0)
    );
}

#[test]
fn gecko_has_return_addresses_short_rows_and_processes_with_their_own_clocks() {
    let process = |start: u32, name: &str, more: &str| {
        format!(
            "{{'meta': {{'interval': 1, 'startTime': {start}, 'processType': 0}},
              'libs': [{{'name': 'app', 'start': 4096, 'end': 8192, 'offset': 256}}],
              'threads': [{{'name': '{name}', 'tid': 1, 'stringTable': ['0x1010', '0x9000'],
                'samples': {{'data': [[1, 0], [2, 2]], 'schema': {{'time': 0, 'stack': 1, 'threadCPUDelta': 2}}}},
                'stackTable': {{'schema': {{'prefix': 0, 'frame': 1}}, 'data': [[null, 0], [0, 1], [1, 0]]}},
                'frameTable': {{'schema': {{'location': 0, 'line': 4}}, 'data': [[0, false], [1]]}}}}] {more}}}"
        )
    };
    let child = format!(", 'processes': [{}]", process(110, "child", ""));
    let profile = with_times(&process(100, "parent", &child).replace('\'', "\""));
    assert_eq!(
        folded_lines(&profile),
        ["app+0x10f;0x9000;app+0x110 2", "app+0x110 2"]
    );
    assert_eq!(thread_labels(&profile), ["parent (1)", "child (1)"]);
    assert_eq!(profile.timeline.bounds().unwrap().length, 11_000_000);
}

#[test]
fn a_location_is_an_address_a_function_or_a_label() {
    let native = |name, file, line| Location::Native {
        name,
        module: "libxul.so",
        file,
        line,
    };
    let script = |name, url, line, column| Location::Script {
        name,
        url,
        line,
        column,
    };
    for (text, expected) in [
        ("0x7f10", Location::Address(0x7f10)),
        ("f(int) (in libxul.so)", native("f(int)", "", 0)),
        ("f (in libxul.so) + 12", native("f", "", 0)),
        ("f (in libxul.so) (a.cpp:3)", native("f", "a.cpp", 3)),
        (
            "draw (http://host:80/a.js:7:2)[4]",
            script("draw", "http://host:80/a.js", 7, 2),
        ),
        ("get x (a.js:7)", script("get x", "a.js", 7, 0)),
        ("loader.js -> b.js:1:9", script("", "b.js", 1, 9)),
        ("(root)", Location::Label),
        ("Reflow (interruptible)", Location::Label),
        ("0x", Location::Label),
    ] {
        assert_eq!(Location::parse(text), expected, "{text}");
    }
}
