//! Central differences, extrapolated to a step of zero, with an estimate of their error.
//!
//! The step is halved until the extrapolations agree. Steps that leave the domain or cross a kink
//! are passed over, so no one step has to suit every function.

use super::floats::{Precision, largest};
use super::{Failure, FailureKind};

/// The most extrapolations, each of which gains two orders.
const DEPTH: usize = 5;
/// How many shorter steps must fail to improve on an estimate.
const PATIENCE: usize = 2;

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

/// The power of two that has the size of a float. Steps that are its multiples round little.
pub(super) fn unit_of(float: f64) -> f64 {
    if float.is_normal() { 2_f64.powi(float.abs().log2().floor() as i32) } else { 1.0 }
}

/// The extrapolation of one output.
struct Table {
    centre: f64,
    /// For the last step: the central difference, then each extrapolation.
    row: Vec<f64>,
    /// The second difference at that step.
    bend: f64,
    best: Estimate,
    steps_since_best: usize,
}

impl Table {
    fn new(centre: f64) -> Self {
        let best = Estimate { slope: f64::NAN, error: f64::INFINITY, scale: 0.0 };
        Self { centre, row: Vec::new(), bend: 0.0, best, steps_since_best: 0 }
    }

    fn is_done(&self) -> bool {
        self.best.is_settled() && self.steps_since_best >= PATIENCE
    }

    fn add(&mut self, [ahead, behind]: [f64; 2], [step, first_step]: [f64; 2], at: Precision) {
        // An infinity that stays as it is has no slope.
        let change = |moved: f64| if moved == self.centre { 0.0 } else { moved - self.centre };
        let (rise, fall) = (change(ahead), change(behind));
        let (size, bend) = (largest([ahead, behind, self.centre]), (rise + fall).abs());
        // Halving the step quarters the bend of a smooth function, and only halves that of a kink.
        let is_smooth = bend <= 0.35 * self.bend + at.tolerance * size;
        let above = std::mem::replace(&mut self.row, vec![(rise - fall) / (2.0 * step)]);
        (self.bend, self.steps_since_best) = (bend, self.steps_since_best + 1);
        if !is_smooth {
            return;
        }
        let scale = largest([rise, fall]) / step;
        let noise = at.rounding(size + scale) / step;
        let limit = at.tolerance * scale.max(size / first_step);
        let mut gain = 1.0;
        for (depth, &coarse) in above.iter().take(DEPTH).enumerate() {
            gain *= 4.0;
            let fine = self.row[depth];
            let slope = fine + (fine - coarse) / (gain - 1.0);
            self.row.push(slope);
            // Rounding limits what can be seen, but says nothing against smoothness.
            let spread = (slope - coarse).abs();
            let error = 2.0 * spread + noise;
            if spread.max(noise / 8.0) <= limit && error < self.best.error {
                (self.best, self.steps_since_best) = (Estimate { slope, error, scale }, 0);
            }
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
    let mut tables: Vec<_> = centre.iter().copied().map(Table::new).collect();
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
        step /= 2.0;
    }
    tables.into_iter().map(|table| table.best).collect()
}

pub(super) fn moved(point: &[f64], direction: &[f64], step: f64) -> Vec<f64> {
    let float = |(&x, &slope): (&f64, &f64)| if slope == 0.0 { x } else { x + step * slope };
    point.iter().zip(direction).map(float).collect()
}
