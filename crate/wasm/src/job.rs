//! Resolving a run in a reader worker.

use profscope_core::Result;
use profscope_core::front_end::{self, BinaryFile, Library, Side};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::blob::NamedBlob;
use crate::packed_file::Origin;
use crate::wire::{Answer, Packed};

/// A run whose frames are to be named, and all that it takes.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Job {
    pub ticket: Packed,
    pub path: String,
    pub side: Side,
    pub raw: Packed,
    pub reread: Option<Origin>,
    pub binaries: Vec<JobBinary>,
}

/// A binary that a job of resolving may use.
#[derive(Serialize, Deserialize, Tsify)]
pub struct JobBinary {
    pub id: u32,
    pub file: NamedBlob,
    /// With the provenance.
    pub identity: Packed,
}

impl Job {
    pub fn of(job: &front_end::Job) -> Result<Self> {
        let binaries = job.binaries.iter().map(
            |BinaryFile {
                 id,
                 file,
                 identity,
                 provenance,
             }| {
                Ok(JobBinary {
                    id: *id,
                    file: NamedBlob::of(file)?,
                    identity: Packed::new(&(identity, provenance)),
                })
            },
        );
        Ok(Self {
            ticket: Packed::new(&job.ticket),
            path: job.path.clone(),
            side: job.side,
            raw: Packed::new(&job.raw),
            reread: job.reread.as_ref().map(Origin::of).transpose()?,
            binaries: binaries.collect::<Result<_>>()?,
        })
    }

    fn unpack(self) -> front_end::Job {
        let binaries = self.binaries.iter().map(|JobBinary { id, file, identity }| {
            let (identity, provenance) = identity.unpack();
            BinaryFile {
                id: *id,
                file: file.open(None),
                identity,
                provenance,
            }
        });
        front_end::Job {
            ticket: self.ticket.unpack(),
            path: self.path,
            side: self.side,
            raw: self.raw.unpack(),
            reread: self.reread.map(|origin| origin.open(None)),
            binaries: binaries.collect(),
        }
    }
}

/// Runs the jobs of one workspace, and keeps the binaries that it has parsed for them.
#[wasm_bindgen]
#[derive(Default)]
pub struct Resolver(Library);

#[wasm_bindgen]
impl Resolver {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The outcome, good or bad, for `Workspace::finish`.
    pub fn run(&self, job: Ts<Job>) -> Answer<Ts<Packed>> {
        Ok(Packed::new(&job.to_rust()?.unpack().run(&self.0)).into_ts()?)
    }
}
