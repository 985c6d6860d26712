//! What it means for a differentiated function to be right.

use ad::testing::{FailureKind, check_gradient};

/// The error allowed in each entry, as a share of the reference gradient's largest entry.
const TOLERANCE: f64 = 5e-7;

/// Asserts that, at `point`, every mode of `f` gives `plain`'s value bit for bit, and its gradient.
///
/// The reference gradient is `expected`, or else finite differences of `plain`. Each entry must be
/// within 5e-7 of it, relative to its largest finite entry. NaN is always wrong. With no
/// `expected`, it must also pass the tighter `check_gradient`, wherever that can tell.
///
/// # Panics
///
/// At the first error or disagreement, naming the mode, the entry and both numbers.
#[track_caller]
pub fn assert_right(
    point: &[f64],
    plain: fn(&[f64]) -> f64,
    f: &ad::Function<[f64], f64, impl ad::Program<[f64], f64>>,
    expected: Option<Vec<f64>>,
) {
    let is_given = expected.is_some();
    let reference = Reference::new(point, plain, expected);
    reference.assert_value("the plain call", f.value(point).unwrap());

    let mode = "reverse mode";
    let (value, gradient) = succeed(mode, f.value_and_gradient(point));
    reference.assert_agrees(mode, value, &gradient);

    let mode = "taped reverse mode";
    let (value, gradient) = succeed(mode, f.value_and_gradient_taped(point));
    reference.assert_agrees(mode, value, &gradient);

    let axes = axes(point.len());
    for (i, axis) in axes.iter().enumerate() {
        let mode = format!("forward mode along axis {i}");
        let (value, slope) = succeed(&mode, f.value_and_jvp(point, axis));
        reference.assert_value(&mode, value);
        reference.assert_entry(&mode, i, slope);
    }

    let mode = "forward mode along all axes at once";
    let (value, slopes) = succeed(mode, f.value_and_jvps(point, &axes[..]));
    reference.assert_agrees(mode, value, &slopes);

    if !is_given && let Err(failure) = check_gradient(f, point) {
        assert!(failure.kind() == FailureKind::Untestable, "the gradient check: {failure}");
    }

    // Later calls show whatever an earlier one left in the buffers.
    let mut prepared = succeed("prepare", f.prepare(point));
    for call in 1..=3 {
        let mode = format!("prepared gradient, call {call}");
        let (value, gradient) = succeed(&mode, prepared.value_and_gradient(point));
        reference.assert_agrees(&mode, value, gradient);
    }
}

/// Asserts that at `point` the Hessian agrees with differences of gradients, and that the products
/// with each axis make a symmetric matrix, which is the dense Hessian and the sparse one.
///
/// # Panics
///
/// At the first error or disagreement.
#[track_caller]
pub fn assert_second_order(point: &[f64], f: &ad::Function<[f64], f64>) {
    let mut prepared = succeed("prepare", f.prepare(point));
    let product = |axis: &Vec<f64>| {
        succeed("a product", prepared.value_gradient_and_hvp(point, axis)).2.clone()
    };
    let products: Vec<_> = axes(point.len()).iter().map(product).collect();
    let (_, gradient, dense) = succeed("the Hessian", f.value_gradient_and_hessian(point));
    let sparse = succeed("the sparse Hessian", f.value_gradient_and_sparse_hessian(point)).2;
    let largest = |numbers: &[f64]| numbers.iter().fold(0.0, |most, own| own.abs().max(most));
    // The differences of a gradient are as noisy as that is large, even if they are zero.
    let scale = largest(dense.as_slice()) + 1e-3 * largest(&gradient);
    for (i, product) in products.iter().enumerate() {
        let moved_by = |h: f64| {
            let mut moved = point.to_vec();
            moved[i] += h;
            succeed("a gradient", f.value_and_gradient(moved)).1
        };
        let h = 1e-6 * point[i].abs().max(0.1);
        let (above, below) = (moved_by(h), moved_by(-h));
        for (j, entry) in product.iter().enumerate() {
            let others = [
                ("differences", (above[j] - below[j]) / (2.0 * h), 1e-5),
                ("its mirror image", products[j][i], 1e-10),
                ("the dense Hessian", dense[(i, j)], 1e-10),
                ("the sparse Hessian", sparse.get(i, j), 1e-10),
            ];
            for (source, other, tolerance) in others {
                let is_close = (entry - other).abs() <= tolerance * scale;
                assert!(is_close, "entry ({i}, {j}) is {entry:?}, against {other:?} from {source}");
            }
        }
    }
}

struct Reference {
    value: f64,
    gradient: Vec<f64>,
    source: &'static str,
    tolerance: f64,
}

impl Reference {
    #[track_caller]
    fn new(point: &[f64], plain: fn(&[f64]) -> f64, expected: Option<Vec<f64>>) -> Self {
        let (gradient, source) = match expected {
            Some(gradient) => (gradient, "the expected gradient"),
            None => (finite_differences(point, plain), "finite differences"),
        };
        assert_eq!(gradient.len(), point.len(), "{source} must have one entry for each input");
        // An infinite entry must not excuse errors in the others.
        let finite = gradient.iter().filter(|g| g.is_finite());
        let largest = finite.map(|g| g.abs()).fold(0.0, f64::max);
        Self { value: plain(point), gradient, source, tolerance: TOLERANCE * largest }
    }

    #[track_caller]
    fn assert_agrees(&self, mode: &str, value: f64, gradient: &[f64]) {
        self.assert_value(mode, value);
        assert_eq!(
            gradient.len(),
            self.gradient.len(),
            "{mode}: the gradient must have one entry for each input"
        );
        for (i, &entry) in gradient.iter().enumerate() {
            self.assert_entry(mode, i, entry);
        }
    }

    #[track_caller]
    fn assert_value(&self, mode: &str, got: f64) {
        let want = self.value;
        assert!(
            !got.is_nan() && got.to_bits() == want.to_bits(),
            "{mode}: the value is {got:?}, against {want:?} from the plain function"
        );
    }

    #[track_caller]
    fn assert_entry(&self, mode: &str, i: usize, got: f64) {
        let (want, source, tolerance) = (self.gradient[i], self.source, self.tolerance);
        // Equal infinities agree, though their difference is NaN.
        assert!(
            got == want || (got - want).abs() <= tolerance,
            "{mode}: entry {i} is {got:?}, against {want:?} from {source} \
             (tolerance {tolerance:.1e})"
        );
    }
}

#[track_caller]
fn succeed<T>(mode: &str, result: Result<T, ad::Error>) -> T {
    match result {
        Ok(output) => output,
        Err(error) => panic!("{mode}: {error}"),
    }
}

fn axes(n: usize) -> Vec<Vec<f64>> {
    let axis = |i| (0..n).map(|j| f64::from(i == j)).collect();
    (0..n).map(axis).collect()
}

/// Central differences at two steps, extrapolated to cancel the error of second order.
fn finite_differences(point: &[f64], plain: fn(&[f64]) -> f64) -> Vec<f64> {
    let slope = |(i, &x): (usize, &f64)| {
        let moved_by = |h: f64| {
            let mut moved = point.to_vec();
            moved[i] = x + h;
            plain(&moved)
        };
        let central = |h: f64| (moved_by(h) - moved_by(-h)) / (2.0 * h);
        let scale = if x == 0.0 { 1.0 } else { x.abs().max(0.01) };
        let h = 1e-4 * scale;
        (4.0 * central(h / 2.0) - central(h)) / 3.0
    };
    point.iter().enumerate().map(slope).collect()
}

#[cfg(test)]
mod tests {
    use super::Reference;

    /// The value is 8 and the gradient (12, 1).
    fn cubic(expected: Option<Vec<f64>>) -> Reference {
        Reference::new(&[2.0, 0.0], |x| x[0] * x[0] * x[0] + x[1], expected)
    }

    #[test]
    fn the_largest_entry_sets_the_tolerance() {
        cubic(None).assert_agrees("mode", 8.0, &[12.0, 1.000005]);
    }

    #[test]
    #[should_panic(expected = "mode: entry 1 is 1.000007, against")]
    fn a_larger_error_is_wrong() {
        cubic(None).assert_agrees("mode", 8.0, &[12.0, 1.000007]);
    }

    #[test]
    #[should_panic(expected = "entry 0 is NaN")]
    fn nan_is_wrong() {
        cubic(None).assert_agrees("mode", 8.0, &[f64::NAN, 1.0]);
    }

    #[test]
    #[should_panic(expected = "the value is 8.000000000000002, against 8.0")]
    fn a_value_off_by_one_bit_is_wrong() {
        cubic(None).assert_agrees("mode", 8.0_f64.next_up(), &[12.0, 1.0]);
    }

    #[test]
    #[should_panic(expected = "entry 1 is 2.0, against 1.0 from the expected gradient")]
    fn an_infinite_entry_excuses_no_other() {
        cubic(Some(vec![f64::INFINITY, 1.0])).assert_agrees("mode", 8.0, &[f64::INFINITY, 2.0]);
    }
}
