//! `diff!`: a closure or a path, as a program that can run in every mode.

use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Expr, ExprClosure, Pat, ReturnType, parse_quote, parse_quote_spanned};

use super::rule::{report, site};
use crate::emit::{self, Parts, Returns, allow_lints, code, imports};
use crate::lower::{Context, Parameter, lower};
use crate::names::bare;

/// The input is the path of the crate, a `;`, and what the user wrote.
pub fn diff(tokens: TokenStream) -> syn::Result<TokenStream> {
    let parts = |input: ParseStream<'_>| {
        let krate = input.call(syn::Path::parse_mod_style)?;
        input.parse::<syn::Token![;]>()?;
        let function: Expr = input.parse()?;
        input.parse::<Option<syn::Token![,]>>()?;
        Ok((krate, function))
    };
    let (krate, function) = parts.parse2(tokens)?;
    let (original, closure) = match bare(&function) {
        Expr::Path(path) => {
            let input = syn::Ident::new("__input", proc_macro2::Span::mixed_site());
            (
                code! {path.span()=>
                    __ad::Named(
                        #path, __ad::Key::NEW
                    ).diff_takes_a_closure_or_a_function_of_one_parameter()
                },
                parse_quote_spanned!(path.span()=> |#input| #path(#input)),
            )
        }
        Expr::Closure(closure) => {
            let closure = with_one_parameter(closure)?;
            (code!(__ad::signature(#closure)), closure)
        }
        other => {
            return Err(syn::Error::new(
                other.span(),
                "`diff!` takes a closure, or the path of a function of one parameter",
            ));
        }
    };
    expand(&krate, (&original, function.span()), &closure, false)
}

/// The `Function` of a closure of one parameter. `original` gives the key of its signature, and
/// `is_open` lets its calls of free functions take their rules from the registry.
pub fn expand(
    krate: &syn::Path,
    (original, span): (&TokenStream, proc_macro2::Span),
    closure: &ExprClosure,
    is_open: bool,
) -> syn::Result<TokenStream> {
    let (arms, capture) = (program(closure, is_open)?, &closure.capture);
    let (allow, imports) = (allow_lints(), imports(krate));
    let make = code!(span=> the_input_and_the_result_must_derive_differentiable);
    Ok(code! {{
        #allow
        let __made = {
            #imports
            let __signature = if false { __ad::never(); #original } else { __ad::Key::NEW };
            // The program below keeps no shadow.
            let __generated = unsafe { __ad::Generated::new() };
            (&__signature).__input().#make(
                __generated,
                #capture |__request| match __request { #arms }
            )
        };
        __made
    }})
}

/// Several parameters become one tuple.
pub fn with_one_parameter(closure: &ExprClosure) -> syn::Result<ExprClosure> {
    let mut closure = closure.clone();
    if closure.inputs.len() == 1 {
        return Ok(closure);
    }
    let typed = closure.inputs.iter().map(|input| match input {
        Pat::Type(typed) => Some((&typed.pat, &typed.ty)),
        _ => None,
    });
    let Some((patterns, types)) =
        typed.collect::<Option<(Vec<_>, Vec<_>)>>().filter(|_| !closure.inputs.is_empty())
    else {
        let message = "the closure needs one parameter, or several that each have a type";
        return Err(syn::Error::new(closure.inputs_begin.span, message));
    };
    let joined: ExprClosure = parse_quote!(|(#(#patterns,)*): (#(#types,)*)| ());
    closure.inputs = joined.inputs;
    Ok(closure)
}

/// The arms that answer each request.
fn program(closure: &ExprClosure, is_open: bool) -> syn::Result<TokenStream> {
    let (pattern, ty) = match &closure.inputs[0] {
        Pat::Type(typed) => ((*typed.pat).clone(), Some((*typed.ty).clone())),
        pattern => (pattern.clone(), None),
    };
    let output = match &closure.output {
        ReturnType::Type(_, ty) => Some(&**ty),
        ReturnType::Default => None,
    };
    let (expr, context) =
        (&closure.body, Context { captures: true, is_open, ..Context::default() });
    let mut body = lower(
        &[Parameter { pattern, ty, skip: false }],
        output,
        &parse_quote!({ #expr }),
        &context,
    )?;
    crate::analyse::analyse(&mut body)?;

    let (parts, obstacle) = match crate::transform::plan(&body, true) {
        Ok(plan) => (emit::compiled(&body, &plan, Returns::Directly), None),
        Err(obstacle) => (emit::uncompiled(&body, Returns::Directly), Some(report(&obstacle))),
    };
    let Parts {
        keys,
        forward: (arguments, forward),
        reverse: (lent, reverse),
        survey: (_, survey),
    } = parts;
    let ((pairs, general), site) = (
        emit::general(&body, Returns::Directly),
        site("diff!", closure.span(), "from its body", false),
    );
    let modes = [code!(Narrow), code!(Wide), code!(Taped)];
    let phases = [code!(REVERSE), code!(GUARDED)];
    // The program owns what a `move` closure captures, and lends it to each call.
    let ExprClosure { inputs, output, .. } = closure;
    Ok(code! {
        __ad::Request::Plain(__job) => __job.run(|#inputs| #output { #expr }),
        #(__ad::Request::#modes(__job) => {
            type __M = __ad::#modes;
            __job.run(|#pairs| #general)
        })*
        __ad::Request::Compiled(__job) => {
            type __M = __ad::AnyMode;
            #keys
            const __flags: __ad::Flags = __ad::Flags::new(1, 1);
            __job.run(
                |__stack, #arguments| #forward,
                #(#[inline(always)] |__stack, __seed, #lent| {
                    const __PHASE: u8 = __ad::phase::#phases;
                    #reverse
                },)*
                |__survey, __seed, #lent|
                    __survey.function::<()>(#site, |__survey| { #obstacle #survey }),
            )
        }
    })
}
