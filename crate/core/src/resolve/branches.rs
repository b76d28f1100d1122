//! With its binaries a branch trace says which instructions ran. This pass makes each of them a sample
//! at its address, which naming then treats like any other.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Given;
use crate::base::problem::{Problem, Result, plural};
use crate::binary::{Binaries, Binary, Flow, Listing};
use crate::profile::{
    Address, BranchTrace, Builder, Column, ContextId, FrameId, Location, LocationId, Metric, ModuleId,
    Profile, ProfileCopier, VirtualAddress,
};

/// The locations of a trace that one binary has instructions at.
struct Code {
    binary: Arc<Binary>,
    /// The module that the binary serves, or `None` for a program that no mapping names.
    module: Option<ModuleId>,
    listing: Listing,
    /// For each location, the index in `listing` of the instruction that starts there.
    indexes: Column<LocationId, Option<usize>>,
    /// How many distinct addresses in the binary's code the trace has branches from.
    sources: usize,
    /// How many of the `sources` are branch instructions, or leave the binary.
    fitting: usize,
}

impl Code {
    fn of(
        trace: &BranchTrace,
        binary: Arc<Binary>,
        module: Option<ModuleId>,
        locate: impl Fn(&Binary, &Location) -> Option<VirtualAddress>,
    ) -> Self {
        let addresses = trace
            .locations
            .map(|location| locate(&binary, location).map(|address| address.0));
        let points = addresses
            .values()
            .iter()
            .flatten()
            .map(|&address| address..address.saturating_add(1));
        let ranges = trace
            .ranges
            .iter()
            .filter_map(|(range, _)| Some(addresses[range.from]?..addresses[range.to]?));
        let listing = Listing::of(&binary, points.chain(ranges));
        let indexes = addresses.map(|address| listing.index((*address)?));
        let sources: BTreeSet<_> = trace
            .branches
            .iter()
            .map(|(branch, _)| branch.from)
            .filter(|&from| addresses[from].is_some())
            .collect();
        // An interrupt or a system call leaves from any instruction, to the kernel.
        let leaving: BTreeSet<_> = trace
            .branches
            .iter()
            .filter(|(branch, _)| addresses[branch.to].is_none())
            .map(|(branch, _)| branch.from)
            .collect();
        let fits = |from: &&LocationId| {
            indexes[**from]
                .is_some_and(|index| listing.instructions[index].flow != Flow::Next || leaving.contains(from))
        };
        Self {
            sources: sources.len(),
            fitting: sources.iter().filter(fits).count(),
            binary,
            module,
            listing,
            indexes,
        }
    }

    fn is_used(&self) -> bool {
        self.indexes.values().iter().any(Option::is_some)
    }

    fn frame(&self, builder: &mut Builder, module: ModuleId, index: usize) -> (Address, FrameId) {
        let address = self.listing.instructions[index].address;
        let place = self
            .binary
            .offset_of(address)
            .map_or(Address::Virtual(address), Address::Offset);
        (place, builder.address_frame(Some(module), place))
    }
}

/// A copy of `raw` with a sample at each instruction that its trace ran; `None` if it has no trace that
/// awaits its binaries.
pub fn count_instructions(raw: &Profile, profile_path: &str, given: &Given) -> Result<Option<Profile>> {
    let trace = &raw.trace;
    if trace.is_empty()
        || trace
            .locations
            .values()
            .iter()
            .any(|location| location.frame.is_some())
    {
        return Ok(None);
    }
    let codes = codes(raw, profile_path, given);
    if codes.is_empty() {
        let mut profile = raw.clone();
        profile
            .notices
            .push(without_binary(raw, given.programs(profile_path).is_empty()));
        return Ok(Some(profile));
    }

    let (mut builder, first_metric) = without_trace(raw)?;
    let mut copy = ProfileCopier::new(raw, &mut builder);
    let mut inside = Column::filled(None, trace.locations.len());
    let mut modules = Vec::new();
    for code in &codes {
        let module = match code.module {
            Some(module) => copy.module(module),
            None => copy.into.module(code.binary.path(), ""),
        };
        modules.push(module);
        for (id, index) in code
            .indexes
            .iter()
            .filter_map(|(id, index)| Some((id, (*index)?)))
        {
            let (place, frame) = code.frame(copy.into, module, index);
            let instruction = code.listing.instructions[index];
            inside[id] = Some(copy.into.location(Location {
                address: instruction.address.0,
                is_call_or_return: instruction.is_call() || instruction.flow == Flow::Return,
                place: Some((module, place)),
                frame: Some(frame),
            }));
        }
        for notice in code.notices() {
            copy.into.notice(notice);
        }
    }
    let mut left_out = 0i128;
    for (branch, counts) in trace.branches.iter() {
        if inside[branch.from].or(inside[branch.to]).is_none() {
            left_out += i128::from(counts.count);
            continue;
        }
        let branch = branch.map(|old| inside[old].unwrap_or_else(|| copy.location(trace.locations[old])));
        copy.into.add_branch(branch, counts)?;
        let frame = copy.into.frame_at(branch.from);
        add(copy.into, frame, first_metric + 1, counts.count)?;
        add(copy.into, frame, first_metric + 2, counts.mispredicted)?;
    }
    for (code, module) in codes.iter().zip(modules) {
        let mut ranges = Vec::new();
        for (range, counts) in trace.ranges.iter() {
            if let (Some(first), Some(last)) = (code.indexes[range.from], code.indexes[range.to])
                && code.listing.runs_straight(first, last)
            {
                ranges.push((first, last, counts.count));
                let range =
                    range.map(|old| inside[old].unwrap_or_else(|| copy.location(trace.locations[old])));
                copy.into.add_range(range, counts)?;
            }
        }
        for (index, count) in code
            .listing
            .executions(ranges)
            .into_iter()
            .enumerate()
            .filter(|&(_, count)| count > 0)
        {
            let (_, frame) = code.frame(copy.into, module, index);
            add(
                copy.into,
                frame,
                first_metric,
                count.try_into().map_err(|_| Problem::overflow())?,
            )?;
        }
    }
    if left_out > 0 {
        let total = plural(trace.branches.total()?.count, "branch record");
        let notice = Problem::new(format!(
            "{left_out} of {total} left out: they lie outside the binaries that were given"
        ));
        builder.notice(notice.remedy("To count the code of a library, add it too."));
    }
    builder.finish().map(Some)
}

fn add(builder: &mut Builder, frame: FrameId, metric: usize, cost: i64) -> Result<()> {
    let stack = builder.push(None, frame);
    let sample = builder.sample(stack, ContextId::NONE);
    builder.add_cost(sample, metric, cost)
}

/// What `raw` has apart from its trace, with room for the trace's metrics; and the first of those.
fn without_trace(raw: &Profile) -> Result<(Builder, usize)> {
    let metrics = BranchTrace::metrics();
    // A trace from text has only the samples that its reader made of its branches.
    if raw.metrics == metrics[1..] {
        let mut builder = Builder::with_metrics(metrics)?;
        builder.profile.header = raw.header.clone();
        builder.profile.notices = raw.notices.clone();
        return Ok((builder, 0));
    }
    let mut builder = Builder::like(raw)?;
    ProfileCopier::new(
        &Profile {
            trace: BranchTrace::default(),
            ..raw.clone()
        },
        &mut builder,
    )
    .all()?;
    // `instructions` and `branches` are the names of events too.
    let clashes = metrics
        .iter()
        .any(|metric| raw.metric_named(&metric.name).is_some());
    for metric in metrics {
        let name = if clashes {
            format!("traced-{}", metric.name)
        } else {
            metric.name.clone()
        };
        builder.add_metric(Metric { name, ..metric })?;
    }
    Ok((builder, raw.metrics.len()))
}

fn codes(raw: &Profile, profile_path: &str, given: &Given) -> Vec<Code> {
    let trace = &raw.trace;
    let modules: BTreeSet<_> = trace
        .locations
        .values()
        .iter()
        .filter_map(Location::module)
        .collect();
    let mut codes: Vec<_> = (modules.into_iter())
        .filter_map(|module| {
            let locate = |binary: &Binary, location: &Location| {
                binary.locate(location.place.filter(|&(its, _)| its == module)?.1)
            };
            Some(Code::of(
                trace,
                given.serving(&raw.modules[module], profile_path)?,
                Some(module),
                locate,
            ))
        })
        .collect();

    // With no mapping of its name a program can only be at its own addresses. A build id rules that out.
    let is_free = |module: ModuleId| {
        raw.modules[module].build_id.is_empty() && codes.iter().all(|code| code.module != Some(module))
    };
    let own_address = |binary: &Binary, location: &Location| {
        let address = binary.address_of(binary.offset_of(VirtualAddress(location.address))?);
        address.filter(|_| location.module().is_none_or(is_free))
    };
    let programs = given
        .programs(profile_path)
        .into_iter()
        .filter_map(|file| given.open(file).ok());
    let unclaimed = programs.filter(|binary| codes.iter().all(|code| code.binary.path() != binary.path()));
    let candidates = unclaimed.map(|binary| Code::of(trace, binary, None, own_address));
    // Of equals the first is kept, which is the nearest.
    let best = candidates
        .filter(|code| code.fitting * 2 > code.sources)
        .min_by_key(|code| std::cmp::Reverse(code.fitting));
    codes.extend(best);
    codes.retain(Code::is_used);
    codes
}

impl Code {
    fn notices(&self) -> impl Iterator<Item = Problem> {
        let path = self.binary.path();
        let misfits = self.sources - self.fitting;
        let unmapped = self.module.is_none().then(|| {
            Problem::new(format!(
                "no mmap line names {path}, so it is taken to have run at its own addresses"
            ))
        });
        let misfit = (misfits > 1 && misfits * 20 > self.sources).then(|| {
            let what = format!(
                "{misfits} of the trace's {} branch addresses are not branches in it",
                self.sources
            );
            Problem::new(format!(
                "{path} is probably another build than the one that was traced: {what}"
            ))
            .remedy("Give the very file that ran, or record again with this one.")
        });
        unmapped.into_iter().chain(misfit)
    }
}

fn without_binary(raw: &Profile, none_given: bool) -> Problem {
    let (what, remedy) = match (none_given, raw.modules.is_empty()) {
        (true, _) => (
            "without its binary a branch trace has only addresses",
            "Add the binary for instructions, functions and lines.",
        ),
        (false, true) => (
            "no samples of the branch trace fall in the binaries that were given, and it has no mmap lines",
            "A position-independent program needs them: perf script -F ip,brstack --show-mmap-events",
        ),
        (false, false) => (
            "no samples of the branch trace fall in the binaries that were given",
            "Give the binary that was traced, under the name that it ran under.",
        ),
    };
    Problem::new(what).remedy(remedy)
}
