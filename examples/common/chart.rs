//! Draws points and lines as an SVG picture.

const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 480.0;

// The edges of the plotting area, in pixels.
const LEFT: f64 = 70.0;
const RIGHT: f64 = WIDTH - 30.0;
const TOP: f64 = 85.0;
const BOTTOM: f64 = HEIGHT - 60.0;

// Blue and orange stay distinct under the common kinds of colour blindness.
pub const BLUE: &str = "#0072b2";
pub const ORANGE: &str = "#d55e00";

type Point = (f64, f64);

/// What has one entry in the legend.
pub struct Series {
    name: String,
    colour: &'static str,
    is_line: bool,
    points: Vec<Point>,
}

impl Series {
    pub fn dots(name: &str, colour: &'static str, points: impl Iterator<Item = Point>) -> Self {
        Self { name: name.to_owned(), colour, is_line: false, points: points.collect() }
    }

    pub fn line(name: &str, colour: &'static str, points: impl Iterator<Item = Point>) -> Self {
        Self { is_line: true, ..Self::dots(name, colour, points) }
    }

    fn draw(&self, pixels: &[Point]) -> String {
        let colour = self.colour;
        let dot =
            |(x, y): &Point| format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{colour}"/>"#);
        if self.is_line { line(pixels, colour, 2.0) } else { pixels.iter().map(dot).collect() }
    }
}

/// A range that starts and ends at a tick.
struct Axis {
    ticks: std::ops::RangeInclusive<i64>,
    step: f64,
}

impl Axis {
    fn new(numbers: impl Iterator<Item = f64> + Clone) -> Self {
        let least = numbers.clone().fold(f64::INFINITY, f64::min);
        let most = numbers.fold(least + 1e-9, f64::max);
        let unit = 10_f64.powf(((most - least) / 10.0).log10().floor());
        let fits = |step: &f64| most - least <= 10.0 * step;
        let step = [unit, 2.0 * unit, 5.0 * unit].into_iter().find(fits).unwrap_or(10.0 * unit);
        Self { ticks: (least / step).floor() as i64..=(most / step).ceil() as i64, step }
    }

    /// Where a number lies between two edges.
    fn pixel(&self, number: f64, from: f64, to: f64) -> f64 {
        let (first, last) = (*self.ticks.start() as f64, *self.ticks.end() as f64);
        from + (to - from) * (number / self.step - first) / (last - first)
    }

    fn labels(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        let numbers = self.ticks.clone().map(|tick| tick as f64 * self.step);
        numbers.map(move |number| (number, format!("{number:.decimals$}")))
    }
}

pub fn svg(title: &str, [x_label, y_label]: [&str; 2], series: &[Series]) -> String {
    let points = series.iter().flat_map(|series| &series.points);
    let (across, up) = (Axis::new(points.clone().map(|p| p.0)), Axis::new(points.map(|p| p.1)));
    let locate = |&(x, y): &Point| (across.pixel(x, LEFT, RIGHT), up.pixel(y, BOTTOM, TOP));

    let size = format!(r#"width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}""#);
    let font = r#"font-family="sans-serif" font-size="14""#;
    let mut parts = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>"#),
        format!(r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>"#),
        format!(r#"<text x="{LEFT}" y="32" font-size="18">{title}</text>"#),
    ];
    for (number, label) in up.labels() {
        let y = up.pixel(number, BOTTOM, TOP);
        parts.push(line(&[(LEFT, y), (RIGHT, y)], "#e0e0e0", 1.0));
        parts.push(text((LEFT - 10.0, y + 5.0), "end", &label));
    }
    for (number, label) in across.labels() {
        let x = across.pixel(number, LEFT, RIGHT);
        parts.push(line(&[(x, BOTTOM), (x, BOTTOM + 5.0)], "black", 1.0));
        parts.push(text((x, BOTTOM + 22.0), "middle", &label));
    }
    parts.push(line(&[(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], "black", 1.0));
    parts.push(text((LEFT.midpoint(RIGHT), BOTTOM + 46.0), "middle", x_label));
    let label = text((-TOP.midpoint(BOTTOM), 22.0), "middle", y_label);
    parts.push(format!(r#"<g transform="rotate(-90)">{label}</g>"#));

    for (i, series) in series.iter().enumerate() {
        let (x, y) = (LEFT + 175.0 * i as f64, TOP - 25.0);
        let sample = [(x + 20.0, y), (x, y)];
        parts.push(series.draw(&sample[..1 + usize::from(series.is_line)]));
        parts.push(text((x + 30.0, y + 5.0), "start", &series.name));
        parts.push(series.draw(&series.points.iter().map(locate).collect::<Vec<_>>()));
    }
    parts.push("</svg>\n".to_owned());
    parts.join("\n")
}

fn line(points: &[Point], colour: &str, width: f64) -> String {
    let pairs = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}"));
    let points = pairs.collect::<Vec<_>>().join(" ");
    format!(r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#)
}

fn text((x, y): Point, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
}
