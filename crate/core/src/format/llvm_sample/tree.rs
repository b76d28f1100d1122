//! The sample profile itself: functions, their lines, and the calls inlined into them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use super::program::{Origin, Place};
use crate::base::escape::one_line;

/// The functions that compilers make up, and cannot use a profile of.
const INITIALIZERS: [&str; 2] = ["__cxx_global_var_init", "__tls_init"];

/// The counts of each function by line, with those of the calls inlined into it below it.
#[derive(Default)]
pub struct Tree<'a> {
    /// The index in `nodes` of each function, by its name.
    functions: BTreeMap<&'a str, usize>,
    nodes: Vec<Node<'a>>,
}

/// A function, or one inlined call of it.
#[derive(Default)]
struct Node<'a> {
    /// The node's total, which is in bytes of code that ran, and so is not the sum of its lines.
    total: i128,
    /// How often the function was entered.
    head: i128,
    lines: BTreeMap<Place, Line<'a>>,
    inlined: BTreeMap<(Place, &'a str), usize>,
}

#[derive(Default)]
struct Line<'a> {
    count: i128,
    targets: BTreeMap<&'a str, i128>,
}

impl<'a> Tree<'a> {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn add_instruction(&mut self, origin: &Origin<'a>, length: u8, count: i128) {
        let line = self.line(origin, count * i128::from(length));
        line.count = line.count.max(count * i128::from(origin.duplication));
    }

    pub fn add_call(&mut self, site: Option<&Origin<'a>>, callee: &'a str, count: i128) {
        let node = self.function(callee);
        self.nodes[node].head += count;
        if let Some(site) = site {
            *self.line(site, 0).targets.entry(callee).or_default() += count;
        }
    }

    fn function(&mut self, name: &'a str) -> usize {
        let node = *self.functions.entry(name).or_insert(self.nodes.len());
        self.reach(node)
    }

    fn reach(&mut self, node: usize) -> usize {
        self.nodes
            .resize_with(self.nodes.len().max(node + 1), Node::default);
        node
    }

    /// The line of `origin`. Each node on the way there gets `bytes` more.
    fn line(&mut self, origin: &Origin<'a>, bytes: i128) -> &mut Line<'a> {
        let (name, mut place) = origin.frames[0];
        let mut node = self.function(name);
        self.nodes[node].total += bytes;
        for &(name, next_place) in &origin.frames[1..] {
            let new = self.nodes.len();
            let callee = *self.nodes[node].inlined.entry((place, name)).or_insert(new);
            node = self.reach(callee);
            place = next_place;
            self.nodes[node].total += bytes;
        }
        self.nodes[node].lines.entry(place).or_default()
    }

    pub fn write(&self, out: &mut dyn Write, rename: &mut dyn FnMut(&str) -> String) -> io::Result<()> {
        let mut written = |name: &str| one_line(&rename(name)).into_owned();
        let mut functions: Vec<_> = self
            .functions
            .iter()
            .map(|(&name, &node)| (0, None, name, node))
            .collect();
        functions.sort_by_key(|&(.., node)| Reverse(self.nodes[node].total));
        let mut waiting: Vec<(usize, Option<Place>, _, _)> = functions.into_iter().rev().collect();
        while let Some((depth, call, name, node)) = waiting.pop() {
            if INITIALIZERS.iter().any(|prefix| name.starts_with(prefix)) {
                continue;
            }
            let name = written(name);
            let node = &self.nodes[node];
            match call {
                Some(place) => writeln!(out, "{:depth$}{place}: {name}:{}", "", node.total)?,
                None => writeln!(out, "{name}:{}:{}", node.total, node.head)?,
            }
            for (place, line) in &node.lines {
                // A line ran at least as often as it called. llvm-profgen mends that in functions only.
                let calls = if call.is_none() {
                    line.targets.values().sum()
                } else {
                    0
                };
                write!(out, "{:depth$} {place}: {}", "", line.count.max(calls))?;
                let mut targets: Vec<_> = line.targets.iter().collect();
                targets.sort_by_key(|&(_, count)| Reverse(count));
                targets
                    .into_iter()
                    .try_for_each(|(target, count)| write!(out, " {}:{count}", written(target)))?;
                writeln!(out)?;
            }
            waiting.extend(
                node.inlined
                    .iter()
                    .rev()
                    .map(|(&(place, name), &node)| (depth + 1, Some(place), name, node)),
            );
        }
        Ok(())
    }
}
