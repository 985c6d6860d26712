//! The laws that tie a tangent type to its value's.

use std::any::type_name;
use std::borrow::BorrowMut;
use std::fmt::Debug;

use super::directions::Random;
use super::failure::caught;
use super::floats::{Precision, floats_of, has_f32, is_same, tangent_of, walk_to};
use super::{Failure, FailureKind};
use crate::arithmetic::{add, step, to_flat};
use crate::function::seeded_floats;
use crate::{Pointee, Tangent};

/// Tests the laws of the tangent type of `T`, in the shape of `value`:
///
/// - the zero has a number for each float of the value, and those are zero;
/// - the numbers have the floats' order, and go to a flat list and back unchanged;
/// - a clone is equal, and a tangent with another number is not;
/// - addition goes number by number, keeps the shape, and is changed by no zero;
/// - a step moves each float by its own number. A value that [`step`] refuses stays as it was.
///
/// # Errors
/// At the first law that is broken.
pub fn test_tangent<T>(value: &T) -> Result<(), Failure>
where
    T: Pointee + ToOwned<Owned: BorrowMut<T>> + ?Sized,
{
    let outcome = caught(|| {
        let floats = check_floats(value)?;
        let [a, b] = check_numbers(value, floats.len())?;
        check_addition(value, [&a, &b])?;
        check_step(value.to_owned().borrow_mut(), &floats, &a)
    });
    outcome.map_err(|failure| failure.during(format_args!("the tangent of `{}`", type_name::<T>())))
}

fn broken(law: &str, found: impl Debug, expected: impl Debug) -> Failure {
    Failure::new(FailureKind::Tangent, law)
        .with("found", format_args!("{found:?}"))
        .with("expected", format_args!("{expected:?}"))
}

fn require<T: PartialEq + Debug>(law: &str, found: T, expected: T) -> Result<(), Failure> {
    if found == expected { Ok(()) } else { Err(broken(law, found, expected)) }
}

/// The value's floats, once they are known to match the zero's numbers.
fn check_floats<T: Pointee + ?Sized>(value: &T) -> Result<Vec<f64>, Failure> {
    let (floats, seeds): (Vec<_>, Vec<_>) = seeded_floats(value)?.into_iter().unzip();
    let (count, zero) = (floats.len(), to_flat(&value.pointee_zero_tangent()));
    require("floats must be read in the order of their seeds", seeds, (0..count).collect())?;
    require("it must have a number for each float", zero.len(), count)?;
    require("the zero's numbers must be zero", zero, vec![0.0; count])?;
    if count > 0 {
        require("its type must say that it holds numbers", T::Tangent::NUMBERS, true)?;
    }
    Ok(floats)
}

/// Two tangents whose numbers, and their sums, are exact in every precision.
fn check_numbers<T: Pointee + ?Sized>(value: &T, count: usize) -> Result<[T::Tangent; 2], Failure> {
    let mut random = Random::default();
    let rising: Vec<_> = (0..count).map(|i| (i % 4096) as f64 + 1.25).collect();
    let mixed: Vec<_> = (0..count).map(|_| random.weight()).collect();
    let [a, b] = [tangent_of(value, &rising)?, tangent_of(value, &mixed)?];
    require("numbers must come back from it as they went in", &to_flat(&a), &rising)?;
    require("a clone must be equal", &a.clone(), &a)?;

    // `Debug` is the only view of the fields that does not go through the walk under test.
    let text = format!("{a:?}");
    let words = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    let shown: Vec<f64> = words.filter(|w| w.ends_with(".25")).flat_map(str::parse).collect();
    if shown.len() == count {
        require("its numbers must be in the order of its fields", &shown, &rising)?;
    }
    for i in (0..count).step_by(count.div_ceil(256).max(1)) {
        let mut numbers = rising.clone();
        numbers[i] = -1.0;
        let other = tangent_of(value, &numbers)?;
        if other == a {
            return Err(broken("tangents that differ in a number must not be equal", other, a));
        }
    }
    Ok([a, b])
}

fn check_addition<T: Pointee + ?Sized>(value: &T, [a, b]: [&T::Tangent; 2]) -> Result<(), Failure> {
    let sum = |a: &T::Tangent, b: &T::Tangent| {
        let mut sum = a.clone();
        add(&mut sum, b.clone());
        sum
    };
    let numbers: Vec<_> = to_flat(a).iter().zip(to_flat(b)).map(|(a, b)| a + b).collect();
    let expected = tangent_of(value, &numbers)?;
    for found in [sum(a, b), sum(b, a)] {
        require("addition must go number by number", &found, &expected)?;
    }
    let zero = value.pointee_zero_tangent();
    for found in [sum(a, &zero), sum(&zero, a)] {
        require("adding zero must change nothing", &found, a)?;
    }
    // With no numbers, the zero that has no shape need not take on the variant of the addend.
    let shapeless = T::Tangent::__zero();
    for found in [sum(a, &shapeless), sum(&shapeless, a)] {
        require(
            "adding the zero that has no shape must change nothing",
            to_flat(&found),
            to_flat(a),
        )?;
    }
    let mut reset = expected;
    if let Err(mismatch) = value.pointee_reset(&mut reset) {
        return Err(broken("a sum must have the value's shape", mismatch.describe("value"), zero));
    }
    require("a reset must give the zero", reset, zero)
}

fn check_step<T: Pointee + ?Sized>(
    copy: &mut T,
    floats: &[f64],
    direction: &T::Tangent,
) -> Result<(), Failure> {
    const SIZE: f64 = -0.5;
    let is_refused = walk_to(copy, usize::MAX).is_some();
    let (law, size) = match (step(copy, direction, SIZE), is_refused) {
        (Ok(()), _) => ("a step must move each float by its own number", SIZE),
        (Err(_), true) => ("a step that is refused must change nothing", 0.0),
        (Err(error), false) => return Err(Failure::new(FailureKind::Tangent, error)),
    };
    let expected: Vec<_> =
        floats.iter().zip(to_flat(direction)).map(|(x, d)| x + size * d).collect();
    let (found, precision) = (floats_of(copy)?, Precision::new(has_f32(direction.clone()), None)?);
    let is_close =
        |(&a, &b): (&f64, &f64)| is_same(a, b) || (a - b).abs() <= precision.rounding(b.abs());
    if found.len() == expected.len() && found.iter().zip(&expected).all(is_close) {
        return Ok(());
    }
    Err(broken(law, found, expected))
}
