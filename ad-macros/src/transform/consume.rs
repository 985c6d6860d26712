//! The ends of iterator chains: `for`, `extend`, and the methods that use a chain up.

use syn::Ident;

use super::build::{Builder, Planned, obstacle};
use super::flow::success;
use super::items::{Events, Item};
use super::patterns::{Scope, Spot, View};
use super::stream::{Entries, Link, Results, Stream, UNSUPPORTED};
use super::*;
use crate::ir::*;
use crate::names::is_one_of;

/// Consumers whose result holds no floats, whatever the items are.
const TESTS: &str = "any all position rposition count";
/// Consumers that give the last item that they looked at.
const FINDS: &str = "find last next nth next_back";
const EXTREMES: &str = "min_by max_by min_by_key max_by_key";

pub(super) fn is_consumer(name: &Ident) -> bool {
    ["sum product collect fold for_each reduce", TESTS, FINDS, EXTREMES]
        .iter()
        .any(|list| is_one_of(list, name))
}

fn has_exits(closure: &Closure) -> bool {
    closure.body.statements.iter().any(|statement| !statement.exits().is_empty())
}

/// What a `map` is given, its closure, and its statement.
type LastMap<'s, 'a> = (&'s Stream<'a>, &'a Closure, &'a Statement);

impl<'a> Stream<'a> {
    /// The `map` that ends the chain, if it is its only frame and `holder` is its own result.
    fn last_map(&self, holder: Option<VarId>) -> Option<LastMap<'_, 'a>> {
        let Link::Map(source, closure, map, Results::Items) = &self.link else { return None };
        let is_direct = map.definitions() == holder.as_slice() && closure.source.capture.is_none();
        (is_direct && !source.has_events()).then_some((source, closure, map))
    }
}

impl<'a> Builder<'a> {
    pub(super) fn for_each_item(
        &mut self,
        statement: &'a Statement,
        id: VarId,
        values: &'a Operand,
        body: &'a Block,
    ) -> Planned {
        let stream = self.stream_of(values, (statement, 0))?;
        self.each_item(statement, &stream, (statement, body), true, |this, view| {
            this.bind_variable(id, view, Site::Entry(body), Scope::of(body))?;
            this.statements(body)
        })
    }

    /// Plans a `body`, which lies in the statement given with it, that runs once for each item. If
    /// it is `direct`, it can borrow the stack.
    fn each_item(
        &mut self,
        consumer: &'a Statement,
        stream: &Stream<'a>,
        (statement, body): (&'a Statement, &'a Block),
        direct: bool,
        build: impl FnOnce(&mut Self, View) -> Planned,
    ) -> Planned {
        let (mut events, site) = (Events::default(), Site::Entry(body));
        if direct && !stream.has_events() {
            let item = self.loop_item(stream)?;
            self.repeat(statement, body, &item.sources(), |this| {
                let view = this.item_view(&item, site);
                build(this, view)
            })?;
            if let Some(trips) = stream.trips(statement) {
                self.make_room((statement, consumer), body, trips);
            }
            // Any other variable may be a `&mut`, which the wrapper would move.
            if let StatementKind::Let(_, Op::Call(call)) = &statement.kind
                && let Some(place) = call.callee.place().filter(|place| place.steps.is_empty())
                && (self.variable(place.root).is_temporary() || !stream.is_constant())
            {
                self.wrap((statement, 0), Wrap::Inline);
            }
            return Ok(());
        }
        let item = self.tracked_item(stream, &mut events)?;
        self.event(body, &mut events, |this| {
            let view = this.item_view(&item, site);
            build(this, view)
        })?;
        self.take_turns(consumer, events);
        Ok(())
    }

    fn take_turns(&mut self, consumer: &Statement, events: Events) {
        let turns = self.new_cell(Cell::Turns);
        self.tap(Site::Before(consumer), Tap::StartTurns(turns));
        for (i, &(frame, site)) in events.frames.iter().enumerate() {
            self.plan.frames[frame.0].event = Some(i as u32 + 1);
            self.plan.taps.entry(site).or_default().insert(0, Tap::TakeTurn(turns));
        }
        self.act(Action::Turns(events.frames.into_iter().map(|event| event.0).collect()));
    }

    /// Plans a frame that runs for each item that the consumer takes.
    fn watch_items(
        &mut self,
        statement: &Statement,
        stream: &Stream<'a>,
        build: impl FnOnce(&mut Self, &Item, Site) -> Planned,
    ) -> Planned {
        let mut events = Events::default();
        let item = self.tracked_item(stream, &mut events)?;
        self.watch(stream.input, &mut events, |this, site| build(this, &item, site))?;
        self.take_turns(statement, events);
        Ok(())
    }

    /// The same, with the number of items before each.
    fn watch_counted(
        &mut self,
        stream: &Stream<'a>,
        events: &mut Events,
        build: impl FnOnce(&mut Self, &Item, ValueId, Site) -> Planned,
    ) -> Planned {
        let (item, count) = (self.tracked_item(stream, events)?, self.new_cell(Cell::Gauge));
        self.wrap(stream.input, Wrap::Track(count));
        self.watch(stream.input, events, |this, site| {
            let count = this.gauge(count, site);
            build(this, &item, count, site)
        })
    }

    /// Stores the items in the entries of `path`, from `start` on.
    fn fill(
        &mut self,
        statement: &Statement,
        stream: &Stream<'a>,
        path: Path,
        start: Offset,
    ) -> Planned {
        let mut events = Events::default();
        self.watch_counted(stream, &mut events, |this, item, count, site| {
            this.give_item(path.then(PathStep::Index(start.and(count))), item, site);
            Ok(())
        })?;
        self.take_turns(statement, events);
        Ok(())
    }

    pub(super) fn extend(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        call: &'a Call,
    ) -> Planned {
        let (place, site) = (call.callee.place().expect("it is a method"), Site::Before(statement));
        self.check_family(place, site, "Sequence");
        let stream = self.stream_of(&call.arguments[0], (statement, 1))?;
        self.define(target, Site::After(statement));
        let Some(path) = self.path_for(place, site, Some(true)) else {
            return self.watch_items(statement, &stream, |_, _, _| Ok(()));
        };
        let len = self.length(place.clone(), site);
        self.act(Action::Shorten(path.clone(), len));
        if stream.is_constant() {
            return Ok(());
        }
        if let Some(Entries { source: Some((place, site)), path: Some(source), .. }) =
            stream.whole().cloned()
        {
            let count = self.length(place, site);
            let added = PathStep::Range(len.into(), Offset::from(len).and(count), None);
            let all = PathStep::Range(Offset::default(), count.into(), None);
            self.act(Action::Move(path.then(added), Sink::Place(source.then(all))));
            return Ok(());
        }
        // An index may be the user's, which needs the stack after the closure has borrowed it.
        let may_locate = place.indices().next().is_some()
            && path.steps.iter().any(|step| matches!(step, PathStep::Located(..)));
        match stream.last_map(call.arguments[0].variable()).filter(|_| !may_locate) {
            Some(map) => {
                self.wrap((statement, 1), Wrap::Gather);
                self.map_into(statement, map, path, len.into())
            }
            None => self.fill(statement, &stream, path, len.into()),
        }
    }

    /// The same as [`Self::fill`], with the results of a `map` going straight to the entries.
    fn map_into(
        &mut self,
        consumer: &'a Statement,
        (source, closure, map): LastMap<'_, 'a>,
        path: Path,
        start: Offset,
    ) -> Planned {
        self.each_item(consumer, source, (map, &closure.body), true, |this, view| {
            this.bind_parameter(closure, 0, view)?;
            let entry = PathStep::Index(start.and(this.position(&Position::default())));
            this.closure_body(closure, Some(path.then(entry)), None)
        })
    }

    pub(super) fn consume(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        stream: Stream<'a>,
        name: &Ident,
        arguments: &'a [Operand],
    ) -> Planned {
        let after = Site::After(statement);
        self.note_definition(target, after);
        match (&*name.to_string(), arguments) {
            ("for_each", [Operand::Closure(closure)]) => {
                self.fold(statement, &stream, None, closure)?
            }
            ("fold", [start, Operand::Closure(closure)]) => {
                // The result's cotangent is the accumulator's between trips, so it is needed even
                // if the result is not used.
                let total = self.cotangent(target);
                self.give(total.into(), start, Site::Before(statement))?;
                self.fold(statement, &stream, Some(total.into()), closure)?;
            }
            ("reduce", [Operand::Closure(closure)]) => {
                self.reduce(statement, target, &stream, closure)?
            }
            ("sum" | "collect", []) => self.gather(statement, target, &stream, name == "sum")?,
            ("product", []) => {
                let (total, product) = (self.cotangent(target), self.new_cell(Cell::Product));
                self.watch_items(statement, &stream, |this, item, site| {
                    let (slot, factor) = (this.slot_in(this.frame), this.term(item, site)?);
                    this.tap(site, Tap::Multiply(slot, product));
                    this.act(Action::Unmultiply(total, slot, factor));
                    Ok(())
                })?;
            }
            _ => self.search(statement, target, &stream, name, arguments)?,
        }
        self.number(target, after, Recipe::Store);
        Ok(())
    }

    /// The place of an item that must be a number.
    fn term(&mut self, item: &Item, site: Site) -> Planned<Option<Path>> {
        match self.item_view(item, site).settled() {
            View::Place(spot) => Ok(Some(spot.path)),
            View::Constant => Ok(None),
            _ => obstacle(self.span, UNSUPPORTED),
        }
    }

    /// `sum`, or else `collect`.
    fn gather(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        stream: &Stream<'a>,
        sums: bool,
    ) -> Planned {
        let result = self.cotangent(target);
        if !sums {
            self.check_family(&target.into(), Site::After(statement), "Collected");
        }
        if let Some((Some((place, site)), path)) =
            stream.whole().map(|all| (all.source.clone(), all.path.clone()))
        {
            if let Some(path) = path {
                let all = path.then(PathStep::Range(
                    Offset::default(),
                    self.length(place, site).into(),
                    None,
                ));
                self.act(if sums {
                    Action::SpreadOver(result, all)
                } else {
                    Action::Move(result.into(), Sink::Place(all))
                });
            }
            return Ok(());
        }
        let last_map = stream.last_map(statement.uses().first().copied());
        if let Some(map) = last_map.filter(|_| !sums) {
            return self.map_into(statement, map, result.into(), Offset::default());
        }
        if let Some((source, closure, map)) = last_map.filter(|map| !has_exits(map.1)) {
            return self.each_item(statement, source, (map, &closure.body), true, |this, view| {
                this.bind_parameter(closure, 0, view)?;
                this.closure_statements(closure, None, None)?;
                match this.sink(&closure.body.result, this.end_of(&closure.body))? {
                    Sink::Place(term) => this.act(Action::Spread(result, term)),
                    Sink::Nowhere => {}
                    _ => return obstacle(this.span, UNSUPPORTED),
                }
                Ok(())
            });
        }
        if !sums {
            return self.fill(statement, stream, result.into(), Offset::default());
        }
        self.watch_items(statement, stream, |this, item, site| {
            this.term(item, site)?
                .into_iter()
                .for_each(|term| this.act(Action::Spread(result, term)));
            Ok(())
        })
    }

    /// Defines a closure's first parameter as a copy of the accumulator.
    fn accumulator(&mut self, closure: &'a Closure, total: &Path) -> Planned {
        let view = View::Place(Spot { copied: true, ..Spot::new(total.clone()) });
        self.bind_parameter(closure, 0, view)
    }

    /// `fold` into `total`, or with none, `for_each`.
    fn fold(
        &mut self,
        statement: &'a Statement,
        stream: &Stream<'a>,
        total: Option<Path>,
        closure: &'a Closure,
    ) -> Planned {
        let direct = closure.source.capture.is_none();
        self.each_item(statement, stream, (statement, &closure.body), direct, |this, view| {
            total.iter().try_for_each(|total| this.accumulator(closure, total))?;
            this.bind_parameter(closure, usize::from(total.is_some()), view)?;
            this.closure_body(closure, total, None)
        })
    }

    fn reduce(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        stream: &Stream<'a>,
        closure: &'a Closure,
    ) -> Planned {
        let (result, key, mut events) = (self.cotangent(target), self.new_key(), Events::default());
        let (total, latest) = (self.part(result.into(), vec![success()], key), self.spare(key));
        self.watch_counted(stream, &mut events, |this, item, count, site| {
            this.tap(site, Tap::BindItem(key));
            this.give_item(latest.into(), item, site);
            let first = Action::Move(total.clone(), Sink::Place(latest.into()));
            this.act(Action::When(count, None, Box::new(first)));
            Ok(())
        })?;
        self.event(&closure.body, &mut events, |this| {
            this.accumulator(closure, &total)?;
            this.bind_parameter(closure, 1, View::Place(Spot::new(latest.into())))?;
            this.closure_body(closure, Some(total.clone()), None)
        })?;
        self.take_turns(statement, events);
        Ok(())
    }

    /// A consumer that tests the items, or picks one.
    fn search(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        stream: &Stream<'a>,
        name: &Ident,
        arguments: &'a [Operand],
    ) -> Planned {
        let is_test = is_one_of(TESTS, name);
        let is_backwards = is_one_of("next_back rposition", name);
        let is_search = [TESTS, FINDS, EXTREMES].iter().any(|list| is_one_of(list, name));
        let (closure, is_plain) = match arguments {
            [Operand::Closure(closure)] => (Some(&**closure), true),
            _ => (
                None,
                !arguments.iter().any(|other| {
                    other.has_code() || other.sources().into_iter().any(|id| self.is_code(id))
                }),
            ),
        };
        if !is_search || !is_plain || is_backwards && stream.flattens() {
            return obstacle(self.span, UNSUPPORTED);
        }
        let effects =
            closure.filter(|closure| !self.is_query(closure, is_test && stream.may_yield_mut()));
        let result = self
            .declare(target, Site::After(statement))
            .filter(|_| !is_test && !stream.is_constant());
        if let Some(closure) = effects {
            // Which items a comparison is given is not tracked.
            if !is_test && !stream.is_constant() {
                return obstacle(
                    self.span,
                    "a closure that picks an item may change active values",
                );
            }
            let mut events = Events::default();
            let item = self.tracked_item(stream, &mut events)?;
            self.look(closure, &item, &mut events)?;
            self.take_turns(statement, events);
            return Ok(());
        }
        let has_effects = stream.links().into_iter().any(|link| match link {
            Link::Map(source, closure, ..) => !self.is_query(closure, source.may_yield_mut()),
            link => matches!(link, Link::Look(..)),
        });
        let Some(result) = result else {
            return if has_effects {
                self.watch_items(statement, stream, |_, _, _| Ok(()))
            } else {
                Ok(())
            };
        };
        let found = Path::from(result).then(PathStep::Index(Offset::default()));
        if is_one_of(FINDS, name) {
            // The first frame that is undone takes the cotangent, and leaves zero.
            return self.watch_items(statement, stream, |this, item, site| {
                this.give_item(found, item, site);
                Ok(())
            });
        }
        let (gauge, mut events) = (self.new_cell(Cell::Gauge), Events::default());
        let chosen = self.gauge(gauge, Site::After(statement));
        self.watch_counted(stream, &mut events, |this, item, count, site| {
            let action = this.move_to_item(found, item, site);
            this.act(Action::When(count, Some(chosen), Box::new(action)));
            Ok(())
        })?;
        self.wrap(stream.input, Wrap::Choose(gauge));
        self.take_turns(statement, events);
        Ok(())
    }
}
