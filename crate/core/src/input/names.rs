//! What a file's name says. It never makes a file a profile, but it spares reading most of a source tree.
//!
//! The lists are in `names.json`, which the page and `profscope-open` read too, to prune their walks.

use std::sync::LazyLock;

use hashbrown::HashSet;
use serde::{Deserialize, Deserializer};

use super::head::Head;
use crate::base::path::{SEPARATORS, base_name, components_upward};

static NAMES: LazyLock<Names> =
    LazyLock::new(|| serde_json::from_str(include_str!("names.json")).expect("names.json fits `Names`"));

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Names {
    /// Files and folders that version control, macOS or our own command keep for themselves.
    housekeeping: Vec<String>,
    housekeeping_prefixes: Vec<String>,
    #[serde(deserialize_with = "extensions")]
    build_products: HashSet<String>,
    #[serde(deserialize_with = "extensions")]
    documents: HashSet<String>,
    #[serde(deserialize_with = "extensions")]
    code: HashSet<String>,
    build_files: Vec<String>,
    project_documents: Vec<String>,
    /// Parts of the names that profilers give their files.
    profile_words: Vec<String>,
    /// Folders in which a project keeps data of its own. People record into folders of these names too.
    data_folders: Vec<String>,
    /// Folders of test data or other people's code, into which nobody records.
    foreign_folders: Vec<String>,
}

fn extensions<'de, D: Deserializer<'de>>(json: D) -> Result<HashSet<String>, D::Error> {
    Ok(String::deserialize(json)?.split(' ').map(String::from).collect())
}

/// What a file in a folder or an archive is taken for, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByName {
    /// Source code, or a file that says how to build it.
    Code,
    /// Something that a build made and that names no frames.
    BuildProduct,
    /// Documentation, or another file that is meant for people.
    Document,
    /// The name says nothing, so the file's first bytes have to tell.
    Undecided,
}

/// What the file at `path` is taken for. A name that suggests a profile is always undecided.
pub fn by_name(path: &str) -> ByName {
    let name = base_name(path).to_ascii_lowercase();
    let extension = extension(&name);
    // `perf-12.map` names frames, and `index.js.map` does not.
    let mut endings = name.match_indices('.').map(|(dot, _)| &name[dot + 1..]);
    if extension == "html" || suggests_profile(&name) {
        // A report is HTML, and a profile can be named after its script or end in any letter.
        ByName::Undecided
    } else if endings.any(|ending| NAMES.build_products.contains(ending)) {
        ByName::BuildProduct
    } else if NAMES.documents.contains(extension) || is_document_name(&name) {
        ByName::Document
    } else if is_code_name(&name) {
        ByName::Code
    } else {
        ByName::Undecided
    }
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Whether a file or folder of this base name holds nothing to show. Such a folder need not be entered.
pub fn is_housekeeping(name: &str) -> bool {
    NAMES.housekeeping.iter().any(|known| known == name)
        || NAMES
            .housekeeping_prefixes
            .iter()
            .any(|prefix| name.starts_with(prefix.as_str()))
}

/// `path` up to the end of its first part that is housekeeping. The parts above `folder` are not judged.
pub fn housekeeping_in<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let mut end = folder.len() - base_name(folder).len();
    for part in path.get(end..)?.split(SEPARATORS) {
        end += part.len();
        if is_housekeeping(part) {
            return Some(&path[..end]);
        }
        end += 1;
    }
    None
}

/// Whether a profile in `folder` belongs to the project itself, as test data and Go's `default.pgo` do.
pub fn is_project_data(path: &str, folder: &str) -> bool {
    let below = path.get(folder.len()..).unwrap_or(path);
    let is_in = |list: &[String], name: &str| list.iter().any(|known| known == name);
    let is_data = |name| is_in(&NAMES.data_folders, name) || is_in(&NAMES.foreign_folders, name);
    let own_name = components_upward(folder).next().unwrap_or_default();
    extension(path) == "pgo"
        || is_in(&NAMES.foreign_folders, own_name)
        || below.rsplit(SEPARATORS).skip(1).any(is_data)
}

/// Whether a file is named as the one before the latest is: `perf record` leaves `perf.data.old`.
pub fn is_backup(path: &str) -> bool {
    matches!(extension(base_name(path)), "old" | "bak")
}

/// Whether a file is named like code or a build file.
pub fn is_code_name(path: &str) -> bool {
    let name = base_name(path).to_ascii_lowercase();
    NAMES.code.contains(extension(&name)) || NAMES.build_files.contains(&name)
}

/// Whether a file is named like a project's documentation.
pub fn is_document_name(path: &str) -> bool {
    let name = base_name(path).to_ascii_lowercase();
    let (stem, extension) = name.split_once('.').unwrap_or((&name, ""));
    NAMES.project_documents.iter().any(|known| known == stem)
        && matches!(extension, "" | "md" | "txt" | "rst" | "adoc")
}

/// Whether a file is named as profilers name theirs.
pub fn suggests_profile(path: &str) -> bool {
    let name = base_name(path).to_ascii_lowercase();
    NAMES
        .profile_words
        .iter()
        .any(|word| name.contains(word.as_str()))
}

/// Whether a file is named as programs, libraries and debug files are.
pub fn suggests_binary(path: &str) -> bool {
    let name = base_name(path);
    name.contains(".so")
        || matches!(
            extension(name),
            "" | "debug" | "dwo" | "dwp" | "elf" | "bin" | "exe" | "node" | "test"
        )
}

/// Whether one of `words` stands in a file's name as a word of its own.
pub fn has_word(path: &str, words: &[&str]) -> bool {
    let mut parts = base_name(path).split(|character: char| !character.is_alphanumeric());
    parts.any(|part| words.iter().any(|word| part.eq_ignore_ascii_case(word)))
}

/// Whether some line could only be code.
pub fn has_code(head: &Head) -> bool {
    const STARTS: [&str; 14] = [
        "<!DOCTYPE",
        "<html",
        "#include",
        "#define",
        "#if",
        "#!/",
        "//",
        "/*",
        "import ",
        "from ",
        "def ",
        "use ",
        "package ",
        "\"\"\"",
    ];
    head.lines().take(1000).any(|line| {
        STARTS.iter().any(|start| line.starts_with(start.as_bytes()))
            || [b") {", b"\");", b"\"\"\""]
                .iter()
                .any(|end| line.ends_with(*end))
    })
}
