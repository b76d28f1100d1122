//! Self and total costs by key, over all layers of a measurement.

use crate::analysis::costs::tally::Tally;
use crate::analysis::stacks::measurement::{Layer, Measurement};
use crate::analysis::stacks::node_costs::Visit;
use crate::base::problem::Result;
use crate::profile::Id;

/// The self and the total cost of every key.
pub struct Tallies<K> {
    pub own: Tally<K>,
    pub total: Tally<K>,
}

impl<K: Id> Tallies<K> {
    /// Has `add_layer` add each layer in turn.
    pub fn of(
        measurement: &Measurement,
        mut add_layer: impl FnMut(&Layer, &mut Self) -> Result<()>,
    ) -> Result<Self> {
        let mut tallies = Self {
            own: Tally::new(&measurement.sides),
            total: Tally::new(&measurement.sides),
        };
        for layer in measurement.layers_and_variances() {
            tallies.own.start_run(layer.weight);
            tallies.total.start_run(layer.weight);
            add_layer(layer, &mut tallies)?;
            tallies.own.end_run()?;
            tallies.total.end_run()?;
        }
        Ok(tallies)
    }

    #[inline]
    pub fn add(&mut self, key: K, Visit { own, total }: Visit) {
        self.own.add(key, own);
        self.total.add(key, total);
    }
}
