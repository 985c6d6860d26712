//! Patterns. A binding stands for the part that it was matched against if that cannot change while
//! the binding is in use, and is otherwise a copy of it.

use std::collections::HashSet;

use syn::visit::Visit;

use super::build::{Builder, Planned, obstacle};
use super::flow::success;
use super::*;
use crate::ir::*;
use crate::lower::position_from_end;
use crate::names::{member_key, name_key};

/// The code in which a variable can be used.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) statements: &'a [Statement],
    pub(super) result: &'a Operand,
}

impl<'a> Scope<'a> {
    pub(super) fn of(block: &'a Block) -> Self {
        Self { statements: &block.statements, result: &block.result }
    }
}

/// Where the cotangents of a value's parts are.
#[derive(Clone)]
pub(super) enum View {
    Constant,
    /// A constant whose value the reverse half can count out.
    Count(ValueId),
    /// The same for the numbers of a range with this start.
    Counted(ValueId),
    Place(Spot),
    Tuple(Vec<View>),
    /// An `Option` that a pattern or a method has still to open.
    Some(Box<View>),
    /// An iterator's item, with the way to read it again.
    Item(Box<View>, Box<Reading>),
}

#[derive(Clone)]
pub(super) struct Spot {
    pub(super) path: Path,
    /// The steps from there, which a binding's kind will complete.
    pub(super) hops: Vec<Hop>,
    /// Whether the value is a reference to the place, so that its parts are too.
    pub(super) borrowed: bool,
    /// Whether that reference is known to be a shared one.
    pub(super) shared: bool,
    /// Whether the value is a copy, for which a cotangent of its own is faster.
    pub(super) copied: bool,
    pub(super) place: Option<Place>,
    pub(super) len: Option<ValueId>,
}

/// An entry of a sequence, as [`Builder::number_item`] takes it.
#[derive(Clone)]
pub(super) struct Reading {
    pub(super) source: (Place, Site),
    pub(super) entry: Entry,
    pub(super) shared: bool,
}

impl Spot {
    pub(super) fn new(path: Path) -> Self {
        Self {
            path,
            hops: Vec::new(),
            borrowed: false,
            shared: false,
            copied: false,
            place: None,
            len: None,
        }
    }

    fn hop(&self, hop: Hop) -> Self {
        let hops = self.hops.iter().copied().chain([hop]).collect();
        Self { hops, len: None, ..self.clone() }
    }
}

impl View {
    /// A borrow of a part of `place`.
    pub(super) fn borrow(path: Path, place: &Place, shared: bool) -> Self {
        View::Place(Spot { borrowed: true, shared, place: Some(place.clone()), ..Spot::new(path) })
    }

    pub(super) fn roots(&self) -> Vec<Root> {
        let mut parts = Vec::new();
        self.clone().list(Vec::new(), &mut parts);
        parts.into_iter().filter_map(|part| Some(part.1?.root)).collect()
    }

    /// Lists the places, each with the way to it from `hops` on.
    pub(super) fn list(self, hops: Vec<Hop>, parts: &mut Vec<(Vec<Hop>, Option<Path>)>) {
        let after = |hop| hops.iter().copied().chain([hop]).collect();
        match self {
            View::Place(spot) => parts.push((hops, Some(spot.path))),
            View::Tuple(views) => {
                for (i, view) in views.into_iter().enumerate() {
                    view.list(after(Hop::Member(0, i as u64)), parts);
                }
            }
            View::Some(view) => view.list(after(success()), parts),
            View::Item(view, _) => view.list(hops, parts),
            View::Constant | View::Count(_) | View::Counted(_) => {}
        }
    }

    /// What `Some` or `Ok` holds.
    pub(super) fn opened(self) -> Self {
        match self {
            View::Place(spot) => View::Place(spot.hop(success())),
            View::Some(view) => *view,
            _ => View::Constant,
        }
    }

    /// What `copied` makes of an item.
    pub(super) fn copied(self) -> Self {
        match self {
            View::Place(spot) => View::Place(Spot { copied: true, borrowed: false, ..spot }),
            View::Item(view, reading) => {
                View::Item(Box::new(view.copied()), Box::new(Reading { shared: false, ..*reading }))
            }
            view => view,
        }
    }

    /// The view of a variable, which a later use may find any way.
    pub(super) fn settled(self) -> Self {
        match self {
            View::Item(view, _) => view.settled(),
            View::Tuple(views) => View::Tuple(views.into_iter().map(View::settled).collect()),
            View::Count(_) | View::Counted(_) => View::Constant,
            view => view,
        }
    }
}

/// The names that a pattern copies out of a reference.
fn copied_names(pattern: &syn::Pat) -> HashSet<String> {
    #[derive(Default)]
    struct Search(HashSet<String>, bool);
    impl Visit<'_> for Search {
        fn visit_pat_reference(&mut self, pattern: &syn::PatReference) {
            let outer = std::mem::replace(&mut self.1, true);
            self.visit_pat(&pattern.pat);
            self.1 = outer;
        }

        fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
            if self.1 && pattern.by_ref.is_none() {
                self.0.insert(pattern.ident.to_string());
            }
            syn::visit::visit_pat_ident(self, pattern);
        }
    }
    let mut search = Search::default();
    search.visit_pat(pattern);
    search.0
}

/// What one pattern's bindings share.
struct Binder<'a> {
    site: Site,
    scope: Scope<'a>,
    copied: HashSet<String>,
}

impl<'a> Builder<'a> {
    pub(super) fn scrutinee(
        &mut self,
        statement: &Statement,
        place: &Place,
        patterns: &[&Pattern],
    ) -> View {
        if let (true, Some(view)) = (place.steps.is_empty(), self.views.get(&place.root)) {
            return view.clone();
        }
        if !statement.active {
            return View::Constant;
        }
        let site = Site::Before(statement);
        let written = patterns.iter().any(|pattern| pattern.by_reference == Some(true));
        let mut view = self.view(place, site, Some(written));
        let counts_back =
            |pattern: &&Pattern| matches!(&pattern.shape, Shape::Slice(_, Some(_), _));
        if let (View::Place(spot), true) = (&mut view, patterns.iter().any(counts_back)) {
            spot.len = Some(self.length(place.clone(), site));
        }
        view
    }

    pub(super) fn bind_pattern(
        &mut self,
        pattern: &Pattern,
        view: View,
        site: Site,
        scope: Scope<'a>,
    ) -> Planned {
        self.siblings = pattern.shape.bindings();
        self.bind(
            &pattern.shape,
            view,
            &Binder { site, scope, copied: copied_names(&pattern.source) },
        )?;
        self.siblings.clear();
        Ok(())
    }

    /// Defines one variable. If a pattern is about to take it apart, that is done there.
    pub(super) fn bind_variable(
        &mut self,
        id: VarId,
        view: View,
        site: Site,
        scope: Scope<'a>,
    ) -> Planned {
        let is_whole = !matches!(&view, View::Place(spot) if !spot.hops.is_empty());
        if is_whole && self.variable(id).is_temporary() && self.usage.is_only_matched(id) {
            self.introduce(id, site);
            self.views.insert(id, view);
            return Ok(());
        }
        let shape = Shape::Binding(id, Box::new(Shape::Ignored));
        self.bind(&shape, view, &Binder { site, scope, copied: HashSet::new() })
    }

    fn bind(&mut self, shape: &Shape, view: View, binder: &Binder<'a>) -> Planned {
        let is_needed = shape.bindings().iter().any(|&id| self.variable(id).active);
        match (shape, view) {
            (Shape::Ignored, _) => {}
            (Shape::Binding(id, inner), view) => {
                self.bind_name(*id, view.clone(), binder);
                self.bind(inner, view, binder)?;
            }
            (Shape::Fields(_, fields), _)
                if is_needed
                    && fields.iter().any(|field| position_from_end(&field.0).is_some()) =>
            {
                return obstacle(self.span, "a tuple pattern binds fields after `..`");
            }
            (_, View::Item(view, _)) => self.bind(shape, *view, binder)?,
            (Shape::Fields(None, fields), View::Tuple(views)) => {
                fields
                    .iter()
                    .zip(views)
                    .try_for_each(|((_, field), view)| self.bind(field, view, binder))?;
            }
            (Shape::Fields(_, fields), View::Some(view)) => {
                fields
                    .iter()
                    .try_for_each(|(_, field)| self.bind(field, (*view).clone(), binder))?;
            }
            (Shape::Fields(name, fields), View::Place(spot)) if is_needed => {
                for (member, field) in fields {
                    let hop = Hop::Member(name.as_ref().map_or(0, name_key), member_key(member));
                    self.bind(field, View::Place(spot.hop(hop)), binder)?;
                }
            }
            (Shape::Slice(before, rest, after), View::Place(spot)) if is_needed => {
                for (i, entry) in before.iter().enumerate() {
                    self.bind(entry, View::Place(spot.hop(Hop::Nth(i))), binder)?;
                }
                let rest = rest.as_deref().into_iter().map(|rest| (rest, None));
                let entries =
                    after.iter().zip(-(after.len() as isize)..).map(|(entry, i)| (entry, Some(i)));
                for (shape, position) in
                    rest.chain(entries).filter(|late| !late.0.bindings().is_empty())
                {
                    let Some(end) = spot.len.map(Offset::from) else {
                        return obstacle(
                            self.span,
                            "a nested slice pattern binds entries after `..`",
                        );
                    };
                    let step = match position {
                        Some(position) => PathStep::Index(end.plus(position)),
                        None => {
                            let start = Offset::default().plus(before.len() as isize);
                            PathStep::Range(start, end.plus(-(after.len() as isize)), None)
                        }
                    };
                    let part =
                        Spot { path: spot.path.clone().then(step), len: None, ..spot.clone() };
                    self.bind(shape, View::Place(part), binder)?;
                }
            }
            _ => {
                for id in shape.bindings() {
                    self.define(id, binder.site);
                }
            }
        }
        Ok(())
    }

    fn bind_name(&mut self, id: VarId, mut view: View, binder: &Binder<'a>) {
        let (variable, site) = (self.variable(id), binder.site);
        let is_copy = matches!(
            &variable.origin,
            Origin::Named(name) if binder.copied.contains(&name.to_string())
        );
        self.note_definition(id, site);
        match &view {
            _ if variable.mutable => self.number(id, site, Recipe::Store),
            View::Count(value) => self.name_value(id, *value),
            &View::Counted(bound) => {
                self.number(
                    id,
                    site,
                    Recipe::Counter { bound, step: None, reversed: false, inclusive: false },
                );
            }
            View::Item(_, reading) => {
                let Reading { source, entry, shared } = &**reading;
                self.number_item(id, site, (&source.0, source.1), *entry, *shared && !is_copy);
            }
            _ => self.number(id, site, Recipe::Store),
        }
        view = view.settled();
        if let View::Place(spot) = &mut view {
            spot.copied |= is_copy;
        }
        self.assume(id, view, binder.scope);
    }

    /// Makes a variable stand for `view`, or be a copy of it.
    pub(super) fn assume(&mut self, id: VarId, view: View, scope: Scope<'a>) {
        if !self.variable(id).active {
            return drop(self.paths.insert(id, None));
        }
        let view = match view.settled() {
            View::Place(spot) if !spot.hops.is_empty() => {
                let key = self.key_of(id);
                let path = self.part(spot.path.clone(), spot.hops.clone(), key);
                View::Place(Spot { path, hops: Vec::new(), ..spot })
            }
            view => view,
        };
        match view {
            _ if self.variable(id).mutable || !self.lasts(id, &view, scope) => {
                let (own, mut parts) = (self.cotangent(id), Vec::new());
                view.list(Vec::new(), &mut parts);
                self.act(Action::Move(own.into(), Sink::of(parts)));
            }
            View::Place(spot) => {
                self.borrows.extend(spot.borrowed.then_some(id));
                self.shared.extend((spot.borrowed && spot.shared).then_some(id));
                self.paths.insert(id, Some(spot.path));
            }
            view => drop(self.views.insert(id, view)),
        }
    }

    /// Whether the places of `view` hold the variable's value for as long as it is used.
    fn lasts(&mut self, id: VarId, view: &View, scope: Scope<'a>) -> bool {
        match view {
            View::Place(spot) if spot.copied => false,
            // Only a borrow through a shared reference outlives the reference's replacement.
            View::Place(Spot { shared: true, place: Some(place), .. })
                if self.is_reassigned(id, place, scope) =>
            {
                false
            }
            View::Place(spot) => {
                let source = (spot.path.root, spot.place.as_ref());
                // A call's result is a value of its own, or else a borrow.
                let is_result = matches!(spot.path.steps.last(), Some(PathStep::Through(..)))
                    && spot.place.as_ref().is_some_and(|place| place.steps.is_empty());
                let is_untouched = is_result || !self.is_overwritten(id, source, scope);
                if !is_untouched && spot.borrowed {
                    self.check_frozen(&spot.path);
                }
                is_untouched || spot.borrowed
            }
            View::Tuple(views) => views
                .iter()
                .all(|view| matches!(view, View::Constant) || self.lasts(id, view, scope)),
            View::Some(view) => self.lasts(id, view, scope),
            // What is written through a constant must be read back from somewhere.
            _ => false,
        }
    }

    /// `value?`
    pub(super) fn attempt(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        value: &'a Operand,
    ) -> Planned {
        let (before, after) = (Site::Before(statement), Site::After(statement));
        let view = self.operand_view(value, before)?;
        if let (View::Place(spot), Some(result)) = (&view, self.result.clone()) {
            let went_on = self.slot_in(self.frame);
            self.tap(after, Tap::Set(went_on, 1));
            self.act(Action::Unless(went_on, Box::new(Action::Rethrow(result, spot.path.clone()))));
        }
        self.checkpoint(statement);
        self.bind_variable(target, view.opened(), after, self.rest)
    }

    /// The view of an operand. An aggregate gets a cotangent of its own.
    pub(super) fn operand_view(&mut self, value: &'a Operand, site: Site) -> Planned<View> {
        Ok(match value {
            _ if !self.is_active(value) => View::Constant,
            Operand::Place(place) => self.view(place, site, Some(false)),
            _ => {
                let key = self.operand_key(value, site)?;
                let own = self.spare(key);
                self.give(own.into(), value, site)?;
                View::Place(Spot::new(own.into()))
            }
        })
    }
}
