//! What every writer is given.

use std::io::Write;

use crate::base::problem::Problem;
use crate::binary::Binaries;
use crate::profile::Profile;

/// Where a writer puts its bytes and notices, and what it needs to know besides the profile.
pub struct Output<'a> {
    /// The destination of the file. It is buffered, so small writes are cheap.
    pub bytes: &'a mut dyn Write,
    /// The metric to write, if the format holds only one; else the one to make its default.
    pub metric: usize,
    /// The binaries at hand, for formats that are made from the code as well as from the profile.
    pub binaries: Option<&'a dyn Binaries>,
    /// The notices for the user, to which a writer adds what its format could not hold.
    pub notices: Vec<Problem>,
}

impl Output<'_> {
    /// Says that `format` has no place for those of `parts` that the profile has.
    pub fn left_out(&mut self, format: &str, parts: &[(&str, bool)]) {
        let lost: Vec<_> = parts
            .iter()
            .filter(|(_, present)| *present)
            .map(|(part, _)| *part)
            .collect();
        if !lost.is_empty() {
            self.notices.push(Problem::new(format!(
                "left out of the {format} file: {}",
                lost.join(", ")
            )));
        }
    }
}

/// Whether `profile` has line numbers, which a format with no place for them would lose.
pub fn has_lines(profile: &Profile) -> bool {
    profile.frames.values().iter().any(|frame| frame.line > 0) || !profile.breakdowns.is_empty()
}
