//! Factorisations. The tangent of each is that of its factors, as one matrix.

use faer::linalg::solvers::{Llt, LltError, PartialPivLu};
use faer::traits::RealField;
use faer::{Mat, MatRef, Side};

use crate::dense::*;
use crate::general::{Flat, Float, Mode, Seeds};
use crate::types::{Halt, Writer};
use crate::{Differentiable, Mismatch};

/// Each line has a factorisation, the shape of its matrix, and how to make one from floats.
macro_rules! factorisations {
    ($($type:ty, |$own:ident, $floats:ident| $shape:expr, $rebuild:expr;)*) => {$(
        impl<T: Floating + RealField> Differentiable for $type {
            type Tangent = Mat<T>;
            type Shadow<M: Mode> = Vec<Float<M>>;
            like_its_factors!(|$own, $floats| $rebuild);
            fn zero_tangent(&self) -> Mat<T> {
                let $own = self;
                Mat::zeros($shape.0, $shape.1)
            }
            fn __reset(&self, tangent: &mut Mat<T>) -> Result<(), Mismatch> {
                let $own = self;
                same_shape($shape, tangent.shape()).map(|()| tangent.fill(T::default()))
            }
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Vec<Float<M>> {
                (0..self.count()).map(|_| Float(seeds.next())).collect()
            }
        }
    )*};
}
factorisations! {
    Llt<T>, |own, floats| own.L().shape(), {
        let n = own.L().nrows();
        let factor = MatRef::from_column_major_slice(&floats, n, n);
        let entry = |i: usize, j: usize| {
            (0..=i.min(j)).map(|k| factor[(i, k)] * factor[(j, k)]).sum()
        };
        Mat::from_fn(n, n, |i, j| T::narrow(entry(i, j))).llt(Side::Lower).ok()
    };
    PartialPivLu<T>, |own, floats| (own.L().nrows(), own.U().ncols()), {
        let n = own.L().nrows();
        let matrix = || Mat::from_fn(n, n, |i, j| T::narrow(unfactored(&floats, n, (i, j))));
        (n == own.U().ncols()).then(|| matrix().partial_piv_lu())
    };
}

dense!([T: Floating + RealField] Llt<T>, |own| own.L().count(), |own, sink| own.L().list(sink));
dense! {
    [T: Floating + RealField] PartialPivLu<T>,
    |own| own.L().nrows() * own.U().ncols(),
    |own, sink| {
        let (lower, upper) = (own.L(), own.U());
        for (i, j) in (0..upper.ncols()).flat_map(|j| (0..lower.nrows()).map(move |i| (i, j))) {
            sink.one(if i > j { lower[(i, j)] } else { upper[(i, j)] }.widen());
        }
        own.P().arrays().0.iter().for_each(|&row| sink.one(row as f64));
    }
}

crate::__constant_type!([] LltError, Flat, (),);
crate::__constant_type!([] Side, Flat, (),);
