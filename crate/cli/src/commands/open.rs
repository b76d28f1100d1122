//! `profscope open`

use std::path::Path;

use clap::Args;
use profscope_core::front_end::{Engine, Page, report_target, visible};

use super::showing::{Showing, Shown};
use crate::failure::{Failure, Result};
use crate::input::{Plan, Wanted, find_sources};
use crate::output::{self, Destination, Export, browser, cache};

/// What `perf record` writes unless it is told otherwise.
const RECORDING: &str = "perf.data";

/// Open profiles in the browser, with their names, sources and code
///
/// Binaries, debug files and sources are looked for on this machine. No server is started: the page is written
/// with everything inside, to a file in the cache folder that only you can read. Its path is printed.
/// BROWSER names the browser. With no FILE it takes ./perf.data, or else opens the empty page.
#[derive(Args)]
#[command(mut_arg("files", |files| files.required(false)), after_help = "\
Examples:
  profscope open
  profscope open cpu.prof ./app --view tree --inverted
  profscope open after/ --base before/
  profscope open --series builds/")]
pub struct Open {
    #[command(flatten)]
    showing: Showing,
}

impl Open {
    pub fn run(mut self) -> Result<()> {
        let inputs = &mut self.showing.inputs;
        if inputs.files.is_empty() && Path::new(RECORDING).exists() {
            inputs.files.push(RECORDING.into());
        }
        if inputs.files.is_empty() && !inputs.base.is_empty() {
            return Err(Failure::Usage(
                "there is nothing to compare the baseline with\nName the candidate's files before --base."
                    .into(),
            ));
        }
        let page = output::page(self.showing.report.page.as_deref())?;
        let path = cache::new_report()?;
        let mut report = Destination::private(&path)?;
        match self.showing.inputs.files.is_empty() {
            true => page.write(&mut report)?,
            false => self.write_report(page, &mut report)?,
        }
        report.finish()?;
        let printed = output::print(format!("{}\n", visible(&path.to_string_lossy())).as_bytes());
        browser::show(&path);
        printed
    }

    fn write_report(&self, page: Page<'static>, report: &mut Destination) -> Result<()> {
        let plan = Plan {
            takes_series: true,
            ..Plan::default()
        };
        let Shown {
            engine,
            options,
            mut query,
            builds,
        } = self.showing.read(plan.with_times(), true)?;
        let searches = !self.showing.inputs.read.search.no_search;
        let complete = |engine: &mut Engine| {
            if searches {
                find_sources(engine, Wanted::All)
            } else {
                Ok(())
            }
        };
        complete(engine)?;
        query.include_sources = true;
        query.include_code = true;
        let export = Export {
            target: report_target(),
            builds: self.showing.save_builds(&builds, &query, complete)?,
            query,
            page: Some(page),
        };
        export.write_to(report, engine, &options).map(drop)
    }
}
