//! LLVM's text sample profile, for `clang -fprofile-sample-use`: what llvm-profgen makes of a branch
//! trace. It is written from the trace's counts and the binary, not from the profile's stacks.

mod program;
mod tree;

use std::collections::BTreeSet;
use std::sync::Arc;

use self::program::Program;
use self::tree::Tree;
use super::Output;
use crate::base::problem::{Problem, Result};
use crate::binary::{Binaries, Binary, Flow, Listing};
use crate::profile::{BranchTrace, Column, LocationId, ModuleId, Profile, Span, Symbols};

const LONGEST_INSTRUCTION: u64 = 15;

/// Writes the LLVM sample profile of a branch trace, with the names that its binaries have.
pub fn write(profile: &Profile, output: &mut Output) -> Result<()> {
    write_renamed(profile, output, &mut |name| name.into())
}

/// Writes what `rename` gives in place of each function's name.
pub fn write_renamed(
    profile: &Profile,
    output: &mut Output,
    rename: &mut dyn FnMut(&str) -> String,
) -> Result<()> {
    let trace = &profile.trace;
    if trace.is_empty() {
        return Err(Problem::new(
            "an LLVM sample profile is made from branch records, and this profile has none",
        )
        .remedy("Record with perf record -b, and give the binary with it."));
    }
    let binaries = binaries(profile, output.binaries)?;
    let codes: Vec<_> = binaries
        .iter()
        .map(|(binary, modules)| Code::of(trace, binary, modules))
        .collect();
    let is_kept = |span: &Span| {
        span.leaf
            .is_none_or(|leaf| !codes.iter().any(|code| code.is_prologue_or_epilogue(leaf)))
    };
    let mut tree = Tree::default();
    for code in &codes {
        code.add_to(&mut tree, trace, is_kept)?;
    }
    if tree.is_empty() {
        return Err(Problem::new("no samples fall in code that has debug info")
            .remedy("Build the binary with -g or -gline-tables-only, or give its debug file."));
    }
    tree.write(output.bytes, rename)?;

    if trace.branches.iter().any(|(branch, _)| branch.leaf.is_some()) {
        let what = "the calling contexts of the call stacks are left out: this is the flat profile";
        output
            .notices
            .push(Problem::new(what).remedy("For a context-sensitive profile, use llvm-profgen."));
    }
    for (binary, _) in binaries
        .iter()
        .filter(|(binary, _)| binary.section(".pseudo_probe").is_some())
    {
        let notice =
            Problem::new("its pseudo probes are not used: the profile is by line").in_file(binary.path());
        output
            .notices
            .push(notice.remedy("Build without -fpseudo-probe-for-profiling, or use llvm-profgen."));
    }
    Ok(())
}

/// The binaries that have instructions in the trace, each with the modules that it serves.
fn binaries(profile: &Profile, given: Option<&dyn Binaries>) -> Result<Vec<(Arc<Binary>, Vec<ModuleId>)>> {
    let inside = profile
        .trace
        .locations
        .values()
        .iter()
        .filter(|location| location.frame.is_some());
    let mut binaries = Vec::<(Arc<Binary>, Vec<ModuleId>)>::new();
    for id in inside
        .filter_map(|location| location.module())
        .collect::<BTreeSet<_>>()
    {
        let module = &profile.modules[id];
        // Of several files of one name, the nearest to the one that resolved it is that one.
        let near = if let Symbols::Found { file, .. } = &module.symbols {
            file
        } else {
            ""
        };
        let binary = given
            .and_then(|given| given.serving(module, near))
            .ok_or_else(|| {
                Problem::new(format!("an LLVM sample profile needs the binary {}", module.path))
                    .remedy("Give it too.")
            })?;
        match binaries
            .iter_mut()
            .find(|(known, _)| known.path() == binary.path())
        {
            Some((_, modules)) => modules.push(id),
            None => binaries.push((binary, vec![id])),
        }
    }
    if binaries.is_empty() {
        return Err(Problem::new("no samples fall in a binary, and an LLVM sample profile needs one").remedy(
            "Give the binary that was traced. If it is position-independent, the trace needs its mmap lines: perf script --show-mmap-events",
        ));
    }
    Ok(binaries)
}

/// The part of one binary that the trace touches.
struct Code<'a> {
    program: Program<'a>,
    listing: Listing,
    /// The addresses of the trace's locations that are in this binary.
    addresses: Column<LocationId, Option<u64>>,
}

impl<'a> Code<'a> {
    fn of(trace: &BranchTrace, binary: &'a Binary, modules: &[ModuleId]) -> Self {
        let program = Program::of(binary);
        let addresses = trace.locations.map(|location| {
            let is_ours =
                location.frame.is_some() && location.module().is_some_and(|module| modules.contains(&module));
            is_ours.then_some(location.address)
        });
        let known = || addresses.values().iter().flatten();
        let functions: BTreeSet<_> = known()
            .filter_map(|&address| program.function_at(address))
            .collect();
        let whole_functions = functions
            .into_iter()
            .flat_map(|function| program.ranges_of(function).iter().cloned());
        let neighbours = known()
            .map(|at| at.saturating_sub(LONGEST_INSTRUCTION)..at.saturating_add(LONGEST_INSTRUCTION + 1));
        let ranges = trace
            .ranges
            .iter()
            .filter_map(|(range, _)| Some(addresses[range.from]?..addresses[range.to]?));
        let listing = Listing::of(binary, whole_functions.chain(neighbours).chain(ranges));
        Self {
            program,
            listing,
            addresses,
        }
    }

    /// Whether `leaf` is in a prologue or an epilogue. A call stack taken there may lack a frame, so
    /// llvm-profgen leaves the whole sample out.
    fn is_prologue_or_epilogue(&self, leaf: LocationId) -> bool {
        let Some(index) = self.index(leaf) else {
            return false;
        };
        let instructions = &self.listing.instructions;
        instructions[index.saturating_sub(1)..=index]
            .iter()
            .any(|near| self.program.starts_range(near.address.0))
            || instructions[index..]
                .iter()
                .take(2)
                .any(|near| near.flow == Flow::Return)
    }

    fn index(&self, location: LocationId) -> Option<usize> {
        self.listing.index(self.addresses[location]?)
    }

    fn add_to(
        &self,
        tree: &mut Tree<'a>,
        trace: &BranchTrace,
        is_kept: impl Fn(&Span) -> bool,
    ) -> Result<()> {
        let program = &self.program;
        let instructions = &self.listing.instructions;
        let ranges = trace.ranges.grouped(|range| {
            self.index(range.from)
                .zip(self.index(range.to))
                .filter(|_| is_kept(&range))
        })?;
        let counts = self.listing.executions(
            ranges
                .iter()
                .map(|(&(first, last), counts)| (first, last, counts.count)),
        );
        // The code of these that did not run is written with a count of 0, which tells the compiler that it is cold.
        let ran: BTreeSet<_> = ranges
            .keys()
            .filter_map(|&(first, _)| program.function_at(instructions[first].address.0))
            .collect();
        for (instruction, count) in instructions.iter().zip(counts) {
            let address = instruction.address.0;
            if (count > 0
                || program
                    .function_at(address)
                    .is_some_and(|function| ran.contains(function)))
                && let Some(origin) = program.origin(address)
            {
                tree.add_instruction(&origin, instruction.length, count);
            }
        }
        let calls = trace.branches.grouped(|branch| {
            let callee = program
                .entered_at(self.addresses[branch.to]?)
                .filter(|_| is_kept(&branch))?;
            Some((self.addresses[branch.from], callee))
        })?;
        for ((site, callee), counts) in calls {
            tree.add_call(
                site.and_then(|site| program.origin(site)).as_ref(),
                callee,
                counts.count.into(),
            );
        }
        Ok(())
    }
}
