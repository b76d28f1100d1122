//! Typed ids, and the columns that they index.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use hashbrown::{DefaultHashBuilder, HashTable};
use serde::{Deserialize, Serialize};

pub trait Id: Copy + Eq + Hash {
    fn new(index: usize) -> Self;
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
    pub fn filled(value: T, length: usize) -> Self
    where
        T: Clone,
    {
        vec![value; length].into()
    }

    #[inline]
    pub fn push(&mut self, value: T) -> I {
        self.values.push(value);
        I::new(self.values.len() - 1)
    }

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

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + use<I, T> {
        (0..self.values.len()).map(I::new)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + ExactSizeIterator {
        self.values.iter().enumerate().map(|(index, value)| (I::new(index), value))
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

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
        Self { values, id: PhantomData }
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

/// Finds the rows of a column by value. It holds ids only, and is dropped once the column is built.
#[derive(Clone)]
pub struct Lookup<I> {
    ids: HashTable<I>,
    hasher: DefaultHashBuilder,
}

impl<I: Id> Lookup<I> {
    /// For a column that is already built.
    pub fn of<T: Hash>(column: &Column<I, T>) -> Self {
        let mut lookup = Self { ids: HashTable::with_capacity(column.len()), ..Self::default() };
        column.ids().for_each(|id| lookup.insert(column, id));
        lookup
    }

    /// `id` must be absent.
    #[inline]
    pub fn insert<T: Hash>(&mut self, column: &Column<I, T>, id: I) {
        let hash = |&id: &I| self.hasher.hash_one(&column[id]);
        self.ids.insert_unique(hash(&id), id, hash);
    }

    pub fn find<T: Hash + Eq>(&self, column: &Column<I, T>, value: &T) -> Option<I> {
        self.ids.find(self.hasher.hash_one(value), |&id| column[id] == *value).copied()
    }

    /// The id of `value` in `column`, to which it is appended if it is new.
    #[inline]
    pub fn intern<T: Hash + Eq>(&mut self, column: &mut Column<I, T>, value: T) -> I {
        let hash = self.hasher.hash_one(&value);
        if let Some(&id) = self.ids.find(hash, |&id| column[id] == value) {
            return id;
        }
        let id = column.push(value);
        self.ids.insert_unique(hash, id, |&id| self.hasher.hash_one(&column[id]));
        id
    }
}

impl<I> Default for Lookup<I> {
    fn default() -> Self {
        Self { ids: HashTable::new(), hasher: DefaultHashBuilder::default() }
    }
}
