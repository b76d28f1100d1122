//! The core's workspace, for the analysis worker.

use std::io::{BufWriter, Write};

use profscope_core::Problem;
use profscope_core::front_end::{
    self, AnalysisOptions, Assembly, AssemblyQuery, Branches, BranchesQuery, ChangeSummary, Contexts,
    CopyQuery, Edit, Engine, ExportQuery, ExportTarget, Exported, FlameQuery, FormatRow, FunctionKey,
    Functions, FunctionsQuery, Graph, GraphQuery, Inspection, Matches, Moment, MomentQuery, NodeDetails,
    NodeQuery, Rule, Search, Selection, Shelf, Source, SourceQuery, Summary, TimeRange, TimelineQuery, Tree,
    TreeQuery,
};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::blob::{PIECE_BYTES, Spool};
use crate::job::Job;
use crate::wire::{Answer, Packed, list};

/// A written file, with its name and its notices.
#[derive(Serialize, Tsify)]
pub struct ExportedFile {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Blob")]
    pub blob: Blob,
    pub exported: Exported,
}

impl ExportedFile {
    /// The file that `write` writes.
    pub fn written_by(write: impl FnOnce(&mut dyn Write) -> Result<Exported, Problem>) -> Answer<Ts<Self>> {
        let mut out = BufWriter::with_capacity(PIECE_BYTES, Spool::default());
        let exported = write(&mut out)?;
        out.flush().map_err(Problem::from)?;
        let blob = out.get_ref().to_blob();
        Ok(Self { blob, exported }.into_ts()?)
    }
}

/// The engine of the analysis worker.
#[wasm_bindgen]
pub struct Workspace(pub(crate) Engine);

impl Default for Workspace {
    fn default() -> Self {
        Self(Engine::new(front_end::Workspace::keeping_files_once()))
    }
}

/// What changes it.
#[wasm_bindgen]
impl Workspace {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn edit(&mut self, edit: Ts<Edit>) -> Answer<()> {
        self.0.workspace.edit(edit.to_rust()?);
        Ok(())
    }

    pub fn jobs(&mut self) -> Answer<Vec<Ts<Job>>> {
        let mut jobs = Vec::new();
        for job in self.0.workspace.jobs() {
            match Job::of(&job) {
                Ok(job) => jobs.push(job),
                Err(problem) => self.0.workspace.finish(job.ticket, Err(problem)),
            }
        }
        list(&jobs)
    }

    pub fn finish(&mut self, ticket: Ts<Packed>, outcome: Ts<Packed>) -> Answer<()> {
        self.0
            .workspace
            .finish(ticket.to_rust()?.unpack(), outcome.to_rust()?.unpack());
        Ok(())
    }

    /// Ends a job whose worker was lost.
    pub fn abandon(&mut self, ticket: Ts<Packed>, why: &str) -> Answer<()> {
        let what = format!("its frames were not named: {why}");
        let problem = Problem::from_front_end(what, "To try again, drop its binaries again.");
        self.0.workspace.finish(ticket.to_rust()?.unpack(), Err(problem));
        Ok(())
    }
}

/// Exports the queries that take the options and at most one more value, and give one value.
macro_rules! queries {
    ($($name:ident($($query:ident: $Query:ty)?) -> $Answer:ty;)*) => {
        #[wasm_bindgen]
        impl Workspace {$(
            pub fn $name(&mut self, options: Ts<AnalysisOptions> $(, $query: Ts<$Query>)?) -> Answer<Ts<$Answer>> {
                Ok(self.0.$name(&options.to_rust()? $(, &$query.to_rust()?)?)?.into_ts()?)
            }
        )*}
    };
}

queries! {
    summary() -> Summary;
    contexts() -> Contexts;
    matches(search: Search) -> Matches;
    functions(query: FunctionsQuery) -> Functions;
    tree(query: TreeQuery) -> Tree;
    node(query: NodeQuery) -> NodeDetails;
    moment(query: MomentQuery) -> Moment;
    graph(query: GraphQuery) -> Graph;
    inspect(function: FunctionKey) -> Inspection;
    source(query: SourceQuery) -> Source;
    assembly(query: AssemblyQuery) -> Assembly;
    branches(query: BranchesQuery) -> Branches;
}

/// The queries of other shapes.
#[wasm_bindgen]
impl Workspace {
    pub fn shelf(&mut self, options: Ts<AnalysisOptions>) -> Answer<Ts<Shelf>> {
        Ok(self.0.shelf(&options.to_rust()?).into_ts()?)
    }

    pub fn story(&mut self, options: Ts<AnalysisOptions>) -> Answer<Ts<ChangeSummary>> {
        Ok(self.0.change_summary(&options.to_rust()?)?.into_ts()?)
    }

    /// A `Flame` in JSON. Thousands of objects would be slow to make here, and again to post to the page.
    pub fn flame(&mut self, options: Ts<AnalysisOptions>, query: Ts<FlameQuery>) -> Answer<String> {
        let flame = self.0.flame(&options.to_rust()?, &query.to_rust()?)?;
        Ok(serde_json::to_string(&flame).expect("a flame graph is only numbers and text"))
    }

    /// A `Timeline` in JSON, for the same reason.
    pub fn timeline(&mut self, options: Ts<AnalysisOptions>, query: Ts<TimelineQuery>) -> Answer<String> {
        let timeline = self.0.timeline(&options.to_rust()?, &query.to_rust()?)?;
        Ok(serde_json::to_string(&timeline).expect("a timeline is only numbers and text"))
    }

    /// Reads a range as `--time` spells it.
    #[wasm_bindgen(js_name = timeRange)]
    pub fn time_range(&self, text: &str) -> Answer<Ts<TimeRange>> {
        Ok(text.parse::<TimeRange>()?.into_ts()?)
    }

    #[wasm_bindgen(js_name = stackText)]
    pub fn stack_text(&mut self, options: Ts<AnalysisOptions>, selection: Ts<Selection>) -> Answer<String> {
        Ok(self.0.stack_text(&options.to_rust()?, &selection.to_rust()?)?)
    }

    #[wasm_bindgen(js_name = copyRows)]
    pub fn copy_rows(&mut self, options: Ts<AnalysisOptions>, query: Ts<CopyQuery>) -> Answer<String> {
        Ok(self.0.copy_rows(&options.to_rust()?, &query.to_rust()?)?)
    }

    pub fn find(
        &mut self,
        options: Ts<AnalysisOptions>,
        name_or_pattern: &str,
    ) -> Answer<Vec<Ts<FunctionKey>>> {
        list(&self.0.find(&options.to_rust()?, name_or_pattern)?)
    }

    pub fn export(
        &mut self,
        options: Ts<AnalysisOptions>,
        query: Ts<ExportQuery>,
    ) -> Answer<Ts<ExportedFile>> {
        let (options, query) = (options.to_rust()?, query.to_rust()?);
        ExportedFile::written_by(|bytes| self.0.export(&options, &query, bytes))
    }

    #[wasm_bindgen(js_name = contextsNamed)]
    pub fn contexts_named(&mut self, options: Ts<AnalysisOptions>, text: &str) -> Answer<Ts<Contexts>> {
        Ok(self.0.contexts_named(&options.to_rust()?, text)?.into_ts()?)
    }

    #[wasm_bindgen(js_name = tryRule)]
    pub fn try_rule(&mut self, options: Ts<AnalysisOptions>, rule: Ts<Rule>) -> Answer<()> {
        Ok(self.0.try_rule(&options.to_rust()?, &rule.to_rust()?)?)
    }

    pub fn formats(&self) -> Answer<Vec<Ts<FormatRow>>> {
        list(&front_end::formats())
    }

    #[wasm_bindgen(js_name = exportTargets)]
    pub fn export_targets(&self) -> Answer<Vec<Ts<ExportTarget>>> {
        list(&front_end::export_targets())
    }
}
