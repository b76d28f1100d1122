//! The CPU profile: words of the writer's size and byte order, and then `/proc/self/maps`.

use super::records::Records;
use super::symbolized;
use crate::base::limits;
use crate::base::path::base_name;
use crate::base::problem::{Kind, Place, Problem, Result};
use crate::format::Detection;
use crate::format::Input;
use crate::format::mappings::{MapText, Mappings};
use crate::input::{Head, Stream};
use crate::profile::{Builder, Certainty, Metric, Profile, Trim};

pub fn detect(head: &Head) -> Detection {
    Detection::of(Layout::of(head.bytes).is_some() || symbolized::detect(head), || true)
}

pub fn read(input: &mut Input) -> Result<Profile> {
    let Some(layout) = Layout::of(input.stream.peek(HEADER_WORDS * 8)?) else {
        return symbolized::read(input);
    };
    let mut builder = Builder::with_metrics([Metric::samples()])?;
    let period = layout.read_header(&mut input.stream)?;
    let (mut records, end) = layout.read_records(&mut input.stream)?;
    let mut map = MapText::default();
    match end {
        End::Trailer => read_map(input, &mut map, &mut builder)?,
        End::File => builder.notice(truncated("it ends with no trailer and no memory map")),
        End::Broken(notice) => builder.notice(notice),
    }
    let mappings = records.mappings(map, &mut builder);
    drop_signal_frames(&mut records, &mappings, &mut builder);
    records.add_mapped(&mut builder, &mappings)?;
    if period > 0 {
        add_cpu_time(period, &mut builder)?;
    }
    finish(builder)
}

pub(super) fn finish(mut builder: Builder) -> Result<Profile> {
    if builder.profile.samples.is_empty() && builder.profile.notices.is_empty() {
        builder.notice(
            Problem::new("the profile has no samples: the program used too little CPU time, or only waited")
                .remedy("Run it for longer. To see where it waits, set CPUPROFILE_REALTIME=1."),
        );
    }
    builder.finish()
}

const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    word_size: usize,
    big_endian: bool,
}

/// What came after the last whole record.
pub(super) enum End {
    Trailer,
    File,
    Broken(Problem),
}

impl Layout {
    /// The header is 0, 3, a version, the period and 0.
    pub fn of(start: &[u8]) -> Option<Self> {
        let layouts = [(8, false), (4, false), (8, true), (4, true)];
        layouts.map(|(word_size, big_endian)| Self { word_size, big_endian }).into_iter().find(|layout| {
            let mut words = layout.words(start);
            (words.next(), words.next()) == (Some(0), Some(3))
                && words.next().is_none_or(|version| version <= 1)
        })
    }

    fn words(self, bytes: &[u8]) -> impl Iterator<Item = u64> {
        bytes.chunks_exact(self.word_size).map(move |word| match (word.first_chunk(), word.first_chunk()) {
            (Some(&long), _) if self.big_endian => u64::from_be_bytes(long),
            (Some(&long), _) => u64::from_le_bytes(long),
            (None, Some(&short)) if self.big_endian => u32::from_be_bytes(short).into(),
            (None, short) => u32::from_le_bytes(*short.unwrap_or(&[0; 4])).into(),
        })
    }

    /// Gives the period in microseconds.
    pub fn read_header(self, stream: &mut Stream) -> Result<u64> {
        match self.words(stream.next_bytes(HEADER_WORDS * self.word_size)?).collect::<Vec<_>>()[..] {
            [_, _, 0, period, _] => Ok(period),
            [_, _, 1, ..] => {
                Err(Problem::new("it is a profile of Google's Java profiler, which cannot be read")
                    .remedy("Convert it with `pprof -proto`, and open the result."))
            }
            _ => Err(truncated("it ends inside its header")),
        }
    }

    /// A record is a count, a depth and that many addresses, the leaf first.
    pub fn read_records(self, stream: &mut Stream) -> Result<(Records<1>, End)> {
        let (mut records, mut addresses) = (Records::new(), Vec::new());
        let end = loop {
            let place = Place::Byte(stream.position());
            let broken = |what: &str| End::Broken(truncated(what).at(place));
            let start = stream.next_bytes(2 * self.word_size)?;
            let mut words = self.words(start);
            let (count, depth) = match (words.next(), words.next()) {
                (Some(count), Some(depth)) => (count, depth),
                _ if start.is_empty() => break End::File,
                _ => break broken("it ends inside a record"),
            };
            drop(words);
            if !(1..=limits::STACK_DEPTH as u64).contains(&depth) {
                break broken(&format!("a corrupt record claims {depth} frames, and all after it is lost"));
            }
            addresses.clear();
            addresses.extend(self.words(stream.next_bytes(depth as usize * self.word_size)?));
            match (count, &addresses[..]) {
                _ if addresses.len() < depth as usize => break broken("it ends inside a record"),
                (0, [0]) => break End::Trailer,
                (0, _) | (_, []) => {}
                (_, [leaf, callers @ ..]) => {
                    let count = i64::try_from(count).map_err(|_| Problem::overflow());
                    count
                        .and_then(|count| records.add(*leaf, callers, [count]))
                        .map_err(|problem| problem.at(place))?;
                }
            }
        };
        Ok((records, end))
    }
}

fn truncated(how: &str) -> Problem {
    Problem::new(format!("the profile is truncated: {how}"))
        .of_kind(Kind::Truncated)
        .remedy("If the program was killed, let it exit or call ProfilerStop; otherwise copy the file again.")
}

fn read_map(input: &mut Input, map: &mut MapText, builder: &mut Builder) -> Result<()> {
    let (mut lines, mut strange) = (input.lines(), 0);
    while let Some(line) = lines.next()? {
        if !line.terminated {
            builder.notice(truncated("it ends inside its memory map"));
        }
        strange += u64::from(!map.add(line.text, builder) && !line.text.is_empty() && line.terminated);
    }
    if strange > 0 {
        let what = format!("{} of the memory map skipped", crate::base::problem::plural(strange, "line"));
        builder.notice(
            Problem::new(what).remedy("If two profiles were joined into this file, open them separately."),
        );
    }
    Ok(())
}

/// Old versions record the signal trampoline as the leaf's caller, and some the leaf once more.
/// That all leaves have one caller proves nothing by itself: it may be `main`.
fn drop_signal_frames(records: &mut Records<1>, mappings: &Mappings, builder: &mut Builder) {
    let Records { callers, leaves, .. } = records;
    let mut seconds = leaves.values().iter().filter_map(|leaf| Some(callers[leaf.parent?].item));
    let common = seconds.next().filter(|&first| seconds.all(|second| second == first));
    let in_signal_library = common.and_then(|address| mappings.module(address)).is_some_and(|module| {
        let name = base_name(&builder.profile.modules[module].path);
        ["libpthread", "libprofiler", "[vdso]"].iter().any(|library| name.starts_with(library))
    });
    if common.is_some() && !in_signal_library {
        builder.profile.trims.push(Trim::SignalReturn);
    }
    for leaf in leaves.values_mut() {
        if in_signal_library {
            leaf.parent = leaf.parent.and_then(|second| callers[second].parent);
        }
        if let Some(second) = leaf.parent.filter(|&second| callers[second].item == leaf.item) {
            leaf.parent = callers[second].parent;
        }
    }
}

fn add_cpu_time(microseconds: u64, builder: &mut Builder) -> Result<()> {
    let period = microseconds.checked_mul(1000).and_then(|period| i64::try_from(period).ok());
    let period = period.ok_or_else(Problem::overflow)?;
    let counts = builder.profile.costs.of(0).clone();
    let samples = counts.values().iter().fold(0, |sum: u64, &count| sum.saturating_add(count as u64));
    let metric = Metric::new("cpu", "nanoseconds", Certainty::Weighted { samples });
    // The kernel may tick more slowly than was asked for, and the file cannot tell.
    let cpu =
        builder.add_metric(Metric { title: Some("CPU time, at the rate asked for".into()), ..metric })?;
    builder.profile.header.period_nanoseconds = Some(period as u64);
    counts.iter().try_for_each(|(sample, count)| {
        builder.add_cost(sample, cpu, count.checked_mul(period).ok_or_else(Problem::overflow)?)
    })
}
