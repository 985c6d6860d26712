//! Finds what may depend on an input (is varied), and of that what needs a derivative (is active).

mod fold;
mod items;
mod loans;
mod nested;
mod ranges;
mod receivers;
mod useful;
mod varied;

use std::collections::HashSet;

use crate::ir::{Body, VarId};

/// Marks what is varied, and gives the variables whose values are called with varied arguments.
pub fn mark_varied(body: &mut Body) -> HashSet<VarId> {
    loop {
        let called = varied::mark(body);
        if !ranges::construct(body) {
            return called;
        }
    }
}

pub fn analyse(body: &mut Body) -> syn::Result<()> {
    let called = mark_varied(body);
    varied::refuse_opaque(body)?;
    items::note_assumptions(body);
    nested::annotate(body);
    receivers::settle(body);
    fold::constants(body, &called);
    useful::mark(body, &called);
    Ok(())
}
