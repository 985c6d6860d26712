//! A function with its buffers.

use std::borrow::Borrow;

use super::input::check_prepared;
use super::output::fits_seed;
use super::{
    Boxed, Buffer, Engine, Function, Input, Matrix, NotScalar, Program, Pullback, Scalar, sweeps,
};
use crate::arithmetic::{fill, set_all};
use crate::evaluation::abort;
use crate::tape::{Curvature, Detail};
use crate::{Differentiable, Error, Pointee, RuleKind};

/// A [`Function`] that keeps its tapes and its results between calls.
///
/// It has the same operators, and lends a result with the input's shape until the next call. An
/// input of another shape than the one given to `prepare` is an [`Error::PreparedShape`].
pub struct Prepared<X: Pointee + ?Sized, Y: Differentiable, P = Boxed<'static, X, Y>> {
    pub(super) engine: Engine<X, Y, P>,
    /// Its shape is also what inputs are checked against.
    pub(super) gradient: X::Tangent,
    product: Option<X::Tangent>,
    pub(super) slopes: Vec<Y::Tangent>,
    pub(super) matrix: Matrix,
    /// The count of floats in the last result of which a Jacobian was taken.
    pub(super) outputs: Option<usize>,
    pub(super) curvature: Curvature,
}

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Prepared<X, Y, P> {
    pub(super) fn new(function: Function<X, Y, P>, input: &X) -> Self {
        let gradient = input.pointee_zero_tangent();
        let (product, slopes, matrix, outputs, curvature) = Default::default();
        let engine = Engine::new(function, &gradient);
        Self { engine, gradient, product, slopes, matrix, outputs, curvature }
    }

    /// Has reverse mode use the general tier alone, so that tests can compare the tiers.
    #[doc(hidden)]
    #[must_use]
    pub fn taped(mut self) -> Self {
        self.engine.is_taped = true;
        self
    }

    /// Replaces what the function has captured, and keeps the buffers and the tape's limit.
    /// `function` comes from the same `diff!`, unless both are [boxed](Function::boxed).
    pub fn rebind(&mut self, function: Function<X, Y, P>) {
        self.outputs = None;
        self.engine.rebind(function);
    }

    /// The count of the input's floats.
    #[cfg(feature = "nuts-rs")]
    pub(crate) fn inputs(&self) -> usize {
        self.engine.inputs
    }

    /// Checks the shape of the input, and sets the gradient to zero.
    #[inline]
    fn checked<'a>(&mut self, input: &'a impl Input<X>) -> Result<&'a X, Error> {
        check_prepared(input.__input(), &mut self.gradient)
    }

    /// Sets the gradient, which is zero, for one seed.
    #[inline]
    pub(super) fn pull(&mut self, input: &X, seed: &Y::Tangent) -> Result<Y, Error> {
        let mut seed = Some(seed);
        self.engine.keep_blocks_whole();
        self.engine.reverse(input, &mut self.gradient, &mut |value, gradient| {
            let seed = seed.take()?;
            if fits_seed(value, seed).unwrap_or_else(|error| abort(error)) {
                return Some(seed.clone());
            }
            set_all(gradient, f64::NAN);
            None
        })
    }

    /// Sets the slopes.
    pub(super) fn push<D: Buffer<X::Tangent> + ?Sized>(
        &mut self,
        input: &X,
        directions: &[impl Borrow<D>],
    ) -> Result<Y, Error> {
        let Self { engine, gradient, slopes, .. } = self;
        directions
            .iter()
            .try_for_each(|direction| Borrow::<D>::borrow(direction).__check(input, gradient))?;
        slopes.truncate(directions.len());
        let seed = |i, numbers: &mut [f64]| Borrow::<D>::borrow(&directions[i]).__numbers(numbers);
        if !D::__IS_FLAT || engine.tally.blocks == 0 {
            engine.keep_blocks_whole();
        }
        engine.forward(input, directions.len(), seed, |value, i, numbers| {
            if i == slopes.len() {
                slopes.push(value.zero_tangent());
            } else if value.__reset(&mut slopes[i]).is_err() {
                slopes[i] = value.zero_tangent();
            }
            fill(&mut slopes[i], numbers);
            Ok(())
        })
    }

    pub(super) fn push_one<D: Buffer<X::Tangent> + ?Sized>(
        &mut self,
        input: &X,
        direction: &D,
    ) -> Result<Y, Error> {
        self.push::<D>(input, &[direction])
    }

    /// See [`Function::value`].
    pub fn value(&mut self, input: impl Input<X>) -> Result<Y, Error> {
        let input = self.checked(&input)?;
        self.engine.function.value(input)
    }

    /// See [`Function::value_and_gradient`].
    #[inline]
    pub fn value_and_gradient(&mut self, input: impl Input<X>) -> Result<(Y, &X::Tangent), Error>
    where
        Y: Scalar,
    {
        self.value_and_vjp(input, &Y::one())
    }

    /// See [`Function::value_and_gradient_into`].
    pub fn value_and_gradient_into(
        &mut self,
        input: impl Input<X>,
        gradient: &mut (impl Buffer<X::Tangent> + ?Sized),
    ) -> Result<Y, Error>
    where
        Y: Scalar,
    {
        self.value_and_vjp_into(input, &Y::one(), gradient)
    }

    /// See [`Function::value_and_vjp`].
    #[inline]
    pub fn value_and_vjp(
        &mut self,
        input: impl Input<X>,
        seed: &Y::Tangent,
    ) -> Result<(Y, &X::Tangent), Error> {
        let input = self.checked(&input)?;
        Ok((self.pull(input, seed)?, &self.gradient))
    }

    /// See [`Function::value_and_vjp_into`].
    pub fn value_and_vjp_into(
        &mut self,
        input: impl Input<X>,
        seed: &Y::Tangent,
        gradient: &mut (impl Buffer<X::Tangent> + ?Sized),
    ) -> Result<Y, Error> {
        let (value, own) = self.value_and_vjp(input, seed)?;
        gradient.__set(own).map(|()| value)
    }

    /// See [`Function::value_and_pullback`]. The pullback has a tape of its own.
    pub fn value_and_pullback(
        &mut self,
        input: impl Input<X>,
    ) -> Result<(Y, Pullback<X, Y>), Error> {
        let input = self.checked(&input)?;
        Pullback::new(&mut self.engine, input, self.gradient.clone())
    }

    /// See [`Function::value_and_jvp`].
    pub fn value_and_jvp(
        &mut self,
        input: impl Input<X>,
        direction: &(impl Buffer<X::Tangent> + ?Sized),
    ) -> Result<(Y, Y::Tangent), Error> {
        let input = self.checked(&input)?;
        Ok((self.push_one(input, direction)?, self.slopes.remove(0)))
    }

    /// See [`Function::value_and_jvp_into`].
    pub fn value_and_jvp_into(
        &mut self,
        input: impl Input<X>,
        direction: &(impl Buffer<X::Tangent> + ?Sized),
        slope: &mut (impl Buffer<Y::Tangent> + ?Sized),
    ) -> Result<Y, Error> {
        let input = self.checked(&input)?;
        let value = self.push_one(input, direction)?;
        slope.__set_slope(&value, &self.slopes[0]).map(|()| value)
    }

    /// See [`Function::value_and_jvps`].
    pub fn value_and_jvps(
        &mut self,
        input: impl Input<X>,
        directions: &[X::Tangent],
    ) -> Result<(Y, Vec<Y::Tangent>), Error> {
        let input = self.checked(&input)?;
        Ok((self.push::<X::Tangent>(input, directions)?, std::mem::take(&mut self.slopes)))
    }

    /// See [`Function::value_and_jvps_into`].
    pub fn value_and_jvps_into(
        &mut self,
        input: impl Input<X>,
        directions: &[X::Tangent],
        slopes: &mut (impl Buffer<Vec<Y::Tangent>> + ?Sized),
    ) -> Result<Y, Error> {
        let input = self.checked(&input)?;
        let value = self.push::<X::Tangent>(input, directions)?;
        slopes.__set_slope(&value, &self.slopes).map(|()| value)
    }

    /// See [`Function::value_and_jacobian`].
    pub fn value_and_jacobian(&mut self, input: impl Input<X>) -> Result<(Y, &Matrix), Error>
    where
        Y: NotScalar,
    {
        let input = self.checked(&input)?;
        self.with_matrix(|own, matrix| own.jacobian(input, matrix)).map(|y| (y, &self.matrix))
    }

    /// See [`Function::value_and_jacobian_into`].
    pub fn value_and_jacobian_into(
        &mut self,
        input: impl Input<X>,
        jacobian: &mut [f64],
    ) -> Result<Y, Error>
    where
        Y: NotScalar,
    {
        let input = self.checked(&input)?;
        self.jacobian(input, jacobian)
    }

    /// See [`Function::value_gradient_and_hvp`].
    pub fn value_gradient_and_hvp(
        &mut self,
        input: impl Input<X>,
        direction: &(impl Buffer<X::Tangent> + ?Sized),
    ) -> Result<(Y, &X::Tangent, &X::Tangent), Error>
    where
        Y: Scalar,
    {
        let input = self.checked(&input)?;
        let Self { engine, gradient, product, curvature, .. } = self;
        direction.__check(input, gradient)?;
        let product = product.get_or_insert_with(|| gradient.clone());
        let value =
            engine.recorded(input, (RuleKind::Reverse, Detail::Curvature), |value, own| {
                if value.__is_failure() {
                    [&mut *gradient, product].into_iter().for_each(|each| set_all(each, f64::NAN));
                    return Ok(value);
                }
                fill(gradient, curvature.prepare(&mut own.tape, own.outputs[0]));
                let seed = |lanes: &mut [[f64; 1]]| direction.__numbers(lanes.as_flattened_mut());
                fill(product, curvature.products(&own.tape, seed).as_flattened());
                sweeps::note_products(1);
                Ok(value)
            })?;
        Ok((value, gradient, product))
    }

    /// See [`Function::value_gradient_and_hvp_into`].
    pub fn value_gradient_and_hvp_into(
        &mut self,
        input: impl Input<X>,
        direction: &(impl Buffer<X::Tangent> + ?Sized),
        gradient: &mut (impl Buffer<X::Tangent> + ?Sized),
        product: &mut (impl Buffer<X::Tangent> + ?Sized),
    ) -> Result<Y, Error>
    where
        Y: Scalar,
    {
        let (value, own_gradient, own_product) = self.value_gradient_and_hvp(input, direction)?;
        gradient.__set(own_gradient)?;
        product.__set(own_product).map(|()| value)
    }

    /// See [`Function::value_gradient_and_hessian`].
    pub fn value_gradient_and_hessian(
        &mut self,
        input: impl Input<X>,
    ) -> Result<(Y, &X::Tangent, &Matrix), Error>
    where
        Y: Scalar,
    {
        let input = self.checked(&input)?;
        let value = self.with_matrix(|own, matrix| own.hessian(input, matrix))?;
        Ok((value, &self.gradient, &self.matrix))
    }

    /// See [`Function::value_gradient_and_hessian_into`].
    pub fn value_gradient_and_hessian_into(
        &mut self,
        input: impl Input<X>,
        gradient: &mut (impl Buffer<X::Tangent> + ?Sized),
        hessian: &mut [f64],
    ) -> Result<Y, Error>
    where
        Y: Scalar,
    {
        let input = self.checked(&input)?;
        let value = self.hessian(input, hessian)?;
        gradient.__set(&self.gradient).map(|()| value)
    }

    fn with_matrix<R>(&mut self, write: impl FnOnce(&mut Self, &mut Matrix) -> R) -> R {
        let mut matrix = std::mem::take(&mut self.matrix);
        let result = write(self, &mut matrix);
        self.matrix = matrix;
        result
    }
}
