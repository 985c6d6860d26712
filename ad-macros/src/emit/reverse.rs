//! The compiled tier's reverse half.

use proc_macro2::{Ident, TokenStream};

use super::forward::{key_name, record, record_key, slot_name};
use super::{code, name};
use crate::ir::{Arithmetic, VarId};
use crate::transform::*;

pub(super) fn lent_name(parameter: VarId) -> Ident {
    name("p", parameter.0)
}

fn value_name(value: ValueId) -> Ident {
    name("v", value.0)
}

fn handed_name(parameter: VarId) -> Ident {
    name("h", parameter.0)
}

pub(super) fn reverse(plan: &Plan<'_>) -> TokenStream {
    let mut printer = Printer { plan, sized: Vec::new(), locals: 0 };
    let frame = printer.frame(FrameId(0));
    // Each frame pops what it pushed, in the opposite order, and the flags that it passes on are true.
    code!({ let mut __seed = __seed; unsafe #frame })
}

struct Printer<'a> {
    plan: &'a Plan<'a>,
    /// The roots that an enclosing loop has turned into slices.
    sized: Vec<Root>,
    locals: usize,
}

impl Printer<'_> {
    fn local(&mut self) -> Ident {
        self.locals += 1;
        name("x", self.locals)
    }

    fn frame(&mut self, id: FrameId) -> TokenStream {
        let frame = &self.plan.frames[id.0];
        let (key, slots) = (record_key(id, None), record(&frame.slots));
        let mut tokens = code!(let #slots = __stack.pop(#key););
        if id == FrameId(0) {
            for &(parameter, slot) in &self.plan.handed {
                let (name, slot) = (handed_name(parameter), slot_name(slot));
                tokens.extend(code!(let #name = __ad::Handed::get(#slot);));
            }
        }
        for (parameter, slots) in frame.loads.iter().rev() {
            let (handed, key, slots) =
                (handed_name(*parameter), record_key(id, Some(*parameter)), record(slots));
            tokens.extend(code! {
                let #slots = if #handed.is_some() { __ad::blank(#key) } else { __stack.pop(#key) };
            });
        }
        for &(variable, key) in &frame.cotangents {
            let (name, key) = (name("c", variable.0), key_name(key));
            tokens.extend(code!(let mut #name = __ad::zero(#key);));
        }
        let segments = self.segments(frame, 0);
        code!({ #tokens #segments })
    }

    fn segments(&mut self, frame: &Frame, index: usize) -> TokenStream {
        let segment = &frame.segments[index];
        let mut tokens: TokenStream =
            segment.values.iter().map(|&value| self.value(value)).collect();
        if let Some(progress) = frame.progress.filter(|_| index + 1 < frame.segments.len()) {
            let (progress, reached, later) =
                (slot_name(progress), index as u32, self.segments(frame, index + 1));
            tokens.extend(code!(if #progress > #reached { #later }));
        }
        tokens.extend(segment.actions.iter().rev().map(|action| self.action(action)));
        tokens
    }

    fn value(&self, id: ValueId) -> TokenStream {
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
        let lite =
            |place| code!({ let __value = &#place; (&__ad::key(__value)).__kind().lite(__value) });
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
            Recipe::Load(load) => {
                let (handed, read) = (handed_name(load.parameter), lite(reload(load)));
                code! {
                    match #handed {
                        ::core::option::Option::Some(__handed) => #read, ::core::option::Option::None => #slot
                    }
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

    fn root(&self, root: Root) -> TokenStream {
        match root {
            Root::Local(variable, _) => {
                let name = name("c", variable.0);
                match self.sized.contains(&root) {
                    true => code!(::core::option::Option::as_deref_mut(&mut #name)),
                    false => code!(::core::option::Option::Some(&mut #name)),
                }
            }
            Root::Lent(parameter) => {
                let name = lent_name(parameter);
                code!(::core::option::Option::as_deref_mut(&mut #name))
            }
            Root::Seed => code!(::core::option::Option::Some(&mut __seed)),
        }
    }

    fn path(&self, path: &Path) -> TokenStream {
        let position = |value: &ValueId| {
            let name = value_name(*value);
            code!(__ad::position(#name))
        };
        path.steps.iter().fold(self.root(path.root), |place, step| match step {
            PathStep::Field(field, key) => {
                let key = key_name(*key);
                code!(__ad::field(#place, #field, #key))
            }
            PathStep::Index(index) => {
                let index = position(index);
                code!(__ad::entry(#place, #index))
            }
            PathStep::Position(index) => code!(__ad::entry(#place, #index)),
            PathStep::Range(start, end) => {
                let start = start.as_ref().map_or(code!(0), position);
                let (value, extra) = match end {
                    End::Before(end) => (position(end), code!(0)),
                    End::At(last) => (position(last), code!(1)),
                    End::After(len) => (position(len), start.clone()),
                };
                code!(__ad::range(#place, #start, #value + #extra))
            }
        })
    }

    /// Sends the cotangent that `cotangent` evaluates to where `sink` says.
    fn scatter(&mut self, cotangent: TokenStream, sink: &Sink) -> TokenStream {
        let whole = self.local();
        let rest =
            match sink {
                Sink::Nowhere => TokenStream::new(),
                Sink::Place(path) | Sink::Repeated(path) | Sink::Number(path) => {
                    let place = self.path(path);
                    match sink {
                        Sink::Repeated(_) => code!(__ad::add_entries(#whole, #place);),
                        Sink::Number(_) => code!(__ad::add_number(__ad::number(#whole), #place);),
                        _ => code!(__ad::add(#whole, #place);),
                    }
                }
                Sink::Fields(fields, base) => {
                    let mut tokens = TokenStream::new();
                    for (field, key, sink) in fields {
                        let key = key_name(*key);
                        tokens.extend(self.scatter(code! {
                        __ad::drain(
                            __ad::field(::core::option::Option::Some(&mut #whole), #field, #key)
                        )
                    }, sink));
                    }
                    tokens.extend(self.scatter(code!(#whole), base));
                    tokens
                }
                Sink::Entries(entries) => {
                    let entries = entries
                        .iter()
                        .enumerate()
                        .rev()
                        .filter(|(_, sink)| !matches!(sink, Sink::Nowhere));
                    entries
                        .map(|(i, sink)| {
                            self.scatter(code! {
                    __ad::drain(__ad::entry(::core::option::Option::Some(&mut #whole), #i))
                }, sink)
                        })
                        .collect()
                }
            };
        code!({ let mut #whole = #cotangent; #rest })
    }

    fn action(&mut self, action: &Action) -> TokenStream {
        match action {
            Action::Move(path, sink) => {
                let place = self.path(path);
                self.scatter(code!(__ad::drain(#place)), sink)
            }
            Action::Spread(sum, terms) | Action::SpreadOver(sum, terms) => {
                let spread = if matches!(action, Action::Spread(..)) {
                    code!(spread)
                } else {
                    code!(spread_over)
                };
                let (sum, terms) = (self.root(*sum), self.path(terms));
                code!(__ad::#spread(#sum, #terms);)
            }
            Action::Rule { saved, result, operands, arguments } => {
                self.rule(*saved, *result, *operands, arguments)
            }
            Action::Branch(taken, frames) => {
                let (taken, positions) = (slot_name(*taken), 1_u32..);
                let arms: Vec<_> = positions
                    .zip(frames)
                    .map(|(position, &frame)| {
                        let frame = self.frame(frame);
                        code!(#position => #frame)
                    })
                    .collect();
                code!(match #taken { #(#arms)* _ => {} })
            }
            Action::Nested(frame) => self.frame(*frame),
            Action::Loop { trips, body, sized } => {
                let (outer, mut slices) = (self.sized.len(), TokenStream::new());
                for &(root, len) in sized {
                    if let Root::Local(variable, _) = root {
                        let (name, place, len) =
                            (name("c", variable.0), self.root(root), value_name(len));
                        slices.extend(code!(let mut #name = __ad::range(#place, 0, #len);));
                        self.sized.push(root);
                    }
                }
                let (trips, body) = (slot_name(*trips), self.frame(*body));
                self.sized.truncate(outer);
                code!({ #slices for __trip in __ad::backwards(#trips) #body })
            }
        }
    }

    fn rule(
        &mut self,
        saved: SlotId,
        result: Option<Root>,
        operands: [Option<ValueId>; 2],
        arguments: &[Argument],
    ) -> TokenStream {
        let (mut before, mut after, mut places) =
            (TokenStream::new(), TokenStream::new(), Vec::new());
        for argument in arguments {
            let local = self.local();
            places.push(match argument {
                Argument::Constant => code!(__ad::nowhere()),
                Argument::Place(path) => self.path(path),
                Argument::Overlapping(path) => {
                    let place = self.path(path);
                    before.extend(code!(let mut #local = __ad::set_aside(#place);));
                    after.extend(code!(__ad::put_back(#local, #place);));
                    code!(::core::option::Option::as_mut(&mut #local))
                }
                Argument::Aggregate(key, sink) => {
                    let key = key_name(*key);
                    before.extend(code!(let mut #local = __ad::zero(#key);));
                    after.extend(self.scatter(code!(#local), sink));
                    code!(::core::option::Option::Some(&mut #local))
                }
            });
        }
        let places = places.into_iter().rev().fold(code!(()), |rest, place| code!((#place, #rest)));
        let seed = result
            .map(|root| self.root(root))
            .map_or(code!(__ad::NoTangent), |place| code!(__ad::drain(#place)));
        let operands = operands.map(|operand| {
            operand.map(value_name).map_or(code!(0.0), |name| code!(__ad::Lite::to_float(#name)))
        });
        let saved = slot_name(saved);
        code! {
            {
                #before __ad::Reverse::reverse::<__PHASE>(
                    #saved, __stack, [#(#operands),*], #seed, #places
                );
                #after
            }
        }
    }
}

/// Defines an index from the trip that is being undone.
fn position(name: &Ident, recipe: &Recipe) -> TokenStream {
    let Recipe::Position(Position { skipped, reversed, scale }) = recipe else {
        unreachable!("only a position is counted")
    };
    let skipped = skipped.iter().map(|&count| value_name(count));
    let (len, scale) = (reversed.map(value_name).into_iter(), scale.map(value_name).into_iter());
    code! {
        let #name: usize = (
            #(#len - 1 -)* (__trip #(+ __ad::position(#skipped))*)
        ) #(* __ad::position(#scale))*;
    }
}

/// The place of a load, under the reference `__handed`.
fn reload(load: &Load) -> TokenStream {
    let index = |&(key, value): &(KeyId, ValueId)| {
        let (key, value) = (key_name(key), value_name(value));
        code!(__ad::restore(#key, #value))
    };
    load.steps.iter().fold(code!(__handed), |base, step| match step {
        LoadStep::Field(member) => code!(#base.#member),
        LoadStep::Deref => code!((*#base)),
        LoadStep::Entry(start, width) => {
            let (start, width) = (value_name(*start), width.map(value_name).into_iter());
            code!((&#base[#start #(..#start + __ad::position(#width))*]))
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
