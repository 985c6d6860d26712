//! A sparse Jacobian, by forward sweeps for groups of columns and reverse ones for groups of rows.

use super::colouring::{Colouring, LANES, lane, long_rows};
use super::{Detected, Pattern, SparseMatrix, Use, has_pattern};
use crate::function::{Engine, Recording, check_prepared, require_several, sweeps};
use crate::tape::Detail;
use crate::{
    Boxed, Buffer, Differentiable, Error, Function, Input, NotScalar, Pointee, Program, RuleKind,
};

/// The sweep that each column is seeded in, and each row. An entry is read from its column's,
/// unless `by_row` says otherwise.
#[derive(Default)]
struct Schedule {
    of_column: Vec<usize>,
    of_row: Vec<usize>,
    forward: usize,
    reverse: usize,
    by_row: Vec<bool>,
}

impl Schedule {
    fn new(pattern: &Pattern) -> Self {
        let transposed = pattern.transposed();
        let alone =
            |long: &[Option<usize>]| long.iter().map(|own| own.unwrap_or(usize::MAX)).collect();
        if long_rows(pattern).1 <= long_rows(&transposed).1 {
            let Colouring { of_column, colours, long_rows, long_count } =
                Colouring::new(pattern, &transposed, false);
            let by_row = pattern.entries().map(|(row, _)| long_rows[row].is_some()).collect();
            let of_row = alone(&long_rows);
            return Self { of_column, of_row, forward: colours, reverse: long_count, by_row };
        }
        let Colouring { of_column: of_row, colours, long_rows: long, long_count } =
            Colouring::new(&transposed, pattern, false);
        let by_row = pattern.entries().map(|(_, column)| long[column].is_none()).collect();
        Self { of_column: alone(&long), of_row, forward: long_count, reverse: colours, by_row }
    }

    fn run(&self, recording: &mut Recording, pattern: &Pattern, values: &mut [f64]) {
        let Recording { tape, outputs, sweep, .. } = recording;
        if self.forward > 0 {
            tape.allow_forward();
        }
        let places = || pattern.entries().zip(&self.by_row);
        for first in (0..self.forward).step_by(LANES) {
            let tangents = sweep.forward::<LANES>(tape, |inputs| {
                for (input, &own) in inputs.iter_mut().zip(&self.of_column) {
                    lane(own, first).into_iter().for_each(|lane| input[lane] = 1.0);
                }
            });
            for (((row, column), by_row), value) in places().zip(&mut *values) {
                if let (false, Some(lane)) = (by_row, lane(self.of_column[column], first)) {
                    *value = 0.0 + outputs[row].tangent(tangents)[lane];
                }
            }
        }
        for first in (0..self.reverse).step_by(LANES) {
            let adjoints = tape.of_inputs(sweep.reverse::<LANES>(tape, 0.0, |adjoints| {
                for (output, &own) in outputs.iter().zip(&self.of_row) {
                    lane(own, first).into_iter().for_each(|lane| output.seed(adjoints, lane, 1.0));
                }
            }));
            for (((row, column), by_row), value) in places().zip(&mut *values) {
                if let (true, Some(lane)) = (by_row, lane(self.of_row[row], first)) {
                    *value = adjoints[column][lane];
                }
            }
        }
        sweeps::note(|sweeps| {
            sweeps.forward += self.forward as u64;
            sweeps.reverse += self.reverse as u64;
        });
    }
}

/// A function with the pattern of its Jacobian, coloured once for many calls.
///
/// A call fails with [`Error::OutsidePattern`] if its branches give an entry that the pattern
/// lacks. If the function returns an `Err`, that is the value, and each entry is NaN.
pub struct SparseJacobian<X: Pointee + ?Sized, Y, P = Boxed<'static, X, Y>> {
    engine: Engine<X, Y, P>,
    shape: X::Tangent,
    detected: Detected,
    schedule: Schedule,
}

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Function<X, Y, P> {
    /// Runs the function at `input` to find the pattern of its Jacobian, and colours that.
    ///
    /// # Errors
    /// As for [`prepare`](Self::prepare), and if the evaluation fails or returns an `Err`.
    pub fn prepare_sparse_jacobian(
        &self,
        input: impl Input<X>,
    ) -> Result<SparseJacobian<X, Y, P>, Error>
    where
        Y: NotScalar,
    {
        self.check()?;
        let mut sparse = SparseJacobian::empty(self, input.__input());
        has_pattern(&sparse.evaluate(input.__input(), Use::Start)?).map(|()| sparse)
    }

    /// The value and the Jacobian at `input`, in compressed rows. The function runs once.
    pub fn value_and_sparse_jacobian(
        &self,
        input: impl Input<X>,
    ) -> Result<(Y, SparseMatrix), Error>
    where
        Y: NotScalar,
    {
        let mut sparse = SparseJacobian::empty(self, input.__input());
        Ok((sparse.evaluate(input.__input(), Use::Start)?, sparse.detected.matrix))
    }
}

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> SparseJacobian<X, Y, P> {
    fn empty(function: &Function<X, Y, P>, input: &X) -> Self {
        require_several::<Y>();
        let shape = input.pointee_zero_tangent();
        let engine = Engine::new(function.clone(), &shape);
        let detected = Detected::new(engine.inputs);
        Self { engine, shape, detected, schedule: Schedule::default() }
    }

    fn evaluate(&mut self, input: &X, how: Use) -> Result<Y, Error> {
        let Self { engine, shape, detected, schedule } = self;
        let mode = engine.or_other(RuleKind::Reverse);
        engine.recorded(check_prepared(input, shape)?, (mode, Detail::Structure), |value, own| {
            if value.__is_failure() {
                detected.matrix.values.fill(f64::NAN);
                return Ok(value);
            }
            let is_new = detected
                .update(how, |detector, found| detector.jacobian(&own.tape, &own.outputs, found))?;
            let matrix = &mut detected.matrix;
            if is_new {
                *schedule = Schedule::new(&matrix.pattern);
            }
            schedule.run(own, &matrix.pattern, &mut matrix.values);
            Ok(value)
        })
    }

    /// The value and the Jacobian at `input`, which is borrowed until the next call.
    pub fn value_and_jacobian(
        &mut self,
        input: impl Input<X>,
    ) -> Result<(Y, &SparseMatrix), Error> {
        Ok((self.evaluate(input.__input(), Use::Check)?, &self.detected.matrix))
    }

    /// The same, with the value of each entry of the pattern written to `values`.
    pub fn value_and_jacobian_into(
        &mut self,
        input: impl Input<X>,
        values: &mut [f64],
    ) -> Result<Y, Error> {
        let (value, matrix) = self.value_and_jacobian(input)?;
        values.__set(&matrix.values).map(|()| value)
    }

    /// Adds the entries that the branches at `input` give to the pattern, and colours it again.
    pub fn widen(&mut self, input: impl Input<X>) -> Result<(), Error> {
        has_pattern(&self.evaluate(input.__input(), Use::Widen)?)
    }

    /// The Jacobian of the last call, which shows the pattern.
    pub fn matrix(&self) -> &SparseMatrix {
        &self.detected.matrix
    }

    /// The number of sweeps that a call takes.
    pub fn colours(&self) -> usize {
        self.schedule.forward + self.schedule.reverse
    }

    /// See [`Prepared::rebind`](crate::Prepared::rebind).
    pub fn rebind(&mut self, function: Function<X, Y, P>) {
        self.engine.rebind(function);
    }
}
