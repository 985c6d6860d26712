//! How a closure takes what it captures.

use ad::prelude::*;

check!(shares_a_mutable_parameter, one_method_twice, in_a_generator, seen_elsewhere, own_entry);

#[differentiable]
fn first(values: &[f64]) -> f64 {
    values[0]
}

#[differentiable]
fn double(values: &mut [f64]) -> f64 {
    values[0] *= values[1];
    values[0]
}

#[differentiable]
fn passes_on(out: &mut [f64]) -> f64 {
    let read = |by: f64| by * first(out);
    let before = read(out[1]);
    let mut write = |by: f64| by * double(out);
    write(before)
}

#[differentiable]
fn shares_a_mutable_parameter(x: &[f64]) -> f64 {
    passes_on(&mut x.to_vec())
}

#[derive(Differentiable)]
struct Body {
    mass: f64,
}

#[differentiable]
impl Body {
    fn kick(&mut self, by: f64) -> f64 {
        self.mass *= by;
        self.mass
    }
}

#[differentiable]
fn twice(mut f: impl FnMut(usize) -> f64) -> f64 {
    f(1) * f(2)
}

#[differentiable]
fn one_method_twice(x: &[f64]) -> f64 {
    let mut body = Body { mass: x[0] };
    let Body { mass } = body;
    twice(|i| body.kick(x[i]) + body.kick(mass))
}

#[differentiable]
fn in_a_generator(x: &[f64]) -> f64 {
    let mut body = Body { mass: x[0] };
    body.mass += x[3];
    let kicks: [f64; 2] = std::array::from_fn(|i| body.kick(x[i]));
    kicks[1]
}

#[differentiable]
fn seen_elsewhere(x: &[f64]) -> f64 {
    let mut body = Body { mass: x[0] };
    body.mass += x[3];
    body.kick(x[1]);
    twice(|i| body.kick(x[i]))
}

#[differentiable]
fn own_entry(x: &[f64]) -> f64 {
    let mut pairs = vec![(x[0], x[1])];
    pairs.push(*pairs.last().unwrap());
    let last = &pairs[1];
    pairs.push((last.1, x[2]));
    pairs.iter().map(|pair| pair.0 * pair.1).sum()
}
