//! The float methods, comparisons and selection. Each is a kernel, as a user could write it.

use ad::kernel::Kernel;

use super::{Linear, map, operations};
use crate::GpuArray;
use crate::array::Array;
use crate::error::{Result, fail};

/// A line has the array's method, its other arrays, and the method of `f32`.
macro_rules! float_methods {
    ($($name:ident($($other:ident),*) = $float:ident;)*) => {
        mod floats {$(
            #[ad::kernel]
            pub(super) fn $name(x: f32 $(, $other: f32)*) -> f32 {
                x.$float($($other),*)
            }
        )*}

        operations! {$(
            #[doc = concat!("[`f32::", stringify!($float), "`] of each element.")]
            fn $name(self $(, $other)*) =
                |x $(, $other)*| map::linear(floats::$name::FUNCTION, &[x $(, $other)*]);
        )*}
    };
}

float_methods! {
    floor() = floor;
    ceil() = ceil;
    round() = round;
    trunc() = trunc;
    fract() = fract;
    abs() = abs;
    signum() = signum;
    maximum(other) = max;
    minimum(other) = min;
    clamp(low, high) = clamp;
    recip() = recip;
    sqrt() = sqrt;
    cbrt() = cbrt;
    hypot(other) = hypot;
    powf(exponent) = powf;
    exp() = exp;
    exp2() = exp2;
    exp_m1() = exp_m1;
    ln() = ln;
    ln_1p() = ln_1p;
    log2() = log2;
    log10() = log10;
    sin() = sin;
    cos() = cos;
    tan() = tan;
    asin() = asin;
    acos() = acos;
    atan() = atan;
    atan2(other) = atan2;
    sinh() = sinh;
    cosh() = cosh;
    tanh() = tanh;
    asinh() = asinh;
    acosh() = acosh;
    atanh() = atanh;
}

operations! {
    /// [`f32::powi`] of each element. The exponent is at most 2²⁴ in size.
    fn powi(self; exponent: i32) = power;
    /// `then` where this array is not zero, and otherwise `otherwise`. What is not chosen has no
    /// effect on the derivative.
    fn select(self, then, otherwise) = |a, b, c| map::linear(kernels::select::FUNCTION, &[a, b, c]);
}

fn power(x: &Array, exponent: i32) -> Result<Linear> {
    if exponent.unsigned_abs() > 1 << 24 {
        fail!(Limit, "the exponent {exponent} of `powi` has more than 24 bits");
    }
    map::with_constants(kernels::powi::FUNCTION, x, &[exponent as f32])
}

pub(super) mod kernels {
    use ad::kernel;

    #[kernel]
    pub(super) fn powi(x: f32, exponent: f32) -> f32 {
        x.powi(exponent as i32)
    }

    #[kernel]
    pub(crate) fn select(mask: f32, then: f32, otherwise: f32) -> f32 {
        if mask == 0.0 { otherwise } else { then }
    }

    /// A product in which a zero wins.
    #[kernel]
    pub(crate) fn times(a: f32, b: f32) -> f32 {
        if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
    }

    #[kernel]
    pub(super) fn weighted_sum(a: f32, b: f32, of_a: f32, of_b: f32) -> f32 {
        times(a, of_a) + times(b, of_b)
    }
}

impl Array {
    pub(crate) fn weighted_sum(&self, other: &Self, weights: [f32; 2]) -> Result<Self> {
        let [a, b] = weights.map(|weight| self.scalar(weight));
        map::value(kernels::weighted_sum::FUNCTION, &[self, other, &a, &b])
    }

    /// The sum of two tangents of one shape.
    pub(crate) fn plus(&self, other: &Self) -> Result<Self> {
        match (self.is_zero(), other.is_zero()) {
            (true, _) => Ok(other.clone()),
            (_, true) => Ok(self.clone()),
            _ => self.weighted_sum(other, [1.0; 2]),
        }
    }

    /// The product of the chain rule.
    pub(crate) fn times(&self, other: &Self) -> Result<Self> {
        map::value(kernels::times::FUNCTION, &[self, other])
    }
}

macro_rules! comparisons {
    ($($name:ident $operator:tt)*) => {
        mod comparisons {$(
            #[ad::kernel]
            pub(super) fn $name(a: f32, b: f32) -> f32 {
                if a $operator b { 1.0 } else { 0.0 }
            }
        )*}

        #[ad::inactive]
        impl GpuArray {$(
            #[doc = concat!("1 where `self ", stringify!($operator), " other`, and otherwise 0.")]
            #[must_use]
            pub fn $name(&self, other: &GpuArray) -> GpuArray {
                let kernel = comparisons::$name::FUNCTION;
                GpuArray::of(self.get().and_then(|own| map::value(kernel, &[own, other.get()?])))
            }
        )*}
    };
}
comparisons!(less < less_equal <= greater > greater_equal >= equal == not_equal !=);
