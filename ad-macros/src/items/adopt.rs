//! An error type, or a type with no fields, needs no derive. The first item of its module that has
//! `#[differentiable]` writes one for it.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::{DeriveInput, parse_quote};

use crate::emit::{allow_lints, code};
use crate::options::Options;
use crate::source::{self, File, has_attribute, is_word};

/// The derives that `item` writes.
pub fn derives(item: TokenStream, options: &Options) -> Option<TokenStream> {
    let keyword: Ident = item.into_iter().find_map(|token| match token {
        TokenTree::Ident(word) => Some(word),
        _ => None,
    })?;
    let file = File::of(&keyword);
    let text = file.has_adopted().then(|| source::text(keyword.span()))??;
    let mut levels = source::levels(&text, &keyword)?;
    let level = levels.pop()?;
    let opens_module =
        |level: &source::Level| matches!(&level.before[..], [.., word, _] if is_word(word, "mod"));
    let items = source::items([&level.before[..], &level.after].concat());
    let is_annotated =
        |item: &Vec<_>| has_attribute(item, "differentiable") && !has_attribute(item, "cfg");
    // The last of the items before the keyword is the start of this one.
    let earlier = source::items(level.before);
    if !levels.iter().all(opens_module)
        || earlier.iter().position(is_annotated)? + 1 != earlier.len()
    {
        return None;
    }
    let types = items.into_iter().filter(|item| {
        item.windows(2).any(|pair| {
            (is_word(&pair[0], "struct") || is_word(&pair[0], "enum"))
                && matches!(&pair[1], TokenTree::Ident(name) if file.is_adopted(name))
        })
    });
    let derive = |item: Vec<TokenTree>| {
        let (mut input, krate): (DeriveInput, _) =
            (syn::parse2(item.into_iter().collect()).ok()?, &options.krate);
        input.attrs = vec![parse_quote!(#[ad(crate = #krate)])];
        crate::derive::derive(&input).ok()
    };
    let (derives, allow) = (types.filter_map(derive), allow_lints());
    Some(code!(#allow const _: () = { #(#derives)* };))
}
