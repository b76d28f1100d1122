//! The refusals that archives and compressed streams share.

use crate::base::problem::FETCH_AGAIN;
use crate::base::problem::{Kind, Problem};

/// The refusal of a `container`, such as "zip archive", that ends early.
pub fn truncated(container: &str) -> Problem {
    Problem::new(format!("the {container} is truncated"))
        .of_kind(Kind::Truncated)
        .remedy(FETCH_AGAIN)
}

/// The refusal of a `container` that is whole but unreadable, quoting the library's `cause`.
pub fn damaged(container: &str, cause: impl std::fmt::Display) -> Problem {
    let cause = crate::base::problem::excerpt(&cause.to_string());
    Problem::new(format!("the {container} is damaged: {cause}")).remedy(FETCH_AGAIN)
}
