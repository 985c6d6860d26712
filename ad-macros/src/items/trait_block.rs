//! The user's own traits. Each method gets a hidden twin in the trait itself, so that importing
//! the trait is all that a caller needs.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::visit_mut::VisitMut;
use syn::{
    GenericParam, Generics, Ident, ImplItem, ItemImpl, ItemTrait, TraitItem, WherePredicate,
    parse_quote,
};

use super::impl_block::{Header, conditions, context, methods};
use super::receiver::{QualifyParameters, RenameReceiver, ReplaceSelf};
use super::registration::trait_method_rule;
use super::rule::{Function, Home, analysed, general_parts};
use super::signature::{
    Signature, merged, parameter_names, rules_of_header, with_bounds, with_header_bounds,
    with_mode, with_predicates,
};
use super::trait_object::Objects;
use super::{abilities, companion, guards, trait_halves, trait_object};
use crate::emit::{allow_lints, code, imports, types};
use crate::lower::Context;
use crate::names;
use crate::options::{Options, Treatment};

pub fn twin_name(method: &Ident) -> Ident {
    format_ident!(
        "__differentiable_{method}",
        span = method.span().resolved_at(proc_macro2::Span::mixed_site())
    )
}

/// The hidden method that shows which trait in scope has `method`.
pub fn finder_name(method: &Ident) -> Ident {
    format_ident!(
        "__owner_of_{method}",
        span = method.span().resolved_at(proc_macro2::Span::mixed_site())
    )
}

pub fn private(options: &Options) -> TokenStream {
    let krate = &options.krate;
    code!(#krate::__private)
}

/// The twin of a method of the trait `owner`. `first` starts its body and gives the type of its
/// arguments, and `extra` is added to its bounds.
fn twin(
    (method, owner): (&syn::Signature, &impl quote::ToTokens),
    body: Option<&syn::Block>,
    (outer, context, options): (&Generics, &Context, &Options),
    (first, checked): (&TokenStream, TokenStream),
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
            QualifyParameters(types::parameters_of(outer)).visit_block_mut(&mut block);
            let body = analysed(&signature, &block, context);
            let parts = general_parts(&signature, &body);
            let is_offered = options.treatment != Treatment::General
                && body.is_ok_and(|body| signature.offers_step(&body));
            let (twin, own) = (trait_halves::twin_name(name), signature.own_arguments());
            match is_offered {
                true => signature.or_step(&code!(<Self as #owner>::#twin::<#(#own,)* __M>), parts),
                false => parts,
            }
        }
        // An `impl Trait` needs a type to stand for, even in code that is never run.
        None if signature.returns_iterator() => {
            (code!(_), code!(__ad::never(); __ad::paired(::core::iter::empty())))
        }
        None if signature.returns_opaque() => {
            let values = signature.parameters.iter().map(|_| code!(__ad::never()));
            (code!(_), code!((Self::#name(#(#values),*), |_| __ad::never())))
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
        fn #name #generics(__pairs: #pairs) -> #output
        where #(#predicates,)* #extra Self: ::core::marker::Sized
        {
            #imports
            #first
            let #pattern: #checked = __pairs;
            #block
        }
    })
}

pub fn rules(block: &mut ItemTrait, options: &Options) -> syn::Result<TokenStream> {
    let (ad, name) = (private(options), block.ident.clone());
    if super::iterator_trait::is_extension(&name) {
        for item in &mut block.items {
            if let TraitItem::Fn(method) = item {
                options.for_method(&mut method.attrs)?;
            }
        }
        return Ok(TokenStream::new());
    }
    let (objects, mut methods) = (trait_object::objects(block, options)?, Vec::new());
    let arguments = parameter_names(&block.generics.params);
    let path = code!(#name<#(#arguments),*>);
    let mut replace = ReplaceSelf::new(parse_quote!(__Self));
    let (mut signatures, passed_on) = (Vec::new(), abilities::pass_on(block, &ad));
    // A default body gets them as any function does whose parameter has this trait.
    let (own, mut inherited) = ([parse_quote!(#path)], Vec::<WherePredicate>::new());
    let mut inherit = |ty: TokenStream, member: Option<&Ident>| {
        let rules = abilities::inherited(&own, member, &ad).filter(|_| passed_on.is_some());
        inherited.extend(rules.map(|rules| parse_quote!(#ty: #rules)));
    };
    inherit(code!(Self), None);
    for item in &mut block.items {
        match item {
            TraitItem::Type(associated) => {
                let name = &associated.ident;
                replace.associated.insert(name.clone(), parse_quote!(<__Self as #path>::#name));
                if associated.generics.params.is_empty() && !associated.bounds.is_empty() {
                    inherit(code!(Self::#name), Some(name));
                }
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
    let parameters = block.generics.type_params().map(|parameter| &parameter.ident);
    let bounded = with_bounds(&block.generics, &ad, true, |_| false).where_clause;
    let rules = bounded.iter().flat_map(|clause| &clause.predicates);
    let extra = code!(#(#parameters: #ad::Differentiable,)* #(#rules,)*);
    // An impl with no attribute could otherwise replace a method and keep the default's twin.
    let first = code! {
        if !<Self as #path>::__the_trait_needs_the_attribute_too() {
            __ad::missing_attribute::<Self>(::core::stringify!(#name));
        }
    };

    let (owner, mut tokens) = companion::of_trait(block, &ad, objects == Objects::Yes);
    let (mut twins, is_generic) = (Vec::new(), !block.generics.params.is_empty());
    for item in &mut block.items {
        let TraitItem::Fn(method) = item else { continue };
        let (options, conditions) = (
            options.for_method(&mut method.attrs)?.without_rules(&method.sig)?,
            conditions(&method.attrs),
        );
        let mut inherited = if method.default.is_some() { inherited.clone() } else { Vec::new() };
        let extra = code!(#extra #(#inherited,)*);
        let twin = twin(
            (&method.sig, &path),
            method.default.as_ref(),
            (&outer, &context, &options),
            (&first, code!(_)),
            &extra,
        )?;
        methods.push((method.sig.clone(), options.clone()));
        let (allow, finder) = (allow_lints(), finder_name(&method.sig.ident));
        let guard = guards::method(&method.sig.ident, &TokenStream::new());
        twins.push(TraitItem::Verbatim(code! {
            #conditions #twin
            #conditions
            #[doc(hidden)]
            #allow
            fn #finder(self: ::std::boxed::Box<Self>) -> #ad::Key<#ad::InScope<#owner>> {
                #ad::Key::NEW
            }
            #conditions #guard
        }));
        let (declared, default) = (&method.sig, method.default.as_ref());
        let (mut signature, method) = (Signature::new(declared)?, &declared.ident);
        signature.visit(&mut replace);
        let function = Function {
            name: method.clone(),
            title: format!("{name}::{method}"),
            path: code!(<__Self as #path>::#method),
            outer: outer.clone(),
            signature,
            block: default
                .map_or(parse_quote!({}), |body| trait_halves::lifted(body, &mut replace, &outer)),
            context: context.clone(),
            options,
            home: Home::Trait(name.clone()),
        };
        inherited.iter_mut().for_each(|predicate| replace.visit_where_predicate_mut(predicate));
        let lifted = Function { outer: with_predicates(&outer, inherited), ..function.clone() };
        let twin = trait_halves::twin(declared, (&lifted, default.is_some()), &first, &extra)?;
        twins.push(TraitItem::Verbatim(code!(#conditions #twin)));
        tokens.extend(conditions);
        tokens.extend(dispatch(
            &function,
            &path,
            &trait_method_rule(&owner, &replace.ty, is_generic, &function),
        ));
    }
    tokens.extend(passed_on);
    if objects != Objects::No {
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
        fn __the_trait_needs_the_attribute_too() -> bool
        where
            Self: ::core::marker::Sized
        {
            #annotated
        }
    }
}

/// The rule of a trait's method, which calls the twin of whatever type it is used on.
fn dispatch(function: &Function, path: &TokenStream, registration: &TokenStream) -> TokenStream {
    if function.options.treatment == Treatment::Inactive {
        return function.rule(registration);
    }
    let (own, twin) = (function.signature.own_arguments(), twin_name(&function.name));
    let general = function
        .general(&code!(__pairs), &code!({ <__Self as #path>::#twin::<#(#own,)* __M>(__pairs) }));
    function.assemble(&general, trait_halves::dispatch(function, path), registration)
}

/// Adds the twins to an impl of such a trait.
pub fn implementation(block: &mut ItemImpl, options: &Options) -> syn::Result<TokenStream> {
    let context = context(methods(block).map(|method| &method.sig));
    let (ty, owner) =
        ((*block.self_ty).clone(), block.trait_.clone().expect("it implements a trait").0);
    let (outer, mut tokens) = (block.generics.clone(), TokenStream::new());
    let (mut twins, mut header) = (Vec::new(), Header::new(block));
    // Outside the impl, its trait may not be in scope.
    let name = companion::without_arguments(&owner);
    let in_scope = code!(use #name as _;);
    let rules = rules_of_header(&outer, &private(options));
    let rules = code!(#(#rules,)*);
    for method in methods(block) {
        let (options, conditions) = (
            options.for_method(&mut method.attrs)?.without_rules(&method.sig)?,
            conditions(&method.attrs),
        );
        let function = Function {
            home: Home::Trait(names::last(&owner).clone()),
            ..header.function(method, &context, options.clone())?
        };
        let has_body = !trait_halves::needs_self(method, &header.replace);
        let check = function.type_check().filter(|_| has_body);
        let checked = check.as_ref().map_or(code!(_), |_| function.type_checked(code!(_)));
        let (surroundings, first) = ((&outer, &context, &options), code!(#in_scope #check));
        let twin = twin(
            (&method.sig, &owner),
            Some(&method.block),
            surroundings,
            (&first, checked),
            &rules,
        )?;
        twins.push(ImplItem::Verbatim(code!(#conditions #twin)));
        let twin = trait_halves::twin(&method.sig, (&function, has_body), &in_scope, &rules)?;
        twins.push(ImplItem::Verbatim(code!(#conditions #twin)));
        if guards::is_possible(&outer, &ty, &method.sig)? {
            let name = &method.sig.ident;
            let (items, check) = guards::not_hidden(&owner, &ty, name, &private(&options));
            let guard = guards::method(name, &check);
            tokens.extend(items);
            twins.push(ImplItem::Verbatim(code!(#conditions #guard)));
        }
    }
    block.items.extend(twins);
    block.items.push(ImplItem::Verbatim(marker(true)));
    block.generics = with_header_bounds(&block.generics, &private(options));
    Ok(tokens)
}
