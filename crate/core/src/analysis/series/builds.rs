//! The builds of a series with their functions paired, and some of them in the order that is to be looked at.

use std::ops::Range;
use std::rc::Rc;

use super::build_costs::{BuildCosts, CostTable, RunTotal, Stage};
use super::catalogue::Catalogue;
use crate::analysis::costs::cost::Cost;
use crate::analysis::costs::sides::Sides;
use crate::analysis::options::{PairingOptions, Scale};
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::base::need::Need;
use crate::base::problem::{Problem, Result};
use crate::profile::{Column, FunctionId, Id, Metric, counterpart_among};
use crate::workspace::{PerSide, Side};

/// The builds that have been read, in that order.
pub struct Builds {
    catalogue: Catalogue,
    all: Vec<Rc<Build>>,
    /// For each build, what its own functions are in the catalogue.
    listed: Vec<Column<FunctionId, FunctionId>>,
}

/// One build of a series.
pub struct Build {
    pub name: String,
    pub costs: CostTable,
    /// What is wrong with its recordings, each in words that are safe to show, and what would mend it.
    pub warnings: Vec<(String, Option<Need>)>,
}

impl Builds {
    pub fn new(options: &PairingOptions) -> Self {
        Self {
            catalogue: Catalogue::new(options),
            all: Vec::new(),
            listed: Vec::new(),
        }
    }

    /// Fails if the build measures something else than those before it.
    pub fn add(
        &mut self,
        name: String,
        build: BuildCosts,
        warnings: Vec<(String, Option<Need>)>,
    ) -> Result<()> {
        let BuildCosts { functions, costs } = build;
        if let Some(first) = self.all.first()
            && counterpart_among(&first.costs.metric, std::slice::from_ref(&costs.metric)).is_none()
        {
            let [own, theirs] = [&costs, &first.costs].map(|it| &it.metric.name);
            let problem = Problem::new(format!("it measures {own}, and {} measures {theirs}", first.name));
            return Err(problem
                .remedy("Record all builds in the same way.")
                .in_file(&name));
        }
        let joined = self.catalogue.join(functions)?;
        for listed in self.listed.iter_mut().flat_map(Column::values_mut) {
            *listed = joined.earlier[*listed];
        }
        self.all.push(Rc::new(Build {
            name,
            costs,
            warnings,
        }));
        self.listed.push(joined.added);
        Ok(())
    }

    /// The builds with the names in `order`, or all if that is absent.
    pub fn line_up(&self, order: Option<&[String]>) -> Result<Lineup> {
        let all = || self.all.iter().zip(&self.listed);
        let named = |name: &String| all().find(|(build, _)| build.name == *name);
        let chosen: Vec<_> = match order {
            Some(names) => names.iter().filter_map(named).collect(),
            None => all().collect(),
        };
        let [(first, _), _, ..] = chosen[..] else {
            let problem = Problem::new("a series takes at least two builds");
            return Err(
                problem.remedy("Give a folder, an archive or a file for each build, the oldest first.")
            );
        };
        let metric =
            (first.costs.metric).fine_enough_for(chosen.iter().map(|(build, _)| &build.costs.metric));
        let functions = self.catalogue.index()?;
        let mut bound = 0i128;
        let mut builds = Vec::new();
        for (build, listed) in chosen {
            let factor = build.costs.metric.factor_to(&metric).unwrap_or(i64::MAX);
            bound = bound.saturating_add(build.costs.bound().saturating_mul(factor.into()));
            let paired = |(own, &listed): (FunctionId, _)| (functions.of_run[0][listed], own);
            let mut rows: Vec<_> = listed.iter().map(paired).collect();
            rows.sort_unstable_by_key(|(function, _)| function.index());
            builds.push(LinedUp {
                build: build.clone(),
                factor,
                rows,
            });
        }
        if bound > i64::MAX.into() {
            return Err(Problem::overflow());
        }
        Ok(Lineup {
            metric,
            functions,
            builds,
        })
    }
}

/// At least two builds, in one metric. No sum of their costs overflows.
pub struct Lineup {
    pub metric: Metric,
    pub functions: FunctionIndex,
    pub builds: Vec<LinedUp>,
}

/// One build of a [`Lineup`].
pub struct LinedUp {
    pub build: Rc<Build>,
    /// What brings its costs to the unit of the series.
    factor: i64,
    /// Each of its functions as the series and as the build know it, sorted by the first.
    rows: Vec<(PairedId, FunctionId)>,
}

/// What a curve is the cost of.
#[derive(Clone, Copy, PartialEq)]
pub enum Followed {
    /// All that the filters leave.
    Total,
    /// The self cost of a function.
    Function(PairedId),
}

impl LinedUp {
    pub fn runs(&self) -> &[RunTotal] {
        &self.build.costs.runs
    }

    /// The cost in each run. The total is always that after the filters.
    fn costs(&self, followed: Followed, stage: Stage) -> Vec<i64> {
        let Followed::Function(function) = followed else {
            return self.runs().iter().map(|run| run.total * self.factor).collect();
        };
        let mut sums = vec![0; self.runs().len()];
        for own in self.own_functions(function) {
            for (sum, cost) in sums.iter_mut().zip(self.build.costs.of(own, stage)) {
                *sum += cost * self.factor;
            }
        }
        sums
    }

    /// The sum of all its runs before any filter.
    pub fn whole(&self) -> i64 {
        self.runs().iter().map(|run| run.whole * self.factor).sum()
    }

    /// What one sample weighs on average, or 0 unless the runs are known to be sampled.
    pub fn sample_cost(&self) -> f64 {
        self.build.costs.sample_cost * self.factor as f64
    }

    /// The sampling variance of the sum of its runs, if samples weigh differently.
    pub fn variance(&self, followed: Followed) -> Option<f64> {
        let table = &self.build.costs;
        let variance = match followed {
            Followed::Total => table.total_variance(),
            Followed::Function(function) => (self.own_functions(function))
                .filter_map(|own| table.variance_of(own))
                .reduce(|one, other| one + other),
        };
        Some(variance? * (self.factor as f64).powi(2))
    }

    fn own_functions(&self, function: PairedId) -> impl Iterator<Item = FunctionId> {
        let start = self.rows.partition_point(|(it, _)| it.index() < function.index());
        let same = self.rows[start..]
            .iter()
            .take_while(move |(it, _)| *it == function);
        same.map(|&(_, own)| own)
    }
}

impl Lineup {
    /// Whether every event was counted, in every build.
    pub fn is_exact(&self) -> bool {
        self.builds.iter().all(|it| it.build.costs.is_exact)
    }

    /// Whether every build is known to be sampled.
    pub fn is_sampled(&self) -> bool {
        self.builds.iter().all(|it| it.sample_cost() > 0.0)
    }

    pub fn run_count(&self) -> usize {
        self.builds.iter().map(|build| build.runs().len()).sum()
    }

    /// The cost of `followed` in each run of each build.
    pub fn run_values(&self, followed: Followed, stage: Stage) -> Vec<Vec<f64>> {
        let of_build = |build: &LinedUp| {
            build
                .costs(followed, stage)
                .into_iter()
                .map(|it| it as f64)
                .collect()
        };
        self.builds.iter().map(of_build).collect()
    }

    /// The mean size of each function's self cost in a run.
    pub fn sizes(&self, stage: Stage) -> Column<PairedId, f64> {
        let mut sizes = self.functions.paired.map(|_| 0.0);
        let runs = self.run_count() as f64;
        for LinedUp { build, factor, rows } in &self.builds {
            for &(function, own) in rows {
                let sum: i64 = build.costs.of(own, stage).iter().map(|cost| cost.abs()).sum();
                sizes[function] += (sum * factor) as f64 / runs;
            }
        }
        sizes
    }

    /// The runs of two ranges of builds as the sides of a comparison, with the cost of `followed` on them.
    pub fn compared(&self, followed: Followed, ranges: &PerSide<Range<usize>>) -> (Sides, Cost) {
        let of = |side: Side| self.builds[ranges[side].clone()].iter();
        let sides = Sides {
            runs: PerSide::from_fn(|side| of(side).map(|build| build.runs().len()).sum()),
            totals: PerSide::from_fn(|side| of(side).map(LinedUp::whole).sum()),
            scale: Scale::PerRun,
            lengths: None,
        };
        let sum = |side| of(side).flat_map(|it| it.costs(followed, Stage::Filtered)).sum();
        let cost = Cost {
            sums: PerSide::from_fn(sum),
            ..Cost::default()
        };
        (sides, cost)
    }
}
