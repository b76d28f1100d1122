//! Looks on this machine for the source files that were not named.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use profscope_core::front_end::{
    self, AnalysisOptions, Content, Engine, File, FunctionKey, Opened, Origin, ReadOptions, Side, SourceQuery,
};

use super::disk;
use crate::failure::Result;
use crate::output::messages;

/// Puts on the shelf the files that `functions` have lines in, where they can be found.
pub fn find_sources(engine: &mut Engine, options: &AnalysisOptions, functions: &[FunctionKey]) -> Result<()> {
    for side in [Side::Baseline, Side::Candidate] {
        let Some((_, profile, _)) = engine.workspace.profiles().find(|(its, ..)| *its == side) else {
            continue;
        };
        let profile = PathBuf::from(profile);
        let options = AnalysisOptions {
            only: Some(side),
            ..options.clone()
        };
        let mut wanted = Vec::new();
        let mut seen = HashSet::new();
        for function in functions {
            let query = |file| SourceQuery {
                function: function.clone(),
                file,
                row: None,
            };
            for file in 0..engine.source(&options, &query(None))?.files.len() as u32 {
                let listings = engine.source(&options, &query(Some(file)))?.listings.into_iter();
                wanted.extend(
                    listings
                        .filter(|it| !it.has_text && seen.insert(it.path.clone()))
                        .map(|it| it.path),
                );
            }
        }
        for recorded in wanted {
            let found = locate(Path::new(&recorded), &profile, side);
            let file = found.and_then(|path| disk::open_if_regular(&path));
            // If it is no text after all, its lines are listed without it.
            let Some(mut file) = file.filter(is_text) else {
                continue;
            };
            // Under its recorded path, it is taken for no other file of the same name.
            file.path = recorded;
            let opened = Opened {
                path: file.path.clone(),
                content: Ok(Content::Source(file.clone())),
            };
            engine.add(side, &Origin::named(file), opened)?;
        }
    }
    Ok(())
}

fn is_text(file: &File) -> bool {
    let mut is_text = false;
    front_end::open(file, ReadOptions::default(), &mut |opened| {
        is_text = matches!(opened.content, Ok(Content::Source(_) | Content::Text { .. }));
    });
    is_text
}

/// The file at the `recorded` path, unless it has been edited since the profile was written. Then a copy
/// beside the profile is better; and for the baseline, no text is better than the candidate's.
fn locate(recorded: &Path, profile: &Path, side: Side) -> Option<PathBuf> {
    let modified = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    let is_newer = modified(profile).is_some_and(|written| modified(recorded) > Some(written));
    if recorded.is_file() && !is_newer {
        return Some(recorded.into());
    }
    let original = fs::canonicalize(recorded).ok();
    let below = |folder: &Path| {
        let parts: Vec<_> = recorded.iter().collect();
        let tails = (0..parts.len()).map(|start| folder.join(parts[start..].iter().collect::<PathBuf>()));
        tails
            .filter(|path| path.is_file())
            .find(|path| fs::canonicalize(path).ok() != original)
    };
    let copy = below(profile.parent().unwrap_or(Path::new("")));
    if copy.is_some() || side == Side::Baseline {
        return copy;
    }
    if !recorded.is_file() {
        return below(Path::new(""));
    }
    messages::notice(&format!(
        "{} is newer than the profile, so its lines may have moved",
        recorded.display()
    ));
    Some(recorded.into())
}
