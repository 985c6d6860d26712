//! Values as lists of floats.

use std::fmt::Debug;

use crate::compiled::Stack;
use crate::general::Float;
use crate::rules::{Key, OwnedNumber};
use crate::{Real, Tangent};

/// `f32` or `f64`, as the entry of an array.
pub trait Floating: Dense + Real + OwnedNumber + Tangent + Debug + Default + 'static {
    /// Rounds a float.
    fn narrow(float: f64) -> Self;
    /// The floats, if they are `f64`.
    fn as_doubles(floats: &[Self]) -> Option<&[f64]>;
}

/// What takes the floats of a value.
pub trait Sink {
    /// Takes one.
    fn one(&mut self, float: f64);
    /// Takes several.
    fn run<T: Floating>(&mut self, floats: &[T]);
}

impl Sink for Stack {
    #[inline(always)]
    fn one(&mut self, float: f64) {
        self.push(Key::NEW, float);
    }
    #[inline(always)]
    fn run<T: Floating>(&mut self, floats: &[T]) {
        self.push_floats(floats);
    }
}

impl Sink for Floats<f64> {
    #[inline]
    fn one(&mut self, float: f64) {
        self.push(float);
    }
    #[inline]
    fn run<T: Floating>(&mut self, floats: &[T]) {
        self.extend(floats.iter().map(|float| float.widen()));
    }
}

/// A list for which a small fixed matrix needs no allocation.
pub type Floats<T> = smallvec::SmallVec<[T; 9]>;

/// An operand or a result of an [`Operation`](super::Operation).
pub trait Dense {
    /// The count of its floats that have a derivative.
    fn count(&self) -> usize;
    /// Gives those, and then any constants that an operation needs.
    fn list(&self, sink: &mut impl Sink);
    /// All that it lists, if that lies side by side as `f64`.
    #[inline(always)]
    fn as_floats(&self) -> Option<&[f64]> {
        None
    }
    /// The same if it is a shared reference, whose target a caller may say is stable.
    #[inline(always)]
    fn borrowed_floats(&self) -> Option<&[f64]> {
        None
    }
}

impl<T: Dense + ?Sized> Dense for &T {
    #[inline(always)]
    fn count(&self) -> usize {
        T::count(self)
    }
    #[inline(always)]
    fn list(&self, sink: &mut impl Sink) {
        T::list(self, sink);
    }
    #[inline(always)]
    fn borrowed_floats(&self) -> Option<&[f64]> {
        T::as_floats(self)
    }
}

/// One that an in-place operation can change, and whose shadow is a `D`.
pub trait Refill<M, D: ?Sized>: Dense {
    /// Visits the shadow of each float.
    fn refill(shadow: &mut D, visit: impl FnMut(&mut Float<M>));
}

impl<M, D: ?Sized, T: Refill<M, D> + ?Sized> Refill<M, &mut D> for &mut T {
    fn refill(shadow: &mut &mut D, visit: impl FnMut(&mut Float<M>)) {
        T::refill(shadow, visit);
    }
}

macro_rules! entries {
    ($($float:ty: |$floats:pat_param| $doubles:expr;)*) => {$(
        impl Floating for $float {
            #[inline(always)]
            fn narrow(float: f64) -> Self {
                float as Self
            }
            #[inline(always)]
            fn as_doubles($floats: &[Self]) -> Option<&[f64]> {
                $doubles
            }
        }

        dense!([] $float, |_| 1, |float, sink| sink.one(f64::from(*float)));
    )*};
}

/// Implements [`Dense`].
macro_rules! dense {
    (
        [$($generics:tt)*] $type:ty $(where [$($bounds:tt)*])?,
        |$counted:pat_param| $count:expr, |$listed:pat_param, $sink:pat_param| $list:expr
        $(, |$whole:pat_param| $slice:expr)?
    ) => {
        impl<$($generics)*> $crate::dense::Dense for $type $(where $($bounds)*)? {
            #[inline(always)]
            fn count(&self) -> usize {
                let $counted = self;
                $count
            }
            #[inline(always)]
            fn list(&self, $sink: &mut impl $crate::dense::Sink) {
                let $listed = self;
                $list
            }
            $(#[inline(always)]
            fn as_floats(&self) -> Option<&[f64]> {
                let $whole = self;
                $crate::dense::Floating::as_doubles($slice?)
            })?
        }
    };
}
#[allow(unused_imports, reason = "only the libraries need it")]
pub(crate) use dense;

entries! {
    f32: |_| None;
    f64: |floats| Some(floats);
}
dense!([](), |_| 0, |_, _| {});
dense!([] i32, |_| 1, |integer, sink| sink.one(f64::from(*integer)));
dense!([] u32, |_| 1, |integer, sink| sink.one(f64::from(*integer)));
dense!([T: Floating] (T, T), |_| 2, |pair, sink| sink.run(&[pair.0, pair.1]));
dense!([T: Floating] [T], |own| own.len(), |own, sink| sink.run(own));
dense!([T: Floating] Vec<T>, |own| own.len(), |own, sink| sink.run(own));
dense!([T: Floating, const N: usize] [T; N], |_| N, |own, sink| sink.run(own));
dense!([T: Dense + ?Sized] &mut T, |own| T::count(own), |own, sink| T::list(own, sink));
dense! {
    [T: Dense] Option<T>,
    |own| own.as_ref().map_or(0, T::count),
    |own, sink| own.iter().for_each(|inner| inner.list(sink))
}
dense! {
    [T: Dense, E] Result<T, E>,
    |own| own.as_ref().map_or(0, T::count),
    |own, sink| own.iter().for_each(|inner| inner.list(sink))
}

/// The floats of a value.
pub fn floats_of(value: &(impl Dense + ?Sized)) -> Floats<f64> {
    let mut floats = Floats::with_capacity(value.count());
    value.list(&mut floats);
    floats
}
