//! Expressions, references and types with no derive.

use ad::prelude::*;

check!(
    slice_patterns,
    underived_enum,
    underived_struct,
    nested_items,
    chosen_borrows,
    labels_and_ranges,
    associated_types,
    macro_arguments,
    walking_a_tree,
    advancing_a_slice,
    binding_modes,
    underived_entries,
    plain_helpers
);

#[differentiable]
fn slice_patterns(x: &[f64]) -> f64 {
    let v = x.to_vec();
    let a = match v[..] {
        [first, .., last] => first * last,
        _ => 0.0,
    };
    let b = match *x {
        [p, q, ref rest @ ..] => p * q * rest[0],
        _ => 0.0,
    };
    let &[c, _, d, _] = x else { return 0.0 };
    a * b + c / d
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Phase {
    Rising,
    Falling { since: usize },
}

struct Tally {
    steps: usize,
    phase: Phase,
}

impl Tally {
    fn bump(&mut self) {
        self.steps += 1;
    }
}

fn classify(y: f64) -> bool {
    y > 0.0
}

#[differentiable]
fn underived_enum(x: &[f64]) -> f64 {
    let (mut phase, mut sum) = (Phase::Rising, 0.0);
    for (i, &y) in x.iter().enumerate() {
        phase = match phase {
            Phase::Rising if y < 0.0 => Phase::Falling { since: i },
            Phase::Falling { since } if i > since + 1 => Phase::Rising,
            same => same,
        };
        sum += if phase == Phase::Rising { y * y } else { y.sin() };
    }
    sum
}

#[differentiable]
fn underived_struct(x: &[f64]) -> f64 {
    let mut tally = Tally { steps: x.len(), phase: Phase::Rising };
    let mut sum = 0.0;
    for (i, y) in x.iter().enumerate() {
        tally.bump();
        tally.steps += i;
        if classify(*y) {
            tally.phase = Phase::Falling { since: i };
        }
        if let Phase::Falling { since } = tally.phase {
            sum += y * x[since] * tally.steps as f64;
        }
    }
    sum
}

#[differentiable]
fn nested_items(x: &[f64]) -> f64 {
    #[derive(Differentiable, Clone, Copy)]
    struct Pair {
        a: f64,
        b: f64,
    }
    #[differentiable]
    impl Pair {
        fn norm(self) -> f64 {
            self.a.hypot(self.b)
        }
    }
    #[differentiable]
    fn twice(y: f64) -> f64 {
        K * y
    }
    enum Side {
        Left,
        Right,
    }
    const K: f64 = 2.0;
    static TABLE: [f64; 2] = [1.0, 3.0];
    use std::f64::consts::PI;
    let side = if x[0] > 0.0 { Side::Left } else { Side::Right };
    let pair = Pair { a: twice(x[0]), b: x[1] * TABLE[side as usize] };
    pair.norm() * PI * const { 1.0 + 2.0 }
}

#[differentiable]
fn chosen_borrows(x: &[f64]) -> f64 {
    let (mut a, mut b) = (x[0], x[1]);
    let mut target = &mut a;
    for &y in x {
        *target *= y;
        if y < 0.0 {
            target = &mut b;
            break;
        }
    }
    *target += x[2];
    *(if a > b { &mut a } else { &mut b }) *= x[3];
    for r in [&mut a, &mut b] {
        *r = r.sin();
    }
    a * b
}

#[differentiable]
fn labels_and_ranges(x: &[f64]) -> f64 {
    let y = 'found: {
        for &y in x {
            if y < 0.0 {
                break 'found y * y;
            }
        }
        0.0
    };
    let whole @ (p, _) = (x[0], x[2]);
    let z = match x[3] {
        small @ ..=0.1 => small,
        mid @ 0.1..1.0 => mid * mid,
        other => -other,
    };
    let (mut a, mut b);
    [a, b] = [y * p, whole.1];
    (a, b) = (b, a * z);
    _ = a + b;
    a %= x[3];
    a * b * f64::from(u8::from(a > 0.0))
}

#[differentiable]
trait Model {
    type State: Clone;
    const ORDER: usize;
    fn start(&self) -> Self::State;
    fn advance(&self, state: &mut Self::State);
    fn read(state: &Self::State) -> f64;
}

#[derive(Differentiable)]
struct Decay<'a> {
    rates: &'a [f64],
}

#[differentiable]
impl Model for Decay<'_> {
    type State = [f64; 2];
    const ORDER: usize = 2;
    fn start(&self) -> [f64; 2] {
        [1.0, self.rates[0]]
    }
    fn advance(&self, [a, b]: &mut Self::State) {
        *a *= self.rates[1];
        *b += *a * self.rates[2];
    }
    fn read(state: &Self::State) -> f64 {
        state[1]
    }
}

#[differentiable]
fn simulate<M: Model>(model: &M) -> f64 {
    let mut state = model.start();
    for _ in 0..M::ORDER {
        model.advance(&mut state);
    }
    M::read(&state.clone())
}

#[differentiable]
fn associated_types(x: &[f64]) -> f64 {
    simulate(&Decay { rates: x })
}

macro_rules! power {
    ($name:ident, $ty:ty, |$y:ident| $body:expr, $k:expr) => {
        #[differentiable]
        fn $name($y: $ty) -> $ty {
            let y = f64::sqrt($k * 2.0);
            $body * y
        }
    };
}
power!(sum_squared, f64, |y| y * y + y, 1.5 + 0.5);

#[test]
fn a_fragment_keeps_its_precedence() {
    assert_eq!(sum_squared(3.0), 24.0);
    assert_eq!(diff!(sum_squared).value_and_gradient(3.0).unwrap(), (24.0, 14.0));
}

#[differentiable]
fn macro_arguments(x: &[f64]) -> f64 {
    use std::fmt::Write;
    let (mut v, mut text) = (x.to_vec(), String::new());
    write!(text, "{:.1}", v.pop().unwrap()).unwrap();
    writeln!(&mut text, "{y:w$}", y = v[0].sin(), w = 3).ok();
    assert_eq!(v.clone()[..1], x[..1], "{}", v.remove(0));
    assert!(v.iter().all(|y| y.is_finite()));
    let names = [String::from("a")];
    println!("{} {:?}", names[v.len() - 3], v.iter().map(|y| y * 2.0).collect::<Vec<_>>());
    println!("{}", format_args!("{}", v[0]));
    v[2] * text.len() as f64
}

#[derive(Differentiable)]
enum Tree {
    Leaf(f64),
    Fork(Box<Tree>, Box<Tree>),
}

#[differentiable]
fn walking_a_tree(x: &[f64]) -> f64 {
    let leaf = |y| Box::new(Tree::Leaf(y));
    let mut tree = Tree::Fork(leaf(x[0]), Box::new(Tree::Fork(leaf(x[1]), leaf(x[2]))));
    let mut at = &mut tree;
    while let Tree::Fork(_, right) = at {
        at = right;
    }
    if let Tree::Leaf(y) = at {
        *y *= x[3];
    }
    let (mut stack, mut product) = (vec![&tree], 1.0);
    while let Some(node) = stack.pop() {
        match node {
            &Tree::Leaf(y) => product *= y,
            Tree::Fork(a, b) => stack.extend([a.as_ref(), &**b]),
        }
    }
    product
}

#[differentiable]
fn advancing_a_slice(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut rest = &mut v[..];
    while let [a, b, tail @ ..] = rest {
        *a *= *b;
        rest = tail;
    }
    let m = [[v[0], v[1]], [v[2], v[3]]];
    let [[a, b], [c, d]] = m;
    let [[p, _], row] = &m;
    a * d - b * c + p * row[0]
}

#[differentiable]
fn binding_modes(x: &[f64]) -> f64 {
    let mut best: Option<(usize, f64)> = None;
    for (i, &y) in x.iter().enumerate() {
        match best {
            Some((_, ref mut top)) if *top > y => *top += 0.1 * y,
            _ => best = Some((i, y)),
        }
    }
    let Some((i, top)) = best else { unreachable!() };
    let mut k = i;
    let y = loop {
        k += 1;
        if k >= 3 {
            break x[k] * top;
        }
    };
    y * x[0]
}

#[differentiable]
fn underived_entries(x: &[f64]) -> f64 {
    let mut phases = vec![Phase::Rising; x.len()];
    for (i, y) in x.iter().enumerate() {
        if *y < 0.0 {
            phases[i] = Phase::Falling { since: i };
        }
    }
    let signs: Vec<Phase> = x
        .iter()
        .map(|&y| if y > 1.0 { Phase::Rising } else { Phase::Falling { since: 0 } })
        .collect();
    let mut sum = 0.0;
    for (y, phase) in x.iter().zip(&phases) {
        sum += if *phase == signs[0] { y * y } else { *y };
    }
    sum
}

fn weight(i: usize, n: usize) -> f64 {
    i as f64 / n as f64
}

#[differentiable]
fn plain_helpers(x: &[f64]) -> f64 {
    let n = x.iter().count();
    let mut sum = 0.0;
    for (i, y) in x.iter().enumerate() {
        sum += weight(i, n) * y * weight(x.len(), (x[2] as usize).max(1));
    }
    sum
}
