//! Checks that a method found by its name is the one that rustc calls.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{Generics, Ident, Type};

use super::rule::Function;
use super::signature::{Signature, access};
use crate::emit::types::with_static_lifetimes;
use crate::emit::{allow_lints, code};
use crate::ir::Access;
use crate::names;

pub fn witness_name(method: &Ident) -> Ident {
    format_ident!("__has_rule_{method}", span = proc_macro2::Span::mixed_site())
}

fn guard_name(method: &Ident) -> Ident {
    format_ident!("__verify_{method}", span = proc_macro2::Span::mixed_site())
}

/// The hidden method, of a trait or of its impl, that runs `check` before a call of `method`.
pub fn method(method: &Ident, check: &TokenStream) -> TokenStream {
    let (name, allow) = (guard_name(method), allow_lints());
    code! {
        #[doc(hidden)]
        #allow
        #[inline(always)]
        fn #name() where Self: ::core::marker::Sized { #check }
    }
}

/// Lets the rule call it.
pub fn call(function: &Function) -> TokenStream {
    let mut path: syn::ExprPath =
        syn::parse2(function.path.clone()).expect("a method is called by a path");
    path.path.segments.last_mut().expect("a path has a segment").ident = guard_name(&function.name);
    let (generics, rule) = (function.impl_generics(), function.rule_type());
    let (parameters, _, clause) = generics.split_for_impl();
    code! {
        impl #parameters __ad::MayBeHidden for #rule #clause {
            #[inline(always)]
            fn verify_not_hidden() { #path(); }
        }
    }
}

/// Whether [`not_hidden`] can name the type and its method, outside the impl and with no arguments.
/// Std's containers have generic methods that would be left without any.
pub fn is_possible(outer: &Generics, ty: &Type, method: &syn::Signature) -> syn::Result<bool> {
    let has_only_lifetimes =
        |generics: &Generics| generics.params.len() == generics.lifetimes().count();
    let Type::Path(path) = names::bare_type(ty) else { return Ok(false) };
    let containers = "Vec VecDeque HashMap BTreeMap BinaryHeap Option Result Box Rc Arc Cow";
    // A float's own methods take `self`, so they hide no other form that a decoy does not show.
    let is_float = names::is_one_of("f32 f64", names::last(&path.path));
    let borrows = matches!(access(method), Some(Access::Shared | Access::Unique));
    Ok(!(is_float && borrows)
        && has_only_lifetimes(outer)
        && has_only_lifetimes(&method.generics)
        && !names::is_one_of(containers, names::last(&path.path))
        && !Signature::new(method)?.is_generic())
}

/// Shows that an inherent method has a rule.
pub fn witness(ty: &Type, function: &Function) -> TokenStream {
    let (name, (parameters, _, clause)) =
        (witness_name(&function.name), function.outer.split_for_impl());
    code!(impl #parameters #ty #clause { #[doc(hidden)] pub fn #name() {} })
}

/// Items for beside an impl of `owner`, and a statement that fails if `ty` has an inherent
/// `method` with no rule. A call would take the trait's rule, while rustc calls the inherent one.
pub fn not_hidden(
    owner: &syn::Path,
    ty: &Type,
    method: &Ident,
    ad: &TokenStream,
) -> (TokenStream, TokenStream) {
    let (witness, allow, ty) = (witness_name(method), allow_lints(), with_static_lifetimes(ty));
    let mut hasher = DefaultHasher::new();
    quote::quote!(#owner #ty #method).to_string().hash(&mut hasher);
    let module =
        format_ident!("__lookup{:x}", hasher.finish(), span = proc_macro2::Span::mixed_site());
    // No trait is in scope in the module, so a path there is either inherent or the fallback.
    let items = code! {
        #allow
        #[no_implicit_prelude]
        mod #module {
            pub(super) trait Link { type Type: ?::core::marker::Sized; }
            type Own = <() as Link>::Type;
            trait Fallback { fn #method() {} fn #witness() {} }
            impl<T: ?::core::marker::Sized> Fallback for T {}

            #[inline(always)]
            pub(super) fn names() -> [&'static str; 4] {
                use ::core::any::type_name_of_val as name;
                [
                    name(&Own::#method), name(&<Own as Fallback>::#method),
                    name(&Own::#witness), name(&<Own as Fallback>::#witness),
                ]
            }
        }
        #allow
        impl #module::Link for () { type Type = #ty; }
    };
    let check = code! {
        let [__method, __fallback, __witness, __no_witness] = #module::names();
        if __method != __fallback && __witness == __no_witness {
            #ad::hidden(__method);
        }
    };
    (items, check)
}
