//! Central differences, extrapolated to a step of zero, with an estimate of their error.
//!
//! The step shrinks until the extrapolations agree. Steps that leave the domain or cross a kink
//! are passed over, so no one step has to suit every function.

use super::floats::{Precision, largest};
use super::{Failure, FailureKind};

/// That of one step to the next. Being irrational, it lets no period divide several steps.
const RATIO: f64 = 1.0 + std::f64::consts::FRAC_1_SQRT_2;
/// The most extrapolations, each of which gains two orders.
const DEPTH: usize = 5;
/// How many shorter steps must fail to improve on an estimate.
const PATIENCE: usize = 3;

/// The derivative of one output along a direction.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub(super) slope: f64,
    /// A bound on its error, which is infinite if the differences did not settle.
    pub(super) error: f64,
    /// The larger of the one-sided slopes. Unlike the slope, that is not zero at a minimum.
    pub(super) scale: f64,
}

impl Estimate {
    pub(super) fn is_settled(&self) -> bool {
        self.error.is_finite()
    }
}

/// The failure for a derivative whose estimate did not settle.
pub(super) fn unsettled(derivative: &str) -> Failure {
    let headline = format!("finite differences do not settle for {derivative}");
    Failure::new(FailureKind::Untestable, headline).with(
        "try",
        "a point where the function is finite and smooth, or a larger tolerance if it is noisy",
    )
}

/// The power of two that has the size of a float.
pub(super) fn unit_of(float: f64) -> f64 {
    if float.is_normal() { 2_f64.powi(float.abs().log2().floor() as i32) } else { 1.0 }
}

/// An extrapolation that has settled.
#[derive(Clone, Copy)]
struct Candidate {
    estimate: Estimate,
    depth: usize,
    step: f64,
    /// The doubt up to which it counts as settled.
    limit: f64,
}

/// The extrapolation of one output.
#[derive(Default)]
struct Table {
    centre: f64,
    /// For the last step, then for each extrapolation: the mean of the two one-sided slopes, and
    /// half of the gap between them. At a kink the mean may settle, but the gap does not close.
    row: Vec<[f64; 2]>,
    best: Option<Candidate>,
    steps_since_best: usize,
    /// The noise in the function's values, which cancellation can make far larger than their
    /// rounding. It shows in how far the steps after the best one stray from it.
    noise: f64,
}

impl Table {
    fn is_done(&self) -> bool {
        self.best.is_some() && self.steps_since_best >= PATIENCE
    }

    fn error(&self, candidate: &Candidate) -> f64 {
        candidate.estimate.error + 4.0 * self.noise / candidate.step
    }

    fn add(&mut self, [ahead, behind]: [f64; 2], [step, first_step]: [f64; 2], at: Precision) {
        // An infinity that stays as it is has no slope.
        let change = |moved: f64| if moved == self.centre { 0.0 } else { moved - self.centre };
        let (right, left) = (change(ahead) / step, -change(behind) / step);
        let (size, scale) = (largest([ahead, behind, self.centre]), largest([right, left]));
        let rounding = at.rounding(size + scale) / step;
        let limit = at.tolerance * scale.max(size / first_step);
        let above = self.extrapolate([right.midpoint(left), right.midpoint(-left)]);
        if let Some(best) = self.best {
            let stray = (self.row[best.depth][0] - best.estimate.slope).abs();
            self.noise = self.noise.max((stray - best.estimate.error) * step);
        }
        self.steps_since_best += 1;
        for (depth, &[slope, gap]) in self.row.iter().enumerate().skip(1) {
            let spread = (slope - above[depth - 1][0]).abs();
            let estimate = Estimate { slope, error: 2.0 * spread + rounding, scale };
            let new = Candidate { estimate, depth, step, limit };
            if [spread, gap.abs(), rounding / 8.0].iter().all(|&doubt| doubt <= limit)
                && self.best.is_none_or(|best| self.error(&new) < self.error(&best))
            {
                (self.best, self.steps_since_best) = (Some(new), 0);
            }
        }
    }

    /// Makes the next row, and gives the old one.
    fn extrapolate(&mut self, first: [f64; 2]) -> Vec<[f64; 2]> {
        let above = std::mem::replace(&mut self.row, vec![first]);
        for (depth, coarse) in above.iter().take(DEPTH).enumerate() {
            // The mean's error has the even powers of the step, and the gap has the odd ones.
            let (fine, order) = (self.row[depth], 2 * depth as i32 + 2);
            let closer = |(i, order): (usize, i32)| {
                fine[i] + (fine[i] - coarse[i]) / (RATIO.powi(order) - 1.0)
            };
            self.row.push([(0, order), (1, order - 1)].map(closer));
        }
        above
    }

    fn estimate(&self) -> Estimate {
        // So much noise means that the steps before agreed by chance.
        const CONTRADICTION: f64 = 100.0;
        match self.best.map(|best| (best, self.error(&best))) {
            Some((best, error)) if error <= CONTRADICTION * best.limit => {
                Estimate { error, ..best.estimate }
            }
            _ => Estimate { slope: f64::NAN, error: f64::INFINITY, scale: 0.0 },
        }
    }
}

/// The derivative of each output, whose value at `point` is in `centre`. `function` gives `None`
/// where it has no value.
pub(super) fn differences(
    function: &mut dyn FnMut(&[f64]) -> Option<Vec<f64>>,
    (point, centre): (&[f64], &[f64]),
    direction: &[f64],
    precision: Precision,
) -> Vec<Estimate> {
    // A float near zero may matter on the scale of 1, or on its own.
    let reach = unit_of(largest(direction.iter().copied())).clamp(precision.epsilon, 0.5);
    let first_step = precision.longest_step * 0.5 / reach;
    let mut tables: Vec<_> =
        centre.iter().map(|&centre| Table { centre, ..Table::default() }).collect();
    let mut step = first_step;
    while step >= precision.shortest_step && !tables.iter().all(Table::is_done) {
        let [ahead, behind] = [step, -step].map(|step| {
            let outputs = function(&moved(point, direction, step));
            let outputs = outputs.filter(|outputs| outputs.len() == centre.len());
            outputs.unwrap_or_else(|| vec![f64::NAN; centre.len()])
        });
        for (i, table) in tables.iter_mut().enumerate().filter(|(_, table)| !table.is_done()) {
            table.add([ahead[i], behind[i]], [step, first_step], precision);
        }
        step /= RATIO;
    }
    tables.iter().map(Table::estimate).collect()
}

pub(super) fn moved(point: &[f64], direction: &[f64], step: f64) -> Vec<f64> {
    let float = |(&x, &slope): (&f64, &f64)| if slope == 0.0 { x } else { x + step * slope };
    point.iter().zip(direction).map(float).collect()
}
