//! `#[frule(path)]` and `#[rrule(path)]`.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{ExprPath, ItemFn, Path, ReturnType, Token, Type, parse_quote};

use super::adapter::{Adapter, Kind, tangent_of};
use super::entry::{Target, linked, listed, operator, owner, with_code};
use super::lifetimes;
use crate::emit::{allow_lints, code, imports};
use crate::items::{self, Signature};
use crate::names::{self, bare_type};

/// The rule's function, then its registration or one error.
pub fn attribute(kind: Kind, arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut item = match syn::parse2::<syn::Item>(tokens.clone()) {
        Ok(syn::Item::Fn(item)) => item,
        Ok(_) => {
            let error = syn::Error::new(arguments.span(), "this attribute goes on a function");
            return [tokens, error.into_compile_error()].into_iter().collect();
        }
        Err(_) => return tokens,
    };
    let rule = registration(kind, arguments, &mut item);
    let (rule, marks) =
        (rule.unwrap_or_else(syn::Error::into_compile_error), items::remove_marks(&mut item.sig));
    quote::quote!(#item #marks #rule)
}

fn target(input: ParseStream<'_>) -> syn::Result<(ExprPath, Path)> {
    let path = input.parse().map_err(|error: syn::Error| {
        syn::Error::new(error.span(), "expected the path of the function that this is a rule for")
    })?;
    input.parse::<Option<Token![,]>>()?;
    Ok((path, super::crate_path(input)?))
}

/// The signature of the function that the rule is for. A pullback is also declared `'static`, since
/// `impl Fn` alone is taken to borrow the arguments.
fn described(kind: Kind, rule: &mut syn::Signature) -> syn::Result<syn::Signature> {
    let span =
        if rule.output == ReturnType::Default { rule.ident.span() } else { rule.output.span() };
    if let Some(receiver) = rule.receiver() {
        let message = "a rule is a free function; give the receiver a name and a type";
        return Err(syn::Error::new_spanned(receiver, message));
    }
    let mut function = rule.clone();
    if let ReturnType::Type(_, ty) = &mut rule.output
        && let Type::Tuple(pair) = &mut **ty
        && let [value, closure] = &mut pair.elems.iter_mut().collect::<Vec<_>>()[..]
    {
        if let (Kind::Reverse, Type::ImplTrait(opaque)) = (kind, closure)
            && !opaque.bounds.iter().any(|bound| matches!(bound, syn::TypeParamBound::Lifetime(_)))
        {
            opaque.bounds.push(parse_quote!('static));
        }
        function.output = parse_quote!(-> #value);
        return Ok(function);
    }
    let message = match kind {
        Kind::Forward => {
            "a forward rule returns the value and a pushforward, as in \
             `(f64, impl Fn(f64) -> f64)`"
        }
        _ => {
            "a reverse rule returns the value and a pullback, as in \
             `(f64, impl Fn(f64, Option<&mut f64>))`"
        }
    };
    Err(syn::Error::new(span, message))
}

fn registration(kind: Kind, arguments: TokenStream, item: &mut ItemFn) -> syn::Result<TokenStream> {
    let (path, krate) = target.parse2(arguments)?;
    let declared = described(kind, &mut item.sig)?;
    let (signature, rule) = (Signature::new(&declared)?, item.sig.ident.to_token_stream());
    Adapter::new(&signature).check()?;
    let is_generic = signature.is_generic() || declared.generics.const_params().next().is_some();
    let entry = |target| Ok::<_, syn::Error>(linked(&entry(kind, &target, &signature, &rule)?));
    let items = if names::is_associated(&path) && operator(&path).is_none() {
        let ty = self_type(&path, &declared);
        let found = items::extension::method(kind, (&ty, &path), &declared, &krate)?;
        let name = path.to_token_stream().to_string().replace(' ', "");
        let entry = match is_generic {
            true => listed(kind, path.span(), &code!(#name)),
            false => entry(Target::method(&ty, &path))?,
        };
        code!(#found #entry)
    } else if is_generic {
        let message = "the registry holds no generic rules; write one for each instance of the \
                       function, or export a wrapper with \
                       `#[differentiable(frule = .., rrule = ..)]`";
        return Err(syn::Error::new(item.sig.ident.span(), message));
    } else {
        entry(Target::new(&path, Adapter::new(&signature).skips())?)?
    };
    let (allow, imports, conditions) =
        (allow_lints(), imports(&krate), items::conditions(&item.attrs));
    Ok(code!(#conditions #allow const _: () = { #imports #items };))
}

/// The type that the method belongs to. The first parameter may show its generic arguments.
fn self_type(path: &ExprPath, declared: &syn::Signature) -> Type {
    let named = owner(path);
    let first = declared.inputs.first().and_then(|first| match first {
        syn::FnArg::Typed(typed) => Some(match bare_type(&typed.ty) {
            Type::Reference(reference) => bare_type(&reference.elem),
            ty => ty,
        }),
        syn::FnArg::Receiver(_) => None,
    });
    first.filter(|first| items::extension::is_same_type(first, &named)).cloned().unwrap_or(named)
}

/// The body of a function that makes the rule.
fn entry(
    kind: Kind,
    target: &Target<'_>,
    signature: &Signature,
    rule: &TokenStream,
) -> syn::Result<TokenStream> {
    let (apart, output, span) =
        (lifetimes::apart(signature), &signature.output, target.path.span());
    let (adapter, lifetimes) = (Adapter::new(&apart), &apart.generics.params);
    let (list, tangents, result) =
        (adapter.list_type(Type::clone), adapter.tangents_type(Type::clone), tangent_of(output));
    let function = if kind == Kind::Forward {
        let ([values, directions], body) = adapter.forward(rule);
        code! {
            fn __adapt<#lifetimes>(
                #values: #list, #directions: &mut [__ad::Direction<#tangents, #result>]
            ) -> #output #body
        }
    } else {
        let ([values, shelf], body) = adapter.reverse(rule);
        code! {
            fn __adapt<'__shelf, #lifetimes>(
                #values: #list, #shelf: &'__shelf __ad::Shelf
            ) -> (#output, __ad::Pull<'__shelf, #tangents, #result>) #body
        }
    };
    let (adapter, lifetimes, types) =
        (Adapter::new(signature), &signature.generics.params, signature.types());
    let list = adapter.list_type(Type::clone);
    let (heading, made) = (
        target.heading(kind),
        with_code(kind, &adapter, &code!(#output), &code!(|__a, __b| __adapt(__a, __b)))?,
    );
    let fits = code!(span=> the_rule_must_have_the_signature_of_its_function);
    let check = code!(span=> #fits(__function, []););
    Ok(code! {
        #function
        fn #fits<#lifetimes>(
            _: impl ::core::ops::FnOnce(#(#types),*) -> #output, _implies_bounds: [#list; 0]
        ) {}
        #heading
        #check
        #made
    })
}
