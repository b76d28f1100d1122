use crate::format::testing::{assert_reads, fixture, folded_lines, leaf_place, read_text, try_read};
use crate::profile::Profile;

const FRAMES: &str = "#\t0x1f\tmain.(*T).f+0x4\t\t/my app/t.go:7\n#\t0x2f\tmain.main+0x8\tmain.go:3\n\n";

fn totals(profile: &Profile) -> String {
    let total = |metric: usize| format!("{} {}", profile.metrics[metric].name, profile.total(metric));
    Vec::from_iter((0..profile.metrics.len()).map(total)).join(", ")
}

#[test]
fn each_kind_has_the_numbers_of_its_protobuf() {
    for (case, record, expected, notice) in [
        (
            // 1 / (1 - exp(-512 / 1024)) is 2.5415.
            "a heap is scaled by half the stated rate",
            "heap profile: 2: 1024 [4: 2048] @ heap/2048\n2: 1024 [4: 2048]",
            "alloc_objects 10, alloc_space 5204, inuse_objects 5, inuse_space 2602",
            "",
        ),
        (
            "goroutines are counted",
            "goroutine profile: total 3\n3",
            "goroutine 3",
            "",
        ),
        (
            "a program's own profile too",
            "app/files profile: total 3\n3",
            "app/files 3",
            "",
        ),
        (
            "records are missing",
            "goroutine profile: total 5\n3",
            "goroutine 3",
            "3 of the 5",
        ),
        (
            "cycles become nanoseconds",
            "--- contention:\ncycles/second=2000000000\n900 3",
            "contentions 3, delay 450",
            "",
        ),
        (
            "the runtime has scaled counts that are multiples of the period",
            "--- mutex:\ncycles/second=2000000000\nsampling period=5\n900 10",
            "contentions 10, delay 450",
            "",
        ),
        (
            "an old runtime has not",
            "--- mutex:\ncycles/second=2000000000\nsampling period=5\n900 3",
            "contentions 15, delay 2250",
            "multiplied",
        ),
    ] {
        let text = format!("{record} @ 0x10 0x20 0x30\n{FRAMES}");
        let profile = read_text(&text);
        assert_eq!(totals(&profile), expected, "{case}");
        assert_eq!(
            leaf_place(&profile),
            "main.(*T).f at /my app/t.go:7 in ",
            "{case}"
        );
        let default = expected.rsplit(' ').next().unwrap();
        assert_reads(case, text, &[&format!("main.main;main.(*T).f {default}")], notice);
    }
}

#[test]
fn a_record_without_names_keeps_its_cost() {
    for (case, text, stacks, notice) in [
        (
            "no stack",
            "threadcreate profile: total 2\n2 @\n",
            vec!["(no stack) 2"],
            "",
        ),
        (
            "foreign code",
            "goroutine profile: total 2\n2 @ 0x20\n#\t0x1f\n",
            vec!["0x1f 2"],
            "",
        ),
        (
            "lost lines",
            "goroutine profile: total 2\n2 @ 0x20\n",
            vec!["(no stack) 2"],
            "no `#` lines",
        ),
        (
            "no records",
            "--- mutex:\ncycles/second=9\n",
            vec![],
            "SetMutexProfileFraction",
        ),
    ] {
        assert_reads(case, text, &stacks, notice);
    }
}

#[test]
fn labels_and_states_are_kept() {
    for (text, expected) in [
        (
            format!("goroutine profile: total 1\n1 @ 0x20\n# labels: {{\"user\":\"a\\\"b\"}}\n{FRAMES}"),
            ["user", "a\"b"],
        ),
        (
            "goroutine 7 [chan receive, 5 minutes]:\nmain.f()\n\tt.go:7 +0x4\n".into(),
            ["state", "chan receive"],
        ),
    ] {
        let profile = read_text(&text);
        let (key, value) = profile.contexts[profile.samples.values()[0].context].labels[0];
        assert_eq!([&profile.strings[key], &profile.strings[value]], expected);
    }
}

#[test]
fn two_profiles_in_one_file_are_refused() {
    let text = format!("goroutine profile: total 1\n1 @ 0x20\n{FRAMES}").repeat(2);
    assert!(try_read(text).unwrap_err().to_string().contains("second profile"));
}

#[test]
fn each_goroutine_of_a_dump_is_one_sample() {
    let waiter = "goroutine 7 [select]:\nmain.(*T).f(0x1?, {0x2, 0x3})\n\tt.go:7 +0x4\n";
    for (case, text, stacks, notice) in [
        ("equal stacks add up", waiter.repeat(2), vec!["main.(*T).f 2"], ""),
        (
            "the creator is no frame",
            format!("{waiter}created by main.main in goroutine 1\n\tmain.go:3 +0x8\n"),
            vec!["main.(*T).f 1"],
            "",
        ),
        (
            "a crash has more words",
            "panic: no\n\ngoroutine 1 gp=0xc0 m=0 mp=0x5 [running]:\nmain.g[...](...)\n\tt.go:9\n\
             main.main()\n\tmain.go:3 +0x8 fp=0x1 sp=0x2 pc=0x3\n"
                .into(),
            vec!["main.main;main.g[...] 1"],
            "panic: no",
        ),
        (
            "a goroutine with no stack still counts",
            format!(
                "{waiter}\ngoroutine 8 [running]:\n\tgoroutine running on other thread; stack unavailable\n"
            ),
            vec!["(no stack) 1", "main.(*T).f 1"],
            "",
        ),
        (
            "a cut frame is pointed out",
            format!("{waiter}main.main()\n"),
            vec!["main.(*T).f 1"],
            "no file and line",
        ),
        (
            "elided frames are pointed out",
            format!("{waiter}...12 frames elided...\nmain.main()\n\tmain.go:3 +0x8\n"),
            vec!["main.main;main.(*T).f 1"],
            "callers are missing",
        ),
    ] {
        assert_reads(case, text, &stacks, notice);
    }
}

#[test]
fn the_text_has_the_stacks_of_the_protobuf() {
    let read = |name: &str| {
        let file = fixture(&format!("go-text/{name}"));
        try_read(file.bytes(0, file.size()).unwrap()).unwrap()
    };
    for (text, protobuf) in [("sample.txt", "heap.pb.gz"), ("mutex.txt", "mutex.pb.gz")] {
        let of_the_program = |name| {
            let mut lines = folded_lines(&read(name));
            lines.retain(|line| line.contains("main.hoard") || line.contains("main.hold"));
            lines
        };
        assert!(!of_the_program(text).is_empty(), "{text}");
        assert_eq!(of_the_program(text), of_the_program(protobuf), "{text}");
    }
}
