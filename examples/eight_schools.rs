//! Samples the eight-schools model with nuts-rs, and checks the result against quadrature.
//!
//! `cargo run --release --features nuts-rs --example eight_schools [PATH [DRAWS]]`

mod common;

use ad::prelude::*;
use common::Error;
use common::chart::{self, BLUE, ORANGE, Series};
use nuts_rs::rand::SeedableRng;
use nuts_rs::rand::rngs::ChaCha8Rng;
use nuts_rs::{CpuMath, DiagNutsSettings, sample_sequentially};

/// The effect of coaching in each school and its standard error, from Rubin (1981).
const SCHOOLS: [(f64, f64); 8] =
    [(28., 15.), (8., 10.), (-3., 16.), (7., 11.), (-1., 9.), (1., 11.), (18., 10.), (12., 18.)];

/// The mean effect is normal and the spread half Cauchy, both with scale 5.
#[differentiable]
fn log_prior(mean: f64, spread: f64) -> f64 {
    -0.5 * (mean / 5.0).powi(2) - (spread / 5.0).powi(2).ln_1p()
}

/// The parameters are the mean, the spread's logarithm, and each school's offset in spreads.
#[differentiable]
fn log_density(x: &[f64]) -> f64 {
    let (mean, spread) = (x[0], x[1].exp());
    let mut total = log_prior(mean, spread) + x[1];
    for (offset, (effect, error)) in x[2..].iter().zip(SCHOOLS) {
        total -= 0.5 * (offset * offset + ((effect - mean - spread * offset) / error).powi(2));
    }
    total
}

/// The spread's density on a grid, and the posterior means of the mean and the spread. The offsets
/// have a closed integral, which leaves two dimensions.
fn by_quadrature() -> (Vec<(f64, f64)>, [f64; 2]) {
    const STEP: f64 = 0.25;
    let (mut density, mut moments) = (Vec::new(), [0.0; 2]);
    for spread in (0..400).map(|i| (f64::from(i) + 0.5) * STEP) {
        let mut mass = 0.0;
        for mean in (-30..40).map(f64::from) {
            let misfit = SCHOOLS.map(|(effect, error)| {
                let variance = error * error + spread * spread;
                (effect - mean).powi(2) / variance + variance.ln()
            });
            let weight = (log_prior(mean, spread) - 0.5 * misfit.iter().sum::<f64>()).exp();
            (mass, moments) =
                (mass + weight, [moments[0] + weight * mean, moments[1] + weight * spread]);
        }
        density.push((spread, mass));
    }
    let total: f64 = density.iter().map(|point| point.1).sum();
    density.iter_mut().for_each(|point| point.1 /= total * STEP);
    (density, moments.map(|moment| moment / total))
}

fn run() -> Result<(), Error> {
    let count = common::size(20_000, 500)?;
    let (start, mut rng) = ([0.1; 10], ChaCha8Rng::seed_from_u64(8));
    let math = CpuMath::new(diff!(log_density).prepare(start)?);
    let settings = DiagNutsSettings { num_tune: 400, ..Default::default() };
    let (mut draws, mut divergences) = (Vec::new(), 0);
    for draw in
        sample_sequentially(math, settings, &start, 400 + count as u64, 0, &mut rng)?.skip(400)
    {
        let (x, progress) = draw?;
        draws.push([x[0], x[1].exp()]);
        divergences += usize::from(progress.diverging);
        if draws.len() % (count / 5) == 0 {
            eprintln!("{} of {count} draws, {divergences} divergent", draws.len());
        }
    }

    let (density, exact) = by_quadrature();
    for (i, name) in ["mean effect", "spread"].into_iter().enumerate() {
        let sampled = draws.iter().map(|draw| draw[i]).sum::<f64>() / count as f64;
        println!("{name:<12} {sampled:.2} sampled, {:.2} by quadrature", exact[i]);
        // Both have a posterior deviation near 3.3, and a draw is worth at least half of one.
        if (sampled - exact[i]).abs() > 4.0 * 3.3 / (count as f64 / 2.0).sqrt() {
            return Err(Error::msg(format!("the sampled {name} is too far from the exact one")));
        }
    }
    let share =
        |bin: f64| draws.iter().filter(|draw| draw[1].floor() == bin).count() as f64 / count as f64;
    let series = [
        Series::dots("draws", BLUE, (0..20).map(f64::from).map(|bin| (bin + 0.5, share(bin)))),
        Series::line("quadrature", ORANGE, density.into_iter().take_while(|point| point.0 < 20.0)),
    ];
    let title = "Eight schools: how much the effects of coaching differ";
    common::write("eight_schools.svg", chart::svg(title, ["spread", "posterior density"], &series))
}

fn main() -> std::process::ExitCode {
    common::exit_with(run())
}
