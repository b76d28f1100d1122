//! Files that people try and that are not read here: what each seems to be, and what to do.

mod kinds;
mod marks;
#[cfg(test)]
mod tests;

use self::kinds::{FOREIGN, Foreign};
use self::marks::Start;
use crate::base::problem::{Kind, Problem};
use crate::input::Head;

/// The error for a file of a known kind that profscope does not read, if `head` starts one.
pub fn refusal(head: &Head) -> Option<Problem> {
    let start = Start::of(head);
    let Foreign { seems, remedy, .. } = FOREIGN.iter().find(|foreign| (foreign.matches)(&start))?;
    let what = format!("this seems to be {seems}, which profscope does not read");
    Some(Problem::new(what).of_kind(Kind::Unknown).remedy(*remedy))
}
