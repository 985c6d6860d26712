//! Rules for the methods of another crate's type, which closed callers find.

use ad::Error;
use ad::prelude::*;

use crate::foreign::{Arrow, ArrowTangent, Row, RowTangent, Twins, TwinsTangent};
use crate::{assert_gradient, assert_modes};

#[frule(Arrow::norm_squared)]
fn norm_forward(a: &Arrow) -> (f64, impl Fn(&ArrowTangent) -> f64) {
    (a.norm_squared(), |d| 2.0 * (a.x * d.x + a.y * d.y))
}

#[rrule(Arrow::norm_squared)]
fn norm_reverse(a: &Arrow) -> (f64, impl Fn(f64, Option<&mut ArrowTangent>)) {
    let Arrow { x, y } = *a;
    (a.norm_squared(), move |dy, d| {
        let d = d.unwrap();
        (d.x, d.y) = (d.x + 2.0 * x * dy, d.y + 2.0 * y * dy);
    })
}

#[frule(Arrow::stretch)]
fn stretch_forward(a: &mut Arrow, factor: f64) -> ((), impl Fn(&mut ArrowTangent, f64)) {
    let x = a.x;
    (a.stretch(factor), move |d, dfactor| d.x = d.x * factor + x * dfactor)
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

#[frule(Arrow::diagonal)]
fn diagonal_forward(length: f64) -> (Arrow, impl Fn(f64) -> ArrowTangent) {
    (Arrow::diagonal(length), |d| ArrowTangent { x: d, y: d })
}

#[rrule(Arrow::diagonal)]
fn diagonal_reverse(length: f64) -> (Arrow, impl Fn(ArrowTangent, Option<&mut f64>)) {
    (Arrow::diagonal(length), |d, length| *length.unwrap() += d.x + d.y)
}

#[test]
fn each_form_of_receiver_and_of_call() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut arrow = Arrow::diagonal(x[0]);
        arrow.stretch(x[1]);
        let borrowed = &arrow;
        arrow.norm_squared() + borrowed.norm_squared() + Arrow::norm_squared(borrowed)
    }
    // 3 x₀² (x₁² + 1)
    assert_gradient(&diff!(f), &[2.0, 3.0], &[120.0, 72.0]);
    let boxed = diff!(|x: &[f64]| Box::new(Arrow { x: x[0], y: 1.0 }).norm_squared());
    assert_modes(&boxed, &[2.0], &[4.0], &[4.0]);
}

#[frule(Arrow::into_area)]
fn area_forward(a: Arrow) -> (f64, impl Fn(ArrowTangent) -> f64) {
    (a.clone().into_area(), move |d| d.x * a.y + a.x * d.y)
}

#[rrule(Arrow::width)]
fn width_reverse(a: &Arrow) -> (f64, impl Fn(f64, Option<&mut ArrowTangent>)) {
    (a.width(), |dy, d| d.unwrap().x += dy)
}

#[test]
fn the_mode_with_no_rule_names_it() {
    let area = diff!(|a: Arrow| a.into_area());
    let (arrow, direction) = (Arrow { x: 2.0, y: 3.0 }, ArrowTangent { x: 1.0, y: 0.0 });
    assert_eq!(area.value_and_jvp(&arrow, &direction), Ok((6.0, 3.0)));
    let error = area.value_and_gradient(&arrow).unwrap_err().to_string();
    assert!(error.contains("Arrow::into_area` at") && error.contains("no reverse rule"), "{error}");

    let width = diff!(|a: &Arrow| a.width());
    assert_eq!(width.value_and_gradient(&arrow), Ok((2.0, direction.clone())));
    assert!(matches!(width.value_and_jvp(&arrow, &direction), Err(Error::Rules(_))));
}

#[frule(Row::total)]
fn total_forward<const N: usize>(row: &Row<N>) -> (f64, impl Fn(&RowTangent<N>) -> f64) {
    (row.total(), |d| d.0.iter().sum())
}

#[rrule(Row::total)]
fn total_reverse<const N: usize>(row: &Row<N>) -> (f64, impl Fn(f64, Option<&mut RowTangent<N>>)) {
    (row.total(), |dy, d| d.unwrap().0.iter_mut().for_each(|d| *d += dy))
}

#[frule(Twins::second)]
fn second_forward<T: Differentiable + Clone>(
    twins: &Twins<T>,
) -> (T, impl Fn(&TwinsTangent<T>) -> T::Tangent) {
    (twins.second(), |d| d.1.clone())
}

#[rrule(Twins::second)]
fn second_reverse<T: Differentiable + Clone>(
    twins: &Twins<T>,
) -> (T, impl Fn(T::Tangent, Option<&mut TwinsTangent<T>>)) {
    (twins.second(), |dy, d| ad::tangent::add(&mut d.unwrap().1, dy))
}

#[test]
fn generic_methods() {
    let f = diff!(|x: &[f64]| Row([x[0], x[1], x[1]]).total() * Twins(x[0], x[1]).second());
    assert_gradient(&f, &[2.0, 3.0], &[3.0, 14.0]);
}

ad::rules::inactive! {
    impl Arrow {
        fn angle(&self) -> f64;
    }
    impl<const N: usize> Row<N> {
        fn largest(&self) -> f64;
    }
}

#[frule(Arrow::angle)]
fn angle_forward(a: &Arrow) -> (f64, impl Fn(&ArrowTangent) -> f64) {
    (a.angle(), |_| 1000.0)
}

#[rrule(Arrow::angle)]
fn angle_reverse(a: &Arrow) -> (f64, impl Fn(f64, Option<&mut ArrowTangent>)) {
    (a.angle(), |_, d| d.unwrap().x += 1000.0)
}

#[test]
fn an_inactive_mark_wins_over_a_rule() {
    let f = diff!(|x: &[f64]| Arrow { x: x[0], y: x[1] }.angle() * x[0] + Row([x[1]]).largest());
    assert_gradient(&f, &[2.0, 6.0], &[3.0, 0.0]);
}
