//! A function's cost on its instructions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::advice::Message;
use super::cells::CostCell;
use super::context::ViewContext;
use super::labels::place;
use super::listing::shown_line;
use super::source::why_no_cost;
use crate::analysis::costs::cost::Cost;
use crate::analysis::keys::FunctionKey;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::tables::instructions::{Hit, RunModule, hits};
use crate::base::escape::shown;
use crate::base::need::Need;
use crate::base::numbers::grouped;
use crate::base::path::base_name;
use crate::base::problem::{Problem, Result, plural};
use crate::base::wire::{answers, requests};
use crate::binary::Disassembled;
use crate::profile::{Counts, KERNEL_IMAGE, VirtualAddress};
use crate::workspace::code::{ModuleCode, not_saved};
use crate::workspace::sources::agreed_text;
use crate::workspace::{Run, Side};

/// A small function can be inlined in thousands of places.
const MOST_ROUTINES: usize = 8;

requests! {
    /// Asks for a function's cost by instruction.
    pub struct AssemblyQuery {
        /// The function.
        pub function: FunctionKey,
        /// The side to show in a comparison; the candidate if absent.
        pub side: Option<Side>,
    }
}

answers! {
    /// The instructions of one function.
    pub struct Assembly {
        /// The compiled functions that hold its code, hottest first: more than one if it was inlined.
        pub routines: Vec<Routine>,
        /// Why there is nothing, or less, to show.
        pub problem: Option<Message>,
    }

    /// One compiled function.
    pub struct Routine {
        /// The name of its symbol.
        pub name: String,
        /// The base name of its binary.
        pub module: String,
        /// Its instructions, in order.
        pub rows: Vec<InstructionRow>,
        /// The row to open at.
        pub hottest: u32,
    }

    /// One instruction.
    pub struct InstructionRow {
        /// The binary's own address, in hex.
        pub address: String,
        /// The instruction as an assembler reads it.
        pub text: String,
        /// Its innermost source line: `acme.cc:21`.
        pub place: Option<String>,
        /// That line's text, on the first of its instructions in a row, if the file was dropped.
        pub source: Option<String>,
        /// The name of a call's target.
        pub target: Option<String>,
        /// The row that a jump inside the routine leads to.
        pub jumps_to: Option<u32>,
        /// The samples at this instruction.
        pub own: Option<CostCell>,
        /// Those, with the calls that it makes.
        pub total: Option<CostCell>,
        /// The total relative to that of the hottest row, 0 to 1.
        pub heat: f64,
        /// What branch records say of it: `taken 43 times, 12 mispredicted`.
        pub branch: Option<String>,
        /// Whether it was ever mispredicted.
        pub mispredicted: bool,
    }
}

/// The costs in one binary, over all runs of a side.
struct Code<'a> {
    binary: ModuleCode,
    run: &'a Run,
    hits: BTreeMap<VirtualAddress, Hit>,
    branches: BTreeMap<u64, Counts>,
}

/// A compiled function that holds some of the wanted code.
struct Holder<'a> {
    code: &'a Code<'a>,
    /// An address within it.
    address: VirtualAddress,
    weight: i128,
}

/// Answers an [`AssemblyQuery`].
pub fn assembly(context: &ViewContext, query: &AssemblyQuery) -> Result<Assembly> {
    let function = context.analysis.function(&query.function)?;
    let has_it = |&side: &Side| {
        context.analysis.sides().runs[side] > 0
            && context.functions().paired[function].inlined[side].is_some()
    };
    let side = query
        .side
        .into_iter()
        .chain([Side::Candidate, Side::Baseline])
        .find(has_it)
        .unwrap_or(Side::Candidate);
    let (codes, mut problem) = code_of(context, function, side)?;
    let holders = holders(&codes);
    if holders.len() > MOST_ROUTINES {
        let what = format!(
            "it lies in {} functions; the {MOST_ROUTINES} hottest are shown",
            holders.len()
        );
        problem = Some(Problem::new(what));
    }
    let mut routines = Vec::new();
    for holder in holders.iter().take(MOST_ROUTINES) {
        match routine(context, holder, side) {
            Ok(routine) => routines.push(routine),
            Err(failure) => problem = Some(failure),
        }
    }
    if routines.is_empty() && problem.is_none() {
        problem = Some(why_no_cost(context, function)?.map_or_else(no_addresses, Problem::new));
    }
    Ok(Assembly {
        routines,
        problem: problem.as_ref().map(Message::from),
    })
}

fn no_addresses() -> Problem {
    Problem::new("the profile has no addresses for this function").remedy(
        "Instructions need a profile with addresses (perf.data, gperftools, pprof, callgrind --dump-instr=yes) and its binary.",
    )
}

/// The costs in each binary that holds code of `function`, and what to say if one of those is missing.
fn code_of<'a>(
    context: &'a ViewContext,
    function: PairedId,
    side: Side,
) -> Result<(Vec<Code<'a>>, Option<Problem>)> {
    let mut codes = Vec::<Code>::new();
    let mut missing = None;
    for (RunModule { run, module: id }, of_module) in hits(&context.analysis.measurement, side, function)? {
        let run = &context.functions().runs[run];
        let module = &run.profile.modules[id];
        let Some(binary) = context.workspace.code_of(run, module) else {
            missing = Some(match context.workspace.is_report() {
                true => not_saved(),
                false => missing_code(&module.path),
            });
            continue;
        };
        let index = codes
            .iter()
            .position(|code| code.binary == binary)
            .unwrap_or_else(|| {
                codes.push(Code {
                    binary: binary.clone(),
                    run,
                    hits: BTreeMap::new(),
                    branches: BTreeMap::new(),
                });
                codes.len() - 1
            });
        for (address, hit) in of_module {
            match binary.locate(address) {
                Some(address) => codes[index].hits.entry(address).or_default().add(hit),
                None if hit.is_wanted && matches!(binary, ModuleCode::Saved(_)) => {
                    missing = Some(not_saved())
                }
                None => {}
            }
        }
        for (address, counts) in run.profile.trace.taken(id)? {
            codes[index].branches.entry(address).or_default().add(counts)?;
        }
    }
    Ok((codes, missing))
}

/// The compiled functions, hottest first. Each is known by where its symbol starts.
fn holders<'a>(codes: &'a [Code<'a>]) -> Vec<Holder<'a>> {
    let mut holders = BTreeMap::new();
    for (index, code) in codes.iter().enumerate() {
        for (&address, hit) in code.hits.iter().filter(|(_, hit)| hit.is_wanted) {
            let start = code.binary.start_at(address).unwrap_or(address);
            let holder = holders.entry((index, start)).or_insert(Holder {
                code,
                address,
                weight: 0,
            });
            holder.weight += i128::from(hit.total).abs();
        }
    }
    let mut holders: Vec<_> = holders.into_values().collect();
    holders.sort_by_key(|holder| Reverse(holder.weight));
    holders
}

fn routine(context: &ViewContext, &Holder { code, address, .. }: &Holder, side: Side) -> Result<Routine> {
    let function = code.binary.function_at(address)?;
    let instructions = function.disassemble();
    let hits: Vec<_> = instructions.iter().map(|at| hit_at(code, at)).collect();
    let largest = hits
        .iter()
        .map(|hit| hit.total.unsigned_abs())
        .max()
        .unwrap_or(0)
        .max(1) as f64;
    let cell = |value: i64| (value != 0).then(|| context.costs.cell_of(&Cost::on(side, value), side));
    let row_at = |target| {
        instructions
            .binary_search_by_key(&target, |other| other.instruction.address)
            .ok()
    };
    let mut texts = BTreeMap::new();
    let mut last_line = None;
    let mut rows = Vec::new();
    for (at, hit) in instructions.iter().zip(&hits) {
        let line = at.line;
        let source = line.filter(|_| line != last_line).and_then(|(file, number)| {
            let text = texts
                .entry(file)
                .or_insert_with(|| source_lines(context, file, code.run));
            text.get(number as usize - 1)
                .map(|text| text.trim_start().to_owned())
        });
        last_line = line.or(last_line);
        let taken = code.branches.get(&at.instruction.address.0);
        let jump = at.instruction.target.filter(|_| !at.instruction.is_call());
        rows.push(InstructionRow {
            address: format!("{:#x}", at.instruction.address.0),
            text: shown(&at.text),
            place: line.map(|(file, number)| place(file, number)),
            source,
            target: at.target_name.map(shown),
            jumps_to: jump.and_then(row_at).map(|row| row as u32),
            own: cell(hit.own),
            total: cell(hit.total),
            heat: hit.total.unsigned_abs() as f64 / largest,
            branch: taken.map(taken_text),
            mispredicted: taken.is_some_and(|counts| counts.mispredicted > 0),
        });
    }
    let rank = |&index: &usize| {
        (
            hits[index].is_wanted,
            hits[index].total.unsigned_abs(),
            Reverse(index),
        )
    };
    Ok(Routine {
        name: shown(&function.name),
        module: shown(base_name(code.binary.path())),
        hottest: (0..hits.len()).max_by_key(rank).unwrap_or(0) as u32,
        rows,
    })
}

/// The cost within one instruction. A caller's address is the last byte of its call.
fn hit_at(code: &Code, Disassembled { instruction, .. }: &Disassembled) -> Hit {
    let mut sum = Hit::default();
    for (_, &hit) in code
        .hits
        .range(instruction.address..instruction.end().max(instruction.address))
    {
        sum.add(hit);
    }
    sum
}

/// The lines of the file that `run` calls `path`; none if its text is not there.
fn source_lines(context: &ViewContext, path: &str, run: &Run) -> Vec<String> {
    let text = agreed_text(
        &context
            .workspace
            .sources()
            .matching(path, run, &context.functions().runs),
    );
    text.map_or(Vec::new(), |text| text.lines().map(shown_line).collect())
}

fn taken_text(counts: &Counts) -> String {
    let taken = format!(
        "taken {}",
        plural(grouped(counts.count.unsigned_abs().into()), "time")
    );
    match counts.mispredicted.unsigned_abs() {
        0 => taken,
        mispredicted => format!("{taken}, {} mispredicted", grouped(mispredicted.into())),
    }
}

/// Why the code of the module at `path` cannot be shown, and which file would have it.
fn missing_code(path: &str) -> Problem {
    let name = shown(base_name(path));
    let problem = Problem::new(format!("the code of {name} is not here"));
    let is_perf_map = name.starts_with("perf-") && name.ends_with(".map");
    match name.as_str() {
        KERNEL_IMAGE => problem.needing(Need::Binary {
            name: "vmlinux".into(),
        }),
        _ if name.starts_with('[') || path.starts_with("//") || is_perf_map => {
            problem.remedy("It was in memory only, and no binary holds it.")
        }
        _ => problem.needing(Need::Binary { name }),
    }
}
