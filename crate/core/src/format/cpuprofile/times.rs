//! The metric `time`, which is added only once it is known that every sample has one.

use crate::base::problem::{Problem, Result};
use crate::profile::{Builder, Column, ContextId, SampleId, StackId};

/// The time of the samples of all documents so far.
#[derive(Default)]
pub struct Times {
    pub nanoseconds: Column<SampleId, i64>,
    /// The usual intervals of the documents. One that repeats the last is left out.
    pub periods: Vec<u64>,
    /// Some document has `timeDeltas`.
    pub were_given: bool,
    /// Some document does not have a time for each sample.
    pub are_incomplete: bool,
}

impl Times {
    /// Adds `samples` to `stack`, and keeps their `nanoseconds`.
    pub fn add_sample(
        &mut self,
        builder: &mut Builder,
        stack: StackId,
        [samples, nanoseconds]: [i64; 2],
    ) -> Result<SampleId> {
        let sample = builder.add_sample(stack, ContextId::NONE, &[samples])?;
        let sum = self.nanoseconds.reach(sample);
        *sum = sum.checked_add(nanoseconds).ok_or_else(Problem::overflow)?;
        Ok(sample)
    }
}
