//! Line charts as SVG.

use std::fmt::Write;

const COLOURS: [&str; 4] = ["#1f6fb2", "#d9622b", "#2e8b57", "#8e44ad"];
const LEFT: f64 = 70.0;
const TOP: f64 = 40.0;
const WIDTH: f64 = 620.0;
const HEIGHT: f64 = 320.0;

/// Lines of the same name share a colour and one entry in the legend.
pub struct Series {
    pub name: &'static str,
    pub points: Vec<(f64, f64)>,
}

pub fn chart(title: &str, x_label: &str, series: &[Series]) -> String {
    let range = |pick: fn(&(f64, f64)) -> f64| {
        let values = series.iter().flat_map(|series| &series.points).map(pick);
        let (low, high) =
            values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        (low, (high - low).max(f64::EPSILON))
    };
    let ((x_low, x_span), (y_low, y_span)) = (range(|point| point.0), range(|point| point.1));
    let mut svg = String::from(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 410" font-family="sans-serif" font-size="12"><rect width="720" height="410" fill="white"/>"#,
    );
    let text = |svg: &mut String, x: f64, y: f64, anchor: &str, colour: &str, words: &str| {
        _ = writeln!(
            svg,
            r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}" fill="{colour}">{words}</text>"#
        );
    };
    text(&mut svg, LEFT, 22.0, "start", "black", title);
    text(&mut svg, LEFT + WIDTH / 2.0, TOP + HEIGHT + 40.0, "middle", "black", x_label);
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let y = TOP + HEIGHT * (1.0 - share);
        _ = writeln!(svg, r##"<path d="M{LEFT} {y}h{WIDTH}" stroke="#ddd"/>"##);
        text(&mut svg, LEFT - 8.0, y + 4.0, "end", "black", &tick(y_low + share * y_span, y_span));
        text(
            &mut svg,
            LEFT + share * WIDTH,
            TOP + HEIGHT + 18.0,
            "middle",
            "black",
            &tick(x_low + share * x_span, x_span),
        );
    }
    let mut names: Vec<&str> = Vec::new();
    for Series { name, points } in series {
        let known = names.iter().position(|known| known == name);
        let colour = COLOURS[known.unwrap_or(names.len()) % COLOURS.len()];
        if known.is_none() {
            text(&mut svg, LEFT + WIDTH - 80.0 * names.len() as f64, 22.0, "end", colour, name);
            names.push(*name);
        }
        let place = |&(x, y): &(f64, f64)| {
            format!(
                "{:.0},{:.1} ",
                LEFT + WIDTH * (x - x_low) / x_span,
                TOP + HEIGHT * (1.0 - (y - y_low) / y_span)
            )
        };
        let path: String = points.iter().map(place).collect();
        _ = writeln!(
            svg,
            r#"<polyline points="{path}" fill="none" stroke="{colour}" stroke-opacity="0.8"/>"#
        );
    }
    svg + "</svg>\n"
}

/// Enough decimals to tell the ticks apart.
fn tick(value: f64, span: f64) -> String {
    format!("{value:.*}", (2.0 - span.log10()).clamp(0.0, 6.0) as usize)
}
