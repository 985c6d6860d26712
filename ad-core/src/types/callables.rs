//! Function pointers and `dyn Fn` types.
//!
//! The shadow of a callable does all of the work: it maps a tuple of pairs to a pair.

use std::rc::Rc;
use std::sync::Arc;

use crate::evaluation::fail;
use crate::general::{Carrier, Mode, Seeds, Shared, Tracked};
use crate::types::{Pair, Search};
use crate::{Differentiable, Mismatch, NoTangent, Pointee};

/// Stands for the derivative of a closure or function pointer that was made by plain code.
#[cold]
pub fn no_derivative_of_function<R>() -> R {
    fail(
        "a closure or function pointer crossed between plain and differentiated code, and was \
         then called; make it and call it inside `#[differentiable]` functions, or make it in \
         plain code and mark the field or parameter that holds it `#[ad(skip)]`"
            .to_owned(),
    )
}

macro_rules! callable {
    ($($A:ident)*) => {
        impl<R: Differentiable, $($A: Differentiable),*> Differentiable for fn($($A),*) -> R {
            type Tangent = NoTangent;
            type Shadow<M: Mode> = fn(($(Pair<$A, M>,)*)) -> Pair<R, M>;
            type Lite = ();
            fn zero_tangent(&self) -> NoTangent {
                NoTangent
            }
            fn __reset(&self, _: &mut NoTangent) -> Result<(), Mismatch> {
                Ok(())
            }
            fn __shadow<M: Mode>(&self, _: &mut impl Seeds<M>) -> Self::Shadow<M> {
                |_| no_derivative_of_function()
            }
            fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                *shadow
            }
            fn __read<M: Mode>(&self, _: &Self::Shadow<M>, _: &mut impl FnMut(f64, M)) {}
            fn __fixed_shape() -> bool {
                true
            }
            fn __holds(search: Search) -> bool {
                search.is_for_code()
            }
        }
        callable!(@dyn Fn [] $($A)*);
        callable!(@dyn FnMut [] $($A)*);
        callable!(@dyn FnOnce [] $($A)*);
        callable!(@dyn Fn [+ Send + Sync] $($A)*);
    };
    (@dyn $Fn:ident [$($auto:tt)*] $($A:ident)*) => {
        impl<'a, R: Differentiable, $($A: Differentiable),*> Pointee
            for dyn $Fn($($A),*) -> R $($auto)* + 'a
        {
            type Shadow<M: Mode> = dyn $Fn(($(Pair<$A, M>,)*)) -> Pair<R, M> + 'a;
            crate::types::without_tangent!();
            fn pointee_shadow<M: Mode>(&self, _: &mut impl Seeds<M>) -> Box<Self::Shadow<M>> {
                Box::new(|_| no_derivative_of_function())
            }
            fn pointee_holds(search: Search) -> bool {
                search.is_for_code()
            }
        }
    };
}
callable!();
callable!(A);
callable!(A B);
callable!(A B C);
callable!(A B C D);

macro_rules! shadows {
    ($($type:ty;)*) => {$(
        impl<A, R> Tracked for $type {}
        impl<A, R> Carrier for $type {
            type Class = Shared;
        }
    )*};
}
shadows! {
    fn(A) -> R;
    dyn Fn(A) -> R + '_;
    dyn FnMut(A) -> R + '_;
    dyn FnOnce(A) -> R + '_;
}

macro_rules! calls {
    ($($Invoke:ident $call:ident $Fn:ident $($mut:ident)?;)*) => {$(
        /// A function, or a shared pointer to one, which a call looks through.
        pub trait $Invoke<A, R> {
            /// Calls it.
            fn $call(&$($mut)? self, pairs: A) -> R;
        }
        calls!(@for $Invoke $call $Fn [$($mut)?] F);
        calls!(@for $Invoke $call Fn [$($mut)?] Rc<F>);
        calls!(@for $Invoke $call Fn [$($mut)?] Arc<F>);
    )*};
    (@for $Invoke:ident $call:ident $Fn:ident [$($mut:ident)?] $type:ty) => {
        impl<A, R, F: $Fn(A) -> R + ?Sized> $Invoke<A, R> for $type {
            #[inline(always)]
            fn $call(&$($mut)? self, pairs: A) -> R {
                self(pairs)
            }
        }
    };
}
calls!(Invoke call_shared Fn; InvokeMut call_unique FnMut mut;);
