//! Where cotangents live, and where each operation sends them.

use super::build::{Builder, Planned, obstacle};
use super::*;
use crate::ir::*;
use crate::names::member_key;

/// What a pattern is matched against, if that is active.
#[derive(Clone)]
pub(super) struct Scrutinee {
    path: Path,
    /// The place, as long as it can be named: that is, through tuples only.
    place: Option<(Place, Site)>,
}

impl Scrutinee {
    /// One that the forward half has no name for.
    pub(super) fn part(path: Path) -> Self {
        Self { path, place: None }
    }
}

impl<'a> Builder<'a> {
    /// The cotangent of a place that is evaluated at `site`; `None` for a constant.
    pub(super) fn path(&mut self, place: &Place, site: Site) -> Option<Path> {
        let mut path = self.paths.get(&place.root)?.clone()?;
        let mut prefix = Place::from(place.root);
        for step in &place.steps {
            let base = prefix.clone();
            prefix.steps.push(step.clone());
            match *step {
                Step::Deref
                    if base.steps.is_empty()
                        && self.variable(base.root).form.reference.is_some() => {}
                Step::Deref => {
                    let key = self.key(&prefix, site);
                    self.check(Check::Same(key, path.clone()));
                }
                Step::Field(ref member) => {
                    let key = self.key(&prefix, site);
                    self.descend(&mut path, member, key);
                }
                Step::Index(index) => {
                    let check = Check::Index(self.key(&base, site), self.key_of(index));
                    self.check(check);
                    path.steps.push(PathStep::Index(self.need(index)));
                }
                Step::Range(start, end, inclusive) => {
                    let key = self.key(&base, site);
                    self.check(Check::Sequence(key));
                    let end = match end.map(|end| self.need(end)) {
                        Some(end) if inclusive => End::At(end),
                        Some(end) => End::Before(end),
                        None => End::After(self.length(prefix.clone(), site)),
                    };
                    path.steps.push(PathStep::Range(start.map(|start| self.need(start)), end));
                }
            }
        }
        Some(path)
    }

    fn descend(&mut self, path: &mut Path, member: &syn::Member, key: KeyId) {
        self.check(Check::Field(path.clone(), member_key(member), key));
        path.steps.push(PathStep::Field(member_key(member), key));
    }

    /// Makes a variable that holds a borrow stand for its target, if the syntax shows the target.
    pub(super) fn alias(&mut self, target: VarId, value: &Operand, statement: &Statement) -> bool {
        let (before, after) = (Site::Before(statement), Site::After(statement));
        let place = match value {
            _ if self.variable(target).mutable => return false,
            // The variable may be pointed elsewhere while the borrow lives on.
            Operand::Borrow(false, place)
                if self.variable(place.root).mutable
                    && self.variable(place.root).form.reference == Some(false) =>
            {
                return false;
            }
            Operand::Borrow(_, place) => place,
            Operand::Place(place) if place.steps.is_empty() && self.is_fixed_borrow(place.root) => {
                place
            }
            _ => return false,
        };
        self.note_definition(target, after);
        self.number(target, after, Recipe::Store);
        self.note_borrow(target, value, before);
        let path = self.variable(target).active.then(|| self.path(place, before)).flatten();
        if let (Some(path), Some(_)) = (&path, &self.variable(target).ty) {
            let key = self.key_of(target);
            self.check(Check::Same(key, path.clone()));
        }
        if path.is_some() {
            self.check_frozen(place);
        }
        self.paths.insert(target, path);
        true
    }

    /// The variable that holds the cotangent of `place`, if something under it can be written.
    pub(super) fn writable_owner(&self, place: &Place) -> Option<VarId> {
        let (Root::Local(owner, _) | Root::Lent(owner)) =
            self.paths.get(&place.root)?.as_ref()?.root
        else {
            return None;
        };
        (self.variable(owner).mutable || self.variable(owner).writable()).then_some(owner)
    }

    /// A borrow keeps its owner from changing, unless it leads through a shared reference there.
    pub(super) fn check_frozen(&mut self, place: &Place) {
        if let Some(owner) = self.writable_owner(place) {
            let key = self.key_of(owner);
            self.check(Check::Frozen(key));
        }
    }

    fn is_fixed_borrow(&self, id: VarId) -> bool {
        let variable = self.variable(id);
        let is_alias = |path: &Path| !matches!(path.root, Root::Local(owner, _) | Root::Lent(owner) if owner == id);
        !variable.mutable
            && (variable.form.reference.is_some()
                || self.paths.get(&id).is_some_and(|path| path.as_ref().is_some_and(is_alias)))
    }

    /// Notes that the value whose cotangent is at `path` came from `value`.
    pub(super) fn give(&mut self, path: Path, value: &'a Operand, site: Site) -> Planned {
        let sink = self.sink(value, site)?;
        self.act(Action::Move(path, sink));
        Ok(())
    }

    pub(super) fn is_active(&self, operand: &Operand) -> bool {
        operand.sources().into_iter().any(|source| self.variable(source).active)
    }

    pub(super) fn sink(&mut self, operand: &'a Operand, site: Site) -> Planned<Sink> {
        Ok(match operand {
            _ if !self.is_active(operand) => Sink::Nowhere,
            Operand::Place(place) | Operand::Borrow(false, place) => {
                self.path(place, site).map_or(Sink::Nowhere, Sink::Place)
            }
            Operand::Aggregate(Aggregate::Tuple, parts) => {
                let fields = parts.iter().enumerate().map(|(i, part)| (i as u64, part));
                Sink::Fields(self.fields(fields, false, site)?, Box::new(Sink::Nowhere))
            }
            Operand::Aggregate(Aggregate::Array | Aggregate::Vec, parts) => Sink::Entries(
                parts.iter().map(|part| self.sink(part, site)).collect::<Planned<_>>()?,
            ),
            Operand::Borrow(true, _) => {
                return obstacle(self.span, "a `&mut` is stored, returned or chosen at run time");
            }
            Operand::Aggregate(..) => {
                return obstacle(
                    self.span,
                    "an `Option`, a `Result` or a `Box` holds an active value",
                );
            }
            _ => return obstacle(self.span, "a closure or a function is used as a value"),
        })
    }

    /// The sinks of the active fields, or of `all` fields.
    fn fields(
        &mut self,
        fields: impl Iterator<Item = (u64, &'a Operand)>,
        all: bool,
        site: Site,
    ) -> Planned<Vec<(u64, KeyId, Sink)>> {
        let mut sinks = Vec::new();
        for (name, value) in fields {
            if all || self.is_active(value) {
                let sink = self.sink(value, site)?;
                sinks.push((name, self.operand_key(value, site)?, sink));
            }
        }
        Ok(sinks)
    }

    fn operand_key(&mut self, operand: &'a Operand, site: Site) -> Planned<KeyId> {
        if let Operand::Place(place) | Operand::Borrow(_, place) = operand {
            return Ok(self.key(place, site));
        }
        // Away from its place in the code, an aggregate of borrows may lack a coercion.
        if operand.leaves().iter().any(|leaf| !matches!(leaf, Operand::Place(_) | Operand::Unit)) {
            return obstacle(self.span, "references are collected in a nested tuple or array");
        }
        let key = self.new_key();
        self.tap(site, Tap::BindOperand(key, operand));
        Ok(key)
    }

    pub(super) fn construct(&mut self, construct: &'a Construct, site: Site) -> Planned<Sink> {
        let base = construct.base.as_ref().and_then(|base| self.path(base, site));
        let fields = construct.fields.iter().map(|(member, value)| (member_key(member), value));
        let fields = self.fields(fields, base.is_some(), site)?;
        Ok(Sink::Fields(fields, Box::new(base.map_or(Sink::Nowhere, Sink::Place))))
    }

    pub(super) fn argument(&mut self, place: &Place, site: Site) -> Argument {
        self.path(place, site).map_or(Argument::Constant, Argument::Place)
    }

    pub(super) fn rule(
        &mut self,
        statement: &Statement,
        result: Option<Root>,
        operands: [Option<ValueId>; 2],
        mut arguments: Vec<Argument>,
        stable: Vec<Stable>,
    ) {
        let mut roots = Vec::new();
        for argument in &mut arguments {
            if let Argument::Place(path) = argument {
                let root = path.root;
                if roots.contains(&root) {
                    *argument = Argument::Overlapping(path.clone());
                }
                roots.push(root);
            }
        }
        let saved = self.slot_in(self.frame);
        let active =
            arguments.iter().map(|argument| !matches!(argument, Argument::Constant)).collect();
        self.plan.calls.insert(statement, Recorded { saved, active, stable });
        self.act(Action::Rule { saved, result, operands, arguments });
    }

    pub(super) fn operator(
        &mut self,
        statement: &Statement,
        op: Arithmetic,
        result: Option<Root>,
        operands: [(&Place, ValueId); 2],
    ) {
        let arguments = operands.map(|(place, _)| self.argument(place, Site::Before(statement)));
        let [a, b] = [0, 1].map(|i| !matches!(arguments[i], Argument::Constant));
        let needed = match op {
            Arithmetic::Add | Arithmetic::Sub => [false, false],
            Arithmetic::Mul => [b, a],
            Arithmetic::Div => [b, true],
            Arithmetic::Rem => [b, b],
        };
        let values = [0, 1].map(|i| needed[i].then(|| self.numbering.need(operands[i].1)));
        // An operator's `&self` borrows a variable of the caller's, which does not last.
        let is_update = matches!(statement.kind, StatementKind::Update(..));
        let stable = [0, 1].map(|i| match is_update && i == 0 {
            true => Stable::No,
            false => self.stability(operands[i].0, false),
        });
        self.rule(statement, result, values, arguments.into(), stable.into());
    }

    pub(super) fn call(
        &mut self,
        statement: &Statement,
        call: &'a Call,
        result: Option<Root>,
    ) -> Planned {
        let site = Site::Before(statement);
        let (mut arguments, mut stable) = (Vec::new(), Vec::new());
        if call.generic_arguments().is_some() {
            return obstacle(self.span, "a call has explicit generic arguments");
        }
        match &call.callee {
            Callee::Path(_) => {}
            Callee::Method(receiver, ..) => {
                arguments.push(self.argument(&receiver.place, site));
                stable.push(self.receiver_stability(&receiver.place));
            }
            Callee::Value(_) => {
                return obstacle(self.span, "a closure or a function pointer is called");
            }
        }
        for operand in &call.arguments {
            let (argument, stability) = match operand {
                Operand::Place(place) => (self.argument(place, site), self.stability(place, false)),
                Operand::Borrow(_, place) => {
                    (self.argument(place, site), self.stability(place, true))
                }
                _ if self.is_active(operand) => {
                    let sink = self.sink(operand, site)?;
                    (Argument::Aggregate(self.operand_key(operand, site)?, sink), Stable::No)
                }
                _ => (Argument::Constant, Stable::No),
            };
            arguments.push(argument);
            stable.push(stability);
        }
        self.rule(statement, result, [None; 2], arguments, stable);
        Ok(())
    }

    pub(super) fn scrutinee(
        &mut self,
        statement: &Statement,
        place: &Place,
    ) -> Planned<Option<Scrutinee>> {
        let site = Site::Before(statement);
        let path = statement.active.then(|| self.path(place, site)).flatten();
        Ok(path.map(|path| Scrutinee { path, place: Some((place.clone(), site)) }))
    }

    /// Defines a pattern's bindings, each as a copy of a part of the scrutinee.
    pub(super) fn bind(&mut self, shape: &Shape, source: Option<Scrutinee>, site: Site) -> Planned {
        let bindings = shape.bindings();
        let Some(source) = source.filter(|_| bindings.iter().any(|&id| self.variable(id).active))
        else {
            for id in bindings {
                self.define(id, site);
            }
            return Ok(());
        };
        match shape {
            Shape::Ignored => {}
            Shape::Binding(id, inner) => {
                if let Some(local) = self.define(*id, site) {
                    self.act(Action::Move(local.into(), Sink::Place(source.path.clone())));
                }
                self.bind(inner, Some(source), site)?;
            }
            Shape::Fields(name, fields) => {
                for (member, field) in fields {
                    let part = self.field(&source, name.is_none(), member, field, site)?;
                    self.bind(field, part, site)?;
                }
            }
            Shape::Slice(before, rest, after) => {
                let late = rest.as_deref().into_iter().chain(after).flat_map(Shape::bindings);
                if late.count() > 0 {
                    return obstacle(self.span, "a slice pattern binds entries after `..`");
                }
                for (i, entry) in before.iter().enumerate() {
                    let mut path = source.path.clone();
                    path.steps.push(PathStep::Position(i));
                    self.bind(entry, Some(Scrutinee::part(path)), site)?;
                }
            }
        }
        Ok(())
    }

    fn field(
        &mut self,
        source: &Scrutinee,
        is_tuple: bool,
        member: &syn::Member,
        shape: &Shape,
        site: Site,
    ) -> Planned<Option<Scrutinee>> {
        if !shape.bindings().into_iter().any(|id| self.variable(id).active) {
            return Ok(None);
        }
        let mut place = source.place.clone().filter(|_| is_tuple);
        let key = match (&mut place, shape) {
            (Some((place, site)), _) => {
                place.steps.push(Step::Field(member.clone()));
                self.key(place, *site)
            }
            (None, Shape::Binding(id, _)) => {
                self.note_definition(*id, site);
                self.key_of(*id)
            }
            _ => return obstacle(self.span, "a pattern is nested in a struct's or a variant's"),
        };
        let mut path = source.path.clone();
        self.descend(&mut path, member, key);
        Ok(Some(Scrutinee { path, place }))
    }
}
