//! Products with the Hessian, from a tape that has its curvature.
//!
//! The Hessian is the sum, over the bends, of each one's adjoint times its own second derivatives,
//! carried back to the inputs. So a product is a forward sweep, those terms, and a reverse sweep.

use super::{LinearTape, Slot, Sweep};
use crate::evaluation::abort;
use crate::general::product_or_zero;
use crate::memory;

/// What the tangent of `from` adds to the adjoint of `to`.
struct Term {
    to: u32,
    from: Slot,
}

/// The terms of one recording, and the buffers of the products.
#[derive(Default)]
pub(crate) struct Curvature {
    terms: Vec<Term>,
    forward: Sweep,
    reverse: Sweep,
}

impl Curvature {
    /// Finds the terms of `output`, and gives its gradient.
    pub(crate) fn prepare(&mut self, tape: &LinearTape, output: Slot) -> &[f64] {
        if !tape.steps.is_empty() {
            let mut live = Vec::new();
            tape.mark_live(0, [output].into_iter(), &mut live);
            let mut steps = tape.steps.iter();
            if let Some(step) = steps.find(|step| live[step.outputs.clone()].contains(&true)) {
                step.refuse_second_order();
            }
        }
        let count = tape.operands.iter().map(|operand| operand.sources.count_ones() as usize).sum();
        self.terms.clear();
        memory::reserve(&mut self.terms, count, "the tape").unwrap_or_else(|error| abort(error));
        let adjoints = self.reverse.reverse::<1>(tape, 0.0, |all| output.seed(all, 0, 1.0));
        for bend in &tape.bends {
            let [adjoint] = adjoints[bend.node as usize];
            if adjoint == 0.0 {
                continue;
            }
            let operands = tape.operands_of(bend);
            for (to, row) in operands.iter().zip(bend.second(operands)) {
                let pairs = operands.iter().zip(row).enumerate();
                for (_, (from, entry)) in pairs.filter(|pair| to.sources >> pair.0 & 1 == 1) {
                    let factor = [to.factor, entry, from.factor].into_iter();
                    let factor = factor.fold(adjoint, product_or_zero);
                    self.terms.push(Term { to: to.node, from: Slot { node: from.node, factor } });
                }
            }
        }
        tape.of_inputs(adjoints).as_flattened()
    }

    /// The Hessian times the `N` directions that `seed` sets.
    pub(crate) fn products<const N: usize>(
        &mut self,
        tape: &LinearTape,
        seed: impl FnOnce(&mut [[f64; N]]),
    ) -> &[[f64; N]] {
        let tangents = self.forward.forward_past_steps(tape, seed);
        let adjoints = self.reverse.reverse(tape, 0.0, |adjoints| {
            for Term { to, from } in &self.terms {
                let sums = adjoints[*to as usize].iter_mut().zip(from.tangent(tangents));
                sums.for_each(|(sum, term)| *sum += term);
            }
        });
        tape.of_inputs(adjoints)
    }
}
