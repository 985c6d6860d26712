//! A sparse Hessian, by one product for each group of columns.

use super::colouring::{Colouring, LANES, lane};
use super::{Detected, SparseMatrix, Use, has_pattern};
use crate::arithmetic::{fill, set_all};
use crate::function::{Engine, check_prepared, sweeps};
use crate::tape::{Curvature, Detail, LinearTape};
use crate::{
    Boxed, Buffer, Differentiable, Error, Function, Input, Pointee, Program, RuleKind, Scalar,
};

impl Colouring {
    /// The product that has a column. Those of long rows have one each, after the colours.
    fn product_of(&self, column: usize) -> usize {
        self.long_rows[column].map_or(self.of_column[column], |position| self.colours + position)
    }

    fn run(&self, tape: &LinearTape, curvature: &mut Curvature, matrix: &mut SparseMatrix) {
        for first in (0..self.sweeps()).step_by(LANES) {
            let products = curvature.products::<LANES>(tape, |inputs| {
                for (column, input) in inputs.iter_mut().enumerate() {
                    lane(self.product_of(column), first).into_iter().for_each(|i| input[i] = 1.0);
                }
            });
            for ((i, j), value) in matrix.pattern.entries().zip(&mut matrix.values) {
                // An entry and its mirror image are read from one place: in a long row's column if
                // there is one.
                let rank = |&index: &usize| (self.long_rows[index].is_some(), index);
                let [row, column] = if rank(&i) < rank(&j) { [i, j] } else { [j, i] };
                if let Some(lane) = lane(self.product_of(column), first) {
                    *value = products[row][lane];
                }
            }
        }
        sweeps::note_products(self.sweeps());
    }
}

/// A function with the pattern of its Hessian, coloured once for many calls. The matrix has both
/// triangles.
///
/// A call fails with [`Error::OutsidePattern`] if its branches give an entry that the pattern
/// lacks. If the function returns an `Err`, that is the value, and each derivative is NaN.
pub struct SparseHessian<X: Pointee + ?Sized, Y, P = Boxed<'static, X, Y>> {
    engine: Engine<X, Y, P>,
    gradient: X::Tangent,
    detected: Detected,
    colouring: Colouring,
    curvature: Curvature,
}

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Function<X, Y, P> {
    /// Runs the function at `input` to find the pattern of its Hessian, and colours that.
    ///
    /// # Errors
    /// As for [`prepare`](Self::prepare), and if the evaluation fails or returns an `Err`.
    pub fn prepare_sparse_hessian(
        &self,
        input: impl Input<X>,
    ) -> Result<SparseHessian<X, Y, P>, Error>
    where
        Y: Scalar,
    {
        self.check()?;
        let mut sparse = SparseHessian::empty(self, input.__input());
        has_pattern(&sparse.evaluate(input.__input(), Use::Start)?).map(|()| sparse)
    }

    /// The value, the gradient, and the Hessian in compressed rows. The function runs once.
    pub fn value_gradient_and_sparse_hessian(
        &self,
        input: impl Input<X>,
    ) -> Result<(Y, X::Tangent, SparseMatrix), Error>
    where
        Y: Scalar,
    {
        let mut sparse = SparseHessian::empty(self, input.__input());
        Ok((sparse.evaluate(input.__input(), Use::Start)?, sparse.gradient, sparse.detected.matrix))
    }
}

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> SparseHessian<X, Y, P> {
    fn empty(function: &Function<X, Y, P>, input: &X) -> Self {
        let gradient = input.pointee_zero_tangent();
        let (colouring, curvature) = Default::default();
        let engine = Engine::new(function.clone(), &gradient);
        let detected = Detected::new(engine.inputs);
        Self { engine, gradient, detected, colouring, curvature }
    }

    fn evaluate(&mut self, input: &X, how: Use) -> Result<Y, Error> {
        let Self { engine, gradient, detected, colouring, curvature } = self;
        let input = check_prepared(input, gradient)?;
        engine.recorded(input, (RuleKind::Reverse, Detail::Curvature), |value, own| {
            if value.__is_failure() {
                set_all(gradient, f64::NAN);
                detected.matrix.values.fill(f64::NAN);
                return Ok(value);
            }
            fill(gradient, curvature.prepare(&mut own.tape, own.outputs[0]));
            let is_new = detected.update(how, |detector, found| {
                detector.hessian(&own.tape, own.outputs[0], found)
            })?;
            let matrix = &mut detected.matrix;
            if is_new {
                *colouring = Colouring::new(&matrix.pattern, &matrix.pattern, true);
            }
            colouring.run(&own.tape, curvature, matrix);
            Ok(value)
        })
    }

    /// The value, the gradient and the Hessian at `input`, borrowed until the next call.
    pub fn value_gradient_and_hessian(
        &mut self,
        input: impl Input<X>,
    ) -> Result<(Y, &X::Tangent, &SparseMatrix), Error> {
        Ok((self.evaluate(input.__input(), Use::Check)?, &self.gradient, &self.detected.matrix))
    }

    /// The same, with the value of each entry of the pattern written to `values`.
    pub fn value_gradient_and_hessian_into(
        &mut self,
        input: impl Input<X>,
        gradient: &mut (impl Buffer<X::Tangent> + ?Sized),
        values: &mut [f64],
    ) -> Result<Y, Error> {
        let (value, own, matrix) = self.value_gradient_and_hessian(input)?;
        gradient.__set(own)?;
        values.__set(&matrix.values).map(|()| value)
    }

    /// Adds the entries that the branches at `input` give to the pattern, and colours it again.
    pub fn widen(&mut self, input: impl Input<X>) -> Result<(), Error> {
        has_pattern(&self.evaluate(input.__input(), Use::Widen)?)
    }

    /// The Hessian of the last call, which shows the pattern.
    pub fn matrix(&self) -> &SparseMatrix {
        &self.detected.matrix
    }

    /// The number of products with the Hessian that a call takes.
    pub fn colours(&self) -> usize {
        self.colouring.sweeps()
    }

    /// See [`Prepared::rebind`](crate::Prepared::rebind).
    pub fn rebind(&mut self, function: Function<X, Y, P>) {
        self.engine.rebind(function);
    }
}
