//! Hands out the aliases, and keeps the key. Every string of a hidden profile comes from here.
//!
//! An alias is a word and the next free number, so it says nothing about the text that it stands for.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use crate::analysis::stacks::contexts::family;
use crate::base::names::{SYSTEM_ALIAS, SYSTEM_FOLDER_ALIAS, WAITING_ALIAS, with_recursion_level};
use crate::base::problem::Result;
use crate::export::escaping::{Csv, spreadsheet_text};
use crate::profile::{Metric, UnitSize, Wait};

const KEY_COLUMNS: [&str; 4] = ["alias", "original", "file", "binary"];

/// Whether a file that begins with `start` is a key to aliases.
pub fn is_key_file(start: &[u8]) -> bool {
    start.starts_with(KEY_COLUMNS.join(",").as_bytes())
}

/// The metrics that profilers name themselves. Any other may be a tracepoint or a counter of the program's.
const COMMON_METRICS: &str = "samples before after calls cpu wall time delay contentions goroutine objects space \
    inuse_space inuse_objects alloc_space alloc_objects instructions branches mispredicted off_cpu \
    async native_samples wall_samples lock_time park_time \
    peak_space peak_objects peak_footprint peak_mapped_space leaked_space leaked_objects temporary_objects \
    read_space written_space copied_space copies units events seconds primitive_calls \
    cpu-clock task-clock cycles cpu-cycles ref-cycles cache-references cache-misses branch-instructions \
    branch-misses page-faults minor-faults major-faults context-switches cpu-migrations \
    Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw I2mr D2mr D2mw ILdmr DLdmr DLdmw Bc Bcm Bi Bim Ge \
    sysCount sysTime sysCpuTime AcCost1 SpLoss1 AcCost2 SpLoss2";
const COMMON_UNITS: [&str; 8] = [
    "",
    "count",
    "none",
    "bytes",
    "nanoseconds",
    "microseconds",
    "milliseconds",
    "seconds",
];
/// What perf puts after an event's colon.
const MODIFIERS: &str = "ukhpPGH";

/// The aliases that one export has used.
#[derive(Default)]
pub struct Aliases {
    known: HashMap<(&'static str, String), String>,
    counts: HashMap<&'static str, usize>,
    /// Alias, original, and for a function its file and binary.
    key: Vec<[String; 4]>,
    released: HashSet<String>,
    /// The same, in the order of their release.
    strings: Vec<String>,
}

impl Aliases {
    /// The same `original` of one `kind` always gets the same alias, and nothing gets nothing.
    pub fn of(&mut self, kind: &'static str, original: &str) -> String {
        self.decorated(kind, original, |alias| alias)
    }

    /// Namesakes are different functions, so each call makes a new alias. It keeps the roles that
    /// switches go by, since those can no longer be told from the name, and the mark of its `level` of
    /// recursion, which Callgrind's format has no other place for.
    pub fn function(
        &mut self,
        [name, file, module]: [&str; 3],
        is_system: bool,
        waits: bool,
        level: u32,
    ) -> String {
        let roles = [(is_system, SYSTEM_ALIAS), (waits, WAITING_ALIAS)];
        let roles: String = roles.iter().filter(|role| role.0).map(|role| role.1).collect();
        let alias = with_recursion_level(&(roles + &self.next("function")), level);
        self.key
            .push([alias.clone(), name.into(), file.into(), module.into()]);
        self.release(alias)
    }

    /// The alias of `path`. It is made part by part, because files pair by the ends of their paths.
    pub fn path(&mut self, path: &str) -> String {
        let mut hidden = String::new();
        for piece in path.split_inclusive(['/', '\\']) {
            let part = piece.trim_end_matches(['/', '\\']);
            match part {
                "." => hidden.push('.'),
                _ => {
                    hidden +=
                        &self.numbered(if part == piece { "file" } else { "folder" }, part, |alias| alias)
                }
            }
            hidden += &piece[part.len()..];
        }
        self.release(hidden)
    }

    /// The alias of a module. `name` is the base name that it pairs by.
    pub fn module(&mut self, name: &str, is_system: bool) -> String {
        let alias = self.of("binary", name);
        if is_system && !alias.is_empty() {
            self.release(format!("{SYSTEM_FOLDER_ALIAS}{alias}"))
        } else {
            alias
        }
    }

    /// Says only which modules are of one build. It is hex, as a build id has to be, and is not in the key.
    pub fn build(&mut self, id: &str) -> String {
        if id.is_empty() {
            return String::new();
        }
        let known = self.known.entry(("build", id.into()));
        let count = self.counts.entry("build").or_default();
        let stand_in = known.or_insert_with(|| {
            *count += 1;
            format!("{count:08x}")
        });
        let stand_in = stand_in.clone();
        self.release(stand_in)
    }

    /// The alias of a thread. Like-named threads stay a group.
    pub fn thread(&mut self, label: &str) -> String {
        // Callgrind's format holds threads only under labels of this form.
        if label.strip_prefix("thread (").is_some() {
            return self.decorated("thread", label, |alias| format!("{})", alias.replace('_', " (")));
        }
        let group = self.numbered("group", family(label), |alias| alias);
        self.decorated("thread", label, |alias| format!("{group}_{alias}"))
    }

    /// The aliases of a label's key and value. Why a thread waited is told in the program's own words, which stay.
    pub fn label(&mut self, key: &str, value: &str) -> (String, String) {
        match Wait::labelled(key, value) {
            Some(wait) => (self.release(Wait::LABEL.into()), self.release(wait.word().into())),
            None => (self.of("label", key), self.of("value", value)),
        }
    }

    /// The name and the unit to give `metric`. Time on a processor stays known as that, so that formats still compare.
    pub fn metric(&mut self, metric: &Metric) -> (String, String) {
        let name = match metric.is_cpu_time() && !is_common_metric(&metric.name) {
            true => self.decorated("metric", &metric.name, |alias| format!("cpu:{alias}")),
            false => self.metric_name(&metric.name),
        };
        let is_common = COMMON_UNITS.contains(&metric.unit.as_str()) || UnitSize::of(&metric.unit).is_some();
        (
            name,
            if is_common {
                self.release(metric.unit.clone())
            } else {
                self.of("unit", &metric.unit)
            },
        )
    }

    pub fn metric_name(&mut self, name: &str) -> String {
        if is_common_metric(name) {
            self.release(name.into())
        } else {
            self.of("metric", name)
        }
    }

    pub fn decorated(
        &mut self,
        kind: &'static str,
        original: &str,
        decorate: impl FnOnce(String) -> String,
    ) -> String {
        let alias = self.numbered(kind, original, decorate);
        self.release(alias)
    }

    /// Lets `text` leave. It must be made of aliases and of the program's own words.
    pub fn release(&mut self, text: String) -> String {
        if !self.is_released(&text) {
            self.released.insert(text.clone());
            self.strings.push(text.clone());
        }
        text
    }

    pub fn is_released(&self, text: &str) -> bool {
        text.is_empty() || self.released.contains(text)
    }

    /// All that was released, and the key as CSV.
    pub fn finish(self) -> Result<(Vec<String>, String)> {
        let mut bytes = Vec::new();
        let mut csv = Csv::new(&mut bytes);
        csv.row(KEY_COLUMNS.map(Cow::from))?;
        self.key
            .iter()
            .try_for_each(|row| csv.row(row.iter().map(|cell| spreadsheet_text(cell))))?;
        csv.finish()?;
        Ok((self.strings, String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn numbered(
        &mut self,
        kind: &'static str,
        original: &str,
        decorate: impl FnOnce(String) -> String,
    ) -> String {
        if original.is_empty() {
            return String::new();
        }
        let key = (kind, original.to_owned());
        if let Some(alias) = self.known.get(&key) {
            return alias.clone();
        }
        let alias = decorate(self.next(kind));
        self.key
            .push([alias.clone(), original.into(), String::new(), String::new()]);
        self.known.insert(key, alias.clone());
        alias
    }

    fn next(&mut self, kind: &'static str) -> String {
        let count = self.counts.entry(kind).or_default();
        *count += 1;
        format!("{kind}_{count}")
    }
}

fn is_common_metric(name: &str) -> bool {
    let (event, modifiers) = name.split_once(':').unwrap_or((name, ""));
    let is_common = COMMON_METRICS
        .split(' ')
        .chain(COMMON_UNITS)
        .any(|common| common == event);
    is_common && modifiers.len() <= 5 && modifiers.chars().all(|letter| MODIFIERS.contains(letter))
}
