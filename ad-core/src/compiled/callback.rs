//! The reverse half of a closure. It belongs to the function that made the closure, and a callee
//! reaches it through the place of the closure's parameter, with the types erased.

#![allow(unsafe_code)]

use std::any::TypeId;
use std::marker::PhantomData;
use std::ptr::NonNull;

use super::{Cotangent, Kind, Miss, Route, Stack, is_sequence};
use crate::evaluation::fail;
use crate::rules::Key;
use crate::tangent::{Layout, take};
use crate::types::Search;
use crate::{NoTangent, Tangent, erased};

/// A place of any type.
pub struct Loan<'a> {
    whole: Option<(TypeId, NonNull<()>)>,
    entries: Option<(TypeId, NonNull<[()]>)>,
    /// Whether the place holds numbers.
    matters: bool,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Loan<'a> {
    /// Lends a place that will be used as the place of a parameter or a result.
    #[inline(always)]
    pub fn new<P: Cotangent + ?Sized>(place: Option<&'a mut P>) -> Self {
        let mut loan = Self { whole: None, entries: None, matters: false, borrow: PhantomData };
        let Some(place) = place else { return loan };
        loan.matters = P::Owned::NUMBERS;
        let len = place.entries();
        if let Some(whole) = place.whole::<P::Owned>() {
            let whole = NonNull::from(whole);
            loan.whole = Some((typeid::of::<P::Owned>(), whole.cast()));
            // An array may have been coerced to a slice.
            if is_sequence::<P::Owned>() {
                // SAFETY: nothing else borrows the place. Only one of the two pointers is used,
                // and making this one writes nothing, so the first stays valid.
                let entries = unsafe { &mut *whole.as_ptr() }.__elements(len);
                loan.entries = Some(Self::erase(entries));
            }
        } else {
            loan.entries = Some(Self::erase(place.elements(len)));
        }
        loan
    }

    #[inline(always)]
    fn erase<T>(entries: &mut [T]) -> (TypeId, NonNull<[()]>) {
        let len = entries.len();
        (typeid::of::<T>(), NonNull::slice_from_raw_parts(NonNull::from(entries).cast(), len))
    }

    /// The place, for a value of the kind `K`. A constant `&mut` gets `scratch`, since it may be
    /// written and read back.
    #[inline(always)]
    pub fn open<'b, K: Kind>(
        &'b mut self,
        _: Key<K>,
        scratch: &'b mut Option<K::Tangent>,
    ) -> Option<Loaned<'b, K::Tangent>> {
        type Entry<K> = <<K as Kind>::Tangent as Tangent>::Element;
        match (self.whole, self.entries) {
            (Some((ty, whole)), _) if ty == typeid::of::<K::Tangent>() => {
                // SAFETY: `new` borrowed a place of this type, and a tangent holds no borrow.
                Some(Loaned::Whole(unsafe { whole.cast().as_mut() }))
            }
            (_, Some((ty, entries)))
                if is_sequence::<K::Tangent>() && ty == typeid::of::<Entry<K>>() =>
            {
                let start = entries.cast().as_ptr();
                // SAFETY: as above, for this many entries.
                Some(Loaned::Entries(unsafe {
                    std::slice::from_raw_parts_mut(start, entries.len())
                }))
            }
            _ if self.matters => coerced(),
            _ if K::holds(Search::UNIQUE) => Some(Loaned::Whole(scratch.insert(Tangent::__zero()))),
            _ => None,
        }
    }
}

#[cold]
fn coerced() -> ! {
    fail(
        "a closure's result is coerced through a `Deref` of yours; give the closure a result type"
            .to_owned(),
    )
}

/// The place of a closure's parameter, whose syntax does not show whether it is a slice.
pub enum Loaned<'a, T: Tangent> {
    /// It is not.
    Whole(&'a mut T),
    /// It is.
    Entries(&'a mut [T::Element]),
}

impl<T: Tangent> Cotangent for Loaned<'_, T> {
    type Owned = T;

    #[inline(always)]
    fn take(&mut self) -> T {
        match self {
            Loaned::Whole(whole) => take(whole),
            Loaned::Entries(entries) => {
                let mut taken = T::__zero();
                taken.__elements(entries.len()).swap_with_slice(entries);
                taken
            }
        }
    }

    #[inline(always)]
    fn elements(&mut self, len: usize) -> &mut [T::Element] {
        match self {
            Loaned::Whole(whole) => whole.__elements(len),
            Loaned::Entries(entries) => &mut entries[..len],
        }
    }

    #[inline(always)]
    fn entries(&mut self) -> usize {
        match self {
            Loaned::Whole(whole) => whole.__len(),
            Loaned::Entries(entries) => entries.len(),
        }
    }

    #[inline(always)]
    fn shorten(&mut self, len: usize) {
        if let Loaned::Whole(whole) = self {
            whole.__shorten(len);
        }
    }

    #[inline(always)]
    fn whole<U: Tangent>(&mut self) -> Option<&mut U> {
        match self {
            Loaned::Whole(whole) => erased::cast(*whole),
            Loaned::Entries(_) => None,
        }
    }

    #[inline(always)]
    fn part<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>>(
        &'a mut self,
        route: R,
    ) -> Result<R::End, Miss> {
        match self {
            Loaned::Whole(whole) => whole.__part::<VARIANT, KEY, R>(route),
            Loaned::Entries(entries) => entries.part::<VARIANT, KEY, R>(route),
        }
    }
}

/// The reverse halves of the closures that one call is given. It takes the closure's position
/// among them, and the places of the result and then of the arguments.
pub type Halves<'a> = dyn FnMut(usize, &mut Stack, &mut [Loan<'_>]) + 'a;

/// Points to some [`Halves`].
#[inline(always)]
pub fn halves<'a>(halves: &mut Halves<'a>) -> NonNull<Halves<'static>> {
    // SAFETY: only the pointer's type changes, and `Callback::call` answers for its use.
    unsafe { std::mem::transmute(NonNull::from(halves)) }
}

/// What stands in the place of a closure's cotangent.
#[derive(Debug, Clone, Copy)]
pub struct Callback(Option<(NonNull<Halves<'static>>, usize)>);

impl Callback {
    /// The closure at this position.
    #[inline(always)]
    pub fn new(halves: NonNull<Halves<'static>>, position: usize) -> Self {
        Self(Some((halves, position)))
    }

    /// The one in a parameter's place.
    #[inline(always)]
    pub fn of(place: Option<&mut Self>) -> Self {
        place.map_or(Self(None), |callback| *callback)
    }

    /// Undoes the closure's last call.
    ///
    /// # Safety
    /// The halves are alive and not running, and the last records of `stack` are that call's.
    #[inline(always)]
    pub unsafe fn call(self, stack: &mut Stack, places: &mut [Loan<'_>]) {
        let (mut halves, position) = self.0.expect("the survey has seen a closure here");
        // SAFETY: the caller's promise.
        unsafe { halves.as_mut()(position, stack, places) }
    }
}

impl PartialEq for Callback {
    fn eq(&self, other: &Self) -> bool {
        let address = |this: &Self| this.0.map(|(halves, position)| (halves.addr(), position));
        address(self) == address(other)
    }
}

// SAFETY: its type has no lifetime, and only `call` follows the pointer.
unsafe impl Tangent for Callback {
    type Element = NoTangent;
    const LAYOUT: Layout = Layout::Composite;

    crate::__unboxed!();

    fn __zero() -> Self {
        Self(None)
    }

    fn __add(&mut self, _: Self) {}

    fn __each(&mut self, _: &mut impl FnMut(&mut f64)) {}

    crate::tangent::no_numbers!();
}
