//! Takes whatever a file gave through the analysis and the writers. The fuzzer in `tests/fuzz` shares it.
//!
//! Any step may refuse. None may panic or hang.

use profscope_core::Result;
use profscope_core::front_end::*;

const SCREEN: Window = Window { start: 0, length: 12 };

/// A number that is spent on choices: one tour of everything would be too slow for many inputs.
pub struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self, sides: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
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
    engine: &mut Engine,
    side: Side,
    file: File,
    format: Option<&'static Format>,
) -> Option<AnalysisOptions> {
    let origin = Origin {
        format,
        ..Origin::named(file)
    };
    let mut options = None;
    open(
        &origin.file,
        ReadOptions {
            format,
            // A budget that some fixtures exceed has their rows merged.
            timeline_budget: 600,
            ..ReadOptions::default()
        },
        &mut |opened| match engine.add(side, &origin, opened) {
            Ok(added) => {
                options = Some(
                    added
                        .restored
                        .map(|restored| restored.options)
                        .unwrap_or_default(),
                )
            }
            Err(problem) => assert!(
                problem.details().file.is_some(),
                "an error names its file: {problem}"
            ),
        },
    );
    options
}

/// Asks `stops` questions, under options that the dice change first.
pub fn tour(engine: &mut Engine, mut options: AnalysisOptions, dice: &mut Dice, stops: usize) {
    engine.workspace.settle();
    let Ok(summary) = engine.summary(&options) else {
        return;
    };
    if dice.one_in(2) {
        options.metric = dice.pick(&summary.metrics).map(|metric| metric.name);
    }
    let Ok(functions) = engine.functions(&options, &table(Grouping::Function, Sort::default())) else {
        return;
    };
    let Some(row) = dice.pick(&functions.rows) else {
        return;
    };
    change(&mut options, &row.subject, dice);
    if let Some(time) = summary.time.filter(|_| dice.one_in(2)) {
        choose_time(&mut options, time.length as u64, dice);
    }
    for _ in 0..stops {
        _ = ask(engine, &options, row.subject.key.clone(), dice);
    }
}

fn change(options: &mut AnalysisOptions, subject: &Subject, dice: &mut Dice) {
    use Action::*;
    let action = [Focus, Hide, Drop, Collapse, Squash, FoldRecursion][dice.roll(6)];
    match dice.roll(14) {
        0 | 1 => options.stacks.filters.push(Filter {
            action,
            target: Target::Row(RowKey::Function(subject.key.clone())),
        }),
        2 => options.stacks.filters.push(Filter {
            action,
            target: Target::Row(RowKey::Binary(subject.module.clone())),
        }),
        3 => (options.stacks.hide_inlined, options.samples.hide_idle_threads) = (true, true),
        4 => (options.stacks.hide_system_code, options.full_names) = (true, true),
        5 => options.pairing.merge_instantiations = true,
        6 => (options.pairing.literal, options.scale) = (true, Scale::Sum),
        7 => options.scale = Scale::Share,
        8 => options.only = Some(Side::Baseline),
        9 => options.pairing.merge_lines = Some(true),
        _ => {}
    }
}

fn choose_time(options: &mut AnalysisOptions, length: u64, dice: &mut Dice) {
    let mut range = || {
        let start = length / 8 * dice.roll(8) as u64;
        TimeRange {
            start,
            end: dice.one_in(2).then_some(start + length / 8 + 1),
        }
    };
    options.samples.time = Some(range());
    let second = BaseTime::Range(range());
    options.samples.base_time = [None, None, Some(BaseTime::Rest), Some(second)][dice.roll(4)];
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

fn ask(engine: &mut Engine, options: &AnalysisOptions, function: FunctionKey, dice: &mut Dice) -> Result<()> {
    let inverted = dice.one_in(2);
    let search = Search::default();
    match dice.roll(15) {
        0 => {
            let grouping = [Grouping::Line, Grouping::File, Grouping::Module][dice.roll(3)];
            let by = dice
                .pick(&[SortBy::Total, SortBy::Base, SortBy::Calls, SortBy::Name])
                .unwrap();
            engine.functions(
                options,
                &table(
                    grouping,
                    Sort {
                        by,
                        reversed: inverted,
                    },
                ),
            )?;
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
            if let Some(row) = dice.pick(&engine.tree(options, &query)?.rows) {
                let selection = engine
                    .node(
                        options,
                        &NodeQuery {
                            inverted,
                            node: row.node,
                        },
                    )?
                    .selection;
                engine.stack_text(options, &selection)?;
            }
        }
        2 => {
            let zoom = Zoom::default();
            engine.flame(
                options,
                &FlameQuery {
                    fold_trunks: dice.one_in(2),
                    colour_by: ColourBy::Package,
                    by_time: dice.one_in(2),
                    inverted,
                    zoom,
                    pixels: 200.0,
                    levels: SCREEN,
                    search,
                    locate: None,
                },
            )?;
        }
        3 => {
            engine.inspect(options, &function)?;
            let centre = dice.one_in(2).then(|| function.clone());
            engine.graph(
                options,
                &GraphQuery {
                    centre,
                    size: 4,
                    including: Some(function),
                },
            )?;
        }
        4 => {
            _ = engine.source(
                options,
                &SourceQuery {
                    function,
                    file: None,
                    row: None,
                },
            )?
        }
        5 => {
            _ = engine.branches(
                options,
                &BranchesQuery {
                    mispredicted_first: dice.one_in(2),
                    window: SCREEN,
                    ..Default::default()
                },
            );
            engine.assembly(options, &AssemblyQuery { function, side: None })?;
        }
        6 => {
            engine.shelf(options);
            engine.contexts(options)?;
        }
        7 => {
            engine.summary(options)?;
            engine.change_summary(options)?;
            let gate = GateQuery {
                threshold: 0.05,
                any_function: true,
                ..GateQuery::default()
            };
            engine.gate(options, &gate)?;
        }
        8 => {
            let mut merge = if inverted {
                Merge::difference(&options.pairing.rules)?
            } else {
                Merge::new(&options.pairing.rules)?
            };
            for (side, path, profile) in engine.workspace.profiles() {
                merge.add(side, path, profile.clone())?;
            }
            merge.finish()?;
        }
        9 => {
            engine.thread_costs(options)?;
            let query = TimelineQuery {
                buckets: 50,
                rows: SCREEN,
                selected: Some(function),
                exact: inverted,
                ..TimelineQuery::default()
            };
            let timeline = engine.timeline(options, &query)?;
            let row = dice.pick(&timeline.rows);
            let heap = dice.pick(&timeline.heaps);
            if row.is_some() || heap.is_some() {
                let query = MomentQuery {
                    tracks: row.map(|row| row.tracks).unwrap_or_default(),
                    heap: heap.map(|heap| heap.index),
                    time: timeline.end as u64 / 2,
                    reach: timeline.step as u64,
                };
                engine.moment(options, &query)?;
            }
        }
        _ => write_and_read(engine, options, dice)?,
    }
    Ok(())
}

fn write_and_read(engine: &mut Engine, options: &AnalysisOptions, dice: &mut Dice) -> Result<()> {
    let to = dice.pick(&export_targets()).unwrap().name;
    let side = dice.one_in(2).then_some(Side::Candidate);
    let query = ExportQuery {
        to,
        side,
        hide_names: dice.one_in(4),
        include_sources: true,
        excerpts_only: dice.one_in(2),
        include_code: dice.one_in(2),
        leave_out_filtered: dice.one_in(3),
        ..Default::default()
    };
    let mut bytes = Vec::new();
    engine.export(options, &query, &mut bytes)?;
    if query.to == "profscope" {
        open(
            &File::in_memory("saved", bytes),
            ReadOptions::default(),
            &mut |opened| {
                if let Err(problem) = opened.content {
                    panic!("what was saved does not open: {problem}");
                }
            },
        );
    }
    Ok(())
}

/// Looks into a binary as no one profile would. Any of the files may be the damaged one.
pub fn tour_binary(file: &File, companion: Option<&File>, dice: &mut Dice) -> Result<()> {
    let other = companion.map(Identity::of).transpose()?;
    let mut companions = Companions::default();
    let identity = Identity::of(file)?;
    companions.slice = identity.build_ids().next().unwrap_or_default();
    match companion.zip(other.as_ref()) {
        Some((split, other)) if !other.dwo_ids.is_empty() => companions.split.push((split, &other.dwo_ids)),
        Some((shared, _)) if identity.shared_link.is_some() => companions.shared = Some(shared),
        _ => companions.debug = companion,
    }
    let binary = Binary::open(file, &identity, &companions)?;
    let symbols = binary.symbols().iter().map(|symbol| symbol.address.0);
    let functions = binary
        .subprograms()
        .into_iter()
        .flat_map(|(_, ranges)| ranges)
        .map(|range| range.start);
    let starts: Vec<_> = symbols.chain(functions).collect();
    for _ in 0..16 {
        let address = dice
            .pick(&starts)
            .unwrap_or(0x1000)
            .wrapping_add(dice.roll(48) as u64);
        for name in binary
            .frames(VirtualAddress(address))
            .iter()
            .filter_map(|frame| frame.name)
        {
            name.readable();
        }
    }
    Unwinder::of(&binary);
    binary.losses();
    binary
        .compiled_function(VirtualAddress(dice.pick(&starts).unwrap_or(0)))
        .map(|function| drop(function.disassemble()))
}
