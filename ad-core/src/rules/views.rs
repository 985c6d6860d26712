//! `as_ref` and `as_mut` on a type parameter whose bound gives a slice.

use std::rc::Rc;
use std::sync::Arc;

use super::{
    ByMut, ByRef, Counterpart, Dead, Key, Name, NoRule, OwnMethod, Rule, Sees, name_key, never,
};
use crate::Differentiable;
use crate::compiled::{Flags, NotCompiled, Stack, Survey};
use crate::general::Mode;
use crate::types::{Pair, PointeeShadow};

macro_rules! views {
    ($($Trait:ident $name:ident $Rule:ident $View:ident $Form:ident [$($mut:ident)?];)*) => {$(
        /// The rule of the trait with this name, for a slice of `E` and the shadow `D`.
        #[diagnostic::on_unimplemented(
            message = "viewing `{Self}` as a slice has no derivative rule",
            note = "add `#[differentiable]` to its `impl AsRef` or its `impl AsMut`"
        )]
        pub trait $Rule<E: Differentiable, M: Mode, D: ?Sized>: $Trait<[E]> {
            /// See [`Rule`].
            fn general<'a>(
                pair: (&'a $($mut)? Self, &'a $($mut)? D),
            ) -> Pair<&'a $($mut)? [E], M>;
        }

        /// The rule of the method, for an `A`.
        pub struct $View<M, A: ?Sized, D: ?Sized, E>(Key<(M, Key<A>, Key<D>, E)>);

        impl<K: Sees<true>, M: Mode, A: $Rule<E, M, D> + ?Sized, D: ?Sized, E: Differentiable>
            OwnMethod<Key<[E]>, Counterpart<K>, $Form, M, A, D>
            for Name<{ name_key(stringify!($name)) }>
        {
            type Rule = $View<M, A, D, E>;
        }

        impl<M, A: ?Sized, D: ?Sized, E> Rule for $View<M, A, D, E> {
            const NEW: Self = Self(Key::NEW);
            type Echo = Dead;
            fn survey(_: &mut Survey) {}
        }

        impl<M: Mode, A: $Rule<E, M, D> + ?Sized, D: ?Sized, E: Differentiable> $View<M, A, D, E> {
            /// See [`Rule`].
            #[inline(always)]
            pub fn general<'a>(
                self,
                (pair,): ((&'a $($mut)? A, &'a $($mut)? D),),
            ) -> Pair<&'a $($mut)? [E], M> {
                A::general(pair)
            }
            /// See [`Rule`].
            pub fn forward<'a>(
                self, _: &mut Stack, _: Flags, _: (&'a $($mut)? A,),
            ) -> (&'a $($mut)? [E], NotCompiled<NoRule>) {
                never()
            }
        }
    )*};
}
views! {
    AsRef as_ref AsRefRule SharedView ByRef [];
    AsMut as_mut AsMutRule UniqueView ByMut [mut];
}

macro_rules! sources {
    ($($Rule:ident $mut:tt $([$($generics:tt)*] $type:ty),*;)*) => {$($(
        sources!(@one $Rule $mut [$($generics)*] $type);
    )*)*};
    (@one $Rule:ident [$($mut:ident)?] [$($generics:tt)*] $type:ty) => {
        #[diagnostic::do_not_recommend]
        impl<E: Differentiable, M: Mode, $($generics)*> $Rule<E, M, PointeeShadow<$type, M>>
            for $type
        {
            #[inline(always)]
            fn general<'a>(
                (values, shadows): (&'a $($mut)? Self, &'a $($mut)? PointeeShadow<Self, M>),
            ) -> Pair<&'a $($mut)? [E], M> {
                (&$($mut)? values[..], &$($mut)? shadows[..])
            }
        }
    };
}
sources! {
    AsRefRule [] [] [E], [] Vec<E>, [const N: usize] [E; N], [] Box<[E]>, [] Rc<[E]>, [] Arc<[E]>;
    AsMutRule [mut] [] [E], [] Vec<E>, [const N: usize] [E; N], [] Box<[E]>;
}

macro_rules! references {
    ($($Rule:ident [$($mut:ident)?] $type:ty, $shadow:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<E: Differentiable, M: Mode, A: $Rule<E, M, D> + ?Sized, D: ?Sized>
            $Rule<E, M, $shadow> for $type
        {
            #[inline(always)]
            fn general<'a>(
                (value, shadow): (&'a $($mut)? Self, &'a $($mut)? $shadow),
            ) -> Pair<&'a $($mut)? [E], M> {
                A::general((value, shadow))
            }
        }
    )*};
}
references! {
    AsRefRule [] &A, &D;
    AsRefRule [] &mut A, &mut D;
    AsMutRule [mut] &mut A, &mut D;
}
