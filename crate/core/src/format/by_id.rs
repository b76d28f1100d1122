//! A table under the ids that a file gives to its own entries.

use hashbrown::HashMap;

/// A value for each id. Most writers count their ids up from 1, so few ids need the hash table.
#[derive(Default)]
pub struct ById<T> {
    low: Vec<T>,
    /// The ids that `low` has no place for.
    others: HashMap<i64, T>,
    uses: usize,
}

impl<T: Copy + Default> ById<T> {
    /// The value of `id`, which is the default until it is changed.
    #[inline(always)]
    pub fn get(&self, id: i64) -> T {
        let low = usize::try_from(id).ok().and_then(|id| self.low.get(id));
        low.or_else(|| self.others.get(&id)).copied().unwrap_or_default()
    }

    /// The same, to change it.
    #[inline(always)]
    pub fn of(&mut self, id: i64) -> &mut T {
        self.uses = self.uses.saturating_add(1);
        match usize::try_from(id) {
            Ok(id) if id < self.low.len() => &mut self.low[id],
            _ => self.beyond_low(id),
        }
    }

    /// The list grows only as far as the file's length justifies, so one huge id takes no memory.
    #[cold]
    fn beyond_low(&mut self, id: i64) -> &mut T {
        if !(0..self.uses.saturating_add(256) as i64).contains(&id) {
            return self.others.entry(id).or_default();
        }
        let length = id + id / 2 + 1;
        self.low.resize(length as usize, T::default());
        for (id, value) in self.others.extract_if(|id, _| (0..length).contains(id)) {
            self.low[id as usize] = value;
        }
        &mut self.low[id as usize]
    }

    /// Every id that was changed, and some that were not, with their values.
    pub fn all(&self) -> impl Iterator<Item = (i64, T)> {
        let others = self.others.iter().map(|(&id, &value)| (id, value));
        (0..).zip(self.low.iter().copied()).chain(others)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_with_its_id_as_the_list_grows_over_it() {
        let mut table = ById::<i64>::default();
        let ids = || [900, -4, i64::MAX].into_iter().chain(1..1000);
        for id in ids() {
            *table.of(id) += 1;
        }
        for id in ids() {
            assert_eq!(table.get(id), if id == 900 { 2 } else { 1 }, "id {id}");
        }
        assert_eq!(table.get(5000), 0);
        assert_eq!(table.all().map(|(_, uses)| uses).sum::<i64>(), 1002);
    }
}
