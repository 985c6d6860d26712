//! Macros that are not std's, or have other names.

use std::panic as die;

use ad::prelude::*;

check!(renamed, formatting, failures, expanded, hygienic, places, repetitions);

/// Like those of another file, these are not expanded.
#[macro_use]
mod unseen {
    macro_rules! log {
        ($($part:tt)*) => {
            eprintln!("note: {}", format_args!($($part)*));
        };
    }
    macro_rules! close {
        ($a:expr, $b:expr) => {
            ($a - $b).abs() < 1.0
        };
    }
    macro_rules! bail {
        ($($part:tt)*) => {
            return Err(format!($($part)*).into())
        };
    }
    macro_rules! require {
        ($holds:expr, $error:expr) => {
            if !$holds {
                return Err($error);
            }
        };
    }
    macro_rules! rebind {
        ($name:ident, $value:expr) => {
            let $name = $name * $value;
        };
    }
}

#[differentiable]
fn renamed(x: &[f64]) -> f64 {
    if x[0] < 0.0 {
        die!("{} is negative", x[0]);
    }
    let Some(last) = x.last() else { die!("{:?} is empty", x) };
    let y = match x.len() {
        4 => x[1] * last,
        _ => die!("{:?}", x),
    };
    if y < 0.0 {
        y * x[2]
    } else {
        die!("{}", y);
    }
}

#[differentiable]
fn formatting(x: &[f64]) -> f64 {
    let mut sum = 0.0;
    for i in 0..4 {
        sum += x[i] * x[0];
        log!("{} after {}", sum, i);
        match i {
            _ if close!(x[i], x[0]) => sum *= x[3],
            _ => {}
        }
    }
    sum
}

#[differentiable]
fn root(y: f64) -> Result<f64, String> {
    require!(y < 2.0, format!("{:.1} is large", y));
    if y < 0.0 {
        bail!("{:.1} is negative", y);
    }
    log!("{}", y);
    if y > 1.0 {
        return Ok(y.sqrt());
    }
    bail!("it is small")
}

#[differentiable]
fn failures(x: &[f64]) -> f64 {
    let mut sum = 0.0;
    for &y in x {
        sum += match root(y) {
            Ok(root) => root,
            Err(text) => text.len() as f64 * y,
        };
    }
    sum
}

#[derive(Differentiable)]
struct TooLarge(f64);

#[differentiable]
fn bounded(y: f64) -> Result<f64, TooLarge> {
    require!(y < 1.0, TooLarge(y));
    Ok(y)
}

#[test]
fn a_float_in_a_hidden_error_is_refused() {
    let f = diff!(|y: f64| match bounded(y) {
        Ok(y) | Err(TooLarge(y)) => y,
    });
    assert_eq!(f.value_and_gradient(0.5).unwrap(), (0.5, 1.0));
    assert!(f.value_and_gradient(2.0).unwrap_err().to_string().contains("holds a float"));
}

#[differentiable]
fn rebinding(x: f64) -> f64 {
    let y = 2.0;
    rebind!(y, x);
    y
}

#[test]
fn a_hidden_declaration_is_refused() {
    let error = diff!(rebinding).value_and_gradient(3.0).unwrap_err();
    assert!(error.to_string().contains("declares a variable"), "{error}");
}

#[differentiable]
fn expanded(x: &[f64]) -> f64 {
    let mut sum = x[3];
    macro_rules! square {
        ($e:expr) => {
            $e * $e
        };
    }
    macro_rules! step {
        (add $e:expr) => {
            sum += $e;
        };
        ($name:ident <= $e:expr) => {
            let $name = square!($e);
        };
        ($name:ident < $e:expr) => {
            if $name < $e {
                return sum * $name;
            }
        };
    }
    step!(add 1.0 / square!(x[0] + x[1]));
    step!(y <= x[2] - sum);
    step!(y < -1.0);
    step!(y < 100.0);
    sum
}

#[differentiable]
fn hygienic(x: &[f64]) -> f64 {
    macro_rules! blend {
        ($a:expr, $b:expr) => {{
            let t = $a.sin();
            t * $b + t
        }};
    }
    let t = x[0] * x[1];
    blend!(x[2], t) + blend!(blend!(t, x[3]), blend!(x[1], t)) * t
}

#[differentiable]
fn places(x: &[f64]) -> f64 {
    let mut m = x.to_vec();
    macro_rules! at {
        ($i:expr, $j:expr) => {
            m[2 * $i + $j]
        };
    }
    at!(0, 1) *= at!(1, 0);
    at!(1, 1) = at!(0, 0).sin();
    at!(0, 0) * at!(1, 1) - at!(0, 1) * at!(2 - 1, 0)
}

#[differentiable]
fn repetitions(x: &[f64]) -> f64 {
    macro_rules! horner {
        ($y:expr; $c:expr) => { $c };
        ($y:expr; $c:expr, $($rest:expr),+ $(,)?) => { $c + $y * horner!($y; $($rest),+) };
    }
    horner!(x[0]; x[1], 2.0, x[2] - x[3], -1.5,)
}

#[test]
fn a_capture_is_not_a_parameter_that_a_macro_names_alike() {
    macro_rules! scaled {
        ($factor:expr) => {
            diff!(|y: f64| $factor * y)
        };
    }
    let y = 2.0;
    assert_eq!(scaled!(y).value_and_gradient(5.0), Ok((10.0, 2.0)));
}
