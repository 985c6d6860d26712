//! The special functions of `libm`: their rules, and wrappers for closed callers.

use super::{digamma, slopes};

ad_macros::scalar_rule! {
    crate = ::ad_core,

    /// The error function.
    pub fn erf = libm::erf(x: f64) => slopes::erf(x);
    /// [`erf()`] for `f32`.
    pub fn erff = libm::erff(x: f32) => slopes::erf(x);

    /// `1 - erf(x)`, with no loss for a large `x`.
    pub fn erfc = libm::erfc(x: f64) => -slopes::erf(x);
    /// [`erfc()`] for `f32`.
    pub fn erfcf = libm::erfcf(x: f32) => -slopes::erf(x);

    /// The logarithm of the absolute value of the gamma function.
    pub fn lgamma = libm::lgamma(x: f64) => digamma(x);
    /// [`lgamma()`] for `f32`.
    pub fn lgammaf = libm::lgammaf(x: f32) => digamma(x);

    /// The gamma function.
    pub fn tgamma = libm::tgamma(x: f64) -> y => slopes::tgamma(x, y);
    /// [`tgamma()`] for `f32`.
    pub fn tgammaf = libm::tgammaf(x: f32) -> y => slopes::tgamma(x, y);

    /// The Bessel function of the first kind and order 0.
    pub fn j0 = libm::j0(x: f64) => -j1(x);
    /// [`j0()`] for `f32`.
    pub fn j0f = libm::j0f(x: f32) => -j1(x);

    /// The Bessel function of the first kind and order 1.
    pub fn j1 = libm::j1(x: f64) => slopes::jn(1, x);
    /// [`j1()`] for `f32`.
    pub fn j1f = libm::j1f(x: f32) => slopes::jn(1, x);

    /// The Bessel function of the first kind and order `n`.
    pub fn jn = libm::jn(n: i32, x: f64) => slopes::jn(n, x);
    /// [`jn()`] for `f32`.
    pub fn jnf = libm::jnf(n: i32, x: f32) => slopes::jn(n, x);

    /// The Bessel function of the second kind and order 0.
    pub fn y0 = libm::y0(x: f64) => slopes::yn(0, x);
    /// [`y0()`] for `f32`.
    pub fn y0f = libm::y0f(x: f32) => slopes::yn(0, x);

    /// The Bessel function of the second kind and order 1.
    pub fn y1 = libm::y1(x: f64) => slopes::yn(1, x);
    /// [`y1()`] for `f32`.
    pub fn y1f = libm::y1f(x: f32) => slopes::yn(1, x);

    /// The Bessel function of the second kind and order `n`.
    pub fn yn = libm::yn(n: i32, x: f64) => slopes::yn(n, x);
    /// [`yn()`] for `f32`.
    pub fn ynf = libm::ynf(n: i32, x: f32) => slopes::yn(n, x);
}
