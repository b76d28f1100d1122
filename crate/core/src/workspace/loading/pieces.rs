//! Recordings that come as a folder of files, which can be read only once their whole drop is there.

use std::collections::BTreeMap;

use super::origin::Origin;
use super::record::Piece;
use crate::base::path::folder;
use crate::format::{self, Content, Opened, Passed, Reason};
use crate::workspace::side::Side;
use crate::workspace::state::Workspace;

impl Workspace {
    /// Reads the recordings whose pieces have come with `drop`. A front end calls this once it has added every
    /// file of the drop. What cannot be read is kept among the damaged profiles.
    pub fn join_pieces(&mut self, side: Side, drop: u32) {
        let waiting = &mut self.builds[side].loading.pieces;
        let mut folders = BTreeMap::<String, Vec<Piece>>::new();
        for piece in waiting.extract_if(.., |piece| piece.origin.drop == drop) {
            let path = folder(&piece.file.path).into();
            folders.entry(path).or_default().push(piece);
        }
        for pieces in folders.values() {
            self.join_folder(side, pieces);
        }
        if !folders.is_empty() {
            self.admit();
        }
    }

    fn join_folder(&mut self, side: Side, pieces: &[Piece]) {
        let files: Vec<_> = pieces.iter().map(|piece| piece.file.clone()).collect();
        let first = &pieces[0];
        let is_named = first.origin.names(&first.file.path);
        match format::join_pieces(&files) {
            Ok(file) => {
                let root = first.origin.root();
                let is_root = root.trim_end_matches('/') == file.path;
                let origin = Origin {
                    folder: (!is_named && !is_root).then(|| root.into()),
                    handle: None,
                    file,
                    ..first.origin.clone()
                };
                format::open(&origin.file, origin.options(), &mut |opened| {
                    self.add_joined(side, &origin, opened)
                });
            }
            Err(problem) => {
                let path = first.file.path.clone();
                let problem = problem.in_file(&path);
                // A file that is merely named like a piece must not fail a whole folder.
                let content = if is_named || files.iter().any(format::is_header_piece) {
                    Err(problem)
                } else {
                    let passed = Passed {
                        reason: Reason::Unreadable,
                        cause: Some(problem),
                    };
                    Ok(Content::PassedOver { passed, text: None })
                };
                self.add_joined(side, &first.origin, Opened { path, content });
            }
        }
    }

    fn add_joined(&mut self, side: Side, origin: &Origin, Opened { path, content }: Opened) {
        let content = content.unwrap_or_else(|problem| Content::Damaged {
            format: format::FORMAT_OF_PIECES.into(),
            problem,
        });
        let opened = Opened {
            path,
            content: Ok(content),
        };
        // Adding fails only for an error or for unclaimed text, and this is neither.
        self.add(side, origin, opened).ok();
    }
}
