//! What can be done with a tangent of any type, as an optimiser needs it.
//!
//! The numbers of a tangent, and the floats of a value, have one order: fields as they are
//! declared, and entries as they come. `value.zero_tangent()` is the zero.

use crate::block::{Walk, tally};
use crate::error::place;
use crate::{Error, Mismatch, Pointee, Tangent};

/// Visits each number.
#[inline]
fn each<T: Tangent>(tangent: &T, mut visit: impl FnMut(f64)) {
    tangent.__zip(tangent, &mut |number, _| visit(number)).expect("it has its own shape");
}

/// The count of a tangent's numbers.
#[inline]
pub fn count<T: Tangent>(tangent: &T) -> usize {
    let tally = tally(tangent);
    tally.outside_blocks + tally.in_blocks
}

/// Checks that two tangents have one shape.
#[inline]
pub(crate) fn same_shape<T: Tangent>(a: &T, b: &T) -> Result<(), Mismatch> {
    let _walk = Walk::Marks { in_gradient: 0 }.enter();
    a.__zip(b, &mut |_, _| {})
}

/// Copies the numbers of a tangent to another of its shape.
#[inline]
pub(crate) fn assign<T: Tangent>(target: &mut T, source: &T) {
    let _walk = Walk::Combine([0.0, 1.0]).enter();
    target.__zip_mut(source, &mut |own, number| *own = number);
}

/// Copies the numbers to a slice that has room for them.
#[inline]
pub(crate) fn read<T: Tangent>(tangent: &T, numbers: &mut [f64]) {
    let mut at = 0;
    each(tangent, |number| {
        numbers[at] = number;
        at += 1;
    });
}

/// The reverse of that. Adding to zero turns a negative zero into the plain one.
#[inline]
pub(crate) fn fill<T: Tangent>(tangent: &mut T, numbers: &[f64]) {
    let mut at = 0;
    tangent.__each(&mut |own| {
        *own = 0.0 + numbers[at];
        at += 1;
    });
}

#[inline]
pub(crate) fn set_all<T: Tangent>(tangent: &mut T, number: f64) {
    tangent.__each(&mut |own| *own = number);
}

/// Sets each number to zero, and keeps the shape.
pub fn set_zero<T: Tangent>(tangent: &mut T) {
    let _walk = Walk::Combine([0.0; 2]).enter();
    set_all(tangent, 0.0);
}

/// Adds `addend` to `sum`. Both must belong to values of one shape.
#[inline]
pub fn add<T: Tangent>(sum: &mut T, addend: T) {
    sum.__add(addend);
}

/// Adds `factor` times `addend` to `sum`.
///
/// # Errors
/// If their shapes differ. `sum` is then left as it was.
pub fn add_scaled<T: Tangent>(sum: &mut T, addend: &T, factor: f64) -> Result<(), Error> {
    same_shape(sum, addend).map_err(Error::TangentShape)?;
    let _walk = Walk::Combine([1.0, factor]).enter();
    sum.__zip_mut(addend, &mut |own, number| *own += factor * number);
    Ok(())
}

/// Multiplies each number by `factor`.
pub fn scale<T: Tangent>(tangent: &mut T, factor: f64) {
    let _walk = Walk::Combine([factor, 0.0]).enter();
    tangent.__each(&mut |number| *number *= factor);
}

/// The inner product.
///
/// # Errors
/// If the shapes differ.
pub fn dot<T: Tangent>(a: &T, b: &T) -> Result<f64, Error> {
    let (_walk, mut sum) = (Walk::Numbers.enter(), 0.0);
    a.__zip(b, &mut |a, b| sum += a * b).map_err(Error::TangentShape)?;
    Ok(sum)
}

/// The Euclidean norm, with no overflow or underflow on the way.
pub fn norm<T: Tangent>(tangent: &T) -> f64 {
    let (_walk, mut squares) = (Walk::Numbers.enter(), 0.0);
    each(tangent, |number| squares += number * number);
    if squares.is_finite() && squares > f64::MIN_POSITIVE / f64::EPSILON || squares.is_nan() {
        return squares.sqrt();
    }
    let mut norm = 0.0_f64;
    each(tangent, |number| norm = norm.hypot(number));
    norm
}

/// The numbers of a tangent.
pub fn to_flat<T: Tangent>(tangent: &T) -> Vec<f64> {
    let (_walk, mut numbers) = (Walk::Numbers.enter(), Vec::new());
    each(tangent, |number| numbers.push(number));
    numbers
}

fn check_length(needed: usize, given: usize) -> Result<(), Error> {
    if needed == given { Ok(()) } else { Err(Error::FlatLength { needed, given }) }
}

/// Copies the numbers of a tangent to a slice.
///
/// # Errors
/// If that has another length. It is then left as it was.
pub fn copy_to_flat<T: Tangent>(tangent: &T, numbers: &mut [f64]) -> Result<(), Error> {
    let _walk = Walk::Numbers.enter();
    check_length(count(tangent), numbers.len()).map(|()| read(tangent, numbers))
}

/// Sets the numbers of a tangent from a slice.
///
/// # Errors
/// If it has another count of numbers. It is then left as it was.
pub fn copy_from_flat<T: Tangent>(tangent: &mut T, numbers: &[f64]) -> Result<(), Error> {
    check_length(count(tangent), numbers.len())?;
    let (_walk, mut numbers) = (Walk::Numbers.enter(), numbers.iter());
    tangent.__each(&mut |number| *number = *numbers.next().expect("they were counted"));
    Ok(())
}

/// The floats of a value.
///
/// # Errors
/// If the value could not be the input of a function.
pub fn floats<T: Pointee + ?Sized>(value: &T) -> Result<Vec<f64>, Error> {
    Ok(crate::function::seeded_floats(value)?.into_iter().map(|float| float.0).collect())
}

/// Sets the floats of a value from a slice, as a solver that works on flat vectors needs.
///
/// # Errors
/// If it has another count of floats, or one cannot be changed: see [`step`].
pub fn set_floats<T: Pointee + ?Sized>(value: &mut T, floats: &[f64]) -> Result<(), Error> {
    check_length(count(&value.pointee_zero_tangent()), floats.len())?;
    let _walk = Walk::Numbers.enter();
    check_writable(value, floats.len())?;
    write_floats(value, &mut |i, float| *float = floats[i]);
    Ok(())
}

/// Adds `size` times `direction` to the floats of `value`, as a step of gradient descent does.
/// Skipped fields stay as they are, and so does a float whose direction is zero.
///
/// # Errors
/// If `direction` has another shape, or a float cannot be changed: it is behind a shared reference
/// or a `RefCell`'s guard, in an `Rc` or an `Arc` that is not its target's only pointer, or in a
/// `BinaryHeap`. The floats are then left as they were.
pub fn step<T: Pointee + ?Sized>(
    value: &mut T,
    direction: &T::Tangent,
    size: f64,
) -> Result<(), Error> {
    value.pointee_reset(&mut direction.clone()).map_err(Error::DirectionShape)?;
    let (tally, _walk) = (tally(direction), Walk::Marks { in_gradient: 0 }.enter());
    check_writable(value, tally.outside_blocks + tally.blocks)?;
    let (_walk, mut slopes) = (Walk::Step { size, done: 0 }.enter(), Vec::new());
    each(direction, |slope| slopes.push(slope));
    write_floats(value, &mut |i, float| {
        if slopes[i] != 0.0 && size != 0.0 {
            *float += size * slopes[i];
        }
    });
    Ok(())
}

/// Checks that each float of a value, whose tangent has `count` numbers, can be changed.
pub(crate) fn check_writable<T: Pointee + ?Sized>(
    value: &mut T,
    count: usize,
) -> Result<(), Error> {
    let mut seen = 0;
    let walk = value.pointee_write(&mut |_| {
        seen += 1;
        Ok(())
    });
    let (path, cause) = match walk {
        Ok(()) if seen == count => return Ok(()),
        Ok(()) => (String::new(), format!("it offers {seen} floats for {count} in its tangent")),
        Err(halt) => (halt.path, halt.cause.unwrap_or_default()),
    };
    Err(Error::CannotStep { place: place("value", &path), cause })
}

/// Changes each float, given its position, of a value that has passed [`check_writable`].
pub(crate) fn write_floats<T: Pointee + ?Sized>(
    value: &mut T,
    change: &mut dyn FnMut(usize, &mut f64),
) {
    let mut position = 0;
    let walk = value.pointee_write(&mut |float| {
        change(position, float);
        position += 1;
        Ok(())
    });
    walk.expect("the value was found to be writable");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_go_out_and_in_by_one_order() {
        let mut tangent = (vec![1.0, 2.0], Some(3.0_f32));
        add(&mut tangent, (vec![10.0, 20.0], Some(30.0)));
        assert_eq!(to_flat(&tangent), [11.0, 22.0, 33.0]);
        let error = copy_from_flat(&mut tangent, &[0.0]).unwrap_err();
        assert_eq!(error.to_string(), "the tangent has 3 numbers, but the slice has 1");
        copy_from_flat(&mut tangent, &[4.0, 5.0, 6.0]).unwrap();
        assert_eq!(tangent, (vec![4.0, 5.0], Some(6.0)));
    }
}
