//! Which files of a large folder are read, and in what order.

use super::loading::{RUN, RUN_AGAIN, after, runs, shelf};
use super::*;
use crate::format::testing::fixture;

#[test]
fn only_the_sources_and_binaries_that_are_needed_are_asked_for() {
    let mut engine = Engine::new(Workspace::keeping_files_once());
    let paths = ["gperftools/sample.prof", "gperftools/app", "perf-data/tree"];
    let unread = ["gperftools/app.c", "gperftools/unused.c"].map(|path| File::in_memory(path, ""));
    for (handle, file) in (0..).zip(paths.map(fixture).into_iter().chain(unread)) {
        let origin = Origin {
            folder: Some(String::new()),
            handle: Some(handle),
            ..Origin::named(file)
        };
        format::open(&origin.file, origin.options(), &mut |opened| {
            engine.add(Side::Candidate, &origin, opened).unwrap();
        });
    }
    engine.workspace.settle();
    assert_eq!(engine.workspace.wanted_files(), [3, 1]);
    engine.workspace.supply(3, Ok(fixture("gperftools/app.c")));
    engine.workspace.supply(1, Ok(fixture("gperftools/app")));
    assert!(engine.workspace.wanted_files().is_empty());
    assert_eq!(shelf(&mut engine).sources_found, 1);
}

#[test]
fn much_test_data_is_left_unread_beside_a_better_profile() {
    let origin = |path: String| Origin {
        folder: Some("t".into()),
        drop: 1,
        ..Origin::named(File::in_memory(path, ""))
    };
    let turns = [
        "t/a.c",
        "t/perf.data",
        "t/app",
        "t/tests/libx.so.1",
        "t/tests/cpu.prof",
        "t/tests/a.txt",
    ];
    assert_eq!(
        turns.map(|path| origin(path.into()).turn()),
        [
            Turn::Never,
            Turn::First,
            Turn::Next,
            Turn::Next,
            Turn::Next,
            Turn::Last
        ]
    );
    let data: Vec<_> = (0..1000)
        .map(|index| origin(format!("t/tests/{index}.txt")))
        .collect();
    for (case, open, count, expected) in [
        ("beside a named profile", &[("cpu", RUN)][..], 1000, true),
        ("but a few are listed", &[("cpu", RUN)], 10, false),
        ("beside one of the folder itself", &[("t/cpu", RUN)], 1000, true),
        ("but not if they may hold the only profile", &[], 1000, false),
    ] {
        assert_eq!(
            after(&[open])
                .workspace
                .pass_over_project_data(Side::Candidate, &data[..count]),
            expected,
            "{case}"
        );
    }
}

#[test]
fn a_profile_that_the_page_would_not_have_seen_does_not_count_elsewhere() {
    let paths: Vec<_> = (0..400).map(|index| format!("t/tests/{index}.txt")).collect();
    let mut files: Vec<_> = paths.iter().map(|path| (path.as_str(), "Hello.\n")).collect();
    files.extend([("t/cpu", RUN), ("t/tests/stacks.txt", RUN_AGAIN)]);
    assert_eq!(runs(&mut after(&[&files])), "(stacks.txt=20) cpu=10");
}
