//! What one profile shows before any click: colours, folded trunks, thin frames, the selection and the heading.

use super::*;
use crate::view::flame::LegendEntry;

/// A Python program of two folders, which uses a library and the standard library.
const SHOP: &str = "\
main (/app/shop/run.py:1);price (/app/cart/price.py:1);get (/v/site-packages/requests/api.py:1) 30
main (/app/shop/run.py:1);price (/app/cart/price.py:1);loads (/usr/lib/python3.12/json/x.py:1) 20
main (/app/shop/run.py:1);price (/app/cart/price.py:1) 5
main (/app/shop/run.py:1);tax (/app/cart/tax.py:1) 25
main (/app/shop/run.py:1);log (/app/shop/log.py:1);loads (/usr/lib/python3.12/json/x.py:1) 20
";

fn as_page() -> AnalysisOptions {
    let mut options = AnalysisOptions::default();
    options.pairing.merge_lines = Some(true);
    options
}

fn whole() -> FlameQuery {
    FlameQuery {
        inverted: false,
        by_time: false,
        fold_trunks: true,
        colour_by: ColourBy::Package,
        zoom: Zoom::default(),
        pixels: 100.0,
        levels: Window::ALL,
        search: Search::default(),
        locate: None,
    }
}

fn legend(engine: &mut Engine) -> Vec<String> {
    let entry = |LegendEntry { text, package, .. }: LegendEntry| {
        let package = package.unwrap();
        format!("{:?} {text} {}", package.owner, package.own_share)
    };
    let mut entries = Vec::from_iter(
        engine
            .flame(&as_page(), &whole())
            .unwrap()
            .legend
            .into_iter()
            .map(entry),
    );
    entries.sort();
    entries
}

/// Each frame as its level and its name, or the length of its trunk.
fn levels(flame: &Flame) -> Vec<String> {
    let frames = flame.frames.iter().map(|frame| match &frame.trunk {
        Some(trunk) => format!("{} [{}]", frame.depth, trunk.calls),
        None => format!("{} {}", frame.depth, flame.subjects[frame.subject as usize].name),
    });
    frames.collect()
}

fn chain(stem: &str, length: usize) -> String {
    Vec::from_iter((0..length).map(|number| format!("{stem}{number}"))).join(";")
}

#[test]
fn the_legend_has_each_package_with_its_owner_and_self_cost() {
    let installed =
        "<module> (/v/bin/shop:1);run (/v/site-packages/shop/cli.py:1);get (/v/site-packages/web/a.py:1) 1";
    let one_folder = "main (/app/a.py:1);f (/app/a.py:2) 1\nmain (/app/a.py:1);g (/app/b.py:2) 3";
    let of_cargo = "events: Ir\nob=/bin/rg\nfl=/c/registry/src/i/ignore-1.0/walk.rs\nfn=ignore::walk\n1 3\n\
        fl=/c/registry/src/i/ripgrep-1.0/main.rs\nfn=rg::search\n1 1\n";
    let of_node = "main (/app/a.js:1);readFileUtf8 1";
    for (case, stacks, expected) in [
        (
            "own code goes by folder",
            SHOP,
            &[
                "Library requests 30%",
                "Own cart 30%",
                "Own shop 0%",
                "System json 40%",
            ][..],
        ),
        (
            "one folder goes by file",
            one_folder,
            &["Own a.py 25%", "Own b.py 75%"],
        ),
        (
            "the library that a launcher enters is the program",
            installed,
            &["Library web 100%", "Own bin 0%", "Own shop 0%"],
        ),
        (
            "the crate that is named like its binary is the program",
            of_cargo,
            &["Library ignore 75%", "Own main.rs 25%"],
        ),
        (
            "JavaScript with no file is built in",
            of_node,
            &["Own a.js 0%", "System V8 100%"],
        ),
    ] {
        assert_eq!(legend(&mut viewing(stacks)), expected, "{case}");
    }
}

#[test]
fn a_package_of_the_legend_can_be_hidden_and_the_others_keep_their_colours() {
    let mut engine = viewing(SHOP);
    let before = engine.flame(&as_page(), &whole()).unwrap().legend;
    let requests = before.iter().find(|entry| entry.text == "requests").unwrap();
    let mut options = as_page();
    options.stacks.filters.push(Filter {
        action: Action::Hide,
        target: requests.package.clone().unwrap().target,
    });
    assert_eq!(engine.summary(&options).unwrap().chips, ["hide: requests"]);
    assert!(lines(&rows(&mut engine, &options)).contains(&"price 35/55".into()));
    let after = engine.flame(&options, &whole()).unwrap().legend;
    assert_eq!(after.len(), 3);
    for entry in after {
        assert!(
            before
                .iter()
                .any(|it| it.text == entry.text && it.fill == entry.fill)
        );
    }
}

#[test]
fn a_filter_on_a_package_holds_whether_or_not_that_is_divided_into_its_files() {
    let one_folder = "main (/app/a.py:1);f (/app/b.py:1) 3\nmain (/app/a.py:1) 1";
    for (stacks, key, expected) in [
        (one_folder, "own:/app", "main 4/4"),
        (SHOP, "own:/app/cart/price.py", "price 55/55"),
    ] {
        let mut options = as_page();
        options.stacks.filters.push(Filter {
            action: Action::Collapse,
            target: Target::Package(key.into()),
        });
        assert_eq!(lines(&rows(&mut viewing(stacks), &options))[0], expected);
    }
}

#[test]
fn colour_by_cost_goes_by_the_self_cost_of_the_whole_function() {
    let query = FlameQuery {
        colour_by: ColourBy::Cost,
        ..whole()
    };
    let flame = viewing("main;a;leaf 12\nmain;b;leaf 12\nmain;a 3\nmain;c 73\n")
        .flame(&as_page(), &query)
        .unwrap();
    let step = |frame: &crate::view::flame::FlameFrame| {
        let fill = &flame.fills[usize::from(frame.fill)];
        let entry = flame.legend.iter().find(|entry| entry.fill == *fill).unwrap();
        format!("{} {}", flame.subjects[frame.subject as usize].name, entry.text)
    };
    let steps = Vec::from_iter(flame.frames.iter().map(step)).join(", ");
    assert_eq!(
        steps,
        "main under 0.5%, c 20% or more, a 2%, leaf 20% or more, b under 0.5%, leaf 20% or more"
    );
}

#[test]
fn the_first_selection_is_own_code_with_the_libraries_that_it_calls() {
    let mut engine = viewing(SHOP);
    let summary = engine.summary(&as_page()).unwrap();
    let hottest = summary.own_hottest.unwrap();
    assert_eq!(hottest.name, "price");
    assert_eq!(hottest.cost, "55 samples (55%) with the libraries it calls");
    let price = engine.find(&as_page(), "price").unwrap().remove(0);
    assert_eq!(summary.default_selection.unwrap().function, price);

    let mut engine = viewing("main 1\nstd::sort 99\n");
    let summary = engine.summary(&as_page()).unwrap();
    assert_eq!(summary.own_hottest, None, "own code is too little of it");
    assert_eq!(
        summary.default_selection.unwrap().function,
        key(&mut engine, "std::sort")
    );
}

#[test]
fn a_trunk_is_one_row_and_what_branches_off_it_stays() {
    let start = chain("s", 20);
    let mut engine = viewing(&format!("{start};a 50\n{start};b 45\ns0;s1;side 5\n"));
    let query = FlameQuery {
        locate: Some(Selection::of_function(key(&mut engine, "s7"))),
        ..whole()
    };
    let flame = engine.flame(&as_page(), &query).unwrap();
    assert_eq!(levels(&flame), ["0 [19]", "1 s19", "2 a", "2 b", "1 side"]);
    assert_eq!((flame.levels, flame.located.as_ref()), (3, flame.frames.first()));

    let mut searching = whole();
    searching.search.text = "s7".into();
    let found = levels(&engine.flame(&as_page(), &searching).unwrap());
    assert_eq!(found[..3], ["0 [7]", "1 s7", "2 [11]"]);

    let unfolded = FlameQuery {
        fold_trunks: false,
        ..whole()
    };
    let unfolded = engine.flame(&as_page(), &unfolded).unwrap();
    assert!(unfolded.has_trunks && unfolded.levels == 21);
    for frame in &flame.frames {
        let place = (frame.node, frame.x, frame.width);
        assert!(
            unfolded
                .frames
                .iter()
                .any(|it| (it.node, it.x, it.width) == place)
        );
    }
}

#[test]
fn neither_a_shallow_graph_nor_the_first_selection_is_folded() {
    let shallow = viewing(&format!("{} 1\n", chain("s", 10))).flame(&as_page(), &whole());
    assert!(!shallow.unwrap().has_trunks);
    let stacks = format!("{};own;{} 1\n", chain("std::a", 10), chain("std::b", 10));
    let flame = viewing(&stacks).flame(&as_page(), &whole()).unwrap();
    assert_eq!(levels(&flame), ["0 [10]", "1 own", "2 [9]", "3 b9"]);
}

#[test]
fn thin_frames_are_one_block_and_only_self_cost_is_blank() {
    // The tree makes nodes of the wider ones at once, and of the narrowest only when it must.
    let thin = |count, cost| String::from_iter((0..count).map(|at| format!("main;f{cost}_{at} {cost}\n")));
    let stacks = format!(
        "main 20000\nmain;wide 30000\n{}{}",
        thin(200, 200),
        thin(10_000, 1)
    );
    let mut engine = viewing(&stacks);
    for (pixels, text, total, x) in [
        (100.0, "10,200 thin frames", "50000", 0.3),
        (10_000.0, "10,000 thin frames", "10000", 0.7),
        (50_000.0, "10,000 thin frames", "10000", 0.7),
        (100.0, "10,200 thin frames", "50000", 0.3),
    ] {
        let flame = engine
            .flame(&as_page(), &FlameQuery { pixels, ..whole() })
            .unwrap();
        let [block] = &flame.thin[..] else {
            panic!("{pixels} pixels give {:?}", flame.thin);
        };
        assert_eq!((block.depth, &*block.text), (1, text), "{pixels}");
        assert_eq!(block.total.as_ref().unwrap().value.exact.to_string(), total);
        assert!(
            (block.x - x).abs() < 1e-9 && (block.x + block.width - 0.8).abs() < 1e-9,
            "{block:?}"
        );
    }
}

#[test]
fn the_heading_says_what_was_recorded() {
    let recorded = |paths: &[&str]| {
        let mut engine = Engine::default();
        for path in paths {
            let bytes = std::fs::read(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            add(&mut engine, Side::Candidate, File::in_memory(*path, bytes));
        }
        let recording = engine.summary(&as_page()).unwrap().recording;
        format!(
            "{}: {}",
            recording.command.unwrap_or_default(),
            recording.facts.join(", ")
        )
    };
    for (paths, expected) in [
        (
            &["tests/fixtures/perf-data/sample.data"][..],
            "tree: recorded for 428 ms, 154 samples, 1 thread",
        ),
        (
            &["tests/fixtures/massif/sample.out"],
            "batch: recorded for 1.14 M instructions",
        ),
        (
            &["www/examples/press/cpu.pprof"],
            "press: recorded for 4.16 s, 519 samples",
        ),
        (
            &["www/examples/after/run1.prof", "www/examples/after/run2.prof"],
            "logstat: 2 runs",
        ),
    ] {
        assert_eq!(recorded(paths), expected);
    }
}

#[test]
fn a_recording_that_mostly_waits_says_so_until_the_idle_threads_are_out() {
    let thread = |number, function| {
        format!(
            "Thread {number} (LWP {number} \"t{number}\"):\n#0  0x1 in {function} ()\n#1  0x2 in main ()\n\n"
        )
    };
    let dump = [thread(3, "epoll_wait"), thread(2, "nanosleep"), thread(1, "work")].concat();
    let mut engine = viewing(&dump);
    let mut options = as_page();
    let waiting = engine.summary(&options).unwrap().recording.waiting.unwrap();
    assert_eq!(
        waiting.text,
        "This recording is mostly waiting: 67% of it is in calls that block, and 2 of 3 threads are idle."
    );
    assert!(waiting.has_idle_threads);
    options.samples.hide_idle_threads = true;
    assert_eq!(engine.summary(&options).unwrap().recording.waiting, None);
}
