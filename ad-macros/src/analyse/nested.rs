//! A `fn` inside a body needs no attribute: it gets one if it is given active values, unless it is
//! a query.

use std::collections::HashSet;

use proc_macro2::Ident;
use quote::{ToTokens, format_ident};
use syn::{FnArg, ItemFn, ReturnType};

use crate::emit::code;
use crate::ir::*;
use crate::lower::count;
use crate::names;

/// The function that the statement declares, if it has none of the attributes.
fn plain_function(statement: &Statement) -> Option<ItemFn> {
    let StatementKind::Verbatim(tokens, None) = &statement.kind else { return None };
    let function: ItemFn = syn::parse2(tokens.clone()).ok()?;
    let mut attributes = function.attrs.iter().map(|attribute| names::last(attribute.path()));
    let is_plain = !attributes.any(|name| names::is_one_of("differentiable inactive", name));
    is_plain.then_some(function)
}

fn may_hold_floats(input: &FnArg) -> bool {
    !matches!(input, FnArg::Typed(typed) if names::is_float_free(&typed.ty))
}

fn is_query(function: &ItemFn) -> bool {
    let ReturnType::Type(_, output) = &function.sig.output else { return false };
    let writes = |input: &FnArg| {
        matches!(
            input,
            FnArg::Typed(typed) if count(typed.ty.to_token_stream(), "mut") > 0
        )
    };
    names::is_float_free(output) && !function.sig.inputs.iter().any(writes)
}

/// Whether `body` needs the function's derivative.
fn is_needed(function: &ItemFn, body: &Body) -> bool {
    let is_named = |path: &syn::ExprPath| {
        path.path.segments.len() == 1 && *names::last(&path.path) == function.sig.ident
    };
    let is_varied =
        |operand: &Operand| operand.sources().iter().any(|&id| body.variables[id].varied);
    let is_passed = |operand: &Operand| {
        operand.leaves().into_iter().any(
            |leaf| matches!(leaf, Operand::Function(_, path) if is_named(path) && is_varied(leaf)),
        )
    };
    let mut needed = is_passed(&body.block.result);
    body.block.walk(&mut |statement| {
        let results = statement.blocks().into_iter().map(|block| &block.result);
        needed |= statement.operands().into_iter().chain(results).any(is_passed);
        if let StatementKind::Let(_, Op::Call(call)) = &statement.kind
            && matches!(&call.callee, Callee::Path(path) if is_named(path))
        {
            let mut arguments = call.arguments.iter().zip(&function.sig.inputs);
            needed |= !is_query(function)
                && arguments.any(|(argument, input)| is_varied(argument) && may_hold_floats(input));
        }
    });
    needed
}

pub fn annotate(body: &mut Body) {
    let mut plain = Vec::new();
    body.block.walk(&mut |statement| plain.extend(plain_function(statement)));
    let mut needed: Vec<_> = plain.extract_if(.., |function| is_needed(function, body)).collect();
    let mut annotated = HashSet::<Ident>::new();
    while let Some(function) = needed.pop() {
        if let Some(inner) = (!plain.is_empty()).then(|| crate::items::body_of(&function)).flatten()
        {
            needed.extend(plain.extract_if(.., |sibling| is_needed(sibling, &inner)));
        }
        annotated.insert(function.sig.ident);
    }
    if annotated.is_empty() {
        return;
    }
    body.block.walk_blocks_mut(&mut |block| {
        for statement in &mut block.statements {
            if let Some(function) = plain_function(statement)
                && annotated.contains(&function.sig.ident)
            {
                let krate = format_ident!("__crate_of_{}", function.sig.ident);
                let item = code! {
                    use __ad::facade as #krate;
                    #[#krate::differentiable(crate = #krate)]
                    #function
                };
                statement.kind = StatementKind::Verbatim(item, None);
            }
        }
    });
}
