//! The flags that say what a report opens at, and what a picture or a table shows.

use clap::{Args, ValueEnum};
use profscope_core::front_end::{AnalysisOptions, Engine, Grouping, Search, Selection, Tab, View};

use crate::failure::{Failure, Result};

const VIEW: &str = "View";

/// The flags that choose what is on screen. None of them changes a number.
#[derive(Args)]
pub struct ViewFlags {
    /// The view to open at; `chart` is the flame graph in the order of time
    #[arg(long, help_heading = VIEW)]
    view: Option<ViewName>,
    /// Start the tree and the flame graph from the functions that have the cost
    #[arg(long, help_heading = VIEW)]
    inverted: bool,
    /// What a row of the table stands for; a report then opens at the table
    #[arg(long, help_heading = VIEW)]
    by: Option<Rows>,
    /// Select this function: a name, or else the heaviest that matches a regular expression
    #[arg(long, value_name = "FUNCTION", help_heading = VIEW)]
    function: Option<String>,
    /// Search for this text in names, files and binaries
    #[arg(long, value_name = "TEXT", help_heading = VIEW)]
    find: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ViewName {
    Tree,
    Flame,
    Chart,
    Functions,
    Graph,
    Branches,
}

#[derive(Clone, Copy, ValueEnum)]
enum Rows {
    Function,
    Line,
    File,
    Module,
}

impl ViewFlags {
    /// Each flag that was given replaces its counterpart in `saved`.
    pub fn over(&self, mut saved: View, engine: &mut Engine, options: &AnalysisOptions) -> Result<View> {
        if let Some(rows) = self.by {
            saved.tab = Some(Tab::Functions);
            saved.grouping = rows.grouping();
        }
        if let Some(name) = self.view {
            name.check(engine, options)?;
            saved.tab = Some(name.tab());
            saved.by_time = name == ViewName::Chart;
        }
        if self.inverted && !saved.inverted {
            // These are paths of the other direction.
            saved = View {
                inverted: true,
                zoom: Default::default(),
                toggles: Vec::new(),
                ..saved
            };
        }
        if let Some(name) = &self.function {
            let heaviest = engine.find(options, name)?.into_iter().next();
            saved.selection = Some(Selection::of_function(
                heaviest.ok_or_else(|| Failure::no_function(name))?,
            ));
            saved.revealed = saved.selection.clone();
        }
        if let Some(text) = self.find.clone() {
            saved.search = Search { text, regex: false };
        }
        Ok(saved)
    }

    /// Whether the view needs to know when the samples were taken.
    pub fn needs_times(&self) -> bool {
        self.view == Some(ViewName::Chart)
    }
}

impl ViewName {
    fn tab(self) -> Tab {
        match self {
            Self::Tree => Tab::Tree,
            Self::Flame | Self::Chart => Tab::Flame,
            Self::Functions => Tab::Functions,
            Self::Graph => Tab::Graph,
            Self::Branches => Tab::Branches,
        }
    }

    /// Fails where the page would open at another view without a word.
    fn check(self, engine: &mut Engine, options: &AnalysisOptions) -> Result<()> {
        let summary = engine.summary(options)?;
        let state = summary.tabs.into_iter().find(|state| state.tab == self.tab());
        let why_not = match self {
            Self::Chart => summary.no_chart,
            _ => state.and_then(|state| state.disabled),
        };
        let name = self.to_possible_value().expect("no view is skipped");
        why_not.map_or(Ok(()), |why| {
            Err(Failure::Input(format!(
                "--view {} cannot be shown\n{why}",
                name.get_name()
            )))
        })
    }
}

impl Rows {
    fn grouping(self) -> Grouping {
        match self {
            Self::Function => Grouping::Function,
            Self::Line => Grouping::Line,
            Self::File => Grouping::File,
            Self::Module => Grouping::Module,
        }
    }
}
