//! What the shelf says of the files that did not become runs.

use std::collections::BTreeMap;

use super::advice::Message;
use crate::base::escape::shown;
use crate::base::numbers::counted;
use crate::base::problem::{Kind, Problem};
use crate::base::wire::answers;
use crate::format::Reason;
use crate::workspace::ItemId;
use crate::workspace::loading::panel::Damaged;
use crate::workspace::loading::record::LoadingRecord;

const FILES_LISTED: usize = 50;

answers! {
    /// A profile in a folder or an archive that would count, and cannot be read.
    pub struct DamagedRow {
        /// The item by which it can be removed.
        pub item: ItemId,
        /// Its path.
        pub path: String,
        /// What is wrong with it.
        pub problem: Message,
    }

    /// The files that were not named, and are of no use.
    pub struct PassedOver {
        /// Their number in words: `4,003 files passed over`.
        pub title: String,
        /// The files, by the reason why they were passed over.
        pub groups: Vec<PassedGroup>,
        /// What to say if the side was given nothing else.
        pub nothing_else: Option<Message>,
    }

    /// The files that were passed over for one reason.
    pub struct PassedGroup {
        /// Their number and kind: `4,000 build products`.
        pub title: String,
        /// Whether a run that the user meant could be among them.
        pub may_hide_a_profile: bool,
        /// They are profiles with nothing in them, which means runs that failed.
        pub warns: bool,
        /// The first few dozen.
        pub files: Vec<PassedRow>,
        /// The number of files beyond those.
        pub more: u32,
    }

    /// One file that was passed over.
    pub struct PassedRow {
        /// Its path.
        pub path: String,
        /// What is known of it beyond its group's reason.
        pub cause: Option<String>,
        /// The page's number for the file, unless it is a member of an archive.
        pub handle: Option<u32>,
    }
}

/// The damaged profiles that are errors.
pub fn damaged_rows(loading: &LoadingRecord) -> Vec<DamagedRow> {
    let row = |damaged: &Damaged| DamagedRow {
        item: damaged.item,
        path: shown(damaged.path()),
        problem: Message::from(&damaged.problem),
    };
    loading
        .damaged
        .iter()
        .filter(|damaged| damaged.is_error)
        .map(row)
        .collect()
}

/// The files that were passed over, if there are any.
pub fn passed_over(loading: &LoadingRecord) -> Option<PassedOver> {
    let mut groups = Vec::new();
    let mut count = 0;
    // A damaged profile that would not have counted anyway is only one more file of the tree.
    let uncounted = loading.damaged.iter().filter(|damaged| !damaged.is_error);
    let uncounted = uncounted.map(|damaged| {
        (
            damaged.path(),
            Some(damaged.problem.details().what.as_str()),
            None,
        )
    });
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for file in uncounted {
        by_reason.entry(Reason::Unreadable).or_default().push(file);
    }
    for (reason, files) in loading.passed.by_reason() {
        let files = files
            .into_iter()
            .map(|(path, file)| (path, file.cause(), file.handle));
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
    (count > 0).then_some(PassedOver {
        title,
        groups,
        nothing_else,
    })
}

fn nothing_usable() -> Problem {
    Problem::new("there is no profile, binary or source code among these files")
        .of_kind(Kind::Unknown)
        .remedy("To learn more about one of them, open it by itself.")
}
