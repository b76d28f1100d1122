//! The CPU profile: words of the writer's size and byte order, and then `/proc/self/maps`.

use super::layout::{End, HEADER_WORDS, Layout, finish, truncated};
use super::records::Records;
use super::symbolized;
use crate::base::path::base_name;
use crate::base::problem::OPEN_SEPARATELY;
use crate::base::problem::{Problem, Result};
use crate::format::Detection;
use crate::format::Input;
use crate::format::mappings::{MapText, Mappings};
use crate::input::Head;
use crate::profile::{Builder, Certainty, Metric, Profile, Trim};

/// Judges whether `head` starts a gperftools CPU profile, plain or symbolized.
pub fn detect(head: &Head) -> Detection {
    Detection::of(
        Layout::of(head.bytes).is_some() || symbolized::detect(head),
        || true,
    )
}

/// Reads a gperftools CPU profile, plain or symbolized.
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

fn read_map(input: &mut Input, map: &mut MapText, builder: &mut Builder) -> Result<()> {
    let mut lines = input.lines();
    let mut strange = 0;
    while let Some(line) = lines.next()? {
        if !line.terminated {
            builder.notice(truncated("it ends inside its memory map"));
        }
        strange += u64::from(!map.add(line.text, builder) && !line.text.is_empty() && line.terminated);
    }
    if strange > 0 {
        let what = format!(
            "{} of the memory map skipped",
            crate::base::problem::plural(strange, "line")
        );
        builder.notice(Problem::new(what).remedy(OPEN_SEPARATELY));
    }
    Ok(())
}

/// Drops the frames that the signal handler adds. Old versions record the signal trampoline as the leaf's
/// caller, and some the leaf once more. That all leaves have one caller proves nothing by itself: it may be
/// `main`.
fn drop_signal_frames(records: &mut Records<1>, mappings: &Mappings, builder: &mut Builder) {
    let Records { callers, leaves, .. } = records;
    let mut seconds = leaves
        .values()
        .iter()
        .filter_map(|leaf| Some(callers[leaf.parent?].item));
    let common = seconds
        .next()
        .filter(|&first| seconds.all(|second| second == first));
    let in_signal_library = common
        .and_then(|address| mappings.module(address))
        .is_some_and(|module| {
            let name = base_name(&builder.profile.modules[module].path);
            ["libpthread", "libprofiler", "[vdso]"]
                .iter()
                .any(|library| name.starts_with(library))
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
    let period = microseconds
        .checked_mul(1000)
        .and_then(|period| i64::try_from(period).ok());
    let period = period.ok_or_else(Problem::overflow)?;
    let counts = builder.profile.costs.of(0).clone();
    let samples = counts
        .values()
        .iter()
        .fold(0, |sum: u64, &count| sum.saturating_add(count as u64));
    let metric = Metric::new("cpu", "nanoseconds", Certainty::Weighted { samples });
    // The kernel may tick more slowly than was asked for, and the file cannot tell.
    let cpu = builder.add_metric(Metric {
        title: Some("CPU time, at the rate asked for".into()),
        ..metric
    })?;
    builder.profile.header.period_nanoseconds = Some(period as u64);
    counts.iter().try_for_each(|(sample, count)| {
        builder.add_cost(
            sample,
            cpu,
            count.checked_mul(period).ok_or_else(Problem::overflow)?,
        )
    })
}
