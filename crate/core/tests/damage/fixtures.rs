//! Cuts and corrupts every fixture, and what is made of them: archives, unpacked streams and saved files.

use std::io::{Cursor, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use profscope_core::front_end::{AnalysisOptions, Engine, ExportQuery, File, Format, Side, View, is_binary};

use crate::company::{PAIRS, RECORDINGS};
use crate::fixture;
use crate::tour::{Dice, add, tour, tour_binary};

const CASES: u64 = 24;
/// Bytes that end things, and numbers at which arithmetic breaks.
const POISONS: [&[u8]; 8] = [
    b"\0",
    b"\n",
    b" ",
    b"-",
    b"\xff",
    b"\xff\xff\xff\xff\xff\xff\xff\x7f",
    b"9223372036854775807",
    b"\0\0\0\0",
];

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures")
}

fn paths_below(path: &Path) -> Vec<String> {
    let Ok(entries) = std::fs::read_dir(path) else {
        return vec![
            path.strip_prefix(folder())
                .unwrap()
                .to_string_lossy()
                .replace('\\', "/"),
        ];
    };
    entries
        .flat_map(|entry| paths_below(&entry.unwrap().path()))
        .collect()
}

fn bytes_of(path: &str) -> Vec<u8> {
    std::fs::read(folder().join(path)).unwrap()
}

fn damaged(whole: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    let is_cut = dice.one_in(4);
    for _ in 0..dice.roll(4) + usize::from(!is_cut) {
        // Headers are at the start, and the tables of an ELF file or a zip archive at the end.
        let near = dice.roll(bytes.len().min(2048));
        let at = [near, bytes.len() - 1 - near, dice.roll(bytes.len())][dice.roll(3)];
        let random = [dice.roll(256) as u8];
        let poison = if dice.one_in(3) {
            &random[..]
        } else {
            POISONS[dice.roll(POISONS.len())]
        };
        // Most changes keep every offset, and some make a number or a name longer.
        let replaced = if dice.one_in(4) {
            0
        } else {
            poison.len().min(bytes.len() - at)
        };
        bytes.splice(at..at + replaced, poison.iter().copied());
    }
    bytes.truncate(if is_cut {
        dice.roll(bytes.len())
    } else {
        bytes.len()
    });
    bytes
}

fn for_each_damage(name: &str, whole: &[u8], try_it: impl Fn(Vec<u8>, &mut Dice)) {
    for seed in 0..CASES {
        let dice = &mut Dice(seed << 32 | whole.len() as u64);
        let outcome = catch_unwind(AssertUnwindSafe(|| try_it(damaged(whole, dice), dice)));
        assert!(outcome.is_ok(), "{name}, with the damage of seed {seed}");
    }
}

/// Opens `file` in place of the fixture of its path, with those that belong to it.
fn open_in_company(file: File, dice: &mut Dice) {
    let mut engine = Engine::default();
    let path = file.path.as_str();
    let format = path
        .split('/')
        .next()
        .and_then(Format::named)
        .filter(|_| dice.one_in(2));
    let options = add(&mut engine, Side::Candidate, file.clone(), format).unwrap_or_default();
    let company = RECORDINGS
        .iter()
        .find(|(recording, files)| *recording == path || files.contains(&path));
    for &other in company
        .iter()
        .flat_map(|(recording, files)| files.iter().chain([recording]))
    {
        if other != path {
            add(&mut engine, Side::Candidate, fixture(other), None);
        }
    }
    if folder().join(path).is_file() && dice.one_in(2) {
        add(&mut engine, Side::Baseline, fixture(path), None);
    }
    tour(&mut engine, options, dice, 4);
}

fn is_binary_file(path: &str) -> bool {
    is_binary(&bytes_of(path))
}

#[test]
fn every_profile_and_source_may_be_damaged() {
    let paths: Vec<_> = paths_below(&folder())
        .into_iter()
        .filter(|path| !is_binary_file(path))
        .collect();
    assert!(
        RECORDINGS
            .iter()
            .all(|(recording, _)| paths.iter().any(|path| path == recording))
    );
    for path in paths {
        for_each_damage(&path, &bytes_of(&path), |bytes, dice| {
            open_in_company(File::in_memory(&path, bytes), dice)
        });
    }
}

#[test]
fn every_binary_and_debug_file_may_be_damaged() {
    let paths: Vec<_> = paths_below(&folder())
        .into_iter()
        .filter(|path| is_binary_file(path))
        .collect();
    assert!(
        PAIRS
            .iter()
            .all(|(binary, _)| paths.iter().any(|path| path == binary))
    );
    for path in paths {
        for_each_damage(&path, &bytes_of(&path), |bytes, dice| {
            let file = File::in_memory(&path, bytes);
            _ = match PAIRS
                .into_iter()
                .find(|&(binary, debug)| path == binary || path == debug)
            {
                Some((binary, debug)) if path == binary => tour_binary(&file, Some(&fixture(debug)), dice),
                Some((binary, _)) => tour_binary(&fixture(binary), Some(&file), dice),
                None => tour_binary(&file, None, dice),
            };
            open_in_company(file, dice);
        });
    }
}

#[test]
fn an_archive_may_be_damaged() {
    let mut tar = tar::Builder::new(Vec::new());
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for path in [
        "callgrind/sample.out",
        "containers/stacks.zst",
        "cachegrind/primes.c",
        "perf-data/arm",
    ] {
        let bytes = bytes_of(path);
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, path, &bytes[..]).unwrap();
        zip.start_file(path, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&bytes).unwrap();
    }
    for (name, whole) in [
        ("tar", tar.into_inner().unwrap()),
        ("zip", zip.finish().unwrap().into_inner()),
    ] {
        for_each_damage(name, &whole, |bytes, dice| {
            open_in_company(File::in_memory(name, bytes), dice)
        });
    }
}

/// A checksum would refuse the damage before the reader met it.
#[test]
fn what_is_inside_a_gzip_stream_may_be_damaged() {
    const SIGNATURE_AND_VERSION: usize = 16;
    let mut files = vec![("pprof/sample.pb.gz", bytes_of("pprof/sample.pb.gz"), 0)];
    for (path, binary) in [
        ("callgrind/sample.out", None),
        ("gperftools/sample.prof", None),
        ("perf-data/sample.data", Some("perf-data/tree")),
        ("branch-trace/sample.txt", None),
        ("gdb/sample.txt", None),
        ("heaptrack/sample.txt", None),
        ("cprofile/sample.prof", None),
    ] {
        let mut engine = Engine::default();
        let mut saved = Vec::new();
        let view = View::default();
        for path in [path].into_iter().chain(binary) {
            add(&mut engine, Side::Candidate, fixture(path), None);
        }
        engine.workspace.settle();
        let query = ExportQuery {
            fold_unresolved: true,
            to: "profscope".into(),
            view,
            include_sources: true,
            include_code: true,
            ..ExportQuery::default()
        };
        engine
            .export(&AnalysisOptions::default(), &query, &mut saved)
            .unwrap();
        files.push((path, saved, SIGNATURE_AND_VERSION));
    }
    for (path, bytes, start) in files {
        let mut inside = Vec::new();
        GzDecoder::new(&bytes[start..]).read_to_end(&mut inside).unwrap();
        for_each_damage(path, &inside, |inside, dice| {
            let mut packed = GzEncoder::new(bytes[..start].to_vec(), Compression::none());
            packed.write_all(&inside).unwrap();
            open_in_company(File::in_memory("packed", packed.finish().unwrap()), dice);
        });
    }
}
