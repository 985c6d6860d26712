//! The places of cotangents, in the reverse half.

use proc_macro2::{Ident, TokenStream};

use super::forward::{key_name, pocketed, record, slot_name};
use super::{code, name};
use crate::ir::VarId;
use crate::transform::*;

pub(super) fn lent_name(parameter: VarId) -> Ident {
    name("p", parameter.0)
}

pub(super) fn value_name(value: ValueId) -> Ident {
    name("v", value.0)
}

pub(super) fn root_name(root: Root) -> Ident {
    match root {
        Root::Local(variable, _) => name("c", variable.0),
        Root::Spare(key) => name("e", key.0),
        Root::Lent(parameter) => lent_name(parameter),
        Root::Cell(strand) | Root::Lane(strand) => name("w", strand),
        Root::Seed => Ident::new("__seed", proc_macro2::Span::mixed_site()),
    }
}

/// The core's `Route` that takes these steps to `end`.
pub(super) fn route(hops: &[Hop], end: TokenStream) -> TokenStream {
    hops.iter().rev().fold(end, |rest, hop| match hop {
        Hop::Member(variant, key) => code!(__ad::Member::<#variant, #key, _>(#rest)),
        Hop::Nth(position) => code!(__ad::Nth(#position, #rest)),
    })
}

fn offset(offset: &Offset) -> TokenStream {
    let mut terms = offset
        .values
        .iter()
        .map(|&value| value_name(value))
        .map(|name| code!(__ad::position(#name)));
    let (first, size) = (terms.next().unwrap_or(code!(0)), offset.constant.unsigned_abs());
    let constant = match offset.constant {
        0 => code!(),
        1.. => code!(+ #size),
        _ => code!(- #size),
    };
    code!(#first #(+ #terms)* #constant)
}

#[derive(Default)]
pub(super) struct Places {
    /// The roots that an enclosing loop has turned into slices.
    pub(super) sized: Vec<Root>,
    /// Whether this is a getter's own search, in which no call's result has a cotangent.
    locating: bool,
}

impl Places {
    pub(super) fn root(&self, root: Root) -> TokenStream {
        let name = root_name(root);
        if let Root::Lane(_) = root {
            return code!(::core::option::Option::Some(&mut #name[__lane]));
        }
        match matches!(root, Root::Lent(_)) || self.sized.contains(&root) {
            true => code!(::core::option::Option::as_deref_mut(&mut #name)),
            false => code!(::core::option::Option::Some(&mut #name)),
        }
    }

    pub(super) fn path(&self, path: &Path) -> TokenStream {
        path.steps.iter().fold(self.root(path.root), |place, step| match step {
            PathStep::Part(hops, key) => {
                let key = key_name(*key);
                let route = route(hops, code!(__ad::Borrow(#key)));
                code!(__ad::follow(#place, #route))
            }
            PathStep::Index(index) => {
                let index = offset(index);
                code!(__ad::entry(#place, #index))
            }
            PathStep::Located(slot, index) => {
                let (slot, index) = (slot_name(*slot), value_name(*index));
                code!(__ad::Locator::entry(#slot, #place, __ad::position(#index)))
            }
            PathStep::Range(start, end, limit) => {
                let (start, end) = (offset(start), offset(end));
                let end = limit
                    .map(value_name)
                    .map_or(end.clone(), |limit| code!(usize::min(#end, #limit)));
                code!(__ad::range(#place, #start, #end))
            }
            PathStep::Through(slot, own) => {
                let own = match (self.locating, own) {
                    (true, Root::Local(_, key)) => {
                        let key = key_name(*key);
                        code!(__ad::unowned(#key))
                    }
                    _ => self.root(*own),
                };
                // Unless it is borrowed, the argument may have changed its shape since.
                let slot = slot_name(*slot);
                code! {
                    __ad::Reverse::locate(
                        #slot,
                        #own,
                        if __ad::locates(#slot) { #place } else { ::core::option::Option::None },
                    )
                }
            }
        })
    }
}

/// The place that a getter's result stands for.
pub(super) fn locate(getter: &Getter) -> TokenStream {
    let place = Places { locating: true, ..Places::default() }.path(&getter.path);
    let (record, len) = (record(&pocketed(getter)), value_name(getter.len));
    let values = getter.values.iter().map(|value| value_name(value.0));
    let slots = getter.values.iter().map(|value| slot_name(value.1));
    // The forward half put the record there.
    code!({
        let #record = unsafe { __pocket.get(__pocket_key) };
        #(let #values = #slots;)*
        __ad::lend(#place, #len).map(::core::ptr::NonNull::from)
    })
}
