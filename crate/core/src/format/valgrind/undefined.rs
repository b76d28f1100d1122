//! Ids that are used and never defined, and whether the file can be read all the same.
//!
//! Under `--mangle-names=no` Callgrind itself loses a few names. It notes which ids it has defined in one
//! array, the files before the functions. Files that it meets only while it writes, those of inlined code, get
//! ids past their part of it. So the Nth such file and the function N each pass for the other's definition.

use super::names::Name;
use crate::base::problem::{Place, Problem, Result};
use crate::profile::{Builder, StringId};

const EXAMPLES: usize = 3;

/// The undefined ids of a file so far.
#[derive(Default)]
pub struct Undefined {
    /// The first lines that have one, such as `cfn=(7)`.
    examples: Vec<String>,
    /// The highest id that a line has given to any file.
    highest_file: u64,
    /// The highest id of a file in which a function is defined.
    highest_home: u64,
    /// The highest undefined id of a function that has self costs, and its error.
    function: Option<(u64, Problem)>,
    /// The lowest undefined id of a file that has self costs, and its error.
    file: Option<(u64, Problem)>,
}

impl Undefined {
    /// Takes note of the id of the file on a `key=` line.
    pub fn note_file(&mut self, key: &[u8], id: u64) {
        self.highest_file = self.highest_file.max(id);
        if key == b"fl" {
            self.highest_home = self.highest_home.max(id);
        }
    }

    /// `name`, or what stands in for it if the `key=` line with the number `line` has an undefined id.
    pub fn name(&mut self, name: Name, key: &[u8], line: u64, builder: &mut Builder) -> StringId {
        let id = match name {
            Name::Plain(name) | Name::Compound { name, .. } => return name,
            Name::Undefined(id) => id,
        };
        let example = format!("{}=({id})", key.escape_ascii());
        if self.examples.len() < EXAMPLES && !self.examples.contains(&example) {
            self.examples.push(example);
        }
        let error = || {
            let problem = Problem::new(format!("the name ({id}) is used, but was never defined"))
                .remedy("If lines were removed from the file, open the whole file instead.");
            Some((id, problem.at(Place::Line(line))))
        };
        match key {
            b"fn" if self.function.as_ref().is_none_or(|(highest, _)| id > *highest) => {
                self.function = error()
            }
            b"fl" | b"fi" | b"fe" if self.file.as_ref().is_none_or(|(lowest, _)| id < *lowest) => {
                self.file = error();
            }
            _ => {}
        }
        match key {
            b"fn" | b"cfn" => builder.string(&format!("(undefined {id})")),
            _ => builder.string(super::syntax::UNKNOWN),
        }
    }

    /// Refuses a file in which self costs have lost their name, unless Callgrind's own fault explains that.
    pub fn report(self, is_by_callgrind: bool, builder: &mut Builder) -> Result<()> {
        let late_files = self.highest_file - self.highest_home;
        let function = self
            .function
            .filter(|(id, _)| !is_by_callgrind || *id > late_files);
        let file = self
            .file
            .filter(|(id, _)| !is_by_callgrind || *id <= self.highest_home);
        if let Some((_, problem)) = function.or(file) {
            return Err(problem);
        }
        if !self.examples.is_empty() {
            let notice = Problem::new("some names are unknown: their ids are used, but were never defined");
            let remedy =
                "No cost is lost. yappi leaves names out, and so does Callgrind with --mangle-names=no.";
            builder.notice(notice.examples(self.examples).remedy(remedy));
        }
        Ok(())
    }
}
