//! A method's receiver, which the syntax does not say how to pass.

use proc_macro2::{Ident, TokenStream};

use super::{Emitter, code};
use crate::ir::*;
use crate::{names, source};

/// How a receiver's shadow is reached.
pub(super) enum ReceiverShadow {
    Place(TokenStream),
    /// Through this `Live` or `Lift`.
    Site(Ident),
}

impl ReceiverShadow {
    pub(super) fn site(&self) -> Option<&Ident> {
        match self {
            ReceiverShadow::Site(site) => Some(site),
            ReceiverShadow::Place(_) => None,
        }
    }
}

impl Emitter<'_> {
    /// Whether the receiver is a captured `&mut` that is passed as it is. The coercion then borrows
    /// through it as the method needs, so there is nothing to guess.
    fn is_coerced(&self, call: &Call) -> bool {
        let Callee::Method(Receiver { place, .. }, name, _) = &call.callee else { return false };
        let root = self.variable(place.root);
        self.is_captured(place.root)
            && (place.steps.is_empty() && root.form.reference == Some(true) && root.active)
            && !(names::is_reader(name, call.arguments.len()) || names::is_consumer(name))
    }

    /// Any other captured `&mut` is borrowed through, since the variable itself may not be `mut`.
    pub(super) fn receiver_place(&self, call: &Call, receiver: &Receiver) -> Place {
        let (mut place, root) = (receiver.place.clone(), self.variable(receiver.place.root));
        if self.is_captured(place.root)
            && place.steps.is_empty()
            && root.form.reference == Some(true)
            && !self.is_coerced(call)
        {
            place.steps.push(Step::Deref);
        }
        place
    }

    pub(super) fn receiver_shadow(
        &mut self,
        place: &Place,
        prelude: &mut TokenStream,
    ) -> ReceiverShadow {
        if self.has_shadow(place.root) && !self.may_be_constant(place) {
            return ReceiverShadow::Place(self.shadow_place(place));
        }
        let local = self.local();
        if place.steps.is_empty() && self.variable(place.root).is_temporary() {
            let shadow = self.access(place, Access::Value);
            prelude.extend(code!(let mut #local = #shadow;));
            return ReceiverShadow::Place(code!(#local));
        }
        let site = self.resolve(place);
        prelude.extend(code!(let #local = #site;));
        ReceiverShadow::Site(local)
    }

    /// How a closure must take a receiver that it captures. The three arms that let types decide
    /// elsewhere would all count as uses, so here it is a guess. `Unique` lets them decide between
    /// the two borrows. A wrong guess does not compile.
    fn captured_access(&self, call: &Call, place: &Place) -> Option<Access> {
        let (Callee::Method(receiver, name, _), root) = (&call.callee, self.variable(place.root))
        else {
            return None;
        };
        if !self.is_captured(place.root) || names::is_consumer(name) && !root.constant {
            return None;
        }
        let can_borrow = root.mutable || root.form.reference == Some(true);
        let is_unique = match receiver.known {
            Some(known) => known == Access::Unique,
            None if !root.writable() || names::is_reader(name, call.arguments.len()) => false,
            None if let Some(declared) = source::declared_access(name) => {
                declared == Access::Unique || names::is_writer(name) && call.discarded
            }
            None if names::is_writer(name) => call.arguments.is_empty() || name != "next",
            None if !can_borrow => false,
            None if self.only_changes_receiver(call) => true,
            None => self
                .writes_elsewhere(name)
                .unwrap_or(!receiver.contended && root.depth < self.closures.len()),
        };
        Some(if is_unique { Access::Unique } else { Access::Shared })
    }

    /// Whether the body's other calls of a method of this name show that it takes `&mut self`.
    fn writes_elsewhere(&self, method: &Ident) -> Option<bool> {
        let (mut reads, mut writes) = (false, false);
        self.body.block.walk(&mut |statement| {
            if let StatementKind::Let(_, Op::Call(call)) = &statement.kind
                && let Callee::Method(receiver, name, _) = &call.callee
                && name == method
            {
                let root = self.variable(receiver.place.root);
                reads |= root.form.reference == Some(false);
                writes |= root.writable() && self.only_changes_receiver(call);
            }
        });
        (reads != writes).then_some(writes)
    }

    /// Lets the rule's types choose how the receiver is written. In each arm `__arm` takes it.
    pub(super) fn receiver_arms(
        &mut self,
        call: &Call,
        place: &Place,
        mut pass: impl FnMut(&mut Self, Access) -> TokenStream,
    ) -> TokenStream {
        let span = self.span;
        let coerced = self.is_coerced(call).then_some(Access::Value);
        let captured = coerced.or_else(|| self.captured_access(call, place));
        if let Some(access @ (Access::Value | Access::Shared)) = captured {
            let peel = self.peel(call, place, access).filter(|_| coerced.is_none());
            let passed = pass(self, access);
            return code!(span=> { let __arm = __found.borrowing() #peel; #passed });
        }
        let (choose, value) = match place.steps.last() {
            None | Some(Step::Field(_)) if captured.is_none() => {
                (code!(span=> arm), pass(self, Access::Value))
            }
            _ => (code!(span=> borrowed_arm), code!(match __arm {})),
        };
        let [peel_shared, peel_unique] = [Access::Shared, Access::Unique].map(|access| {
            self.peel(call, place, access).filter(|_| {
                captured.is_some() || matches!(place.steps.last(), Some(Step::Index(_)))
            })
        });
        // What is left of the captured receivers are those of methods that take `self`.
        let is_consumed = captured.is_none() && self.is_captured(place.root);
        let shared = pass(self, Access::Shared);
        let unique = if is_consumed { code!(match __arm {}) } else { pass(self, Access::Unique) };
        code! {span=>
            match __found.#choose() {
                __ad::Arm::Value(__arm) => { let __arm = __ad::live(__arm); #value }
                __ad::Arm::Shared(__arm) => { let __arm = __ad::live(__arm) #peel_shared; #shared }
                __ad::Arm::Unique(__arm) => { let __arm = __ad::live(__arm) #peel_unique; #unique }
            }
        }
    }

    /// Lets a borrowed receiver be a reference to a trait object, which no coercion looks through.
    fn peel(&self, call: &Call, place: &Place, access: Access) -> Option<TokenStream> {
        let Callee::Method(_, name, _) = &call.callee else { return None };
        let is_std = names::is_observer(name, call.arguments.len())
            || self.variable(place.root).form.numeric;
        let is_through = access == Access::Unique && self.is_through(place);
        (!is_std && !is_through && place.steps.last() != Some(&Step::Deref))
            .then(|| code!(self.span=> .__peel()))
    }

    /// A variable that is not `mut` and is yet written through must be a `&mut`.
    fn is_through(&self, place: &Place) -> bool {
        self.is_captured(place.root) && place.steps.is_empty() && !self.variable(place.root).mutable
    }

    /// What goes before a receiver.
    pub(super) fn borrow(&self, place: &Place, access: Access) -> TokenStream {
        let span = self.span;
        match access {
            Access::Value => TokenStream::new(),
            Access::Shared => code!(span=> &),
            Access::Unique if self.is_through(place) => code!(span=> &mut *),
            Access::Unique => code!(span=> &mut),
        }
    }

    pub(super) fn pass(
        &mut self,
        place: &Place,
        shadow: &ReceiverShadow,
        access: Access,
    ) -> TokenStream {
        let (span, root, borrow) =
            (self.span, self.variable(place.root), self.borrow(place, access));
        let (value, peeked) = (self.place(place), self.peek(place));
        let shadow = match shadow {
            ReceiverShadow::Place(shadow) if place.steps.is_empty() => {
                return code!(span=> __arm.receive(#borrow #value, #borrow #shadow));
            }
            ReceiverShadow::Place(shadow) => code!(span=> #borrow #shadow),
            ReceiverShadow::Site(site) => {
                let lifted = match access {
                    Access::Value if root.constant && !self.is_shared(place) => {
                        code!(span=> __w.settle(&#peeked, __ad::Skipped))
                    }
                    Access::Value | Access::Shared => {
                        let lift = self.lift(place, access);
                        code!(span=> __w.#lift)
                    }
                    Access::Unique => {
                        let root = self.root(place.root);
                        code!(span=> __arm.scratch(__w, &#peeked, #root))
                    }
                };
                let live = match (self.has_shadow(place.root), self.shadow_place(place), access) {
                    (false, ..) => code!(match __w {}),
                    (true, shadow, Access::Value) => code!(span=> __ad::live(__w).value(#shadow)),
                    (true, shadow, _) => code!(span=> __ad::live(__w).pass(#borrow #shadow)),
                };
                code! {span=>
                    match #site.split() {
                        ::core::result::Result::Err(__w) => { let __w = __ad::live(__w); #lifted }
                        ::core::result::Result::Ok(__w) => #live,
                    }
                }
            }
        };
        code!(span=> { let __shadow = #shadow; __arm.receive(#borrow #value, __shadow) })
    }
}
