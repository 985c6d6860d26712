//! `Index` and `Deref`, whose rule is the same body with its final place taken from the shadow.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{Expr, Ident, Stmt, Type};

use super::impl_block::Header;
use super::instance::Instance;
use super::rule::{Function, analysed};
use crate::emit::{allow_lints, code, imports};
use crate::lower::Context;
use crate::names::{self, bare, bare_type};

pub fn rule(name: &Ident, header: &Header, function: &Function) -> syn::Result<TokenStream> {
    let mut rewrite = Rewrite { has_value: name.to_string().starts_with("Index"), error: None };
    let mut block = function.block.clone();
    rewrite.visit_block_mut(&mut block);
    rewrite.block(&mut block);
    if let Some(error) = rewrite.error {
        return Err(error);
    }
    let (ty, index, generics) = (&header.replace.ty, header.argument(), function.impl_generics());
    let (parameters, _, clause) = generics.split_for_impl();
    let target = match bare_type(&function.signature.output) {
        Type::Reference(reference) => &*reference.elem,
        other => other,
    };
    let (shadow, entry) = (code!(__ad::Shadow<#ty, __M>), code!(__ad::PointeeShadow<#target, __M>));
    let patterns: Vec<_> =
        function.signature.parameters.iter().map(|parameter| &parameter.pattern).collect();
    let (receiver, pattern) = (patterns.first(), patterns.get(1));
    let (implemented, items) = match &*name.to_string() {
        "Index" => (
            code!(IndexRule<__M, #index, #shadow>),
            code! {
                type Entry = #entry;
                #[inline]
                fn shadow<'__a>(&self, __shadow: &'__a #shadow, #pattern: #index) -> &'__a #entry {
                    let #receiver = self; #block
                }
            },
        ),
        "IndexMut" => (
            code!(IndexMutRule<__M, #index, #shadow>),
            code! {
                #[inline]
                fn shadow_mut<'__a>(
                    &self, __shadow: &'__a mut #shadow, #pattern: #index
                ) -> &'__a mut #entry {
                    let #receiver = self; #block
                }
            },
        ),
        "Deref" => (
            code!(DerefRule<__M, #shadow>),
            code! {
                type Value = #target;
                type Shadow = #entry;
                #[inline]
                fn shadow(__shadow: &#shadow) -> &#entry #block
            },
        ),
        _ => (
            code!(DerefMutRule<__M, #shadow>),
            code!(#[inline] fn shadow_mut(__shadow: &mut #shadow) -> &mut #entry #block),
        ),
    };
    let locate = rewrite.has_value.then(|| locate(header, function, name == "IndexMut"));
    let (allow, imports) = (allow_lints(), imports(&function.options.krate));
    Ok(code! {
        #allow const _: () = {
            #imports impl #parameters __ad::#implemented for #ty #clause { #items }
            #locate
        };
    })
}

/// Lets the compiled tier find an entry, if the method is a getter.
fn locate(header: &Header, function: &Function, is_unique: bool) -> Option<TokenStream> {
    struct Share;
    impl VisitMut for Share {
        fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
            reference.mutability = None;
        }
    }
    let mut getter = function.clone();
    Share.visit_type_mut(getter.signature.parameters[0].ty.as_mut()?);
    Share.visit_type_mut(&mut getter.signature.output);
    getter.signature.parameters[1].skip = true;
    let Some(Stmt::Expr(Expr::Reference(result), None)) = getter.block.stmts.last_mut() else {
        return None;
    };
    result.mutability = None;
    let body = analysed(&getter.signature, &getter.block, &Context::default()).ok()?;
    let plan = getter.plan(&body).ok().filter(|plan| plan.getter.is_some())?;
    let (mut items, instance) = (getter.halves(&body, &plan).items, Instance::new(&getter));
    items.extend(getter.type_check());
    let Instance { saved, arguments, mode, .. } = instance;
    let Type::Reference(target) = bare_type(&getter.signature.output) else { return None };
    let (ty, index, target, generics) =
        (&header.replace.ty, header.argument(), &target.elem, getter.impl_generics());
    let (parameters, _, clause) = generics.split_for_impl();
    Some(code! {
        #items
        impl #parameters __ad::Locate<__M, #index, #target, #is_unique> for #ty #clause {
            type Saved = #saved;

            #[inline(always)]
            fn run(&self, __stack: &mut __ad::Stack, __index: #index) -> #saved {
                __forward::<#(#arguments,)* #mode>(__stack, __ad::Flags::new(1, 0), self, __index).1
            }
        }
    })
}

struct Rewrite {
    /// Whether the rule can read `self`.
    has_value: bool,
    error: Option<syn::Error>,
}

impl VisitMut for Rewrite {
    fn visit_expr_return_mut(&mut self, jump: &mut syn::ExprReturn) {
        jump.expr.iter_mut().for_each(|value| self.result(value));
    }
    fn visit_expr_closure_mut(&mut self, _: &mut syn::ExprClosure) {}
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

impl Rewrite {
    fn block(&mut self, block: &mut syn::Block) {
        if let Some(Stmt::Expr(result, None)) = block.stmts.last_mut() {
            self.result(result);
        }
    }

    fn result(&mut self, expr: &mut Expr) {
        let shadow = match expr {
            Expr::Block(block) => return self.block(&mut block.block),
            Expr::Match(choice) => {
                return choice.arms.iter_mut().for_each(|arm| self.result(&mut arm.body));
            }
            Expr::If(branch) => {
                self.block(&mut branch.then_branch);
                return branch
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, otherwise)| self.result(otherwise));
            }
            Expr::Return(_) => return,
            Expr::Macro(call) if names::is_panic_macro(names::last(&call.mac.path)) => return,
            Expr::Reference(reference) => {
                let mutability = &reference.mutability;
                self.place(&reference.expr).map(|place| code!(&#mutability #place))
            }
            // A field that is itself a reference.
            _ => self.place(expr),
        };
        match shadow {
            Some(shadow) => *expr = Expr::Verbatim(shadow),
            None => {
                let message = "to be differentiated, this method must return a borrow of a field \
                               of `self` or of an entry of one, such as `&self.data[i]`";
                self.error.get_or_insert_with(|| syn::Error::new(expr.span(), message));
            }
        }
    }

    fn place(&self, expr: &Expr) -> Option<TokenStream> {
        Some(match bare(expr) {
            Expr::Path(path) if path.path.is_ident("__self") => code!((*__shadow)),
            Expr::Field(field) => {
                let (base, member) = (self.place(&field.base)?, &field.member);
                code!(#base.#member)
            }
            Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Deref(_)) => {
                let base = self.place(&unary.expr)?;
                code!((*#base))
            }
            Expr::Index(index) => {
                let (base, value, position) = (self.place(&index.expr)?, &index.expr, &index.index);
                if self.has_value {
                    code!(#base[__ad::at(&#value, &(#position))])
                } else {
                    code!(#base[#position])
                }
            }
            _ => return None,
        })
    }
}
