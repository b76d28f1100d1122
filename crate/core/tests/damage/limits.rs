//! The limits that are cheap to reach, and the large input that must stay within them.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use profscope_core::front_end::{File, Format, Kind, ReadOptions, open};

use crate::tour_of_all;

const TOO_DEEP: usize = 1_000_002;

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn saved(records: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(b"\x89profscope\r\n\x1a\n\x01\x00".to_vec(), Compression::fast());
    packed.write_all(records).unwrap();
    packed.finish().unwrap()
}

fn assert_refused(format: &str, bytes: impl Into<Vec<u8>>, limit: &str) {
    let options = ReadOptions {
        format: Format::named(format),
        ..Default::default()
    };
    let mut problems = Vec::new();
    open(&File::in_memory("test", bytes), options, &mut |opened| {
        problems.extend(opened.content.err())
    });
    let [problem] = &problems[..] else {
        panic!("{format} past {limit}: {problems:?}")
    };
    assert_eq!(problem.details().kind, Kind::TooLarge, "{format}: {problem}");
    assert!(
        problem.to_string().contains(&format!("the limit is {limit}")),
        "{format}: {problem}"
    );
}

/// Each file is damaged further on, which a reader that first took in the whole stack would say instead.
#[test]
fn a_stack_that_is_too_deep_is_refused_before_it_is_built() {
    for (format, start, frame, end) in [
        ("folded", "", "a;", "a 1\nb 9223372036854775807\nb 1\n"),
        ("speedscope", r#"{"profiles":[{"samples":[["#, "0,", "?"),
        ("cpuprofile", r#"{"head":"#, r#"{"children":["#, "?"),
        (
            "gperftools-heap",
            "heap profile: 1: 1 [1: 1] @ heapprofile\n1: 1 [1: 1] @",
            " 0x1",
            " ?\n",
        ),
    ] {
        assert_refused(
            format,
            format!("{start}{}{end}", frame.repeat(TOO_DEEP)),
            "1000000 frames",
        );
    }
}

#[test]
fn a_refusal_names_its_limit() {
    let events = format!(
        "events:{}\nfl=a\nfn=f\n1 1\n",
        numbered(1001, |event| format!(" e{event}"))
    );
    assert_refused("callgrind", events, "1000 metrics");
    let formulas = numbered(101, |event| format!("event: d{event} = Ir\n")) + "events: Ir\nfl=a\nfn=f\n1 1\n";
    assert_refused("callgrind", formulas, "100 events");
    // A frame that asks for a window of 2 GiB.
    assert_refused("any", b"\x28\xb5\x2f\xfd\x00\xa8\x21\0\0a 1\n", "512 MiB");
    // A record that claims 256 MiB.
    assert_refused("any", saved(b"\x0a\x80\x80\x80\x80\x01"), "16 MiB");
}

#[test]
fn a_deep_stack_goes_through_every_view_and_writer() {
    let stack = numbered(50_000, |depth| format!("f{};", depth % 300));
    tour_of_all(
        &[format!("{stack}old 1\n").as_bytes()],
        &[format!("{stack}new 2\n").as_bytes()],
        3,
    );
}

#[test]
fn the_manual_lists_every_limit() {
    let root = crate::fixtures::folder().join("../..");
    let read = |path: &str| std::fs::read_to_string(root.join(path)).unwrap();
    let source = read("crate/core/src/base/limits.rs");
    let manual = read("docs/limits.md").replace(',', "");
    let values = source
        .lines()
        .filter_map(|line| line.strip_prefix("pub const ")?.split_once(" = "));
    for (name, value) in values {
        let value = value
            .replace(" << 20", " MiB")
            .replace(" << 10", " KiB")
            .replace(['_', ';'], "");
        assert!(manual.contains(&format!(" {value} ")), "{name} = {value}");
    }
}
