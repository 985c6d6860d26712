//! The numbers that the reverse half needs, and for each the choice between storing and replaying.

use std::collections::{HashMap, HashSet};

use quote::ToTokens;

use super::build::Builder;
use super::*;
use crate::ir::*;
use crate::names;

/// How far to look for the inputs of something that could be replayed.
const REPLAY_DEPTH: usize = 6;

/// What makes two values the same, so that it is stored once.
#[derive(PartialEq, Eq, Hash, Clone)]
enum Identity {
    Literal(String),
    Value(ValueId),
    Arithmetic(Option<Arithmetic>, Box<[Identity; 2]>),
    /// A place, with values for its indices, and the number of writes before it is read.
    Load(VarId, Vec<(Option<Step>, Option<Identity>)>, usize),
}

#[derive(Default)]
pub(super) struct Numbering {
    of_variable: HashMap<VarId, ValueId>,
    known: HashMap<Identity, ValueId>,
    /// The keys of `known`, oldest first.
    order: Vec<Identity>,
    writes: usize,
    needed: HashSet<ValueId>,
    /// The variables that are shared borrows of parts of reference parameters.
    borrows: HashMap<VarId, (VarId, Borrow)>,
}

/// What the loads from one parameter take to be std's.
#[derive(Default)]
struct Assumed {
    indices: Vec<[KeyId; 2]>,
    items: Vec<[KeyId; 2]>,
}

#[derive(Clone)]
enum Borrow {
    Parameter,
    /// Of this place, which is itself the reference unless the flag is set.
    Of(Place, Site, bool),
    /// An iterator's item, with the way to find it again if there is one.
    Item(Option<Load>),
}

impl Numbering {
    pub(super) fn mark(&self) -> usize {
        self.order.len()
    }

    pub(super) fn forget_since(&mut self, mark: usize) {
        for identity in self.order.drain(mark..) {
            self.known.remove(&identity);
        }
    }

    pub(super) fn note_write(&mut self) {
        self.writes += 1;
    }

    pub(super) fn note_parameter(&mut self, id: VarId) {
        self.borrows.insert(id, (id, Borrow::Parameter));
    }

    pub(super) fn need(&mut self, value: ValueId) -> ValueId {
        self.needed.insert(value);
        value
    }
}

impl Builder<'_> {
    pub(super) fn new_value(&mut self, recipe: Recipe, site: Site, place: Place) -> ValueId {
        let id = ValueId(self.plan.values.len());
        let inputs = match &recipe {
            Recipe::Literal(_) | Recipe::Constant(_) => Some(Vec::new()),
            Recipe::Arithmetic(_, operands) => Some(operands.map(|operand| operand.1).into()),
            Recipe::Power { base, .. } => Some(vec![*base]),
            Recipe::Load(load) => Some(load.steps.iter().flat_map(LoadStep::inputs).collect()),
            _ => None,
        };
        self.plan.values.push(Value {
            recipe,
            source: Source::Unneeded,
            site,
            place,
            frame: self.frame,
            depth: self.depth,
            inputs,
        });
        self.segment().values.push(id);
        id
    }

    fn shared_value(
        &mut self,
        identity: Identity,
        make: impl FnOnce(&mut Self) -> ValueId,
    ) -> ValueId {
        if let Some(&known) = self.numbering.known.get(&identity) {
            return known;
        }
        let value = make(self);
        self.numbering.known.insert(identity.clone(), value);
        self.numbering.order.push(identity);
        value
    }

    /// The value of a variable that does not change.
    pub(super) fn value(&self, id: VarId) -> ValueId {
        self.numbering.of_variable[&id]
    }

    pub(super) fn need(&mut self, id: VarId) -> ValueId {
        self.numbering.need(self.value(id))
    }

    pub(super) fn length(&mut self, place: Place, site: Site) -> ValueId {
        let value = self.new_value(Recipe::Length, site, place);
        self.numbering.need(value)
    }

    pub(super) fn number(&mut self, id: VarId, site: Site, recipe: Recipe) {
        let value = self.new_value(recipe, site, id.into());
        self.numbering.of_variable.insert(id, value);
    }

    pub(super) fn name_value(&mut self, id: VarId, value: ValueId) {
        self.numbering.of_variable.insert(id, value);
    }

    /// An index that follows the trips of the innermost loop.
    pub(super) fn position(&mut self, position: &Position) -> ValueId {
        let site = Site::Entry(&self.body.block);
        let value = self.new_value(Recipe::Position(position.clone()), site, VarId(0).into());
        self.numbering.need(value)
    }

    /// What a gauge shows at `site`.
    pub(super) fn gauge(&mut self, gauge: CellId, site: Site) -> ValueId {
        let value = self.new_value(Recipe::Gauge(gauge), site, VarId(0).into());
        self.numbering.need(value)
    }

    /// What stores a value that the forward half has.
    pub(super) fn store<'a>(&self, id: ValueId, slot: SlotId) -> Tap<'a> {
        let Value { recipe, place, .. } = &self.plan.values[id.0];
        match *recipe {
            Recipe::Length => Tap::Entries(slot, place.clone()),
            Recipe::Gauge(gauge) => Tap::Read(slot, gauge),
            _ => Tap::Number(slot, place.clone()),
        }
    }

    /// Numbers an iterator's item, which is `entry` of the sequence `source`.
    pub(super) fn number_item(
        &mut self,
        id: VarId,
        site: Site,
        source: (&Place, Site),
        mut entry: Entry,
        is_borrow: bool,
    ) {
        // Only the syntax can promise that indexing the source type-checks.
        let is_indexable = |this: &Self, load: &Load| {
            let form = this.variable(load.parameter).form;
            let fits = |step: &LoadStep| match step {
                LoadStep::Range(..) | LoadStep::Borrow => true,
                LoadStep::Item(Entry { is_slice: true, .. }) => true,
                LoadStep::Field(_) => false,
                _ => form.numeric,
            };
            form.sequence && load.steps.iter().all(fits)
        };
        let mut load = self.reload(source.0, source.1);
        if let Some(load) = &mut load {
            if !is_indexable(self, load) {
                let entries = self.new_key();
                self.tap(source.1, Tap::BindEntries(entries, source.0.clone()));
                entry.keys = Some([entries, self.key_of(id)]);
            }
            load.steps.push(LoadStep::Item(entry));
        }
        self.number(id, site, load.clone().map_or(Recipe::Store, Recipe::Load));
        if let (true, Some(&(parameter, _))) =
            (is_borrow, self.numbering.borrows.get(&source.0.root))
        {
            self.numbering.borrows.insert(id, (parameter, Borrow::Item(load)));
        }
    }

    /// Numbers a variable that is given the result of a block.
    pub(super) fn number_as(&mut self, id: VarId, site: Site, result: &Operand) {
        let fixed = result.variable().filter(|&result| !self.variable(result).mutable);
        match fixed.and_then(|result| self.numbering.of_variable.get(&result)) {
            Some(&value) => drop(self.numbering.of_variable.insert(id, value)),
            None => self.number(id, site, Recipe::Store),
        }
    }

    pub(super) fn number_op(&mut self, statement: &Statement, target: VarId, op: &Op) {
        let site = Site::After(statement);
        let value = match op {
            Op::Literal(literal @ (syn::Lit::Int(_) | syn::Lit::Float(_)))
                if is_modest(literal) =>
            {
                self.new_value(Recipe::Literal(literal.clone()), site, target.into())
            }
            Op::Use(Operand::Place(place)) => self.load(place, site, target.into()),
            Op::Binary(op @ (Arithmetic::Add | Arithmetic::Sub | Arithmetic::Mul), a, b) => {
                self.arithmetic(Some(*op), [*a, *b], site, target)
            }
            Op::Cast(a, ty) if ty.to_token_stream().to_string() == "f64" => {
                self.arithmetic(None, [*a, *a], site, target)
            }
            _ => {
                let reads = matches!(
                    op,
                    Op::Call(Call { callee: Callee::Method(_, name, _), arguments, .. })
                        if names::is_observer(name, arguments.len()) && !statement.active
                );
                if matches!(op, Op::Call(_) | Op::Plain(..) | Op::Opaque(..)) && !reads {
                    self.numbering.note_write();
                }
                let value = self.new_value(Recipe::Store, site, target.into());
                match op {
                    Op::Binary(..) | Op::Negate(_) => {
                        let operands = statement.uses().into_iter().map(|id| self.value(id));
                        self.note_inputs(value, operands.collect());
                    }
                    Op::Observe(Observation { kind: Observed::Len, places }) => {
                        self.note_read(value, &places[0]);
                    }
                    _ => {}
                }
                value
            }
        };
        self.numbering.of_variable.insert(target, value);
    }

    fn identity(&self, value: ValueId) -> Identity {
        match &self.plan.values[value.0].recipe {
            Recipe::Literal(literal) => Identity::Literal(literal.to_token_stream().to_string()),
            _ => Identity::Value(value),
        }
    }

    fn arithmetic(
        &mut self,
        op: Option<Arithmetic>,
        operands: [VarId; 2],
        site: Site,
        target: VarId,
    ) -> ValueId {
        let operands = operands.map(|operand| (operand, self.value(operand)));
        let identities = operands.map(|(_, value)| self.identity(value));
        let make =
            |this: &mut Self| this.new_value(Recipe::Arithmetic(op, operands), site, target.into());
        // Equal literals may have different types, which only another operand settles.
        if identities.iter().all(|identity| matches!(identity, Identity::Literal(_))) {
            return make(self);
        }
        self.shared_value(Identity::Arithmetic(op, Box::new(identities)), make)
    }

    /// The value of `place`, which the forward half has in `holder` at `site`.
    pub(super) fn load(&mut self, place: &Place, site: Site, holder: Place) -> ValueId {
        let root = self.variable(place.root);
        if place.steps.is_empty() && !root.mutable {
            return match (&root.origin, self.numbering.of_variable.get(&place.root)) {
                (_, Some(&value)) => value,
                (Origin::Global(path), _)
                    if !self.body.has_items && names::is_capitalised(names::last(&path.path)) =>
                {
                    self.new_value(Recipe::Constant(path.to_token_stream()), site, holder)
                }
                _ => self.new_value(Recipe::Store, site, holder),
            };
        }
        let is_stable = self.numbering.borrows.contains_key(&place.root);
        let step = |step: &Step| match step {
            Step::Index(index) => (None, Some(self.identity(self.value(*index)))),
            step => (Some(step.clone()), None),
        };
        let writes = if is_stable { 0 } else { self.numbering.writes };
        let identity = Identity::Load(place.root, place.steps.iter().map(step).collect(), writes);
        self.shared_value(identity, |this| {
            let recipe = this.reload(place, site).map_or(Recipe::Store, Recipe::Load);
            let is_stored = matches!(recipe, Recipe::Store);
            let value = this.new_value(recipe, site, holder);
            if is_stored {
                this.note_read(value, place);
            }
            value
        })
    }

    /// How to read `place` again, if it lies under a shared reference parameter.
    fn reload(&mut self, place: &Place, site: Site) -> Option<Load> {
        let mut load = match self.numbering.borrows.get(&place.root)?.clone() {
            (_, Borrow::Item(load)) => load?,
            (parameter, Borrow::Parameter) => {
                Load { parameter, steps: Vec::new(), indices: Vec::new() }
            }
            (_, Borrow::Of(target, site, borrowed)) => {
                let mut load = self.reload(&target, site)?;
                load.steps.extend(borrowed.then_some(LoadStep::Borrow));
                load
            }
        };
        let mut base = Place::from(place.root);
        for step in &place.steps {
            let mut index = |this: &mut Self, id: VarId| {
                let key = this.key_of(id);
                load.indices.push([this.key(&base, site), key]);
                (key, this.value(id))
            };
            let load_step = match step {
                Step::Field(member) => LoadStep::Field(member.clone()),
                Step::Deref => LoadStep::Deref,
                Step::Index(id) => {
                    let (key, value) = index(self, *id);
                    LoadStep::Index(key, value)
                }
                Step::Range(start, end, inclusive) => LoadStep::Range(
                    [start, end].map(|bound| bound.map(|id| index(self, id))),
                    *inclusive,
                ),
            };
            load.steps.push(load_step);
            base.steps.push(step.clone());
        }
        Some(load)
    }

    /// Notes that `target` is a shared borrow, if it is one of a part of a parameter.
    pub(super) fn note_borrow(&mut self, target: VarId, value: &Operand, site: Site) {
        let (place, borrowed) = match value {
            Operand::Borrow(false, place) if !place.steps.is_empty() => (place, true),
            Operand::Place(place) => (place, false),
            _ => return,
        };
        // With a declared type there may be a coercion, which a replay would lack.
        if let (Some(&(parameter, _)), None) =
            (self.numbering.borrows.get(&place.root), &self.variable(target).ty)
        {
            self.numbering
                .borrows
                .insert(target, (parameter, Borrow::Of(place.clone(), site, borrowed)));
        }
    }

    /// Whether what `place` points to, or `place` itself if it is `borrowed`, is stable.
    pub(super) fn stability(&self, place: &Place, borrowed: bool) -> Stable {
        let root = self.variable(place.root);
        let is_variable = place.steps.is_empty();
        match self.numbering.borrows.get(&place.root) {
            _ if matches!(root.origin, Origin::Capture(_)) => Stable::Yes,
            _ if borrowed && is_variable => Stable::No,
            Some(&(parameter, _)) => self.stable_as(parameter),
            // The input of a `diff!`, which has no declared type, is passed on as it came.
            None if self.interface.is_root
                && is_variable
                && !root.mutable
                && self.body.parameters.contains(&place.root) =>
            {
                Stable::Yes
            }
            None => Stable::No,
        }
    }

    fn stable_as(&self, parameter: VarId) -> Stable {
        let position = self.body.parameters.iter().position(|&id| id == parameter);
        Stable::As(position.expect("it is a parameter") as u32)
    }

    /// The same for a receiver, which is borrowed unless it is a reference.
    pub(super) fn receiver_stability(&self, place: &Place) -> Stable {
        self.stability(place, !self.numbering.borrows.contains_key(&place.root))
    }

    /// Whether replaying `value` inside `depth` loops makes nothing more be stored at that depth.
    fn is_free(&self, value: ValueId, depth: usize, reach: usize) -> bool {
        let entry = &self.plan.values[value.0];
        match &entry.recipe {
            _ if entry.depth < depth => true,
            Recipe::Store | Recipe::Length | Recipe::Gauge(_) => false,
            Recipe::Arithmetic(..) | Recipe::Power { .. } => {
                let is_free = |operand: &ValueId| {
                    self.numbering.needed.contains(operand)
                        || self.is_free(*operand, depth, reach - 1)
                };
                reach > 0 && entry.inputs.iter().flatten().all(is_free)
            }
            _ => true,
        }
    }

    /// Decides how the reverse half gets each value that it needs. It goes backwards, since a
    /// replay adds needs for earlier values.
    pub(super) fn choose_sources(&mut self) {
        let mut indices = HashMap::<VarId, Assumed>::new();
        for id in (0..self.plan.values.len()).rev().map(ValueId) {
            if self.numbering.needed.contains(&id) {
                self.plan.values[id.0].source = self.choose_source(id, &mut indices);
            }
        }
        for &parameter in &self.body.parameters {
            if let Some(Assumed { indices, items }) = indices.remove(&parameter) {
                let (slot, record) = (self.new_slot(), self.new_key());
                let (key, stable) = (self.key_of(parameter), self.stable_as(parameter));
                self.tap(Site::Entry(&self.body.block), Tap::Hand(self.plan.handed.len()));
                self.plan.handed.push(Handed {
                    parameter,
                    stable,
                    slot,
                    record,
                    key,
                    indices,
                    items,
                });
            }
        }
    }

    fn choose_source(&mut self, id: ValueId, indices: &mut HashMap<VarId, Assumed>) -> Source {
        let Value { site, frame, depth, .. } = self.plan.values[id.0];
        let place = self.plan.values[id.0].place.clone();
        if !self.is_free(id, depth, REPLAY_DEPTH) {
            let slot = self.slot_in(frame);
            self.tap(site, self.store(id, slot));
            return Source::Stored(slot);
        }
        let (inputs, slot) = match &self.plan.values[id.0].recipe {
            &Recipe::Arithmetic(_, operands) => {
                let (slot, keys) =
                    (self.slot_in(frame), operands.map(|operand| self.key_of(operand.0)));
                self.tap(site, Tap::Leftover(slot, place.root, keys));
                (operands.map(|operand| operand.1).into(), Some(slot))
            }
            &Recipe::Power { base, saved, .. } => {
                let slot = self.slot_in(frame);
                self.tap(site, Tap::Power(slot, place.root, saved));
                (vec![base], Some(slot))
            }
            Recipe::Load(load) => {
                let (load, slot) = (load.clone(), self.new_slot());
                self.tap(site, Tap::Number(slot, place.clone()));
                let loads = &mut self.plan.frames[frame.0].loads;
                match loads.iter_mut().find(|group| group.0 == load.parameter) {
                    Some(group) => group.1.push(slot),
                    None => loads.push((load.parameter, vec![slot])),
                }
                let unknown = indices.entry(load.parameter).or_default();
                unknown.items.extend(load.steps.iter().filter_map(|step| match step {
                    LoadStep::Item(entry) => entry.keys,
                    _ => None,
                }));
                // Among std's types alone, an index that is no position is too rare to plan for.
                if self.variable(load.parameter).form.numeric {
                    let span = self.variable(load.parameter).span;
                    let checks = load
                        .indices
                        .iter()
                        .map(|keys| (span, false, Check::Family(keys[1], "Position")));
                    self.plan.checks.extend(checks);
                } else {
                    unknown.indices.extend(&load.indices);
                }
                (load.steps.iter().flat_map(LoadStep::inputs).collect(), Some(slot))
            }
            Recipe::Position(Position { from, skipped, reversed, scale }) => {
                self.numbering
                    .needed
                    .extend(skipped.iter().chain(from).chain(reversed).chain(scale));
                return Source::Counted;
            }
            Recipe::Counter { bound, step, .. } => {
                (step.iter().chain([bound]).copied().collect(), None)
            }
            _ => (Vec::new(), None),
        };
        self.numbering.needed.extend(inputs);
        Source::Replayed(self.key(&place, site), slot)
    }
}

impl LoadStep {
    pub(super) fn inputs(&self) -> Vec<ValueId> {
        match self {
            LoadStep::Index(_, value) => vec![*value],
            LoadStep::Item(entry) => vec![entry.position],
            LoadStep::Range(bounds, _) => bounds.iter().flatten().map(|bound| bound.1).collect(),
            _ => Vec::new(),
        }
    }
}

/// Whether the literal keeps its value when it is written with no context.
fn is_modest(literal: &syn::Lit) -> bool {
    match literal {
        syn::Lit::Int(integer) => {
            integer.base10_parse::<i32>().is_ok() && !integer.suffix().ends_with("128")
        }
        _ => true,
    }
}
