//! Exports as the front ends ask for them.

mod agreement;
mod difference;
mod hiding;
mod lines;
mod picture;
mod report;
mod saving;
mod text;
mod time;
mod version_1;
mod version_2;

use std::io::Read;

use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::format::testing::fixture;
use crate::format::{self, ReadOptions};
use crate::front_end::*;
use crate::profile::{
    Builder, Certainty, DepthLimit, Frame, Function, Header, Metric, Profile, Quality, Symbols, Trim,
};
use crate::view::tests::{add, add_resolved, table};

/// A profile of each kind, with the binaries that it needs.
const FIXTURES: &[&[&str]] = &[
    &["async-profiler/sample.txt"],
    &["austin/sample.austin"],
    &["bcc/sample.txt"],
    &["bpftrace/sample.txt"],
    &["branch-trace/sample.txt"],
    &["branch-trace/sample.txt", "branch-trace/dispatch"],
    &["cachegrind/sample.out"],
    &["callgrind/sample.out"],
    &["chrome/devtools.json.gz"],
    &["chrome/sample.json"],
    &["cprofile/sample.prof"],
    &["cpuprofile/sample.cpuprofile"],
    &["dhat/sample.json"],
    &["dtrace/sample.txt"],
    &["eu-stack/sample.txt"],
    &["firefox/sample.json.gz", "firefox/shop"],
    &["folded/sample.folded"],
    &["gdb/sample.txt"],
    &["go-dump/sample.txt"],
    &["go-text/sample.txt"],
    &["gperftools/sample.prof"],
    &[
        "gperftools/sample.prof",
        "gperftools/app",
        "gperftools/libcrunch.so",
    ],
    &["gperftools-heap/sample.heap"],
    &["gprof/sample.out", "gprof/sieve"],
    &["gprof/sample.out"],
    &["heapprofile/sample.heapprofile"],
    &["heaptrack/sample.txt"],
    &["jemalloc/sample.heap", "jemalloc/batch"],
    &["jfr/async-profiler.jfr"],
    &["jfr/sample.jfr.gz"],
    &["massif/sample.out"],
    &["perf-data/branches.data"],
    &["perf-data/dwarf.data", "perf-data/tree-nofp"],
    &["perf-data/sample.data", "perf-data/tree"],
    &["perf-data/waits.data", "perf-data/service"],
    &["perf-script/sample.txt"],
    &["pprof/sample.pb.gz"],
    &["speedscope/sample.json"],
    &["wallclock/sample.txt"],
];

fn with_fixtures(sides: &[Side], paths: &[&str]) -> Engine {
    let mut engine = Engine::default();
    for &side in sides {
        paths
            .iter()
            .for_each(|path| _ = add(&mut engine, side, fixture(path)));
    }
    engine
}

/// Five runs a side of a program that got slower, with binaries and sources.
fn example() -> Engine {
    let mut engine = Engine::default();
    for (side, folder) in [(Side::Baseline, "before"), (Side::Candidate, "after")] {
        let others = [
            "logstat",
            "libtextkit.so",
            "logstat.cc",
            "textkit.cc",
            "textkit.h",
        ]
        .map(String::from);
        for name in others
            .into_iter()
            .chain((1..=5).map(|run| format!("run{run}.prof")))
        {
            let file = fixture(&format!("../../www/examples/{folder}/{name}"));
            let bytes = file.bytes(0, file.size()).unwrap().to_vec();
            add(
                &mut engine,
                side,
                File::in_memory(format!("{folder}/{name}"), bytes),
            );
        }
    }
    engine
}

fn query(to: &str, view: &View) -> ExportQuery {
    ExportQuery {
        to: to.into(),
        view: view.clone(),
        include_sources: true,
        ..ExportQuery::default()
    }
}

fn export(engine: &mut Engine, options: &AnalysisOptions, query: &ExportQuery) -> (Vec<u8>, Exported) {
    let mut bytes = Vec::new();
    let exported = engine.export(options, query, &mut bytes);
    (
        bytes,
        exported.unwrap_or_else(|problem| panic!("{}: {problem}", query.to)),
    )
}

fn text_of(engine: &mut Engine, options: &AnalysisOptions, to: &str) -> String {
    String::from_utf8(export(engine, options, &query(to, &View::default())).0).unwrap()
}

fn try_reopen(bytes: &[u8]) -> Result<(Engine, Restored)> {
    let origin = Origin::named(File::in_memory("export", bytes));
    let mut engine = Engine::default();
    let mut added = Vec::new();
    format::open(
        &origin.file,
        ReadOptions::default().with_times(true),
        &mut |opened| {
            added.push(engine.add(Side::Candidate, &origin, opened));
        },
    );
    engine.workspace.settle();
    let plain = Restored {
        options: AnalysisOptions::default(),
        view: View::default(),
    };
    Ok((engine, added.remove(0)?.restored.unwrap_or(plain)))
}

fn reopen(bytes: &[u8]) -> (Engine, Restored) {
    try_reopen(bytes).unwrap()
}

/// The text of a file, with what follows a gzip signature near its start unpacked.
fn unpacked(bytes: &[u8]) -> String {
    let mut plain = bytes.to_vec();
    if let Some(start) = bytes.windows(2).take(32).position(|pair| pair == [0x1f, 0x8b]) {
        flate2::read::GzDecoder::new(&bytes[start..])
            .read_to_end(&mut plain)
            .unwrap();
    }
    String::from_utf8_lossy(&plain).into_owned()
}

/// The figures of every row under every grouping, without the names.
fn numbers(engine: &mut Engine, options: &AnalysisOptions, search: &Search) -> Vec<String> {
    let mut numbers = vec![format!("{:?}", engine.summary(options).unwrap().total)];
    for grouping in [Grouping::Function, Grouping::File, Grouping::Module] {
        let query = FunctionsQuery {
            search: search.clone(),
            ..table(grouping)
        };
        let exact = |figure: &CostCell| {
            let comparison = figure
                .comparison
                .as_ref()
                .map(|of| (of.base.exact.to_string(), of.verdict));
            (figure.value.exact.to_string(), comparison)
        };
        for FunctionRow {
            own, total, calls, ..
        } in engine.functions(options, &query).unwrap().rows
        {
            numbers.push(format!(
                "{grouping:?} {:?} {:?} {:?}",
                exact(&own),
                exact(&total),
                calls.as_ref().map(exact)
            ));
        }
    }
    numbers.sort();
    numbers
}

fn filter(action: Action, pattern: &str) -> Filter {
    Filter {
        action,
        target: Target::Pattern(pattern.into()),
    }
}

/// A profile in which every kind of string is what `text` makes of a word for it. Its total is 7 times `factor`.
fn planted(text: impl Fn(&str) -> String, factor: i64) -> Profile {
    let metric = Metric {
        title: Some(text("title")),
        ..Metric::new(text("metric"), text("unit"), Certainty::Exact)
    };
    let derived = Metric {
        formula: Some(text("formula")),
        ..Metric::new(text("derived"), "count", Certainty::Exact)
    };
    let mut builder = Builder::with_metrics([metric, derived]).unwrap();
    builder.profile.header = Header {
        format: text("format"),
        command: Some(text("command")),
        descriptions: vec![text("description")],
        quality: Quality {
            cut_stacks: 1,
            depth_limit: Some(DepthLimit {
                frames: 127,
                remedy: text("raise"),
            }),
            events: vec![text("event")],
            ..Quality::default()
        },
        ..Header::default()
    };
    builder.profile.trims.push(Trim::Pattern {
        drop: text("drop"),
        keep: text("keep"),
    });
    builder.notice(
        Problem::new(text("what"))
            .in_file(&text("in"))
            .examples([text("example")])
            .remedy(text("remedy")),
    );
    builder.string(&text("unused"));
    let symbols = [
        Symbols::Found {
            file: text("found"),
            has_lines: true,
            matched_by_name: true,
            fits: true,
        },
        Symbols::Mismatched {
            file: text("other"),
            build_id: text("otherid"),
        },
        Symbols::None,
    ];
    let mut stack = None;
    for ((name, symbols), cost) in ["outer", "middle", "inner"]
        .into_iter()
        .zip(symbols)
        .zip([1, 2, 4])
    {
        let module = builder.module(
            &format!("{}/{}", text("lib"), text(&format!("{name}so"))),
            &text("id"),
        );
        builder.profile.modules[module].symbols = symbols;
        let [name, linkage_name, file, header, thread, key, value] = [
            text(name),
            text(&format!("mangled{name}")),
            format!("{}/{}", text("src"), text("code")),
            text("header"),
            text(&format!("{name}thread")),
            text("key"),
            text("value"),
        ]
        .map(|text| builder.string(&text));
        let function = builder.function(Function {
            linkage_name,
            file,
            module: Some(module),
            ..Function::named(name)
        });
        let frame = builder.frame(Frame {
            file: header,
            line: 3,
            ..Frame::of(function)
        });
        let top = builder.push(stack, frame);
        let context = builder.context(thread, vec![(key, value)]);
        builder.add_sample(top, context, &[cost * factor, cost]).unwrap();
        stack = Some(top);
    }
    builder.finish().unwrap()
}
