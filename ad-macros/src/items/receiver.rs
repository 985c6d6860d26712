//! Turns a method into a free function: `self` becomes a plain name, and `Self` the type itself.

use std::collections::HashMap;

use proc_macro2::{Group, Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Path, PathArguments, QSelf, Type, parse_quote};

use crate::names::{self, bare_type};

/// The name that `self` gets. It keeps the span, and so the hygiene, of the `self` that it
/// replaces.
pub fn renamed(receiver: proc_macro2::Span) -> Ident {
    Ident::new("__self", receiver)
}

fn map_tokens(
    tokens: TokenStream,
    replace: &impl Fn(&TokenTree, Option<&TokenTree>) -> Option<TokenStream>,
) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mapped = tokens.iter().enumerate().map(|(i, token)| match token {
        TokenTree::Group(group) => {
            let mut mapped = Group::new(group.delimiter(), map_tokens(group.stream(), replace));
            mapped.set_span(group.span());
            mapped.into_token_stream()
        }
        token => replace(token, tokens.get(i + 1)).unwrap_or_else(|| token.to_token_stream()),
    });
    mapped.collect()
}

fn is_path_separator(token: Option<&TokenTree>) -> bool {
    let Some(TokenTree::Punct(punct)) = token else { return false };
    punct.as_char() == ':' && punct.spacing() == proc_macro2::Spacing::Joint
}

pub struct RenameReceiver;

impl VisitMut for RenameReceiver {
    fn visit_expr_path_mut(&mut self, path: &mut syn::ExprPath) {
        if path.path.is_ident("self") {
            let name = &mut path.path.segments[0].ident;
            *name = renamed(name.span());
        }
    }
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        call.tokens = map_tokens(call.tokens.clone(), &|token, next| match token {
            TokenTree::Ident(name) if name == "self" && !is_path_separator(next) => {
                Some(renamed(name.span()).into_token_stream())
            }
            TokenTree::Literal(literal) => {
                let text = syn::parse2::<syn::LitStr>(literal.to_token_stream()).ok()?.value();
                let captured = text.replace("{self}", "{__self}").replace("{self:", "{__self:");
                let mut replaced = Literal::string(&captured);
                replaced.set_span(literal.span());
                (captured != text).then(|| replaced.into_token_stream())
            }
            _ => None,
        });
    }
    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        if let syn::Item::Macro(item) = item {
            self.visit_macro_mut(&mut item.mac);
        }
    }
}

/// Writes `Param::f` as `<Param>::f`, so that `Param` is not taken for something that `use` names.
pub struct QualifyParameters(pub Vec<Ident>);

impl VisitMut for QualifyParameters {
    fn visit_expr_path_mut(&mut self, node: &mut syn::ExprPath) {
        let segments: Vec<_> = node.path.segments.iter().collect();
        if let ([owner, function], None) = (&segments[..], &node.qself)
            && self.0.contains(&owner.ident)
            && !names::is_capitalised(&function.ident)
        {
            *node = syn::parse_quote_spanned!(owner.ident.span()=> <#owner>::#function);
        }
    }
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if names::is_one_of("stringify matches", names::last(&call.path)) {
            return;
        }
        call.tokens = map_tokens(call.tokens.clone(), &|token, next| match token {
            TokenTree::Ident(name) if self.0.contains(name) && is_path_separator(next) => {
                Some(quote::quote_spanned!(name.span()=> <#name>))
            }
            _ => None,
        });
    }
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

pub struct ReplaceSelf {
    pub ty: Type,
    /// What `Self::Name` stands for.
    pub associated: HashMap<Ident, Type>,
}

impl ReplaceSelf {
    pub fn new(ty: Type) -> Self {
        Self { ty, associated: HashMap::new() }
    }

    /// The type as a path that is valid in expressions and patterns too.
    fn as_path(&self) -> Option<Path> {
        let Type::Path(syn::TypePath { qself: None, path, .. }) = bare_type(&self.ty) else {
            return None;
        };
        let mut path = path.clone();
        for segment in &mut path.segments {
            if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                arguments.colon2_token = Some(Default::default());
            }
        }
        Some(path)
    }

    fn replace(&self, qself: &mut Option<QSelf>, path: &mut Path) {
        if qself.is_some() || path.segments[0].ident != "Self" {
            return;
        }
        let (ty, rest) = (&self.ty, path.segments.iter().skip(1));
        let replaced: syn::ExprPath = match self.as_path() {
            Some(mut own) => {
                // An error about it then points to the `Self`.
                for name in own.segments.iter_mut().map(|segment| &mut segment.ident) {
                    name.set_span(name.span().located_at(path.segments[0].ident.span()));
                }
                parse_quote!(#own #(:: #rest)*)
            }
            None => parse_quote!(<#ty> #(:: #rest)*),
        };
        (*qself, *path) = (replaced.qself, replaced.path);
    }
}

impl VisitMut for ReplaceSelf {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        let Type::Path(syn::TypePath { qself: qself @ None, path, .. }) = ty else {
            return;
        };
        let associated = path.segments.get(1).and_then(|name| self.associated.get(&name.ident));
        match associated {
            _ if path.is_ident("Self") => *ty = self.ty.clone(),
            Some(associated) if path.segments[0].ident == "Self" && path.segments.len() == 2 => {
                *ty = associated.clone()
            }
            _ => self.replace(qself, path),
        }
    }
    fn visit_expr_path_mut(&mut self, node: &mut syn::ExprPath) {
        visit_mut::visit_expr_path_mut(self, node);
        self.replace(&mut node.qself, &mut node.path);
    }
    fn visit_expr_struct_mut(&mut self, node: &mut syn::ExprStruct) {
        visit_mut::visit_expr_struct_mut(self, node);
        self.replace(&mut node.qself, &mut node.path);
    }
    fn visit_pat_struct_mut(&mut self, node: &mut syn::PatStruct) {
        visit_mut::visit_pat_struct_mut(self, node);
        self.replace(&mut node.qself, &mut node.path);
    }
    fn visit_pat_tuple_struct_mut(&mut self, node: &mut syn::PatTupleStruct) {
        visit_mut::visit_pat_tuple_struct_mut(self, node);
        self.replace(&mut node.qself, &mut node.path);
    }
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let (ty, path) = (&self.ty, self.as_path());
        call.tokens = map_tokens(call.tokens.clone(), &|token, next| match (token, &path) {
            (TokenTree::Ident(name), Some(path)) if name == "Self" => Some(path.to_token_stream()),
            (TokenTree::Ident(name), None) if name == "Self" && is_path_separator(next) => {
                Some(quote!(<#ty>))
            }
            (TokenTree::Ident(name), None) if name == "Self" => Some(quote!(#ty)),
            _ => None,
        });
    }
    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        if let syn::Item::Macro(item) = item {
            self.visit_macro_mut(&mut item.mac);
        }
    }
}
