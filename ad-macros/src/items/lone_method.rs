//! The attribute on a method whose impl block has none.
//!
//! A rule must name the type, and a macro sees only the method. So the block's header is read from
//! the source file, and rustc checks that it is the right one.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::format_ident;
use syn::{Ident, ItemFn, ItemImpl};

use super::impl_block;
use crate::emit::{allow_lints, code};
use crate::options::Options;

const MARKER: &str = "__the_method_is_here";

/// The inherent impl block that declares `name`, with no items.
pub fn enclosing_block(name: &Ident) -> Option<ItemImpl> {
    let span = proc_macro::is_available().then(|| name.span().unwrap())?;
    let source = std::fs::read_to_string(span.local_file()?).ok()?;
    let mut lines = source.split_inclusive('\n');
    let start: usize = lines.by_ref().take(span.line().checked_sub(1)?).map(str::len).sum();
    let line = lines.next()?;
    // Lexing the file for each free function would take quadratic time.
    if !line.starts_with(char::is_whitespace) && !line.starts_with("impl") {
        return None;
    }
    let (offset, _) = line.char_indices().nth(span.column().checked_sub(1)?)?;
    let (before, after) = source.split_at(start + offset);
    if !after.starts_with(&name.to_string()) {
        return None;
    }
    let header = header(format!("{before}{MARKER} {after}").parse().ok()?)?;
    let block: ItemImpl = syn::parse2(quote::quote!(#(#header)* {})).ok()?;
    block.trait_.is_none().then_some(block)
}

/// What stands before the braces that hold the marker directly, without its attributes.
fn header(tokens: TokenStream) -> Option<Vec<TokenTree>> {
    let mut item = Vec::new();
    for token in tokens {
        match &token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                let is_marker = |token| matches!(token, TokenTree::Ident(word) if word == MARKER);
                if group.stream().into_iter().any(is_marker) {
                    return Some(item);
                }
                if let Some(found) = header(group.stream()) {
                    return Some(found);
                }
                item.clear();
            }
            TokenTree::Punct(punct) if punct.as_char() == ';' => item.clear(),
            TokenTree::Ident(_) => item.push(token),
            _ if item.is_empty() => {}
            _ => item.push(token),
        }
    }
    None
}

/// A hidden method whose body holds the rule.
pub fn rules(method: &ItemFn, mut block: ItemImpl, options: &Options) -> syn::Result<TokenStream> {
    block.items.push(syn::parse2(quote::quote!(#method))?);
    let (rules, ty, allow) =
        (impl_block::rules(&mut block, options)?, &block.self_ty, allow_lints());
    let name = format_ident!("__rule_of_{}", method.sig.ident, span = Span::mixed_site());
    Ok(code! {
        #allow
        #[allow(non_local_definitions)]
        fn #name(&self) {
            let _: &#ty = self;
            #rules
        }
    })
}
