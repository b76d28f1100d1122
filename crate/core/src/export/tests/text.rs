//! Text from a profile stays text in every export, and every export follows the filters.

use super::*;
use crate::view::tests::viewing;

/// Each is put at the start of every kind of string.
const AWKWARD: &[(&str, &str)] = &[
    (
        "markup",
        "</title></text><script>x</script><img src=x>&amp;]]><!--",
    ),
    ("quotes", "\" onload=\"x\" '`` `\\"),
    ("Markdown", "| [a](b) **c** \\| @team #1 https://a.invalid"),
    ("a list", "1. "),
    ("a newline", "a\nfn=forged\n1 1000\nforged 1000\n"),
    ("a carriage return", "a\rfn=forged\r1 1000\rforged 1000\r"),
    ("terminal escapes", "\x1b[2J\x1b]0;x\x07\u{9b}"),
    ("direction overrides", "\u{202e}\u{2066}\u{2028}"),
    ("what XML cannot hold", "\0\u{ffff}"),
    ("a formula", "=1+1;=2,"),
    ("a plus", "+1"),
    ("a minus", "-1"),
    ("an at sign", " @SUM(1)"),
    ("a comment", "# "),
    ("a prompt", "$ "),
    ("a quote mark", "> "),
    ("a compressed name", "(1) "),
];

/// Calls `check` with the text of each view of each case, alone and compared.
fn for_each_awkward(to: &str, check: impl Fn(&str, &str)) {
    for ((case, start), sides) in AWKWARD
        .iter()
        .flat_map(|case| [(case, &Side::BOTH[1..]), (case, &Side::BOTH[..])])
    {
        let text = |word: &str| format!("{start}{word}");
        let mut engine = Engine::default();
        for (&side, factor) in sides.iter().zip(1..) {
            add_resolved(&mut engine, side, text("run"), planted(text, factor));
        }
        let options = AnalysisOptions {
            samples: SampleOptions {
                threads: ["outerthread", "middlethread", "innerthread"].map(text).into(),
                labels: vec![Label {
                    key: text("key"),
                    value: text("value"),
                }],
                ..Default::default()
            },
            stacks: StackOptions {
                filters: vec![Filter {
                    action: Action::Hide,
                    target: Target::Row(RowKey::Binary(text("none"))),
                }],
                ..Default::default()
            },
            ..AnalysisOptions::default()
        };
        for grouping in [
            Grouping::Function,
            Grouping::Line,
            Grouping::File,
            Grouping::Module,
        ] {
            let view = View {
                grouping,
                columns: vec![text("derived")],
                ..View::default()
            };
            let mut texts =
                vec![String::from_utf8(export(&mut engine, &options, &query(to, &view)).0).unwrap()];
            match to {
                "markdown" if sides.len() == 2 => {
                    let every = GateQuery {
                        any_function: true,
                        ..GateQuery::default()
                    };
                    let gate = engine.gate(&options, &every).unwrap();
                    texts.push(
                        engine
                            .markdown_comparison(&options, Window::ALL, Some(&gate))
                            .unwrap(),
                    );
                }
                "csv" => {
                    let hidden = ExportQuery {
                        hide_names: true,
                        ..query(to, &view)
                    };
                    texts.extend(export(&mut engine, &options, &hidden).1.key);
                }
                _ => {}
            }
            for text in texts {
                assert!(
                    text.split('\n')
                        .all(|line| crate::base::escape::visible(line) == line),
                    "{case}: {text:?}"
                );
                check(case, &text);
            }
        }
    }
}

#[test]
fn in_svg_only_our_own_elements_and_attributes_appear() {
    const ELEMENTS: [&str; 8] = ["svg", "title", "defs", "pattern", "rect", "text", "tspan", "g"];
    for_each_awkward("svg", |case, svg| {
        let mut open = Vec::new();
        for (tag, content) in svg.split('<').skip(1).map(|piece| piece.split_once('>').unwrap()) {
            let name = tag.trim_start_matches('/').split([' ', '/']).next().unwrap();
            assert!(
                ELEMENTS.contains(&name) && !tag.contains("href") && !tag.contains(" on"),
                "{case}: {tag}"
            );
            match (tag.starts_with('/'), tag.ends_with('/')) {
                (true, _) => assert_eq!(open.pop(), Some(name), "{case}"),
                (_, false) => open.push(name),
                _ => {}
            }
            let entities = ["&amp;", "&lt;", "&gt;", "&quot;", "&apos;"];
            let bare = entities
                .iter()
                .fold(content.to_owned(), |text, entity| text.replace(entity, ""));
            assert!(!bare.contains(['&', '>', '"', '\u{ffff}']), "{case}: {content}");
        }
        assert!(
            open.is_empty() && svg.matches("<g>").count() == 3,
            "{case}: {svg}"
        );
    });
}

#[test]
fn in_csv_no_cell_is_a_formula_and_no_row_is_forged() {
    for_each_awkward("csv", |case, text| {
        let rows: Vec<_> = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(text.as_bytes())
            .into_records()
            .map(|row| row.unwrap())
            .collect();
        assert_eq!(rows.len(), text.lines().count(), "{case}");
        for cell in rows
            .iter()
            .flatten()
            .flat_map(|cell| cell.split(';'))
            .filter(|cell| cell.parse::<f64>().is_err())
        {
            assert!(
                !cell.trim_start().starts_with(['=', '+', '-', '@']),
                "{case}: {cell}"
            );
        }
    });
}

/// What a renderer would interpret: `line` less its escaped characters and its code spans.
fn markup_of(line: &str) -> String {
    let mut markup = String::new();
    let mut rest = line;
    while let Some(character) = rest.chars().next() {
        let ticks = rest.len() - rest.trim_start_matches('`').len();
        rest = match character {
            '\\' => &rest[2..],
            '`' => {
                rest[ticks..]
                    .split_once(&rest[..ticks])
                    .expect("a code span ends")
                    .1
            }
            _ => {
                markup.push(character);
                &rest[character.len_utf8()..]
            }
        };
    }
    markup
}

#[test]
fn in_markdown_names_make_no_markup_and_no_cells() {
    for_each_awkward("markdown", |case, text| {
        let bars = |line: &str| line.replace("\\|", "").matches('|').count();
        let rows: Vec<_> = text
            .lines()
            .filter(|line| line.starts_with('|'))
            .map(bars)
            .collect();
        assert!(
            rows.len() > 2 && rows.iter().all(|&count| count == rows[0]),
            "{case}: {text}"
        );
        for line in text.lines() {
            let line = line
                .strip_prefix("> **")
                .map_or(line.into(), |rest| format!("**{rest}"));
            let markup = markup_of(
                line.strip_prefix("**")
                    .and_then(|rest| rest.strip_suffix("**"))
                    .unwrap_or(&line),
            );
            let acts = markup.contains(['<', '>', '[', '*', '@', '#']) || markup.contains("://");
            assert!(
                !acts && !line.starts_with(['-', '+', '=', ' ']) && !line.starts_with("1. "),
                "{case}: {line}"
            );
        }
    });
}

#[test]
fn no_name_forges_or_loses_a_line_of_a_profile() {
    for (case, start) in AWKWARD {
        let mut engine = Engine::default();
        add_resolved(
            &mut engine,
            Side::Candidate,
            "run",
            planted(|word| format!("{start}{word}"), 1),
        );
        for to in [
            "folded",
            "cachegrind",
            "callgrind",
            "speedscope",
            "pprof",
            "profscope",
        ] {
            // Only pprof's file would ask its reader to drop the frames that match a pattern.
            let options = AnalysisOptions {
                stacks: StackOptions {
                    hide_inlined: true,
                    ..Default::default()
                },
                ..AnalysisOptions::default()
            };
            let (bytes, _) = export(&mut engine, &options, &query(to, &View::default()));
            let (mut again, _) =
                try_reopen(&bytes).unwrap_or_else(|problem| panic!("{case} in {to}: {problem}"));
            let rows = again
                .functions(&AnalysisOptions::default(), &table(Grouping::Function))
                .unwrap()
                .rows;
            let costs: Vec<_> = rows.iter().map(|row| row.own.value.exact.to_string()).collect();
            assert_eq!(costs, ["4", "2", "1"], "{case} in {to}");
        }
    }
}

#[test]
fn filters_apply_to_every_export() {
    let mut engine = viewing("main;kept 3\nmain;dropped;below 4\n");
    let options = AnalysisOptions {
        stacks: StackOptions {
            filters: vec![filter(Action::Drop, "dropped")],
            ..Default::default()
        },
        ..AnalysisOptions::default()
    };
    for target in export_targets()
        .iter()
        .filter(|target| target.name != "llvm-sample")
    {
        let (bytes, _) = export(&mut engine, &options, &query(&target.name, &View::default()));
        let text = unpacked(&bytes);
        // A saved file keeps its runs whole, so that a filter can be taken off again.
        assert!(
            text.contains("kept") && text.contains("below") == (target.name == "profscope"),
            "{text}"
        );
        if target.one_profile || target.binary {
            let (mut again, restored) = reopen(&bytes);
            assert_eq!(
                again
                    .summary(&restored.options)
                    .unwrap()
                    .total
                    .value
                    .exact
                    .to_string(),
                "3",
                "{}",
                target.name
            );
        }
    }
}

#[test]
fn a_format_says_what_it_left_out() {
    let options = AnalysisOptions {
        stacks: StackOptions {
            hide_inlined: true,
            ..Default::default()
        },
        ..AnalysisOptions::default()
    };
    for (from, to, words) in [
        (
            "pprof/sample.pb.gz",
            "folded",
            "the other metrics, threads and labels, lines",
        ),
        ("pprof/sample.pb.gz", "speedscope", "labels"),
        ("pprof/sample.pb.gz", "cachegrind", "callers"),
        ("pprof/sample.pb.gz", "callgrind", "whole stacks"),
        ("pprof/sample.pb.gz", "csv", "inlined frames hidden"),
        ("callgrind/sample.out", "pprof", "estimated"),
        ("cachegrind/sample.out", "svg", "one level"),
        ("branch-trace/sample.txt", "pprof", "branch records"),
    ] {
        let (_, exported) = export(
            &mut with_fixtures(&[Side::Candidate], &[from]),
            &options,
            &query(to, &View::default()),
        );
        assert!(
            exported.notices.iter().any(|notice| notice.what.contains(words)),
            "{to}: {:?}",
            exported.notices
        );
    }
}

#[test]
fn an_llvm_profile_says_that_it_cannot_be_filtered() {
    let mut engine = with_fixtures(
        &[Side::Candidate],
        &["branch-trace/sample.txt", "branch-trace/dispatch"],
    );
    let options = AnalysisOptions {
        stacks: StackOptions {
            filters: vec![filter(Action::Drop, "main")],
            ..Default::default()
        },
        ..AnalysisOptions::default()
    };
    let problem = engine
        .export(&options, &query("llvm-sample", &View::default()), &mut Vec::new())
        .unwrap_err();
    assert!(problem.to_string().contains("filters"), "{problem}");
}
