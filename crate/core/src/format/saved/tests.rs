//! Saved files that are cut, damaged or from the future. Round trips are tested with the exports.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::contents::SIGNATURE;
use super::schema::{self, kind};
use super::{Saved, Saver};
use crate::base::file::File;
use crate::base::problem::{Kind, Result};
use crate::format::testing::{folded_lines, read_text};
use crate::format::{Content, ReadOptions, open};

const STACKS: [&str; 2] = ["main;emit 4", "main;parse 3"];
const HEAD: usize = SIGNATURE.len() + 2;

/// One run, then whatever `more` writes.
fn saved_with(more: impl FnOnce(&mut Saver) -> Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut saver = Saver::new(&mut bytes).unwrap();
    saver
        .run(schema::Standing::default(), &read_text(&STACKS.join("\n")))
        .unwrap();
    more(&mut saver).unwrap();
    saver.finish(&schema::State::default()).unwrap();
    bytes
}

fn saved() -> Vec<u8> {
    saved_with(|_| Ok(()))
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Saved> {
    let mut contents = Vec::new();
    open(
        &File::in_memory("test", bytes.as_ref()),
        ReadOptions::default(),
        &mut |opened| contents.push(opened.content),
    );
    match contents.remove(0)? {
        Content::Saved(saved) => Ok(*saved),
        Content::Text { refusal, .. } => Err(refusal),
        _ => panic!("it was taken for another kind of file"),
    }
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes).err().expect("it is refused").to_string()
}

/// With its records changed, and a checksum that fits them.
fn repacked(bytes: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut records = Vec::new();
    GzDecoder::new(&bytes[HEAD..]).read_to_end(&mut records).unwrap();
    change(&mut records);
    let mut packer = GzEncoder::new(bytes[..HEAD].to_vec(), flate2::Compression::fast());
    packer.write_all(&records).unwrap();
    packer.finish().unwrap()
}

fn page(base64: &str) -> String {
    format!(
        "<!doctype html>\n<!--files--><script type=\"application/x-profscope\" id=\"report\">{base64}</script>"
    )
}

#[test]
fn a_newer_version_is_refused_with_both_numbers() {
    let mut bytes = saved();
    bytes.splice(SIGNATURE.len().., *b"\x03\x00anything");
    for refusal in [refusal(&bytes), refusal(page(&STANDARD.encode(&bytes)))] {
        assert!(
            refusal.contains("version 3, and this release reads up to version 2\nUpdate"),
            "{refusal}"
        );
    }
}

#[test]
fn records_and_fields_that_a_later_release_adds_are_passed_over() {
    let bytes = saved_with(|saver| {
        saver.message(
            99,
            &schema::Pair {
                key: "new".into(),
                value: "record".into(),
            },
        )?;
        // A source has no field 15.
        saver.message(
            kind::SOURCE,
            &schema::View {
                columns: vec!["new field".into()],
                ..Default::default()
            },
        )
    });
    assert_eq!(folded_lines(&read(bytes).unwrap().runs[0].profile), STACKS);
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused_as_truncated() {
    let bytes = saved();
    let report = page(&STANDARD.encode(saved()));
    let data = report.find("iXBy").unwrap()..report.len() - "/script>".len();
    let cuts = (SIGNATURE.len()..bytes.len()).map(|end| &bytes[..end]);
    for cut in cuts.chain(data.map(|end| &report.as_bytes()[..end])) {
        let problem = read(cut)
            .err()
            .unwrap_or_else(|| panic!("{} bytes were read", cut.len()));
        assert_eq!(
            problem.details().kind,
            Kind::Truncated,
            "{} bytes: {problem}",
            cut.len()
        );
    }
}

#[test]
fn a_flipped_bit_is_refused_or_changes_nothing() {
    for bit in 0..saved().len() * 8 {
        let mut bytes = saved();
        bytes[bit / 8] ^= 1 << (bit % 8);
        if let Ok(saved) = read(bytes) {
            assert_eq!(folded_lines(&saved.runs[0].profile), STACKS, "bit {bit}");
        }
    }
}

#[test]
fn damage_is_named() {
    let samples = |stack, costs: &[i64]| {
        let samples = schema::Samples {
            stack_step: vec![stack],
            context: vec![0],
            costs: costs.into(),
            ..schema::Samples::default()
        };
        saved_with(|saver| saver.message(kind::SAMPLES, &samples))
    };
    let stacks = schema::Stacks {
        parent_distance: vec![9],
        frame: vec![0],
    };
    let lines = schema::Positions {
        sample: vec![0],
        line_step: vec![1],
        address_step: vec![0],
        costs: vec![99],
    };
    let as_text: Vec<_> = saved().into_iter().filter(|&byte| byte != b'\r').collect();
    for (bytes, words) in [
        (as_text, "its line ends were changed"),
        ([saved(), saved()].concat(), "other data follows"),
        (
            repacked(&saved(), |records| records.extend(records.clone())),
            "more follows its last record",
        ),
        (repacked(&saved(), Vec::clear), "a record is missing"),
        (
            repacked(&saved(), |records| *records = vec![0x7a, 0]),
            "it has no run",
        ),
        (
            repacked(&saved(), |records| *records = vec![0x12, 1, b'a']),
            "a table has no run",
        ),
        (
            repacked(&saved(), |records| *records = vec![0x0a, 0xff, 0xff, 0xff, 0x7f]),
            "too large",
        ),
        (samples(99, &[1]), "a row that is not there"),
        (samples(0, &[]), "differ in length"),
        (samples(0, &[i64::MAX]), "overflow"),
        (
            saved_with(|saver| saver.message(kind::STACKS, &stacks)),
            "a row that is not there",
        ),
        (
            saved_with(|saver| saver.message(kind::POSITIONS, &lines)),
            "do not add up",
        ),
        (
            saved_with(|saver| saver.message(kind::RUN, &schema::Run::default())),
            "lacks its default metric",
        ),
        (page("iXBy%").into(), "not base64"),
        ("<!doctype html>\n<!--files-->".into(), "no report inside"),
    ] {
        let refusal = refusal(bytes);
        assert!(
            refusal.starts_with("test: ") && refusal.contains(words),
            "{words}: {refusal}"
        );
    }
}

#[test]
fn a_report_opens_after_mail_has_wrapped_its_lines() {
    let digits: Vec<_> = STANDARD.encode(saved()).chars().collect();
    let lines: Vec<String> = digits.chunks(76).map(String::from_iter).collect();
    assert_eq!(
        folded_lines(&read(page(&lines.join("\r\n"))).unwrap().runs[0].profile),
        STACKS
    );
}
