//! The second and third derivatives of each scalar rule, against differences of the order below.

use ad::prelude::*;
use ad::{Function, Program};

use crate::assert_close;

#[track_caller]
fn check(name: &str, f: &Function<[f64], f64, impl Program<[f64], f64>>) {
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
            check("second", &diff!(f));
            check("third", &diff!(|x: &[f64]| {
                diff!(f).value_and_gradient(x).unwrap().1.iter().zip(x).map(|(g, x)| g * x).sum()
            }));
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
