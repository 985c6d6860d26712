//! Calls that have no rule. They are allowed exactly where types show that no derivative is lost.

use super::{Dead, Key};
use crate::compiled::Nothing;
use crate::general::{Carrier, Class, Constant, Shaped, Shared, Unique, Void};
use crate::types::{Spelling, for_each_tuple};

/// The outcome of a lookup that found no rule.
#[derive(Clone, Copy)]
pub struct NoRule;

/// The active arguments of a call, whose class is `C`.
pub struct Given<C>(Key<C>);

/// Which plain call is made: with the receiver as written, or with a shared borrow of it.
pub trait Access: Sized {
    /// `Ok` for the first, `Err` for the second.
    type Arms;
    /// The arm.
    const ARM: Self::Arms;
}

impl Access for Constant {
    type Arms = Result<Given<Constant>, Dead>;
    const ARM: Self::Arms = Ok(Given(Key::NEW));
}

impl Access for Shaped {
    type Arms = Result<Dead, Given<Shaped>>;
    const ARM: Self::Arms = Err(Given(Key::NEW));
}

impl Access for Shared {
    type Arms = Result<Dead, Given<Shared>>;
    const ARM: Self::Arms = Err(Given(Key::NEW));
}

// This is refused by `Allows`. The receiver stays as written, so that there is no second error.
impl Access for Unique {
    type Arms = Result<Given<Unique>, Dead>;
    const ARM: Self::Arms = Ok(Given(Key::NEW));
}

impl<D: Carrier + ?Sized> Carrier for Key<D> {
    type Class = <D::Class as Class>::Receiver;
}

/// Stands for a shadow of type `D`, with its class. A [`Key`] stands for a shared borrow of one.
pub struct Exact<D: ?Sized>(Key<D>);

impl<D: ?Sized> Exact<D> {
    pub(crate) const NEW: Self = Self(Key::NEW);
}

impl<D: Carrier + ?Sized> Carrier for Exact<D> {
    type Class = D::Class;
}

/// Makes an [`Exact`].
#[inline(always)]
pub fn exact<D: ?Sized>(_shadow: &D) -> Exact<D> {
    Exact(Key::NEW)
}

impl NoRule {
    /// Classifies the shadows of the active arguments.
    #[inline(always)]
    pub fn given<D: Carrier>(self, _shadows: D) -> Given<D::Class> {
        Given(Key::NEW)
    }
    /// The same, where the class decides how the receiver is passed.
    #[inline(always)]
    pub fn inspect<A, B, D>(self, _shadows: D) -> Result<A, B>
    where
        D: Carrier<Class: Access<Arms = Result<A, B>>>,
    {
        <D::Class as Access>::ARM
    }
    /// Lets a query read through a `&mut` parameter.
    #[inline(always)]
    pub fn share<T: ?Sized>(self, value: &T) -> &T {
        value
    }
    /// The plain call's result, which is a constant.
    #[inline(always)]
    pub fn finish<V>(self, _allowed: Key<V>, value: V) -> (V, Void) {
        (value, Void)
    }
    /// Stands beside a call that is refused, so that there is no second error.
    pub fn mirror<V, R>(self, _value: V) -> R {
        super::never()
    }
    /// The plain call's result, in the compiled tier.
    #[inline(always)]
    pub fn plain<V>(self, value: V) -> (V, Nothing) {
        (value, Nothing)
    }
}

/// Arguments with which a function that has no rule may return a `V`.
pub trait Allows<V> {}

impl<V> Allows<V> for Dead {}
impl<V> Allows<V> for Given<Constant> {}
impl<V> Allows<V> for Given<Shaped> {}
#[diagnostic::do_not_recommend]
impl<V: FloatFree> Allows<V> for Given<Shared> {}

/// A type that holds no floats, and says something: so not `()`.
#[diagnostic::on_unimplemented(
    message = "this was taken to carry no derivative, but its type is `{Self}`",
    note = "give the operation a method of another name in a `#[differentiable]` impl block"
)]
pub trait FloatFree {
    /// Spells the value out, as a part of a map's key.
    fn __spell(&self, spelling: &mut Spelling) {
        spelling.gap();
    }
}

macro_rules! holders {
    ($([$($generics:tt)*] $type:ty, |$value:ident, $spelling:ident| $spell:expr;)*) => {$(
        impl<$($generics)*> FloatFree for $type {
            fn __spell(&self, $spelling: &mut Spelling) {
                let $value = self;
                $spell
            }
        }
    )*};
}
holders! {
    [T: FloatFree + ?Sized] &T, |target, spelling| spelling.borrowed::<T>(target);
    [T: FloatFree + ?Sized] Box<T>, |target, spelling| T::__spell(target, spelling);
    [T: FloatFree + ?Sized] std::rc::Rc<T>, |target, spelling| T::__spell(target, spelling);
    [T: FloatFree + ?Sized] std::sync::Arc<T>, |target, spelling| T::__spell(target, spelling);
    [T: FloatFree] [T], |entries, spelling| spelling.entries(entries);
    [T: FloatFree] Vec<T>, |entries, spelling| spelling.entries(entries);
    [T: FloatFree, const N: usize] [T; N], |entries, spelling| spelling.entries(entries);
    [T: FloatFree] Option<T>, |entries, spelling| spelling.entries(entries);
}
impl<T: FloatFree, E: FloatFree> FloatFree for Result<T, E> {}
impl<E: FloatFree> FloatFree for Result<(), E> {}

macro_rules! tuple {
    () => {};
    ($($index:tt $T:ident $_D:ident)*) => {
        impl<$($T: FloatFree),*> FloatFree for ($($T,)*) {
            fn __spell(&self, spelling: &mut Spelling) {
                $(self.$index.__spell(spelling);)*
            }
        }
    };
}
for_each_tuple!(tuple);

/// Has rustc check that an operation on active values gave no floats.
#[inline(always)]
pub fn float_free<T: FloatFree>(value: T) -> T {
    value
}

/// Borrows a receiver, so that rustc refuses a method that would change it.
#[inline(always)]
pub fn read_only<T: ?Sized>(value: &T) -> &T {
    value
}

/// Runs code that must not change what it captures.
#[inline(always)]
pub fn observe<R>(code: impl Fn() -> R) -> R {
    code()
}
