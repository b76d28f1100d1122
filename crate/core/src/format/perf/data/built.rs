//! Recordings for tests, built from the layout in `linux/perf_event.h`.

pub use super::attr::has;
pub use super::chain::{DEFERRED_MARK, KERNEL_MARK, USER_MARK};
pub use super::fields::kind;

/// The values of `misc` that say whose code a record is about.
pub const IN_KERNEL: u16 = 1;
pub const IN_PROGRAM: u16 = 2;
/// The process, and its one thread, that the short forms below are about.
pub const PID: u64 = 7;

const READ_GROUP_WITH_IDS: u64 = 0b1100;
const SAMPLE_ID_ALL: u64 = 1 << 18;
const ATTR_WORDS: usize = 14;

pub fn words(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn record(kind: u32, body: &[u8]) -> Vec<u8> {
    record_in(IN_PROGRAM, kind, body)
}

pub fn record_in(misc: u16, kind: u32, body: &[u8]) -> Vec<u8> {
    let size = 8 + body.len() as u16;
    [
        &kind.to_le_bytes()[..],
        &misc.to_le_bytes(),
        &size.to_le_bytes(),
        body,
    ]
    .concat()
}

/// An event with a period of 1, whose records all have a thread and a time. The default is `cpu-clock`.
#[derive(Default)]
pub struct Event {
    pub is_hardware: bool,
    pub config: u64,
    pub fields: u64,
    pub branch_types: u64,
    pub registers: u64,
    pub max_stack: u64,
    pub id: u64,
}

impl Event {
    fn attr(&self) -> Vec<u8> {
        let mut attr = [0; ATTR_WORDS];
        attr[0] = (ATTR_WORDS as u64 * 8) << 32 | u64::from(!self.is_hardware);
        attr[1] = self.config;
        attr[2] = 1;
        attr[3] = self.fields | has::IP | has::TID | has::TIME;
        attr[4] = READ_GROUP_WITH_IDS;
        attr[5] = SAMPLE_ID_ALL;
        attr[9] = self.branch_types;
        attr[10] = self.registers;
        attr[13] = self.max_stack << 32;
        words(&attr)
    }

    /// The record that declares the event in pipe mode.
    pub fn record(&self) -> Vec<u8> {
        record(kind::ATTR, &[self.attr(), words(&[self.id])].concat())
    }

    /// The file `data` of a recording made with `--threads` that has only this event.
    pub fn folder_header(&self) -> Vec<u8> {
        let entry = [self.attr(), words(&[0, 0])].concat();
        let size = entry.len() as u64;
        let data = record(kind::FINISHED_ROUND, &[]);
        let header = words(&[104, size, 104, size, 104 + size, 8, 0, 0, 1 << 24, 0, 0, 0]);
        [b"PERFILE2".to_vec(), header, entry, data, words(&[0, 0])].concat()
    }
}

/// The record of a software event.
pub fn attr(config: u64, fields: u64, id: u64) -> Vec<u8> {
    let event = Event {
        config,
        fields,
        id,
        ..Event::default()
    };
    event.record()
}

/// The record that names the event with this id.
pub fn event_name(id: u64, name: &str) -> Vec<u8> {
    record(kind::EVENT_UPDATE, &[words(&[2, id]), padded(name)].concat())
}

pub fn task(pid: u64) -> u64 {
    pid << 32 | pid
}

pub fn padded(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((text.len() + 1).next_multiple_of(8), 0);
    bytes
}

/// A sample at the address 0x1010, whose `rest` are the fields after the time.
pub fn sample(time: u64, pid: u64, rest: &[u64]) -> Vec<u8> {
    record(kind::SAMPLE, &words(&[&[0x1010, task(pid), time], rest].concat()))
}

/// A sample with a call chain, whose `rest` are the fields after that. An `ip` with its top bit set is the
/// kernel's.
pub fn chained(time: u64, ip: u64, chain: &[u64], rest: &[u64]) -> Vec<u8> {
    let misc = if ip >> 63 == 1 { IN_KERNEL } else { IN_PROGRAM };
    let fields = [&[ip, task(PID), time, chain.len() as u64], chain, rest].concat();
    record_in(misc, kind::SAMPLE, &words(&fields))
}

pub fn with_name(kind: u32, time: u64, fields: &[u64], name: &str) -> Vec<u8> {
    record(
        kind,
        &[words(fields), padded(name), words(&[fields[0], time])].concat(),
    )
}

/// Maps the start of the file at `path` to the page at 0x1000.
pub fn mapping(time: u64, pid: u64, path: &str) -> Vec<u8> {
    with_name(kind::MMAP, time, &[task(pid), 0x1000, 0x1000, 0], path)
}

/// Maps the page at `offset` in the file at `path` to `start`, before any sample.
pub fn mapping_at(start: u64, offset: u64, path: &str) -> Vec<u8> {
    with_name(kind::MMAP, 0, &[task(PID), start, 0x1000, offset], path)
}

/// The mapping of the kernel or of one of its modules, with a build id in hex, which may be empty.
pub fn kernel_mapping(start: u64, path: &str, build_id: &str) -> Vec<u8> {
    let mut identity = [0; 32];
    identity[0] = build_id.len() as u8 / 2;
    for (byte, at) in identity[4..].iter_mut().zip((0..build_id.len()).step_by(2)) {
        *byte = u8::from_str_radix(&build_id[at..at + 2], 16).unwrap();
    }
    let place = words(&[u32::MAX.into(), start, 0x1000, start]);
    let body = [place, identity.into(), padded(path), words(&[0, 0])].concat();
    record_in(IN_KERNEL | 1 << 14, kind::MMAP2, &body)
}

pub fn fork(time: u64, child: u64, parent: u64) -> Vec<u8> {
    let ids = parent << 32 | child;
    record(kind::FORK, &words(&[ids, ids, time, task(child), time]))
}

pub fn piped(records: &[Vec<u8>]) -> Vec<u8> {
    [b"PERFILE2".to_vec(), words(&[16]), records.concat()].concat()
}
