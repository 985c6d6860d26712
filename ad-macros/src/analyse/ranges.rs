//! A range is taken to hold integers, unless it has a varied end and is used as floats could be.

use std::collections::HashSet;

use syn::parse_quote_spanned;

use crate::ir::*;
use crate::names;

/// Methods of std's that take a range of positions, or iterate over their argument.
const TAKERS: &str = "zip chain extend extend_from_within drain splice copy_within get get_mut
    range range_mut";

/// Rewrites each such range as a constructor, which carries derivatives. Gives whether any was.
pub fn construct(body: &mut Body) -> bool {
    let (integers, kept) = evidence(body);
    let (variables, mut found) = (&body.variables, false);
    body.block.walk_blocks_mut(&mut |block| {
        for Statement { kind, span, .. } in &mut block.statements {
            if let StatementKind::Let(target, op) = kind
                && let Op::Observe(Observation { kind, places }) = op
                && let Observed::Range { limits, checked: true, .. } = kind
                && let [start, end] = &places[..]
                && kept.contains(target)
                && places.iter().any(|end| variables[end.root].varied)
                && !places.iter().any(|end| integers.contains(&end.root))
            {
                *op = constructor([start.root, end.root], limits, *span);
                found = true;
            }
        }
    });
    found
}

fn constructor(ends: [VarId; 2], limits: &syn::RangeLimits, span: proc_macro2::Span) -> Op {
    let ends = ends.map(Operand::from);
    match limits {
        syn::RangeLimits::HalfOpen(_) => Op::Construct(Construct {
            path: parse_quote_spanned!(span=> ::core::ops::Range),
            fields: [syn::parse_quote!(start), syn::parse_quote!(end)]
                .into_iter()
                .zip(ends)
                .collect(),
            positional: false,
            base: None,
        }),
        syn::RangeLimits::Closed(_) => Op::Call(Call {
            as_written: None,
            callee: Callee::Path(parse_quote_spanned!(span=> ::core::ops::RangeInclusive::new)),
            arguments: ends.into(),
            discarded: false,
            assumes_std: false,
        }),
    }
}

/// The variables that are seen to be integers, and those that are used as a range of floats can be.
fn evidence(body: &Body) -> (HashSet<VarId>, HashSet<VarId>) {
    let is_integer = |variable: &Variable| {
        matches!(variable.literal, Some(Literal::Integer))
            || variable.ty.as_ref().is_some_and(names::is_float_free)
    };
    let ids = (0..body.variables.0.len()).map(VarId);
    let mut integers: HashSet<_> = ids.filter(|&id| is_integer(&body.variables[id])).collect();
    let (mut kept, mut moves) = (HashSet::new(), Vec::new());
    body.block.walk(&mut |statement| {
        let operands = statement.operands().into_iter().flat_map(Operand::sources);
        let closures = statement.closures().into_iter();
        kept.extend(closures.flat_map(|closure| closure.body.result.sources()));
        let parts = statement.places().into_iter().filter(|place| !place.steps.is_empty());
        kept.extend(parts.map(|place| place.root));
        let StatementKind::Let(target, op) = &statement.kind else {
            kept.extend(operands.chain(statement.places().into_iter().map(|place| place.root)));
            return;
        };
        match op {
            Op::Observe(Observation { kind: Observed::Len | Observed::IntegerCast(_), .. }) => {
                integers.insert(*target);
            }
            Op::For(item, Iterable::Counted(_), _) => drop(integers.insert(*item)),
            Op::For(..) => {}
            Op::Call(Call { callee: Callee::Method(receiver, name, _), .. }) => {
                if !names::is_one_of(TAKERS, name) {
                    kept.extend(operands);
                }
                if names::is_one_of("contains is_empty start end into_inner", name) {
                    kept.insert(receiver.place.root);
                } else if name == "clone" {
                    moves.push((receiver.place.root, *target));
                }
            }
            Op::Use(_) => moves.extend(operands.map(|source| (source, *target))),
            Op::Match(place, _) => drop(kept.insert(place.root)),
            _ => kept.extend(operands),
        }
        let results = statement.blocks().into_iter().flat_map(|block| block.result.sources());
        moves.extend(results.map(|source| (source, *target)));
    });
    kept.extend(body.block.result.sources());
    let closures = body.block.result.closures().into_iter();
    kept.extend(closures.flat_map(|closure| closure.body.result.sources()));
    while let Some((source, _)) =
        moves.iter().find(|(source, target)| kept.contains(target) && !kept.contains(source))
    {
        kept.insert(*source);
    }
    (integers, kept)
}
