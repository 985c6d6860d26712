//! Cloning an iterator clones what it holds, which must keep its floats.

use std::collections::VecDeque;
use std::iter;

use ad::prelude::*;

check!(faithful_clones);

#[derive(Differentiable, Clone)]
struct Steady(f64);

#[differentiable]
fn faithful_clones(x: &[f64]) -> f64 {
    let items = vec![Steady(x[0]), Steady(x[1])].into_iter().chain(iter::once(Steady(x[2])));
    let mut ahead = items.chain(iter::repeat_n(Steady(x[3]), 2)).peekable();
    let first = ahead.peek().unwrap().0;
    first * ahead.cycle().take(8).fold(0.0, |total, item| 0.5 * total + item.0)
}

#[derive(Differentiable)]
struct Fading(f64);

impl Clone for Fading {
    fn clone(&self) -> Self {
        Self(0.5 * self.0)
    }
}

#[differentiable]
impl Iterator for Fading {
    type Item = f64;
    fn next(&mut self) -> Option<f64> {
        Some(self.0)
    }
}

macro_rules! refused {
    ($($name:ident: $function:expr;)*) => {$(
        #[test]
        fn $name() {
            let error = $function.value_and_gradient(1.0).unwrap_err();
            assert!(error.to_string().contains("changed its floats"));
        }
    )*};
}
refused! {
    vector: diff!(|x: f64| vec![Fading(x)].into_iter().cycle().nth(1).unwrap().0);
    array: diff!(|x: f64| [Fading(x)].into_iter().clone().next().unwrap().0);
    deque: diff!(|x: f64| VecDeque::from([Fading(x)]).into_iter().cycle().nth(1).unwrap().0);
    option: diff!(|x: f64| Some(Fading(x)).into_iter().cycle().nth(1).unwrap().0);
    once: diff!(|x: f64| iter::once(Fading(x)).cycle().nth(1).unwrap().0);
    own_iterator: diff!(|x: f64| Fading(x).take(1).cycle().nth(1).unwrap());
    state: diff!(|x: f64| (0..1).scan(Fading(x), |s, _| Some(s.0)).cycle().nth(1).unwrap());
    peeked: diff!(|x: f64| {
        let mut items = iter::once(x).map(|a| Fading(a)).peekable();
        items.peek();
        items.clone().next().unwrap().0
    });
}
