use super::support::*;
use crate::analysis::options::Action;

/// `a` and `b` call `shared` for 30 and 10, and half of its cost lies in `leaf`.
const DIAMOND: &str = "events: Ir\nfn=main\n1 1\ncfn=a\ncalls=1 1\n1 32\ncfn=b\ncalls=1 1\n1 13\n\
    fn=a\n1 2\ncfn=shared\ncalls=1 1\n1 30\nfn=b\n1 3\ncfn=shared\ncalls=1 1\n1 10\n\
    fn=shared\n1 20\ncfn=leaf\ncalls=2 1\n1 20\nfn=leaf\n1 20\n";

#[test]
fn a_callee_is_shared_among_its_callers_in_proportion() {
    let analysis = analyse(&[], &[DIAMOND], &[]);
    assert_eq!(
        functions(&analysis),
        "a 2/32, b 3/13, leaf 20/20, main 1/46, shared 20/40"
    );
    assert_eq!(
        tree(&analysis, false),
        "main=46 .a=32 ..shared=30 ...leaf=15 .b=13 ..shared=10 ...leaf=5"
    );
}

#[test]
fn a_filter_applies_to_the_estimate() {
    let analysis = analyse(&[], &[DIAMOND], &[(Action::Focus, "b")]);
    assert_eq!(functions(&analysis), "b 3/13, leaf 5/5, shared 5/10");
}

#[test]
fn calls_within_a_cycle_are_not_counted_again() {
    let cycle = "events: Ir\nfn=main\n1 1\ncfn=ping\ncalls=1 1\n1 10\n\
        fn=ping\n1 6\ncfn=pong\ncalls=2 1\n1 11\nfn=pong\n1 4\ncfn=ping\ncalls=1 1\n1 5\n";
    let analysis = analyse(&[], &[cycle], &[]);
    assert_eq!(functions(&analysis), "main 1/11, ping 6/6, pong 4/4");
    assert_eq!(tree(&analysis, false), "main=11 .ping=10 ..pong=4");
}
