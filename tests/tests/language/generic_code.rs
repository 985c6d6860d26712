//! Generic code, and functions and constructors as values.

use std::collections::BTreeMap;

use ad::prelude::*;

check!(iterators, results, default_methods, as_values, lent_closure, pointers, precise);

#[differentiable]
fn spread<I: ExactSizeIterator<Item = f64> + Clone>(values: I) -> f64 {
    let mean = values.clone().sum::<f64>() / values.len() as f64;
    values.map(|y| (y - mean).powi(2)).sum()
}

#[differentiable]
fn horner<I: IntoIterator<Item = f64>>(terms: I) -> f64
where
    I::IntoIter: DoubleEndedIterator,
{
    terms.into_iter().rev().fold(0.0, |sum, term| 0.5 * sum + term)
}

#[differentiable]
fn iterators(x: &[f64]) -> f64 {
    spread(x.iter().copied()) * horner(x.to_vec())
}

#[derive(Differentiable)]
struct Row(Vec<f64>);

#[derive(Differentiable)]
struct View<'a>(&'a [f64]);

#[differentiable]
impl Row {
    #[allow(mismatched_lifetime_syntaxes)]
    fn view(&self) -> View {
        View(&self.0)
    }

    fn iter(&self) -> std::slice::Iter<'_, f64> {
        self.0.iter()
    }

    fn squares(&self) -> Option<impl Iterator<Item = f64>> {
        Some(self.0.iter().map(|y| y * y))
    }

    fn total(&self, f: fn(f64) -> f64) -> f64 {
        self.0.iter().map(|&y| f(y)).sum()
    }
}

#[differentiable]
fn results(x: &[f64]) -> f64 {
    let row = Row(x.to_vec());
    row.view().0[1] * row.iter().sum::<f64>() * row.squares().unwrap().sum::<f64>()
}

#[differentiable]
trait Flow {
    type State: AsRef<[f64]>;
    fn start(y: f64) -> Self::State;
    fn terms(&self) -> impl Iterator<Item = f64>;
    fn first(&self) -> f64 {
        Self::start(self.terms().sum()).as_ref()[1]
    }
}

#[differentiable]
impl Flow for Row {
    type State = [f64; 2];
    fn start(y: f64) -> [f64; 2] {
        [y, y * y]
    }
    fn terms(&self) -> impl Iterator<Item = f64> {
        self.0.iter().copied()
    }
}

#[differentiable]
fn default_methods(x: &[f64]) -> f64 {
    Row(x.to_vec()).first()
}

#[differentiable]
fn as_values(x: &[f64]) -> f64 {
    let wrap = if x[0] > 0.0 { Ok } else { Err };
    let (Ok(first) | Err(first)) = wrap(x[1]);
    let mut groups = BTreeMap::new();
    groups.entry(1_u8).or_insert_with(Vec::new).push(x[2]);
    let lines: Vec<_> = x.iter().map(|&slope| move |t: f64| slope * t).collect();
    lines.iter().map(|line| line(first)).sum::<f64>() * groups[&1][0]
}

#[differentiable]
fn twice(f: &mut impl FnMut(f64) -> f64, y: f64) -> f64 {
    let once = f(y);
    f(once)
}

#[differentiable]
fn lent_closure(x: &[f64]) -> f64 {
    twice(&mut |y| y * x[0], x[1])
}

#[derive(Differentiable)]
struct Point {
    x: f64,
}

#[differentiable]
fn pointers(x: &[f64]) -> f64 {
    let row = Row(x.to_vec());
    row.total(|y| y.sin()) * row.total(|y| Point { x: y }.x.cos())
}

#[differentiable]
impl Point {
    fn line(&self) -> impl Fn(f64) -> f64 + use<> {
        let slope = self.x;
        move |t| slope * t
    }

    fn powers(&self) -> impl Iterator<Item = f64> + use<> {
        let base = self.x;
        (1..3).map(move |n| base.powi(n))
    }

    fn map<const FLIP: bool>(&self) -> f64 {
        if FLIP { -self.x } else { self.x }
    }
}

#[differentiable]
fn precise(x: &[f64]) -> f64 {
    let mut point = Point { x: x[0] };
    let (line, powers) = (point.line(), point.powers());
    point.x *= x[1];
    line(point.map::<true>()) * powers.sum::<f64>()
}
