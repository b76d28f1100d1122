//! Moving one profile's content into another: the step under adding, subtracting, resolving,
//! filtering and renaming.

use super::{
    Breakdown, Builder, Call, Column, ContextId, Frame, FrameId, Function, FunctionId, Location, LocationId,
    ModuleId, Profile, SampleId, StackId, StringId, Totals, Weights,
};
use crate::base::problem::{Problem, Result};

/// Copies parts of `from` into a builder on demand, each once.
///
/// A pass that changes something calls the `replace_` methods first, or makes its own stacks and
/// hands them to [`Self::samples`]; all else is copied as it is.
pub struct ProfileCopier<'a> {
    /// The profile that is copied. Every id called `old` is one of its ids.
    pub from: &'a Profile,
    /// The builder that receives the copies. A pass may add rows of its own to it.
    pub into: &'a mut Builder,
    /// Where each metric of the builder takes its costs from.
    metrics: Vec<MetricSource>,
    /// The builder's metrics that get variances, each with the weights that those come from.
    weights: Vec<(usize, Weights<'a>)>,
    /// A sum has no times, since each of its terms has a clock of its own.
    keeps_times: bool,
    strings: Column<StringId, Option<StringId>>,
    modules: Column<ModuleId, Option<ModuleId>>,
    functions: Column<FunctionId, Option<FunctionId>>,
    frames: Column<FrameId, Option<FrameId>>,
    contexts: Column<ContextId, Option<ContextId>>,
}

/// Where a metric of the builder takes its costs from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MetricSource {
    /// The metric's index in the profile that is copied.
    pub(super) index: usize,
    /// What each cost is multiplied by: the ratio of the units, which is negative when subtracting.
    pub(super) factor: i64,
}

impl MetricSource {
    pub(super) fn unscaled(index: usize) -> Self {
        Self { index, factor: 1 }
    }
}

impl Builder {
    /// An empty profile with the header, metrics and notices of `profile`.
    pub fn like(profile: &Profile) -> Result<Self> {
        let mut builder = Self::with_metrics(profile.metrics.iter().cloned())?;
        builder.profile.header = profile.header.clone();
        builder.profile.default_metric = profile.default_metric;
        builder.profile.notices = profile.notices.clone();
        Ok(builder)
    }
}

impl<'a> ProfileCopier<'a> {
    /// A copier that has copied nothing yet. `into` must have the metrics of `from`, as [`Builder::like`]
    /// gives them.
    pub fn new(from: &'a Profile, into: &'a mut Builder) -> Self {
        let metrics = (0..from.metrics.len()).map(MetricSource::unscaled).collect();
        Self {
            keeps_times: true,
            ..Self::scaled(from, into, metrics)
        }
    }

    pub(super) fn scaled(from: &'a Profile, into: &'a mut Builder, metrics: Vec<MetricSource>) -> Self {
        // A sum may have variances from other terms, and must then have them for all of its costs.
        let needs_variances = |&(metric, source): &(usize, &MetricSource)| {
            from.variances.are_known(source.index) || into.profile.variances.are_known(metric)
        };
        let weights = (metrics.iter().enumerate().filter(needs_variances))
            .filter_map(|(metric, source)| Some((metric, Weights::of(from, source.index)?)))
            .collect();
        Self {
            metrics,
            weights,
            keeps_times: false,
            strings: Column::filled(None, from.strings.ids().len()),
            modules: Column::filled(None, from.modules.len()),
            functions: Column::filled(None, from.functions.len()),
            frames: Column::filled(None, from.frames.len()),
            contexts: Column::filled(None, from.contexts.len()),
            from,
            into,
        }
    }

    /// Makes whatever is copied later refer to the module `new` in place of `old`.
    pub fn replace_module(&mut self, old: ModuleId, new: ModuleId) {
        self.modules[old] = Some(new);
    }

    /// Makes whatever is copied later refer to the function `new` in place of `old`.
    pub fn replace_function(&mut self, old: FunctionId, new: FunctionId) {
        self.functions[old] = Some(new);
    }

    /// Makes whatever is copied later refer to the frame `new` in place of `old`.
    pub fn replace_frame(&mut self, old: FrameId, new: FrameId) {
        self.frames[old] = Some(new);
    }

    /// Makes whatever is copied later refer to the context `new` in place of `old`.
    pub fn replace_context(&mut self, old: ContextId, new: ContextId) {
        self.contexts[old] = Some(new);
    }

    /// The builder's id for the string `old`, which is copied on first use.
    pub fn string(&mut self, old: StringId) -> StringId {
        *self.strings[old].get_or_insert_with(|| self.into.string(&self.from.strings[old]))
    }

    /// The builder's id for the module `old`, which is copied on first use unless it was replaced.
    pub fn module(&mut self, old: ModuleId) -> ModuleId {
        *self.modules[old].get_or_insert_with(|| {
            let module = &self.from.modules[old];
            let new = self.into.module(&module.path, &module.build_id);
            self.into.profile.modules[new] = module.clone();
            new
        })
    }

    /// The builder's id for the function `old`, which is copied on first use unless it was replaced.
    pub fn function(&mut self, old: FunctionId) -> FunctionId {
        if let Some(new) = self.functions[old] {
            return new;
        }
        let function = self.from.functions[old];
        let function = Function {
            name: self.string(function.name),
            linkage_name: self.string(function.linkage_name),
            type_arguments: self.string(function.type_arguments),
            file: self.string(function.file),
            module: function.module.map(|module| self.module(module)),
            ..function
        };
        *self.functions[old].insert(self.into.function(function))
    }

    /// The builder's id for the frame `old`, which is copied on first use unless it was replaced.
    #[inline]
    pub fn frame(&mut self, old: FrameId) -> FrameId {
        if let Some(new) = self.frames[old] {
            return new;
        }
        let frame = self.from.frames[old];
        let frame = Frame {
            function: self.function(frame.function),
            file: self.string(frame.file),
            ..frame
        };
        *self.frames[old].insert(self.into.frame(frame))
    }

    /// The builder's id for the context `old`, which is copied on first use unless it was replaced.
    pub fn context(&mut self, old: ContextId) -> ContextId {
        if let Some(new) = self.contexts[old] {
            return new;
        }
        let context = &self.from.contexts[old];
        let thread = self.string(context.thread);
        let labels = context
            .labels
            .iter()
            .map(|&(key, value)| (self.string(key), self.string(value)))
            .collect();
        *self.contexts[old].insert(self.into.context(thread, labels))
    }

    /// The builder's id for a location of the branch trace, whose module and frame are copied too.
    pub fn location(&mut self, old: Location) -> LocationId {
        let place = old.place.map(|(module, address)| (self.module(module), address));
        let frame = old.frame.map(|frame| self.frame(frame));
        self.into.location(Location { place, frame, ..old })
    }

    /// Copies the branch trace whole.
    fn trace(&mut self) -> Result<()> {
        let trace = &self.from.trace;
        let locations = trace.locations.map(|&location| self.location(location));
        for (branch, counts) in trace.branches.iter() {
            self.into.add_branch(branch.map(|old| locations[old]), counts)?;
        }
        for (range, counts) in trace.ranges.iter() {
            self.into.add_range(range.map(|old| locations[old]), counts)?;
        }
        Ok(())
    }

    /// Copies everything that has not been replaced.
    pub fn all(mut self) -> Result<()> {
        let mut stacks = Column::<StackId, StackId>::default();
        for node in self.from.stacks.values() {
            let frame = self.frame(node.item);
            stacks.push(self.into.push(node.parent.map(|parent| stacks[parent]), frame));
        }
        let from = self.from;
        self.samples(|sample| Some(stacks[from.samples[sample].stack]))?;
        self.calls(|_| true)
    }

    /// Adds each sample to the stack that `new_stack` gives for it, or leaves it out. A branch trace
    /// comes along whole.
    pub fn samples(&mut self, mut new_stack: impl FnMut(SampleId) -> Option<StackId>) -> Result<()> {
        let from = self.from;
        let mut costs = Vec::new();
        let unchanged = self
            .metrics
            .iter()
            .copied()
            .eq((0..from.metrics.len()).map(MetricSource::unscaled));
        let keeps_times = self.keeps_times && from.timeline.bounds().is_some();
        let mut copies = Column::filled(None, if keeps_times { from.samples.len() } else { 0 });
        for (old, sample) in from.samples.iter() {
            let Some(stack) = new_stack(old) else { continue };
            let context = self.context(sample.context);
            scale(&self.metrics, |metric| from.costs.get(old, metric), &mut costs)?;
            let new = self.into.add_sample(stack, context, &costs)?;
            for (metric, weights) in &self.weights {
                let factor = self.metrics[*metric].factor as f64;
                self.into
                    .add_variance(new, *metric, weights.variance(old) * factor * factor);
            }
            if keeps_times {
                copies[old] = Some(new);
            }
            match from.breakdown(old) {
                Some(breakdown) if unchanged => self.into.add_breakdown(new, breakdown)?,
                Some(breakdown) => {
                    let mut scaled = Breakdown::default();
                    breakdown.for_each(from.metrics.len(), |position, row| {
                        scale(&self.metrics, |metric| row[metric], &mut costs)?;
                        scaled.push(position, &costs);
                        Ok(())
                    })?;
                    self.into.add_breakdown(new, &scaled)?;
                }
                None => {}
            }
        }
        if keeps_times {
            self.into
                .profile
                .timeline
                .append(&from.timeline, |old| copies[old]);
        }
        self.trace()
    }

    /// Adds the call edges that `keep` accepts.
    pub fn calls(&mut self, keep: impl Fn(&Call) -> bool) -> Result<()> {
        let from = self.from;
        let mut costs = Vec::new();
        // Counts of calls are unsigned, so a difference has none.
        let subtracting = self.metrics.iter().any(|source| source.factor < 0);
        for (old, call) in from.calls.iter().filter(|(_, call)| keep(call)) {
            let new = Call {
                site: self.frame(call.site),
                callee: self.function(call.callee),
                context: self.context(call.context),
            };
            scale(
                &self.metrics,
                |metric| from.call_costs.get(old, metric),
                &mut costs,
            )?;
            self.into
                .add_call(new, if subtracting { 0 } else { from.call_counts[old] }, &costs)?;
        }
        self.stated_totals()
    }

    /// Adds the stated totals of the functions that have been copied.
    fn stated_totals(&mut self) -> Result<()> {
        let metrics = &self.into.profile.metrics;
        let Some(metric) = metrics.iter().position(|metric| metric.totals == Totals::Stated) else {
            return Ok(());
        };
        let factor = self.metrics[metric].factor;
        for (old, total) in self.from.stated_totals.iter() {
            if let Some(new) = self.functions[old] {
                self.into
                    .add_stated_total(new, total.checked_mul(factor).ok_or_else(Problem::overflow)?)?;
            }
        }
        Ok(())
    }
}

fn scale(metrics: &[MetricSource], cost: impl Fn(usize) -> i64, scaled: &mut Vec<i64>) -> Result<()> {
    scaled.clear();
    for source in metrics {
        scaled.push(
            cost(source.index)
                .checked_mul(source.factor)
                .ok_or_else(Problem::overflow)?,
        );
    }
    Ok(())
}
