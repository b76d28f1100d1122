use super::*;
use crate::binary::Identity;
use crate::format::testing::{fixture, read_text};
use crate::profile::Profile;
use crate::resolve::{BinaryFile, Library, resolve};

/// The loops of `runs`, as `FROM>TO COUNT MISPREDICTED SPAN CYCLES TEXT`.
fn loops(runs: &[&Profile]) -> Vec<String> {
    let mut engine = Engine::default();
    for &run in runs {
        add_resolved(&mut engine, Side::Candidate, "test", run.clone());
    }
    let answer = engine
        .branches(&AnalysisOptions::default(), &BranchesQuery::default())
        .unwrap();
    let row = |LoopRow {
                   branch:
                       BranchRow {
                           from,
                           to,
                           count,
                           mispredicted,
                           mean_cycles,
                           ..
                       },
                   span_bytes,
               }| {
        let counts = format!(
            "{} {} {span_bytes} {mean_cycles:?}",
            count.exact, mispredicted.share
        );
        format!("{}>{} {counts} {:?}", from.address, to.address, from.text)
    };
    answer.loops.into_iter().map(row).collect()
}

#[test]
fn backward_branches_are_loops_and_add_up_over_runs() {
    let run = read_text("0x30/0x10/M/-/-/4 0x30/0x10/P/-/-/7 0x08/0x10/P/-/-/1 0x7f000000/0x08/P/-/-/1");
    assert_eq!(loops(&[&run, &run]), ["0x30>0x10 4 0.5 32 Some(5.5) None"]);
}

#[test]
fn with_the_binary_a_backward_call_is_no_loop() {
    let file = fixture("branch-trace/dispatch");
    let files = [BinaryFile::given(0, file.clone(), Identity::of(&file).unwrap())];
    let raw = read_text("0x20184d/0x201700/P/-/-/9 0x20186a/0x201800/P/-/-/4");
    let run = resolve(&raw, "test", &Library::default().with(&files)).unwrap();
    assert_eq!(
        loops(&[&run]),
        [r#"0x20186a>0x201800 1 0 106 Some(4.0) Some("main dispatch.c:40")"#]
    );
}
