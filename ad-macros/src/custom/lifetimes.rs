//! The lifetimes of a rule in the registry, which knows types only without them.
//!
//! A rule is compiled with a lifetime of its own at each place that its parameters show. What they
//! do not show is told from the type of a function pointer that binds those.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{GenericParam, Generics, Lifetime, Type};

use super::adapter::Adapter;
use crate::emit::code;
use crate::items::Signature;
use crate::lower::count;

/// Replaces each lifetime that no `for<..>` in the type binds.
struct Replace<F> {
    replacement: F,
    bound: Vec<Lifetime>,
}

impl<F: FnMut(&Lifetime) -> Lifetime> VisitMut for Replace<F> {
    fn visit_bound_lifetimes_mut(&mut self, binder: &mut syn::BoundLifetimes) {
        self.bound.extend(binder.lifetimes.iter().filter_map(|parameter| match parameter {
            GenericParam::Lifetime(own) => Some(own.lifetime.clone()),
            _ => None,
        }));
    }
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        // A signature has a `'_` left only where a function type binds it.
        if lifetime.ident != "_" && !self.bound.contains(lifetime) {
            *lifetime = (self.replacement)(lifetime);
        }
    }
    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}

fn replaced(ty: &Type, replacement: impl FnMut(&Lifetime) -> Lifetime) -> Type {
    let mut ty = ty.clone();
    Replace { replacement, bound: Vec::new() }.visit_type_mut(&mut ty);
    ty
}

fn forever() -> Lifetime {
    Lifetime::new("'static", Span::call_site())
}

/// The type with `'static` for each lifetime that it does not bind.
pub fn erased(ty: &Type) -> Type {
    replaced(ty, |_| forever())
}

/// The signature with a new lifetime at each place of its parameters, and no other generics.
pub fn apart(signature: &Signature) -> Signature {
    let mut apart = Signature { generics: Generics::default(), ..signature.clone() };
    for ty in apart.parameters.iter_mut().filter_map(|parameter| parameter.ty.as_mut()) {
        let declared = &mut apart.generics.params;
        *ty = replaced(ty, |_| {
            let lifetime =
                Lifetime::new(&format!("'__any_lifetime_{}", declared.len()), Span::mixed_site());
            declared.push(syn::parse_quote!(#lifetime));
            lifetime
        });
    }
    apart
}

/// The function pointer that binds the lifetimes of `apart`, but for one that is made `'static`.
fn pointer(apart: &Signature, fixed: Option<&Lifetime>) -> TokenStream {
    let fix = |own: &Lifetime| if Some(own) == fixed { forever() } else { own.clone() };
    let (bound, list) =
        (&apart.generics.params, Adapter::new(apart).list_type(|ty| replaced(ty, fix)));
    code!(for<#bound> fn(#list))
}

/// A type that two signatures share only if they hide the same lifetimes.
pub fn form(signature: &Signature) -> TokenStream {
    pointer(&apart(signature), None)
}

/// The `Lifetimes` of a rule, which has been compiled for `apart(signature)`.
pub fn described(signature: &Signature) -> syn::Result<TokenStream> {
    let (generics, clause) = (&signature.generics, &signature.generics.where_clause);
    let types = signature.types().map(ToTokens::to_token_stream);
    if let Some(tokens) =
        types.chain([code!(#generics #clause)]).find(|tokens| count(tokens.clone(), "static") > 0)
    {
        let message = "a rule in the registry must accept any lifetime; remove the `'static`";
        return Err(syn::Error::new_spanned(tokens, message));
    }
    let apart = apart(signature);
    let fixed = apart.generics.lifetimes().map(|own| pointer(&apart, Some(&own.lifetime)));
    let form = pointer(&apart, None);
    Ok(code!(__ad::Lifetimes::new::<#form>(&[#(::core::any::TypeId::of::<#fixed>()),*])))
}
