//! The checks of a rule test, on lists of numbers.

use super::call::{Call, Side, Sweep};
use super::differences::{Estimate, differences, moved, unit_of, unsettled};
use super::directions::{Random, Weights, spanning, subsets};
use super::failure::caught;
use super::floats::{Precision, Shown, is_same, largest};
use super::{Failure, FailureKind, Tested};
use crate::function::Probe;

/// A point that is close to this one, and has none of its floats.
pub(super) fn nearby(point: &[f64], precision: Precision) -> Vec<f64> {
    let mut random = Random::default();
    let direction: Vec<_> = point.iter().map(|&x| unit_of(x) * random.weight()).collect();
    moved(point, &direction, precision.longest_step)
}

struct Test<'a> {
    call: &'a mut dyn Call,
    inputs: &'a Side,
    outputs: &'a Side,
    precision: Precision,
    nearby: Vec<f64>,
}

/// A direction, with the derivative of each output along it.
type Column = (Weights, Vec<Estimate>);

pub(super) fn test(
    call: &mut dyn Call,
    (inputs, outputs): (&Side, &Side),
    modes: Tested,
    precision: Precision,
) -> Result<(), Failure> {
    let (nearby, mut random) = (nearby(&inputs.floats, precision), Random::default());
    let mut test = Test { call, inputs, outputs, precision, nearby };
    let units: Vec<_> = inputs.floats.iter().map(|&float| unit_of(float)).collect();
    let columns = test.columns(spanning(&inputs.ranges, &units, &mut random))?;
    if modes.forward {
        caught(|| test.forward(&columns)).map_err(|failure| failure.during("forward mode"))?;
    }
    if !modes.reverse {
        return Ok(());
    }
    // Outputs of unequal sizes get equal shares of a mixture.
    let change = |i: usize| largest(columns.iter().map(|(_, estimates)| estimates[i].scale));
    let units: Vec<_> = (0..outputs.floats.len()).map(|i| unit_of(change(i))).collect();
    let units: Vec<_> = units.iter().map(|unit| unit.recip().clamp(1e-6, 1e6)).collect();
    let seeds = spanning(&outputs.ranges, &units, &mut random);
    let general = ("reverse mode, general tier", Sweep::Taped(Probe::default()));
    let compiled = modes.compiled.then_some(("reverse mode, compiled tier", Sweep::Chosen));
    for (tier, sweep) in [general].into_iter().chain(compiled) {
        caught(|| test.reverse(&columns, &seeds, sweep)).map_err(|failure| failure.during(tier))?;
    }
    let curved = Sweep::Taped(Probe { is_curved: true, ..Probe::default() });
    match caught(|| test.reverse(&columns, &seeds, curved)) {
        // The slope of a `scalar_rule!` need not be differentiable.
        Err(failure) if failure.to_string().contains("a second derivative needs") => {}
        outcome => outcome.map_err(|failure| failure.during("its `higher_order`"))?,
    }
    let mixture = &seeds.last().expect("an output has floats").numbers;
    caught(|| test.pullback(mixture)).map_err(|failure| failure.during("reverse mode"))
}

fn names(side: &Side, parts: impl IntoIterator<Item = usize>) -> String {
    parts.into_iter().map(|part| &*side.names[part]).collect::<Vec<_>>().join(" and ")
}

impl Test<'_> {
    fn columns(&mut self, directions: Vec<Weights>) -> Result<Vec<Column>, Failure> {
        let (centre, mut columns) = ((&*self.inputs.floats, &*self.outputs.floats), Vec::new());
        for direction in directions {
            let mut plain = |point: &[f64]| {
                self.call.move_to(point);
                caught(|| self.call.plain()).ok()
            };
            let estimates = differences(&mut plain, centre, &direction.numbers, self.precision);
            self.call.move_to(centre.0);
            if let Some(i) = estimates.iter().position(|estimate| !estimate.is_settled()) {
                let output = self.call.output_name(i);
                return Err(unsettled(&self.derivative(&output, &direction)));
            }
            columns.push((direction, estimates));
        }
        Ok(columns)
    }

    fn derivative(&mut self, output: &str, direction: &Weights) -> String {
        let input = match direction.axis {
            Some(axis) => format!("with respect to {}", self.call.input_name(axis)),
            None => format!("along a direction in {}", names(self.inputs, direction.parts.clone())),
        };
        format!("the derivative of {output} {input}")
    }

    /// Makes a call at another point, which may lie outside the domain.
    fn elsewhere(&mut self, run: impl FnOnce(&mut dyn Call) -> Result<(), Failure>) {
        self.call.move_to(&self.nearby);
        let _ = caught(|| run(self.call));
        self.call.move_to(&self.inputs.floats);
    }

    /// The first position at which two runs of one computation differ.
    fn first_change(&self, a: &[f64], b: &[f64], size: f64) -> Option<usize> {
        let rounding = self.precision.rounding(size);
        let is_close = |a: f64, b: f64| {
            is_same(a, b) || (a - b).abs() <= self.precision.tolerance * largest([a]) + rounding
        };
        a.iter().zip(b).position(|(&a, &b)| !is_close(a, b))
    }

    /// Runs it after a call elsewhere and then again, and compares. `name` tells what a number is.
    fn twice(
        &mut self,
        run: impl Fn(&mut dyn Call) -> Result<Vec<f64>, Failure>,
        name: impl FnOnce(&mut dyn Call, usize) -> String,
    ) -> Result<(), Failure> {
        self.elsewhere(|call| run(call).map(drop));
        let (first, second) = (run(self.call)?, run(self.call)?);
        let Some(i) = self.first_change(&first, &second, largest(first.iter().copied())) else {
            return Ok(());
        };
        let headline = format!("a second call changes {}", name(self.call, i));
        let failure = Failure::new(FailureKind::Stale, headline);
        Err(failure.with("first call", Shown(first[i])).with("second call", Shown(second[i])))
    }

    fn forward(&mut self, columns: &[Column]) -> Result<(), Failure> {
        let directions: Vec<_> = columns.iter().map(|column| &*column.0.numbers).collect();
        let mixture = &directions[directions.len() - 1..];
        self.twice(
            |call| Ok(call.forward(mixture)?.remove(0)),
            |call, i| format!("the tangent of {}", call.output_name(i)),
        )?;
        for (column, direction) in columns.iter().zip(&directions) {
            let slopes = self.call.forward(&[direction])?;
            self.check_slopes(&slopes[0], column, columns)?;
        }
        // One pushforward now serves several directions, so there must be at least two.
        let together = self.call.forward(&[&directions, mixture].concat())?;
        let mut pairs = together.iter().zip(columns.iter().chain(columns.last()));
        let outcome = pairs.try_for_each(|(slopes, own)| self.check_slopes(slopes, own, columns));
        outcome.map_err(|failure| failure.during("with several directions"))
    }

    fn check_slopes(
        &mut self,
        slopes: &[f64],
        own: &Column,
        all: &[Column],
    ) -> Result<(), Failure> {
        let (direction, estimates) = own;
        let rounding = self.precision.rounding(largest(estimates.iter().map(|e| e.scale)));
        for (i, (&slope, estimate)) in slopes.iter().zip(estimates).enumerate() {
            let allowed = self.allowed(i, own, all) + rounding;
            if !is_within(slope, estimate.slope, allowed) {
                let derivative = self.derivative(&self.call.output_name(i), direction);
                return Err(wrong(
                    &derivative,
                    [slope, estimate.slope, allowed],
                    direction.length(),
                ));
            }
        }
        Ok(())
    }

    /// The error allowed in the derivative of an output along a column's direction.
    fn allowed(&self, output: usize, (direction, estimates): &Column, all: &[Column]) -> f64 {
        // The terms of a mixture may cancel, and their errors need not.
        let is_term = |other: &&Column| other.0.parts.iter().all(|p| direction.parts.contains(p));
        let scale = match direction.axis {
            Some(_) => estimates[output].scale,
            None => largest(all.iter().filter(is_term).map(|other| other.1[output].scale)),
        };
        self.precision.tolerance * scale + estimates[output].error
    }

    fn reverse(
        &mut self,
        columns: &[Column],
        seeds: &[Weights],
        sweep: Sweep<'_>,
    ) -> Result<(), Failure> {
        self.twice(
            |call| call.reverse(&seeds[seeds.len() - 1].numbers, sweep),
            |call, i| format!("the cotangent of {}", call.input_name(i)),
        )?;
        for seed in seeds {
            let gradient = self.call.reverse(&seed.numbers, sweep)?;
            let units = self.inputs.floats.iter().map(|&float| unit_of(float));
            let size = largest(gradient.iter().zip(units).map(|(entry, unit)| entry * unit));
            for column @ (direction, estimates) in columns {
                let found = dot(&direction.numbers, |i| gradient[i]);
                let expected = dot(&seed.numbers, |i| estimates[i].slope);
                let allowed = |i| self.allowed(i, column, columns) * seed.numbers[i].signum();
                let allowed = dot(&seed.numbers, allowed) + self.precision.rounding(size);
                if is_within(found, expected, allowed) {
                    continue;
                }
                let output = match seed.axis {
                    Some(axis) => self.call.output_name(axis),
                    None => {
                        format!("a weighted sum of {}", names(self.outputs, seed.parts.clone()))
                    }
                };
                let length = direction.length() * seed.length();
                let derivative = self.derivative(&output, direction);
                return Err(wrong(&derivative, [found, expected, allowed], length));
            }
        }
        Ok(())
    }

    /// Checks that a pullback, which is right on its own, is right in a larger program too.
    fn pullback(&mut self, seed: &[f64]) -> Result<(), Failure> {
        let alone = self.call.reverse(seed, Sweep::Taped(Probe::default()))?;
        let size = Some(largest(alone.iter().copied())).filter(|&size| size > 0.0).unwrap_or(1.0);
        let check = |test: &mut Self, sweep: Sweep<'_>, expected: &[f64], kind, cause: &str| {
            let found = caught(|| test.call.reverse(seed, sweep)).map_err(|f| f.during(cause))?;
            let Some(i) = test.first_change(expected, &found, 4.0 * size) else { return Ok(()) };
            let name = test.call.input_name(i);
            let headline =
                format!("{cause}: the pullback's share of the cotangent of {name} changes");
            let failure = Failure::new(kind, headline).with("now", Shown(found[i]));
            Err(failure.with("before", Shown(expected[i])))
        };

        let nearby = self.nearby.clone();
        let cause = "with a call at another point before the pullback runs";
        check(self, Sweep::Delayed(&nearby), &alone, FailureKind::Stale, cause)?;

        let preloaded = Sweep::Taped(Probe { start: unit_of(size), ..Probe::default() });
        let cause = "with cotangents that are not zero at first, which must be added to";
        check(self, preloaded, &alone, FailureKind::Overwrite, cause)?;

        let ranges = &self.inputs.ranges;
        let mut sets = subsets(ranges);
        let all = sets.pop().unwrap_or_default();
        for active in sets {
            let held: Vec<_> = all.iter().copied().filter(|part| !active.contains(part)).collect();
            let (mut constant, mut expected) = (vec![false; alone.len()], alone.clone());
            for i in held.iter().flat_map(|&part| ranges[part].clone()) {
                (constant[i], expected[i]) = (true, 0.0);
            }
            let sweep = Sweep::Taped(Probe { constant: &constant, ..Probe::default() });
            let cause = format!("with {} held constant", names(self.inputs, held));
            check(self, sweep, &expected, FailureKind::Constant, &cause)?;
        }
        Ok(())
    }
}

/// A weighted sum, in which a weight of zero wins.
fn dot(weights: &[f64], number: impl Fn(usize) -> f64) -> f64 {
    let terms = weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0);
    terms.map(|(i, weight)| weight * number(i)).sum()
}

/// NaN is within no distance of anything.
fn is_within(found: f64, expected: f64, allowed: f64) -> bool {
    (found - expected).abs() <= allowed
}

fn wrong(derivative: &str, numbers: [f64; 3], length: f64) -> Failure {
    let [found, expected, allowed] = numbers.map(|number| number / length + 0.0);
    Failure::new(FailureKind::Derivative, format!("{derivative} is wrong"))
        .with("rule", Shown(found))
        .with("finite differences", Shown(expected))
        .with("allowed error", format_args!("{:.1e}", allowed.abs()))
}

/// The test of a call on empty arrays: each mode must run, and find no derivative.
pub(super) fn test_empty(
    call: &mut dyn Call,
    (inputs, outputs): (&Side, &Side),
    modes: Tested,
) -> Result<(), Failure> {
    let [direction, seed] = [inputs, outputs].map(|side| vec![1.0; side.floats.len()]);
    let mut derivatives = if modes.forward { call.forward(&[&direction])? } else { Vec::new() };
    if modes.reverse {
        derivatives.push(call.reverse(&seed, Sweep::Chosen)?);
        derivatives.push(call.reverse(&seed, Sweep::Taped(Probe::default()))?);
    }
    match derivatives.concat().into_iter().find(|&number| number != 0.0) {
        None => Ok(()),
        Some(number) => {
            let headline = format!("a call on an empty array has the derivative {number:?}");
            Err(Failure::new(FailureKind::Derivative, headline))
        }
    }
}
