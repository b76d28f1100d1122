//! Which colour each frame gets, and the legend that says what the colours mean.

use hashbrown::HashMap;

use super::palette::{Fill, Swatch, Tone};
use crate::analysis::keys::RowKey;
use crate::analysis::options::Target;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::pairing::packages::{PackageId, Packages};
use crate::analysis::stacks::call_tree::TreeNode;
use crate::base::escape::shown;
use crate::base::names::Owner;
use crate::base::wire::{answers, requests};
use crate::profile::Column;
use crate::view::context::ViewContext;
use crate::view::labels::package_text;
use crate::view::units::rough_percent;

const MOST_ENTRIES: usize = 24;
/// Own code has the colours that catch the eye, so its area counts so many times for a place in the legend.
const OWN_EMPHASIS: f64 = 3.0;

/// The parts of the total at which a function's self cost reaches the next colour.
const HEAT_STEPS: [f64; 5] = [0.005, 0.02, 0.05, 0.1, 0.2];
const HEAT_TEXTS: [&str; 6] = ["under 0.5%", "0.5%", "2%", "5%", "10%", "20% or more"];

requests! {
    /// What the colour of a frame tells. In a comparison it tells the change, whatever is chosen.
    #[derive(Copy, Default)]
    pub enum ColourBy {
        /// The package, crate, namespace, folder or file, and whose code that is.
        #[default]
        Package,
        /// The binary, and whose that is.
        Binary,
        /// The self cost of the function, on all its call paths together.
        Cost,
    }
}

answers! {
    /// What one colour means.
    pub struct LegendEntry {
        /// The colour.
        pub fill: Fill,
        /// A short name of the package or the binary, or the least self cost.
        pub text: String,
        /// The package or the binary, if the colour stands for one.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub package: Option<LegendPackage>,
    }

    /// A package or a binary of the legend.
    pub struct LegendPackage {
        /// Its whole name or path.
        pub name: String,
        /// Whose code it seems to be.
        pub owner: Owner,
        /// The self cost of its functions, as a part of the unfiltered total: `23%`.
        pub own_share: String,
        /// What stands for it in a filter.
        pub target: Target,
    }
}

enum Scheme<'a> {
    Packages {
        packages: &'a Packages<PairedId>,
        /// The sum of the widths of each package's frames so far.
        areas: Column<PackageId, f64>,
    },
    Heat,
    Neutral,
}

/// Colours the frames of one answer.
pub struct Painter<'a> {
    context: &'a ViewContext<'a>,
    colour_by: ColourBy,
    scheme: Scheme<'a>,
    fills: Vec<Fill>,
    index_of: HashMap<Tone, u16>,
}

impl<'a> Painter<'a> {
    pub fn new(context: &'a ViewContext<'a>, colour_by: ColourBy) -> Self {
        let of = |packages: &'a Packages<PairedId>| Scheme::Packages {
            packages,
            areas: packages.list.map(|_| 0.0),
        };
        let scheme = match colour_by {
            _ if context.analysis.sides().is_comparison() => Scheme::Neutral,
            ColourBy::Package => of(context.functions().packages()),
            ColourBy::Binary => of(context.functions().binaries()),
            ColourBy::Cost => Scheme::Heat,
        };
        Self {
            context,
            colour_by,
            scheme,
            fills: Vec::new(),
            index_of: HashMap::new(),
        }
    }

    /// The index of the colour for a frame of `node` that is so wide.
    pub fn paint(&mut self, node: &TreeNode, width: f64) -> u16 {
        let swatch = match &mut self.scheme {
            Scheme::Packages { packages, areas } => {
                areas[packages.of[node.function]] += width;
                let package = packages.package(node.function);
                Swatch::Package(package.owner, package.rank)
            }
            Scheme::Heat => {
                let share = share_of_total(self.context, self.context.analysis.own_sums()[node.function]);
                Swatch::Heat(HEAT_STEPS.partition_point(|&step| step <= share.abs()))
            }
            Scheme::Neutral => Swatch::Neutral,
        };
        let hash = self.context.functions().paired[node.function].hash;
        self.index(Tone::of_frame(swatch, hash, node.inlined))
    }

    /// The index of a colour that says nothing, for a row that stands for several functions.
    pub fn neutral(&mut self) -> u16 {
        self.index(Tone::plain(Swatch::Neutral))
    }

    /// The colours that the indexes stand for, and the legend.
    pub fn finish(self) -> (Vec<Fill>, Vec<LegendEntry>) {
        let step = |(step, text): (usize, &str)| LegendEntry {
            fill: Tone::plain(Swatch::Heat(step)).fill(),
            text: text.into(),
            package: None,
        };
        let legend = match &self.scheme {
            Scheme::Packages { packages, areas } => self.legend_of(packages, areas),
            Scheme::Heat => HEAT_TEXTS.into_iter().enumerate().map(step).collect(),
            Scheme::Neutral => Vec::new(),
        };
        (self.fills, legend)
    }

    fn index(&mut self, tone: Tone) -> u16 {
        *self.index_of.entry(tone).or_insert_with(|| {
            self.fills.push(tone.fill());
            self.fills.len() as u16 - 1
        })
    }

    /// The packages that are drawn. First comes that of the first selection, and then those that fill most of
    /// the picture or have most self cost.
    fn legend_of(&self, packages: &Packages<PairedId>, areas: &Column<PackageId, f64>) -> Vec<LegendEntry> {
        let costs = packages.sums(self.context.analysis.own_sums());
        let share = |id| share_of_total(self.context, costs[id]);
        let whole_area: f64 = areas.values().iter().sum();
        let hottest = self.context.analysis.hottest().ok().flatten();
        let weight = |id: PackageId| {
            let is_of_hottest = hottest.is_some_and(|it| packages.of[it.function] == id);
            let emphasis = if packages.list[id].owner == Owner::Own {
                OWN_EMPHASIS
            } else {
                1.0
            };
            f64::from(is_of_hottest) + emphasis * areas[id] / whole_area + share(id).abs()
        };
        let mut drawn: Vec<_> = areas.ids().filter(|&id| areas[id] > 0.0).collect();
        drawn.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        let entry = |id: PackageId| {
            let package = &packages.list[id];
            let (text, target) = match (self.colour_by, &*package.name) {
                (ColourBy::Binary, "") => ("(no binary)".into(), Target::Row(RowKey::Binary(String::new()))),
                (ColourBy::Binary, name) => (shown(name), Target::Row(RowKey::Binary(name.into()))),
                _ => (package_text(packages.label(id)), Target::Package(package.key())),
            };
            LegendEntry {
                fill: Tone::plain(Swatch::Package(package.owner, package.rank)).fill(),
                text,
                package: Some(LegendPackage {
                    name: shown(&package.name),
                    owner: package.owner,
                    own_share: rough_percent(share(id), false),
                    target,
                }),
            }
        };
        drawn.into_iter().take(MOST_ENTRIES).map(entry).collect()
    }
}

/// `sum` is over the runs of the side that is shown.
fn share_of_total(context: &ViewContext, sum: i64) -> f64 {
    let sides = context.analysis.sides();
    sides.share(&sides.shown_cost(sum), sides.shown())
}
