//! Which tier runs a function, what `explain()` says of it, and the gradient after a fall-back.

use std::collections::BTreeMap;
use std::ops::Index;

use ad::prelude::*;
use ad::{Error, Explanation, Tier};
use ad_host_tests::check::assert_right;

const POINT: [f64; 2] = [2.0, 3.0];

/// Checks every mode at `POINT` against a closed form, and gives the explanation.
macro_rules! explained {
    ($f:path, $gradient:expr) => {{
        let f = diff!($f);
        assert_right(&POINT, $f, &f, Some($gradient.to_vec()));
        f.explain()
    }};
}

/// The number of the one line of this file that ends in the comment `mark`.
fn line_of(mark: &str) -> u32 {
    let comment = format!("// {mark}");
    let lines = (1..).zip(include_str!("tiers.rs").lines());
    let found: Vec<_> = lines.filter(|(_, line)| line.ends_with(&comment)).collect();
    assert_eq!(found.len(), 1, "one line must end in `{comment}`");
    found[0].0
}

fn names(explanation: &Explanation) -> Vec<&str> {
    explanation.functions().iter().map(|function| function.name()).collect()
}

#[track_caller]
fn assert_compiled(explanation: &Explanation) {
    assert!(explanation.is_compiled(), "{explanation}");
}

/// Asserts that `name` falls back for `reason`, at the line that ends in a comment with its name.
#[track_caller]
fn assert_falls_back(explanation: &Explanation, name: &str, reason: &str) {
    assert!(!explanation.is_compiled(), "{explanation}");
    let report = explanation.functions().iter().find(|function| function.name() == name);
    let report = report.unwrap_or_else(|| panic!("`{name}` is not in:\n{explanation}"));
    assert_eq!(report.tier(), Tier::General);
    assert_eq!(report.obstacle(), Some((line_of(name), reason)), "{explanation}");
}

const SQUARE: u32 = line!() + 2;
#[differentiable]
fn square(x: f64) -> f64 {
    x * x
}

#[derive(Differentiable)]
struct Pair {
    a: f64,
    b: f64,
}

#[differentiable]
impl Pair {
    fn product(&self) -> f64 {
        self.a * self.b
    }
}

#[test]
fn each_function_is_listed_once_in_the_order_reached() {
    #[inactive]
    fn frozen(x: f64) -> f64 {
        x
    }

    #[differentiable]
    fn outer(x: &[f64]) -> f64 {
        let pair = Pair { a: square(x[0]), b: square(x[1]) };
        pair.product() * frozen(x[0])
    }

    let explanation = explained!(outer, [72.0, 48.0]);
    assert_compiled(&explanation);
    assert_eq!(names(&explanation), ["diff!", "outer", "square", "Pair::product", "frozen"]);
    for function in explanation.functions() {
        assert_eq!((function.tier(), function.obstacle()), (Tier::Compiled, None));
    }
    let text = explanation.to_string();
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines[2], format!("square ({}:{SQUARE}): compiled tier, from its body", file!()));
    assert!(lines[4].ends_with("compiled tier, inactive"), "{text}");
}

#[test]
fn loops_branches_buffers_and_recursion_are_compiled() {
    #[differentiable]
    fn power(x: f64, n: u32) -> f64 {
        if n == 0 { 1.0 } else { x * power(x, n - 1) }
    }

    #[differentiable]
    fn cube_each(x: &[f64], out: &mut [f64]) {
        for i in 0..x.len() {
            out[i] = power(x[i], 3);
        }
    }

    #[differentiable]
    fn cubes(x: &[f64]) -> f64 {
        let mut buffer = vec![0.0; x.len()];
        cube_each(x, &mut buffer);
        buffer.iter().map(|y| 2.0 * y).sum::<f64>()
    }

    let explanation = explained!(cubes, [24.0, 54.0]);
    assert_compiled(&explanation);
    assert_eq!(names(&explanation), ["diff!", "cubes", "cube_each", "power"]);
}

#[test]
fn an_option() {
    #[differentiable]
    fn optional(x: &[f64]) -> f64 {
        let y = x[0] * x[1];
        let held = Some(y);
        if let Some(y) = held { 2.0 * y } else { 0.0 }
    }

    assert_compiled(&explained!(optional, [6.0, 4.0]));
}

#[test]
fn a_question_mark() {
    #[differentiable]
    fn tried(x: Option<f64>) -> Option<f64> {
        let y = x?;
        Some(y * y)
    }

    #[differentiable]
    fn caller(x: &[f64]) -> f64 {
        if let Some(y) = tried(Some(x[0])) { y } else { x[1] }
    }

    assert_compiled(&explained!(caller, [4.0, 0.0]));
}

#[test]
fn a_closure() {
    #[differentiable]
    fn closing(x: &[f64]) -> f64 {
        let a = x[0];
        let scale = |y: f64| a * y;
        scale(x[1])
    }

    assert_compiled(&explained!(closing, [3.0, 2.0]));
}

#[test]
fn a_slice_pattern_with_an_end() {
    #[differentiable]
    fn ends(x: &[f64]) -> f64 {
        let y = [x[0], 1.0, x[1]];
        let [first, .., last] = y;
        first * last
    }

    assert_compiled(&explained!(ends, [3.0, 2.0]));
}

#[test]
fn explicit_generic_arguments() {
    #[differentiable]
    fn times<const N: usize>(x: f64) -> f64 {
        x * N as f64
    }

    #[differentiable]
    fn explicit(x: &[f64]) -> f64 {
        let y = x[0] * x[1];
        times::<5>(y)
    }

    assert_compiled(&explained!(explicit, [15.0, 10.0]));
}

#[test]
fn a_mutable_reference_chosen_at_run_time() {
    #[differentiable]
    fn chosen(x: &[f64]) -> f64 {
        let (mut a, mut b) = (x[0], x[1]);
        let larger = if a > b { &mut a } else { &mut b }; // chosen
        *larger *= x[0];
        a + b
    }

    let reason = "a `&mut` is stored, returned or chosen at run time";
    assert_falls_back(&explained!(chosen, [4.0, 2.0]), "chosen", reason);
}

#[test]
fn a_method_of_a_trait() {
    #[differentiable]
    trait Area {
        fn area(&self) -> f64;
    }

    #[differentiable]
    impl Area for Pair {
        fn area(&self) -> f64 {
            self.a * self.b
        }
    }

    #[differentiable]
    fn through_trait(x: &[f64]) -> f64 {
        let pair = Pair { a: x[0], b: x[1] };
        pair.area()
    }

    assert_compiled(&explained!(through_trait, [3.0, 2.0]));
}

#[test]
fn an_enum() {
    #[derive(Differentiable)]
    enum Shape {
        Square { side: f64 },
    }

    #[differentiable]
    fn variant(x: &[f64]) -> f64 {
        let side = x[0] + x[1];
        let shape = Shape::Square { side };
        let Shape::Square { side } = shape;
        side * side
    }

    assert_compiled(&explained!(variant, [10.0, 10.0]));
}

#[test]
fn a_box_in_the_input() {
    #[derive(Differentiable)]
    struct Holder(Box<Pair>);

    #[differentiable]
    fn boxed(holder: &Holder) -> f64 {
        holder.0.a * holder.0.b
    }

    let (f, input) = (diff!(boxed), Holder(Box::new(Pair { a: 2.0, b: 3.0 })));
    assert_compiled(&f.explain());
    let gradient = HolderTangent(Box::new(PairTangent { a: 3.0, b: 2.0 }));
    assert_eq!(f.value_and_gradient(input), Ok((6.0, gradient)));
}

#[test]
fn an_index_of_the_users() {
    #[derive(Differentiable)]
    struct Reversed([f64; 2]);

    #[differentiable]
    impl Index<usize> for Reversed {
        type Output = f64;
        fn index(&self, i: usize) -> &f64 {
            &self.0[1 - i]
        }
    }

    #[differentiable]
    fn indexed(x: &[f64]) -> f64 {
        let reversed = Reversed([x[0], x[1]]);
        reversed[0] * 5.0
    }

    assert_compiled(&explained!(indexed, [0.0, 5.0]));
}

#[test]
fn an_inactive_function_that_may_change_active_values() {
    #[inactive]
    fn reset(x: &mut [f64; 2]) {
        x[0] = 5.0;
    }

    #[differentiable]
    fn watched(x: &[f64]) -> f64 {
        let mut y = [x[0], x[1]];
        reset(&mut y); // watched
        y[0] * y[1]
    }

    let reason = "an `#[inactive]` function is given a `&mut` to active values";
    assert_falls_back(&explained!(watched, [0.0, 5.0]), "watched", reason);
}

#[test]
fn constants_of_any_type_cause_no_fall_back() {
    #[differentiable]
    fn configured(x: &[f64]) -> f64 {
        let scale = Some(Box::new(5.0));
        match scale {
            Some(scale) => *scale * x[0],
            None => x[1],
        }
    }

    let explanation = explained!(configured, [5.0, 0.0]);
    assert!(explanation.is_compiled(), "{explanation}");
}

#[test]
fn the_body_of_diff_may_fall_back() {
    let f = diff!(|x: f64| {
        let (mut a, mut b) = (x, 1.0);
        let larger = if a > b { &mut a } else { &mut b }; // diff!
        *larger *= x;
        a * b
    });
    let reason = "a `&mut` is stored, returned or chosen at run time";
    assert_falls_back(&f.explain(), "diff!", reason);
    assert_eq!(f.value_and_gradient(3.0), Ok((9.0, 6.0)));
}

const ON_TAPE: u32 = line!() + 2;
#[differentiable(general)]
fn on_tape(x: f64) -> f64 {
    square(x)
}

#[test]
fn the_general_option_takes_callers_and_callees_with_it() {
    #[differentiable]
    fn above(x: &[f64]) -> f64 {
        let y = x[0] + x[1];
        on_tape(y) // above
    }

    let explanation = explained!(above, [10.0, 10.0]);
    assert_falls_back(&explanation, "above", "it calls `on_tape`, which is not compiled");
    let [_, _, marked, callee] = explanation.functions() else { panic!("{explanation}") };
    assert_eq!(marked.obstacle(), Some((ON_TAPE, "it has `#[differentiable(general)]`")));
    assert_eq!(
        callee.to_string(),
        format!(
            "square ({}:{SQUARE}): general tier, from its body; it follows its caller",
            file!()
        )
    );
}

#[test]
fn the_compiled_option_accepts_what_is_compiled() {
    #[differentiable(compiled)]
    fn strict(x: &[f64]) -> f64 {
        square(x[0]) * x[1]
    }

    assert!(explained!(strict, [12.0, 4.0]).is_compiled());
}

#[test]
fn the_compiled_option_refuses_a_fall_back_by_type() {
    #[differentiable(compiled)]
    fn refused(map: &BTreeMap<u8, f64>) -> f64 {
        map[&0] * map[&1] // refused
    }

    let (f, input) = (diff!(refused), BTreeMap::from([(0, 2.0), (1, 3.0)]));
    let Err(Error::NotCompiled(report)) = f.value_and_gradient(&input) else {
        panic!("{}", f.explain())
    };
    assert_eq!(report.name(), "refused");
    assert_eq!(report.obstacle().map(|(line, _)| line), Some(line_of("refused")));
    // Forward mode has one tier.
    assert_eq!(f.value_and_jvp(&input, &vec![5.0, 7.0]), Ok((6.0, 29.0)));
}
