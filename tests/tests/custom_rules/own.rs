//! Rules that a function's own attribute names. Some are wrong on purpose, to show that they ran.

use std::cell::RefCell;
use std::ops::Mul;
use std::rc::Rc;

use ad::prelude::*;
use ad::rules::FaultKind;
use ad::{Error, Tangent};

use crate::{assert_gradient, assert_modes, foreign};

fn slope_10(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x * x, |dx| 10.0 * dx)
}

fn slope_20(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (x * x, |dy, dx| *dx.unwrap() += 20.0 * dy)
}

#[test]
fn each_mode_takes_its_rule_or_else_the_body() {
    #[differentiable(frule = slope_10, rrule = slope_20)]
    fn both(x: f64) -> f64 {
        x * x
    }
    #[differentiable(frule = slope_10)]
    fn forward(x: f64) -> f64 {
        x * x
    }
    #[differentiable(rrule = slope_20)]
    fn reverse(x: f64) -> f64 {
        x * x
    }

    let f = diff!(|x: &[f64]| both(x[0]) + forward(x[1]) + reverse(x[2]));
    assert!(f.explain().is_compiled());
    assert_modes(&f, &[1.0, 2.0, 3.0], &[20.0, 4.0, 20.0], &[10.0, 10.0, 6.0]);
}

#[test]
fn a_body_beside_a_rule_need_not_have_a_derivative() {
    #[differentiable(rrule = slope_20)]
    fn wrapper(x: f64) -> f64 {
        foreign::square(x)
    }
    #[differentiable(frule = slope_10)]
    fn other(x: f64) -> f64 {
        foreign::square(x)
    }

    assert_eq!(diff!(wrapper).value_and_gradient(3.0), Ok((9.0, 20.0)));
    let error = diff!(wrapper).value_and_jvp(3.0, &1.0).unwrap_err().to_string();
    assert!(error.contains("`wrapper` has no forward rule, and its body calls `foreign::square`"));
    assert_eq!(diff!(other).value_and_jvp(3.0, &1.0), Ok((9.0, 10.0)));
    let error = diff!(other).value_and_gradient(3.0).unwrap_err().to_string();
    assert!(error.contains("`other` has no reverse rule"), "{error}");
}

#[test]
fn an_opaque_function_has_only_its_rules() {
    #[differentiable(rrule = slope_20, opaque)]
    fn hidden(x: f64) -> f64 {
        x * x
    }

    let f = diff!(hidden);
    assert_eq!(f.prepare(0.0).unwrap().value_and_gradient(3.0), Ok((9.0, &20.0)));
    let Err(Error::Rules(faults)) = f.value_and_jvp(3.0, &1.0) else { panic!() };
    assert_eq!((faults.len(), faults[0].kind()), (1, FaultKind::Missing));
    assert!(faults[0].to_string().contains("has no forward rule"), "{}", faults[0]);
}

thread_local! {
    static WANTED: RefCell<Vec<[bool; 2]>> = const { RefCell::new(Vec::new()) };
}

#[differentiable(frule = dot_forward, rrule = dot_reverse)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn dot_forward(a: &[f64], b: &[f64]) -> (f64, impl Fn(&[f64], &[f64]) -> f64) {
    (dot(a, b), |da, db| dot(da, b) + dot(a, db))
}

type Place<'a> = Option<&'a mut [f64]>;

fn dot_reverse(a: &[f64], b: &[f64]) -> (f64, impl Fn(f64, Place<'_>, Place<'_>) + 'static) {
    let (value, a, b) = (dot(a, b), a.to_vec(), b.to_vec());
    (value, move |dy, da, db| {
        WANTED.with_borrow_mut(|wanted| wanted.push([da.is_some(), db.is_some()]));
        for (place, other) in [(da, &b), (db, &a)] {
            place.into_iter().flatten().zip(other).for_each(|(d, x)| *d += dy * x);
        }
    })
}

#[test]
fn slices_may_overlap_or_change_later() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        let first = dot(&v[..2], &v[1..]);
        v[0] = 0.0;
        first + dot(&v, &v)
    }
    assert_gradient(&diff!(f), &[1.0, 2.0, 3.0], &[2.0, 8.0, 8.0]);
}

#[test]
fn a_pullback_sees_which_arguments_are_constant() {
    let weights = [5.0, 7.0];
    assert_gradient(&diff!(|x: &[f64]| dot(&weights, x)), &[1.0, 2.0], &weights);
    assert_eq!(WANTED.take(), [[false, true]; 4]);
}

#[test]
fn a_mutable_argument_may_change_its_length() {
    #[differentiable(frule = forward, rrule = reverse)]
    fn push_product(v: &mut Vec<f64>, factor: f64) -> f64 {
        v.push(v[0] * factor);
        v[0] = 0.5;
        factor
    }
    fn forward(v: &mut Vec<f64>, factor: f64) -> (f64, impl Fn(&mut Vec<f64>, f64) -> f64) {
        let first = v[0];
        (push_product(v, factor), move |dv, dfactor| {
            dv.push(dv[0] * factor + first * dfactor);
            dv[0] = 0.0;
            dfactor
        })
    }
    type Pullback = Box<dyn Fn(f64, &mut Vec<f64>, Option<&mut f64>)>;
    fn reverse(v: &mut Vec<f64>, factor: f64) -> (f64, Pullback) {
        let first = v[0];
        let pullback: Pullback = Box::new(move |dy, dv, dfactor| {
            let pushed = dv.pop().unwrap();
            dv[0] = pushed * factor;
            dfactor.into_iter().for_each(|d| *d += dy + pushed * first);
        });
        (push_product(v, factor), pullback)
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = vec![x[0], x[1]];
        let y = push_product(&mut v, x[2]);
        let mut constant = vec![3.0];
        push_product(&mut constant, x[1]);
        v[0] + 2.0 * v[1] + v[2] + y + constant[1]
    }
    assert_gradient(&diff!(f), &[2.0, 3.0, 5.0], &[5.0, 5.0, 3.0]);
}

#[test]
fn a_generic_function_has_generic_rules() {
    #[differentiable(frule = forward, rrule = reverse)]
    fn pick<T: Clone, const I: usize>(pair: &[T; 2], #[ad(skip)] choose: impl Fn() -> usize) -> T {
        pair[choose() + I].clone()
    }
    fn forward<T: Differentiable + Clone>(
        pair: &[T; 2],
        choose: impl Fn() -> usize,
    ) -> (T, impl Fn(&[T::Tangent; 2]) -> T::Tangent) {
        let i = choose();
        (pair[i].clone(), move |d| d[i].clone())
    }
    fn reverse<T: Clone, D: Tangent>(
        pair: &[T; 2],
        choose: impl Fn() -> usize,
    ) -> (T, impl Fn(D, Option<&mut [D; 2]>) + 'static) {
        let i = choose();
        (pair[i].clone(), move |dy, d| ad::tangent::add(&mut d.unwrap()[i], dy))
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let second = || 1;
        pick::<_, 0>(&[x[0], x[1]], second) * pick::<_, 0>(&[(x[1], 1), (x[0], 2)], second).0
    }
    assert_modes(&diff!(f), &[2.0, 3.0], &[3.0, 2.0], &[3.0, 2.0]);
}

#[test]
fn methods_and_operators_have_rules() {
    #[derive(Clone, Copy, Differentiable)]
    struct Metres(f64);

    #[differentiable]
    impl Metres {
        #[differentiable(rrule = area_reverse)]
        fn area(&self) -> f64 {
            self.0 * self.0
        }
    }
    fn area_reverse(side: &Metres) -> (f64, impl Fn(f64, Option<&mut MetresTangent>) + 'static) {
        (side.area(), |dy, side| side.unwrap().0 += 100.0 * dy)
    }

    #[differentiable]
    impl Mul<f64> for Metres {
        type Output = Self;
        #[differentiable(frule = times_forward)]
        fn mul(self, factor: f64) -> Self {
            Self(self.0 * factor)
        }
    }
    fn times_forward(a: Metres, b: f64) -> (Metres, impl Fn(MetresTangent, f64) -> MetresTangent) {
        (a * b, |da, db| MetresTangent(da.0 + 10.0 * db))
    }

    let f = diff!(|x: &[f64]| (Metres(x[0]) * x[1]).area());
    assert!(f.explain().is_compiled());
    assert_modes(&f, &[2.0, 3.0], &[300.0, 200.0], &[12.0, 120.0]);
}

#[test]
fn a_result_that_is_not_used_gives_exactly_zero() {
    #[differentiable(frule = forward, rrule = reverse)]
    fn root(x: f64) -> f64 {
        x.sqrt()
    }
    fn forward(x: f64) -> (f64, impl Fn(f64) -> f64) {
        (root(x), move |dx| dx * 0.5 / root(x))
    }
    fn reverse(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
        (root(x), move |dy, dx| *dx.unwrap() += dy * 0.5 / root(x))
    }
    assert_gradient(&diff!(|x: &[f64]| 0.0 * root(x[0]) + x[1]), &[0.0, 1.0], &[0.0, 1.0]);
}

#[test]
fn what_a_pullback_saves_is_dropped_once_after_a_panic_too() {
    thread_local!(static TOKEN: Rc<()> = Rc::new(()));
    #[differentiable(rrule = reverse)]
    fn fragile(x: f64) -> f64 {
        x
    }
    fn reverse(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
        let token = TOKEN.with(Rc::clone);
        (x, move |dy, dx| {
            assert!(x > 0.0 && Rc::strong_count(&token) > 1);
            *dx.unwrap() += dy;
        })
    }
    let f = diff!(|x: f64| fragile(x) * fragile(x));
    let mut prepared = f.prepare(1.0).unwrap();
    for tier in 0..2 {
        let mut run = |x: f64| match tier {
            0 => *prepared.value_and_gradient(x).unwrap().1,
            _ => f.value_and_gradient_taped(x).unwrap().1,
        };
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(-1.0))).is_err());
        assert_eq!(run(3.0), 6.0);
        assert_eq!(TOKEN.with(Rc::strong_count), 1);
    }
}

#[test]
fn a_type_can_be_constant() {
    #[derive(Differentiable)]
    #[ad(constant)]
    struct Settings {
        gain: f64,
        _since: std::time::Instant,
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let settings = Settings { gain: x[0], _since: std::time::Instant::now() };
        settings.gain * x[1]
    }
    assert_gradient(&diff!(f), &[2.0, 3.0], &[0.0, 2.0]);
}
