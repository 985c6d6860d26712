//! Patterns.

use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Ident, Member, Pat};

use super::Lowering;
use crate::ir::*;
use crate::names;

/// A capitalised name may be a constant or a variant. Taking it for a binding does no harm, since
/// only a binding that is used gets a shadow.
fn is_binding(pattern: &syn::PatIdent) -> bool {
    pattern.ident != "None"
}

/// The name and its `mut`, if that is all that a pattern which cannot fail is.
pub(super) fn simple_binding(pattern: &Pat) -> Option<(&Ident, bool)> {
    match pattern {
        Pat::Ident(binding) if binding.by_ref.is_none() && binding.subpat.is_none() => {
            Some((&binding.ident, binding.mutability.is_some()))
        }
        _ => None,
    }
}

fn binds(pattern: &Pat) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
            self.0 |= is_binding(pattern);
            syn::visit::visit_pat_ident(self, pattern);
        }
    }
    if let Pat::Or(or) = pattern {
        let is_variant =
            |case: &Pat| matches!(case, Pat::Ident(name) if names::is_capitalised(&name.ident));
        return or.cases.iter().any(|case| !is_variant(case) && binds(case));
    }
    let mut search = Search(false);
    search.visit_pat(pattern);
    search.0
}

/// The pattern, once for each choice of the or-patterns that bind names.
pub(super) fn alternatives(pattern: &Pat) -> Vec<Pat> {
    /// Replaces the first such or-pattern by one of its cases, and counts them.
    struct Choose(usize, Option<usize>);
    impl VisitMut for Choose {
        fn visit_pat_mut(&mut self, pattern: &mut Pat) {
            match &*pattern {
                _ if self.1.is_some() => {}
                Pat::Or(or) if binds(pattern) => {
                    self.1 = Some(or.cases.len());
                    *pattern = or.cases[self.0].clone();
                }
                _ => syn::visit_mut::visit_pat_mut(self, pattern),
            }
        }
    }
    let choose = |case| {
        let (mut chosen, mut chooser) = (pattern.clone(), Choose(case, None));
        chooser.visit_pat_mut(&mut chosen);
        (chosen, chooser.1)
    };
    match choose(0).1 {
        Some(cases) => (0..cases).flat_map(|case| alternatives(&choose(case).0)).collect(),
        None => vec![pattern.clone()],
    }
}

fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(binding) => binding.subpat.as_ref().is_some_and(|(_, inner)| is_rest(inner)),
        pattern => matches!(pattern, Pat::Rest(_)),
    }
}

impl Lowering<'_> {
    /// Lowers a pattern, and brings its bindings into scope.
    pub(super) fn pattern(&mut self, pattern: &Pat) -> Pattern {
        let mut by_reference = None;
        let shape = self.shape(pattern, &mut by_reference);
        shape.bindings().into_iter().for_each(|id| self.enter(id));
        Pattern { source: pattern.clone(), shape, by_reference }
    }

    pub(super) fn bind(&mut self, pattern: &Pat, place: Place, otherwise: Option<Block>) {
        let lowered = self.pattern(pattern);
        self.push(pattern.span(), StatementKind::Bind(lowered, place, otherwise));
    }

    fn shape(&mut self, pattern: &Pat, by_reference: &mut Option<bool>) -> Shape {
        match pattern {
            Pat::Ident(binding) if is_binding(binding) => {
                let mutable = binding.mutability.is_some();
                let id = self.named(&binding.ident, mutable && binding.by_ref.is_none());
                if binding.by_ref.is_some() {
                    *by_reference = (*by_reference).max(Some(mutable));
                    self.variables[id].form.reference = Some(mutable);
                }
                let inner =
                    binding.subpat.as_ref().map(|(_, inner)| self.shape(inner, by_reference));
                Shape::Binding(id, Box::new(inner.unwrap_or(Shape::Ignored)))
            }
            Pat::Paren(inner) => self.shape(&inner.pat, by_reference),
            Pat::Reference(inner) => self.shape(&inner.pat, by_reference),
            Pat::Type(inner) => self.shape(&inner.pat, by_reference),
            Pat::Tuple(tuple) => Shape::Fields(None, self.positions(&tuple.elems, by_reference)),
            Pat::TupleStruct(tuple) => Shape::Fields(
                Some(names::last(&tuple.path).clone()),
                self.positions(&tuple.elems, by_reference),
            ),
            Pat::Struct(record) => {
                let field = |field: &syn::FieldPat| {
                    (field.member.clone(), self.shape(&field.pat, by_reference))
                };
                let fields = record.fields.iter().map(field).collect();
                Shape::Fields(Some(names::last(&record.path).clone()), fields)
            }
            Pat::Slice(slice) => {
                let rest = slice.elems.iter().position(is_rest);
                let mut before: Vec<_> =
                    slice.elems.iter().map(|entry| self.shape(entry, by_reference)).collect();
                let after = rest.map(|rest| before.split_off(rest + 1)).unwrap_or_default();
                let rest = rest.and_then(|_| before.pop()).map(Box::new);
                Shape::Slice(before, rest, after)
            }
            Pat::Or(_) if binds(pattern) => {
                self.refuse(
                    pattern.span(),
                    "an or-pattern that binds names is differentiated only in \
                     a `match` or a lone `if let`; use one of those",
                );
                Shape::Ignored
            }
            Pat::Macro(_) | Pat::Verbatim(_) => {
                self.refuse(
                    pattern.span(),
                    "this pattern cannot be differentiated; write out what it expands to",
                );
                Shape::Ignored
            }
            _ => Shape::Ignored,
        }
    }

    fn positions(
        &mut self,
        fields: &Punctuated<Pat, syn::Token![,]>,
        by_reference: &mut Option<bool>,
    ) -> Vec<(Member, Shape)> {
        if let Some(late) =
            fields.iter().skip_while(|field| !is_rest(field)).find(|field| binds(field))
        {
            self.refuse(
                late.span(),
                "a binding after `..` in a tuple cannot be differentiated; \
                 write `_` for each field before it",
            );
        }
        let field = |(i, field): (usize, _)| (Member::from(i), self.shape(field, by_reference));
        fields.iter().enumerate().map(field).collect()
    }
}
