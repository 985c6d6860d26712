//! Operations that make one number of an array, and `normalize`.

use ad_core::__private::dense::*;
use ad_core::__private::{Mode, product_or_zero};

use super::Functions;

/// Declares operations. `reads` lists the operands and the result that `pull` needs.
macro_rules! stated {
    ($(
        $(#[$doc:meta])* $Name:ident $(($Field:ty))? reads |$active:pat_param| $reads:expr;
        pull |$own:pat_param, $at:pat_param, $seed:pat_param, $da:pat_param,
            $db:pat_param| $pull:expr;
        trace |$a:pat_param, $b:pat_param, $y:pat_param| $trace:expr;
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        pub struct $Name $((pub $Field))?;

        impl Operation for $Name {
            #[inline(always)]
            fn reads($active: [bool; 2]) -> [bool; 3] {
                $reads
            }

            #[inline(always)]
            #[allow(unused_variables, reason = "one pattern for `self` serves both")]
            fn pull(self, $at: Point<'_>, $seed: &[f64], $da: Place<'_>, $db: Place<'_>) {
                let $own = self;
                $pull
            }

            #[allow(unused_variables, reason = "one pattern for `self` serves both")]
            fn trace<M: Mode>(self, $a: &[Dual<M>], $b: &[Dual<M>], $y: &[f64], shadows: &mut [M]) {
                let $own = self;
                carry(shadows, $trace);
            }
        }
    )*};
}
pub(crate) use stated;

/// Adds a multiple of a list to a place.
#[inline(always)]
fn add_scaled(at: Point<'_>, place: Place<'_>, list: &[f64], factor: f64) {
    for (sum, &entry) in place.unwrap_or_default().iter_mut().zip(list) {
        *sum += at.times(factor, entry);
    }
}

fn squares<M: Mode>(list: &[Dual<M>]) -> Dual<M> {
    list.iter().map(|&x| x * x).sum()
}

/// The norm, given its value. Dividing by that keeps the squares in range.
fn norm<M: Mode>(list: impl Iterator<Item = Dual<M>>, value: f64) -> Dual<M> {
    if value == 0.0 {
        return Dual::constant(0.0);
    }
    list.map(|x| x / value).map(|x| x * x).sum::<Dual<M>>().sqrt() * value
}

fn mean(list: &[f64]) -> f64 {
    list.iter().sum::<f64>() / list.len() as f64
}

/// For each factor, the product of the others. No division is used, so a factor may be zero.
pub(super) fn products_of_others(
    factors: impl DoubleEndedIterator<Item = f64> + Clone,
) -> Vec<f64> {
    let running = |product: &mut f64, factor| {
        Some(std::mem::replace(product, product_or_zero(*product, factor)))
    };
    let mut products: Vec<_> = factors.clone().scan(1.0, running).collect();
    for (before, after) in products.iter_mut().rev().zip(factors.rev().scan(1.0, running)) {
        *before = product_or_zero(*before, after);
    }
    products
}

stated! {
    /// The sum of the entries.
    Total reads |_| [false; 3];
    pull |_, _, seed, da, _| add_each(da, |_| seed[0]);
    trace |a, _, _| [a.iter().copied().sum()];

    /// Their mean.
    Mean reads |_| [false; 3];
    pull |_, at, seed, da, _| add_each(da, |_| seed[0] / at.counts[0] as f64);
    trace |a, _, _| [a.iter().copied().sum::<Dual<M>>() / a.len() as f64];

    /// Their product.
    Multiplied reads |_| [true, false, false];
    pull |_, at, seed, da, _| {
        add_scaled(at, da, &products_of_others(at.a.iter().copied()), seed[0]);
    };
    trace |a, _, _| a.iter().copied().reduce(|product, x| product * x);

    /// The greatest or the least of them. At a tie it follows the first.
    Extreme reads |_| [true, false, true];
    pull |_, at, seed, da, _| {
        let found = at.a.iter().position(|x| x.total_cmp(&at.y[0]).is_eq());
        da.zip(found).into_iter().for_each(|(da, k)| da[k] += seed[0]);
    };
    trace |a, _, y| a.iter().copied().find(|x| x.value.total_cmp(&y[0]).is_eq());

    /// The largest magnitude among them.
    Magnitude reads |_| [true, false, true];
    pull |_, at, seed, da, _| {
        let found = at.a.iter().position(|&x| x.abs() == at.y[0] && x != 0.0);
        da.zip(found).into_iter().for_each(|(da, k)| da[k] += seed[0] * at.a[k].signum());
    };
    trace |a, _, y| {
        let found = a.iter().find(|x| x.value.abs() == y[0] && x.value != 0.0);
        found.map(|&x| x * x.value.signum())
    };

    /// The inner product.
    Inner reads |[a, b]| [b, a, false];
    pull |_, at, seed, da, db| {
        add_scaled(at, da, at.b, seed[0]);
        add_scaled(at, db, at.a, seed[0]);
    };
    trace |a, b, _| [a.iter().zip(b).map(|(&a, &b)| a * b).sum()];

    /// The square of each entry.
    Squared reads |_| [true, false, false];
    pull |_, at, seed, da, _| add_each(da, |k| at.times(seed[k], 2.0 * at.a[k]));
    trace |a, _, _| a.iter().map(|&x| x * x);

    /// The sum of those.
    SquaredNorm reads |_| [true, false, false];
    pull |_, at, seed, da, _| add_scaled(at, da, at.a, 2.0 * seed[0]);
    trace |a, _, _| [squares(a)];

    /// Its root, whose slope at the origin is zero, as that of `hypot` is.
    Norm reads |_| [true, false, true];
    pull |_, at, seed, da, _| {
        if at.y[0] != 0.0 {
            add_each(da, |k| at.times(seed[0], at.a[k] / at.y[0]));
        }
    };
    trace |a, _, y| [norm(a.iter().copied(), y[0])];

    /// The array over its norm.
    Normalised reads |_| [true, false, true];
    pull |_, at, seed, da, _| {
        let along = |list: &[f64]| at.y.iter().zip(list).map(|(y, x)| y * x).sum::<f64>();
        let (norm, radial) = (along(at.a), along(seed));
        add_each(da, |k| (seed[k] - radial * at.y[k]) / norm);
    };
    trace |a, _, y| {
        let norm = norm(a.iter().copied(), a.iter().zip(y).map(|(x, y)| x.value * y).sum());
        a.iter().map(move |&x| x / norm)
    };

    /// The variance, or if the field is set its root. A second operand is taken off the count.
    Deviation(bool) reads |_| [true; 3];
    pull |Deviation(is_root), at, seed, da, db| {
        let (count, mean) = (at.a.len() as f64 - at.b.first().unwrap_or(&0.0), mean(at.a));
        let (in_variance, variance) = match (is_root, at.y[0]) {
            (false, y) => (seed[0], y),
            (true, 0.0) => return,
            (true, y) => (seed[0] * 0.5 / y, y * y),
        };
        add_each(da, |k| at.times(in_variance, 2.0 * (at.a[k] - mean) / count));
        add_each(db, |_| at.times(in_variance, variance / count));
    };
    trace |a, b, y| {
        let count = Dual::constant(a.len() as f64);
        let mean = a.iter().copied().sum::<Dual<M>>() / count;
        let count = b.iter().fold(count, |count, &lost| count - lost);
        let variance = a.iter().map(|&x| (x - mean) * (x - mean)).sum::<Dual<M>>() / count;
        (!is_root || y[0] != 0.0).then(|| if is_root { variance.sqrt() } else { variance })
    };
}
