//! `inactive!`: the mark, for functions that cannot be given the attribute.

use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{ExprPath, ImplItemFn, ItemImpl, Token, TraitItemFn, parse_quote};

use super::adapter::Kind;
use super::entry::{Target, linked};
use crate::emit::{allow_lints, code, imports};
use crate::items::extension;

/// The input is a list of paths, or impl blocks whose methods have no bodies.
pub fn inactive(tokens: TokenStream) -> syn::Result<TokenStream> {
    let marks = |input: ParseStream<'_>| {
        let (krate, mut items) = (super::crate_path(input)?, TokenStream::new());
        while input.peek(Token![impl]) {
            items.extend(extension::inactive(&block(input)?, &krate)?);
        }
        for path in Punctuated::<ExprPath, Token![,]>::parse_terminated(input)? {
            let heading = Target::new(&path, false)?.heading(Kind::Inactive);
            items.extend(linked(&code!(#heading __heading.without_code())));
        }
        let (allow, imports) = (allow_lints(), imports(&krate));
        Ok(code!(#allow const _: () = { #imports #items };))
    };
    marks.parse2(tokens)
}

/// An impl block, in which each method is given an empty body.
fn block(input: ParseStream<'_>) -> syn::Result<ItemImpl> {
    let mut block: ItemImpl = input.parse()?;
    for item in &mut block.items {
        let TraitItemFn { attrs, sig, .. } = syn::parse2(quote::quote!(#item))?;
        let method: ImplItemFn = parse_quote!(#(#attrs)* #sig {});
        *item = syn::ImplItem::Fn(method);
    }
    Ok(block)
}
