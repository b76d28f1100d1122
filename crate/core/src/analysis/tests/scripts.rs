//! What the analysis makes of JavaScript's profiles.

use super::support::*;
use crate::analysis::tables::table::row_of;

/// A profile of one script whose functions are all called `run`. Each is given as `LINE:COLUMN=SAMPLES`.
fn script(methods: &str) -> String {
    let node = |(id, method): (usize, &str)| {
        let [line, column, hits] = method.split([':', '=']).collect::<Vec<_>>()[..] else {
            panic!("{method}");
        };
        let frame = format!("'functionName':'run','url':'a.js','lineNumber':{line},'columnNumber':{column}");
        format!("{{'id':{id},'callFrame':{{{frame}}},'hitCount':{hits}}}")
    };
    let nodes: Vec<_> = methods.split(' ').enumerate().map(node).collect();
    format!("{{'nodes':[{}]}}", nodes.join(",")).replace('\'', "\"")
}

#[test]
fn methods_of_one_name_go_by_where_they_start() {
    for (case, baseline, candidate, expected) in [
        (
            "by their lines",
            "1:0=1 8:0=2",
            "1:0=3 8:0=4",
            "run (a.js:2) 1>3, run (a.js:9) 2>4",
        ),
        (
            "or their columns",
            "0:4=1 0:9=2",
            "0:4=3 0:9=4",
            "run (a.js:1:10) 2>4, run (a.js:1:5) 1>3",
        ),
        (
            "one may have no samples",
            "8:0=2",
            "1:0=3 8:0=4",
            "run (a.js:2) 0>3, run (a.js:9) 2>4",
        ),
        (
            "moved ones keep their order",
            "1:0=1 4:0=2",
            "4:0=3 7:0=4",
            "run (a.js:5) 1>3, run (a.js:8) 2>4",
        ),
        (
            "they add up where that is unclear",
            "5:0=2",
            "1:0=3 8:0=4",
            "run 2>7",
        ),
        ("one alone may move freely", "1:0=1", "8:0=2", "run 1>2"),
    ] {
        let analysis = analyse(&[&script(baseline)], &[&script(candidate)], &[]);
        let table = analysis.table().unwrap();
        let row = |function| {
            let sums = table.costs.own.get(row_of(function)).sums;
            let name = &analysis.functions().short_name(function).text;
            format!("{name} {}>{}", sums.baseline, sums.candidate)
        };
        let mut rows: Vec<_> = analysis.functions().ids().map(row).collect();
        rows.sort();
        assert_eq!(rows.join(", "), expected, "{case}");
    }
}

#[test]
fn runs_compare_in_time_only_if_their_intervals_are_far_apart() {
    let every = |microseconds: u32| {
        let node = r#"{"id":1,"callFrame":{"functionName":"f"}}"#;
        format!(r#"{{"nodes":[{node}],"samples":[1],"timeDeltas":[{microseconds}]}}"#)
    };
    for (interval, expected) in [
        (1_100, "samples"),
        (900, "samples"),
        (1_300, "time"),
        (250, "time"),
    ] {
        let analysis = analyse(&[&every(1_000)], &[&every(interval)], &[]);
        assert_eq!(analysis.measurement.metric().name, expected, "{interval}");
    }
}
