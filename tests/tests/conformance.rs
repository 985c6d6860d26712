//! The public conformance suite, for compiled reverse, taped reverse and forward mode.

use std::cell::RefCell;
use std::rc::Rc;

use ad::prelude::*;
use ad::tangent::{copy_from_flat, floats, set_floats, to_flat};
use ad::testing::conformance::{Backend, CASES, Operator, Problem, run};
use ad::testing::count_sweeps;
use ad::{Error, Function, NotScalar, Prepared, Scalar, Tangent};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Compiled,
    Taped,
    Forward,
}

#[derive(Clone, Differentiable)]
struct Record {
    a: f64,
    b: Vec<f64>,
}

#[differentiable]
fn squares(x: &[f64]) -> f64 {
    x.iter().map(|own| own * own).sum()
}

type Numbers = Option<Vec<f64>>;
type Call = Box<dyn FnMut(&Operator, &[f64], &[f64]) -> Result<Numbers, Error>>;
/// Answers the operators that only some results have.
type Special<X, Y> = fn(&mut Prepared<X, Y>, &X, &Operator) -> Result<Numbers, Error>;

fn shaped<T: Tangent>(mut zero: T, numbers: &[f64]) -> Result<T, Error> {
    copy_from_flat(&mut zero, numbers).map(|()| zero)
}

fn joined(value: &impl ad::Pointee, derivative: &[f64]) -> Result<Numbers, Error> {
    Ok(Some([&floats(value)?, derivative].concat()))
}

fn scalar<X: ad::Differentiable, Y: Scalar>(
    prepared: &mut Prepared<X, Y>,
    x: &X,
    operator: &Operator,
) -> Result<Numbers, Error> {
    match operator {
        Operator::Gradient => {
            let (value, gradient) = prepared.value_and_gradient(x)?;
            joined(&value, &to_flat(gradient))
        }
        Operator::Hvp(direction) => {
            let direction = shaped(x.zero_tangent(), direction)?;
            let (value, _, product) = prepared.value_gradient_and_hvp(x, &direction)?;
            joined(&value, &to_flat(product))
        }
        _ => {
            let (value, _, hessian) = prepared.value_gradient_and_hessian(x)?;
            joined(&value, hessian.as_slice())
        }
    }
}

fn vector<X: ad::Differentiable, Y: NotScalar>(
    prepared: &mut Prepared<X, Y>,
    x: &X,
    _: &Operator,
) -> Result<Numbers, Error> {
    let (value, jacobian) = prepared.value_and_jacobian(x)?;
    joined(&value, jacobian.as_slice())
}

impl Mode {
    /// `make` gives the function for a context, and `x` is an input of zeros.
    fn call<X: ad::Differentiable + 'static, Y: ad::Differentiable + 'static>(
        self,
        make: impl Fn(Vec<f64>) -> Function<X, Y> + 'static,
        (mut x, context): (X, &[f64]),
        special: Special<X, Y>,
    ) -> Result<Option<Call>, Error> {
        let mut context = context.to_vec();
        let function = make(context.clone());
        let mut prepared = match self {
            Mode::Compiled if !function.explain().is_compiled() => return Ok(None),
            Mode::Taped => function.prepare(&x)?.taped(),
            _ => function.prepare(&x)?,
        };
        Ok(Some(Box::new(move |operator, point, new_context| {
            if new_context != context {
                context = new_context.to_vec();
                prepared.rebind(make(context.clone()));
            }
            set_floats(&mut x, point)?;
            match (self, operator) {
                (_, Operator::Value) => joined(&prepared.value(&x)?, &[]),
                (Mode::Forward, _) => forward(&mut prepared, &x, operator),
                (_, Operator::Jvp(_)) => Ok(None),
                (_, Operator::Vjp(seed)) => {
                    let seed = shaped(prepared.value(&x)?.zero_tangent(), seed)?;
                    let (value, gradient) = prepared.value_and_vjp(&x, &seed)?;
                    joined(&value, &to_flat(gradient))
                }
                _ => special(&mut prepared, &x, operator),
            }
        })))
    }
}

fn forward<X: ad::Differentiable, Y: ad::Differentiable>(
    prepared: &mut Prepared<X, Y>,
    x: &X,
    operator: &Operator,
) -> Result<Numbers, Error> {
    if let Operator::Jvp(direction) = operator {
        let (value, slope) = prepared.value_and_jvp(x, &shaped(x.zero_tangent(), direction)?)?;
        return joined(&value, &to_flat(&slope));
    }
    if !matches!(operator, Operator::Gradient | Operator::Jacobian) {
        return Ok(None);
    }
    let size = floats(x)?.len();
    let axis = |i| shaped(x.zero_tangent(), &Vec::from_iter((0..size).map(|j| f64::from(i == j))));
    let axes = (0..size).map(axis).collect::<Result<Vec<_>, _>>()?;
    let (value, columns) = prepared.value_and_jvps(x, &axes)?;
    let rows = 0..floats(&value)?.len();
    let entries = rows.flat_map(|i| columns.iter().map(move |column| to_flat(column)[i]));
    joined(&value, &entries.collect::<Vec<_>>())
}

impl Backend for Mode {
    type Prepared = Call;
    type Answer = Vec<f64>;

    fn prepare(
        &mut self,
        problem: Problem,
        zeros: &[f64],
        c: &[f64],
    ) -> Result<Option<Call>, Error> {
        macro_rules! of_vector {
            ($special:ident, |$x:ident, $c:pat_param| $body:expr) => {{
                let make = |$c: Vec<f64>| diff!(move |$x: &Vec<f64>| $body).boxed();
                self.call(make, (zeros.to_vec(), c), $special)
            }};
        }
        match problem {
            Problem::SumOfSquares => of_vector!(scalar, |x, _| squares(x)),
            Problem::Pair => of_vector!(vector, |x, _| [x[0] * x[1], x[1] + x[2]]),
            Problem::Constant => of_vector!(scalar, |_x, _| 7.5_f64),
            Problem::ConstantPair => of_vector!(vector, |_x, _| [2.0_f64, 3.0]),
            Problem::Gaussian => of_vector!(scalar, |x, c| -0.5 * (x[0] - c[0]).powi(2)),
            Problem::ScaledNorm => of_vector!(scalar, |x, c| c[0] * squares(x) + c[1]),
            Problem::NestedIdentity => of_vector!(scalar, |x, _| {
                x[0] * diff!(|y: f64| y).value_and_gradient(x[0]).unwrap().1
            }),
            Problem::NestedSum => of_vector!(scalar, |x, _| {
                x[0] * diff!(|y: f64| x[0] + y).value_and_jvp(1.0, &1.0).unwrap().1
            }),
            Problem::Record => {
                let make = |_| diff!(|x: &Record| x.a * x.a + squares(&x.b)).boxed();
                self.call(make, (Record { a: zeros[0], b: zeros[1..].to_vec() }, c), scalar)
            }
            _ => Ok(None),
        }
    }

    fn apply(
        &mut self,
        call: &mut Call,
        operator: &Operator,
        point: &[f64],
        context: &[f64],
    ) -> Result<Numbers, Error> {
        call(operator, point, context)
    }

    fn read(&mut self, answer: Vec<f64>) -> Vec<f64> {
        answer
    }
}

// The suite has 12 scalar calls with 6 operators each, and 5 other calls with 4.

#[test]
fn compiled_reverse() {
    // A nested function is never compiled.
    let report = run(&mut Mode::Compiled, CASES).unwrap();
    assert_eq!((report.passed, report.skipped), (10 * 5 + 5 * 3, 15 + 2 * 6));
}

#[test]
fn taped_reverse() {
    let report = run(&mut Mode::Taped, CASES).unwrap();
    assert_eq!((report.passed, report.skipped), (12 * 5 + 5 * 3, 17));
}

#[test]
fn forward_mode() {
    let (report, sweeps) = count_sweeps(|| run(&mut Mode::Forward, CASES).unwrap());
    assert_eq!((report.passed, report.skipped), (17 * 3, 12 * 3 + 5));
    // The two reverse sweeps are the inner gradients of two plain calls.
    assert_eq!(sweeps.reverse, 2);
}

/// Hands out one buffer for every answer.
struct Aliasing(Rc<RefCell<Vec<f64>>>);

impl Backend for Aliasing {
    type Prepared = Call;
    type Answer = Rc<RefCell<Vec<f64>>>;

    fn prepare(
        &mut self,
        problem: Problem,
        zeros: &[f64],
        c: &[f64],
    ) -> Result<Option<Call>, Error> {
        Mode::Taped.prepare(problem, zeros, c)
    }

    fn apply(
        &mut self,
        call: &mut Call,
        operator: &Operator,
        point: &[f64],
        context: &[f64],
    ) -> Result<Option<Self::Answer>, Error> {
        Ok(call(operator, point, context)?.map(|numbers| {
            self.0.replace(numbers);
            Rc::clone(&self.0)
        }))
    }

    fn read(&mut self, answer: Self::Answer) -> Vec<f64> {
        answer.borrow().clone()
    }
}

#[test]
fn an_answer_that_a_later_call_spoils_is_caught() {
    let failure = run(&mut Aliasing(Rc::default()), CASES).unwrap_err().to_string();
    let headline = "SumOfSquares in the group `vector`: the first answer to Value is wrong";
    assert!(failure.starts_with(headline), "{failure}");
}
