//! A value as a list of floats.

use std::fmt;

use super::{Failure, FailureKind};
use crate::arithmetic::{copy_from_flat, to_flat, write_floats};
use crate::function::seeded_floats;
use crate::types::Halt;
use crate::{Error, Pointee, Tangent};

pub(super) fn floats_of<T: Pointee + ?Sized>(value: &T) -> Result<Vec<f64>, Error> {
    Ok(seeded_floats(value)?.into_iter().map(|(float, _)| float).collect())
}

/// Sets the floats of a value that is writable.
pub(super) fn set_floats<T: Pointee + ?Sized>(value: &mut T, floats: &[f64]) {
    write_floats(value, &mut |i, float| *float = floats[i]);
}

/// The tangent of `value` that has these numbers.
pub(super) fn tangent_of<T: Pointee + ?Sized>(
    value: &T,
    numbers: &[f64],
) -> Result<T::Tangent, Error> {
    let mut tangent = value.pointee_zero_tangent();
    copy_from_flat(&mut tangent, numbers).map(|()| tangent)
}

/// Where a walk ends that is to go no further than the float at `position`.
pub(super) fn walk_to<T: Pointee + ?Sized>(value: &mut T, position: usize) -> Option<Halt> {
    let mut positions = 0..;
    let mut visit = |_: &mut f64| {
        if positions.next() == Some(position) { Err(Halt::default()) } else { Ok(()) }
    };
    value.pointee_write(&mut visit).err()
}

/// Whether two floats are one number, or both NaN.
pub(super) fn is_same(a: f64, b: f64) -> bool {
    a == b || a.is_nan() && b.is_nan()
}

/// The largest magnitude among the numbers that are finite.
pub(super) fn largest(numbers: impl IntoIterator<Item = f64>) -> f64 {
    numbers.into_iter().filter(|number| number.is_finite()).map(f64::abs).fold(0.0, f64::max)
}

/// Whether any of its numbers is an `f32`.
pub(super) fn has_f32(mut tangent: impl Tangent) -> bool {
    const NOT_AN_F32: f64 = 0.1;
    tangent.__each(&mut |number| *number = NOT_AN_F32);
    to_flat(&tangent).iter().any(|&number| number != NOT_AN_F32)
}

/// What can be expected of a computation.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    /// The relative spacing of the coarsest floats.
    pub(super) epsilon: f64,
    /// The relative error that a derivative may have.
    pub(super) tolerance: f64,
    /// The range of the steps of finite differences, as shares of the float that is moved.
    pub(super) longest_step: f64,
    pub(super) shortest_step: f64,
}

impl Precision {
    const DOUBLE: Self = Self {
        epsilon: f64::EPSILON,
        tolerance: 1e-8,
        longest_step: 1.0 / 64.0,
        shortest_step: 1e-11,
    };
    const SINGLE: Self = Self {
        epsilon: f32::EPSILON as f64,
        tolerance: 1e-4,
        longest_step: 1.0 / 8.0,
        shortest_step: 3e-5,
    };

    pub(super) fn new(has_f32: bool, tolerance: Option<f64>) -> Result<Self, Failure> {
        let usual = if has_f32 { Self::SINGLE } else { Self::DOUBLE };
        let tolerance = tolerance.unwrap_or(usual.tolerance);
        if tolerance > 0.0 && tolerance < 1.0 {
            return Ok(Self { tolerance, ..usual });
        }
        let headline = format!("the tolerance must lie between 0 and 1, but is {tolerance}");
        Err(Failure::new(FailureKind::Untestable, headline))
    }

    /// What rounding may add to a short computation on numbers of this size.
    pub(super) fn rounding(&self, size: f64) -> f64 {
        8.0 * self.epsilon * size
    }
}

/// A derivative, without the last digits, which are noise.
pub(super) struct Shown(pub(super) f64);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", format!("{:.11e}", self.0).parse().unwrap_or(self.0))
    }
}
