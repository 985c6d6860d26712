//! An equation at its solution: its Jacobians, and the checks that they give a derivative.

use ad_core::arithmetic::{self, copy_from_flat, step, to_flat};
use ad_core::{Differentiable, Function, Program, Tangent};

use super::factors::{Factors, axis};
use crate::nested::{Caller, filled, has_single_precision, norm};
use crate::special::product;

/// What a precision allows.
struct Limits {
    /// The Newton step, relative to its unknown. Its square is allowed on top, for a root at 0.
    distance: f64,
    /// What is allowed on top of that, relative to the terms that the unknown is computed from.
    coupling: f64,
    /// The relative change of the Jacobian over that step, which is about the derivative's error.
    drift: f64,
    /// The condition number, whatever the units of the unknowns and of the residuals.
    condition: f64,
}

const DOUBLE: Limits = Limits { distance: 1e-6, coupling: 1e-8, drift: 1e-3, condition: 1e12 };
const SINGLE: Limits = Limits { distance: 1e-3, coupling: 1e-5, drift: 3e-2, condition: 1e5 };

/// The directions that share a pass of forward mode.
const BATCH: usize = 8;

type Matrix = Vec<Vec<f64>>;

pub(super) struct Equation<'f, X, P, Y, R> {
    caller: Caller,
    function: &'f Function<(X, P), Y, R>,
    point: (X, P),
    value: Y,
    /// The residual is the function minus this multiple of the unknowns.
    shift: f64,
}

impl<'f, X, P, R> Equation<'f, X, P, X, R>
where
    X: Differentiable + Clone,
    P: Differentiable + Clone,
    R: Program<(X, P), X>,
{
    pub(super) fn fixed_point(function: &'f Function<(X, P), X, R>, point: (X, P)) -> Self {
        let caller = Caller("implicit_fixed_point");
        let value = caller.require(function.value(&point));
        if value.zero_tangent() != point.0.zero_tangent() {
            caller.refuse("the map's result has another shape than the solution");
        }
        Self { caller, function, point, value, shift: 1.0 }
    }
}

impl<'f, X, P, Y, R> Equation<'f, X, P, Y, R>
where
    X: Differentiable + Clone,
    P: Differentiable + Clone,
    Y: Differentiable,
    R: Program<(X, P), Y>,
{
    pub(super) fn root(function: &'f Function<(X, P), Y, R>, point: (X, P)) -> Self {
        let caller = Caller("implicit_root");
        let value = caller.require(function.value(&point));
        let (equations, unknowns) = (caller.floats(&value).len(), caller.floats(&point.0).len());
        if equations != unknowns {
            caller.refuse(format_args!(
                "the residual has {equations} floats, but the solution has {unknowns}"
            ));
        }
        Self { caller, function, point, value, shift: 0.0 }
    }

    /// The Jacobian in the unknowns, by forward mode.
    fn by_columns(&self, point: &(X, P)) -> Matrix {
        let (dx, dp) = point.zero_tangent();
        let count = arithmetic::count(&dx);
        let mut rows = vec![Vec::with_capacity(count); count];
        for first in (0..count).step_by(BATCH) {
            let direction = |j| (filled(dx.clone(), &axis(j, count)), dp.clone());
            let directions: Vec<_> = (first..count.min(first + BATCH)).map(direction).collect();
            for column in self.caller.require(self.function.value_and_jvps(point, &directions)).1 {
                let column = to_flat(&column);
                if column.len() != count {
                    self.caller.refuse("the shape of the result changes beside the solution");
                }
                rows.iter_mut().zip(column).for_each(|(row, entry)| row.push(entry));
            }
        }
        rows
    }

    /// The same by reverse mode, which also gives `visit` each row of the one in the parameters.
    fn by_rows(&self, point: &(X, P), mut visit: impl FnMut(&P::Tangent)) -> Matrix {
        let zero = self.value.zero_tangent();
        let count = arithmetic::count(&zero);
        let row = |i| {
            let seed = filled(zero.clone(), &axis(i, count));
            let (dx, dp) = self.caller.require(self.function.value_and_vjp(point, &seed)).1;
            visit(&dp);
            to_flat(&dx)
        };
        (0..count).map(row).collect()
    }

    /// Factorises the residual's Jacobian, if the solution is a simple root. `jacobian` is the
    /// function's there, and `jacobian_at` finds it elsewhere.
    fn checked(&self, jacobian: &Matrix, jacobian_at: impl Fn(&(X, P)) -> Matrix) -> Factors {
        let Self { caller, point, value, shift, .. } = self;
        let is_single = has_single_precision(&point.0) || has_single_precision(value);
        let limits = if is_single { SINGLE } else { DOUBLE };
        let (solution, mut residual) = (caller.floats(&point.0), caller.floats(value));
        residual.iter_mut().zip(&solution).for_each(|(entry, x)| *entry -= shift * x);
        if !residual.iter().all(|entry| entry.is_finite()) {
            caller.refuse("the solution or its residual is not finite");
        }
        if !jacobian.iter().flatten().all(|entry| entry.is_finite()) {
            caller.refuse("the Jacobian is not finite at the solution");
        }
        let size = norm(residual.iter().copied());
        let Some(factors) = Factors::new(jacobian, *shift, limits.condition) else {
            caller.refuse(format_args!(
                "the Jacobian is singular at the solution, where the residual is {size:.1e}"
            ))
        };

        let excess = factors.solve(residual);
        let distance = norm(excess.iter().copied());
        let terms = |(row, x): (&Vec<f64>, &f64)| {
            row.iter().zip(&solution).map(|(entry, x)| (entry * x).abs()).sum::<f64>()
                + shift * x.abs()
        };
        let terms: Vec<_> = jacobian.iter().zip(&solution).map(terms).collect();
        let allowance = |size: f64| limits.distance * (size + limits.distance);
        let most = allowance(norm(solution.iter().copied()));
        for (i, (moved, x)) in excess.iter().map(|moved| moved.abs()).zip(&solution).enumerate() {
            let own = allowance(x.abs());
            if moved <= own {
                continue;
            }
            // An unknown that is the difference of large terms is known only as well as they are.
            let weights = factors.solve_transposed(axis(i, solution.len()));
            let reach: f64 = weights.iter().zip(&terms).map(|(w, term)| w.abs() * term).sum();
            let allowed = most.min(own + limits.coupling * reach);
            if moved > allowed || moved.is_nan() {
                caller.refuse(format_args!(
                    "the solution has not converged: its residual is {size:.1e}, and a Newton step \
                     would move its float {i} by {moved:.1e}, where {allowed:.1e} is allowed"
                ));
            }
        }

        // Beside a multiple root the Jacobian is regular, and the step small, by accident.
        let (mut closer, direction) = (point.clone(), filled(point.0.zero_tangent(), &excess));
        if distance > 0.0 && step(&mut closer.0, &direction, -1.0).is_ok() {
            let mut change = jacobian_at(&closer);
            let entries = change.iter_mut().flatten().zip(jacobian.iter().flatten());
            entries.for_each(|(new, old)| *new -= old);
            let along = |row: &Vec<f64>| row.iter().zip(&excess).map(|(entry, x)| entry * x).sum();
            let along = norm(factors.solve(change.iter().map(along).collect())) / distance;
            // A large unknown's step hides a small one's there, but not from the determinant.
            let drift = norm([along, factors.change_of_determinant(&change)]);
            if drift > limits.drift || drift.is_nan() {
                caller.refuse(format_args!(
                    "the Jacobian changes by {:.1}% over a Newton step of {distance:.1e}, so it is \
                     singular at the root, or the solution has not converged",
                    100.0 * drift
                ));
            }
        }
        factors
    }

    pub(super) fn pushforward(self) -> impl Fn(&P::Tangent) -> X::Tangent {
        let factors = self.checked(&self.by_columns(&self.point), |point| self.by_columns(point));
        move |dp| {
            let direction = (self.point.0.zero_tangent(), dp.clone());
            let pushed = self.caller.require(self.function.value_and_jvp(&self.point, &direction));
            let negated = to_flat(&pushed.1).into_iter().map(|entry| -entry).collect();
            filled(direction.0, &factors.solve(negated))
        }
    }

    pub(super) fn transposed(self) -> Transposed {
        let mut in_parameters = Vec::new();
        let jacobian = self.by_rows(&self.point, |row| {
            let entries = to_flat(row).into_iter().enumerate();
            in_parameters.push(entries.filter(|entry| entry.1 != 0.0).collect());
        });
        let factors = self.checked(&jacobian, |point| self.by_rows(point, |_| ()));
        Transposed { factors, in_parameters }
    }
}

/// What reverse mode saves. It holds only numbers, so the residual may borrow what it captures.
pub(super) struct Transposed {
    factors: Factors,
    /// The entries of each row of the Jacobian that are not zero, with their columns.
    in_parameters: Vec<Vec<(usize, f64)>>,
}

impl Transposed {
    /// Adds to the parameters' cotangent what the solution's gives.
    pub(super) fn pull(&self, seed: &impl Tangent, place: &mut impl Tangent) {
        let (multipliers, mut sums) =
            (self.factors.solve_transposed(to_flat(seed)), to_flat(place));
        for (row, multiplier) in self.in_parameters.iter().zip(multipliers) {
            row.iter().for_each(|&(j, entry)| sums[j] -= product(multiplier, entry));
        }
        copy_from_flat(place, &sums).expect("they came from there");
    }
}
