//! A trait that extends every iterator, by one impl beside it. An iterator has no tangent, so the
//! trait gets no twins. Each method gets a rule as a function of the iterator.

use proc_macro2::TokenStream;
use syn::{Ident, ItemImpl, Type};

use super::impl_block::{Header, conditions, context, methods};
use super::rule::{Function, Home};
use super::signature::{bounds_of, merged};
use super::unsized_impl::defaults;
use crate::emit::{code, types};
use crate::ir::Access;
use crate::names::{self, name_key};
use crate::options::Options;
use crate::source::{self, is_word};

/// Whether the block is for any iterator.
pub fn applies(block: &ItemImpl) -> bool {
    let Type::Path(ty) = names::bare_type(&block.self_ty) else { return false };
    let bounds = ty.path.get_ident().map(|name| bounds_of(&block.generics, name));
    bounds.is_some_and(|bounds| types::iterator_bound(&bounds).is_some())
}

/// Whether the trait `name` has such an impl beside it.
pub fn is_extension(name: &Ident) -> bool {
    let is_blanket = |item: Vec<_>| {
        item.iter().any(|token| is_word(token, &name.to_string()))
            && syn::parse2::<ItemImpl>(item.into_iter().collect()).is_ok_and(|block| {
                applies(&block) && block.trait_.is_some_and(|own| own.0.is_ident(name))
            })
    };
    source::text(name.span()).is_some_and(|text| text.contains(&format!("> {name} for ")))
        && source::siblings(name).is_some_and(|items| items.into_iter().any(is_blanket))
}

pub fn rules(block: &mut ItemImpl, options: &Options) -> syn::Result<TokenStream> {
    let (mut header, mut tokens) = (Header::new(block), TokenStream::new());
    let path = header.trait_path.clone().expect("it implements a trait");
    let mut defaults = defaults(&path, block, true);
    let context = context(methods(block).chain(&mut defaults).map(|method| &method.sig));
    for method in methods(block).chain(&mut defaults) {
        let options = options.for_method(&mut method.attrs)?.without_rules(&method.sig)?;
        let mut function = header.function(method, &context, options)?;
        let signature = &mut function.signature;
        signature.generics = merged(&std::mem::take(&mut function.outer), &signature.generics);
        signature.outer = Some(Vec::new());
        let form = match signature.receiver {
            Some(Access::Value) => code!(ByValue),
            Some(Access::Unique) => code!(ByMut),
            _ => continue,
        };
        let function = Function { home: Home::Object(names::last(&path).clone()), ..function };
        let (key, rule) = (name_key(&function.name), function.rule_type());
        let registration = code! {
            pub struct __Owner;
            impl<__M: __ad::Mode, __I, __D> __ad::Method<__Owner, __M, __I, __D>
                for __ad::Name<#key>
            where
                __I: ::core::iter::Iterator + #path,
                __D: __ad::IterShadow<__M, __I>,
            {
                type Form = __ad::#form;
                type Rule = #rule;
            }
        };
        tokens.extend([conditions(&method.attrs), function.rule(&registration)]);
    }
    Ok(tokens)
}
