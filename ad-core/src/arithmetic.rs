//! What can be done with a tangent of any type.

use crate::{Error, Tangent};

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
