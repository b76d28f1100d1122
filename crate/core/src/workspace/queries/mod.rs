//! One module for each question that a view asks.

mod assembly;
mod branches;
mod contexts;
mod flame;
mod functions;
mod graph;
mod inspect;
mod listing;
mod loading;
mod modules;
mod rows;
mod shelf;
mod source;
mod story;
mod summary;
mod tree;

use std::cell::OnceCell;

use super::scene::Last;
use crate::analysis::branches::Lists;
use crate::analysis::files::Files;
use crate::analysis::terms::Side;
use crate::problem::Result;

/// What queries keep in a scene from one call to the next.
#[derive(Default)]
pub struct Kept {
    files: OnceCell<Result<Files>>,
    branches: Last<(Side, bool), Lists>,
    sheet: Last<rows::SheetKey, rows::Sheet>,
    order: Last<functions::OrderKey, functions::Order>,
    outline: Last<tree::OutlineKey, Vec<tree::Line>>,
}
