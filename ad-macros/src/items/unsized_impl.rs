//! An impl of a user's trait for a slice or for `str`. The trait's twins need a size, so each
//! method gets a rule of its own.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{ImplItemFn, ItemImpl, ItemTrait, TraitItem, Type};

use super::companion::owner_beside;
use super::impl_block::{Header, conditions, context, methods};
use super::registration::trait_method_rule;
use super::rule::{Function, Home};
use crate::lower::count;
use crate::names;
use crate::options::Options;
use crate::source::{self, is_word};

pub fn applies(block: &ItemImpl) -> bool {
    match names::bare_type(&block.self_ty) {
        Type::Path(path) => path.path.is_ident("str"),
        ty => matches!(ty, Type::Slice(_)),
    }
}

/// The default methods that `block` inherits, if its trait is declared beside it. Only there do the
/// names in their bodies keep their meanings.
pub fn defaults(path: &syn::Path, block: &mut ItemImpl, is_sized: bool) -> Vec<ImplItemFn> {
    let Some(name) = path.get_ident() else { return Vec::new() };
    let items = source::siblings(name).into_iter().flatten();
    let traits = items.filter(|item| item.iter().any(|token| is_word(token, "trait")));
    let traits = traits.filter_map(|item| syn::parse2(item.into_iter().collect()).ok());
    let traits: Vec<ItemTrait> = traits.filter(|own: &ItemTrait| own.ident == *name).collect();
    let default = |item: &TraitItem| match item {
        TraitItem::Fn(method)
            if (is_sized || count(method.sig.to_token_stream(), "Sized") == 0)
                && methods(block).all(|own| own.sig.ident != method.sig.ident) =>
        {
            syn::parse2(method.default.as_ref().map(|_| method.to_token_stream())?).ok()
        }
        _ => None,
    };
    match &traits[..] {
        [own] if own.generics.params.is_empty() => own.items.iter().filter_map(default).collect(),
        _ => Vec::new(),
    }
}

pub fn rules(block: &mut ItemImpl, options: &Options) -> syn::Result<TokenStream> {
    let (mut header, mut tokens) = (Header::new(block), TokenStream::new());
    let path = header.trait_path.clone().expect("it implements a trait");
    let is_generic = path.segments.last().is_some_and(|last| !last.arguments.is_none());
    let owner = owner_beside(&path).into_token_stream();
    let mut defaults = defaults(&path, block, false);
    let context = context(methods(block).chain(&mut defaults).map(|method| &method.sig));
    for method in methods(block).chain(&mut defaults) {
        let options = options.for_method(&mut method.attrs)?.without_rules(&method.sig)?;
        let home = Home::Object(names::last(&path).clone());
        let function = Function { home, ..header.function(method, &context, options)? };
        let registration = trait_method_rule(&owner, &header.replace.ty, is_generic, &function);
        tokens.extend([conditions(&method.attrs), function.rule(&registration)]);
    }
    Ok(tokens)
}
