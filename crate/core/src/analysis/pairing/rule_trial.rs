//! Whether a new rule does harm to the names that are open.

use super::function_index::{FunctionIndex, PairedId};
use crate::analysis::options::{Renames, Rule};
use crate::base::escape::visible;
use crate::base::problem::{Problem, Result, excerpt};

/// Fails if `rule` leaves nothing of a name. `before` and `after` are the functions without it and with it.
pub fn check_names(rule: &Rule, before: &FunctionIndex, after: &FunctionIndex) -> Result<()> {
    let name: fn(&FunctionIndex, PairedId) -> &str = match rule.renames {
        Renames::Functions => FunctionIndex::name,
        Renames::Files => FunctionIndex::file,
    };
    let is_blank = |name: &str| name.trim().is_empty();
    let runs = before.of_run.iter().zip(&after.of_run);
    let mut pairs = runs.flat_map(|(old, new)| old.values().iter().zip(new.values()));
    match pairs.find(|&(&old, &new)| is_blank(name(after, new)) && !is_blank(name(before, old))) {
        Some((&old, _)) => {
            let name = excerpt(&visible(name(before, old)));
            Err(
                Problem::new(format!("this rule would leave nothing of the name `{name}`"))
                    .remedy("Give it a replacement, or a pattern that matches less."),
            )
        }
        None => Ok(()),
    }
}
