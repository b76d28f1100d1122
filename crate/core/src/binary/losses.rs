//! Damage in a binary that was worked around, kept until someone asks for it.

use std::sync::{Mutex, PoisonError};

use crate::base::file::File;
use crate::base::problem::{Kind, Problem, Result};

/// What could not be read of a binary's files.
#[derive(Default)]
pub struct Losses(Mutex<Vec<Problem>>);

impl Losses {
    /// Notes that `lost`, such as "its symbols", could not be read from the file at `path`. A repeat is
    /// dropped.
    pub fn add(&self, path: &str, lost: &str, mut cause: Problem) {
        cause.0.what = format!("could not read {lost}: {}", cause.0.what);
        // The profile is whole, and callers would take it for cut short.
        let notice = cause.in_file(path).of_kind(Kind::Invalid);
        let mut notices = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    /// The value of `result`, unless it is an error: that is noted as the loss of `lost` from `file`.
    pub fn unless<T>(&self, file: &File, lost: &str, result: Result<T>) -> Option<T> {
        result.map_err(|cause| self.add(&file.path, lost, cause)).ok()
    }

    /// Every notice so far, in an order that does not depend on which thread met it first.
    pub fn sorted(&self) -> Vec<Problem> {
        let mut losses = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        losses.sort_by_key(Problem::to_string);
        losses
    }
}
