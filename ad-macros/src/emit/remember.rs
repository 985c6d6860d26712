//! A constant's zero shadow is found by its shape, which for nested vectors takes time in line with
//! their size. Where a loop would do that at each turn, the first one is remembered.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};

use super::{Emitter, code, name};
use crate::ir::*;
use crate::lower::idents;

/// The variables that get a value at most once in a call.
pub(super) fn defined_once(body: &Body) -> HashSet<VarId> {
    let outermost = body.block.statements.iter().flat_map(Statement::definitions);
    outermost.chain(body.parameters.iter().copied()).collect()
}

impl Emitter<'_> {
    /// The cell that remembers the zero of a place that is met many times, and cannot change. The
    /// zero borrows the place, so rustc checks that.
    pub(super) fn memory(&mut self, place: &Place, access: Access) -> Option<Ident> {
        let root = self.variable(place.root);
        let is_shared = root.form.reference == Some(false);
        let is_fixed = match root.origin {
            Origin::Named(_) => {
                self.defined_once.contains(&place.root) && !root.mutable && !root.holds_mut
            }
            Origin::Capture(_) => true,
            Origin::Global(_) | Origin::Temporary => false,
        };
        let may_borrow = match access {
            Access::Shared => is_shared || !self.has_shadow(place.root),
            Access::Value => self.is_shared(place),
            Access::Unique => false,
        };
        // A closure borrows the cell, so it must end within the call.
        let stays = self.closures.iter().all(|closure| closure.is_passing)
            && (self.closures.is_empty() || !self.body.may_return_code);
        let is_repeated = self.loops > 0 || !self.closures.is_empty();
        let has_index = place.indices().next().is_some();
        (is_fixed && may_borrow && stays && is_repeated && !has_index).then(|| {
            self.memories += 1;
            name("z", self.memories)
        })
    }

    /// The method of a `Lift` that gives the zero of a place that is moved, copied or shared.
    pub(super) fn lift(&mut self, place: &Place, access: Access) -> TokenStream {
        let (span, value) = (self.span, self.peek(place));
        match (self.memory(place, access), access) {
            (Some(memory), Access::Shared) => code!(span=> lift_ref_once(&#value, &#memory)),
            (Some(memory), _) => code!(span=> lift_once(&#value, &#memory)),
            (None, Access::Shared) => code!(span=> lift_ref(&#value)),
            (None, _) => code!(span=> lift(&#value)),
        }
    }

    /// A body, with the cells that it uses.
    pub(super) fn with_memories(&self, body: TokenStream) -> TokenStream {
        if self.memories == 0 {
            return body;
        }
        let mut used = HashSet::new();
        idents(body.clone(), &mut |ident| used.extend([ident.to_string()]));
        let names = (1..=self.memories).map(|i| name("z", i));
        let names = names.filter(|name| used.contains(&name.to_string()));
        code!({ #(let #names = ::core::cell::OnceCell::new();)* #body })
    }
}
