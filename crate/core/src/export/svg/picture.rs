//! Lays out the flame graph, and writes it as SVG.

use std::io::Write;

use super::colours::{DIM, FADED, LESS, MORE, SCOPE, TEXT, THIN_LINES};
use super::legend::{HATCHED, Legend, OUTLINED, STRIPED};
use super::text::{LETTER, fit_label, wrap};
use crate::analysis::costs::noise::Verdict;
use crate::base::numbers::grouped;
use crate::base::problem::{Problem, Result, excerpt, plural};
use crate::base::width::cut_to_width;
use crate::export::escaping::xml_text;
use crate::export::heading::{self, cautions};
use crate::view::axis::AxisMark;
use crate::view::cells::CostCell;
use crate::view::context::ViewContext;
use crate::view::flame::{Flame, FlameFrame, FlameQuery, ThinBlock, flame};
use crate::view::state::{Tab, View};
use crate::view::summary::summary;
use crate::view::tree::{NodeDetails, NodeQuery, node};
use crate::view::units::rough_percent;
use crate::view::window::Window;

const WIDTH: f64 = 1200.0;
const MARGIN: f64 = 12.0;
const GRAPH_WIDTH: f64 = WIDTH - 2.0 * MARGIN;
const ROW: f64 = 18.0;
const PADDING: f64 = 4.0;
/// With the cut of each name, these bound the file to a few megabytes.
const MOST_FRAMES: usize = 10_000;
const MOST_LEVELS: u32 = 500;
const MOST_REMARKS: usize = 30;
const TOOLTIP_LETTERS: usize = 240;

const MONOSPACE: &str = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/// Draws the flame graph of `view`, and gives what was too small or too deep to draw.
pub fn write_svg(context: &ViewContext, view: &View, bytes: &mut dyn Write) -> Result<Vec<Problem>> {
    let summary = summary(context)?;
    let (flame, mut left_out) = bounded_flame(context, view)?;
    if summary
        .tabs
        .iter()
        .any(|state| state.tab == Tab::Flame && state.disabled.is_some())
    {
        left_out.push("this profile records no stacks or calls, so the graph has one level".into());
    }
    let span = flame.to - flame.from;
    let mut remarks = heading::remarks(&summary, context.options, &view.search);
    remarks.extend(view.inverted.then(|| "inverted: callers are below".into()));
    remarks.extend((span < 0.999).then(|| format!("zoomed to {}", rough_percent(span, false))));
    remarks.extend(flame.frames.is_empty().then(|| "there is no cost to draw".into()));
    remarks.extend(left_out.iter().cloned());
    let estimated = summary
        .estimated
        .then(|| "Stacks are estimated from the costs of calls.".to_owned());
    let notes = estimated.into_iter().chain([remarks.join("; ")]);
    let room = (GRAPH_WIDTH / LETTER) as usize;
    let mut lines: Vec<_> = notes
        .chain(cautions(&summary).map(String::from))
        .flat_map(|note| wrap(&note, room))
        .collect();
    if lines.len() > MOST_REMARKS {
        lines.splice(MOST_REMARKS.., ["…".to_owned()]);
    }

    let title = excerpt(&heading::title(&summary)) + if summary.estimated { " (estimated)" } else { "" };
    let legend_top = MARGIN + 26.0 + lines.len() as f64 * ROW;
    let legend = Legend::new(&flame, view.colour_by, summary.total.comparison.is_some(), room);
    let axis_top = legend_top + legend.rows() as f64 * ROW + 6.0;
    let top = axis_top + if flame.chart.is_some() { ROW } else { 0.0 };
    let height = top + f64::from(flame.levels.min(MOST_LEVELS)) * ROW + MARGIN;
    let mut picture = Picture {
        bytes,
        top,
        from: flame.from,
        span,
    };
    picture.begin(&title, height)?;
    for (index, line) in lines.iter().enumerate() {
        picture.text(MARGIN, MARGIN + 24.0 + index as f64 * ROW, DIM, line)?;
    }
    picture.legend(legend_top, &legend)?;
    if let Some(chart) = &flame.chart {
        picture.axis(axis_top, &chart.marks)?;
    }
    for frame in &flame.frames {
        let details = node(
            context,
            &NodeQuery {
                inverted: view.inverted,
                node: frame.node,
            },
        )?;
        picture.frame(frame, &flame.fills[usize::from(frame.fill)].light, &details)?;
    }
    for block in &flame.thin {
        picture.block(block)?;
    }
    writeln!(picture.bytes, "</svg>")?;
    Ok(left_out.into_iter().map(Problem::new).collect())
}

/// Joins ever wider frames into blocks until the rest are few enough.
fn bounded_flame(context: &ViewContext, view: &View) -> Result<(Flame, Vec<String>)> {
    let mut query = FlameQuery {
        inverted: view.inverted,
        by_time: view.by_time,
        // Nobody can unfold a picture.
        fold_trunks: false,
        colour_by: view.colour_by,
        zoom: view.zoom.clone(),
        pixels: GRAPH_WIDTH,
        levels: Window {
            start: 0,
            length: MOST_LEVELS,
        },
        search: view.search.clone(),
        locate: None,
    };
    let mut drawn = flame(context, &query)?;
    while drawn.frames.len() > MOST_FRAMES && query.pixels > 1.0 {
        query.pixels /= 2.0;
        drawn = flame(context, &query)?;
    }
    let mut left_out = Vec::new();
    if let Some(chart) = &drawn.chart {
        left_out.push(format!("only {}, in the order of time", chart.thread));
        left_out.extend(
            chart
                .resolution
                .as_ref()
                .map(|tick| format!("the order within {tick} is not known")),
        );
    }
    if query.pixels < GRAPH_WIDTH {
        let pixels = GRAPH_WIDTH / query.pixels;
        left_out.push(format!(
            "frames narrower than {pixels} pixels are not drawn singly"
        ));
    }
    if drawn.levels > MOST_LEVELS {
        let deeper = plural(grouped((drawn.levels - MOST_LEVELS).into()), "level");
        left_out.push(format!("left out below the first {MOST_LEVELS}: {deeper}"));
    }
    Ok((drawn, left_out))
}

struct Picture<'a> {
    bytes: &'a mut dyn Write,
    /// Where the first level is drawn.
    top: f64,
    /// The part of the whole graph that fills the width.
    from: f64,
    span: f64,
}

impl Picture<'_> {
    fn begin(&mut self, title: &str, height: f64) -> Result<()> {
        let title = xml_text(title);
        Ok(writeln!(
            self.bytes,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="{MONOSPACE}" font-size="12" fill="{TEXT}">
<title>{title}</title>
<defs><pattern id="gone" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="5" height="5" fill="{LESS}"/><rect width="1.5" height="5" fill="#fff" opacity=".6"/></pattern>
<pattern id="thin" width="3" height="3" patternUnits="userSpaceOnUse"><rect width="3" height="3" fill="{FADED}"/><rect width="1" height="3" fill="{THIN_LINES}"/></pattern></defs>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{MARGIN}" y="{}" font-size="15" font-weight="bold">{title}</text>"##,
            MARGIN + 15.0
        )?)
    }

    fn legend(&mut self, top: f64, legend: &Legend) -> Result<()> {
        self.text(MARGIN, top, DIM, &legend.lead)?;
        for key in &legend.keys {
            let x = MARGIN + key.column as f64 * LETTER;
            let y = top + key.row as f64 * ROW;
            self.rectangle(x, y + 2.0, 13.0, 13.0, &key.fill, key.outline)?;
            self.text(x + 18.0, y, DIM, &key.meaning)?;
        }
        Ok(writeln!(self.bytes)?)
    }

    fn axis(&mut self, y: f64, marks: &[AxisMark]) -> Result<()> {
        for mark in marks {
            let x = MARGIN + ((mark.x - self.from) / self.span * GRAPH_WIDTH).round();
            self.rectangle(x, y + 2.0, 1.0, ROW - 4.0, DIM, "")?;
            if x + PADDING + mark.text.len() as f64 * LETTER <= WIDTH {
                self.text(x + PADDING, y, DIM, &mark.text)?;
            }
        }
        Ok(writeln!(self.bytes)?)
    }

    /// The left edge and the width in the picture of a stretch of the graph.
    fn across(&self, x: f64, width: f64) -> (f64, f64) {
        let edge = |at: f64| (((at - self.from) / self.span).clamp(0.0, 1.0) * GRAPH_WIDTH).round();
        (MARGIN + edge(x), (edge(x + width) - edge(x) - 1.0).max(1.0))
    }

    fn block(&mut self, block: &ThinBlock) -> Result<()> {
        let (x, width) = self.across(block.x, block.width);
        let y = self.top + f64::from(block.depth) * ROW;
        let total = block
            .total
            .as_ref()
            .map(|total| format!("\ntotal: {}", described(total)));
        write!(
            self.bytes,
            "<g><title>{}{}</title>",
            block.text,
            total.unwrap_or_default()
        )?;
        self.rectangle(x, y, width, ROW - 1.0, STRIPED, "")?;
        let room = block.text.len() as f64 * LETTER + 2.0 * PADDING;
        if room <= width {
            self.rectangle(x, y, room, ROW - 1.0, FADED, "")?;
            self.text(x + PADDING, y, DIM, &block.text)?;
        }
        Ok(writeln!(self.bytes, "</g>")?)
    }

    fn frame(&mut self, frame: &FlameFrame, fill: &str, details: &NodeDetails) -> Result<()> {
        let (x, width) = self.across(frame.x, frame.width);
        let y = self.top + f64::from(frame.depth) * ROW;
        let height = ROW - 1.0;
        write!(self.bytes, "<g><title>{}</title>", tooltip(details))?;
        let fill = if frame.matches { fill } else { FADED };
        self.rectangle(x, y, width, height, fill, "")?;

        let change = match frame.verdict.filter(|_| frame.matches) {
            Some(Verdict::More) => Some((MORE, "")),
            Some(Verdict::New) => Some((MORE, if width > 3.0 { OUTLINED } else { "" })),
            Some(Verdict::Less) => Some((LESS, "")),
            Some(Verdict::Gone) => Some((HATCHED, "")),
            Some(Verdict::Noise | Verdict::Same) | None => None,
        };
        if let Some((fill, outline)) = change {
            let part = (f64::from(frame.change.abs().min(1.0)) * width).round().max(1.0);
            self.rectangle(x + width - part, y, part, height, fill, outline)?;
        }

        let (scope, name) = fit_label(&details.subject, ((width - 1.5 * PADDING) / LETTER) as usize);
        if !name.is_empty() {
            let dimmed = if frame.matches {
                String::new()
            } else {
                format!(r#" fill="{DIM}""#)
            };
            write!(
                self.bytes,
                r#"<text x="{}" y="{}"{dimmed}>"#,
                x + PADDING,
                y + 13.0
            )?;
            if !scope.is_empty() {
                write!(self.bytes, r#"<tspan fill="{SCOPE}">{}</tspan>"#, xml_text(scope))?;
            }
            write!(self.bytes, "{}</text>", xml_text(&name))?;
        }
        Ok(writeln!(self.bytes, "</g>")?)
    }

    fn rectangle(
        &mut self,
        x: f64,
        y: f64,
        width: f64,
        height: f64,
        fill: &str,
        outline: &str,
    ) -> Result<()> {
        // A stroke is centred on the edge, and must stay inside.
        let inset = if outline.is_empty() { 0.0 } else { 0.5 };
        let x = x + inset;
        let y = y + inset;
        let width = width - 2.0 * inset;
        let height = height - 2.0 * inset;
        let x = (x * 10.0).round() / 10.0;
        Ok(write!(
            self.bytes,
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"{outline}/>"#
        )?)
    }

    fn text(&mut self, x: f64, top: f64, fill: &str, text: &str) -> Result<()> {
        let y = top + 13.0;
        let text = xml_text(text);
        Ok(write!(
            self.bytes,
            r#"<text x="{x:.0}" y="{y}" fill="{fill}" xml:space="preserve">{text}</text>"#
        )?)
    }
}

fn tooltip(
    NodeDetails {
        subject, own, total, ..
    }: &NodeDetails,
) -> String {
    let marks = [
        (subject.inlined, "inlined"),
        (!subject.module.is_empty(), &*excerpt(&subject.module)),
    ]
    .map(|(applies, mark)| {
        if applies {
            format!(" ({mark})")
        } else {
            String::new()
        }
    });
    let name = cut_to_width(&subject.full_name, TOOLTIP_LETTERS) + &marks.concat();
    [
        name,
        format!("total: {}", described(total)),
        format!("self: {}", described(own)),
    ]
    .map(|line| xml_text(&line))
    .join("\n")
}

fn described(cell: &CostCell) -> String {
    let in_brackets = |text: &str| {
        if text.is_empty() {
            String::new()
        } else {
            format!(" ({text})")
        }
    };
    let value = cell.value.or_zero();
    match &cell.comparison {
        None => format!("{value}{}", in_brackets(&cell.value.percent)),
        Some(it) => {
            let growth = in_brackets(it.growth());
            format!(
                "{} → {value}, {}{growth}, {}",
                it.base.or_zero(),
                it.change.or_zero(),
                it.verdict.word()
            )
        }
    }
}
