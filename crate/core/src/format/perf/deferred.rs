//! `--call-graph fp,defer`: a sample has only the kernel's part of its stack and a cookie. The program's part
//! follows with the same cookie, once the thread returns from the kernel.

use std::collections::BTreeMap;

use crate::base::problem::{Problem, plural};
use crate::profile::Builder;

/// One system call can outlast any number of samples, and memory must not follow that.
const MOST_WAITING_FRAMES: usize = 1 << 23;
/// What a sample takes besides its frames, as a number of frames.
const SAMPLE_FRAMES: usize = 16;

/// The samples that wait for the program's part of their stacks. `T` is what a reader keeps of one.
pub struct Deferred<T> {
    /// The samples of each cookie, and their size in frames.
    by_cookie: BTreeMap<u64, (Vec<T>, usize)>,
    frames: usize,
    abandoned: usize,
}

impl<T> Default for Deferred<T> {
    fn default() -> Self {
        Self {
            by_cookie: BTreeMap::new(),
            frames: 0,
            abandoned: 0,
        }
    }
}

impl<T> Deferred<T> {
    /// Keeps `sample`, which has so many `frames`, until `cookie` comes. If too many wait, gives them all back, to
    /// be added as they are.
    pub fn hold(&mut self, cookie: u64, sample: T, frames: usize) -> Vec<T> {
        let (samples, size) = self.by_cookie.entry(cookie).or_default();
        samples.push(sample);
        *size += SAMPLE_FRAMES + frames;
        self.frames += SAMPLE_FRAMES + frames;
        if self.frames > MOST_WAITING_FRAMES {
            return self.abandon();
        }
        Vec::new()
    }

    /// The samples that waited for `cookie`.
    pub fn take(&mut self, cookie: u64) -> Vec<T> {
        let (samples, size) = self.by_cookie.remove(&cookie).unwrap_or_default();
        self.frames -= size;
        samples
    }

    /// The samples that still wait, which are to be added as they are.
    pub fn abandon(&mut self) -> Vec<T> {
        let waiting = std::mem::take(&mut self.by_cookie).into_values();
        let samples: Vec<_> = waiting.flat_map(|(samples, _)| samples).collect();
        self.frames = 0;
        self.abandoned += samples.len();
        samples
    }

    /// Gives a notice if some samples waited in vain.
    pub fn report(&self, builder: &mut Builder) {
        if self.abandoned > 0 {
            let what = format!(
                "the program's frames are missing from {}: the deferred part of the call chain never came",
                plural(self.abandoned, "stack")
            );
            builder
                .notice(Problem::new(what).remedy("To have them, record without \"defer\" in --call-graph."));
        }
    }
}
