//! The problems, and their answers in closed form.

/// A function that a [`Backend`](super::Backend) supplies. `x` is the input and `c` the context.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// `Σ xᵢ²`.
    SumOfSquares,
    /// `(x₀ x₁, x₁ + x₂)`.
    Pair,
    /// `7.5`, of an empty input.
    Constant,
    /// `(2, 3)`, of an empty input.
    ConstantPair,
    /// `-½ (x₀ - c₀)²`.
    Gaussian,
    /// `a² + Σ bᵢ²`, of a record whose scalar `a` is `x₀` and whose vector `b` is the rest.
    Record,
    /// `c₀ ‖x‖² + c₁`.
    ScaledNorm,
    /// `x₀ · d/dy y`, at `y = x₀`.
    NestedIdentity,
    /// `x₀ · d/dy (x₀ + y)`, at `y = 1`.
    NestedSum,
}

/// One point, and the answers there.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Call {
    /// The constants, which may differ from those of the call before.
    pub context: &'static [f64],
    /// The input.
    pub point: &'static [f64],
    /// The result's floats.
    pub value: &'static [f64],
    /// Row by row. For a scalar result it is the gradient.
    pub jacobian: &'static [f64],
    /// Each scalar problem's Hessian is this multiple of the identity.
    pub curvature: f64,
}

/// A problem that is prepared once, at zeros, and then called at each point in turn.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Case {
    /// `vector`, `empty`, `context`, `record`, `reuse`, `new context` or `nested`.
    pub group: &'static str,
    /// The function.
    pub problem: Problem,
    /// The points.
    pub calls: &'static [Call],
}

macro_rules! cases {
    ($($group:literal $problem:ident: $(
        $context:tt $point:tt => $value:tt $jacobian:tt $curvature:literal
    ),+;)*) => {
        &[$(Case { group: $group, problem: Problem::$problem, calls: &[$(Call {
            context: &$context,
            point: &$point,
            value: &$value,
            jacobian: &$jacobian,
            curvature: $curvature,
        }),+] }),*]
    };
}

/// The whole suite.
pub const CASES: &[Case] = cases! {
    "vector" SumOfSquares: [] [3., 1., 2.] => [14.] [6., 2., 4.] 2.;
    "vector" Pair: [] [2., 3., 4.] => [6., 7.] [3., 2., 0., 0., 1., 1.] 0.;
    "empty" Constant: [] [] => [7.5] [] 0.;
    "empty" ConstantPair: [] [] => [2., 3.] [] 0.;
    "context" Gaussian: [0.1] [0.3] => [-0.02] [-0.2] -1.;
    "record" Record: [] [3., 1., 2.] => [14.] [6., 2., 4.] 2.;
    "reuse" SumOfSquares:
        [] [1., 2., 3.] => [14.] [2., 4., 6.] 2.,
        [] [4., 5., 6.] => [77.] [8., 10., 12.] 2.,
        [] [0.5, -1., 2.] => [5.25] [1., -2., 4.] 2.;
    "reuse" Pair:
        [] [2., 3., 4.] => [6., 7.] [3., 2., 0., 0., 1., 1.] 0.,
        [] [5., 1., 7.] => [5., 8.] [1., 5., 0., 0., 1., 1.] 0.,
        [] [0., 4., -2.] => [0., 2.] [4., 0., 0., 0., 1., 1.] 0.;
    "new context" ScaledNorm:
        [2., 1.] [1., 2., 3.] => [29.] [4., 8., 12.] 4.,
        [3., 5.] [1., 2., 3.] => [47.] [6., 12., 18.] 6.,
        [2., 1.] [1., 2., 3.] => [29.] [4., 8., 12.] 4.;
    "nested" NestedIdentity: [] [1.] => [1.] [1.] 0.;
    "nested" NestedSum: [] [1.] => [1.] [1.] 0.;
};
