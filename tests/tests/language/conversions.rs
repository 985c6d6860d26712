//! Errors that become a `dyn Error`, and the user's own `TryFrom`.

use std::error::Error;
use std::fmt;

use ad::prelude::*;

check!(boxed_errors, tried);

#[derive(Debug, Differentiable)]
struct Excess(f64);

#[derive(Debug)]
struct Negative;

macro_rules! errors {
    ($($name:ident)*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($name))
            }
        }
        impl Error for $name {}
    )*};
}
errors!(Excess Negative);

#[differentiable]
fn below(y: f64, limit: f64) -> Result<f64, Excess> {
    if y < limit { Ok(y) } else { Err(Excess(y - limit)) }
}

#[differentiable]
fn root(y: f64) -> Result<f64, Box<dyn Error>> {
    if y < 0.0 {
        return Err(Box::new(Negative));
    } else if y > 4.0 {
        return Err(Excess(y).into());
    } else if y > 2.0 {
        return Err(Box::new(Excess(y)));
    }
    Ok(below(y, 1.0)?.sqrt())
}

#[differentiable]
fn boxed_errors(x: &[f64]) -> f64 {
    let or_length = |y: f64| root(y).unwrap_or_else(|error| y * error.to_string().len() as f64);
    x.iter().map(|&y| or_length(y) * or_length(2.0 * y)).sum()
}

#[derive(Differentiable)]
struct Gap(f64);

#[differentiable]
impl TryFrom<Vec<f64>> for Gap {
    type Error = Excess;
    fn try_from(ends: Vec<f64>) -> Result<Self, Excess> {
        Ok(Gap(below(ends[0] * ends[1], 5.0)?))
    }
}

#[differentiable]
impl TryFrom<[f64; 2]> for Gap {
    type Error = Excess;
    fn try_from([a, b]: [f64; 2]) -> Result<Self, Excess> {
        Ok(Gap(below(a - b, 5.0)?))
    }
}

#[differentiable]
fn tried(x: &[f64]) -> f64 {
    let second: Gap = [x[2], x[3]].try_into().unwrap();
    Gap::try_from(x.to_vec()).unwrap().0 * second.0
}
