//! `perf_event_attr`: what an event is, and which fields its records have.

use super::fields::{Fields, Record, kind};
use crate::format::perf::hybrid::UNNAMED_PMU;

/// The bits of `sample_type`.
pub mod has {
    pub const IP: u64 = 1;
    pub const TID: u64 = 1 << 1;
    pub const TIME: u64 = 1 << 2;
    pub const ADDR: u64 = 1 << 3;
    pub const READ: u64 = 1 << 4;
    pub const CALLCHAIN: u64 = 1 << 5;
    pub const ID: u64 = 1 << 6;
    pub const CPU: u64 = 1 << 7;
    pub const PERIOD: u64 = 1 << 8;
    pub const STREAM_ID: u64 = 1 << 9;
    pub const RAW: u64 = 1 << 10;
    pub const BRANCH_STACK: u64 = 1 << 11;
    pub const REGS_USER: u64 = 1 << 12;
    pub const STACK_USER: u64 = 1 << 13;
    pub const IDENTIFIER: u64 = 1 << 16;
}

const INHERIT: u64 = 1 << 1;
const EXCLUDE_USER: u64 = 1 << 4;
const EXCLUDE_KERNEL: u64 = 1 << 5;
const FREQUENCY: u64 = 1 << 10;
const SAMPLE_ID_ALL: u64 = 1 << 18;

const HARDWARE: u32 = 0;
const SOFTWARE: u32 = 1;
const TRACEPOINT: u32 = 2;
const HARDWARE_EVENTS: [&str; 6] = [
    "cycles",
    "instructions",
    "cache-references",
    "cache-misses",
    "branches",
    "branch-misses",
];
const SOFTWARE_EVENTS: [&str; 7] = [
    "cpu-clock",
    "task-clock",
    "page-faults",
    "context-switches",
    "cpu-migrations",
    "minor-faults",
    "major-faults",
];
const CONTEXT_SWITCHES: u64 = 3;
const DUMMY: u64 = 9;
const BPF_OUTPUT: u64 = 10;

/// One event's `perf_event_attr`, as far as it is used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attr {
    source: u32,
    config: u64,
    /// The period between two samples, or their frequency.
    period: u64,
    sample_type: u64,
    pub read_format: u64,
    flags: u64,
    pub branch_sample_type: u64,
    pub user_registers: u64,
    /// The most frames of a call chain, if the recording asked for another limit than the system's.
    pub max_stack: Option<u32>,
}

impl Attr {
    /// The kernel's number for the link register of AArch64.
    pub const LINK_REGISTER: u32 = 30;

    /// Takes an attr, which states its own size, off `fields`.
    pub fn take(fields: &mut Fields) -> Option<Self> {
        const FIRST_SIZE: u32 = 64;
        let mut start = *fields;
        let source = start.u32()?;
        let size = start.u32()?;
        let bytes = fields.bytes(size.max(FIRST_SIZE).into())?;
        // Older kernels have fewer fields.
        let at = |offset: usize| {
            bytes
                .get(offset..)
                .and_then(|rest| Fields(rest).u64())
                .unwrap_or(0)
        };
        Some(Self {
            source,
            config: at(8),
            period: at(16),
            sample_type: at(24),
            read_format: at(32),
            flags: at(40),
            branch_sample_type: at(72),
            user_registers: at(80),
            max_stack: Some((at(104) >> 32 & 0xffff) as u32).filter(|&frames| frames > 0),
        })
    }

    #[inline]
    pub fn has(&self, field: u64) -> bool {
        self.sample_type & field != 0
    }

    /// Whether this is the event that perf adds only to be told of mappings and threads.
    pub fn is_dummy(&self) -> bool {
        (self.source, self.config) == (SOFTWARE, DUMMY)
    }

    /// Whether the event counts context switches.
    pub fn is_context_switches(&self) -> bool {
        (self.source, self.config) == (SOFTWARE, CONTEXT_SWITCHES)
    }

    /// Whether the event is a tracepoint, which only its name tells apart.
    pub fn is_tracepoint(&self) -> bool {
        self.source == TRACEPOINT
    }

    /// Whether a BPF program writes this event's samples, as for `--off-cpu`.
    pub fn is_bpf_output(&self) -> bool {
        (self.source, self.config) == (SOFTWARE, BPF_OUTPUT)
    }

    /// Whether samples have AArch64's link register beside their call chain. Where the `architecture` is not
    /// known, asking for that register alone shows it.
    pub fn has_link_register(&self, architecture: Option<&str>) -> bool {
        let link = 1 << Self::LINK_REGISTER;
        let is_recorded = match architecture {
            Some(name) => matches!(name, "aarch64" | "arm64") && self.user_registers & link != 0,
            None => self.user_registers == link,
        };
        is_recorded && self.has(has::CALLCHAIN) && self.has(has::REGS_USER)
    }

    pub fn is_inherited(&self) -> bool {
        self.flags & INHERIT != 0
    }

    pub fn fixed_period(&self) -> Option<u64> {
        (self.flags & FREQUENCY == 0 && self.period > 0).then_some(self.period)
    }

    /// The time between two samples of a clock.
    pub fn period_nanoseconds(&self) -> Option<u64> {
        let is_clock = self.source == SOFTWARE && self.config <= 1;
        self.fixed_period()
            .or(1_000_000_000u64.checked_div(self.period))
            .filter(|_| is_clock)
    }

    /// What perf would call the event, for a file that has lost the names.
    pub fn likely_name(&self) -> String {
        let names: &[&str] = match self.source {
            HARDWARE => &HARDWARE_EVENTS,
            SOFTWARE => &SOFTWARE_EVENTS,
            _ => &[],
        };
        let modifier = match self.flags & (EXCLUDE_USER | EXCLUDE_KERNEL) {
            EXCLUDE_KERNEL => ":u",
            EXCLUDE_USER => ":k",
            _ => "",
        };
        // The upper half says on which kind of core a hardware event is counted.
        let pmu = self.config >> 32;
        if self.source == HARDWARE
            && pmu != 0
            && let Some(name) = names.get(self.config as u32 as usize)
        {
            return format!("{UNNAMED_PMU}{pmu}/{name}/{}", modifier.trim_start_matches(':'));
        }
        match usize::try_from(self.config)
            .ok()
            .and_then(|config| names.get(config))
        {
            Some(name) => format!("{name}{modifier}"),
            None => format!("event-{}-{:#x}{modifier}", self.source, self.config),
        }
    }

    /// The id of the event that wrote `record`. All events of a file have it in one place.
    #[inline]
    pub fn id_in(&self, record: &Record) -> Option<u64> {
        match (self.has(has::IDENTIFIER), self.has(has::ID)) {
            (true, _) => self.word_in(record, 0, 0),
            (_, true) => self.word_in(
                record,
                has::IP | has::TID | has::TIME | has::ADDR,
                has::STREAM_ID | has::CPU,
            ),
            _ => None,
        }
    }

    #[inline]
    pub fn time_in(&self, record: &Record) -> Option<u64> {
        let before = has::IDENTIFIER | has::IP | has::TID;
        let after = has::ID | has::STREAM_ID | has::CPU | has::IDENTIFIER;
        self.word_in(record, before, after)
            .filter(|_| self.has(has::TIME))
    }

    /// The id of the thread that was running when `record` was written.
    pub fn tid_in(&self, record: &Record) -> Option<i32> {
        let after = has::TIME | has::ID | has::STREAM_ID | has::CPU | has::IDENTIFIER;
        let ids = self.word_in(record, has::IDENTIFIER | has::IP, after)?;
        self.has(has::TID).then_some((ids >> 32) as i32)
    }

    /// A field that follows the fields `before` in a sample, and has those `after` it in other records.
    #[inline]
    fn word_in(&self, record: &Record, before: u64, after: u64) -> Option<u64> {
        let count = |fields: u64| (self.sample_type & fields).count_ones() as usize;
        match record.kind {
            kind::SAMPLE => record.body.words().nth(count(before)),
            _ => record
                .body
                .words()
                .nth_back(count(after))
                .filter(|_| self.flags & SAMPLE_ID_ALL != 0),
        }
    }
}
