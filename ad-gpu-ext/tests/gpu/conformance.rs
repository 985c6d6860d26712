//! The first-order groups of the public conformance suite, on arrays.

use ad::prelude::*;
use ad::testing::conformance::{Backend, CASES, Operator, Problem, run};
use ad::{Error, Function, Prepared};
use ad_gpu_ext::{Gpu, GpuArray};

use crate::support::*;
use crate::{Test, tests};

pub fn all() -> Vec<Test> {
    tests![the_conformance_suite_passes_in_both_tiers]
}

/// A problem with no record has only `rest`, and an empty `first`.
#[derive(Differentiable)]
struct Record {
    first: GpuArray,
    rest: GpuArray,
}

#[differentiable(compiled)]
fn evaluate(#[ad(skip)] problem: Problem, input: &Record, #[ad(skip)] c: &[GpuArray]) -> GpuArray {
    let x = &input.rest;
    match problem {
        Problem::SumOfSquares => (x * x).sum(),
        Problem::Pair => {
            let middle = x.slice(0, 1..2);
            (x.slice(0, 0..1) * &middle).concatenate(&(middle + x.slice(0, 2..3)), 0)
        }
        Problem::Constant => x.sum() + 7.5,
        Problem::ConstantPair => x.sum() + &c[0],
        Problem::Gaussian => -0.5 * (x - &c[0]).powi(2).sum(),
        Problem::Record => input.first.powi(2).sum() + (x * x).sum(),
        _ => &c[0] * (x * x).sum() + &c[1],
    }
}

struct Arrays<'a> {
    gpu: &'a Gpu,
    is_taped: bool,
}

impl Arrays<'_> {
    fn function(&self, problem: Problem, context: &[f64]) -> Function<Record, GpuArray> {
        let mut constants: Vec<_> = context.iter().map(|&c| self.gpu.full(c as f32, &[])).collect();
        constants.push(self.gpu.upload(&[2.0, 3.0], &[2]));
        diff!(move |input: &Record| evaluate(problem, input, &constants)).boxed()
    }

    fn record(&self, problem: Problem, point: &[f64]) -> Record {
        let (first, rest) = point.split_at(usize::from(problem == Problem::Record));
        let [first, rest] = [first, rest].map(|part| upload(self.gpu, part, &[part.len()]));
        Record { first, rest }
    }
}

impl Backend for Arrays<'_> {
    type Prepared = (Problem, Prepared<Record, GpuArray>);
    /// They stay on the device until the suite reads them.
    type Answer = Vec<GpuArray>;

    fn tolerance(&self) -> f64 {
        TOLERANCE
    }

    fn prepare(
        &mut self,
        problem: Problem,
        zeros: &[f64],
        context: &[f64],
    ) -> Result<Option<Self::Prepared>, Error> {
        let prepared = self.function(problem, context).prepare(self.record(problem, zeros))?;
        Ok(Some((problem, if self.is_taped { prepared.taped() } else { prepared })))
    }

    fn apply(
        &mut self,
        (problem, prepared): &mut Self::Prepared,
        operator: &Operator,
        point: &[f64],
        context: &[f64],
    ) -> Result<Option<Vec<GpuArray>>, Error> {
        prepared.rebind(self.function(*problem, context));
        let input = self.record(*problem, point);
        let plain = prepared.value(&input)?;
        let mut pull = |seed: &[f64]| {
            let (value, gradient) =
                prepared.value_and_vjp(&input, &upload(self.gpu, seed, plain.shape()))?;
            Ok::<_, Error>(vec![value, gradient.first.clone(), gradient.rest.clone()])
        };
        Ok(Some(match operator {
            Operator::Value => vec![plain],
            Operator::Gradient => pull(&[1.0])?,
            Operator::Vjp(seed) => pull(seed)?,
            Operator::Jvp(direction) => {
                let Record { first, rest } = self.record(*problem, direction);
                <[_; 2]>::from(prepared.value_and_jvp(&input, &RecordTangent { first, rest })?)
                    .into()
            }
            Operator::Jacobian => {
                let (value, matrix) = prepared.value_and_jacobian(&input)?;
                vec![value, upload(self.gpu, matrix.as_slice(), &[matrix.rows(), matrix.columns()])]
            }
            _ => return Ok(None),
        }))
    }

    fn read(&mut self, answer: Vec<GpuArray>) -> Vec<f64> {
        answer.iter().flat_map(numbers).collect()
    }
}

fn the_conformance_suite_passes_in_both_tiers(gpu: &Gpu) {
    let cases: Vec<_> = CASES.iter().filter(|case| case.group != "nested").copied().collect();
    for is_taped in [false, true] {
        let report =
            run(&mut Arrays { gpu, is_taped }, &cases).unwrap_or_else(|own| panic!("{own}"));
        // Only the Hessians, and their products, are left out.
        assert_eq!((report.passed, report.skipped), (60, 20));
    }
}
