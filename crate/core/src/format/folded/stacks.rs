//! Makes stacks of the names on a line.

use crate::base::problem::Result;
use crate::format::placed_frames::placed_frame;
use crate::input::decimal::Decimal;
use crate::profile::{Builder, Column, ContextId, FrameId, Metric, StackId, StringId};

/// The callers on the line before. Most tools sort their lines, so the next one begins much the same,
/// and that part needs neither splitting nor hashing.
#[derive(Default)]
pub struct LastCallers {
    text: Vec<u8>,
    /// For each `;` of `text`, the offset after it and the stack so far.
    stacks: Vec<(usize, Option<StackId>)>,
}

impl LastCallers {
    /// The stack of all but the last of `names`, and that last name.
    pub fn callers_and_leaf<'a>(
        &mut self,
        stacks: &mut Stacks,
        names: &'a [u8],
    ) -> (Option<StackId>, &'a [u8]) {
        const STEP: usize = 16;
        let steps = names
            .as_chunks::<STEP>()
            .0
            .iter()
            .zip(self.text.as_chunks::<STEP>().0);
        let shared = steps.take_while(|(new, old)| new == old).count() * STEP;
        self.stacks
            .truncate(self.stacks.partition_point(|&(end, _)| end <= shared));
        let (mut start, mut stack) = self.stacks.last().copied().unwrap_or_default();
        for end in memchr::memchr_iter(b';', &names[shared..]).map(|end| shared + end) {
            stack = stacks.push(stack, &names[start..end]);
            start = end + 1;
            self.stacks.push((start, stack));
        }
        self.text.truncate(shared);
        self.text.extend_from_slice(&names[shared..]);
        (stack, &names[start..])
    }
}

/// The profile that the stacks go into.
pub struct Stacks {
    /// The profile so far.
    pub builder: Builder,
    /// The frame of each name so far.
    frames: Column<StringId, Option<FrameId>>,
}

impl Stacks {
    /// Begins a profile that counts samples.
    pub fn new() -> Result<Self> {
        Ok(Self {
            builder: Builder::with_metrics([Metric::samples()])?,
            frames: Column::default(),
        })
    }

    #[inline]
    fn push(&mut self, caller: Option<StackId>, name: &[u8]) -> Option<StackId> {
        if name.is_empty() {
            return caller;
        }
        let known = self.frames.reach(self.builder.text(name));
        let frame = *known.get_or_insert_with(|| placed_frame(&mut self.builder, name));
        Some(self.builder.push(caller, frame))
    }

    /// Adds `counts`, in the order of the metrics, to the stack in which `callers` call `leaf`.
    pub fn add(&mut self, callers: Option<StackId>, leaf: &[u8], counts: &[Decimal]) -> Result<()> {
        // An empty stack is idle time.
        let Some(stack) = self.push(callers, leaf) else {
            return Ok(());
        };
        let sample = self.builder.sample(stack, ContextId::NONE);
        counts
            .iter()
            .enumerate()
            .try_for_each(|(metric, count)| count.add_to(&mut self.builder, sample, metric))
    }
}
