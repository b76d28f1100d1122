//! The one way from runs to numbers, and the one cache. Each stage is kept for its last few inputs.

use std::cell::OnceCell;
use std::rc::Rc;

use super::active_runs::{has_both_sides, recorded, shown_runs};
use super::costs::metrics;
use super::memo::{Memo, Same};
use super::options::{AnalysisOptions, Label, PairingOptions, SampleOptions, Scale, StackOptions};
use super::pairing::edits::Edits;
use super::pairing::function_index::FunctionIndex;
use super::pairing::line_pairs::LinePairing;
use super::pairing::members::Pairing;
use super::results::Analysis;
use super::stacks::filter::Shape;
use super::stacks::index::StackIndex;
use super::stacks::measurement::{FilteredCosts, Measurement};
use super::stacks::self_costs::SelfCosts;
use super::stacks::targets::Transform;
use super::tables::sheet::{Sheet, SheetOptions};
use super::time::tracks::Tracks;
use crate::base::problem::Result;
use crate::profile::Metric;
use crate::workspace::sources::{self, Misfit};
use crate::workspace::{ItemId, Revision, Side, Workspace};

/// The stages of the analysis of one workspace. Call [`Self::follow`] before asking anything.
#[derive(Default)]
pub struct Pipeline {
    revision: Revision,
    is_of_series: bool,
    functions: Memo<(Vec<ItemId>, PairingOptions), FunctionIndex, 2>,
    stacks: Memo<Same<FunctionIndex>, StackIndex, 2>,
    self_costs: Memo<(Same<FunctionIndex>, Metric, SampleOptions), SelfCosts, 4>,
    shapes: Memo<(Same<StackIndex>, Vec<Transform>), Shape, 4>,
    filtered_costs: Memo<(Same<SelfCosts>, Same<Shape>), FilteredCosts, 4>,
    analyses: Memo<(Same<FilteredCosts>, Scale, Option<Side>), Analysis, 4>,
    tracks: Memo<(Same<Shape>, Metric, Vec<Label>), Tracks, 2>,
    from_sources: FromSources,
}

/// The stages that depend on the text of source files too.
#[derive(Default)]
struct FromSources {
    transforms: Memo<(Same<FunctionIndex>, StackOptions), Vec<Transform>, 4>,
    sheets: Memo<(Same<Analysis>, SheetOptions), Sheet, 4>,
    edits: Memo<Same<FunctionIndex>, Edits, 1>,
    misfits: OnceCell<Vec<Misfit>>,
}

impl Pipeline {
    /// A pipeline for a workspace that holds one build of a series, and changes no more.
    pub fn of_series() -> Self {
        Self {
            is_of_series: true,
            ..Self::default()
        }
    }

    /// Forgets what the changes to `workspace` since the last call have made stale.
    pub fn follow(&mut self, workspace: &Workspace) {
        let revision = workspace.revision();
        if revision.runs != self.revision.runs {
            *self = Self::default();
        } else if revision.sources != self.revision.sources {
            self.from_sources = FromSources::default();
        }
        self.revision = revision;
    }

    /// The functions of the runs that take part, paired.
    pub fn functions(&self, workspace: &Workspace, options: &AnalysisOptions) -> Result<Rc<FunctionIndex>> {
        let runs = shown_runs(workspace, options);
        let items = runs.iter().map(|run| run.item).collect();
        self.functions.get((items, options.pairing.clone()), || {
            let compares = self.is_of_series || has_both_sides(recorded(&runs));
            let pairing = Pairing {
                is_of_series: self.is_of_series,
                ..Pairing::new(&options.pairing, compares)?
            };
            FunctionIndex::new(runs, pairing)
        })
    }

    /// The runs as `options` show them.
    pub fn analysis(&self, workspace: &Workspace, options: &AnalysisOptions) -> Result<Rc<Analysis>> {
        self.analysis_in(
            workspace,
            &self.functions(workspace, options)?,
            options.metric.as_deref(),
            options,
        )
    }

    /// The table of functions, lines, files or binaries of `analysis`, which was made with `options`.
    pub fn sheet(
        &self,
        workspace: &Workspace,
        options: &AnalysisOptions,
        analysis: &Rc<Analysis>,
        wanted: &SheetOptions,
    ) -> Result<Rc<Sheet>> {
        self.from_sources
            .sheets
            .get((Same(analysis.clone()), wanted.clone()), || {
                let functions = analysis.measurement.functions();
                let column = |metric: &String| self.analysis_in(workspace, functions, Some(metric), options);
                let columns = wanted.columns.iter().map(column).collect::<Result<_>>()?;
                Sheet::new(
                    analysis.clone(),
                    columns,
                    wanted,
                    LinePairing::new(functions, workspace.sources()),
                )
            })
    }

    /// The costs of every thread in the order of time, whichever threads and time `options` choose.
    pub fn tracks(&self, workspace: &Workspace, options: &AnalysisOptions) -> Result<Rc<Tracks>> {
        let functions = self.functions(workspace, options)?;
        let metric = metrics::choose(&functions.runs, options.metric.as_deref())?;
        let stacks = self.recorded_stacks(&functions)?;
        let shape = self.shape(&stacks, &self.transforms(workspace, &functions, &options.stacks)?)?;
        let labels = &options.samples.labels;
        self.tracks
            .get((Same(shape.clone()), metric.clone(), labels.clone()), || {
                Tracks::new(&stacks, shape, metric, labels)
            })
    }

    /// The steps that `options` ask for. The sources tell which line of the other side a filter on a line means.
    pub fn transforms(
        &self,
        workspace: &Workspace,
        functions: &Rc<FunctionIndex>,
        options: &StackOptions,
    ) -> Result<Rc<Vec<Transform>>> {
        let key = (Same(functions.clone()), options.clone());
        self.from_sources.transforms.get(key, || {
            Transform::all_of(
                options,
                functions,
                LinePairing::new(functions, workspace.sources()),
            )
        })
    }

    /// Which of `functions` the sources show to have been edited between the builds.
    pub fn edits(&self, workspace: &Workspace, functions: &Rc<FunctionIndex>) -> Result<Rc<Edits>> {
        self.from_sources.edits.get(Same(functions.clone()), || {
            Edits::new(functions, LinePairing::new(functions, workspace.sources()))
        })
    }

    /// The source files that are not the text which the ticked runs were built from.
    pub fn misfit_sources(&self, workspace: &Workspace) -> &[Misfit] {
        self.from_sources
            .misfits
            .get_or_init(|| sources::misfits(workspace.sources(), &workspace.ticked_runs()))
    }

    fn analysis_in(
        &self,
        workspace: &Workspace,
        functions: &Rc<FunctionIndex>,
        metric: Option<&str>,
        options: &AnalysisOptions,
    ) -> Result<Rc<Analysis>> {
        let metric = metrics::choose(&functions.runs, metric)?;
        let costs = self.self_costs(functions, metric, &options.samples)?;
        let shape = self.shape(
            &costs.stacks,
            &self.transforms(workspace, functions, &options.stacks)?,
        )?;
        let key = (Same(costs.clone()), Same(shape.clone()));
        let filtered = self
            .filtered_costs
            .get(key, || Ok(FilteredCosts::new(costs, shape)))?;
        self.analyses
            .get((Same(filtered.clone()), options.scale, options.only), || {
                Ok(Analysis::new(Measurement::new(
                    &filtered,
                    options.scale,
                    options.only,
                )))
            })
    }

    fn self_costs(
        &self,
        functions: &Rc<FunctionIndex>,
        metric: Metric,
        samples: &SampleOptions,
    ) -> Result<Rc<SelfCosts>> {
        self.self_costs
            .get((Same(functions.clone()), metric.clone(), samples.clone()), || {
                SelfCosts::new(functions, metric, samples, || self.recorded_stacks(functions))
            })
    }

    fn recorded_stacks(&self, functions: &Rc<FunctionIndex>) -> Result<Rc<StackIndex>> {
        self.stacks.get(Same(functions.clone()), || {
            Ok(StackIndex::of_recorded(functions.clone()))
        })
    }

    /// Each transform starts from the shape before it, so that one more filter is one more pass.
    fn shape(&self, stacks: &Rc<StackIndex>, transforms: &[Transform]) -> Result<Rc<Shape>> {
        self.shapes.get((Same(stacks.clone()), transforms.to_vec()), || {
            match transforms.split_last() {
                Some((last, earlier)) => Ok(self
                    .shape(stacks, earlier)?
                    .then(last.action, &last.sites(stacks)?)),
                None => Ok(Shape::unfiltered(stacks)),
            }
        })
    }
}
