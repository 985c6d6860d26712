//! What the items of an iterator chain stand for.
//!
//! Where the links allow it, an item's position follows from the trip. Otherwise the forward half
//! tracks it. No adaptor that is planned holds an item back, so a link always works on the latest
//! item of the one before it, and one cotangent for each closure's result is enough.

use super::build::{Builder, Planned, obstacle};
use super::patterns::{Reading, Spot, View};
use super::stream::*;
use super::*;
use crate::ir::*;

/// What each trip of a chain yields.
#[derive(Clone)]
pub(super) enum Item {
    Constant,
    /// A number of the range with this start.
    Counted(ValueId),
    /// What `enumerate` adds.
    Count(Position),
    Entry(Box<Entries>, Index),
    /// An entry of the item before, which has this kind.
    Inner(Box<Item>, Index),
    Pair(Box<[Item; 2]>),
    Place(Path),
    Copied(Box<Item>),
}

#[derive(Clone)]
pub(super) enum Index {
    Trip(Position),
    Gauge(CellId),
    First,
}

/// The frames that a chain runs, so far.
#[derive(Default)]
pub(super) struct Events {
    pub(super) frames: Vec<(FrameId, Site)>,
}

impl Item {
    /// Passes over the first `count` items. A range's numbers are then simply stored.
    fn skip(&mut self, count: ValueId) {
        match self {
            Item::Counted(_) => *self = Item::Constant,
            Item::Count(position) | Item::Entry(_, Index::Trip(position)) => {
                position.skipped.push(count)
            }
            Item::Pair(parts) => parts.iter_mut().for_each(|part| part.skip(count)),
            Item::Copied(item) => item.skip(count),
            _ => {}
        }
    }

    /// The variables whose entries the items are.
    pub(super) fn sources(&self) -> Vec<(VarId, Site)> {
        match self {
            Item::Entry(entries, _) => match (&entries.source, &entries.path) {
                (Some((place, site)), Some(Path { root: Root::Local(..), .. }))
                    if place.steps.is_empty() =>
                {
                    vec![(place.root, *site)]
                }
                _ => Vec::new(),
            },
            Item::Pair(parts) => parts.iter().flat_map(Item::sources).collect(),
            Item::Copied(item) => item.sources(),
            _ => Vec::new(),
        }
    }
}

impl<'a> Stream<'a> {
    /// The sequence, if the items are its entries from the first on, one at a time.
    pub(super) fn whole(&self) -> Option<&Entries> {
        match &self.link {
            Link::Entries(entries) if entries.width.is_none() => Some(entries),
            Link::Through(source, Adaptor::Copied) => source.whole(),
            _ => None,
        }
    }

    /// Whether each item's position follows from the number of items before it.
    fn is_regular(&self) -> bool {
        match &self.link {
            Link::Constant(_) | Link::Entries(_) => true,
            Link::Zip(sources) => sources.iter().all(Stream::is_regular),
            Link::Through(source, Adaptor::Rev)
                if source.whole().is_some_and(|entries| entries.source.is_some()) =>
            {
                true
            }
            Link::Through(
                source,
                Adaptor::Enumerate | Adaptor::Copied | Adaptor::Skip(_) | Adaptor::Take,
            ) => source.is_regular(),
            _ => self.is_constant(),
        }
    }

    /// What tells how many items `taker` will get.
    pub(super) fn trips(&self, taker: &Statement) -> Option<Trips<'a>> {
        let (place, is_borrowed) = match &taker.kind {
            StatementKind::Let(_, Op::Call(call)) => (call.callee.place()?, false),
            StatementKind::Let(_, Op::For(_, Iterable::Value(values), _)) => match values {
                Operand::Place(place) => (place, false),
                Operand::Borrow(_, place) => (place, true),
                _ => return None,
            },
            _ => return None,
        };
        match self.whole().and_then(|entries| entries.source.as_ref()) {
            Some((source, _)) if source == place => Some(Trips::Entries(place.clone())),
            _ => (self.is_regular() && !is_borrowed).then(|| Trips::Hinted(place.clone())),
        }
    }

    /// Whether the chain runs a frame of its own.
    pub(super) fn has_events(&self) -> bool {
        self.links().iter().any(|link| match link {
            Link::Map(..) | Link::Look(..) => true,
            Link::Chain(sources) => !sources.iter().all(Stream::is_constant),
            _ => false,
        })
    }
}

impl<'a> Builder<'a> {
    pub(super) fn wrap(&mut self, input: Input, wrap: Wrap) {
        self.plan.wraps.entry(input).or_default().push(wrap);
    }

    /// The item of a chain that has no events, for a frame that runs once for each.
    pub(super) fn loop_item(&mut self, stream: &Stream<'a>) -> Planned<Item> {
        match stream.is_regular() {
            true => Ok(self.regular_item(stream)),
            false => self.tracked_item(stream, &mut Events::default()),
        }
    }

    fn regular_item(&mut self, stream: &Stream<'a>) -> Item {
        match &stream.link {
            Link::Constant(start) => start.map_or(Item::Constant, Item::Counted),
            Link::Entries(entries) => {
                Item::Entry(entries.clone(), Index::Trip(Position::default()))
            }
            Link::Zip(sources) => {
                Item::Pair(Box::new(sources.each_ref().map(|source| self.regular_item(source))))
            }
            Link::Through(source, adaptor) => {
                let mut item = self.regular_item(source);
                match (adaptor, source.whole().and_then(|entries| entries.source.clone())) {
                    (Adaptor::Enumerate, _) => {
                        Item::Pair(Box::new([Item::Count(Position::default()), item]))
                    }
                    (Adaptor::Copied, _) => Item::Copied(Box::new(item)),
                    (Adaptor::Take, _) => item,
                    (&Adaptor::Skip(count), _) => {
                        item.skip(count);
                        item
                    }
                    (Adaptor::Rev, Some((place, site))) => {
                        let reversed = Some(self.length(place, site));
                        let entries = Box::new(source.whole().expect("it has a source").clone());
                        let entry = Item::Entry(
                            entries,
                            Index::Trip(Position { reversed, ..Position::default() }),
                        );
                        if matches!(item, Item::Copied(_)) {
                            Item::Copied(Box::new(entry))
                        } else {
                            entry
                        }
                    }
                    _ => Item::Constant,
                }
            }
            _ => Item::Constant,
        }
    }

    /// The item of any chain, whose frames are added to `events`.
    pub(super) fn tracked_item(
        &mut self,
        stream: &Stream<'a>,
        events: &mut Events,
    ) -> Planned<Item> {
        Ok(match &stream.link {
            _ if stream.is_constant() => Item::Constant,
            Link::Constant(_) => Item::Constant,
            Link::Single(path) => Item::Place(path.clone()),
            Link::Entries(entries) => {
                let gauge = self.new_cell(Cell::Gauge);
                self.wrap(stream.input, Wrap::Track(gauge));
                Item::Entry(entries.clone(), Index::Gauge(gauge))
            }
            Link::Zip(sources) => Item::Pair(Box::new([
                self.tracked_item(&sources[0], events)?,
                self.tracked_item(&sources[1], events)?,
            ])),
            Link::Chain(sources) => {
                let key = self.new_key();
                let (latest, mut key) = (self.spare(key), Some(key));
                for source in sources.iter() {
                    let (item, key) = (self.tracked_item(source, events)?, key.take());
                    self.watch(source.input, events, |this, site| {
                        key.into_iter().for_each(|key| this.tap(site, Tap::BindItem(key)));
                        this.give_item(latest.into(), &item, site);
                        Ok(())
                    })?;
                }
                Item::Place(latest.into())
            }
            Link::Look(source, closure) => {
                let item = self.tracked_item(source, events)?;
                self.look(closure, &item, events)?;
                item
            }
            Link::Map(source, closure, _, results) => {
                let item = self.tracked_item(source, events)?;
                return self.map(stream.input, item, (closure, *results), events);
            }
            Link::Through(source, adaptor) => {
                let item = self.tracked_item(source, events)?;
                match adaptor {
                    Adaptor::Enumerate => Item::Pair(Box::new([Item::Constant, item])),
                    Adaptor::Copied => Item::Copied(Box::new(item)),
                    Adaptor::Flatten if matches!(item, Item::Pair(_)) => {
                        return obstacle(self.span, UNSUPPORTED);
                    }
                    Adaptor::Flatten => {
                        let (gauge, key) = (self.new_cell(Cell::Gauge), self.new_key());
                        self.check(Check::Family(key, "Iterable"));
                        self.wrap(source.input, Wrap::Restart(gauge, key));
                        self.wrap(stream.input, Wrap::Advance(gauge));
                        Item::Inner(Box::new(item), Index::Gauge(gauge))
                    }
                    _ => item,
                }
            }
        })
    }

    /// A closure whose result holds no floats, and whose parameters all get this item.
    pub(super) fn look(
        &mut self,
        closure: &'a Closure,
        item: &Item,
        events: &mut Events,
    ) -> Planned {
        self.event(&closure.body, events, |this| {
            for position in 0..closure.parameters.len() {
                let view = this.item_view(item, Site::Entry(&closure.body));
                this.bind_parameter(closure, position, view)?;
            }
            this.closure_body(closure, None, None)
        })
    }

    fn map(
        &mut self,
        output: Input,
        item: Item,
        (closure, results): (&'a Closure, Results),
        events: &mut Events,
    ) -> Planned<Item> {
        let (key, site) = (self.new_key(), Site::Entry(&closure.body));
        let latest = Path::from(self.spare(key));
        let index = match results {
            Results::Items => None,
            Results::Optional => Some(Index::First),
            Results::Flattened => {
                let gauge = self.new_cell(Cell::Gauge);
                self.tap(site, Tap::Restart(gauge));
                self.wrap(output, Wrap::Advance(gauge));
                Some(Index::Gauge(gauge))
            }
        };
        self.event(&closure.body, events, |this| {
            let view = this.item_view(&item, site);
            this.bind_parameter(closure, 0, view)?;
            match this.row_of(closure).filter(|_| results == Results::Flattened) {
                Some(row) => this.flattened_row(closure, row, latest.clone(), key),
                None => this.closure_body(closure, Some(latest.clone()), Some(key)),
            }
        })?;
        let Some(index) = index else { return Ok(Item::Place(latest)) };
        self.check(Check::Family(key, "Iterable"));
        Ok(Item::Inner(Box::new(Item::Place(latest)), index))
    }

    /// The variable that a closure ends in, if that looks like an iterator over a whole sequence.
    fn row_of(&self, closure: &Closure) -> Option<VarId> {
        let is_plain = |statement: &Statement| {
            matches!(
                &statement.kind,
                StatementKind::Let(_, Op::Call(Call { callee: Callee::Method(_, name, _), .. }))
                    if crate::names::is_one_of("iter into_iter copied cloned", name)
            )
        };
        let leaves = closure.body.statements.iter().any(|statement| !statement.exits().is_empty());
        closure
            .body
            .result
            .variable()
            .filter(|_| !leaves && closure.body.statements.last().is_some_and(is_plain))
    }

    /// A closure of `flat_map` that ends in such an iterator, which stands for its sequence.
    fn flattened_row(
        &mut self,
        closure: &'a Closure,
        row: VarId,
        latest: Path,
        key: KeyId,
    ) -> Planned {
        self.closure_statements(closure, None, None)?;
        let stream = self.streams.remove(&row);
        let Some(Entries {
            source: Some((place, site)), path, reference: None | Some(false), ..
        }) = stream.as_ref().and_then(Stream::whole).cloned()
        else {
            return obstacle(self.span, UNSUPPORTED);
        };
        self.tap(site, Tap::Bind(key, place));
        self.act(Action::Move(latest, path.map_or(Sink::Nowhere, Sink::Place)));
        Ok(())
    }

    /// Plans a block that takes turns with the chain's other frames.
    pub(super) fn event(
        &mut self,
        block: &Block,
        events: &mut Events,
        build: impl FnOnce(&mut Self) -> Planned,
    ) -> Planned {
        let frame = self.repeated(|this| this.frame(block, build))?;
        events.frames.push((frame, Site::Entry(block)));
        Ok(())
    }

    /// Adds a frame that runs for each item that `input` is given.
    pub(super) fn watch(
        &mut self,
        input: Input,
        events: &mut Events,
        build: impl FnOnce(&mut Self, Site) -> Planned,
    ) -> Planned {
        let frame = self
            .repeated(|this| this.blockless_frame(|this| build(this, Site::Watcher(this.frame))))?;
        self.wrap(input, Wrap::Watch(frame));
        events.frames.push((frame, Site::Watcher(frame)));
        Ok(())
    }

    /// The action that sends the cotangent at `path` to where an item came from.
    pub(super) fn move_to_item(&mut self, path: Path, item: &Item, site: Site) -> Action {
        let mut parts = Vec::new();
        self.item_view(item, site).list(Vec::new(), &mut parts);
        Action::Move(path, Sink::of(parts))
    }

    pub(super) fn give_item(&mut self, path: Path, item: &Item, site: Site) {
        let action = self.move_to_item(path, item, site);
        self.act(action);
    }

    fn index(&mut self, index: &Index, scale: Option<ValueId>, site: Site) -> ValueId {
        let position = match index {
            Index::Trip(position) => Position { scale, ..position.clone() },
            Index::Gauge(gauge) if scale.is_none() => return self.gauge(*gauge, site),
            Index::Gauge(gauge) => {
                Position { from: Some(self.gauge(*gauge, site)), scale, ..Position::default() }
            }
            Index::First => unreachable!("only an inner entry is at a fixed position"),
        };
        self.position(&position)
    }

    /// What the latest item stands for, in the frame that starts at `site`.
    pub(super) fn item_view(&mut self, item: &Item, site: Site) -> View {
        match item {
            Item::Constant => View::Constant,
            Item::Counted(start) => View::Counted(*start),
            Item::Count(position) => View::Count(self.position(position)),
            Item::Place(path) => View::Place(Spot::new(path.clone())),
            Item::Pair(parts) => {
                View::Tuple(parts.iter().map(|part| self.item_view(part, site)).collect())
            }
            Item::Copied(item) => self.item_view(item, site).copied(),
            Item::Inner(outer, index) => {
                let View::Place(spot) = self.item_view(outer, site).settled() else {
                    return View::Constant;
                };
                let index = match index {
                    Index::First => Offset::default(),
                    index => self.index(index, None, site).into(),
                };
                View::Place(Spot::new(spot.path.then(PathStep::Index(index))))
            }
            Item::Entry(entries, index) => {
                let scale = entries.width.filter(|width| !width.overlap).map(|width| width.size);
                let start = self.index(index, scale, site);
                let size = entries.width.map(|width| self.numbering.need(width.size));
                let limit = entries.width.and_then(|width| width.limit);
                let step = match size {
                    Some(size) => {
                        PathStep::Range(start.into(), Offset::from(start).and(size), limit)
                    }
                    None => PathStep::Index(start.into()),
                };
                let view = entries.path.clone().map_or(View::Constant, |path| {
                    View::Place(Spot {
                        borrowed: entries.reference.is_some(),
                        shared: entries.reference == Some(false),
                        ..Spot::new(path.then(step))
                    })
                });
                let Some(source) = entries.source.clone() else { return view };
                let entry = Entry { position: start, is_slice: size.is_some(), keys: None };
                let shared = entries.reference == Some(false);
                View::Item(Box::new(view), Box::new(Reading { source, entry, shared }))
            }
        }
    }
}
