use super::numbers::NUMBER_BLOCK_BYTES;
use super::*;
use crate::input::Head;
use crate::profile::Builder;

/// Reads the documents in `text` through a buffer that grows by `block_size`, with `member` for each member.
fn read_all(
    text: &str,
    block_size: usize,
    mut member: impl FnMut(&mut Json, &[u8]) -> Result<()>,
) -> Result<()> {
    let mut stream = Stream::new(text.as_bytes(), block_size);
    for_each_document(&mut stream, &mut Builder::default(), |json, _| {
        json.each_member(&mut member)
    })
}

/// Whether `value` can be read with `read`, wherever the buffer happens to end.
fn is_accepted(value: &str, read: fn(&mut Json) -> Result<()>) -> bool {
    let text = format!(r#"{{"value":{value},"padding":"to fill the buffer"}}"#);
    let answers = [1, 7, 4096].map(|size| {
        read_all(&text, size, |json, key| {
            if key == b"value" { read(json) } else { json.skip() }
        })
        .is_ok()
    });
    assert_eq!(answers, [answers[0]; 3], "{value}");
    answers[0]
}

#[test]
fn a_skipped_value_is_held_to_the_grammar() {
    for (case, value, expected) in [
        ("containers nest", r#"[1,20,0,{"a":[],"b":{}},[[]],"]"]"#, true),
        (
            "blanks may stand between tokens",
            "[ 1 ,\r\n\t{ \"a\" : 2 } ]",
            true,
        ),
        ("a control is no blank", "[1,\x012]", false),
        ("items need a comma", "[1 2]", false),
        ("members need a comma", r#"{"a":1 "b":2}"#, false),
        ("a comma cannot lead", "[,1]", false),
        ("a comma cannot be doubled", "[1,,2]", false),
        ("a comma cannot end an array", "[1,2,]", false),
        ("a comma cannot end an object", r#"{"a":1,}"#, false),
        ("a member needs a colon", r#"{"a" 1}"#, false),
        ("a member needs a value", r#"{"a":}"#, false),
        ("a key is a string", "{a:1}", false),
        ("an array has no keys", r#"["a":1]"#, false),
        ("brackets must match", "[[1}]", false),
        ("there are three literals", "[true,false,null]", true),
        ("a literal is spelled out", "nul", false),
        ("a literal is in lower case", "[True]", false),
        ("a number in a run has no leading zero", "[1,02,3]", false),
        ("escapes are known", r#""\"\\\/\b\f\n\r\t\u00e9""#, true),
        ("a surrogate may stand alone", r#""\ud83d""#, true),
        ("an unknown escape is refused", r#"["\x41"]"#, false),
        ("a code has four digits", r#"{"\u12g4":1}"#, false),
        ("a string ends on its line", "\"a\nb\"", false),
    ] {
        assert_eq!(is_accepted(value, |json| json.skip()), expected, "{case}");
    }
}

#[test]
fn a_bad_item_is_found_anywhere_in_a_long_run_of_numbers() {
    for before in 0..3 * NUMBER_BLOCK_BYTES {
        for (item, expected) in [
            ("0", true),
            ("100", true),
            ("-1.5", true),
            ("", false),
            ("01", false),
            ("1 2", false),
        ] {
            for first in ["", "10,"] {
                let value = format!("[{first}{}{item}{}]", "7,".repeat(before), ",7".repeat(40));
                assert_eq!(is_accepted(&value, |json| json.skip()), expected, "{value}");
            }
        }
    }
}

#[test]
fn numbers_have_one_grammar_however_they_are_read() {
    let valid = ["0", "-0", "10", "-12", "3.0", "1e2", "1.5E+3", "100e-2"];
    let invalid = [
        "01", "00", "-01", "+1", "-", "1.", ".0", "1.e2", "1e", "1e+", "0x10", "NaN",
    ];
    for number in valid.into_iter().chain(invalid) {
        let answers = [
            is_accepted(number, |json| json.skip()),
            is_accepted(number, |json| json.decimal().map(drop)),
            is_accepted(number, |json| json.integer().map(drop)),
        ];
        assert_eq!(answers, [valid.contains(&number); 3], "{number}");
    }
}

#[test]
fn only_joining_and_pasting_may_follow_a_document() {
    for (case, after, expected) in [
        ("blanks and an end mark", " \r\n\x1a", true),
        ("another document", "{}", true),
        ("another document with its byte order mark", "\u{feff}{}", true),
        ("a prompt", "dev@box:~$ ", true),
        ("a fence", "```", true),
        ("a line of other text", "\nThanks!", true),
        ("other text on its line", " oops", false),
        ("a brace too many", "\n}", false),
        ("more members", r#","b":2}"#, false),
    ] {
        let result = read_all(&format!(r#"{{"a":1}}{after}"#), 4096, |json, _| json.skip());
        assert_eq!(result.is_ok(), expected, "{case}");
    }
}

#[test]
fn a_key_of_any_length_comes_back_whole() {
    for length in [0, 15, 16, 17, 5000] {
        let name = "k".repeat(length);
        let mut keys = Vec::new();
        let result = read_all(&format!(r#"{{"{name}":1,"{name}":2}}"#), 4096, |json, key| {
            keys.push(key.to_vec());
            json.skip()
        });
        assert_eq!(result, Ok(()));
        assert_eq!(keys, [name.as_bytes(); 2]);
    }
}

#[test]
fn skipping_does_not_use_the_call_stack() {
    for (depth, expected) in [(100_000, true), (limits::STACK_DEPTH + 1, false)] {
        let text = format!(r#"{{"a":{}{}}}"#, "[".repeat(depth), "]".repeat(depth));
        assert_eq!(
            read_all(&text, 4096, |json, _| json.skip()).is_ok(),
            expected,
            "{depth}"
        );
    }
}

#[test]
fn only_the_outermost_keys_are_seen() {
    for (case, text, expected) in [
        (
            "after other members",
            r#"{"a": [1, {"b": "]\"}"}], "c": null, "key": 1}"#,
            true,
        ),
        (
            "after a prompt and a fence",
            "$ cat {a,b}\n```json\n{\n\u{a0}\"key\":",
            true,
        ),
        ("not in a nested object", r#"{"a": {"key": 1}}"#, false),
        ("not as a value", r#"{"a": "key"}"#, false),
        ("not in code", r#"x = {"key": 1}"#, false),
    ] {
        assert_eq!(
            Head {
                bytes: text.as_bytes(),
                whole: true
            }
            .has_json_key(&["key"]),
            expected,
            "{case}"
        );
    }
}
