//! What the shelf says of the files that did not become runs.

use std::collections::BTreeMap;

use crate::base::problem::{Kind, Problem};
use crate::format::Reason;
use crate::view::api::{DamagedRow, Message, PassedGroup, PassedOver, PassedRow};
use crate::view::labels::shown;
use crate::workspace::loading::panel::Damaged;
use crate::workspace::loading::{SideLoading, counted};

const FILES_LISTED: usize = 50;

pub fn damaged_rows(loading: &SideLoading) -> Vec<DamagedRow> {
    let row = |damaged: &Damaged| DamagedRow {
        item: damaged.item,
        path: shown(damaged.path()),
        problem: Message::from(&damaged.problem),
    };
    loading.damaged.iter().filter(|damaged| damaged.is_error).map(row).collect()
}

pub fn passed_over(loading: &SideLoading) -> Option<PassedOver> {
    let mut groups = Vec::new();
    let mut count = 0;
    // A damaged profile that would not have counted anyway is only one more file of the tree.
    let harmless = loading.damaged.iter().filter(|damaged| !damaged.is_error);
    let harmless =
        harmless.map(|damaged| (damaged.path(), Some(damaged.problem.details().what.as_str()), None));
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    harmless.for_each(|file| by_reason.entry(Reason::Unreadable).or_default().push(file));
    for (reason, files) in loading.passed.by_reason() {
        let files = files.into_iter().map(|(path, file)| (path, file.cause(), file.handle));
        by_reason.entry(reason).or_default().extend(files);
    }
    for (reason, files) in by_reason {
        count += files.len();
        let listed = files.iter().take(FILES_LISTED);
        groups.push(PassedGroup {
            title: reason.counted(files.len()),
            may_hide_a_profile: reason.may_hide_a_profile(),
            warns: reason == Reason::EmptyProfile,
            files: listed
                .map(|&(path, cause, handle)| PassedRow {
                    path: shown(path),
                    cause: cause.map(shown),
                    handle,
                })
                .collect(),
            more: files.len().saturating_sub(FILES_LISTED) as u32,
        });
    }
    let title = format!("{} passed over", counted(count, "file", "files"));
    let nothing_else = loading.passed.is_all().then(|| Message::from(&nothing_usable()));
    (count > 0).then_some(PassedOver { title, groups, nothing_else })
}

fn nothing_usable() -> Problem {
    Problem::new("there is no profile, binary or source code among these files")
        .of_kind(Kind::Unknown)
        .remedy("To learn more about one of them, open it by itself.")
}

pub fn repeats(count: usize) -> Option<String> {
    let runs = counted(count, "run was already open, and is", "runs were already open, and are");
    (count > 0).then(|| format!("{runs} not added again."))
}
