//! Puts constant expressions back as the user wrote them.

use std::collections::HashSet;

use crate::ir::*;

pub fn constants(body: &mut Body, called: &HashSet<VarId>) {
    let variables = &body.variables;
    body.block.walk_blocks_mut(&mut |block| {
        // From the end, so that the outermost expression is met first.
        let mut end = block.statements.len();
        while end > 0 {
            end -= 1;
            let last = &block.statements[end];
            let (Some(source), StatementKind::Let(result, _)) = (&last.source, &last.kind) else {
                continue;
            };
            let (start, result) = (end + 1 - source.statements, *result);
            let region = &block.statements[start..=end];
            let names: Vec<_> = region.iter().flat_map(Statement::mentions).collect();
            if called.contains(&result)
                || names.iter().any(|&name| variables[name].varied)
                || region.iter().any(|statement| !statement.exits().is_empty())
            {
                continue;
            }
            let plain = Statement {
                kind: StatementKind::Let(result, Op::Plain(source.tokens.clone(), names)),
                span: last.span,
                active: false,
                source: None,
            };
            block.statements.splice(start..=end, [plain]);
            end = start;
        }
    });
}
