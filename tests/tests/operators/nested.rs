//! A derivative inside a differentiated function.

use ad::prelude::*;
use ad::testing::count_sweeps;
use ad::{Function, Program};

use crate::{assert_close, message};

/// Checks the value and the slope with each mode outside.
#[track_caller]
pub(crate) fn check(f: &Function<f64, f64, impl Program<f64, f64>>, x: f64, expected: [f64; 2]) {
    let (reverse, forward) = (f.value_and_gradient(x).unwrap(), f.value_and_jvp(x, &1.0).unwrap());
    assert_close(&[reverse.0, reverse.1], &expected, 1e-12);
    assert_close(&[forward.0, forward.1], &expected, 1e-12);
    assert_close(&[f.value(x).unwrap()], &expected[..1], 1e-12);
}

#[test]
fn the_inner_input_may_be_the_outer_one() {
    let reverse = diff!(|x: f64| x * diff!(|y: f64| y).value_and_gradient(x).unwrap().1);
    let forward = diff!(|x: f64| x * diff!(|y: f64| y).value_and_jvp(x, &1.0).unwrap().1);
    check(&reverse, 1.0, [1.0, 1.0]);
    check(&forward, 1.0, [1.0, 1.0]);
}

#[test]
fn perturbations_are_not_confused() {
    let reverse = diff!(|x: f64| x * diff!(|y: f64| x + y).value_and_gradient(1.0).unwrap().1);
    let forward = diff!(|x: f64| x * diff!(|y: f64| x + y).value_and_jvp(1.0, &1.0).unwrap().1);
    check(&reverse, 1.0, [1.0, 1.0]);
    check(&forward, 1.0, [1.0, 1.0]);
}

#[differentiable]
fn both_roles(x: f64) -> f64 {
    let (value, slope) = diff!(|y: f64| x * y * y.sin()).value_and_gradient(x).unwrap();
    value + slope
}

#[test]
fn one_value_can_be_captured_and_be_the_input() {
    let (x, (sin, cos)) = (0.7, 0.7_f64.sin_cos());
    let value = x * x * sin + x * sin + x * x * cos;
    let slope = 2.0 * x * sin + x * x * cos + sin + 3.0 * x * cos - x * x * sin;
    check(&diff!(both_roles), x, [value, slope]);
}

#[test]
fn each_mix_of_modes_makes_its_own_sweeps() {
    let reverse = diff!(|x: f64| diff!(|y: f64| x * y * y).value_and_gradient(x).unwrap().1);
    let forward = diff!(|x: f64| diff!(|y: f64| x * y * y).value_and_jvp(x, &1.0).unwrap().1);
    let counts = |work: &dyn Fn() -> f64| {
        let (slope, own) = count_sweeps(work);
        assert_eq!(slope, 12.0);
        [own.forward, own.reverse, own.inner_forward, own.inner_reverse]
    };
    assert_eq!(counts(&|| reverse.value_and_gradient(3.0).unwrap().1), [0, 1, 0, 1]);
    assert_eq!(counts(&|| forward.value_and_gradient(3.0).unwrap().1), [0, 1, 1, 0]);
    assert_eq!(counts(&|| reverse.value_and_jvp(3.0, &1.0).unwrap().1), [1, 0, 0, 1]);
    assert_eq!(counts(&|| forward.value_and_jvp(3.0, &1.0).unwrap().1), [1, 0, 1, 0]);
}

#[differentiable]
pub(crate) fn slope(f: &Function<f64, f64, impl Program<f64, f64>>, x: f64) -> f64 {
    f.value_and_gradient(x).unwrap().1
}

#[differentiable]
fn slope_forward(f: &Function<f64, f64, impl Program<f64, f64>>, x: f64) -> f64 {
    f.value_and_jvp(x, &1.0).unwrap().1
}

#[differentiable]
fn second_of_wave(x: f64) -> f64 {
    slope(&diff!(|y: f64| slope_forward(&diff!(|z: f64| (2.0 * z).sin() * x), y)), x)
}

#[test]
fn orders_stack() {
    let (x, (sin, cos)) = (0.4, 0.8_f64.sin_cos());
    let f = diff!(second_of_wave);
    check(&f, x, [-4.0 * x * sin, -4.0 * sin - 8.0 * x * cos]);
    let fourth = f.value_gradient_and_hvp(x, &1.0).unwrap().2;
    assert_close(&[fourth], &[-16.0 * cos + 16.0 * x * sin], 1e-12);
}

#[differentiable]
fn descend(
    objective: &Function<[f64], f64, impl Program<[f64], f64>>,
    start: &[f64],
) -> Result<Vec<f64>, ad::Error> {
    let mut x = start.to_vec();
    for _ in 0..3 {
        let (_, gradient) = objective.value_and_gradient(&x)?;
        for (x, g) in x.iter_mut().zip(&gradient) {
            *x -= 0.25 * g;
        }
    }
    Ok(x)
}

#[differentiable]
fn through_descent(a: f64) -> f64 {
    let bowl = diff!(|x: &[f64]| (x[0] - a).powi(2) + (x[1] - a * a).powi(2));
    let x = descend(&bowl, &[0.0, 0.0]).unwrap();
    x[0] + x[1]
}

#[test]
fn an_optimiser_can_be_differentiated() {
    check(&diff!(through_descent), 3.0, [0.875 * 12.0, 0.875 * 7.0]);
}

#[differentiable]
fn norm_of_gradient<P: Program<[f64], f64>>(f: &Function<[f64], f64, P>, x: &[f64]) -> f64 {
    f.value_and_gradient(x).unwrap().1.iter().map(|g| g * g).sum()
}

#[test]
fn a_function_can_be_an_argument() {
    let f = diff!(|a: f64| norm_of_gradient(&diff!(|x: &[f64]| a * x[0] * x[1]), &[a, 2.0]));
    check(&f, 3.0, [36.0 + 81.0, 24.0 + 108.0]);
    let inner = diff!(|x: &[f64]| x[0] * x[0] * x[1]);
    check(&diff!(|a: f64| norm_of_gradient(&inner, &[a, 1.0])), 2.0, [32.0, 48.0]);
}

#[test]
fn seeds_and_directions_may_be_active() {
    let vjp = diff!(|a: f64| {
        let f = diff!(|x: f64, y: f64| [x * y, a * y]);
        let (dx, dy) = f.value_and_vjp((a, 2.0), &[a, 1.0]).unwrap().1;
        dx + dy
    });
    check(&vjp, 3.0, [6.0 + 12.0, 2.0 + 7.0]);
    let jvps = diff!(|a: f64| {
        let slopes = diff!(|x: f64| x * x).value_and_jvps(a, &[a, 1.0]).unwrap().1;
        slopes[0] + slopes[1]
    });
    check(&jvps, 3.0, [24.0, 14.0]);
    check(&diff!(|a: f64| diff!(|x: f64| a * x).value(a).unwrap()), 3.0, [9.0, 6.0]);
}

#[test]
fn an_inner_derivative_can_decide_a_branch() {
    let f = diff!(|x: f64| {
        if diff!(|y: f64| x * y).value_and_gradient(1.0).unwrap().1 > 0.0 { x * x } else { -x }
    });
    check(&f, 3.0, [9.0, 6.0]);
    check(&f, -3.0, [3.0, -1.0]);
}

#[derive(Differentiable)]
#[ad(nested)]
struct Spring {
    stiffness: f64,
    stretch: Vec<f64>,
}

#[test]
fn the_inner_input_may_be_a_derived_type() {
    let f = diff!(|a: f64| {
        let energy = diff!(|spring: &Spring| spring.stiffness * spring.stretch[0].powi(2));
        let spring = Spring { stiffness: a, stretch: vec![2.0 * a] };
        let gradient = energy.value_and_gradient(&spring).unwrap().1;
        gradient.stiffness + gradient.stretch[0]
    });
    check(&f, 3.0, [72.0, 48.0]);
}

#[test]
fn an_inner_mistake_is_an_error_for_the_inner_caller() {
    let f = diff!(|x: f64| match diff!(|y: &[f64]| x * y[0]).value_and_jvp([x], &vec![1.0, 2.0]) {
        Ok(_) => 0.0,
        Err(_) => x * x,
    });
    check(&f, 3.0, [9.0, 6.0]);
}

#[differentiable]
fn with_hygiene(y: f64) -> f64 {
    macro_rules! slope_of_product {
        ($factor:expr) => {
            diff!(|y: f64| $factor * y).value_and_gradient(5.0).unwrap().1
        };
    }
    macro_rules! doubled {
        ($factor:expr) => {
            vec![[2.0].map(|y: f64| $factor * y)][0][0]
                * f64::from(matches!(Some(0.0), Some(y) if y < $factor))
        };
    }
    slope_of_product!(y * y) + doubled!(y)
}

#[test]
fn a_name_that_a_macro_binds_in_another_macro_stays_its_own() {
    check(&diff!(with_hygiene), 3.0, [15.0, 8.0]);
}

#[inactive]
fn elsewhere(f: &Function<f64, f64, impl Program<f64, f64>>) -> f64 {
    diff!(|x: f64| f.value(x).unwrap())
        .value_and_gradient(2.0)
        .unwrap_or_else(|error| ad::rules::refuse(error))
        .1
}

fn is_small(f: &Function<f64, f64, impl Program<f64, f64>>) -> bool {
    f.value(2.0).is_ok_and(|y| y < 100.0)
}

#[test]
fn captures_stay_in_their_own_evaluation() {
    let other_tape = diff!(|t: f64| t * elsewhere(&diff!(|x: f64| t * x * x)));
    let query = diff!(|t: f64| if is_small(&diff!(|x: f64| t * x)) { t * t } else { -t });
    for f in [other_tape.boxed(), query.boxed()] {
        assert!(message(f.value_and_gradient(1.3)).contains("captures active values"));
    }
}

#[differentiable]
trait Scale {
    fn scaled(&self, x: f64) -> f64;
}

#[differentiable]
impl Scale for f64 {
    fn scaled(&self, x: f64) -> f64 {
        self * x
    }
}

#[test]
fn an_object_in_an_inner_input_is_refused() {
    let f = diff!(|t: f64| {
        let input: (f64, Box<dyn Scale>) = (2.0, Box::new(t));
        diff!(|own: &(f64, Box<dyn Scale>)| own.1.scaled(own.0)).value(&input).unwrap()
    });
    assert!(message(f.value_and_gradient(1.0)).contains("a `dyn` value"));
}
