//! Whether a function gets a compiled tier, and what stands in for it if not.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::Type;

use super::instance::Instance;
use super::rule::{Compiled, Function, report};
use super::signature::{merged, parameter_names};
use crate::emit::{self, Parts, Returns, code};
use crate::ir::Body;
use crate::lower::count;
use crate::names::bare_type;
use crate::options::Treatment;
use crate::transform::{self, Interface, Obstacle, Plan};

impl Function {
    /// The type that `forward` saves, for a function whose own generics do not matter.
    pub fn saved_type(&self) -> TokenStream {
        if self.options.treatment != Treatment::Inactive {
            let has_rules = self.options.rules.is_some();
            return if has_rules { self.switched_type() } else { Instance::new(self).saved };
        }
        let names = parameter_names(Self::consts(&self.outer));
        code!(__Saved<#(#names),*>)
    }

    /// What the signature has that keeps the function from the compiled tier.
    fn obstacle(&self, instance: &Instance) -> Option<Obstacle> {
        let signature = &self.signature;
        let special: Vec<_> = signature.shadows(&code!(__ad)).callables.into_keys().collect();
        let is_special = |ty: &Type| {
            let names = ["dyn", "fn", "impl"].map(str::to_owned).into_iter();
            let mut names = names.chain(special.iter().map(ToString::to_string));
            names.any(|name| count(ty.to_token_stream(), &name) > 0)
        };
        let parameters = signature.parameters.iter().zip(signature.types()).enumerate();
        let mut active = parameters
            .filter(|(i, (parameter, _))| !parameter.skip && !instance.closures.contains_key(i));
        let outer = self
            .outer
            .to_token_stream()
            .into_iter()
            .chain(self.outer.where_clause.to_token_stream());
        let outer: TokenStream = outer.collect();
        let reason = if self.options.treatment == Treatment::General {
            "it has `#[differentiable(general)]`"
        } else if is_special(&signature.output) {
            "it returns a closure, an iterator or a `dyn` type"
        } else if active.any(|(_, (_, ty))| is_special(ty))
            || instance.closures.values().flatten().any(is_special)
        {
            "it takes an iterator, a `dyn` type, a function pointer or a stored closure"
        } else if ["Fn", "FnMut", "FnOnce", "Iterator"]
            .iter()
            .any(|name| count(outer.clone(), name) > 0)
        {
            "its type holds a closure or an iterator"
        } else {
            return None;
        };
        Some(Obstacle { span: self.name.span(), reason })
    }

    pub fn plan<'b>(&self, body: &'b Body) -> Result<Plan<'b>, Obstacle> {
        let instance = Instance::new(self);
        transform::nesting(body).or_else(|| self.obstacle(&instance)).map_or(Ok(()), Err)?;
        let lifetime = |ty: &Type| match bare_type(ty) {
            Type::Reference(reference) => reference.lifetime.clone(),
            _ => None,
        };
        let (first, result) =
            (self.signature.types().next().and_then(lifetime), lifetime(&self.signature.output));
        let callbacks =
            instance.closures.into_iter().map(|(i, inputs)| (body.parameters[i], inputs));
        let interface = Interface {
            is_root: false,
            callbacks: callbacks.collect(),
            borrows_first: first.is_some() && first == result,
        };
        transform::plan_function(body, interface)
    }

    pub fn compiled(&self, body: Option<&Body>) -> Compiled {
        let Some(body) = body else {
            return self.uncompiled(None, &Obstacle { span: self.name.span(), reason: "" });
        };
        match self.plan(body) {
            Ok(plan) => self.halves(body, &plan),
            Err(obstacle) => {
                let mut compiled = self.uncompiled(Some(body), &obstacle);
                compiled.items.extend(self.refusal(&obstacle));
                compiled
            }
        }
    }

    /// The error that an obstacle is if the function has `#[differentiable(compiled)]`.
    pub fn refusal(&self, obstacle: &Obstacle) -> Option<TokenStream> {
        let message = format!(
            "this function cannot run in the compiled tier: {}; change that, or remove `compiled` \
             from its attribute",
            obstacle.reason
        );
        let is_refused =
            self.options.treatment == Treatment::Compiled && !obstacle.reason.is_empty();
        is_refused.then(|| syn::Error::new(obstacle.span, message).into_compile_error())
    }

    /// What stands in for the compiled tier, and reports `obstacle`.
    pub fn uncompiled(&self, body: Option<&Body>, obstacle: &Obstacle) -> Compiled {
        let consts = Self::consts(&self.outer);
        let (instance, names) = (Instance::new(self), parameter_names(consts));
        let (site, report) = (self.site("from its body"), report(obstacle));
        let (parameters, markers) = (&instance.saved_parameters, &instance.markers);
        let saved = code!(__ad::NotCompiled<__Summary<#(#names),*>>);
        let mut items = code! {
            pub type __Saved<#(#parameters),*> =
                __ad::NotCompiled<__Summary<#(#names),*>, (#(#markers,)*)>;
        };
        let saved = if instance.is_nameable { instance.saved } else { saved };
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
            let [values, output] =
                [code!((#(#types,)*)), code!(#output)].map(|ty| self.type_checked(ty));
            items.extend(code! {
                fn __walk #generics(
                    __survey: &mut __ad::Survey,
                    __call: ::core::option::Option<#values>,
                ) -> ::core::option::Option<#output> #clause {
                    type __M = __ad::AnyMode;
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
            offers_step: false,
        }
    }

    /// A `forward` that is never run. It keeps the signature, which settles the types of closures.
    /// The stack is a pointer, whose lifetime an `impl Trait` result cannot capture.
    fn typed_stub(&self, saved: &TokenStream) -> TokenStream {
        let (signature, first) =
            (&self.signature, code!(self, _: *mut __ad::Stack, _: __ad::Flags));
        let (generics, clause, output) = (
            &signature.generics,
            &signature.generics.where_clause,
            emit::types::capturing_mode(&signature.output),
        );
        let values: Vec<_> =
            (0..signature.parameters.len()).map(|i| quote::format_ident!("__a{i}")).collect();
        let (types, call) = (signature.types(), self.plain_call(&values));
        // Only the function itself can make what `impl Trait` stands for.
        let body = match signature.returns_opaque() {
            true => code!((#call, ::core::default::Default::default())),
            false => code!(__ad::never()),
        };
        code! {
            pub fn forward #generics(
                #first, (#(#values,)*): (#(#types,)*)
            ) -> (#output, #saved) #clause {
                #body
            }
        }
    }

    pub fn plain_call(&self, values: &[Ident]) -> TokenStream {
        let own = self.signature.own_arguments();
        // The names that stand for `impl Trait` are not the function's own.
        let (path, own) =
            (&self.path, own.into_iter().filter(|name| !name.to_string().starts_with("__T")));
        code!(#path::<#(#own),*>(#(#values),*))
    }
}
