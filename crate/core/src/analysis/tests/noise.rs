use super::support::*;

#[test]
fn a_change_is_held_against_the_noise() {
    let steady = ["f 1000", "f 1010", "f 990"];
    for (case, baseline, candidate, expected) in [
        (
            "one run a side has sampling error",
            &["f 100"][..],
            &["f 115"][..],
            "f 100>115 Noise",
        ),
        (
            "which a large change passes",
            &["f 100"],
            &["f 200"],
            "f 100>200 More",
        ),
        ("a few samples tell nothing", &["f 1"], &["f 6"], "f 1>6 Noise"),
        (
            "steady runs show a fifth more",
            &steady,
            &["f 1200", "f 1210", "f 1190"],
            "f 3000>3600 More",
        ),
        (
            "scattered runs hide it",
            &steady,
            &["f 600", "f 1200", "f 1800"],
            "f 3000>3600 Noise",
        ),
        (
            "sides compare by their means",
            &steady,
            &["f 1000"],
            "f 3000>1000 Same",
        ),
    ] {
        assert_eq!(functions(&analyse(baseline, candidate, &[])), expected, "{case}");
    }
}
