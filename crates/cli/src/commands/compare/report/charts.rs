//! The charts, as SVG. They hold only numbers and fixed words; names stand in the page around them.
//!
//! Invariant: a chart's size in bytes does not grow with the number of boards.

use super::look::Look;
use anyhow::{Result, anyhow};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;
use tilepdb_formats::units::{show_bytes, show_rough, show_seconds};

/// The dots of one row in a cloud, and the steps of one curve.
const MOST_POINTS: usize = 400;
/// The cells along each side of a panel of h.
const MOST_CELLS: f64 = 60.0;
pub const WIDE: (u32, u32) = (500, 320);
pub const SQUARE: (u32, u32) = (250, 220);
const SOFT: RGBColor = RGBColor(0x5d, 0x68, 0x78);
const LINE: RGBColor = RGBColor(0xe8, 0xeb, 0xf0);

type Point = (f64, f64);
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A row's look, and its data.
pub type Row<T> = (Look, Vec<T>);

struct Axis {
    title: &'static str,
    range: Range<f64>,
    ticks: usize,
    label: fn(f64) -> String,
    /// Whether only whole numbers get a label.
    is_whole: bool,
}

impl Axis {
    /// Whole numbers from below the least value to above the greatest.
    fn over(title: &'static str, values: impl Iterator<Item = f64> + Clone) -> Axis {
        let least = values.clone().reduce(f64::min).unwrap_or(0.0);
        let range = (least - 1.0).max(0.0)..values.fold(least, f64::max) + 1.0;
        Axis { title, range, ticks: 0, label: |value| format!("{value:.0}"), is_whole: true }
            .with_ticks(8)
    }

    /// The values are logarithms to base ten.
    fn powers(
        title: &'static str,
        values: impl Iterator<Item = f64> + Clone,
        label: fn(f64) -> String,
    ) -> Axis {
        let least = values.clone().reduce(f64::min).unwrap_or(0.0).floor();
        let range = least..values.fold(least + 1.0, f64::max).ceil();
        Axis { title, range, ticks: 0, label, is_whole: true }.with_ticks(12)
    }

    /// Any numbers, with a little room below and above them.
    fn around(title: &'static str, values: impl Iterator<Item = f64> + Clone) -> Axis {
        let least = values.clone().reduce(f64::min).unwrap_or(0.0);
        let most = values.fold(least, f64::max);
        let room = (0.06 * (most - least)).max(1e-3);
        let label =
            |value| format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').to_owned();
        Axis { title, range: least - room..most + room, ticks: 8, label, is_whole: false }
    }

    fn with_ticks(self, most: usize) -> Axis {
        Axis { ticks: most.min((self.range.end - self.range.start) as usize + 1), ..self }
    }

    fn show(&self, value: f64) -> String {
        match self.is_whole {
            true if (value - value.round()).abs() < 1e-6 => (self.label)(value.round()),
            true => String::new(),
            false => (self.label)(value),
        }
    }
}

fn ink(Look { colour: [red, green, blue], .. }: Look) -> RGBColor {
    RGBColor(red, green, blue)
}

/// Draws a row's mark at each point.
fn marks(chart: &mut Chart, row: Look, points: impl IntoIterator<Item = Point>) -> Drawn {
    let style = ink(row).filled();
    let at = |point| EmptyElement::at(point) + Polygon::new(row.mark, style);
    chart.draw_series(points.into_iter().map(at)).map(drop)
}

/// An axis for the logarithms of counts.
fn node_axis(title: &'static str, values: impl Iterator<Item = f64> + Clone) -> Axis {
    Axis::powers(title, values, |power| {
        show_rough(10f64.powf(power)).replace(".00", "").replace(".0", "")
    })
}

fn chart(
    size: (u32, u32),
    [x, y]: [&Axis; 2],
    draw: impl FnOnce(&mut Chart) -> Drawn,
) -> Result<String> {
    let mut svg = String::new();
    let drawn = || -> Drawn {
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin_top(8)
            .margin_left(6)
            .margin_right(20)
            .x_label_area_size(40)
            .y_label_area_size(if size == WIDE { 56 } else { 42 })
            .build_cartesian_2d(x.range.clone(), y.range.clone())?;
        let words = ("sans-serif", 14).into_font().color(&SOFT);
        chart
            .configure_mesh()
            .max_light_lines(0)
            .light_line_style(TRANSPARENT)
            .bold_line_style(LINE)
            .axis_style(SOFT.mix(0.4))
            .label_style(words.clone())
            .axis_desc_style(words)
            .x_labels(x.ticks)
            .y_labels(y.ticks)
            .x_label_formatter(&|&value| x.show(value))
            .y_label_formatter(&|&value| y.show(value))
            .x_desc(x.title)
            .y_desc(y.title)
            .draw()?;
        draw(&mut chart)?;
        area.present()
    }();
    drawn.map_err(|error| anyhow!("cannot draw a chart: {error}"))?;
    Ok(svg)
}

/// Evenly spaced items, the last among them.
fn thinned(points: &[Point]) -> impl Iterator<Item = Point> {
    let step = points.len().div_ceil(MOST_POINTS).max(1);
    points.iter().copied().rev().step_by(step).rev()
}

/// How many points fall in each square of side `step`, by the square's corner.
fn density(points: &[Point], step: f64) -> Vec<(Point, f64)> {
    let mut counts = BTreeMap::<_, f64>::new();
    for (x, y) in points {
        *counts.entry(((x / step).round() as u64, (y / step).round() as u64)).or_default() += 1.0;
    }
    counts.into_iter().map(|((x, y), n)| ((x as f64 * step, y as f64 * step), n)).collect()
}

/// Nodes against solution length: a dot for each board, and a line through each length's median.
pub fn nodes(rows: &[Row<Point>]) -> Result<String> {
    // A depth-first solution may be a thousand times as long as the others.
    let lengths = || rows.iter().flat_map(|(_, points)| points).map(|point| point.0.max(1.0));
    let is_wide = lengths().fold(0.0, f64::max) > 100.0 * lengths().fold(f64::MAX, f64::min);
    let logarithm = |&(length, nodes): &Point| {
        (if is_wide { length.max(1.0).log10() } else { length }, nodes.max(1.0).log10())
    };
    let all = || rows.iter().flat_map(|(_, points)| points).map(logarithm);
    let (title, places) = ("solution length", all().map(|point| point.0));
    let x = if is_wide { node_axis(title, places) } else { Axis::over(title, places) };
    let y = node_axis("nodes generated", all().map(|point| point.1));
    chart(WIDE, [&x, &y], |chart| {
        let mut medians = Vec::new();
        for (row, points) in rows {
            let mut points = Vec::from_iter(points.iter().map(logarithm));
            let dot = |point| Circle::new(point, 2, ink(*row).mix(0.25).filled());
            chart.draw_series(thinned(&points).map(dot))?;
            points.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
            // A median of a few boards is noise, so lengths are pooled into a dozen groups, or fewer among many rows.
            let groups = points
                .chunks(points.len().div_ceil((60 / rows.len()).clamp(3, 12)).max(1))
                .map(|group| {
                    let mut heights = Vec::from_iter(group.iter().map(|point| point.1));
                    heights.sort_by(f64::total_cmp);
                    (group[group.len() / 2].0, heights[heights.len() / 2])
                });
            medians.push((*row, Vec::from_iter(groups)));
        }
        medians.into_iter().try_for_each(|(row, points)| {
            chart.draw_series(LineSeries::new(points.clone(), ink(row).stroke_width(2)))?;
            marks(chart, row, points)
        })
    })
}

/// For each time, how many of the `boards` were solved in at most that time each.
pub fn solved(rows: &[Row<f64>], boards: usize) -> Result<String> {
    let logarithm = |seconds: &f64| seconds.max(1e-6).log10();
    let all = rows.iter().flat_map(|(_, times)| times).map(logarithm);
    let x = Axis::powers("time for one board", all, |power| match power as i32 {
        power @ ..-3 => format!("{} µs", 10u32.pow((power + 6).max(0) as u32)),
        power @ ..0 => format!("{} ms", 10u32.pow((power + 3) as u32)),
        ..5 => format!("{:.0} s", 10f64.powf(power)),
        _ => show_seconds(10f64.powf(power)),
    });
    let y = Axis::over("boards solved", [0.0, boards as f64].into_iter());
    chart(WIDE, [&x, &y], |chart| {
        for (row, times) in rows {
            let mut times = Vec::from_iter(times.iter().map(logarithm));
            times.sort_by(f64::total_cmp);
            let points = Vec::from_iter(times.into_iter().zip((1..).map(f64::from)));
            let (mut steps, mut height) = (Vec::new(), 0.0);
            for (time, count) in thinned(&points) {
                steps.extend([(time, height), (time, count)]);
                height = count;
            }
            steps.push((x.range.end, height));
            chart.draw_series(LineSeries::new(steps, ink(*row).stroke_width(2)))?;
            marks(chart, *row, points.iter().copied().rev().step_by(points.len().div_ceil(5)))?;
        }
        Ok(())
    })
}

/// The mean nodes of each row against the bytes of its tables.
pub fn tables(rows: &[Row<Point>]) -> Result<String> {
    let logarithms = |&(bytes, nodes): &Point| (bytes.log10(), nodes.max(1.0).log10());
    let all = || rows.iter().flat_map(|(_, points)| points).map(logarithms);
    let x = Axis::powers("size of the tables", all().map(|point| point.0), |power| {
        show_bytes(10f64.powf(power) as u64).replace(".00", "").replace(".0", "")
    });
    let y = node_axis("mean nodes generated", all().map(|point| point.1));
    chart(WIDE, [&x, &y], |chart| {
        rows.iter().try_for_each(|(row, points)| marks(chart, *row, points.iter().map(logarithms)))
    })
}

/// A measure of each row's length against its mean nodes. A line joins the rows of each list.
pub fn lengths(title: &'static str, lines: &[Vec<(Look, Point)>]) -> Result<String> {
    let lengths = || lines.iter().flatten().map(|(_, (_, length))| length.max(1.0));
    let is_wide = lengths().fold(0.0, f64::max) > 10.0 * lengths().fold(f64::MAX, f64::min);
    let height = |length: f64| if is_wide { length.max(1.0).log10() } else { length };
    let place = |&(_, (nodes, length)): &(Look, Point)| (nodes.max(1.0).log10(), height(length));
    let all = || lines.iter().flatten().map(place);
    let (x, heights) =
        (node_axis("mean nodes generated", all().map(|it| it.0)), all().map(|it| it.1));
    let y = if is_wide { node_axis(title, heights) } else { Axis::around(title, heights) };
    chart(WIDE, [&x, &y], |chart| {
        for line in lines {
            chart.draw_series(LineSeries::new(line.iter().map(place), ink(line[0].0).mix(0.6)))?;
        }
        lines.iter().flatten().try_for_each(|row| marks(chart, row.0, [place(row)]))
    })
}

/// A panel for each row, all on the same axes: h against the true distance, under the diagonal.
pub fn spreads(rows: &[Row<Point>]) -> Result<Vec<String>> {
    let all = || rows.iter().flat_map(|(_, points)| points);
    let x = Axis::over("true distance", all().map(|point| point.0)).with_ticks(6);
    let y = Axis::over("h", all().flat_map(|point| [point.0, point.1])).with_ticks(6);
    let step = (y.range.end - y.range.start) / MOST_CELLS;
    let step = if all().all(|point| point.1.fract() == 0.0) { step.ceil() } else { step };
    let panel = |(row, points): &Row<Point>| {
        chart(SQUARE, [&x, &y], |chart| {
            let diagonal = [x.range.start, x.range.end].map(|end| (end, end));
            chart.draw_series(LineSeries::new(diagonal, SOFT))?;
            let cells = density(points, step);
            let most = cells.iter().map(|cell| cell.1).fold(1.0, f64::max);
            let dot = |(point, count): (Point, f64)| {
                Circle::new(point, 2, ink(*row).mix(0.45 + 0.55 * count / most).filled())
            };
            chart.draw_series(cells.into_iter().map(dot)).map(drop)
        })
    };
    rows.iter().map(panel).collect()
}

/// A panel for each row, all on the same axes: how many boards have each value of h.
pub fn histograms(rows: &[Row<f64>]) -> Result<Vec<String>> {
    let x = Axis::over("h", rows.iter().flat_map(|(_, values)| values).copied()).with_ticks(6);
    let step = ((x.range.end - x.range.start) / MOST_CELLS).ceil();
    let bars = |values: &[f64]| density(&Vec::from_iter(values.iter().map(|&h| (h, 0.0))), step);
    let heights = Vec::from_iter(rows.iter().flat_map(|row| bars(&row.1)).map(|bar| bar.1));
    let y = Axis::over("boards", heights.into_iter().chain([0.0])).with_ticks(6);
    let panel = |(row, values): &Row<f64>| {
        let bar = |((h, _), count): (Point, f64)| {
            Rectangle::new([(h - 0.4, count), (h + step - 0.6, 0.0)], ink(*row).filled())
        };
        chart(SQUARE, [&x, &y], |c| c.draw_series(bars(values).into_iter().map(bar)).map(drop))
    };
    rows.iter().map(panel).collect()
}
