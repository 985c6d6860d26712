//! Draws the counts and the fitted model.

use std::iter::successors;

use crate::common::chart::{self, BLUE, ORANGE, Series};
use crate::model::{Model, Populations, STEPS_PER_YEAR};

/// The yearly `counts` from `first_year` on as points, and the solution of `model` as lines.
pub fn svg(first_year: u32, counts: &[Populations], model: &Model) -> String {
    let solution: Vec<_> = successors(Some(model.start), |&now| Some(model.rates.step(now)))
        .take((counts.len() - 1) * STEPS_PER_YEAR + 1)
        .collect();
    let species = |name: &str, colour, count: fn(&Populations) -> f64| {
        let dated = |per_year: usize| {
            move |(i, now)| (f64::from(first_year) + i as f64 / per_year as f64, count(now))
        };
        let fitted = solution.iter().enumerate().map(dated(STEPS_PER_YEAR));
        [
            Series::dots(
                &format!("{name}, counted"),
                colour,
                counts.iter().enumerate().map(dated(1)),
            ),
            Series::line(&format!("{name}, fitted"), colour, fitted),
        ]
    };
    let both = [species("hare", BLUE, |now| now.hare), species("lynx", ORANGE, |now| now.lynx)];
    let title = "Lotka–Volterra fit to the Hudson's Bay Company's pelts";
    chart::svg(title, ["year", "pelts (thousands)"], both.as_flattened())
}
