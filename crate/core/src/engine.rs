//! What a front end holds: the open files, their analysis, and every question that can be asked of them.

use std::io::Write;
use std::rc::Rc;

use crate::analysis::active_runs::{ActiveRuns, Conflict};
use crate::analysis::keys::{FunctionKey, Selection};
use crate::analysis::options::{AnalysisOptions, Renames, Rule};
use crate::analysis::pairing::rule_trial;
use crate::analysis::pairing::search::Search;
use crate::analysis::pipeline::Pipeline;
use crate::analysis::results::Analysis;
use crate::base::file::File;
use crate::base::problem::Result;
use crate::export::copy::{self, CopyQuery};
use crate::export::derived::Shown;
use crate::export::query::{ExportQuery, Exported};
use crate::export::restoring::{self, Restored};
use crate::export::{markdown, write};
use crate::format::{Content, Opened, SavedBuild};
use crate::view::advice::Advice;
use crate::view::assembly::{self, Assembly, AssemblyQuery};
use crate::view::branches::{self, Branches, BranchesQuery};
use crate::view::cells::CostText;
use crate::view::changes::ChangeSummary;
use crate::view::contexts::{self, Contexts};
use crate::view::flame::{self, Flame, FlameQuery};
use crate::view::functions::{self, Functions, FunctionsQuery};
use crate::view::gate::{self, GateQuery, GateVerdict};
use crate::view::graph::{self, Graph, GraphQuery};
use crate::view::inspect::{self, Inspection};
use crate::view::moment::{self, Moment, MomentQuery};
use crate::view::quality;
use crate::view::search::{self, Matches};
use crate::view::shelf::{self, Shelf};
use crate::view::source::{self, Source, SourceQuery};
use crate::view::spike;
use crate::view::summary::{self, Summary};
use crate::view::threads::{self, ThreadCost};
use crate::view::timeline::{self, Timeline, TimelineQuery};
use crate::view::totals;
use crate::view::tree::{self, NodeDetails, NodeQuery, Tree, TreeQuery};
use crate::view::unnamed::{self, UnnamedCode};
use crate::view::window::Window;
use crate::workspace::loading::origin::Origin;
use crate::workspace::{ItemId, Side, Workspace};

/// A workspace with its pipeline. Every query comes with the whole options, and holds no state.
#[derive(Default)]
pub struct Engine {
    /// What is open. The next query takes any change to it into account.
    pub workspace: Workspace,
    pipeline: Pipeline,
}

/// What came of one opened file.
pub struct Added {
    /// The runs, binaries and sources that it put on the shelf.
    pub items: Vec<ItemId>,
    /// The state that it was saved in, if it was a saved file.
    pub restored: Option<Restored>,
    /// The builds of a series, if it was a saved file that holds one.
    pub builds: Vec<SavedBuild>,
}

/// Declares a method for each function that takes a `ViewContext`, with the options in that one's place.
macro_rules! queries {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $Argument:ty),*) -> $Answer:ty = $function:path;)*) => {
        impl Engine {$(
            $(#[$doc])*
            pub fn $name(&mut self, options: &AnalysisOptions $(, $argument: $Argument)*) -> Result<$Answer> {
                $function(&self.shown(options).context()? $(, $argument)*)
            }
        )*}
    };
}

queries! {
    /// The header above every view.
    summary() -> Summary = summary::summary;
    /// The unfiltered total in each of the summary's metrics.
    metric_totals() -> Vec<CostText> = totals::metric_totals;
    /// What a comparison shows, in words.
    change_summary() -> ChangeSummary = spike::story;
    /// Whether the total, or a function, has grown by more than a build may.
    gate(query: &GateQuery) -> GateVerdict = gate::gate;
    /// Rows of the table of functions.
    functions(query: &FunctionsQuery) -> Functions = functions::functions;
    /// The cost of each thread.
    thread_costs() -> Vec<ThreadCost> = threads::thread_costs;
    /// What a search finds.
    matches(query: &Search) -> Matches = search::matches;
    /// The functions of exactly that name, or else those that match it as a pattern; heaviest first.
    find(name: &str) -> Vec<FunctionKey> = search::find;
    /// Rows of the call tree.
    tree(query: &TreeQuery) -> Tree = tree::tree;
    /// One node of the call tree or the flame graph.
    node(query: &NodeQuery) -> NodeDetails = tree::node;
    /// The selection's stack as text, innermost frame first.
    stack_text(selection: &Selection) -> String = tree::stack_text;
    /// The frames of the flame graph that are on screen.
    flame(query: &FlameQuery) -> Flame = flame::flame;
    /// The call graph of the whole program, or around one function.
    graph(query: &GraphQuery) -> Graph = graph::graph;
    /// One function's costs, callers and callees.
    inspect(function: &FunctionKey) -> Inspection = inspect::inspect;
    /// One function's cost by line.
    source(query: &SourceQuery) -> Source = source::source;
    /// One function's cost by instruction.
    assembly(query: &AssemblyQuery) -> Assembly = assembly::assembly;
    /// Rows of the lists of a branch trace.
    branches(query: &BranchesQuery) -> Branches = branches::branches;
    /// Rows of any view, as a Markdown table.
    copy_rows(query: &CopyQuery) -> String = copy::copy_rows;
    /// What changed, as Markdown for a pull request. `alarms` are sentences to stress.
    markdown_comparison(window: Window, gate: Option<&GateVerdict>) -> String = markdown::comparison;
}

impl Engine {
    /// An engine for `workspace`.
    pub fn new(workspace: Workspace) -> Self {
        Self {
            workspace,
            pipeline: Pipeline::default(),
        }
    }

    /// Puts one thing on the shelf, or among the files that were passed over. Only a named file fails.
    pub fn add(&mut self, side: Side, origin: &Origin, mut opened: Opened) -> Result<Added> {
        if let Ok(Content::Saved(saved)) = &opened.content
            && let Err(problem) = restoring::check(&saved.state)
        {
            opened.content = Err(problem.in_file(&opened.path));
        }
        let builds = match &mut opened.content {
            Ok(Content::Saved(saved)) => std::mem::take(&mut saved.builds),
            _ => Vec::new(),
        };
        let shelved = self.workspace.add(side, origin, opened)?;
        self.pipeline.follow(&self.workspace);
        let restored = shelved
            .state
            .map(|state| restoring::restore(&self.workspace, &self.pipeline, &state));
        Ok(Added {
            items: shelved.items,
            restored: restored.transpose()?,
            builds,
        })
    }

    /// All that is open.
    pub fn shelf(&mut self, options: &AnalysisOptions) -> Shelf {
        let shown = self.shown(options);
        shelf::shelf(shown.workspace, shown.pipeline, options)
    }

    /// The threads and labels that there are to pick from.
    pub fn contexts(&mut self, options: &AnalysisOptions) -> Result<Contexts> {
        self.contexts_named(options, "")
    }

    /// Those of them whose names hold `text`.
    pub fn contexts_named(&mut self, options: &AnalysisOptions, text: &str) -> Result<Contexts> {
        contexts::contexts(&self.workspace, options, text)
    }

    /// Fails if `rule` cannot be added to `options`: it is malformed, too costly for some name, or empties one.
    pub fn try_rule(&mut self, options: &AnalysisOptions, rule: &Rule) -> Result<()> {
        let mut with_rule = options.clone();
        with_rule.pairing.rules.push(rule.clone());
        let Shown {
            workspace, pipeline, ..
        } = self.shown(options);
        let before = pipeline.functions(workspace, options)?;
        let after = pipeline.functions(workspace, &with_rule)?;
        if rule.renames == Renames::Files {
            // Lines may lie in files that no function is defined in, which are renamed only now.
            after.files()?;
        }
        rule_trial::check_names(rule, &before, &after)
    }

    /// Rows of the timeline.
    pub fn timeline(&mut self, options: &AnalysisOptions, query: &TimelineQuery) -> Result<Timeline> {
        let shown = self.shown(options);
        timeline::timeline(shown.workspace, shown.pipeline, options, query)
    }

    /// What a row of the timeline was doing at one moment.
    pub fn moment(&mut self, options: &AnalysisOptions, query: &MomentQuery) -> Result<Moment> {
        let shown = self.shown(options);
        moment::moment(shown.workspace, shown.pipeline, options, query)
    }

    /// Those of the summary's warnings that are about the recordings themselves. Nothing is analysed.
    pub fn recording_warnings(&self, options: &AnalysisOptions) -> Vec<Advice> {
        quality::of_workspace(&self.workspace, options)
    }

    /// The code that has no names, in brief. Nothing is analysed.
    pub fn unnamed_code(&self, options: &AnalysisOptions) -> UnnamedCode {
        unnamed::unnamed_code(&self.workspace, options)
    }

    /// The runs that are left out although they are ticked.
    pub fn conflicts(&self, options: &AnalysisOptions) -> Vec<Conflict> {
        ActiveRuns::new(&self.workspace, options.metric.as_deref()).conflicts
    }

    /// Writes what `query` asks for to `bytes`.
    pub fn export(
        &mut self,
        options: &AnalysisOptions,
        query: &ExportQuery,
        bytes: &mut dyn Write,
    ) -> Result<Exported> {
        write::export(self.shown(options), query, bytes)
    }

    /// Writes the saved format, with the `builds` of the series that the open runs are of: each a saved file, with
    /// the build's name as its path.
    pub fn export_series(
        &mut self,
        options: &AnalysisOptions,
        query: &ExportQuery,
        builds: &[File],
        bytes: &mut dyn Write,
    ) -> Result<Exported> {
        write::export_series(self.shown(options), query, builds, bytes)
    }

    /// The open runs as one build of a series, for [`Self::export_series`]. It has the sources and code that `query`
    /// asks for, and none of its options or words.
    pub fn save_build(&mut self, query: &ExportQuery, bytes: &mut dyn Write) -> Result<Exported> {
        let query = ExportQuery {
            to: query.to.clone(),
            include_sources: query.include_sources,
            include_code: query.include_code,
            ..ExportQuery::default()
        };
        self.export(&AnalysisOptions::default(), &query, bytes)
    }

    /// The numbers themselves, before any view has written them.
    pub(crate) fn analysis(&mut self, options: &AnalysisOptions) -> Result<Rc<Analysis>> {
        Ok(self.shown(options).context()?.analysis)
    }

    fn shown<'a>(&'a mut self, options: &'a AnalysisOptions) -> Shown<'a> {
        self.pipeline.follow(&self.workspace);
        Shown {
            workspace: &self.workspace,
            pipeline: &self.pipeline,
            options,
        }
    }
}
