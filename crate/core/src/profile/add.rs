//! Moving one profile's content into another: the step under adding, subtracting, resolving,
//! filtering and renaming.

use super::{
    Breakdown, Builder, Call, Certainty, Column, ContextId, Frame, FrameId, Function, FunctionId, Location,
    LocationId, Metric, ModuleId, Profile, SampleId, StackId, StringId, Totals, Weights,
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
struct MetricSource {
    /// The metric's index in the profile that is copied.
    index: usize,
    /// What each cost is multiplied by: the ratio of the units, which is negative when subtracting.
    factor: i64,
}

impl MetricSource {
    fn unscaled(index: usize) -> Self {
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

    fn scaled(from: &'a Profile, into: &'a mut Builder, metrics: Vec<MetricSource>) -> Self {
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

/// A running sum of profiles, by metric name. It takes no more memory than its result.
pub struct Sum {
    builder: Builder,
    terms: usize,
    subtracted: bool,
    /// Every term has counts to share its costs by. A difference that was saved has none.
    has_all_counts: bool,
}

impl Sum {
    /// An empty sum that takes its header and metrics from `first`, which is still to be added.
    pub fn like(first: &Profile) -> Result<Self> {
        let mut builder = Builder::like(first)?;
        builder.profile.notices.clear();
        Ok(Self {
            builder,
            terms: 0,
            subtracted: false,
            has_all_counts: true,
        })
    }

    /// The metrics that every term so far has, in the order of the first term.
    pub fn metrics(&self) -> &[Metric] {
        &self.builder.profile.metrics
    }

    /// Adds the costs of `profile`. A metric that only one side has is left out, with a notice.
    pub fn add(&mut self, profile: &Profile) -> Result<()> {
        self.include(profile, 1)
    }

    /// Subtracts the costs of `profile`, matching metrics as [`Self::add`] does.
    pub fn subtract(&mut self, profile: &Profile) -> Result<()> {
        self.subtracted = true;
        self.include(profile, -1)
    }

    /// The sum as a profile. A difference has no branch trace and no counts of calls, and its noise is
    /// unknown unless it is exact.
    pub fn finish(mut self) -> Result<Profile> {
        if self.subtracted {
            let profile = &mut self.builder.profile;
            profile.trace = Default::default();
            profile.call_counts.values_mut().fill(0);
            for metric in profile
                .metrics
                .iter_mut()
                .filter(|metric| metric.certainty != Certainty::Exact)
            {
                metric.certainty = Certainty::Unknown;
            }
        } else if self.has_all_counts {
            // Runs are added before they are shared out, as `gprof -s` does.
            self.builder.share_by_counts()?;
        }
        self.builder.finish()
    }

    fn include(&mut self, profile: &Profile, sign: i64) -> Result<()> {
        let sum = &self.builder.profile;
        if (sum.is_call_graph() && profile.has_stacks()) || (profile.is_call_graph() && sum.has_stacks()) {
            return Err(Problem::new("a call graph cannot be added to stacks")
                .remedy("Convert the profile that has stacks to the callgrind format first."));
        }
        self.keep_common_metrics(profile)?;
        let mut metrics = Vec::new();
        for index in 0..self.metrics().len() {
            let theirs = counterpart(&self.metrics()[index], profile).expect("only common metrics are left");
            let other = &profile.metrics[theirs];
            self.builder.refine_for(index, other)?;
            if profile.variances.are_known(theirs) {
                self.state_variances(index);
            }
            let ours = &mut self.builder.profile.metrics[index];
            if self.terms > 0 {
                ours.certainty = ours.certainty.plus(other.certainty);
            }
            if ours.totals != other.totals {
                let is_estimate = ours.totals == Totals::Shared || other.totals == Totals::Shared;
                ours.totals = if is_estimate {
                    Totals::Shared
                } else {
                    Totals::Measured
                };
                self.has_all_counts = false;
            }
            let factor = sign * other.factor_to(ours).ok_or_else(Problem::overflow)?;
            metrics.push(MetricSource {
                index: theirs,
                factor,
            });
        }
        if self.terms > 0 {
            let ours = &mut self.builder.profile.header;
            let theirs = &profile.header;
            ours.lost_samples = ours.lost_samples.saturating_add(theirs.lost_samples);
            ours.quality.add(&theirs.quality);
            if ours.kernel_anchor != theirs.kernel_anchor {
                ours.kernel_anchor = None;
            }
            ours.period_nanoseconds = ours
                .period_nanoseconds
                .filter(|&ours| profile.is_sampled_every(ours));
            ours.duration_nanoseconds = ours
                .duration_nanoseconds
                .zip(theirs.duration_nanoseconds)
                .map(|(a, b)| a.saturating_add(b));
        }
        self.terms += 1;
        self.has_all_counts &= !profile.call_counts.values().contains(&0);
        ProfileCopier::scaled(profile, &mut self.builder, metrics).all()
    }

    /// Gives variances to the costs so far in `metric`, if they have none, before a term brings its own.
    fn state_variances(&mut self, metric: usize) {
        let sum = &self.builder.profile;
        let Some(weights) = Weights::of(sum, metric).filter(|_| !sum.variances.are_known(metric)) else {
            return;
        };
        let variances: Column<SampleId, _> = sum.samples.ids().map(|it| weights.variance(it)).collect();
        for (sample, &variance) in variances.iter() {
            self.builder.add_variance(sample, metric, variance);
        }
    }

    /// A metric that only some terms have would be a sum of some of them, so it is left out.
    fn keep_common_metrics(&mut self, profile: &Profile) -> Result<()> {
        let sum = &self.builder.profile;
        let common: Vec<_> = (0..sum.metrics.len())
            .filter(|&index| counterpart(&sum.metrics[index], profile).is_some())
            .collect();
        if common.is_empty() {
            let ours = names(sum.metrics.iter(), profile);
            let theirs = names(profile.metrics.iter(), sum);
            return Err(Problem::new(format!(
                "its events ({theirs}) are not those of the files before it ({ours})"
            ))
            .remedy("Add up only profiles that measure the same thing."));
        }
        let ours = sum
            .metrics
            .iter()
            .filter(|metric| counterpart(metric, profile).is_none());
        let theirs = profile
            .metrics
            .iter()
            .filter(|metric| counterpart(metric, sum).is_none());
        let lost = [names(ours, profile), names(theirs, sum)].join(" ");
        let lost = lost.trim();
        if common.len() < sum.metrics.len() {
            let mut narrow = Builder::with_metrics(common.iter().map(|&index| sum.metrics[index].clone()))?;
            narrow.profile.header = sum.header.clone();
            narrow.profile.notices = sum.notices.clone();
            narrow.profile.default_metric = common.iter().position(|&i| i == sum.default_metric).unwrap_or(0);
            let sources = common.iter().copied().map(MetricSource::unscaled).collect();
            ProfileCopier::scaled(sum, &mut narrow, sources).all()?;
            self.builder = narrow;
        }
        if !lost.is_empty() {
            self.builder.notice(Problem::new(format!(
                "left out, because not every file has them: {lost}"
            )));
        }
        Ok(())
    }
}

/// The index of the metric of `profile` that measures what `metric` does.
pub fn counterpart(metric: &Metric, profile: &Profile) -> Option<usize> {
    counterpart_among(metric, &profile.metrics)
}

/// The index of the one of `metrics` that measures what `metric` does.
pub fn counterpart_among(metric: &Metric, metrics: &[Metric]) -> Option<usize> {
    let same = |other: &Metric| other.name == metric.name && other.has_unit_like(metric);
    // A format that holds only integers gets `seconds` as nanoseconds of `time`.
    let is_plain_time = |it: &Metric| matches!(&*it.name, "seconds" | "time") && it.unit.ends_with("seconds");
    let same_clock = |other: &Metric| {
        (metric.is_cpu_time() && other.is_cpu_time()) || (is_plain_time(metric) && is_plain_time(other))
    };
    (metrics.iter().position(same)).or_else(|| metrics.iter().position(same_clock))
}

/// The names of `metrics`, for a message that speaks of the metrics of `other` too.
fn names<'a>(metrics: impl Iterator<Item = &'a Metric>, other: &Profile) -> String {
    metrics
        .map(|metric| metric.name_beside(&other.metrics))
        .collect::<Vec<_>>()
        .join(" ")
}
