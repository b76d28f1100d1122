//! Rows for the clipboard, as Markdown. They are the answer to the very query that drew them.

use super::escaping::code_cell;
use super::markdown::{cost_cells, cost_titles, function_table, head, name_cell, row};
use super::table::Layout;
use crate::analysis::keys::{RowKey, Selection};
use crate::analysis::tables::sheet::Grouping;
use crate::base::problem::{Problem, Result};
use crate::base::wire::requests;
use crate::view::branches::{BranchList, BranchRow, BranchesQuery, CodePlace, branches};
use crate::view::context::ViewContext;
use crate::view::functions::{FunctionsQuery, functions};
use crate::view::tree::{TreeQuery, selected_node, tree};
use crate::view::window::Window;

requests! {
    /// The rows to copy: those in the window of a view's own query.
    pub enum CopyQuery {
        /// Rows of the table of functions.
        Functions(FunctionsQuery),
        /// Rows of the tree.
        Tree(TreeQuery),
        /// Rows of one list of a branch trace.
        Branches(BranchesQuery),
        /// The one row that a selection stands for, in a view that has no rows.
        Selection(Selection),
        /// The frame that the flame graph highlights for a selection.
        Frame {
            /// The selection.
            selection: Selection,
            /// Whether the flame graph is inverted.
            inverted: bool,
        },
    }
}

/// Answers a [`CopyQuery`] with a table.
pub fn copy_rows(context: &ViewContext, query: &CopyQuery) -> Result<String> {
    match query {
        CopyQuery::Functions(query) => function_rows(context, query),
        CopyQuery::Tree(query) => tree_rows(context, query),
        CopyQuery::Branches(query) => branch_rows(context, query),
        CopyQuery::Selection(selection) => selected_row(context, selection),
        CopyQuery::Frame { selection, inverted } => node_row(context, selection, *inverted),
    }
}

fn function_rows(context: &ViewContext, query: &FunctionsQuery) -> Result<String> {
    Ok(function_table(
        &Layout::new(context, query)?,
        &functions(context, query)?.rows,
    ))
}

fn tree_head(context: &ViewContext) -> String {
    head(
        &cost_titles("Total", "Self", context.analysis.sides().is_comparison()),
        &["Function"],
    )
}

fn tree_rows(context: &ViewContext, query: &TreeQuery) -> Result<String> {
    let rows = tree(context, query)?.rows;
    let top = rows.iter().map(|listed| listed.depth).min().unwrap_or(0);
    let mut table = tree_head(context);
    for listed in rows {
        let indent = "&emsp;".repeat((listed.depth - top) as usize);
        table += &row(
            &cost_cells(&listed.total, &listed.own),
            &[indent + &name_cell(&listed.subject)],
        );
    }
    Ok(table)
}

fn node_row(context: &ViewContext, selection: &Selection, inverted: bool) -> Result<String> {
    let node = selected_node(context, selection, inverted)?;
    Ok(tree_head(context) + &row(&cost_cells(&node.total, &node.own), &[name_cell(&node.subject)]))
}

fn selected_row(context: &ViewContext, selection: &Selection) -> Result<String> {
    let grouping = match &selection.row {
        RowKey::Path(path) => return node_row(context, selection, path.inverted),
        RowKey::Line(_) => Grouping::Line,
        RowKey::File(_) => Grouping::File,
        RowKey::Binary(_) => Grouping::Module,
        RowKey::Function(_) | RowKey::Unnamed(_) | RowKey::Branch(_) => Grouping::Function,
    };
    let query = FunctionsQuery {
        grouping,
        fold_unresolved: matches!(selection.row, RowKey::Unnamed(_)),
        window: Window { start: 0, length: 0 },
        locate: Some(selection.clone()),
        ..FunctionsQuery::default()
    };
    let start = functions(context, &query)?
        .located
        .ok_or_else(|| Problem::new("that row has no cost in this view"))?;
    function_rows(
        context,
        &FunctionsQuery {
            window: Window { start, length: 1 },
            ..query
        },
    )
}

fn branch_rows(context: &ViewContext, query: &BranchesQuery) -> Result<String> {
    let lists = branches(context, query)?;
    let mut titles = vec!["Taken", "%", "Mispredicted", "%", "Cycles"];
    let mut rows = Vec::new();
    match query.list {
        BranchList::Branches | BranchList::Instructions => {
            rows.extend(lists.branches.iter().map(|branch| branch_row(branch, None)))
        }
        BranchList::Loops => {
            titles.push("Bytes");
            rows.extend(
                lists
                    .loops
                    .iter()
                    .map(|it| branch_row(&it.branch, Some(it.span_bytes))),
            );
        }
        BranchList::Ranges => {
            titles = vec!["Executed", "%"];
            for range in &lists.ranges {
                let numbers = [range.count.text.clone(), range.count.percent.clone()];
                rows.push(row(&numbers, &[&range.begin, &range.end].map(place_cell)));
            }
        }
    }
    let titles: Vec<_> = titles.into_iter().map(String::from).collect();
    Ok(head(&titles, &["From", "To"]) + &rows.concat())
}

fn branch_row(branch: &BranchRow, span_bytes: Option<u32>) -> String {
    let counts = [&branch.count, &branch.mispredicted].into_iter();
    let mut numbers: Vec<_> = counts
        .flat_map(|count| [count.text.clone(), count.percent.clone()])
        .collect();
    numbers.push(
        branch
            .mean_cycles
            .map(|cycles| format!("{cycles:.1}"))
            .unwrap_or_default(),
    );
    numbers.extend(span_bytes.map(|bytes| bytes.to_string()));
    let [from, mut to] = [&branch.from, &branch.to].map(place_cell);
    if branch.targets > 1 {
        to += &format!(" and {} more", branch.targets - 1);
    }
    row(&numbers, &[from, to])
}

fn place_cell(place: &CodePlace) -> String {
    code_cell(format!("{} {}", place.address, place.text.as_deref().unwrap_or_default()).trim_end())
}
