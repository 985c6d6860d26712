//! Iterator chains. The forward half runs a chain as written. Here its links are collected, and
//! once it is consumed they tell what each item stands for.

use proc_macro2::Span;
use syn::Ident;

use super::build::{Builder, Planned, obstacle};
use super::consume::is_consumer;
use super::*;
use crate::ir::*;
use crate::names::{self, is_one_of};

pub(super) const UNSUPPORTED: &str =
    "an iterator over active values is used in a way that is not compiled";

/// Adaptors that pass some of their items on, each as soon as they get it.
const SIEVES: &str = "filter take_while skip_while inspect step_by fuse";

pub(super) fn is_adaptor(name: &Ident) -> bool {
    let others =
        "map filter_map map_while flat_map flatten zip chain enumerate copied cloned skip take rev";
    is_one_of(SIEVES, name) || is_one_of(others, name)
}

/// A chain that has not been consumed yet.
pub(super) struct Stream<'a> {
    pub(super) link: Link<'a>,
    /// Where the next link takes it.
    pub(super) input: Input,
    frame: FrameId,
    span: Span,
}

pub(super) enum Link<'a> {
    /// Items that carry no derivative, with the first if they are a range's.
    Constant(Option<ValueId>),
    Entries(Box<Entries>),
    /// The one item of `once`.
    Single(Path),
    /// A closure, its statement, and what becomes of its results.
    Map(Box<Stream<'a>>, &'a Closure, &'a Statement, Results),
    /// A closure that is shown each item, and may have effects.
    Look(Box<Stream<'a>>, &'a Closure),
    Zip(Box<[Stream<'a>; 2]>),
    Chain(Box<[Stream<'a>; 2]>),
    Through(Box<Stream<'a>>, Adaptor),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Results {
    Items,
    /// Each is an `Option`.
    Optional,
    /// Each is a sequence.
    Flattened,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Adaptor {
    Enumerate,
    Copied,
    Skip(ValueId),
    Take,
    Rev,
    Sieve,
    Flatten,
}

#[derive(Clone)]
pub(super) struct Entries {
    /// The sequence, and where the forward half has it.
    pub(super) source: Option<(Place, Site)>,
    pub(super) path: Option<Path>,
    pub(super) width: Option<Width>,
    /// `Some(false)` if an item is a shared reference, `Some(true)` if a mutable one.
    pub(super) reference: Option<bool>,
}

/// The length of the parts that `windows` and `chunks` give.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub(super) size: ValueId,
    pub(super) overlap: bool,
    /// The length of the sequence, if the last part may be shorter.
    pub(super) limit: Option<ValueId>,
}

impl<'a> Stream<'a> {
    /// This link and all before it.
    pub(super) fn links(&self) -> Vec<&Link<'a>> {
        let before = match &self.link {
            Link::Map(source, ..) | Link::Look(source, _) | Link::Through(source, _) => {
                source.links()
            }
            Link::Zip(sources) | Link::Chain(sources) => {
                sources.iter().flat_map(Stream::links).collect()
            }
            _ => Vec::new(),
        };
        before.into_iter().chain([&self.link]).collect()
    }

    pub(super) fn is_constant(&self) -> bool {
        !self.links().iter().any(|link| {
            matches!(link, Link::Entries(_) | Link::Single(_) | Link::Map(..) | Link::Look(..))
        })
    }

    pub(super) fn flattens(&self) -> bool {
        let flattens = |link: &&Link<'_>| {
            matches!(link, Link::Through(_, Adaptor::Flatten) | Link::Map(.., Results::Flattened))
        };
        self.links().iter().any(flattens)
    }

    pub(super) fn may_yield_mut(&self) -> bool {
        self.links()
            .iter()
            .any(|link| matches!(link, Link::Entries(entries) if entries.reference != Some(false)))
    }
}

impl<'a> Builder<'a> {
    /// Fails if a chain was put to some other use than the ones that are planned.
    pub(super) fn streams_consumed(&self) -> Planned {
        self.streams.values().next().map_or(Ok(()), |stream| obstacle(stream.span, UNSUPPORTED))
    }

    fn stream(&self, link: Link<'a>, input: Input) -> Stream<'a> {
        Stream { link, input, frame: self.frame, span: self.span }
    }

    /// Makes `target` hold the chain in `value`, and gives whether there is one.
    pub(super) fn pass_stream(&mut self, target: VarId, value: &Operand, site: Site) -> bool {
        let source = value.variable().filter(|&id| self.usage.is_used_once(id));
        let Some(stream) = source.and_then(|id| self.streams.remove(&id)) else { return false };
        self.introduce(target, site);
        self.streams.insert(target, stream);
        true
    }

    /// The chain in a variable, which `input` uses up.
    pub(super) fn take_stream(
        &mut self,
        place: &Place,
        input: Input,
    ) -> Planned<Option<Stream<'a>>> {
        let Some(stream) = self.streams.remove(&place.root) else { return Ok(None) };
        if !place.steps.is_empty()
            || !self.usage.is_used_once(place.root)
            || stream.frame != self.frame
        {
            return obstacle(stream.span, UNSUPPORTED);
        }
        Ok(Some(Stream { input, ..stream }))
    }

    fn entries(&mut self, place: &Place, site: Site, reference: Option<bool>) -> Entries {
        self.check_family(place, site, "Listed");
        let is_borrow = place.steps.is_empty() && self.borrows.contains(&place.root);
        let is_shared = is_borrow && !self.variable(place.root).writable();
        let reference = reference.or(is_borrow.then_some(!is_shared));
        let path = match reference {
            Some(written) => self.path_for(place, site, Some(written)),
            None => self.snapshot(place, site),
        };
        if let (Some(path), Some(_)) = (&path, reference) {
            self.check_frozen(path);
        }
        Entries { source: Some((place.clone(), site)), path, width: None, reference }
    }

    fn constant(&self, place: &Place, input: Input) -> Stream<'a> {
        let start = self.ranges.get(&place.root).copied().filter(|_| place.steps.is_empty());
        self.stream(Link::Constant(start), input)
    }

    /// The items of a place that is iterated over by value.
    fn stream_in(&mut self, place: &Place, input: Input) -> Planned<Stream<'a>> {
        Ok(match self.take_stream(place, input)? {
            Some(stream) => stream,
            None if !self.variable(place.root).active => self.constant(place, input),
            None => {
                let entries = self.entries(place, Site::Before(input.0), None);
                self.stream(Link::Entries(Box::new(entries)), input)
            }
        })
    }

    /// The items of an operand that a loop, `zip`, `chain` or `extend` iterates over.
    pub(super) fn stream_of(&mut self, operand: &'a Operand, input: Input) -> Planned<Stream<'a>> {
        let site = Site::Before(input.0);
        let entries = match operand {
            Operand::Place(place) => return self.stream_in(place, input),
            _ if !self.is_active(operand) => return Ok(self.stream(Link::Constant(None), input)),
            Operand::Borrow(mutable, place) => self.entries(place, site, Some(*mutable)),
            Operand::Aggregate(Aggregate::Array | Aggregate::Vec, _) => {
                let key = self.operand_key(operand, site)?;
                let own = self.spare(key);
                self.give(own.into(), operand, site)?;
                Entries { source: None, path: Some(own.into()), width: None, reference: None }
            }
            _ => return obstacle(self.span, UNSUPPORTED),
        };
        Ok(self.stream(Link::Entries(Box::new(entries)), input))
    }

    /// Plans a call that starts, extends or consumes a chain, and gives whether it does.
    pub(super) fn stream_call(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        call: &'a Call,
    ) -> Planned<bool> {
        let (site, input) = (Site::Before(statement), (std::ptr::from_ref(statement), 0));
        let link = match (&call.callee, &call.arguments[..]) {
            (Callee::Path(path), [a, b])
                if names::last(&path.path) == "zip" && self.usage.is_iterator(target) =>
            {
                self.check_std(call, site);
                Link::Zip(Box::new([
                    self.stream_of(a, (input.0, 1))?,
                    self.stream_of(b, (input.0, 2))?,
                ]))
            }
            (Callee::Path(path), [Operand::Place(item)])
                if names::last(&path.path) == "once" && self.usage.is_iterator(target) =>
            {
                self.check_std(call, site);
                self.snapshot(item, site).map_or(Link::Constant(None), Link::Single)
            }
            (Callee::Method(Receiver { place, path: None, .. }, name, _), arguments) => {
                // A named variable with a method such as `fold` is more likely the user's own.
                let may_consume = place.steps.is_empty()
                    && (self.variable(place.root).is_temporary()
                        || self.ranges.contains_key(&place.root));
                let is_iterator = is_consumer(name) && may_consume
                    || is_adaptor(name) && self.usage.is_iterator(target);
                let stream = match self.take_stream(place, input)? {
                    Some(stream) => stream,
                    None if is_iterator
                        && !self.variable(place.root).active
                        && !self.is_array(place) =>
                    {
                        let key = self.new_key();
                        self.tap(site, Tap::BindIterator(key, place.clone()));
                        self.check(Check::Iterator(key));
                        self.constant(place, input)
                    }
                    None if name == "extend" && arguments.len() == 1 => {
                        return self.extend(statement, target, call).map(|()| true);
                    }
                    None => match self.start(place, name, arguments, input)? {
                        Some(link) => return Ok(self.hold(statement, target, link)),
                        None => return Ok(false),
                    },
                };
                if is_consumer(name) {
                    return self.consume(statement, target, stream, name, arguments).map(|()| true);
                }
                self.adapt(statement, stream, name, arguments)?
            }
            _ => return Ok(false),
        };
        Ok(self.hold(statement, target, link))
    }

    fn is_array(&self, place: &Place) -> bool {
        place.steps.is_empty()
            && (self.variable(place.root).form.sequence || self.usage.is_array(place.root))
    }

    fn hold(&mut self, statement: &Statement, target: VarId, link: Link<'a>) -> bool {
        self.introduce(target, Site::After(statement));
        self.streams.insert(target, self.stream(link, (statement, 0)));
        true
    }

    /// The value of a `usize` argument.
    fn count(&mut self, operand: &Operand, site: Site) -> Planned<ValueId> {
        let Operand::Place(place) = operand else { return obstacle(self.span, UNSUPPORTED) };
        Ok(self.load(place, site, place.clone()))
    }

    fn start(
        &mut self,
        place: &Place,
        name: &Ident,
        arguments: &[Operand],
        input: Input,
    ) -> Planned<Option<Link<'a>>> {
        let (site, name) = (Site::Before(input.0), name.to_string());
        let entries = match (&*name, arguments) {
            ("iter" | "iter_mut", []) => self.entries(place, site, Some(name == "iter_mut")),
            ("into_iter", []) => {
                return self.stream_in(place, input).map(|stream| Some(stream.link));
            }
            ("windows" | "chunks" | "chunks_mut" | "chunks_exact" | "chunks_exact_mut", [size]) => {
                self.check_family(place, site, "Iterable");
                let is_ragged = matches!(&*name, "chunks" | "chunks_mut");
                let width = Width {
                    size: self.count(size, site)?,
                    overlap: name == "windows",
                    limit: is_ragged.then(|| self.length(place.clone(), site)),
                };
                Entries {
                    width: Some(width),
                    ..self.entries(place, site, Some(name.ends_with("mut")))
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(Link::Entries(Box::new(entries))))
    }

    fn adapt(
        &mut self,
        statement: &'a Statement,
        stream: Stream<'a>,
        name: &Ident,
        arguments: &'a [Operand],
    ) -> Planned<Link<'a>> {
        let other = (std::ptr::from_ref(statement), 1);
        let adaptor = match (&*name.to_string(), arguments) {
            (
                name @ ("map" | "filter_map" | "map_while" | "flat_map"),
                [Operand::Closure(closure)],
            ) => {
                let results = match name {
                    "map" => Results::Items,
                    "flat_map" => Results::Flattened,
                    _ => Results::Optional,
                };
                return Ok(Link::Map(Box::new(stream), closure, statement, results));
            }
            ("zip", [second]) => {
                return Ok(Link::Zip(Box::new([stream, self.stream_of(second, other)?])));
            }
            ("chain", [second]) => {
                return Ok(Link::Chain(Box::new([stream, self.stream_of(second, other)?])));
            }
            ("into_iter" | "take", _) => Adaptor::Take,
            ("enumerate", []) => Adaptor::Enumerate,
            ("copied" | "cloned", []) => Adaptor::Copied,
            ("skip", [count]) => Adaptor::Skip(self.count(count, Site::Before(statement))?),
            ("flatten", []) => Adaptor::Flatten,
            // The position within a row is counted from its front.
            ("rev", []) if !stream.flattens() => Adaptor::Rev,
            (_, [Operand::Closure(closure)]) if is_one_of(SIEVES, name) => {
                if !self.is_query(closure, false) {
                    return Ok(Link::Look(Box::new(stream), closure));
                }
                Adaptor::Sieve
            }
            ("step_by" | "fuse", _) => Adaptor::Sieve,
            _ => return obstacle(self.span, UNSUPPORTED),
        };
        Ok(Link::Through(Box::new(stream), adaptor))
    }
}
