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
use crate::source::{self, is_braced, is_word};

pub fn applies(block: &ItemImpl) -> bool {
    match names::bare_type(&block.self_ty) {
        Type::Path(path) => path.path.is_ident("str"),
        ty => matches!(ty, Type::Slice(_)),
    }
}

/// The trait's default methods, if it is declared beside the impl. Only there do the names in their
/// bodies keep their meanings.
fn defaults(path: &syn::Path) -> Option<Vec<ImplItemFn>> {
    let name = path.get_ident()?;
    let level = source::levels(&source::text(name.span())?, name)?.pop()?;
    let items = [level.before, level.after].concat();
    let is_head =
        |&at: &usize| is_word(&items[at - 1], "trait") && is_word(&items[at], &name.to_string());
    let [at] = (1..items.len()).filter(is_head).collect::<Vec<_>>()[..] else { return None };
    let declaration = &items[at - 1..=at + items[at..].iter().position(is_braced)?];
    let declaration: ItemTrait = syn::parse2(declaration.iter().cloned().collect()).ok()?;
    let default = |item| match item {
        TraitItem::Fn(method) if count(method.sig.to_token_stream(), "Sized") == 0 => {
            syn::parse2(method.default.as_ref().map(|_| method.to_token_stream())?).ok()
        }
        _ => None,
    };
    let is_plain = declaration.generics.params.is_empty();
    is_plain.then(|| declaration.items.into_iter().filter_map(default).collect())
}

pub fn rules(block: &mut ItemImpl, options: &Options) -> syn::Result<TokenStream> {
    let (mut header, mut tokens) = (Header::new(block), TokenStream::new());
    let path = header.trait_path.clone().expect("it implements a trait");
    let is_generic = path.segments.last().is_some_and(|last| !last.arguments.is_none());
    let owner = owner_beside(&path).into_token_stream();
    let mut defaults = defaults(&path).unwrap_or_default();
    defaults.retain(|default| methods(block).all(|own| own.sig.ident != default.sig.ident));
    let context = context(methods(block).chain(&mut defaults).map(|method| &method.sig));
    for method in methods(block).chain(&mut defaults) {
        let options = options.for_method(&mut method.attrs)?;
        let home = Home::Object(names::last(&path).clone());
        let function = Function { home, ..header.function(method, &context, options)? };
        let registration = trait_method_rule(&owner, &header.replace.ty, is_generic, &function);
        tokens.extend([conditions(&method.attrs), function.rule(&registration)]);
    }
    Ok(tokens)
}
