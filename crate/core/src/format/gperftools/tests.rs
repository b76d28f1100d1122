use super::symbolized::inlined_names;
use crate::base::problem::Kind;
use crate::format::testing::{folded_lines, read_text, try_read};

const MAP: &str = "1000-2000 r-xp 00003000 08:01 7 /bin/my app (deleted)\n\
                   2000-3000 rw-p 00004000 08:01 7 /bin/my app (deleted)\n\
                   8000-9000 r-xp 00000000 08:01 9 /lib/libpthread-2.15.so\n";
const HEADER: [u64; 5] = [0, 3, 0, 10_000, 0];

fn words(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn cpu_profile(records: &[u64]) -> Vec<u8> {
    [words(&HEADER), words(records), words(&[0, 1, 0]), MAP.into()].concat()
}

#[test]
fn cpu_records_become_stacks_of_file_offsets() {
    for (case, records, expected, notice) in [
        (
            "callers are less one",
            vec![2, 2, 0x1010, 0x1020],
            vec!["my app+0x301f;my app+0x3010 2"],
            "",
        ),
        (
            "a stack can recur",
            vec![2, 1, 0x1010, 3, 1, 0x1010],
            vec!["my app+0x3010 5"],
            "",
        ),
        (
            "the trampoline and a repeated leaf go",
            vec![1, 3, 0x1010, 0x8010, 0x1010],
            vec!["my app+0x3010 1"],
            "",
        ),
        (
            "data is outside the map",
            vec![1, 1, 0x2010],
            vec!["0x2010 1"],
            "dlclose",
        ),
        ("no records", vec![], vec![], "no samples"),
        (
            "a wild depth ends the records",
            vec![1, 1, 0x1010, 1, 1 << 60],
            vec!["0x1010 1"],
            "truncated",
        ),
    ] {
        let profile = try_read(cpu_profile(&records)).unwrap();
        let notices: String = profile.notices.iter().map(ToString::to_string).collect();
        assert_eq!(folded_lines(&profile), expected, "{case}");
        assert!(
            notices.contains(notice) && notices.is_empty() == notice.is_empty(),
            "{case}: {notices}"
        );
    }
}

#[test]
fn words_have_the_writers_size_and_order() {
    let numbers = HEADER.into_iter().chain([3, 1, 0x1010, 0, 1, 0]);
    let bytes = numbers
        .flat_map(|number| (number as u32).to_be_bytes())
        .chain(MAP.bytes());
    let profile = try_read(Vec::from_iter(bytes)).unwrap();
    assert_eq!(folded_lines(&profile), ["my app+0x3010 3"]);
    assert_eq!(
        (profile.metrics[1].name.as_str(), profile.total(1)),
        ("cpu", 30_000_000)
    );
}

#[test]
fn a_cut_anywhere_before_the_map_is_reported() {
    let bytes = cpu_profile(&[2, 2, 0x1010, 0x1020]);
    for length in 16..bytes.len() - MAP.len() {
        let problem =
            try_read(&bytes[..length]).map_or_else(|error| error, |profile| profile.notices[0].clone());
        assert_eq!(problem.details().kind, Kind::Truncated, "{length} bytes");
    }
}

#[test]
fn heap_samples_are_scaled_by_their_size() {
    // 1 / (1 - exp(-512 / 1024)) is 2.5415.
    for (kind, expected) in [
        ("heapprofile", [2, 1024, 4, 2048]),
        ("heap_v2/1024", [5, 2602, 10, 5204]),
    ] {
        let profile = read_text(&format!(
            "heap profile: 9: 9 [9: 9] @ {kind}\n 2: 1024 [ 4: 2048] @ 0x1010 0x1020\n\nMAPPED_LIBRARIES:\n{MAP}"
        ));
        assert_eq!(
            [0, 1, 2, 3].map(|metric| profile.total(metric)),
            expected,
            "{kind}"
        );
        assert_eq!(
            folded_lines(&profile),
            [format!("my app+0x301f;my app+0x300f {}", expected[1])]
        );
    }
}

#[test]
fn a_symbolized_profile_needs_no_binary() {
    let names = "--- symbol\nbinary=app\n0x10 f<0000000000001040>--g\n0x1f main\n---\n--- profile\n";
    let profile =
        try_read([names.into(), words(&HEADER), words(&[4, 3, 0x10, 0x1f, 0x30])].concat()).unwrap();
    assert_eq!(
        (folded_lines(&profile), profile.notices),
        (vec!["0x30;main;f;g 4".to_owned()], vec![])
    );
}

#[test]
fn dashes_separate_inlined_names_unless_they_are_an_operator() {
    for (text, expected) in [
        ("A::operator--(int)--b", vec!["A::operator--(int)", "b"]),
        ("operator----operator---b", vec!["operator--", "operator-", "b"]),
        ("my_operator--b", vec!["my_operator", "b"]),
    ] {
        assert_eq!(inlined_names(text), expected);
    }
}
