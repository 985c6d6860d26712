//! Uses `Debug` and `PartialEq` where a type has them. Method lookup tries `Peek` before `&Peek`.

use std::fmt::Debug;

/// A value of any type.
pub struct Peek<'a, T>(pub &'a T);

/// Prints it.
pub trait PeekDebug {
    /// The text on one line, and on several.
    fn __text(&self) -> Option<[String; 2]> {
        None
    }
}

impl<T: Debug> PeekDebug for Peek<'_, T> {
    fn __text(&self) -> Option<[String; 2]> {
        Some([format!("{:?}", self.0), format!("{:#?}", self.0)])
    }
}

impl<T> PeekDebug for &Peek<'_, T> {}

/// Compares it.
pub trait PeekEqual<T> {
    /// Whether they are equal, if that can be told.
    fn __equal(&self, _other: &T) -> Option<bool> {
        None
    }
}

impl<T: PartialEq> PeekEqual<T> for Peek<'_, T> {
    #[allow(clippy::eq_op, reason = "a value that holds a NaN equals nothing")]
    fn __equal(&self, other: &T) -> Option<bool> {
        (self.0 == self.0).then(|| self.0 == other)
    }
}

impl<T> PeekEqual<T> for &Peek<'_, T> {}
