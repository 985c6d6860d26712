//! Each workload gives its reference figures in every mode, and runs wholly in the compiled tier.

use ad_host_tests::workloads::{Case, Visitor, cases};

/// Checks each spelling, and keeps its gradient.
#[derive(Default)]
struct Check {
    gradients: Vec<Vec<f64>>,
}

impl Visitor for Check {
    fn visit<X: ad::Pointee + ?Sized>(
        &mut self,
        case: Case,
        input: &X,
        function: &ad::Function<X, f64, impl ad::Program<X, f64>>,
        plain: impl Fn(&X) -> f64,
        flatten: impl Fn(&X::Tangent) -> Vec<f64>,
    ) {
        println!("with {}", case.spelling.name());
        let norm = |gradient: &X::Tangent| euclidean_norm(&flatten(gradient));

        let plain_value = plain(input);
        assert_close("plain", "value", plain_value, case.value);
        let check = |mode: &str, value: f64, gradient_norm: f64| {
            assert!(
                value.to_bits() == plain_value.to_bits(),
                "{mode}: the value is {value:?}, against {plain_value:?} from the plain function"
            );
            assert_close(mode, "gradient's norm", gradient_norm, case.gradient_norm);
        };

        let (value, taped) = function.value_and_gradient_taped(input).unwrap();
        check("taped", value, norm(&taped));

        let (value, gradient) = function.value_and_gradient(input).unwrap();
        check("one-shot", value, norm(&gradient));

        // A norm is blind to signs and order. The slope along a vector of the gradient's length
        // is that length squared only if the vector is the gradient.
        for (mode, direction) in [("taped", &taped), ("one-shot", &gradient)] {
            let (value, slope) = function.value_and_jvp(input, direction).unwrap();
            let mode = format!("forward along the {mode} gradient");
            check(&mode, value, slope.sqrt());
        }

        let mut prepared = function.prepare(input).unwrap();
        for call in 1..=3 {
            let (value, gradient) = prepared.value_and_gradient(input).unwrap();
            check(&format!("prepared, call {call}"), value, norm(gradient));
        }

        let explanation = function.explain();
        assert!(explanation.is_compiled(), "not wholly in the compiled tier:\n{explanation}");
        self.gradients.push(flatten(&gradient));
    }
}

fn euclidean_norm(entries: &[f64]) -> f64 {
    entries.iter().map(|g| g * g).sum::<f64>().sqrt()
}

fn assert_same_entries(indices: &[f64], iterators: &[f64]) {
    assert_eq!(indices.len(), iterators.len());
    let tolerance = Case::TOLERANCE * euclidean_norm(indices);
    for (i, (a, b)) in indices.iter().zip(iterators).enumerate() {
        assert!((a - b).abs() <= tolerance, "entry {i}: {a:?} with indices, {b:?} with iterators");
    }
}

#[track_caller]
fn assert_close(mode: &str, what: &str, got: f64, want: f64) {
    let error = ((got - want) / want).abs();
    assert!(
        error <= Case::TOLERANCE,
        "{mode}: the {what} is {got:?}, against {want:?} (relative error {error:.1e})"
    );
}

macro_rules! workload_tests {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let mut check = Check::default();
            cases::$name(&mut check, 1);
            let [indices, iterators] = &check.gradients[..] else {
                panic!("a workload has two spellings");
            };
            assert_same_entries(indices, iterators);
        }
    )*};
}

ad_host_tests::with_workloads!(workload_tests);
