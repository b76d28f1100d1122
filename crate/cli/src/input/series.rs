//! Reads the builds of a series one after another, and keeps only their totals.

use profscope_core::front_end::{AnalysisOptions, BuildReading, Series};

use super::{Build, Builds, Loaded, Plan};
use crate::failure::{Failure, Result};
use crate::flags::ReadFlags;
use crate::output::Notices;

/// Prints the notices of what it reads. What was found in a folder and holds no profile is taken out of `builds`.
pub fn read_series(builds: &mut Builds, flags: &ReadFlags, options: &AnalysisOptions) -> Result<Series> {
    let mut options = options.clone();
    let mut series = Series::new(&options);
    let mut notices = Notices::default();
    for build in std::mem::take(&mut builds.all) {
        match read_build(&build, flags, &options, &mut notices) {
            Err(Failure::NoProfile(_)) if build.is_found() => {
                if builds.all.last().is_some_and(|earlier| build.looks_like(earlier)) {
                    builds.missing_last = Some(build.name.clone());
                }
                series.leave_out(build.name);
            }
            reading => {
                let reading = reading?;
                options.metric.get_or_insert_with(|| reading.metric().into());
                series.add(build.name.clone(), reading)?;
                builds.all.push(build);
                builds.missing_last = None;
            }
        }
    }
    // The series itself warns of a missing binary, where that matters.
    notices.print_each_briefly();
    Ok(series)
}

fn read_build(
    build: &Build,
    flags: &ReadFlags,
    options: &AnalysisOptions,
    notices: &mut Notices,
) -> Result<BuildReading> {
    let plan = Plan {
        functions_only: true,
        keeps_times: options.samples.chooses_time(),
        ..Plan::default()
    };
    build.with_runs(
        flags,
        plan,
        |Loaded {
             engine, notices: own, ..
         }| {
            own.each().for_each(|notice| notices.add(notice));
            Ok(BuildReading::new(&engine.workspace, options, &build.name)?)
        },
    )
}
