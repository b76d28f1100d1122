//! What `open` and `convert` share: the files, the view that the flags describe, and what a report says.

use clap::Args;
use profscope_core::front_end::{
    AnalysisOptions, Cover, Engine, ExportQuery, File, Side, Tab, TrendLink, TrendQuery, View,
};

use crate::failure::Result;
use crate::flags::{AnalysisFlags, Inputs, ReportFlags, ScaleFlag, ViewFlags, for_the_page};
use crate::input::{Build, Builds, Lister, Loaded, Plan, Viewed, read_series};
use crate::output::{SAVED, messages};

/// The arguments of a command that writes out a view.
#[derive(Args)]
pub struct Showing {
    #[command(flatten)]
    pub inputs: Inputs,
    /// Take each FILE for one build of a series, as `trend` does, and open at their trend
    #[arg(long, conflicts_with_all = ["base", "base_time", "base_name", "candidate_name"])]
    pub series: bool,
    #[command(flatten)]
    scale: ScaleFlag,
    #[command(flatten)]
    pub report: ReportFlags,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    options: AnalysisFlags,
}

/// The files, read, and how they are to be shown.
pub struct Shown {
    pub engine: &'static mut Engine,
    pub options: AnalysisOptions,
    /// It has the view and the cover.
    pub query: ExportQuery,
    /// The builds of the series that the open runs are two of, if there is one.
    pub builds: Vec<Build>,
}

impl Showing {
    /// Reads the files. `is_report` says that the page is going to show them.
    pub fn read(&self, plan: Plan, is_report: bool) -> Result<Shown> {
        let hides_names = plan.writes.is_some_and(|flags| flags.hide_names);
        let plan = if self.view.needs_times() {
            plan.with_times()
        } else {
            plan
        };
        let Viewed {
            engine,
            mut options,
            view,
            builds,
        } = match self.series {
            true => self.read_series(plan)?,
            false => Viewed::open(&self.inputs, &self.options, plan)?,
        };
        options.scale = self.scale.or(options.scale);
        if is_report {
            for_the_page(&mut options);
            // What the page could not show is better refused here than in front of the reader.
            engine.summary(&options)?;
        }
        // The title of a report that is read may well have a name in it.
        let saved_cover = if hides_names {
            Cover::default()
        } else {
            engine.workspace.cover()
        };
        let query = ExportQuery {
            view: self.view.over(view, engine, &options)?,
            cover: self.report.cover_over(saved_cover),
            ..ExportQuery::default()
        };
        Ok(Shown {
            engine,
            options,
            query,
            builds,
        })
    }

    /// Each of `builds` as a saved file, with what `query` asks for. `complete` looks for its sources.
    pub fn save_builds(
        &self,
        builds: &[Build],
        query: &ExportQuery,
        complete: impl Fn(&mut Engine) -> Result<()>,
    ) -> Result<Vec<File>> {
        let query = ExportQuery {
            to: SAVED.into(),
            ..query.clone()
        };
        let save = |build: &Build| {
            build.with_runs(
                &self.inputs.read,
                Plan::default().with_times(),
                |Loaded { engine, .. }| {
                    complete(engine)?;
                    let mut bytes = Vec::new();
                    for notice in engine.save_build(&query, &mut bytes)?.notices {
                        messages::notice(&messages::brief(&notice));
                    }
                    Ok(File::in_memory(&build.name, bytes))
                },
            )
        };
        builds.iter().map(save).collect()
    }

    /// The two builds around the largest change of the series, with the view at its trend.
    fn read_series(&self, plan: Plan) -> Result<Viewed> {
        let read = &self.inputs.read;
        let mut builds = Builds::of(&self.inputs.files, read)?;
        let mut options = self
            .options
            .over(self.options.kept(builds.saved_options.take()))?;
        for_the_page(&mut options);
        let trend = read_series(&mut builds, read, &options)?.trend(&TrendQuery::default())?;
        let TrendLink {
            builds: pair,
            selection,
        } = trend.first_look;
        let list = |lister: &mut Lister| {
            let baseline = builds.named(&pair.baseline).list(lister, Side::Baseline)?;
            Ok([
                baseline,
                builds.named(&pair.candidate).list(lister, Side::Candidate)?,
            ]
            .concat())
        };
        Ok(Viewed {
            view: View {
                tab: Some(Tab::Trend),
                builds: Some(pair.clone()),
                selection,
                ..View::default()
            },
            options,
            engine: Viewed::of_listed(list, read, &self.options, plan)?.engine,
            builds: builds.all,
        })
    }
}
