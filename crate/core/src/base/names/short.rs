//! The short form of one name: no return type, no parameters, and `<…>` for template arguments.

use super::arguments::{folded, without_paths};
use super::parts::{Parts, Segment};
use super::rust::{Impl, is_closure, split_arguments};

/// A function's name as tables and graphs show it.
#[derive(Clone, Debug)]
pub struct ShortName {
    /// The name without return type, template arguments and parameters, except where those tell it from a
    /// namesake.
    pub text: String,
    /// The length in bytes of the leading scopes, which are drawn dim and cut first.
    pub scope_length: usize,
}

/// Something that a short name leaves out.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The trait of a Rust method.
    Trait,
    /// The arguments of that trait.
    TraitArguments,
    /// The template arguments of the segment with this index among those that are shown.
    Arguments(usize),
    Parameters,
}

/// A name on its way to being short.
pub struct Shortening<'a> {
    parts: Parts<'a>,
    /// The line at which the function starts, if it is a closure and that is known.
    line: Option<u32>,
    /// The details to show after all, each in the form to show it in.
    pub kept: Vec<(Detail, String)>,
}

impl<'a> Shortening<'a> {
    /// `line` is asked where the function starts, if it is a closure.
    pub fn new(name: &'a str, line: impl FnOnce() -> Option<u32>) -> Self {
        let mut parts = Parts::of(name);
        let segments = &mut parts.segments;
        if segments.len() > 1 {
            segments.pop_if(|last| last.is_hash());
        }
        // The module that holds an `impl` block is no part of what its methods are called.
        let first = segments.iter().rposition(Segment::is_impl).unwrap_or(0);
        segments.drain(..first);
        let closures = segments.iter().rev().take_while(|it| is_closure(it.name)).count();
        let line = if closures > 0 { line() } else { None };
        if line.is_some() {
            // The line says which closure is meant, whichever others it lies in.
            segments.drain(segments.len() - closures..segments.len() - 1);
        }
        Self {
            parts,
            line,
            kept: Vec::new(),
        }
    }

    /// All that the name may leave out, in the order in which it is worth showing.
    pub fn details(&self) -> Vec<Detail> {
        let arguments = (0..self.parts.segments.len()).map(Detail::Arguments);
        let first = [Detail::Trait, Detail::TraitArguments];
        first
            .into_iter()
            .chain(arguments)
            .chain([Detail::Parameters])
            .collect()
    }

    /// The whole text of `detail`, which is empty if the name does not have it.
    pub fn detail(&self, detail: Detail) -> &'a str {
        let segment = |index: usize| self.parts.segments.get(index).copied();
        let of_impl = |index| {
            segment(index)
                .filter(Segment::is_impl)
                .map(|it| Impl::parse(it.arguments))
        };
        match detail {
            Detail::Trait => of_impl(0).map_or("", |it| split_arguments(it.from).0),
            Detail::TraitArguments => of_impl(0).map_or("", |it| split_arguments(it.from).1),
            Detail::Arguments(index) => match of_impl(index) {
                Some(block) if block.stands_alone() => split_arguments(block.of).1,
                Some(block) => block.of,
                None => segment(index).map_or("", |it| it.arguments),
            },
            Detail::Parameters => self.parts.parameters,
        }
    }

    /// The short name, with the details that are kept.
    pub fn finish(&self) -> ShortName {
        let mut name = self.without_suffix();
        name.text.push_str(self.parts.suffix);
        name
    }

    fn without_suffix(&self) -> ShortName {
        let segments = &self.parts.segments;
        let mut text = String::with_capacity(64);
        let mut scope_length = 0;
        for (index, segment) in segments.iter().enumerate() {
            if index > 0 {
                text.push_str("::");
                // A closure is known by its function, so that is not cut before it.
                if !is_closure(segment.name) {
                    scope_length = text.len();
                }
            }
            if segment.is_impl() {
                self.write_impl(&mut text);
                continue;
            }
            let line = self.line.filter(|_| index + 1 == segments.len());
            write_name(segment.name, line, &mut text);
            // A closure has the arguments of its function, which only matter among its instances.
            let is_plain = segment.arguments.is_empty() || is_closure(segment.name);
            text.push_str(
                self.kept(Detail::Arguments(index))
                    .unwrap_or(if is_plain { "" } else { "<…>" }),
            );
        }
        if segments.len() == 1 {
            scope_length = dotted_scope_length(&text);
        }
        text.push_str(self.kept(Detail::Parameters).unwrap_or(""));
        ShortName { text, scope_length }
    }

    fn kept(&self, detail: Detail) -> Option<&str> {
        let found = self.kept.iter().find(|(kept, _)| *kept == detail);
        found.map(|(_, text)| text.as_str())
    }

    /// Writes the first segment, which is an `impl` block.
    fn write_impl(&self, text: &mut String) {
        let block = Impl::parse(self.parts.segments[0].arguments);
        let kept_arguments = self.kept(Detail::Arguments(0));
        let trait_arguments = self.kept(Detail::TraitArguments);
        let kept_trait = self.kept(Detail::Trait);
        let names_trait = !block.from.is_empty() && (kept_trait.is_some() || trait_arguments.is_some());
        let mut of = String::new();
        if block.stands_alone() {
            let (path, arguments) = split_arguments(block.of);
            of.push_str(path);
            of.push_str(kept_arguments.unwrap_or(if arguments.is_empty() { "" } else { "<…>" }));
            if !names_trait {
                return text.push_str(&of);
            }
            of.replace_range(..path.len(), &without_paths(path));
        } else {
            of = kept_arguments.map_or_else(|| folded(&without_paths(block.of), 0, false), String::from);
        }
        text.extend(["<", &of]);
        if !block.from.is_empty() {
            let name = kept_trait.map_or_else(|| block.trait_name(), String::from);
            text.extend([" as ", &name, trait_arguments.unwrap_or("")]);
        }
        text.push('>');
    }
}

/// One name for all instances of a template; `None` if `name` is no template's.
pub fn without_template_arguments(name: &str) -> Option<String> {
    let segments = Parts::of(name).segments;
    segments
        .iter()
        .any(|segment| !segment.arguments.is_empty())
        .then(|| {
            let short = Shortening::new(name, || None);
            // A stub is no instance of the function that it leads to.
            let stub = short
                .parts
                .suffix
                .find('@')
                .map_or("", |at| &short.parts.suffix[at..]);
            short.without_suffix().text + stub
        })
}

/// `line` is where the segment's function starts, if it is a closure and that is known.
fn write_name(name: &str, line: Option<u32>, text: &mut String) {
    match (name, line) {
        (_, Some(line)) => text.push_str(&format!("{{closure:{line}}}")),
        ("(anonymous namespace)", _) => text.push_str("(anon)"),
        _ if name.starts_with("{lambda(") => {
            text.push_str("{lambda");
            text.push_str(name.rfind(')').map_or("}", |end| &name[end + 1..]));
        }
        _ if let Some(number) = name.strip_prefix("{{closure}}") => text.extend(["{closure", number, "}"]),
        _ => text.push_str(name),
    }
}

/// Go, Java and Python put dots between scopes. A function that has no name of its own, such as Go's `func1`
/// and Python's `<genexpr>`, stays with the one that holds it.
fn dotted_scope_length(name: &str) -> usize {
    if name.contains([' ', '+', '@']) {
        return 0;
    }
    // Go's type arguments have dots of their own.
    let mut rest = name
        .strip_suffix(']')
        .and_then(|it| it.split_once('['))
        .map_or(name, |(before, _)| before);
    while let Some((scope, last)) = rest.rsplit_once('.') {
        let word = last.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_numbered = word.len() < last.len() && matches!(word, "func" | "gowrap" | "deferwrap");
        let is_inner = word.is_empty() && scope.contains(".func");
        if !(is_numbered || is_inner || last.starts_with('<')) {
            let is_name = last.starts_with(|first: char| first.is_alphabetic() || first == '_');
            return if is_name { scope.len() + 1 } else { 0 };
        }
        rest = scope;
    }
    0
}
