//! `profscope diff`, which is also `cg_diff`

use std::path::PathBuf;

use clap::{Args, ValueHint};
use profscope_core::front_end::{Passed, Reason, Side};

use super::merge::SumFlags;
use crate::failure::{Failure, Result};
use crate::input::{Input, Lister, Sums};

/// Write NEW minus OLD as a profile, as cg_diff does
///
/// Functions pair by their exact names and files; --mod-filename and --mod-funcname make them equal where
/// two builds differ. To read what changed, use `compare`.
#[derive(Args)]
#[command(after_help = "\
Examples:
  profscope diff old.out new.out > change.out
  profscope diff --mod-filename='s/version[0-9]/versionN/' old.out new.out -o change.out
  profscope diff before/ after/ --to folded")]
pub struct Diff {
    /// A profile, or a folder, an archive or a `@LIST` of profiles to add up; `-` is standard input
    #[arg(value_hint = ValueHint::AnyPath)]
    old: PathBuf,
    /// The same, of the later build
    #[arg(value_hint = ValueHint::AnyPath)]
    new: PathBuf,
    /// Binaries and debug files, for either side
    #[arg(value_name = "BINARY", value_hint = ValueHint::AnyPath)]
    binaries: Vec<PathBuf>,
    #[command(flatten)]
    flags: SumFlags,
}

impl Diff {
    pub fn run(self) -> Result<()> {
        let arguments = [vec![self.old, self.new], self.binaries].concat();
        self.flags
            .write(Sums::Difference, |lister| list(lister, arguments))
    }
}

/// Binaries may stand anywhere, as in the other commands. Of the rest the first is OLD and the second NEW.
fn list(lister: &mut Lister, arguments: Vec<PathBuf>) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    let mut sides = 0;
    for argument in arguments {
        let mut listed = lister.list(Side::Candidate, &[argument])?;
        let is_build_folder = listed.iter().any(|input| input.is_binary && !input.is_named());
        if sides == 2 && is_build_folder {
            // OLD and NEW are known, so this folder was given for its binaries.
            let others = listed
                .iter_mut()
                .filter(|input| !input.is_binary && input.needs_bytes());
            others.for_each(|input| {
                input.passed = Some(Passed {
                    reason: Reason::Other,
                    cause: None,
                })
            });
        } else if listed.iter().any(|input| !input.is_binary && input.needs_bytes()) {
            sides += 1;
            if sides == 1 {
                listed.iter_mut().for_each(|input| input.side = Side::Baseline);
            }
        }
        inputs.extend(listed);
    }
    if sides != 2 {
        let advice = "To add up several runs for a side, name their folder, or list them in a @LIST.";
        return Err(Failure::Usage(format!(
            "diff takes two profiles, OLD and NEW, but got {sides}\n{advice}"
        )));
    }
    Ok(inputs)
}
