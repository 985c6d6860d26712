//! `test_rule!`: one call, as an open function from its arguments to its result and to the
//! arguments that it changes. Both are lists of nested pairs.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Token, parse_quote};

use super::diff::expand;
use crate::emit::{allow_lints, code};
use crate::names::{self, bare};
use crate::options::is_skipped;

/// An argument that is part of the input.
struct Argument {
    variable: Ident,
    name: String,
    /// An owned copy of it, or of its target.
    copy: TokenStream,
    is_changed: bool,
}

/// The input is the path of the crate, a `;`, and what the user wrote.
pub fn test_rule(tokens: TokenStream) -> syn::Result<TokenStream> {
    let (krate, mut call, tolerance) = parse.parse2(tokens)?;
    let (callee, arguments) = take_arguments(&mut call)?;
    let changed: Vec<_> = arguments.iter().filter(|argument| argument.is_changed).collect();

    let copies = nested(arguments.iter().map(|argument| argument.copy.clone()));
    let pattern = nested(arguments.iter().map(|Argument { variable, is_changed, .. }| {
        if *is_changed { code!(mut #variable) } else { code!(#variable) }
    }));
    let kept = nested(changed.iter().map(|argument| argument.variable.to_token_stream()));
    let result = Ident::new("__result", Span::mixed_site());
    let closure = parse_quote!(|#pattern| { let #result = #call; (#result, #kept) });
    let original = code!(__ad::signature_at(&__point, #closure));
    let function = expand(&krate, (&original, call.span()), &closure, true)?;

    let (inputs, outputs) = (fields(arguments.len()), fields(1 + changed.len()));
    let names = arguments.iter().map(|argument| &argument.name);
    let changed = changed.iter().map(|argument| &argument.name);
    let allow = allow_lints();
    Ok(code! {{
        #allow
        let __outcome = {
            use #krate::__private::rule_test::*;
            let __point = #copies;
            test_call(
                #function,
                __point,
                Names { callee: #callee, arguments: &[#(#names),*], changed: &[#(#changed),*] },
                Description {
                    inputs: |__x| ::std::vec![
                        #(Part::new(&__x #inputs, (&Peek(&__x #inputs)).__text())),*
                    ],
                    outputs: |__y| ::std::vec![
                        #(Part::new(&__y #outputs, (&Peek(&__y #outputs)).__text())),*
                    ],
                    equal: |__a, __b| ::std::vec![
                        #((&Peek(&__a #outputs)).__equal(&__b #outputs)),*
                    ],
                },
                #tolerance,
            )
        };
        __outcome
    }})
}

fn parse(input: ParseStream<'_>) -> syn::Result<(syn::Path, Expr, TokenStream)> {
    let krate = input.call(syn::Path::parse_mod_style)?;
    input.parse::<Token![;]>()?;
    let call = bare(&input.parse()?).clone();
    let mut tolerance = code!(::core::option::Option::None);
    if input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        let option: Ident = input.parse()?;
        if option != "tolerance" {
            return Err(syn::Error::new(option.span(), "unknown option; expected `tolerance`"));
        }
        input.parse::<Token![=]>()?;
        let value: Expr = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        tolerance = code!(::core::option::Option::Some(#value));
    }
    Ok((krate, call, tolerance))
}

/// Puts a variable in the place of each argument that is not skipped. Also gives the callee's name.
fn take_arguments(call: &mut Expr) -> syn::Result<(String, Vec<Argument>)> {
    let (callee, receiver, rest) = match call {
        Expr::MethodCall(call) => {
            (call.method.to_string(), Some(&mut *call.receiver), &mut call.args)
        }
        Expr::Call(syn::ExprCall { func, args, .. }) if let Expr::Path(path) = bare(func) => {
            (names::last(&path.path).to_string(), None, args)
        }
        other => {
            let message = "`test_rule!` takes a call of a function or a method, as in \
                           `test_rule!(scale(&mut values, 2.0))`";
            return Err(syn::Error::new(other.span(), message));
        }
    };
    let mut arguments: Vec<_> = receiver.map(|own| take(own, None)).into_iter().collect();
    for (position, argument) in rest.iter_mut().enumerate() {
        let split = |input: ParseStream<'_>| Ok((Attribute::parse_outer(input)?, input.parse()?));
        let (attributes, expr) = split.parse2(argument.to_token_stream())?;
        *argument = expr;
        if !is_skipped(&attributes)? {
            arguments.push(take(argument, Some(position)));
        }
    }
    Ok((callee, arguments))
}

/// The same for the argument at `position`, or else the receiver.
fn take(expr: &mut Expr, position: Option<usize>) -> Argument {
    let (target, borrow) = match bare(expr) {
        Expr::Reference(syn::ExprReference { expr, mutability, .. }) => {
            (bare(expr), Some(*mutability))
        }
        target => (target, None),
    };
    let name = match (target, position) {
        (Expr::Path(path), _) => names::last(&path.path).to_string(),
        (_, Some(position)) => format!("argument {}", position + 1),
        (_, None) => "self".to_owned(),
    };
    let span = Span::mixed_site().located_at(expr.span());
    let variable = format_ident!("__argument{}", position.map_or(0, |i| i + 1), span = span);
    // The method call looks through references, and turns a slice into a vector.
    let copy = match (borrow, position) {
        (Some(_), _) => code!(span=> (*#expr).to_owned()),
        (None, None) => code!(span=> (#expr).to_owned()),
        (None, Some(_)) => code!(span=> ::core::clone::Clone::clone(&(#expr))),
    };
    *expr = match (borrow, position) {
        (Some(mutability), Some(_)) => parse_quote!(&#mutability #variable),
        _ => parse_quote!(#variable),
    };
    Argument { variable, name, copy, is_changed: borrow.flatten().is_some() }
}

fn nested(items: impl DoubleEndedIterator<Item = TokenStream>) -> TokenStream {
    items.rev().fold(code!(()), |rest, item| code!((#item, #rest)))
}

/// The fields that lead to each item of a list.
fn fields(count: usize) -> Vec<TokenStream> {
    let [first, rest] = [0, 1].map(syn::Index::from);
    let path = |depth| std::iter::repeat_n(&rest, depth).chain([&first]).map(|at| code!(.#at));
    (0..count).map(|depth| path(depth).collect()).collect()
}
