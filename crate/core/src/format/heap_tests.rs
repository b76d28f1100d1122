//! Massif, DHAT, heaptrack, jemalloc and V8's heap profile. The fixtures' figures follow from `batch.c`.

use super::ReadOptions;
use super::testing::{assert_reads, folded_lines, leaf_place, read_text, sample_of, try_read, try_read_with};
use crate::profile::Profile;

fn totals(profile: &Profile) -> Vec<String> {
    let total = |metric: usize| format!("{} {}", profile.metrics[metric].name, profile.total(metric));
    (0..profile.metrics.len()).map(total).collect()
}

fn assert_refuses(cases: &[(String, &str)]) {
    for (text, words) in cases {
        let problem = try_read(text).expect_err(words).to_string();
        assert!(problem.contains(words), "{words}: {problem}");
    }
}

#[test]
fn each_recording_has_the_totals_of_its_program() {
    for (format, expected) in [
        ("massif", &["peak_space 1000000", "peak_footprint 1000328"][..]),
        (
            "dhat",
            &[
                "alloc_space 1024000",
                "alloc_objects 85",
                "peak_space 1000000",
                "peak_objects 41",
                "leaked_space 20000",
                "leaked_objects 4",
                "read_space 0",
                "written_space 1024000",
            ],
        ),
        // heaptrack loads the C++ library, which takes one block of 72,704 bytes.
        (
            "heaptrack",
            &[
                "peak_space 1072704",
                "alloc_objects 86",
                "alloc_space 1096704",
                "leaked_space 20000",
                "temporary_objects 41",
            ],
        ),
        (
            "jemalloc",
            &[
                "inuse_space 102400",
                "inuse_objects 5",
                "alloc_space 1171840",
                "alloc_objects 86",
            ],
        ),
    ] {
        assert_eq!(
            totals(&try_read(sample_of(format)).unwrap()),
            expected,
            "{format}"
        );
    }
}

/// A file of Massif's. Each snapshot has the bytes of its heap, its kind, and the nodes below its root.
fn massif(snapshots: &[(u32, &str, &[&str])]) -> String {
    let mut text = "desc: (none)\ncmd: ./app\ntime_unit: ms\n".to_owned();
    for (number, (bytes, kind, nodes)) in snapshots.iter().enumerate() {
        text += &format!("#---\nsnapshot={number}\n#---\ntime={number}\nmem_heap_B={bytes}\n");
        text += &format!("mem_heap_extra_B=8\nmem_stacks_B=0\nheap_tree={kind}\n");
        if *kind != "empty" {
            let children = nodes.iter().filter(|node| node.starts_with('n')).count();
            text += &format!("n{children}: {bytes} (heap allocation functions)\n");
        }
        nodes.iter().for_each(|node| text += &format!(" {node}\n"));
    }
    text
}

#[test]
fn massif_shows_one_snapshot() {
    let small = (10, "detailed", &["n0: 10 0x1: f (a.c:1)"][..]);
    let large = (20, "detailed", &["n0: 20 0x2: g (a.c:2)"][..]);
    let peak = (20, "peak", &["n0: 20 0x3: h (a.c:3)"][..]);
    let larger = (99, "empty", &[][..]);
    for (case, snapshots, stack, notice) in [
        ("the peak, and no sum", [small, peak, large], "h 20", ""),
        (
            "without one, the largest with a tree",
            [small, large, larger],
            "g 20",
            "no peak",
        ),
        (
            "a peak that the heap outgrew is doubted",
            [small, peak, larger],
            "h 20",
            "another has 99",
        ),
    ] {
        assert_reads(case, massif(&snapshots), &[stack], notice);
    }
}

#[test]
fn the_children_in_massifs_tree_are_callers() {
    let nodes = [
        "n2: 30 0x1: run()::{lambda()#1}::operator()() const (a.cc:3)",
        " n0: 20 0xAB: ??? (in /lib/libc.so.6)",
        " n0: 4 in 2 places, all below massif's threshold (1.00%)",
        "n0: 0 0x2: idle (a.cc:9)",
    ];
    let lambda = "run()::{lambda()#1}::operator()() const";
    let stacks = [
        format!("0xab;{lambda} 20"),
        format!("[below threshold];{lambda} 4"),
        format!("{lambda} 6"),
    ];
    assert_reads(
        "",
        massif(&[(30, "peak", &nodes)]),
        &stacks.each_ref().map(String::as_str),
        "",
    );
}

#[test]
fn a_repeated_address_is_inlining_unless_it_is_recursion() {
    let nodes = [
        "n1: 8 0x1: get (a.c:1)",
        " n1: 8 0x1: walk (a.c:2)",
        " n1: 8 0x2: walk (a.c:3)",
        " n0: 8 0x2: walk (a.c:3)",
    ];
    let profile = read_text(&massif(&[(8, "peak", &nodes)]));
    let frames = profile.stacks.path_upward(profile.samples.values()[0].stack);
    let inlined: Vec<_> = frames.map(|frame| profile.frames[frame].inlined).collect();
    assert_eq!(inlined, [true, false, false, false]);
}

#[test]
fn a_massif_file_that_would_mislead_is_refused() {
    let whole = massif(&[(
        10,
        "peak",
        &["n1: 10 0x1: f (a.c:1)", " n0: 10 0x2: main (a.c:5)"],
    )]);
    let cut_at = |text: &str| whole[..whole.find(text).unwrap()].to_owned();
    assert_refuses(&[
        (cut_at("  n0"), "truncated"),
        (cut_at("in (a.c:5)"), "truncated"),
        (cut_at("heap_tree"), "truncated"),
        (massif(&[(10, "empty", &[])]), "no heap tree"),
        (whole.replace("n0: 10", "n0: 11"), "hold more than"),
        (whole.repeat(2), "a second heap profile"),
    ]);
}

fn dhat(mode: &str, points: &str) -> String {
    let frames = r#"["[root]", "0x1: malloc (vg_replace_malloc.c:9)", "0x2: f (a.c:1)", "0x3: main (a.c:5)",
        "0x4: __rustc::__rust_alloc (???:0:0)"]"#;
    format!(r#"{{"dhatFileVersion": 2, "mode": "{mode}", "pps": [{points}], "ftbl": {frames}}}"#)
}

#[test]
fn dhat_charges_the_allocators_caller() {
    for (case, frames, stack) in [
        ("Valgrind's malloc goes", "1, 2, 3", "main;f 7"),
        ("and Rust's", "4, 3", "main 7"),
        ("a later release has none", "2, 3", "main;f 7"),
        ("the last frame stays", "1", "malloc 7"),
        ("no frame at all", "", "[unknown] 7"),
    ] {
        assert_reads(
            case,
            dhat("heap", &format!(r#"{{"tb": 7, "tbk": 1, "fs": [{frames}]}}"#)),
            &[stack],
            "",
        );
    }
}

#[test]
fn dhat_has_the_metrics_of_its_mode_and_keys() {
    let point = r#"{"tb": 7, "tbk": 1, "mb": 6, "gb": 5, "fs": [2]}"#;
    for (mode, expected) in [
        (
            "rust-heap",
            &["alloc_space 7", "alloc_objects 1", "peak_space 5"][..],
        ),
        ("copy", &["copied_space 7", "copies 1"]),
        ("ad-hoc", &["units 7", "events 1"]),
    ] {
        assert_eq!(totals(&read_text(&dhat(mode, point))), expected);
    }
    assert_refuses(&[
        (dhat("other", point), "no known mode"),
        (dhat("heap", r#"{"fs": [5]}"#), "not in the table"),
        (dhat("heap", point).repeat(2), "a second heap profile"),
    ]);
}

/// A recording in which kind 0 is 16 bytes of `f`, by way of `new`, and kind 1 is 32 bytes of `g`.
fn heaptrack(events: &str) -> String {
    let tables = "v 10400 3,X app,s 4 /app,s 1 f,s 1 g,s 3 a.c,s c operator new,\
                  i a0 1 2 4 7,i b0 1 3,i c0 1 5,t 1 0,t 3 1,t 2 0,a 10 2,a 20 3";
    format!("{tables},{events},# strings: 5,").replace(',', "\n")
}

#[test]
fn heaptrack_shows_what_each_stack_held_when_the_whole_was_largest() {
    for (case, events, stacks) in [
        (
            "not each stack's own maximum",
            "+ 0,+ 0,- 0,c 1,+ 1,- 0,- 1",
            &["f 16", "g 32"][..],
        ),
        ("the first of equal peaks", "+ 1,- 1,c 1,+ 0,+ 0", &["g 32"]),
        ("also within one interval", "+ 0,+ 0,- 0,- 0,+ 1,c 1", &["f 32"]),
        (
            "what has not changed for long counts",
            "+ 1,c 1,c 2,+ 0,- 0,c 3,- 1",
            &["f 16", "g 32"],
        ),
    ] {
        for keeps_times in [false, true] {
            let profile = try_read_with(heaptrack(events), ReadOptions::default().with_times(keeps_times));
            assert_eq!(folded_lines(&profile.unwrap()), stacks, "{case}");
        }
    }
}

#[test]
fn a_temporary_block_is_freed_before_anything_else_happens() {
    let profile = read_text(&heaptrack("+ 0,+ 0,+ 1,c 1,- 1,- 0,+ 1,+ 1,- 1,- 1"));
    assert_eq!(totals(&profile)[3..], ["leaked_space 16", "temporary_objects 2"]);
    assert_eq!(leaf_place(&profile), "f at a.c:7 in /app");
}

#[test]
fn a_damaged_heaptrack_recording_says_where() {
    assert_reads(
        "a cut",
        heaptrack("+ 0,+ 1").replace("1\n# strings: 5\n", "1"),
        &["f 16"],
        "truncated",
    );
    assert_refuses(&[
        (
            heaptrack("+ 0,+ 2"),
            "test:17: the kind of block 2 is used but not defined",
        ),
        (
            heaptrack("+ 0,- 1"),
            "test:17: a block is freed that was not allocated",
        ),
        (heaptrack("t 9 0"), "address 9 is used but not defined"),
        (heaptrack("+ z"), "no number in hex"),
        (heaptrack("a 7fffffffffffffff 1,+ 2,+ 2"), "overflow"),
        (heaptrack("m 1 -"), "heaptrack_interpret"),
        (heaptrack("").replace("10400 3", "20000 4"), "version 4"),
        (heaptrack("").repeat(2), "a second heap profile"),
    ]);
}

#[test]
fn jemalloc_counts_each_record_once_and_scales_it() {
    let text = |rate: u32| {
        format!(
            "heap_v2/{rate}\n  t*: 9: 999 [0: 0]\n  t0: 9: 999 [0: 0] main\n\
             @ 0x2011 0x1011 0x2021 0x1021\n  t*: 2: 128 [0: 0]\n  t0: 2: 128 [0: 0]\n\nMAPPED_LIBRARIES:\n\
             1000-2000 r-xp 0 08:01 1 /app\n2000-3000 r-xp 0 08:01 2 /lib/libjemalloc.so.2\n"
        )
    };
    // One block of 64 bytes in 1 / (1 - 1/e) is sampled.
    for (rate, bytes, objects) in [(1, 128, 2), (64, 202, 3)] {
        let profile = read_text(&text(rate));
        assert_eq!(
            folded_lines(&profile),
            [format!("app+0x20;libjemalloc.so.2+0x20;app+0x10 {bytes}")]
        );
        assert_eq!(totals(&profile)[1..], [format!("inuse_objects {objects}")]);
        assert_eq!(profile.trims, []);
    }
    let linked_statically = read_text(&text(1).replace("/lib/libjemalloc.so.2", "/app"));
    assert_eq!(linked_statically.trims.len(), 1);
}

#[test]
fn v8_gives_each_node_its_own_size() {
    let node = |name: &str, size: u32, children: &str| {
        format!(
            r#"{{"callFrame": {{"functionName": "{name}"}}, "selfSize": {size}, "children": [{children}]}}"#
        )
    };
    let head = node("(root)", 0, &node("main", 16, &node("", 32, "")));
    let text = format!(r#"{{"head": {head}, "samples": [{{"size": 8, "nodeId": 99}}]}}"#);
    let stacks = ["main 16", "main;(anonymous) 32"];
    assert_reads("as Node writes it", &text, &stacks, "");
    assert_reads(
        "as the protocol answers",
        format!(r#"{{"profile": {text}}}"#),
        &stacks,
        "",
    );
    assert_reads(
        "joined",
        text.repeat(2),
        &["main 32", "main;(anonymous) 64"],
        "never in use at once",
    );
}
