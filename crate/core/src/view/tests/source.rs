use super::*;

fn source(engine: &mut Engine, name: &str) -> Source {
    let function = key(engine, name);
    engine
        .source(
            &AnalysisOptions::default(),
            &SourceQuery {
                function,
                file: None,
                row: None,
            },
        )
        .unwrap()
}

/// Each row as its line numbers, `*` if it was edited, and its total cost or change.
fn listed(listing: &Listing) -> Vec<String> {
    let row = |row: &SourceRow| {
        let numbers: Vec<_> = row
            .base
            .iter()
            .chain(&row.line)
            .map(|line| line.number.to_string())
            .collect();
        let total = row.cost.as_ref().map(|cost| {
            cost.total
                .comparison
                .as_ref()
                .map_or(&cost.total.value, |change| &change.change)
        });
        format!(
            "{}{} {}",
            numbers.join(">"),
            if row.edited { "*" } else { "" },
            total.map_or("-".into(), |cost| cost.exact.to_string())
        )
    };
    listing.rows.iter().map(row).collect()
}

#[test]
fn without_the_text_lines_are_listed_and_the_file_is_asked_for() {
    let source = source(
        &mut viewing(&cachegrind("fl=/src/a.c\nfn=f\n9 5\n2 7\n9 1\nfn=g\n3 100")),
        "f",
    );
    assert_eq!(listed(&source.listings[0]), ["2 7", "9 6"]);
    assert_eq!(
        source.advice[0].need,
        Some(Need::Source {
            name: "a.c".into(),
            baseline: false
        })
    );
}

#[test]
fn a_call_counts_in_its_line_s_total() {
    let mut engine = viewing("events: Ir\nfl=a.c\nfn=f\n1 5\ncfn=g\ncalls=1 3\n2 40\nfn=g\n3 40\n");
    add(
        &mut engine,
        Side::Candidate,
        File::in_memory("a.c", "one\ntwo\nthree"),
    );
    let listing = source(&mut engine, "f").listings.remove(0);
    assert_eq!(
        (listed(&listing), listing.hottest),
        (vec!["1 5".into(), "2 40".into(), "3 -".into()], 1)
    );
    assert_eq!(
        listing.rows[1].cost.as_ref().unwrap().callees[0].subject.name,
        "g"
    );
}

#[test]
fn the_longest_common_end_picks_the_file_and_a_tie_asks() {
    let mut engine = viewing(&cachegrind("fl=/ci/net/io.c\nfn=f\n1 5"));
    let disk = add(
        &mut engine,
        Side::Candidate,
        File::in_memory("src/disk/io.c", "disk"),
    )[0];
    add(
        &mut engine,
        Side::Candidate,
        File::in_memory("src/tape/io.c", "tape"),
    );
    assert_eq!(source(&mut engine, "f").ties.len(), 2);
    let text = |engine: &mut Engine| source(engine, "f").listings[0].rows[0].line.clone().unwrap().text;
    engine.workspace.edit(Edit::PreferSource { item: disk });
    assert_eq!(text(&mut engine), "disk");
    add(
        &mut engine,
        Side::Candidate,
        File::in_memory("src/net/io.c", "net"),
    );
    assert_eq!(text(&mut engine), "net");
}

#[test]
fn lines_of_two_builds_are_subtracted_only_through_their_texts() {
    let mut engine = comparing(
        &[cachegrind("fl=/v1/a.c\nfn=f\n1 10\n2 20")],
        &[cachegrind("fl=/v2/a.c\nfn=f\n2 10\n3 50")],
    );
    add(
        &mut engine,
        Side::Candidate,
        File::in_memory("a.c", "// new\nsetup();\nloop(2);"),
    );
    let apart = source(&mut engine, "f").listings;
    assert_eq!(
        apart.iter().map(listed).collect::<Vec<_>>(),
        [vec!["1 10", "2 20"], vec!["1 -", "2 10", "3 50"]]
    );
    let by_line = |engine: &mut Engine| {
        lines(
            &engine
                .functions(&AnalysisOptions::default(), &table(Grouping::Line))
                .unwrap()
                .rows,
        )
    };
    assert_eq!(by_line(&mut engine), ["f a.c 30>60 More"]);

    add(
        &mut engine,
        Side::Baseline,
        File::in_memory("a.c", "setup();\nloop(1);"),
    );
    assert_eq!(
        listed(&source(&mut engine, "f").listings[0]),
        ["1* -", "1>2 0", "2>3* 30"]
    );
    assert_eq!(by_line(&mut engine), ["f a.c:3 20>50 More", "f a.c:2 10>10 Same"]);
}

#[test]
fn a_file_is_not_taken_for_a_namesake_in_a_library() {
    let body = "fl=/ci/app/io.c\nfn=own\n1 5\nfl=/ci/zlib/io.c\nfn=foreign\n90 5\nfl=../io.c\nfn=same\n1 5";
    let mut engine = viewing(&cachegrind(body));
    add(&mut engine, Side::Candidate, File::in_memory("app/io.c", "text"));
    let text = |engine: &mut Engine, name| {
        source(engine, name).listings[0].rows[0]
            .line
            .clone()
            .unwrap()
            .text
    };
    assert_eq!(
        ["own", "foreign", "same"].map(|name| text(&mut engine, name)),
        ["text", "", "text"]
    );
    let shelf = engine.shelf(&AnalysisOptions::default());
    assert_eq!(shelf.candidate.misfit_sources, []);
}

#[test]
fn a_library_s_file_is_not_looked_for_by_its_name_alone_in_a_folder_of_the_program() {
    for (path, folder, expected) in [
        ("app/io.c", Some("app"), ""),
        ("zlib-1.3/io.c", Some("zlib-1.3"), "text"),
        ("downloads/io.c", None, "text"),
    ] {
        let mut engine = viewing(&cachegrind("fl=/ci/third_party/zlib/io.c\nfn=f\n1 5"));
        let file = File::in_memory(path, "text");
        let origin = Origin {
            folder: folder.map(String::from),
            ..Origin::named(file.clone())
        };
        engine.workspace.add_source(Side::Candidate, &origin, file);
        let line = source(&mut engine, "f").listings[0].rows[0].line.clone();
        assert_eq!(line.unwrap().text, expected, "{path}");
    }
}
