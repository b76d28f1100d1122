//! Tells slow creep from steps. Creep is a ramp: a level, an even slope over several builds, and a level.

use std::ops::Range;

use super::curve::Curve;

/// A cost must move in at least this many builds to creep.
pub const SHORTEST_CREEP: usize = 4;

/// A ramp through some builds of a curve.
pub struct Ramp {
    /// The builds in which the cost moves. The last of them has the new level.
    pub moving: Range<usize>,
    /// The sum of squares that it leaves.
    pub misfit: f64,
    /// The level after it less that before, and the variance of that in those of a build.
    pub rise: (f64, f64),
}

impl Ramp {
    /// The ramp that rises through all of `builds`, if they are enough.
    pub fn through(curve: &Curve, builds: Range<usize>) -> Option<Self> {
        (builds.len() > SHORTEST_CREEP).then(|| Self::fitted(curve, &builds, builds.start + 1..builds.end))
    }

    /// The ramp that fits `builds` best. Its ends are moved in turn.
    pub fn best_in(curve: &Curve, builds: Range<usize>) -> Option<Self> {
        let mut best = Self::through(curve, builds.clone())?;
        for moves_start in [true, false, true, false] {
            let Range { start, end } = best.moving;
            let choices: Vec<_> = match moves_start {
                true => (builds.start + 1..=end - SHORTEST_CREEP)
                    .map(|it| it..end)
                    .collect(),
                false => (start + SHORTEST_CREEP..=builds.end)
                    .map(|it| start..it)
                    .collect(),
            };
            let ramps = choices
                .into_iter()
                .map(|moving| Self::fitted(curve, &builds, moving));
            best = ramps.min_by(|a, b| a.misfit.total_cmp(&b.misfit))?;
        }
        Some(best)
    }

    /// Weighted least squares, on how far along the ramp each build lies.
    fn fitted(curve: &Curve, builds: &Range<usize>, moving: Range<usize>) -> Self {
        let along =
            |build: usize| ((build + 1).saturating_sub(moving.start) as f64 / moving.len() as f64).min(1.0);
        let [mut weights, mut parts, mut values, mut squares, mut products] = [0.0; 5];
        for (build, (weight, value)) in builds.clone().zip(curve.each(builds.clone())) {
            let part = along(build);
            weights += weight;
            parts += weight * part;
            values += weight * value;
            squares += weight * part * part;
            products += weight * part * value;
        }
        let spread = squares - parts * parts / weights;
        let rise = (products - parts * values / weights) / spread;
        Self {
            misfit: (curve.misfit(builds.clone()) - rise * rise * spread).max(0.0),
            rise: (rise, 1.0 / spread),
            moving,
        }
    }
}
