//! Typed ids, and the columns that they index.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use hashbrown::{DefaultHashBuilder, HashTable};
use serde::{Deserialize, Serialize};

/// A row number that has a type of its own, so that it indexes only its own table.
pub trait Id: Copy + Eq + Hash {
    /// The id of the row at `index`, counted from 0.
    fn new(index: usize) -> Self;
    /// The position of the row in its columns, counted from 0.
    fn index(self) -> usize;
}

/// Declares an id type. It stores its index plus one, so that an `Option` of it is four bytes too.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $name(std::num::NonZeroU32);

        impl $crate::profile::Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    };
}
pub(crate) use id;

/// A `Vec` that only ids of type `I` can index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Column<I, T> {
    values: Vec<T>,
    #[serde(skip)]
    id: PhantomData<I>,
}

impl<I: Id, T> Column<I, T> {
    /// A column of `length` copies of `value`.
    pub fn filled(value: T, length: usize) -> Self
    where
        T: Clone,
    {
        vec![value; length].into()
    }

    /// Appends a row, and gives its id.
    #[inline]
    pub fn push(&mut self, value: T) -> I {
        self.values.push(value);
        I::new(self.values.len() - 1)
    }

    /// The value at `id`, or `None` if the column is too short to have it.
    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.values.get(id.index())
    }

    /// The value at `id`, after growing the column with defaults to reach it.
    #[inline]
    pub fn reach(&mut self, id: I) -> &mut T
    where
        T: Default,
    {
        if id.index() >= self.values.len() {
            self.values.resize_with(id.index() + 1, T::default);
        }
        &mut self.values[id.index()]
    }

    /// The number of rows, which is also the index of the next id.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether the column has no rows.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The id of every row, in rising order. The iterator does not borrow the column.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + use<I, T> {
        (0..self.values.len()).map(I::new)
    }

    /// Every row with its id, in rising order of ids.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + ExactSizeIterator {
        self.values
            .iter()
            .enumerate()
            .map(|(index, value)| (I::new(index), value))
    }

    /// The rows as a slice, in the order of their ids.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The rows as a slice that can be changed, in the order of their ids.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// A column with the same ids, holding what `each` makes of every row.
    pub fn map<U>(&self, each: impl FnMut(&T) -> U) -> Column<I, U> {
        self.values.iter().map(each).collect()
    }
}

impl<I, T> Default for Column<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for Column<I, T> {
    fn from(values: Vec<T>) -> Self {
        Self {
            values,
            id: PhantomData,
        }
    }
}

impl<I, T> FromIterator<T> for Column<I, T> {
    fn from_iter<Values: IntoIterator<Item = T>>(values: Values) -> Self {
        Vec::from_iter(values).into()
    }
}

impl<I: Id, T> Index<I> for Column<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.values[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Column<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.values[id.index()]
    }
}

/// Keeps those of `values` that have `true` at their index in `is_kept`.
pub(super) fn retain_marked<T>(values: &mut Vec<T>, is_kept: &[bool]) {
    let mut marks = is_kept.iter();
    values.retain(|_| marks.next() == Some(&true));
}

/// Finds the rows of a column by value. It holds ids only, and is dropped once the column is built.
#[derive(Clone)]
pub struct Lookup<I> {
    ids: HashTable<I>,
    hasher: DefaultHashBuilder,
}

impl<I: Id> Lookup<I> {
    /// A lookup of every row of a column that is already built.
    pub fn of<T: Hash>(column: &Column<I, T>) -> Self {
        let mut lookup = Self {
            ids: HashTable::with_capacity(column.len()),
            ..Self::default()
        };
        for id in column.ids() {
            lookup.insert(column, id);
        }
        lookup
    }

    /// Makes the row `id` of `column` findable. No equal row may be in the lookup yet.
    #[inline]
    pub fn insert<T: Hash>(&mut self, column: &Column<I, T>, id: I) {
        let hash = |&id: &I| self.hasher.hash_one(&column[id]);
        self.ids.insert_unique(hash(&id), id, hash);
    }

    /// The id of the row of `column` that equals `value`, if the lookup has one.
    pub fn find<T: Hash + Eq>(&self, column: &Column<I, T>, value: &T) -> Option<I> {
        self.ids
            .find(self.hasher.hash_one(value), |&id| column[id] == *value)
            .copied()
    }

    /// The id of `value` in `column`, to which it is appended if it is new.
    #[inline]
    pub fn intern<T: Hash + Eq>(&mut self, column: &mut Column<I, T>, value: T) -> I {
        let hash = self.hasher.hash_one(&value);
        if let Some(&id) = self.ids.find(hash, |&id| column[id] == value) {
            return id;
        }
        let id = column.push(value);
        self.ids
            .insert_unique(hash, id, |&id| self.hasher.hash_one(&column[id]));
        id
    }
}

impl<I> Default for Lookup<I> {
    fn default() -> Self {
        Self {
            ids: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
        }
    }
}
