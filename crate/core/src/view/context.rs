//! All that a view is made from.

use std::rc::Rc;

use super::cells::{CostCell, CostFormatter};
use crate::analysis::costs::cost::Cost;
use crate::analysis::options::AnalysisOptions;
use crate::analysis::pairing::function_index::FunctionIndex;
use crate::analysis::pipeline::Pipeline;
use crate::analysis::results::Analysis;
use crate::base::problem::Result;
use crate::profile::{Certainty, Metric};
use crate::workspace::Workspace;

/// The open files, their analysis under one set of options, and how its costs are written.
pub struct ViewContext<'a> {
    pub workspace: &'a Workspace,
    pub pipeline: &'a Pipeline,
    pub options: &'a AnalysisOptions,
    pub analysis: Rc<Analysis>,
    pub costs: CostFormatter,
    calls: CostFormatter,
}

impl<'a> ViewContext<'a> {
    /// `pipeline` must have followed `workspace`.
    pub fn new(
        workspace: &'a Workspace,
        pipeline: &'a Pipeline,
        options: &'a AnalysisOptions,
    ) -> Result<Self> {
        let analysis = pipeline.analysis(workspace, options)?;
        let calls = Metric::new("calls", "count", Certainty::Exact);
        Ok(Self {
            workspace,
            pipeline,
            options,
            costs: formatter(&analysis),
            calls: CostFormatter::new(calls, *analysis.call_noise.sides()),
            analysis,
        })
    }

    pub fn functions(&self) -> &FunctionIndex {
        self.analysis.functions()
    }

    /// The cell for a number of calls.
    pub fn calls_cell(&self, calls: &Cost) -> CostCell {
        self.calls.cell(calls, &self.analysis.call_noise)
    }
}

/// What writes the costs of `analysis`.
pub fn formatter(analysis: &Analysis) -> CostFormatter {
    CostFormatter::new(analysis.measurement.metric().clone(), *analysis.sides())
}
