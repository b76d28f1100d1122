//! From arguments to the builds of a series, each with a name of its own.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use alphanumeric_sort::compare_path;
use profscope_core::front_end::{AnalysisOptions, Engine, File, Library, SavedBuild, Side, is_housekeeping};

use super::load::{load, load_into};
use super::{Input, Lister, Loaded, Outputs, Plan};
use crate::failure::{Failure, Result};
use crate::flags::ReadFlags;
use crate::output::messages;

/// One build, of which nothing has been read.
pub struct Build {
    pub name: String,
    source: Source,
}

enum Source {
    /// A folder, an archive or a file that was named.
    Named(PathBuf),
    /// One that lies in the folder that was named, and so may hold no profile.
    Found(PathBuf),
    Saved(File),
}

impl Build {
    /// A build that came out of a saved series.
    pub fn saved(SavedBuild { name, bytes }: SavedBuild) -> Self {
        Self {
            source: Source::Saved(File::in_memory(&name, bytes)),
            name,
        }
    }

    /// Whether the user gave only the folder that it lies in.
    pub fn is_found(&self) -> bool {
        matches!(self.source, Source::Found(_))
    }

    /// Whether the two were found side by side, and are both folders, or files of one kind.
    pub fn looks_like(&self, other: &Self) -> bool {
        let kind = |path: &Path| (!path.is_dir()).then(|| path.extension().map(OsStr::to_owned));
        matches!((&self.source, &other.source), (Source::Found(own), Source::Found(theirs)) if kind(own) == kind(theirs))
    }

    /// Its files, for `side`.
    pub fn list(&self, lister: &mut Lister, side: Side) -> Result<Vec<Input>> {
        let path = match &self.source {
            Source::Saved(file) => return Ok(vec![Input::in_memory(side, file.clone())]),
            Source::Named(path) | Source::Found(path) => path,
        };
        let mut inputs = lister.list(side, std::slice::from_ref(path))?;
        for input in inputs
            .iter_mut()
            .filter(|input| self.is_found() && input.is_named())
        {
            input.origin.folder = path.parent().map(|folder| folder.to_string_lossy().into());
        }
        Ok(inputs)
    }

    /// Reads its runs for `work`, and frees them after that.
    pub fn with_runs<T>(
        &self,
        flags: &ReadFlags,
        plan: Plan,
        work: impl FnOnce(Loaded) -> Result<T>,
    ) -> Result<T> {
        let list = |lister: &mut Lister| self.list(lister, Side::Candidate);
        work(load_into(
            &mut Engine::default(),
            &Library::default(),
            list,
            flags,
            plan,
        )?)
    }
}

/// The builds of a series, the oldest first.
pub struct Builds {
    pub all: Vec<Build>,
    /// The options that the series was saved with, if it was.
    pub saved_options: Option<AnalysisOptions>,
    /// The name of what looks like a build after the last of them, and holds no profile. Reading finds that out.
    pub missing_last: Option<String>,
}

impl Builds {
    /// Each of `arguments` is a build. One alone is a folder of builds, a list of them, or a saved series.
    pub fn of(arguments: &[PathBuf], flags: &ReadFlags) -> Result<Self> {
        let all = match arguments {
            [folder] if folder.is_dir() => found_in(folder)?,
            [one] => match &Lister::new(Outputs::new(None)).paths_of(one)?[..] {
                [file] => return Self::saved_in(file, flags),
                paths => named(paths),
            },
            paths => named(paths),
        };
        Ok(Self {
            all,
            saved_options: None,
            missing_last: None,
        })
    }

    /// The build that has this name, which must be one of theirs.
    pub fn named(&self, name: &str) -> &Build {
        let build = self.all.iter().find(|build| build.name == name);
        build.expect("a series has only the names that it was given")
    }

    fn saved_in(file: &PathBuf, flags: &ReadFlags) -> Result<Self> {
        let list = |lister: &mut Lister| lister.list(Side::Candidate, std::slice::from_ref(file));
        let Loaded { restored, builds, .. } = load(list, flags, Plan::default())?;
        if builds.is_empty() {
            return Err(Failure::Usage(
                "a series takes at least two builds\nName a folder, an archive or a file for each, the oldest first.".into(),
            ));
        }
        Ok(Self {
            all: builds.into_iter().map(Build::saved).collect(),
            saved_options: restored.map(|restored| restored.options),
            missing_last: None,
        })
    }
}

/// What lies in `folder`, in natural order.
fn found_in(folder: &Path) -> Result<Vec<Build>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|error| Failure::of_file(folder, error))?;
    paths.sort_by(|a, b| compare_path(a, b));
    let build = |path: PathBuf| {
        let name = path.file_name()?.to_string_lossy().into_owned();
        (!is_housekeeping(&name)).then_some(Build {
            name,
            source: Source::Found(path),
        })
    };
    Ok(paths.into_iter().filter_map(build).collect())
}

fn named(paths: &[PathBuf]) -> Vec<Build> {
    if paths.is_sorted()
        && let Some(pair) = paths.windows(2).find(|it| compare_path(&it[0], &it[1]).is_gt())
    {
        let [first, second] = [&pair[0], &pair[1]].map(|path| path.display());
        messages::notice(&format!(
            "the builds are taken in the order given, which has {first} before {second}. For natural order, name their folder."
        ));
    }
    let names = distinct_names(paths).into_iter();
    (names.zip(paths).map(|(name, path)| Build {
        name,
        source: Source::Named(path.clone()),
    }))
    .collect()
}

/// Each path without the folders and the last parts that all have in common, and with a number if it is given again.
fn distinct_names(paths: &[PathBuf]) -> Vec<String> {
    let mut parts: Vec<Vec<_>> = paths.iter().map(|path| path.iter().collect()).collect();
    while parts
        .iter()
        .all(|it| it.len() > 1 && it.first() == parts[0].first())
    {
        parts.iter_mut().for_each(|it| _ = it.remove(0));
    }
    while parts
        .iter()
        .all(|it| it.len() > 1 && it.last() == parts[0].last())
    {
        parts.iter_mut().for_each(|it| _ = it.pop());
    }
    let name = |(index, own): (usize, &Vec<_>)| {
        let name = PathBuf::from_iter(own).to_string_lossy().into_owned();
        match parts[..index].iter().filter(|earlier| *earlier == own).count() {
            0 => name,
            earlier => format!("{name} ({})", earlier + 1),
        }
    };
    parts.iter().enumerate().map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_is_named_by_what_tells_it_from_the_others() {
        let names =
            |paths: &[&str]| distinct_names(&Vec::from_iter(paths.iter().map(PathBuf::from))).join(" ");
        assert_eq!(names(&["/ci/b1/", "/ci/b2"]), "b1 b2");
        assert_eq!(names(&["ci/b1/perf.data", "ci/b2/perf.data"]), "b1 b2");
        assert_eq!(
            names(&["old.out", "new.out", "old.out"]),
            "old.out new.out old.out (2)"
        );
    }
}
