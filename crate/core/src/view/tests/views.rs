use super::*;
use crate::view::flame::FlameFrame;

const STACKS: &str = "main;parse;lex 3\nmain;parse 2\nmain;check;lex 4\nmain 1";

#[test]
fn a_total_counts_each_sample_once() {
    for (case, stacks, expected) in [
        (
            "a callee adds to its caller",
            "main;parse 2\nmain;parse;lex 3",
            "parse 2/5",
        ),
        ("recursion adds nothing", "main;parse;parse 4", "parse 4/4"),
        (
            "nor does a longer cycle",
            "parse;expr;parse;lex 4\nparse 1",
            "parse 1/5",
        ),
        (
            "separate callers add up",
            "load;parse 1\ncheck;parse 6",
            "parse 7/7",
        ),
    ] {
        let lines = lines(&rows(&mut viewing(stacks), &AnalysisOptions::default()));
        assert!(lines.contains(&expected.to_owned()), "{case}: {lines:?}");
    }
}

#[test]
fn counts_stay_exact_past_2_to_the_53() {
    let mut engine = comparing(&[], &["f 9007199254740993", "f 2"]);
    assert_eq!(
        lines(&rows(&mut engine, &AnalysisOptions::default())),
        ["f 9007199254740995/9007199254740995"]
    );
}

#[test]
fn runs_whose_sum_overflows_are_an_error() {
    let mut engine = comparing(&[], &["f 9223372036854775807", "g 1"]);
    assert!(
        engine
            .summary(&AnalysisOptions::default())
            .unwrap_err()
            .to_string()
            .contains("overflow")
    );
}

#[test]
fn runs_add_up_in_the_finer_scale() {
    assert_eq!(
        lines(&rows(
            &mut comparing(&[], &["f 2", "f 0.25"]),
            &AnalysisOptions::default()
        )),
        ["f 2.25/2.25"]
    );
}

#[test]
fn trees_have_the_heaviest_child_first() {
    let mut engine = viewing(STACKS);
    let options = AnalysisOptions::default();
    assert_eq!(
        outline(&mut engine, &options, &whole_tree(false)),
        "main=10 .parse=5 ..lex=3 .check=4 ..lex=4"
    );
    let inverted = "lex=7 .check=4 ..main=4 .parse=3 ..main=3 parse=2 .main=2 main=1";
    assert_eq!(outline(&mut engine, &options, &whole_tree(true)), inverted);
}

#[test]
fn a_tree_opens_along_its_hottest_path_and_later_toggles_win() {
    let mut engine = viewing(STACKS);
    let options = AnalysisOptions::default();
    let mut query = TreeQuery {
        open_above: None,
        ..whole_tree(false)
    };
    assert_eq!(
        outline(&mut engine, &options, &query),
        "main=10 .parse=5 ..lex=3 .check=4"
    );
    let nodes: Vec<_> = engine
        .tree(&options, &query)
        .unwrap()
        .rows
        .iter()
        .map(|row| row.node)
        .collect();
    query.toggles = vec![
        Toggle {
            node: nodes[0],
            state: Opening::All,
        },
        Toggle {
            node: nodes[1],
            state: Opening::Closed,
        },
    ];
    assert_eq!(
        outline(&mut engine, &options, &query),
        "main=10 .parse=5 .check=4 ..lex=4"
    );
    query.toggles.reverse();
    assert_eq!(
        outline(&mut engine, &options, &query),
        "main=10 .parse=5 ..lex=3 .check=4 ..lex=4"
    );
}

fn flame(engine: &mut Engine, zoom: Zoom, pixels: f64) -> Vec<String> {
    let query = FlameQuery {
        fold_trunks: false,
        colour_by: ColourBy::Package,
        by_time: false,
        inverted: false,
        zoom,
        pixels,
        levels: Window::ALL,
        search: Search::default(),
        locate: None,
    };
    let flame = engine.flame(&AnalysisOptions::default(), &query).unwrap();
    let frame = |frame: &FlameFrame| {
        format!(
            "{} {:.2}+{:.2}",
            flame.subjects[frame.subject as usize].name, frame.x, frame.width
        )
    };
    flame.frames.iter().map(frame).collect()
}

#[test]
fn a_flame_graph_has_only_what_can_be_seen() {
    let mut engine = viewing(STACKS);
    let wide = [
        "main 0.00+1.00",
        "parse 0.00+0.50",
        "check 0.50+0.40",
        "lex 0.50+0.40",
    ];
    assert_eq!(flame(&mut engine, Zoom::default(), 3.0), wide);
    let path = ["main", "parse"].map(|name| key(&mut engine, name)).to_vec();
    let zoomed = ["main 0.00+1.00", "parse 0.00+0.50", "lex 0.00+0.30"];
    assert_eq!(
        flame(
            &mut engine,
            Zoom {
                path,
                ..Zoom::default()
            },
            3.0
        ),
        zoomed
    );
}

#[test]
fn slivers_appear_in_their_place_once_they_can_be_seen() {
    let mut engine = viewing("main;b 1\nmain;wide 99996\nmain;a 3");
    assert_eq!(flame(&mut engine, Zoom::default(), 2000.0).len(), 2);
    let end = Zoom {
        from: 0.99995,
        ..Zoom::default()
    };
    let expected = ["main 0.00+1.00", "wide 0.00+1.00", "a 1.00+0.00", "b 1.00+0.00"];
    assert_eq!(flame(&mut engine, end, 100.0), expected);
    assert_eq!(
        outline(&mut engine, &AnalysisOptions::default(), &whole_tree(false)),
        "main=100000 .wide=99996 .a=3 .b=1"
    );
}

#[test]
fn vanished_code_keeps_its_place_in_a_flame_graph() {
    let mut engine = comparing(&["main;old 300"], &["main;new 100"]);
    assert_eq!(
        flame(&mut engine, Zoom::default(), 100.0),
        ["main 0.00+1.00", "old 0.00+0.75", "new 0.75+0.25"]
    );
}

#[test]
fn negative_costs_take_room_like_positive_ones() {
    assert_eq!(
        flame(&mut viewing("main;a 3\nmain;b -3"), Zoom::default(), 100.0),
        ["main 0.00+1.00", "a 0.00+0.50", "b 0.50+0.50"]
    );
}

#[test]
fn the_inspector_divides_a_total_among_callers() {
    let mut engine = viewing(STACKS);
    let lex = key(&mut engine, "lex");
    let callers = engine.inspect(&AnalysisOptions::default(), &lex).unwrap().callers;
    let callers: Vec<_> = callers
        .iter()
        .map(|caller| {
            format!(
                "{} {} {}",
                caller.subject.name,
                caller.cost.as_ref().unwrap().value.exact,
                caller.part
            )
        })
        .collect();
    assert_eq!(callers, ["check 4 57%", "parse 3 43%"]);
}

#[test]
fn the_graph_holds_callers_and_callees_but_not_their_other_callees() {
    let mut engine = viewing(STACKS);
    let parse = key(&mut engine, "parse");
    let graph = engine
        .graph(
            &AnalysisOptions::default(),
            &GraphQuery {
                centre: Some(parse),
                size: 40,
                including: None,
            },
        )
        .unwrap();
    assert_eq!(
        graph
            .nodes
            .iter()
            .map(|node| node.subject.name.as_str())
            .collect::<Vec<_>>(),
        ["parse", "main", "lex"]
    );
    assert_eq!(
        graph.left_out.unwrap(),
        "3 of 4 functions; the rest hold 0% of self cost"
    );
}

#[test]
fn a_search_counts_each_stack_once() {
    let search = Search {
        text: "E".into(),
        regex: false,
    };
    assert_eq!(
        viewing(STACKS)
            .matches(&AnalysisOptions::default(), &search)
            .unwrap()
            .text,
        "3 matches, 90% of total"
    );
}

#[test]
fn mangled_names_are_shown_demangled_and_recorded_as_they_are() {
    let query = FunctionsQuery {
        recorded_names: true,
        ..table(Grouping::Function)
    };
    let compared = comparing(&["_ZN4acme5parseEi 1"], &["_ZN4acme5parseEi.isra.0 1"]);
    for mut engine in [viewing("_ZN4acme5parseEi 1"), compared] {
        let row = engine
            .functions(&AnalysisOptions::default(), &query)
            .unwrap()
            .rows
            .remove(0);
        assert_eq!(
            (
                row.subject.full_name.as_str(),
                row.recorded.unwrap().name.as_str()
            ),
            ("acme::parse(int)", "_ZN4acme5parseEi")
        );
    }
}

#[test]
fn a_very_deep_stack_opens_in_every_view() {
    let names: Vec<_> = (0..50_000).map(|depth| format!("f{}", depth % 7)).collect();
    let mut engine = viewing(&format!("{} 1", names.join(";")));
    for inverted in [false, true] {
        let query = TreeQuery {
            open_above: None,
            window: Window {
                start: 49_999,
                length: 5,
            },
            ..whole_tree(inverted)
        };
        assert_eq!(
            engine.tree(&AnalysisOptions::default(), &query).unwrap().rows[0].depth,
            49_999
        );
    }
    assert_eq!(flame(&mut engine, Zoom::default(), 10.0).len(), 50_000);
}
