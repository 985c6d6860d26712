//! `dyn Iterator`. The object hides the [`Paired`](super::Paired) that holds its items' shadows,
//! so its own shadow asks for each one through a thread-local.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::cell::Cell;

use super::*;
use crate::types::{FlatRange, Pair, Search, Shadow, constant};
use crate::{Differentiable, Pointee};

/// Where to put the shadow of the next item: an `Option` of the type with this id.
pub(super) struct Request(TypeId, *mut ());

thread_local!(static REQUEST: Cell<Option<Request>> = const { Cell::new(None) });

/// Runs `next`, and gives its shadow to whoever asked for it.
pub(super) fn answer<T, D>(next: impl FnOnce() -> Option<(T, D)>) -> Option<T> {
    let request = REQUEST.take();
    let (item, shadow) = next()?;
    if let Some(Request(id, place)) = request
        && id == typeid::of::<D>()
    {
        // SAFETY: a request is withdrawn before its place ends, and that place holds an
        // `Option<D>`. Its lifetimes are those of the item's shadow, as are those of `D`.
        unsafe { *place.cast() = Some(shadow) };
    }
    Some(item)
}

/// The shadow of a `dyn Iterator<Item = T>`.
#[diagnostic::on_unimplemented(
    message = "this iterator has no derivative as a `dyn Iterator`",
    note = "give it an adaptor of std's first, such as `fuse`"
)]
pub trait AnyItems<M: Mode, T: Differentiable> {
    /// Advances the iterator.
    fn next_of(&mut self, items: &mut dyn Iterator<Item = T>) -> Option<Pair<T, M>>;
}

impl<M: Mode, T: Differentiable> AnyItems<M, T> for Carried {
    fn next_of(&mut self, items: &mut dyn Iterator<Item = T>) -> Option<Pair<T, M>> {
        struct Withdraw;
        impl Drop for Withdraw {
            fn drop(&mut self) {
                REQUEST.set(None);
            }
        }
        let mut shadow = None::<Shadow<T, M>>;
        let withdraw = Withdraw;
        REQUEST.set(Some(Request(typeid::of::<Shadow<T, M>>(), (&raw mut shadow).cast())));
        let item = items.next()?;
        drop(withdraw);
        Some((item, shadow.unwrap_or_else(|| out_of_step())))
    }
}

macro_rules! constants {
    ($($shadow:ty),*) => {$(
        impl<M: Mode, T: Differentiable> AnyItems<M, T> for $shadow {
            fn next_of(&mut self, items: &mut dyn Iterator<Item = T>) -> Option<Pair<T, M>> {
                items.next().map(constant::<T, M>)
            }
        }
    )*};
}
constants!(ZeroItems, Flat, FlatRange);

impl<M, T> Tracked for dyn AnyItems<M, T> + '_ {}
impl<M, T> Carrier for dyn AnyItems<M, T> + '_ {
    type Class = Shared;
}

impl<'a, T: Differentiable> Pointee for dyn Iterator<Item = T> + 'a {
    type Shadow<M: Mode> = dyn AnyItems<M, T> + 'a;
    crate::types::without_tangent!();
    fn pointee_shadow<M: Mode>(&self, _: &mut impl Seeds<M>) -> Box<Self::Shadow<M>> {
        Box::new(ZeroItems)
    }
    fn pointee_holds(search: Search) -> bool {
        search.is_for_code()
    }
}

macro_rules! pointers {
    ($($items:ty, $shadow:ty;)*) => {$(
        impl<M, T> Cursor for $shadow {}

        impl<'a, 'b, M: Mode, T: Differentiable> IntoPairs<M, $items> for $shadow {
            type Item = Shadow<T, M>;
            type Pairs = Both<M, $items, Self>;
            fn pairs(self, items: $items) -> Self::Pairs {
                Both::new(items, self)
            }
        }

        impl<'a, 'b, M: Mode, T: Differentiable> IterShadow<M, $items> for $shadow {
            fn next_pair(&mut self, items: &mut $items) -> Option<Pair<T, M>> {
                self.next_of(items)
            }
        }
    )*};
}
pointers! {
    Box<dyn Iterator<Item = T> + 'a>, Box<dyn AnyItems<M, T> + '_>;
    &'b mut (dyn Iterator<Item = T> + 'a), &mut (dyn AnyItems<M, T> + '_);
}
