//! What is said when unlike things are added up, and what still pairs after an export.

use crate::shell::Shell;

fn with_fixtures() -> Shell {
    let shell = Shell::with(&[]);
    shell.out("for it in cprofile dhat heaptrack jfr firefox; do cp -R \"$ROOT/tests/fixtures/$it\" .; done");
    shell
}

#[test]
fn seconds_pair_with_the_time_that_pprof_makes_of_them() {
    let shell = with_fixtures();
    shell.out("profscope convert cprofile/sample.prof --to pprof -o base.pb");
    let compared = shell.out("profscope compare cprofile/sample.prof --base base.pb");
    assert!(compared.contains("23.8 ms → 23.8 ms"), "{compared}");
}

#[test]
fn peaks_are_never_added_up_in_silence() {
    let shell = with_fixtures();
    shell.out("profscope convert heaptrack/sample.txt --to pprof -o one.pb && cp one.pb two.pb");
    shell.out("cp dhat/sample.json other.json");
    for (command, is_a_sum) in [
        ("top one.pb two.pb", true),
        ("convert dhat/sample.json other.json --to pprof -o sum.pb", true),
        ("diff one.pb two.pb -o difference.pb", false),
    ] {
        let outcome = shell.run(&format!("profscope {command}"));
        assert_eq!(
            (outcome.status, outcome.err.contains("never in use at once")),
            (0, is_a_sum),
            "{command}"
        );
    }
}

#[test]
fn samples_of_different_periods_are_added_up_with_a_notice() {
    let outcome = with_fixtures().run("profscope top jfr/async-profiler.jfr firefox/sample.json.gz");
    assert!(outcome.err.contains("different rates"), "{outcome:?}");
}
