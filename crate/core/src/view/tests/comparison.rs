use super::*;
use crate::profile::{Builder, ContextId, Metric};

fn compared(baseline: &str, candidate: &str, options: &AnalysisOptions) -> Vec<String> {
    lines(&rows(
        &mut comparing(&[cachegrind(baseline)], &[cachegrind(candidate)]),
        options,
    ))
}

#[test]
fn functions_pair_across_builds_without_rules() {
    for (case, baseline, candidate, expected) in [
        (
            "folders and lines do not count",
            "fl=/v1/a.c\nfn=f\n3 10",
            "fl=/v2/a.c\nfn=f\n9 12",
            vec!["f 10>12 More"],
        ),
        (
            "nor does a move to another file",
            "fl=a.c\nfn=f\n3 10",
            "fl=b.c\nfn=f\n3 10",
            vec!["f 10>10 Same"],
        ),
        (
            "clones add up",
            "fl=a.c\nfn=f.isra.0\n1 10",
            "fl=a.c\nfn=f\n1 6\nfn=f.cold\n1 1",
            vec!["f 10>7 Less"],
        ),
        (
            "Rust's hashes do not count",
            "fl=a.rs\nfn=_ZN1a1f17h0123456789abcdefE\n1 1",
            "fl=a.rs\nfn=_ZN1a1f17hfedcba9876543210E.llvm.1\n1 2",
            vec!["a::f 1>2 More"],
        ),
        (
            "static namesakes stay apart",
            "fl=/v1/x/io.c\nfn=f\n1 10\nfl=/v1/y/io.c\nfn=f\n1 20",
            "fl=/v2/x/io.c\nfn=f\n1 20\nfl=/v2/y/io.c\nfn=f\n1 15",
            vec!["f (x/io.c) 10>20 More", "f (y/io.c) 20>15 Less"],
        ),
        (
            "one-sided functions are new or gone",
            "fl=a.c\nfn=f\n1 9",
            "fl=a.c\nfn=g\n1 5",
            vec!["f 9>0 Gone", "g 0>5 New"],
        ),
    ] {
        assert_eq!(
            compared(baseline, candidate, &AnalysisOptions::default()),
            expected,
            "{case}"
        );
    }
}

#[test]
fn a_literal_comparison_keeps_suffixes() {
    let options = AnalysisOptions {
        pairing: PairingOptions {
            literal: true,
            ..Default::default()
        },
        ..AnalysisOptions::default()
    };
    assert_eq!(
        compared("fl=a.c\nfn=f.isra.0\n1 9", "fl=a.c\nfn=f\n1 5", &options),
        ["f.isra.0 9>0 Gone", "f 0>5 New"]
    );
}

#[test]
fn library_versions_pair_and_namesakes_in_other_libraries_do_not() {
    let file = |version: u8, cost: u8| {
        format!("events: Ir\nob=/lib/libz.so.{version}\nfn=init\n1 {cost}\nob=app\nfn=init\n1 50\n")
    };
    let lines = lines(&rows(
        &mut comparing(&[file(1, 5)], &[file(2, 7)]),
        &AnalysisOptions::default(),
    ));
    assert_eq!(lines, ["init (libz.so) 5>7 More", "init (app) 50>50 Same"]);
}

#[test]
fn each_scale_makes_one_number_of_a_side() {
    let mut engine = comparing(&["f 100\ng 100", "f 101\ng 99"], &["f 300\ng 100"]);
    for (scale, expected) in [
        (Scale::PerRun, ["100.5", "300", "199.5"]),
        (Scale::Sum, ["201", "300", "99"]),
        (Scale::Share, ["0.5025", "0.75", "0.2475"]),
    ] {
        let rows = rows(
            &mut engine,
            &AnalysisOptions {
                scale,
                ..AnalysisOptions::default()
            },
        );
        let own = &rows.iter().find(|row| row.subject.name == "f").unwrap().own;
        let change = own.comparison.as_ref().unwrap();
        assert_eq!(
            [&change.base, &own.value, &change.change].map(|cost| cost.exact.to_string()),
            expected,
            "{scale:?}"
        );
    }
}

#[test]
fn one_side_can_be_shown_alone() {
    let options = AnalysisOptions {
        only: Some(Side::Baseline),
        ..AnalysisOptions::default()
    };
    assert_eq!(
        lines(&rows(&mut comparing(&["f 1", "f 4"], &["g 9"]), &options)),
        ["f 2.5/2.5"]
    );
}

#[test]
fn a_renamed_function_gets_a_rule_that_pairs_it() {
    let mut engine = comparing(
        &["main;parse_v1 900\nmain;io 500"],
        &["main;parse_v2 950\nmain;io 500"],
    );
    let suggestion = engine
        .change_summary(&AnalysisOptions::default())
        .unwrap()
        .suggestions
        .remove(0);
    let options = AnalysisOptions {
        pairing: PairingOptions {
            rules: vec![suggestion.rule],
            ..Default::default()
        },
        ..AnalysisOptions::default()
    };
    assert_eq!(lines(&rows(&mut engine, &options))[0], "parse_v2 900>950 Noise");
    assert_eq!(engine.change_summary(&options).unwrap().rule_pairs, [1]);
}

#[test]
fn cost_that_only_moved_to_a_caller_is_told_so() {
    let mut engine = comparing(&["main;sort;less 900\nmain;sort 100"], &["main;sort 1000"]);
    let notes: Vec<_> = rows(&mut engine, &AnalysisOptions::default())
        .into_iter()
        .filter_map(|row| row.note)
        .collect();
    let inlining = ": inlining seems to have changed";
    assert_eq!(
        notes,
        [
            format!("moved into its caller sort{inlining}"),
            format!("took over the cost of less{inlining}")
        ]
    );
    assert_eq!(
        story(&mut engine),
        format!("The total is unchanged. The cost of less only moved into its caller sort{inlining}.")
    );
}

#[test]
fn the_story_names_the_path_that_explains_the_change() {
    let mut engine = comparing(
        &["main;a;hash 100\nmain;b;hash 900"],
        &["main;a;hash 600\nmain;b;hash 900"],
    );
    assert_eq!(
        story(&mut engine),
        "The total rose by 500 samples (+50%). Most of that is in hash (+500 self; all of it at main › a › hash)."
    );
}

#[test]
fn a_change_that_is_spread_over_callees_is_told_by_their_caller() {
    let run = |below_find: u32, below_load: u32| -> String {
        (0..10)
            .map(|n| format!("main;find;f{n} {below_find}\nmain;load;g{n} {below_load}\n"))
            .collect()
    };
    for (case, candidate, expected) in [
        (
            "one subtree",
            run(200, 300),
            "Most of that is in main › find and what it calls (+1,000).",
        ),
        (
            "everything alike",
            run(200, 600),
            "The largest changes are in main › load › g",
        ),
    ] {
        let story = story(&mut comparing(&[&run(100, 300)], &[&candidate]));
        assert!(story.contains(expected), "{case}: {story}");
    }
}

#[test]
fn two_bare_addresses_are_no_rename() {
    for (gone, new) in [
        ("0x4a10", "0x4a50"),
        ("app+0x4a10", "app+0x4a50"),
        ("[00007f3a5c0104a0]", "[00007f3a5c0104f0]"),
    ] {
        let [baseline, candidate] = [gone, new].map(|name| format!("main;{name} 900\nmain;io 500"));
        let summary = comparing(&[baseline], &[candidate]).change_summary(&AnalysisOptions::default());
        assert!(summary.unwrap().suggestions.is_empty(), "{gone}");
    }
}

#[test]
fn the_headline_of_shares_gives_the_totals() {
    let options = AnalysisOptions {
        scale: Scale::Share,
        ..AnalysisOptions::default()
    };
    let summary = comparing(&["f 100", "f 100"], &["f 150"])
        .summary(&options)
        .unwrap();
    assert_eq!(summary.headline, "Shares of 100 → 150 samples per run (+50%)");
}

#[test]
fn a_far_run_is_named() {
    let steady = ["f 1000", "f 1010", "f 990"];
    assert_eq!(warnings(&mut comparing(&steady, &steady)), [""; 0]);
    let warnings = warnings(&mut comparing(&steady, &["f 1000", "f 2020", "f 1010"]));
    assert_eq!(
        warnings[0],
        "Far from the median of the candidate's runs, and counted in its costs: 1.out (+100%)."
    );
}

#[test]
fn one_build_on_both_sides_is_pointed_out() {
    for (case, program, library, is_said) in [
        ("nothing was rebuilt", "aa", "bb", true),
        ("the program was", "cc", "bb", false),
        ("a library was", "aa", "cc", false),
    ] {
        let mut engine = Engine::default();
        for (side, ids) in [
            (Side::Baseline, ["aa", "bb"]),
            (Side::Candidate, [program, library]),
        ] {
            let mut builder = Builder::with_metrics([Metric::samples()]).unwrap();
            builder.module("/lib/libz.so.1", ids[1]);
            builder.module("/bin/app", ids[0]);
            let frame = builder.named_frame(b"f");
            let stack = builder.push(None, frame);
            builder.add_sample(stack, ContextId::NONE, &[100]).unwrap();
            add_resolved(&mut engine, side, side.name(), builder.finish().unwrap());
        }
        let warnings = warnings(&mut engine).concat();
        assert_eq!(
            warnings.contains("same build id for app"),
            is_said,
            "{case}: {warnings}"
        );
    }
}

#[test]
fn a_number_in_a_sentence_is_that_of_what_it_stands_beside() {
    for (case, baseline, candidate, expected) in [
        (
            "one path has it all",
            "main;a;hash 100",
            "main;a;hash 900",
            "in main › a › hash (+800 self).",
        ),
        (
            "one path has most",
            "main;a;hash 100\nmain;b;hash 100",
            "main;a;hash 800\nmain;b;hash 200",
            "in hash (+800 self; +700 of it at main › a › hash).",
        ),
        (
            "no path has most",
            "m;a;hash 100\nm;b;hash 100\nm;c;hash 100",
            "m;a;hash 400\nm;b;hash 350\nm;c;hash 350",
            "in hash (+800).",
        ),
        (
            "a piece of a function is no call",
            "main;f;f.part.0 100",
            "main;f;f.part.0 900",
            "in main › f (+800 self).",
        ),
    ] {
        let story = story(&mut comparing(&[baseline], &[candidate]));
        assert!(story.ends_with(expected), "{case}: {story}");
    }
}
