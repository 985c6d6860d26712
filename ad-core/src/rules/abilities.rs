//! The rules of std's traits, as bounds that name no mode.
//!
//! A supertrait or an impl's header cannot say "in every mode". It lists the modes instead, and
//! each mode carries a proof that it is in the list.

use std::ops;

use super::operators::*;
use super::{AsMutRule, AsRefRule, FoldRule, FromRule, never};
use crate::Differentiable;
use crate::compiled::{Flags, Nothing, Stack};
use crate::function::program::{Narrow, Taped, Wide};
use crate::general::{Flat, Mode};
use crate::types::{Pair, Shadow};

/// A bound on `Is` is one on `T`, and unlike a where clause it is implied by a subtrait. `Slot`
/// keeps several such supertraits apart.
pub trait Implies<Slot, T>: Names<Slot, T, Is = T> {}
impl<S: ?Sized, Slot, T> Implies<Slot, T> for S {}

/// See [`Implies`].
pub trait Names<Slot, T> {
    /// `T`.
    type Is;
}

impl<S: ?Sized, Slot, T> Names<Slot, T> for S {
    type Is = T;
}

macro_rules! abilities {
    ($($Name:ident: [$($rule:tt)*];)*) => {
        /// One module for each trait. `B` is its argument, and is ignored if it has none.
        #[allow(non_snake_case, reason = "each has its trait's name")]
        pub mod ability {$(
            /// The bounds for the trait with this name.
            pub mod $Name {
                use super::super::*;

                /// The type has the rule in mode `M`.
                pub trait Rule<B: Differentiable, M: Mode>: Sized + $($rule)* {}
                #[diagnostic::do_not_recommend]
                impl<A: $($rule)*, B: Differentiable, M: Mode> Rule<B, M> for A {}

                /// It has it in every mode.
                #[diagnostic::on_unimplemented(
                    message = "`{Self}` has no derivative rule for a trait of std's in this bound",
                    note = "add `#[differentiable]` to its impls of the operators, of `From`, of \
                            `Sum` and of `Product`"
                )]
                pub trait Always<B: Differentiable>:
                    Rule<B, Narrow> + Rule<B, Wide> + Rule<B, Taped> {}
                impl<A, B: Differentiable> Always<B> for A
                where
                    A: Rule<B, Narrow> + Rule<B, Wide> + Rule<B, Taped> {}

                /// Shows that `A` has it in mode `M`.
                pub trait Proof<A: Always<B>, B: Differentiable, M: Mode>:
                    Implies<(), A, Is: Rule<B, M>> {}
                impl<A: Always<B> + Rule<B, M>, B: Differentiable, M: Mode> Proof<A, B, M> for () {}

                /// The same, as a bound that is well formed where its claim is not yet known.
                pub trait Claim<A: Always<B>, B: Differentiable, M: Mode>: Proof<A, B, M> {}
                impl<A: Always<B> + Rule<B, M>, B: Differentiable, M: Mode> Claim<A, B, M> for () {}

                /// Gives the rule in mode `M`, and follows from [`Always`].
                pub trait In<B: Differentiable, M: Mode>: Always<B> + Rule<B, M> {}
                impl<A: Always<B>, B: Differentiable, M: Mode> In<B, M> for A
                where
                    M::$Name<A, B>: Claim<A, B, M> {}
            }
        )*}

        /// A mode's proofs that it is in the list.
        pub trait Listed: Sized {$(
            /// The proof for the trait with this name.
            type $Name<A: ability::$Name::Always<B>, B: Differentiable>:
                ability::$Name::Claim<A, B, Self>
            where
                Self: Mode;
        )*}

        abilities!(@listed Narrow $($Name)*);
        abilities!(@listed Wide $($Name)*);
        abilities!(@listed Taped $($Name)*);
    };
    (@listed $mode:ident $($Name:ident)*) => {
        impl Listed for $mode {
            $(type $Name<A: ability::$Name::Always<B>, B: Differentiable> = ();)*
        }
    };
}
abilities! {
    Add: [AddRule<B, M>];
    Sub: [SubRule<B, M>];
    Mul: [MulRule<B, M>];
    Div: [DivRule<B, M>];
    Rem: [RemRule<B, M>];
    AddAssign: [AddAssignRule<B, M>];
    SubAssign: [SubAssignRule<B, M>];
    MulAssign: [MulAssignRule<B, M>];
    DivAssign: [DivAssignRule<B, M>];
    RemAssign: [RemAssignRule<B, M>];
    Neg: [NegRule<M>];
    From: [FromRule<B, M>];
    Sum: [FoldRule<false, B, M>];
    Product: [FoldRule<true, B, M>];
    AsRef: [Differentiable + AsRefRule<B, M, Shadow<Self, M>>];
    AsMut: [Differentiable + AsMutRule<B, M, Shadow<Self, M>>];
    Copy: [Differentiable<Shadow<M>: std::marker::Copy>];
}

/// Has every rule. It takes a type's place in the bounds that the type does not inherit.
pub enum Able {}
crate::__constant_type!([] Able, Flat, (),);

macro_rules! able {
    ($($Op:ident $op:ident $Rule:ident, $Assign:ident $assign:ident $AssignRule:ident;)*) => {$(
        impl<B> ops::$Op<B> for Able {
            type Output = Self;
            fn $op(self, _: B) -> Self {
                self
            }
        }

        impl<B> ops::$Assign<B> for Able {
            fn $assign(&mut self, _: B) {}
        }

        #[diagnostic::do_not_recommend]
        impl<B: Differentiable, M: Mode> $Rule<B, M> for Able {
            type Saved = Nothing;
            fn general((own, _): (Pair<Self, M>, Pair<B, M>)) -> Pair<Self, M> {
                own
            }
            fn forward(_: &mut Stack, _: Flags, _: (Self, B)) -> (Self, Nothing) {
                never()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<B: Differentiable, M: Mode> $AssignRule<B, M> for Able {
            type Saved = Nothing;
            fn general(_: ((&mut Self, &mut Shadow<Self, M>), Pair<B, M>)) -> ((), ()) {
                never()
            }
            fn forward(_: &mut Stack, _: Flags, _: (&mut Self, B)) -> ((), Nothing) {
                never()
            }
        }
    )*};
}
able! {
    Add add AddRule, AddAssign add_assign AddAssignRule;
    Sub sub SubRule, SubAssign sub_assign SubAssignRule;
    Mul mul MulRule, MulAssign mul_assign MulAssignRule;
    Div div DivRule, DivAssign div_assign DivAssignRule;
    Rem rem RemRule, RemAssign rem_assign RemAssignRule;
}

impl ops::Neg for Able {
    type Output = Self;
    fn neg(self) -> Self {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<M: Mode> NegRule<M> for Able {
    type Saved = Nothing;
    fn general((own,): (Pair<Self, M>,)) -> Pair<Self, M> {
        own
    }
    fn forward(_: &mut Stack, _: Flags, _: (Self,)) -> (Self, Nothing) {
        never()
    }
}

impl From<f64> for Able {
    fn from(_: f64) -> Self {
        never()
    }
}

#[diagnostic::do_not_recommend]
impl<M: Mode> FromRule<f64, M> for Able {
    type Saved = Nothing;
    fn general(_: (Pair<f64, M>,)) -> Pair<Self, M> {
        never()
    }
}

#[diagnostic::do_not_recommend]
impl<const PRODUCT: bool, M: Mode> FoldRule<PRODUCT, Self, M> for Able {
    fn general(_: impl Iterator<Item = Pair<Self, M>>) -> Pair<Self, M> {
        never()
    }
}

macro_rules! views {
    ($($Trait:ident $name:ident $Rule:ident $($mut:ident)?;)*) => {$(
        impl $Trait<[f64]> for Able {
            fn $name(&$($mut)? self) -> &$($mut)? [f64] {
                never()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<M: Mode> $Rule<f64, M, Flat> for Able {
            fn general<'a>(
                _: (&'a $($mut)? Self, &'a $($mut)? Flat),
            ) -> Pair<&'a $($mut)? [f64], M> {
                never()
            }
        }
    )*};
}
views!(AsRef as_ref AsRefRule; AsMut as_mut AsMutRule mut;);
