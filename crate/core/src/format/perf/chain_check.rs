//! Tells the call chains that broke off for want of frame pointers, and those that were cut at a limit.

use crate::base::path::base_name;
use crate::profile::Quality;

/// Where the kernel and `perf script` stop unless they are told otherwise.
const DEFAULT_DEPTH: u32 = 127;
const RAISE_DEFAULT: &str =
    "To raise it, set kernel.perf_event_max_stack with sysctl, and give perf script --max-stack.";
/// Junk that is taken for a frame pointer seldom leads to more return addresses than this.
const LUCKY_CALLERS: usize = 1;

/// The most frames that an event is known to record.
#[derive(Clone, Copy)]
pub struct Limit {
    pub frames: u32,
    /// How to raise the limit.
    pub remedy: &'static str,
}

/// What one call chain looks like.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// The number of frames that count toward the limit.
    pub depth: usize,
    /// The event's own limit, if it has one.
    pub limit: Option<Limit>,
    /// Whether [`is_broken`] holds for the program's part.
    pub is_broken: bool,
}

/// Counts the chains of a recording by what is wrong with them.
#[derive(Default)]
pub struct ChainCheck {
    quality: Quality,
    at_default_depth: u64,
    /// Some chain is deeper than the default limit, which must have been raised.
    has_deeper: bool,
}

impl ChainCheck {
    /// Counts `samples` samples that have a chain of this shape.
    #[inline]
    pub fn count(&mut self, shape: Shape, samples: u64) {
        self.quality.samples += samples;
        match shape.limit {
            Some(Limit { frames, remedy }) if shape.depth >= frames as usize => {
                return self.quality.add_cut_stacks(samples, frames, remedy);
            }
            None if shape.depth == DEFAULT_DEPTH as usize => self.at_default_depth += samples,
            None => self.has_deeper |= shape.depth > DEFAULT_DEPTH as usize,
            Some(_) => {}
        }
        if shape.is_broken {
            self.quality.broken_stacks += samples;
        }
    }

    pub fn has_deeper(&self) -> bool {
        self.has_deeper
    }

    pub fn finish(mut self) -> Quality {
        if !self.has_deeper {
            self.quality
                .add_cut_stacks(self.at_default_depth, DEFAULT_DEPTH, RAISE_DEFAULT);
        }
        self.quality
    }
}

/// Whether a walk by frame pointers went astray. `modules` has the path of the module of each of the program's
/// frames, leaf first, and `None` for an address at which there is no code.
///
/// A walk that finds no caller at all is broken. So is one that soon meets an address with no code, unless it
/// has reached the C library: sound stacks end there, and often in junk.
#[inline]
pub fn is_broken<'a>(mut modules: impl Iterator<Item = Option<&'a str>>) -> bool {
    // Without the leaf's mapping, the callers' are likely to be missing too.
    if modules.next().flatten().is_none() {
        return false;
    }
    let Some(mut outermost) = modules.next().flatten() else {
        return true;
    };
    for caller in modules.take(LUCKY_CALLERS) {
        match caller {
            Some(module) => outermost = module,
            None => return !starts_threads(outermost),
        }
    }
    false
}

fn starts_threads(module: &str) -> bool {
    let name = base_name(module);
    ["libc.", "libc-", "libpthread", "ld-"]
        .iter()
        .any(|start| name.starts_with(start))
}
