//! What a front end holds for a series of builds. It reads one build at a time, and keeps only its totals.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::analysis::active_runs::{ActiveRuns, has_both_sides};
use crate::analysis::options::{AnalysisOptions, SampleOptions, Scale, StackOptions};
use crate::analysis::pairing::search::Search;
use crate::analysis::pipeline::Pipeline;
use crate::analysis::series::build_costs::BuildCosts;
use crate::analysis::series::builds::Builds;
use crate::analysis::series::findings::Findings;
use crate::analysis::stacks::contexts::namesakes_of;
use crate::base::escape::visible;
use crate::base::need::Need;
use crate::base::problem::{Kind, Problem, Result};
use crate::export::{self, heading};
use crate::view::context::ViewContext;
use crate::view::gate::GateVerdict;
use crate::view::modules::missing_binaries;
use crate::view::quality;
use crate::view::summary::summary;
use crate::view::trend::{self, Trend, TrendContext, TrendQuery};
use crate::workspace::Workspace;

/// One build as a series takes it. It is small, and can be sent to another worker.
#[derive(Serialize, Deserialize)]
pub struct BuildReading {
    costs: BuildCosts,
    warnings: Vec<(String, Option<Need>)>,
    /// How the options narrow the numbers, in words.
    remarks: Vec<String>,
    /// The text of each filter, and whether it matches anything in this build.
    filters: Vec<(String, bool)>,
}

impl BuildReading {
    /// The runs of `workspace` as `options` show them. They are one build, whose `name` an error has.
    pub fn new(workspace: &Workspace, options: &AnalysisOptions, name: &str) -> Result<Self> {
        Self::of(workspace, options).map_err(|problem| problem.in_file(name))
    }

    fn of(workspace: &Workspace, options: &AnalysisOptions) -> Result<Self> {
        let ActiveRuns { runs, conflicts } = ActiveRuns::new(workspace, options.metric.as_deref());
        if has_both_sides(&runs) {
            let problem = Problem::new("it holds a comparison, and so is no single build");
            return Err(problem.remedy("Give each of its builds on its own."));
        }
        if let Some(conflict) = conflicts.iter().find(|conflict| conflict.is_error) {
            return Err(conflict.problem.clone());
        }
        let options = AnalysisOptions {
            samples: SampleOptions {
                base_time: None,
                threads: namesakes_of(&options.samples.threads, &runs),
                ..options.samples.clone()
            },
            ..options.clone()
        };
        let without_filters = AnalysisOptions {
            stacks: StackOptions::default(),
            ..options.clone()
        };
        let pipeline = Pipeline::of_series();
        let context = ViewContext::new(workspace, &pipeline, &options)?;
        let filtered = &context.analysis.measurement;
        let unfiltered = pipeline.analysis(workspace, &without_filters)?;
        let advice = [
            quality::of_runs(&runs, &options, Scale::PerRun),
            missing_binaries(&runs, filtered.metric()),
        ];
        let mut reading = Self {
            costs: BuildCosts::new(filtered, &unfiltered.measurement)?,
            warnings: advice
                .into_iter()
                .flatten()
                .map(|it| (it.text, it.need))
                .collect(),
            remarks: Vec::new(),
            filters: Vec::new(),
        };
        if filtered.total().is_zero() && options.is_filtered() {
            reading
                .warnings
                .push(("The filters leave nothing of it.".into(), None));
        }
        conflicts
            .iter()
            .for_each(|conflict| reading.warn(&conflict.left_out));
        if options.is_filtered() || options.pairing.merge_instantiations {
            let mut summary = summary(&context)?;
            // What the filters leave differs from build to build.
            summary.showing = None;
            reading.remarks = heading::remarks(&summary, &options, &Search::default());
            let matches = filtered.shape.is_idle.iter().map(|is_idle| !is_idle);
            reading.filters = summary.chips.into_iter().zip(matches).collect();
        }
        Ok(reading)
    }

    /// The name of the metric, in which the later builds are to be read too.
    pub fn metric(&self) -> &str {
        &self.costs.costs.metric.name
    }

    /// Adds a notice of the build's files to the warnings of the series. Those tell of missing binaries already.
    pub fn warn(&mut self, notice: &Problem) {
        if notice.details().kind == Kind::Binary {
            return;
        }
        let text = format!("{}.", visible(&notice.details().what));
        self.warnings.push((text, None));
    }
}

/// The builds of a series, as one set of options shows them. For other options they are read again.
pub struct Series {
    builds: Builds,
    full_names: bool,
    remarks: Vec<String>,
    /// The text of each filter, and whether it matches anything in any build.
    filters: Vec<(String, bool)>,
    /// The names of those that hold no profile.
    left_out: Vec<String>,
    /// The order of builds that was last asked for, with what was found in it.
    last: Option<(Option<Vec<String>>, Rc<TrendContext>)>,
}

impl Series {
    /// A series with no builds. Each must be read with `options`.
    pub fn new(options: &AnalysisOptions) -> Self {
        Self {
            builds: Builds::new(&options.pairing),
            full_names: options.full_names,
            remarks: Vec::new(),
            filters: Vec::new(),
            left_out: Vec::new(),
            last: None,
        }
    }

    /// Adds the next build, under a `name` that no other has.
    pub fn add(&mut self, name: String, reading: BuildReading) -> Result<()> {
        self.builds.add(name, reading.costs, reading.warnings)?;
        self.last = None;
        self.remarks = reading.remarks;
        self.filters.resize(reading.filters.len(), Default::default());
        for (known, filter) in self.filters.iter_mut().zip(reading.filters) {
            if !known.1 {
                *known = filter;
            }
        }
        Ok(())
    }

    /// Notes that what looks like the build `name` holds no profile, for a warning.
    pub fn leave_out(&mut self, name: String) {
        self.left_out.push(name);
        self.last = None;
    }

    /// What changed, and in which build.
    pub fn trend(&mut self, query: &TrendQuery) -> Result<Trend> {
        trend::trend(&*self.context(&query.order)?, query)
    }

    /// Whether the total of the last build has grown by more than `threshold`, a part of the builds before it.
    pub fn gate(&mut self, threshold: f64) -> Result<GateVerdict> {
        Ok(trend::gate(&*self.context(&None)?, threshold))
    }

    /// The answer to `query` as Markdown for a pull request, with the verdict of `gate` stressed.
    pub fn markdown(&mut self, query: &TrendQuery, gate: Option<&GateVerdict>) -> Result<String> {
        Ok(export::trend::markdown(&self.trend(query)?, gate))
    }

    fn context(&mut self, order: &Option<Vec<String>>) -> Result<Rc<TrendContext>> {
        if let Some((_, context)) = self.last.as_ref().filter(|(known, _)| known == order) {
            return Ok(context.clone());
        }
        let lineup = self.builds.line_up(order.as_deref())?;
        let idle = self.filters.iter().filter(|(_, matches)| !matches);
        let context = Rc::new(TrendContext {
            findings: Findings::new(&lineup),
            lineup,
            full_names: self.full_names,
            remarks: self.remarks.clone(),
            left_out: self.left_out.clone(),
            idle_filters: idle.map(|(text, _)| text.clone()).collect(),
        });
        self.last = Some((order.clone(), context.clone()));
        Ok(context)
    }
}
