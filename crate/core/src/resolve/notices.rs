//! What to tell people when frames stay unnamed, or may be named wrongly.

use super::library::Assembled;
use super::{BinaryFile, Given, binding};
use crate::base::escape::shown;
use crate::base::need::Need;
use crate::base::path::base_name;
use crate::base::problem::first_few;
use crate::base::problem::{Kind, Problem, plural};
use crate::binary::{BinaryFormat, Fit};
use crate::profile::Module;

const MOST_LISTED: usize = 50;

/// The notice that lists the `modules` for which no binary was given; `None` if there are none.
pub fn missing(mut modules: Vec<&Module>) -> Option<Problem> {
    modules.sort_by_key(|module| (&module.path, &module.build_id));
    let what = match modules[..] {
        [] => return None,
        [_] => "no binary was given for 1 module, so its frames have no names".to_owned(),
        _ => format!(
            "no binary was given for {} modules, so their frames have no names",
            modules.len()
        ),
    };
    let line = |module: &&Module| match module.build_id.as_str() {
        _ if binding::is_kernel(module) => format!("{} (give a copy of /proc/kallsyms)", module.path),
        "" => module.path.clone(),
        id => format!("{} (build id {id})", module.path),
    };
    let remedy = "Add those that matter to you, from the machine that was profiled.";
    Some(
        Problem::new(what)
            .examples(first_few(modules.iter().map(line), MOST_LISTED))
            .remedy(remedy)
            .of_kind(Kind::Binary),
    )
}

/// The notice that lists the named `files` that match no module; `None` if there are none.
pub fn strangers<'a>(files: impl Iterator<Item = &'a BinaryFile>) -> Option<Problem> {
    let paths: Vec<_> = files.map(|file| file.file.path.clone()).collect();
    let what = format!(
        "{} not used: no module of this profile has that name or build id",
        plural(paths.len(), "given file")
    );
    let remedy = "If it is the profiled program under another name, give it the name that it ran under.";
    (!paths.is_empty()).then(|| {
        Problem::new(what)
            .examples(first_few(paths, MOST_LISTED))
            .remedy(remedy)
    })
}

/// The notice that `file` has the name of `module` but another build id. It states both ids.
pub fn mismatched(module: &Module, file: &BinaryFile) -> Problem {
    let path = &file.file.path;
    let name = base_name(&module.path);
    let theirs = build_id(file);
    let ours = &module.build_id;
    Problem::new(format!(
        "{path} was not used: it has {theirs}, and the {name} that was profiled has build id {ours}"
    ))
    .remedy("Give the very file that ran, or record again with this one.")
    .of_kind(Kind::Binary)
}

fn build_id(file: &BinaryFile) -> String {
    match file.identity.listed_ids().as_str() {
        "" => "no build id".into(),
        id => format!("build id {id}"),
    }
}

/// The notice that `file` is the debug file of `module`, and that the binary itself is lacking.
pub fn debug_only(module: &Module, file: &BinaryFile) -> Problem {
    Problem::new(format!(
        "{} is only the debug file of {}, and cannot name frames alone",
        file.file.path, module.path
    ))
    .remedy("Add the binary too, stripped or not: only it says where its code lies in the file.")
}

/// The notice that two builds have a module's name, and that only the first was used.
pub fn rival(used: &BinaryFile, other: &BinaryFile) -> Problem {
    let used = &used.file.path;
    let other = &other.file.path;
    Problem::new(format!("{used} was used, but {other} differs from it and has the same name; the profile has no build id to tell which ran"))
        .remedy("Keep each profile in one folder with its binaries, or leave the other build out.")
}

/// The notice that `file` named the frames of `module`, although their addresses do not fit it.
pub fn misfit(file: &BinaryFile, Fit { checked, impossible }: Fit, module: &Module) -> Problem {
    let path = &file.file.path;
    if binding::is_kernel(module) {
        return Problem::new(format!("{impossible} of {checked} kernel addresses do not fit {path}, so the kernel's names are probably wrong"))
            .remedy("The kernel moves at every boot: copy /proc/kallsyms as root before the machine restarts.");
    }
    Problem::new(format!(
        "{path} is probably another build than the one that was profiled, and its names are then wrong: \
         {impossible} of {checked} sampled addresses do not fit its instructions"
    ))
    .remedy("Give the very file that ran, or record again with this one.")
}

/// The notice that the list `file` was moved to fit a recording, with nothing to show that it is of the same
/// kernel.
pub fn another_boot(file: &BinaryFile) -> Problem {
    Problem::new(format!(
        "{} is from another boot, and was moved to where the kernel lay; its names are right only if it is \
         of the same kernel",
        file.file.path
    ))
}

/// The notice that the list `file` cannot name the frames of the kernel's modules.
pub fn modules_of_another_boot(file: &BinaryFile) -> Problem {
    Problem::new(format!(
        "the kernel's modules have no names: {} is from another boot, in which they lay elsewhere",
        file.file.path
    ))
    .remedy("Copy /proc/kallsyms as root after recording, before the machine restarts.")
}

/// The notice that a search found `file`, and left it unused because the addresses do not fit it.
pub fn passed_over(file: &BinaryFile, Fit { checked, impossible }: Fit) -> Problem {
    Problem::new(format!(
        "{} was found but not used: {impossible} of {checked} sampled addresses do not fit it, so it is \
         probably another build",
        file.file.path
    ))
    .remedy("Give the very file that ran. To use this one all the same, name it.")
}

/// The notice that `file` has only its exported symbols, which leaves `nameless` addresses unnamed.
pub fn stripped(file: &BinaryFile, nameless: usize) -> Problem {
    let consequence = match nameless {
        0 => "only its exported functions have names, and none has lines".to_owned(),
        1 => "1 address in it has no name".to_owned(),
        _ => format!("{nameless} addresses in it have no name"),
    };
    let wanted = match (&file.identity.debug_link, file.identity.build_id.as_str()) {
        (Some(link), "") => format!(" ({})", link.name),
        (None, "") => String::new(),
        (Some(link), id) if file.identity.format == BinaryFormat::Pe => {
            format!(" ({}, build id {id})", link.name)
        }
        (_, id) => format!(" (build id {id})"),
    };
    Problem::new(format!("{} is stripped: {consequence}", file.file.path))
        .remedy(format!("Add its debug file{wanted}, or the unstripped binary."))
        .of_kind(Kind::Binary)
}

/// Turns the `cause` for which a binary could not be opened into a notice that says what that costs.
pub fn unreadable(mut cause: Problem) -> Problem {
    cause.0.what = format!("{}, so its frames have no names", cause.0.what);
    cause.of_kind(Kind::Invalid)
}

/// The notices for debug files that were refused, are missing or proved damaged. Ask after looking
/// addresses up.
pub fn of_companions(file: &BinaryFile, assembled: &Assembled, given: &Given) -> Vec<Problem> {
    let path = &file.file.path;
    let debug = given.file(assembled.debug);
    let mut notices = assembled.binary.losses();
    let is_refused = |other: &&BinaryFile| binding::is_meant_for(other, file);
    if let Some(other) = given
        .files
        .iter()
        .find(is_refused)
        .filter(|_| debug.is_none() && !file.identity.has_debug_info)
    {
        notices.push(other_debug_file(other, file));
    }
    if let Some(link) = debug
        .unwrap_or(file)
        .identity
        .shared_link
        .as_ref()
        .filter(|_| !assembled.has_shared)
    {
        let what = format!(
            "some inlined functions of {path} are not shown: dwz moved their names to a file that was not given"
        );
        notices.push(Problem::new(what).remedy(format!("Add {} (build id {}).", link.path, link.build_id)));
    }
    if let paths @ [_, ..] = assembled.binary.missing_split_files() {
        let what = format!(
            "some inlined functions of {path} are not shown: it lacks {}",
            plural(paths.len(), ".dwo file")
        );
        let remedy = "Add the .dwo files of this very build, or its .dwp file.";
        notices.push(
            Problem::new(what)
                .examples(first_few(paths.iter().cloned(), MOST_LISTED))
                .remedy(remedy),
        );
    }
    notices
}

/// The notice that `debug` was made with another build than `binary`.
pub fn other_debug_file(debug: &BinaryFile, binary: &BinaryFile) -> Problem {
    let reason = match binary.identity.build_id.as_str() {
        "" => "its checksum is not that of the debug link".to_owned(),
        _ => format!(
            "it has {}, and the binary has {}",
            build_id(debug),
            build_id(binary)
        ),
    };
    Problem::new(format!(
        "{} is not the debug file of {}: {reason}",
        debug.file.path, binary.file.path
    ))
    .remedy("Give the debug file that was made with this very build.")
}

/// The notice that `file`, which was given without its PDB, names only what it exports.
pub fn only_exports(file: &BinaryFile) -> Option<Problem> {
    let pdb = file
        .identity
        .debug_link
        .as_ref()
        .filter(|_| file.identity.has_exports)?;
    let notice = Problem::new(format!(
        "only the exported functions of {} have names",
        file.file.path
    ));
    Some(notice.needing(Need::Binary {
        name: shown(&pdb.name),
    }))
}
