//! The walk of the call graph that picks the tier, before an evaluation.

use super::{Arguments, Cotangent, Iterates, Kind, Parameter, Reverse, flows};
use crate::rules::{Key, Outcome};
use crate::tangent::Layout;
use crate::types::Search;
use crate::{NoTangent, Tangent};

/// Where a function is defined.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Site {
    /// Its name, with its type if it is a method.
    pub name: &'static str,
    /// The source file.
    pub file: &'static str,
    /// The line of its name.
    pub line: u32,
    /// How its derivative is found.
    pub rule: &'static str,
    /// Whether it has `#[differentiable(compiled)]`.
    pub must_compile: bool,
}

/// A function that the walk reached.
#[derive(Debug, Clone)]
pub(crate) struct Reached {
    pub(crate) site: Site,
    /// The first line that keeps it from the compiled tier, and why.
    pub(crate) obstacle: Option<(u32, String)>,
    instance: &'static str,
}

/// The state of the walk.
#[derive(Debug, Default)]
pub struct Survey {
    pub(crate) reached: Vec<Reached>,
    current: Option<usize>,
    line: u32,
}

impl Survey {
    /// Walks a function, unless this instance of it, which `Instance` tells apart, has been seen.
    pub fn function<Instance: ?Sized>(&mut self, site: Site, walk: impl FnOnce(&mut Self)) {
        let instance = std::any::type_name::<Instance>();
        let seen = |other: &Reached| other.site == site && other.instance == instance;
        let index = self.reached.iter().position(seen).unwrap_or_else(|| {
            let index = self.reached.len();
            self.reached.push(Reached { site, obstacle: None, instance });
            let caller = (self.current.replace(index), self.line);
            self.line = site.line;
            walk(self);
            (self.current, self.line) = caller;
            index
        });
        if self.reached[index].obstacle.is_some() {
            self.obstacle(&format!("it calls `{}`, which is not compiled", site.name));
        }
    }

    /// Lists a function that has no body to walk, and serves both tiers.
    pub fn leaf(&mut self, site: Site) {
        self.function::<()>(site, |_| {});
    }

    /// Sets the line that the next checks are about.
    pub fn at(&mut self, line: u32) -> &mut Self {
        self.line = line;
        self
    }

    /// Keeps the current function from the compiled tier.
    pub fn obstacle(&mut self, reason: &str) {
        if let Some(current) = self.current {
            let obstacle = &mut self.reached[current].obstacle;
            obstacle.get_or_insert_with(|| (self.line, reason.to_owned()));
        }
    }

    /// The same, unless `holds`.
    pub fn require(&mut self, holds: bool, reason: &str) {
        if !holds {
            self.obstacle(reason);
        }
    }

    pub(crate) fn general_callee(&mut self, survey: fn(&mut Self)) {
        survey(self);
        self.obstacle("the function called there has a rule for the general tier only");
    }

    /// A call in a function that is not compiled.
    pub fn reaches<O: Outcome>(&mut self, _outcome: Key<O>) {
        O::survey(self);
    }

    /// A call in the compiled tier, with the types of the result's and the arguments' cotangents.
    pub fn call<S: Reverse, Seed: Tangent, A: Arguments>(&mut self, _: S, _: Key<Seed>, _: Key<A>) {
        S::survey::<Seed, A>(self);
    }

    /// A variable that is treated as a copy of what it was given.
    pub fn copy<K: Kind>(&mut self, _: Key<K>) {
        self.require(
            !K::holds(Search::UNIQUE),
            "a `&mut` is held in a variable whose target is only known at run time",
        );
    }

    /// A variable that can be written, and a part of which is borrowed.
    pub fn frozen<K: Kind>(&mut self, _: Key<K>) {
        self.require(
            !K::holds(Search::SHARED),
            "a borrow may lead through a reference that can be reassigned",
        );
    }

    /// A field of a new value, which gets an active value of the given kind.
    pub fn part<Whole: Tangent, Part: Kind>(
        &mut self,
        whole: Key<Whole>,
        key: u64,
        part: Key<Part>,
    ) {
        self.require(
            Whole::LAYOUT != Layout::Constant || size_of::<Part::Tangent>() == 0,
            "an active value is held in a type with no tangent",
        );
        self.field(whole, key, part);
    }

    /// A sum, with the type of a term's place.
    pub fn sum<S: Tangent, P: Cotangent + ?Sized>(&mut self, _: Key<S>, _: Key<P>) {
        let is_number = |layout| matches!(layout, Layout::Scalar | Layout::Constant);
        self.require(
            is_number(S::LAYOUT) && is_number(P::Owned::LAYOUT),
            "something other than numbers is summed",
        );
    }

    /// A constant that starts an iterator chain.
    pub fn iterator<const IS: bool>(&mut self, _: Key<Iterates<IS>>) {
        self.require(IS, "a closure is given to something other than an iterator");
    }

    /// A cast.
    pub fn cast<P: Cotangent + ?Sized>(&mut self, _source: Key<P>) {
        self.number::<P>();
    }

    /// A value that moves from one place to another.
    pub fn flow<A: Cotangent + ?Sized, B: Cotangent + ?Sized>(&mut self, _: Key<A>, _: Key<B>) {
        self.require(flows::<A::Owned, B::Owned>(), COERCED);
    }

    /// A field of a place, with the field's kind.
    pub fn field<Base: Cotangent + ?Sized, Field: Kind>(
        &mut self,
        _: Key<Base>,
        key: u64,
        _: Key<Field>,
    ) {
        self.require(
            Base::Owned::__has_field::<Field::Tangent>(key),
            "a field is reached through a pointer, or belongs to an enum",
        );
    }

    /// An index, which must be std's.
    pub fn index<Base: Kind, Index: Kind>(&mut self, base: Key<Base>, index: Key<Index>) {
        self.require(
            Base::Tangent::LAYOUT == Layout::Constant || super::is_plain_index(base, index),
            "something other than a slice, a `Vec` or an array is indexed by position",
        );
    }

    /// Something that is sliced or iterated over, which must be one of std's sequences.
    pub fn sequence<K: Kind>(&mut self, _: Key<K>) {
        self.require(
            K::Tangent::LAYOUT == Layout::Sequence,
            "something other than a slice, a `Vec` or an array is sliced or iterated over",
        );
    }

    /// An argument that is given to a parameter whose place is a `V`.
    pub fn argument<V: Parameter + ?Sized, P: Cotangent + ?Sized>(&mut self) {
        self.require(V::lends::<P>() || P::Owned::LAYOUT == Layout::Constant, COERCED);
    }

    /// An argument that an inactive function may change.
    pub fn watched<P: Cotangent + ?Sized>(&mut self) {
        self.require(
            size_of::<P::Owned>() == 0,
            "an `#[inactive]` function is given a `&mut` to active values",
        );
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

const COERCED: &str = "a value is coerced or dereferenced through a smart pointer";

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

/// The key of a list of places.
pub fn places_key<'a, P: ?Sized, Rest>(_: Key<P>, _: Key<Rest>) -> Key<(Option<&'a mut P>, Rest)> {
    Key::NEW
}
