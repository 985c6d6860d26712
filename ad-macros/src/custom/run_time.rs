//! `forward_rule!`, `reverse_rule!` and `inactive_rule!`: rules as values.

use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Expr, ExprClosure, ExprPath, Pat, Token, Type, parse_quote};

use super::adapter::{Adapter, Kind, tangent_of};
use super::entry::{Target, with_code};
use super::lifetimes::{self, erased};
use crate::emit::{allow_lints, code, imports};
use crate::items::Signature;
use crate::names::bare_type;

/// The input is the function's path and, unless it is to be inactive, the rule as a closure.
pub fn run_time(kind: Kind, tokens: TokenStream) -> syn::Result<TokenStream> {
    let parts = |input: ParseStream<'_>| {
        let (krate, path) = (super::crate_path(input)?, input.parse::<ExprPath>()?);
        let mut closure = None;
        if kind != Kind::Inactive {
            input.parse::<Token![,]>()?;
            closure = Some(match input.parse()? {
                Expr::Closure(closure) => closure,
                other => {
                    let message = "a macro cannot see this rule's parameters, so give a closure \
                                   that has their types, as in `|x: f64| rule(x)`";
                    return Err(syn::Error::new_spanned(other, message));
                }
            });
        }
        input.parse::<Option<Token![,]>>()?;
        Ok((krate, path, closure))
    };
    let (krate, path, closure) = parts.parse2(tokens)?;
    let made = match closure {
        Some(closure) => from_closure(kind, &path, closure)?,
        None => {
            let heading = Target::new(&path, false)?.heading(kind);
            code!(#heading __heading.without_code())
        }
    };
    let (allow, imports) = (allow_lints(), imports(&krate));
    Ok(code!({ #allow let __rule = { #imports #made }; __rule }))
}

fn from_closure(kind: Kind, path: &ExprPath, mut closure: ExprClosure) -> syn::Result<TokenStream> {
    let (mut parameters, mut types) = (Vec::new(), Vec::new());
    for input in &mut closure.inputs {
        let Pat::Type(typed) = input else {
            return Err(syn::Error::new_spanned(input, "each parameter of a rule needs its type"));
        };
        parameters.push(typed.clone());
        types.push(typed.ty.clone());
        typed.attrs.retain(|attribute| !attribute.path().is_ident("ad"));
    }
    let signature = Signature::new(&parse_quote!(fn rule(#(#parameters),*)))?;
    let adapter = Adapter::new(&signature);
    adapter.check()?;
    let tangents = adapter.kept().map(|(_, ty, reference)| {
        let tangent = match erased(bare_type(ty)) {
            Type::Reference(reference) => match bare_type(&reference.elem) {
                Type::Slice(slice) => {
                    let entry = tangent_of(&slice.elem);
                    code!([#entry])
                }
                target => tangent_of(target),
            },
            ty => tangent_of(&ty),
        };
        match (kind, reference) {
            (_, Some(true)) => code!(&mut #tangent),
            (Kind::Forward, Some(false)) => code!(&#tangent),
            (Kind::Forward, None) => tangent,
            _ => code!(::core::option::Option<&mut #tangent>),
        }
    });
    let derivative = match kind {
        Kind::Forward => code!(::core::ops::Fn(#(#tangents),*) -> __Y::Tangent),
        _ => code!(::core::ops::Fn(__Y::Tangent, #(#tangents),*) + 'static),
    };
    let (span, apart) = (closure.span(), lifetimes::apart(&signature));
    let (bound, general) = (&apart.generics.params, apart.types());
    let (fits, rule) =
        (code!(span=> the_rule_must_have_the_signature_of_its_function), code!(span=> __given));
    let heading = Target::new(path, adapter.skips())?.heading(kind);
    if kind == Kind::Reverse {
        let made = with_code(kind, &adapter, &code!(_), &adapter.closure(kind, &rule))?;
        return Ok(code! {
            #heading
            fn #fits<__Y: __ad::Differentiable, __D: #derivative, __R>(
                _: impl ::core::ops::FnOnce(#(#types),*) -> __Y, __rule: __R
            ) -> __R where __R: for<#bound> ::core::ops::Fn(#(#general),*) -> (__Y, __D) {
                __rule
            }
            let #rule = #fits(__function, #closure);
            #made
        });
    }
    // A closure's result cannot borrow from any argument whatever, so the rule is made anew inside
    // the adapter, for the lifetimes of one call.
    closure.capture = None;
    let each: Vec<_> = (0..types.len()).map(|i| quote::format_ident!("__A{i}")).collect();
    let (list, tangents) =
        (Adapter::new(&apart).list_type(Type::clone), adapter.tangents_type(erased));
    let ([values, directions], body) = adapter.forward(&code!(span=> __once(__result, #closure)));
    let made = with_code(kind, &adapter, &code!(_), &code!(move |__a, __b| #rule(__a, __b)))?;
    Ok(code! {
        #heading
        fn #fits<__Y>(_: impl ::core::ops::FnOnce(#(#types),*) -> __Y) -> __ad::Key<__Y> {
            __ad::Key::NEW
        }
        fn __once<#(#each,)* __Y: __ad::Differentiable, __D: #derivative, __R>(
            _: __ad::Key<__Y>, __rule: __R
        ) -> __R where __R: ::core::ops::FnOnce(#(#each),*) -> (__Y, __D) {
            __rule
        }
        fn __general<__Y: __ad::Differentiable, __R>(_: __ad::Key<__Y>, __rule: __R) -> __R
        where
            __R: for<#bound> ::core::ops::Fn(
                #list, &mut [__ad::Direction<#tangents, __Y::Tangent>]
            ) -> __Y
        {
            __rule
        }
        let __result = #fits(__function);
        let #rule = __general(__result, move |#values, #directions| #body);
        #made
    })
}
