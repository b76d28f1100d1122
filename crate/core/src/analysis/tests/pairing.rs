use super::support::*;

fn cachegrind(body: &str) -> String {
    format!("cmd: app\nevents: Ir\n{body}\n")
}

#[test]
fn functions_pair_across_builds() {
    for (case, baseline, candidate, expected) in [
        (
            "folders do not count",
            "fl=/old/a.c\nfn=f\n1 5",
            "fl=/new/a.c\nfn=f\n9 7",
            "f 5>7 More",
        ),
        (
            "nor do suffixes",
            "fl=a.c\nfn=f.isra.0\n1 5",
            "fl=a.c\nfn=f.constprop.1\n1 5",
            "f 5>5 Same",
        ),
        (
            "a function may move to another file",
            "fl=a.c\nfn=f\n1 5",
            "fl=b.c\nfn=f\n1 4",
            "f 5>4 Less",
        ),
        (
            "other names stay apart",
            "fl=a.c\nfn=f\n1 5",
            "fl=a.c\nfn=g\n1 5",
            "f 5>0 Gone, g 0>5 New",
        ),
        (
            "namesakes go by their files",
            "fl=/old/a.c\nfn=f\n1 1\nfl=/old/b.c\nfn=f\n1 2",
            "fl=/new/b.c\nfn=f\n1 2\nfl=/new/a.c\nfn=f\n1 3",
            "f 1>3 More, f 2>2 Same",
        ),
    ] {
        let analysis = analyse(&[&cachegrind(baseline)], &[&cachegrind(candidate)], &[]);
        assert_eq!(functions(&analysis), expected, "{case}");
    }
}

#[test]
fn a_side_alone_keeps_its_suffixes() {
    assert_eq!(
        functions(&analyse(&[], &["f;f.part.0 2"], &[])),
        "f 0/2, f.part.0 2/2"
    );
}
