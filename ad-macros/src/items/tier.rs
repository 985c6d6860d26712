//! Whether a function gets a compiled tier, and what stands in for it if not.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::rule::{Compiled, Function, Home, report};
use super::signature::{bare_parameters, merged, parameter_names};
use crate::emit::{self, Parts, Returns, code};
use crate::ir::Body;
use crate::options::Treatment;
use crate::transform::{self, Obstacle};

impl Function {
    /// The type that `forward` saves, in terms of the impl block's parameters alone.
    pub fn saved_type(&self) -> TokenStream {
        let names = parameter_names(Self::consts(&self.outer));
        code!(__Saved<#(#names),*>)
    }

    fn obstacle(&self) -> Option<Obstacle> {
        let reason = if self.options.treatment == Treatment::General {
            "it has `#[differentiable(general)]`"
        } else if self.signature.is_generic() || self.outer.type_params().next().is_some() {
            "it has a type parameter"
        } else if self.signature.returns_opaque() {
            "it returns an `impl Trait`"
        } else if self.signature.types().any(|ty| {
            crate::lower::count(ty.to_token_stream(), "dyn")
                + crate::lower::count(ty.to_token_stream(), "fn")
                > 0
        }) {
            "it takes a `dyn` type or a function pointer"
        } else {
            return None;
        };
        Some(Obstacle { span: self.name.span(), reason })
    }

    pub fn compiled(&self, body: Option<&Body>) -> Compiled {
        let Some(body) = body else {
            return self.uncompiled(None, &Obstacle { span: self.name.span(), reason: "" });
        };
        match self.obstacle().map_or_else(|| transform::plan(body, false), Err) {
            Ok(plan) => self.halves(body, emit::compiled(body, &plan, Returns::InSome)),
            Err(obstacle) => {
                let mut compiled = self.uncompiled(Some(body), &obstacle);
                if self.options.treatment == Treatment::Compiled {
                    let message = format!(
                        "this function cannot run in the compiled tier: {}; change that, or \
                         remove `compiled` from its attribute",
                        obstacle.reason
                    );
                    compiled
                        .items
                        .extend(syn::Error::new(obstacle.span, message).into_compile_error());
                }
                compiled
            }
        }
    }

    /// What stands in for the compiled tier, and reports `obstacle`.
    pub fn uncompiled(&self, body: Option<&Body>, obstacle: &Obstacle) -> Compiled {
        let consts = Self::consts(&self.outer);
        let (parameters, names) =
            (bare_parameters(consts.iter().copied()), parameter_names(consts));
        let (site, report, saved) =
            (self.site("from its body"), report(obstacle), self.saved_type());
        let mut items =
            code!(pub type __Saved<#(#parameters),*> = __ad::NotCompiled<__Summary<#(#names),*>>;);
        let generics = merged(&self.outer, &self.signature.generics);
        // A generic function's callees depend on types that the survey does not have.
        let is_concrete = !self.signature.is_generic()
            && self.outer.type_params().next().is_none()
            && Self::consts(&self.signature.generics).is_empty();
        let walk = body.filter(|_| is_concrete).map(|body| {
            let Parts { keys, forward: (pattern, block), survey: (_, reached), .. } =
                emit::uncompiled(body, Returns::InSome);
            let (types, output, clause) =
                (self.signature.types(), &self.signature.output, &generics.where_clause);
            items.extend(code! {
                fn __walk #generics(
                    __survey: &mut __ad::Survey,
                    __call: ::core::option::Option<(#(#types,)*)>,
                ) -> ::core::option::Option<#output> #clause {
                    #keys
                    if false {
                        __ad::never();
                        let #pattern = __call?;
                        return ::core::option::Option::Some(#block);
                    }
                    #reached
                    ::core::option::Option::None
                }
            });
            code!(__walk::<#(#names),*>(__survey, ::core::option::Option::None);)
        });
        Compiled {
            items,
            forward: self.typed_stub(&saved),
            survey: code!(__survey.function::<Self>(#site, |__survey| { #report #walk });),
        }
    }

    /// A `forward` that is never run. A function with no receiver keeps its signature if it can,
    /// since nothing else settles the parameters of its type.
    fn typed_stub(&self, saved: &TokenStream) -> TokenStream {
        let (signature, first) =
            (&self.signature, code!(self, _: &mut __ad::Stack, _: __ad::Flags));
        if signature.receiver.is_some() || self.home == Home::Module || signature.returns_opaque() {
            return code!(pub fn forward<__A, __V>(#first, _: __A) -> (__V, #saved) { __ad::never() });
        }
        let (generics, clause, types, output) = (
            &signature.generics,
            &signature.generics.where_clause,
            signature.types(),
            &signature.output,
        );
        code! {
            pub fn forward #generics(
                #first, _: (#(#types,)*)
            ) -> (#output, #saved) #clause { __ad::never() }
        }
    }
}
