//! Makes a type with no tangent give one error, however often generated code names it.

use std::marker::PhantomData;

use crate::Pointee;

/// Passes a type on as `Checked::Type`, once the constant has been evaluated. If that constant is
/// [`has_tangent`] and does not compile, the type becomes an error, about which rustc says no more.
pub struct Gate<const OPEN: bool>;

/// See [`Gate`].
pub trait Checked<T: ?Sized> {
    /// `T`.
    type Type: ?Sized;
}

impl<T: ?Sized> Checked<T> for Gate<true> {
    type Type = T;
}

/// See [`Gate`].
pub const fn has_tangent<T: Pointee + ?Sized>() -> bool {
    true
}

/// Where rustc would still complain of an error type, `()` stands in.
impl<T: ?Sized> Checked<T> for Gate<false> {
    type Type = ();
}

/// `Offers::<T>::TANGENT` says whether `T` has one, with no error if it does not.
pub struct Offers<T: ?Sized>(PhantomData<T>);

impl<T: Pointee + ?Sized> Offers<T> {
    /// It has.
    pub const TANGENT: bool = true;
}

/// The constant that is found if the inherent one is not.
pub trait Otherwise {
    /// It has not.
    const TANGENT: bool = false;
}

impl<T: ?Sized> Otherwise for Offers<T> {}
