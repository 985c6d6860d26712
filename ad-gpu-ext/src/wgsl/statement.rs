//! Statements.

use std::fmt::Write;

use ad::kernel::{Expression, Statement};

use super::{Printer, Ty};
use crate::error::Result;

impl Printer<'_> {
    /// The text, and whether it ends in a jump.
    pub(super) fn block(&mut self, statements: &'static [Statement]) -> Result<(String, bool)> {
        let mut text = String::new();
        for statement in statements {
            let jump = match statement {
                Statement::Assign(place, value) => {
                    let (place, ty) = self.expression(place)?;
                    _ = writeln!(text, "{place} = {};", self.expect(value, &ty)?);
                    continue;
                }
                Statement::If(condition, then, otherwise) => {
                    let condition = self.expect(condition, &Ty::Bool)?;
                    let (then, otherwise) = (self.block(then)?.0, self.block(otherwise)?.0);
                    _ = writeln!(text, "if {condition} {{\n{then}}} else {{\n{otherwise}}}");
                    continue;
                }
                Statement::For { item, range, inclusive, reversed, body } => {
                    text += &self.repeat((*item, range), [*inclusive, *reversed], body)?;
                    continue;
                }
                Statement::Break => "break".to_owned(),
                Statement::Continue => "continue".to_owned(),
                Statement::Return(value) => {
                    format!("return {}", self.expect(value, &Ty::of(self.function.result)?)?)
                }
                other => return self.unsupported(other),
            };
            return Ok((format!("{text}{jump};\n"), true));
        }
        Ok((text, false))
    }

    /// The turns are counted in a `u32`, so that no range overflows.
    fn repeat(
        &mut self,
        (item, [start, end, step]): (usize, &'static [Expression; 3]),
        [inclusive, reversed]: [bool; 2],
        body: &'static [Statement],
    ) -> Result<String> {
        let ty = self.variables[item].clone();
        let (start, end) = (self.expect(start, &ty)?, self.expect(end, &ty)?);
        let (step, body, ty) =
            (self.expect(step, &Ty::Usize)?, self.block(body)?.0, self.type_name(&ty));
        let (below, short) = if inclusive { ("<=", 0) } else { ("<", 1) };
        let from = if reversed { "high -" } else { "low +" };
        self.source.has_long_loop = true;
        Ok(format!(
            "{{
var start = {start};
var end = {end};
let stride = nonzero_step({step});
if start {below} end {{
let low = bitcast<u32>(start);
let high = bitcast<u32>(end) - {short}u;
let last = (high - low) / stride;
var turn = 0u;
loop {{
v{item} = bitcast<{ty}>({from} turn * stride);
{body}continuing {{
let is_last = turn == last;
turn += 1u;
break if is_last;
}}
}}
}}
}}
"
        ))
    }
}
