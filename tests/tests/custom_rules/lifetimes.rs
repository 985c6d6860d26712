//! A rule in the registry cannot keep what a caller only lends.

use ad::prelude::*;
use ad::rules::{FaultKind, RuleSet, forward_rule, reverse_rule};
use ad::{Error, Function, Program};

use crate::{assert_gradient, assert_modes};

type Forever<'a> = &'static [f64];
type Both<'a> = (&'a [f64], &'a [f64]);

#[track_caller]
fn assert_misfit(f: &Function<f64, f64, impl Program<f64, f64>>) {
    let Err(Error::Rules(faults)) = f.value_and_gradient(2.0) else { panic!("it ran") };
    assert_eq!(faults[0].kind(), FaultKind::Signature);
}

#[test]
fn a_trait_object_keeps_its_bound() {
    #[differentiable(open)]
    fn scaled(x: f64, #[ad(skip)] factor: Box<dyn Fn() -> f64 + '_>) -> f64 {
        x * factor()
    }
    fn head(values: &[f64]) -> Box<dyn Fn() -> f64 + '_> {
        Box::new(|| values[0])
    }
    let f = diff!(|x: f64| scaled(x, head(&[3.0])));
    let rules = RuleSet::scope();
    let keeps = reverse_rule!(scaled, |x: f64, #[ad(skip)] factor: Box<dyn Fn() -> f64>| {
        (x * factor(), move |dy, dx| *dx.unwrap() += dy * factor())
    });
    rules.add(keeps).unwrap();
    assert_misfit(&f);
    let reads = reverse_rule!(scaled, |x: f64, #[ad(skip)] factor: Box<dyn Fn() -> f64 + '_>| {
        let factor = factor();
        (x * factor, move |dy, dx| *dx.unwrap() += 10.0 * dy * factor)
    });
    rules.replace(reads).unwrap();
    assert_eq!(f.value_and_gradient(2.0), Ok((6.0, 30.0)));
}

#[test]
fn an_alias_cannot_drop_a_lifetime() {
    fn plain(x: f64, weights: &[f64]) -> f64 {
        x * weights[0]
    }
    #[differentiable(open)]
    fn declared(x: f64, weights: &[f64]) -> f64 {
        plain(x, weights)
    }
    let rules = RuleSet::scope();
    rules.add(reverse_rule!(plain, |x: f64, w: Forever<'_>| (x * w[0], |_, _, _| ()))).unwrap();
    assert_misfit(&diff!(|x: f64| declared(x, &[3.0])));
    rules.add(reverse_rule!(declared, |x: f64, w: Forever<'_>| (x * w[0], |_, _, _| ()))).unwrap();
    assert_misfit(&diff!(|x: f64| declared(x, &[3.0])));
}

#[test]
fn an_alias_cannot_tie_two_lifetimes() {
    fn plain((a, b): (&[f64], &[f64])) -> f64 {
        a[0] * b[0]
    }
    #[differentiable(open)]
    fn caller(x: f64) -> f64 {
        plain((&[x][..], &[3.0][..]))
    }
    let rules = RuleSet::scope();
    rules.add(reverse_rule!(plain, |both: Both<'_>| (plain(both), |_, _| ()))).unwrap();
    assert_misfit(&diff!(caller));
}

#[test]
fn a_function_type_binds_its_own_lifetimes() {
    type Measure = fn(&[f64]) -> f64;
    #[differentiable(open)]
    fn scaled(x: f64, #[ad(skip)] a: Measure, #[ad(skip)] b: &dyn Fn(&[f64]) -> f64) -> f64 {
        x * a(&[1.0]) * b(&[1.0])
    }
    #[rrule(scaled)]
    fn reverse(
        x: f64,
        #[ad(skip)] a: for<'v> fn(&'v [f64]) -> f64,
        #[ad(skip)] b: &dyn Fn(&[f64]) -> f64,
    ) -> (f64, impl Fn(f64, Option<&mut f64>)) {
        (scaled(x, a, b), |dy, dx| *dx.unwrap() += 10.0 * dy)
    }
    const HEAD: Measure = |values| values[0];
    assert_modes(&diff!(|x: &[f64]| scaled(x[0], HEAD, &HEAD)), &[2.0], &[10.0], &[1.0]);
}

#[test]
fn a_pushforward_may_borrow_its_arguments() {
    #[differentiable(open)]
    fn dot(a: &[f64], b: &[f64]) -> f64 {
        a[0] * b[0]
    }
    #[frule(dot)]
    fn forward<'a>(a: &'a [f64], b: &'a [f64]) -> (f64, impl Fn(&[f64], &[f64]) -> f64) {
        (dot(a, b), |da, db| dot(da, b) + dot(a, db))
    }
    let f = diff!(|x: &[f64]| dot(x, &x[1..]));
    assert_gradient(&f, &[2.0, 3.0], &[3.0, 2.0]);

    let (rules, factors) = (RuleSet::scope(), vec![10.0]);
    let scaled = forward_rule!(dot, move |a: &[f64], b: &[f64]| {
        (dot(a, b), |da, db| dot(&factors, &[1.0]) * (dot(da, b) + dot(a, db)))
    });
    rules.replace(scaled).unwrap();
    assert_modes(&f, &[2.0, 3.0], &[3.0, 2.0], &[30.0, 20.0]);
    rules.replace(forward_rule!(dot, |a: &[f64], b: &[f64]| forward(a, b))).unwrap();
    assert_gradient(&f, &[2.0, 3.0], &[3.0, 2.0]);
}
