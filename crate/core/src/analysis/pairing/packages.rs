//! The functions of all runs, by package or by binary.
//!
//! A function's own name and paths say most. The rest takes all functions: which library is in truth the
//! program, and whether the program's packages are too few to tell its parts apart.

use std::cmp::Reverse;

use hashbrown::HashMap;

use crate::base::names::{Owner, Package, Place};
use crate::base::path::{SEPARATORS, base_name, folder};
use crate::profile::{Column, FunctionId, Id, StackId, id};
use crate::workspace::Run;

id!(
    /// A row of [`Packages::list`].
    PackageId
);

/// A package with more than this part of the program's own area is divided into its files.
const DOMINANT: f64 = 0.7;
/// The area of a frame that is as wide as the whole graph.
const AREA_OF_A_LEVEL: f64 = 1e6;

/// What is known of one function.
pub struct Described<'a> {
    pub name: &'a str,
    pub file: &'a str,
    /// The base name that its binary pairs by.
    pub binary: &'a str,
    pub binary_path: &'a str,
    pub unresolved: bool,
}

/// One package of the runs.
pub struct ListedPackage {
    pub owner: Owner,
    /// Its import path, crate, namespace, folder, file or binary. It is empty where none is known.
    pub name: String,
    /// Its place among those of its owner, from 0 for the one that fills most of a flame graph. No filter changes that.
    pub rank: usize,
}

/// A division of the functions `F`.
pub struct Packages<F> {
    pub list: Column<PackageId, ListedPackage>,
    pub of: Column<F, PackageId>,
    /// The same before a package was divided into its files, if one was.
    undivided: Option<Box<Self>>,
}

/// The functions `F`, and the stacks that they are on.
pub struct Program<'a, F> {
    pub functions: Column<F, Described<'a>>,
    pub runs: &'a [Run],
    pub of_run: &'a [Column<FunctionId, F>],
}

impl<'a, F: Id> Program<'a, F> {
    /// The functions by package, crate, namespace, folder or file.
    pub fn by_package(&self) -> Packages<F> {
        let (places, place_of) = self.places();
        let place = |function: F| &places[place_of[function]];
        let has_javascript = places.iter().any(Place::is_javascript);
        let package = |(id, function): (F, &Described<'a>)| {
            if function.unresolved {
                return place(id).unnamed_package();
            }
            let package = place(id).package(function.name);
            // V8 gives a file to every function but those that it brings or generates itself.
            let is_built_in = has_javascript && function.file.is_empty() && function.binary.is_empty();
            match package.owner {
                Owner::Own if is_built_in => Package::new(Owner::System, "V8"),
                _ => package,
            }
        };
        let mut packages: Column<F, Package> = self.functions.iter().map(package).collect();
        if let Some(program) = self.installed_program(&packages) {
            for (id, function) in self.functions.iter() {
                if packages[id] == program {
                    packages[id] = place(id).own_package(function.name);
                }
            }
        }
        let areas = self.areas();
        let whole = Packages::new(&packages, &areas);
        let Some(dominant) = whole.dominant(&areas) else {
            return whole;
        };
        for (id, function) in self.functions.iter() {
            if whole.of[id] == dominant && !function.file.is_empty() {
                packages[id].name = function.file;
            }
        }
        Packages {
            undivided: Some(Box::new(whole)),
            ..Packages::new(&packages, &areas)
        }
    }

    /// The functions by binary.
    pub fn by_binary(&self) -> Packages<F> {
        let (places, place_of) = self.places();
        let binary = |(id, function): (F, &Described<'a>)| {
            let owner = match function.binary {
                "" if function.unresolved => Owner::Unnamed,
                _ => places[place_of[id]].owner_of_binary(),
            };
            Package::new(owner, function.binary)
        };
        Packages::new(&self.functions.iter().map(binary).collect(), &self.areas())
    }

    /// The distinct places, and the index of each function's.
    fn places(&self) -> (Vec<Place<'a>>, Column<F, usize>) {
        let mut places = Vec::new();
        let mut known = HashMap::new();
        let index = |function: &Described<'a>| {
            *known
                .entry((function.file, function.binary_path))
                .or_insert_with(|| {
                    places.push(Place::new(function.file, function.binary_path));
                    places.len() - 1
                })
        };
        let place_of = self.functions.values().iter().map(index).collect();
        (places, place_of)
    }

    /// For each function, about how much of an unfiltered flame graph its frames fill.
    fn areas(&self) -> Column<F, u64> {
        let mut areas = self.functions.map(|_| 0f64);
        for (Run { profile, .. }, paired) in self.runs.iter().zip(self.of_run) {
            let mut totals = Column::<StackId, f32>::filled(0.0, profile.stacks.len());
            let mut whole = 0f64;
            for (sample, &cost) in profile.costs.of(profile.default_metric).iter() {
                totals[profile.samples[sample].stack] += (cost as f32).abs();
                whole += (cost as f64).abs();
            }
            for (stack, node) in profile.stacks.iter().rev() {
                let total = totals[stack];
                if let Some(parent) = node.parent {
                    totals[parent] += total;
                }
                areas[paired[profile.frames[node.item].function]] += f64::from(total) / whole.max(1.0);
            }
        }
        areas.map(|area| (area * AREA_OF_A_LEVEL) as u64)
    }

    /// A program that pip, npm, Cargo or Go installed lies among its libraries, and leaves no source file that
    /// looks like its own. It is then the crate that has its binary's name, or else the library that most stacks
    /// enter first.
    fn installed_program(&self, packages: &Column<F, Package<'a>>) -> Option<Package<'a>> {
        let is_source_of =
            |owner, id: F| packages[id].owner == owner && base_name(self.functions[id].file).contains('.');
        if self.functions.ids().any(|id| is_source_of(Owner::Own, id)) {
            return None;
        }
        let is_library: Column<F, bool> = self
            .functions
            .ids()
            .map(|id| is_source_of(Owner::Library, id))
            .collect();
        if !is_library.values().contains(&true) {
            return None;
        }
        let is_of_namesake = |function: &Described| {
            let first = function.name.split_once("::").map(|(first, _)| first);
            function.file.ends_with(".rs") && first == Some(&function.binary.replace('-', "_"))
        };
        if let Some(id) = self
            .functions
            .ids()
            .find(|&id| is_library[id] && is_of_namesake(&self.functions[id]))
        {
            return Some(packages[id]);
        }
        let mut entered = self.functions.map(|_| 0);
        for (Run { profile, .. }, paired) in self.runs.iter().zip(self.of_run) {
            let mut entries = Column::<StackId, Option<F>>::default();
            for node in profile.stacks.values() {
                let function = paired[profile.frames[node.item].function];
                let above = node.parent.and_then(|parent| entries[parent]);
                let entry = above.or(is_library[function].then_some(function));
                if let Some(entry) = entry {
                    entered[entry] += 1;
                }
                entries.push(entry);
            }
        }
        let by_entries = Packages::new(packages, &entered);
        let is_first = |package: &ListedPackage| package.owner == Owner::Library && package.rank == 0;
        let function = self
            .functions
            .ids()
            .find(|&id| is_first(by_entries.package(id)))?;
        Some(packages[function])
    }
}

impl<F: Id> Packages<F> {
    /// Lists the distinct `packages`, and ranks them by the `weights` of their functions.
    fn new(packages: &Column<F, Package>, weights: &Column<F, u64>) -> Self {
        let mut list = Column::default();
        let mut known = HashMap::new();
        let of = packages.map(|&package| {
            *known.entry(package).or_insert_with(|| {
                list.push(ListedPackage {
                    owner: package.owner,
                    name: package.name.into(),
                    rank: 0,
                })
            })
        });
        let mut packages = Self {
            list,
            of,
            undivided: None,
        };
        let sums = packages.sums(weights);
        let mut order: Vec<_> = packages.list.ids().collect();
        order.sort_by_key(|&id| (Reverse(sums[id]), &packages.list[id].name));
        let mut counts = HashMap::<Owner, usize>::new();
        for id in order {
            let count = counts.entry(packages.list[id].owner).or_default();
            packages.list[id].rank = *count;
            *count += 1;
        }
        packages
    }

    /// The package of `function`.
    pub fn package(&self, function: F) -> &ListedPackage {
        &self.list[self.of[function]]
    }

    /// For each function, whether it is of the package with `key`. More runs can change whether a package is
    /// divided into its files, and a key holds either way.
    pub fn members<'a>(&self, key: &str, file_of: impl Fn(F) -> &'a str) -> Column<F, bool> {
        if let Some((packages, package)) = self.find(key) {
            return packages.of.map(|&of| of == package);
        }
        let file = key.strip_prefix("own:").filter(|file| !file.is_empty());
        let is_member = |id| self.package(id).owner == Owner::Own && Some(file_of(id)) == file;
        self.of.ids().map(is_member).collect()
    }

    /// What a chip calls the package with `key`.
    pub fn label_of<'a>(&'a self, key: &'a str) -> &'a str {
        match self.find(key) {
            Some((packages, package)) => packages.label(package),
            None => short_label(key.split_once(':').map_or(key, |(_, name)| name)),
        }
    }

    fn find(&self, key: &str) -> Option<(&Self, PackageId)> {
        let mut divisions = [self].into_iter().chain(self.undivided.as_deref());
        divisions.find_map(|it| Some((it, it.list.ids().find(|&id| it.list[id].key() == key)?)))
    }

    /// For each package, the sum of the `values` of its functions.
    pub fn sums<T: Copy + Default + std::ops::AddAssign>(
        &self,
        values: &Column<F, T>,
    ) -> Column<PackageId, T> {
        let mut sums = self.list.map(|_| T::default());
        for (function, &value) in values.iter() {
            sums[self.of[function]] += value;
        }
        sums
    }

    /// What a legend or a chip calls `package`: the end of its name, with enough to tell it from the others.
    pub fn label(&self, package: PackageId) -> &str {
        let name = &self.list[package].name;
        let short = short_label(name);
        let is_shared = |other: &ListedPackage| other.name != *name && short_label(&other.name) == short;
        if self.list.values().iter().any(is_shared) {
            last_two(name)
        } else {
            short
        }
    }

    /// The package that holds most of the program's own area, if one does.
    fn dominant(&self, areas: &Column<F, u64>) -> Option<PackageId> {
        let sums = self.sums(areas);
        let own = || self.list.ids().filter(|&id| self.list[id].owner == Owner::Own);
        let all: u64 = own().map(|id| sums[id]).sum();
        own().find(|&id| sums[id] as f64 > DOMINANT * all as f64)
    }
}

impl ListedPackage {
    /// What stands for the package in a filter. Saved files hold it, so its words never change.
    pub fn key(&self) -> String {
        let owner = match self.owner {
            Owner::Own => "own",
            Owner::Unnamed => "unnamed",
            Owner::Library => "library",
            Owner::System => "system",
            Owner::Kernel => "kernel",
        };
        format!("{owner}:{}", self.name)
    }
}

/// A short name such as `net/http` stays whole. Of a long path the last part says enough, unless it is a version.
fn short_label(name: &str) -> &str {
    let last = base_name(name);
    let is_short = name.matches(SEPARATORS).count() < 2 && !name.starts_with(SEPARATORS);
    let is_version = last.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    if is_short || is_version {
        last_two(name)
    } else {
        last
    }
}

fn last_two(path: &str) -> &str {
    folder(path).rfind(SEPARATORS).map_or(path, |at| &path[at + 1..])
}
