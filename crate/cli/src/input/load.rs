//! Reads files side by side, and hands them to a workspace in the order that they were named in.

use std::collections::HashSet;

use profscope_core::Problem;
use profscope_core::front_end::{
    self, AnalysisOptions, Content, Engine, ItemId, Kind, Library, Opened, Origin, ReadOptions, Restored,
    SavedBuild, Side, Unread,
};
use rayon::prelude::*;

use super::progress::Progress;
use super::sums::Adder;
use super::{Finder, Input, Lister, Outputs, Sums};
use crate::failure::{Failure, Result};
use crate::flags::{ReadFlags, WriteFlags};
use crate::output::Notices;

/// Files read at once. Adding up is serial, so more would take memory and gain no time.
const LARGEST_BATCH: usize = 8;
/// Joining a smaller part to the rest of its file takes longer than reading it saves.
const SMALLEST_PART: u64 = 16 << 20;

/// What a command is going to do with its inputs, which decides how much of them is kept.
#[derive(Clone, Default)]
pub struct Plan<'a> {
    /// The runs are kept apart if there is none.
    pub sums: Option<Sums>,
    /// Nobody will ask for lines or instructions.
    pub functions_only: bool,
    /// Somebody will ask when the samples were taken.
    pub keeps_times: bool,
    /// The files that the command is going to write.
    pub writes: Option<&'a WriteFlags>,
    /// The builds of a saved series are going to be used.
    pub takes_series: bool,
}

impl Plan<'_> {
    /// The same plan for a command that needs times. Each run has a clock of its own, so none are added up.
    pub fn with_times(self) -> Self {
        Self {
            sums: None,
            keeps_times: true,
            ..self
        }
    }
}

/// The inputs of a command, read and resolved.
pub struct Loaded<'e> {
    pub engine: &'e mut Engine,
    /// The state of the last saved file among the inputs.
    pub restored: Option<Restored>,
    /// The builds of that file, if it holds a series.
    pub builds: Vec<SavedBuild>,
    pub notices: Notices,
}

/// `list` turns the command's own arguments into inputs. Nothing is freed: the end of the process does that in no time.
pub fn load(
    list: impl FnOnce(&mut Lister) -> Result<Vec<Input>>,
    flags: &ReadFlags,
    plan: Plan,
) -> Result<Loaded<'static>> {
    load_into(
        Box::leak(Box::default()),
        Box::leak(Box::default()),
        list,
        flags,
        plan,
    )
}

/// The same, into an empty `engine`. `library` keeps the binaries that were opened.
pub fn load_into<'e>(
    engine: &'e mut Engine,
    library: &'e Library,
    list: impl FnOnce(&mut Lister) -> Result<Vec<Input>>,
    flags: &ReadFlags,
    plan: Plan,
) -> Result<Loaded<'e>> {
    let mut lister = Lister::new(Outputs::new(plan.writes));
    let mut inputs = list(&mut lister)?;
    let sides = first_of_each_side(&inputs);
    inputs.extend(lister.list_sources(&flags.sources)?);
    for input in &mut inputs {
        input.origin.drop = drop_of(input.side);
        input.origin.format = flags.format.filter(|_| !input.is_binary);
    }
    // Binaries come first, so that each profile can be named, added up and let go at once.
    let (binaries, others): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|input| input.is_binary);
    let (mut to_read, settled): (Vec<_>, Vec<_>) = others.into_iter().partition(Input::needs_bytes);
    if plan.sums.is_some() {
        // Whether a profile in a folder counts depends on those that were named.
        to_read.sort_by_key(|input| !input.is_named());
    }
    let progress = Progress::new(to_read.iter().map(|input| input.origin.file.size()).sum());
    to_read
        .iter_mut()
        .for_each(|input| input.origin.file = progress.watch(&input.origin.file));

    let finder = Finder::new(&flags.search)?;
    let mut loader = Loader {
        engine,
        library,
        finder,
        plan: plan.clone(),
        met: Met::default(),
    };
    for input in binaries.iter().chain(&settled) {
        loader.shelve(input, read(input, &plan, 1))?;
    }
    loader.read_profiles(&to_read)?;
    // The range in a saved file is known only once that has been read.
    let has_range = (loader.met.restored.as_ref()).is_some_and(|it| it.options.samples.chooses_time());
    let lacks_times = has_range && !plan.keeps_times && matches!(plan.sums, None | Some(Sums::OfEachSide));
    if lacks_times {
        loader.plan = plan.with_times();
    }
    if loader.met.late_binary || lacks_times {
        loader.engine.workspace.forget_runs();
        loader.met = Met::default();
        loader.read_profiles(&to_read)?;
    }
    drop(progress);
    loader.finish(&sides)
}

/// The arguments of a side are one drop.
fn drop_of(side: Side) -> u32 {
    side as u32
}

/// What was given for one side, for the error if there is no profile in it.
struct GivenSide {
    side: Side,
    argument: String,
    has_more_arguments: bool,
    is_binary: bool,
}

fn first_of_each_side(inputs: &[Input]) -> Vec<GivenSide> {
    let given = |side| {
        let mut of_side = inputs.iter().filter(move |input| input.side == side);
        let first = of_side.next()?;
        Some(GivenSide {
            side,
            argument: first.argument().into(),
            has_more_arguments: of_side.any(|input| input.argument() != first.argument()),
            is_binary: first.is_named() && first.is_binary,
        })
    };
    Side::BOTH.into_iter().filter_map(given).collect()
}

/// `threads` may work on this one file.
fn read(input: &Input, plan: &Plan, threads: usize) -> Vec<Opened> {
    let file = &input.origin.file;
    let whole = |content| {
        vec![Opened {
            path: file.path.clone(),
            content: Ok(content),
        }]
    };
    if let Some(passed) = input.passed.clone() {
        return whole(Content::PassedOver { passed, text: None });
    }
    let options = || ReadOptions {
        functions_only: plan.functions_only,
        ..input.origin.options().with_times(plan.keeps_times)
    };
    if let count @ 2.. = (file.size() / SMALLEST_PART).min(threads as u64) as u32 {
        let parts = (0..count)
            .into_par_iter()
            .map(|index| front_end::read_part(file, options(), index, count));
        if let Some(profile) = parts.collect::<Option<_>>().and_then(front_end::join_parts) {
            return whole(Content::Profile(profile.into()));
        }
    }
    let mut contents = Vec::new();
    front_end::open(file, options(), &mut |opened| contents.push(opened));
    contents
}

struct Loader<'e, 'a> {
    engine: &'e mut Engine,
    library: &'e Library,
    finder: Finder,
    plan: Plan<'a>,
    met: Met,
}

/// What one pass over the inputs has come across.
#[derive(Default)]
struct Met {
    notices: Notices,
    restored: Option<Restored>,
    builds: Vec<SavedBuild>,
    empty: Vec<(Side, Problem)>,
    sides_with_runs: HashSet<Side>,
    /// Some run has come since the last were added up.
    new_runs: bool,
    addresses: bool,
    /// Runs that a binary could have named have been added up.
    added_addresses: bool,
    /// Only after that did a binary come out of an archive, so the pass has to be repeated.
    late_binary: bool,
}

impl<'e> Loader<'e, '_> {
    fn read_profiles(&mut self, inputs: &[Input]) -> Result<()> {
        let sums = self.plan.sums.clone();
        let mut adder = sums.as_ref().map(Adder::new);
        self.read_all(inputs, adder.as_mut())?;
        for side in Side::BOTH {
            let Some(look) = self.engine.workspace.second_look(side, drop_of(side)) else {
                continue;
            };
            let again = inputs
                .iter()
                .filter(|input| input.side == side && look.paths.contains(&input.origin.file.path));
            let mut again: Vec<_> = again.cloned().collect();
            again
                .iter_mut()
                .for_each(|input| input.origin.second_look = Some(look.reason));
            self.read_all(&again, adder.as_mut())?;
        }
        if let Some(damaged) = self.engine.workspace.damaged_profiles().next() {
            return Err(damaged.clone().into());
        }
        match adder {
            Some(adder) => adder.finish(&mut self.engine.workspace),
            None => {
                self.engine.workspace.discard_set_aside();
                self.resolve();
                refuse_without_program(&self.engine.workspace.notices())
            }
        }
    }

    fn read_all(&mut self, inputs: &[Input], mut adder: Option<&mut Adder>) -> Result<()> {
        let plan = &self.plan.clone();
        let mut waiting: Vec<(&Input, Vec<Opened>)> = Vec::new();
        let threads = rayon::current_num_threads().min(LARGEST_BATCH);
        let large = inputs
            .iter()
            .filter(|input| input.origin.file.size() >= SMALLEST_PART)
            .count();
        let threads_each = threads / large.max(1);
        // Each batch is read while the one before it is added up.
        for batch in inputs.chunks(threads.max(2)).chain([&[][..]]) {
            let ready = std::mem::take(&mut waiting);
            let unread = match batch.first() {
                Some(next) if next.is_named() => Unread::NamedFiles,
                Some(_) => Unread::FilesInFolders,
                None => Unread::Nothing,
            };
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    waiting = batch
                        .par_iter()
                        .map(|it| (it, read(it, plan, threads_each)))
                        .collect()
                });
                ready
                    .into_iter()
                    .try_for_each(|(input, contents)| self.shelve(input, contents))?;
                if unread == Unread::Nothing {
                    for side in Side::BOTH {
                        self.engine.workspace.join_pieces(side, drop_of(side));
                    }
                }
                let is_due = std::mem::take(&mut self.met.new_runs) || unread == Unread::Nothing;
                adder
                    .as_mut()
                    .filter(|_| is_due)
                    .map_or(Ok(()), |adder| self.add_up(adder, unread))
            })?;
        }
        self.engine.workspace.admit();
        Ok(())
    }

    fn shelve(&mut self, input: &Input, contents: Vec<Opened>) -> Result<()> {
        for mut opened in contents {
            match &mut opened.content {
                Ok(Content::Binary { file, identity }) => {
                    self.finder.given(file, identity);
                    self.met.late_binary |= self.met.added_addresses;
                }
                Ok(Content::Profile(profile)) => {
                    self.met.new_runs = true;
                    self.met.addresses |= front_end::needs_binaries(profile);
                }
                Ok(Content::Piece(_)) => self.met.addresses = true,
                Ok(Content::Saved(_)) => self.met.new_runs = true,
                _ => {}
            }
            match self.engine.add(input.side, &input.origin, opened) {
                Err(problem) if problem.details().kind == Kind::Empty => {
                    self.met.empty.push((input.side, problem))
                }
                Err(problem) => return Err(problem.into()),
                Ok(added) if added.restored.is_some() => {
                    self.refuse_comparison(&input.origin, &added.items)?;
                    self.met.restored = added.restored;
                    self.met.builds = added.builds;
                }
                Ok(_) => {}
            }
        }
        Ok(())
    }

    /// `merge` and `diff` have no place for the second side of a saved file.
    fn refuse_comparison(&mut self, origin: &Origin, items: &[ItemId]) -> Result<()> {
        if !matches!(self.plan.sums, Some(Sums::Merge(_) | Sums::Difference(_))) {
            return Ok(());
        }
        let shelf = self.engine.shelf(&AnalysisOptions::default());
        if [shelf.baseline, shelf.candidate]
            .iter()
            .all(|side| side.runs.iter().any(|run| items.contains(&run.item)))
        {
            let what =
                "it holds a comparison, which cannot be added up; `profscope convert` writes its difference";
            return Err(Failure::of_file(&origin.file.path, what));
        }
        Ok(())
    }

    fn resolve(&mut self) {
        self.finder.complete(&mut self.engine.workspace);
        loop {
            let jobs = self.engine.workspace.jobs();
            let library = self.library;
            let unwinds = jobs.iter().any(|job| job.reread.is_some());
            let done: Vec<_> = jobs
                .into_par_iter()
                .map(|job| (job.run(library), job.ticket))
                .collect();
            done.into_iter()
                .for_each(|(resolved, ticket)| self.engine.workspace.finish(ticket, resolved));
            // Only unwinding brings to light the binaries that call others and have no sample themselves.
            if !(unwinds && self.finder.complete(&mut self.engine.workspace)) {
                break;
            }
        }
        self.met
            .sides_with_runs
            .extend(self.engine.workspace.profiles().map(|(side, ..)| side));
    }

    fn add_up(&mut self, adder: &mut Adder, unread: Unread) -> Result<()> {
        self.engine.workspace.admit();
        self.resolve();
        self.met.added_addresses |= self.met.addresses;
        for run in self.engine.workspace.take_runs(unread) {
            refuse_without_program(&run.profile.notices)?;
            run.profile
                .notices
                .iter()
                .for_each(|notice| self.met.notices.add(notice));
            adder.add(run)?;
        }
        Ok(())
    }

    fn finish(self, sides: &[GivenSide]) -> Result<Loaded<'e>> {
        let Self {
            engine,
            met:
                Met {
                    restored,
                    builds,
                    mut notices,
                    empty,
                    sides_with_runs,
                    ..
                },
            ..
        } = self;
        // A side that was asked for and stayed empty would turn a comparison into something else.
        if let Some(given) = sides.iter().rfind(|given| !sides_with_runs.contains(&given.side)) {
            engine
                .workspace
                .loading_notices()
                .iter()
                .for_each(|notice| notices.add(notice));
            notices.print();
            let empty = empty.into_iter().find(|(side, _)| *side == given.side);
            return Err(empty.map_or_else(|| no_profile(given), |(_, problem)| problem.into()));
        }
        let empty = empty.into_iter().map(|(_, problem)| problem);
        let all = empty
            .chain(engine.workspace.notices())
            .chain(engine.workspace.loading_notices());
        all.for_each(|notice| notices.add(&notice));
        Ok(Loaded {
            engine,
            restored,
            builds,
            notices,
        })
    }
}

/// The page waits for a profile's program to be dropped, but here none can come later.
fn refuse_without_program(notices: &[Problem]) -> Result<()> {
    let found = notices
        .iter()
        .find(|notice| notice.details().kind == Kind::NoProgram);
    found.map_or(Ok(()), |problem| Err(problem.clone().into()))
}

fn no_profile(given: &GivenSide) -> Failure {
    let what = if given.has_more_arguments {
        "there is no profile in it, or in the files given with it"
    } else if given.is_binary {
        "this is a binary, and there is no profile to go with it"
    } else {
        "there is no profile in it"
    };
    Failure::no_profile(&given.argument, what)
}
