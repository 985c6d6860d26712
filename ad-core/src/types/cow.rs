//! `Cow` of a value or of a slice. That of a string or a path is a constant.

use std::borrow::{Borrow, Cow};
use std::ops::Deref;

use super::wrappers::{holds, makes};
use crate::general::*;
use crate::rules::{FloatFree, Owned, Step, name_key};
use crate::types::{Halt, Search, Shadow, Writer};
use crate::{Differentiable, Mismatch, Pointee, Tangent};

/// The shadow of a `Cow`, which cannot be one since a shadow need not be `Clone`.
pub enum CowShadow<'a, D: ?Sized, O> {
    /// That of `Cow::Borrowed`.
    Borrowed(&'a D),
    /// That of `Cow::Owned`.
    Owned(O),
}

impl<D: ?Sized, O: Borrow<D>> Deref for CowShadow<'_, D, O> {
    type Target = D;
    #[inline]
    fn deref(&self) -> &D {
        match self {
            Self::Borrowed(shadow) => shadow,
            Self::Owned(shadow) => shadow.borrow(),
        }
    }
}

impl<D: ?Sized, O: Tracked> Tracked for CowShadow<'_, D, O> {}
impl<D: ?Sized, O: Carrier> Carrier for CowShadow<'_, D, O> {
    type Class = <O::Class as Class>::AtLeastShaped;
}

impl<T: ToOwned + ?Sized, D: ?Sized, O> Step<Cow<'_, T>> for CowShadow<'_, D, O> {
    type Source = Owned;
    type Value = T;
    type Shadow = D;
    type PassedValue = T;
    type PassedShadow = D;
}

holds!(['c, D: ?Sized, O] CowShadow<'c, D, O>, Borrowed, &'c D);
holds!(['c, D: ?Sized, O] CowShadow<'c, D, O>, Owned, O);

macro_rules! cows {
    ($($Target:ty, $Owned:ty;)*) => {$(
        impl<'a, T: Differentiable + Clone> Differentiable for Cow<'a, $Target> {
            type Tangent = Box<<$Target as Pointee>::Tangent>;
            type Shadow<M: Mode> =
                CowShadow<'a, <$Target as Pointee>::Shadow<M>, Shadow<$Owned, M>>;
            type Lite = ();
            fn zero_tangent(&self) -> Self::Tangent {
                Box::new(<$Target>::pointee_zero_tangent(self))
            }
            fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
                <$Target>::pointee_reset(self, tangent)
            }
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
                match self {
                    Cow::Borrowed(value) => CowShadow::Borrowed(<&$Target>::__shadow(value, seeds)),
                    Cow::Owned(value) => CowShadow::Owned(value.__shadow(seeds)),
                }
            }
            fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                match (self, shadow) {
                    (Cow::Borrowed(_), CowShadow::Borrowed(d)) => CowShadow::Borrowed(d),
                    (Cow::Owned(value), CowShadow::Owned(d)) => {
                        CowShadow::Owned(value.__clone_shadow(d))
                    }
                    _ => out_of_step(),
                }
            }
            fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
                <$Target>::pointee_read::<M>(self, shadow, visit);
            }
            fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                if !<Self::Tangent as Tangent>::NUMBERS {
                    return Ok(());
                }
                self.to_mut().__write(visit)
            }
            fn __digest(&self, in_derived: bool, digest: &mut u64) {
                if let Cow::Owned(value) = self {
                    value.__digest(in_derived, digest);
                }
            }
            fn __shape(&self, shape: &mut Vec<usize>) {
                shape.push(usize::from(matches!(self, Cow::Owned(_))));
                <$Target>::pointee_shape(self, shape);
            }
            fn __fixed_shape() -> bool {
                false
            }
            fn __len(&self) -> usize {
                <$Target>::pointee_len(self)
            }
            fn __holds(search: Search) -> bool {
                search.sought == super::Sought::Shared
            }
        }

        impl<T: FloatFree + Clone> FloatFree for Cow<'_, $Target> {}

        makes!(['a, T: Differentiable + Clone] Cow<'a, $Target>, CowShadow::Borrowed(&'a $Target));
        makes!(['a, T: Differentiable + Clone] Cow<'a, $Target>, CowShadow::Owned($Owned));
    )*};
}
cows! {
    T, T;
    [T], Vec<T>;
}
