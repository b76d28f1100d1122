//! Cuts a curve into stretches of one level each, with a step between them only where that is more than noise.

use std::ops::Range;

use super::curve::Curve;
use crate::analysis::costs::drift::MOST_UNEVEN;
use crate::analysis::costs::statistics::{Uncertainty, mean};

/// A step is proposed at this part of the evidence that it takes to keep it.
const PROPOSED: f64 = 0.7;
/// Another place for a step is as good as the best, unless that is twenty times as likely: 2 ln 20.
const AS_LIKELY: f64 = 6.0;
/// A busy machine slows code that waits for memory more than other code. So where its speed differs between the
/// sides of a step, costs scatter by this part of the difference even after that is taken out.
const UNEVEN: f64 = MOST_UNEVEN / 2.0;

/// What a step has to pass.
pub struct Test<'a> {
    /// The chance of a false alarm that this curve may take, wherever in it.
    pub alarm: f64,
    /// For each build, the logarithm of the machine's slowness, if that has been taken out of the costs.
    pub slowness: Option<&'a [f64]>,
}

impl Test<'_> {
    /// The p-value that a step must reach, since it was looked for between any two builds.
    pub fn allowed(&self, curve: &Curve) -> f64 {
        self.alarm / (curve.len() - 1) as f64
    }

    /// How much of the misfit a step must take away to be worth a test, in variances.
    pub fn price(&self, curve: &Curve) -> f64 {
        -2.0 * PROPOSED * self.allowed(curve).ln()
    }

    /// The p-value of a `difference` between the builds of two `levels`, whose variance is `times` that of `noise`.
    pub fn p_value(
        &self,
        curve: &Curve,
        levels: [Range<usize>; 2],
        (difference, times): (f64, f64),
        noise: Uncertainty,
    ) -> f64 {
        let uneven = self.slowness.map_or(0.0, |slowness| {
            let [before, after] = levels.map(|builds| mean(&slowness[builds]));
            (UNEVEN * (after - before)).powi(2) / curve.relative_variance
        });
        let variance = noise.variance * times + uneven;
        Uncertainty { variance, ..noise }.p_value(difference)
    }
}

/// The stretches of a curve, in order.
pub struct Stretches {
    /// The first build of each, and then the number of builds.
    edges: Vec<usize>,
}

impl Stretches {
    /// The stretches that begin at each of `steps`, after a first one.
    pub fn at(steps: impl IntoIterator<Item = usize>, builds: usize) -> Self {
        Self {
            edges: [0].into_iter().chain(steps).chain([builds]).collect(),
        }
    }

    /// The best cut of `curve`, less the steps that fail `test`. The weakest goes first, since that pools more runs
    /// for its neighbours.
    pub fn of(curve: &Curve, test: &Test) -> Self {
        let mut stretches = Self::cheapest(curve, test.price(curve) * curve.rough_variance());
        loop {
            let noise = stretches.noise(curve);
            let p_value = |step: usize| {
                let [before, after] = stretches.around(step);
                let difference = curve.difference(&before, &after);
                test.p_value(curve, [before, after], difference, noise)
            };
            let tested = stretches.steps().map(|step| (step, p_value(step)));
            match tested.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((step, p_value)) if p_value > test.allowed(curve) => stretches.remove(curve, step),
                _ => return stretches,
            }
        }
    }

    /// The cut with the least misfit, where each step has a `price`.
    fn cheapest(curve: &Curve, price: f64) -> Self {
        let builds = curve.len();
        if curve.misfit(0..builds) <= price {
            return Self::at([], builds);
        }
        // For each number of builds from the start: the least cost of a cut, and where its last stretch begins.
        let mut best = vec![(0.0, 0)];
        for end in 1..=builds {
            let cuts = (0..end).map(|start| (best[start].0 + curve.misfit(start..end) + price, start));
            best.extend(cuts.min_by(|a: &(f64, _), b| a.0.total_cmp(&b.0)));
        }
        let backwards = std::iter::successors(Some(builds), |&end| (end > 0).then(|| best[end].1));
        let mut edges: Vec<_> = backwards.collect();
        edges.reverse();
        Self { edges }
    }

    /// Joins the stretches around `step`, and puts the steps beside them where they now fit best.
    fn remove(&mut self, curve: &Curve, step: usize) {
        self.edges.remove(step);
        for beside in [step - 1, step]
            .into_iter()
            .filter(|it| self.steps().contains(it))
            .collect::<Vec<_>>()
        {
            let best = self.places(curve, beside).min_by(|a, b| a.1.total_cmp(&b.1));
            self.edges[beside] = best.map_or(self.edges[beside], |(build, _)| build);
        }
    }

    /// Each build that `step` could be at, with the misfit that it leaves there.
    fn places(&self, curve: &Curve, step: usize) -> impl Iterator<Item = (usize, f64)> {
        let (start, end) = (self.edges[step - 1], self.edges[step + 1]);
        (start + 1..end).map(move |build| (build, curve.misfit(start..build) + curve.misfit(build..end)))
    }

    /// The builds that `step` may well be at.
    pub fn likely_builds(&self, curve: &Curve, step: usize) -> Range<usize> {
        let [before, after] = self.around(step);
        let chosen = after.start;
        let most = curve.misfit(before) + curve.misfit(after) + AS_LIKELY * self.noise(curve).variance;
        let likely = self.places(curve, step).filter(|&(_, misfit)| misfit < most);
        likely.fold(chosen..chosen + 1, |all, (build, _)| {
            all.start.min(build)..all.end.max(build + 1)
        })
    }

    /// The numbers of the steps, which count from 1.
    pub fn steps(&self) -> Range<usize> {
        1..self.edges.len() - 1
    }

    /// The stretches before and after `step`.
    pub fn around(&self, step: usize) -> [Range<usize>; 2] {
        [step - 1, step].map(|stretch| self.edges[stretch]..self.edges[stretch + 1])
    }

    /// The sum of squares that is left in the stretches on both sides of `steps`.
    pub fn misfit_around(&self, curve: &Curve, steps: Range<usize>) -> f64 {
        let edges = self.edges[steps.start - 1..=steps.end].windows(2);
        edges.map(|ends| curve.misfit(ends[0]..ends[1])).sum()
    }

    /// The variance of a build's value around these levels.
    pub fn noise(&self, curve: &Curve) -> Uncertainty {
        curve.noise(self.misfit_around(curve, self.steps()), self.edges.len() - 1)
    }
}
