//! The refusals that archives and compressed streams share.

use crate::base::problem::{Kind, Problem};

const FETCH_AGAIN: &str = "Copy or download it again, once its writer has finished.";

pub fn truncated(container: &str) -> Problem {
    Problem::new(format!("the {container} is truncated")).of_kind(Kind::Truncated).remedy(FETCH_AGAIN)
}

pub fn damaged(container: &str, cause: impl std::fmt::Display) -> Problem {
    let cause = crate::base::problem::excerpt(&cause.to_string());
    Problem::new(format!("the {container} is damaged: {cause}")).remedy(FETCH_AGAIN)
}
