//! The walk of the call graph that picks the tier, before an evaluation.

use std::any::TypeId;
use std::collections::HashMap;

use super::{Arguments, Reverse};
use crate::custom::List;
use crate::mixed::{Examination, examine};
use crate::registry::{Place, RuleKind, View, Walk};
use crate::rules::{Key, Outcome};
use crate::{Differentiable, Tangent};

/// Where a function is defined.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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

impl Site {
    pub(crate) fn place(&self) -> Place {
        Place { file: self.file, line: self.line }
    }
}

/// How a function runs when the general tier calls it.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Entrance {
    /// In that tier too.
    General,
    /// As one step of the tape, if it passes this.
    Step(Examination),
    /// That depends on types which the walk does not have.
    Unknown,
}

/// A function that the walk reached.
#[derive(Debug, Clone)]
pub(crate) struct Reached {
    pub(crate) site: Site,
    /// The first line that keeps it from the compiled tier, and why.
    pub(crate) obstacle: Option<(u32, String)>,
    /// Where its rule is, if the registry gave it.
    pub(crate) rule: Option<Place>,
    pub(crate) entrance: Entrance,
    /// The indices of the functions that it calls.
    pub(crate) callees: Vec<usize>,
    instance: TypeId,
    /// Whether it was reached from a loop or by recursion.
    repeated: bool,
    /// Whether it, or something that it calls, has a loop.
    loops: bool,
}

/// The state of the walk.
#[derive(Debug, Default)]
pub struct Survey {
    reached: Vec<Reached>,
    /// The index of each, by site, instance and whether it is repeated.
    indices: HashMap<(Site, TypeId, bool), usize>,
    /// With none, the walk ends at the first function.
    pub(crate) walk: Option<Walk>,
    /// The functions being walked, innermost last.
    open: Vec<usize>,
    /// The function that was last called.
    last: usize,
    line: u32,
    in_loop: bool,
    /// Whether the function that was last called has a loop.
    pub(super) callee_loops: bool,
    /// Whether a derivative is taken inside.
    pub(crate) has_nesting: bool,
}

impl Survey {
    /// A walk for one mode, with these rules.
    pub(crate) fn new(view: View, mode: RuleKind) -> Self {
        Self { walk: Some(Walk::new(view, mode)), ..Self::default() }
    }

    pub(crate) fn into_parts(self) -> (Vec<Reached>, Walk) {
        (self.reached, self.walk.expect("it was made by `new`"))
    }

    /// Where the function that `probe` reports is declared.
    pub(crate) fn site_of(probe: fn(&mut Self)) -> Option<Site> {
        let mut survey = Self::default();
        probe(&mut survey);
        survey.reached.first().map(|function| function.site)
    }

    /// The place of the call that is being checked.
    pub(crate) fn place(&self) -> Place {
        let file = self.open.last().map_or("", |&current| self.reached[current].site.file);
        Place { file, line: self.line }
    }

    pub(crate) fn set_rule(&mut self, rule: Option<Place>) {
        if let Some(&current) = self.open.last() {
            self.reached[current].rule = rule;
        }
    }

    /// Walks a function, unless this instance of it, which `Instance` tells apart, has been seen.
    pub fn function<Instance: ?Sized>(&mut self, site: Site, walk: impl FnOnce(&mut Self)) {
        let instance = typeid::of::<Instance>();
        let is_same = |other: &Reached| other.site == site && other.instance == instance;
        let recurs = self.open.iter().any(|&open| is_same(&self.reached[open]));
        let repeated = recurs || self.is_repeated();
        let index = self.indices.get(&(site, instance, repeated)).copied().unwrap_or_else(|| {
            let (index, obstacle, rule) = (self.reached.len(), None, None);
            self.indices.insert((site, instance, repeated), index);
            let (entrance, callees, loops) = (Entrance::General, Vec::new(), false);
            let function =
                Reached { site, obstacle, rule, entrance, callees, instance, repeated, loops };
            self.reached.push(function);
            let Some(registry) = &mut self.walk else { return index };
            registry.reach(site);
            let caller = (self.line, self.in_loop);
            (self.line, self.in_loop) = (site.line, false);
            self.open.push(index);
            walk(self);
            self.open.pop();
            (self.line, self.in_loop) = caller;
            index
        });
        if let Some(&caller) = self.open.last() {
            self.reached[caller].callees.push(index);
        }
        (self.last, self.callee_loops) = (index, self.reached[index].loops);
        if self.callee_loops {
            self.note_loop();
        }
        // A recursive call adds nothing to the obstacle that the function has of its own.
        match self.reached[index].obstacle.clone() {
            Some((line, reason)) if recurs => self.at(line).obstacle(&reason),
            Some(_) => self.obstacle(&format!("it calls `{}`, which is not compiled", site.name)),
            None => {}
        }
    }

    /// Says that the last function may be a step of the tape. `S` is its reverse half, `A` lists
    /// its parameters and `Y` is its result.
    pub fn offers_step<S: Reverse, A: List, Y: Differentiable>(&mut self) {
        self.reached[self.last].entrance = Entrance::Step(examine::<S, A, Y>);
    }

    /// Lists a function that may be one, for types that are not known here.
    pub fn may_offer_step(&mut self, site: Site) {
        self.leaf(site);
        self.reached[self.last].entrance = Entrance::Unknown;
    }

    /// Says whether the next checks are about the body of a loop or a closure.
    pub fn in_loop(&mut self, in_loop: bool) {
        self.in_loop = in_loop;
        if in_loop {
            self.note_loop();
        }
    }

    fn note_loop(&mut self) {
        if let Some(&current) = self.open.last() {
            self.reached[current].loops = true;
        }
    }

    /// Whether the code that is being checked may run many times in one evaluation.
    pub(super) fn is_repeated(&self) -> bool {
        self.in_loop || self.open.last().is_some_and(|&current| self.reached[current].repeated)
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
        if let Some(&current) = self.open.last() {
            let obstacle = &mut self.reached[current].obstacle;
            obstacle.get_or_insert_with(|| (self.line, reason.to_owned()));
        }
    }

    /// The same, because it takes a derivative itself.
    pub fn nests(&mut self) {
        self.has_nesting = true;
        self.obstacle("it takes a derivative of active values");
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
        // One of std's rules does not say, and is taken to go through all of its arguments.
        self.callee_loops = true;
        S::survey::<Seed, A>(self);
    }
}
