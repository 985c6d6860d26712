//! The arithmetic operators. Their rules are found from both operands' types, with no lookup,
//! so an operand may still be an unsettled literal.

use std::ops;

use super::{Number, OwnedNumber, Slopes};
use crate::Differentiable;
use crate::compiled::{Arithmetic, Flags, Nothing, Replay, Reverse, Stack};
use crate::general::{Flat, Mode};
use crate::tape::{Carry, Curve, Smooth};
use crate::types::{Pair, Shadow};

/// Each line has the slopes, their textbook forms, and when they are constants.
macro_rules! slopes {
    ($(
        $Name:ident: [$($trait:ident)*] |$a:pat_param, $b:pat_param| $first:expr, $second:expr;
        $smooth_first:expr, $smooth_second:expr; |$active:pat_param| $linear:expr;
    )*) => {$(
        /// The slopes of the operator with this name.
        pub struct $Name;

        #[allow(unused_variables, reason = "a constant slope uses no operand")]
        impl Slopes<2> for $Name {
            $(const $trait: bool = true;)*
            #[inline(always)]
            fn slope(index: usize, [$a, $b]: [f64; 2], _: f64) -> f64 {
                if index == 0 { $first } else { $second }
            }
            #[inline(always)]
            fn smooth<C: Carry>(index: usize, [$a, $b]: [Smooth<C>; 2], _: Smooth<C>) -> Smooth<C> {
                if index == 0 { Smooth::from($smooth_first) } else { Smooth::from($smooth_second) }
            }
            fn curve() -> &'static Curve {
                static CURVE: Curve = Curve::of::<$Name, 2>();
                &CURVE
            }
            #[inline(always)]
            fn is_linear($active: impl Fn(usize) -> bool) -> bool {
                $linear
            }
        }
    )*};
}
slopes! {
    Sum: [CHEAP UNIT] |_, _| 1.0, 1.0; 1.0, 1.0; |_| true;
    Difference: [CHEAP UNIT] |_, _| 1.0, -1.0; 1.0, -1.0; |_| true;
    Product: [CHEAP] |a, b| b, a; b, a; |active| !(active(0) && active(1));
    Quotient: [] |a, b| b.recip(), divisor_slope(a, b); 1.0 / b, -(a / b) / b;
        |active| !active(1);
    Remainder: [] |a, b| 1.0, -((a - a % b) / b).round(); 1.0, 0.0; |_| true;
    Negation: [CHEAP UNIT] |_, _| -1.0, 1.0; -1.0, 1.0; |_| true;
}

#[inline(always)]
fn divisor_slope(a: f64, b: f64) -> f64 {
    // The square of `b` may overflow, and a subnormal quotient has lost digits.
    let quotient = a / b;
    let is_subnormal = (quotient.abs() < f64::MIN_POSITIVE) & (a != 0.0) & (b.abs() < 1.0);
    // Vector code would do a division in each branch.
    let (above, below) = if is_subnormal { (a, b * b) } else { (quotient, b) };
    -above / below
}

macro_rules! replay {
    ($($Name:ident: $operator:tt $wrapping:ident;)*) => {$(
        impl Replay for $Name {
            #[inline(always)]
            fn float(a: f64, b: f64) -> f64 {
                a $operator b
            }
            #[inline(always)]
            fn integer(a: u64, b: u64) -> u64 {
                a.$wrapping(b)
            }
        }
    )*};
}
replay! {
    Sum: + wrapping_add;
    Difference: - wrapping_sub;
    Product: * wrapping_mul;
}

macro_rules! binary {
    ($(
        $Op:ident $op:ident $Rule:ident, $Assign:ident $assign:ident $AssignRule:ident, $Slopes:ty;
    )*) => {$(
        /// The rule of the operator with this name.
        #[diagnostic::on_unimplemented(
            message = "this operator has no derivative rule for `{Self}` and `{B}`",
            note = "add `#[differentiable]` to the operator's impl block"
        )]
        pub trait $Rule<B: Differentiable, M: Mode>:
            Differentiable + ops::$Op<B, Output: Differentiable> + Sized
        {
            /// What the compiled tier keeps.
            type Saved: Reverse;
            /// Fails if a call by the method's name may be that of an inherent method.
            #[inline(always)]
            fn verify_not_hidden() {}
            /// See [`Rule`](super::Rule).
            fn general(pairs: (Pair<Self, M>, Pair<B, M>)) -> Pair<Self::Output, M>;
            /// See [`Rule`](super::Rule).
            fn forward(stack: &mut Stack, flags: Flags, operands: (Self, B))
            -> (Self::Output, Self::Saved);
        }

        #[diagnostic::do_not_recommend]
        impl<M: Mode, A: Number + ops::$Op<B, Output: OwnedNumber>, B: Number> $Rule<B, M> for A {
            type Saved = Arithmetic<$Slopes, false>;
            #[inline(always)]
            fn general(((a, da), (b, db)): (Pair<A, M>, Pair<B, M>)) -> Pair<A::Output, M> {
                let y = a.$op(b);
                let shadows = [A::carried(da), B::carried(db)];
                (y, A::Output::chained::<M, $Slopes, 2>([a.widen(), b.widen()], y.widen(), shadows))
            }
            #[inline(always)]
            fn forward(_: &mut Stack, _: Flags, (a, b): (A, B)) -> (A::Output, Self::Saved) {
                (a.$op(b), Arithmetic::default())
            }
        }

        /// The rule of the compound assignment with this name.
        #[diagnostic::on_unimplemented(
            message = "this assignment operator has no derivative rule for `{Self}` and `{B}`",
            note = "add `#[differentiable]` to the operator's impl block"
        )]
        pub trait $AssignRule<B: Differentiable, M: Mode>:
            Differentiable + ops::$Assign<B> + Sized
        {
            /// What the compiled tier keeps.
            type Saved: Reverse;
            /// Fails if a call by the method's name may be that of an inherent method.
            #[inline(always)]
            fn verify_not_hidden() {}
            /// See [`Rule`](super::Rule).
            fn general(pairs: ((&mut Self, &mut Shadow<Self, M>), Pair<B, M>)) -> ((), ());
            /// See [`Rule`](super::Rule).
            fn forward(stack: &mut Stack, flags: Flags, operands: (&mut Self, B))
            -> ((), Self::Saved);
        }

        #[diagnostic::do_not_recommend]
        impl<M: Mode, A: OwnedNumber + ops::$Assign<B>, B: Number> $AssignRule<B, M> for A {
            type Saved = Arithmetic<$Slopes, true>;
            #[inline(always)]
            fn general(
                ((a, da), (b, db)): ((&mut A, &mut Shadow<A, M>), Pair<B, M>),
            ) -> ((), ()) {
                let inputs = [a.widen(), b.widen()];
                a.$assign(b);
                let shadows = [A::carried_by(da), B::carried(db)];
                *da = A::chained::<M, $Slopes, 2>(inputs, a.widen(), shadows);
                ((), ())
            }
            #[inline(always)]
            fn forward(_: &mut Stack, _: Flags, (a, b): (&mut A, B)) -> ((), Self::Saved) {
                (a.$assign(b), Arithmetic::default())
            }
        }
    )*};
}
binary! {
    Add add AddRule, AddAssign add_assign AddAssignRule, Sum;
    Sub sub SubRule, SubAssign sub_assign SubAssignRule, Difference;
    Mul mul MulRule, MulAssign mul_assign MulAssignRule, Product;
    Div div DivRule, DivAssign div_assign DivAssignRule, Quotient;
    Rem rem RemRule, RemAssign rem_assign RemAssignRule, Remainder;
}

impl<'a, M: Mode> AddRule<&'a str, M> for String {
    type Saved = Nothing;
    fn general((a, b): (Pair<Self, M>, Pair<&'a str, M>)) -> (String, Flat) {
        (a.0 + b.0, Flat)
    }
    fn forward(_: &mut Stack, _: Flags, (a, b): (Self, &str)) -> (String, Nothing) {
        (a + b, Nothing)
    }
}

/// The rule of unary minus.
#[diagnostic::on_unimplemented(
    message = "negation has no derivative rule for `{Self}`",
    note = "add `#[differentiable]` to its `impl Neg`"
)]
pub trait NegRule<M: Mode>: Differentiable + ops::Neg<Output: Differentiable> + Sized {
    /// What the compiled tier keeps.
    type Saved: Reverse;
    /// Fails if a call by the method's name may be that of an inherent method.
    #[inline(always)]
    fn verify_not_hidden() {}
    /// See [`Rule`](super::Rule).
    fn general(pairs: (Pair<Self, M>,)) -> Pair<Self::Output, M>;
    /// See [`Rule`](super::Rule).
    fn forward(stack: &mut Stack, flags: Flags, operands: (Self,)) -> (Self::Output, Self::Saved);
}

#[diagnostic::do_not_recommend]
impl<M: Mode, A: Number + ops::Neg<Output: OwnedNumber>> NegRule<M> for A {
    type Saved = Arithmetic<Negation, false>;
    #[inline(always)]
    fn general(((a, da),): (Pair<A, M>,)) -> Pair<A::Output, M> {
        (-a, A::Output::carry(|| A::carried::<M>(da).times(-1.0)))
    }
    #[inline(always)]
    fn forward(_: &mut Stack, _: Flags, (a,): (A,)) -> (A::Output, Self::Saved) {
        (-a, Arithmetic::default())
    }
}
