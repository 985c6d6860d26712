//! Has a mistake in the user's body reported once, and not again for each generated copy.
//!
//! A constant holds the plain body in a closure. rustc's errors there equal those of the original,
//! so it prints them once. The constant then has no value, which makes the types of the generated
//! copies' parameters erroneous, and rustc says nothing of code that has such types.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::rule::Function;
use crate::emit::{code, with_inferred_lifetimes};
use crate::lower::count;

impl Function {
    /// A constant that a type can name has no generics. With a `diff!`, it might need itself.
    fn is_type_checked(&self) -> bool {
        let (signature, block) = (&self.signature, self.block.to_token_stream());
        let mut parameters = self.outer.params.iter().chain(&signature.generics.params);
        let is_unused = |parameter: &syn::GenericParam| match parameter {
            syn::GenericParam::Lifetime(own) => {
                count(block.clone(), &own.lifetime.ident.to_string()) == 0
            }
            _ => false,
        };
        parameters.all(is_unused)
            && !signature.is_generic()
            && !signature.returns_opaque()
            && count(block, "diff") == 0
    }

    /// The constant.
    pub fn type_check(&self) -> Option<TokenStream> {
        let (signature, block) = (&self.signature, &self.block);
        let patterns = signature.parameters.iter().map(|parameter| &parameter.pattern);
        let types = signature.types().map(with_inferred_lifetimes);
        let output = with_inferred_lifetimes(&signature.output);
        self.is_type_checked().then(|| {
            code! {
                const __CHECKED: bool = {
                    let _ = || -> #output { #(let #patterns: #types = __ad::never();)* #block };
                    true
                };
            }
        })
    }

    /// `ty`, or an erroneous type if the body has a mistake.
    pub fn type_checked(&self, ty: TokenStream) -> TokenStream {
        match self.is_type_checked() {
            true => code!(__ad::Faultless<{ __CHECKED }, #ty>),
            false => ty,
        }
    }
}
