//! Takes whatever a file gave through the analysis and the writers. The fuzzer in `tests/fuzz` shares it.
//!
//! Any step may refuse. None may panic or hang.

use profscope_core::Result;
use profscope_core::internal::binary::{Binary, Companions, Identity, Unwinder};
use profscope_core::internal::file::File;
use profscope_core::internal::format::{self, Format, ReadOptions};
use profscope_core::internal::profile::VirtualAddress;
use profscope_core::internal::workspace::api::*;
use profscope_core::internal::workspace::{Merge, Origin, Workspace, export_targets};

const SCREEN: Window = Window { start: 0, length: 12 };

/// A number that is spent on choices: one tour of everything would be too slow for many inputs.
pub struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % sides
    }

    pub fn one_in(&mut self, sides: usize) -> bool {
        self.roll(sides) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.roll(choices.len().max(1))).cloned()
    }
}

/// Gives whether anything came of it, or the state that it was saved in.
pub fn add(
    workspace: &mut Workspace,
    side: Side,
    file: File,
    format: Option<&'static Format>,
) -> Option<AnalysisOptions> {
    let (origin, mut options) = (Origin { format, ..Origin::named(file) }, None);
    format::open(
        &origin.file,
        ReadOptions { format, ..ReadOptions::default() },
        &mut |opened| match workspace.add(side, &origin, opened) {
            Ok(added) => options = Some(added.restored.map(|restored| restored.options).unwrap_or_default()),
            Err(problem) => assert!(problem.details().file.is_some(), "an error names its file: {problem}"),
        },
    );
    options
}

/// Asks `stops` questions, of a options that the dice change first.
pub fn tour(workspace: &mut Workspace, mut options: AnalysisOptions, dice: &mut Dice, stops: usize) {
    workspace.settle();
    let Ok(summary) = workspace.summary(&options) else { return };
    if dice.one_in(2) {
        options.metric = dice.pick(&summary.metrics).map(|metric| metric.name);
    }
    let Ok(functions) = workspace.functions(&options, &table(Grouping::Function, Sort::default())) else {
        return;
    };
    let Some(row) = dice.pick(&functions.rows) else { return };
    change(&mut options, &row.subject, dice);
    for _ in 0..stops {
        _ = ask(workspace, &options, row.subject.key.clone(), dice);
    }
}

fn change(options: &mut AnalysisOptions, subject: &Subject, dice: &mut Dice) {
    use Action::*;
    let action = [Focus, Hide, Drop, Collapse, Squash, FoldRecursion][dice.roll(6)];
    match dice.roll(14) {
        0 | 1 => options.filters.push(Filter { action, target: Target::Function(subject.key.clone()) }),
        2 => options.filters.push(Filter { action, target: Target::Module(subject.module.clone()) }),
        3 => (options.hide_inlined, options.hide_idle_threads) = (true, true),
        4 => (options.hide_system_code, options.full_names) = (true, true),
        5 => options.merge_instantiations = true,
        6 => (options.literal, options.scale) = (true, Scale::Sum),
        7 => options.scale = Scale::Share,
        8 => options.only = Some(Side::Baseline),
        _ => {}
    }
}

fn table(grouping: Grouping, sort: Sort) -> FunctionsQuery {
    FunctionsQuery {
        grouping,
        sort,
        search: Search::default(),
        columns: Vec::new(),
        fold_unresolved: grouping == Grouping::Function,
        unfolded: Vec::new(),
        fold_noise: false,
        window: SCREEN,
        locate: None,
        recorded_names: true,
    }
}

fn ask(
    workspace: &mut Workspace,
    options: &AnalysisOptions,
    function: FunctionKey,
    dice: &mut Dice,
) -> Result<()> {
    let (inverted, search) = (dice.one_in(2), Search::default());
    match dice.roll(14) {
        0 => {
            let grouping = [Grouping::Line, Grouping::File, Grouping::Module][dice.roll(3)];
            let by = dice.pick(&[SortBy::Total, SortBy::Base, SortBy::Calls, SortBy::Name]).unwrap();
            workspace.functions(options, &table(grouping, Sort { by, reversed: inverted }))?;
        }
        1 => {
            let query = TreeQuery {
                inverted,
                toggles: Vec::new(),
                reveal: None,
                open_above: dice.one_in(2).then_some(0.01),
                max_depth: None,
                search,
                window: SCREEN,
                locate: None,
            };
            if let Some(row) = dice.pick(&workspace.tree(options, &query)?.rows) {
                let selection = workspace.node(options, &NodeQuery { inverted, node: row.node })?.selection;
                workspace.stack_text(options, &selection)?;
            }
        }
        2 => {
            let zoom = Zoom::default();
            workspace.flame(
                options,
                &FlameQuery { inverted, zoom, pixels: 200.0, levels: SCREEN, search, locate: None },
            )?;
        }
        3 => {
            workspace.inspect(options, &function)?;
            workspace.graph(options, &function)?;
        }
        4 => _ = workspace.source(options, &SourceQuery { function, file: None })?,
        5 => {
            _ = workspace.branches(
                options,
                &BranchesQuery { side: None, mispredicted_first: dice.one_in(2), window: SCREEN },
            );
            workspace.assembly(options, &AssemblyQuery { function, side: None })?;
        }
        6 => {
            workspace.shelf(options);
            workspace.contexts(options)?;
        }
        7 => {
            workspace.summary(options)?;
            workspace.story(options)?;
            workspace.growth(options, None, 0.05)?;
        }
        8 => {
            let mut merge =
                if inverted { Merge::difference(&options.rules)? } else { Merge::new(&options.rules)? };
            for (side, path, profile) in workspace.profiles() {
                merge.add(side, path, profile.clone())?;
            }
            merge.finish()?;
        }
        _ => write_and_read(workspace, options, dice)?,
    }
    Ok(())
}

fn write_and_read(workspace: &mut Workspace, options: &AnalysisOptions, dice: &mut Dice) -> Result<()> {
    let to = dice.pick(&export_targets()).unwrap().name;
    let side = dice.one_in(2).then_some(Side::Candidate);
    let query =
        ExportQuery { to, side, view: View::default(), hide_names: dice.one_in(4), include_sources: true };
    let mut bytes = Vec::new();
    workspace.export(options, &query, &mut bytes)?;
    if query.to == "profscope" {
        format::open(&File::in_memory("saved", bytes), ReadOptions::default(), &mut |opened| {
            if let Err(problem) = opened.content {
                panic!("what was saved does not open: {problem}");
            }
        });
    }
    Ok(())
}

/// Looks into a binary as no one profile would. Any of the files may be the damaged one.
pub fn tour_binary(file: &File, companion: Option<&File>, dice: &mut Dice) -> Result<()> {
    let other = companion.map(Identity::of).transpose()?;
    let mut companions = Companions::default();
    let identity = Identity::of(file)?;
    match companion.zip(other.as_ref()) {
        Some((split, other)) if !other.dwo_ids.is_empty() => companions.split.push((split, &other.dwo_ids)),
        Some((shared, _)) if identity.shared_link.is_some() => companions.shared = Some(shared),
        _ => companions.debug = companion,
    }
    let binary = Binary::open(file, &identity, &companions)?;
    let symbols = binary.symbols().iter().map(|symbol| symbol.address.0);
    let functions = binary.subprograms().into_iter().flat_map(|(_, ranges)| ranges).map(|range| range.start);
    let starts: Vec<_> = symbols.chain(functions).collect();
    for _ in 0..16 {
        let address = dice.pick(&starts).unwrap_or(0x1000).wrapping_add(dice.roll(48) as u64);
        for name in binary.frames(VirtualAddress(address)).iter().filter_map(|frame| frame.name) {
            name.readable();
        }
    }
    Unwinder::of(&binary);
    binary.losses();
    binary.disassemble(VirtualAddress(dice.pick(&starts).unwrap_or(0))).map(drop)
}
