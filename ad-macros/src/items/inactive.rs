//! The rule of an `#[inactive]` function: the plain call, whose result is a constant.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::Type;

use super::lent::Lent;
use super::rule::{Compiled, Function};
use super::signature::{bare_parameters, parameter_names};
use crate::emit::code;
use crate::lower::count;
use crate::names::bare_type;

impl Function {
    /// The general tier's method, and the compiled tier's items.
    pub fn inactive(&self) -> (TokenStream, Compiled) {
        let (signature, path) = (&self.signature, &self.path);
        let (generics, clause, output) =
            (&signature.generics, &signature.generics.where_clause, &signature.output);
        let types: Vec<_> = signature.types().collect();
        let numbered =
            |prefix: &str, i: usize| format_ident!("__{prefix}{i}", span = Span::mixed_site());
        let values: Vec<_> = (0..types.len()).map(|i| numbered("a", i)).collect();
        let (mut patterns, mut pairs) = (Vec::new(), Vec::new());
        let (mut before, mut after, mut checks) =
            (TokenStream::new(), TokenStream::new(), signature.survey_of_lent());
        let mut passed = Vec::new();
        for (i, (parameter, &ty)) in signature.parameters.iter().zip(&types).enumerate() {
            let (value, shadow, snapshot) = (&values[i], numbered("d", i), numbered("s", i));
            patterns.push(code!((mut #value, mut #shadow)));
            let lent = match bare_type(ty) {
                _ if parameter.skip => signature.lent(i),
                Type::Reference(to) => to.mutability.map(|_| Lent::ForTheCall(&to.elem)),
                _ => signature.loan(ty).filter(|_| count(ty.to_token_stream(), "mut") > 0),
            };
            let Some(lent) = lent else {
                pairs.push(code!((#ty, impl ::core::marker::Sized)));
                passed.push(code!(#value));
                continue;
            };
            let (shadow_type, minding) =
                (lent.shadow(&code!(__ad)), lent.minding([value, &shadow, &snapshot], &self.title));
            pairs.push(code!((#ty, #shadow_type)));
            before.extend(minding.before);
            passed.push(minding.passed);
            after.extend(minding.after);
            if !parameter.skip {
                let list =
                    (0..i).fold(code!(__A), |list, _| code!(<#list as __ad::Arguments>::Rest));
                checks.extend(code!(__survey.watched::<<#list as __ad::Arguments>::First>();));
            }
        }
        let own = generics
            .params
            .iter()
            .filter(|parameter| !matches!(parameter, syn::GenericParam::Lifetime(_)));
        // The names that stand for `impl Trait` are not the function's own.
        let own =
            parameter_names(own).into_iter().filter(|name| !name.to_string().starts_with("__T"));
        let function = code!(#path::<#(#own),*>);
        let call = code!(#function(#(#values),*));
        let general = code! {
            #[inline]
            pub fn general #generics(
                self, (#(#patterns,)*): (#(#pairs,)*)
            ) -> (#output, __ad::Void) #clause {
                #before
                let __value = #function(#(#passed),*);
                #after
                (__value, __ad::Void)
            }
        };
        let consts = self
            .outer
            .params
            .iter()
            .filter(|parameter| matches!(parameter, syn::GenericParam::Const(_)));
        let (consts, saved, site) =
            (bare_parameters(consts), self.saved_type(), self.site("inactive"));
        let compiled = Compiled {
            offers_step: false,
            items: code! {
                #[derive(Clone, Copy, Default)]
                pub struct __Saved<#(#consts),*>;

                impl<#(#consts),*> __ad::Pullback for #saved {
                    #[inline(always)]
                    fn pull<const __PHASE: u8>(
                        self, _: [f64; 2], _: impl __ad::Tangent, _: impl __ad::Arguments
                    ) {}
                    fn survey<__S: __ad::Tangent, __A: __ad::Arguments>(
                        __survey: &mut __ad::Survey
                    ) {
                        __survey.leaf(#site);
                        #checks
                    }
                }
            },
            forward: code! {
                #[inline(always)]
                pub fn forward #generics(
                    self, _: *mut __ad::Stack, _: __ad::Flags, (#(#values,)*): (#(#types,)*)
                ) -> (#output, #saved) #clause {
                    (#call, __Saved)
                }
            },
            survey: code!(__survey.leaf(#site);),
        };
        (general, compiled)
    }
}
