//! Reads in two passes: all fields, and then the samples.

use super::fields::{Fields, truncated};
use super::frames::Frames;
use super::{metrics, samples};
use crate::base::limits;
use crate::base::problem::Result;
use crate::format::whole::restore_fractions;
use crate::format::{Input, go_limits};
use crate::profile::{Builder, Profile, Trim};

/// Reads a pprof profile that has been unpacked.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = Builder::default();
    let mut fields = Fields::default();
    fields.gather(&mut input.stream, &mut builder)?;
    let strings = &fields.strings;
    if strings.is_empty() {
        return Err(truncated());
    }
    metrics::add(&fields, &mut builder)?;
    let profile = &mut builder.profile;
    let text = |index| strings.get(index).map(|id| profile.strings[id].to_owned());
    let drop = text(fields.drop_frames)?;
    let keep = text(fields.keep_frames)?;
    profile.header.descriptions = fields
        .comments
        .iter()
        .map(|&index| text(index))
        .collect::<Result<_>>()?;
    profile.header.duration_nanoseconds = Some(fields.duration).filter(|&duration| duration as i64 > 0);
    profile
        .trims
        .extend((!drop.is_empty()).then_some(Trim::Pattern { drop, keep }));

    let pieces = std::mem::take(&mut fields.samples).into_pieces();
    let most_frames = limits::STACK_DEPTH as u64 + limits::FRAMES_PER_BYTE * input.stream.position();
    samples::add(
        pieces,
        Frames::new(&fields)?,
        &fields.strings,
        most_frames,
        &mut builder,
    )?;
    metrics::judge(&fields, &mut builder.profile)?;
    metrics::judge_heap(&fields, &mut builder)?;
    restore_fractions(&mut builder.profile.metrics);
    go_limits::count_cut_stacks(&mut builder.profile);
    builder.finish()
}
