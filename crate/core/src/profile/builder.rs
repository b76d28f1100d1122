//! Makes a profile. Equal things get one id, and samples with one key are added as they arrive, so
//! memory follows what is distinct and not the size of the file.

use hashbrown::HashMap;

use super::branches::SpanId;
use super::column::retain_marked;
use super::{
    Address, Bounds, Breakdown, Call, CallId, Column, Context, ContextId, Counts, Frame, FrameId, Function,
    FunctionId, Id, Location, LocationId, Lookup, Metric, Module, ModuleId, Profile, Sample, SampleId, Span,
    StackId, StringId, StringLookup, Totals, VirtualAddress,
};
use crate::base::limits;
use crate::base::path::base_name;
use crate::base::problem::{Problem, Result};

/// A profile under construction, with the lookups that give equal rows one id.
pub struct Builder {
    /// The profile so far. It is open for reading, and for setting the header, notices and what describes a
    /// metric or module, and for saying in the timeline when a cost was recorded. Other rows are added through the
    /// methods only.
    pub profile: Profile,
    strings: StringLookup,
    modules: HashMap<(String, String), ModuleId>,
    functions: Lookup<FunctionId>,
    frames: Lookup<FrameId>,
    named_frames: Column<StringId, Option<FrameId>>,
    address_frames: HashMap<(Option<ModuleId>, Address), FrameId>,
    stacks: Lookup<StackId>,
    contexts: Lookup<ContextId>,
    /// Most stacks have one sample, which is found here without hashing.
    first_sample: Column<StackId, Option<SampleId>>,
    samples: Lookup<SampleId>,
    calls: Lookup<CallId>,
    trace: BranchTraceLookup,
    met_foreign_bytes: bool,
}

#[derive(Default)]
struct BranchTraceLookup {
    locations: Lookup<LocationId>,
    branches: Lookup<SpanId>,
    ranges: Lookup<SpanId>,
}

impl Default for Builder {
    fn default() -> Self {
        let mut builder = Self {
            profile: Profile::default(),
            strings: StringLookup::default(),
            modules: HashMap::new(),
            functions: Lookup::default(),
            frames: Lookup::default(),
            named_frames: Column::default(),
            address_frames: HashMap::new(),
            stacks: Lookup::default(),
            contexts: Lookup::default(),
            first_sample: Column::default(),
            samples: Lookup::default(),
            calls: Lookup::default(),
            trace: BranchTraceLookup::default(),
            met_foreign_bytes: false,
        };
        builder.context(StringId::EMPTY, Vec::new());
        builder
    }
}

impl Builder {
    /// An empty profile that has these metrics, in this order.
    pub fn with_metrics(metrics: impl IntoIterator<Item = Metric>) -> Result<Self> {
        let mut builder = Self::default();
        for metric in metrics {
            builder.add_metric(metric)?;
        }
        Ok(builder)
    }

    /// Goes on with a profile of stacks, after giving some of its threads other labels.
    pub fn resume<'a>(mut profile: Profile, labels: impl Iterator<Item = (ContextId, &'a str)>) -> Self {
        let mut strings = StringLookup::of(&profile.strings);
        for (context, label) in labels {
            profile.contexts[context].thread = strings.intern(&mut profile.strings, label);
        }
        let mut first_sample = Column::<StackId, Option<SampleId>>::default();
        let mut samples = Lookup::default();
        for (id, sample) in profile.samples.iter() {
            if *first_sample.reach(sample.stack).get_or_insert(id) != id {
                samples.insert(&profile.samples, id);
            }
        }
        let key = |(id, module): (_, &Module)| ((module.path.clone(), module.build_id.clone()), id);
        Self {
            strings,
            modules: profile.modules.iter().map(key).collect(),
            functions: Lookup::of(&profile.functions),
            frames: Lookup::of(&profile.frames),
            stacks: Lookup::of_tree(&profile.stacks),
            contexts: Lookup::of(&profile.contexts),
            first_sample,
            samples,
            calls: Lookup::of(&profile.calls),
            profile,
            ..Self::default()
        }
    }

    /// Adds a metric, at any time, and gives its index. Earlier samples cost 0 in it.
    pub fn add_metric(&mut self, metric: Metric) -> Result<usize> {
        let profile = &mut self.profile;
        if profile.metrics.len() == limits::METRICS {
            return Err(limits::exceeded(
                "the list of metrics",
                limits::METRICS,
                "metrics",
            ));
        }
        profile.metrics.push(metric);
        profile.costs.add_metric();
        profile.call_costs.add_metric();
        Ok(profile.metrics.len() - 1)
    }

    /// Keeps only the metrics that `is_kept` marks. It is for a reader of stacks that starts with the few metrics
    /// that its format can have, and learns at the end which of them a file has.
    pub fn retain_metrics(&mut self, is_kept: &[bool]) {
        let profile = &mut self.profile;
        retain_marked(&mut profile.metrics, is_kept);
        profile.costs.retain_metrics(is_kept);
        profile.call_costs.retain_metrics(is_kept);
        profile.variances.retain_metrics(is_kept);
        profile.timeline.retain_metrics(is_kept);
    }

    /// Gives `metric` at least `decimals` decimals, scaling the costs so far.
    pub fn refine(&mut self, metric: usize, decimals: u8) -> Result<()> {
        let Some(more @ 1..) = decimals.checked_sub(self.profile.metrics[metric].decimals) else {
            return Ok(());
        };
        self.profile.metrics[metric].decimals = decimals;
        self.multiply(metric, 10i64.pow(more.into()))
    }

    /// Gives `metric` the unit and the decimals that hold the costs of `other` too, scaling the costs so far.
    pub fn refine_for(&mut self, metric: usize, other: &Metric) -> Result<()> {
        let coarse = &self.profile.metrics[metric];
        let fine = coarse.fine_enough_for([other]);
        let factor = coarse.factor_to(&fine).ok_or_else(Problem::overflow)?;
        self.profile.metrics[metric] = fine;
        if factor == 1 {
            Ok(())
        } else {
            self.multiply(metric, factor)
        }
    }

    fn multiply(&mut self, metric: usize, factor: i64) -> Result<()> {
        let profile = &mut self.profile;
        for breakdown in profile.breakdowns.values_mut() {
            let mut scaled = Breakdown::default();
            breakdown.for_each(profile.metrics.len(), |position, costs| {
                let mut costs = costs.to_vec();
                costs[metric] = costs[metric].checked_mul(factor).ok_or_else(Problem::overflow)?;
                scaled.push(position, &costs);
                Ok(())
            })?;
            *breakdown = scaled;
        }
        if profile.metrics[metric].totals == Totals::Stated {
            for total in profile.stated_totals.values_mut() {
                *total = total.checked_mul(factor).ok_or_else(Problem::overflow)?;
            }
        }
        profile.variances.multiply(metric, factor);
        profile.timeline.multiply(metric, factor);
        profile.costs.multiply(metric, factor)?;
        profile.call_costs.multiply(metric, factor)
    }

    /// Adds `notice` to the profile, unless it already has an equal one.
    pub fn notice(&mut self, notice: Problem) {
        if !self.profile.notices.contains(&notice) {
            self.profile.notices.push(notice);
        }
    }

    /// The id of `text`, which is added if it is new.
    pub fn string(&mut self, text: &str) -> StringId {
        self.strings.intern(&mut self.profile.strings, text)
    }

    /// The id of a string from a file. Bytes that are not UTF-8 become escapes, and the profile gets a
    /// notice.
    #[inline]
    pub fn text(&mut self, bytes: &[u8]) -> StringId {
        self.strings
            .find(&self.profile.strings, bytes)
            .unwrap_or_else(|| self.new_text(bytes))
    }

    /// Gives the notice that [`Self::text`] would for `bytes`, for a reader that decodes its own names.
    pub fn check_encoding(&mut self, bytes: &[u8]) {
        self.met_foreign_bytes |= std::str::from_utf8(bytes).is_err();
    }

    fn new_text(&mut self, bytes: &[u8]) -> StringId {
        match std::str::from_utf8(bytes) {
            Ok(text) => self.strings.insert(&mut self.profile.strings, text),
            Err(_) => {
                self.met_foreign_bytes = true;
                self.string(&crate::base::encoding::decode(bytes))
            }
        }
    }

    /// The id of the module with this path and build id, which is added if it is new.
    pub fn module(&mut self, path: &str, build_id: &str) -> ModuleId {
        *self
            .modules
            .entry((path.to_owned(), build_id.to_owned()))
            .or_insert_with_key(|(path, build_id)| {
                let module = Module {
                    path: path.clone(),
                    build_id: build_id.clone(),
                    ..Module::default()
                };
                self.profile.modules.push(module)
            })
    }

    /// The id of `function`, which is added if no equal one is there.
    pub fn function(&mut self, function: Function) -> FunctionId {
        self.functions.intern(&mut self.profile.functions, function)
    }

    /// The id of `frame`, which is added if no equal one is there.
    pub fn frame(&mut self, frame: Frame) -> FrameId {
        self.frames.intern(&mut self.profile.frames, frame)
    }

    /// A frame of which only the function's name is known.
    #[inline]
    pub fn named_frame(&mut self, name: &[u8]) -> FrameId {
        let name = self.text(name);
        if let Some(&Some(frame)) = self.named_frames.get(name) {
            return frame;
        }
        let function = self.function(Function::named(name));
        let frame = self.frame(Frame::of(function));
        *self.named_frames.reach(name) = Some(frame);
        frame
    }

    /// A frame that awaits its binary, named `MODULE+0xOFFSET` or `0xADDRESS` until then.
    #[inline]
    pub fn address_frame(&mut self, module: Option<ModuleId>, address: Address) -> FrameId {
        if let Some(&frame) = self.address_frames.get(&(module, address)) {
            return frame;
        }
        let name = match module.map(|module| base_name(&self.profile.modules[module].path)) {
            Some("") | None => format!("{:#x}", address.number()),
            Some(module) => format!("{module}+{:#x}", address.number()),
        };
        let name = self.string(&name);
        let function = self.function(Function {
            module,
            unresolved: true,
            ..Function::named(name)
        });
        let frame = self.frame(Frame {
            address: Some(address),
            ..Frame::of(function)
        });
        self.address_frames.insert((module, address), frame);
        frame
    }

    /// The stack in which `caller` calls `frame`.
    #[inline]
    pub fn push(&mut self, caller: Option<StackId>, frame: FrameId) -> StackId {
        self.stacks.child(&mut self.profile.stacks, caller, frame)
    }

    /// The stack of `frames`, outermost first; `None` if there are none.
    #[inline]
    pub fn stack(&mut self, frames: impl IntoIterator<Item = FrameId>) -> Option<StackId> {
        frames
            .into_iter()
            .fold(None, |caller, frame| Some(self.push(caller, frame)))
    }

    /// The id of the context with this thread and these labels, whose order does not matter.
    pub fn context(&mut self, thread: StringId, mut labels: Vec<(StringId, StringId)>) -> ContextId {
        let strings = &self.profile.strings;
        labels.sort_by_key(|&(key, value)| (&strings[key], &strings[value]));
        self.contexts
            .intern(&mut self.profile.contexts, Context { thread, labels })
    }

    /// The context of a thread with no labels.
    pub fn thread(&mut self, label: &str) -> ContextId {
        let thread = self.string(label);
        self.context(thread, Vec::new())
    }

    /// The sample with this key, which costs nothing until it is given a cost.
    #[inline]
    pub fn sample(&mut self, stack: StackId, context: ContextId) -> SampleId {
        let key = Sample { stack, context };
        let samples = &mut self.profile.samples;
        let sample = match self.first_sample.reach(stack) {
            Some(first) if samples[*first] == key => return *first,
            Some(_) => self.samples.intern(samples, key),
            first @ None => *first.insert(samples.push(key)),
        };
        self.profile.costs.reach(sample);
        sample
    }

    /// Adds `cost` to what `sample` has in the metric with this index.
    #[inline]
    pub fn add_cost(&mut self, sample: SampleId, metric: usize, cost: i64) -> Result<()> {
        self.profile.costs.add(sample, metric, cost)
    }

    /// Adds the `weight` of one recorded sample to the cost of `sample`, in a metric whose weights differ.
    #[inline]
    pub fn add_weight(&mut self, sample: SampleId, metric: usize, weight: i64) -> Result<()> {
        self.add_variance(sample, metric, (weight as f64).powi(2));
        self.add_cost(sample, metric, weight)
    }

    /// Adds to the sampling variance of a cost. A metric has it for all of its costs, or for none.
    #[inline]
    pub fn add_variance(&mut self, sample: SampleId, metric: usize, variance: f64) {
        self.profile.variances.add(sample, metric, variance);
    }

    /// Adds `costs`, in the order of the metrics, to the sample with this key.
    #[inline]
    pub fn add_sample(&mut self, stack: StackId, context: ContextId, costs: &[i64]) -> Result<SampleId> {
        let sample = self.sample(stack, context);
        for (metric, &cost) in costs.iter().enumerate() {
            self.add_cost(sample, metric, cost)?;
        }
        Ok(sample)
    }

    /// Records where in its file a cost lies that the caller also adds to `sample`.
    pub fn add_breakdown(&mut self, sample: SampleId, breakdown: &Breakdown) -> Result<()> {
        self.profile
            .breakdowns
            .reach(sample)
            .append(breakdown, self.profile.metrics.len())
    }

    /// Adds `count` calls to an edge, and their inclusive `costs` in the order of the metrics.
    pub fn add_call(&mut self, call: Call, count: u64, costs: &[i64]) -> Result<()> {
        let profile = &mut self.profile;
        let call = self.calls.intern(&mut profile.calls, call);
        let calls = profile.call_counts.reach(call);
        *calls = calls.checked_add(count).ok_or_else(Problem::overflow)?;
        profile.call_costs.reach(call);
        for (metric, &cost) in costs.iter().enumerate() {
            profile.call_costs.add(call, metric, cost)?;
        }
        Ok(())
    }

    /// Adds `total` to what `function` has in the metric whose totals are stated.
    pub fn add_stated_total(&mut self, function: FunctionId, total: i64) -> Result<()> {
        let sum = self.profile.stated_totals.reach(function);
        *sum = sum.checked_add(total).ok_or_else(Problem::overflow)?;
        Ok(())
    }

    /// The stack of the one frame `name`, for a cost that has no stack of its own.
    pub fn lone_stack(&mut self, name: &str) -> StackId {
        let frame = self.named_frame(name.as_bytes());
        self.push(None, frame)
    }

    /// The id of `location` in the branch trace, to which it is added if it is new.
    pub fn location(&mut self, location: Location) -> LocationId {
        self.trace
            .locations
            .intern(&mut self.profile.trace.locations, location)
    }

    /// The frame of the bare address at `location`.
    pub fn frame_at(&mut self, location: LocationId) -> FrameId {
        match self.profile.trace.locations[location] {
            Location {
                place: Some((module, place)),
                ..
            } => self.address_frame(Some(module), place),
            Location { address, .. } => self.address_frame(None, Address::Virtual(VirtualAddress(address))),
        }
    }

    /// Adds `counts` to a taken branch of the trace.
    #[inline]
    pub fn add_branch(&mut self, branch: Span, counts: Counts) -> Result<()> {
        self.profile
            .trace
            .branches
            .add(&mut self.trace.branches, branch, counts)
    }

    /// Adds `counts` to a straight run of the trace.
    #[inline]
    pub fn add_range(&mut self, range: Span, counts: Counts) -> Result<()> {
        self.profile
            .trace
            .ranges
            .add(&mut self.trace.ranges, range, counts)
    }

    /// The finished profile. It is refused if a metric's costs overflow together, or if a name or a stack
    /// is past its limit.
    pub fn finish(mut self) -> Result<Profile> {
        for metric in 0..self.profile.metrics.len() {
            Bounds::default().include_all(self.profile.costs.values(metric), 1)?;
        }
        self.check_limits()?;
        self.profile.timeline.settle();
        self.profile.timeline.shrink();
        if self.met_foreign_bytes {
            let notice =
                Problem::new("some names are not UTF-8, and show their other bytes as escapes such as \\xe9");
            self.notice(notice.remedy("To read them as letters, convert the file to UTF-8 with iconv."));
        }
        Ok(self.profile)
    }

    fn check_limits(&self) -> Result<()> {
        let Profile { strings, stacks, .. } = &self.profile;
        if strings
            .ids()
            .any(|id| strings.bytes(id).len() > limits::NAME_BYTES)
        {
            return Err(limits::exceeded("a name", limits::NAME_BYTES >> 20, "MiB"));
        }
        if stacks.len() > limits::STACK_DEPTH {
            let mut depths = Vec::<u32>::with_capacity(stacks.len());
            for node in stacks.values() {
                depths.push(node.parent.map_or(1, |parent| depths[parent.index()] + 1));
            }
            if depths.iter().any(|&depth| depth as usize > limits::STACK_DEPTH) {
                return Err(limits::exceeded("a stack's depth", limits::STACK_DEPTH, "frames"));
            }
        }
        Ok(())
    }
}
