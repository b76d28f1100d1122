//! A limit on the time that one tree may take.

use crate::base::limits;
use crate::base::problem::Result;

/// Bounds the steps that do not follow the size of the file.
#[derive(Default)]
pub struct Work(usize);

impl Work {
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.0 += steps;
        if self.0 > limits::WALLCLOCK_STEPS {
            return Err(limits::exceeded(
                "the work of rebuilding the tree",
                limits::WALLCLOCK_STEPS,
                "steps",
            )
            .remedy("Open the tree as its tool printed it, with its blanks, and not inverted."));
        }
        Ok(())
    }
}
