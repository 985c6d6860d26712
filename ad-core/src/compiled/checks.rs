//! What the types in one function must be like, for its reverse half to be right.

use std::ptr::NonNull;

use super::{
    Callback, Cotangent, Describe, Description, ERR, Iterates, Kind, Member, Miss, Parameter,
    Reverse, Route, Survey, describe,
};
use crate::rules::{Found, Key, NoRule, Rule};
use crate::tangent::Layout;
use crate::types::Search;
use crate::{NoTangent, Tangent};

const COERCED: &str = "a value is coerced or dereferenced through a smart pointer";

/// The types for which the macro knows what a method of std's name does.
#[derive(Clone, Copy)]
pub enum Family {
    /// Slices, arrays, `Vec` and `VecDeque`.
    Sequence,
    /// Those, and `Option`.
    Iterable,
    /// Those, and the arrays of other crates whose `iter` gives the entries of their tangents.
    Listed,
    /// A sequence, or such an array.
    Collected,
    /// ndarray's arrays.
    Ndarray,
    /// `Option` and `Result`.
    Fallible,
    /// `usize`.
    Position,
    /// Whatever holds no floats.
    Constant,
}

impl Family {
    /// A type with the same tangent may order its entries otherwise, so this goes by name. A name
    /// that is not recognised costs only speed.
    fn has<K: Kind>(self) -> bool {
        let mut name = K::name();
        let pointers = ["&mut ", "&", "alloc::boxed::Box<"];
        while let Some(target) = pointers.iter().find_map(|pointer| name.strip_prefix(pointer)) {
            name = target;
        }
        let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let is_option = is(&["core::option::Option<"]);
        let is_sequence =
            is(&["[", "alloc::vec::Vec<", "alloc::collections::vec_deque::VecDeque<"]);
        // Without its feature such an array has no tangent.
        let is_ndarray = K::Tangent::IS_DENSE && is(&["ndarray::ArrayBase<", "ndarray::ArrayRef<"]);
        let others = ["nalgebra::base::matrix::Matrix<", "faer::col::generic::Col<", "faer::row::"];
        let is_array = is_ndarray || K::Tangent::IS_DENSE && is(&others);
        match self {
            Family::Listed => is_sequence || is_option || is_array,
            Family::Collected => is_sequence || is_array,
            Family::Ndarray => is_ndarray,
            Family::Sequence => is_sequence,
            Family::Iterable => is_sequence || is_option,
            Family::Fallible => is_option || is(&["core::result::Result<"]),
            Family::Position => K::is_index(),
            Family::Constant => !K::Tangent::NUMBERS,
        }
    }

    fn refusal(self) -> &'static str {
        match self {
            Family::Sequence | Family::Iterable | Family::Listed | Family::Collected => {
                "something other than a slice, a `Vec` or an array is sliced, iterated \
                 over or filled"
            }
            Family::Fallible => {
                "a method has the name of one of std's, but belongs to another type"
            }
            Family::Ndarray => "a method has the name of ndarray's, but belongs to another type",
            Family::Position => "a slice is indexed by a range in a variable",
            Family::Constant => "active values are sorted or filtered in place",
        }
    }
}

/// The outcome of a lookup, which may be a rule of std's.
pub trait MaybeStd {
    /// Whether it is.
    const STD: bool;
}

impl<R: Rule, Way> MaybeStd for Found<R, Way> {
    const STD: bool = R::STD;
}

impl MaybeStd for NoRule {
    const STD: bool = false;
}

impl Survey {
    /// A value to which a method is applied that the macro knows by name.
    pub fn family<K: Kind>(&mut self, _: Key<K>, family: Family) {
        self.require(family.has::<K>(), family.refusal());
    }

    /// The receiver of a closure, which must be an iterator, or for some methods an array or an
    /// `Option`.
    pub fn iterator<const IS: bool>(&mut self, _: Key<Iterates<IS>>) {
        self.require(
            IS,
            "a closure is given to something other than an iterator, an array or an `Option`",
        );
    }

    /// A free function that the macro knows by name.
    pub fn is_std<F: MaybeStd>(&mut self, _: Key<F>) {
        self.require(F::STD, "a function has the name of one of std's");
    }

    /// A variable that is treated as a copy of what it was given.
    pub fn copy<K: Kind>(&mut self, _: Key<K>) {
        self.require(
            !K::holds(Search::UNIQUE),
            "a `&mut` is held in a variable whose target is only known at run time",
        );
    }

    /// Such a copy, of which one entry is used. Its cotangent may be as large as its target.
    pub fn cheap<K: Kind>(&mut self, _: Key<K>) {
        const SMALL: usize = 512;
        let is_large = std::mem::needs_drop::<K::Tangent>() || size_of::<K::Tangent>() > SMALL;
        self.require(
            !(self.is_repeated() && K::Tangent::NUMBERS && is_large && K::holds(Search::SHARED)),
            "a reference to many numbers is chosen or stored again and again",
        );
    }

    /// Such a copy that was given to the last call.
    pub fn cheap_argument<K: Kind>(&mut self, key: Key<K>) {
        if !self.callee_loops {
            self.cheap(key);
        }
    }

    /// A variable that can be written, and a part of which is borrowed. One that is not `mut`
    /// can be written only if it holds a `&mut`.
    pub fn frozen<K: Kind>(&mut self, _: Key<K>, is_mut: bool) {
        self.require(
            !(K::holds(Search::SHARED) && (is_mut || K::holds(Search::UNIQUE))),
            "a borrow may lead through a reference that can be reassigned",
        );
    }

    /// A call that a getter's own result comes from.
    pub fn locates<S: Reverse>(&mut self, _: S) {
        self.require(S::LOCATES, "a getter returns what another function chose at run time");
    }

    /// A part of a place that is read, whose own place is a `Part`.
    pub fn read<Whole: Cotangent + ?Sized, Part: Tangent>(
        &mut self,
        _: Key<Whole>,
        route: impl for<'a> Route<'a, End = Description>,
        _: Key<Part>,
    ) {
        let fits = match describe::<Whole>(route) {
            Ok(part) => part.whole == typeid::of::<Part>() || !(part.numbers || Part::NUMBERS),
            Err(miss) => miss != Miss::Unknown,
        };
        self.require(fits, "a field is reached through a smart pointer");
    }

    /// A part of a new value, which comes from a place.
    pub fn write<Whole: Cotangent + ?Sized, P: Cotangent + ?Sized>(
        &mut self,
        _: Key<Whole>,
        route: impl for<'a> Route<'a, End = Description>,
        _: Key<P>,
    ) {
        match describe::<Whole>(route) {
            Ok(part) => self.require(part.flows(Description::of::<P>()), COERCED),
            Err(Miss::Skipped) => {}
            Err(_) => {
                self.require(
                    !P::Owned::NUMBERS,
                    "an active value is held in a type with no tangent",
                );
            }
        }
    }

    /// A `?`, with the places of what it returns and of its operand.
    pub fn rethrow<R: Cotangent + ?Sized, P: Cotangent + ?Sized>(&mut self, _: Key<R>, _: Key<P>) {
        self.rewrap::<ERR, R, P>();
    }

    /// A variant of a `Target`, which holds what that of a `Source` held.
    pub fn rewrap<const VARIANT: u64, Target: Cotangent + ?Sized, Source: Cotangent + ?Sized>(
        &mut self,
    ) {
        let inside = || Member::<VARIANT, 0, _>(Describe);
        if let Ok(source @ Description { numbers: true, .. }) = describe::<Source>(inside()) {
            self.require(
                describe::<Target>(inside()).is_ok_and(|target| target.whole == source.whole),
                "a value that may be active is converted as it is wrapped again",
            );
        }
    }

    /// A call with at most two arguments, whose result and arguments are variables.
    pub fn simple<S: Reverse, Y: Kind, A: Kind, B: Kind>(
        &mut self,
        saved: S,
        _: Key<Y>,
        _: Key<A>,
        _: Key<B>,
    ) {
        type Places<'a, A, B> = (Option<&'a mut A>, (Option<&'a mut B>, ()));
        self.call(saved, Key::<Y::Tangent>::NEW, Key::<Places<'_, A::Tangent, B::Tangent>>::NEW);
    }

    /// A value that moves from one variable to another.
    pub fn shift<A: Kind, B: Kind>(&mut self, _: Key<A>, _: Key<B>) {
        self.flow(Key::<A::Tangent>::NEW, Key::<B::Tangent>::NEW);
    }

    /// A sum or a product, with the type of a term's place.
    pub fn sum<S: Tangent, P: Cotangent + ?Sized>(&mut self, _: Key<S>, _: Key<P>) {
        let is_number = |layout| matches!(layout, Layout::Scalar | Layout::Constant);
        self.require(
            is_number(S::LAYOUT) && is_number(P::Owned::LAYOUT),
            "something other than numbers is summed or multiplied",
        );
    }

    /// A cast.
    pub fn cast<P: Cotangent + ?Sized>(&mut self, _source: Key<P>) {
        self.number::<P>();
    }

    /// A value that moves from one place to another.
    pub fn flow<A: Cotangent + ?Sized, B: Cotangent + ?Sized>(&mut self, _: Key<A>, _: Key<B>) {
        self.require(Description::of::<A>().flows(Description::of::<B>()), COERCED);
    }

    /// The same in a rule, where either may be a constant's place.
    pub fn moves<A: Cotangent + ?Sized, B: Cotangent + ?Sized>(&mut self) {
        if A::Owned::NUMBERS && B::Owned::NUMBERS {
            self.flow(Key::<A>::NEW, Key::<B>::NEW);
        }
    }

    /// An index, which must be std's.
    pub fn index<Base: Kind, Index: Kind>(&mut self, base: Key<Base>, index: Key<Index>) {
        self.require(
            !Base::Tangent::NUMBERS || super::is_plain_index(base, index),
            "an index is neither a position in a sequence nor an `Index` that is a plain getter",
        );
    }

    /// An argument that is given to a parameter whose place is a `V`.
    pub fn argument<V: Parameter + ?Sized, P: Cotangent + ?Sized>(&mut self) {
        if crate::erased::same::<V, Callback>() {
            self.require(V::lends::<P>(), "the function is given a closure made by plain code");
        }
        self.require(V::lends::<P>() || !P::Owned::NUMBERS, COERCED);
    }

    /// The place that a getter finds, and the one that its signature declares.
    pub fn lends<V: Parameter + ?Sized, P: Cotangent + ?Sized>(
        &mut self,
        _: &Option<NonNull<V>>,
        _: Key<P>,
    ) {
        self.argument::<V, P>();
    }

    /// An argument of a closure.
    pub fn passed<P: Cotangent + ?Sized, V: Tangent>(&mut self, place: Key<P>, parameter: Key<V>) {
        if P::Owned::NUMBERS {
            self.flow(place, parameter);
        }
    }

    /// An argument that an inactive function may change.
    pub fn watched<P: Cotangent + ?Sized>(&mut self) {
        self.require(
            !P::Owned::NUMBERS,
            "an `#[inactive]` function is given a `&mut` to active values",
        );
    }

    /// A skipped argument through which the callee may write.
    pub fn lent<P: Cotangent + ?Sized>(&mut self) {
        self.require(!P::Owned::NUMBERS, "a skipped parameter is given a `&mut` to active values");
    }

    /// An argument that must be a sequence.
    pub fn entries<P: Cotangent + ?Sized>(&mut self) {
        self.require(matches!(P::Owned::LAYOUT, Layout::Sequence | Layout::Constant), COERCED);
    }

    /// An argument that must be a number.
    pub fn number<P: Cotangent + ?Sized>(&mut self) {
        self.require(matches!(P::Owned::LAYOUT, Layout::Scalar | Layout::Constant), COERCED);
    }
}

/// The key of a kind's cotangent.
pub fn tangent_key<K: Kind>(_: Key<K>) -> Key<K::Tangent> {
    Key::NEW
}

/// The key of the entries of a sequence.
pub fn element_key<P: Cotangent + ?Sized>(_: Key<P>) -> Key<super::Element<P>> {
    Key::NEW
}

/// The key of a part of a sequence.
pub fn slice_key<P: Cotangent + ?Sized>(_: Key<P>) -> Key<[super::Element<P>]> {
    Key::NEW
}

/// The key of what is moved out of a place.
pub fn owned_key<P: Cotangent + ?Sized>(_: Key<P>) -> Key<P::Owned> {
    Key::NEW
}

/// The key of a constant's place.
pub const CONSTANT_KEY: Key<NoTangent> = Key::NEW;

/// The kind of a constant.
pub const CONSTANT_KIND: Key<super::Unknown<()>> = Key::NEW;

/// The key of a closure's place.
pub const CALLBACK_KEY: Key<Callback> = Key::NEW;

/// The key of a list of places.
pub fn places_key<'a, P: ?Sized, Rest>(_: Key<P>, _: Key<Rest>) -> Key<(Option<&'a mut P>, Rest)> {
    Key::NEW
}
