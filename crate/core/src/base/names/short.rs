//! Short names. Shortening never merges: namesakes keep the first part in which they differ.

use hashbrown::{HashMap, HashSet};

use super::parts::Parts;

/// A part longer than this does more harm than good in a short name.
const READABLE_LENGTH: usize = 48;

/// A function's name as tables and graphs show it.
#[derive(Clone, Debug)]
pub struct ShortName {
    /// The name without return type, template arguments and parameters, except where those tell it from a
    /// namesake.
    pub text: String,
    /// The length in bytes of the leading scopes, which are drawn dim and cut first.
    pub scope_length: usize,
}

/// A different short name for each of `names`. `place` tells apart the ones that are equal in full.
pub fn shorten_all(names: &[&str], place: impl Fn(usize) -> String) -> Vec<ShortName> {
    let mut shorts: Vec<_> = names.iter().map(|name| shorten(name)).collect();
    let mut first_of = HashMap::<&str, usize>::with_capacity(names.len());
    let mut clashes = std::collections::BTreeMap::<usize, Vec<usize>>::new();
    for (index, short) in shorts.iter().enumerate() {
        let first = *first_of.entry(&short.text).or_insert(index);
        if first != index {
            clashes.entry(first).or_insert_with(|| vec![first]).push(index);
        }
    }
    drop(first_of);
    for mut namesakes in clashes.into_values() {
        namesakes.sort_by_key(|&index| names[index]);
        let mut taken = HashSet::new();
        for (position, &index) in namesakes.iter().enumerate() {
            let neighbours = [position.checked_sub(1), Some(position + 1)];
            let neighbours = neighbours
                .into_iter()
                .filter_map(|near| Some(names[*namesakes.get(near?)?]));
            let shared = neighbours
                .clone()
                .map(|other| common_length(names[index], other))
                .max()
                .unwrap_or(0);
            let is_repeated = neighbours.clone().any(|other| other == names[index]);
            let short = &mut shorts[index];
            if is_repeated {
                short.text.push_str(&format!(" ({})", place(index)));
            } else {
                distinguish(short, names[index], shared);
            }
            if !taken.insert(short.text.clone()) {
                short.text.push_str(&format!(" #{}", position + 1));
            }
        }
    }
    shorts
}

/// Type arguments with each type by its last name: `<alloc::vec::Vec<u8>>` becomes `<Vec<u8>>`.
pub fn without_paths(arguments: &str) -> String {
    let mut text = String::new();
    for piece in arguments.split_inclusive("::") {
        text += match piece.strip_suffix("::") {
            Some(scope) => scope.trim_end_matches(|it: char| it.is_alphanumeric() || "_{#}".contains(it)),
            None => piece,
        };
    }
    text
}

fn shorten(name: &str) -> ShortName {
    let parts = Parts::of(name);
    let mut text = String::with_capacity(name.len().min(64));
    let mut scope_length = 0;
    for (index, segment) in parts.segments.iter().enumerate() {
        if index > 0 {
            text.push_str("::");
            scope_length = text.len();
        }
        segment.fold_into(&mut text);
    }
    if parts.segments.len() == 1 && !text.contains([' ', '+', '@']) {
        // Go, Java and Python put dots between scopes.
        let last = text
            .rfind('.')
            .filter(|&dot| text[dot + 1..].starts_with(char::is_alphabetic));
        scope_length = last.map_or(0, |dot| dot + 1);
    }
    text.push_str(parts.suffix);
    ShortName { text, scope_length }
}

/// Adds to `short` the part of `name` at `offset`, where it first differs from its namesakes.
fn distinguish(short: &mut ShortName, name: &str, offset: usize) {
    let ShortName {
        text: short,
        scope_length,
    } = short;
    let parts = Parts::of(name);
    let holds = |part: &str| {
        let start = (part.as_ptr() as usize).wrapping_sub(name.as_ptr() as usize);
        !part.is_empty() && (start..=start + part.len()).contains(&offset)
    };
    let kept = |part: &str, open: char, close: char| match part.len() {
        0..=READABLE_LENGTH => part.to_owned(),
        _ => format!("{open}…{}…{close}", word_at(name, offset)),
    };
    let mut templates = parts
        .segments
        .iter()
        .filter(|segment| !segment.arguments.is_empty() && !segment.name.is_empty());
    if holds(parts.parameters) {
        short.insert_str(
            short.len() - parts.suffix.len(),
            &kept(parts.parameters, '(', ')'),
        );
    } else if let Some(nth) = templates.clone().position(|segment| holds(segment.arguments))
        && let Some((start, fold)) = short.match_indices("<…>").nth(nth)
        && let Some(segment) = templates.nth(nth)
    {
        let end = start + fold.len();
        let arguments = kept(segment.arguments, '<', '>');
        short.replace_range(start..end, &arguments);
        if end <= *scope_length {
            *scope_length = *scope_length + arguments.len() - (end - start);
        }
    } else if !word_at(name, offset).is_empty() {
        short.push_str(&format!(" ‹{}›", word_at(name, offset)));
    }
}

/// The word that holds `offset`, or else the next one.
fn word_at(name: &str, offset: usize) -> &str {
    let is_gap = |character: char| !character.is_alphanumeric() && character != '_';
    let offset = name.floor_char_boundary(offset);
    let inside = offset + name[offset..].find(|character| !is_gap(character)).unwrap_or(0);
    let start = name[..inside]
        .trim_end_matches(|character| !is_gap(character))
        .len();
    let end = inside + name[inside..].find(is_gap).unwrap_or(name.len() - inside);
    &name[start..name.floor_char_boundary(end.min(start + READABLE_LENGTH))]
}

fn common_length(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(names: &[&str]) -> Vec<String> {
        let split = |short: ShortName| {
            format!(
                "{}|{}",
                &short.text[..short.scope_length],
                &short.text[short.scope_length..]
            )
        };
        shorten_all(names, |index| format!("file{index}"))
            .into_iter()
            .map(split)
            .collect()
    }

    #[test]
    fn a_name_loses_its_return_type_arguments_and_parameters() {
        for (name, expected) in [
            (
                "void std::vector<int, std::allocator<int> >::_M_realloc_insert<int>(int*, int&&)",
                "std::vector<…>::|_M_realloc_insert<…>",
            ),
            ("a::B::operator()(int) const", "a::B::|operator()"),
            ("bool operator< <T>(T, T)", "|operator< <…>"),
            ("A::operator->() const", "A::|operator->"),
            ("operator new(unsigned long)", "|operator new"),
            (
                "(anonymous namespace)::f(int)::{lambda(char)#2}::operator()(char) const",
                "(anon)::f::{lambda#2}::|operator()",
            ),
            (
                "<alloc::vec::Vec<T> as core::ops::Drop>::drop",
                "alloc::vec::Vec<…>::|drop",
            ),
            ("core::ptr::drop_in_place::<u8>", "core::ptr::|drop_in_place<…>"),
            ("parse(char const*) (.cold)", "|parse (.cold)"),
            ("measure.cold", "|measure.cold"),
            ("net/http.(*conn).serve", "net/http.(*conn).|serve"),
            ("load (app.py:3)", "|load (app.py:3)"),
            ("(below main)", "|(below main)"),
            ("<module>", "|<module>"),
            ("libc.so.6+0x24f0", "|libc.so.6+0x24f0"),
            ("std::map<int, cut...", "|std::map<int, cut..."),
        ] {
            assert_eq!(shown(&[name]), [expected]);
        }
    }

    #[test]
    fn namesakes_keep_where_they_differ() {
        let long =
            |inner: &str| format!("V<std::pair<some::long_name::first, some::long_name::{inner}> >::f()");
        for (case, names, expected) in [
            ("overloads", ["f(int)", "f(char)"], ["|f(int)", "|f(char)"]),
            (
                "instances",
                ["V<int>::f()", "V<char>::f()"],
                ["V<int>::|f", "V<char>::|f"],
            ),
            (
                "long instances",
                [&long("Red"), &long("Blue")],
                ["V<…Red…>::|f", "V<…Blue…>::|f"],
            ),
            (
                "static functions",
                ["setup", "setup"],
                ["|setup (file0)", "|setup (file1)"],
            ),
        ] {
            assert_eq!(shown(&names), expected, "{case}");
        }
    }
}
