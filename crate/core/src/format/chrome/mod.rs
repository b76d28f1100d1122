//! Chrome's Trace Event JSON: slices of time on threads, async spans, and CPU profiles in chunks.
//!
//! The three describe the same time, so each has its own metric. A slice has a name and no call stack: its
//! callers are the slices around it. Nothing tells whether a thread worked in a slice or waited.

mod chunk;
mod costs;
mod cpu_profiles;
mod event;
mod listed_samples;
mod nesting;
mod signature;
#[cfg(test)]
mod tests;
mod threads;
mod time;
mod trace;
mod track;

use self::costs::Costs;
pub use self::signature::detect;
use self::trace::Trace;
use super::Input;
use crate::base::problem::Result;
use crate::input::json;
use crate::profile::Profile;

/// Reads a trace, or several that were joined into one file.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = costs::builder()?;
    builder.profile.timeline = input.timeline();
    let mut costs = Costs::default();
    json::for_each_document_or_list(&mut input.stream, &mut builder, |json, builder| {
        Trace::read(json, builder)?.add_to(builder, &mut costs)
    })?;
    costs.finish(builder)
}
