//! The rules of operators that are [`Operation`](super::Operation)s. The orphan rule puts them in
//! this crate.
#![allow(unused_macros, unused_imports, reason = "not every library needs all")]

/// Each line has an operator, its operands' types, and the operation, made from their borrows.
macro_rules! operator_rules {
    ($(
        $operator:tt [$($generics:tt)*] $A:ty, $B:ty: $O:ty =
            |$a:pat_param, $b:pat_param| $make:expr;
    )*) => {$(
        operator_rules!(@name $operator [[$($generics)*] $A, $B: $O = |$a, $b| $make]);
    )*};
    (@name + $line:tt) => { operator_rules!(@new Add add AddRule $line); };
    (@name - $line:tt) => { operator_rules!(@new Sub sub SubRule $line); };
    (@name * $line:tt) => { operator_rules!(@new Mul mul MulRule $line); };
    (@name / $line:tt) => { operator_rules!(@new Div div DivRule $line); };
    (@name += $line:tt) => { operator_rules!(@set AddAssign add_assign AddAssignRule $line); };
    (@name -= $line:tt) => { operator_rules!(@set SubAssign sub_assign SubAssignRule $line); };
    (@name *= $line:tt) => { operator_rules!(@set MulAssign mul_assign MulAssignRule $line); };
    (@name /= $line:tt) => { operator_rules!(@set DivAssign div_assign DivAssignRule $line); };
    (
        @new $Op:ident $op:ident $Rule:ident
        [[$($generics:tt)*] $A:ty, $B:ty: $O:ty = |$a:pat_param, $b:pat_param| $make:expr]
    ) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, M: Mode> $crate::rules::$Rule<$B, M> for $A
        where
            Self: Dense + Differentiable + std::ops::$Op<$B, Output: Dense + Differentiable>,
            $B: Dense + Differentiable,
        {
            type Saved = Recorded<$O>;

            #[inline]
            fn general((a, b): (Pair<Self, M>, Pair<$B, M>)) -> Pair<Self::Output, M> {
                let operation: $O = { let ($a, $b) = (&a.0, &b.0); $make };
                let operands = [DualList::new::<Self>(&a.0, &a.1), DualList::new::<$B>(&b.0, &b.1)];
                shadowed::<M, _>(operation, operands, std::ops::$Op::$op(a.0, b.0))
            }

            #[inline(always)]
            fn forward(
                stack: &mut $crate::compiled::Stack,
                flags: $crate::compiled::Flags,
                (a, b): (Self, $B),
            ) -> (Self::Output, Recorded<$O>) {
                let operation: $O = { let ($a, $b) = (&a, &b); $make };
                let record = Recorded::start((stack, flags), operation, &a, &b);
                let result = std::ops::$Op::$op(a, b);
                let record = record.finish(stack, &result);
                (result, record)
            }
        }
    };
    (
        @set $Op:ident $op:ident $Rule:ident
        [[$($generics:tt)*] $A:ty, $B:ty: $O:ty = |$a:pat_param, $b:pat_param| $make:expr]
    ) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, M: Mode> $crate::rules::$Rule<$B, M> for $A
        where
            Self: Differentiable + Refill<M, Shadow<Self, M>> + std::ops::$Op<$B>,
            $B: Dense + Differentiable,
        {
            type Saved = Recorded<$O, First, 0>;

            #[inline]
            fn general((a, b): ((&mut Self, &mut Shadow<Self, M>), Pair<$B, M>)) -> ((), ()) {
                let operation: $O = { let ($a, $b) = (&*a.0, &b.0); $make };
                let operands = [DualList::new::<Self>(a.0, a.1), DualList::new::<$B>(&b.0, &b.1)];
                std::ops::$Op::$op(a.0, b.0);
                (refilled::<M, Self, _>(operation, operands, (a.0, a.1)), ())
            }

            #[inline(always)]
            fn forward(
                stack: &mut $crate::compiled::Stack,
                flags: $crate::compiled::Flags,
                (a, b): (&mut Self, $B),
            ) -> ((), Self::Saved) {
                let operation: $O = { let ($a, $b) = (&*a, &b); $make };
                let record = Recorded::start((stack, flags), operation, a, &b);
                (std::ops::$Op::$op(a, b), record.finish(stack, a))
            }
        }
    };
}
pub(crate) use operator_rules;

/// Unary minus, entry by entry.
macro_rules! negation_rules {
    ($([$($generics:tt)*] $A:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, M: Mode> $crate::rules::NegRule<M> for $A
        where
            Self: Dense + Differentiable + std::ops::Neg<Output: Dense + Differentiable>,
        {
            type Saved = Recorded<$crate::dense::Relisted<true>>;

            #[inline]
            fn general((a,): (Pair<Self, M>,)) -> Pair<Self::Output, M> {
                let operands = [DualList::new::<Self>(&a.0, &a.1), DualList::none()];
                shadowed::<M, _>($crate::dense::Relisted::<true>, operands, -a.0)
            }

            #[inline(always)]
            fn forward(
                stack: &mut $crate::compiled::Stack,
                flags: $crate::compiled::Flags,
                (a,): (Self,),
            ) -> (Self::Output, Self::Saved) {
                let record = Recorded::start((stack, flags), Default::default(), &a, &());
                let result = -a;
                let record = record.finish(stack, &result);
                (result, record)
            }
        }
    )*};
}
pub(crate) use negation_rules;

/// Conversions that keep the order of the floats.
macro_rules! conversion_rules {
    ($([$($generics:tt)*] $A:ty => $Y:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, M: Mode> $crate::rules::FromRule<$A, M> for $Y
        where
            Self: From<$A>,
        {
            type Saved = $crate::compiled::Copied;

            fn general(((source, shadow),): (Pair<$A, M>,)) -> Pair<Self, M> {
                let operands = [DualList::new::<$A>(&source, &shadow), DualList::none()];
                shadowed::<M, Self>($crate::dense::SAME, operands, source.into())
            }
        }
    )*};
}
pub(crate) use conversion_rules;
