//! Generic parameters that can give only text or integers.

use std::fmt::Display;

use ad::prelude::*;

check!(named);

#[derive(Differentiable)]
struct Channel {
    name: String,
    gain: f64,
}

#[differentiable]
impl Channel {
    fn new(name: impl Into<String>, gain: f64) -> Self {
        Self { name: name.into(), gain }
    }

    fn gain_if<S: AsRef<str>>(&self, name: S, otherwise: impl Into<u64> + Display) -> f64 {
        if self.name == name.as_ref() { self.gain } else { self.gain * otherwise.into() as f64 }
    }
}

#[differentiable]
fn named(x: &[f64]) -> f64 {
    let first = Channel::new("first", x[0]);
    let second = Channel::new(&first.name, x[1]);
    first.gain_if(&second.name, 2_u8) * second.gain_if("other", 3_u32)
}
