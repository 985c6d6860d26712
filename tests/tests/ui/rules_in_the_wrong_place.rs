//! A rule or `open` where it could not take effect.
use ad::prelude::*;

#[differentiable(open)]
fn generic<T>(x: T) -> T {
    x
}

#[differentiable(open)]
fn borrowed(x: &[f64]) -> &f64 {
    &x[0]
}

#[differentiable(open)]
fn higher_order(f: impl Fn(f64) -> f64) -> f64 {
    f(1.0)
}

#[derive(Differentiable)]
struct Mass(f64);

#[differentiable]
impl Mass {
    fn closed(&self) -> f64 {
        self.0
    }
}

#[frule(Mass::closed)]
fn for_a_closed_method(mass: &Mass) -> (f64, impl Fn(&MassTangent) -> f64) {
    (mass.0, |d| d.0)
}

#[frule(f64::sin)]
fn for_a_method_of_std(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x, |dx| dx)
}

#[differentiable(frule = for_a_closed_method)]
impl Mass {
    fn plain(&self) -> f64 {
        self.0
    }
}

#[differentiable]
trait Weight {
    #[differentiable(open)]
    fn weight(&self) -> f64;
}

impl Mass {
    fn unmarked(&self) -> f64 {
        self.0
    }
}

ad::rules::inactive!(Mass::unmarked);

#[differentiable(open)]
impl Mass {
    fn open(&self) -> f64 {
        self.0
    }
}

ad::rules::inactive!(impl Mass { fn open(&self) -> f64; });

fn foreign(x: f64) -> f64 {
    x
}

#[frule(foreign)]
fn for_open_callers(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x, |dx| dx)
}

#[differentiable]
fn closed_caller(x: f64) -> f64 {
    foreign(generic(x))
}

fn main() {}
