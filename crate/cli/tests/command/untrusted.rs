//! Paths in a profile or an archive are somebody else's words, and stacks and names may be huge.

use crate::shell::{Shell, cachegrind};

/// Nobody writes to the pipes, so a command that opened one would be ended by `timeout`.
#[test]
fn a_recorded_path_is_never_waited_for() {
    let shell = Shell::with(&[]);
    shell.out("mkfifo pipe pipe.debug; ln -s pipe link");
    let [pipe, link] = ["pipe", "link"].map(|name| shell.path(name).to_string_lossy().into_owned());
    for path in [&*pipe, &link, "pipe", "/dev/zero", "/dev/stdin"] {
        shell.write("lines", &cachegrind(&[(path, "f", 1, 5)]));
        let map = format!("MAPPED_LIBRARIES:\n1000-2000 r-xp 00000000 08:01 7 {path}\n");
        shell.write(
            "heap",
            &format!("heap profile: 1: 5 [1: 5] @ heapprofile\n1: 5 [1: 5] @ 0x1100\n{map}"),
        );
        for command in [
            "annotate lines",
            "annotate lines --base lines",
            "top heap",
            "annotate heap",
            "info heap",
        ] {
            let outcome = shell.run(&format!("timeout 60 profscope {command} 0<>pipe"));
            assert!(
                outcome.status <= 1 && outcome.status >= 0,
                "{command} with {path}: {outcome:?}"
            );
        }
        assert_eq!(shell.total("heap"), 5);
    }
}

#[test]
fn an_archive_is_never_unpacked() {
    let shell = Shell::with(&[("made/run", "main;a 3\n"), ("work/keep", "")]);
    shell.out("cd made; mkfifo pipe; ln -s /dev/zero link; tar -cPf ../work/a.tar ../made/run pipe link");
    shell.out("rm -r made");
    let before = shell.out("find . | sort");
    assert_eq!(
        shell.out("cd work; TMPDIR=$PWD timeout 60 profscope merge a.tar"),
        "main;a 3\n"
    );
    assert_eq!(shell.out("find . | sort"), before);
}

#[test]
fn a_name_of_megabytes_is_cut_in_a_table_and_whole_in_a_profile() {
    let stack = format!("main;{} 3\n", "n".repeat(5 << 20));
    let shell = Shell::with(&[("run", &stack)]);
    assert!(shell.out("profscope top run").len() < 10_000);
    assert!(shell.stacks("run") == stack.trim_end());
}
