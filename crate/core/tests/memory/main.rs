//! Memory follows the distinct stacks of a file, and not its size. The allocator counts for the whole
//! process, so these tests are a program of their own, and take turns.

mod growing;

use std::io::Write;
use std::sync::Mutex;

use flate2::{Compression, write::GzEncoder};
use peak_alloc::PeakAlloc;
use profscope_core::front_end::{Content, FORMATS, File, Profile, ReadOptions, open};

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;
static TURN: Mutex<()> = Mutex::new(());

/// A file of this size fills every buffer that a reader has.
const SMALL_BYTES: usize = 800 << 10;
/// The large file is so many times the small one.
const GROWTH: usize = 3;
/// How much more memory the large file may take: 2% of the bytes that it has more.
const ALLOWANCE: usize = (GROWTH - 1) * SMALL_BYTES / 50;

/// Reads `bytes`, and gives the profile with the most memory that was in use for it.
fn read(case: &str, bytes: Vec<u8>) -> (Profile, usize) {
    let file = File::in_memory("run", bytes);
    let options = ReadOptions {
        block_size: Some(1 << 10),
        ..ReadOptions::default()
    };
    let before = ALLOCATOR.current_usage();
    ALLOCATOR.reset_peak_usage();
    let mut profile = None;
    open(&file, options, &mut |opened| match opened.content {
        Ok(Content::Profile(read)) => profile = Some(*read),
        Ok(_) => panic!("{case}: it is no profile"),
        Err(problem) => panic!("{case}: {problem}"),
    });
    (profile.unwrap(), ALLOCATOR.peak_usage().saturating_sub(before))
}

/// Describes what is wrong if the file that `grow` makes takes more memory as it grows.
fn fault(case: &str, grow: impl Fn(usize) -> Vec<u8>, pack: fn(Vec<u8>) -> Vec<u8>) -> Option<String> {
    let times = SMALL_BYTES.div_ceil(grow(2).len() - grow(1).len());
    let (small, small_peak) = read(case, pack(grow(times)));
    let (large, large_peak) = read(case, pack(grow(GROWTH * times)));
    assert_eq!(
        large.total(0),
        GROWTH as i64 * small.total(0),
        "{case}: every copy must count"
    );
    (large_peak > small_peak + ALLOWANCE)
        .then(|| format!("{case}: {small_peak} bytes, and then {large_peak}"))
}

fn gzipped(bytes: Vec<u8>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(&bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn more_of_the_same_stacks_takes_no_more_memory_in_any_format() {
    let _turn = TURN.lock();
    let mut faults = Vec::new();
    for format in FORMATS.iter().filter(|format| format.read.is_some()) {
        let grow = growing::sample_of(format.name);
        faults.extend(fault(format.name, &grow, |bytes| bytes));
        faults.extend(fault(&format!("{}, gzipped", format.name), &grow, gzipped));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn a_longer_list_in_json_takes_no_more_memory() {
    let _turn = TURN.lock();
    let frames = "'shared':{'frames':[{'name':'a'},{'name':'b'}]}";
    let speedscope = |lists: &str| format!("{{{frames},'profiles':[{{'unit':'bytes',{lists}}}]}}");
    let nodes =
        "'nodes':[{'id':1,'callFrame':{'functionName':'a'}},{'id':2,'callFrame':{'functionName':'b'}}]";
    let mut faults = Vec::new();
    for (case, text) in [
        (
            "equal weights",
            speedscope("'samples':[<[0],[0,1]>],'weights':[<1,1>]"),
        ),
        (
            "unequal weights",
            speedscope("'samples':[<[0],[0,1]>],'weights':[<1,2>]"),
        ),
        (
            "weights first",
            speedscope("'weights':[<1,2>],'samples':[<[0],[0,1]>]"),
        ),
        ("no weights", speedscope("'samples':[<[0],[0,1]>]")),
        (
            "intervals",
            format!("{{{nodes},'samples':[<1,2>],'timeDeltas':[<900,1100>]}}"),
        ),
    ] {
        faults.extend(fault(case, |times| growing::json(&text, times), |bytes| bytes));
    }
    let events = |times| {
        let call = |at| format!("{{'type':'O','frame':0,'at':{at}.1}},{{'type':'C','frame':0,'at':{at}.6}}");
        let calls: Vec<_> = (100_000..).take(times).map(call).collect();
        growing::json(&speedscope(&format!("'events':[{}]", calls.join(","))), 1)
    };
    faults.extend(fault("events", events, |bytes| bytes));
    assert_eq!(faults, [""; 0]);
}

#[test]
fn events_that_count_nothing_are_not_held() {
    let _turn = TURN.lock();
    let trace = |times: usize| {
        let other = "{'args':{'data':{'lines':[1]},'snapshot':'AAAA'},'name':'Screenshot','ph':'O','ts':1}";
        growing::json(
            &format!("[{{'ph':'X','name':'a','ts':0,'dur':1}},<{other}>]"),
            times / 20,
        )
    };
    for (case, grow) in [
        ("chrome", trace as fn(_) -> _),
        ("jfr", growing::jfr_with_other_events),
    ] {
        for pack in [|bytes| bytes, gzipped] {
            let peak = |bytes| read(case, pack(grow(bytes / 4))).1;
            assert!(
                peak(GROWTH * SMALL_BYTES) < peak(SMALL_BYTES) + ALLOWANCE,
                "{case}"
            );
        }
    }
}

#[test]
fn metrics_that_few_rows_have_take_little_memory() {
    let _turn = TURN.lock();
    let peak = |metrics: usize| {
        let names: Vec<_> = (0..metrics).map(|metric| format!("e{metric}")).collect();
        let full_row = format!("fn=all\n1{}\n", " 1".repeat(metrics));
        let rows: String = (0..5_000)
            .map(|function| format!("fn=f{function}\n1 1\n"))
            .collect();
        let text = format!("events: {}\nfl=a.c\n{full_row}{rows}{full_row}", names.join(" "));
        read("many metrics", text.into()).1
    };
    assert!(peak(1_000) < 2 * peak(20));
}
