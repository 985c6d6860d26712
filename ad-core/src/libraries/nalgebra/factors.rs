//! Factorisations. The tangent of each is that of its factors, as one matrix.

use nalgebra::allocator::Allocator;
use nalgebra::{
    Cholesky, ComplexField, Const, DefaultAllocator, Dim, DimMin, LU, OMatrix, OVector,
};

use super::types::Exposure;
use crate::dense::*;
use crate::general::{Float, Mode, Seeds};
use crate::types::{Halt, Writer};
use crate::{Differentiable, Mismatch};

/// A size whose matrices own shadows.
pub trait Side: Dim + DimMin<Self, Output = Self> {
    /// The storage of a square matrix of this size.
    type Storage<M: Mode>: Exposure + nalgebra::RawStorage<Float<M>, Self, Self> + Clone;
    /// Makes such a matrix.
    fn shadow<M: Mode>(rows: Self, columns: Self, seeds: &mut impl Seeds<M>) -> Square<Self, M>;
}

type Square<D, M> = nalgebra::Matrix<Float<M>, D, D, <D as Side>::Storage<M>>;

macro_rules! sides {
    ($([$($generics:tt)*] $D:ty;)*) => {$(
        impl<$($generics)*> Side for $D
        where
            Self: DimMin<Self, Output = Self>,
        {
            type Storage<M: Mode> = nalgebra::Owned<Float<M>, Self, Self>;
            fn shadow<M: Mode>(rows: Self, columns: Self, seeds: &mut impl Seeds<M>)
                -> Square<Self, M> {
                OMatrix::<_, Self, Self>::from_fn_generic(rows, columns, |_, _| Float(seeds.next()))
            }
        }
    )*};
}
sides! {
    [] nalgebra::Dyn;
    [const N: usize] Const<N>;
}

/// Each line has a factorisation, its packed factors, and how to make one from floats.
macro_rules! factorisations {
    ($($type:ty, $packed:ident, |$own:ident, $floats:ident| $rebuild:expr;)*) => {$(
        impl<T: Floating + ComplexField, D: Side> Differentiable for $type
        where
            DefaultAllocator: Allocator<D, D> + Allocator<D>,
        {
            type Tangent = OMatrix<T, D, D>;
            type Shadow<M: Mode> = Square<D, M>;
            like_its_factors!(|$own, $floats| $rebuild);
            fn zero_tangent(&self) -> Self::Tangent {
                self.$packed().map(|_| T::default())
            }
            fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
                let fits = same_shape(self.$packed().shape(), tangent.shape());
                fits.map(|()| tangent.fill(T::default()))
            }
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Square<D, M> {
                let (rows, columns) = self.$packed().shape_generic();
                D::shadow(rows, columns, seeds)
            }
        }
    )*};
}
factorisations! {
    Cholesky<T, D>, l_dirty, |own, floats| {
        let n = own.l_dirty().nrows();
        let factor = own.l_dirty().map_with_location(|i, j, _| T::narrow(floats[j * n + i]));
        Some(Cholesky::pack_dirty(factor))
    };
    LU<T, D, D>, lu_internal, |own, floats| {
        let (n, packed) = (own.lu_internal().nrows(), own.lu_internal());
        let entry = |i, j, _| T::narrow(unfactored(&floats, n, (i, j)));
        packed.is_square().then(|| packed.map_with_location(entry).lu())
    };
}

dense! {
    [T: Floating + ComplexField, D: Dim] Cholesky<T, D> where [DefaultAllocator: Allocator<D, D>],
    |own| own.l_dirty().len(),
    |own, sink| own.l().list(sink)
}

dense! {
    [T: Floating + ComplexField, D: Side] LU<T, D, D>
        where [DefaultAllocator: Allocator<D, D> + Allocator<D>],
    |own| own.lu_internal().len(),
    |own, sink| {
        let rows = own.lu_internal().shape_generic().0;
        let mut order = OVector::<f64, D>::from_fn_generic(rows, Const, |i, _| i as f64);
        own.p().permute_rows(&mut order);
        own.lu_internal().list(sink);
        order.list(sink);
    }
}
