//! An impl of a user's trait for a slice or for `str`. The trait's twins need a size, so each
//! method gets a rule of its own.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{ItemImpl, Type};

use super::companion::owner_beside;
use super::impl_block::{Header, conditions, context, methods};
use super::registration::trait_method_rule;
use super::rule::{Function, Home};
use crate::names;
use crate::options::Options;

pub fn applies(block: &ItemImpl) -> bool {
    match names::bare_type(&block.self_ty) {
        Type::Path(path) => path.path.is_ident("str"),
        ty => matches!(ty, Type::Slice(_)),
    }
}

pub fn rules(block: &mut ItemImpl, options: &Options) -> syn::Result<TokenStream> {
    let (mut header, mut tokens) = (Header::new(block), TokenStream::new());
    let path = header.trait_path.clone().expect("it implements a trait");
    let is_generic = path.segments.last().is_some_and(|last| !last.arguments.is_none());
    let owner = owner_beside(&path).into_token_stream();
    let context = context(methods(block).map(|method| &method.sig));
    for method in methods(block) {
        let options = options.for_method(&mut method.attrs)?.without_rules(&method.sig)?;
        let home = Home::Object(names::last(&path).clone());
        let function = Function { home, ..header.function(method, &context, options)? };
        let registration = trait_method_rule(&owner, &header.replace.ty, is_generic, &function);
        tokens.extend([conditions(&method.attrs), function.rule(&registration)]);
    }
    Ok(tokens)
}
