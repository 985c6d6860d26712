//! Draws the counts and the fitted model as an SVG picture.

use std::iter::successors;

use crate::model::{Model, Populations, STEPS_PER_YEAR};

const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 480.0;

// The edges of the plotting area, in pixels.
const LEFT: f64 = 70.0;
const RIGHT: f64 = WIDTH - 30.0;
const TOP: f64 = 85.0;
const BOTTOM: f64 = HEIGHT - 60.0;

const YEARS_PER_TICK: usize = 2;
const PELTS_PER_TICK: usize = 20;

struct Species {
    name: &'static str,
    colour: &'static str,
    count: fn(&Populations) -> f64,
}

// Blue and orange stay distinct under the common kinds of colour blindness.
const SPECIES: [Species; 2] = [
    Species { name: "hare", colour: "#0072b2", count: |populations| populations.hare },
    Species { name: "lynx", colour: "#d55e00", count: |populations| populations.lynx },
];

/// The yearly `counts` from `first_year` on as points, and the solution of `model` as lines.
pub fn svg(first_year: u32, counts: &[Populations], model: &Model) -> String {
    let years = counts.len() - 1;
    let solution: Vec<_> = successors(Some(model.start), |&now| Some(model.rates.step(now)))
        .take(years * STEPS_PER_YEAR + 1)
        .collect();
    let peaks = counts.iter().chain(&solution).map(|p| p.hare.max(p.lynx));
    let pelts = (peaks.fold(1.0, f64::max).ceil() as usize).next_multiple_of(PELTS_PER_TICK);
    let frame = Frame { years, pelts };

    let title = "Lotka–Volterra fit to the Hudson's Bay Company's pelts";
    let size = format!(r#"width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}""#);
    let font = r#"font-family="sans-serif" font-size="14""#;
    let mut parts = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>"#),
        format!(r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>"#),
        format!(r#"<text x="{LEFT}" y="32" font-size="18">{title}</text>"#),
    ];
    parts.extend(frame.axes(first_year));
    parts.extend(legend());
    for species in &SPECIES {
        let locate = |year, populations| (frame.x(year), frame.y((species.count)(populations)));
        let curve: Vec<_> = (solution.iter().enumerate())
            .map(|(step, now)| locate(step as f64 / STEPS_PER_YEAR as f64, now))
            .collect();
        parts.push(line(&curve, species.colour, 2.0));
        for (year, count) in counts.iter().enumerate() {
            parts.push(dot(locate(year as f64, count), species.colour));
        }
    }
    parts.push("</svg>\n".to_owned());
    parts.join("\n")
}

/// The ranges of both axes, which start at zero.
struct Frame {
    years: usize,
    pelts: usize,
}

impl Frame {
    fn x(&self, year: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * year / self.years as f64
    }

    fn y(&self, pelts: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * pelts / self.pelts as f64
    }

    fn axes(&self, first_year: u32) -> Vec<String> {
        let mut parts = Vec::new();
        for pelts in (0..=self.pelts).step_by(PELTS_PER_TICK) {
            let y = self.y(pelts as f64);
            parts.push(line(&[(LEFT, y), (RIGHT, y)], "#e0e0e0", 1.0));
            parts.push(text((LEFT - 10.0, y + 5.0), "end", &pelts.to_string()));
        }
        for year in (0..=self.years).step_by(YEARS_PER_TICK) {
            let x = self.x(year as f64);
            let label = (first_year as usize + year).to_string();
            parts.push(line(&[(x, BOTTOM), (x, BOTTOM + 5.0)], "black", 1.0));
            parts.push(text((x, BOTTOM + 22.0), "middle", &label));
        }
        let corner = [(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)];
        parts.push(line(&corner, "black", 1.0));
        parts.push(text((LEFT.midpoint(RIGHT), BOTTOM + 46.0), "middle", "year"));
        let label = text((-TOP.midpoint(BOTTOM), 26.0), "middle", "pelts (thousands)");
        parts.push(format!(r#"<g transform="rotate(-90)">{label}</g>"#));
        parts
    }
}

fn legend() -> Vec<String> {
    let mut parts = Vec::new();
    for (i, Species { name, colour, .. }) in SPECIES.iter().enumerate() {
        let (x, y) = (LEFT + 290.0 * i as f64, TOP - 25.0);
        let label = |offset, kind| text((x + offset, y + 5.0), "start", &format!("{name}, {kind}"));
        parts.push(dot((x + 4.0, y), colour));
        parts.push(label(16.0, "counted"));
        parts.push(line(&[(x + 135.0, y), (x + 160.0, y)], colour, 2.0));
        parts.push(label(168.0, "fitted"));
    }
    parts
}

fn line(points: &[(f64, f64)], colour: &str, width: f64) -> String {
    let pairs = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}"));
    let points = pairs.collect::<Vec<_>>().join(" ");
    format!(r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#)
}

fn dot((x, y): (f64, f64), colour: &str) -> String {
    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{colour}"/>"#)
}

fn text((x, y): (f64, f64), anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
}
