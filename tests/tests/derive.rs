//! Tangent types, derived and built in, against closed forms in every mode.

use std::marker::PhantomData;

use ad::NoTangent;
use ad::prelude::*;
use ad_host_tests::workloads::learning::{Lstm, LstmTangent};

/// Checks the value and the gradient in reverse mode, and the slope along `direction` in forward
/// mode. All the numbers in this file are exact in binary.
macro_rules! check {
    ($f:expr, $input:expr, $value:expr, $gradient:expr, $direction:expr => $slope:expr) => {{
        let (f, input, value, gradient) = ($f, $input, $value, $gradient);
        let expected = (value, gradient.clone());
        assert_eq!(f.value_and_gradient(input).unwrap(), expected, "reverse");
        assert_eq!(f.value_and_gradient_taped(input).unwrap(), expected, "taped");
        assert_eq!(f.value_and_jvp(input, &$direction).unwrap(), (value, $slope), "forward");
        let mut prepared = f.prepare(input).unwrap();
        for _ in 0..2 {
            assert_eq!(prepared.value_and_gradient(input).unwrap(), (value, &gradient), "prepared");
        }
    }};
}

#[derive(Differentiable)]
struct Point {
    x: f64,
    y: f64,
}

const POINT: Point = Point { x: 2.0, y: 3.0 };

fn along(x: f64, y: f64) -> PointTangent {
    PointTangent { x, y }
}

#[test]
fn a_struct() {
    let f = diff!(|p: &Point| p.x * p.x * p.y);
    check!(f, &POINT, 12.0, along(12.0, 4.0), along(1.0, 10.0) => 52.0);
}

#[test]
fn a_tuple_struct_with_both_float_types() {
    #[derive(Differentiable)]
    struct Mixed(f64, usize, f32);

    let f = diff!(|m: &Mixed| m.0 * m.1 as f64 * m.2 as f64);
    let gradient = MixedTangent(15.0, NoTangent, 6.0);
    check!(f, &Mixed(2.0, 3, 5.0), 30.0, gradient, MixedTangent(1.0, NoTangent, 10.0) => 75.0);
}

#[test]
fn a_unit_struct() {
    #[derive(Differentiable)]
    struct Unit;

    let f = diff!(|p: &(Unit, f64)| p.1 * p.1);
    check!(f, &(Unit, 3.0), 9.0, (NoTangent, 6.0), (NoTangent, 2.0) => 12.0);
}

#[derive(Differentiable)]
enum Shape {
    Empty,
    Square(f64),
    Rectangle { width: f64, height: f64 },
}

#[differentiable]
fn area(shape: &Shape) -> f64 {
    match shape {
        Shape::Empty => 0.0,
        Shape::Square(side) => side * side,
        Shape::Rectangle { width, height } => width * height,
    }
}

#[test]
fn each_variant_of_an_enum() {
    use ShapeTangent::{Empty, Rectangle, Square};
    check!(diff!(area), &Shape::Empty, 0.0, Empty, Empty => 0.0);
    check!(diff!(area), &Shape::Square(3.0), 9.0, Square(6.0), Square(2.0) => 12.0);
    let shape = Shape::Rectangle { width: 2.0, height: 3.0 };
    let gradient = Rectangle { width: 3.0, height: 2.0 };
    check!(diff!(area), &shape, 6.0, gradient, Rectangle { width: 1.0, height: 10.0 } => 23.0);
}

#[test]
fn bounds_where_clauses_and_defaults() {
    #[derive(Differentiable)]
    struct Pair<A: Copy, B = f64>
    where
        B: Sized,
    {
        a: A,
        b: B,
    }

    let f = diff!(|p: &Pair<f64>| p.a * p.b);
    let gradient = PairTangent { a: 3.0, b: 2.0 };
    check!(f, &Pair { a: 2.0, b: 3.0 }, 6.0, gradient, PairTangent { a: 1.0, b: 10.0 } => 23.0);

    let f = diff!(|p: &Pair<u8, Point>| p.a as f64 * p.b.x * p.b.y);
    let tangent = |x, y| PairTangent { a: NoTangent, b: along(x, y) };
    check!(f, &Pair { a: 2, b: POINT }, 12.0, tangent(6.0, 4.0), tangent(1.0, 10.0) => 46.0);
}

#[test]
fn const_generics() {
    #[derive(Differentiable)]
    struct Vector<const N: usize = 2>([f64; N]);

    #[differentiable]
    fn squares<const N: usize>(v: &Vector<N>) -> f64 {
        let mut sum = 0.0;
        for i in 0..N {
            sum += v.0[i] * v.0[i];
        }
        sum
    }

    let f = diff!(|v: &Vector| squares(v));
    let gradient = VectorTangent([2.0, 4.0]);
    check!(f, &Vector([1.0, 2.0]), 5.0, gradient, VectorTangent([1.0, 10.0]) => 42.0);
    let f = diff!(|v: &Vector<0>| squares(v));
    check!(f, &Vector([]), 0.0, VectorTangent([]), VectorTangent([]) => 0.0);
}

/// Has no derive, nor any other trait.
struct Opaque(f64);

#[test]
fn a_phantom_parameter_needs_no_derive() {
    #[derive(Differentiable)]
    struct Length<Unit>(f64, PhantomData<Unit>);

    let f = diff!(|l: &Length<Opaque>| l.0 * l.0);
    let gradient = LengthTangent(6.0, NoTangent);
    check!(f, &Length(3.0, PhantomData), 9.0, gradient, LengthTangent(2.0, NoTangent) => 12.0);
}

#[test]
fn a_recursive_enum() {
    #[derive(Differentiable)]
    enum List {
        Link(f64, Box<List>),
        End,
    }

    #[differentiable]
    fn product(list: &List) -> f64 {
        match list {
            List::Link(head, tail) => head * product(tail),
            List::End => 1.0,
        }
    }

    let list = List::Link(2.0, Box::new(List::Link(3.0, Box::new(List::End))));
    let link = |head, tail| ListTangent::Link(head, Box::new(tail));
    let tangent = |a, b| link(a, link(b, ListTangent::End));
    check!(diff!(product), &list, 6.0, tangent(3.0, 2.0), tangent(1.0, 10.0) => 23.0);
}

#[test]
fn a_generic_recursive_struct() {
    #[derive(Differentiable)]
    struct Tree<T> {
        value: T,
        children: Vec<Tree<T>>,
    }

    #[differentiable]
    fn product(tree: &Tree<f64>) -> f64 {
        let mut result = tree.value;
        for child in &tree.children {
            result *= product(child);
        }
        result
    }

    let leaf = |value| Tree { value, children: vec![] };
    let tree = Tree { value: 2.0, children: vec![leaf(3.0), leaf(5.0)] };
    let leaf = |value| TreeTangent { value, children: vec![] };
    let tangent = |value, a, b| TreeTangent { value, children: vec![leaf(a), leaf(b)] };
    let gradient = tangent(15.0, 10.0, 6.0);
    check!(diff!(product), &tree, 30.0, gradient, tangent(1.0, 10.0, 100.0) => 715.0);
}

#[test]
fn mutually_recursive_types() {
    #[derive(Differentiable)]
    struct Term {
        factor: f64,
        rest: Rest,
    }

    #[derive(Differentiable)]
    enum Rest {
        Term(Box<Term>),
        Number(f64),
    }

    #[differentiable]
    fn evaluate(term: &Term) -> f64 {
        match &term.rest {
            Rest::Term(inner) => term.factor * evaluate(inner),
            Rest::Number(number) => term.factor * number,
        }
    }

    let inner = Term { factor: 3.0, rest: Rest::Number(5.0) };
    let term = Term { factor: 2.0, rest: Rest::Term(Box::new(inner)) };
    let tangent = |a, b, c| {
        let inner = TermTangent { factor: b, rest: RestTangent::Number(c) };
        TermTangent { factor: a, rest: RestTangent::Term(Box::new(inner)) }
    };
    let gradient = tangent(15.0, 10.0, 6.0);
    check!(diff!(evaluate), &term, 30.0, gradient, tangent(1.0, 10.0, 100.0) => 715.0);
}

#[derive(Differentiable)]
struct View<'a> {
    entries: &'a [f64],
    scale: &'a f64,
    label: &'a str,
}

#[differentiable]
fn scaled(view: &View<'_>) -> f64 {
    view.entries.iter().map(|x| x * x).sum::<f64>() * view.scale * view.label.len() as f64
}

#[test]
fn borrowed_fields() {
    let view = View { entries: &[1.0, 2.0], scale: &3.0, label: "ab" };
    let tangent = |entries, scale| ViewTangent { entries, scale, label: NoTangent };
    let (gradient, direction) = (tangent(vec![12.0, 24.0], 10.0), tangent(vec![1.0, 10.0], 100.0));
    check!(diff!(scaled), &view, 30.0, gradient, direction => 1252.0);
}

#[test]
fn a_gradient_outlives_the_borrowed_data() {
    let gradient = {
        let (entries, scale, label) = (vec![1.0, 2.0], 3.0, String::from("ab"));
        let view = View { entries: &entries, scale: &scale, label: &label };
        diff!(scaled).value_and_gradient(&view).unwrap().1
    };
    assert_eq!((gradient.entries, gradient.scale), (vec![12.0, 24.0], 10.0));
}

#[derive(Differentiable)]
struct Weighted {
    x: f64,
    #[ad(skip)]
    weight: f64,
    #[ad(skip)]
    offset: Opaque,
}

#[test]
fn a_skipped_field_reads_as_a_constant() {
    let f = diff!(|w: &Weighted| w.weight * w.x * (w.x + w.offset.0));
    let input = Weighted { x: 2.0, weight: 3.0, offset: Opaque(1.0) };
    check!(f, &input, 18.0, WeightedTangent { x: 15.0 }, WeightedTangent { x: 2.0 } => 30.0);
}

#[test]
fn storing_in_a_skipped_field_cuts_the_derivative() {
    #[differentiable]
    fn built(x: f64) -> f64 {
        let w = Weighted { x, weight: x * x, offset: Opaque(0.0) };
        w.x * w.weight
    }

    #[differentiable]
    fn assigned(x: f64) -> f64 {
        let mut w = Weighted { x, weight: 0.0, offset: Opaque(0.0) };
        w.weight = x;
        w.weight *= x;
        w.offset.0 = x;
        w.x * w.weight + w.offset.0
    }

    check!(diff!(built), 3.0, 27.0, 9.0, 2.0 => 18.0);
    check!(diff!(assigned), 3.0, 30.0, 9.0, 2.0 => 18.0);
}

#[test]
fn skipped_fields_keep_their_positions() {
    #[derive(Differentiable)]
    struct Tagged<T>(#[ad(skip)] T, f64);

    let f = diff!(|t: &Tagged<Opaque>| t.0.0 * t.1);
    let gradient = TaggedTangent(NoTangent, 2.0);
    check!(f, &Tagged(Opaque(2.0), 3.0), 6.0, gradient, TaggedTangent(NoTangent, 5.0) => 10.0);
}

#[test]
fn a_skipped_field_of_a_variant() {
    #[derive(Differentiable)]
    enum Cost {
        Scaled(#[ad(skip)] f64, f64),
    }

    let f = diff!(|x: f64| {
        let Cost::Scaled(scale, value) = Cost::Scaled(x * x, x);
        scale * value
    });
    check!(f, 3.0, 27.0, 9.0, 2.0 => 18.0);
}

#[test]
fn a_skipped_parameter() {
    #[differentiable]
    fn weigh(x: f64, #[ad(skip)] weight: f64, #[ad(skip)] offset: &Opaque) -> f64 {
        x * weight + offset.0
    }

    check!(diff!(|x: f64| weigh(x, x * x, &Opaque(1.0))), 3.0, 28.0, 9.0, 2.0 => 18.0);
}

mod sealed {
    use ad::prelude::*;

    #[derive(Differentiable)]
    struct Hidden(f64);

    #[derive(Differentiable)]
    pub struct Public {
        pub shown: f64,
        hidden: Hidden,
    }

    #[differentiable]
    impl Public {
        pub fn new(shown: f64, hidden: f64) -> Self {
            Self { shown, hidden: Hidden(hidden) }
        }

        pub fn product(&self) -> f64 {
            self.shown * self.hidden.0
        }
    }

    pub fn tangent(shown: f64, hidden: f64) -> PublicTangent {
        PublicTangent { shown, hidden: HiddenTangent(hidden) }
    }
}

#[test]
fn a_private_field_type_in_a_public_struct() {
    use sealed::{Public, tangent};
    let f = diff!(|p: &Public| p.product());
    check!(f, &Public::new(2.0, 3.0), 6.0, tangent(3.0, 2.0), tangent(1.0, 10.0) => 23.0);
}

#[test]
fn fields_behind_aliases() {
    type Scalar = f64;
    type Many<T> = Vec<T>;
    type Count = usize;

    #[derive(Differentiable)]
    struct Cloud(Scalar, Many<Point>, Count);

    let f = diff!(|c: &Cloud| c.0 * c.1[c.2].y);
    let tangent = |scale, x, y| CloudTangent(scale, vec![along(x, y)], NoTangent);
    let gradient = tangent(3.0, 0.0, 5.0);
    check!(f, &Cloud(5.0, vec![POINT], 0), 15.0, gradient, tangent(1.0, 10.0, 100.0) => 503.0);
}

#[test]
fn a_field_from_another_crate() {
    #[derive(Differentiable)]
    struct Scaled(f64, Lstm);

    let f = diff!(|s: &Scaled| s.0 * s.1.weights[0] + s.1.biases[0]);
    let input = Scaled(2.0, Lstm { weights: vec![3.0], biases: vec![5.0], ends: vec![] });
    let tangent = |scale, weight, bias| {
        let lstm = LstmTangent { weights: vec![weight], biases: vec![bias], ends: vec![] };
        ScaledTangent(scale, lstm)
    };
    check!(f, &input, 11.0, tangent(3.0, 2.0, 1.0), tangent(1.0, 10.0, 100.0) => 123.0);
}

#[test]
fn a_tuple() {
    let f = diff!(|t: &(f64, (i32, Point))| t.0 * t.1.0 as f64 * t.1.1.y);
    let tangent = |a, x, y| (a, (NoTangent, along(x, y)));
    let gradient = tangent(6.0, 0.0, 10.0);
    check!(f, &(5.0, (2, POINT)), 30.0, gradient, tangent(1.0, 10.0, 100.0) => 1006.0);
}

#[test]
fn an_array() {
    let f = diff!(|m: &[[f64; 2]; 2]| m[0][0] * m[1][1] - m[0][1] * m[1][0]);
    let gradient = [[4.0, -3.0], [-2.0, 1.0]];
    check!(f, &[[1.0, 2.0], [3.0, 4.0]], -2.0, gradient, [[1.0, 10.0], [100.0, 1e3]] => 774.0);
}

#[test]
fn a_slice_of_structs() {
    let f = diff!(|points: &[Point]| points.iter().map(|p| p.x * p.y).sum::<f64>());
    let points = [POINT, Point { x: 5.0, y: 7.0 }];
    let gradient = vec![along(3.0, 2.0), along(7.0, 5.0)];
    check!(f, &points[..], 41.0, gradient, vec![along(1.0, 0.0), along(0.0, 10.0)] => 53.0);
}

#[test]
fn a_ragged_vec() {
    let f = diff!(|v: &Vec<Vec<f64>>| v[0][0] * v[2][1]);
    let tangent = |a, b, c| vec![vec![a], vec![], vec![b, c]];
    let gradient = tangent(5.0, 0.0, 2.0);
    check!(f, &tangent(2.0, 3.0, 5.0), 10.0, gradient, tangent(1.0, 10.0, 100.0) => 205.0);
}

#[test]
fn an_option() {
    let f = diff!(|x: &Option<f64>| if let Some(x) = x { x * x } else { 1.0 });
    check!(&f, &Some(3.0), 9.0, Some(6.0), Some(2.0) => 12.0);
    check!(&f, &None, 1.0, None, None => 0.0);
}

#[test]
fn a_result() {
    let f = diff!(|r: &Result<Point, f64>| match r {
        Ok(p) => p.x * p.y,
        Err(x) => x * x,
    });
    check!(&f, &Ok(POINT), 6.0, Ok(along(3.0, 2.0)), Ok(along(1.0, 10.0)) => 23.0);
    check!(&f, &Err(3.0), 9.0, Err(6.0), Err(2.0) => 12.0);
}

#[test]
fn boxes() {
    let f = diff!(|b: &(Box<Point>, Box<[f64]>)| b.0.x * b.1[0]);
    let input = (Box::new(POINT), Box::from([5.0]));
    let tangent = |x, y, z| (Box::new(along(x, y)), Box::new(vec![z]));
    check!(f, &input, 10.0, tangent(5.0, 0.0, 2.0), tangent(1.0, 10.0, 100.0) => 205.0);
}

#[test]
fn a_gradient_prints_the_fields_that_carry_a_derivative() {
    #[derive(Differentiable)]
    struct Model {
        r#type: f64,
        label: String,
        #[ad(skip)]
        weight: f64,
        shapes: Vec<Shape>,
        origin: Option<Point>,
    }

    let f = diff!(|m: &Model| m.r#type * m.weight + area(&m.shapes[0]) + m.label.len() as f64);
    let (label, shapes) = ("model".to_owned(), vec![Shape::Square(3.0), Shape::Empty]);
    let model = Model { r#type: 1.0, label, weight: 2.0, shapes, origin: Some(POINT) };
    assert_eq!(
        format!("{:?}", f.value_and_gradient(&model).unwrap().1),
        "ModelTangent { type: 2.0, shapes: [Square(6.0), Empty], \
         origin: Some(PointTangent { x: 0.0, y: 0.0 }) }"
    );
    assert_eq!(
        format!("{:#.2?}", along(1.0, 0.5)),
        "PointTangent {\n    x: 1.00,\n    y: 0.50,\n}"
    );
}

type Eleven = (f64, f64, f64, f64, f64, f64, f64, f64, f64, f64, f64);
type Five = (f64, f64, f64, f64, f64);
/// 33 floats, nested 5 deep.
type Deep = ((((Eleven, Eleven),), Eleven),);
/// 33 + 5 floats, nested 9 deep.
type Deeper = ((((Deep,), Five),),);

/// The entries are `scale` times 1, 2, … 33.
fn deep(scale: f64) -> Deep {
    let eleven = |start: f64| {
        let at = |i: u8| scale * (start + f64::from(i));
        (at(1), at(2), at(3), at(4), at(5), at(6), at(7), at(8), at(9), at(10), at(11))
    };
    ((((eleven(0.0), eleven(11.0)),), eleven(22.0)),)
}

/// The entries are `scale` times 1, 2, … 38.
fn deeper(scale: f64) -> Deeper {
    let five = (34.0 * scale, 35.0 * scale, 36.0 * scale, 37.0 * scale, 38.0 * scale);
    ((((deep(scale),), five),),)
}

#[differentiable]
fn eleven_squares(t: &Eleven) -> f64 {
    let (a, b, c, d, e, f, g, h, i, j, k) = *t;
    a * a + b * b + c * c + d * d + e * e + f * f + g * g + h * h + i * i + j * j + k * k
}

#[differentiable]
fn deep_squares(t: &Deep) -> f64 {
    eleven_squares(&t.0.0.0.0) + eleven_squares(&t.0.0.0.1) + eleven_squares(&t.0.1)
}

#[differentiable]
fn deeper_squares(t: &Deeper) -> f64 {
    let ((((deep,), (a, b, c, d, e)),),) = t;
    deep_squares(deep) + a * a + b * b + c * c + d * d + e * e
}

#[test]
fn tuples_nested_five_deep() {
    let sum = 33.0 * 34.0 * 67.0 / 6.0;
    check!(diff!(deep_squares), &deep(1.0), sum, deep(2.0), deep(3.0) => 6.0 * sum);
}

#[test]
fn tuples_nested_nine_deep() {
    let sum = 38.0 * 39.0 * 77.0 / 6.0;
    check!(diff!(deeper_squares), &deeper(1.0), sum, deeper(2.0), deeper(3.0) => 6.0 * sum);
}
