//! A build: the runs of one version of a program, with its binaries and sources.

use super::item::ItemId;
use super::loading::record::LoadingRecord;
use super::run::ShelvedRun;
use super::sources::Sources;
use crate::resolve::BinaryFile;

/// All that was given for one version of a program. It does not know which side it is on.
#[derive(Default)]
pub struct Build {
    pub runs: Vec<ShelvedRun>,
    pub binaries: Vec<ShelvedBinary>,
    pub sources: Sources,
    pub loading: LoadingRecord,
}

/// A binary or a debug file on the shelf.
pub struct ShelvedBinary {
    /// The file, whose id is the number of its item.
    pub binary: BinaryFile,
    /// The front end's number for the file, until it has supplied a copy.
    pub handle: Option<u32>,
}

impl ShelvedBinary {
    /// The item that the binary is on the shelf.
    pub fn item(&self) -> ItemId {
        ItemId(self.binary.id)
    }
}

impl Build {
    /// Takes out the runs, binaries and sources that are among `items`.
    pub fn take_items(&mut self, items: &[ItemId]) -> Self {
        Self {
            runs: self
                .runs
                .extract_if(.., |run| items.contains(&run.item))
                .collect(),
            binaries: self
                .binaries
                .extract_if(.., |binary| items.contains(&binary.item()))
                .collect(),
            sources: self.sources.take_items(items),
            loading: LoadingRecord::default(),
        }
    }
}
