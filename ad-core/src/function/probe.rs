//! What the test tools ask of a function, beyond its public methods.

use super::program::{Closure, Request, Seeded};
use super::{Explanation, Function, Program, Recording, Tier};
use crate::arithmetic::count;
use crate::custom::EmptyShelf;
use crate::general::Mode;
use crate::rules::Key;
use crate::tape::{Detail, Slot};
use crate::{Differentiable, Error, Fault, Pointee, RuleKind, evaluation};

/// Conditions that a pullback meets only in a larger program.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe<'a> {
    /// Whether each float of the input is a constant. Those beyond the end are not.
    pub(crate) constant: &'a [bool],
    /// The size of what the cotangents hold before a pullback adds to them.
    pub(crate) start: f64,
    /// Whether the call is recorded as for a Hessian, so that a `higher_order` answers it.
    pub(crate) is_curved: bool,
}

/// A program whose type does not tell one `diff!` from another.
pub(crate) type AnyProgram<'a, C, X, Y> = Closure<C, Box<dyn Fn(Request<'_, C, X, Y>) + 'a>>;

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Function<X, Y, P> {
    /// The same function, so that code which takes it is compiled once for each signature.
    pub(crate) fn erased(&self) -> Function<X, Y, AnyProgram<'_, P::Passing, X, Y>> {
        Function::new(Closure(Box::new(|request| self.program().__run(request)), Key::NEW))
    }

    /// The functions that one mode reaches, and the faults of their rules.
    pub(crate) fn surveyed(&self, mode: RuleKind) -> (Explanation, Vec<Fault>) {
        let plan = self.plan(mode).plan;
        (plan.explanation.clone(), plan.faults.clone())
    }

    /// Taped reverse mode on lists of numbers. `between` runs after the call, before its pullback.
    pub(crate) fn probe(
        &self,
        input: &mut X,
        seed: &[f64],
        Probe { constant, start, is_curved }: Probe<'_>,
        between: &mut dyn FnMut(&mut X),
    ) -> Result<(Y, Vec<f64>), Error> {
        let (plan, mut recording) = (self.plan(RuleKind::Reverse), Recording::new(usize::MAX));
        let (mut constant, mut inputs) = (constant.iter(), Slot::inputs());
        let mut slots = || {
            let slot = inputs();
            if constant.next() == Some(&true) { Slot::ZERO } else { slot }
        };
        let detail = if is_curved { Detail::Curvature } else { Detail::Slopes };
        let size = (count(&input.pointee_zero_tangent()), detail);
        plan.run(Tier::General, &mut EmptyShelf::default(), || {
            let lent = &*input;
            let shadow = || Seeded::Made(lent.pointee_shadow(&mut slots));
            let value = recording.record((self.program(), lent), size, shadow)?;
            between(input);
            let Recording { tape, outputs, sweep, .. } = &mut recording;
            Ok((
                value,
                evaluation::catch(|| sweep.gradient(tape, (outputs, seed), start).to_vec())?,
            ))
        })
    }
}
