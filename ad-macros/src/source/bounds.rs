//! What a signature asks of a closure.

use quote::ToTokens;
use syn::visit::Visit;
use syn::{Signature, Type, TypeParamBound, WherePredicate};

use crate::lower::count;
use crate::names::{is_one_of, last};

/// Finds whether a closure that borrows can meet each bound. Any other trait may imply `'static`.
struct Bounds(bool);

impl Visit<'_> for Bounds {
    fn visit_type_param_bound(&mut self, bound: &TypeParamBound) {
        self.0 &= matches!(bound, TypeParamBound::Trait(own)
            if is_one_of("Fn FnMut FnOnce Copy Clone Send Sync Sized", last(&own.path)));
    }
}

fn has(code: &impl ToTokens, word: &str) -> bool {
    count(code.to_token_stream(), word) > 0
}

/// Whether a parameter of this type can be given a closure that borrows from the caller.
pub(super) fn takes_any_closure(signature: &Signature, ty: &Type) -> bool {
    let Signature { generics, output, .. } = signature;
    let own: Vec<_> =
        generics.type_params().filter(|own| has(ty, &own.ident.to_string())).collect();
    let names_own = |code: &dyn ToTokens| own.iter().any(|own| has(&code, &own.ident.to_string()));
    let mut bounds = Bounds(true);
    bounds.visit_type(ty);
    own.iter().for_each(|own| bounds.visit_type_param(own));
    for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
        if matches!(predicate, WherePredicate::Type(bounded) if names_own(&bounded.bounded_ty)) {
            bounds.visit_where_predicate(predicate);
        }
    }
    let is_generic = has(ty, "impl") || !own.is_empty();
    let may_return_it = has(output, "impl") || names_own(output);
    is_generic && bounds.0 && !may_return_it && !["fn", "dyn", "static"].iter().any(|w| has(ty, w))
}
