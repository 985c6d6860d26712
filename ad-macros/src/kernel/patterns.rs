//! Patterns, as tests and assignments.

use proc_macro2::TokenStream;
use syn::{Member, Pat, RangeLimits};

use super::body::{Statements, Writer, binary, variable};
use super::refusal;
use crate::emit::code;
use crate::ir::{Arm, Pattern, Shape, VarId};
use crate::names;

fn field(tuple: &TokenStream, position: usize) -> TokenStream {
    code!(__E::Field(&#tuple, #position))
}

fn entry(array: &TokenStream, position: usize) -> TokenStream {
    let position = position as i64;
    code!(__E::Index(&[#array, __E::Integer(#position, None)]))
}

/// The shape is that of a pattern for which `tests` has succeeded.
fn assign(shape: &Shape, value: &TokenStream, out: &mut Statements) {
    match shape {
        Shape::Ignored => {}
        Shape::Binding(id, inner) => {
            let target = variable(*id);
            out.push(code!(__S::Assign(#target, #value)));
            assign(inner, value, out);
        }
        Shape::Fields(_, fields) => {
            for (member, shape) in fields {
                let Member::Unnamed(position) = member else { unreachable!("it is a tuple") };
                assign(shape, &field(value, position.index as usize), out);
            }
        }
        Shape::Slice(entries, ..) => {
            entries.iter().enumerate().for_each(|(i, shape)| assign(shape, &entry(value, i), out));
        }
    }
}

impl Writer<'_> {
    /// Lists what must hold if `value` is to match.
    fn tests(
        &mut self,
        pattern: &Pat,
        value: &TokenStream,
        out: &mut Statements,
    ) -> syn::Result<()> {
        let describer = self.describer;
        match pattern {
            Pat::Wild(_) => {}
            // A capitalised name may be a constant's.
            Pat::Ident(name) if name.by_ref.is_none() && !names::is_capitalised(&name.ident) => {
                self.bindings.push(name.ident.clone());
                name.subpat.iter().try_for_each(|(_, inner)| self.tests(inner, value, out))?;
            }
            Pat::Paren(inner) => self.tests(&inner.pat, value, out)?,
            Pat::Type(inner) => self.tests(&inner.pat, value, out)?,
            Pat::Lit(own) => out.push(binary("==", value, &describer.literal(&own.lit, false)?)),
            Pat::Range(range) => {
                let below = if matches!(range.limits, RangeLimits::Closed(_)) { "<=" } else { "<" };
                for (operator, bound) in [(">=", &range.start), (below, &range.end)] {
                    if let Some(bound) = bound {
                        out.push(binary(operator, value, &describer.constant(bound)?));
                    }
                }
            }
            // Lowering has made an arm of each alternative that binds a name.
            Pat::Or(either) => {
                let mut any = code!(__E::Bool(false));
                for case in &either.cases {
                    let mut all = Vec::new();
                    self.tests(case, value, &mut all)?;
                    let all = all.iter().fold(code!(__E::Bool(true)), |a, b| binary("&", &a, b));
                    any = binary("|", &any, &all);
                }
                out.push(any);
            }
            Pat::Tuple(tuple) => {
                let mut parts = tuple.elems.iter().enumerate();
                parts.try_for_each(|(i, part)| self.tests(part, &field(value, i), out))?;
            }
            Pat::Slice(array) => {
                let mut parts = array.elems.iter().enumerate();
                parts.try_for_each(|(i, part)| self.tests(part, &entry(value, i), out))?;
            }
            _ => {
                let message = "a kernel's patterns are lower-case names, `_`, literals, ranges, \
                               and tuples and arrays with every part written";
                return refusal(pattern, message);
            }
        }
        Ok(())
    }

    pub(super) fn bind(
        &mut self,
        pattern: &Pattern,
        value: &TokenStream,
        out: &mut Statements,
    ) -> syn::Result<()> {
        self.tests(&pattern.source, value, &mut Vec::new())?;
        assign(&pattern.shape, value, out);
        Ok(())
    }

    /// A `match`, as a chain of branches.
    pub(super) fn arms(
        &mut self,
        value: &TokenStream,
        arms: &[Arm],
        target: VarId,
    ) -> syn::Result<Statements> {
        let Some((arm, rest)) = arms.split_first() else { return Ok(Vec::new()) };
        if let Some((guard, _)) = &arm.guard {
            return refusal(guard, "in a kernel, write this guard as an `if` inside the arm");
        }
        let (mut tests, mut body) = (Vec::new(), Vec::new());
        self.tests(&arm.pattern.source, value, &mut tests)?;
        assign(&arm.pattern.shape, value, &mut body);
        body.extend(self.branch(&arm.body, target)?);
        let Some(test) = tests.into_iter().reduce(|a, b| binary("&", &a, &b)) else {
            return Ok(body);
        };
        let rest = self.arms(value, rest, target)?;
        Ok(vec![code!(__S::If(#test, &[#(#body),*], &[#(#rest),*]))])
    }
}
