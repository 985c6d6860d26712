//! `dyn Trait`, for a trait whose syntax shows that it allows one. A hidden supertrait puts a way
//! to each method's twin in the vtable.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::{ItemTrait, TraitItem, parse_quote};

use super::companion::{has_no_companion, if_has_objects};
use super::receiver::ReplaceSelf;
use super::rule::{Function, Home};
use super::signature::Signature;
use super::trait_block::{private, twin_name};
use crate::emit::{allow_lints, code, types};
use crate::ir::Access;
use crate::lower::{Context, count};
use crate::names;
use crate::options::{Options, Treatment};
use crate::transform::Obstacle;

/// A method that the vtable leaves out.
fn needs_size(method: &syn::Signature) -> bool {
    count(method.generics.where_clause.to_token_stream(), "Sized") > 0
}

/// Whether it is a `&dyn Fn` or a function pointer from floats to a float, which is sure to have a
/// shadow.
fn is_numeric_callback(input: &syn::FnArg) -> bool {
    let syn::FnArg::Typed(typed) = input else { return false };
    let spelling = typed.ty.to_token_stream().to_string().replace("f32", "f64").replace(' ', "");
    let is_call = |rest: &str| {
        (0..=4).any(|count| rest == format!("({})->f64", vec!["f64"; count].join(",")))
    };
    let heads = ["&dynFn", "&mutdynFnMut", "fn"];
    heads.iter().any(|head| spelling.strip_prefix(head).is_some_and(is_call))
}

/// Whether a trait has a `dyn` type. Naming that type is an error if it has none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Objects {
    No,
    /// If each of its [`unknown_supertraits`] has.
    AsSupertraits,
    Yes,
}

fn unknown_supertraits(block: &ItemTrait) -> impl Iterator<Item = &syn::Path> {
    let paths = types::trait_bounds(&block.supertraits).map(|bound| &bound.path);
    paths.filter(|path| {
        !names::is_one_of("Debug Display Send Sync Any Unpin Differentiable", names::last(path))
    })
}

pub fn objects(block: &ItemTrait, options: &Options) -> syn::Result<Objects> {
    let fits = |item: &TraitItem| {
        let TraitItem::Fn(method) = item else { return false };
        let (signature, inputs, output) = (&method.sig, &method.sig.inputs, &method.sig.output);
        let inputs = inputs.iter().filter(|input| !is_numeric_callback(input));
        let rest = quote::quote!(#(#inputs)* #output);
        needs_size(signature)
            || matches!(super::signature::access(signature), Some(Access::Shared | Access::Unique))
                && signature.generics.params.len() == signature.generics.lifetimes().count()
                && ["Self", "impl", "Fn", "FnMut", "FnOnce", "fn"]
                    .iter()
                    .all(|name| count(rest.clone(), name) == 0)
                && !method.attrs.iter().any(|attribute| attribute.path().is_ident("cfg"))
    };
    let is_possible = block.generics.params.is_empty()
        && block.generics.where_clause.is_none()
        && block.items.iter().all(fits);
    let is_sized =
        |path: &syn::Path| has_no_companion(names::last(path)) || names::last(path) == "Sized";
    Ok(match (is_possible, options.objects) {
        (false, true) => {
            let message = "`dyn` needs a trait with no generics or associated items, whose methods \
                           take `&self` or `&mut self` and no closure but one of floats";
            return Err(syn::Error::new(block.ident.span(), message));
        }
        (true, true) => Objects::Yes,
        (true, false) if unknown_supertraits(block).next().is_none() => Objects::Yes,
        (true, false) if !unknown_supertraits(block).any(is_sized) => Objects::AsSupertraits,
        _ => Objects::No,
    })
}

/// Adds the supertrait, and gives its items and the rules of the object's methods.
pub fn rules(
    block: &mut ItemTrait,
    methods: &[(syn::Signature, Options)],
    options: &Options,
) -> syn::Result<TokenStream> {
    let (ad, name, visibility) = (private(options), &block.ident, &block.vis);
    let vtable = format_ident!("__{name}Object", span = Span::mixed_site());
    let object: syn::Type = parse_quote!(__Object);
    // The rules are for any type that has the trait: the `dyn` types of its subtraits too, and a
    // parameter that may have no size.
    let outer: syn::Generics = parse_quote!(<__Object: ?::core::marker::Sized + #name>);
    let (mut declarations, mut definitions, mut rules) =
        (Vec::new(), Vec::new(), TokenStream::new());
    for (method, options) in methods.iter().filter(|(method, _)| !needs_size(method)) {
        let mut signature = Signature::new(method)?;
        let (head, body, call) = entry(&signature, &method.ident, name, &ad);
        if options.treatment != Treatment::Inactive {
            declarations.push(code!(#head { #ad::never() }));
            definitions.push(code!(#head #body));
        }
        signature.visit(&mut ReplaceSelf::new(object.clone()));
        let method = &method.ident;
        let function = Function {
            name: method.clone(),
            title: format!("dyn {name}::{method}"),
            path: code!(<#object as #name>::#method),
            outer: outer.clone(),
            signature,
            block: parse_quote!({}),
            context: Context::default(),
            options: options.clone(),
            home: Home::Object(name.clone()),
        };
        let registration = registration(&function);
        rules.extend(if options.treatment == Treatment::Inactive {
            function.rule(&registration)
        } else {
            let obstacle = Obstacle { span: method.span(), reason: "it is called on a `dyn` type" };
            function.assemble(
                &function.general(&call.0, &call.1),
                function.uncompiled(None, &obstacle),
                &registration,
            )
        });
    }
    let (send, sync) = (code!(::core::marker::Send), code!(::core::marker::Sync));
    let auto_traits = [code!(), code!(+ #send), code!(+ #sync), code!(+ #send + #sync)];
    let mut types =
        code!({ #(#ad::trait_object!('__object, (dyn #name #auto_traits + '__object));)* });
    for supertrait in unknown_supertraits(block).filter(|_| !options.objects) {
        types = if_has_objects(&ad, supertrait, &types);
    }
    let allow = allow_lints();
    let items = code! {
        #[doc(hidden)]
        #allow
        #visibility trait #vtable: #ad::Object { #(#declarations)* }
        #allow
        impl<__T: #name> #vtable for __T { #(#definitions)* }
        #allow
        impl<__T> #vtable for [__T] {}
        impl #vtable for str {}
        #allow
        const _: () = #types;
        #rules
    };
    block.supertraits.push(parse_quote!(#vtable));
    Ok(items)
}

/// The signature and the body of a method's entry in the vtable, and the parameter's pattern and
/// the body of the rule that calls it.
fn entry(
    signature: &Signature,
    method: &syn::Ident,
    owner: &syn::Ident,
    ad: &TokenStream,
) -> (TokenStream, TokenStream, (TokenStream, TokenStream)) {
    let (name, twin) =
        (format_ident!("__object_{owner}_{method}", span = Span::mixed_site()), twin_name(method));
    let (generics, clause, output) =
        (&signature.generics, &signature.generics.where_clause, &signature.output);
    let Some(syn::Type::Reference(syn::TypeReference { lifetime, mutability, .. })) =
        signature.types().next()
    else {
        unreachable!("`objects` has seen the receiver")
    };
    let (mut values, mut types, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
    let (mut active, mut shadows, mut shadowed) = (Vec::new(), Vec::new(), Vec::new());
    for (i, (parameter, ty)) in
        signature.parameters.iter().zip(signature.types()).enumerate().skip(1)
    {
        let [value, shadow] =
            ["a", "d"].map(|prefix| format_ident!("__{prefix}{i}", span = Span::mixed_site()));
        if parameter.skip {
            pairs.push((code!((#value, _)), code!((#value, #ad::Inert::<()>::NEW))));
            values.push(value);
            types.push(ty);
        } else {
            pairs.push((code!((#value, #shadow)), code!((#value, #shadow))));
            shadows.push(shadow);
            shadowed.push(ty);
            active.push(value);
        }
    }
    let (patterns, pairs): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let head = code! {
        fn #name #generics(
            &#lifetime #mutability self,
            __own: &#lifetime #mutability (dyn #ad::AnyShadow + '_),
            __pair: #ad::ErasedPair<(#(#shadowed,)*)>,
            #(#values: #types),*
        ) -> (#output, #ad::Erased<#output>) #clause
    };
    let downcast = if mutability.is_some() { code!(downcast_mut) } else { code!(downcast) };
    let arms = [code!(Narrow), code!(Wide), code!(Taped)].map(|mode| {
        code! {
            #ad::Erased::#mode((#(#shadows,)*)) => {
                // The object's shadow was made for this value.
                let __own = unsafe { #ad::#downcast(__own) };
                let (__value, __shadow) =
                    <__T as #owner>::#twin::<#ad::#mode>(((self, __own), #(#pairs,)*));
                (__value, #ad::Erased::#mode(__shadow))
            }
        }
    });
    let erase = if mutability.is_some() { code!(pointee_erase_mut) } else { code!(pointee_erase) };
    let call = code!({
        let __pair = ((#(#active,)*), __M::erase((#(#shadows,)*)));
        let __own = <__Object as #ad::Pointee>::#erase::<__M>(__own);
        let (__value, __shadow) = __self.#name(__own, __pair, #(#values),*);
        (__value, __M::recover(__shadow))
    });
    (
        head,
        code!({ let ((#(#active,)*), __shadows) = __pair; match __shadows { #(#arms)* } }),
        (code!(((__self, __own), #(#patterns,)*)), call),
    )
}

/// Lets a call find the rule from the object, from a pointer to it, and last of all from a type
/// parameter that may have no size.
fn registration(function: &Function) -> TokenStream {
    let (key, rule) = (names::name_key(&function.name), function.rule_type());
    let is_unique = function.signature.receiver == Some(Access::Unique);
    let form = if is_unique { code!(__ad::ByMut) } else { code!(__ad::ByRef) };
    let generics = function.impl_generics();
    let (parameters, predicates) =
        (&generics.params, generics.where_clause.iter().flat_map(|clause| &clause.predicates));
    let (bounds, erased) = (code!(#(#predicates,)*), code!(dyn __ad::AnyShadow + '__object));
    code! {
        pub struct __Owner<__Object: ?::core::marker::Sized>(__ad::Key<__Object>);

        impl<'__object, #parameters>
            __ad::OwnMethod<__Owner<__Object>, __ad::Inherent, #form, __M, __Object, #erased>
            for __ad::Name<#key>
        where #bounds __Object: __ad::Pointee<Shadow<__M> = #erased>
        {
            type Rule = #rule;
        }

        impl<'__object, #parameters, __P, __Q> __ad::OwnMethod<
            __Owner<()>, __ad::Late, __ad::Through<#form>, __M, __P, __Q
        > for __ad::Name<#key>
        where
            #bounds
            __P: ::core::ops::Deref<Target = __Object>,
            __Q: ::core::ops::Deref<Target = #erased>,
        {
            type Rule = #rule;
        }

        impl<#parameters, __K: __ad::Sees<false>, __D: ?::core::marker::Sized> __ad::OwnMethod<
            __Owner<__Object>, __ad::Counterpart<__K>, #form, __M, __Object, __D
        > for __ad::Name<#key>
        where #bounds __Object: __ad::Pointee<Shadow<__M> = __D>
        {
            type Rule = #rule;
        }
    }
}
