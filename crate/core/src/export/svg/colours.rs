//! The page's light theme, in sRGB: few programs that show SVG know other colour spaces.

use crate::view::flame::FlameFrame;
use crate::view::labels::Subject;

pub const TEXT: &str = "#1b1f26";
pub const DIM: &str = "#596170";
pub const SCOPE: &str = "#434a57";
pub const MORE: &str = "#e69f00";
pub const LESS: &str = "#56b4e9";
pub const GREY: &str = "#d8dbe1";
pub const FADED: &str = "#f2f3f6";
const INLINED_GREY: &str = "#e8eaee";

pub fn fill(frame: &FlameFrame, subject: &Subject) -> String {
    if frame.verdict.is_some() || subject.unresolved {
        return if frame.inlined { INLINED_GREY } else { GREY }.into();
    }
    // A slight shade, fixed by the name, tells neighbours within one binary apart.
    let first = subject.name.chars().next().map_or(0, |letter| letter as usize);
    let lean = ((subject.name.encode_utf16().count() + first) % 5) as f64 - 2.0;
    let (lightness, chroma) = if frame.inlined {
        (0.92, 0.075 * 0.55)
    } else {
        (0.84, 0.075)
    };
    oklch(
        lightness + lean * 0.007,
        chroma,
        f64::from(subject.hue) + lean * 5.0,
    )
}

/// The conversion of CSS Color 4.
fn oklch(lightness: f64, chroma: f64, hue: f64) -> String {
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
    #[test]
    fn known_colours_convert() {
        assert_eq!(super::oklch(1.0, 0.0, 0.0), "#ffffff");
        assert_eq!(super::oklch(0.62796, 0.25768, 29.234), "#ff0000");
        assert_eq!(super::oklch(0.45201, 0.31321, 264.052), "#0000ff");
    }
}
