//! What the picture says of its widths and colours, laid out in rows of letters.

use super::colours::{GREY, LESS, MORE};
use crate::base::width::width;
use crate::view::flame::{ColourBy, Flame, LegendEntry};

pub const OUTLINED: &str = r##" stroke="#1b1f26""##;
pub const HATCHED: &str = "url(#gone)";
pub const STRIPED: &str = "url(#thin)";

const MOST_PACKAGES: usize = 12;
/// The letters that a swatch and the gap before the next take.
const SWATCH_AND_GAP: usize = 5;

/// A sentence, and then the colours.
pub struct Legend {
    pub lead: String,
    pub keys: Vec<Key>,
}

/// One colour with its meaning.
pub struct Key {
    pub fill: String,
    pub outline: &'static str,
    pub meaning: String,
    pub row: usize,
    pub column: usize,
}

impl Legend {
    /// The legend of `flame`, in rows of `room` letters.
    pub fn new(flame: &Flame, colour_by: ColourBy, compares: bool, room: usize) -> Self {
        let measure = if flame.chart.is_some() {
            "time"
        } else {
            "total cost"
        };
        let colour = match colour_by {
            ColourBy::Package => "package; warm seems to be own code   paler: inlined",
            ColourBy::Binary => "binary   paler: inlined",
            ColourBy::Cost => "self cost of the function",
        };
        let lead = match compares {
            true => "width: baseline + candidate".into(),
            false => format!("width: {measure}   colour: {colour}"),
        };
        let changes = [
            (MORE, "", "▲ more"),
            (LESS, "", "▼ less"),
            (MORE, OUTLINED, "new"),
            (HATCHED, "", "gone"),
            (GREY, "", "same or noise"),
        ];
        let mut entries: Vec<&LegendEntry> = flame.legend.iter().take(MOST_PACKAGES).collect();
        entries.sort_by_key(|entry| entry.package.as_ref().map(|package| package.owner));
        let swatches = (changes.into_iter().filter(|_| compares))
            .chain(entries.iter().map(|entry| (&*entry.fill.light, "", &*entry.text)))
            .chain((!flame.thin.is_empty()).then_some((STRIPED, "", "too thin to draw")));

        let mut keys = Vec::new();
        let mut row = 0;
        let mut column = if compares { lead.len() + 3 } else { room };
        for (fill, outline, meaning) in swatches {
            let length = width(meaning) + SWATCH_AND_GAP;
            if column + length > room {
                row += 1;
                column = 0;
            }
            keys.push(Key {
                fill: fill.into(),
                outline,
                meaning: meaning.into(),
                row,
                column,
            });
            column += length;
        }
        Self { lead, keys }
    }

    pub fn rows(&self) -> usize {
        self.keys.last().map_or(1, |key| key.row + 1)
    }
}
