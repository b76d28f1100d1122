//! The machine code that goes into a saved file: that of the functions that have cost, heaviest first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::limits;
use crate::base::problem::{Problem, Result, plural};
use crate::binary::CompiledFunction;
use crate::format::saved::{Saver, schema};
use crate::profile::{Address, Column, ModuleId, Profile, VirtualAddress};
use crate::workspace::Workspace;
use crate::workspace::code::ModuleCode;

/// A binary that some runs went through.
struct Used {
    code: ModuleCode,
    serves: Vec<schema::ServedModule>,
    /// The weight of each function, by where it starts.
    weights: BTreeMap<VirtualAddress, u64>,
    chosen: Vec<CompiledFunction>,
}

/// Saves the code, and says what there was no room for.
pub fn save_code(workspace: &Workspace, saver: &mut Saver) -> Result<Option<Problem>> {
    let mut binaries = used_binaries(workspace)?;
    let mut functions = Vec::new();
    for (index, used) in binaries.iter().enumerate() {
        functions.extend(
            used.weights
                .iter()
                .map(|(&start, &weight)| (Reverse(weight), index, start)),
        );
    }
    functions.sort();

    let mut room = limits::SAVED_CODE_BYTES;
    let mut left_out = 0;
    for (rank, &(_, index, start)) in functions.iter().enumerate() {
        // The view says of such a function that its code was not saved.
        let Ok(function) = binaries[index].code.function_at(start) else {
            continue;
        };
        let function = function.into_owned();
        let Some(rest) = room.checked_sub(size_of_code(&function)) else {
            left_out = functions.len() - rank;
            break;
        };
        room = rest;
        binaries[index].chosen.push(function);
    }
    for Used {
        code, serves, chosen, ..
    } in binaries.into_iter().filter(|used| !used.chosen.is_empty())
    {
        saver.binary(
            &schema::Binary {
                path: code.path().into(),
                serves,
            },
            &chosen,
        )?;
    }
    Ok((left_out > 0).then(|| {
        Problem::new(format!(
            "the code of the {} with the least cost is left out, to keep within {} MiB",
            plural(left_out, "function"),
            limits::SAVED_CODE_BYTES >> 20
        ))
    }))
}

/// At least the bytes that `function` takes in a saved file, and few enough of its names for a reader.
fn size_of_code(function: &CompiledFunction) -> usize {
    const NAME_BYTES: usize = 32;
    const LINE_BYTES: usize = 8;
    let callees = function.callees.iter().map(|callee| &callee.1);
    let names = callees.chain(&function.files).chain([&function.name]);
    let names: usize = names.map(|name| NAME_BYTES + name.len()).sum();
    function.bytes.len() + function.lines.len() * LINE_BYTES + names
}

fn used_binaries(workspace: &Workspace) -> Result<Vec<Used>> {
    let mut binaries = Vec::<Used>::new();
    for (index, run) in workspace.admitted_runs().iter().enumerate() {
        for (id, weights) in address_weights(&run.profile)? {
            let module = &run.profile.modules[id];
            let Some(code) = workspace.code_of(run, module) else {
                continue;
            };
            let known = binaries
                .iter()
                .position(|used| used.code == code)
                .unwrap_or_else(|| {
                    binaries.push(Used {
                        code,
                        serves: Vec::new(),
                        weights: BTreeMap::new(),
                        chosen: Vec::new(),
                    });
                    binaries.len() - 1
                });
            let used = &mut binaries[known];
            used.serves.push(schema::ServedModule {
                run: index as u32,
                path: module.path.clone(),
                build_id: module.build_id.clone(),
            });
            for (address, weight) in weights {
                if let Some(start) = used.code.locate(address).and_then(|at| used.code.start_at(at)) {
                    add(used.weights.entry(start).or_default(), weight);
                }
            }
        }
    }
    Ok(binaries)
}

/// Every address of `profile`, by module, with the cost at and below it. Recursion counts at each level, which
/// is good enough for an order.
fn address_weights(profile: &Profile) -> Result<BTreeMap<ModuleId, BTreeMap<Address, u64>>> {
    let metric = profile.default_metric;
    let mut weights = BTreeMap::<_, BTreeMap<_, u64>>::new();
    let mut weigh = |frame, address: Option<Address>, weight| {
        let module = profile.functions[profile.frames[frame].function].module;
        if let Some((module, address)) = module.zip(address) {
            add(
                weights.entry(module).or_default().entry(address).or_default(),
                weight,
            );
        }
    };
    let mut of_stacks = Column::filled(0, profile.stacks.len());
    for (sample, cost) in profile.costs.of(metric).iter() {
        add(&mut of_stacks[profile.samples[sample].stack], cost.unsigned_abs());
    }
    let mut of_frames = Column::filled(0, profile.frames.len());
    for id in profile.stacks.ids().rev() {
        let weight = of_stacks[id];
        add(&mut of_frames[profile.stacks[id].item], weight);
        if let Some(caller) = profile.stacks[id].parent {
            add(&mut of_stacks[caller], weight);
        }
    }
    for (id, frame) in profile.frames.iter() {
        weigh(id, frame.address, of_frames[id]);
    }
    for sample in profile.breakdowns.ids() {
        profile.for_each_position(sample, |position, costs| {
            weigh(
                profile.leaf(sample),
                position.address.map(Address::Virtual),
                costs[metric].unsigned_abs(),
            );
            Ok(())
        })?;
    }
    Ok(weights)
}

fn add(sum: &mut u64, weight: u64) {
    *sum = sum.saturating_add(weight);
}
