//! The second and third derivatives of each scalar rule, against differences of the order below.

use ad::Function;
use ad::prelude::*;
use ad::special::*;

use crate::{assert_close, message};

mod foreign {
    pub fn blend(a: f64, n: i32, b: f64) -> f64 {
        a.powi(n) * b.exp()
    }
    pub fn square(x: f32) -> f32 {
        x * x
    }
    pub fn cube(x: f64) -> f64 {
        x * x * x
    }
    pub fn twice(x: f64) -> f64 {
        2.0 * x
    }
}

ad::rules::scalar_rule! {
    fn blend = foreign::blend(a: f64, n: i32, b: f64) -> y => f64::from(n) * blend(a, n - 1, b), y;
    fn square = foreign::square(x: f32) => foreign::twice(x);
    fn cube = foreign::cube(x: f64) => 3.0 * first_order_square(x);
}

#[differentiable(rrule = square_reverse, opaque)]
fn first_order_square(x: f64) -> f64 {
    x * x
}

fn square_reverse(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (x * x, move |dy, dx| *dx.unwrap() += 2.0 * x * dy)
}

#[test]
fn a_slope_gives_as_many_orders_as_it_has() {
    let f = diff!(|x: f32| square(x));
    assert_eq!(f.value_and_gradient(3.0), Ok((9.0, 6.0)));
    assert!(message(f.value_gradient_and_hvp(3.0, &1.0)).contains("a slope of `square`"));

    assert_eq!(diff!(cube).value_gradient_and_hvp(2.0, &1.0), Ok((8.0, 12.0, 12.0)));
    let slope = diff!(|x: f64| diff!(cube).value_and_gradient(x).unwrap().1);
    assert_eq!(slope.value_and_gradient(2.0), Ok((12.0, 12.0)));
    let third = message(slope.value_gradient_and_hvp(2.0, &1.0));
    assert!(third.contains("the rule of `first_order_square`"), "{third}");
}

#[track_caller]
fn check(name: &str, f: &Function<[f64], f64>) {
    let (point, step) = ([0.3, 1.7, 0.9], 1e-5);
    let hessian = f.value_gradient_and_hessian(point).unwrap().2;
    let sparse = f.value_gradient_and_sparse_hessian(point).unwrap().2;
    for i in 0..3 {
        let gradient = |shift: f64| {
            let mut moved = point;
            moved[i] += shift;
            f.value_and_gradient(moved).unwrap().1
        };
        let (above, below) = (gradient(step), gradient(-step));
        let row: Vec<_> = (0..3).map(|j| (above[j] - below[j]) / (2.0 * step)).collect();
        println!("{name}, row {i}");
        assert_close(hessian.row(i), &row, 1e-7);
        assert_close(&[0, 1, 2].map(|j| sparse.get(i, j)), &row, 1e-7);
    }
}

macro_rules! cases {
    ($($name:ident: |$x:ident| $body:expr;)*) => {$(
        #[test]
        fn $name() {
            #[differentiable]
            fn f($x: &[f64]) -> f64 {
                $body
            }
            check("second", &diff!(f).boxed());
            check("third", &diff!(|x: &[f64]| {
                diff!(f).value_and_gradient(x).unwrap().1.iter().zip(x).map(|(g, x)| g * x).sum()
            }).boxed());
        }
    )*};
}
cases! {
    operators: |x| x[0] * x[1] / x[2] - (-x[0] % x[1]) * x[0] + 2.0 / x[1] + x[2] * x[2] / 3.0;
    assignments: |x| {
        let mut y = x[0];
        y *= x[1];
        y /= x[2] + y;
        y * x.iter().product::<f64>()
    };
    pieces: |x| {
        x[0].abs() * x[1].max(x[2]) * x[2].min(2.0) * x[1].floor() * x[1].fract()
            + x[0].clamp(x[2], x[1]) * x[0].copysign(-x[1]) * x[1].rem_euclid(x[2])
    };
    roots: |x| x[0].recip() * x[1].sqrt() * x[2].cbrt() + x[0].hypot(x[1]).mul_add(x[2], x[1]);
    powers: |x| {
        x[0].powi(0) + x[0].powi(1) * x[1].powi(2) + x[1].powi(3) * x[2].powi(-2)
            + x[1].powf(x[0]) + x[2].powf(2.5) + 2.0_f64.powf(x[1])
    };
    exponentials: |x| x[0].exp() * x[1].exp2() + x[2].exp_m1() * x[0].ln();
    logarithms: |x| x[0].ln_1p() * x[1].log2() + x[2].log10() + x[2].log(x[1]);
    circular: |x| x[0].sin() * x[1].cos() + x[2].tan() + x[1].sin_cos().0 * x[2].sin_cos().1;
    inverse_circular: |x| x[0].asin() * x[1].atan() + (0.5 * x[2]).acos() + x[0].atan2(x[1]);
    hyperbolic: |x| x[0].sinh() * x[1].cosh() + x[1].tanh() + x[0].tanh();
    stable: |x| sigmoid(x[0] - x[1]) * softplus(x[2]) + sigmoid(x[2]) * softplus(-x[0])
        + log_sum_exp(x);
    error_and_gamma: |x| erf(x[0]) * erfc(x[1]) + lgamma(x[2] * x[1]) + tgamma(-x[0])
        + lgamma(9.0 * x[1]);
    bessel: |x| j0(x[0]) * j1(x[1]) + jn(3, x[2] + x[1]) + y0(x[1]) * y1(x[2]) + yn(-2, x[1]);
    own_lines: |x| blend(x[0] * x[1], 3, x[2]) * blend(x[1], 2, 0.5) + blend(x[0], 2, x[0]);
    inverse_hyperbolic: |x| x[2].asinh() * x[1].acosh() + x[0].atanh();
}

#[test]
fn special_points_have_their_limits() {
    let second = |f: Function<f64, f64>, x| f.value_gradient_and_hvp(x, &1.0).unwrap().2;
    assert_eq!(second(diff!(|x: f64| x.powi(2)).boxed(), 0.0), 2.0);
    assert_eq!(second(diff!(|x: f64| x.powi(3)).boxed(), 0.0), 0.0);
    assert_eq!(second(diff!(|x: f64| x.powf(2.0)).boxed(), 0.0), 2.0);
    assert_eq!(second(diff!(|x: f64| x.powf(1.0)).boxed(), 0.0), 0.0);
    assert_eq!(second(diff!(|x: f64| x * x.abs()).boxed(), -1.0), -2.0);
    assert_eq!(second(diff!(|x: f64| x * x + 0.0 * x.sqrt()).boxed(), 0.0), 2.0);
    assert_eq!(second(diff!(|x: f64| softplus(x)).boxed(), 0.0), 0.25);
    assert_eq!(second(diff!(|x: f64| log_sum_exp(&[x, 0.0])).boxed(), 0.0), 0.25);
    assert_eq!(second(diff!(j0).boxed(), 0.0), -0.5);
    let tail = second(diff!(|x: f64| x.tanh()).boxed(), 30.0);
    assert_close(&[tail / (-8.0 * (-60.0_f64).exp())], &[1.0], 1e-14);
}

#[test]
fn single_precision_has_a_hessian() {
    let f = diff!(|x: [f32; 2]| x[0] * x[0] * x[1]);
    assert_eq!(
        f.value_gradient_and_hvp([3.0, 5.0], &[1.0, 0.0]),
        Ok((45.0, [30.0, 9.0], [10.0, 6.0]))
    );
}
