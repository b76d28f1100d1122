//! The part of a long list that is asked for.

use crate::base::wire::requests;

requests! {
    /// Some consecutive rows of a list.
    #[derive(Copy)]
    pub struct Window {
        /// The index of the first.
        pub start: u32,
        /// The most rows to give.
        pub length: u32,
    }
}

impl Window {
    /// The window on a whole list.
    pub const ALL: Self = Self {
        start: 0,
        length: u32::MAX,
    };

    /// Those of `rows` that lie in the window.
    pub fn of<T>(self, rows: &[T]) -> &[T] {
        let rest = rows.get(self.start as usize..).unwrap_or_default();
        &rest[..rest.len().min(self.length as usize)]
    }
}

impl Default for Window {
    fn default() -> Self {
        Self::ALL
    }
}
