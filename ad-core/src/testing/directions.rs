//! The directions and the seeds of a rule test. They are the same in every run.

use std::ops::Range;

/// A linear congruential generator, with Knuth's constants.
#[derive(Default)]
pub(super) struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    /// A number of either sign, between 1/2 and 1 in size. It is never 1, which would hide a rule
    /// that forgets to multiply, and its few bits keep products exact.
    pub(super) fn weight(&mut self) -> f64 {
        let size = (129 + 2 * self.below(64)) as f64 / 256.0;
        if self.below(2) == 0 { size } else { -size }
    }
}

/// A direction or a seed.
pub(super) struct Weights {
    pub(super) numbers: Vec<f64>,
    /// The position of its one number that is not zero, if it is such an axis.
    pub(super) axis: Option<usize>,
    /// The parts in which it has such numbers.
    pub(super) parts: Vec<usize>,
}

impl Weights {
    /// What turns a derivative along an axis into a partial derivative.
    pub(super) fn length(&self) -> f64 {
        self.axis.map_or(1.0, |axis| self.numbers[axis])
    }
}

/// Sets of the parts that have floats: every one if they are few. The last set has them all.
pub(super) fn subsets(ranges: &[Range<usize>]) -> Vec<Vec<usize>> {
    const FEW: usize = 5;
    let parts: Vec<_> = (0..ranges.len()).filter(|&part| !ranges[part].is_empty()).collect();
    let chosen = |keep: &dyn Fn(usize) -> bool| -> Vec<usize> {
        (0..parts.len()).filter(|&i| keep(i)).map(|i| parts[i]).collect()
    };
    if parts.len() <= FEW {
        return (1..1 << parts.len()).map(|set: usize| chosen(&|i| set >> i & 1 == 1)).collect();
    }
    let pairs = (0..parts.len()).flat_map(|one| [chosen(&|i| i == one), chosen(&|i| i != one)]);
    pairs.chain([parts.clone()]).collect()
}

/// Some axes of each part, a mixture for each set of parts, and the last one negated. `units` sets
/// each number's size.
pub(super) fn spanning(
    ranges: &[Range<usize>],
    units: &[f64],
    random: &mut Random,
) -> Vec<Weights> {
    const MOST_AXES: usize = 16;
    let mut weights = |positions: Vec<usize>, parts| {
        let mut numbers = vec![0.0; units.len()];
        positions.iter().for_each(|&i| numbers[i] = units[i] * random.weight());
        Weights { numbers, axis: (positions.len() == 1).then(|| positions[0]), parts }
    };
    let mut all = Vec::new();
    for (part, range) in ranges.iter().enumerate().filter(|(_, range)| range.len() > 1) {
        // Evenly spread, with both ends, where mistakes in bounds show.
        let count = range.len().min(MOST_AXES);
        let axes = (0..count).map(|i| range.start + i * (range.len() - 1) / (count - 1));
        all.extend(axes.map(|axis| weights(vec![axis], vec![part])));
    }
    for parts in subsets(ranges) {
        all.push(weights(parts.iter().flat_map(|&part| ranges[part].clone()).collect(), parts));
    }
    // Each number then has both signs, so a rule must be linear and not just right for one.
    let negated = all.last().map(|last| Weights {
        numbers: last.numbers.iter().map(|number| 0.0 - number).collect(),
        axis: last.axis,
        parts: last.parts.clone(),
    });
    all.extend(negated);
    all
}
