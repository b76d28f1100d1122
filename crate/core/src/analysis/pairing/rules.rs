//! Renames functions and files, so that two builds of one program pair up.

use std::borrow::Cow;

use super::rule_list::RuleList;
use super::substitution::Substitution;
use crate::analysis::options::{Renames, Rule};
use crate::base::names::recursion_level;
use crate::base::problem::Result;
use crate::profile::{Builder, Column, Frame, Function, Profile, ProfileCopier, Start, StringId};

/// Compiled rules. Each list applies in order, every rule to what the one before it made.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub functions: RuleList,
    pub files: RuleList,
}

/// Fails if `rule` cannot be used, and says why.
pub fn check_rule(rule: &Rule) -> Result<()> {
    Substitution::parse(&rule.expression).map(drop)
}

/// `text` after each of `rules` in turn. What was not recorded has no name to change.
pub fn renamed<'a>(text: &'a str, rules: &RuleList) -> Result<Cow<'a, str>> {
    rules.apply(text, drop)
}

impl Rules {
    pub fn compile(rules: &[Rule]) -> Result<Self> {
        let of = |renames| {
            let rules = rules.iter().filter(|rule| rule.renames == renames);
            rules
                .map(|rule| Substitution::parse(&rule.expression))
                .collect::<Result<_>>()
                .map(RuleList::new)
        };
        Ok(Self {
            functions: of(Renames::Functions)?,
            files: of(Renames::Files)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.functions.is_empty() && self.files.is_empty()
    }

    /// A copy of `profile` with the new names. What comes to have one name adds up.
    pub fn apply(&self, profile: &Profile) -> Result<Profile> {
        let mut builder = Builder::like(profile)?;
        let mut copy = ProfileCopier::new(profile, &mut builder);
        let mut names = Renamer::new(&self.functions);
        let mut files = Renamer::new(&self.files);
        for (id, old) in profile.functions.iter() {
            let name = names.rename(old.name, &mut copy)?;
            // A linkage name would keep a renamed function apart from the one whose name it now has,
            // in this profile or in the one that it is compared with.
            let linkage_name = if self.functions.is_empty() {
                old.linkage_name
            } else {
                StringId::EMPTY
            };
            let keeps_name = copy.into.profile.strings[name] == profile.strings[old.name];
            let new = Function {
                name,
                linkage_name: copy.string(linkage_name),
                type_arguments: copy.string(old.type_arguments),
                file: files.rename(old.file, &mut copy)?,
                module: old.module.map(|module| copy.module(module)),
                start: if keeps_name { old.start } else { Start::UNKNOWN },
                unresolved: old.unresolved && keeps_name,
                recursion_level: old
                    .recursion_level
                    .min(recursion_level(&copy.into.profile.strings[name])),
            };
            let new = copy.into.function(new);
            copy.replace_function(id, new);
        }
        for (id, old) in profile.frames.iter() {
            let function = copy.function(old.function);
            let file = files.rename(old.file, &mut copy)?;
            let new = copy.into.frame(Frame {
                function,
                file,
                ..*old
            });
            copy.replace_frame(id, new);
        }
        copy.all()?;
        builder.finish()
    }
}

/// Runs the rules once for each distinct string.
struct Renamer<'a> {
    rules: &'a RuleList,
    renamed: Column<StringId, Option<StringId>>,
}

impl<'a> Renamer<'a> {
    fn new(rules: &'a RuleList) -> Self {
        // What was not recorded has no name to change.
        Self {
            rules,
            renamed: vec![Some(StringId::EMPTY)].into(),
        }
    }

    fn rename(&mut self, old: StringId, copy: &mut ProfileCopier) -> Result<StringId> {
        if let Some(new) = *self.renamed.reach(old) {
            return Ok(new);
        }
        let name = renamed(&copy.from.strings[old], self.rules)?;
        Ok(*self.renamed[old].insert(copy.into.string(&name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::testing::{folded_lines, read_text};

    #[test]
    fn names_that_become_equal_add_up() {
        let functions = [r"s/\.\d+//", "s/^T$/thunk/"]
            .map(|rule| Substitution::parse(rule).unwrap())
            .into();
        let profile = read_text("main;T.1;f 1\nmain;T.22;f 2\nmain;thunk 4");
        let renamed = Rules {
            functions: RuleList::new(functions),
            files: RuleList::default(),
        }
        .apply(&profile)
        .unwrap();
        assert_eq!(folded_lines(&renamed), ["main;thunk 4", "main;thunk;f 3"]);
        assert_eq!(renamed.functions.len(), 3);
    }

    #[test]
    fn files_are_renamed_on_functions_lines_and_calls() {
        let profile = read_text(
            "events: A\nfl=v1/a\nfn=f\n1 1\nfi=v1/h\ncfi=v3/a\ncfn=f\ncalls=1 1\n2 4\nfl=v2/a\nfn=f\n1 2\n",
        );
        let files = vec![Substitution::parse(r"s/v\d/v/").unwrap()];
        let renamed = Rules {
            functions: RuleList::default(),
            files: RuleList::new(files),
        }
        .apply(&profile)
        .unwrap();
        let files: Vec<_> = renamed
            .frames
            .values()
            .iter()
            .map(|frame| &renamed.strings[frame.file])
            .collect();
        assert_eq!(
            (renamed.functions.len(), renamed.costs.of(0).values(), files),
            (1, &[3][..], vec!["v/a", "v/h"])
        );
    }
}
