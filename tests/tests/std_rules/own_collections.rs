//! A user's `FromIterator`, `Extend` and `IntoIterator`, as std's rules and `for` reach them.

use ad::prelude::*;

use crate::weigh;

check!(collected, iterated, own_iterator);

#[derive(Differentiable)]
struct Series<T> {
    terms: Vec<T>,
}

#[differentiable]
impl FromIterator<f64> for Series<f64> {
    fn from_iter<I: IntoIterator<Item = f64>>(items: I) -> Self {
        Self { terms: items.into_iter().map(|a| a * a).collect() }
    }
}

#[differentiable]
impl Extend<f64> for Series<f64> {
    fn extend<I: IntoIterator<Item = f64>>(&mut self, items: I) {
        for a in items {
            self.terms.push(a.sin());
        }
    }
}

#[differentiable]
impl<'a> FromIterator<&'a f64> for Series<f64> {
    fn from_iter<I: IntoIterator<Item = &'a f64>>(items: I) -> Self {
        Self { terms: items.into_iter().map(|a| a.exp()).collect() }
    }
}

#[differentiable]
impl<'a> Extend<&'a f64> for Series<f64> {
    fn extend<I: IntoIterator<Item = &'a f64>>(&mut self, items: I) {
        self.terms.extend(items);
    }
}

#[differentiable]
impl<T> IntoIterator for Series<T> {
    type Item = T;
    type IntoIter = std::iter::Rev<std::vec::IntoIter<T>>;
    fn into_iter(self) -> Self::IntoIter {
        self.terms.into_iter().rev()
    }
}

#[differentiable]
impl<'a, T> IntoIterator for &'a Series<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.terms.iter()
    }
}

#[differentiable]
impl<'a> IntoIterator for &'a mut Series<f64> {
    type Item = &'a mut f64;
    type IntoIter = Box<dyn Iterator<Item = &'a mut f64> + 'a>;
    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.terms.iter_mut().take_while(|a| **a < 2.0))
    }
}

#[differentiable]
fn collected(x: &[f64]) -> f64 {
    let mut series: Series<f64> = x.iter().copied().collect();
    series.extend(x.iter().map(|a| a * x[0]));
    series.extend([x[1], x[2]]);
    let all = x.iter().map(|&a| (a < 9.0).then_some(a + x[1])).collect::<Option<Series<f64>>>();
    series.extend(x.iter().collect::<Series<f64>>().terms);
    let named = Series::from_iter(vec![x[3], x[4]]);
    weigh(&series.terms) + weigh(&all.unwrap().terms) * weigh(&named.terms)
}

#[differentiable]
fn iterated(x: &[f64]) -> f64 {
    let mut series = Series { terms: x.to_vec() };
    for a in &mut series {
        *a *= x[5];
    }
    let mut terms = Vec::new();
    for a in &series {
        terms.push(a * a);
    }
    terms.extend(&series);
    terms.extend(x.iter().zip(&series).map(|(a, b)| a * b));
    terms.extend((&series).into_iter().enumerate().rev().map(|(i, a)| i as f64 * a));
    for a in series {
        terms.push(a);
    }
    weigh(&terms)
}

#[derive(Differentiable)]
struct Powers(f64);

#[derive(Differentiable, Clone)]
struct PowersIter {
    base: f64,
    last: f64,
}

#[differentiable]
impl Iterator for PowersIter {
    type Item = f64;
    fn next(&mut self) -> Option<f64> {
        self.last *= self.base;
        Some(self.last)
    }
}

#[differentiable]
impl IntoIterator for Powers {
    type Item = f64;
    type IntoIter = PowersIter;
    fn into_iter(self) -> PowersIter {
        PowersIter { base: self.0, last: 1.0 }
    }
}

#[differentiable]
fn own_iterator(x: &[f64]) -> f64 {
    let mut total: f64 = Powers(x[1]).into_iter().take(4).sum();
    for power in Powers(x[0]) {
        if power > 3.0 {
            break;
        }
        total += power;
    }
    total + PowersIter { base: x[3], last: x[4] }.take(2).cycle().take(5).sum::<f64>()
}
