//! Size against signing time and against verifying time, as an SVG picture.

use std::error::Error;

use mpcith::Backend;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::catalogue;
use super::point::{Point, Timing};

const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x00, 0x00, 0x00),
];
/// With more points than this, labels and lines would hide them.
const FEW: usize = 50;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// `points` is not empty, and has each series in one run.
pub fn svg(points: &[Point], backend: Backend) -> Result<String> {
    let measured = points.iter().filter(|point| point.timing == Timing::Measured).count();
    let timing = match measured {
        0 => "estimated",
        _ if measured == points.len() => "measured",
        _ => "partly estimated",
    };
    let title = format!("Level {}, {timing} times, back end {backend}", points[0].level);
    let mut key = "Filled: on the Pareto front of size and signing time. Square: a registered set."
        .to_owned();
    if points.len() <= FEW {
        key += " Numbers: τ.";
    }

    let mut svg = String::new();
    {
        let root = SVGBackend::with_string(&mut svg, (1200, 600)).into_drawing_area();
        root.fill(&WHITE)?;
        root.draw_text(&title, &(FONT, 22).into(), (70, 14))?;
        root.draw_text(&key, &(FONT, 16).into(), (70, 42))?;
        let (left, right) = root.margin(60, 0, 0, 0).split_horizontally(600);
        panel(&left, points, "signing time (ms)", |point| point.sign_us)?;
        panel(&right, points, "verifying time (ms)", |point| point.verify_us)?;
        root.present()?;
    }
    Ok(svg)
}

fn panel(
    area: &DrawingArea<SVGBackend, Shift>,
    points: &[Point],
    label: &str,
    micros: fn(&Point) -> f64,
) -> Result<()> {
    let place = |point: &Point| (point.signature_bytes as f64, micros(point) / 1e3);
    let range = |axis: fn((f64, f64)) -> f64, margin: f64| {
        let values = || points.iter().map(place).map(axis);
        values().fold(f64::INFINITY, f64::min) / margin..values().fold(0.0, f64::max) * margin
    };
    // A logarithmic axis is labelled only at powers of ten, so it ends just past two of them.
    let millis = range(|at| at.1, 1.1);
    let decades = 10_f64.powf(millis.start.log10().floor() - 0.01)
        ..10_f64.powf(millis.end.log10().ceil() + 0.01);
    let mut chart = ChartBuilder::on(area)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d(range(|at| at.0, 1.05), decades.log_scale())?;
    chart
        .configure_mesh()
        .x_desc("signature (bytes)")
        .y_desc(label)
        .x_labels(8)
        .x_label_formatter(&|bytes| format!("{bytes:.0}"))
        .y_label_formatter(&|millis| ((millis * 1e3).round() / 1e3).to_string())
        .x_max_light_lines(0)
        .bold_line_style(BLACK.mix(0.15))
        .light_line_style(BLACK.mix(0.05))
        .label_style((FONT, 16))
        .draw()?;

    let all_series =
        points.chunk_by(|a, b| (&a.statement, a.commitment) == (&b.statement, b.commitment));
    for (series, &colour) in all_series.zip(COLOURS.iter().cycle()) {
        if series.len() <= FEW {
            let mut curve: Vec<_> = series.iter().map(place).collect();
            curve.sort_by(|a, b| a.0.total_cmp(&b.0));
            // The line follows the series' own front.
            curve.dedup_by(|longer, kept| longer.1 >= kept.1);
            chart.draw_series(LineSeries::new(curve, colour.mix(0.6)))?;
        }
        let style = |point: &Point| ShapeStyle { filled: point.pareto, ..colour.into() };
        let radius = if series.len() <= FEW { 4 } else { 2 };
        chart
            .draw_series(
                series.iter().map(|point| Circle::new(place(point), radius, style(point))),
            )?
            .label(format!("{}, {}", series[0].statement, catalogue::name(series[0].commitment)))
            .legend(move |(x, y)| Circle::new((x + 10, y), 4, colour.filled()));
        let square =
            |point| EmptyElement::at(place(point)) + Rectangle::new([(-7, -7), (7, 7)], colour);
        chart.draw_series(series.iter().filter(|point| point.scheme.is_some()).map(square))?;
        if points.len() <= FEW {
            let font = (FONT, 13).into_font().color(&colour);
            let number = |point: &Point| {
                EmptyElement::at(place(point))
                    + Text::new(point.tau.to_string(), (8, -16), font.clone())
            };
            chart.draw_series(series.iter().map(number))?;
        }
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .background_style(WHITE.mix(0.9))
        .border_style(BLACK.mix(0.3))
        .label_font((FONT, 16))
        .draw()?;
    Ok(())
}
