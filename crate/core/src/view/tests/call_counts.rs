//! Call graphs with stated totals or with counts alone. The figures are those of pstats and of gprof.

use super::*;
use crate::format::testing::fixture;

fn opening(paths: &[&str]) -> Engine {
    let mut engine = Engine::default();
    for path in paths {
        add(&mut engine, Side::Candidate, fixture(path));
    }
    engine
}

fn assert_has_rows(engine: &mut Engine, expected: &[&str]) {
    let found = lines(&rows(engine, &AnalysisOptions::default()));
    for line in expected {
        assert!(
            found.iter().any(|it| it == line),
            "{line} is not among {found:#?}"
        );
    }
}

#[test]
fn a_stated_total_holds_inside_a_cycle() {
    let mut engine = opening(&["cprofile/sample.prof"]);
    assert_has_rows(
        &mut engine,
        &["even 0.000030284/0.000060333", "odd 0.000030469/0.000059702"],
    );
    let table = engine
        .functions(&AnalysisOptions::default(), &table(Grouping::Function))
        .unwrap();
    assert!(!table.estimated && table.rows.iter().all(|row| !row.in_cycle));
    assert_eq!(warnings(&mut engine), [""; 0]);
}

#[test]
fn a_function_that_no_recorded_caller_called_has_its_calls() {
    let mut engine = opening(&["cprofile/sample.prof"]);
    for (name, calls) in [("builtins.exec", "1"), ("fib", "1973"), ("__init__:11", "20")] {
        let function = key(&mut engine, name);
        let inspection = engine.inspect(&AnalysisOptions::default(), &function).unwrap();
        assert_eq!(inspection.calls.unwrap().value.exact.to_string(), calls, "{name}");
    }
}

#[test]
fn counted_calls_share_their_callees_time_and_say_so() {
    let mut engine = opening(&["gprof/sample.out", "gprof/sieve"]);
    assert_has_rows(
        &mut engine,
        &[
            "spin 0.24/0.24",
            "cheap 0/0.228",
            "costly 0/0.012",
            "ping 0.06/0.06",
            "main 0/0.31",
        ],
    );
    assert!(warnings(&mut engine)[0].starts_with("Totals are estimates"));
    let tree = outline(&mut engine, &AnalysisOptions::default(), &whole_tree(false));
    assert_eq!(
        tree,
        "main=0.31 .cheap=0.228 ..spin=0.228 .ping=0.07 ..pong=0.01 .costly=0.012 ..spin=0.012"
    );
}

#[test]
fn runs_are_added_before_they_are_shared_out() {
    // In a second run that is otherwise the same, costly calls spin 95 times too.
    let mut other = crate::format::testing::sample_of("gprof");
    let arcs = other.rchunks_exact_mut(21).take_while(|arc| arc[0] == 1);
    for arc in arcs.filter(|arc| arc[17..] == 5u32.to_le_bytes()) {
        arc[17..].copy_from_slice(&95u32.to_le_bytes());
    }
    let mut engine = opening(&["gprof/sample.out", "gprof/sieve"]);
    add(
        &mut engine,
        Side::Candidate,
        File::in_memory("gprof/other.out", other),
    );
    // Of 290 calls to spin, which took 0.48 s, 100 are from costly.
    let expected = ["cheap 0/0.314482758", "costly 0/0.165517242"];
    assert_has_rows(&mut engine, &expected);

    let mut sum = Merge::viewing();
    for run in engine.workspace.ticked_runs() {
        sum.add(run.side, &run.path, run.profile).unwrap();
    }
    let mut engine = Engine::default();
    add_resolved(&mut engine, Side::Candidate, "sum", sum.finish().unwrap());
    assert_has_rows(&mut engine, &expected);
}

#[test]
fn addresses_wait_for_the_program_that_wrote_them() {
    let mut engine = opening(&["gprof/sample.out"]);
    let notices = |engine: &Engine| {
        engine
            .workspace
            .notices()
            .iter()
            .map(ToString::to_string)
            .collect::<String>()
    };
    assert!(notices(&engine).contains("needs the program"));
    assert!(warnings(&mut engine)[0].contains("has only addresses"));
    add(&mut engine, Side::Candidate, fixture("jemalloc/batch"));
    assert!(
        notices(&engine).contains("batch is another build"),
        "{}",
        notices(&engine)
    );
    add(&mut engine, Side::Candidate, fixture("gprof/sieve"));
    assert_eq!(notices(&engine), "");
    assert_has_rows(&mut engine, &["spin 0.24/0.24"]);
}

#[test]
fn where_totals_are_stated_the_calls_and_the_line_of_a_cycle_have_their_costs() {
    let mut engine = opening(&["cprofile/sample.prof"]);
    let options = AnalysisOptions::default();
    let edges = super::graph::edges(&mut engine, &options, 99);
    let call = edges.iter().find(|edge| edge.starts_with("even>odd ")).unwrap();
    assert!(!call.contains("cycle"), "{call}");
    let [by_function, by_line] = [Grouping::Function, Grouping::Line].map(|grouping| {
        let rows = lines(&engine.functions(&options, &table(grouping)).unwrap().rows);
        let row = rows.into_iter().find(|row| row.starts_with("even ")).unwrap();
        row.rsplit(' ').next().unwrap().to_owned()
    });
    assert_eq!(by_line, by_function);
}

#[test]
fn hiding_a_function_leaves_the_stated_totals_of_the_others() {
    let mut engine = opening(&["cprofile/sample.prof"]);
    let mut total_of_odd = |options: &AnalysisOptions| {
        let row = rows(&mut engine, options)
            .into_iter()
            .find(|row| row.subject.name == "odd");
        row.unwrap().total.value.exact
    };
    let mut options = AnalysisOptions::default();
    let stated = total_of_odd(&options);
    options.stacks.hide_system_code = true;
    assert_eq!(total_of_odd(&options), stated);
}

#[test]
fn a_program_that_is_mostly_cycles_warns_of_its_estimated_stacks() {
    let mut engine = opening(&["cprofile/sample.prof"]);
    assert_eq!(engine.summary(&AnalysisOptions::default()).unwrap().warnings, []);

    let key = |name: &str| [b")\x03z\x04a.pyi\x07\0\0\0z\x01", name.as_bytes()].concat();
    let ones = b"i\x01\0\0\0".repeat(4);
    let called_by = |callee, caller| {
        [
            &key(callee),
            &b")\x05"[..],
            &ones,
            b"{",
            &key(caller),
            b")\x04",
            &ones,
            b"0",
        ]
        .concat()
    };
    let cycle = [&b"{"[..], &called_by("f", "g"), &called_by("g", "f"), b"0"].concat();
    let mut engine = Engine::default();
    add(&mut engine, Side::Candidate, File::in_memory("cycle.prof", cycle));
    let warnings = engine.summary(&AnalysisOptions::default()).unwrap().warnings;
    assert!(warnings[0].text.contains("can be far off"), "{warnings:?}");
}
