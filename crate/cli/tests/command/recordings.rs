//! What the command says of a recording that misleads.

use crate::shell::Shell;

#[test]
fn every_command_says_once_that_samples_were_lost() {
    let text = "app 7 1.000001: 5 cycles:\n\t              10 f (/app)\n\t              20 main (/app)\n\n\
                app 7 1.000002: PERF_RECORD_LOST lost 3\n";
    let shell = Shell::with(&[
        ("holed.txt", text),
        ("whole.txt", &text.replace("lost 3", "lost 0")),
    ]);
    for arguments in [
        "top holed.txt",
        "top holed.txt --json",
        "tree holed.txt",
        "info holed.txt",
        "convert holed.txt --to folded",
        "merge holed.txt whole.txt --to folded",
        "compare holed.txt --base whole.txt",
    ] {
        let outcome = shell.run(&format!("profscope {arguments}"));
        assert_eq!(
            outcome.err.matches("3 samples were lost").count(),
            1,
            "{arguments}: {outcome:?}"
        );
    }
}
