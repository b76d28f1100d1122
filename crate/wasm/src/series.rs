//! A series of builds. A reader worker opens one build in a `Workspace` of its own, and hands on only its totals.

use profscope_core::front_end::{
    self, AnalysisOptions, BuildReading, ExportQuery, File, SavedBuild, Side, Trend, TrendQuery,
};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::blob::NamedBlob;
use crate::packed_file::Origin;
use crate::wire::{Answer, Packed};
use crate::workspace::{ExportedFile, Workspace};

/// One build, read for a series.
#[derive(Serialize, Tsify)]
pub struct PackedBuild {
    pub packed: Packed,
    /// The name of its metric.
    pub metric: String,
}

/// The steps by which a reader opens a build. It does all the work itself, since each build has a reader of its own.
#[wasm_bindgen]
impl Workspace {
    /// Reads a file onto the shelf. It fails if the file was named and cannot be read.
    pub fn open(&mut self, origin: Ts<Origin>, keeps_times: bool) -> Answer<()> {
        let origin = origin.to_rust()?.open(None);
        let mut outcome = Ok(());
        front_end::open(
            &origin.file,
            origin.options().with_times(keeps_times),
            &mut |opened| {
                if let Err(problem) = self.0.add(Side::Candidate, &origin, opened) {
                    outcome = Err(problem);
                }
            },
        );
        Ok(outcome?)
    }

    /// Names the frames of the runs.
    pub fn settle(&mut self) {
        self.0.workspace.settle();
    }

    /// The totals of the build with `name`, with all that there is to say of its files.
    #[wasm_bindgen(js_name = packBuild)]
    pub fn pack_build(&self, options: Ts<AnalysisOptions>, name: &str) -> Answer<Ts<PackedBuild>> {
        let workspace = &self.0.workspace;
        if let Some(damaged) = workspace.damaged_profiles().next() {
            return Err(damaged.clone().into());
        }
        let mut reading = BuildReading::new(workspace, &options.to_rust()?, name)?;
        let notices = workspace.notices().into_iter().chain(workspace.loading_notices());
        notices.for_each(|notice| reading.warn(&notice));
        let build = PackedBuild {
            packed: Packed::new(&reading),
            metric: reading.metric().into(),
        };
        Ok(build.into_ts()?)
    }

    #[wasm_bindgen(js_name = saveBuild)]
    pub fn save_build(&mut self, query: Ts<ExportQuery>) -> Answer<Ts<ExportedFile>> {
        let query = query.to_rust()?;
        ExportedFile::written_by(|bytes| self.0.save_build(&query, bytes))
    }
}

/// What the analysis worker does for a series.
#[wasm_bindgen]
impl Workspace {
    /// The paths of the profiles that the drop with this number has brought, whether or not they count.
    #[wasm_bindgen(js_name = runsOfDrop)]
    pub fn runs_of_drop(&self, drop: u32) -> Vec<String> {
        self.0.workspace.paths_of_drop(drop)
    }

    /// Each of `builds` is what `saveBuild` wrote, under the build's name.
    #[wasm_bindgen(js_name = exportSeries)]
    pub fn export_series(
        &mut self,
        options: Ts<AnalysisOptions>,
        query: Ts<ExportQuery>,
        builds: Vec<Ts<NamedBlob>>,
    ) -> Answer<Ts<ExportedFile>> {
        let (options, query) = (options.to_rust()?, query.to_rust()?);
        let builds = builds.iter().map(|build| Ok(build.to_rust()?.open(None)));
        let builds = builds.collect::<Answer<Vec<_>>>()?;
        ExportedFile::written_by(|bytes| self.0.export_series(&options, &query, &builds, bytes))
    }
}

/// A build of a saved series as a file for the page, under the build's name.
pub fn unpacked(SavedBuild { name, bytes }: SavedBuild) -> Answer<NamedBlob> {
    Ok(NamedBlob::of(&File::in_memory(name, bytes))?)
}

/// The totals of all builds, for the worker that holds them.
#[wasm_bindgen]
pub struct Series(front_end::Series);

#[wasm_bindgen]
impl Series {
    #[wasm_bindgen(constructor)]
    pub fn new(options: Ts<AnalysisOptions>) -> Answer<Self> {
        Ok(Self(front_end::Series::new(&options.to_rust()?)))
    }

    pub fn add(&mut self, name: String, build: Ts<Packed>) -> Answer<()> {
        Ok(self.0.add(name, build.to_rust()?.unpack())?)
    }

    pub fn trend(&mut self, query: Ts<TrendQuery>) -> Answer<Ts<Trend>> {
        Ok(self.0.trend(&query.to_rust()?)?.into_ts()?)
    }

    pub fn markdown(&mut self, query: Ts<TrendQuery>) -> Answer<String> {
        Ok(self.0.markdown(&query.to_rust()?, None)?)
    }
}
