//! The compiled tier's reverse half.

use proc_macro2::{Ident, TokenStream};

use super::forward::{is_kept, key_name, record, record_key, slot_name, stable_bits};
use super::path::{Places, lent_name, root_name, route, value_name};
use super::strips::read_name;
use super::{code, name};
use crate::ir::{Arithmetic, VarId};
use crate::transform::*;

pub(super) fn handed_name(parameter: VarId) -> Ident {
    name("h", parameter.0)
}

pub(super) fn reverse(plan: &Plan<'_>) -> TokenStream {
    let mut printer = Printer { plan, places: Places::default(), locals: 0, buffers: Vec::new() };
    let (frame, buffers) = (printer.frame(FrameId(0), None), printer.buffers);
    // Each frame pops what it pushed, in the opposite order, and the flags that it passes on are
    // true.
    code!({ let mut __seed = __seed; #(let mut #buffers = ::std::vec::Vec::new();)* unsafe #frame })
}

pub(super) struct Printer<'a> {
    pub(super) plan: &'a Plan<'a>,
    pub(super) places: Places,
    locals: usize,
    /// The vectors in which slices are set aside.
    buffers: Vec<Ident>,
}

impl Printer<'_> {
    fn local(&mut self) -> Ident {
        self.locals += 1;
        name("x", self.locals)
    }

    /// With `strips`, it is undone in one lane of a strip.
    pub(super) fn frame(&mut self, id: FrameId, strips: Option<&Strips>) -> TokenStream {
        let frame = &self.plan.frames[id.0];
        let (key, slots) = (record_key(id, None), record(&frame.slots));
        let mut tokens = code!(let #slots = __stack.pop(#key););
        if id == FrameId(0) {
            for handed in self.plan.handed.iter().rev() {
                let (name, key) = (handed_name(handed.parameter), key_name(handed.record));
                let is_kept = is_kept(handed);
                tokens.extend(code! {
                    let #name = if #is_kept {
                        ::core::option::Option::Some(__ad::Handed::get(__stack.pop(#key)))
                    } else {
                        ::core::option::Option::None
                    };
                });
            }
        }
        for (parameter, slots) in frame.loads.iter().rev() {
            let (handed, key, slots) =
                (handed_name(*parameter), record_key(id, Some(*parameter)), record(slots));
            tokens.extend(code! {
                let #slots = if #handed.is_some() { __ad::blank(#key) } else { __stack.pop(#key) };
            });
        }
        for &root in &frame.cotangents {
            if let Root::Local(_, key) | Root::Spare(key) = root {
                let (name, key) = (root_name(root), key_name(key));
                tokens.extend(code!(let mut #name = __ad::zero(#key);));
            }
        }
        let segments = self.segments(frame, 0, strips);
        code!({ #tokens #segments })
    }

    fn segments(&mut self, frame: &Frame, index: usize, strips: Option<&Strips>) -> TokenStream {
        let segment = &frame.segments[index];
        let is_read =
            |id| strips.is_some_and(|strips| strips.reads.iter().any(|read| read.0 == id));
        let mut tokens: TokenStream =
            segment.values.iter().map(|&value| self.value(value, is_read(value))).collect();
        if let Some(progress) = frame.progress.filter(|_| index + 1 < frame.segments.len()) {
            let (progress, reached, later) =
                (slot_name(progress), index as u32, self.segments(frame, index + 1, None));
            tokens.extend(code!(if #progress > #reached { #later }));
        }
        let actions = strips.map_or(&segment.actions, |strips| &strips.actions);
        tokens.extend(actions.iter().rev().map(|action| self.action(action)));
        tokens
    }

    /// `is_read` says that it may have a reader.
    fn value(&self, id: ValueId, is_read: bool) -> TokenStream {
        let (value, name) = (&self.plan.values[id.0], value_name(id));
        let (key, slot) = match value.source {
            Source::Unneeded => return TokenStream::new(),
            Source::Stored(slot) => {
                let slot = slot_name(slot);
                return code!(let #name = #slot;);
            }
            Source::Counted => return position(&name, &value.recipe),
            Source::Replayed(key, slot) => (key_name(key), slot.map(slot_name)),
        };
        let lite = |place| code!((&__ad::Probed(&#place)).__number());
        let replayed = match &value.recipe {
            Recipe::Literal(literal) => code!(__ad::literal(#key, #literal)),
            Recipe::Constant(path) => lite(path.clone()),
            Recipe::Arithmetic(op, operands) => {
                let [a, b] = operands.map(|operand| value_name(operand.1));
                let op = match op {
                    Some(Arithmetic::Add) => code!(Sum),
                    Some(Arithmetic::Sub) => code!(Difference),
                    Some(_) => code!(Product),
                    None => code!(ToFloat),
                };
                code!(__ad::replay::<__ad::#op, _, _, _>(#key, #a, #b, #slot))
            }
            Recipe::Power { base, exponent, .. } => {
                let base = value_name(*base);
                code!(__ad::power(#key, #base, #exponent, #slot))
            }
            Recipe::Load(load) => {
                let (handed, read) = (handed_name(load.parameter), lite(reload(load)));
                let strip = is_read.then(|| read_name(id)).into_iter();
                code! {
                    #(if let ::core::option::Option::Some(__read) = #strip { __read.get(__trip) } else)*
                    { match #handed {
                        ::core::option::Option::Some(__handed) => #read,
                        ::core::option::Option::None => #slot
                    } }
                }
            }
            Recipe::Counter { bound, step, reversed, inclusive } => {
                let (bound, gap) = (value_name(*bound), u64::from(*reversed && !*inclusive));
                let step = step.map(value_name).map_or(code!(1_u8), |step| code!(#step));
                code!(__ad::counter::<#reversed, _>(#key, (#bound, #gap), #step, __trip))
            }
            _ => unreachable!("no other recipe is replayed"),
        };
        code!(let #name = #replayed;)
    }

    /// Sends the cotangent that `cotangent` evaluates to where `sink` says.
    fn scatter(&mut self, cotangent: TokenStream, sink: &Sink) -> TokenStream {
        let place = |path| self.places.path(path);
        match sink {
            Sink::Nowhere => code!(#cotangent;),
            Sink::Place(path) | Sink::Repeated(path) | Sink::Number(path) => {
                let place = place(path);
                match sink {
                    Sink::Repeated(_) => code!(__ad::add_entries(#cotangent, #place);),
                    Sink::Number(_) => code!(__ad::add_number(__ad::number(#cotangent), #place);),
                    _ => code!(__ad::add(#cotangent, #place);),
                }
            }
            Sink::Parts(parts, base) => {
                let routes = parts.iter().map(|(hops, path)| {
                    let place = path.as_ref().map_or(code!(__ad::nowhere()), place);
                    route(hops, code!(__ad::MoveTo(#place)))
                });
                let base = base.iter().map(place);
                code!({
                    let mut __whole = #cotangent;
                    #(__ad::follow(::core::option::Option::Some(&mut __whole), #routes);)*
                    #(__ad::add(__whole, #base);)*
                })
            }
        }
    }

    fn action(&mut self, action: &Action) -> TokenStream {
        let places = &self.places;
        match action {
            Action::Move(from, Sink::Place(to)) if from.root != to.root => {
                let (from, to) = (places.path(from), places.path(to));
                code!(__ad::shift(#from, #to);)
            }
            Action::Move(path, sink) => {
                let place = places.path(path);
                self.scatter(code!(__ad::drain(#place)), sink)
            }
            Action::Spread(sum, terms) => {
                let (sum, terms) = (places.root(*sum), places.path(terms));
                code!(__ad::spread(#sum, #terms);)
            }
            Action::SpreadOver(sum, terms) => {
                let (sum, terms) = (places.root(*sum), places.path(terms));
                code!(__ad::spread_over(#sum, #terms);)
            }
            Action::Unmultiply(product, slot, factor) => {
                let factor =
                    factor.as_ref().map_or(code!(__ad::nowhere()), |path| places.path(path));
                let (product, slot) = (places.root(*product), slot_name(*slot));
                code!(__ad::unmultiply(#product, #slot, #factor);)
            }
            Action::Shorten(path, len) => {
                let (place, len) = (places.path(path), value_name(*len));
                code!(__ad::shorten(#place, #len);)
            }
            Action::Rethrow(returned, source) => {
                let (returned, source) = (places.path(returned), places.path(source));
                code!(__ad::rethrow(__ad::drain(#returned), #source);)
            }
            Action::Call { undo, result, arguments, changed, stable } => {
                self.call(undo, *result, (arguments, changed), &stable_bits(stable))
            }
            Action::Unless(slot, action) => {
                let (slot, action) = (slot_name(*slot), self.action(action));
                code!(if #slot == 0 { #action })
            }
            Action::When(value, other, action) => {
                let other = other.map(value_name).map_or(code!(0), |other| code!(#other));
                let (value, action) = (value_name(*value), self.action(action));
                code!(if #value == #other { #action })
            }
            Action::Branch(taken, frames) => {
                let (taken, arms) = (slot_name(*taken), self.arms(frames));
                code!(match #taken { #arms _ => {} })
            }
            Action::Turns(frames) => {
                let arms = self.arms(frames);
                code!(loop { match __stack.pop(__ad::EVENT) { #arms _ => break } })
            }
            Action::Nested(frame) => self.frame(*frame, None),
            Action::Loop { trips, body, sized } => {
                let (outer, mut slices) = (self.places.sized.len(), TokenStream::new());
                for &(root, len) in sized {
                    let (name, len) = (root_name(root), value_name(len));
                    slices.extend(code!(let mut #name = __ad::fixed(&mut #name, #len);));
                    self.places.sized.push(root);
                }
                let frame = &self.plan.frames[body.0];
                let invariants: TokenStream =
                    frame.invariants.iter().map(|&value| self.value(value, false)).collect();
                let strips = frame.strips.as_ref().map(|strips| self.strips(*body, strips));
                let (trips, body) = (slot_name(*trips), self.frame(*body, None));
                self.places.sized.truncate(outer);
                // With no trips, the forward half has not found the invariants.
                code!(if #trips > 0 {
                    let mut __trips = #trips;
                    #invariants #slices #strips
                    for __trip in __ad::backwards(__trips) #body
                })
            }
        }
    }

    /// The frames as match arms, numbered from one.
    fn arms(&mut self, frames: &[FrameId]) -> TokenStream {
        let arm = |(position, &frame): (u32, _)| {
            let frame = self.frame(frame, None);
            code!(#position => #frame)
        };
        (1..).zip(frames).map(arm).collect()
    }

    /// Undoes a call of a closure, given the places of its result and arguments in `__loans`.
    fn routine(&mut self, id: RoutineId) -> TokenStream {
        let Routine { frame, parameters, result, .. } = &self.plan.routines[id.0];
        let loans: Vec<_> = (0..parameters.len()).map(|i| name("l", i)).collect();
        let opened = parameters.iter().zip(&loans).filter_map(|(parameter, loan)| {
            let (name, key) = parameter.map(|(id, key)| (lent_name(id), key_name(key)))?;
            Some(code! {
                let mut #name = ::core::option::Option::None;
                let mut #name = #loan.open(#key, &mut #name);
                let mut #name = ::core::option::Option::as_mut(&mut #name);
            })
        });
        let (Root::Local(_, key) | Root::Spare(key)) = *result else {
            unreachable!("a closure's result has a cotangent of its own")
        };
        let (result, key, frame) = (root_name(*result), key_name(key), self.frame(*frame, None));
        code!({
            let [__result, #(#loans),*] = __loans else { __ad::never() };
            let mut #result =
                __ad::drain(__result.open(#key, &mut ::core::option::Option::None).as_mut());
            #(#opened)*
            #frame
        })
    }

    fn call(
        &mut self,
        undo: &Undo,
        result: Option<Root>,
        (arguments, changed): (&[Argument], &[Changed]),
        stable: &TokenStream,
    ) -> TokenStream {
        let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
        let (mut places, mut routines, mut callbacks) =
            (Vec::new(), Vec::new(), TokenStream::new());
        for (argument, &changed) in arguments.iter().zip(changed) {
            let local = self.local();
            let mut place = code!(::core::option::Option::Some(&mut #local));
            match argument {
                Argument::Constant => place = code!(__ad::nowhere()),
                Argument::Place(path) => place = self.places.path(path),
                Argument::Overlapping(path) if path.is_slice() => {
                    let (source, buffer) = (self.places.path(path), self.local());
                    let is_changed = changed != Changed::No;
                    before.extend(code! {
                        let mut #local = __ad::set_entries_aside(#source, &mut #buffer, #is_changed);
                    });
                    after.extend(code!(__ad::put_entries_back(#local, #source);));
                    place = code!(::core::option::Option::as_deref_mut(&mut #local));
                    self.buffers.push(buffer);
                }
                Argument::Overlapping(path) => {
                    let source = self.places.path(path);
                    before.extend(code!(let mut #local = __ad::set_aside(#source);));
                    after.extend(code!(__ad::put_back(#local, #source);));
                    place = code!(::core::option::Option::as_mut(&mut #local));
                }
                Argument::Aggregate(key, sink) => {
                    let key = key_name(*key);
                    before.extend(code!(let mut #local = __ad::zero(#key);));
                    after.extend(self.scatter(code!(#local), sink));
                }
                Argument::Callback(parameter) => {
                    let source = self.places.root(Root::Lent(*parameter));
                    before.extend(code!(let mut #local = __ad::Callback::of(#source);));
                }
                Argument::Routine(id) => {
                    let (position, routine) = (routines.len(), self.routine(*id));
                    callbacks
                        .extend(code!(let mut #local = __ad::Callback::new(__halves, #position);));
                    routines.push(code!(#position => #routine));
                }
            }
            places.push(place);
        }
        // One closure for all, since they may use the same cotangents.
        let halves = (!routines.is_empty()).then(|| {
            code! {
                let mut __halves = |
                    __which: usize,
                    __stack: &mut __ad::Stack,
                    __loans: &mut [__ad::Loan<'_>]
                | {
                    match __which { #(#routines)* _ => {} }
                };
                let __halves = __ad::halves(&mut __halves);
                #callbacks
            }
        });
        if let (Undo::Rule(saved, operands), Some(root @ Root::Local(..)), ..=2) =
            (undo, result, places.len())
        {
            let [x, y] = operands
                .map(|operand| operand.map(value_name).map_or(code!(()), |name| code!(#name)));
            let (saved, result) = (slot_name(*saved), root_name(root));
            places.resize(2, code!(__ad::nowhere()));
            let call = code!(
                __ad::undo::<__PHASE>(#saved, __stack, (#stable, #x, #y), &mut #result, #(#places),*);
            );
            return code!({ #before #halves #call #after });
        }
        let result = result.map(|root| self.places.root(root));
        let loans = result.iter().cloned().chain(result.is_none().then(|| code!(__ad::nowhere())));
        let loans = loans.chain(places.iter().cloned());
        let loans =
            code!(let __loans: &mut [__ad::Loan<'_>] = &mut [#(__ad::Loan::new(#loans)),*];);
        let call = match undo {
            Undo::Routine(id) => {
                let routine = self.routine(*id);
                code!({ #loans #routine })
            }
            Undo::Callback(parameter, _) => {
                let callback = self.places.root(Root::Lent(*parameter));
                code!({ #loans __ad::Callback::of(#callback).call(__stack, __loans); })
            }
            Undo::Rule(saved, operands) => {
                let places =
                    places.into_iter().rev().fold(code!(()), |rest, place| code!((#place, #rest)));
                let seed =
                    result.map_or(code!(__ad::NoTangent), |place| code!(__ad::drain(#place)));
                let operands = operands.map(|operand| {
                    operand
                        .map(value_name)
                        .map_or(code!(0.0), |name| code!(__ad::Lite::to_float(#name)))
                });
                let saved = slot_name(*saved);
                code!(
                    __ad::Reverse::reverse::<__PHASE>(
                        #saved, __stack, __ad::Flags::new(0, #stable), [#(#operands),*], #seed,
                        #places
                    );
                )
            }
        };
        code!({ #before #halves #call #after })
    }
}

/// Defines an index from the trip that is being undone.
fn position(name: &Ident, recipe: &Recipe) -> TokenStream {
    let Recipe::Position(Position { from, skipped, reversed, scale }) = recipe else {
        unreachable!("only a position is counted")
    };
    let skipped = skipped.iter().map(|&count| value_name(count));
    let (len, scale) = (reversed.map(value_name).into_iter(), scale.map(value_name).into_iter());
    let trip = from.map(value_name).map_or(code!(__trip), |from| code!(#from));
    code! {
        let #name: usize = (
            #(#len - 1 -)* (#trip #(+ __ad::position(#skipped))*)
        ) #(* __ad::position(#scale))*;
    }
}

/// The place of a load, under the reference `__handed`.
pub(super) fn reload(load: &Load) -> TokenStream {
    let index = |&(key, value): &(KeyId, ValueId)| {
        let (key, value) = (key_name(key), value_name(value));
        code!(__ad::restore(#key, #value))
    };
    load.steps.iter().fold(code!(__handed), |base, step| match step {
        LoadStep::Field(member) => code!(#base.#member),
        LoadStep::Deref => code!((*#base)),
        LoadStep::Item(Entry { position, is_slice, keys }) => {
            let position = value_name(*position);
            match keys.map(|keys| key_name(keys[1])) {
                Some(item) => code! {
                    __ad::item(#item, (&__ad::Probed(&#base)).__contiguous(), #position)
                },
                // The forward half read nothing beyond the item's end.
                None if *is_slice => code!((&#base[#position..])),
                None => code!((&#base[#position])),
            }
        }
        LoadStep::Borrow => code!((&#base)),
        LoadStep::Index(key, value) => {
            let index = index(&(*key, *value));
            code!(#base[#index])
        }
        LoadStep::Range(bounds, inclusive) => {
            let [start, end] = bounds.each_ref().map(|bound| bound.as_ref().map(index));
            if *inclusive { code!(#base[#start..=#end]) } else { code!(#base[#start..#end]) }
        }
    })
}
