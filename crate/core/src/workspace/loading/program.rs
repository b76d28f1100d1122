//! What a profile is a profile of, as far as it says.

use std::cmp::Reverse;

use xxhash_rust::xxh3::xxh3_64;

use crate::format::Format;
use crate::path::base_name;
use crate::profile::{Metric, Profile};

/// A program is known by this many of its functions.
const FUNCTIONS_KEPT: usize = 256;
/// Two profiles of one program share at least this part of their stacks' frames.
const LEAST_SHARED: f64 = 0.2;

/// Enough of a profile to tell whether another is a run of the same thing.
#[derive(Default)]
pub struct Program {
    pub format: String,
    /// The default one first. Empty for a file that could not be read.
    metrics: Vec<Metric>,
    /// The base names of its modules that are no libraries.
    executables: Vec<String>,
    /// The base name of the first word of its command.
    command: Option<String>,
    /// The hashed names of its commonest functions, sorted, each with its number of stack nodes.
    functions: Vec<(u64, u32)>,
}

/// How two profiles differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Difference {
    Format,
    Program,
    Metric,
}

impl Program {
    pub fn of(profile: &Profile) -> Self {
        let modules = profile.modules.values().iter().filter(|module| is_executable(&module.path));
        let first_word =
            profile.header.command.as_deref().and_then(|command| command.split_whitespace().next());
        let mut metrics = profile.metrics.clone();
        metrics.swap(0, profile.default_metric);
        Self {
            format: profile.header.format.clone(),
            metrics,
            executables: modules.map(|module| base_name(&module.path).to_owned()).collect(),
            command: first_word.map(|word| base_name(word).to_owned()),
            functions: commonest_functions(profile),
        }
    }

    /// A file of which only the format is known.
    pub fn unread(format: String) -> Self {
        Self { format, ..Self::default() }
    }

    /// Why `other` should not be added to this one unasked, if there is a reason.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        if self.format != other.format {
            Some(Difference::Format)
        } else if other.metrics.is_empty() {
            None
        } else if !self.is_same_program(other) {
            Some(Difference::Program)
        } else {
            self.metrics.first().filter(|metric| !other.has(metric)).map(|_| Difference::Metric)
        }
    }

    /// Whether the two would be added up in some metric.
    pub fn shares_a_metric(&self, other: &Self) -> bool {
        self.metrics.iter().any(|metric| other.has(metric))
    }

    /// What sets it apart in this way: `a profile of app`.
    pub fn described(&self, difference: Difference) -> String {
        match difference {
            Difference::Format => format!("in the format {}", self.format),
            Difference::Metric => {
                format!("a profile of {}", self.metrics.first().map_or("", |metric| &metric.name))
            }
            Difference::Program => match self.executables.first().or(self.command.as_ref()) {
                Some(name) => format!("a profile of {name}"),
                None => format!("{} with other functions", Format::title_of(&self.format).to_lowercase()),
            },
        }
    }

    fn has(&self, metric: &Metric) -> bool {
        self.metrics.iter().any(|own| own.name == metric.name || (own.is_cpu_time() && metric.is_cpu_time()))
    }

    /// Goes by the best evidence that both have.
    fn is_same_program(&self, other: &Self) -> bool {
        if !self.executables.is_empty() && !other.executables.is_empty() {
            return self.executables.iter().any(|name| other.executables.contains(name));
        }
        if let (Some(ours), Some(theirs)) = (&self.command, &other.command) {
            return ours == theirs;
        }
        self.share_in(other) >= LEAST_SHARED && other.share_in(self) >= LEAST_SHARED
    }

    /// The part of our stack nodes whose function `other` has too.
    fn share_in(&self, other: &Self) -> f64 {
        let mut shared = 0.0;
        let mut all = 0.0;
        for &(name, nodes) in &self.functions {
            all += f64::from(nodes);
            if other.functions.binary_search_by_key(&name, |&(name, _)| name).is_ok() {
                shared += f64::from(nodes);
            }
        }
        if all == 0.0 { 1.0 } else { shared / all }
    }
}

/// Libraries, the kernel and generated code are common to many programs.
fn is_executable(path: &str) -> bool {
    let name = base_name(path);
    let is_library = [".so", ".ko", ".map", ".dylib", ".dll"].iter().any(|ending| name.contains(ending));
    !(is_library || name.starts_with('[') || path.starts_with("//") || matches!(name, "" | "???"))
}

fn commonest_functions(profile: &Profile) -> Vec<(u64, u32)> {
    let mut nodes = profile.functions.map(|_| 0u32);
    for node in profile.stacks.values() {
        nodes[profile.frames[node.item].function] += 1;
    }
    let hash = |function| xxh3_64(profile.strings.bytes(profile.functions[function].name));
    let mut functions: Vec<_> = nodes.iter().map(|(function, &nodes)| (hash(function), nodes)).collect();
    if functions.len() > FUNCTIONS_KEPT {
        functions.select_nth_unstable_by_key(FUNCTIONS_KEPT, |&(name, nodes)| (Reverse(nodes), name));
        functions.truncate(FUNCTIONS_KEPT);
        functions.shrink_to_fit();
    }
    functions.sort_unstable();
    functions
}
