//! Patterns.

use quote::format_ident;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Ident, Member, Pat, parse_quote};

use super::Lowering;
use crate::ir::*;
use crate::names;

/// The name of a tuple whose pattern has members that count from its end.
pub const TUPLE: &str = "__tuple";

const FROM_END: &str = "__from_end_";

/// The number of fields after this one, if it follows a `..`.
pub fn position_from_end(member: &Member) -> Option<usize> {
    let Member::Named(name) = member else { return None };
    name.to_string().strip_prefix(FROM_END)?.parse().ok()
}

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
        let is_variant = |case: &Pat| {
            matches!(
                case,
                Pat::Ident(name) if names::is_capitalised(&name.ident) && name.subpat.is_none()
            )
        };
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

/// The bindings that cannot be constants, in a pattern with no alternatives.
pub(super) fn bound_names(pattern: &Pat) -> Vec<syn::PatIdent> {
    let names = all_names(pattern).into_iter();
    names.filter(|name| !names::is_capitalised(&name.ident)).collect()
}

fn all_names(pattern: &Pat) -> Vec<syn::PatIdent> {
    struct Search(Vec<syn::PatIdent>);
    impl Visit<'_> for Search {
        fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
            if is_binding(pattern) {
                self.0.push(pattern.clone());
            }
            syn::visit::visit_pat_ident(self, pattern);
        }
    }
    let mut search = Search(Vec::new());
    search.visit_pat(pattern);
    search.0
}

/// A pattern that matches the same values, and binds only some of the names.
pub(super) fn keeping(pattern: &Pat, keep: &dyn Fn(&Ident) -> bool) -> Pat {
    struct Unbind<'a>(&'a dyn Fn(&Ident) -> bool);
    impl VisitMut for Unbind<'_> {
        fn visit_pat_mut(&mut self, pattern: &mut Pat) {
            syn::visit_mut::visit_pat_mut(self, pattern);
            if let Pat::Ident(binding) = pattern
                && !(names::is_capitalised(&binding.ident) || self.0(&binding.ident))
            {
                *pattern = binding.subpat.take().map_or(parse_quote!(_), |(_, inner)| *inner);
            }
        }
        fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
            field.colon_token.get_or_insert_default();
            self.visit_pat_mut(&mut field.pat);
        }
    }
    let mut pattern = pattern.clone();
    Unbind(keep).visit_pat_mut(&mut pattern);
    pattern
}

fn binds_after_rest(fields: &Punctuated<Pat, syn::Token![,]>) -> bool {
    fields.iter().skip_while(|field| !is_rest(field)).any(binds)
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
        if let cases @ [first, _, ..] = &alternatives(pattern)[..] {
            // A name that every case has is a binding, even with a capital.
            let mut bindings = all_names(first);
            let has =
                |case: &Pat, name: &Ident| all_names(case).iter().any(|own| own.ident == *name);
            bindings.retain(|name| cases.iter().all(|case| has(case, &name.ident)));
            return self.bind_alternatives(pattern, &bindings, place, otherwise);
        }
        let lowered = self.pattern(pattern);
        self.push(pattern.span(), StatementKind::Bind(lowered, place, otherwise));
    }

    /// `let (a, b) = match place { pattern => (a, b), _ => otherwise };`
    fn bind_alternatives(
        &mut self,
        pattern: &Pat,
        bindings: &[syn::PatIdent],
        place: Place,
        otherwise: Option<Block>,
    ) {
        let names: Vec<_> = bindings.iter().map(|binding| &binding.ident).collect();
        let mut arms = Vec::new();
        self.arms(pattern, &mut arms, &mut |this| this.operand(&parse_quote!((#(#names,)*))));
        if let Some(body) = otherwise {
            arms.push(Arm { pattern: self.pattern(&parse_quote!(_)), guard: None, body });
        }
        let values = self.emit(pattern.span(), Op::Match(place, arms));
        let muts = bindings.iter().map(|name| name.mutability.filter(|_| name.by_ref.is_none()));
        self.bind(&parse_quote!((#(#muts #names,)*)), values.into(), None);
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
            Pat::Tuple(tuple) => Shape::Fields(
                binds_after_rest(&tuple.elems).then(|| format_ident!("{TUPLE}")),
                self.positions(&tuple.elems, by_reference),
            ),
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
                    "an or-pattern that binds names needs a value; give the `let` one",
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
        let rest = fields.iter().position(is_rest).filter(|_| binds_after_rest(fields));
        let member = |i: usize| match rest {
            Some(rest) if i > rest => format_ident!("{FROM_END}{}", fields.len() - 1 - i).into(),
            _ => Member::from(i),
        };
        let field = |(i, field)| (member(i), self.shape(field, by_reference));
        fields.iter().enumerate().map(field).collect()
    }
}
