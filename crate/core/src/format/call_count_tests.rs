//! The bytes of Python's profiles and of gmon.out. `view/tests/call_counts.rs` has what becomes of their numbers.

use super::testing::{all_costs, sample_of, try_read};
use crate::base::problem::Kind;

/// A marshalled profile with one function, of this `key`, that calls itself.
fn marshalled(key: &[u8], key_again: &[u8], count: &[u8]) -> Vec<u8> {
    let half = [b"g", &0.5f64.to_le_bytes()[..]].concat();
    let numbers = [count, count, &half, b"i\x02\0\0\0"].concat();
    [
        b"{", key, b")\x05", &numbers, b"{", key_again, b")\x04", &numbers, b"00",
    ]
    .concat()
}

#[test]
fn each_way_to_marshal_a_profile_reads_the_same() {
    let key = b")\x03z\x04a.pyi\x07\0\0\0Z\x01f";
    let three = b"i\x03\0\0\0";
    for (case, bytes) in [
        ("plain", marshalled(key, key, three)),
        ("a long integer", marshalled(key, key, b"l\x01\0\0\0\x03\0")),
        (
            "a key has its index before its parts",
            marshalled(b"\xa9\x03\xfa\x04a.pyi\x07\0\0\0\xda\x01f", b"r\0\0\0\0", three),
        ),
        (
            "Python 2",
            marshalled(
                b"(\x03\0\0\0s\x04\0\0\0a.pyi\x07\0\0\0t\x01\0\0\0f",
                b"(\x03\0\0\0s\x04\0\0\0a.pyi\x07\0\0\0R\0\0\0\0",
                b"I\x03\0\0\0\0\0\0\0",
            ),
        ),
    ] {
        let profile = try_read(bytes).unwrap_or_else(|problem| panic!("{case}: {problem}"));
        assert_eq!(
            all_costs(&profile),
            [r#" ["f:7"] [500000000, 3, 3]"#, "f:0 [2000000000, 0, 0]"],
            "{case}"
        );
        assert_eq!(profile.stated_totals.values(), [2_000_000_000], "{case}");
    }
    let problem = try_read(marshalled(key, b"r\0\0\0\0", three))
        .unwrap_err()
        .to_string();
    assert!(
        problem.contains("expected a function's file, line and name"),
        "{problem}"
    );
}

#[test]
fn a_gmon_file_tells_its_byte_order_and_the_size_of_its_addresses() {
    for (is_big_endian, address_bytes) in [(false, 8), (false, 4), (true, 8), (true, 4)] {
        let number = |value: u64, length: usize| {
            let mut bytes = value.to_le_bytes()[..length].to_vec();
            if is_big_endian {
                bytes.reverse();
            }
            bytes
        };
        let address = |value| number(value, address_bytes);
        let header = [b"gmon".into(), number(1, 4), vec![0; 12]];
        let histogram = [
            vec![0],
            address(0x100),
            address(0x110),
            number(2, 4),
            number(100, 4),
        ];
        let bins = [b"seconds\0\0\0\0\0\0\0\0s".into(), number(0, 2), number(3, 2)];
        let arc = [vec![1], address(0x100), address(0x108), number(5, 4)];
        let profile = try_read([&header[..], &histogram, &bins, &arc].concat().concat()).unwrap();
        let expected = [
            r#" ["0x108:0"] [0, 0, 5]"#,
            r#" ["0x10c:0"] [30000000, 3, 0]"#,
            "0x100:0 [0, 0, 0]",
        ];
        assert_eq!(
            all_costs(&profile),
            expected,
            "{address_bytes} bytes, big-endian: {is_big_endian}"
        );
        assert_eq!(profile.header.program_code, Some(0x100..0x110));
    }
}

#[test]
fn a_cut_file_is_refused() {
    for format in ["cprofile", "gprof"] {
        let bytes = sample_of(format);
        for length in [30, 1_000, bytes.len() - 1] {
            let problem = try_read(&bytes[..length]).unwrap_err();
            assert_eq!(
                problem.details().kind,
                Kind::Truncated,
                "{format}, {length} bytes: {problem}"
            );
        }
    }
}
