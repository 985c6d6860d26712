//! The compiled tier's forward half: the user's code, with the records that the plan asks for.

use proc_macro2::{Ident, TokenStream};

use super::statement::{rule_path, rule_trait};
use super::{Emitter, Returns, Target, code, name};
use crate::ir::*;
use crate::transform::{
    Activity, Cell, CellId, FrameId, Getter, Handed, KeyId, Lean, Site, SlotId, Stable, Tap, Trips,
};

pub(super) fn key_name(key: KeyId) -> Ident {
    name("k", key.0)
}

pub(super) fn slot_name(slot: SlotId) -> Ident {
    name("s", slot.0)
}

pub(super) fn cell_name(cell: CellId) -> Ident {
    name("g", cell.0)
}

/// The slots that a getter hands to its caller.
pub(super) fn pocketed(getter: &Getter) -> Vec<SlotId> {
    getter.values.iter().map(|value| value.1).chain(getter.saved.iter().copied()).collect()
}

/// What other getters saved has a size that only the survey can check.
pub(super) fn pocket_size(getter: &Getter) -> usize {
    const NESTED: usize = 8;
    getter.values.len() + NESTED * getter.saved.len()
}

/// Stores `value` in a slot, which then prolongs none of the borrows that the type mentions.
fn keep(slot: SlotId, value: &Ident) -> TokenStream {
    let slot = slot_name(slot);
    // What a rule saves holds no borrow.
    code!(#slot = if false { __ad::never(); #value } else { unsafe { __ad::relive(#value) } };)
}

/// The key of a frame's record, or of its record of the loads from a parameter.
pub(super) fn record_key(frame: FrameId, parameter: Option<VarId>) -> Ident {
    match parameter {
        Some(parameter) => name(&format!("f{}_", frame.0), parameter.0),
        None => name("f", frame.0),
    }
}

/// The slots as a tuple, nested so that std's traits reach it. It is an expression and a pattern.
pub(super) fn record(slots: &[SlotId]) -> TokenStream {
    tuple(slots.iter().map(|&slot| slot_name(slot)))
}

pub(super) fn tuple(names: impl Iterator<Item = Ident>) -> TokenStream {
    const WIDTH: usize = 12;
    let mut level: Vec<_> = names.map(|name| code!(#name)).collect();
    while level.len() > WIDTH {
        level = level.chunks(WIDTH).map(|chunk| code!((#(#chunk,)*))).collect();
    }
    code!((#(#level,)*))
}

/// The variable that says whether a parameter was handed over.
fn handed_flag(parameter: VarId) -> Ident {
    name("h", parameter.0)
}

/// Whether it is.
pub(super) fn is_kept(handed: &Handed) -> TokenStream {
    let indices = handed.indices.iter().map(|keys| keys.map(key_name));
    let indices = indices.map(|[base, index]| code!(__ad::is_plain_index(#base, #index)));
    let items = handed.items.iter().map(|keys| keys.map(key_name));
    let indices = indices.chain(items.map(|[entry, item]| code!(__ad::has_item(#entry, #item))));
    let (stable, key) = (is_stable(handed.stable), key_name(handed.key));
    code!(#stable && __ad::is_known(#key) #(&& #indices)*)
}

fn is_stable(stable: Stable) -> TokenStream {
    match stable {
        Stable::No => code!(false),
        Stable::Yes => code!(true),
        Stable::As(position) => code!(__flags.is_stable(#position)),
    }
}

/// A bit for each argument of a call that is stable.
pub(super) fn stable_bits(arguments: &[Stable]) -> TokenStream {
    let open = (0..u32::BITS).zip(arguments).filter(|(_, stable)| **stable != Stable::No);
    let bits = open.map(|(i, &stable)| {
        let stable = is_stable(stable);
        code!((#stable as u32) << #i)
    });
    code!(0 #(| #bits)*)
}

impl Emitter<'_> {
    /// Opens the block's frame, if it has one.
    pub(super) fn enter(&mut self, block: &Block, exit: Option<VarId>) -> TokenStream {
        let frame = self.plan().and_then(|plan| plan.frame_of.get(&std::ptr::from_ref(block)));
        let mut tokens = frame.map(|&frame| self.open(frame, exit)).unwrap_or_default();
        let taps = self.taps(Site::Entry(block));
        tokens.extend(self.declared(block, taps));
        tokens
    }

    /// Code of the block, after whatever it is the first to need.
    pub(super) fn declared(&mut self, block: &Block, code: TokenStream) -> TokenStream {
        match self.plan().and_then(|plan| plan.frame_of.get(&std::ptr::from_ref(block))) {
            Some(&frame) => self.late.declared(frame, code),
            None => code,
        }
    }

    pub(super) fn open(&mut self, id: FrameId, exit: Option<VarId>) -> TokenStream {
        let plan = self.plan().expect("only the forward half has frames");
        self.frames.push((id, exit));
        let frame = &plan.frames[id.0];
        let getter = plan.getter.iter().filter(|_| id == FrameId(0));
        let slots = frame.slots.iter().chain(frame.loads.iter().flat_map(|group| &group.1));
        let slots = slots.chain(getter.flat_map(|getter| &getter.values).map(|value| &value.1));
        let slots = slots.map(|&slot| slot_name(slot)).collect();
        let slots = self.late.open(id, slots);
        let cells = frame.cells.iter().map(|&(cell, kind)| {
            let value = match kind {
                Cell::Gauge => code!(__ad::Gauge::new(0)),
                Cell::Product => code!(::core::cell::Cell::new(1.0_f64)),
                Cell::Turns => code!(<__ad::Turns as ::core::default::Default>::default()),
            };
            let cell = cell_name(cell);
            code!(let #cell = &#value;)
        });
        code!(#slots #(#cells)*)
    }

    /// Pushes the records of the open frames after the first `kept`, innermost first.
    pub(super) fn leave(&self, kept: usize) -> TokenStream {
        let Target::Forward(plan) = self.target else {
            return TokenStream::new();
        };
        let mut tokens = TokenStream::new();
        for &(id, _) in self.frames[kept..].iter().rev() {
            let frame = &plan.frames[id.0];
            for (parameter, slots) in &frame.loads {
                let (handed, key, record) =
                    (handed_flag(*parameter), record_key(id, Some(*parameter)), record(slots));
                tokens.extend(code!(if !#handed { __stack.push(#key, #record); }));
            }
            for handed in plan.handed.iter().filter(|_| id == FrameId(0)) {
                let (flag, key) = (handed_flag(handed.parameter), key_name(handed.record));
                let slot = slot_name(handed.slot);
                tokens.extend(code!(if #flag { __stack.push(#key, #slot); }));
            }
            let (key, record) = (record_key(id, None), record(&frame.slots));
            tokens.extend(code!(__stack.push(#key, #record);));
            tokens.extend(frame.event.map(|event| code!(__stack.push(__ad::EVENT, #event);)));
        }
        tokens
    }

    pub(super) fn taps(&mut self, site: Site) -> TokenStream {
        let Target::Forward(plan) = self.target else {
            return TokenStream::new();
        };
        let (mut bindings, mut tokens) = (TokenStream::new(), TokenStream::new());
        for tap in plan.taps.get(&site).into_iter().flatten() {
            let (key, value) = match tap {
                Tap::Bind(key, place) => (key_name(*key), self.peek(place)),
                Tap::BindOperand(key, operand) => (key_name(*key), self.operand(operand)),
                Tap::BindItem(key) => (key_name(*key), code!((*__item))),
                Tap::BindIterator(key, place) | Tap::BindEager(key, place) => {
                    let probe = if matches!(tap, Tap::BindEager(..)) {
                        code!(__is_eager)
                    } else {
                        code!(__iterates)
                    };
                    let (key, value) = (key_name(*key), self.peek(place));
                    bindings.extend(code!(__ad::bind(#key, &(&__ad::key(&#value)).#probe());));
                    continue;
                }
                Tap::BindEntries(key, place) => {
                    let (key, value) = (key_name(*key), self.peek(place));
                    bindings.extend(code! {
                        __ad::bind(#key, &(&__ad::Probed(&#value)).__contiguous()[0]);
                    });
                    continue;
                }
                Tap::BindLookup(key, call) => {
                    let (key, found) = (key_name(*key), self.find_unshadowed(call));
                    bindings.extend(code!(__ad::bind(#key, &#found);));
                    continue;
                }
                tap => {
                    tokens.extend(self.tap(tap));
                    continue;
                }
            };
            bindings.extend(code!(self.span=> (&__ad::Probed(&#value)).__bind(#key);));
        }
        // Out of the borrow checker's sight, a key does not prolong the borrows in its type.
        let bindings = (!bindings.is_empty()).then(|| code!(if false { __ad::never(); #bindings }));
        code!(#bindings #tokens)
    }

    fn tap(&self, tap: &Tap<'_>) -> TokenStream {
        let read = |place: &Place, method: TokenStream| {
            let value = self.peek(place);
            code!(self.span=> (&__ad::Probed(&#value)).#method())
        };
        let (slot, value) = match tap {
            Tap::Number(slot, place) => (slot, read(place, code!(__number))),
            Tap::Entries(slot, place) => (slot, read(place, code!(__entries))),
            Tap::Leftover(slot, result, keys) => {
                let (result, [a, b]) =
                    (read(&(*result).into(), code!(__number)), keys.map(key_name));
                (slot, code!(__ad::leftover(#a, #b, #result)))
            }
            Tap::Power(slot, result, saved) => {
                let (result, saved) = (read(&(*result).into(), code!(__number)), slot_name(*saved));
                (slot, code!((&__ad::Kept(#saved, ())).__power(#result)))
            }
            Tap::OpenRoom(body, trips) => {
                let trips = match trips {
                    Trips::Counted(range) => {
                        let range = self.counted(range);
                        code!(::core::option::Option::Some(__ad::counted(#range)))
                    }
                    Trips::Entries(place) => {
                        let len = read(place, code!(__entries));
                        code!(::core::option::Option::Some(#len))
                    }
                    Trips::Hinted(place) => read(place, code!(__trips)),
                };
                return self.open_room(*body, &trips);
            }
            Tap::EnterRoom(body) => {
                let room = name("r", body.0);
                return code!(let __stack = #room.or(&mut *__stack););
            }
            Tap::CloseRoom(body) => {
                let room = name("r", body.0);
                return code!(#room.close(&mut *__stack););
            }
            Tap::Set(slot, value) => (slot, code!(#value)),
            Tap::Count(slot) => {
                let slot = slot_name(*slot);
                return code!(__ad::count(&mut #slot););
            }
            Tap::Read(slot, gauge) => {
                let gauge = cell_name(*gauge);
                (slot, code!(#gauge.get()))
            }
            Tap::Restart(gauge) => {
                let gauge = cell_name(*gauge);
                return code!(#gauge.set(usize::MAX););
            }
            Tap::Multiply(slot, product) => {
                let product = cell_name(*product);
                (slot, code!(__ad::multiply(#product, (&__ad::Probed(__item)).__number())))
            }
            Tap::StartTurns(turns) => {
                let turns = cell_name(*turns);
                return code!(#turns.start(&mut *__stack););
            }
            // The chain's frames run one after another, and nothing else does meanwhile.
            Tap::TakeTurn(turns) => {
                let turns = cell_name(*turns);
                return code!(let __stack = unsafe { #turns.take() };);
            }
            // The reference does not leave the closure.
            Tap::TakeOffer => return code!(let __stack = unsafe { __ad::Offer::take() };),
            Tap::Locate(slot, base, index, written) => {
                let (base, index, found) = (self.peek(base), self.value(*index), name("x", 0));
                let keep = keep(*slot, &found);
                return code! {self.span=> {
                    let #found = (&__ad::indexing::<__M, #written, _, _>(&#base, &#index))
                        .__locator(&mut *__stack);
                    #keep
                }};
            }
            Tap::Pocket => {
                let getter = self.plan().and_then(|plan| plan.getter.as_ref());
                let record = record(&pocketed(getter.expect("only a getter has one")));
                return code!(__pocket.put(__pocket_key, #record););
            }
            Tap::Hand(position) => {
                let handed =
                    &self.plan().expect("only the forward half has taps").handed[*position];
                let (slot, flag) = (slot_name(handed.slot), handed_flag(handed.parameter));
                let (value, is_kept) = (self.value(handed.parameter), is_kept(handed));
                return code!(let #flag = #is_kept; let #slot = __ad::Handed::new(#value););
            }
            _ => unreachable!("`taps` prints these together"),
        };
        let slot = slot_name(*slot);
        code!(#slot = #value;)
    }

    fn open_room(&self, body: FrameId, trips: &TokenStream) -> TokenStream {
        let frame = &self.plan().expect("only the forward half has frames").frames[body.0];
        let loads = frame.loads.iter().map(|&(parameter, _)| {
            let (handed, key) = (handed_flag(parameter), record_key(body, Some(parameter)));
            code!(if #handed { 0 } else { __ad::words_of(#key) })
        });
        let (room, key) = (name("r", body.0), record_key(body, None));
        let (slots, calls) = (record(&frame.slots), record(&frame.calls));
        // Nothing runs until the room is closed but the loop, whose body enters it.
        code! {
            let mut #room = {
                let #slots = __ad::blank(#key);
                let __words = __ad::demand(#trips, __ad::words_of(#key) #(+ #loads)*, #calls);
                unsafe { __stack.room(__words) }
            };
        }
    }

    /// The end of a closure, whose result settles `key`.
    pub(super) fn keyed(&mut self, result: &Operand, key: KeyId) -> TokenStream {
        let (key, result) = (key_name(key), self.operand(result));
        code! {self.span=>
            let __result = #result;
            if false {
                __ad::never();
                (&__ad::Probed(&__result)).__bind(#key);
            }
            __result
        }
    }

    /// The flags of a rule's call, and the code that takes the value from its result.
    fn recording(
        &self,
        statement: &Statement,
    ) -> (TokenStream, impl Fn(TokenStream) -> TokenStream + use<>) {
        let Target::Forward(plan) = self.target else {
            unreachable!("only the forward half records")
        };
        let call = &plan.calls[&std::ptr::from_ref(statement)];
        let bits = (0..u32::BITS).zip(&call.active);
        let inherited = bits.clone().filter_map(|(i, active)| match active {
            Activity::As(position) => Some(code!(| (__flags.is_active(#position) as u32) << #i)),
            _ => None,
        });
        let active: u32 = bits.map(|(i, &active)| u32::from(active == Activity::Yes) << i).sum();
        let active = code!(#active #(#inherited)*);
        let stable = stable_bits(&call.stable);
        let (saved, slot) = (name("x", 0), slot_name(call.saved));
        // What an operator saves mentions no borrow of the call's.
        let relived = match &statement.kind {
            StatementKind::Let(_, Op::Call(_)) => {
                let lean = call.lean.map(|Lean { of_result, receiver }| {
                    let receiver = key_name(receiver);
                    code!(let #saved = (&__ad::Kept(#saved, #receiver)).__lean::<#of_result>();)
                });
                let keep = keep(call.saved, &saved);
                Some(code!(#lean #keep))
            }
            _ => None,
        };
        let keep = move |result| match &relived {
            Some(keep) => code!(match (#result) { (__value, #saved) => { #keep __value } }),
            None => code!(__ad::keep(&mut #slot, #result)),
        };
        (code!(__ad::Flags::new(#active, #stable)), keep)
    }

    pub(super) fn recorded_operator(
        &self,
        statement: &Statement,
        rule: &Ident,
        plain: &TokenStream,
        operands: &TokenStream,
    ) -> TokenStream {
        let (flags, keep) = self.recording(statement);
        let rule = rule_path(self.span, rule, &code!(__M));
        keep(code! {self.span=>
            if false { __ad::echo(#plain) } else {
                #rule::forward(&mut *__stack, #flags, (#operands,))
            }
        })
    }

    /// The value of an active operation that has no blocks.
    pub(super) fn recorded(&mut self, statement: &Statement, op: &Op) -> TokenStream {
        let (rule, operands) = match *op {
            Op::Call(ref call) => return self.recorded_call(statement, call),
            Op::Try(ref value) => return self.recorded_try(value),
            Op::Binary(op, a, b) => (rule_trait(op, false), vec![a, b]),
            Op::Negate(a) => (quote::format_ident!("NegRule"), vec![a]),
            Op::Repeat(ref value, ref length) => {
                let value = self.operand(value);
                return self.active_repeat(&value, length);
            }
            _ => return self.plain(op),
        };
        let (plain, operands) = (self.plain(op), operands.into_iter().map(|id| self.value(id)));
        self.recorded_operator(statement, &rule, &plain, &code!(#(#operands),*))
    }

    fn recorded_try(&mut self, value: &Operand) -> TokenStream {
        let (value, records) = (self.operand(value), self.leave(0));
        let mut rest = code!(self.span=> __ad::FromRest::from_rest(__rest));
        if self.returns == Returns::InSome && self.closures.is_empty() {
            rest = code!(::core::option::Option::Some(#rest));
        }
        code! {self.span=>
            match __ad::Split::split(#value) {
                ::core::result::Result::Ok(__value) => __value,
                ::core::result::Result::Err(__rest) => { #records return #rest; }
            }
        }
    }

    fn recorded_call(&mut self, statement: &Statement, call: &Call) -> TokenStream {
        let (span, plan) = (self.span, self.plan().expect("only the forward half records"));
        let Some(recorded) = plan.calls.get(&std::ptr::from_ref(statement)) else {
            let call = self.chained_call(statement, call);
            return match plan.offers.contains(&std::ptr::from_ref(statement)) {
                true => code!(span=> { let __offer = __ad::Offer::new(&mut *__stack); #call }),
                false => call,
            };
        };
        let found = self.find_unshadowed(call);
        let values: Vec<_> = call.arguments.iter().map(|argument| self.operand(argument)).collect();
        // A closure can be written only once, and a rule's generics are not the plain call's.
        let is_exact = recorded.has_routine
            || call.arguments.iter().any(Operand::has_code)
            || call.generic_arguments().is_some();
        let (mut verify, mut function, mut receiver) = (None, None, None);
        match &call.callee {
            Callee::Path(path) if !is_exact => {
                let open = self.or_registry(call, &values);
                verify =
                    Some(code!(span=> let __function = #path; __found.verify(&__function); #open));
                function = Some(code!(span=> __function));
            }
            Callee::Method(own, ..) => {
                let place = &self.receiver_place(call, own);
                let passed = self.receiver_arms(call, place, |this, access| {
                    let (borrow, value) = (this.borrow(place, access), this.place(place));
                    code!(span=> __arm.value(#borrow #value))
                });
                receiver = Some(code!(#passed,));
            }
            _ => {}
        }
        let (flags, keep) = self.recording(statement);
        // The general tier has had rustc check the rest of what `not_hidden` does.
        if matches!(call.callee, Callee::Method(Receiver { path: None, .. }, ..)) {
            verify = Some(code!(span=> __found.on_type().__verify();));
        }
        let verify = verify.or_else(|| self.verify_callee(call));
        let generics = call.generic_arguments();
        let plain = match is_exact {
            true => code!(__ad::never()),
            false => {
                let plain = self.plain_call(call, function.as_ref(), &values);
                match self.body.lacking {
                    Some(_) => code!(span=> __ad::live(__w).unproved(#plain)),
                    None => code!(span=> __ad::live(__w).plain(#plain)),
                }
            }
        };
        let mut ruled = code! {span=>
            __ad::live(__rule).forward #generics(&mut *__stack, #flags, (#receiver #(#values,)*))
        };
        // A closure that is borrowed in the call ends with the arm, as may the type of the record.
        let lends =
            |argument: &Operand| matches!(argument, Operand::Aggregate(Aggregate::Borrowed(_), _));
        let is_kept = is_exact && call.arguments.iter().any(lends);
        if is_kept {
            ruled = keep(ruled);
        }
        let routed = code! {span=>
            {
                let __found = #found;
                #verify
                match __found.route() {
                    ::core::result::Result::Ok(__rule) => #ruled,
                    ::core::result::Result::Err(__w) => #plain,
                }
            }
        };
        if is_kept { routed } else { keep(routed) }
    }
}
