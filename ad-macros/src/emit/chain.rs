//! What the forward half adds to the links of an iterator chain.

use proc_macro2::TokenStream;

use super::forward::{cell_name, key_name};
use super::{Emitter, code};
use crate::ir::*;
use crate::transform::{Input, KeyId, Site, Wrap};

impl Emitter<'_> {
    /// A call as written, with its inputs wrapped as the plan says.
    pub(super) fn chained_call(&mut self, statement: &Statement, call: &Call) -> TokenStream {
        let mut arguments = Vec::new();
        for (i, argument) in call.arguments.iter().enumerate() {
            let value = self.operand(argument);
            arguments.push(self.wrapped((statement, i + 1), value));
            // It looks large until its flags are known, and left alone it keeps them in memory.
            if let Operand::Closure(closure) = argument
                && self.plan().is_some_and(|plan| plan.closures.contains_key(&closure.id))
            {
                let closure = &arguments[i];
                arguments[i] = code!(#[cfg_attr(not(debug_assertions), inline(always))] #closure);
            }
        }
        if let Some(&key) =
            self.plan().and_then(|plan| plan.eager.get(&std::ptr::from_ref(statement)))
        {
            return self.eager_call(call, key, arguments);
        }
        let head = call.callee.place().map(|place| self.place(place));
        let head = head.map(|head| self.wrapped((statement, 0), head));
        self.plain_call(call, head.as_ref(), &arguments)
    }

    /// A call that is run only if its receiver is std's.
    fn eager_call(
        &mut self,
        call: &Call,
        key: KeyId,
        mut arguments: Vec<TokenStream>,
    ) -> TokenStream {
        let (Some(place), Some(Operand::Closure(closure))) =
            (call.callee.place(), call.arguments.last())
        else {
            unreachable!("the plan has seen a method that is given a closure")
        };
        let (key, source, receiver) = (key_name(key), &closure.source, self.place(place));
        let probe = self.unevaluated_key(&self.peek(place));
        // Both arms count as uses in a closure, where a move would take the variable.
        let borrow = self.is_captured(place.root).then(|| code!(self.span=> &));
        let head = code! {self.span=>
            (match (&#probe).__eager() {
                ::core::result::Result::Ok(__w) => __ad::live(__w).receive(#borrow #receiver, #key),
                ::core::result::Result::Err(__w) => __ad::live(__w).receive(&#receiver, #key),
            })
        };
        let run = self.plain_call(call, Some(&head), &arguments);
        arguments.pop();
        // Unlike a call or an `if`, a block passes the method's bounds on to the closure.
        arguments.push(code!(self.span=> '__typed: {
            if false { break '__typed __ad::conjure(#key); }
            #source
        }));
        let written = self.plain_call(call, None, &arguments);
        code!(self.span=> if false { __ad::never(); #written } else { #run })
    }

    pub(super) fn wrapped(&mut self, input: Input, items: TokenStream) -> TokenStream {
        let wraps = self.plan().and_then(|plan| plan.wraps.get(&input));
        wraps.into_iter().flatten().fold(items, |items, &wrap| {
            let wrapped = match wrap {
                Wrap::Inline => code!(self.span=> __iterates().inlined(__items)),
                Wrap::Gather => code!(self.span=> __gathered(__items)),
                _ => {
                    let (method, argument) = self.wrapper(wrap);
                    code!(self.span=> __iterable().#method(__items, #argument))
                }
            };
            code!(self.span=> (match #items { __items => (&__ad::key(&__items)).#wrapped }))
        })
    }

    fn wrapper(&mut self, wrap: Wrap) -> (TokenStream, TokenStream) {
        let body = match wrap {
            Wrap::Track(gauge) | Wrap::Choose(gauge) => {
                let method =
                    if matches!(wrap, Wrap::Track(_)) { code!(track) } else { code!(choose) };
                let gauge = cell_name(gauge);
                return (method, code!(#gauge));
            }
            Wrap::Inline | Wrap::Gather => unreachable!("it takes no argument"),
            Wrap::Advance(gauge) => {
                let gauge = cell_name(gauge);
                code!(__ad::advance(#gauge);)
            }
            Wrap::Restart(gauge, key) => {
                let (gauge, key) = (cell_name(gauge), key_name(key));
                code! {
                    if false {
                        __ad::never();
                        (&__ad::Probed(__item)).__bind(#key);
                    }
                    #gauge.set(usize::MAX);
                }
            }
            Wrap::Watch(frame) => {
                let outer = std::mem::take(&mut self.frames);
                let (slots, taps, records) =
                    (self.open(frame, None), self.taps(Site::Watcher(frame)), self.leave(0));
                self.frames = outer;
                code!(#slots #taps #records)
            }
        };
        (code!(watch), code!(move |__item| { #body }))
    }
}
