//! Keeps the precedence of the expressions that a `macro_rules!` put into a body.
//!
//! They come in invisible groups, which rustc ignores in the output of a procedural macro. So
//! `$a * b` would become `1 + 2 * b`.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::Expr;

use crate::names::bare;

fn is_separator(token: Option<&TokenTree>) -> bool {
    token.is_none_or(|token| matches!(token, TokenTree::Punct(p) if ",;".contains(p.as_char())))
}

fn needs_parentheses(inner: TokenStream, next: Option<&TokenTree>) -> bool {
    let is_receiver = matches!(next, Some(TokenTree::Punct(dot)) if dot.as_char() == '.');
    // A type or a pattern may parse as one of these too, and may have parentheses as well.
    syn::parse2(inner).is_ok_and(|expr: Expr| match expr {
        Expr::Unary(unary) if matches!(bare(&unary.expr), Expr::Lit(_)) => is_receiver,
        Expr::Unary(_) | Expr::Reference(_) => {
            is_receiver
                || matches!(next, Some(TokenTree::Group(g)) if g.delimiter() != Delimiter::Brace)
        }
        Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Closure(_) => true,
        _ => false,
    })
}

/// The tokens, with parentheses in each invisible group that an operator could split.
pub fn parenthesised(tokens: TokenStream) -> TokenStream {
    let trees: Vec<_> = tokens.into_iter().collect();
    let mended = |(i, tree): (usize, &TokenTree)| {
        let TokenTree::Group(group) = tree else { return tree.clone() };
        let grouped = |delimiter, inner| {
            let mut new = Group::new(delimiter, inner);
            new.set_span(group.span());
            TokenTree::Group(new)
        };
        let (previous, next) = (i.checked_sub(1).map(|i| &trees[i]), trees.get(i + 1));
        let mut inner = parenthesised(group.stream());
        if group.delimiter() == Delimiter::None
            && !(is_separator(previous) && is_separator(next))
            && needs_parentheses(inner.clone(), next)
        {
            inner = grouped(Delimiter::Parenthesis, inner).into();
        }
        grouped(group.delimiter(), inner)
    };
    trees.iter().enumerate().map(mended).collect()
}
