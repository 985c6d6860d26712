//! A derivative repeats its function's body, and so has its own copy of each `static` there. That
//! is harmless only if the static never changes.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Ident, ItemStatic, StaticMutability, Type};

use super::idents;
use crate::names;

const CHANGING: &str = "a `static` that can change cannot be declared inside a differentiated \
                        function, whose derivative would get a second one; move it out of the body";

fn is_named(ty: &Type, names: &str) -> bool {
    matches!(names::bare_type(ty), Type::Path(ty) if names::is_one_of(names, names::last(&ty.path)))
}

fn names_a_cell(tokens: TokenStream) -> bool {
    let mut found = false;
    idents(tokens, &mut |name| {
        found |= name.to_string().starts_with("Atomic")
            || names::is_one_of("Mutex RwLock Cell RefCell UnsafeCell Once", &name);
    });
    found
}

#[derive(Default)]
struct Search {
    refused: Option<Span>,
    /// The statics that are set once.
    once: Vec<Ident>,
    /// The names that patterns have bound so far.
    variables: Vec<Ident>,
}

impl Visit<'_> for Search {
    fn visit_item_static(&mut self, item: &ItemStatic) {
        if !matches!(item.mutability, StaticMutability::None)
            || names_a_cell(item.ty.to_token_stream())
        {
            self.refused.get_or_insert(item.ident.span());
        } else if is_named(&item.ty, "OnceLock OnceCell") {
            self.once.push(item.ident.clone());
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if names::last(&call.path) == "thread_local" && names_a_cell(call.tokens.clone()) {
            self.refused.get_or_insert(call.path.span());
        }
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.variables.push(pattern.ident.clone());
        visit::visit_pat_ident(self, pattern);
    }

    // Two copies that are set once agree, unless what they are set to depends on the call.
    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        if let Expr::Path(receiver) = names::bare(&call.receiver)
            && self.once.iter().any(|name| receiver.path.is_ident(name))
        {
            let mut inner = Self::default();
            call.args.iter().for_each(|argument| inner.visit_expr(argument));
            idents(call.args.to_token_stream(), &mut |name| {
                if self.variables.contains(&name) && !inner.variables.contains(&name) {
                    self.refused.get_or_insert(receiver.span());
                }
            });
        }
        visit::visit_expr_method_call(self, call);
    }
}

/// Refuses a static that the syntax shows can change.
pub(super) fn refuse_changing(
    parameters: &[super::Parameter],
    body: &syn::Block,
) -> syn::Result<()> {
    let mut search = Search::default();
    parameters.iter().for_each(|parameter| search.visit_pat(&parameter.pattern));
    search.visit_block(body);
    search.refused.map_or(Ok(()), |span| Err(syn::Error::new(span, CHANGING)))
}

/// Has rustc refuse a cell that a type's name hides: a constant cannot borrow one.
pub(super) fn frozen(item: &ItemStatic) -> Option<TokenStream> {
    let ItemStatic { attrs, ty, expr, .. } = item;
    let is_known = names::form_of_type(ty).numeric
        || names::is_float_free(ty)
        || is_named(ty, "OnceLock OnceCell LazyLock Lazy");
    let conditions = attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    (!is_known).then(|| quote_spanned!(expr.span()=> #(#conditions)* const _: &#ty = &(#expr);))
}
