//! Signature size against time for the level-1 sets, beside NIST's standards.

use std::path::Path;

use mpcith::signature::{SignatureEncoding, Signer, Verifier};
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::Result;
use crate::local::steady_us;
use crate::timed::{Operation, Timed};

/// A colour for each family.
const COLOURS: [u32; 15] = [
    0x0072b2, 0xd55e00, 0x999999, 0x009e73, 0xe69f00, 0x56b4e9, 0xcc79a7, 0x6a3d9a, 0x8c510a,
    0xb2df8a, 0xf0e442, 0x01665e, 0xe7298a, 0x332288, 0x882255,
];

struct Point {
    /// A family of ours, or a standard's set.
    name: &'static str,
    bytes: f64,
    /// To sign, and to verify.
    millis: [f64; 2],
}

fn standard<S: SignatureEncoding>(
    name: &'static str,
    key: &impl Signer<S>,
    public: &impl Verifier<S>,
) -> Point {
    let (signature, mut number) = (key.sign(b"message"), 0_u64);
    let sign = steady_us(50, || {
        number += 1;
        key.sign(&number.to_le_bytes())
    });
    let verify = steady_us(50, || public.verify(b"message", &signature).expect("it is valid"));
    Point { name, bytes: signature.encoded_len() as f64, millis: [sign / 1e3, verify / 1e3] }
}

fn slh_dsa<P: slh_dsa::ParameterSet>() -> Point {
    let key = slh_dsa::SigningKey::<P>::slh_keygen_internal(&[1; 16], &[2; 16], &[3; 16]);
    standard(P::NAME, &key, key.as_ref())
}

pub fn draw(path: &Path, sets: &[Timed]) -> Result<()> {
    let key = ml_dsa::SigningKey::<ml_dsa::MlDsa44>::from_seed(&[1; 32].into());
    let standards = [
        standard("ML-DSA-44", &key, key.as_ref()),
        slh_dsa::<slh_dsa::Sha2_128s>(),
        slh_dsa::<slh_dsa::Sha2_128f>(),
    ];
    let point = |set: &Timed| Point {
        name: set.scheme.family(),
        bytes: set.scheme.signature_len() as f64,
        millis: [Operation::SignKept, Operation::Verify].map(|operation| set.of(operation) / 1e3),
    };
    let ours: Vec<_> = sets.iter().filter(|set| set.scheme.level() == 1).map(point).collect();

    let canvas = SVGBackend::new(path, (1200, 560)).into_drawing_area();
    canvas.fill(&WHITE)?;
    for (op, area) in canvas.split_evenly((1, 2)).iter().enumerate() {
        panel(area, op, &ours, &standards)?;
    }
    Ok(canvas.present()?)
}

fn panel(
    area: &DrawingArea<SVGBackend, Shift>,
    op: usize,
    ours: &[Point],
    standards: &[Point],
) -> Result<()> {
    let at = |point: &Point| (point.millis[op], point.bytes / 1e3);
    let mut chart = ChartBuilder::on(area)
        .caption(["Signing, level 1", "Verifying, level 1"][op], ("sans-serif", 20))
        .margin(12)
        .x_label_area_size(45)
        .y_label_area_size(50)
        .build_cartesian_2d((0.03..2000.0).log_scale(), 0.0..19.0)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .label_style(("sans-serif", 14))
        .x_label_formatter(&|millis: &f64| millis.to_string())
        .y_label_formatter(&|kilobytes: &f64| kilobytes.to_string())
        .x_desc("milliseconds")
        .y_desc("signature, kB")
        .draw()?;
    for (family, colour) in ours.chunk_by(|a, b| a.name == b.name).zip(COLOURS.iter().cycle()) {
        let [_, red, green, blue] = colour.to_be_bytes();
        let style = RGBColor(red, green, blue).filled();
        chart
            .draw_series(family.iter().map(|point| Circle::new(at(point), 4, style)))?
            .label(family[0].name)
            .legend(move |place| Circle::new(place, 4, style));
    }
    chart.draw_series(standards.iter().map(|point| {
        EmptyElement::at(at(point))
            + Cross::new((0, 0), 5, BLACK.stroke_width(2))
            + Text::new(point.name, (-30, 10), ("sans-serif", 13))
    }))?;
    if op == 1 {
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperRight).label_font(("sans-serif", 14));
        legend.legend_area_size(12).background_style(WHITE).border_style(BLACK.mix(0.3)).draw()?;
    }
    Ok(())
}
