//! Gathers frames into stacks, and keeps account of the lines and counts that belong to none.

use hashbrown::HashMap;

use super::frame_text::FrameText;
use crate::base::encoding::decode;
use crate::base::limits::check_depth;
use crate::base::problem::{Place, Problem, Result};
use crate::format::no_samples;
use crate::input::{Line, Skipped};
use crate::profile::{Builder, ContextId, Frame, FrameId, Function, Metric, ModuleId, Profile, SampleId};

/// A frame whose stack has not ended yet. It enters the profile only with a count, since the lines may turn
/// out to be other text.
struct Pending {
    /// The name, the module and the file, one after another.
    text: Box<[u8]>,
    name_length: usize,
    module_length: usize,
    line: u32,
    inlined: bool,
}

impl Pending {
    fn of(frame: FrameText) -> Self {
        Self {
            text: [frame.name, frame.module, frame.file].concat().into(),
            name_length: frame.name.len(),
            module_length: frame.module.len(),
            line: frame.line,
            inlined: frame.inlined,
        }
    }
}

/// The stack that is being read, and the profile that it goes into.
pub struct Listing {
    /// The profile so far.
    pub builder: Builder,
    /// The frames of this stack so far, innermost first.
    frames: Vec<Pending>,
    /// The number of the line with the first of `frames`.
    first_line: u64,
    modules: HashMap<Vec<u8>, ModuleId>,
    understood: u64,
    skipped: Skipped,
    /// How many stacks had no count, and the line on which the first begins.
    uncounted: Option<(u64, u64)>,
    /// The sum of the counts that had no frames.
    frameless: i128,
}

impl Listing {
    /// Begins a profile with these metrics.
    pub fn new(metrics: impl IntoIterator<Item = Metric>) -> Result<Self> {
        Ok(Self {
            builder: Builder::with_metrics(metrics)?,
            frames: Vec::new(),
            first_line: 0,
            modules: HashMap::new(),
            understood: 0,
            skipped: Skipped::default(),
            uncounted: None,
            frameless: 0,
        })
    }

    /// This listing, after a preamble whose lines were `skipped`.
    pub fn after(self, skipped: Skipped) -> Self {
        Self { skipped, ..self }
    }

    /// How many frames the present stack has so far.
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Adds the caller of the frames so far, which `line` gives.
    pub fn push(&mut self, line: &Line, frame: FrameText) -> Result<()> {
        check_depth(self.frames.len() + 1)?;
        if self.frames.is_empty() {
            self.first_line = line.number;
        }
        self.frames.push(Pending::of(frame));
        self.understood += 1;
        Ok(())
    }

    /// Gives the present stack the frame `(no stack)` if it has none, so that it counts.
    pub fn name_if_empty(&mut self) {
        if self.frames.is_empty() {
            self.frames.push(Pending::of(FrameText::named(b"(no stack)")));
        }
    }

    /// Makes the first `count` frames of the present stack the callers of the others.
    pub fn move_outward(&mut self, count: usize) {
        self.frames.rotate_left(count);
    }

    /// Ends the present stack, and gives it `costs`, each with the index of its metric. A stack with no frames
    /// is left out.
    pub fn end(&mut self, context: ContextId, costs: &[(usize, i128)]) -> Result<()> {
        self.end_as_sample(context, costs).map(drop)
    }

    /// Does the same, and gives the sample that got the costs.
    pub fn end_as_sample(&mut self, context: ContextId, costs: &[(usize, i128)]) -> Result<Option<SampleId>> {
        self.understood += 1;
        let mut stack = None;
        while let Some(pending) = self.frames.pop() {
            let frame = self.frame(&pending);
            stack = Some(self.builder.push(stack, frame));
        }
        let Some(stack) = stack else {
            let count = costs.first().map_or(0, |&(_, count)| count);
            self.frameless = self.frameless.saturating_add(count);
            return Ok(None);
        };
        let sample = self.builder.sample(stack, context);
        for &(metric, cost) in costs {
            let cost = cost.try_into().map_err(|_| Problem::overflow())?;
            self.builder.add_cost(sample, metric, cost)?;
        }
        Ok(Some(sample))
    }

    /// Drops the frames so far, for which no count has come.
    pub fn abandon(&mut self) {
        if !self.frames.is_empty() {
            self.frames.clear();
            self.uncounted.get_or_insert((0, self.first_line)).0 += 1;
        }
    }

    /// Counts `line` as not understood.
    pub fn skip(&mut self, line: &Line) {
        self.skipped.add(line);
    }

    /// The profile, with a notice for all that was left out. It is refused if `tool` gave no stack.
    pub fn finish(self, tool: &str) -> Result<Profile> {
        if self.builder.profile.samples.is_empty() {
            self.skipped
                .refuse_if_most(self.understood, &format!("stacks from {tool}"))?;
            return Err(no_samples());
        }
        self.finish_even_if_empty()
    }

    /// The same, for a profile whose header shows that it is whole although it may have no stack.
    pub fn finish_even_if_empty(mut self) -> Result<Profile> {
        self.abandon();
        if let Some((stacks, line)) = self.uncounted {
            let what = match stacks {
                1 => "the stack that begins here has no count, and was left out".into(),
                _ => {
                    format!("{stacks} stacks have no count and were left out, of which the first begins here")
                }
            };
            let notice = Problem::new(what).at(Place::Line(line));
            self.builder
                .notice(notice.remedy("If the file is truncated, copy all of it again."));
        }
        if self.frameless != 0 {
            let what = format!(
                "empty stacks are in no total; their counts add up to {}",
                self.frameless
            );
            self.builder.notice(Problem::new(what));
        }
        self.skipped.report(self.understood, &mut self.builder);
        self.builder.finish()
    }

    fn frame(&mut self, pending: &Pending) -> FrameId {
        let (name, rest) = pending.text.split_at(pending.name_length);
        let (module, file) = rest.split_at(pending.module_length);
        let builder = &mut self.builder;
        let module = (!module.is_empty()).then(|| {
            let new = || builder.module(&decode(module), "");
            *self.modules.entry_ref(module).or_insert_with(new)
        });
        let name = builder.text(name);
        let file = builder.text(file);
        let function = builder.function(Function {
            file,
            module,
            ..Function::named(name)
        });
        builder.frame(Frame {
            file,
            line: pending.line,
            inlined: pending.inlined,
            ..Frame::of(function)
        })
    }
}
