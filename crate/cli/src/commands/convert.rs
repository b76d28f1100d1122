//! `profscope convert`

use clap::{Args, ValueEnum};
use profscope_core::front_end::{Cover, Engine, ExportTarget, export_targets, report_target};

use super::showing::{Showing, Shown};
use crate::failure::{Failure, Result};
use crate::flags::{REPORT, WriteFlags, target_names};
use crate::input::{Plan, Sums, Wanted, find_sources};
use crate::output::{self, Export, SAVED, messages};

/// Write profiles as a report, in another format, or as a table or a flame graph
///
/// Filters apply to what is written, but a report (html) and a profscope file keep their runs whole, with the
/// filters beside them. With --base, functions pair as in `compare`: a profile format holds the difference, and
/// the others hold the comparison.
#[derive(Args)]
#[command(after_help = "\
Examples:
  profscope convert after/ --base before/ --to html --with-sources=excerpts --title 'Slow parser' -o report.html
  perf script | profscope convert - --to folded
  profscope convert after/ --base before/ --to svg -o change.svg
  profscope convert perf.data --to profscope --hide-names --key-file key.csv -o shared.profscope")]
pub struct Convert {
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = target_names([export_targets(), vec![report_target()]].concat()))]
    to: ExportTarget,
    #[command(flatten)]
    write: WriteFlags,
    /// Put source text into a report or a profscope file: that of the files given, or else of those found
    #[arg(long, value_name = "PART", num_args = 0..=1, require_equals = true, default_missing_value = "files")]
    #[arg(conflicts_with = "hide_names", help_heading = REPORT)]
    with_sources: Option<SourcePart>,
    /// Put the machine code of the functions that have cost into a report or a profscope file
    #[arg(long, conflicts_with = "hide_names", help_heading = REPORT)]
    with_code: bool,
    #[command(flatten)]
    showing: Showing,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SourcePart {
    /// The whole of each file that has cost
    Files,
    /// The few lines around each that has cost
    Excerpts,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let is_report = self.to == report_target();
        let page = is_report
            .then(|| output::page(self.showing.report.page.as_deref()))
            .transpose()?;
        Export::check(&self.write, Some(&self.to))?;
        let is_saved = is_report || self.to.name == SAVED;
        let takes_series =
            is_saved && !self.write.hide_names && self.with_sources != Some(SourcePart::Excerpts);
        if self.showing.series && !takes_series {
            return Err(Failure::Usage(
                "a series is written only as html or profscope, with its names and with whole source files or none\n\
                 For a table, use `profscope trend`."
                    .into(),
            ));
        }
        let plan = Plan {
            takes_series,
            sums: self.to.one_profile.then_some(Sums::OfEachSide),
            // A sum has no times, so only a single run keeps them in a format of one profile.
            keeps_times: self.to.holds_times,
            writes: Some(&self.write),
            ..Plan::default()
        };
        let Shown {
            engine,
            options,
            mut query,
            builds,
        } = self.showing.read(plan, is_report)?;
        if is_saved {
            query.include_sources = self.with_sources.is_some();
            query.excerpts_only = self.with_sources == Some(SourcePart::Excerpts);
            query.include_code = self.with_code;
            self.find_sources(engine)?;
        } else if self.with_sources.is_some() || self.with_code || self.has_cover() {
            messages::notice(
                "only html and profscope hold sources, code, a title, a note or the names of builds",
            );
        }
        Export {
            builds: self
                .showing
                .save_builds(&builds, &query, |engine| self.find_sources(engine))?,
            target: self.to,
            query,
            page,
        }
        .write(&self.write, engine, &options)
    }

    /// Whoever names some sources has chosen the text that may leave, so no more is looked for.
    fn find_sources(&self, engine: &mut Engine) -> Result<()> {
        let searches = !self.showing.inputs.read.search.no_search && !engine.workspace.has_sources();
        if self.with_sources.is_some() && searches {
            find_sources(engine, Wanted::OnlyCode)?;
        }
        if self.with_sources.is_some() && !engine.workspace.has_sources() {
            messages::notice("no source file was found, so none is saved. Name their folder with --sources.");
        }
        Ok(())
    }

    fn has_cover(&self) -> bool {
        self.showing.report.cover_over(Cover::default()) != Cover::default()
    }
}
