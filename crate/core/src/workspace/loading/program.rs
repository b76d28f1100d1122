//! What a profile is a profile of, as far as it says.

use std::cmp::Reverse;

use xxhash_rust::xxh3::xxh3_64;

use crate::base::names::is_system_code;
use crate::base::path::base_name;
use crate::profile::{Column, FunctionId, Metric, Module, Profile};

/// A program is known by this many of its functions.
const FUNCTIONS_KEPT: usize = 256;
/// With fewer functions than this, a profile says too little about where its program spends its time.
const FEW_FUNCTIONS: usize = 10;
/// Two profiles of one program share at least this part of their cost, or of their stack nodes.
const LEAST_SHARED: f64 = 0.2;

/// Hashed names of functions, sorted, each with a weight.
#[derive(Default)]
struct Weights(Vec<(u64, u64)>);

/// Enough of a profile to tell whether another is a run of the same thing.
#[derive(Default)]
pub struct Program {
    pub format: String,
    /// The default one first. Empty for a file that could not be read.
    metrics: Vec<Metric>,
    /// Its modules that are no libraries.
    executables: Vec<Executable>,
    /// The base name of the first word of its command.
    command: Option<String>,
    /// Its commonest functions, by their number of stack nodes.
    frames: Weights,
    /// Its hottest functions by self cost, without those of runtimes, which unrelated programs share.
    own_code: Weights,
}

struct Executable {
    /// Its base name.
    name: String,
    /// Empty where the profile has none.
    build_id: String,
}

impl Executable {
    fn is_other_build(&self, other: &Self) -> bool {
        !self.build_id.is_empty() && !other.build_id.is_empty() && self.build_id != other.build_id
    }
}

/// How two profiles differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Difference {
    Format,
    Program,
    Build,
    Metric,
}

impl Program {
    pub fn of(profile: &Profile) -> Self {
        let modules = profile
            .modules
            .values()
            .iter()
            .filter(|module| is_executable(&module.path));
        let first_word = profile
            .header
            .command
            .as_deref()
            .and_then(|command| command.split_whitespace().next());
        let executable = |module: &Module| Executable {
            name: base_name(&module.path).into(),
            build_id: module.build_id.clone(),
        };
        let mut metrics = profile.metrics.clone();
        metrics.swap(0, profile.default_metric);
        Self {
            format: profile.header.format.clone(),
            metrics,
            executables: modules.map(executable).collect(),
            command: first_word.map(|word| base_name(word).to_owned()),
            frames: Weights::of_frames(profile),
            own_code: Weights::of_own_code(profile),
        }
    }

    /// A file of which only the format is known.
    pub fn unread(format: String) -> Self {
        Self {
            format,
            ..Self::default()
        }
    }

    /// Why `other` should not be added to this one unasked, if there is a reason.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        if self.format != other.format {
            Some(Difference::Format)
        } else if other.metrics.is_empty() {
            None
        } else if !self.is_same_program(other) {
            Some(Difference::Program)
        } else if self
            .namesakes(other)
            .any(|(ours, theirs)| ours.is_other_build(theirs))
        {
            Some(Difference::Build)
        } else {
            self.metrics
                .first()
                .filter(|metric| !other.has(metric))
                .map(|_| Difference::Metric)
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
                format!(
                    "a profile of {}",
                    self.metrics.first().map_or("", |metric| &metric.name)
                )
            }
            Difference::Build => "a profile of another build".into(),
            Difference::Program => {
                match self
                    .executables
                    .first()
                    .map(|first| &first.name)
                    .or(self.command.as_ref())
                {
                    Some(name) => format!("a profile of {name}"),
                    None => "a profile of other functions".into(),
                }
            }
        }
    }

    fn has(&self, metric: &Metric) -> bool {
        self.metrics
            .iter()
            .any(|own| own.name == metric.name || (own.is_cpu_time() && metric.is_cpu_time()))
    }

    /// Each of our executables that `other` has too, with that one.
    fn namesakes<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Executable, &'a Executable)> {
        let theirs = |ours: &Executable| {
            let namesakes = other.executables.iter().filter(|theirs| theirs.name == ours.name);
            namesakes.min_by_key(|theirs| ours.is_other_build(theirs))
        };
        self.executables
            .iter()
            .filter_map(move |ours| Some((ours, theirs(ours)?)))
    }

    /// Goes by the best evidence that both have.
    fn is_same_program(&self, other: &Self) -> bool {
        if !self.executables.is_empty() && !other.executables.is_empty() {
            return self.namesakes(other).next().is_some();
        }
        if let (Some(ours), Some(theirs)) = (&self.command, &other.command) {
            return ours == theirs;
        }
        let is_telling =
            |program: &Self| program.frames.0.len() >= FEW_FUNCTIONS && !program.own_code.0.is_empty();
        let goes_by_cost = is_telling(self) && is_telling(other);
        [(self, other), (other, self)].into_iter().all(|(ours, theirs)| {
            let weights = if goes_by_cost {
                &ours.own_code
            } else {
                &ours.frames
            };
            weights.share(|name| theirs.frames.has(name) || theirs.own_code.has(name)) >= LEAST_SHARED
        })
    }
}

/// Libraries, the kernel and generated code are common to many programs.
fn is_executable(path: &str) -> bool {
    let name = base_name(path);
    let is_library = [".so", ".ko", ".map", ".dylib", ".dll"]
        .iter()
        .any(|ending| name.contains(ending));
    let is_of_kernel = name.starts_with('[') || path.starts_with("bpf_");
    !(is_library || is_of_kernel || path.starts_with("//") || matches!(name, "" | "???"))
}

impl Weights {
    fn of_frames(profile: &Profile) -> Self {
        let mut nodes = profile.functions.map(|_| 0);
        for node in profile.stacks.values() {
            nodes[profile.frames[node.item].function] += 1;
        }
        Self::heaviest(profile, &nodes, |_| true)
    }

    fn of_own_code(profile: &Profile) -> Self {
        let mut costs = profile.functions.map(|_| 0u64);
        for (sample, cost) in profile.costs.of(profile.default_metric).iter() {
            let sum = &mut costs[profile.frames[profile.leaf(sample)].function];
            *sum = sum.saturating_add(cost.unsigned_abs());
        }
        Self::heaviest(profile, &costs, |id| {
            let function = profile.functions[id];
            let name = &profile.strings[function.name];
            // V8 has frames such as `(idle)` and `(garbage collector)`.
            let is_no_code = name.starts_with('(') && !name.contains(':');
            !is_no_code && !is_system_code(name, &profile.strings[function.file], profile.module_path(id))
        })
    }

    fn heaviest(
        profile: &Profile,
        weights: &Column<FunctionId, u64>,
        is_wanted: impl Fn(FunctionId) -> bool,
    ) -> Self {
        let mut functions: Vec<_> = weights.ids().filter(|&function| weights[function] > 0).collect();
        if functions.len() > FUNCTIONS_KEPT {
            functions.select_nth_unstable_by_key(FUNCTIONS_KEPT, |&function| {
                (Reverse(weights[function]), function)
            });
            functions.truncate(FUNCTIONS_KEPT);
        }
        let hash = |function| xxh3_64(profile.strings.bytes(profile.functions[function].name));
        let wanted = functions.into_iter().filter(|&function| is_wanted(function));
        let mut names: Vec<_> = wanted
            .map(|function| (hash(function), weights[function]))
            .collect();
        names.sort_unstable();
        Self(names)
    }

    fn has(&self, name: u64) -> bool {
        self.0.binary_search_by_key(&name, |&(name, _)| name).is_ok()
    }

    /// The part of the weight that lies in the names which `is_shared` accepts.
    fn share(&self, is_shared: impl Fn(u64) -> bool) -> f64 {
        let all: f64 = self.0.iter().map(|&(_, weight)| weight as f64).sum();
        let shared: f64 = self
            .0
            .iter()
            .filter(|&&(name, _)| is_shared(name))
            .map(|&(_, weight)| weight as f64)
            .sum();
        if all == 0.0 { 1.0 } else { shared / all }
    }
}
