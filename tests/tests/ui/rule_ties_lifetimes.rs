//! A rule that would keep a borrow longer than its function can.
use ad::prelude::*;

#[differentiable(open)]
fn noted(x: f64, #[ad(skip)] _log: &mut Vec<&str>, #[ad(skip)] _note: &str) -> f64 {
    x
}

#[frule(noted)]
fn forward<'a>(
    x: f64,
    #[ad(skip)] log: &mut Vec<&'a str>,
    #[ad(skip)] note: &'a str,
) -> (f64, impl Fn(f64) -> f64) {
    log.push(note);
    (x, |dx| dx)
}

fn main() {}
