//! Methods of the floats whose slope the reverse half can find for itself, so that the forward half
//! stores none. The macro picks them by name; any other rule of such a name keeps its record.

use super::{Arguments, Kind, Lite, Partials, Pullback, Survey, convert};
use crate::Tangent;
use crate::rules::{Key, Slopes};

/// What a method whose slopes are `S` saves.
pub struct Sloped<S, const N: usize>(Partials<N>, Key<S>);

/// What is left of it. The caller supplies the operands or, if `OF_RESULT`, the result.
pub struct Lean<S, const N: usize, const OF_RESULT: bool>(Key<S>);

super::phantom_record!([S, const N: usize] Sloped<S, N> = Self(Partials::default(), Key::NEW));
super::phantom_record!([S, const N: usize, const R: bool] Lean<S, N, R> = Self(Key::NEW));

impl<S, const N: usize> Sloped<S, N> {
    #[inline(always)]
    pub(crate) fn new(slopes: [f64; N]) -> Self {
        Self(Partials(slopes), Key::NEW)
    }
}

impl<S, const N: usize> Pullback for Sloped<S, N> {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, known: [f64; 2], seed: impl Tangent, places: impl Arguments) {
        self.0.pull::<PHASE>(known, seed, places);
    }

    fn survey<Seed: Tangent, A: Arguments>(survey: &mut Survey) {
        Partials::<N>::survey::<Seed, A>(survey);
    }
}

impl<S: Slopes<N>, const N: usize, const OF_RESULT: bool> Pullback for Lean<S, N, OF_RESULT> {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, known: [f64; 2], seed: impl Tangent, places: impl Arguments) {
        // A slope that used what is not known would show.
        let (inputs, output) = match OF_RESULT {
            true => ([f64::NAN; N], known[0]),
            false => (std::array::from_fn(|i| known[i]), f64::NAN),
        };
        Partials([S::slope(0, inputs, output)]).pull::<PHASE>(known, seed, places);
    }

    fn survey<Seed: Tangent, A: Arguments>(survey: &mut Survey) {
        Partials::<N>::survey::<Seed, A>(survey);
    }
}

/// What a rule saved, for the traits below, with the kind of the receiver where that matters.
pub struct Kept<S, Receiver>(pub S, pub Receiver);

/// What the caller can supply. Of a float behind a `Box` or a `Deref` it keeps nothing.
pub trait Supplied {}
impl Supplied for f32 {}
impl Supplied for f64 {}

/// Drops the slopes from what a float's method saved.
pub trait MakeLean {
    /// What is left.
    type Lean<const OF_RESULT: bool>;
    /// Does so.
    fn __lean<const OF_RESULT: bool>(&self) -> Self::Lean<OF_RESULT>;
}

impl<S, K: Kind<Lite: Supplied>, const N: usize> MakeLean for Kept<Sloped<S, N>, Key<K>> {
    type Lean<const OF_RESULT: bool> = Lean<S, N, OF_RESULT>;
    #[inline(always)]
    fn __lean<const OF_RESULT: bool>(&self) -> Lean<S, N, OF_RESULT> {
        Lean::default()
    }
}

impl<S: Copy, K> MakeLean for &Kept<S, K> {
    type Lean<const OF_RESULT: bool> = S;
    #[inline(always)]
    fn __lean<const OF_RESULT: bool>(&self) -> S {
        self.0
    }
}

/// Finds what must be stored of the result of `powi`: nothing if the method is the float's.
pub trait KeepPower {
    /// That.
    type Leftover<Y: Lite>;
    /// Does so.
    fn __power<Y: Lite>(&self, result: Y) -> Self::Leftover<Y>;
}

impl<S> KeepPower for Kept<Lean<S, 2, false>, ()> {
    type Leftover<Y: Lite> = ();
    #[inline(always)]
    fn __power<Y: Lite>(&self, _: Y) {}
}

impl<S> KeepPower for &Kept<S, ()> {
    type Leftover<Y: Lite> = Y;
    #[inline(always)]
    fn __power<Y: Lite>(&self, result: Y) -> Y {
        result
    }
}

/// The result of `powi`, from its base and what [`KeepPower`] kept.
#[inline(always)]
pub fn power<Y: Kind, L: Lite>(_: Key<Y>, base: impl Lite, exponent: u8, leftover: L) -> Y::Lite {
    if L::NUMBER {
        return convert(leftover);
    }
    // Each product is rounded as the forward half's was.
    let times = |power: Y::Lite, _| Y::Lite::from_float(power.to_float() * base.to_float());
    (1..exponent).fold(convert(base), times)
}
