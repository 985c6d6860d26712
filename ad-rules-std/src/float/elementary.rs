//! The elementary functions of `libm`, with the slopes and conventions of the methods of `f64`.

use std::f64::consts::{LN_10, LOG2_E, LOG10_E};

use ad_core::NoTangent;
use ad_macros::{frule, rrule, scalar_rule};

use super::slopes;
use crate::special::{Float, add, product};

/// Each line serves a function of `f64` and its twin. An argument with no type is a float.
macro_rules! twins {
    ($($double:ident $single:ident $arguments:tt $(-> $y:ident)? => $($slope:expr),+;)*) => {$(
        twins!(@line $double f64 $arguments $(-> $y)? => $($slope),+);
        twins!(@line $single f32 $arguments $(-> $y)? => $($slope),+);
    )*};
    (@line $name:ident $float:ident ($($x:ident),+ $(; $n:ident: $integer:ty)?) $($rest:tt)*) => {
        scalar_rule!(crate = ::ad_core, libm::$name($($x: $float,)+ $($n: $integer)?) $($rest)*);
    };
}

// Rounding and remainders.
twins! {
    floor floorf(x) => 0.0;
    ceil ceilf(x) => 0.0;
    round roundf(x) => 0.0;
    roundeven roundevenf(x) => 0.0;
    rint rintf(x) => 0.0;
    trunc truncf(x) => 0.0;
    nextafter nextafterf(x, target) => 1.0, 0.0;
    fmod fmodf(x, divisor) -> y => 1.0, remainder_slope(x, divisor, y);
    remainder remainderf(x, divisor) -> y => 1.0, remainder_slope(x, divisor, y);
}

/// Minus the quotient. Dividing first keeps `y - x` from overflowing.
fn remainder_slope(x: f64, divisor: f64, y: f64) -> f64 {
    (y / divisor - x / divisor).round()
}

// Signs and selection. `fmaximum` and `fminimum` return a NaN operand, and the others avoid it.
twins! {
    fabs fabsf(x) => slopes::abs(x);
    copysign copysignf(x, sign) => slopes::abs(x) * 1.0_f64.copysign(sign), 0.0;
    fdim fdimf(a, b) => slopes::one_if(a > b), -slopes::one_if(a > b);
    fmax fmaxf(a, b) => slopes::max_first(a, b), 1.0 - slopes::max_first(a, b);
    fmin fminf(a, b) => slopes::min_first(a, b), 1.0 - slopes::min_first(a, b);
    fmaximum_num fmaximum_numf(a, b) => slopes::max_first(a, b), 1.0 - slopes::max_first(a, b);
    fminimum_num fminimum_numf(a, b) => slopes::min_first(a, b), 1.0 - slopes::min_first(a, b);
    fmaximum fmaximumf(a, b) =>
        slopes::one_if(a >= b || a.is_nan()), 1.0 - slopes::one_if(a >= b || a.is_nan());
    fminimum fminimumf(a, b) =>
        slopes::one_if(a <= b || a.is_nan()), 1.0 - slopes::one_if(a <= b || a.is_nan());
}

// Arithmetic, powers and roots.
twins! {
    fma fmaf(x, a, b) => a, x, 1.0;
    ldexp ldexpf(x; n: i32) => libm::scalbn(1.0, n);
    scalbn scalbnf(x; n: i32) => libm::scalbn(1.0, n);
    sqrt sqrtf(x) -> y => 0.5 / slopes::unsign_zero(y);
    cbrt cbrtf(x) -> y => 1.0 / (3.0 * y * y);
    hypot hypotf(a, b) -> y => slopes::hypot_first(a, b, y), slopes::hypot_first(b, a, y);
    pow powf(x, n) -> y => slopes::powf_base(x, n, y), slopes::powf_exponent(x, n, y);
}

// Exponentials and logarithms.
twins! {
    exp expf(x) -> y => y;
    exp2 exp2f(x) -> y => slopes::exp2(x, y);
    exp10 exp10f(x) -> y => LN_10 * y;
    expm1 expm1f(x) -> y => slopes::exp_m1(x, y);
    log logf(x) => 1.0 / slopes::unsign_zero(x);
    log1p log1pf(x) => 1.0 / (1.0 + x);
    log2 log2f(x) => LOG2_E / slopes::unsign_zero(x);
    log10 log10f(x) => LOG10_E / slopes::unsign_zero(x);
}

// Circular and hyperbolic functions.
twins! {
    sin sinf(x) => libm::cos(x);
    cos cosf(x) => -libm::sin(x);
    tan tanf(x) -> y => 1.0 + y * y;
    asin asinf(x) => 1.0 / ((1.0 - x) * (1.0 + x)).sqrt();
    acos acosf(x) => -1.0 / ((1.0 - x) * (1.0 + x)).sqrt();
    atan atanf(x) => slopes::atan(x);
    atan2 atan2f(a, b) => slopes::atan2_first(a, b), -slopes::atan2_first(b, a);
    sinh sinhf(x) => libm::cosh(x);
    cosh coshf(x) => libm::sinh(x);
    tanh tanhf(x) -> y => slopes::tanh(x, y);
    asinh asinhf(x) => slopes::asinh(x);
    acosh acoshf(x) => slopes::acosh(x);
    atanh atanhf(x) => 1.0 / ((1.0 - x) * (1.0 + x));
}

/// A function of one float whose result is a float and an integer.
macro_rules! with_integer {
    ($name:ident($x:ident: $F:ident) -> $y:pat => $slope:expr) => {
        const _: () = {
            fn slope($x: f64, $y: ($F, i32)) -> f64 {
                $slope
            }
            #[frule(libm::$name, crate = ::ad_core)]
            fn forward(x: $F) -> (($F, i32), impl Fn($F) -> ($F, NoTangent)) {
                let y = libm::$name(x);
                (y, move |dx| ($F::narrow(product(dx.widen(), slope(x.widen(), y))), NoTangent))
            }
            #[rrule(libm::$name, crate = ::ad_core)]
            fn reverse(x: $F) -> (($F, i32), impl Fn(($F, NoTangent), Option<&mut $F>)) {
                let y = libm::$name(x);
                (y, move |(dy, _), dx| add(dx, product(dy.widen(), slope(x.widen(), y))))
            }
        };
    };
}

/// The functions that return a pair.
macro_rules! pairs {
    ($F:ident: $sincos:ident $modf:ident $remquo:ident $frexp:ident $lgamma_r:ident) => {
        with_integer!($frexp(_x: $F) -> (_, exponent) => libm::scalbn(1.0, -exponent));
        with_integer!($lgamma_r(x: $F) -> _ => crate::special::digamma(x));

        const _: () = {
            #[frule(libm::$sincos, crate = ::ad_core)]
            fn sincos_forward(x: $F) -> (($F, $F), impl Fn($F) -> ($F, $F)) {
                let (sin, cos) = libm::$sincos(x);
                let times = |dx: $F, slope: $F| $F::narrow(product(dx.widen(), slope.widen()));
                ((sin, cos), move |dx| (times(dx, cos), times(dx, -sin)))
            }
            #[rrule(libm::$sincos, crate = ::ad_core)]
            fn sincos_reverse(x: $F) -> (($F, $F), impl Fn(($F, $F), Option<&mut $F>)) {
                let (sin, cos) = libm::$sincos(x);
                ((sin, cos), move |(dsin, dcos), dx| {
                    let of_sin = product(dsin.widen(), cos.widen());
                    add(dx, of_sin - product(dcos.widen(), sin.widen()));
                })
            }

            #[frule(libm::$modf, crate = ::ad_core)]
            fn modf_forward(x: $F) -> (($F, $F), impl Fn($F) -> ($F, $F)) {
                (libm::$modf(x), |dx| (dx, 0.0))
            }
            #[rrule(libm::$modf, crate = ::ad_core)]
            fn modf_reverse(x: $F) -> (($F, $F), impl Fn(($F, $F), Option<&mut $F>)) {
                (libm::$modf(x), |(dfraction, _), dx| add(dx, dfraction.widen()))
            }

            type Seed = ($F, NoTangent);
            type Place<'a> = Option<&'a mut $F>;
            fn remquo_and_slope(x: $F, divisor: $F) -> (($F, i32), f64) {
                let y = libm::$remquo(x, divisor);
                (y, remainder_slope(x.widen(), divisor.widen(), y.0.widen()))
            }
            #[frule(libm::$remquo, crate = ::ad_core)]
            fn remquo_forward(x: $F, divisor: $F) -> (($F, i32), impl Fn($F, $F) -> Seed) {
                let (y, slope) = remquo_and_slope(x, divisor);
                (y, move |dx, ddivisor| {
                    ($F::narrow(dx.widen() + product(ddivisor.widen(), slope)), NoTangent)
                })
            }
            #[rrule(libm::$remquo, crate = ::ad_core)]
            fn remquo_reverse(
                x: $F,
                divisor: $F,
            ) -> (($F, i32), impl Fn(Seed, Place<'_>, Place<'_>)) {
                let (y, slope) = remquo_and_slope(x, divisor);
                (y, move |(dy, _), dx, ddivisor| {
                    add(dx, dy.widen());
                    add(ddivisor, product(dy.widen(), slope));
                })
            }
        };
    };
}
pairs!(f64: sincos modf remquo frexp lgamma_r);
pairs!(f32: sincosf modff remquof frexpf lgammaf_r);
