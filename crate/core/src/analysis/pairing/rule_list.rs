//! Applies many rules to many names, without trying each rule on each name.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;

use super::substitution::Substitution;
use crate::base::problem::Result;

/// Rules that apply in order, each to what the one before it made.
#[derive(Clone, Debug, Default)]
pub struct RuleList {
    rules: Vec<Substitution>,
    /// Finds pieces of plain text, each of which some rules cannot match without.
    finder: Option<AhoCorasick>,
    /// For each of those pieces, the indexes of its rules.
    rules_of_piece: Vec<Vec<usize>>,
    /// The indexes of the rules that have no such piece.
    always_tried: Vec<usize>,
}

impl RuleList {
    pub fn new(rules: Vec<Substitution>) -> Self {
        let mut users = BTreeMap::<&str, usize>::new();
        for piece in rules.iter().flat_map(Substitution::required_texts) {
            *users.entry(piece).or_default() += 1;
        }
        let mut by_piece = BTreeMap::<&str, Vec<usize>>::new();
        let mut always_tried = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            // A piece that few rules share is likely to be in few names.
            let rarest = rule
                .required_texts()
                .iter()
                .min_by_key(|it| (users[it.as_str()], Reverse(it.len())));
            match rarest {
                Some(piece) => by_piece.entry(piece).or_default().push(index),
                None => always_tried.push(index),
            }
        }
        let finder = AhoCorasick::new(by_piece.keys()).ok();
        if finder.is_none() {
            always_tried = (0..rules.len()).collect();
        }
        let rules_of_piece = by_piece.into_values().collect();
        Self {
            rules,
            finder,
            rules_of_piece,
            always_tried,
        }
    }

    pub fn len(&self) -> usize {
        self.rules.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// `text` after all rules. `on_change` gets the index of each rule that changes it. What was not recorded
    /// has no name to change.
    pub fn apply<'a>(&self, text: &'a str, mut on_change: impl FnMut(usize)) -> Result<Cow<'a, str>> {
        let mut text = Cow::Borrowed(text);
        let mut waiting = self.rules_to_try(&text, 0);
        while let Some(index) = waiting.pop() {
            if let Cow::Owned(changed) = self.rules[index].apply(&text)?
                && changed != text
            {
                on_change(index);
                waiting = self.rules_to_try(&changed, index + 1);
                text = changed.into();
            }
        }
        Ok(text)
    }

    /// The indexes of the rules from `first` on that may match `text`, the last first.
    fn rules_to_try(&self, text: &str, first: usize) -> Vec<usize> {
        if text.is_empty() || first == self.rules.len() {
            return Vec::new();
        }
        let found = self
            .finder
            .iter()
            .flat_map(|finder| finder.find_overlapping_iter(text));
        let mut pieces: Vec<_> = found.map(|found| found.pattern().as_usize()).collect();
        pieces.sort_unstable();
        pieces.dedup();
        let rules = pieces
            .into_iter()
            .flat_map(|piece| &self.rules_of_piece[piece])
            .chain(&self.always_tried);
        let mut rules: Vec<_> = rules.copied().filter(|&index| index >= first).collect();
        rules.sort_by_key(|&index| Reverse(index));
        rules
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_list_renames_as_its_rules_do_one_after_another(
            expressions in prop::collection::vec(
                r"s/\^?([ab]{1,2}[?*+]?|\(a\|b\)|\(ab\)\??|\(\?!a\)|\||\.){1,3}\$?/[abB]{1,2}/[gi]?",
                1..5,
            ),
            name in "[abAB]{1,6}",
        ) {
            let rules: Vec<_> = expressions.iter().map(|rule| Substitution::parse(rule).unwrap()).collect();
            let expected = rules.iter().fold(name.clone(), |name, rule| rule.apply(&name).unwrap().into());
            prop_assert_eq!(RuleList::new(rules).apply(&name, drop).unwrap(), expected);
        }
    }
}
