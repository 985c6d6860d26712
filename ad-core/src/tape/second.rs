//! Products with the Hessian, from a tape that has its terms.
//!
//! The Hessian is the sum, over the nodes, of each one's adjoint times its own second derivatives,
//! carried back to the inputs. So a product is a forward sweep, those terms, and a reverse sweep.

use super::{LinearTape, Slot, Sweep, Term};
use crate::general::product_or_zero;

/// The buffers of the products.
#[derive(Default)]
pub(crate) struct Curvature {
    forward: Sweep,
    reverse: Sweep,
}

impl Curvature {
    /// Weights the terms for `output`, and gives its gradient. It is called once for a recording.
    pub(crate) fn prepare(&mut self, tape: &mut LinearTape, output: Slot) -> &[f64] {
        if !tape.steps.is_empty() {
            let mut live = Vec::new();
            tape.mark_live(0, [output].into_iter(), &mut live);
            let mut steps = tape.steps.iter();
            if let Some(step) = steps.find(|step| live[step.outputs.clone()].contains(&true)) {
                super::refuse_second_order(step.name);
            }
            // A slope may have used one of the others.
            tape.allow_forward();
        }
        let adjoints = self.reverse.reverse::<1>(tape, 0.0, |all| output.seed(all, 0, 1.0));
        for term in &mut tape.terms {
            term.weight = product_or_zero(term.weight, adjoints[term.node as usize][0]);
        }
        tape.of_inputs(adjoints).as_flattened()
    }

    /// The Hessian times the `N` directions that `seed` sets.
    pub(crate) fn products<const N: usize>(
        &mut self,
        tape: &LinearTape,
        seed: impl FnOnce(&mut [[f64; N]]),
    ) -> &[[f64; N]] {
        let tangents = self.forward.forward(tape, seed);
        let adjoints = self.reverse.reverse(tape, 0.0, |adjoints| {
            for &Term { pair: [a, b], weight: factor, .. } in &tape.terms {
                for (to, node) in [(a, b), (b, a)] {
                    let terms = Slot { node, factor }.tangent(tangents);
                    adjoints[to as usize].iter_mut().zip(terms).for_each(|(sum, own)| *sum += own);
                }
            }
        });
        tape.of_inputs(adjoints)
    }
}
