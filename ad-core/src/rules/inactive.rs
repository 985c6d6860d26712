//! What an `#[inactive]` function does to a `&mut` argument: a float that it changes becomes a
//! constant, and one that it leaves alone keeps its derivative. A skipped parameter does the same.

use crate::evaluation::fail;
use crate::general::{Carrier, Inert, Mode, Tracked, Unique, Void};
use crate::{Differentiable, Pointee};

/// A value's shape and floats, before the call.
pub struct Snapshot<M> {
    shape: Vec<usize>,
    floats: Vec<(f64, M)>,
}

impl<M: Mode> Snapshot<M> {
    pub(crate) const EMPTY: Self = Self { shape: Vec::new(), floats: Vec::new() };

    fn of<T: Pointee + ?Sized>(value: &T, shadow: &T::Shadow<M>) -> Self {
        let mut snapshot = Self::EMPTY;
        snapshot.add(value, shadow);
        snapshot
    }

    pub(crate) fn add<T: Pointee + ?Sized>(&mut self, value: &T, shadow: &T::Shadow<M>) {
        value.pointee_shape(&mut self.shape);
        value.pointee_read::<M>(shadow, &mut |float, d| self.floats.push((float, d)));
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.floats.iter().all(|float| float.1.is_zero())
    }

    /// The shadow of each float of a `T`, as it is `now`.
    pub(crate) fn carried<T: ?Sized>(self, now: Self) -> impl FnMut() -> M {
        if now.shape != self.shape {
            fail(format!(
                "an `#[inactive]` function changed the shape of a `{}` that holds active values, \
                 or a function that skips it did; mark the function `#[differentiable]` and do \
                 not skip that parameter, or mark the field that it changes `#[ad(skip)]`",
                std::any::type_name::<T>()
            ));
        }
        let kept = |((old, d), (new, _)): ((f64, M), (f64, M))| {
            if old.to_bits() == new.to_bits() { d } else { M::ZERO }
        };
        let mut shadows = self.floats.into_iter().zip(now.floats).map(kept);
        move || shadows.next().unwrap_or(M::ZERO)
    }

    /// The shadow of the value after the call.
    fn carry_over<T: Pointee + ?Sized>(self, value: &T) -> Box<T::Shadow<M>> {
        let zero = value.pointee_shadow::<M>(&mut || M::ZERO);
        if self.is_constant() {
            return zero;
        }
        value.pointee_shadow::<M>(&mut self.carried::<T>(Self::of(value, &zero)))
    }
}

/// The shadow of a `&mut T` that an inactive function is given.
pub trait Watch<M: Mode, T: ?Sized> {
    /// Before the call.
    fn before(&mut self, _value: &T) -> Snapshot<M> {
        Snapshot::EMPTY
    }
    /// After it.
    fn after(&mut self, _value: &T, _before: Snapshot<M>) {}
}

impl<M: Mode, T: ?Sized> Watch<M, T> for Void {}
impl<M: Mode, T: ?Sized, U: ?Sized> Watch<M, T> for Inert<U> {}
impl<M: Mode, T: ?Sized, U: ?Sized> Watch<M, T> for &mut Inert<U> {}

impl<M: Mode, T: Differentiable<Shadow<M> = D>, D: Tracked> Watch<M, T> for &mut D {
    fn before(&mut self, value: &T) -> Snapshot<M> {
        Snapshot::of::<T>(value, &**self)
    }
    fn after(&mut self, value: &T, before: Snapshot<M>) {
        **self = *before.carry_over::<T>(value);
    }
}

impl<M: Mode, T: Differentiable, D: Tracked + AsMut<[T::Shadow<M>]> + ?Sized> Watch<M, [T]>
    for &mut D
{
    fn before(&mut self, values: &[T]) -> Snapshot<M> {
        Snapshot::of(values, D::as_mut(self))
    }
    fn after(&mut self, values: &[T], before: Snapshot<M>) {
        D::as_mut(self).swap_with_slice(&mut before.carry_over(values));
    }
}

/// The same for an `Option<&mut T>`.
pub trait WatchSome<M: Mode, T: ?Sized> {
    /// Before the call.
    fn before(&mut self, _value: Option<&T>) -> Snapshot<M> {
        Snapshot::EMPTY
    }
    /// After it.
    fn after(&mut self, _value: Option<&T>, _before: Snapshot<M>) {}
}

impl<M: Mode, T: ?Sized> WatchSome<M, T> for Void {}
impl<M: Mode, T: ?Sized, U: ?Sized> WatchSome<M, T> for Inert<U> {}

impl<M: Mode, T: ?Sized, W: Watch<M, T>> WatchSome<M, T> for Option<W> {
    fn before(&mut self, value: Option<&T>) -> Snapshot<M> {
        self.as_mut().zip(value).map_or(Snapshot::EMPTY, |(shadow, value)| shadow.before(value))
    }
    fn after(&mut self, value: Option<&T>, before: Snapshot<M>) {
        if let Some((shadow, value)) = self.as_mut().zip(value) {
            shadow.after(value, before);
        }
    }
}

/// Runs a body, so that more can be done when it returns.
#[inline(always)]
pub fn apply_to<A, R>(arguments: A, body: impl FnOnce(A) -> R) -> R {
    body(arguments)
}

/// Fails if a skipped argument of `function` holds a `&mut` whose changes its shadow would miss.
#[inline(always)]
pub fn not_lent<D: Carrier>(_shadow: &D, function: &str) {
    if typeid::of::<D::Class>() == typeid::of::<Unique>() {
        lent(function);
    }
}

/// Whether a type has a lifetime, as far as its name shows.
pub fn may_borrow<T: ?Sized>() -> bool {
    std::any::type_name::<T>().contains(['&', '\''])
}

#[cold]
fn lent(function: &str) -> ! {
    fail(format!(
        "`{function}` treats an argument as constant, but that holds a `&mut` to values that may \
         be active; make the parameter a `&mut T` that the result does not borrow, or let it have \
         a derivative"
    ))
}
