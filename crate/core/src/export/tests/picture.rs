//! The flame graph as SVG.

use super::*;
use crate::view::tests::{comparing, key, viewing};

/// The element of the frame named `name`.
fn frame<'a>(svg: &'a str, name: &str) -> &'a str {
    let start = svg
        .find(&format!("<g><title>{name}\n"))
        .unwrap_or_else(|| panic!("no {name} in {svg}"));
    svg[start..].split("</g>").next().unwrap()
}

#[test]
fn a_frame_is_as_wide_as_its_cost_and_says_it() {
    let svg = text_of(
        &mut viewing("main;small 1\nmain;large 3\n"),
        &AnalysisOptions::default(),
        "svg",
    );
    assert!(svg.contains("<title>4 samples</title>"), "{svg}");
    // The graph is 1176 wide, from 12, and each frame leaves a gap of 1.
    for (name, parts) in [
        (
            "main",
            [r#"x="12""#, r#"width="1175""#, "total: 4 (100%)\nself: 0<"],
        ),
        ("large", [r#"x="12""#, r#"width="881""#, "self: 3 (75.0%)"]),
        ("small", [r#"x="894""#, r#"width="293""#, ">small</text>"]),
    ] {
        assert!(
            parts.iter().all(|part| frame(&svg, name).contains(part)),
            "{}",
            frame(&svg, name)
        );
    }
}

#[test]
fn a_comparison_colours_the_net_change() {
    let old = "up 1000\ndown 3000\nflat 1000\nold 1000\n";
    let new = "up 3000\ndown 1000\nflat 1001\nyoung 1000\n";
    let svg = text_of(&mut comparing(&[old], &[new]), &AnalysisOptions::default(), "svg");
    for (name, part) in [
        ("up", r##"width="196" height="17" fill="#e69f00"/>"##),
        ("down", r##"fill="#56b4e9"/>"##),
        ("young", r##"fill="#e69f00" stroke="##),
        ("old", "url(#gone)"),
    ] {
        assert!(frame(&svg, name).contains(part), "{}", frame(&svg, name));
    }
    assert_eq!(frame(&svg, "flat").matches("<rect").count(), 1);
    assert!(
        svg.contains("width: baseline + candidate") && svg.contains("1,000 → 3,000, +2,000 (+200%), more")
    );
}

#[test]
fn the_heading_says_how_the_picture_was_narrowed() {
    let mut engine = viewing("main;a;leaf 1\nmain;b 2\nmain;c 1\n");
    let options = AnalysisOptions {
        stacks: StackOptions {
            filters: vec![filter(Action::Drop, "c")],
            ..Default::default()
        },
        ..AnalysisOptions::default()
    };
    let zoom = Zoom {
        path: ["main", "a"].map(|name| key(&mut engine, name)).into(),
        from: 0.0,
        to: 1.0,
    };
    let svg = unpacked(
        &export(
            &mut engine,
            &options,
            &query(
                "svg",
                &View {
                    zoom,
                    ..View::default()
                },
            ),
        )
        .0,
    );
    assert!(
        svg.contains("drop: c; showing 75% of total; zoomed to 33%"),
        "{svg}"
    );
    assert!(
        frame(&svg, "leaf").contains(r#"width="1175""#) && !svg.contains("<title>b"),
        "{svg}"
    );
    let mut call_graph = with_fixtures(&[Side::Candidate], &["callgrind/sample.out"]);
    assert!(text_of(&mut call_graph, &AnalysisOptions::default(), "svg").contains("(estimated)</text>"));
}

#[test]
fn a_huge_profile_gives_a_small_picture_that_says_what_is_missing() {
    let deep = format!("{} 1\n", vec!["f"; 5_000].join(";"));
    let wide: String = (0..300)
        .map(|root| format!("r{root};{} 1\n", vec!["f"; 40].join(";")))
        .collect();
    let long = format!("main;{} 1\n", "n".repeat(1 << 20));
    for (stacks, words) in [
        (deep, "4,500 levels"),
        (wide + "big;f 300\n", "narrower than 2 pixels"),
        (long, "n…"),
    ] {
        let svg = text_of(&mut viewing(&stacks), &AnalysisOptions::default(), "svg");
        assert!(
            svg.len() < 200_000 && svg.contains(words),
            "{words}: {} bytes",
            svg.len()
        );
    }
}

#[test]
fn the_picture_has_the_colours_and_the_thin_blocks_of_the_screen() {
    let thin: String = (0..3000).map(|number| format!("main;f{number} 1\n")).collect();
    let mut engine = viewing(&format!("main;std::sort 1000\n{thin}"));
    let options = AnalysisOptions::default();
    for colour_by in [ColourBy::Package, ColourBy::Cost] {
        let view = View {
            colour_by,
            ..View::default()
        };
        let svg = unpacked(&export(&mut engine, &options, &query("svg", &view)).0);
        let on_screen = FlameQuery {
            inverted: false,
            by_time: false,
            fold_trunks: true,
            colour_by,
            zoom: Zoom::default(),
            pixels: 1000.0,
            levels: Window::ALL,
            search: Search::default(),
            locate: None,
        };
        let screen = engine.flame(&options, &on_screen).unwrap();
        assert_eq!(screen.frames.len(), 2);
        for (name, drawn) in ["main", "std::sort"].into_iter().zip(&screen.frames) {
            assert!(frame(&svg, name).contains(&screen.fills[usize::from(drawn.fill)].light));
        }
        assert!(
            screen
                .legend
                .iter()
                .all(|entry| svg.contains(&format!(">{}<", entry.text)))
        );
        let block = frame(&svg, "3,000 thin frames");
        assert!(
            block.contains("total: 3,000 (75.0%)") && block.contains(r#"width="881""#),
            "{block}"
        );
    }
}
