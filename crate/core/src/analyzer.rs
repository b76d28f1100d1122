//! The public API. Programs depend on every item here, so none may change or go.

use std::io::Write;

use crate::analysis::options::{AnalysisOptions, Scale};
use crate::analysis::tables::table::row_of;
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::engine::Engine;
use crate::export::query::ExportQuery;
use crate::format;
use crate::workspace::Side;
use crate::workspace::loading::origin::Origin;

/// Profiles, the binaries that name their addresses, and what can be asked of them.
///
/// Files may be added in any order. Wherever a `metric` is asked for, `None` is the profiles' default.
#[derive(Default)]
pub struct Analyzer(Engine);

/// The cost of every function, summed over the runs. A baseline beside them is left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Costs {
    /// What was measured: `cpu`, `samples`, `Ir`.
    pub metric: String,
    /// `nanoseconds`, `bytes`, `count`, or whatever else the profile says.
    pub unit: String,
    /// Costs are exact integers with this many implied decimals. Only a profile with fractions has any.
    pub decimals: u8,
    /// The sum of all self costs.
    pub total: i64,
    /// By self cost, highest first.
    pub functions: Vec<FunctionCost>,
}

/// One row of [`Costs`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FunctionCost {
    /// Whole and demangled. It is text from a file: escape it for wherever it is shown.
    pub name: String,
    /// Spent in the function itself.
    pub self_cost: i64,
    /// With all that it calls. A recursive stack counts once.
    pub total_cost: i64,
}

/// How one function's self cost differs between the baseline and the candidate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FunctionChange {
    /// As in [`FunctionCost::name`].
    pub name: String,
    /// The mean over the baseline's runs, in the metric's unit.
    pub base: f64,
    /// The mean over the candidate's runs.
    pub candidate: f64,
    /// Whether the difference is more than noise, allowing for the number of functions.
    pub is_real: bool,
}

impl Analyzer {
    /// An analyzer with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a profile, a binary, a debug file or an archive of them, which is told by its content.
    ///
    /// `path` is never opened. It names the file in messages, and matches binaries to profiles.
    pub fn add(&mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Result<()> {
        self.add_to(Side::Candidate, File::in_memory(path, bytes))
    }

    /// As [`Self::add`], for a file of the earlier build that [`Self::changes`] compares with.
    pub fn add_baseline(&mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Result<()> {
        self.add_to(Side::Baseline, File::in_memory(path, bytes))
    }

    /// What was skipped, guessed or left unnamed. Show these with any result.
    pub fn notices(&mut self) -> Vec<Problem> {
        self.0.workspace.settle();
        [self.0.workspace.loading_notices(), self.0.workspace.notices()].concat()
    }

    /// Where the cost is.
    pub fn costs(&mut self, metric: Option<&str>) -> Result<Costs> {
        let options = AnalysisOptions {
            only: Some(Side::Candidate),
            scale: Scale::Sum,
            ..self.options(metric)?
        };
        let analysis = self.0.analysis(&options)?;
        let index = analysis.functions();
        let table = analysis.table()?;
        let side = analysis.sides().shown();
        let with_cost = index.ids().filter(|&function| table.has_cost(row_of(function)));
        let mut functions: Vec<_> = with_cost
            .map(|function| FunctionCost {
                name: index.full_name(function).into(),
                self_cost: table.costs.own.get(row_of(function)).sums[side],
                total_cost: table.costs.total.get(row_of(function)).sums[side],
            })
            .collect();
        functions.sort_by(|a, b| b.self_cost.cmp(&a.self_cost).then_with(|| a.name.cmp(&b.name)));
        let metric = analysis.measurement.metric().clone();
        let total = analysis.sides().totals[side];
        Ok(Costs {
            metric: metric.name,
            unit: metric.unit,
            decimals: metric.decimals,
            total,
            functions,
        })
    }

    /// What changed: every function with self cost on either side, real changes first and then by size.
    pub fn changes(&mut self, metric: Option<&str>) -> Result<Vec<FunctionChange>> {
        let options = self.options(metric)?;
        let analysis = self.0.analysis(&options)?;
        let index = analysis.functions();
        let table = analysis.table()?;
        let sides = analysis.compared_sides()?;
        let one = 10f64.powi(analysis.measurement.metric().decimals.into());
        let costs = index
            .ids()
            .map(|function| (function, table.costs.own.get(row_of(function))));
        let mut changes: Vec<_> = costs
            .filter(|(_, cost)| !cost.is_zero())
            .map(|(function, cost)| FunctionChange {
                name: index.full_name(function).into(),
                base: sides.value(&cost, Side::Baseline).to_f64() / one,
                candidate: sides.value(&cost, Side::Candidate).to_f64() / one,
                is_real: table.own_noise.is_real(&cost),
            })
            .collect();
        let size = |change: &FunctionChange| (change.candidate - change.base).abs();
        changes.sort_by(|a, b| b.is_real.cmp(&a.is_real).then(size(b).total_cmp(&size(a))));
        Ok(changes)
    }

    /// Writes what `profscope convert --to FORMAT` does, and gives back what the format could not hold.
    pub fn write(&mut self, format: &str, metric: Option<&str>, mut to: impl Write) -> Result<Vec<Problem>> {
        let options = self.options(metric)?;
        let query = ExportQuery {
            to: format.into(),
            ..ExportQuery::default()
        };
        let notices = self.0.export(&options, &query, &mut to)?.notices;
        Ok(notices
            .into_iter()
            .map(|notice| Problem::new(notice.what))
            .collect())
    }

    /// All the files of a side are one drop, as the command's arguments are.
    fn add_to(&mut self, side: Side, file: File) -> Result<()> {
        let origin = Origin {
            drop: side as u32,
            ..Origin::named(file)
        };
        self.open(side, &origin)?;
        self.0.workspace.join_pieces(side, origin.drop);
        if let Some(look) = self
            .0
            .workspace
            .second_look(side, origin.drop)
            .filter(|it| it.paths.contains(&origin.file.path))
        {
            self.open(
                side,
                &Origin {
                    second_look: Some(look.reason),
                    ..origin.clone()
                },
            )?;
        }
        let is_member = |problem: &&Problem| {
            problem
                .details()
                .file
                .as_ref()
                .is_some_and(|path| path.starts_with(&origin.file.path))
        };
        self.0
            .workspace
            .damaged_profiles()
            .find(is_member)
            .cloned()
            .map_or(Ok(()), Err)
    }

    fn open(&mut self, side: Side, origin: &Origin) -> Result<()> {
        let mut outcome = Ok(());
        format::open(&origin.file, origin.options().with_times(false), &mut |opened| {
            if let (Err(problem), Ok(())) = (self.0.add(side, origin, opened), &outcome) {
                outcome = Err(problem);
            }
        });
        self.0.workspace.admit();
        outcome
    }

    /// A program has no shelf on which to see that a run was left out, so that is an error here.
    fn options(&mut self, metric: Option<&str>) -> Result<AnalysisOptions> {
        self.0.workspace.settle();
        let options = AnalysisOptions {
            metric: metric.map(String::from),
            ..AnalysisOptions::default()
        };
        match self.0.conflicts(&options).into_iter().next() {
            Some(conflict) => Err(conflict.problem),
            None => Ok(options),
        }
    }
}
