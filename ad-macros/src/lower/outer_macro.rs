//! The `macro_rules!` of the modules around a body, as far as its file shows them for certain.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};

use super::count;
use crate::source::{self, is_braced, is_sign, is_word};

/// The names of the macros that `tokens` call, the outermost first.
fn called(tokens: TokenStream, names: &mut Vec<Ident>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (i, token) in tokens.iter().enumerate() {
        match (token, &tokens[i + 1..]) {
            (TokenTree::Ident(name), [bang, TokenTree::Group(_), ..]) if is_sign(bang, '!') => {
                names.push(name.clone());
            }
            (TokenTree::Group(group), _) => called(group.stream(), names),
            _ => {}
        }
    }
}

/// The names that the file gives to macros, once for each definition.
fn defined(text: &str) -> Vec<&str> {
    let rests = text.split("macro_rules").skip(1);
    let rests = rests.map(|rest| rest.trim_start_matches(|c: char| c == '!' || c.is_whitespace()));
    rests.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()).collect()
}

fn respanned(tokens: TokenStream, span: Span) -> TokenStream {
    let respan = |mut token| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), respanned(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(respan).collect()
}

/// Adds the definitions among a module's `items`.
fn collect(items: &[TokenTree], found: &mut Vec<(Ident, TokenStream)>) {
    let mut is_conditional = false;
    for (i, token) in items.iter().enumerate() {
        match (token, &items[i + 1..]) {
            (hash, [TokenTree::Group(attribute), ..]) if is_sign(hash, '#') => {
                // A module's macros would hide those before it.
                if count(attribute.stream(), "macro_use") > 0 {
                    found.clear();
                }
                is_conditional |= attribute.to_string().contains("cfg");
            }
            (keyword, [_, TokenTree::Ident(name), TokenTree::Group(rules), ..])
                if is_word(keyword, "macro_rules") && !is_conditional =>
            {
                found.push((name.clone(), rules.stream()));
            }
            (end, _) if is_braced(end) || is_sign(end, ';') => is_conditional = false,
            _ => {}
        }
    }
}

/// Each macro that `body` can call, with its rules. Their tokens cannot name the body's variables.
///
/// rustc refuses a call if an import, or a definition that another macro makes, competes with one
/// of these. Any other rival is in the file, and leaves the name out.
pub(super) fn in_scope(body: TokenStream) -> Option<Vec<(Ident, TokenStream)>> {
    let mut calls = Vec::new();
    called(body, &mut calls);
    let first = calls.first()?;
    let text = source::text(first.span())?;
    let defined = defined(&text);
    let is_unique = |name: &Ident| defined.iter().filter(|&other| name == other).count() == 1;
    // Lexing the file for each function would take quadratic time.
    calls.iter().find(|name| is_unique(name))?;
    let (mut found, mut is_module) = (Vec::new(), true);
    for level in source::levels(&text, first)? {
        if is_module {
            collect(&level.before, &mut found);
        } else if count(level.before.iter().cloned().collect(), "macro_use") > 0 {
            return None;
        }
        is_module &= matches!(&level.before[..], [.., keyword, _] if is_word(keyword, "mod"));
    }
    // A method's body is moved out of its impl block, where `Self` is replaced before this.
    found.retain(|(name, rules)| is_unique(name) && count(rules.clone(), "Self") == 0);
    let span = first.span().resolved_at(Span::mixed_site());
    Some(found.into_iter().map(|(name, rules)| (name, respanned(rules, span))).collect())
}
