//! Finding functions by what a user typed.

use memchr::memmem::Finder;

use super::function_index::{FunctionIndex, PairedId};
use crate::base::escape::visible;
use crate::base::pattern::Pattern;
use crate::base::problem::Result;
use crate::base::wire::requests;
use crate::profile::Column;

requests! {
    /// What the user searches for. It matches names, files and binaries, and changes no number.
    #[derive(Default)]
    pub struct Search {
        /// The text to look for, in any case; everything matches the empty one.
        pub text: String,
        /// Whether `text` is a regular expression.
        pub regex: bool,
    }
}

/// A compiled [`Search`].
pub enum Matcher {
    Everything,
    Text(Box<Finder<'static>>),
    Pattern(Pattern),
}

impl Matcher {
    pub fn new(Search { text, regex }: &Search) -> Result<Self> {
        Ok(match regex {
            _ if text.is_empty() => Self::Everything,
            true => Self::Pattern(Pattern::new(text, true)?),
            false => Self::Text(Box::new(Finder::new(&text.to_lowercase()).into_owned())),
        })
    }

    pub fn is_match(&self, text: &str) -> Result<bool> {
        match self {
            Self::Everything => Ok(true),
            Self::Text(finder) => Ok(finder.find(text.to_lowercase().as_bytes()).is_some()),
            Self::Pattern(pattern) => pattern.is_match(text),
        }
    }

    /// Whether a name of `id` matches. Plain text is also looked for in the names as the screen has them, with
    /// `<…>` for template arguments.
    fn matches_name(&self, index: &FunctionIndex, id: PairedId) -> Result<bool> {
        let full = index.full_name(id);
        let is_match = self.is_match(full)?;
        if is_match || !matches!(self, Self::Text(_)) {
            return Ok(is_match);
        }
        let short = visible(&index.short_name(id).text);
        let arguments = index.type_arguments(id);
        Ok((short != full && self.is_match(&short)?)
            || (!arguments.is_empty() && self.is_match(&[full, arguments].concat())?))
    }

    /// For each function, whether its name, file or binary matches.
    pub fn functions(&self, index: &FunctionIndex) -> Result<Column<PairedId, bool>> {
        if let Self::Everything = self {
            return Ok(Column::filled(true, index.paired.len()));
        }
        let mut places = Column::filled(None, index.strings.ids().len());
        let mut matches = Column::default();
        for (id, function) in index.paired.iter() {
            let mut is_match = self.matches_name(index, id)?;
            for place in [function.file, function.module]
                .into_iter()
                .filter(|&place| !index.strings[place].is_empty())
            {
                is_match |= match places[place] {
                    Some(known) => known,
                    None => *places[place].insert(self.is_match(&index.strings[place])?),
                };
            }
            matches.push(is_match);
        }
        Ok(matches)
    }
}

/// The functions of exactly that name, in any of its forms; if there are none, those that it matches as a
/// pattern. So `main` does not take `__libc_start_main`, and `operator[]` needs no escaping.
pub fn named(index: &FunctionIndex, name: &str) -> Result<Column<PairedId, bool>> {
    let is_named = |function| {
        let full = index.full_name(function);
        let without_parameters = full
            .strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('('));
        !name.is_empty()
            && (without_parameters || index.name(function) == name || index.short_name(function).text == name)
    };
    let exact: Column<_, _> = index.paired.ids().map(is_named).collect();
    if exact.values().contains(&true) {
        return Ok(exact);
    }
    let pattern = Pattern::new(name, false)?;
    index
        .paired
        .ids()
        .map(|function| pattern.is_match(index.full_name(function)))
        .collect()
}
