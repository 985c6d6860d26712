//! The operators for a single call. Each makes the buffers that a prepared function keeps.

use super::{Buffer, Function, Input, Matrix, NotScalar, Prepared, Program, Pullback, Scalar};
use crate::{Differentiable, Error, Pointee};

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Function<X, Y, P> {
    pub(super) fn unchecked(&self, input: &X) -> Prepared<X, Y, P> {
        Prepared::new(self.clone(), input)
    }

    /// The value and the gradient at `input`, by reverse mode.
    pub fn value_and_gradient(&self, input: impl Input<X>) -> Result<(Y, X::Tangent), Error>
    where
        Y: Scalar,
    {
        self.value_and_vjp(input, &Y::one())
    }

    /// The same, with the gradient written to a tangent or to a flat slice.
    pub fn value_and_gradient_into(
        &self,
        input: impl Input<X>,
        gradient: &mut (impl Buffer<X::Tangent> + ?Sized),
    ) -> Result<Y, Error>
    where
        Y: Scalar,
    {
        self.unchecked(input.__input()).value_and_gradient_into(input, gradient)
    }

    /// The value at `input`, and the gradient of its inner product with `seed`, by reverse mode.
    pub fn value_and_vjp(
        &self,
        input: impl Input<X>,
        seed: &Y::Tangent,
    ) -> Result<(Y, X::Tangent), Error> {
        let mut prepared = self.unchecked(input.__input());
        Ok((prepared.pull(input.__input(), seed)?, prepared.gradient))
    }

    /// The same, with the gradient written to a tangent or to a flat slice.
    pub fn value_and_vjp_into(
        &self,
        input: impl Input<X>,
        seed: &Y::Tangent,
        gradient: &mut (impl Buffer<X::Tangent> + ?Sized),
    ) -> Result<Y, Error> {
        self.unchecked(input.__input()).value_and_vjp_into(input, seed, gradient)
    }

    /// The same through the general tier's tape, so that tests can compare the tiers.
    #[doc(hidden)]
    pub fn value_and_gradient_taped(&self, input: impl Input<X>) -> Result<(Y, X::Tangent), Error>
    where
        Y: Scalar,
    {
        self.value_and_vjp_taped(input, &Y::one())
    }

    #[doc(hidden)]
    pub fn value_and_vjp_taped(
        &self,
        input: impl Input<X>,
        seed: &Y::Tangent,
    ) -> Result<(Y, X::Tangent), Error> {
        let mut prepared = self.unchecked(input.__input()).taped();
        Ok((prepared.pull(input.__input(), seed)?, prepared.gradient))
    }

    /// The value at `input`, and a [`Pullback`] that gives the gradient for any number of seeds.
    pub fn value_and_pullback(&self, input: impl Input<X>) -> Result<(Y, Pullback<X, Y>), Error> {
        self.unchecked(input.__input()).value_and_pullback(input)
    }

    /// The value at `input` and its derivative along `direction`, by forward mode.
    pub fn value_and_jvp(
        &self,
        input: impl Input<X>,
        direction: &(impl Buffer<X::Tangent> + ?Sized),
    ) -> Result<(Y, Y::Tangent), Error> {
        let mut prepared = self.unchecked(input.__input());
        Ok((prepared.push_one(input.__input(), direction)?, prepared.slopes.remove(0)))
    }

    /// The same, with the derivative written to a tangent or to a flat slice.
    pub fn value_and_jvp_into(
        &self,
        input: impl Input<X>,
        direction: &(impl Buffer<X::Tangent> + ?Sized),
        slope: &mut (impl Buffer<Y::Tangent> + ?Sized),
    ) -> Result<Y, Error> {
        self.unchecked(input.__input()).value_and_jvp_into(input, direction, slope)
    }

    /// The value at `input` and its derivative along each direction. The function runs once for
    /// every eight directions.
    pub fn value_and_jvps(
        &self,
        input: impl Input<X>,
        directions: &[X::Tangent],
    ) -> Result<(Y, Vec<Y::Tangent>), Error> {
        let mut prepared = self.unchecked(input.__input());
        Ok((prepared.push::<X::Tangent>(input.__input(), directions)?, prepared.slopes))
    }

    /// The same, with the derivatives written to a tangent each, or end to end to a flat slice.
    pub fn value_and_jvps_into(
        &self,
        input: impl Input<X>,
        directions: &[X::Tangent],
        slopes: &mut (impl Buffer<Vec<Y::Tangent>> + ?Sized),
    ) -> Result<Y, Error> {
        self.unchecked(input.__input()).value_and_jvps_into(input, directions, slopes)
    }

    /// The value and the Jacobian at `input`: a row for each float of the result, and a column for
    /// each of the input. It uses reverse mode if there are fewer rows than columns.
    pub fn value_and_jacobian(&self, input: impl Input<X>) -> Result<(Y, Matrix), Error>
    where
        Y: NotScalar,
    {
        let mut prepared = self.unchecked(input.__input());
        Ok((prepared.value_and_jacobian(input)?.0, prepared.matrix))
    }

    /// The same, with the Jacobian written row by row.
    pub fn value_and_jacobian_into(
        &self,
        input: impl Input<X>,
        jacobian: &mut [f64],
    ) -> Result<Y, Error>
    where
        Y: NotScalar,
    {
        self.unchecked(input.__input()).value_and_jacobian_into(input, jacobian)
    }

    /// The value, the gradient, and the product of the Hessian with `direction`.
    pub fn value_gradient_and_hvp(
        &self,
        input: impl Input<X>,
        direction: &(impl Buffer<X::Tangent> + ?Sized),
    ) -> Result<(Y, X::Tangent, X::Tangent), Error>
    where
        Y: Scalar,
    {
        let mut prepared = self.unchecked(input.__input());
        let (value, _, product) = prepared.value_gradient_and_hvp(input, direction)?;
        let product = product.clone();
        Ok((value, prepared.gradient, product))
    }

    /// The same, with the gradient and the product written to tangents or to flat slices.
    pub fn value_gradient_and_hvp_into(
        &self,
        input: impl Input<X>,
        direction: &(impl Buffer<X::Tangent> + ?Sized),
        gradient: &mut (impl Buffer<X::Tangent> + ?Sized),
        product: &mut (impl Buffer<X::Tangent> + ?Sized),
    ) -> Result<Y, Error>
    where
        Y: Scalar,
    {
        let mut prepared = self.unchecked(input.__input());
        prepared.value_gradient_and_hvp_into(input, direction, gradient, product)
    }

    /// The value, the gradient and the Hessian. The function runs once.
    pub fn value_gradient_and_hessian(
        &self,
        input: impl Input<X>,
    ) -> Result<(Y, X::Tangent, Matrix), Error>
    where
        Y: Scalar,
    {
        let mut prepared = self.unchecked(input.__input());
        Ok((prepared.value_gradient_and_hessian(input)?.0, prepared.gradient, prepared.matrix))
    }

    /// The same, with the Hessian written row by row.
    pub fn value_gradient_and_hessian_into(
        &self,
        input: impl Input<X>,
        gradient: &mut (impl Buffer<X::Tangent> + ?Sized),
        hessian: &mut [f64],
    ) -> Result<Y, Error>
    where
        Y: Scalar,
    {
        self.unchecked(input.__input()).value_gradient_and_hessian_into(input, gradient, hessian)
    }
}
