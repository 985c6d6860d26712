//! `#[rules]`: turns a table of functions on pairs into rules for a library's methods.
//!
//! In `impl<T, D> Table<[T], [D]> { .. }` the two arguments are the type and its shadow, and `M` is
//! the mode. A function's parameters are pairs, and the first is the receiver unless the function
//! has `#[associated]`. With `#[inherent]` it comes before a trait's method of its name. One with
//! `#[forward]` is the compiled form of its namesake: it takes plain values, and returns the result
//! and a `Pullback`; one that returns `NotCompiled` only settles types. In `impl Functions { .. }`
//! each function declares a companion for the std function whose path, or paths, its `#[of(..)]`
//! gives.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{FnArg, ImplItem, ImplItemFn, ItemImpl, Type};

use crate::emit::code;
use crate::items::{bare_parameters, markers, parameter_names};
use crate::lower::count;
use crate::names::{self, name_key};

fn mark<'a>(function: &'a ImplItemFn, name: &str) -> Option<&'a syn::Attribute> {
    function.attrs.iter().find(|attribute| attribute.path().is_ident(name))
}

/// Turns `&T: Differentiable`, which lacks a lifetime, into `T: Pointee`. A macro can then bound
/// all of a rule's parameters alike.
fn bound_target(predicate: &mut syn::WherePredicate) {
    if let syn::WherePredicate::Type(own) = predicate
        && let Type::Reference(reference) = names::bare_type(&own.bounded_ty)
        && own.bounds.to_token_stream().to_string() == "Differentiable"
    {
        let target = &reference.elem;
        *predicate = syn::parse_quote!(#target: __ad::Pointee);
    }
}

/// The function as the rule's method `name`, whose last parameter is the tuple of its own.
fn entry(function: &ImplItemFn, name: &TokenStream, first: &TokenStream) -> TokenStream {
    let typed = function.sig.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(typed) => Some((&typed.pat, &typed.ty)),
        FnArg::Receiver(_) => None,
    });
    let (patterns, types): (Vec<_>, Vec<_>) = typed.unzip();
    let (generics, output, block) = (&function.sig.generics, &function.sig.output, &function.block);
    let mut clause = generics.where_clause.clone();
    clause.iter_mut().flat_map(|clause| &mut clause.predicates).for_each(bound_target);
    let allowed = function.attrs.iter().filter(|attribute| attribute.path().is_ident("allow"));
    code! {
        #(#allowed)* #[inline] pub fn #name #generics(
            self, #first (#(#patterns,)*): (#(#types,)*)
        ) #output #clause #block
    }
}

fn form(function: &ImplItemFn) -> TokenStream {
    let receiver = match function.sig.inputs.first() {
        Some(FnArg::Typed(typed)) if mark(function, "associated").is_none() => &*typed.ty,
        _ => return code!(Static),
    };
    let Type::Tuple(pair) = receiver else {
        return code!(ByValue);
    };
    match pair.elems.first().and_then(|value| names::form_of_type(value).reference) {
        None => code!(ByValue),
        Some(false) => code!(ByRef),
        Some(true) => code!(ByMut),
    }
}

pub fn rules(table: &ItemImpl) -> TokenStream {
    let functions = table.items.iter().filter_map(|item| match item {
        ImplItem::Fn(function) => Some(function),
        _ => None,
    });
    let (forwards, generals): (Vec<_>, Vec<_>) =
        functions.partition(|function| mark(function, "forward").is_some());
    let rule = |general: &ImplItemFn| {
        let forward = forwards.iter().find(|forward| forward.sig.ident == general.sig.ident);
        let mut tokens = rule(table, general, forward.copied());
        tokens.extend(unlisted_closure(general).filter(|_| forward.is_none()));
        tokens
    };
    generals.into_iter().map(rule).collect()
}

/// An error if the function takes a closure, and the compiled tier does not know that.
fn unlisted_closure(function: &ImplItemFn) -> Option<TokenStream> {
    let (signature, name) = (function.sig.to_token_stream(), function.sig.ident.to_string());
    // A free function is named after its module.
    let name =
        name.split_once('_').filter(|_| mark(function, "of").is_some()).map_or(&*name, |own| own.1);
    let has_closure = ["FnMut", "FnOnce"].iter().any(|bound| count(signature.clone(), bound) > 0);
    let message = format!("add `{name}` to `takes_closure` in the macros' `transform/known.rs`");
    (has_closure && !crate::transform::takes_closure(&quote::format_ident!("{name}")))
        .then(|| syn::Error::new(function.sig.ident.span(), message).into_compile_error())
}

/// A line in the table's own test binary, from which the reference page is made.
fn listing(table: &ItemImpl, name: &syn::Ident, forward: Option<&ImplItemFn>) -> TokenStream {
    let owner = match &*table.self_ty {
        Type::Path(path) => names::type_arguments(&path.path).first().to_token_stream(),
        _ => TokenStream::new(),
    };
    let owner: String = owner.to_string().split_whitespace().collect();
    let is_compiled = forward
        .is_some_and(|forward| count(forward.sig.output.to_token_stream(), "NotCompiled") == 0);
    // Another crate's rules are listed under the name of their folder or their file.
    let file = name.span().unwrap().file().replace('\\', "/");
    let library = file.split("libraries/").nth(1).and_then(|rest| rest.split(['/', '.']).next());
    let line = format!("\0{} rule|{owner}|{name}|{is_compiled}\0", library.unwrap_or("std"));
    let (len, line) = (line.len(), proc_macro2::Literal::byte_string(line.as_bytes()));
    code!(#[cfg(test)] #[used] static LISTING: [u8; #len] = *#line;)
}

fn rule(table: &ItemImpl, function: &ImplItemFn, forward: Option<&ImplItemFn>) -> TokenStream {
    let (name, parameters, clause) =
        (&function.sig.ident, &table.generics.params, &table.generics.where_clause);
    let (declared, arguments) = (bare_parameters(parameters), parameter_names(parameters));
    let markers = markers(&table.generics);
    let (parameters, rule) = (parameters.iter(), code!(Rule<#(#arguments,)* M>));
    let generics = code!(<#(#parameters,)* M: __ad::Mode>);
    let listing = listing(table, name, forward);
    let general = entry(function, &code!(general), &code!());
    let first = {
        // A compiled form that needs the stack or the flags knows them by these names.
        let span = forward.unwrap_or(function).sig.fn_token.span;
        let [stack, flags] = ["stack", "flags"].map(|own| syn::Ident::new(own, span));
        code!(
            #[allow(unused_variables)] #stack: &mut __ad::Stack,
            #[allow(unused_variables)] #flags: __ad::Flags,
        )
    };
    // Nothing but its result settles the parameters of a constructor's type.
    let (free, result) = match (&*table.self_ty, mark(function, "associated")) {
        (Type::Path(path), Some(_)) if names::is_one_of("new from_iter", name) => {
            (code!(), names::type_arguments(&path.path)[0].to_token_stream())
        }
        _ => (code!(V), code!(V)),
    };
    let forward = forward.map_or(
        code! {
            pub fn forward<A, #free>(self, #first _: A) -> (
                #result, __ad::NotCompiled<__ad::NoRule>
            ) { __ad::never() }
        },
        |forward| entry(forward, &code!(forward), &first),
    );
    let is_loose = count(function.sig.output.to_token_stream(), "Items") > 0
        || mark(function, "loose").is_some();
    let echo = if is_loose { code!(Loose) } else { code!(Dead) };
    let (companion, identity, registration) = match (mark(function, "of"), &*table.self_ty) {
        (Some(of), _) => {
            let list = of.meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default();
            let paths = list.into_iter().step_by(2);
            let found = code!(
                pub fn __rule<M: __ad::Mode>() -> __ad::Found<Rule<M>, ()> {
                    ::core::default::Default::default()
                }
            );
            (
                code!(#[allow(non_camel_case_types, missing_docs)] pub struct #name;),
                code! {
                    #[inline(always)]
                    fn belongs_to<F>() -> bool { #(__ad::is_function::<F>(#paths))||* }
                },
                code!(impl #name { #[inline(always)] #found }),
            )
        }
        (None, Type::Path(path)) => {
            let (types, key, form) =
                (names::type_arguments(&path.path), name_key(name), form(function));
            let method = match mark(function, "inherent") {
                Some(_) => code! {
                    impl #generics __ad::OwnMethod<Owner, __ad::Inherent, __ad::#form, M,
                        #(#types),*>
                        for __ad::Name<#key> #clause { type Rule = #rule; }
                },
                None => code! {
                    impl #generics __ad::Method<Owner, M, #(#types),*>
                        for __ad::Name<#key> #clause {
                        type Form = __ad::#form; type Rule = #rule;
                    }
                },
            };
            (code!(), code!(), code!(pub struct Owner; #method))
        }
        _ => (code!(), code!(), code!(::core::compile_error!("expected `Table<Type, Shadow>`");)),
    };
    code! {
        #companion
        #[allow(missing_docs, clippy::type_complexity, clippy::unused_unit)]
        const _: () = {
            use ::ad_core::__private as __ad;
            pub struct Rule<#(#declared,)* M>(__ad::Key<(#(#markers,)* M,)>);

            impl #generics __ad::Rule for #rule #clause {
                const NEW: Self = Self(__ad::Key::NEW);
                const STD: bool = true;
                type Echo = __ad::#echo;
                fn survey(_: &mut __ad::Survey) {}
                #identity
            }

            impl #generics #rule #clause {
                #general
                #forward
            }

            #registration
            #listing
        };
    }
}
