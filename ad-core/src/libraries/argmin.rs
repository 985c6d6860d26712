//! A function is a problem for argmin's solvers.

use std::borrow::Borrow;

use argmin::core::{CostFunction, Error, Gradient, Hessian, Jacobian, Operator};

use crate::{Differentiable, Function, Matrix, NotScalar, Pointee, Program, Real};

/// A vector that solvers work with, and the type of its matrices.
pub trait Vector {
    /// A Jacobian or a Hessian.
    type Matrix;
    /// Converts one.
    fn matrix(rows: &Matrix) -> Self::Matrix;
}

macro_rules! vectors {
    ($($(#[$feature:meta])? $type:ty => $Matrix:ty, |$rows:ident| $convert:expr;)*) => {$(
        $(#[$feature])?
        impl Vector for $type {
            type Matrix = $Matrix;
            fn matrix($rows: &Matrix) -> $Matrix {
                $convert
            }
        }
    )*};
}
vectors! {
    Vec<f64> => Vec<Vec<f64>>, |own| (0..own.rows()).map(|i| own.row(i).to_vec()).collect();
    #[cfg(feature = "ndarray")]
    ndarray::Array1<f64> => ndarray::Array2<f64>,
        |own| ndarray::Array2::from_shape_fn((own.rows(), own.columns()), |(i, j)| own.row(i)[j]);
    #[cfg(feature = "nalgebra")]
    nalgebra::DVector<f64> => nalgebra::DMatrix<f64>,
        |own| nalgebra::DMatrix::from_row_slice(own.rows(), own.columns(), own.as_slice());
    #[cfg(feature = "faer")]
    faer::Col<f64> => faer::Mat<f64>,
        |own| faer::Mat::from_fn(own.rows(), own.columns(), |i, j| own.row(i)[j]);
}

impl<X: Pointee + ToOwned + ?Sized, Y: Real, P: Program<X, Y>> CostFunction for Function<X, Y, P> {
    type Param = X::Owned;
    type Output = Y;

    fn cost(&self, param: &X::Owned) -> Result<Y, Error> {
        Ok(self.value(Borrow::<X>::borrow(param))?)
    }
}

impl<X: Pointee + ToOwned + ?Sized, Y: Real, P: Program<X, Y>> Gradient for Function<X, Y, P> {
    type Param = X::Owned;
    type Gradient = X::Tangent;

    fn gradient(&self, param: &X::Owned) -> Result<X::Tangent, Error> {
        Ok(self.value_and_gradient(Borrow::<X>::borrow(param))?.1)
    }
}

impl<X, Y: Real, P: Program<X, Y>> Hessian for Function<X, Y, P>
where
    X: Pointee + ToOwned<Owned: Vector> + ?Sized,
{
    type Param = X::Owned;
    type Hessian = <X::Owned as Vector>::Matrix;

    fn hessian(&self, param: &X::Owned) -> Result<Self::Hessian, Error> {
        Ok(X::Owned::matrix(&self.value_gradient_and_hessian(Borrow::<X>::borrow(param))?.2))
    }
}

impl<X, Y: Differentiable, P: Program<X, Y>> Operator for Function<X, Y, P>
where
    X: Pointee + ToOwned + ?Sized,
{
    type Param = X::Owned;
    type Output = Y;

    fn apply(&self, param: &X::Owned) -> Result<Y, Error> {
        Ok(self.value(Borrow::<X>::borrow(param))?)
    }
}

impl<X, Y: NotScalar, P: Program<X, Y>> Jacobian for Function<X, Y, P>
where
    X: Pointee + ToOwned<Owned: Vector> + ?Sized,
{
    type Param = X::Owned;
    type Jacobian = <X::Owned as Vector>::Matrix;

    fn jacobian(&self, param: &X::Owned) -> Result<Self::Jacobian, Error> {
        Ok(X::Owned::matrix(&self.value_and_jacobian(Borrow::<X>::borrow(param))?.1))
    }
}
