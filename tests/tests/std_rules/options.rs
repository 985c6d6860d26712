//! `Option` and `Result`.

use ad::prelude::*;

use crate::weigh;

check!(
    option_values,
    option_closures,
    option_places,
    option_with_no_tangent,
    result_values,
    result_closures
);

#[differentiable]
fn positive(a: f64) -> Option<f64> {
    (a > 0.0).then_some(a)
}

#[differentiable]
fn signed(a: f64) -> Result<f64, f64> {
    if a > 0.0 { Ok(a) } else { Err(a * a) }
}

#[differentiable]
fn option_values(x: &[f64]) -> f64 {
    let (some, none) = (positive(x[0]), positive(x[1]));
    let (a, b) = some.zip(positive(x[2])).unzip();
    weigh(&[
        some.expect("positive"),
        none.unwrap_or(x[2]),
        none.unwrap_or_default(),
        none.or(b).unwrap(),
        a.xor(none).unwrap(),
        some.and(b).unwrap(),
        none.ok_or(x[3]).unwrap_err(),
        Some(some).flatten().unwrap(),
        Some(signed(x[5])).transpose().unwrap().unwrap(),
        some.as_ref().copied().unwrap(),
        x.last().cloned().unwrap(),
        some.as_slice()[0],
        some.iter().sum(),
        Some(x.to_vec()).as_deref().unwrap()[4],
    ])
}

#[differentiable]
fn option_closures(x: &[f64]) -> f64 {
    let (some, none, mut seen) = ((x[0] > 0.0).then(|| x[0] * x[2]), positive(x[1]), 0.0);
    let holds = some.is_some_and(|a| a > x[1]) && none.is_none_or(|a| a > x[0]);
    let inspected = some.inspect(|a| seen += a * x[4]).unwrap();
    weigh(&[
        some.map(|a| a * x[3]).unwrap(),
        none.map_or(x[4], |a| a * a),
        some.map_or_else(|| x[0], |a| a * x[5]),
        some.and_then(|a| positive(a + x[1])).unwrap(),
        some.filter(|a| *a < 0.0).unwrap_or_else(|| x[3]),
        none.or_else(|| Some(x[5])).unwrap(),
        none.ok_or_else(|| x[2]).unwrap_err(),
        if holds { seen * inspected } else { 0.0 },
    ])
}

#[differentiable]
fn option_places(x: &[f64]) -> f64 {
    let mut slot = positive(x[1]);
    *slot.get_or_insert_default() += x[0];
    let first = slot.take().unwrap();
    *slot.get_or_insert(x[2]) *= x[3];
    let second = slot.replace(x[4]).unwrap();
    let third = slot.take_if(|a| *a < 0.0).unwrap();
    *slot.get_or_insert_with(|| x[5] * x[0]) *= x[1];
    *slot.as_mut().unwrap() += x[2];
    slot.as_mut_slice()[0] *= x[3];
    slot.iter_mut().for_each(|a| *a += x[4]);
    let fourth = slot.as_mut().copied().unwrap() * slot.as_mut().cloned().unwrap();
    *slot.insert(x[0]) *= x[5];
    let mut list = Some(x.to_vec());
    list.as_deref_mut().unwrap()[0] *= x[1];
    weigh(&[first, second, third, fourth, slot.unwrap(), list.unwrap()[0]])
}

struct Setting {
    scale: f64,
}

#[differentiable]
fn option_with_no_tangent(x: &[f64]) -> f64 {
    let setting = Some(Setting { scale: 2.0 });
    setting.map_or(x[1], |setting| setting.scale * x[0])
}

#[differentiable]
fn result_values(x: &[f64]) -> f64 {
    let (mut ok, err) = (signed(x[0]), signed(x[1]));
    *ok.as_mut().unwrap() *= x[2];
    ok.iter_mut().for_each(|a| *a += x[3]);
    let mut list = ok.map(|a| vec![a, x[4]]);
    list.as_deref_mut().unwrap()[1] *= x[5];
    let nested = ok.map(|_| err);
    weigh(&[
        ok.ok().unwrap(),
        err.err().unwrap(),
        ok.expect("positive") * err.expect_err("negative"),
        err.unwrap_or(x[4]) + err.unwrap_or_default(),
        ok.and(err).unwrap_err(),
        err.or(ok).unwrap(),
        ok.as_ref().copied().unwrap() * ok.as_ref().cloned().unwrap(),
        ok.iter().sum(),
        ok.map(positive).transpose().unwrap().unwrap(),
        nested.flatten().unwrap_err(),
        list.as_deref().unwrap()[1],
    ])
}

#[differentiable]
fn result_closures(x: &[f64]) -> f64 {
    let (ok, err, mut seen) = (signed(x[0]), signed(x[1]), 0.0);
    let holds = ok.is_ok_and(|a| a > x[1]) && err.is_err_and(|a| a > x[4]);
    let a = ok.inspect(|a| seen += a * x[2]).unwrap();
    let b = err.inspect_err(|a| seen *= a).unwrap_or_else(|e| e * x[3]);
    weigh(&[
        err.map_err(|e| e * x[2]).unwrap_err(),
        ok.map_or(0.0, |a| a * x[3]),
        err.map_or_else(|e| e * x[4], |a| a),
        ok.and_then(|a| signed(a * x[5])).unwrap(),
        err.or_else(|e| signed(e + x[5])).unwrap(),
        if holds { seen + a * b } else { 0.0 },
    ])
}
