//! One module for each question that a view asks.

pub mod api;
mod assembly;
mod branches;
pub mod cells;
mod contexts;
mod flame;
mod functions;
mod graph;
mod inspect;
pub mod labels;
mod listing;
mod loading;
mod modules;
mod rows;
mod shelf;
mod source;
mod story;
mod summary;
#[cfg(test)]
pub mod tests;
mod tree;
pub mod units;

use std::cell::OnceCell;

use crate::analysis::pairing::files::Files;
use crate::analysis::results::Memo;
use crate::analysis::tables::branches::Lists;
use crate::analysis::terms::Side;
use crate::base::problem::Result;

/// What queries keep in a scene from one call to the next.
#[derive(Default)]
pub struct Kept {
    files: OnceCell<Result<Files>>,
    branches: Memo<(Side, bool), Lists>,
    sheet: Memo<rows::SheetKey, rows::Sheet>,
    order: Memo<functions::OrderKey, functions::Order>,
    outline: Memo<tree::OutlineKey, Vec<tree::Line>>,
}
