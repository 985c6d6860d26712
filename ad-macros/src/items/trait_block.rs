//! The user's own traits. Each method gets a hidden twin in the trait itself, so that importing
//! the trait is all that a caller needs.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::visit_mut::VisitMut;
use syn::{GenericParam, Ident, ImplItem, ItemImpl, ItemTrait, TraitItem, parse_quote};

use super::impl_block::{conditions, context, method_rule, methods};
use super::receiver::{RenameReceiver, ReplaceSelf};
use super::rule::{Function, Home, analysed, general_parts};
use super::signature::{Signature, merged, parameter_names, with_bounds, with_mode};
use super::{guards, trait_object};
use crate::emit::{allow_lints, code, imports};
use crate::lower::Context;
use crate::options::{Options, Treatment};
use crate::transform::Obstacle;

pub fn twin_name(method: &Ident) -> Ident {
    format_ident!(
        "__differentiable_{method}",
        span = method.span().resolved_at(proc_macro2::Span::mixed_site())
    )
}

pub fn private(options: &Options) -> TokenStream {
    let krate = &options.krate;
    code!(#krate::__private)
}

/// The twin of a method. `first` starts its body, and `extra` is added to its bounds.
fn twin(
    method: &syn::Signature,
    body: Option<&syn::Block>,
    (context, options): (&Context, &Options),
    first: &TokenStream,
    extra: &TokenStream,
) -> syn::Result<TokenStream> {
    let (signature, ad, name) = (Signature::new(method)?, private(options), &method.ident);
    let (pattern, block) = match body {
        Some(_) if options.treatment == Treatment::Inactive => {
            let values: Vec<_> =
                (0..signature.parameters.len()).map(|i| format_ident!("__a{i}")).collect();
            (code!((#((#values, _),)*)), code!(__ad::constant::<_, __M>(Self::#name(#(#values),*))))
        }
        Some(block) => {
            let mut block = block.clone();
            RenameReceiver.visit_block_mut(&mut block);
            general_parts(&signature, &analysed(&signature, &block, context))
        }
        None => (code!(_), code!(__ad::never())),
    };
    let generics = with_mode(&signature.bounded_generics(&ad), &ad);
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let (pairs, output) =
        (signature.pairs(&ad), signature.shadows(&ad).returned(&signature.output));
    let (allow, imports, name) = (allow_lints(), imports(&options.krate), twin_name(name));
    Ok(code! {
        #[doc(hidden)]
        #allow
        #[inline]
        fn #name #generics(#pattern: #pairs) -> #output where #(#predicates,)* #extra Self: ::core::marker::Sized {
            #imports
            #first
            #block
        }
    })
}

pub fn rules(block: &mut ItemTrait, options: &Options) -> syn::Result<TokenStream> {
    let (ad, name) = (private(options), block.ident.clone());
    let (allows_objects, mut methods) = (trait_object::is_possible(block), Vec::new());
    let arguments = parameter_names(&block.generics.params);
    let path = code!(#name<#(#arguments),*>);
    let mut replace = ReplaceSelf::new(parse_quote!(__Self));
    let mut signatures = Vec::new();
    for item in &mut block.items {
        match item {
            TraitItem::Type(associated) => {
                let name = &associated.ident;
                replace.associated.insert(name.clone(), parse_quote!(<__Self as #path>::#name));
                associated.bounds.push(parse_quote!(#ad::Differentiable));
            }
            TraitItem::Fn(method) => signatures.push(method.sig.clone()),
            _ => {}
        }
    }
    let mut outer = merged(&block.generics, &parse_quote!(<__Self: #path>));
    replace.visit_generics_mut(&mut outer);
    for parameter in &mut outer.params {
        match parameter {
            GenericParam::Type(parameter) => parameter.default = None,
            GenericParam::Const(parameter) => parameter.default = None,
            GenericParam::Lifetime(_) => {}
        }
    }
    let context = context(signatures.iter());
    let extra = block.generics.type_params().map(|parameter| &parameter.ident);
    let extra = code!(#(#extra: #ad::Differentiable,)*);
    // An impl with no attribute could otherwise replace a method and keep the default's twin.
    let first = code! {
        if !<Self as #path>::__the_trait_needs_the_attribute_too() {
            __ad::missing_attribute::<Self>(::core::stringify!(#name));
        }
    };

    let (mut twins, mut tokens) = (Vec::new(), TokenStream::new());
    for item in &mut block.items {
        let TraitItem::Fn(method) = item else { continue };
        let (options, conditions) =
            (options.for_method(&mut method.attrs)?, conditions(&method.attrs));
        let twin =
            twin(&method.sig, method.default.as_ref(), (&context, &options), &first, &extra)?;
        methods.push((method.sig.clone(), options.clone()));
        twins.push(TraitItem::Verbatim(code!(#conditions #twin)));
        let (mut signature, method) = (Signature::new(&method.sig)?, &method.sig.ident);
        signature.visit(&mut replace);
        let function = Function {
            name: method.clone(),
            title: format!("{name}::{method}"),
            path: code!(<__Self as #path>::#method),
            outer: outer.clone(),
            signature,
            block: parse_quote!({}),
            context: context.clone(),
            options,
            home: Home::Trait(name.clone()),
        };
        tokens.extend(conditions);
        tokens.extend(dispatch(&function, &path));
    }
    if allows_objects {
        tokens.extend(trait_object::rules(block, &methods, options)?);
    }
    block.items.extend(twins);
    block.items.push(TraitItem::Verbatim(marker(false)));
    block.supertraits.push(parse_quote!(#ad::Differentiable));
    block.colon_token.get_or_insert_default();
    Ok(tokens)
}

/// The method that tells whether an impl has the attribute. Its name is what rustc shows if the
/// impl has one and the trait has none.
fn marker(annotated: bool) -> TokenStream {
    code! {
        #[doc(hidden)]
        #[inline(always)]
        fn __the_trait_needs_the_attribute_too() -> bool where Self: ::core::marker::Sized { #annotated }
    }
}

/// The rule of a trait's method, which calls the twin of whatever type it is used on.
fn dispatch(function: &Function, path: &TokenStream) -> TokenStream {
    let registration = method_rule(&parse_quote!(__Self), function);
    if function.options.treatment == Treatment::Inactive {
        return function.rule(&registration);
    }
    let own = function
        .signature
        .generics
        .params
        .iter()
        .filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)));
    let (own, twin) = (parameter_names(own), twin_name(&function.name));
    let general = function
        .general(&code!(__pairs), &code!({ <__Self as #path>::#twin::<#(#own,)* __M>(__pairs) }));
    let obstacle = Obstacle { span: function.name.span(), reason: "it is a method of a trait" };
    function.assemble(&general, function.uncompiled(None, &obstacle), &registration)
}

/// Adds the twins to an impl of such a trait.
pub fn implementation(block: &mut ItemImpl, options: &Options) -> syn::Result<TokenStream> {
    let context = context(methods(block).map(|method| &method.sig));
    let (ty, owner) =
        ((*block.self_ty).clone(), block.trait_.clone().expect("it implements a trait").0);
    let mut tokens = TokenStream::new();
    // The guard needs types that can be named outside the impl.
    let is_nameable = block.generics.params.is_empty()
        && matches!(&ty, syn::Type::Path(path) if path.path.segments.iter().all(|segment| segment.arguments.is_none()));
    let mut twins = Vec::new();
    for method in methods(block) {
        let (options, conditions, none) =
            (options.for_method(&mut method.attrs)?, conditions(&method.attrs), TokenStream::new());
        let is_guarded = is_nameable
            && !Signature::new(&method.sig)?.is_generic()
            && method.sig.generics.const_params().next().is_none();
        let guard = is_guarded
            .then(|| guards::not_hidden(&owner, &ty, &method.sig.ident, &private(&options)));
        let (items, guard) = guard.unwrap_or_default();
        tokens.extend(items);
        let twin = twin(&method.sig, Some(&method.block), (&context, &options), &guard, &none)?;
        twins.push(ImplItem::Verbatim(code!(#conditions #twin)));
    }
    block.items.extend(twins);
    block.items.push(ImplItem::Verbatim(marker(true)));
    block.generics = with_bounds(&block.generics, &private(options), false, |_| false);
    Ok(tokens)
}
