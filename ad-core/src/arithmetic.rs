//! What can be done with a tangent of any type.

use crate::error::place;
use crate::{Error, Pointee, Tangent};

/// Adds `addend` to `sum`. Both must belong to values of one shape.
#[inline]
pub fn add<T: Tangent>(sum: &mut T, addend: T) {
    sum.__add(addend);
}

/// The numbers of a tangent: fields in the order of their declaration, and entries in theirs.
pub fn to_flat<T: Tangent>(tangent: &T) -> Vec<f64> {
    let mut numbers = Vec::new();
    tangent.clone().__each(&mut |number| numbers.push(*number));
    numbers
}

/// The floats of a value, in the order in which [`to_flat`] lists the numbers of its tangent.
///
/// # Errors
/// If the value could not be the input of a function.
pub fn floats<T: Pointee + ?Sized>(value: &T) -> Result<Vec<f64>, Error> {
    Ok(crate::function::seeded_floats(value)?.into_iter().map(|float| float.0).collect())
}

/// Sets the numbers of a tangent, in the order of [`to_flat`].
///
/// # Errors
/// If it has another count of numbers. It is then left as it was.
pub fn copy_from_flat<T: Tangent>(tangent: &mut T, numbers: &[f64]) -> Result<(), Error> {
    let mut needed = 0;
    tangent.__each(&mut |_| needed += 1);
    if needed != numbers.len() {
        return Err(Error::FlatLength { needed, given: numbers.len() });
    }
    let mut numbers = numbers.iter();
    tangent.__each(&mut |number| *number = *numbers.next().expect("they were counted"));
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
    let slopes = to_flat(direction);
    check_writable(value, slopes.len())?;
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
