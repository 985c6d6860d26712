//! Points, unit vectors, rotations and quaternions. Each has the tangent of the matrix inside it.
#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};

use nalgebra::coordinates::IJKW;
use nalgebra::{Point, Quaternion, Rotation, SMatrix, SVector, Scalar, Unit, Vector4};

use crate::dense::*;
use crate::general::{Carrier, Float, Mode, Seeds, Shared, Tracked};
use crate::rules::{Owned, Step};
use crate::types::{Halt, Search, Shadow, Writer};
use crate::{Differentiable, Mismatch};

/// Each line has a type, the one inside it, its shadow's, and the ways between them.
macro_rules! wrappers {
    ($(
        [$($generics:tt)*] $type:ty, $Inner:ty, $Shadow:ty:
        |$own:ident| $inner:expr, $inner_mut:expr, $inner_shadow:expr, $wrap:expr;
    )*) => {$(
        impl<$($generics)*> Differentiable for $type {
            type Tangent = <$Inner as Differentiable>::Tangent;
            type Shadow<M: Mode> = $Shadow;
            type Lite = ();
            #[inline]
            fn zero_tangent(&self) -> Self::Tangent {
                let $own = self;
                <$Inner>::zero_tangent($inner)
            }
            #[inline]
            fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
                let $own = self;
                <$Inner>::__reset($inner, tangent)
            }
            #[inline]
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> $Shadow {
                let $own = self;
                let $own = <$Inner>::__shadow($inner, seeds);
                $wrap
            }
            #[inline]
            fn __clone_shadow<M: Mode>(&self, shadow: &$Shadow) -> $Shadow {
                let inner = { let $own = shadow; $inner_shadow };
                let $own = self;
                let $own = <$Inner>::__clone_shadow::<M>($inner, inner);
                $wrap
            }
            #[inline]
            fn __read<M: Mode>(&self, shadow: &$Shadow, visit: &mut impl FnMut(f64, M)) {
                let inner = { let $own = shadow; $inner_shadow };
                let $own = self;
                <$Inner>::__read::<M>($inner, inner, visit);
            }
            fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                let $own = self;
                <$Inner>::__write($inner_mut, visit)
            }
            fn __shape(&self, shape: &mut Vec<usize>) {
                let $own = self;
                <$Inner>::__shape($inner, shape);
            }
            #[inline]
            fn __digest(&self, in_derived: bool, digest: &mut u64) {
                let $own = self;
                <$Inner>::__digest($inner, in_derived, digest);
            }
            fn __fixed_shape() -> bool {
                <$Inner>::__fixed_shape()
            }
            fn __holds(search: Search) -> bool {
                <$Inner>::__holds(search)
            }
            #[inline(always)]
            fn __len(&self) -> usize {
                let $own = self;
                <$Inner as Differentiable>::__len($inner)
            }
        }

        dense! {
            [$($generics)*] $type,
            |$own| <$Inner>::count($inner),
            |$own, sink| <$Inner>::list($inner, sink)
        }
    )*};
}
wrappers! {
    [T: Floating, const D: usize] Point<T, D>, SVector<T, D>, Point<Float<M>, D>:
        |own| &own.coords, &mut own.coords, &own.coords, Point::from(own);
    [X: Differentiable + Dense] Unit<X>, X, Unit<Shadow<X, M>>:
        |own| own.as_ref(), own.as_mut_unchecked(), own.as_ref(), Unit::new_unchecked(own);
    [T: Floating, const D: usize] Rotation<T, D>, SMatrix<T, D, D>, SMatrix<Float<M>, D, D>:
        |own| own.matrix(), own.matrix_mut_unchecked(), own, own;
    [T: Floating] Quaternion<T>, Vector4<T>, QuaternionShadow<Float<M>>:
        |own| &own.coords, &mut own.coords, &own.coords, QuaternionShadow { coords: own };
}

/// The shadow of a quaternion. nalgebra's own has named fields only if it holds numbers.
#[derive(Clone, Copy)]
pub struct QuaternionShadow<E> {
    /// That of its coordinates.
    pub coords: Vector4<E>,
}

impl<E: Scalar> Deref for QuaternionShadow<E> {
    type Target = IJKW<E>;
    fn deref(&self) -> &IJKW<E> {
        // SAFETY: `IJKW` is `repr(C)`, with four fields of this type.
        unsafe { &*self.coords.as_slice().as_ptr().cast() }
    }
}

impl<E: Scalar> DerefMut for QuaternionShadow<E> {
    fn deref_mut(&mut self) -> &mut IJKW<E> {
        // SAFETY: as above.
        unsafe { &mut *self.coords.as_mut_slice().as_mut_ptr().cast() }
    }
}

shadow_types! {
    [M: Mode, const D: usize] Point<Float<M>, D> => Shared;
    [E: Tracked + Carrier] Unit<E> => E::Class;
    [M] QuaternionShadow<Float<M>> => Shared;
}

impl<X, E> Step<Unit<X>> for Unit<E> {
    type Source = Owned;
    type Value = X;
    type Shadow = E;
    type PassedValue = X;
    type PassedShadow = E;
}

impl<M: Mode, T: Floating, const D: usize> Refill<M, Point<Float<M>, D>> for Point<T, D> {
    fn refill(shadow: &mut Point<Float<M>, D>, visit: impl FnMut(&mut Float<M>)) {
        shadow.iter_mut().for_each(visit);
    }
}

indexed_shadows! {
    [E: Scalar, const D: usize] Point<E, D>: usize => mut [E: Scalar, const D: usize];
}

located_by_columns! {
    [T, const D: usize] Rotation<T, D>;
}

factor!([T: Scalar, const D: usize] Point<T, D>, |_| (D, 1));
factor!([T, const D: usize] Rotation<T, D>, |_| (D, D));
factor!([X: Rectangle] Unit<X>, |unit| unit.as_ref().sides());

crate::__formulas! {
    /// A unit quaternion times a vector, a point or another quaternion.
    Turned: |&[i, j, k, w], other| match *other {
        [x, y, z] => {
            let twice = cross([i, j, k], [x, y, z]).map(|entry| entry * 2.0);
            let [a, b, c] = cross([i, j, k], twice);
            [twice[0] * w + a + x, twice[1] * w + b + y, twice[2] * w + c + z, w]
        }
        [x, y, z, s] => {
            let [a, b, c] = cross([i, j, k], [x, y, z]);
            [w * x + s * i + a, w * y + s * j + b, w * z + s * k + c, w * s - i * x - j * y - k * z]
        }
        _ => crate::general::out_of_step(),
    };
}
