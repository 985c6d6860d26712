//! Iterator chains over sequences. The forward half runs the chain as written. The reverse half
//! is a plain loop, in which each item stands for the entry that it came from.

use super::build::{Builder, Planned, obstacle};
use super::*;
use crate::ir::*;
use crate::names::is_one_of;

/// What each trip of a chain yields.
#[derive(Clone)]
pub(super) enum Item {
    /// Something that carries no derivative.
    Constant,
    /// A number of a range, with the loop's own recipe for it.
    Counted(ValueId),
    /// What `enumerate` adds.
    Count(Position),
    Entry(Box<Entries>),
    Pair(Box<[Item; 2]>),
}

#[derive(Clone)]
pub(super) struct Entries {
    place: Place,
    /// Where the forward half has `place`.
    site: Site,
    path: Option<Path>,
    position: Position,
    /// The length of each part, for `windows` and `chunks`.
    width: Option<Width>,
    /// Whether the item is a shared reference into `place`.
    shared: bool,
    /// Whether the item is a copy, which may be used after its entry has changed.
    copied: bool,
}

#[derive(Clone, Copy)]
enum Width {
    Exact(ValueId),
    /// The last part may be shorter.
    Ragged,
}

/// A chain that has not been consumed yet.
pub(super) struct Stream<'a> {
    item: Item,
    /// The closure of a final `map`, and its statement.
    map: Option<(&'a Closure, &'a Statement)>,
    span: proc_macro2::Span,
}

impl Item {
    /// Passes over the first `count` items. A range's numbers are then simply stored.
    fn skip(&mut self, count: ValueId) {
        match self {
            Item::Constant | Item::Counted(_) => *self = Item::Constant,
            Item::Count(position) => position.skipped.push(count),
            Item::Entry(entries) => entries.position.skipped.push(count),
            Item::Pair(parts) => parts.iter_mut().for_each(|part| part.skip(count)),
        }
    }

    fn sources(&self) -> Vec<&Entries> {
        match self {
            Item::Entry(entries) => vec![entries],
            Item::Pair(parts) => parts.iter().flat_map(Item::sources).collect(),
            _ => Vec::new(),
        }
    }
}

const UNSUPPORTED: &str = "an iterator over active values is used in a way that is not compiled";

impl<'a> Builder<'a> {
    /// Fails if a chain was put to some other use than the ones below.
    pub(super) fn streams_consumed(&self) -> Planned {
        self.streams.values().next().map_or(Ok(()), |stream| obstacle(stream.span, UNSUPPORTED))
    }

    fn entries(&mut self, place: &Place, site: Site, shared: bool) -> Entries {
        let key = self.key(place, site);
        self.check(Check::Sequence(key));
        let path = self.path(place, site);
        self.check_frozen(place);
        Entries {
            place: place.clone(),
            site,
            path,
            position: Position::default(),
            width: None,
            shared,
            copied: false,
        }
    }

    /// The items of an operand that a loop or a `zip` iterates over.
    pub(super) fn items_of(&mut self, operand: &Operand, site: Site) -> Planned<Item> {
        if let Some(stream) = operand.variable().and_then(|id| self.streams.remove(&id)) {
            return if stream.map.is_some() {
                obstacle(stream.span, UNSUPPORTED)
            } else {
                Ok(stream.item)
            };
        }
        let (place, shared) = match operand {
            _ if !self.is_active(operand) => {
                let start = operand.variable().and_then(|id| self.ranges.get(&id));
                return Ok(start.map_or(Item::Constant, |&start| Item::Counted(start)));
            }
            Operand::Borrow(mutable, place) => (place, !mutable),
            // An array is copied, so its owner could change while the loop runs.
            Operand::Place(place)
                if self.writable_owner(place).is_none()
                    || place.steps.is_empty() && !self.variable(place.root).mutable =>
            {
                (place, place.steps.is_empty() && self.numbering.is_shared_borrow(place.root))
            }
            _ => return obstacle(self.span, UNSUPPORTED),
        };
        Ok(Item::Entry(Box::new(self.entries(place, site, shared))))
    }

    /// Plans a method call that starts, extends or consumes a chain, and gives whether it does.
    pub(super) fn stream_call(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        call: &'a Call,
    ) -> Planned<bool> {
        let Callee::Method(Receiver { place, path: None, .. }, name, _) = &call.callee else {
            return Ok(false);
        };
        let (site, root) = (Site::Before(statement), self.variable(place.root));
        let is_temporary = place.steps.is_empty() && root.is_temporary();
        let mut stream = match self.streams.remove(&place.root) {
            Some(stream) if is_temporary => stream,
            Some(stream) => return obstacle(stream.span, UNSUPPORTED),
            None if is_temporary && !root.active && is_one_of("map zip for_each fold", name) => {
                let key = self.new_key();
                self.tap(site, Tap::BindIterator(key, place.root));
                self.check(Check::Iterator(key));
                Stream {
                    item: self.items_of(&place.root.into(), site)?,
                    map: None,
                    span: self.span,
                }
            }
            None => return self.start_stream(statement, target, place, name, &call.arguments),
        };
        let closure = match call.arguments.last() {
            Some(Operand::Closure(closure)) => Some((&**closure, statement)),
            _ => None,
        };
        match (&*name.to_string(), &call.arguments[..], &mut stream.item, stream.map.is_some()) {
            ("sum" | "collect", [], ..) => {
                return self.consume(statement, target, stream, name == "sum").map(|()| true);
            }
            (.., true) => return obstacle(self.span, UNSUPPORTED),
            ("for_each" | "fold", [start @ .., Operand::Closure(closure)], ..) => {
                return self
                    .fold(statement, target, stream.item, start.first(), closure)
                    .map(|()| true);
            }
            ("map", ..) if closure.is_some() => stream.map = closure,
            ("copied" | "cloned", [], Item::Entry(entries), _) => {
                (entries.shared, entries.copied) = (false, true)
            }
            ("take", [_], ..) => {}
            ("enumerate", [], item, _) => {
                *item = Item::Pair(Box::new([Item::Count(Position::default()), item.clone()]))
            }
            ("zip", [other], item, _) => {
                *item = Item::Pair(Box::new([item.clone(), self.items_of(other, site)?]))
            }
            ("skip", [count], item, _) => item.skip(self.count(count, site)?),
            ("rev", [], Item::Entry(entries), _)
                if entries.is_whole() && !self.is_shortened(place.root) =>
            {
                entries.position.reversed = Some(self.length(entries.place.clone(), entries.site));
            }
            _ => return obstacle(self.span, UNSUPPORTED),
        }
        if name == "take" || self.is_shortened(place.root) {
            self.shortened.push(target);
        }
        self.streams.insert(target, stream);
        Ok(true)
    }

    fn is_shortened(&self, stream: VarId) -> bool {
        self.shortened.contains(&stream)
    }

    /// The value of a `usize` argument.
    fn count(&mut self, operand: &Operand, site: Site) -> Planned<ValueId> {
        let Operand::Place(place) = operand else {
            return obstacle(self.span, UNSUPPORTED);
        };
        Ok(self.load(place, site, place.clone()))
    }

    fn start_stream(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        place: &Place,
        name: &syn::Ident,
        arguments: &'a [Operand],
    ) -> Planned<bool> {
        let (site, span) = (Site::Before(statement), self.span);
        let item = match (&*name.to_string(), arguments) {
            ("iter" | "iter_mut", []) => {
                Item::Entry(Box::new(self.entries(place, site, name == "iter")))
            }
            ("into_iter", []) => self.items_of(&Operand::Place(place.clone()), site)?,
            (
                name @ ("windows" | "chunks" | "chunks_mut" | "chunks_exact" | "chunks_exact_mut"),
                [size],
            ) => {
                let (mut entries, size) =
                    (self.entries(place, site, !name.ends_with("mut")), self.count(size, site)?);
                entries.position.scale = (name != "windows").then_some(size);
                entries.width = Some(if matches!(name, "chunks" | "chunks_mut") {
                    Width::Ragged
                } else {
                    Width::Exact(size)
                });
                Item::Entry(Box::new(entries))
            }
            _ => return Ok(false),
        };
        self.streams.insert(target, Stream { item, map: None, span });
        Ok(true)
    }

    /// `sum`, or else `collect`.
    fn consume(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        stream: Stream<'a>,
        sums: bool,
    ) -> Planned {
        let after = Site::After(statement);
        let result = self.declare(target, after);
        if let Some(Root::Local(_, key)) = result.filter(|_| !sums) {
            self.check(Check::Sequence(key));
        }
        let is_shortened = statement.uses().into_iter().any(|used| self.is_shortened(used));
        match (stream.map, &stream.item, result) {
            (Some((closure, map)), item, _) => self.closure_loop(
                map,
                closure,
                item,
                |_| (),
                |this, end| {
                    let Some(result) = result else { return Ok(()) };
                    if sums {
                        if let Sink::Place(term) = this.sink(&closure.body.result, end)? {
                            this.act(Action::Spread(result, term));
                        } else if this.is_active(&closure.body.result)
                            && !matches!(closure.body.result, Operand::Place(_))
                        {
                            return obstacle(this.span, UNSUPPORTED);
                        }
                        return Ok(());
                    }
                    let steps = vec![PathStep::Index(this.position(&Position::default()))];
                    this.give(Path { root: result, steps }, &closure.body.result, end)
                },
            )?,
            (None, Item::Entry(entries), Some(result)) if entries.is_whole() && !is_shortened => {
                if let Some(mut path) = entries.path.clone() {
                    let len = self.length(entries.place.clone(), entries.site);
                    path.steps.push(PathStep::Range(None, End::Before(len)));
                    self.act(if sums {
                        Action::SpreadOver(result, path)
                    } else {
                        Action::Move(result.into(), Sink::Place(path))
                    });
                }
            }
            (None, _, None) => {}
            _ => return obstacle(self.span, UNSUPPORTED),
        }
        self.number(target, after, Recipe::Store);
        Ok(())
    }

    /// `fold` from `start`, or with none, `for_each`.
    fn fold(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        item: Item,
        start: Option<&'a Operand>,
        closure: &'a Closure,
    ) -> Planned {
        let after = Site::After(statement);
        // The result's cotangent is the accumulator's between trips, so it is needed even if the
        // result is not used.
        self.note_definition(target, after);
        let total = start.map(|_| self.cotangent(target));
        if let (Some(start), Some(total)) = (start, total) {
            self.give(total.into(), start, Site::Before(statement))?;
        }
        let enter = |this: &mut Self| {
            if let (Some(total), [accumulator, _]) = (total, &closure.parameters[..])
                && let Some(local) = this.define(*accumulator, Site::Entry(&closure.body))
            {
                this.act(Action::Move(local.into(), Sink::Place(total.into())));
            }
        };
        let leave = |this: &mut Self, end| {
            total.map_or(Ok(()), |total| this.give(total.into(), &closure.body.result, end))
        };
        if closure.parameters.len() != 1 + usize::from(start.is_some()) {
            return obstacle(self.span, UNSUPPORTED);
        }
        self.closure_loop(statement, closure, &item, enter, leave)?;
        self.number(target, after, Recipe::Store);
        Ok(())
    }

    /// A loop whose body is a closure's, and whose item is the closure's last parameter.
    fn closure_loop(
        &mut self,
        statement: &'a Statement,
        closure: &'a Closure,
        item: &Item,
        enter: impl FnOnce(&mut Self),
        leave: impl FnOnce(&mut Self, Site) -> Planned,
    ) -> Planned {
        let body = &closure.body;
        let returns = body.statements.iter().any(|statement| !statement.exits().is_empty());
        let (Some(&parameter), false, None) =
            (closure.parameters.last(), returns, closure.source.capture)
        else {
            return obstacle(self.span, "a closure of an iterator has `move`, `return` or `?`");
        };
        let end = self.end_of(body);
        self.item_loop(statement, body, item, |this| {
            enter(this);
            this.define_item(parameter, item.clone(), body)?;
            this.statements(body)?;
            leave(this, end)
        })
    }

    /// A loop over `item`, which `statement` has the body of.
    pub(super) fn item_loop(
        &mut self,
        statement: &'a Statement,
        body: &'a Block,
        item: &Item,
        build: impl FnOnce(&mut Self) -> Planned,
    ) -> Planned {
        let whole = item.sources().into_iter().filter(|entries| entries.place.steps.is_empty());
        let sources: Vec<_> = whole.map(|entries| (entries.place.root, entries.site)).collect();
        self.repeat(statement, body, &sources, build)
    }

    /// Defines the variable that gets each item. If a pattern takes it apart, that is done there.
    pub(super) fn define_item(&mut self, id: VarId, item: Item, body: &Block) -> Planned {
        let is_pattern = self.variable(id).is_temporary();
        if is_pattern {
            self.note_definition(id, Site::Entry(body));
            self.items.insert(id, item);
            return Ok(());
        }
        self.bind_item(
            &Shape::Binding(id, Box::new(Shape::Ignored)),
            item,
            false,
            Site::Entry(body),
        )
    }

    /// Binds a pattern to an item. `derefs` says that the pattern has a `&` somewhere.
    pub(super) fn bind_item(
        &mut self,
        shape: &Shape,
        item: Item,
        derefs: bool,
        site: Site,
    ) -> Planned {
        match (shape, item) {
            (Shape::Fields(None, fields), Item::Pair(parts)) if fields.len() == 2 => {
                let mut pairs = fields.iter().zip(*parts);
                pairs.try_for_each(|((_, field), part)| self.bind_item(field, part, derefs, site))
            }
            (Shape::Binding(id, _), Item::Count(position)) if !self.variable(*id).mutable => {
                let value = self.position(&position);
                self.name_value(*id, value);
                self.declare(*id, site);
                Ok(())
            }
            (Shape::Binding(id, _), Item::Counted(bound)) => {
                self.number(
                    *id,
                    site,
                    Recipe::Counter { bound, step: None, reversed: false, inclusive: false },
                );
                self.declare(*id, site);
                Ok(())
            }
            (_, Item::Entry(entries)) => self.bind_entry(shape, &entries, derefs, site),
            (_, item) if shape.bindings().is_empty() || item.sources().is_empty() => {
                self.bind(shape, None, site)
            }
            _ => obstacle(
                self.span,
                "a pair from `zip` or `enumerate` is not taken apart by a pattern",
            ),
        }
    }

    fn bind_entry(
        &mut self,
        shape: &Shape,
        entries: &Entries,
        derefs: bool,
        site: Site,
    ) -> Planned {
        let position = self.position(&entries.position);
        let (step, load_step) = match (entries.width, shape) {
            (None, _) => (PathStep::Index(position), LoadStep::Entry(position, None)),
            (Some(width), Shape::Binding(id, _)) => {
                let width = match width {
                    Width::Exact(width) => self.numbering.need(width),
                    Width::Ragged => self.length((*id).into(), site),
                };
                (
                    PathStep::Range(Some(position), End::After(width)),
                    LoadStep::Entry(position, Some(width)),
                )
            }
            _ if shape.bindings().is_empty() => return Ok(()),
            _ => return obstacle(self.span, "a window or a chunk is taken apart by a pattern"),
        };
        let mut path = entries.path.clone();
        path.iter_mut().for_each(|path| path.steps.push(step.clone()));
        match shape {
            Shape::Binding(id, inner)
                if !self.variable(*id).mutable && inner.bindings().is_empty() =>
            {
                if (derefs || entries.copied) && entries.width.is_none() {
                    if let (Some(copy), Some(path)) = (self.declare(*id, site), path) {
                        self.act(Action::Move(copy.into(), Sink::Place(path)));
                    }
                } else {
                    self.note_definition(*id, site);
                    self.paths.insert(*id, path.filter(|_| self.variable(*id).active));
                }
                self.number_item(
                    *id,
                    site,
                    (&entries.place, entries.site),
                    load_step,
                    entries.shared && !derefs,
                );
                Ok(())
            }
            _ => self.bind(shape, path.map(super::flow::Scrutinee::part), site),
        }
    }
}

impl Entries {
    /// Whether the items are the entries from the first on, one at a time.
    fn is_whole(&self) -> bool {
        self.width.is_none() && self.position.skipped.is_empty() && self.position.reversed.is_none()
    }
}
