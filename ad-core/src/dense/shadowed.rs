//! An operation in the general tier.

use super::{Dense, Dual, Floats, Operation, Point, Refill, floats_of};
use crate::custom::with_lanes;
use crate::general::{Float, Mode};
use crate::tape::{Slot, takes_steps};
use crate::types::{Differentiable, Pair};

/// With fewer floats in its operands, a call costs less one scalar operation at a time.
const LEAST_FOR_KERNELS: usize = 32;

/// The floats of an operand, with their shadows.
pub struct DualList<M>(Floats<Dual<M>>, usize);

impl<M: Mode> DualList<M> {
    /// Lists them.
    pub fn new<T: Dense + Differentiable>(value: &T, shadow: &T::Shadow<M>) -> Self {
        let mut floats: Floats<_> = floats_of(value).into_iter().map(Dual::constant).collect();
        let mut unset = floats.iter_mut();
        T::__read::<M>(value, shadow, &mut |_, carried| {
            unset.next().into_iter().for_each(|float| float.carried = carried);
        });
        Self(floats, value.count())
    }

    /// The missing one of an operation that has a single operand.
    pub fn none() -> Self {
        Self(Floats::new(), 0)
    }

    fn is_active(&self) -> bool {
        self.0.iter().any(|float| !float.carried.is_zero())
    }

    fn values(&self) -> Vec<f64> {
        self.0.iter().map(|float| float.value).collect()
    }

    /// Its derivative along one direction, unless that is zero.
    fn lane(&self, lane: usize) -> Option<Vec<f64>> {
        let along = |float: &Dual<M>| with_lanes(&mut { float.carried }, |lanes| lanes[lane]);
        let tangent: Vec<_> = self.0[..self.1].iter().map(along).collect();
        tangent.iter().any(|&number| number != 0.0).then_some(tangent)
    }
}

/// The result of an operation, with its shadow.
pub fn shadowed<M: Mode, Y: Dense + Differentiable>(
    operation: impl Operation,
    operands: [DualList<M>; 2],
    result: Y,
) -> Pair<Y, M> {
    let mut shadows =
        shadows(operation, &operands, &floats_of(&result), result.count()).into_iter();
    let shadow = result.__shadow(&mut || shadows.next().unwrap_or(M::ZERO));
    (result, shadow)
}

/// The same where the result has replaced the floats of `changed`.
pub fn refilled<M: Mode, Y: Refill<M, D> + ?Sized, D: ?Sized>(
    operation: impl Operation,
    operands: [DualList<M>; 2],
    (changed, shadow): (&Y, &mut D),
) {
    let mut shadows =
        shadows(operation, &operands, &floats_of(changed), changed.count()).into_iter();
    Y::refill(shadow, |float| *float = Float(shadows.next().unwrap_or(M::ZERO)));
}

fn shadows<M: Mode, O: Operation>(
    operation: O,
    operands @ [a, b]: &[DualList<M>; 2],
    y: &[f64],
    count: usize,
) -> Floats<M> {
    let mut shadows = Floats::from_elem(M::ZERO, count);
    if count == 0 || !(a.is_active() || b.is_active()) {
        return shadows;
    }
    let is_large = O::HAS_KERNELS && a.1 + b.1 >= LEAST_FOR_KERNELS;
    if is_large && !M::IS_TAPED {
        push(operation, operands, y, &mut shadows);
    } else if is_large && takes_steps() {
        step(operation, operands, y, &mut shadows);
    } else {
        operation.trace(&a.0, &b.0, y, &mut shadows);
    }
    shadows
}

fn push<M: Mode>(operation: impl Operation, [a, b]: &[DualList<M>; 2], y: &[f64], dy: &mut [M]) {
    let (values, mut tangent) = ([a.values(), b.values()], vec![0.0; dy.len()]);
    let at = Point { a: &values[0], b: &values[1], y, counts: [a.1, b.1], is_guarded: true };
    for lane in 0..with_lanes(&mut { M::ZERO }, |lanes| lanes.len()) {
        let (da, db) = (a.lane(lane), b.lane(lane));
        if da.is_some() || db.is_some() {
            tangent.fill(0.0);
            operation.push(at, da.as_deref(), db.as_deref(), &mut tangent);
            for (shadow, &number) in dy.iter_mut().zip(&tangent) {
                with_lanes(shadow, |lanes| lanes[lane] = number);
            }
        }
    }
}

fn step<M: Mode, O: Operation>(
    operation: O,
    operands @ [a, b]: &[DualList<M>; 2],
    y: &[f64],
    shadows: &mut [M],
) {
    let (active, counts) = ([a.is_active(), b.is_active()], [a.1, b.1]);
    let (reads, mut kept) = (O::reads(active), [a.values(), b.values(), y.to_vec()]);
    kept.iter_mut().zip(reads).filter(|list| !list.1).for_each(|list| *list.0 = Vec::new());
    let (saved, places) =
        (kept.iter().map(Vec::len).sum(), [0, 1].map(|i| counts[i] * usize::from(active[i])));
    let pull = move |seed: &[f64], cotangents: &mut Vec<f64>| {
        if seed.iter().any(|&number| number != 0.0) {
            cotangents.resize(places[0] + places[1], 0.0);
            let (da, db) = cotangents.split_at_mut(places[0]);
            let at = Point { a: &kept[0], b: &kept[1], y: &kept[2], counts, is_guarded: true };
            operation.pull(at, seed, active[0].then_some(da), active[1].then_some(db));
        }
    };
    let inputs = operands.iter().zip(places).flat_map(|(operand, len)| &operand.0[..len]);
    let inputs = inputs.filter_map(|float| Slot::of(float.carried));
    let outputs = Slot::pulled(inputs, (shadows.len(), saved), pull);
    shadows.iter_mut().zip(outputs).for_each(|(shadow, slot)| *shadow = slot.to());
}
