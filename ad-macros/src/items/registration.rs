//! Lets a call find a method's rule by the method's name and the receiver's type.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{GenericParam, Generics, Type, parse_quote};

use super::rule::{Function, Home};
use super::signature::{bare_parameters, parameter_names};
use crate::emit::code;
use crate::ir::Access;
use crate::names::name_key;

/// The impl's generics, the method's form, and the type and shadow that it belongs to.
fn subject(ty: &Type, function: &Function) -> (Generics, TokenStream, TokenStream) {
    let (mut generics, signature) = (function.impl_generics(), &function.signature);
    let form = match signature.receiver {
        None => return (generics, code!(__ad::Static), code!(#ty, ())),
        Some(Access::Value) => code!(__ad::ByValue),
        Some(Access::Shared) => code!(__ad::ByRef),
        Some(Access::Unique) => code!(__ad::ByMut),
    };
    let receiver = &signature.parameters[0];
    // `self: Box<Self>` belongs to the box.
    let ty =
        receiver.ty.as_ref().filter(|_| signature.receiver == Some(Access::Value)).unwrap_or(ty);
    if receiver.skip {
        generics.params.push(parse_quote!(__D: ?::core::marker::Sized));
        return (generics, form, code!(#ty, __D));
    }
    let checked = signature.shadows(&code!(__ad)).checked(ty);
    let shadow = code!(ty.span()=> __ad::PointeeShadow<#checked, __M>);
    (generics, form, code!(#ty, #shadow))
}

/// For a method of an inherent impl, of a trait object, or of an impl of one of std's traits.
pub fn method_rule(ty: &Type, function: &Function) -> TokenStream {
    let level = if function.home == Home::Impl { Level::Library } else { Level::Inherent };
    method_rule_at(level, ty, function)
}

/// Where in a lookup a rule is found, in this order.
pub enum Level {
    Inherent,
    Library,
    ReverseRule,
    ForwardRule,
}

pub fn method_rule_at(level: Level, ty: &Type, function: &Function) -> TokenStream {
    let (generics, form, pair) = subject(ty, function);
    let (rule, key) = (function.rule_type(), name_key(&function.name));
    let (parameters, _, clause) = generics.split_for_impl();
    let kept = function.outer.params.iter().filter(|p| !matches!(p, GenericParam::Lifetime(_)));
    let (arguments, declared) = (parameter_names(kept.clone()), bare_parameters(kept));
    let markers = function.outer.type_params().map(|parameter| &parameter.ident);
    let owner = code!(__Owner<#(#arguments),*>);
    let own = |kind| (code!(OwnMethod<#owner, __ad::#kind, #form, __M, #pair>), None);
    let (implemented, form) = match level {
        Level::Library => (code!(Method<#owner, __M, #pair>), Some(code!(type Form = #form;))),
        Level::Inherent => own(code!(Inherent)),
        Level::ReverseRule => own(code!(Late)),
        Level::ForwardRule => own(code!(Last)),
    };
    code! {
        // A trait's own parameters appear nowhere else in the impl's header.
        pub struct __Owner<#(#declared),*>(#(__ad::Key<#markers>),*);

        impl #parameters __ad::#implemented for __ad::Name<#key> #clause {
            #form
            type Rule = #rule;
        }
    }
}

/// For a method of the user's trait that `owner` stands for, on `ty`.
pub fn trait_method_rule(
    owner: &TokenStream,
    ty: &Type,
    is_generic: bool,
    function: &Function,
) -> TokenStream {
    let (mut generics, form, pair) = subject(ty, function);
    generics.params.push(parse_quote!(__Traits: __ad::Sees<#is_generic>));
    let (rule, key) = (function.rule_type(), name_key(&function.name));
    let (parameters, _, clause) = generics.split_for_impl();
    code! {
        impl #parameters __ad::OwnMethod<#owner, __Traits, #form, __M, #pair>
            for __ad::Name<#key> #clause
        {
            type Rule = #rule;
        }
    }
}
