//! `test_rule!` passes right rules, in each form of rule and of call.

use std::rc::Rc;

use ad::NoTangent;
use ad::prelude::*;
use ad::testing::{FailureKind, Tested, test_rule};

use self::foreign::{Arrow, ArrowTangent, Twins, TwinsTangent};
use crate::assert_fails;

/// Plain code, which stands for another crate's.
mod foreign {
    pub fn scale(values: &mut [f64], factor: f64) {
        values.iter_mut().for_each(|value| *value *= factor);
    }

    pub fn power(x: f32, n: i32) -> f32 {
        x.powi(n)
    }

    pub fn unruled(x: f64) -> f64 {
        x
    }

    /// It has neither `Debug` nor `PartialEq`.
    #[derive(Clone, ad::Differentiable)]
    pub struct Arrow {
        pub x: f64,
        pub y: f64,
    }

    impl Arrow {
        pub fn stretch(&mut self, factor: f64) {
            self.x *= factor;
        }
        pub fn area(&self) -> f64 {
            self.x * self.y
        }
    }

    #[derive(Clone, ad::Differentiable)]
    pub struct Twins<T>(pub T, pub T);

    impl<T> Twins<T> {
        pub fn into_second(self) -> T {
            self.1
        }
    }
}

fn modes(tested: Tested) -> [bool; 3] {
    [tested.forward, tested.reverse, tested.compiled]
}

#[frule(foreign::scale)]
fn scale_forward(values: &mut [f64], factor: f64) -> ((), impl Fn(&mut [f64], f64)) {
    let old = values.to_vec();
    (foreign::scale(values, factor), move |d, dfactor| {
        d.iter_mut().zip(&old).for_each(|(d, old)| *d = *d * factor + old * dfactor);
    })
}

#[rrule(foreign::scale)]
fn scale_reverse(
    values: &mut [f64],
    factor: f64,
) -> ((), impl Fn((), &mut [f64], Option<&mut f64>)) {
    let old = values.to_vec();
    (foreign::scale(values, factor), move |(), d, dfactor| {
        if let Some(dfactor) = dfactor {
            *dfactor += d.iter().zip(&old).map(|(d, old)| d * old).sum::<f64>();
        }
        foreign::scale(d, factor);
    })
}

#[test]
fn a_foreign_free_function_with_a_mutable_argument() {
    let test = |mut values: Vec<f64>, factor| test_rule!(foreign::scale(&mut values, factor));
    assert_eq!(modes(test(vec![1.0, -2.0, 0.0], 3.0).unwrap()), [true; 3]);
    test(vec![1e-12, 1e9], 0.0).unwrap();
    test((0..500).map(f64::from).collect(), -0.3).unwrap();

    let mut array = [1.0, 2.0, 3.0];
    test_rule!(foreign::scale(&mut array[1..], 2.0)).unwrap();
    assert_eq!(array, [1.0, 2.0, 3.0]);
}

#[frule(foreign::power)]
fn power_forward(x: f32, n: i32) -> (f32, impl Fn(f32, NoTangent) -> f32) {
    (x.powi(n), move |dx, _| n as f32 * x.powi(n - 1) * dx)
}

#[test]
fn an_integer_and_single_precision_in_one_mode() {
    assert_eq!(modes(test_rule!(foreign::power(1.3, 5)).unwrap()), [true, false, false]);
}

#[rrule(Arrow::stretch)]
fn stretch_reverse(
    a: &mut Arrow,
    factor: f64,
) -> ((), impl Fn((), &mut ArrowTangent, Option<&mut f64>)) {
    let x = a.x;
    (a.stretch(factor), move |(), d, dfactor| {
        dfactor.into_iter().for_each(|dfactor| *dfactor += x * d.x);
        d.x *= factor;
    })
}

#[frule(Arrow::area)]
fn area_forward(a: &Arrow) -> (f64, impl Fn(&ArrowTangent) -> f64) {
    (a.area(), |d| d.x * a.y + a.x * d.y)
}

#[rrule(Twins::into_second)]
fn second_reverse<T: Differentiable>(
    twins: Twins<T>,
) -> (T, impl Fn(T::Tangent, Option<&mut TwinsTangent<T>>)) {
    (twins.into_second(), |dy, d| ad::tangent::add(&mut d.unwrap().1, dy))
}

#[test]
fn methods_with_each_receiver() {
    let mut arrow = Arrow { x: 2.0, y: 3.0 };
    assert_eq!(modes(test_rule!((&mut arrow).stretch(1.5)).unwrap()), [false, true, true]);
    let borrowed = &arrow;
    assert_eq!(modes(test_rule!(borrowed.area()).unwrap()), [true, false, false]);
    test_rule!(Arrow::area(&arrow)).unwrap();
    let tested = test_rule!(Twins(vec![1.0], vec![2.0, 3.0]).into_second()).unwrap();
    assert_eq!(modes(tested)[..2], [false, true]);
}

#[differentiable(frule = pick_forward, rrule = pick_reverse)]
fn pick(values: &[f64], #[ad(skip)] choose: impl Fn() -> usize) -> (f64, usize) {
    (values[choose()], choose())
}

type Picked = (f64, NoTangent);

fn pick_forward(
    values: &[f64],
    choose: impl Fn() -> usize,
) -> ((f64, usize), impl Fn(&[f64]) -> Picked) {
    let i = choose();
    ((values[i], i), move |d| (d[i], NoTangent))
}

fn pick_reverse(
    values: &[f64],
    choose: impl Fn() -> usize,
) -> ((f64, usize), impl Fn(Picked, Option<&mut [f64]>) + 'static) {
    let i = choose();
    ((values[i], i), move |dy, d| d.unwrap()[i] += dy.0)
}

#[test]
fn a_closed_function_with_a_skipped_argument() {
    let (values, second): (&[f64], _) = (&[1.0, 2.0], || 1);
    let tested = test_rule!(pick(
        &values[..],
        #[ad(skip)]
        second
    ))
    .unwrap();
    assert_eq!(modes(tested)[..2], [true; 2]);

    let phrases = ["cannot step values: `&[f64]` is a shared reference", "as `&x`"];
    assert_fails(
        test_rule!(pick(
            values,
            #[ad(skip)]
            second
        )),
        FailureKind::Untestable,
        &phrases,
    );
}

#[test]
fn an_open_function_has_the_rules_of_the_moment() {
    #[differentiable(open)]
    fn square(x: Rc<f64>) -> f64 {
        *x * *x
    }
    let test = || test_rule!(square(Rc::new(3.0)));
    assert_fails(
        test(),
        FailureKind::NoRule,
        &["forward mode: the derivative comes from its body"],
    );
    let rule = ad::rules::reverse_rule!(square, |x: Rc<f64>| {
        let x = *x;
        (x * x, move |dy: f64, dx: Option<&mut Box<f64>>| **dx.unwrap() += 2.0 * x * dy)
    });
    let scope = ad::rules::RuleSet::scope();
    scope.add(rule).unwrap();
    assert_eq!(modes(test().unwrap())[..2], [false, true]);
}

#[test]
fn a_function_with_no_rule_fails() {
    #[differentiable]
    fn wrapper(x: f64) -> f64 {
        x.sin()
    }
    #[inactive]
    fn noise(x: f64) -> f64 {
        x
    }
    let kind = FailureKind::NoRule;
    assert_fails(
        test_rule!(wrapper(1.0)),
        kind,
        &["reverse mode: the derivative comes from its body"],
    );
    assert_fails(test_rule!(noise(1.0)), kind, &["the function is inactive"]);
    assert_fails(test_rule!(foreign::unruled(1.0)), kind, &["unruled", "no reverse rule"]);
}

#[test]
fn what_cannot_be_tested_does_not_pass() {
    let kind = FailureKind::Untestable;
    let root = |x: f64, tolerance| test_rule!(x.abs(), tolerance = tolerance);
    assert_fails(root(0.0, 1e-8), kind, &["do not settle", "at x: 0.0"]);
    assert_fails(root(f64::NAN, 1e-8), kind, &["do not settle"]);
    assert_fails(root(1.0, f64::NAN), kind, &["the tolerance must lie between 0 and 1"]);
    assert_fails(test_rule!(foreign::scale(&mut [0.0; 0], 1.0)), kind, &["no floats"]);
}
