//! Shortening never merges: functions that would have one short name keep the details in which they differ.

use std::borrow::Cow;
use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};

use super::arguments::{parting_words, tell_apart};
use super::short::{Detail, ShortName, Shortening};
use super::stable::without_crate_hashes;

/// What is known of some functions beside their names, each by its index.
pub trait Namer {
    /// What tells the function from others whose names are equal in full.
    fn place(&self, index: usize) -> String;

    /// The line at which the function starts.
    fn line(&self, index: usize) -> Option<u32>;
}

/// A different short name for each of `names`.
pub fn shorten_all(names: &[&str], namer: &impl Namer) -> Vec<ShortName> {
    let names: Vec<_> = names.iter().map(|name| plain(name)).collect();
    let shortening = |index: usize| Shortening::new(&names[index], || namer.line(index));
    let mut shorts: Vec<_> = (0..names.len()).map(|index| shortening(index).finish()).collect();
    for clash in clashes(&shorts) {
        let mut namesakes: Vec<_> = clash.iter().map(|&index| shortening(index)).collect();
        keep_differences(&mut namesakes);
        let mut told: Vec<_> = namesakes.iter().map(Shortening::finish).collect();
        for mut rest in clashes(&told) {
            rest.sort_by_key(|&member| &names[clash[member]]);
            let whole: Vec<_> = rest.iter().map(|&member| &*names[clash[member]]).collect();
            let mut taken = HashSet::new();
            for (position, &member) in rest.iter().enumerate() {
                let text = &mut told[member].text;
                text.push_str(&last_resort(&whole, position, || namer.place(clash[member])));
                if !taken.insert(text.clone()) {
                    text.push_str(&format!(" #{}", position + 1));
                }
            }
        }
        for (index, short) in clash.into_iter().zip(told) {
            shorts[index] = short;
        }
    }
    shorts
}

fn plain(name: &str) -> Cow<'_, str> {
    match name.contains("]::") {
        true => without_crate_hashes(name).into(),
        false => name.into(),
    }
}

/// The indexes of each group of two or more `shorts` that are equal.
fn clashes(shorts: &[ShortName]) -> Vec<Vec<usize>> {
    let mut first_of = HashMap::<&str, usize>::with_capacity(shorts.len());
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for (index, short) in shorts.iter().enumerate() {
        let first = *first_of.entry(&short.text).or_insert(index);
        if first != index {
            groups.entry(first).or_insert_with(|| vec![first]).push(index);
        }
    }
    groups.into_values().collect()
}

/// Has `namesakes` keep one detail after another, as long as others are still like them.
fn keep_differences(namesakes: &mut [Shortening]) {
    let mut groups = vec![Vec::from_iter(0..namesakes.len())];
    for detail in namesakes[0].details() {
        let split = |group: Vec<usize>| split_by(detail, group, namesakes);
        groups = groups.into_iter().flat_map(split).collect();
        groups.retain(|group| group.len() > 1);
    }
}

/// If the members of `group` differ in `detail`, has them keep it. Gives those that are still alike.
fn split_by(detail: Detail, group: Vec<usize>, namesakes: &mut [Shortening]) -> Vec<Vec<usize>> {
    let mut by_text = BTreeMap::<&str, Vec<usize>>::new();
    for &member in &group {
        by_text
            .entry(namesakes[member].detail(detail))
            .or_default()
            .push(member);
    }
    if by_text.len() == 1 {
        return vec![group];
    }
    let texts: Vec<_> = by_text.keys().copied().collect();
    let mut by_form = BTreeMap::<String, Vec<usize>>::new();
    for (form, members) in tell_apart(&texts).into_iter().zip(by_text.into_values()) {
        for &member in &members {
            namesakes[member].kept.push((detail, form.clone()));
        }
        by_form.entry(form).or_default().extend(members);
    }
    by_form.into_values().collect()
}

/// What to add to the name at `position` of the sorted `names`, which no detail has told apart.
fn last_resort(names: &[&str], position: usize, place: impl FnOnce() -> String) -> String {
    let near = &names[position.saturating_sub(1)..names.len().min(position + 2)];
    if near.iter().filter(|&&name| name == names[position]).count() > 1 {
        return format!(" ({})", place());
    }
    match parting_words(names, position).as_str() {
        "" => String::new(),
        word => format!(" ‹{word}›"),
    }
}

#[cfg(test)]
mod tests {
    use super::super::short::without_template_arguments;
    use super::*;

    /// Says that each function is in a file of its own, and that all but the second start on a line.
    struct Numbered;

    impl Namer for Numbered {
        fn place(&self, index: usize) -> String {
            format!("file{index}")
        }

        fn line(&self, index: usize) -> Option<u32> {
            (index != 1).then_some(40 + index as u32)
        }
    }

    fn shown(names: &[&str]) -> Vec<String> {
        let split = |short: ShortName| {
            format!(
                "{}|{}",
                &short.text[..short.scope_length],
                &short.text[short.scope_length..]
            )
        };
        shorten_all(names, &Numbered).into_iter().map(split).collect()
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
            (
                "I<T*>::size __gnu_cxx::operator-<T*, V<T> >(I<T*> const&)",
                "__gnu_cxx::|operator-<…>",
            ),
            ("bool operator<<T>(T, T)", "|operator<<…>"),
            ("O& operator<< <T>(O&, T)", "|operator<< <…>"),
            ("S::operator std::view<char>() const", "S::|operator std::view<…>"),
            ("kit::split(std::view<char>, int) const@plt", "kit::|split@plt"),
            ("memcpy@GLIBC_2.14", "|memcpy@GLIBC_2.14"),
            ("price.<locals>.<genexpr>", "|price.<locals>.<genexpr>"),
            ("Cart.price.<locals>.<genexpr>", "Cart.|price.<locals>.<genexpr>"),
            ("<lambda>.<locals>.<genexpr>", "|<lambda>.<locals>.<genexpr>"),
            ("Cart.__init__", "Cart.|__init__"),
            ("java.util.HashMap.<init>", "java.util.|HashMap.<init>"),
            (
                "net/http.(*conn).serve.func1.2",
                "net/http.(*conn).|serve.func1.2",
            ),
            ("slices.Sort[go.shape.int]", "slices.|Sort[go.shape.int]"),
        ] {
            assert_eq!(shown(&[name]), [expected]);
        }
    }

    #[test]
    fn a_rust_name_reads_as_a_programmer_says_it() {
        for (name, expected) in [
            (
                "core::slice::cmp::<impl core::cmp::PartialEq<[U]> for [T]>::eq",
                "<[T] as PartialEq>::|eq",
            ),
            (
                "<A as core::slice::cmp::SlicePartialEq<B>>::equal_same_length",
                "<A as SlicePartialEq>::|equal_same_length",
            ),
            (
                "<&mut alloc::vec::Vec<u8> as core::fmt::Debug>::fmt",
                "<&mut Vec<…> as Debug>::|fmt",
            ),
            ("core::slice::<impl [T]>::iter", "<[T]>::|iter"),
            ("core::str::<impl str>::find", "str::|find"),
            (
                "app::tree::<impl app::column::Lookup<I>>::child",
                "app::column::Lookup<…>::|child",
            ),
            (
                "<alloc[c54872da263eaafc]::vec::Vec<u8>>::reserve",
                "alloc::vec::Vec<…>::|reserve",
            ),
            ("app::main::h0123456789abcdef", "app::|main"),
            ("app::run::{{closure}}::{{closure}}", "app::|run::{closure:40}"),
            ("app::run::<u8>::{closure#2}", "app::|run<…>::{closure:40}"),
        ] {
            assert_eq!(shown(&[name]), [expected]);
        }
    }

    #[test]
    fn only_templates_have_instances() {
        for (name, expected) in [
            ("int V<int>::f<T>(T) [clone .cold]", Some("V<…>::f<…>")),
            ("V<int>::f()@plt", Some("V<…>::f@plt")),
            ("price.<locals>.<genexpr>", None),
            ("price.<locals>.<lambda>", None),
        ] {
            assert_eq!(without_template_arguments(name).as_deref(), expected);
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
                ["V<pair<first, Red>>::|f", "V<pair<first, Blue>>::|f"],
            ),
            (
                "instances that differ far inside",
                [
                    "V<A<B<C<D<some::long_name::Red>>, Something>>, Else>::f()",
                    "V<A<B<C<D<some::long_name::Blue>>, Something>>, Else>::f()",
                ],
                ["V<…Red…>::|f", "V<…Blue…>::|f"],
            ),
            (
                "instances that differ in their return types too",
                ["int& V<int>::add<int>(int&&)", "char& V<char>::add<char>(char&&)"],
                ["V<int>::|add<…>", "V<char>::|add<…>"],
            ),
            (
                "Rust's instances",
                [
                    "<alloc::vec::Vec<alloc::string::String, alloc::alloc::Global>>::reserve",
                    "<alloc::vec::Vec<alloc::boxed::Box<app::Expression>, alloc::alloc::Global>>::reserve",
                ],
                [
                    "alloc::vec::Vec<String, Global>::|reserve",
                    "alloc::vec::Vec<Box<…>, …>::|reserve",
                ],
            ),
            (
                "methods of two traits",
                [
                    "<a::Id as core::fmt::Debug>::fmt",
                    "<a::Id as core::fmt::Display>::fmt",
                ],
                ["<Id as Debug>::|fmt", "<Id as Display>::|fmt"],
            ),
            (
                "methods of one trait",
                [
                    "<a::Id as core::convert::From<u8>>::from",
                    "<a::Id as core::convert::From<&str>>::from",
                ],
                ["<Id as From<u8>>::|from", "<Id as From<&str>>::|from"],
            ),
            (
                "closures, of which one has no line",
                ["a::f::{{closure}}#0", "a::f::{{closure}}#1"],
                ["a::|f::{closure:40}", "a::|f::{closure#1}"],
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
