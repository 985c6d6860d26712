//! The reverse halves of the rules that the compiled tier has.

use ad_core::__private::*;

type Second<A> = <<A as Arguments>::Rest as Arguments>::First;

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
        if let Some(vector) = vector
            && vector.entries() > self.0
        {
            add(drain(entry(Some(&mut *vector), self.0)), rest.split().0);
            vector.shorten(self.0);
        }
    }
    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.entries::<A::First>();
        survey.moves::<Element<A::First>, Second<A>>();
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
        survey.moves::<Element<A::First>, Second<A>>();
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
        survey.moves::<A::First, Second<A>>();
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
        survey.moves::<A::First, Second<A>>();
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
        survey.moves::<A::First, Second<A>>();
        survey.moves::<S, A::First>();
    }
}

/// The entry at this index was put into the first argument, from the last.
#[derive(Clone, Copy, Default)]
pub struct Inserted(pub(crate) usize);

type Third<A> = Second<<A as Arguments>::Rest>;

impl Pullback for Inserted {
    #[inline]
    fn pull<const PHASE: u8>(
        self,
        operands: [f64; 2],
        seed: impl Tangent,
        mut places: impl Arguments,
    ) {
        let (Some(vector), rest) = places.split() else { return };
        let len = vector.entries();
        if self.0 < len {
            vector.elements(len)[self.0..].rotate_left(1);
            Pushed(len - 1).pull::<PHASE>(
                operands,
                seed,
                (Some(vector), (rest.split().1.split().0, ())),
            );
        }
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.entries::<A::First>();
        survey.moves::<Element<A::First>, Third<A>>();
    }
}

/// The result is the entry at `index` of a vector that had `len`. The gap was filled by the last
/// entry if `SWAPPED`, and otherwise by all that followed.
#[derive(Clone, Copy, Default)]
pub struct Removed<const SWAPPED: bool> {
    pub(crate) index: usize,
    pub(crate) len: usize,
}

impl<const SWAPPED: bool> Pullback for Removed<SWAPPED> {
    #[inline]
    fn pull<const PHASE: u8>(self, _: [f64; 2], seed: impl Tangent, mut places: impl Arguments) {
        if let Some(entries) = range(places.split().0, self.index, self.len) {
            if SWAPPED {
                entries.swap(0, entries.len() - 1)
            } else {
                entries.rotate_right(1)
            }
            add(seed, entries.first_mut());
        }
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.entries::<A::First>();
        survey.moves::<S, Element<A::First>>();
    }
}

/// The result is an `Option` of what was the vector's last entry, at this index.
#[derive(Clone, Copy, Default)]
pub struct Popped(pub(crate) Option<usize>);

impl Pullback for Popped {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], seed: impl Tangent, mut places: impl Arguments) {
        add(seed, optional(places.split().0, self.0));
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.moves::<S, A::First>();
    }
}

/// A vector of length `old` got length `new`, and any new entries are copies of the last argument.
#[derive(Clone, Copy, Default)]
pub struct Resized {
    pub(crate) old: usize,
    pub(crate) new: usize,
}

impl Pullback for Resized {
    #[inline]
    fn pull<const PHASE: u8>(
        self,
        operands: [f64; 2],
        seed: impl Tangent,
        mut places: impl Arguments,
    ) {
        let (Some(vector), rest) = places.split() else { return };
        if self.old < self.new {
            let added =
                (range(Some(&mut *vector), self.old, self.new), (rest.split().1.split().0, ()));
            Filled(self.new - self.old).pull::<PHASE>(operands, seed, added);
            vector.shorten(self.old);
        }
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        <Inserted as Pullback>::survey::<S, A>(survey);
    }
}

/// This many entries were turned left by `turn`, or with no turn were reversed.
#[derive(Clone, Copy, Default)]
pub struct Rearranged {
    pub(crate) len: usize,
    pub(crate) turn: Option<usize>,
}

impl Rearranged {
    pub(crate) fn right(len: usize, count: usize) -> Self {
        Self { len, turn: Some(len.saturating_sub(count)) }
    }
}

impl Pullback for Rearranged {
    #[inline]
    fn pull<const PHASE: u8>(self, _: [f64; 2], _: impl Tangent, mut places: impl Arguments) {
        match (range(places.split().0, 0, self.len), self.turn) {
            (Some(entries), Some(turn)) => entries.rotate_right(turn),
            (Some(entries), None) => entries.reverse(),
            (None, _) => {}
        }
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.entries::<A::First>();
    }
}

/// The result is what the first argument held if that was `Some` or `Ok`, and otherwise the second.
#[derive(Clone, Copy, Default)]
pub struct Defaulted(pub(crate) bool);

impl Pullback for Defaulted {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], seed: impl Tangent, mut places: impl Arguments) {
        let (option, rest) = places.split();
        if self.0 {
            follow(option, Member::<SOME, 0, _>(AddTo(seed)));
        } else {
            add(seed, rest.split().0);
        }
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.write(Key::<A::First>::NEW, Member::<SOME, 0, _>(Describe), Key::<S>::NEW);
        survey.moves::<S, Second<A>>();
    }
}

/// The result is `Some` or `Ok` of what the first argument held, if that was one of them. If not,
/// any error in the result is the second argument.
#[derive(Clone, Copy, Default)]
pub struct Rewrapped(pub(crate) bool);

impl Pullback for Rewrapped {
    #[inline]
    fn pull<const PHASE: u8>(
        self,
        _: [f64; 2],
        mut seed: impl Tangent,
        mut places: impl Arguments,
    ) {
        let (source, rest) = places.split();
        if self.0 {
            follow(Some(&mut seed), Member::<SOME, 0, _>(MoveInto::<SOME, _>(source)));
        } else {
            follow(Some(&mut seed), Member::<ERR, 0, _>(MoveTo(rest.split().0)));
        }
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.rewrap::<SOME, S, A::First>();
    }
}

/// The result is `Some` of the second argument, or `None`.
#[derive(Clone, Copy, Default)]
pub struct Wrapped;

impl Pullback for Wrapped {
    #[inline(always)]
    fn pull<const PHASE: u8>(
        self,
        _: [f64; 2],
        mut seed: impl Tangent,
        mut places: impl Arguments,
    ) {
        let len = seed.__len();
        if let [inside] = seed.__elements(len) {
            add(take_tangent(inside), places.split().1.split().0);
        }
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.moves::<S::Element, Second<A>>();
    }
}
