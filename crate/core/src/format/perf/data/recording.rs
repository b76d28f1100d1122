//! Follows the processes of a recording through its records, and adds its samples to a profile.

use hashbrown::HashMap;

use super::attr::{Attr, has};
use super::chain::Mode;
use super::counting::{Counting, Weight};
use super::features::{Features, build_id};
use super::fields::{Fields, Record, kind};
use super::header::check_event_count;
use super::sample::{BRANCH_ANY, BRANCH_CALL_STACK, Sample};
use super::stacks::Stacks;
use crate::base::encoding::decode;
use crate::base::problem::{Problem, Result, plural};
use crate::format::no_samples;
use crate::format::perf::events::OFF_CPU;
use crate::format::perf::{
    BranchRecord, BranchStack, BranchStacks, KERNEL_PID, MappedFile, Mapping, Switch, Threads, real_time,
    samples_switches,
};
use crate::format::time_span::TimeSpan;
use crate::profile::{Builder, ContextId, KERNEL_IMAGE, Metric, Profile, Wait};

/// The bit that marks a mapping as not executable, and a fork as made up by perf, with the mappings to
/// follow.
const MISC_DATA_OR_MADE_UP: u16 = 1 << 13;
const MISC_BUILD_ID: u16 = 1 << 14;
const UPDATE_NAME: u64 = 2;
/// The bit that marks lost samples as dropped on purpose, by the recording's own filter.
const MISC_FILTERED: u16 = 1 << 15;
const MISC_SWITCH_OUT: u16 = 1 << 13;
const MISC_PREEMPTED: u16 = 1 << 14;
const KSYMBOL_UNREGISTER: u16 = 1;

/// What the records so far have told of a recording, and the profile that its samples go into.
pub struct Recording<'a> {
    pub builder: Builder,
    pub features: Features,
    /// The attrs, each with its event unless it is a dummy.
    attrs: Vec<(Attr, Option<usize>)>,
    /// The index in `attrs` of each event id.
    ids: HashMap<u64, usize>,
    counting: Counting,
    threads: Threads,
    stacks: Stacks<'a>,
    branch_stacks: BranchStacks,
    branches: Vec<BranchRecord>,
    times: TimeSpan,
    /// The last value of each counter: by id and, where threads inherit it, by thread.
    counters: HashMap<(u64, i32), u64>,
    /// The lost samples, by the kernel's count and by perf's. Where both are present they count the same
    /// samples.
    lost: [u64; 2],
    damaged: u64,
    has_hardware_trace: bool,
}

impl<'a> Recording<'a> {
    pub fn new(stacks: Stacks<'a>) -> Result<Self> {
        Ok(Self {
            builder: Builder::with_metrics([Metric::samples()])?,
            features: Features::default(),
            attrs: Vec::new(),
            ids: HashMap::new(),
            counting: Counting::default(),
            threads: Threads::with_idle_thread(),
            stacks,
            branch_stacks: BranchStacks::default(),
            branches: Vec::new(),
            times: TimeSpan::default(),
            counters: HashMap::new(),
            lost: [0; 2],
            damaged: 0,
            has_hardware_trace: false,
        })
    }

    pub fn add_attr(&mut self, attr: Attr, ids: impl IntoIterator<Item = u64>) -> Result<()> {
        check_event_count(self.attrs.len() + 1)?;
        let event = (!attr.is_dummy())
            .then(|| self.counting.events.add(&mut self.builder))
            .transpose()?;
        self.builder.profile.header.unwinds |= event.is_some() && attr.has(has::STACK_USER);
        self.ids.extend(ids.into_iter().map(|id| (id, self.attrs.len())));
        self.attrs.push((attr, event));
        Ok(())
    }

    /// The index in `attrs` of the event that wrote `record`.
    #[inline]
    fn attr_of(&self, record: &Record) -> Option<usize> {
        let first = self.attrs.first()?;
        match first.0.id_in(record).filter(|_| self.attrs.len() > 1) {
            None | Some(0) => Some(0),
            Some(id) => self.ids.get(&id).copied(),
        }
    }

    /// The time of a record, or `None` if its place among the others does not matter, or is not known.
    #[inline]
    pub fn time_of(&self, mut bytes: &[u8]) -> Option<u64> {
        let record = Record::take(&mut bytes)?;
        let is_ordered = matches!(
            record.kind,
            kind::SAMPLE
                | kind::MMAP
                | kind::MMAP2
                | kind::COMM
                | kind::FORK
                | kind::KSYMBOL
                | kind::SWITCH
                | kind::SWITCH_CPU_WIDE
                | kind::CALLCHAIN_DEFERRED
        );
        is_ordered.then(|| self.attrs[self.attr_of(&record)?].0.time_in(&record))?
    }

    pub fn add(&mut self, mut bytes: &[u8]) -> Result<()> {
        let Some(mut record) = Record::take(&mut bytes) else {
            return Ok(());
        };
        let understood = match record.kind {
            kind::SAMPLE => self
                .sample(record)
                .map(|(attr, sample)| self.add_sample(attr, record.misc, &sample))
                .transpose()?,
            kind::CALLCHAIN_DEFERRED => deferred_chain(record.body)
                .map(|(cookie, chain)| {
                    self.counting
                        .complete(&mut self.builder, &mut self.stacks, cookie, chain)
                })
                .transpose()?,
            kind::ATTR => Attr::take(&mut record.body)
                .map(|attr| self.add_attr(attr, record.body.words()))
                .transpose()?,
            kind::MMAP | kind::MMAP2 => self
                .mapping(record)
                .map(|mapping| self.map(record.misc, &mapping))
                .transpose()?,
            kind::SWITCH | kind::SWITCH_CPU_WIDE => Some(self.add_switch(record)?),
            _ => self.follow(record),
        };
        self.damaged += u64::from(understood.is_none());
        Ok(())
    }

    /// Applies what `record` says. Gives `None` if it is too short for its type.
    fn follow(&mut self, record: Record) -> Option<()> {
        let mut body = record.body;
        match record.kind {
            kind::COMM => {
                let _pid = body.id()?;
                let tid = body.id()?;
                self.threads.rename(tid, body.text());
            }
            kind::FORK => {
                let pid = body.id()?;
                let parent_pid = body.id()?;
                let tid = body.id()?;
                let parent_tid = body.id()?;
                self.threads.inherit_name(tid, parent_tid);
                if pid != parent_pid && record.misc & MISC_DATA_OR_MADE_UP == 0 {
                    self.stacks.processes.fork(pid, parent_pid);
                    self.branch_stacks.forget_addresses();
                }
            }
            kind::LOST => self.lost[0] = self.lost[0].saturating_add(body.words().nth(1)?),
            kind::KSYMBOL => {
                let start = body.u64()?;
                let length = body.u32()?;
                let _kind = body.u16()?;
                match body.u16()? & KSYMBOL_UNREGISTER {
                    0 => self
                        .stacks
                        .kernel
                        .add_generated(start, length.into(), body.text()),
                    _ => self.stacks.kernel.remove_generated(start),
                }
            }
            kind::LOST_SAMPLES if record.misc & MISC_FILTERED != 0 => {}
            kind::LOST_SAMPLES => self.lost[1] = self.lost[1].saturating_add(body.u64()?),
            kind::BUILD_ID => self.features.add_build_id(record)?,
            kind::FEATURE => self.features.add(body.u64()?, body)?,
            kind::EVENT_UPDATE => {
                if let (UPDATE_NAME, Some(&attr)) = (body.u64()?, self.ids.get(&body.u64()?)) {
                    self.features
                        .event_names
                        .insert(attr, decode(body.text()).into_owned());
                }
            }
            kind::AUXTRACE => self.has_hardware_trace = true,
            _ => {}
        }
        Some(())
    }

    /// A switch without a time or a thread tells of no wait.
    fn add_switch(&mut self, record: Record) -> Result<()> {
        let Some((attr, _)) = self.attr_of(&record).map(|index| self.attrs[index]) else {
            return Ok(());
        };
        let Some((tid, time)) = attr.tid_in(&record).zip(attr.time_in(&record)) else {
            return Ok(());
        };
        let wait = match (record.misc & MISC_SWITCH_OUT, record.misc & MISC_PREEMPTED) {
            (0, _) => None,
            (_, 0) => Some(Wait::Blocked),
            _ => Some(Wait::Preempted),
        };
        let switch = Switch { tid, time, wait };
        self.counting
            .switches
            .add(&mut self.builder, &mut self.threads, switch)
    }

    fn mapping(&self, Record { kind, misc, mut body }: Record) -> Option<Mapping> {
        let pid = body.id()?;
        let _tid = body.id()?;
        let start = body.u64()?;
        let length = body.u64()?;
        let offset = body.u64()?;
        let identity = body.bytes(if kind == kind::MMAP2 { 32 } else { 0 })?;
        let path = decode(body.text()).into_owned();
        let build_id = match identity {
            [length, _, _, _, id @ ..] if misc & MISC_BUILD_ID != 0 => build_id(id, usize::from(*length)),
            _ => {
                let listed_as = if path.starts_with(KERNEL_IMAGE) {
                    KERNEL_IMAGE
                } else {
                    &path
                };
                self.features
                    .build_ids
                    .get(listed_as)
                    .cloned()
                    .unwrap_or_default()
            }
        };
        Some(Mapping {
            pid,
            start,
            length,
            offset,
            file: MappedFile { path, build_id },
        })
    }

    fn map(&mut self, misc: u16, mapping: &Mapping) -> Result<()> {
        if Mode::of(misc) == Mode::Kernel {
            self.stacks.kernel.map(&mut self.builder, mapping);
            return Ok(());
        }
        if mapping.pid == KERNEL_PID || misc & MISC_DATA_OR_MADE_UP != 0 {
            return Ok(());
        }
        // Unwinding may reach a file only once another is given. It must be known to be wanted before.
        let MappedFile { path, build_id } = &mapping.file;
        if self.builder.profile.header.unwinds && path.starts_with('/') && !path.starts_with("//") {
            self.builder.module(path, build_id);
        }
        self.branch_stacks.forget_addresses();
        self.stacks.processes.map(mapping.pid, mapping)
    }

    /// The fields of the sample in `record`, with the index of its attr.
    #[inline]
    fn sample<'r>(&self, record: Record<'r>) -> Option<(usize, Sample<'r>)> {
        let index = self.attr_of(&record)?;
        let (attr, _) = &self.attrs[index];
        let mut sample = Sample::parse(attr, record.body)?;
        if attr.is_bpf_output() {
            // In a stream the names come after the samples, and then the layout alone has to tell.
            let is_named = self
                .features
                .event_names
                .get(&index)
                .map(|name| name.starts_with(OFF_CPU));
            let has_layout = is_named != Some(false) && sample.read_off_cpu().is_some();
            sample.is_off_cpu = has_layout || is_named == Some(true);
        }
        Some((index, sample))
    }

    fn add_sample(&mut self, index: usize, misc: u16, sample: &Sample) -> Result<()> {
        let (attr, event) = self.attrs[index];
        let name = || self.features.event_names.get(&index);
        let is_of_switch = attr.is_context_switches()
            || (attr.is_tracepoint() && name().is_some_and(|name| samples_switches(name.as_bytes())));
        let (pid, tid) = sample.task.unwrap_or((KERNEL_PID, KERNEL_PID));
        self.times.include(real_time(sample.time));
        let builder = &mut self.builder;
        let context = sample
            .task
            .map_or(ContextId::NONE, |_| self.threads.context(builder, tid));
        let mut pending = self.counting.start(context);
        pending.time = real_time(sample.time);
        pending.leaving = is_of_switch.then_some(tid);
        let mode = if sample.is_off_cpu {
            Mode::User
        } else {
            Mode::of(misc)
        };
        self.stacks
            .walk(builder, &self.features, &attr, mode, sample, &mut pending.walk);
        if sample.counters.is_empty() {
            let period = sample.period;
            pending.weights.push(Weight { event, period });
        }
        for &(id, value) in &sample.counters {
            let last = self
                .counters
                .insert((id, if attr.is_inherited() { tid } else { 0 }), value);
            if let (Some(&member), period @ 1..) =
                (self.ids.get(&id), value.saturating_sub(last.unwrap_or(0)))
            {
                pending.weights.push(Weight {
                    event: self.attrs[member].1,
                    period: Some(period),
                });
            }
        }
        self.counting.add(builder, &mut self.stacks, pending)?;
        self.add_branches(&attr, pid, sample)
    }

    /// Adds the samples that still wait for a part of their stacks. No record may be added after this.
    pub fn stop_waiting(&mut self) -> Result<()> {
        self.counting.stop_waiting(&mut self.builder, &mut self.stacks)
    }

    fn add_branches(&mut self, attr: &Attr, pid: i32, sample: &Sample) -> Result<()> {
        if !attr.has(has::BRANCH_STACK) || attr.branch_sample_type & BRANCH_CALL_STACK != 0 {
            return Ok(());
        }
        self.branches.clear();
        self.branches.extend(sample.branches());
        let stack = BranchStack {
            pid,
            records: &self.branches,
            leaf: sample.ip.filter(|_| attr.has(has::CALLCHAIN)),
            repeats: 1,
            is_complete: attr.branch_sample_type & BRANCH_ANY != 0,
        };
        self.branch_stacks
            .add(&mut self.builder, &stack, |builder, address| {
                self.stacks.processes.locate(builder, pid, address)
            })
    }

    pub fn finish(self) -> Result<Profile> {
        let mut builder = self.builder;
        let hardware_trace = |what: &str| {
            Problem::new(what).remedy(
                "Turn it into samples first: perf inject --itrace=i100usg -i perf.data -o samples.data",
            )
        };
        match (builder.profile.samples.is_empty(), self.has_hardware_trace) {
            (true, true) => {
                return Err(hardware_trace(
                    "the recording has no samples, only a hardware trace",
                ));
            }
            (true, false) => return Err(no_samples()),
            (false, true) => builder.notice(hardware_trace("its hardware trace was left out")),
            (false, false) => {}
        }
        if self.damaged > 0 {
            builder.notice(Problem::new(format!(
                "{} damaged and left out",
                plural(self.damaged, "record")
            )));
        }
        let Features {
            build_ids,
            command,
            mut event_names,
            architecture,
        } = self.features;
        // In a stream the build ids come after the mappings.
        for module in builder
            .profile
            .modules
            .values_mut()
            .iter_mut()
            .filter(|module| module.build_id.is_empty())
        {
            module.build_id = build_ids.get(&module.path).cloned().unwrap_or_default();
        }
        let events = || {
            self.attrs
                .iter()
                .enumerate()
                .filter(|(_, (_, event))| event.is_some())
        };
        let header = &mut builder.profile.header;
        header.command = command;
        header.lost_samples = self.lost[0].max(self.lost[1]);
        header.duration_nanoseconds = self.times.nanoseconds();
        header.period_nanoseconds = events()
            .next()
            .filter(|_| events().count() == 1)
            .and_then(|(_, (attr, _))| attr.period_nanoseconds());
        header.unwinds |= events().any(|(_, (attr, _))| attr.has_link_register(architecture.as_deref()));
        let names = events()
            .map(|(index, (attr, _))| event_names.remove(&index).unwrap_or_else(|| attr.likely_name()));
        self.counting.finish(&mut builder, names.collect())?;
        self.threads.finish(&mut builder);
        self.stacks.finish(&mut builder);
        builder.finish()
    }
}

/// The cookie and the call chain in the body of a deferred record.
fn deferred_chain(mut body: Fields<'_>) -> Option<(u64, &[u8])> {
    let cookie = body.u64()?;
    let depth = body.u64()?;
    Some((cookie, body.bytes(depth.checked_mul(8)?)?))
}
