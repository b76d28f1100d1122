//! Shorter forms of template arguments and parameters, and the shortest that tells some lists apart.

use hashbrown::HashMap;

/// A list that is no longer than this is shown whole.
const BRIEF_LENGTH: usize = 24;
/// A list longer than this does more harm than good in a short name.
const READABLE_LENGTH: usize = 48;

/// The forms of a list that has lost its paths, as its depth and whether only its first item stays.
const FORMS: [(usize, bool); 6] = [
    (1, true),
    (2, true),
    (1, false),
    (2, false),
    (3, true),
    (3, false),
];

/// Types with each by its last name: `<alloc::vec::Vec<u8>>` becomes `<Vec<u8>>`.
pub fn without_paths(types: &str) -> String {
    let mut text = String::new();
    for piece in types.split_inclusive("::") {
        text += match piece.strip_suffix("::") {
            // A closure has no name but that of its function.
            Some(scope) if !types[offset_after(types, piece)..].starts_with('{') => {
                let scope = scope.strip_suffix("(anonymous namespace)").unwrap_or(scope);
                match scope.ends_with(['>', ')']) {
                    true => piece,
                    false => scope.trim_end_matches(|it: char| it.is_alphanumeric() || "_{#}".contains(it)),
                }
            }
            _ => piece,
        };
    }
    text
}

fn offset_after(whole: &str, part: &str) -> usize {
    part.as_ptr() as usize + part.len() - whole.as_ptr() as usize
}

/// `types` with all that lies in more than `depth` angle brackets as `…`. With `only_first`, the items after
/// the first of the outermost list are left out too.
pub fn folded(types: &str, depth: usize, only_first: bool) -> String {
    let mut text = String::new();
    let mut angles = 0usize;
    let mut brackets = 0usize;
    let mut is_past_first = false;
    let mut previous = ' ';
    for letter in types.chars() {
        let closes_angle = letter == '>' && previous != '-';
        previous = letter;
        if closes_angle || ")]}".contains(letter) {
            angles = angles.saturating_sub(closes_angle.into());
            brackets = brackets.saturating_sub(1);
            is_past_first &= brackets > 0;
        }
        if angles <= depth && !is_past_first {
            if closes_angle && text.ends_with("> ") {
                text.pop();
            }
            text.push(letter);
            is_past_first = only_first && letter == ',' && brackets == 1;
            if is_past_first {
                text.push_str(" …");
            } else if letter == '<' && angles == depth {
                text.push('…');
            }
        }
        angles += usize::from(letter == '<');
        brackets += usize::from("<([{".contains(letter));
    }
    text
}

/// For each of `lists`, which must be distinct, a readable form that none of the others has.
/// Where there is no such form, it is the words at which the list parts from those most like it.
pub fn tell_apart(lists: &[&str]) -> Vec<String> {
    let plain: Vec<_> = lists.iter().map(|list| without_paths(list)).collect();
    let mut told = vec![None; lists.len()];
    let mut try_form = |longest: usize, form: &dyn Fn(usize) -> String| {
        if told.iter().all(Option::is_some) {
            return;
        }
        let texts: Vec<_> = (0..lists.len()).map(form).collect();
        let mut counts = HashMap::<&str, u32>::new();
        for text in &texts {
            *counts.entry(text).or_default() += 1;
        }
        for (told, text) in told.iter_mut().zip(&texts) {
            if told.is_none() && counts[text.as_str()] == 1 && text.chars().count() <= longest {
                *told = Some(text.clone());
            }
        }
    };
    try_form(BRIEF_LENGTH, &|index| folded(&plain[index], usize::MAX, false));
    for (depth, only_first) in FORMS {
        try_form(READABLE_LENGTH, &|index| folded(&plain[index], depth, only_first));
    }
    try_form(READABLE_LENGTH, &|index| lists[index].into());

    let mut sorted: Vec<_> = plain.iter().map(String::as_str).collect();
    sorted.sort_unstable();
    let by_words = |index: usize| {
        let (open, close) = if lists[index].starts_with('(') {
            ('(', ')')
        } else {
            ('<', '>')
        };
        let position = sorted.partition_point(|&other| other < plain[index].as_str());
        format!("{open}…{}…{close}", parting_words(&sorted, position))
    };
    let told = told.into_iter().enumerate();
    told.map(|(index, text)| text.unwrap_or_else(|| by_words(index)))
        .collect()
}

/// The last two words at which the text at `index` parts from those most like it. `texts` must be sorted.
pub fn parting_words(texts: &[&str], index: usize) -> String {
    const NEAR: usize = 8;
    let text = texts[index];
    let near = &texts[index.saturating_sub(NEAR)..texts.len().min(index + NEAR + 1)];
    let shared = |other: &&str| {
        text.bytes()
            .zip(other.bytes())
            .take_while(|(a, b)| a == b)
            .count()
    };
    let mut offsets: Vec<_> = near.iter().filter(|&&other| other != text).map(shared).collect();
    offsets.sort_unstable();
    let mut words: Vec<_> = offsets.into_iter().map(|offset| word_at(text, offset)).collect();
    words.retain(|word| !word.is_empty());
    words.dedup();
    words[words.len().saturating_sub(2)..].join("…")
}

/// The word that holds `offset` or ends there, with any `*` or `&` after it; or else the next word.
fn word_at(text: &str, offset: usize) -> &str {
    let is_gap = |letter: char| !letter.is_alphanumeric() && !"_*&".contains(letter);
    let offset = text.floor_char_boundary(offset);
    let start = text[..offset].trim_end_matches(|letter| !is_gap(letter)).len();
    let rest = text[start..].trim_start_matches(is_gap);
    let end = rest.find(is_gap).unwrap_or(rest.len());
    &rest[..rest.floor_char_boundary(end.min(READABLE_LENGTH))]
}
