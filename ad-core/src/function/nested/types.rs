//! A [`Function`] as a value of differentiated code.

use super::Capturing;
use crate::function::program::Closure;
use crate::general::{Carrier, Flat, Mode, Seeds, Shared, Tracked};
use crate::types::Search;
use crate::{Boxed, Differentiable, Function, Mismatch, NoTangent, Pointee};

/// The shadow of a [`Function`], whose program holds all that is needed.
#[derive(Clone, Copy)]
pub struct Inner;

impl Tracked for Inner {}
impl Carrier for Inner {
    type Class = Shared;
}

impl<X: ?Sized, Y, P> Differentiable for Function<X, Y, P> {
    type Tangent = NoTangent;
    type Shadow<M: Mode> = Inner;
    type Lite = ();
    fn zero_tangent(&self) -> NoTangent {
        NoTangent
    }
    fn __reset(&self, _: &mut NoTangent) -> Result<(), Mismatch> {
        Ok(())
    }
    fn __shadow<M: Mode>(&self, _: &mut impl Seeds<M>) -> Inner {
        Inner
    }
    fn __clone_shadow<M: Mode>(&self, _: &Inner) -> Inner {
        Inner
    }
    fn __read<M: Mode>(&self, _: &Inner, _: &mut impl FnMut(f64, M)) {}
    fn __fixed_shape() -> bool {
        true
    }
    fn __holds(search: Search) -> bool {
        search.is_for_code()
    }
    fn __zero_ref<M: Mode>(&self) -> &Inner {
        &Inner
    }
}

// Differentiated code asks a tangent of each of its type parameters, a function's `P` included.
macro_rules! programs {
    ($($generics:tt $type:ty;)*) => {$(
        crate::__constant_type!(@tangent $generics $type, Flat, (),);
    )*};
}
programs! {
    [C, F] Closure<C, F>;
    [X: Pointee + ?Sized, Y: Differentiable] Boxed<'_, X, Y>;
    [const LENT: bool, M, F] Capturing<LENT, M, F>;
}
