//! The arithmetic operators of the types that hold no floats and are not numbers.

use std::num::{Saturating, Wrapping};
use std::ops;
use std::time::{Duration, Instant, SystemTime};

use crate::Differentiable;
use crate::compiled::{Flags, Nothing, Stack};
use crate::general::Mode;
use crate::rules::*;
use crate::types::{Pair, Shadow, constant};

macro_rules! operators {
    (table: $($generics:tt $A:ty, $B:ty: $($operator:ident)*;)*) => {$($(
        operators!($operator $generics $A, $B);
    )*)*};
    (add $($rest:tt)*) => { operators!(@new Add add AddRule $($rest)*); };
    (sub $($rest:tt)*) => { operators!(@new Sub sub SubRule $($rest)*); };
    (mul $($rest:tt)*) => { operators!(@new Mul mul MulRule $($rest)*); };
    (div $($rest:tt)*) => { operators!(@new Div div DivRule $($rest)*); };
    (rem $($rest:tt)*) => { operators!(@new Rem rem RemRule $($rest)*); };
    (add_to $($rest:tt)*) => { operators!(@set AddAssign add_assign AddAssignRule $($rest)*); };
    (sub_to $($rest:tt)*) => { operators!(@set SubAssign sub_assign SubAssignRule $($rest)*); };
    (mul_to $($rest:tt)*) => { operators!(@set MulAssign mul_assign MulAssignRule $($rest)*); };
    (div_to $($rest:tt)*) => { operators!(@set DivAssign div_assign DivAssignRule $($rest)*); };
    (rem_to $($rest:tt)*) => { operators!(@set RemAssign rem_assign RemAssignRule $($rest)*); };
    (@new $Op:ident $op:ident $Rule:ident [$($generics:tt)*] $A:ty, $B:ty) => {
        #[diagnostic::do_not_recommend]
        impl<M: Mode, $($generics)*> $Rule<$B, M> for $A
        where
            Self: ops::$Op<$B, Output: Differentiable + FloatFree>,
        {
            type Saved = Nothing;
            fn general((a, b): (Pair<Self, M>, Pair<$B, M>)) -> Pair<Self::Output, M> {
                constant(ops::$Op::$op(a.0, b.0))
            }
            fn forward(_: &mut Stack, _: Flags, (a, b): (Self, $B)) -> (Self::Output, Nothing) {
                (ops::$Op::$op(a, b), Nothing)
            }
        }
    };
    (@set $Op:ident $op:ident $Rule:ident [$($generics:tt)*] $A:ty, $B:ty) => {
        #[diagnostic::do_not_recommend]
        impl<M: Mode, $($generics)*> $Rule<$B, M> for $A
        where
            Self: ops::$Op<$B>,
        {
            type Saved = Nothing;
            fn general((a, b): ((&mut Self, &mut Shadow<Self, M>), Pair<$B, M>)) -> ((), ()) {
                (ops::$Op::$op(a.0, b.0), ())
            }
            fn forward(_: &mut Stack, _: Flags, (a, b): (&mut Self, $B)) -> ((), Nothing) {
                (ops::$Op::$op(a, b), Nothing)
            }
        }
    };
}

/// An operand that carries no derivative.
pub trait Operand: Differentiable + FloatFree {}
impl<B: Differentiable + FloatFree> Operand for B {}

operators! { table:
    [T: Operand, B: Operand] Wrapping<T>, B:
        add sub mul div rem add_to sub_to mul_to div_to rem_to;
    [T: Operand, B: Operand] Saturating<T>, B:
        add sub mul div rem add_to sub_to mul_to div_to rem_to;
    [B: Operand] Duration, B: add sub mul div add_to sub_to mul_to div_to;
    [B: Operand] Instant, B: add sub add_to sub_to;
    [B: Operand] SystemTime, B: add sub add_to sub_to;
    [B: Operand] String, B: add_to;
}
