//! One sampled profile a thread. Its samples are in the order of time where that is known, and else there is one
//! for each distinct stack.

use std::io::Write;

use super::signature::{EXPORTER, SCHEMA};
use super::steps::{Step, steps};
use crate::base::problem::{Problem, Result};
use crate::format::Output;
use crate::profile::{Column, FunctionId, Id, Profile, SampleId, StringId};

const UNITS: [&str; 5] = ["nanoseconds", "microseconds", "milliseconds", "seconds", "bytes"];

/// Writes the chosen metric as speedscope's JSON. Negative costs are refused.
pub fn write(profile: &Profile, output: &mut Output) -> Result<()> {
    let metric = &profile.metrics[output.metric];
    let costs = profile.costs.of(output.metric);
    if costs.values().iter().any(|&cost| cost < 0) {
        return Err(
            Problem::new("speedscope's format cannot hold the negative costs of a difference")
                .remedy("Write each side by itself, or write the difference as pprof or folded."),
        );
    }
    let samples: Vec<_> = profile
        .samples
        .ids()
        .filter(|&sample| costs[sample] > 0)
        .collect();
    let unit = UNITS
        .into_iter()
        .find(|&unit| unit == metric.unit)
        .unwrap_or("none");

    let out = &mut *output.bytes;
    write!(
        out,
        r#"{{"$schema":"{SCHEMA}","exporter":"{EXPORTER}","shared":{{"frames":["#
    )?;
    let numbers = write_frames(profile, &samples, out)?;
    write!(out, "]}},\n\"profiles\":[")?;
    let steps = steps(profile, output.metric, unit != "none");
    let mut threads: Vec<_> = steps.chunk_by(|a, b| a.thread == b.thread).collect();
    if threads.is_empty() {
        // Only a thread has a place for the unit.
        threads.push(&[]);
    }
    separated(out, threads, |out, steps| {
        let name = match steps.first().map_or(StringId::EMPTY, |step| step.thread) {
            StringId::EMPTY => &metric.name,
            thread => &profile.strings[thread],
        };
        let total = metric.exact(steps.iter().map(|step| i128::from(step.weight)).sum::<i128>());
        write!(
            out,
            "\n{{\"type\":\"sampled\",\"name\":{},\"unit\":\"{unit}\"",
            quoted(name)
        )?;
        write!(out, r#","startValue":0,"endValue":{total},"samples":["#)?;
        let mut path = Vec::new();
        separated(out, steps, |out, step| {
            path.extend(
                step.stack
                    .into_iter()
                    .flat_map(|stack| profile.stacks.path_upward(stack)),
            );
            out.write_all(b"[")?;
            separated(out, path.drain(..).rev(), |out, frame| {
                out.write_all(
                    itoa::Buffer::new()
                        .format(numbers[profile.frames[frame].function])
                        .as_bytes(),
                )
            })?;
            out.write_all(b"]")
        })?;
        out.write_all(br#"],"weights":["#)?;
        separated(out, steps, |out, &Step { weight, .. }| {
            out.write_all(metric.exact(weight).as_bytes())
        })?;
        out.write_all(b"]}")
    })?;
    out.write_all(b"]}\n")?;
    output.left_out(
        "speedscope",
        &[
            ("the other metrics", profile.metrics.len() > 1),
            (
                "labels",
                profile
                    .contexts
                    .values()
                    .iter()
                    .any(|context| !context.labels.is_empty()),
            ),
            ("modules", !profile.modules.is_empty()),
            ("lines", crate::format::has_lines(profile)),
            ("calls", profile.is_call_graph()),
        ],
    );
    Ok(())
}

/// Lists the functions that `samples` use, and gives their numbers. speedscope takes each entry for a
/// function of its own, so an entry for each line would split them.
fn write_frames(
    profile: &Profile,
    samples: &[SampleId],
    out: &mut dyn Write,
) -> Result<Column<FunctionId, usize>> {
    let mut is_used = Column::filled(false, profile.stacks.len());
    samples
        .iter()
        .for_each(|&sample| is_used[profile.samples[sample].stack] = true);
    let mut used = Vec::new();
    for (stack, node) in profile.stacks.iter().rev() {
        if is_used[stack] {
            used.push(profile.frames[node.item].function);
            node.parent.inspect(|&parent| is_used[parent] = true);
        }
    }
    used.sort_by_key(|function| function.index());
    used.dedup();
    let mut numbers = Column::filled(0, profile.functions.len());
    separated(out, used.into_iter().enumerate(), |out, (number, id)| {
        numbers[id] = number;
        let function = &profile.functions[id];
        write!(out, "\n{{\"name\":{}", quoted(&profile.strings[function.name]))?;
        if function.file != StringId::EMPTY {
            write!(out, ",\"file\":{}", quoted(&profile.strings[function.file]))?;
        }
        out.write_all(b"}")
    })?;
    Ok(numbers)
}

fn separated<T>(
    out: &mut dyn Write,
    items: impl IntoIterator<Item = T>,
    mut write_item: impl FnMut(&mut dyn Write, T) -> std::io::Result<()>,
) -> std::io::Result<()> {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        write_item(out, item)?;
    }
    Ok(())
}

fn quoted(text: &str) -> serde_json::Value {
    text.into()
}
