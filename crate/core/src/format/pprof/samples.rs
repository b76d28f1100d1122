//! The second pass: samples, decoded into buffers that are used again.

use hashbrown::HashMap;

use super::fields::{StringTable, damaged, decode, malformed};
use super::frames::Frames;
use super::messages::{Label, Sample, THREAD_LABEL};
use super::waiting::Piece;
use super::wire::{Value, for_each_number, next_field};
use crate::base::limits;
use crate::base::problem::{Result, plural};
use crate::profile::{Builder, ContextId, StringId};

/// Adds the samples in `pieces`. `most_frames` bounds the work that inlined frames
/// can multiply.
pub fn add(
    pieces: Vec<Piece>,
    mut frames: Frames,
    strings: &StringTable,
    most_frames: u64,
    builder: &mut Builder,
) -> Result<()> {
    let mut sample = Sample::default();
    let mut frames_so_far = 0;
    let mut contexts = HashMap::<Vec<Label>, _>::from([(Vec::new(), ContextId::NONE)]);
    for piece in pieces {
        let mut indexes = 0..piece.len();
        crate::base::tuning::repeat(|| {
            let Some((key, values)) = indexes.next().map(|index| piece.sample(index)) else {
                return Ok(false);
            };
            decode_key(key, &mut sample)?;
            let types = builder.profile.metrics.len();
            if values.len() != types {
                let values = plural(values.len(), "value");
                let types = plural(types, "sample type");
                return Err(damaged(format!("a sample has {values} for {types}")));
            }
            let mut stack = None;
            for &location in sample.locations.iter().rev() {
                let frames = frames.of(location, builder)?;
                frames_so_far += frames.len() as u64;
                if frames_so_far > most_frames {
                    return Err(limits::exceeded(
                        "the stacks' depth",
                        limits::FRAMES_PER_BYTE,
                        "frames a byte",
                    ));
                }
                stack = frames
                    .iter()
                    .fold(stack, |caller, &frame| Some(builder.push(caller, frame)));
            }
            let stack = stack.unwrap_or_else(|| {
                let frame = builder.named_frame(b"(no stack)");
                builder.push(None, frame)
            });
            let context = match contexts.get(&sample.labels) {
                Some(&known) => known,
                None => *contexts.entry(sample.labels.clone()).or_insert(context(
                    &sample.labels,
                    strings,
                    builder,
                )?),
            };
            builder.add_sample(stack, context, values)?;
            Ok(true)
        })?;
    }
    Ok(())
}

/// Sets the locations and the labels of `sample`.
#[inline]
fn decode_key(mut bytes: &[u8], sample: &mut Sample) -> Result<()> {
    let Sample {
        locations, labels, ..
    } = sample;
    locations.clear();
    labels.clear();
    let fault = |_| malformed("sample");
    while let Some(field) = next_field(&mut bytes).map_err(fault)? {
        match field {
            (1, value) => for_each_number(value, |id| locations.push(id)).map_err(fault)?,
            (3, Value::Bytes(label)) => labels.push(decode(label, "label")?),
            _ => {}
        }
    }
    Ok(())
}

fn context(labels: &[Label], strings: &StringTable, builder: &mut Builder) -> Result<ContextId> {
    let mut thread = StringId::EMPTY;
    let mut pairs = Vec::new();
    for label in labels {
        let key = strings.get(label.key)?;
        let unit = strings.get(label.unit)?;
        let value = match (strings.get(label.text)?, &builder.profile.strings[unit]) {
            (StringId::EMPTY, "") => builder.string(&label.number.to_string()),
            (StringId::EMPTY, _) if unit == key => builder.string(&label.number.to_string()),
            (StringId::EMPTY, unit) => builder.string(&format!("{} {unit}", label.number)),
            (text, _) => text,
        };
        if thread == StringId::EMPTY && &builder.profile.strings[key] == THREAD_LABEL {
            thread = value;
        } else {
            pairs.push((key, value));
        }
    }
    Ok(builder.context(thread, pairs))
}
