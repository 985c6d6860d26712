//! The plain call of a `diff!` function, and the check of its gradient.

use std::cell::Cell;
use std::rc::Rc;

use ad::prelude::*;
use ad::testing::{FailureKind, check_gradient, check_gradient_within};

use crate::assert_fails;

#[derive(Differentiable)]
struct Layer {
    weights: Vec<f64>,
    bias: f64,
}

/// It is not `Clone`.
#[derive(Differentiable)]
struct Model {
    layers: Vec<Layer>,
    gain: Rc<f32>,
}

fn model() -> Model {
    let layer = |bias| Layer { weights: vec![0.5, -1.5], bias };
    Model { layers: vec![layer(0.1), layer(2.0)], gain: Rc::new(1.5) }
}

/// Its rule is wrong on purpose, in its slope and then in its value.
#[differentiable(rrule = square_reverse)]
fn square(x: f64, #[ad(skip)] _errors: [f64; 2]) -> f64 {
    x * x
}

fn square_reverse(x: f64, errors: [f64; 2]) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (x * x + errors[1], move |dy, dx| *dx.unwrap() += (2.0 + errors[0]) * x * dy)
}

#[differentiable]
fn loss(model: &Model, #[ad(skip)] errors: [f64; 2]) -> f64 {
    let mut sum = f64::from(*model.gain);
    for layer in &model.layers {
        sum += layer.weights[0] * layer.weights[1].sin() + square(layer.bias, errors);
    }
    sum
}

#[test]
fn the_worst_entry_is_named() {
    let check = |errors| check_gradient(&diff!(|model: &Model| loss(model, errors)), model());
    check([0.0; 2]).unwrap();
    let phrases = [
        "wrong in 2 of 7 entries, and worst at layers[1].bias",
        "gradient: 6.0",
        "finite differences: 4.0",
        "at layers[1].bias: 2.0",
    ];
    assert_fails(check([1.0, 0.0]), FailureKind::Derivative, &phrases);
    assert_fails(check([f64::NAN, 0.0]), FailureKind::Derivative, &["gradient: NaN"]);
    assert_fails(check([0.0, 1.0]), FailureKind::Value, &["plain call"]);
}

#[test]
fn a_derivative_that_is_cut_is_found() {
    let f = diff!(|x: &[f64]| x[0] * stop_gradient(x[1]));
    let mut point = [2.0, 3.0];
    let phrases = ["worst at input[1]", "gradient: 0.0", "finite differences: 2.0"];
    assert_fails(check_gradient(&f, &mut point[..]), FailureKind::Derivative, &phrases);
    assert_eq!(point, [2.0, 3.0]);
}

#[test]
fn the_tolerance_can_be_set() {
    let f = diff!(|x: f64| square(x, [2e-7, 0.0]));
    assert_fails(check_gradient(&f, 3.0), FailureKind::Derivative, &["worst at input"]);
    check_gradient_within(&f, 3.0, 1e-6).unwrap();
}

/// Each function is also given an error of a millionth, which must not pass.
#[test]
fn no_one_step_has_to_suit_every_function() {
    #[differentiable]
    fn hard(case: usize, x: f64) -> f64 {
        match case {
            0 => (1e4 * x).sin(),
            1 => (-((x - 1.0) * 1e4).powi(2)).exp(),
            2 => (x - 1.0).abs() + x * x,
            3 => (x - 1.0).ln(),
            4 => x.cos() + x,
            5 => (1e5 * (x - 1.0)).tanh(),
            6 => (1000.0 * x).fract(),
            _ => 1e4 + x,
        }
    }
    let points = [1.3, 1.00005, 1.0001, 1.001, 1e-14, 1.0, 1.0004, 1.0];
    for (case, x) in points.into_iter().enumerate() {
        let check = |error: f64| {
            let f = diff!(|x: f64| {
                let y = hard(case, x);
                y + error * (y - stop_gradient(y))
            });
            check_gradient(&f, x)
        };
        check(0.0).unwrap_or_else(|failure| panic!("case {case}: {failure}"));
        assert_eq!(check(1e-6).map_err(|f| f.kind()), Err(FailureKind::Derivative), "case {case}");
    }
}

#[test]
fn noise_from_cancellation_is_allowed_for() {
    let f = diff!(|x: f64| (x * x + 1.0).sqrt() - x);
    (300..600).for_each(|x| check_gradient(&f, f64::from(x) + 0.3).unwrap());
}

#[test]
fn a_minimum_passes_and_a_kink_is_reported() {
    let f = diff!(|x: &[f64]| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).abs() * x[2]);
    check_gradient(&f, [1.0, 1.0, 0.0]).unwrap();
    let phrases = ["do not settle for the derivative with respect to input[0]"];
    assert_fails(check_gradient(&f, vec![1.0; 3]), FailureKind::Untestable, &phrases);
}

#[test]
fn an_input_that_cannot_be_moved_is_reported() {
    let outcome = check_gradient(&diff!(|a: f64, b: &f64| a * b), (1.0, &2.0));
    assert_fails(outcome, FailureKind::Untestable, &["cannot step value.1: `&f64`"]);
}

#[test]
fn the_plain_call_runs_the_code_once_and_no_rule() {
    assert_eq!(diff!(|x: f64| square(x, [0.0, 1.0])).value(3.0).unwrap(), 9.0);
    assert_eq!(diff!(f64::sqrt).value(9.0).unwrap(), 3.0);

    let (calls, weights) = (Rc::new(Cell::new(0)), vec![2.0, 3.0]);
    let counter = Rc::clone(&calls);
    let f = diff!(move |x: &[f64]| -> Vec<f64> {
        counter.set(counter.get() + 1);
        x.iter().zip(&weights).map(|(x, weight)| x * weight).collect()
    });
    assert_eq!(
        [f.value([1.0, 2.0]).unwrap(), f.value([0.5]).unwrap()],
        [vec![2.0, 6.0], vec![1.0]]
    );
    assert_eq!(calls.get(), 2);
}
