//! Remembers the last few values of a stage, so that Back and scrolling redo nothing.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use crate::base::problem::{Problem, Result};

/// The values for the `KEPT` keys that were asked for last.
pub struct Memo<K, V, const KEPT: usize> {
    /// The latest comes last.
    entries: RefCell<Vec<(K, Rc<V>)>>,
}

impl<K: PartialEq, V, const KEPT: usize> Memo<K, V, KEPT> {
    /// The value for `key`, which `make` gives unless it is remembered. `make` may ask for other keys.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<Rc<V>> {
        let known = self
            .entries
            .borrow_mut()
            .extract_if(.., |(known, _)| *known == key)
            .next();
        let value = match known {
            Some((_, value)) => value,
            None => Rc::new(make()?),
        };
        let mut entries = self.entries.borrow_mut();
        if entries.len() == KEPT {
            entries.remove(0);
        }
        entries.push((key, value.clone()));
        Ok(value)
    }
}

impl<K, V, const KEPT: usize> Default for Memo<K, V, KEPT> {
    fn default() -> Self {
        Self {
            entries: RefCell::default(),
        }
    }
}

/// The value of an earlier stage as part of a key. It equals only itself.
pub struct Same<T>(pub Rc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// What `cell` holds, after filling it from `make` if it is empty. A failure is kept too.
pub fn once<T>(cell: &OnceCell<Result<T>>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(make).as_ref().map_err(Problem::clone)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_that_was_used_longest_ago_is_forgotten() {
        let memo = Memo::<char, usize, 2>::default();
        let made_at = |(time, key)| *memo.get(key, || Ok(time)).unwrap();
        assert_eq!(
            "abacab".chars().enumerate().map(made_at).collect::<Vec<_>>(),
            [0, 1, 0, 3, 0, 5]
        );
    }
}
