//! The items that the attributes go on, and the rules that are made for them.

mod abilities;
mod adopt;
mod collection_rule;
pub mod companion;
mod diff;
pub mod extension;
mod guards;
mod halves;
mod impl_block;
mod inactive;
mod instance;
mod iterator_trait;
mod label;
mod lent;
mod lone_method;
mod namesakes;
mod place_rule;
mod receiver;
mod registration;
mod rule;
mod ruled;
mod signature;
mod spelling;
mod std_traits;
mod step;
mod test_rule;
mod tier;
mod trait_block;
mod trait_halves;
mod trait_object;
mod type_check;
mod unsized_impl;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{Item, ItemFn};

pub use self::diff::{diff, expand as expand_diff, with_one_parameter};
pub use self::impl_block::{conditions, is_syntax};
pub use self::receiver::ReplaceSelf;
use self::rule::Function;
pub use self::signature::{Signature, bare_parameters, bounds_of, markers, parameter_names};
pub use self::spelling::is_plain_data;
pub use self::test_rule::test_rule;
pub use self::trait_block::finder_name;
use crate::emit::{allow_lints, code};
use crate::options::{Options, Treatment, is_skipped};

/// The analysed body of a free function, unless it is refused.
pub fn body_of(function: &ItemFn) -> Option<crate::ir::Body> {
    let signature = signature::Signature::new(&function.sig).ok()?;
    rule::analysed(&signature, &function.block, &crate::lower::Context::default()).ok()
}

/// The user's item, then its rules or one error.
pub fn attribute(treatment: Treatment, arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    // rustc reports an item that does not parse, and an editor still gets to see it.
    let Ok(item) = syn::parse2::<Item>(crate::lower::parenthesised(tokens.clone())) else {
        return tokens;
    };
    let mut options = Options::new(treatment);
    let parsed = options.apply(arguments).err().map(syn::Error::into_compile_error);
    let misplaced = match &item {
        Item::Trait(_) if !options.namesake => None,
        Item::Fn(_) if !options.objects => None,
        _ => (options.objects || options.namesake).then(|| {
            let message = "`dyn` is an option for a trait, and `module` one for a function";
            syn::Error::new(proc_macro2::Span::call_site(), message).into_compile_error()
        }),
    };
    let block_rules = options.rules.take_from_block(&item).map(syn::Error::into_compile_error);
    let expanded = match &item {
        Item::Impl(block) => std_traits::by_identity(block, &options),
        _ => None,
    };
    let expanded = expanded.unwrap_or_else(|| expand(item, &options));
    let derives = adopt::derives(tokens, &options);
    quote::quote!(#expanded #derives #parsed #misplaced #block_rules)
}

fn expand(mut item: Item, options: &Options) -> TokenStream {
    let rules = match &mut item {
        Item::Fn(function) => free_function(function, options),
        Item::Impl(block) => impl_block::rules(block, options),
        Item::Trait(block) => trait_block::rules(block, options),
        other => Err(syn::Error::new_spanned(
            other
                .to_token_stream()
                .into_iter()
                .find(|token| matches!(token, proc_macro2::TokenTree::Ident(_))),
            "this attribute goes on a function, an impl block or a trait; for a struct or an enum, \
             use `#[derive(Differentiable)]`",
        )),
    };
    let mut marks = RemoveMarks(TokenStream::new());
    marks.visit_item_mut(&mut item);
    let rules = rules.unwrap_or_else(syn::Error::into_compile_error);
    let errors = marks.0;
    quote::quote!(#item #errors #rules)
}

/// Removes `#[ad(..)]` from one signature, and gives the errors in it.
pub fn remove_marks(signature: &mut syn::Signature) -> TokenStream {
    let mut marks = RemoveMarks(TokenStream::new());
    marks.visit_signature_mut(signature);
    marks.0
}

/// Removes `#[ad(..)]` from parameters, since rustc does not know it there. It keeps their errors.
struct RemoveMarks(TokenStream);

impl VisitMut for RemoveMarks {
    fn visit_fn_arg_mut(&mut self, argument: &mut syn::FnArg) {
        let attributes = match argument {
            syn::FnArg::Receiver(receiver) => &mut receiver.attrs,
            syn::FnArg::Typed(typed) => &mut typed.attrs,
        };
        self.0.extend(is_skipped(attributes).err().map(syn::Error::into_compile_error));
        attributes.retain(|attribute| !attribute.path().is_ident("ad"));
    }
    // A function inside a body has its own attribute to do this.
    fn visit_block_mut(&mut self, _: &mut syn::Block) {}
}

/// Declares a type with the function's name, so that every `use` of the one brings the other.
fn free_function(item: &ItemFn, options: &Options) -> syn::Result<TokenStream> {
    if let Some(block) = lone_method::enclosing_block(&item.sig.ident) {
        return lone_method::rules(item, block, options);
    }
    if item.sig.receiver().is_some() || crate::lower::count(item.sig.to_token_stream(), "Self") > 0
    {
        let message = "put `#[differentiable]` on this method's impl block; `#[inactive]`, under \
                       that name, then marks single methods in it";
        return Err(syn::Error::new(
            item.sig.receiver().map_or(item.sig.ident.span(), Spanned::span),
            message,
        ));
    }
    let (name, visibility) = (&item.sig.ident, &item.vis);
    let function = Function::free(item, options)?;
    if options.namesake {
        return Ok(namesake(&function, visibility));
    }
    let registration = code! {
        impl #name {
            #[doc(hidden)]
            #[inline(always)]
            pub fn __rule<__M: __ad::Mode>() -> __ad::Found<__Rule<__M>, ()> {
                ::core::default::Default::default()
            }
        }
    };
    let (allow, rule) = (allow_lints(), function.rule(&registration));
    Ok(code!(#[doc(hidden)] #allow #visibility struct #name {} #rule))
}

/// A call of `name` looks in the type `name` for the rule. Here that is the enclosing module.
fn namesake(function: &Function, visibility: &syn::Visibility) -> TokenStream {
    let (allow, ad) = (allow_lints(), trait_block::private(&function.options));
    let method = code!(#ad::Method<__Namesake, __M, (), ()>);
    let rule = function.rule(&code! {
        impl<__M: __ad::Mode> #method for __ad::Name<0> {
            type Form = __ad::Static;
            type Rule = __Rule<__M>;
        }
    });
    code! {
        #[doc(hidden)]
        #allow
        #visibility struct __Namesake;
        #[doc(hidden)]
        #allow
        #[inline(always)]
        #visibility fn __rule<__M: #ad::Mode>() -> #ad::Found<<#ad::Name<0> as #method>::Rule, ()> {
            ::core::default::Default::default()
        }
        #rule
    }
}
