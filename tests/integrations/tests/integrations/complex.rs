//! num-complex's numbers.

use ad::prelude::*;
use num_complex::{Complex, Complex64};

use crate::weight;

check! {
    compiled: arithmetic, functions;
    general: sums;
}

#[differentiable]
fn weigh(z: Complex64) -> f64 {
    weight(z.re, 0, 0) + weight(z.im, 1, 0)
}

#[differentiable]
fn arithmetic(x: &[f64]) -> f64 {
    let (a, b) = (Complex::new(x[0], x[1]), Complex { re: x[2], im: x[3] });
    let mut c = (a * b.conj() - x[4]) / (x[5] * a + b) + Complex64::i() * Complex64::from(x[3]);
    c *= &a;
    c.im += b.norm() * a.arg();
    weigh(-c) + weigh(Complex::from_polar(x[0], x[4]) * Complex::cis(x[5]).inv()) + c.norm_sqr()
}

#[differentiable]
fn functions(x: &[f64]) -> f64 {
    let (a, b) = (Complex::new(x[1], x[3]), Complex::new(x[4], -x[5]));
    weigh(a.exp() + b.ln() * b.sqrt())
        + weigh(a.sin() * b.cos() + a.tan())
        + weigh(a.sinh() + b.cosh() * b.tanh())
        + weigh(a.powi(-2) + b.powf(x[0]) + a.powc(b))
}

#[differentiable]
fn sums(x: &[f64]) -> f64 {
    let terms: Vec<Complex64> = x.chunks(2).map(|pair| Complex::new(pair[0], pair[1])).collect();
    weigh(terms.iter().sum()) * weigh(terms.iter().map(|z| z + 1.0).product())
}

#[test]
fn a_gradient_has_the_slope_along_each_axis() {
    let f = diff!(|z: Complex64| z.norm_sqr() + (z * z).im);
    // x² + y² + 2xy
    assert_eq!(
        f.value_and_gradient(Complex::new(1.0, 2.0)).unwrap(),
        (9.0, Complex::new(6.0, 6.0))
    );
    let square = diff!(|z: Complex64| z * z);
    let (z, seed) = (Complex::new(1.0, 2.0), Complex::new(3.0, -1.0));
    assert_eq!(square.value_and_jvp(z, &seed).unwrap().1, 2.0 * z * seed);
    assert_eq!(square.value_and_vjp(z, &seed).unwrap().1, (2.0 * z).conj() * seed);
}
