//! Functions that are named by a path: traits' methods, and namesakes of std's functions.

use std::ops::{Add, AddAssign, Mul, Neg};

use ad::prelude::*;

check!(
    operators_as_values,
    by_the_type,
    type_named_like_a_trait,
    imported,
    plain_query,
    turbofish,
    annotated_namesake
);

#[differentiable]
fn apply(x: &[f64], op: impl Fn(f64, f64) -> f64, then: fn(f64) -> f64) -> f64 {
    then(op(x[0], x[1]))
}

#[differentiable]
fn operators_as_values(x: &[f64]) -> f64 {
    let mut total = apply(x, std::ops::Mul::mul, Neg::neg);
    AddAssign::add_assign(&mut total, apply(x, <f64 as Mul>::mul, f64::sin));
    total * apply(x, f64::add, f64::neg)
}

#[derive(Clone, Copy, Default, Differentiable)]
struct Money(f64);

#[differentiable]
impl Add for Money {
    type Output = Money;
    fn add(self, other: Money) -> Money {
        Money(self.0 * 1.1 + other.0)
    }
}

#[differentiable]
fn by_the_type(x: &[f64]) -> f64 {
    let total = x.iter().copied().map(Money).fold(Money::default(), Money::add);
    f64::mul(Money::add(total, Money(x[1])).0, x[2])
}

struct Div;

#[differentiable]
impl Div {
    fn backward(a: f64, b: f64) -> f64 {
        -a / (b * b)
    }
}

#[differentiable]
fn type_named_like_a_trait(x: &[f64]) -> f64 {
    Div::backward(x[0], x[1])
}

#[differentiable]
fn imported(x: &[f64]) -> f64 {
    use std::iter::{from_fn, once_with, repeat_with, successors};
    let powers: f64 = successors(Some(x[0]), |p| Some(p * x[1])).take(3).sum();
    let rest = repeat_with(|| x[2]).take(2).chain(once_with(|| x[3]));
    powers * rest.chain(from_fn(|| Some(x[0])).take(1)).sum::<f64>()
}

#[differentiable]
fn plain_query(x: &[f64]) -> f64 {
    fn from_fn(f: impl Fn(usize) -> usize) -> usize {
        f(1)
    }
    x[from_fn(|i| i + 1)] * x[0]
}

#[differentiable]
fn step<S: Copy, F: Fn(S) -> S>(f: F, state: S) -> S {
    f(f(state))
}

#[differentiable]
fn turbofish(x: &[f64]) -> f64 {
    let grow = |y: f64| y * x[1];
    step::<f64, _>(&grow, x[0])
}

#[differentiable]
fn zip<R>(a: &[f64], b: &[f64], f: impl Fn(f64, f64) -> R) -> Vec<R> {
    a.iter().zip(b).map(|(a, b)| f(*a, *b)).collect()
}

#[differentiable]
fn annotated_namesake(x: &[f64]) -> f64 {
    zip(x, &x[1..], |a, b| a.sin() * b).iter().sum()
}

fn assert_hidden(f: &ad::Function<[f64], f64, impl ad::Program<[f64], f64>>) {
    let x = &crate::POINT[..];
    for error in
        [f.value_and_gradient(x).unwrap_err(), f.value_and_jvp(x, &x.to_vec()).unwrap_err()]
    {
        assert!(error.to_string().contains("has no derivative rule"), "{error}");
    }
}

#[test]
fn a_plain_namesake_of_std_is_refused() {
    fn from_fn<T>(mut f: impl FnMut(usize) -> T) -> [T; 2] {
        [f(1), f(0)]
    }
    fn repeat_with<T>(f: impl FnMut() -> T) -> impl Iterator<Item = T> {
        std::iter::repeat_with(f).take(1)
    }
    fn black_box(x: f64) -> f64 {
        x * 2.0
    }
    assert_hidden(&diff!(|x: &[f64]| {
        let pair: [f64; 2] = from_fn(|i| x[i]);
        pair[0]
    }));
    assert_hidden(&diff!(|x: &[f64]| repeat_with(|| x[0]).take(2).sum::<f64>()));

    #[differentiable]
    fn as_a_value(x: &[f64]) -> f64 {
        apply(x, Add::add, black_box)
    }
    assert_hidden(&diff!(as_a_value));
}

#[test]
fn a_plain_namesake_of_an_operator_is_refused() {
    #[derive(Clone, Copy, Differentiable)]
    struct Log(f64);

    #[differentiable]
    impl Add for Log {
        type Output = Log;
        fn add(self, other: Log) -> Log {
            Log(self.0 + other.0)
        }
    }

    impl Log {
        fn add(self, other: Log) -> Log {
            Log(self.0 * other.0)
        }
    }
    assert_hidden(&diff!(|x: &[f64]| Log::add(Log(x[0]), Log(x[1])).0));
}
