//! Each workload gives its reference figures in every mode, and runs wholly in the compiled tier.

use ad_host_tests::workloads::{Case, Visitor, visit_all};

/// Checks the workload of one name, so that a failure hides no other workload's.
struct Check {
    name: &'static str,
    found: bool,
}

impl Visitor for Check {
    fn visit<X: ad::Pointee + ?Sized>(
        &mut self,
        case: Case,
        input: &X,
        function: &ad::Function<X, f64, impl ad::Program<X, f64>>,
        plain: impl Fn(&X) -> f64,
        norm: impl Fn(&X::Tangent) -> f64,
    ) {
        if case.name != self.name {
            return;
        }
        self.found = true;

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

struct Names(Vec<&'static str>);

impl Visitor for Names {
    fn visit<X: ad::Pointee + ?Sized>(
        &mut self,
        case: Case,
        _: &X,
        _: &ad::Function<X, f64, impl ad::Program<X, f64>>,
        _: impl Fn(&X) -> f64,
        _: impl Fn(&X::Tangent) -> f64,
    ) {
        self.0.push(case.name);
    }
}

macro_rules! workload_tests {
    ($($name:ident),* $(,)?) => {
        $(
            #[test]
            fn $name() {
                let mut check = Check { name: stringify!($name), found: false };
                visit_all(&mut check);
                assert!(check.found, "no workload has this name");
            }
        )*

        #[test]
        fn every_workload_has_a_test() {
            let mut names = Names(Vec::new());
            visit_all(&mut names);
            assert_eq!(names.0, [$(stringify!($name)),*]);
        }
    };
}

workload_tests! {
    sum, sum_sin, sin_cos_exp, dot, rosenbrock, heat, nbody, cholesky, mlp, gmm, lstm,
}
