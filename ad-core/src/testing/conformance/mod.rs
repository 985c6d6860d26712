//! Small problems with known answers, for any back end or extension.
//!
//! The groups and their numbers follow the test suite of AbstractPPL.jl. Calling each operator
//! twice before either result is read follows DifferentiationInterface.jl.

mod cases;

pub use self::cases::{CASES, Call, Case, Problem};
use super::failure::caught;
use super::{Failure, FailureKind};
use crate::Error;

/// What a back end is asked for. It answers with the value's floats, and then the derivative's.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Operator {
    /// The value alone.
    Value,
    /// The gradient of a scalar result.
    Gradient,
    /// The derivative along this direction.
    Jvp(Vec<f64>),
    /// The gradient of the result's inner product with this seed.
    Vjp(Vec<f64>),
    /// The Jacobian of a result that is no scalar, row by row.
    Jacobian,
    /// The Hessian times this direction.
    Hvp(Vec<f64>),
    /// The Hessian, row by row.
    Hessian,
}

/// A way to take derivatives, on whatever types it likes.
pub trait Backend {
    /// A problem that is ready to be called.
    type Prepared;
    /// The results of one call, as the back end hands them out.
    type Answer;

    /// The error allowed in a number, relative to the largest of its answer.
    fn tolerance(&self) -> f64 {
        1e-10
    }

    /// Prepares `problem` for inputs like `zeros`. `None` leaves the problem out.
    fn prepare(
        &mut self,
        problem: Problem,
        zeros: &[f64],
        context: &[f64],
    ) -> Result<Option<Self::Prepared>, Error>;

    /// Applies `operator` at `point`, with this context. `None` leaves the operator out.
    fn apply(
        &mut self,
        prepared: &mut Self::Prepared,
        operator: &Operator,
        point: &[f64],
        context: &[f64],
    ) -> Result<Option<Self::Answer>, Error>;

    /// The value's floats, and then the derivative's.
    fn read(&mut self, answer: Self::Answer) -> Vec<f64>;
}

/// How much of the suite a back end has run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The pairs of a point and an operator that were right.
    pub passed: usize,
    /// Those that the back end left out.
    pub skipped: usize,
}

impl Call {
    /// Each operator that suits the problem, with the derivative that it must give.
    fn questions(&self) -> Vec<(Operator, Vec<f64>)> {
        let (rows, columns) = (self.value.len(), self.point.len());
        let uneven = |len| (0..len).map(|i| 0.5 - 1.25 * i as f64).collect::<Vec<_>>();
        let (direction, seed) = (uneven(columns), uneven(rows));
        let entry = |i: usize, j: usize| self.jacobian[i * columns + j];
        let jvp = (0..rows).map(|i| (0..columns).map(|j| entry(i, j) * direction[j]).sum());
        let vjp = (0..columns).map(|j| (0..rows).map(|i| entry(i, j) * seed[i]).sum());
        let mut questions = vec![
            (Operator::Value, Vec::new()),
            (Operator::Jvp(direction.clone()), jvp.collect()),
            (Operator::Vjp(seed.clone()), vjp.collect()),
        ];
        if rows > 1 {
            questions.push((Operator::Jacobian, self.jacobian.to_vec()));
            return questions;
        }
        let product = direction.iter().map(|own| self.curvature * own).collect();
        let diagonal =
            |at: usize| if at.is_multiple_of(columns + 1) { self.curvature } else { 0.0 };
        questions.extend([
            (Operator::Gradient, self.jacobian.to_vec()),
            (Operator::Hvp(direction), product),
            (Operator::Hessian, (0..columns * columns).map(diagonal).collect()),
        ]);
        questions
    }
}

/// Runs `cases`, which are usually [`CASES`].
///
/// # Errors
/// At the first wrong answer, error or panic, with the case, the operator and both answers.
pub fn run(backend: &mut impl Backend, cases: &[Case]) -> Result<Report, Failure> {
    let mut report = Report::default();
    for case in cases {
        let name = format!("{:?} in the group `{}`", case.problem, case.group);
        caught(|| run_case(backend, case, &mut report)).map_err(|failure| failure.during(name))?;
    }
    Ok(report)
}

fn run_case(backend: &mut impl Backend, case: &Case, report: &mut Report) -> Result<(), Failure> {
    let Some(first) = case.calls.first() else { return Ok(()) };
    let mut prepared =
        backend.prepare(case.problem, &vec![0.0; first.point.len()], first.context)?;
    // Nothing is read until the end, so that a later call that spoils an earlier answer shows.
    let mut answers = Vec::new();
    for call in case.calls {
        for (operator, derivative) in call.questions() {
            let mut apply = || match &mut prepared {
                Some(prepared) => backend.apply(prepared, &operator, call.point, call.context),
                None => Ok(None),
            };
            match apply()?.zip(apply()?) {
                Some(both) => answers.push((call, operator, derivative, both)),
                None => report.skipped += 1,
            }
        }
    }
    for (call, operator, derivative, (first, second)) in answers {
        let expected = [call.value, &derivative].concat();
        let allowed = backend.tolerance() * expected.iter().fold(0.0, |most, x| x.abs().max(most));
        for (which, answer) in [("first", first), ("second", second)] {
            let got = backend.read(answer);
            let mut pairs = got.iter().zip(&expected);
            if got.len() != expected.len() || !pairs.all(|(a, b)| (a - b).abs() <= allowed) {
                let headline = format!("the {which} answer to {operator:?} is wrong");
                return Err(Failure::new(FailureKind::Derivative, headline)
                    .with("point", format_args!("{:?}", call.point))
                    .with("context", format_args!("{:?}", call.context))
                    .with("value and derivative", format_args!("{got:?}"))
                    .with("expected", format_args!("{expected:?}")));
            }
        }
        report.passed += 1;
    }
    Ok(())
}
