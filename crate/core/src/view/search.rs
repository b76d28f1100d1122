//! What a search or a name finds.

use super::context::ViewContext;
use super::units::rough_percent;
use crate::analysis::keys::FunctionKey;
use crate::analysis::pairing::search::{Search, named};
use crate::base::numbers::counted;
use crate::base::problem::Result;
use crate::base::wire::answers;

const MATCHES_LISTED: usize = 1_000;

answers! {
    /// The functions that match a search.
    pub struct Matches {
        /// Their number and their share, in which each stack counts once: `14 matches, 31% of total`.
        pub text: String,
        /// The heaviest thousand, heaviest first, for stepping through them.
        pub functions: Vec<FunctionKey>,
    }
}

/// The functions with cost that match `search`.
pub fn matches(context: &ViewContext, search: &Search) -> Result<Matches> {
    let analysis = &context.analysis;
    let matches = analysis.matches(search)?;
    let found = analysis.heaviest_first(&matches)?;
    let share = analysis.sides().share(
        &analysis.measurement.cost_through(&matches),
        analysis.sides().shown(),
    );
    let about = if analysis.measurement.is_estimated() {
        "about "
    } else {
        ""
    };
    let text = match found.len() {
        0 => "no matches".into(),
        count => {
            format!(
                "{}, {about}{} of total",
                counted(count, "match", "matches"),
                rough_percent(share, false)
            )
        }
    };
    let listed = found.into_iter().take(MATCHES_LISTED);
    Ok(Matches {
        text,
        functions: listed.map(|function| context.functions().key(function)).collect(),
    })
}

/// The functions of exactly that name, or else those that match it as a pattern; heaviest first.
pub fn find(context: &ViewContext, name: &str) -> Result<Vec<FunctionKey>> {
    let found = context
        .analysis
        .heaviest_first(&named(context.functions(), name)?)?;
    Ok(found
        .into_iter()
        .map(|function| context.functions().key(function))
        .collect())
}
