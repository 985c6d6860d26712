//! Checks that a method found by its name is the one that rustc calls.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{Ident, Type};

use super::rule::Function;
use crate::emit::{allow_lints, code};

pub fn witness_name(method: &Ident) -> Ident {
    format_ident!("__has_rule_{method}", span = proc_macro2::Span::mixed_site())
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
    let (witness, allow) = (witness_name(method), allow_lints());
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
