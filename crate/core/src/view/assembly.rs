//! A function's cost on its instructions.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::analysis::costs::tally::Cost;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::results::Analysis;
use crate::analysis::run::Run;
use crate::analysis::tables::instructions::{Hit, hits};
use crate::base::path::base_name;
use crate::base::problem::{Problem, Result, plural};
use crate::binary::{Binaries, Binary, Disassembled};
use crate::profile::{Counts, VirtualAddress};
use crate::view::api::{AnalysisOptions, Assembly, AssemblyQuery, InstructionRow, Message, Routine, Side};
use crate::view::labels::{place, shown};
use crate::view::units::grouped;
use crate::workspace::Workspace;
use crate::workspace::sources::{agreed_text, shown_line};

/// A small function can be inlined in thousands of places.
const MOST_ROUTINES: usize = 8;

/// The costs in one binary, over all runs of a side.
struct Code<'a> {
    binary: Arc<Binary>,
    run: &'a Run,
    hits: BTreeMap<VirtualAddress, Hit>,
    branches: BTreeMap<u64, Counts>,
}

impl Workspace {
    pub fn assembly(&mut self, options: &AnalysisOptions, query: &AssemblyQuery) -> Result<Assembly> {
        let scene = self.scene(options)?;
        let entry = scene.entry(&query.function)?;
        let has_it = |side: &Side| {
            scene.sides().runs[side.index()] > 0
                && scene.catalog().entries[entry].inlined[side.index()].is_some()
        };
        let side = query
            .side
            .into_iter()
            .chain([Side::Candidate, Side::Baseline])
            .find(has_it)
            .unwrap_or(Side::Candidate);
        let (codes, mut problem) = self.code_of(&scene, entry, side)?;

        // A routine is known by where its symbol starts.
        let mut weights = BTreeMap::<(usize, VirtualAddress), (i128, VirtualAddress)>::new();
        for (index, code) in codes.iter().enumerate() {
            for (&address, hit) in code.hits.iter().filter(|(_, hit)| hit.is_wanted) {
                let start = code.binary.symbol_at(address).map_or(address, |symbol| symbol.address);
                weights.entry((index, start)).or_insert((0, address)).0 += i128::from(hit.total).abs();
            }
        }
        let mut ranked: Vec<_> = weights.into_iter().collect();
        ranked.sort_by_key(|&(_, (weight, _))| std::cmp::Reverse(weight));
        if ranked.len() > MOST_ROUTINES {
            problem = Some(Problem::new(format!(
                "it lies in {} functions; the {MOST_ROUTINES} hottest are shown",
                ranked.len()
            )));
        }
        let mut routines = Vec::new();
        for ((index, _), (_, address)) in ranked.into_iter().take(MOST_ROUTINES) {
            match self.routine(&scene, &codes[index], address, side) {
                Ok(routine) => routines.push(routine),
                Err(failure) => problem = Some(failure),
            }
        }
        if routines.is_empty() && problem.is_none() {
            problem = Some(Problem::new("the profile has no addresses for this function").remedy(
                "Instructions need a profile with addresses (perf.data, gperftools, pprof, callgrind --dump-instr=yes) and its binary.",
            ));
        }
        Ok(Assembly { routines, problem: problem.as_ref().map(Message::from) })
    }

    fn code_of<'a>(
        &self,
        scene: &'a Analysis,
        entry: PairedId,
        side: Side,
    ) -> Result<(Vec<Code<'a>>, Option<Problem>)> {
        let (mut codes, mut missing) = (Vec::<Code>::new(), None);
        for measured in scene.measurement.runs.iter().filter(|run| run.weight.side == side) {
            let run = &scene.catalog().runs[measured.index];
            let files = self.binaries_for(run);
            for (id, of_module) in hits(&scene.measurement, measured, entry)? {
                let module = &run.profile.modules[id];
                let Some(binary) = self.library.with(&files).serving(module, &run.path) else {
                    let name = base_name(&module.path);
                    missing = Some(
                        Problem::new(format!("the code of {name} is not here"))
                            .remedy(format!("Drop {name} to see its instructions.")),
                    );
                    continue;
                };
                let index =
                    codes.iter().position(|code| Arc::ptr_eq(&code.binary, &binary)).unwrap_or_else(|| {
                        codes.push(Code {
                            binary: binary.clone(),
                            run,
                            hits: BTreeMap::new(),
                            branches: BTreeMap::new(),
                        });
                        codes.len() - 1
                    });
                for (address, hit) in
                    of_module.into_iter().filter_map(|(address, hit)| Some((binary.locate(address)?, hit)))
                {
                    codes[index].hits.entry(address).or_default().add(hit);
                }
                for (address, counts) in run.profile.trace.taken(id)? {
                    codes[index].branches.entry(address).or_default().add(counts)?;
                }
            }
        }
        Ok((codes, missing))
    }

    fn routine(&self, scene: &Analysis, code: &Code, address: VirtualAddress, side: Side) -> Result<Routine> {
        let instructions = code.binary.disassemble(address)?;
        // A caller's address is the last byte of its call.
        let hit_at = |at: &Disassembled| {
            let within =
                code.hits.range(at.instruction.address..at.instruction.end().max(at.instruction.address));
            within.fold(Hit::default(), |mut sum, (_, &hit)| {
                sum.add(hit);
                sum
            })
        };
        let hits: Vec<_> = instructions.iter().map(hit_at).collect();
        let largest = hits.iter().map(|hit| hit.total.unsigned_abs()).max().unwrap_or(0).max(1) as f64;
        let figure = |value: i64| {
            let mut cost = Cost::default();
            cost.sums[side.index()] = value;
            (value != 0).then(|| scene.gauge.figure_of(&cost, side))
        };
        let (mut texts, mut last_place) = (BTreeMap::new(), None);
        let mut row = |(at, hit): (&Disassembled, &Hit)| {
            let frames = code.binary.frames(at.instruction.address);
            let line = frames.first().filter(|frame| frame.line > 0).map(|frame| (frame.file, frame.line));
            let source = line.filter(|_| line != last_place).and_then(|(file, number)| {
                let read = || agreed_text(&self.sources.matching(file, code.run, &scene.catalog().runs));
                let text = texts
                    .entry(file)
                    .or_insert_with(|| read().map(|text| text.lines().map(shown_line).collect::<Vec<_>>()));
                text.as_ref()?.get(number as usize - 1).map(|text| text.trim_start().to_owned())
            });
            last_place = line.or(last_place);
            let taken = code.branches.get(&at.instruction.address.0);
            let row_at =
                |target| instructions.binary_search_by_key(&target, |other| other.instruction.address).ok();
            InstructionRow {
                address: format!("{:#x}", at.instruction.address.0),
                text: shown(&at.text),
                place: line.map(|(file, number)| place(file, number)),
                source,
                target: at.target_name.map(shown),
                jumps_to: at
                    .instruction
                    .target
                    .filter(|_| !at.instruction.is_call())
                    .and_then(row_at)
                    .map(|row| row as u32),
                own: figure(hit.own),
                total: figure(hit.total),
                heat: hit.total.unsigned_abs() as f64 / largest,
                branch: taken.map(taken_text),
                mispredicted: taken.is_some_and(|counts| counts.mispredicted > 0),
            }
        };
        let rows = instructions.iter().zip(&hits).map(&mut row).collect();
        let rank = |&index: &usize| {
            (hits[index].is_wanted, hits[index].total.unsigned_abs(), std::cmp::Reverse(index))
        };
        let name = code
            .binary
            .frames(address)
            .last()
            .and_then(|frame| frame.name)
            .map(|name| shown(name.readable()));
        Ok(Routine {
            name: name.unwrap_or_else(|| format!("{:#x}", address.0)),
            module: shown(base_name(code.binary.path())),
            hottest: (0..hits.len()).max_by_key(rank).unwrap_or(0) as u32,
            rows,
        })
    }
}

fn taken_text(counts: &Counts) -> String {
    let taken = format!("taken {}", plural(grouped(counts.count.unsigned_abs().into()), "time"));
    match counts.mispredicted.unsigned_abs() {
        0 => taken,
        mispredicted => format!("{taken}, {} mispredicted", grouped(mispredicted.into())),
    }
}
