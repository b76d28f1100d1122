//! Makes a format's `sample.*` as large as is wanted, with no new stack in it.
//!
//! Files of text add up when they are joined, so a new format of text needs nothing here. Any other needs an
//! arm in [`body_of`], which says what part of its file can be repeated.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use flate2::read::MultiGzDecoder;

/// The type of a sample among the records of a perf.data.
const PERF_SAMPLE: u8 = 9;

/// Gives the sample of `format` with its samples any number of times.
pub fn sample_of(format: &str) -> impl Fn(usize) -> Vec<u8> {
    // A perf.data that was written to a pipe has no sizes and offsets to keep right.
    let is_perf_data = format == "perf-data";
    let bytes = fixture(format, if is_perf_data { "pipe." } else { "sample." });
    let (bytes, body) = body_of(format, bytes);
    move |times| {
        if let Some(written) = written(format, times) {
            return written;
        }
        let mut grown = bytes[body.clone()].repeat(times);
        if is_perf_data {
            advance_perf_clock(&mut grown);
        }
        [&bytes[..body.start], &grown, &bytes[body.end..]].concat()
    }
}

/// A JFR recording whose only chunk ends in so many events of a type that has no metric.
pub fn jfr_with_other_events(times: usize) -> Vec<u8> {
    const EVENT: [u8; 4] = [4, 0xff, 0x7f, 0];
    let mut bytes = fixture("jfr", "async-profiler.");
    bytes.extend(EVENT.repeat(times));
    let size = bytes.len() as u64;
    bytes[8..16].copy_from_slice(&size.to_be_bytes());
    bytes
}

/// A file with the same costs `times` times, if that takes more than repeating a part of the sample.
fn written(format: &str, times: usize) -> Option<Vec<u8>> {
    Some(match format {
        "cprofile" => {
            let entry = b")\x03z\x04a.pyi\x07\0\0\0z\x01f)\x05i\x01\0\0\0i\x01\0\0\0i\x01\0\0\0i\x01\0\0\0{0";
            [b"{", &entry.repeat(times)[..], b"0"].concat()
        }
        "dhat" => json(
            "{'dhatFileVersion':2,'mode':'heap','pps':[<{'tb':8,'fs':[1]}>],'ftbl':['','0x1: f']}",
            times,
        ),
        "massif" => {
            let header =
                format!("cmd: app\ntime_unit: i\nsnapshot=0\nheap_tree=peak\nn{times}: {times} (heap)\n");
            (header + &" n0: 1 0x1: f (a.c:1)\n".repeat(times)).into()
        }
        _ => return None,
    })
}

/// `text` with `"` for each `'`, and each `<ITEMS>` replaced by its items, `times` times.
pub fn json(text: &str, times: usize) -> Vec<u8> {
    let text = text.replace('\'', "\"");
    let pieces = text.split(['<', '>']).enumerate();
    let grown = pieces.map(|(index, piece)| vec![piece; if index % 2 == 1 { times } else { 1 }].join(","));
    grown.collect::<String>().into()
}

/// The file, perhaps in another order, and the part of it that holds all its samples and can be repeated.
fn body_of(format: &str, mut bytes: Vec<u8>) -> (Vec<u8>, Range<usize>) {
    let body = match format {
        "pprof" => return pprof_with_samples_first(&bytes),
        "gperftools" => gperftools_records(&bytes),
        "gperftools-heap" => {
            let text = str::from_utf8(&bytes).unwrap();
            text.find('\n').unwrap() + 1..text.find("\nMAPPED_LIBRARIES").unwrap()
        }
        "go-text" => {
            let text = str::from_utf8(&bytes).unwrap();
            text.find('\n').unwrap() + 1..text.find("\n# runtime.MemStats").unwrap()
        }
        "jfr" => 0..bytes.len(),
        "gprof" => 20..bytes.len(),
        "heaptrack" => {
            // The first block, which is never freed now, and a tick of the clock.
            let text = str::from_utf8(&bytes).unwrap();
            let start = text.find("\n+ 0\n").unwrap() + 1;
            bytes.splice(start.., *b"+ 0\nc 1\n# strings: 0\n");
            start..start + "+ 0\nc 1\n".len()
        }
        "jemalloc" => {
            let text = str::from_utf8(&bytes).unwrap();
            text.find('@').unwrap()..text.find("\nMAPPED_LIBRARIES").unwrap()
        }
        "perf-data" => return perf_with_samples_last(&bytes),
        _ => {
            bytes.push(b'\n');
            0..bytes.len()
        }
    };
    (bytes, body)
}

/// The first fixture of `format` whose name begins with `prefix`, unpacked.
fn fixture(format: &str, prefix: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/fixtures")
        .join(format);
    let files = std::fs::read_dir(folder).unwrap().flatten();
    let named = files.filter(|file| file.file_name().to_string_lossy().starts_with(prefix));
    let bytes = std::fs::read(named.map(|file| file.path()).min().unwrap()).unwrap();
    let mut unpacked = Vec::new();
    match MultiGzDecoder::new(&bytes[..]).read_to_end(&mut unpacked) {
        Ok(_) => unpacked,
        Err(_) => bytes,
    }
}

/// Every outermost field of a pprof profile is a number or has a length. Field 2 is a sample.
fn pprof_with_samples_first(mut bytes: &[u8]) -> (Vec<u8>, Range<usize>) {
    let mut samples = Vec::new();
    let mut others = Vec::new();
    while let [key, rest @ ..] = bytes {
        let number_length = rest.iter().position(|&byte| byte < 0x80).unwrap() + 1;
        let content_length = if key & 7 == 2 {
            prost::decode_length_delimiter(rest).unwrap()
        } else {
            0
        };
        let field = bytes.split_off(..1 + number_length + content_length).unwrap();
        if key >> 3 == 2 {
            samples.extend(field);
        } else {
            others.extend(field);
        }
    }
    let body = 0..samples.len();
    ([samples, others].concat(), body)
}

/// After a header of five words, each record is a count, a depth and that many addresses, until a count of 0.
fn gperftools_records(bytes: &[u8]) -> Range<usize> {
    let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]) as usize;
    let mut end = 5;
    while word(end) != 0 {
        end += 2 + word(end + 1);
    }
    5 * 8..end * 8
}

/// After a header of 16 bytes, each record starts with its type and has its size at byte 6. The samples are
/// followed by the mark that ends a round, up to which perf lets records be out of order.
fn perf_with_samples_last(bytes: &[u8]) -> (Vec<u8>, Range<usize>) {
    const END_OF_ROUND: [u8; 8] = [68, 0, 0, 0, 0, 0, 8, 0];
    let (header, mut rest) = bytes.split_at(16);
    let mut others = header.to_vec();
    let mut samples = Vec::new();
    while let &[kind, _, _, _, _, _, low, high, ..] = rest {
        let record = rest.split_off(..u16::from_le_bytes([low, high]).into()).unwrap();
        if kind == PERF_SAMPLE {
            samples.extend(record);
        } else {
            others.extend(record);
        }
    }
    samples.extend(END_OF_ROUND);
    let body = others.len()..others.len() + samples.len();
    ([others, samples].concat(), body)
}

/// Makes each sample later than the one before. The fixture has its time after its address and its thread.
fn advance_perf_clock(mut records: &mut [u8]) {
    let mut time = 1u64 << 60;
    while let &mut [kind, _, _, _, _, _, low, high, ..] = records {
        let record = records
            .split_off_mut(..u16::from_le_bytes([low, high]).into())
            .unwrap();
        if kind == PERF_SAMPLE {
            time += 1;
            record[24..32].copy_from_slice(&time.to_le_bytes());
        }
    }
}
