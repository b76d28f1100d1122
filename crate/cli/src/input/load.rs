//! Reads files side by side, and hands them to a workspace in the order that they were named in.

use std::collections::HashSet;

use profscope_core::Problem;
use profscope_core::internal::Kind;
use profscope_core::internal::format::{self, Content, Opened, ReadOptions};
use profscope_core::internal::resolve::{self, Library};
use profscope_core::internal::workspace::api::{ItemId, Lens, Restored, Side};
use profscope_core::internal::workspace::{Origin, Workspace};
use rayon::prelude::*;

use super::progress::Progress;
use super::sums::Adder;
use super::{Finder, Input, Sums};
use crate::failure::{Failure, Result};
use crate::flags::ReadFlags;
use crate::output::messages::Notices;

/// Files read at once. Adding up is serial, so more would take memory and gain no time.
const LARGEST_BATCH: usize = 8;
/// Joining a smaller part to the rest of its file takes longer than reading it saves.
const SMALLEST_PART: u64 = 16 << 20;

#[derive(Default)]
pub struct Plan {
    /// The runs are kept apart if there is none.
    pub sums: Option<Sums>,
    /// Nobody will ask for lines or instructions.
    pub functions_only: bool,
}

pub struct Loaded {
    /// Never freed: the end of the process does that in no time.
    pub workspace: &'static mut Workspace,
    /// The state of the last saved file among the inputs.
    pub restored: Option<Restored>,
    pub notices: Notices,
}

pub fn load(mut inputs: Vec<Input>, flags: &ReadFlags, plan: Plan) -> Result<Loaded> {
    // Binaries come first, so that each profile can be named, added up and let go at once.
    inputs.sort_by_key(|input| !input.is_binary);
    let count = inputs.partition_point(|input| input.is_binary);
    let (binaries, others) = inputs.split_at_mut(count);
    let progress = Progress::new(others.iter().map(|input| input.file.size()).sum());
    others.iter_mut().for_each(|input| input.file = progress.watch(&input.file));

    let workspace = Box::leak(Box::default());
    let library = Box::leak(Box::default());
    let finder = Finder::new(&flags.search)?;
    let mut loader = Loader { workspace, library, finder, flags, plan: &plan, met: Met::default() };
    for input in &*binaries {
        loader.shelve(input, read(input, flags, &plan, 1))?;
    }
    loader.read_all(others)?;
    if loader.met.late_binary {
        loader.workspace.take_runs();
        loader.met = Met::default();
        loader.read_all(others)?;
    }
    loader.check_sides(&inputs)?;

    let Loader { workspace, met: Met { restored, mut notices, empty, .. }, .. } = loader;
    empty.iter().map(|(_, problem)| problem).chain(&workspace.notices()).for_each(|it| notices.add(it));
    Ok(Loaded { workspace, restored, notices })
}

/// `threads` may work on this one file.
fn read(input: &Input, flags: &ReadFlags, plan: &Plan, threads: usize) -> Vec<Opened> {
    let format = flags.format.filter(|_| !input.is_binary);
    let options = || ReadOptions { format, functions_only: plan.functions_only, ..ReadOptions::default() };
    if let count @ 2.. = (input.file.size() / SMALLEST_PART).min(threads as u64) as u32 {
        let parts =
            (0..count).into_par_iter().map(|index| format::read_part(&input.file, options(), index, count));
        if let Some(profile) = parts.collect::<Option<_>>().and_then(format::join) {
            return vec![Opened {
                path: input.file.path.clone(),
                content: Ok(Content::Profile(profile.into())),
            }];
        }
    }
    let mut contents = Vec::new();
    format::open(&input.file, options(), &mut |opened| contents.push(opened));
    contents
}

struct Loader<'a> {
    workspace: &'static mut Workspace,
    library: &'static Library,
    finder: Finder,
    flags: &'a ReadFlags,
    plan: &'a Plan,
    met: Met,
}

/// What one pass over the inputs has come across.
#[derive(Default)]
struct Met {
    notices: Notices,
    restored: Option<Restored>,
    empty: Vec<(Side, Problem)>,
    sides_with_runs: HashSet<Side>,
    addresses: bool,
    /// Runs that a binary could have named have been added up.
    added_addresses: bool,
    /// Only after that did a binary come out of an archive, so the pass has to be repeated.
    late_binary: bool,
}

impl Loader<'_> {
    fn read_all(&mut self, inputs: &[Input]) -> Result<()> {
        let (flags, plan) = (self.flags, self.plan);
        let mut adder = plan.sums.as_ref().map(Adder::new);
        let mut waiting: Vec<(&Input, Vec<Opened>)> = Vec::new();
        let threads = rayon::current_num_threads().min(LARGEST_BATCH);
        let large = inputs.iter().filter(|input| input.file.size() >= SMALLEST_PART).count();
        let (batches, threads_each) = (inputs.chunks(threads.max(2)), threads / large.max(1));
        // Each batch is read while the one before it is added up.
        for batch in batches.chain([&[][..]]) {
            let ready = std::mem::take(&mut waiting);
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    waiting = batch.par_iter().map(|it| (it, read(it, flags, plan, threads_each))).collect()
                });
                ready.into_iter().try_for_each(|(input, contents)| self.shelve(input, contents))?;
                adder.as_mut().map_or(Ok(()), |adder| self.add_up(adder))
            })?;
        }
        match adder {
            Some(adder) => adder.finish(self.workspace),
            None => self.resolve(),
        }
    }

    fn shelve(&mut self, input: &Input, contents: Vec<Opened>) -> Result<()> {
        for opened in contents {
            let named = input.named && opened.path == input.file.path;
            match &opened.content {
                Ok(Content::Binary(file)) => {
                    // The shelf judges whether a damaged binary is an error.
                    self.finder.given(file).ok();
                    self.met.late_binary |= self.met.added_addresses;
                }
                Ok(Content::Profile(profile)) => self.met.addresses |= resolve::is_needed(profile),
                _ => {}
            }
            let origin = Origin { file: input.file.clone(), format: self.flags.format, named };
            match self.workspace.add(input.side, &origin, opened) {
                Err(problem) if problem.details().kind == Kind::Empty => {
                    self.met.empty.push((input.side, problem))
                }
                Err(problem) => return Err(problem.into()),
                Ok(added) if added.restored.is_some() => {
                    self.refuse_comparison(input, &added.items)?;
                    self.met.restored = added.restored;
                }
                Ok(_) => {}
            }
        }
        Ok(())
    }

    /// `merge` and `diff` have no place for the second side of a saved file.
    fn refuse_comparison(&mut self, input: &Input, items: &[ItemId]) -> Result<()> {
        if !matches!(self.plan.sums, Some(Sums::Merge(_) | Sums::Difference(_))) {
            return Ok(());
        }
        let shelf = self.workspace.shelf(&Lens::default());
        if [shelf.baseline, shelf.candidate]
            .iter()
            .all(|side| side.runs.iter().any(|run| items.contains(&run.item)))
        {
            let what =
                "it holds a comparison, which cannot be added up; `profscope convert` writes its difference";
            return Err(Failure::of_file(&input.file.path, what));
        }
        Ok(())
    }

    fn resolve(&mut self) -> Result<()> {
        self.finder.complete(self.workspace)?;
        loop {
            let (jobs, library) = (self.workspace.jobs(), self.library);
            let unwinds = jobs.iter().any(|job| job.reread.is_some());
            let done: Vec<_> = jobs.into_par_iter().map(|job| (job.run(library), job.ticket)).collect();
            done.into_iter().for_each(|(resolved, ticket)| self.workspace.finish(ticket, resolved));
            // Only unwinding brings to light the binaries that call others and have no sample themselves.
            if !(unwinds && self.finder.complete(self.workspace)?) {
                break;
            }
        }
        self.met.sides_with_runs.extend(self.workspace.profiles().map(|(side, ..)| side));
        Ok(())
    }

    fn add_up(&mut self, adder: &mut Adder) -> Result<()> {
        self.resolve()?;
        self.met.added_addresses |= self.met.addresses;
        self.workspace.notices().iter().for_each(|notice| self.met.notices.add(notice));
        let runs = self.workspace.take_runs();
        runs.into_iter().try_for_each(|(side, path, profile)| adder.add(side, &path, profile))
    }

    /// A side that was asked for and stayed empty would turn a comparison into something else.
    fn check_sides(&self, inputs: &[Input]) -> Result<()> {
        let Some(input) = inputs.iter().rfind(|input| !self.met.sides_with_runs.contains(&input.side)) else {
            return Ok(());
        };
        if let Some((_, empty)) = self.met.empty.iter().find(|(side, _)| *side == input.side) {
            return Err(empty.clone().into());
        }
        let others = inputs.iter().filter(|other| other.side == input.side).count() - 1;
        let what = match (others, input.is_binary) {
            (0, true) => "this is a binary, and there is no profile to go with it",
            (0, false) => "there is no profile in it",
            _ => "there is no profile in it, or in the files given with it",
        };
        Err(Failure::of_file(&input.file.path, what))
    }
}
