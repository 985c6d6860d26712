//! Where cotangents live, and where each operation sends them.

use super::build::{Builder, Planned, obstacle};
use super::patterns::{Spot, View};
use super::*;
use crate::ir::*;
use crate::names::{self, member_key, name_key};

/// The step into what `Some` or `Ok` holds.
pub(super) fn success() -> Hop {
    Hop::Member(name_key(&quote::format_ident!("Some")), 0)
}

/// Whether there is a reference under the type's own.
pub(super) fn has_inner_reference(ty: &syn::Type) -> bool {
    let inner = match names::bare_type(ty) {
        syn::Type::Reference(reference) => &reference.elem,
        _ => ty,
    };
    quote::quote!(#inner).to_string().contains('&')
}

impl<'a> Builder<'a> {
    /// The cotangent of a place that is read at `site`; `None` for a constant.
    pub(super) fn path(&mut self, place: &Place, site: Site) -> Option<Path> {
        self.path_for(place, site, Some(false))
    }

    /// The same for one that is `written`, where that is known.
    pub(super) fn path_for(
        &mut self,
        place: &Place,
        site: Site,
        written: Option<bool>,
    ) -> Option<Path> {
        match self.view(place, site, written) {
            View::Place(spot) => Some(spot.path),
            View::Tuple(_) | View::Some(_) => {
                self.note_stray("a pair from `zip`, `enumerate` or a split is not taken apart");
                None
            }
            _ => None,
        }
    }

    pub(super) fn note_stray(&mut self, reason: &'static str) {
        self.stray.get_or_insert(Obstacle { span: self.span, reason });
    }

    pub(super) fn view(&mut self, place: &Place, site: Site, written: Option<bool>) -> View {
        if self.is_code(place.root) {
            self.note_stray("a closure is stored, returned or given to a method of std's");
        }
        let mut view = match (self.views.get(&place.root), self.paths.get(&place.root)) {
            (Some(view), _) => view.clone(),
            (None, Some(Some(path))) => {
                let borrowed = self.borrows.contains(&place.root);
                View::Place(Spot { borrowed, ..Spot::new(path.clone()) })
            }
            _ => return View::Constant,
        };
        let mut prefix = Place::from(place.root);
        for step in &place.steps {
            view = match (view, step) {
                (View::Tuple(mut parts), Step::Field(syn::Member::Unnamed(position))) => {
                    parts.swap_remove(position.index as usize)
                }
                (View::Place(spot), _) => {
                    View::Place(Spot::new(self.step(spot.path, &prefix, step, site, written)))
                }
                (view @ (View::Tuple(_) | View::Some(_)), _) => view,
                _ => return View::Constant,
            };
            prefix.steps.push(step.clone());
        }
        if let View::Place(spot @ Spot { place: None, .. }) = &mut view {
            spot.place = Some(place.clone());
        }
        view
    }

    fn step(
        &mut self,
        path: Path,
        base: &Place,
        step: &Step,
        site: Site,
        written: Option<bool>,
    ) -> Path {
        let (form, mut place) = (self.variable(base.root).form, base.clone());
        place.steps.push(step.clone());
        match *step {
            Step::Deref if base.steps.is_empty() && form.reference.is_some() || form.numeric => {
                path
            }
            Step::Deref => {
                let key = self.key(&place, site);
                self.check(Check::Same(key, path.clone()));
                path
            }
            Step::Field(ref member) => {
                let key = self.key(&place, site);
                self.part(path, vec![Hop::Member(0, member_key(member))], key)
            }
            Step::Index(index) => {
                self.check_cheap(&path, Check::Cheap);
                let (keys, position) =
                    ([self.key(base, site), self.key_of(index)], self.need(index));
                let is_std = form.numeric || base.steps.is_empty() && form.sequence;
                let Some(written) = written.filter(|_| !is_std) else {
                    self.check(Check::Index(keys[0], keys[1]));
                    return path.then(PathStep::Index(position.into()));
                };
                let slot = self.slot_in(self.frame);
                self.plan.frames[self.frame.0].calls.push(slot);
                self.tap(site, Tap::Locate(slot, base.clone(), index, written));
                self.check(Check::Located(slot, path.clone(), keys));
                path.then(PathStep::Located(slot, position))
            }
            Step::Range(start, end, inclusive) => {
                if !form.numeric {
                    self.check_family(base, site, "Sequence");
                }
                let start = start.map_or_else(Offset::default, |start| self.need(start).into());
                let end = match end {
                    Some(end) => Offset::from(self.need(end)).plus(inclusive.into()),
                    None => start.clone().and(self.length(place, site)),
                };
                path.then(PathStep::Range(start, end, None))
            }
        }
    }

    pub(super) fn part(&mut self, path: Path, hops: Vec<Hop>, key: KeyId) -> Path {
        if hops.is_empty() {
            return path;
        }
        self.check(Check::Part(path.clone(), hops.clone(), key));
        path.then(PathStep::Part(hops, key))
    }

    /// A reference with a cotangent of its own costs as much as its target, which a use in the same
    /// trip of a loop does not.
    pub(super) fn check_cheap(&mut self, path: &Path, check: fn(KeyId) -> Check) {
        let through = path.getter();
        let root = through.map_or(path.root, |through| through.1);
        if let Root::Local(id, key) = root
            && self.depths.get(&root) == Some(&self.depth)
            && !self.owns_numbers(id)
        {
            self.check(match through {
                Some((saved, _)) => Check::IfLocates(saved, false, Box::new(check(key))),
                None => check(key),
            });
        }
    }

    /// Whether the syntax shows that the variable holds numbers and no reference.
    pub(super) fn owns_numbers(&self, id: VarId) -> bool {
        let variable = self.variable(id);
        variable.form.numeric
            && variable.form.reference.is_none()
            && !variable.ty.as_ref().is_some_and(has_inner_reference)
    }

    /// Pointing a reference elsewhere moves its whole cotangent.
    pub(super) fn check_reassigned(&mut self, place: &Place, value: &Operand, site: Site) {
        let is_borrow = match value {
            Operand::Borrow(..) => true,
            _ => value.variable().is_some_and(|id| self.borrows.contains(&id)),
        };
        if is_borrow {
            let key = self.key(place, site);
            self.check(Check::Cheap(key));
        }
    }

    /// Makes `target` stand for what `value` stands for, if it needs no cotangent of its own.
    pub(super) fn stands_for(
        &mut self,
        target: VarId,
        value: &'a Operand,
        before: Site,
        after: Site,
    ) -> Planned<bool> {
        let variable = self.variable(target);
        if self.pass_closure(target, value, after)? || self.pass_stream(target, value, after) {
            return Ok(true);
        }
        if variable.mutable {
            return Ok(false);
        }
        let place = match value {
            Operand::Aggregate(Aggregate::Tuple, _)
                if variable.active
                    && variable.ty.is_none()
                    && self.usage.is_only_matched(target) =>
            {
                let Some(view) = self.tuple_view(value, before) else { return Ok(false) };
                self.introduce(target, after);
                self.views.insert(target, view);
                return Ok(true);
            }
            Operand::Borrow(false, place) if self.may_be_pointed_elsewhere(place) => {
                return Ok(false);
            }
            Operand::Borrow(_, place) => place,
            Operand::Place(place) if place.steps.is_empty() && self.is_alias(place.root) => place,
            _ => return Ok(false),
        };
        let is_borrow = matches!(value, Operand::Borrow(..));
        let written = matches!(value, Operand::Borrow(true, _));
        let mut view = match variable.active {
            true => self.view(place, before, Some(written)),
            false => View::Constant,
        };
        if let (View::Place(spot), true) = (&mut view, is_borrow) {
            (spot.borrowed, spot.shared) = (true, !written);
        }
        match is_borrow {
            true => self.number(target, after, Recipe::Store),
            false => self.number_as(target, after, value),
        }
        self.note_definition(target, after);
        self.note_borrow(target, value, before);
        if let (View::Place(spot), Some(_)) = (&view, &variable.ty) {
            let key = self.key_of(target);
            self.check(Check::Same(key, spot.path.clone()));
        }
        self.assume(target, view, self.rest);
        Ok(true)
    }

    /// The variable may be given another reference while the borrow lives on.
    fn may_be_pointed_elsewhere(&self, place: &Place) -> bool {
        self.variable(place.root).mutable && self.variable(place.root).form.reference == Some(false)
    }

    /// A tuple that is built only to be taken apart.
    fn tuple_view(&mut self, value: &Operand, site: Site) -> Option<View> {
        Some(match value {
            _ if !self.is_active(value) => View::Constant,
            Operand::Aggregate(Aggregate::Tuple, parts) => View::Tuple(
                parts.iter().map(|part| self.tuple_view(part, site)).collect::<Option<_>>()?,
            ),
            Operand::Place(place) => self.view(place, site, Some(false)),
            Operand::Borrow(mutable, place) if !self.may_be_pointed_elsewhere(place) => {
                match self.view(place, site, Some(*mutable)) {
                    View::Place(spot) => View::Place(Spot { borrowed: true, ..spot }),
                    view => view,
                }
            }
            _ => return None,
        })
    }

    /// The variable that holds `root`, if something under it can be written.
    pub(super) fn writable_owner(&self, root: Root) -> Option<VarId> {
        let (Root::Local(owner, _) | Root::Lent(owner)) = root else { return None };
        (self.variable(owner).mutable || self.variable(owner).writable()).then_some(owner)
    }

    /// A borrow keeps its owner from changing, unless it leads through a shared reference there.
    pub(super) fn frozen(&mut self, path: &Path) -> Option<Check> {
        // A getter's call has checked its own argument.
        let owner = self.writable_owner(path.getter().map_or(path.root, |getter| getter.1))?;
        let variable = self.variable(owner);
        let is_plain = variable.form.numeric && variable.form.reference != Some(false);
        let has_references = variable.ty.as_ref().is_some_and(has_inner_reference);
        (!is_plain || has_references).then(|| Check::Frozen(self.key_of(owner), variable.mutable))
    }

    pub(super) fn check_frozen(&mut self, path: &Path) {
        self.frozen(path).into_iter().for_each(|check| self.check(check));
    }

    /// Whether the variable's cotangent is a part of another's.
    pub(super) fn is_alias(&self, id: VarId) -> bool {
        let is_own = |path: &Path| {
            path.steps.is_empty()
                && matches!(path.root, Root::Local(owner, _) | Root::Lent(owner) if owner == id)
        };
        let variable = self.variable(id);
        !variable.mutable
            && (variable.form.reference.is_some()
                || self.views.contains_key(&id)
                || self
                    .paths
                    .get(&id)
                    .is_some_and(|path| path.as_ref().is_some_and(|path| !is_own(path))))
    }

    /// The cotangents that a use of the variable may touch.
    pub(super) fn roots_of(&self, id: VarId) -> Vec<Root> {
        match (self.views.get(&id), self.routines.get(&id), self.paths.get(&id)) {
            (Some(view), ..) => view.roots(),
            (_, Some(routine), _) => self.plan.routines[routine.0].captures.clone(),
            (.., Some(Some(path))) => vec![path.root],
            _ => Vec::new(),
        }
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
        let mut parts = Vec::new();
        self.collect_parts(operand, Vec::new(), site, &mut parts)?;
        Ok(Sink::of(parts))
    }

    /// Lists the active places in `operand`, each with the way to it from `hops` on.
    fn collect_parts(
        &mut self,
        operand: &'a Operand,
        hops: Vec<Hop>,
        site: Site,
        parts: &mut Vec<(Vec<Hop>, Option<Path>)>,
    ) -> Planned {
        match operand {
            _ if !self.is_active(operand) => {}
            Operand::Place(place) | Operand::Borrow(false, place) => {
                self.view(place, site, Some(false)).list(hops, parts);
            }
            Operand::Aggregate(kind, operands) => {
                for (i, operand) in operands.iter().enumerate() {
                    let hop = match kind {
                        Aggregate::Tuple => Some(Hop::Member(0, i as u64)),
                        Aggregate::Array | Aggregate::Vec => Some(Hop::Nth(i)),
                        Aggregate::Borrowed(_) => {
                            return obstacle(self.span, "entries may become trait objects");
                        }
                        // A box has no step of its own.
                        Aggregate::Wrapper(path) => Some(names::last(&path.path))
                            .filter(|name| *name != "new")
                            .map(|name| Hop::Member(name_key(name), 0)),
                    };
                    let hops = hops.iter().copied().chain(hop).collect();
                    self.collect_parts(operand, hops, site, parts)?;
                }
            }
            Operand::Borrow(true, _) => {
                return obstacle(self.span, "a `&mut` is stored, returned or chosen at run time");
            }
            _ => return obstacle(self.span, "a closure or a function is used as a value"),
        }
        Ok(())
    }

    pub(super) fn operand_key(&mut self, operand: &'a Operand, site: Site) -> Planned<KeyId> {
        /// Away from its place in the code, an aggregate may lack a coercion or a type.
        fn stands_alone(operand: &Operand, may_borrow: bool) -> bool {
            match operand {
                Operand::Aggregate(Aggregate::Wrapper(path), _)
                    if names::is_one_of("Ok Err", names::last(&path.path)) =>
                {
                    false
                }
                Operand::Aggregate(kind, parts) => {
                    let is_list = matches!(kind, Aggregate::Array | Aggregate::Vec);
                    !(is_list && parts.is_empty())
                        && parts.iter().all(|part| stands_alone(part, may_borrow && !is_list))
                }
                Operand::Borrow(..) => may_borrow,
                leaf => matches!(leaf, Operand::Place(_) | Operand::Unit),
            }
        }
        if !stands_alone(operand, true) {
            return obstacle(
                self.span,
                "a `Result` or a list of references is built in an argument",
            );
        }
        let key = self.new_key();
        self.tap(site, Tap::BindOperand(key, operand));
        Ok(key)
    }

    pub(super) fn construct(&mut self, construct: &'a Construct, site: Site) -> Planned<Sink> {
        let base = construct.base.as_ref().and_then(|base| self.path(base, site));
        let (variant, mut parts) = (name_key(names::last(&construct.path.path)), Vec::new());
        for (member, value) in &construct.fields {
            let hops = vec![Hop::Member(variant, member_key(member))];
            self.collect_parts(value, hops.clone(), site, &mut parts)?;
            // The base gave nothing to this field.
            parts.extend(base.as_ref().map(|_| (hops, None)));
        }
        Ok(Sink::Parts(parts, base))
    }
}
