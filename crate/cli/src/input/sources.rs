//! Looks on this machine for the source files that were not named.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use profscope_core::front_end::{
    self, AnalysisOptions, Content, Engine, File, FunctionKey, MissingSource, ReadOptions, Side, SourceFacts,
    SourceQuery, plural, visible,
};

use super::disk;
use crate::failure::Result;
use crate::output::messages;

/// Which of the files that the runs have lines in are looked for.
pub enum Wanted<'a> {
    /// Those of some functions.
    OfFunctions(&'a AnalysisOptions, &'a [FunctionKey]),
    All,
    /// All that are named like source code. A profile can give any path, and its text is about to be sent on.
    OnlyCode,
}

/// A file on disk that may be the text of a recorded path.
struct Found {
    path: PathBuf,
    /// How many of the last parts of the recorded path it has.
    fit: usize,
    is_newer: bool,
}

/// Puts on the shelf the files that are `wanted`, where they can be found.
pub fn find_sources(engine: &mut Engine, wanted: Wanted) -> Result<()> {
    let missing = engine.workspace.missing_sources();
    let located: Vec<_> = missing
        .iter()
        .filter_map(|source| Some((source, locate(source)?)))
        .collect();
    // One `lib.rs` must not stand in for all the others.
    let mut best_fits = HashMap::new();
    for (source, found) in &located {
        let best = best_fits.entry((source.side, found.path.clone())).or_insert(0);
        *best = found.fit.max(*best);
    }
    let listed = match wanted {
        Wanted::OfFunctions(options, functions) => Some(listed_files(engine, options, functions)?),
        Wanted::All | Wanted::OnlyCode => None,
    };
    let mut newer = Vec::new();
    for (source, found) in located {
        let is_wanted = listed
            .as_ref()
            .is_none_or(|listed| listed.contains(&*visible(&source.path)));
        if !is_wanted || found.fit < best_fits[&(source.side, found.path.clone())] {
            continue;
        }
        let only_code = matches!(wanted, Wanted::OnlyCode);
        // If it is no text after all, its lines are listed without it.
        let Some(mut file) = disk::open_if_regular(&found.path).filter(|file| is_source(file, only_code))
        else {
            continue;
        };
        file.path = source.path.clone();
        let doubt = format!(
            "{} is newer than the profile, so its lines may have moved.",
            source.path
        );
        let facts = SourceFacts {
            is_exact: true,
            doubt: found.is_newer.then_some(doubt),
            ..SourceFacts::default()
        };
        engine.workspace.add_known_source(source.side, file, facts);
        newer.extend(found.is_newer.then_some(&source.path));
    }
    match &newer[..] {
        [] => {}
        [one] => messages::notice(&format!(
            "{one} is newer than the profile, so its lines may have moved"
        )),
        [first, rest @ ..] => messages::notice(&format!(
            "{first} and {} are newer than the profile, so their lines may have moved",
            plural(rest.len(), "more source file")
        )),
    }
    Ok(())
}

/// The paths, as they are shown, of the files that `functions` have lines in.
fn listed_files(
    engine: &mut Engine,
    options: &AnalysisOptions,
    functions: &[FunctionKey],
) -> Result<HashSet<String>> {
    let mut paths = HashSet::new();
    for side in Side::BOTH {
        if !engine.workspace.profiles().any(|(its, ..)| its == side) {
            continue;
        }
        let options = AnalysisOptions {
            only: Some(side),
            ..options.clone()
        };
        for function in functions {
            let query = |file| SourceQuery {
                function: function.clone(),
                file,
                row: None,
            };
            for file in 0..engine.source(&options, &query(None))?.files.len() as u32 {
                let listings = engine.source(&options, &query(Some(file)))?.listings;
                paths.extend(listings.into_iter().map(|listing| listing.path));
            }
        }
    }
    Ok(paths)
}

fn is_source(file: &File, only_code: bool) -> bool {
    let mut is_source = false;
    front_end::open(file, ReadOptions::default(), &mut |opened| {
        is_source = match opened.content {
            Ok(Content::Source(_)) => true,
            Ok(Content::Text { .. }) => !only_code,
            _ => false,
        };
    });
    is_source
}

/// The file at the recorded path, unless it has been edited since the profile was written. Then a copy
/// beside the profile is better; and for the baseline, no text is better than the candidate's.
fn locate(source: &MissingSource) -> Option<Found> {
    let recorded = Path::new(&source.path);
    let profile = Path::new(&source.profile);
    let modified = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    let is_newer = |path: &Path| modified(profile).is_some_and(|written| modified(path) > Some(written));
    let original = fs::canonicalize(recorded).ok().filter(|path| path.is_file());
    let in_place = original.clone().map(|path| Found {
        is_newer: is_newer(&path),
        path,
        fit: usize::MAX,
    });
    // A file of the project that is named like one of the system's is no copy of it.
    if source.is_system_code || in_place.as_ref().is_some_and(|found| !found.is_newer) {
        return in_place;
    }
    let parts: Vec<_> = recorded.iter().collect();
    let below = |folder: &Path| {
        (1..=parts.len()).rev().find_map(|fit| {
            let tail: PathBuf = parts[parts.len() - fit..].iter().collect();
            let path = fs::canonicalize(folder.join(tail)).ok()?;
            (path.is_file() && Some(&path) != original.as_ref()).then_some(Found {
                path,
                fit,
                is_newer: false,
            })
        })
    };
    let copy = below(profile.parent().unwrap_or(Path::new("")));
    if copy.is_some() || source.side == Side::Baseline {
        return copy;
    }
    in_place.or_else(|| below(Path::new("")))
}
