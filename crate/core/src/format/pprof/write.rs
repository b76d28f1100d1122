//! Writes each string, function and location just before the first sample that needs it.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use hashbrown::HashMap;
use prost::Message;

use super::messages::{Function, Label, Line, Location, Mapping, Sample, THREAD_LABEL, ValueType, field};
use super::wire::{put_bytes, put_message, put_number};
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::format::Output;
use crate::format::whole::{UnitPlace, WholeMetric, whole_metrics};
use crate::profile::{
    Address, Column, ContextId, Frame, FrameId, Id, Lookup, ModuleId, Profile, SampleId, StackId, StringId,
    Tree, Trim, id,
};

/// Fields are gathered to this size for the compressor.
const BATCH_BYTES: usize = 64 << 10;
/// Each module gets this much of a made-up address space, as pprof expects mappings not to overlap.
const MAPPING_BITS: u32 = 40;

id!(
    /// A frame with those that it is inlined into: what pprof calls a location.
    ChainId
);

/// Writes a gzipped pprof profile with every metric, of which the chosen one is the default.
pub fn write(profile: &Profile, output: &mut Output) -> Result<()> {
    let metrics = whole_metrics(profile, "pprof", UnitPlace::OwnField, &mut output.notices)?;
    let mut writer = Writer::new(profile, &metrics);
    writer.header(output.metric);
    let mut packed = GzEncoder::new(&mut *output.bytes, Compression::default());
    for sample in profile.samples.ids() {
        writer.sample(sample)?;
        if writer.bytes.len() >= BATCH_BYTES {
            packed.write_all(&writer.bytes)?;
            writer.bytes.clear();
        }
    }
    packed.write_all(&writer.bytes)?;
    packed.finish()?;
    output.left_out(
        "pprof",
        &[
            ("calls", profile.is_call_graph()),
            ("instruction addresses", writer.met_instructions),
        ],
    );
    Ok(())
}

struct Writer<'a> {
    profile: &'a Profile,
    metrics: &'a [WholeMetric],
    bytes: Vec<u8>,
    strings: HashMap<&'a str, u64>,
    /// The id of each function written so far, by its message with no id.
    functions: HashMap<Function, u64>,
    mapping_starts: Column<ModuleId, u64>,
    chains: Tree<ChainId, FrameId>,
    /// Each stack's innermost chain, and the stack that calls that chain.
    split_stacks: Column<StackId, (ChainId, Option<StackId>)>,
    /// The id of each chain's location, which is 0 until that is written.
    locations: Column<ChainId, u64>,
    /// The ids of the locations for the lines of a breakdown, which no frame stands for.
    line_locations: HashMap<(ChainId, u32), u64>,
    last_location: u64,
    met_instructions: bool,
}

impl<'a> Writer<'a> {
    fn new(profile: &'a Profile, metrics: &'a [WholeMetric]) -> Self {
        let mut chains = Tree::default();
        let mut lookup = Lookup::default();
        let mut split_stacks = Column::<StackId, (ChainId, Option<StackId>)>::default();
        for node in profile.stacks.values() {
            let frame = &profile.frames[node.item];
            let is_inlined = frame.inlined && !profile.functions[frame.function].unresolved;
            let (outer, caller) = match node
                .parent
                .filter(|_| is_inlined)
                .map(|parent| split_stacks[parent])
            {
                Some((outer, caller)) => (Some(outer), caller),
                None => (None, node.parent),
            };
            split_stacks.push((lookup.child(&mut chains, outer, node.item), caller));
        }
        Self {
            profile,
            metrics,
            bytes: Vec::new(),
            strings: HashMap::new(),
            functions: HashMap::new(),
            mapping_starts: Column::default(),
            locations: Column::filled(0, chains.len()),
            chains,
            split_stacks,
            line_locations: HashMap::new(),
            last_location: 0,
            met_instructions: false,
        }
    }

    fn header(&mut self, default_metric: usize) {
        let profile = self.profile;
        self.string("");
        for WholeMetric { metric, .. } in self.metrics {
            self.value_type(field::SAMPLE_TYPE, &metric.name, &metric.unit);
        }
        self.text(
            field::DEFAULT_SAMPLE_TYPE,
            &self.metrics[default_metric].metric.name,
        );
        if let Some(period) = profile.header.period_nanoseconds {
            let timed = self
                .metrics
                .iter()
                .map(|whole| &whole.metric)
                .find(|metric| metric.unit == "nanoseconds");
            self.value_type(
                field::PERIOD_TYPE,
                timed.map_or("time", |metric| &metric.name),
                "nanoseconds",
            );
            put_number(&mut self.bytes, field::PERIOD, period);
        }
        if let Some(duration) = profile.header.duration_nanoseconds {
            put_number(&mut self.bytes, field::DURATION, duration);
        }
        profile
            .header
            .descriptions
            .iter()
            .for_each(|description| self.text(field::COMMENT, description));
        if let [Trim::Pattern { drop, keep }] = profile.trims.as_slice() {
            self.text(field::DROP_FRAMES, drop);
            self.text(field::KEEP_FRAMES, keep);
        }
        self.mappings();
    }

    fn mappings(&mut self) {
        let profile = self.profile;
        let mut highest = Column::<ModuleId, u64>::filled(0, profile.modules.len());
        let mut has_functions = Column::<ModuleId, bool>::filled(false, profile.modules.len());
        let mut has_offsets = has_functions.clone();
        for frame in profile.frames.values() {
            let function = &profile.functions[frame.function];
            let Some(module) = function.module else { continue };
            highest[module] = highest[module].max(written_address(frame).map_or(0, Address::number));
            has_offsets[module] |= matches!(frame.address, Some(Address::Offset(_)));
            has_functions[module] |= !function.unresolved;
        }
        for (id, module) in profile.modules.iter() {
            let number = id.index() as u64 + 1;
            // The addresses of the kernel, or of a program that is not relocated, stay as they are.
            let is_virtual = highest[id] > 0 && !has_offsets[id];
            let fits = highest[id] >> MAPPING_BITS == 0 && number >> (63 - MAPPING_BITS) == 0;
            let start = if fits && !is_virtual {
                number << MAPPING_BITS
            } else {
                0
            };
            let mapping = Mapping {
                id: number,
                start,
                limit: if is_virtual {
                    u64::MAX
                } else {
                    (start + highest[id]).saturating_add(1)
                },
                file_offset: 0,
                file: self.string(&module.path),
                build_id: self.string(&module.build_id),
                // Without it pprof looks for the binary, as it should where we found no names.
                has_functions: has_functions[id],
            };
            self.mapping_starts.push(start);
            self.message(field::MAPPING, &mapping);
        }
    }

    fn sample(&mut self, id: SampleId) -> Result<()> {
        let profile = self.profile;
        let key = self.profile.samples[id];
        let mut sample = Sample {
            locations: vec![0],
            values: Vec::new(),
            labels: self.labels(key.context),
        };
        let (leaf, mut caller) = self.split_stacks[key.stack];
        while let Some((chain, next)) = caller.map(|stack| self.split_stacks[stack]) {
            sample.locations.push(self.location(chain));
            caller = next;
        }
        profile.for_each_position(id, |position, costs| {
            self.met_instructions |= position.address.is_some();
            sample.locations[0] = self.location_on_line(leaf, position.line);
            sample.values.clear();
            sample.values.extend(
                self.metrics
                    .iter()
                    .zip(costs)
                    .map(|(whole, &cost)| whole.cost(cost)),
            );
            self.message(field::SAMPLE, &sample);
            Ok(())
        })
    }

    fn labels(&mut self, context: ContextId) -> Vec<Label> {
        let strings = &self.profile.strings;
        let context = &self.profile.contexts[context];
        let thread = (context.thread != StringId::EMPTY).then(|| (THREAD_LABEL, &strings[context.thread]));
        let labels = context
            .labels
            .iter()
            .map(|&(key, value)| (&strings[key], &strings[value]));
        let label = |(key, value): (&'a str, &'a str)| {
            // pprof draws and filters the sizes of allocations only if they are numbers.
            let size = value
                .parse()
                .ok()
                .filter(|&size: &i64| key == "bytes" && size > 0);
            let text = if size.is_some() { 0 } else { self.string(value) };
            Label {
                key: self.string(key),
                text,
                number: size.unwrap_or(0),
                unit: 0,
            }
        };
        thread.into_iter().chain(labels).map(label).collect()
    }

    #[inline]
    fn location(&mut self, chain: ChainId) -> u64 {
        if self.locations[chain] == 0 {
            self.locations[chain] =
                self.new_location(chain, self.profile.frames[self.chains[chain].item].line);
        }
        self.locations[chain]
    }

    fn location_on_line(&mut self, chain: ChainId, line: u32) -> u64 {
        if line == self.profile.frames[self.chains[chain].item].line {
            return self.location(chain);
        }
        if let Some(&known) = self.line_locations.get(&(chain, line)) {
            return known;
        }
        let location = self.new_location(chain, line);
        *self.line_locations.entry((chain, line)).or_insert(location)
    }

    fn new_location(&mut self, chain: ChainId, innermost_line: u32) -> u64 {
        let profile = self.profile;
        let frames: Vec<_> = self.chains.path_upward(chain).collect();
        let innermost = &profile.frames[frames[0]];
        let function = &profile.functions[innermost.function];
        let mut lines = Vec::new();
        if !function.unresolved || written_address(innermost).is_none() {
            for (index, &frame) in frames.iter().enumerate() {
                let line = if index == 0 {
                    innermost_line
                } else {
                    profile.frames[frame].line
                };
                lines.push(Line {
                    function: self.function(frame),
                    line: line.into(),
                });
            }
        }
        let start = function.module.map_or(0, |module| self.mapping_starts[module]);
        let name = profile.name(frames[0]);
        let needs_name = lines.is_empty() && !is_named_by_address(profile, frames[0]);
        self.last_location += 1;
        let location = Location {
            id: self.last_location,
            mapping: function.module.map_or(0, |module| module.index() as u64 + 1),
            address: written_address(innermost).map_or(0, |address| start + address.number()),
            lines,
            name: if needs_name { self.string(name) } else { 0 },
        };
        self.message(field::LOCATION, &location);
        location.id
    }

    /// The id of the function of `frame`. pprof has no file on a line, so a function is written once for each
    /// file that its lines are in.
    fn function(&mut self, frame: FrameId) -> u64 {
        let profile = self.profile;
        let frame = &self.profile.frames[frame];
        let function = &profile.functions[frame.function];
        let or = |id, other| &profile.strings[if id == StringId::EMPTY { other } else { id }];
        let key = Function {
            id: 0,
            name: self.string(&profile.strings[function.name]),
            system_name: self.string(or(function.linkage_name, function.name)),
            file: self.string(or(frame.file, function.file)),
        };
        let next = self.functions.len() as u64 + 1;
        let id = *self.functions.entry(key).or_insert(next);
        if id == next {
            self.message(field::FUNCTION, &Function { id, ..key });
        }
        id
    }

    fn string(&mut self, text: &'a str) -> u64 {
        let next = self.strings.len() as u64;
        *self.strings.entry(text).or_insert_with(|| {
            put_bytes(&mut self.bytes, field::STRING, text.as_bytes());
            next
        })
    }

    fn text(&mut self, field: u64, text: &'a str) {
        let index = self.string(text);
        put_number(&mut self.bytes, field, index);
    }

    fn value_type(&mut self, field: u64, name: &'a str, unit: &'a str) {
        let value_type = ValueType {
            name: self.string(name),
            unit: self.string(unit),
        };
        self.message(field, &value_type);
    }

    fn message(&mut self, field: u64, message: &impl Message) {
        put_message(&mut self.bytes, field, message);
    }
}

/// pprof would take a relative address for a file offset, and with the binary name it wrongly.
fn written_address(frame: &Frame) -> Option<Address> {
    frame
        .address
        .filter(|address| !matches!(address, Address::Relative(_)))
}

/// Whether a reader that has only the module and the address of `frame` will give it the name that it has.
fn is_named_by_address(profile: &Profile, id: FrameId) -> bool {
    let frame = &profile.frames[id];
    let number = frame.address.map_or(0, Address::number);
    let expected = match profile.functions[frame.function].module {
        None => format!("{number:#x}"),
        Some(module) => format!("{}+{number:#x}", base_name(&profile.modules[module].path)),
    };
    profile.name(id) == expected
}
