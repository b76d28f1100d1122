//! The steps of loading a drop, for the analysis worker. The core's `workspace::loading` explains them.

use profscope_core::Problem;
use profscope_core::front_end::{self, Content, File, Message, Opened, Reason, Restored, Side, Turn};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::blob::{NamedBlob, changed_on_disk};
use crate::bytes::Bytes;
use crate::packed_file::{Origin, PackedFile};
use crate::series::unpacked;
use crate::wire::{Answer, Packed};
use crate::workspace::Workspace;

/// Files of one folder, of which only the paths are known.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FolderFiles {
    pub side: Side,
    pub drop: u32,
    pub folder: String,
    pub sources_only: bool,
    pub paths: Vec<String>,
    /// One for each path.
    pub handles: Vec<u32>,
}

impl FolderFiles {
    fn into_origins(self) -> impl Iterator<Item = front_end::Origin> {
        let Self {
            drop,
            folder,
            sources_only,
            paths,
            handles,
            ..
        } = self;
        paths
            .into_iter()
            .zip(handles)
            .map(move |(path, handle)| front_end::Origin {
                folder: Some(folder.clone()),
                sources_only,
                drop,
                handle: Some(handle),
                ..front_end::Origin::named(File::in_memory(path, []))
            })
    }
}

/// The handles of the files to open, in three turns.
#[derive(Default, Serialize, Tsify)]
pub struct Turns {
    pub first: Vec<u32>,
    pub next: Vec<u32>,
    pub last: Vec<u32>,
}

/// Files to open again, now that their drop has been read.
#[derive(Serialize, Tsify)]
pub struct SecondLook {
    /// For `Origin.secondLook`.
    #[tsify(type = "string")]
    pub reason: Reason,
    pub paths: Vec<String>,
}

/// One file that has been read, on its way to the shelf.
#[derive(Serialize, Deserialize, Tsify)]
pub struct ReadResult {
    pub side: Side,
    pub origin: Origin,
    pub packed: Vec<Packed>,
    /// What is `packed` are the parts of one profile.
    pub parted: bool,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Bytes")]
    pub copies: Bytes,
}

/// What came of a [`ReadResult`]. Its options have flattened groups, which serde writes as a map.
#[derive(Default, Serialize, Tsify)]
#[tsify(hashmap_as_object)]
pub struct Receipt {
    pub failures: Vec<Failure>,
    pub restored: Option<Restored>,
    /// The builds of a saved series, each as a saved file under its name.
    pub builds: Vec<NamedBlob>,
    /// Its parts could not be joined, so it must be read whole.
    pub unjoined: bool,
}

/// A file that could not be opened.
#[derive(Serialize, Tsify)]
pub struct Failure {
    /// The file's, or that of a member of it.
    pub path: String,
    pub problem: Message,
}

#[wasm_bindgen]
impl Workspace {
    /// Takes the files that their names settle, and says which of the others to open when.
    pub fn plan(&mut self, files: Ts<FolderFiles>) -> Answer<Ts<Turns>> {
        let files = files.to_rust()?;
        let side = files.side;
        let mut turns = Turns::default();
        for origin in files.into_origins() {
            match origin.turn() {
                Turn::Never => self.0.workspace.add_by_name(side, &origin),
                Turn::First => turns.first.extend(origin.handle),
                Turn::Next => turns.next.extend(origin.handle),
                Turn::Last => turns.last.extend(origin.handle),
            }
        }
        Ok(turns.into_ts()?)
    }

    /// Says whether the files of the last turn can stay unread.
    #[wasm_bindgen(js_name = passOverProjectData)]
    pub fn pass_over_project_data(&mut self, files: Ts<FolderFiles>) -> Answer<bool> {
        let files = files.to_rust()?;
        Ok(self
            .0
            .workspace
            .pass_over_project_data(files.side, &files.into_origins().collect::<Vec<_>>()))
    }

    #[wasm_bindgen(js_name = passOverUnreadable)]
    pub fn pass_over_unreadable(&mut self, files: Ts<FolderFiles>, what: &str) -> Answer<()> {
        let files = files.to_rust()?;
        let side = files.side;
        for origin in files.into_origins() {
            self.0
                .workspace
                .pass_over_unreadable(side, &origin, Problem::from_front_end(what, ""));
        }
        Ok(())
    }

    pub fn add(&mut self, result: Ts<ReadResult>) -> Answer<Ts<Receipt>> {
        let ReadResult {
            side,
            origin,
            packed,
            parted,
            copies,
        } = result.to_rust()?;
        let origin = origin.open(None);
        let contents: Vec<_> = if parted {
            let joined = front_end::join_parts(packed.iter().map(Packed::unpack).collect());
            let content = joined.map(|profile| Ok(Content::Profile(profile.into())));
            content
                .into_iter()
                .map(|content| Opened {
                    path: origin.file.path.clone(),
                    content,
                })
                .collect()
        } else {
            packed
                .iter()
                .map(|file| file.unpack::<PackedFile>().open(&origin.file, &copies))
                .collect()
        };
        let mut receipt = Receipt {
            unjoined: parted && contents.is_empty(),
            ..Receipt::default()
        };
        for opened in contents {
            let path = opened.path.clone();
            match self.0.add(side, &origin, opened) {
                Ok(added) if added.restored.is_some() => {
                    receipt.restored = added.restored;
                    receipt.builds = added.builds.into_iter().map(unpacked).collect::<Answer<_>>()?;
                }
                Ok(_) => {}
                Err(problem) => receipt.failures.push(Failure {
                    path,
                    problem: (&problem).into(),
                }),
            }
        }
        Ok(receipt.into_ts()?)
    }

    /// Follows each batch of results.
    pub fn admit(&mut self) {
        self.0.workspace.admit();
    }

    #[wasm_bindgen(js_name = hasRunsBefore)]
    pub fn has_runs_before(&self, drop: u32) -> bool {
        self.0.workspace.has_runs_before(drop)
    }

    /// Ends the reading of a drop: joins the recordings that are folders, and says what to read again.
    #[wasm_bindgen(js_name = secondLook)]
    pub fn second_look(&mut self, side: Ts<Side>, drop: u32) -> Answer<Option<Ts<SecondLook>>> {
        let side = side.to_rust()?;
        self.0.workspace.join_pieces(side, drop);
        let look = self.0.workspace.second_look(side, drop);
        let look = look.map(|look| SecondLook {
            reason: look.reason,
            paths: look.paths.into_iter().collect(),
        });
        Ok(look.map(|look| look.into_ts()).transpose()?)
    }

    #[wasm_bindgen(js_name = wantedFiles)]
    pub fn wanted_files(&self) -> Vec<u32> {
        self.0.workspace.wanted_files()
    }

    /// `bytes` are absent if the file could not be read.
    pub fn supply(&mut self, handle: u32, bytes: Option<Bytes>) {
        let file = bytes.map(|blob| {
            NamedBlob {
                path: String::new(),
                blob,
            }
            .open(None)
        });
        self.0.workspace.supply(handle, file.ok_or_else(changed_on_disk));
    }
}
