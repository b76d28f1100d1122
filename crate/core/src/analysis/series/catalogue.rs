//! The functions of all builds of a series, each once.
//!
//! Each new build is paired with the catalogue as a candidate is with its baseline, and then gives the catalogue
//! its own names and files. So memory follows the functions, and not the builds.

use std::sync::Arc;

use crate::analysis::options::PairingOptions;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::pairing::members::{Pairing, unresolved_name};
use crate::base::problem::Result;
use crate::profile::{Builder, Column, Frame, Function, FunctionId, Profile};
use crate::workspace::{Run, Side};

/// Functions under the names that they pair by, as a profile that has no costs.
#[derive(Default)]
pub struct FunctionList(Builder);

impl FunctionList {
    /// Adds `function`. Addresses mean something else in each build, so a binary's unnamed frames are one function.
    pub fn add(&mut self, index: &FunctionIndex, function: PairedId) -> FunctionId {
        let builder = &mut self.0;
        let (profile, id) = index.origin(function);
        let origin = profile.functions[id];
        let module = (origin.module).map(|_| builder.module(index.module_path(function), ""));
        let listed = if origin.unresolved {
            Function {
                module,
                unresolved: true,
                ..Function::named(builder.string(&unresolved_name(index.module(function))))
            }
        } else {
            // The name as the profile held it is kept in the place of the mangled one.
            let held = match index.pairing.has_paired_names {
                true => &profile.strings[origin.linkage_name],
                false => index.name_as_held(function),
            };
            Function {
                linkage_name: builder.string(held),
                type_arguments: builder.string(&profile.strings[origin.type_arguments]),
                file: builder.string(index.file(function)),
                start: origin.start,
                module,
                ..Function::named(builder.string(index.name(function)))
            }
        };
        let listed = builder.function(listed);
        builder.frame(Frame {
            inlined: index.is_inlined(function),
            ..Frame::of(listed)
        });
        listed
    }

    pub fn finish(self) -> Result<Profile> {
        self.0.finish()
    }
}

/// The functions so far, each as the last build that had it knew it.
pub struct Catalogue {
    pairing: Pairing,
    functions: Arc<Profile>,
}

/// Where the functions are in the catalogue, after a build has joined it.
pub struct Joined {
    /// For each that it had before.
    pub earlier: Column<FunctionId, FunctionId>,
    /// For each of the build's.
    pub added: Column<FunctionId, FunctionId>,
}

impl Catalogue {
    /// The rules of `options` have been applied to each build, and are not applied again.
    pub fn new(options: &PairingOptions) -> Self {
        let pairing = Pairing {
            across_builds: !options.literal,
            split_generics: options.split_generics == Some(true) && !options.merge_instantiations,
            has_paired_names: true,
            ..Pairing::default()
        };
        Self {
            pairing,
            functions: Arc::default(),
        }
    }

    /// Pairs the `functions` of one more build with those so far.
    pub fn join(&mut self, functions: Profile) -> Result<Joined> {
        let runs = vec![
            Run::alone(Side::Baseline, self.functions.clone()),
            Run::alone(Side::Candidate, functions.into()),
        ];
        let index = FunctionIndex::new(runs, self.pairing.clone())?;
        let mut list = FunctionList::default();
        let listed: Column<PairedId, _> = index.ids().map(|id| list.add(&index, id)).collect();
        self.functions = list.finish()?.into();
        let [earlier, added] = [0, 1].map(|run| index.of_run[run].map(|&id| listed[id]));
        Ok(Joined { earlier, added })
    }

    /// The functions as an index of one run, which has their short names and their keys.
    pub fn index(&self) -> Result<FunctionIndex> {
        let run = Run::alone(Side::Candidate, self.functions.clone());
        FunctionIndex::new(vec![run], self.pairing.clone())
    }
}
