//! The colours of frames in both themes. The page and the SVG take them from here, so they agree.
//!
//! Owners differ along the axis from yellow to blue and in lightness, which the common kinds of colour
//! blindness leave intact: own code is warm, libraries are blue, the system is grey and the kernel violet.

use crate::base::names::Owner;
use crate::base::wire::answers;

answers! {
    /// The colour of a frame, as `#rrggbb`. It is in sRGB, since few programs that show SVG know another space.
    pub struct Fill {
        /// The colour in the light theme. It takes dark text.
        pub light: String,
        /// The colour in the dark theme.
        pub dark: String,
        /// Whether the colour of the dark theme takes dark text too.
        pub is_bright: bool,
    }
}

/// A colour in OKLCH: lightness, chroma, and hue in degrees.
type Colour = (f64, f64, f64);

/// One colour of the palette, in the light theme and in the dark one.
type Pair = [Colour; 2];

const OWN: [Pair; 6] = [
    [(0.84, 0.125, 72.0), (0.78, 0.125, 70.0)],
    [(0.79, 0.115, 35.0), (0.72, 0.125, 36.0)],
    [(0.92, 0.125, 98.0), (0.86, 0.12, 96.0)],
    [(0.88, 0.07, 48.0), (0.83, 0.075, 48.0)],
    [(0.78, 0.145, 56.0), (0.71, 0.145, 55.0)],
    [(0.93, 0.07, 80.0), (0.89, 0.07, 82.0)],
];
const LIBRARY: [Pair; 4] = [
    [(0.84, 0.06, 245.0), (0.44, 0.07, 248.0)],
    [(0.87, 0.055, 210.0), (0.46, 0.06, 212.0)],
    [(0.88, 0.05, 272.0), (0.39, 0.075, 268.0)],
    [(0.80, 0.06, 225.0), (0.38, 0.06, 228.0)],
];
const SYSTEM: [Pair; 3] = [
    [(0.905, 0.01, 255.0), (0.335, 0.014, 260.0)],
    [(0.87, 0.018, 170.0), (0.385, 0.02, 175.0)],
    [(0.85, 0.012, 270.0), (0.41, 0.012, 270.0)],
];
const KERNEL: [Pair; 1] = [[(0.76, 0.10, 308.0), (0.46, 0.125, 310.0)]];
const UNNAMED: [Pair; 1] = [[(0.86, 0.02, 80.0), (0.42, 0.022, 75.0)]];
const NEUTRAL: Pair = [(0.89, 0.008, 265.0), (0.35, 0.018, 265.0)];

/// From no self cost to most. Lightness alone gives their order.
const HEAT: [Pair; 6] = [
    [(0.93, 0.006, 265.0), (0.30, 0.014, 265.0)],
    [(0.93, 0.06, 98.0), (0.39, 0.05, 20.0)],
    [(0.89, 0.11, 90.0), (0.47, 0.11, 28.0)],
    [(0.84, 0.135, 72.0), (0.70, 0.15, 42.0)],
    [(0.79, 0.135, 52.0), (0.79, 0.145, 68.0)],
    [(0.74, 0.155, 30.0), (0.89, 0.14, 96.0)],
];

/// In the dark theme, a fill that is lighter than this takes dark text.
const BRIGHT: f64 = 0.6;
const SHADES: usize = 5;

/// An entry of the palette.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Swatch {
    /// That of a package, by its owner and its rank among that owner's. Far ranks share the colours of near ones.
    Package(Owner, usize),
    /// That of a step of self cost, from 0 for next to none.
    Heat(usize),
    /// The grey of a comparison, in which colour is for change.
    Neutral,
}

/// A swatch, as one frame has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tone {
    swatch: Swatch,
    shade: usize,
    inlined: bool,
}

impl Tone {
    /// The swatch as a legend shows it.
    pub fn plain(swatch: Swatch) -> Self {
        Self {
            swatch,
            shade: SHADES / 2,
            inlined: false,
        }
    }

    /// The swatch for a function. A slight shade, fixed by its `hash`, tells neighbours in one package apart.
    pub fn of_frame(swatch: Swatch, hash: u64, inlined: bool) -> Self {
        let plain = Self::plain(swatch);
        match swatch {
            Swatch::Package(owner, rank) => Self {
                swatch: Swatch::Package(owner, rank % pairs_of(owner).len()),
                shade: (hash % SHADES as u64) as usize,
                inlined,
            },
            Swatch::Neutral => Self { inlined, ..plain },
            // Paler would read as cheaper.
            Swatch::Heat(_) => plain,
        }
    }

    pub fn fill(self) -> Fill {
        let pair = match self.swatch {
            Swatch::Package(owner, rank) => pairs_of(owner)[rank % pairs_of(owner).len()],
            Swatch::Heat(step) => HEAT[step],
            Swatch::Neutral => NEUTRAL,
        };
        let lean = self.shade as f64 - (SHADES / 2) as f64;
        let (lift, strength) = if self.inlined { (0.025, 0.78) } else { (0.0, 1.0) };
        let [light, dark] = pair.map(|(lightness, chroma, hue)| {
            srgb((
                lightness + lift + lean * 0.006,
                chroma * strength,
                hue + lean * 1.5,
            ))
        });
        let [_, (dark_lightness, ..)] = pair;
        Fill {
            light,
            dark,
            is_bright: dark_lightness > BRIGHT,
        }
    }
}

fn pairs_of(owner: Owner) -> &'static [Pair] {
    match owner {
        Owner::Own => &OWN,
        Owner::Unnamed => &UNNAMED,
        Owner::Library => &LIBRARY,
        Owner::System => &SYSTEM,
        Owner::Kernel => &KERNEL,
    }
}

/// The conversion of CSS Color 4.
fn srgb((lightness, chroma, hue): Colour) -> String {
    const TO_CONES: [[f64; 2]; 3] = [
        [0.396_337_8, 0.215_803_8],
        [-0.105_561_3, -0.063_854_2],
        [-0.089_484_2, -1.291_485_5],
    ];
    const TO_LINEAR: [[f64; 3]; 3] = [
        [4.076_741_7, -3.307_711_6, 0.230_969_9],
        [-1.268_438, 2.609_757_4, -0.341_319_4],
        [-0.004_196_1, -0.703_418_6, 1.707_614_7],
    ];
    let (sine, cosine) = hue.to_radians().sin_cos();
    let cones = TO_CONES.map(|[a, b]| (lightness + chroma * (a * cosine + b * sine)).powi(3));
    let [red, green, blue] = TO_LINEAR.map(|weights| {
        let linear: f64 = weights
            .iter()
            .zip(cones)
            .map(|(weight, cone)| weight * cone)
            .sum();
        let encoded = if linear < 0.003_130_8 {
            12.92 * linear
        } else {
            1.055 * linear.powf(1.0 / 2.4) - 0.055
        };
        (encoded * 255.0).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The red, green and blue light of `#rrggbb`, each from 0 to 1.
    fn linear(hex: &str) -> [f64; 3] {
        [1, 3, 5].map(|at| {
            let encoded = f64::from(u8::from_str_radix(&hex[at..at + 2], 16).unwrap()) / 255.0;
            ((encoded + 0.055) / 1.055).powf(2.4)
        })
    }

    fn weighted(weights: [f64; 3], light: [f64; 3]) -> f64 {
        weights
            .iter()
            .zip(light)
            .map(|(weight, part)| weight * part)
            .sum()
    }

    /// The contrast ratio of WCAG 2.
    fn contrast(a: &str, b: &str) -> f64 {
        let [a, b] = [a, b].map(|hex| weighted([0.2126, 0.7152, 0.0722], linear(hex)) + 0.05);
        a.max(b) / a.min(b)
    }

    fn fills(swatches: impl Iterator<Item = Swatch>) -> Vec<Fill> {
        let tones = |swatch| (0..10).map(move |it| Tone::of_frame(swatch, it, it >= 5).fill());
        swatches.flat_map(tones).collect()
    }

    fn swatches_of(owner: Owner) -> impl Iterator<Item = Swatch> {
        (0..pairs_of(owner).len()).map(move |rank| Swatch::Package(owner, rank))
    }

    #[test]
    fn known_colours_convert() {
        assert_eq!(srgb((1.0, 0.0, 0.0)), "#ffffff");
        assert_eq!(srgb((0.62796, 0.25768, 29.234)), "#ff0000");
        assert_eq!(srgb((0.45201, 0.31321, 264.052)), "#0000ff");
    }

    #[test]
    fn the_dimmest_text_of_a_frame_reads_on_every_fill() {
        let owners = [
            Owner::Own,
            Owner::Unnamed,
            Owner::Library,
            Owner::System,
            Owner::Kernel,
        ];
        let others = (0..HEAT.len()).map(Swatch::Heat).chain([Swatch::Neutral]);
        for fill in fills(owners.into_iter().flat_map(swatches_of).chain(others)) {
            // These are `--frame-scope` and `--on-fill-scope` of the page's themes.
            let on_dark = if fill.is_bright { "#2b2620" } else { "#e2e5ea" };
            assert!(contrast(&fill.light, "#343a45") >= 4.5, "{fill:?}");
            assert!(contrast(&fill.dark, on_dark) >= 4.5, "{fill:?}");
        }
    }

    #[test]
    fn own_code_differs_from_all_other_for_readers_who_confuse_red_and_green() {
        // Such readers still compare red and green together against blue.
        let yellowness = |hex: &str| {
            let light = linear(hex);
            weighted([0.2, 0.8, 0.0], light).cbrt() - light[2].cbrt()
        };
        let others = [Owner::Library, Owner::System, Owner::Kernel];
        for other in fills(others.into_iter().flat_map(swatches_of)) {
            for own in fills(swatches_of(Owner::Own)) {
                assert!(
                    yellowness(&own.light) - yellowness(&other.light) > 0.05,
                    "{own:?} {other:?}"
                );
                assert!(contrast(&own.dark, &other.dark) > 2.0, "{own:?} {other:?}");
            }
        }
    }
}
