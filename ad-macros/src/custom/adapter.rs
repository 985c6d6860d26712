//! The code between the engine, which has a call's arguments as one list, and a rule.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::Type;
use syn::spanned::Spanned;

use crate::emit::{code, with_inferred_lifetimes};
use crate::items::Signature;
use crate::lower::{Parameter, count};
use crate::names::{self, bare_type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Forward,
    Reverse,
    Inactive,
}

impl ToTokens for Kind {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Kind::Forward => code!(__ad::RuleKind::Forward),
            Kind::Reverse => code!(__ad::RuleKind::Reverse),
            Kind::Inactive => code!(__ad::RuleKind::Inactive),
        });
    }
}

/// The parameters of a function that has a rule, or may get one.
pub struct Adapter<'s> {
    pub signature: &'s Signature,
    pub values: Vec<Ident>,
    /// The shadows or the tangents.
    pub duals: Vec<Ident>,
}

fn nested(items: impl DoubleEndedIterator<Item = TokenStream>) -> TokenStream {
    items.rev().fold(code!(()), |rest, item| code!((#item, #rest)))
}

/// The lifetimes that are written in some tokens.
fn lifetimes(tokens: impl ToTokens) -> usize {
    tokens.to_token_stream().to_string().matches('\'').count()
}

impl<'s> Adapter<'s> {
    pub fn new(signature: &'s Signature) -> Self {
        let numbered = |prefix| {
            let name = |i| format_ident!("__{prefix}{i}", span = Span::mixed_site());
            (0..signature.parameters.len()).map(name).collect()
        };
        Self { signature, values: numbered("a"), duals: numbered("d") }
    }

    /// Refuses what tangents cannot stand for.
    pub fn check(&self) -> syn::Result<()> {
        const LIMIT: usize = u64::BITS as usize;
        let output = &self.signature.output;
        let shadows = self.signature.shadows(&code!(__ad));
        let is_code = |ty: &Type| {
            let names = shadows.callables.keys().map(ToString::to_string);
            let mut names = names.chain(["dyn", "impl", "fn"].map(str::to_owned));
            names.any(|name| count(ty.to_token_stream(), &name) > 0)
        };
        let (span, message) = if lifetimes(output) > 0 || is_code(output) {
            (output.span(), "with a rule or `open`, the result must be data that borrows nothing")
        } else if let Some((_, ty, _)) = self.kept().find(|(_, ty, _)| is_code(ty)) {
            let message = "a closure, an iterator or a `dyn` value has no tangent that a rule \
                           could be given; mark the parameter `#[ad(skip)]`";
            (ty.span(), message)
        } else if let Some(ty) = self.signature.types().nth(LIMIT) {
            (ty.span(), "a function with a rule can have at most 64 parameters")
        } else {
            return Ok(());
        };
        Err(syn::Error::new(span, message))
    }

    pub fn skips(&self) -> bool {
        self.each().any(|(_, parameter, _)| parameter.skip)
    }

    fn each(&self) -> impl DoubleEndedIterator<Item = (usize, &'s Parameter, &'s Type)> + use<'s> {
        let parameters = self.signature.parameters.iter().enumerate();
        parameters.filter_map(|(i, parameter)| Some((i, parameter, parameter.ty.as_ref()?)))
    }

    /// The position and type of each parameter that has a tangent, and whether it is a `&mut`, if
    /// it is a reference.
    pub fn kept(&self) -> impl Iterator<Item = (usize, &'s Type, Option<bool>)> + use<'s> {
        let kept = self.each().filter(|(_, parameter, _)| !parameter.skip);
        kept.map(|(i, _, ty)| (i, ty, names::form_of_type(ty).reference))
    }

    /// The list of the arguments, as an expression or a pattern.
    pub fn list(&self) -> TokenStream {
        nested(self.each().map(|(i, parameter, _)| {
            let value = &self.values[i];
            if parameter.skip { code!(__ad::Skip(#value)) } else { code!(#value) }
        }))
    }

    /// Its type, with `adjust` applied to each parameter's.
    pub fn list_type(&self, adjust: impl Fn(&Type) -> Type) -> TokenStream {
        nested(self.each().map(|(_, parameter, ty)| {
            let ty = adjust(ty);
            if parameter.skip { code!(__ad::Skip<#ty>) } else { code!(#ty) }
        }))
    }

    /// The list of their shadows.
    pub fn shadows(&self) -> TokenStream {
        nested(self.each().map(|(i, parameter, _)| match parameter.skip {
            true => code!(__ad::Flat),
            false => self.duals[i].to_token_stream(),
        }))
    }

    /// The type of the list of their tangents.
    pub fn tangents_type(&self, adjust: impl Fn(&Type) -> Type) -> TokenStream {
        nested(self.each().map(|(_, parameter, ty)| match bare_type(ty) {
            _ if parameter.skip => code!(__ad::NoTangent),
            Type::Reference(reference) => tangent_of(&adjust(&reference.elem)),
            _ => tangent_of(&adjust(ty)),
        }))
    }

    fn tangents(&self) -> TokenStream {
        nested(self.duals.iter().map(ToTokens::to_token_stream))
    }

    /// The parameters and the body of a forward rule's adapter.
    pub fn forward(&self, rule: &TokenStream) -> ([TokenStream; 2], TokenStream) {
        let (span, values, tangents) = (rule.span(), &self.values, self.tangents());
        let given = self.kept().map(|(i, _, reference)| {
            let tangent = &self.duals[i];
            match reference {
                Some(true) => code!(span=> &mut *#tangent),
                Some(false) => code!(span=> &*#tangent),
                None => code!(span=> __ad::take_tangent(#tangent)),
            }
        });
        let owned = self.kept().filter(|kept| kept.2.is_none()).map(|kept| &values[kept.0]);
        let body = code! {span=>
            {
                #(__ad::shows_no_mut(&#owned);)*
                let (__value, __pushforward) = #rule(#(#values),*);
                for __direction in __directions {
                    let #tangents = &mut __direction.arguments;
                    __direction.result = __pushforward(#(#given),*);
                }
                __value
            }
        };
        ([self.list(), code!(span=> __directions)], body)
    }

    /// The same for a reverse rule.
    pub fn reverse(&self, rule: &TokenStream) -> ([TokenStream; 2], TokenStream) {
        let (span, values, tangents) = (rule.span(), &self.values, self.tangents());
        let given = self.kept().map(|(i, _, reference)| {
            let (tangent, i) = (&self.duals[i], i as u32);
            match reference {
                Some(true) => code!(span=> #tangent),
                _ => code! {span=>
                    if __wanted.has(#i) {
                        ::core::option::Option::Some(#tangent)
                    } else {
                        ::core::option::Option::None
                    }
                },
            }
        });
        let all = self.tangents_type(with_inferred_lifetimes);
        let body = code! {span=>
            {
                let (__value, __pullback) = #rule(#(#values),*);
                (__value, __shelf.a_pullback_must_own_what_it_saves(
                    move |__seed, #tangents: &mut #all, __wanted| {
                        let (): () = __pullback(__seed, #(#given),*);
                    }
                ))
            }
        };
        ([self.list(), code!(span=> __shelf)], body)
    }

    /// Either adapter, as a closure.
    pub fn closure(&self, kind: Kind, rule: &TokenStream) -> TokenStream {
        let ([list, second], body) =
            if kind == Kind::Forward { self.forward(rule) } else { self.reverse(rule) };
        code!(move |#list, #second| #body)
    }
}

pub fn tangent_of(ty: &Type) -> TokenStream {
    code!(ty.span()=> <#ty as __ad::Pointee>::Tangent)
}
