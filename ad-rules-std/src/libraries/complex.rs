//! The methods of num-complex's numbers.

use ad_core::__holomorphic as holomorphic;
use ad_core::__private::libraries::complex::{Analytic, Holomorphic, Over, Plane, Times};
use ad_core::__private::*;
use num_complex::Complex;
use num_traits::Float as Real;

use crate::dense::*;

fn exp<M: Mode>(Plane(re, im): Plane<M>) -> Plane<M> {
    let modulus = re.exp();
    Plane(modulus * im.cos(), modulus * im.sin())
}

fn ln<M: Mode>(Plane(re, im): Plane<M>) -> Plane<M> {
    Plane(re.hypot(im).ln(), im.atan2(re))
}

fn sinh<M: Mode>(Plane(re, im): Plane<M>) -> Plane<M> {
    Plane(re.sinh() * im.cos(), re.cosh() * im.sin())
}

fn cosh<M: Mode>(Plane(re, im): Plane<M>) -> Plane<M> {
    Plane(re.cosh() * im.cos(), re.sinh() * im.sin())
}

/// Its exponential decays, so a large real part overflows nothing.
fn tanh<M: Mode>(z: Plane<M>) -> Plane<M> {
    let (sign, one) = (Plane::real(1.0_f64.copysign(z.0.value)), Plane::real(1.0));
    sign * (Plane::real(2.0) / (one + exp(Plane::real(-2.0) * sign * z)) - one)
}

/// The product with i, or with -i.
fn turned<M: Mode>(Plane(re, im): Plane<M>, sign: f64) -> Plane<M> {
    Plane(im * -sign, re * sign)
}

/// By squaring, so that zero is no special case.
fn power<M: Mode>(mut base: Plane<M>, exponent: f64) -> Plane<M> {
    let (mut product, mut rest) = (Plane::real(1.0), exponent.abs() as u64);
    while rest > 0 {
        if rest % 2 == 1 {
            product = product * base;
        }
        (base, rest) = (base * base, rest / 2);
    }
    if exponent < 0.0 { Plane::real(1.0) / product } else { product }
}

holomorphic! {
    Exp: |z, _| exp(z);
    Ln: |z, _| ln(z);
    Sqrt: |z, _| exp(ln(z) * Plane::real(0.5));
    Inv: |z, _| Plane::real(1.0) / z;
    Sin: |z, _| turned(sinh(turned(z, 1.0)), -1.0);
    Cos: |z, _| cosh(turned(z, 1.0));
    Tan: |z, _| turned(tanh(turned(z, 1.0)), -1.0);
    Sinh: |z, _| sinh(z);
    Cosh: |z, _| cosh(z);
    Tanh: |z, _| tanh(z);
    Powi: |z, n| power(z, n.0.value);
    Pow: |z, w| exp(ln(z) * w);
}

formulas! {
    Conjugate: |&[re, im], _| [re, -im];
    Argument: |&[re, im], _| [im.atan2(re)];
    Polar: |&[re, im], _| [re.hypot(im), im.atan2(re)];
    FromPolar: |&[r], &[angle]| [r * angle.cos(), r * angle.sin()];
    Cis: |&[angle], _| [angle.cos(), angle.sin()];
}

macro_rules! analytic {
    ($($name:ident $F:ident)*) => {
        operations!([T: Floating + Real] Complex<T> where [] {$(
            fn $name(z: Complex<T>) -> Complex<T> = z.$name(), (z, ()) as Analytic<$F>;
        )*});
    };
}
analytic!(exp Exp ln Ln sqrt Sqrt sin Sin cos Cos tan Tan sinh Sinh cosh Cosh tanh Tanh);

operations!([T: Floating + Real] Complex<T> where [] {
    #[associated] fn new(re: T, im: T) -> Complex<T> =
        Complex::new(re, im), [Scalars<2>] ([re, im], ()) as Relisted<false>;
    #[associated] fn from_polar(r: T, angle: T) -> Complex<T> =
        Complex::from_polar(r, angle), (r, angle) as Stated<FromPolar>;
    #[associated] fn cis(angle: T) -> Complex<T> = Complex::cis(angle), (angle, ()) as Stated<Cis>;
    fn conj(z: &Complex<T>) -> Complex<T> = z.conj(), (z, ()) as Stated<Conjugate>;
    fn inv(z: &Complex<T>) -> Complex<T> = z.inv(), (z, ()) as Analytic<Inv>;
    fn norm_sqr(z: &Complex<T>) -> T = z.norm_sqr(), (z, ()) as SquaredNorm;
    fn norm(z: Complex<T>) -> T = z.norm(), (z, ()) as Norm;
    fn arg(z: Complex<T>) -> T = z.arg(), (z, ()) as Stated<Argument>;
    fn to_polar(z: Complex<T>) -> (T, T) = z.to_polar(), (z, ()) as Stated<Polar>;
    fn scale(z: &Complex<T>, t: T) -> Complex<T> = z.scale(t), (z, t) as Analytic<Times>;
    fn unscale(z: &Complex<T>, t: T) -> Complex<T> = z.unscale(t), (z, t) as Analytic<Over>;
    fn powi(z: &Complex<T>, n: i32) -> Complex<T> = z.powi(n), (z, n) as Analytic<Powi>;
    fn powu(z: &Complex<T>, n: u32) -> Complex<T> = z.powu(n), (z, n) as Analytic<Powi>;
    fn powf(z: Complex<T>, n: T) -> Complex<T> = z.powf(n), (z, n) as Analytic<Pow>;
    fn powc(z: Complex<T>, n: Complex<T>) -> Complex<T> = z.powc(n), (z, n) as Analytic<Pow>;
});
