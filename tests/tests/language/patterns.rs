//! Patterns, guards and statements.

use ad::prelude::*;

check!(alternatives, late_bindings, let_guards, guards_with_effects, guards_that_leave, statements);

#[derive(Differentiable)]
enum Load {
    Point(f64, f64),
    Spread { total: f64, at: f64 },
    Table(Vec<f64>),
    Absent,
}

#[derive(Differentiable)]
struct Row(f64, usize, f64, f64);

#[differentiable]
fn either((Ok(y) | Err(y)): Result<f64, f64>) -> f64 {
    y * y
}

#[differentiable]
fn alternatives(x: &[f64]) -> f64 {
    let (Ok(mut sum) | Err(mut sum)) = if x[0] > 0.0 { Err(x[0] * x[1]) } else { Ok(x[2]) };
    let mut loads = [Load::Point(x[0], x[1]), Load::Absent, Load::Spread { total: x[2], at: x[3] }];
    for load in &mut loads {
        let (Load::Point(total, at) | Load::Spread { total, at }) = load else { continue };
        *total *= *at;
    }
    for load in &loads {
        if let Load::Point(total, _) | Load::Spread { total, .. } = load
            && *total > 0.0
        {
            sum *= total;
        }
    }
    sum + either(Err(x[3]))
}

#[differentiable]
fn late_bindings(x: &[f64]) -> f64 {
    let mut all = (x[0], 1, x[1], x[2] * x[3]);
    let (first, .., last) = all;
    let (.., inner, _) = &mut all;
    *inner *= last;
    let Row(.., a, b) = Row(x[0], 2, x[1].sin(), x[3]);
    let late = match Load::Point(x[1], x[2]) {
        Load::Point(.., at) => at,
        _ => 0.0,
    };
    let (p, q);
    (p, .., q) = all;
    first * all.2 + a * b * late + p / q
}

#[differentiable]
fn let_guards(x: &[f64]) -> f64 {
    let mut sum = 0.0;
    for (i, load) in [Load::Table(x.to_vec()), Load::Table(vec![x[2]]), Load::Point(x[0], x[1])]
        .into_iter()
        .enumerate()
    {
        sum += match (i, load) {
            (i, Load::Table(values)) if let Some(y) = x.get(i * 9) => y * values[1],
            (_, Load::Table(values)) => values[0].exp(),
            (_, Load::Point(a, b))
                if let [.., c] = x
                    && a > *c =>
            {
                a * b * c
            }
            _ => 1.0,
        };
    }
    sum
}

#[differentiable]
fn guards_with_effects(x: &[f64]) -> f64 {
    let (mut stack, mut sum) = (x.to_vec(), x[0]);
    for i in 0..4 {
        match i {
            0 | 1 if stack.pop().is_some_and(|top| top > 1.0) => sum *= stack[0],
            2 if {
                sum *= x[3];
                sum < 0.0
            } =>
            {
                sum += 1.0
            }
            _ => sum += stack[stack.len() - 1].sin(),
        }
    }
    sum
}

#[differentiable]
fn scaled(x: &[f64], i: usize) -> Option<f64> {
    match x[0] {
        y if *x.get(i)? < y => Some(y * x[i]),
        y => Some(y / x[i]),
    }
}

#[differentiable]
fn guards_that_leave(x: &[f64]) -> f64 {
    let mut sum = 0.0;
    for i in 0..4usize {
        sum += x[i].sin();
        match i {
            k if k < 2 || { break } => sum *= x[0],
            _ => {}
        }
    }
    for i in [1, 2, 7] {
        sum += scaled(x, i).unwrap_or(x[3]);
    }
    sum
}

#[differentiable]
fn statements(x: &[f64]) -> f64 {
    let mut y = x[0];
    #[cfg(test)]
    {
        y *= x[1];
    }
    #[cfg(not(test))]
    {
        y *= x[2];
    }
    #[cfg(not(test))]
    missing::trace!("{}", y);
    #[cfg(not(test))]
    missing::count();
    #[cfg(test)]
    assert!(y < 0.0);
    y *= match x.len() {
        #[cfg(not(test))]
        4 => x[0],
        #[cfg(test)]
        n if n < 2 || n == 4 => x[1],
        _ => x[2],
    };
    let wide: f64 = x[3] as _;
    let index: usize = x[2] as _;
    let (a, b) = dbg!(y * wide, x[index]);
    a * b
}
