//! The check of a gradient against finite differences.

use std::borrow::BorrowMut;

use super::differences::{differences, unit_of, unsettled};
use super::failure::caught;
use super::floats::{Precision, Shown, floats_of, has_f32, is_same, largest, set_floats, walk_to};
use super::{Failure, FailureKind};
use crate::arithmetic::{check_writable, to_flat};
use crate::error::place;
use crate::libraries::PARALLEL_SUMS;
use crate::{Function, Pointee, Program, Real};

/// A point at which a function of an `X` can be checked. It is what an [`Input`](crate::Input) is,
/// but since its floats are moved and put back, what is given by `&` must be `Clone`.
#[diagnostic::on_unimplemented(
    message = "the function's input is a `{X}`, which a `{Self}` cannot lend to be changed",
    note = "an input that is not `Clone` can be given by value or by `&mut`"
)]
pub trait Point<X: ?Sized> {
    #[doc(hidden)]
    fn __lend<R>(self, visit: impl FnOnce(&mut X) -> R) -> R;
}

macro_rules! points {
    ($([$($generics:tt)*] $given:ty => $input:ty, |$point:pat_param| $lent:expr;)*) => {$(
        impl<$($generics)*> Point<$input> for $given {
            fn __lend<R>(self, visit: impl FnOnce(&mut $input) -> R) -> R {
                let $point = self;
                visit($lent)
            }
        }
    )*};
}
points! {
    [X] X => X, |mut point| &mut point;
    [X: ?Sized] &mut X => X, |point| point;
    [X: ToOwned<Owned: BorrowMut<X>> + ?Sized] &X => X, |point| point.to_owned().borrow_mut();
    [T] Vec<T> => [T], |mut point| &mut point;
    [T, const N: usize] [T; N] => [T], |mut point| &mut point;
    [T: Clone] &Vec<T> => [T], |point| &mut point.clone();
    [T: Clone, const N: usize] &[T; N] => [T], |point| &mut point.clone();
}

/// Checks the value and each entry of the gradient at `point`, against the plain function and its
/// finite differences. That takes some twenty plain calls for each float.
///
/// The relative tolerance is 1e-8, or 1e-4 if the input or the result has an `f32`. The error of
/// the finite differences is allowed on top of it.
///
/// # Errors
/// With the path of the worst entry, if any is wrong. Also if the evaluation fails, the function is
/// not smooth at `point`, or [`step`](crate::arithmetic::step) could not move it.
pub fn check_gradient<X: Pointee + ?Sized, Y: Real>(
    function: &Function<X, Y, impl Program<X, Y>>,
    point: impl Point<X>,
) -> Result<(), Failure> {
    point.__lend(|input| check(&function.erased(), input, None))
}

/// The same as [`check_gradient`], with another relative tolerance.
///
/// # Errors
/// As there.
pub fn check_gradient_within<X: Pointee + ?Sized, Y: Real>(
    function: &Function<X, Y, impl Program<X, Y>>,
    point: impl Point<X>,
    tolerance: f64,
) -> Result<(), Failure> {
    point.__lend(|input| check(&function.erased(), input, Some(tolerance)))
}

fn check<X: Pointee + ?Sized, Y: Real>(
    function: &Function<X, Y, impl Program<X, Y>>,
    input: &mut X,
    tolerance: Option<f64>,
) -> Result<(), Failure> {
    let point = floats_of(input)?;
    check_writable(input, point.len())?;
    let sums = PARALLEL_SUMS.get();
    let (value, gradient) = function.value_and_gradient(&*input)?;
    let is_single = has_f32(gradient.clone()) || size_of::<Y>() == size_of::<f32>();
    let precision = Precision::new(is_single, tolerance)?;
    let [value, plain] = [value, function.plain(&*input)].map(|value| floats_of(&value));
    let (value, plain) = (value?[0], plain?[0]);
    let is_near = (value - plain).abs() <= precision.tolerance * plain.abs();
    if !(is_same(value, plain) || is_near && PARALLEL_SUMS.get() != sums) {
        return Err(Failure::new(FailureKind::Value, "the value is not the plain call's")
            .with("with the gradient", format_args!("{value:?}"))
            .with("plain call", format_args!("{plain:?}")));
    }
    let mut at = |point: &[f64]| {
        set_floats(input, point);
        caught(|| Ok(floats_of(&function.plain(&*input))?)).ok()
    };
    let entries = entries(&mut at, (&point, plain), &to_flat(&gradient), precision);
    set_floats(input, &point);
    verdict(&entries, &mut |position| {
        let path = walk_to(input, position).unwrap_or_default().path;
        (place("input", &path), point[position])
    })
}

/// An entry of the gradient.
struct Entry {
    found: f64,
    expected: f64,
    /// Infinite if finite differences did not settle.
    allowed: f64,
}

impl Entry {
    /// Its error as a multiple of what is allowed, if it is wrong.
    fn excess(&self) -> Option<f64> {
        let error = (self.found - self.expected).abs();
        let is_right = self.allowed.is_infinite() || error <= self.allowed;
        (!is_right).then(|| if error.is_nan() { f64::INFINITY } else { error / self.allowed })
    }
}

fn entries(
    function: &mut dyn FnMut(&[f64]) -> Option<Vec<f64>>,
    (point, value): (&[f64], f64),
    gradient: &[f64],
    precision: Precision,
) -> Vec<Entry> {
    let lengths: Vec<_> = point.iter().map(|&float| unit_of(float)).collect();
    let rounding = precision.rounding(largest(gradient.iter().zip(&lengths).map(|(g, l)| g * l)));
    let entry = |(i, &length): (usize, &f64)| {
        let mut direction = vec![0.0; point.len()];
        direction[i] = length;
        let estimate = differences(function, (point, &[value]), &direction, precision)[0];
        let allowed = precision.tolerance * estimate.scale + estimate.error + rounding;
        Entry { found: gradient[i], expected: estimate.slope / length, allowed: allowed / length }
    };
    lengths.iter().enumerate().map(entry).collect()
}

/// `describe` gives the path and the value of the float at a position.
fn verdict(
    entries: &[Entry],
    describe: &mut dyn FnMut(usize) -> (String, f64),
) -> Result<(), Failure> {
    let wrong = entries.iter().enumerate().filter_map(|(i, entry)| Some((i, entry.excess()?)));
    let (failure, (path, float)) = match wrong.clone().max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((i, _)) => {
            let (Entry { found, expected, allowed }, place) = (&entries[i], describe(i));
            let (count, all, path) = (wrong.count(), entries.len(), &place.0);
            let headline =
                format!("the gradient is wrong in {count} of {all} entries, and worst at {path}");
            let failure = Failure::new(FailureKind::Derivative, headline)
                .with("gradient", Shown(*found))
                .with("finite differences", Shown(*expected))
                .with("allowed error", format_args!("{allowed:.1e}"));
            (failure, place)
        }
        None => {
            let Some(i) = entries.iter().position(|entry| entry.allowed.is_infinite()) else {
                return Ok(());
            };
            let place = describe(i);
            (unsettled(&format!("the derivative with respect to {}", place.0)), place)
        }
    };
    Err(failure.with(format_args!("at {path}"), format_args!("{float:?}")))
}
