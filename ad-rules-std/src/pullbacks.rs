//! The reverse halves of the rules that the compiled tier has.

use ad_core::__private::*;

type Second<A> = <<A as Arguments>::Rest as Arguments>::First;

/// Checks that cotangents can move between an `A` and a `B`, unless one is a constant's place.
fn moves<A: Cotangent + ?Sized, B: Cotangent + ?Sized>(survey: &mut Survey) {
    if size_of::<A::Owned>() > 0 && size_of::<B::Owned>() > 0 {
        survey.flow(Key::<A>::NEW, Key::<B>::NEW);
    }
}

/// The result is a copy of the first argument.
#[derive(Clone, Copy, Default)]
pub struct Copied;

impl Pullback for Copied {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], seed: impl Tangent, mut places: impl Arguments) {
        add(seed, places.split().0);
    }
    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        moves::<S, A::First>(survey);
    }
}

/// `sin_cos`.
#[derive(Clone, Copy, Default)]
pub struct SinCos {
    pub(crate) sin: f64,
    pub(crate) cos: f64,
}

impl Pullback for SinCos {
    #[inline(always)]
    fn pull<const PHASE: u8>(
        self,
        _: [f64; 2],
        mut seed: impl Tangent,
        mut places: impl Arguments,
    ) {
        let (mut slopes, mut sum) = ([self.cos, -self.sin].into_iter(), -0.0);
        seed.__each(&mut |part| sum += product_or_zero(*part, slopes.next().unwrap_or(0.0)));
        add_number(sum, places.split().0);
    }
    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.number::<A::First>();
    }
}

/// The second argument became the entry at this index, the last of the first.
#[derive(Clone, Copy, Default)]
pub struct Pushed(pub(crate) usize);

impl Pullback for Pushed {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], _: impl Tangent, mut places: impl Arguments) {
        let (vector, rest) = places.split();
        if let Some(vector) = vector.filter(|vector| vector.entries() > self.0) {
            add(drain(entry(Some(&mut *vector), self.0)), rest.split().0);
            vector.shorten(self.0);
        }
    }
    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.entries::<A::First>();
        moves::<Element<A::First>, Second<A>>(survey);
    }
}

/// A vector lost its last entries. Their cotangents are zero, and a vector grows on demand.
pub type Shortened = Nothing;

/// Each of this many entries became a copy of the second argument.
#[derive(Clone, Copy, Default)]
pub struct Filled(pub(crate) usize);

impl Pullback for Filled {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], _: impl Tangent, mut places: impl Arguments) {
        let (entries, rest) = places.split();
        let mut value = rest.split().0;
        for entry in range(entries, 0, self.0).into_iter().flatten() {
            add(take_tangent(entry), value.as_deref_mut());
        }
    }
    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.entries::<A::First>();
        moves::<Element<A::First>, Second<A>>(survey);
    }
}

/// The entries `start..end` became copies of those of the second argument. If `appended`, they
/// were not there before.
#[derive(Clone, Copy, Default)]
pub struct CopiedInto<const APPENDED: bool> {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl<const APPENDED: bool> Pullback for CopiedInto<APPENDED> {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], _: impl Tangent, mut places: impl Arguments) {
        let (Some(whole), rest) = places.split() else {
            return;
        };
        let targets = range(Some(&mut *whole), self.start, self.end).unwrap_or_default();
        match range(rest.split().0, 0, targets.len()) {
            Some(sources) => {
                let pairs = targets.iter_mut().zip(sources);
                pairs.for_each(|(target, source)| add(take_tangent(target), Some(source)));
            }
            None => targets.fill_with(Tangent::__zero),
        }
        if APPENDED {
            whole.shorten(self.start);
        }
    }
    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.entries::<A::First>();
        moves::<A::First, Second<A>>(survey);
    }
}

/// The entries at these two indices changed places.
#[derive(Clone, Copy, Default)]
pub struct SwappedEntries(pub(crate) usize, pub(crate) usize);

impl Pullback for SwappedEntries {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], _: impl Tangent, mut places: impl Arguments) {
        if let Some(entries) = range(places.split().0, 0, self.0.max(self.1) + 1) {
            entries.swap(self.0, self.1);
        }
    }
    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.entries::<A::First>();
    }
}

/// The two arguments changed places.
#[derive(Clone, Copy, Default)]
pub struct Swapped;

impl Pullback for Swapped {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], _: impl Tangent, mut places: impl Arguments) {
        let (mut first, rest) = places.split();
        let mut second = rest.split().0;
        let (a, b) = (drain(first.as_deref_mut()), drain(second.as_deref_mut()));
        add(a, second);
        add(b, first);
    }
    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        moves::<A::First, Second<A>>(survey);
    }
}

/// The result is the old value of the first argument, which became the second, if there is one.
#[derive(Clone, Copy, Default)]
pub struct Replaced;

impl Pullback for Replaced {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], seed: impl Tangent, mut places: impl Arguments) {
        let (mut place, rest) = places.split();
        add(drain(place.as_deref_mut()), rest.split().0);
        add(seed, place);
    }
    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        moves::<A::First, Second<A>>(survey);
        moves::<S, A::First>(survey);
    }
}
