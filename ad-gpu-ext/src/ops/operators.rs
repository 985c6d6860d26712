//! The arithmetic operators, between arrays, references to them and `f32`.

use std::ops;

use ad::differentiable;
use ad::kernel::Kernel;

use super::{Linear, Place, map, pull_into, required};
use crate::GpuArray;
use crate::array::Array;
use crate::error::Result;

macro_rules! operators {
    ($($Op:ident $op:ident $Assign:ident $assign:ident $sign:tt;)*) => {$(
        mod $op {
            use super::*;

            #[ad::kernel]
            pub(super) fn $op(a: f32, b: f32) -> f32 {
                a $sign b
            }

            pub(super) fn linear(a: &GpuArray, b: &GpuArray) -> Result<Linear> {
                let (a, b) = (a.get()?, b.get()?);
                let linear = map::linear($op::FUNCTION, &[a, b])?;
                Ok(if stringify!($op) == "add" { passed_on(linear, [a, b]) } else { linear })
            }

            pub(super) fn forward(
                a: &GpuArray,
                b: &GpuArray,
            ) -> (GpuArray, impl Fn(&GpuArray, &GpuArray) -> GpuArray + use<>) {
                let linear = required(linear(a, b));
                (linear.result(), move |da, db| linear.pushed(&[da, db]))
            }

            pub(super) fn reverse(
                a: &GpuArray,
                b: &GpuArray,
            ) -> (GpuArray, impl Fn(GpuArray, Place<'_>, Place<'_>) + use<>) {
                let linear = required(linear(a, b));
                let (value, pull) = (linear.result(), linear.pull);
                (value, move |seed, da, db| pull_into(&pull, &seed, &mut [da, db]))
            }
        }

        #[differentiable]
        impl<'b> ops::$Op<&'b GpuArray> for &GpuArray {
            type Output = GpuArray;
            #[differentiable(frule = $op::forward, rrule = $op::reverse, opaque)]
            fn $op(self, other: &'b GpuArray) -> GpuArray {
                GpuArray::of($op::linear(self, other).map(|linear| linear.value))
            }
        }

        operators!(@forms $Op $op, |a, b|
            &GpuArray, GpuArray => a $sign &b;
            GpuArray, &GpuArray => &a $sign b;
            GpuArray, GpuArray => &a $sign &b;
            &GpuArray, f32 => a $sign &a.beside(b);
            GpuArray, f32 => &a $sign &a.beside(b);
        );

        // In the compiled tier a copy of the float would have a cotangent even if it is constant,
        // and that is read back.
        #[differentiable]
        impl ops::$Op<&GpuArray> for f32 {
            type Output = GpuArray;
            fn $op(self, other: &GpuArray) -> GpuArray {
                &other.beside(self) $sign other
            }
        }

        #[differentiable]
        impl ops::$Op<GpuArray> for f32 {
            type Output = GpuArray;
            fn $op(self, other: GpuArray) -> GpuArray {
                &other.beside(self) $sign &other
            }
        }

        operators!(@assignments $Assign $assign $sign, &GpuArray, GpuArray, f32);
    )*};
    (@forms $Op:ident $op:ident, |$a:ident, $b:ident| $($A:ty, $B:ty => $body:expr;)*) => {$(
        #[differentiable]
        impl ops::$Op<$B> for $A {
            type Output = GpuArray;
            fn $op(self, $b: $B) -> GpuArray {
                let $a = self;
                $body
            }
        }
    )*};
    (@assignments $Assign:ident $assign:ident $sign:tt, $($B:ty),*) => {$(
        #[differentiable]
        impl ops::$Assign<$B> for GpuArray {
            fn $assign(&mut self, other: $B) {
                let new = &*self $sign other;
                *self = new;
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign +;
    Sub sub SubAssign sub_assign -;
    Mul mul MulAssign mul_assign *;
    Div div DivAssign div_assign /;
    Rem rem RemAssign rem_assign %;
}

/// A sum's cotangent is that of each term, so it needs no dispatch but for broadcasting.
fn passed_on(sum: Linear, terms: [&Array; 2]) -> Linear {
    let shapes = terms.map(|term| term.shape.clone());
    Linear { pull: Linear::pull_each(move |j, seed| seed.sum_to(&shapes[j])), ..sum }
}

#[differentiable]
impl ops::Neg for &GpuArray {
    type Output = GpuArray;
    fn neg(self) -> GpuArray {
        self * &self.beside(-1.0)
    }
}

#[differentiable]
impl ops::Neg for GpuArray {
    type Output = GpuArray;
    fn neg(self) -> GpuArray {
        &self * &self.beside(-1.0)
    }
}
