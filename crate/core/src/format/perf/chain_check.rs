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
    pub outcome: Outcome,
}

/// How the walk through the program's part of a stack went.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Outcome {
    /// Nothing shows that it went astray.
    #[default]
    Sound,
    /// It found the leaf and no more.
    NoCaller,
    /// It soon met an address at which there is no code.
    Junk,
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
            // Junk can lead in a circle, and then any limit is reached.
            _ if shape.outcome == Outcome::Junk => {}
            Some(Limit { frames, remedy }) if shape.depth >= frames as usize => {
                return self.quality.add_cut_stacks(samples, frames, remedy);
            }
            None if shape.depth == DEFAULT_DEPTH as usize => self.at_default_depth += samples,
            None => self.has_deeper |= shape.depth > DEFAULT_DEPTH as usize,
            Some(_) => {}
        }
        if shape.outcome != Outcome::Sound {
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

/// How a walk by frame pointers went. `modules` has the path of the module of each of the program's frames,
/// leaf first, and `None` for an address at which there is no code.
#[inline]
pub fn outcome<'a>(mut modules: impl Iterator<Item = Option<&'a str>>) -> Outcome {
    // Without the leaf's mapping the callers' are likely to be missing too. The loader has no frame pointers,
    // but it runs before the program and so hides none of its callers.
    if modules.next().flatten().is_none_or(is_loader) {
        return Outcome::Sound;
    }
    let mut outermost = match modules.next() {
        None => return Outcome::NoCaller,
        Some(None) => return Outcome::Junk,
        Some(Some(module)) => module,
    };
    for caller in modules.take(LUCKY_CALLERS) {
        match caller {
            Some(module) => outermost = module,
            // Sound stacks end in the C library, and often go on into junk.
            None if starts_threads(outermost) => break,
            None => return Outcome::Junk,
        }
    }
    Outcome::Sound
}

fn is_loader(module: &str) -> bool {
    let name = base_name(module);
    name.starts_with("ld-") && name.contains(".so")
}

fn starts_threads(module: &str) -> bool {
    let name = base_name(module);
    ["libc.", "libc-", "libpthread", "ld-"]
        .iter()
        .any(|start| name.starts_with(start))
}
