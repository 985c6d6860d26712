//! References and owning pointers.

use std::rc::Rc;
use std::sync::Arc;

use crate::custom::Again;
use crate::evaluation::{self, fail};
use crate::general::{Mode, Seeds, out_of_step};
use crate::types::{Halt, Search, Sought, Writer, write};
use crate::{Differentiable, Mismatch, Pointee, Tangent};

/// The methods that a pointer takes from its target.
macro_rules! like_the_target {
    () => {
        fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
            T::pointee_read::<M>(self, shadow, visit);
        }
        fn __shape(&self, shape: &mut Vec<usize>) {
            T::pointee_shape(self, shape);
        }
        fn __fixed_shape() -> bool {
            false
        }
    };
}

/// The methods of a reference, whose tangent is its target's.
macro_rules! like_a_reference {
    () => {
        type Tangent = T::Tangent;
        type Lite = T::Lite;
        like_the_target!();
        fn zero_tangent(&self) -> T::Tangent {
            T::pointee_zero_tangent(self)
        }
        #[inline]
        fn __reset(&self, tangent: &mut T::Tangent) -> Result<(), Mismatch> {
            T::pointee_reset(self, tangent)
        }
        #[inline(always)]
        fn __lite(&self) -> T::Lite {
            T::pointee_lite(self)
        }
        #[inline(always)]
        fn __len(&self) -> usize {
            T::pointee_len(self)
        }
    };
}

impl<'a, T: Pointee + ?Sized> Differentiable for &'a T {
    type Shadow<M: Mode> = &'a T::Shadow<M>;
    like_a_reference!();
    #[inline]
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        if seeds.all_zero() {
            T::pointee_zero_ref::<M>(*self)
        } else {
            T::pointee_kept(*self, seeds)
        }
    }
    #[inline(always)]
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        shadow
    }
    fn __write(&mut self, _: &mut Writer<'_>) -> Result<(), Halt> {
        write::refuse(self, "is a shared reference")
    }
    fn __holds(search: Search) -> bool {
        match search.sought {
            Sought::Code | Sought::Unlisted => {
                search.depth > 0 && T::pointee_holds(search.deeper())
            }
            sought => sought == Sought::Shared,
        }
    }
    #[inline(always)]
    fn __lent_at<M: Mode>(shadow: &Self::Shadow<M>) -> Option<usize> {
        Some(std::ptr::from_ref(*shadow).addr())
    }
}

impl<'a, T: Pointee + ?Sized> Differentiable for &'a mut T {
    type Shadow<M: Mode> = &'a mut T::Shadow<M>;
    like_a_reference!();
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        let shadow = T::pointee_kept(self, seeds);
        // What is written through the reference would not reach the shadow of its owner.
        if seeds.all_zero() && size_of_val(&*shadow) > 0 {
            fail(format!(
                "a `&mut {}` from code with no derivative is used with active values; mark the \
                 function that returns it `#[differentiable]`",
                std::any::type_name::<T>()
            ));
        }
        shadow
    }
    fn __clone_shadow<M: Mode>(&self, _: &Self::Shadow<M>) -> Self::Shadow<M> {
        out_of_step()
    }
    fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        T::pointee_write(self, visit)
    }
    fn __holds(search: Search) -> bool {
        search.sought == Sought::Unique || search.depth > 0 && T::pointee_holds(search.deeper())
    }
    #[inline(always)]
    fn __again(&mut self) -> Option<Again<Self>> {
        Self::__is_unique().then(|| Again::new(self))
    }
    #[inline(always)]
    fn __is_unique() -> bool {
        // A `&mut` inside the target could not be followed.
        !T::pointee_holds(Search::UNIQUE)
    }
    fn __reseed<M: Mode>(&self, shadow: &mut Self::Shadow<M>, seeds: &mut impl Seeds<M>) {
        T::pointee_reseed::<M>(self, shadow, seeds);
    }
}

macro_rules! owner {
    ($($Pointer:ident, |$value:pat_param, $shadow:ident| $clone:expr, shared: $shared:literal,
       $owners:expr, $unshared:expr;)*) => {$(
        impl<T: Pointee + ?Sized> Differentiable for $Pointer<T> {
            type Tangent = Box<T::Tangent>;
            type Shadow<M: Mode> = $Pointer<T::Shadow<M>>;
            type Lite = ();
            like_the_target!();
            fn zero_tangent(&self) -> Self::Tangent {
                Box::new(T::pointee_zero_tangent(self))
            }
            fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
                T::pointee_reset(self, tangent)
            }
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
                // Another owner has a shadow of its own, which a write to a cell would miss.
                let owners: fn(&Self) -> usize = $owners;
                match owners(self) {
                    1 => T::pointee_shadow(self, seeds).into(),
                    _ => evaluation::lending(|| T::pointee_shadow(self, seeds)).into(),
                }
            }
            fn __clone_shadow<M: Mode>(&self, $shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                let $value = self;
                $clone
            }
            fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                let unshared: fn(&mut Self) -> Option<&mut T> = $unshared;
                match unshared(self) {
                    Some(target) => target.pointee_write(visit),
                    None => write::refuse(self, "shares its target with another pointer"),
                }
            }
            fn __digest(&self, in_derived: bool, digest: &mut u64) {
                // A shared target is not cloned, and a walk of a graph could take exponential time.
                if !$shared {
                    T::pointee_digest(self, in_derived, digest);
                }
            }
            #[inline(always)]
            fn __len(&self) -> usize {
                T::pointee_len(self)
            }
            fn __holds(search: Search) -> bool {
                $shared && search.is_for_unlisted() && T::Tangent::NUMBERS
                    || search.depth > 0 && T::pointee_holds(search.deeper())
            }
        }
    )*};
}
owner! {
    Box, |value, shadow| T::pointee_clone_shadow::<M>(value, shadow), shared: false, |_| 1,
        |own| Some(own);
    Rc, |_, shadow| Rc::clone(shadow), shared: true, Rc::strong_count, Rc::get_mut;
    Arc, |_, shadow| Arc::clone(shadow), shared: true, Arc::strong_count, Arc::get_mut;
}
