//! The shadows of a pattern's bindings. The pattern itself is matched against the value alone.

use proc_macro2::{Ident, TokenStream};

use super::{Emitter, Target, code};
use crate::ir::*;
use crate::lower::{TUPLE, position_from_end};
use crate::names::{member_key, name_key};

impl Emitter<'_> {
    /// Resolves the place that a pattern is about to move or borrow, if its shadow is needed.
    pub(super) fn scrutinee(
        &mut self,
        statement: &Statement,
        place: &Place,
    ) -> (TokenStream, Option<Ident>) {
        if !(statement.active
            && matches!(self.target, Target::General)
            && self.has_shadow(place.root))
        {
            return (TokenStream::new(), None);
        }
        let site = self.local();
        if self.is_owned(place) {
            return (TokenStream::new(), Some(site));
        }
        let resolved = self.resolve(place);
        (code!(let #site = #resolved;), Some(site))
    }

    /// Whether nothing uses the place after the pattern.
    fn is_owned(&self, place: &Place) -> bool {
        place.steps.is_empty() && self.variable(place.root).is_temporary()
    }

    pub(super) fn bindings(
        &mut self,
        pattern: &Pattern,
        place: &Place,
        site: Option<&Ident>,
    ) -> TokenStream {
        let bindings: Vec<_> =
            pattern.shape.bindings().into_iter().filter(|&id| self.has_shadow(id)).collect();
        let part = self.local();
        match site {
            _ if bindings.is_empty() => TokenStream::new(),
            Some(site) => {
                let (whole, parts) = (
                    self.whole(pattern, place, site, &bindings),
                    self.parts(&pattern.shape, &part),
                );
                code!(self.span=> let #part = #whole; #parts)
            }
            None => {
                let is_skipped = self.variable(place.root).constant;
                let absent = if is_skipped { code!(Skipped) } else { code!(Void) };
                let lifts = bindings.iter().map(|&id| self.settle(id, &part, false));
                code!(let #part = __ad::#absent; #(#lifts)*)
            }
        }
    }

    /// The scrutinee's shadow, moved or borrowed as the bindings need it.
    fn whole(
        &mut self,
        pattern: &Pattern,
        place: &Place,
        site: &Ident,
        bindings: &[VarId],
    ) -> TokenStream {
        let (span, shadow) = (self.span, self.shadow_place(place));
        let is_unique =
            place.steps.is_empty() && self.variable(place.root).form.reference == Some(true);
        let is_slice = match place.steps.last() {
            Some(Step::Deref) => matches!(pattern.shape, Shape::Slice(..)),
            last => matches!(last, Some(Step::Range(..))),
        };
        let taken = match pattern.by_reference {
            Some(true) => code!(span=> &mut #shadow),
            Some(false) => code!(span=> &#shadow),
            None if self.is_owned(place) => shadow,
            // A slice has no size, and nothing moves out of one.
            None if is_slice => code!(span=> &#shadow),
            // An arm that is not taken would still decide how a closure captures.
            None if self.is_captured(place.root) && is_unique => code!(span=> &mut *#shadow),
            None if self.is_captured(place.root) => code!(span=> &#shadow),
            None => {
                let keys = bindings.iter().fold(code!(__ad::Key::<()>::NEW), |rest, &id| {
                    let value = self.value(id);
                    code!(__ad::and_key(&#value, #rest))
                });
                code! {span=>
                    match (&#keys).__binding_mode() {
                        ::core::result::Result::Ok(__mode) => __ad::live(__mode).pass(&#shadow),
                        ::core::result::Result::Err(__mode) => __ad::live(__mode).pass(
                            __w.reborrow(#shadow)
                        ),
                    }
                }
            }
        };
        if self.is_owned(place) {
            return taken;
        }
        let root = self.root(place.root);
        code! {span=>
            match #site.split() {
                ::core::result::Result::Ok(__w) => { let __w = __ad::live(__w); __w.pass(#taken) }
                ::core::result::Result::Err(__w) => __ad::live(__w).absent(#root),
            }
        }
    }

    fn is_needed(&self, shape: &Shape) -> bool {
        shape.bindings().into_iter().any(|id| self.has_shadow(id))
    }

    /// Takes apart the shadow in the variable `whole`.
    fn parts(&mut self, shape: &Shape, whole: &Ident) -> TokenStream {
        let span = self.span;
        match shape {
            _ if !self.is_needed(shape) => TokenStream::new(),
            Shape::Ignored => TokenStream::new(),
            Shape::Binding(id, inner) => {
                let (inner, own) = (self.parts(inner, whole), self.settle(*id, whole, true));
                code!(#inner #own)
            }
            Shape::Fields(name, fields) => {
                let name = name.as_ref().filter(|name| *name != TUPLE);
                let (key, list) = (name.map_or(0, name_key), self.local());
                let mut tokens = code!(span=> let mut #list = __ad::open::<#key, _, _>(#whole););
                for (member, field) in fields {
                    if self.is_needed(field) {
                        let (key, part) = (member_key(member), self.local());
                        let take = match position_from_end(member) {
                            Some(after) => {
                                let after = (0..after).fold(code!(()), |rest, _| code!((#rest,)));
                                code!(span=> part_from_end::<#after, _, _>)
                            }
                            None => code!(span=> part::<#key, _, _>),
                        };
                        tokens.extend(code!(span=> let #part = __ad::#take(&mut #list);));
                        tokens.extend(self.parts(field, &part));
                    }
                }
                tokens
            }
            Shape::Slice(before, rest, after) => {
                let mut inner = TokenStream::new();
                let mut entry = |this: &mut Self, shape: &Shape| {
                    let part = this.local();
                    inner.extend(this.parts(shape, &part));
                    part
                };
                let before: Vec<_> = before.iter().map(|shape| entry(self, shape)).collect();
                let rest = rest.as_ref().map(|shape| entry(self, shape)).into_iter();
                let after: Vec<_> = after.iter().map(|shape| entry(self, shape)).collect();
                code! {span=>
                    let [#(#before,)* #(#rest @ ..,)* #(#after,)*] = #whole else {
                        __ad::out_of_step()
                    };
                    #inner
                }
            }
        }
    }

    /// The pattern and the first statements of a closure's parameter.
    pub(super) fn closure_parameter(&self, id: VarId) -> (TokenStream, TokenStream) {
        let (binding, shadow) = (self.binding(id), self.shadow_name(id));
        // Only a call shows the shadow's type, and that comes after the body.
        let first = match self.variable(id).ty.as_ref().is_some_and(crate::items::is_plain_data) {
            true => {
                let value = self.value(id);
                code!(self.span=> let mut #shadow = __ad::inert(&#value, #shadow);)
            }
            false => self.settle(id, &shadow, true),
        };
        (code!((#binding, #shadow)), first)
    }
}
