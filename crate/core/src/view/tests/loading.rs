//! Which files of a drop become runs.

use super::*;
use crate::format::built_recording as built;
use crate::format::testing::{fixture, folded_lines};

pub(super) const RUN: &str = "main;parse;lex 7\nmain;parse 3\n";
pub(super) const RUN_AGAIN: &str = "main;parse;lex 20\n";
const OTHER_PROGRAM: &str = "serve;accept 500\n";
pub(super) const CACHEGRIND: &str = "cmd: app\nevents: Ir\nfl=a.c\nfn=main\n1 9000\nsummary: 9000\n";
const CUT_CACHEGRIND: &str = "cmd: app\nevents: Ir\nfl=a.c\nfn=main\n1 2 3\n";
const SETTINGS: &str = "port 7100\n";

type Files<'a> = &'a [(&'a str, &'a str)];

/// Drops files as the page does. A path with a folder in it was found in the folder that it starts with.
pub(super) fn drop_files(engine: &mut Engine, files: Vec<File>) {
    let drop = engine.workspace.latest_drop() + 1;
    let origin = |file: &File| {
        let folder = file.path.split_once('/').map(|(folder, _)| folder.into());
        Origin {
            folder,
            drop,
            ..Origin::named(file.clone())
        }
    };
    let open = |engine: &mut Engine, origin: Origin| {
        format::open(&origin.file, origin.options(), &mut |opened| {
            engine.add(Side::Candidate, &origin, opened).unwrap();
        });
    };
    files.iter().for_each(|file| open(engine, origin(file)));
    engine.workspace.join_pieces(Side::Candidate, drop);
    if let Some(look) = engine.workspace.second_look(Side::Candidate, drop) {
        for file in files.iter().filter(|file| look.paths.contains(&file.path)) {
            open(
                engine,
                Origin {
                    second_look: Some(look.reason),
                    ..origin(file)
                },
            );
        }
    }
    engine.workspace.settle();
}

pub(super) fn after(drops: &[Files]) -> Engine {
    let mut engine = Engine::new(Workspace::keeping_files_once());
    for files in drops {
        drop_files(
            &mut engine,
            files
                .iter()
                .map(|&(path, text)| File::in_memory(path, text))
                .collect(),
        );
    }
    engine
}

pub(super) fn shelf(engine: &mut Engine) -> ShelfSide {
    engine.shelf(&AnalysisOptions::default()).candidate
}

/// Each run as `NAME=TOTAL`, in brackets if it is not ticked, sorted.
pub(super) fn runs(engine: &mut Engine) -> String {
    let text = |run: &RunRow| {
        let text = format!("{}={}", run.name, run.total.exact);
        if run.included { text } else { format!("({text})") }
    };
    let mut runs: Vec<_> = shelf(engine).runs.iter().map(text).collect();
    runs.sort();
    runs.join(" ")
}

#[test]
fn a_folder_adds_only_runs_of_what_was_named_in_any_order() {
    let named: Files = &[("cpu", RUN)];
    for (case, folder, expected) in [
        ("another run", &[("tree/more", RUN_AGAIN)][..], "cpu=10 more=20"),
        (
            "another program",
            &[("tree/other", OTHER_PROGRAM)],
            "(other=500) cpu=10",
        ),
        (
            "another format",
            &[("tree/a", CACHEGRIND), ("tree/b", CACHEGRIND)],
            "(a=9000) (b=9000) cpu=10",
        ),
        (
            "test data",
            &[("tree/testdata/old", RUN_AGAIN)],
            "(old=20) cpu=10",
        ),
        (
            "the compiler's input",
            &[("tree/default.pgo", RUN_AGAIN)],
            "(default.pgo=20) cpu=10",
        ),
        (
            "an earlier recording",
            &[("tree/cpu.old", RUN_AGAIN)],
            "(cpu.old=20) cpu=10",
        ),
        (
            "settings among code",
            &[("tree/a.conf", SETTINGS), ("tree/a.c", "")],
            "cpu=10",
        ),
        ("history", &[("tree/.git/old", RUN_AGAIN)], "cpu=10"),
        (
            "a damaged profile of another format",
            &[("tree/cut", CUT_CACHEGRIND)],
            "cpu=10",
        ),
    ] {
        for drops in [
            &[named, folder][..],
            &[folder, named],
            &[&[folder, named].concat()],
        ] {
            let mut engine = after(drops);
            assert_eq!(runs(&mut engine), expected, "{case}");
            assert_eq!(engine.workspace.damaged_profiles().count(), 0, "{case}");
        }
    }
}

#[test]
fn a_run_of_another_program_or_build_is_told_by_its_executable() {
    let script = |program: &str, id: &str| {
        format!(
            "app 7 1.000000: PERF_RECORD_MMAP2 7/7: [0x400000(0x2000) @ 0 <{id}>]: r-xp /bin/{program}\n\
             app 7 2.000000: 5 cycles:\n\t          401000 main (/bin/{program})\n\n"
        )
    };
    for (found, reason) in [
        (script("app", "aa11"), None),
        (
            script("app", "bb22"),
            Some("it is a profile of another build, unlike cpu"),
        ),
        (
            script("tool", "aa11"),
            Some("it is a profile of tool, unlike cpu"),
        ),
    ] {
        let mut engine = after(&[&[("cpu", &script("app", "aa11")), ("tree/more", &found)]]);
        assert_eq!(shelf(&mut engine).runs[1].set_aside.as_deref(), reason);
    }
}

#[test]
fn a_shared_runtime_does_not_make_two_programs_one() {
    let under_loader = |function: &str| {
        let loader: String = (0..12).map(|depth| format!("load{depth};")).collect();
        format!("{loader}{function} 90\n(garbage collector) 50\nload0;load1 2\n")
    };
    let files = [
        ("cpu", under_loader("serve")),
        ("t/again", under_loader("serve")),
        ("t/other", under_loader("sort")),
    ];
    let files: Vec<_> = files.iter().map(|(path, text)| (*path, text.as_str())).collect();
    assert_eq!(runs(&mut after(&[&files])), "(other=142) again=142 cpu=142");
}

#[test]
fn profiles_of_other_metrics_stay_open_and_displace_nothing() {
    let mut engine = Engine::new(Workspace::keeping_files_once());
    for paths in [&[("cpu", "cpu")][..], &[("t/1", "heap"), ("t/2", "heap")]] {
        let file = |&(path, kind): &(&str, &str)| File {
            path: path.into(),
            ..fixture(&format!("go/{kind}.pb.gz"))
        };
        drop_files(&mut engine, paths.iter().map(file).collect());
    }
    assert!(shelf(&mut engine).runs.iter().all(|run| run.included));
    assert_eq!(engine.summary(&AnalysisOptions::default()).unwrap().metric, "cpu");
}

#[test]
fn what_is_open_stands_above_a_later_folder_unless_it_is_test_data() {
    let recording: Files = &[("runs/cpu", RUN)];
    assert_eq!(
        runs(&mut after(&[&[("node_modules/other", OTHER_PROGRAM)], recording])),
        "(other=500) cpu=10"
    );
    assert_eq!(
        runs(&mut after(&[recording, &[("tree/other", OTHER_PROGRAM)]])),
        "(other=500) cpu=10"
    );
    assert_eq!(
        runs(&mut after(&[&[("tree/tests/other", OTHER_PROGRAM)], recording])),
        "(other=500) cpu=10"
    );
}

#[test]
fn a_folder_alone_adds_up_all_its_profiles_and_says_what_is_odd() {
    for (files, expected, warning) in [
        (&[("r/a", RUN), ("r/tests/b", RUN_AGAIN)][..], "a=10 b=20", ""),
        (
            &[("r/a", RUN), ("r/b", OTHER_PROGRAM)],
            "a=10 b=500",
            "r/b is added to r/a, although it is",
        ),
        (
            &[("r/a", RUN), ("r/a.old", RUN_AGAIN)],
            "a.old=20 a=10",
            "r/a.old is added to r/a, although it seems to be an earlier",
        ),
        (
            &[
                ("r/a", RUN),
                ("r/b", RUN_AGAIN),
                ("r/all", "main;parse;lex 27\nmain;parse 3\n"),
            ],
            "a=10 all=30 b=20",
            "r/all holds",
        ),
    ] {
        let mut engine = after(&[files]);
        assert_eq!(runs(&mut engine), expected);
        let warnings = shelf(&mut engine).warnings.concat();
        assert!(
            warnings.starts_with(warning) && warnings.is_empty() == warning.is_empty(),
            "{warnings}"
        );
    }
}

#[test]
fn guesses_open_only_alone_and_give_way_to_what_is_sure() {
    let guesses: Files = &[("r/1", "parse 7\n"), ("r/2", "parse 6\n"), ("r/.DS_Store", "")];
    let mut alone = after(&[guesses]);
    assert_eq!(runs(&mut alone), "1=7 2=6");
    assert!(alone.workspace.notices()[0].to_string().contains("a guess"));
    assert_eq!(
        runs(&mut after(&[guesses, &[("cpu", RUN)]])),
        "(1=7) (2=6) cpu=10"
    );
    assert_eq!(runs(&mut after(&[&[("cpu", RUN)], guesses])), "cpu=10");
    assert_eq!(
        runs(&mut after(&[&[("r/1", "parse 7\n"), ("r/notes", "Hello.\n")]])),
        ""
    );
}

#[test]
fn a_damaged_profile_that_would_count_is_an_error() {
    let mut engine = after(&[&[("r/a", CACHEGRIND), ("r/b", CUT_CACHEGRIND)]]);
    assert_eq!(shelf(&mut engine).damaged[0].path, "r/b");
    drop_files(&mut engine, vec![File::in_memory("r/b", CACHEGRIND)]);
    assert_eq!(
        engine.workspace.damaged_profiles().count(),
        0,
        "it has been mended"
    );
}

#[test]
fn what_is_of_no_use_is_summed_up() {
    let files = [
        ("t/a.o", ""),
        ("t/b.o", ""),
        ("t/a.conf", SETTINGS),
        ("t/.git/x", ""),
        ("t/.git/y", ""),
        ("t/cpu.prof", ""),
    ];
    let mut engine = after(&[&files]);
    let passed = shelf(&mut engine).passed_over.unwrap();
    assert_eq!(passed.title, "5 files passed over");
    assert_eq!(
        passed.groups.iter().map(|group| &group.title).collect::<Vec<_>>(),
        [
            "1 empty profile",
            "1 that might be a profile",
            "2 build products",
            "1 of version control or the system"
        ]
    );
    assert!(passed.nothing_else.is_some());
}

#[test]
fn a_file_counts_once_however_often_it_is_dropped() {
    for (case, drops, expected) in [
        ("again", &[&[("a", RUN)][..], &[("a", RUN)]][..], "a=10"),
        (
            "and then its folder",
            &[&[("a", RUN)], &[("r/a", RUN), ("r/b", RUN)]],
            "a=10 b=10",
        ),
        ("after its folder", &[&[("r/a", RUN)], &[("a", RUN)]], "a=10"),
        (
            "equal runs in two folders are two",
            &[&[("a", RUN)], &[("r/1/a", RUN), ("r/2/a", RUN)]],
            "1/a=10 2/a=10",
        ),
        (
            "a namesake in a folder is another",
            &[&[("a", RUN)], &[("r/a", RUN_AGAIN)]],
            "a=10 r/a=20",
        ),
        (
            "so is one in the same drop",
            &[&[("a", RUN), ("a", RUN_AGAIN)]],
            "a (2)=20 a=10",
        ),
        (
            "a changed file replaces the old",
            &[&[("r/a", RUN)], &[("r/a", RUN_AGAIN)]],
            "a=20",
        ),
        (
            "naming a run that was set aside ticks it",
            &[&[("a", RUN), ("r/b", OTHER_PROGRAM)], &[("b", OTHER_PROGRAM)]],
            "a=10 b=500",
        ),
    ] {
        assert_eq!(runs(&mut after(drops)), expected, "{case}");
    }
}

#[test]
fn a_replaced_run_can_be_put_back() {
    let mut engine = after(&[&[("a", RUN)], &[("a", RUN_AGAIN)]]);
    let run = shelf(&mut engine).runs.remove(0);
    assert!(run.replaced);
    engine.workspace.edit(Edit::KeepBoth { item: run.item });
    assert_eq!(runs(&mut engine), "a (2)=20 a=10");
}

#[test]
fn what_the_user_ticked_stays_ticked() {
    let mut engine = after(&[&[("cpu", RUN), ("t/other", OTHER_PROGRAM)]]);
    let item = shelf(&mut engine).runs[1].item;
    engine.workspace.edit(Edit::Include { item, included: true });
    drop_files(&mut engine, vec![File::in_memory("more", RUN_AGAIN)]);
    assert_eq!(runs(&mut engine), "cpu=10 more=20 other=500");
}

#[test]
fn a_saved_file_opens_from_a_folder_only_alone_and_never_doubles_its_runs() {
    let mut saved = Vec::new();
    let query = ExportQuery {
        to: "profscope".into(),
        ..ExportQuery::default()
    };
    after(&[&[("a", RUN), ("t/other", OTHER_PROGRAM)]])
        .export(&AnalysisOptions::default(), &query, &mut saved)
        .unwrap();
    for (first, path) in [
        (&[][..], "r/saved"),
        (&[("r/a", RUN)], "r/saved"),
        (&[("r/a", RUN)], "saved"),
    ] {
        let mut engine = after(&[first]);
        drop_files(&mut engine, vec![File::in_memory(path, saved.clone())]);
        assert_eq!(runs(&mut engine), "a=10", "{path} after {first:?}");
    }
}

#[test]
fn kernel_symbols_in_a_folder_name_nothing_unless_they_fit() {
    let script = "app 7 1.000000: 1 cycles:\n".to_owned()
        + &(1..40)
            .map(|at| format!("\tffffffff9{at:02}00000 [unknown] ([kernel.kallsyms])\n"))
            .collect::<String>();
    let mut engine = after(&[&[
        ("run", &script),
        ("t/symbols", "ffffffff90100000 T of_another_boot\n"),
    ]]);
    assert!(
        engine
            .find(&AnalysisOptions::default(), "of_another_boot")
            .unwrap()
            .is_empty()
    );
    assert!(
        engine
            .workspace
            .notices()
            .iter()
            .any(|notice| notice.to_string().contains("t/symbols was found but not used"))
    );
}

#[test]
fn the_files_of_a_recording_with_threads_are_one_run() {
    let piece = |path: &str| match path.rsplit('/').next() {
        Some("data") => built::Event::default().folder_header(),
        Some("data.0") => [built::sample(2, 7, &[]), built::sample(4, 7, &[])].concat(),
        // This piece has the mapping that the samples of the other need.
        Some("data.1") => [built::mapping(1, 7, "a"), built::sample(3, 7, &[])].concat(),
        _ => Vec::new(),
    };
    for (case, paths, expected) in [
        (
            "the folder is given",
            "rec/data.2 rec/data.1 rec/data rec/data.0",
            Ok("rec"),
        ),
        (
            "it lies in another",
            "top/rec/data top/rec/data.0 top/rec/data.1",
            Ok("top/rec"),
        ),
        ("its files are named", "data data.0 data.1", Ok("data")),
        ("only the header is", "data", Err("file data.0 is missing")),
        ("the header is not", "data.0 data.1", Err("file data is missing")),
        (
            "one is left out",
            "rec/data rec/data.1",
            Err("file data.0 is missing"),
        ),
    ] {
        let mut engine = Engine::default();
        drop_files(
            &mut engine,
            paths
                .split(' ')
                .map(|path| File::in_memory(path, piece(path)))
                .collect(),
        );
        let runs = engine.workspace.profiles();
        let runs: Vec<_> = runs
            .map(|(_, path, profile)| (path, folded_lines(profile)))
            .collect();
        let errors: String = engine
            .workspace
            .damaged_profiles()
            .map(ToString::to_string)
            .collect();
        match expected {
            Ok(path) => assert_eq!(runs, [(path, vec!["a+0x10 3".into()])], "{case}: {errors}"),
            Err(words) => assert!(runs.is_empty() && errors.contains(words), "{case}: {errors}"),
        }
    }
}
