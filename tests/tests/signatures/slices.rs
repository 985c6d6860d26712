use ad::prelude::*;

#[differentiable]
trait Stats {
    fn mean(&self) -> f64;
    fn scale(&mut self, k: f64);
}

#[differentiable]
impl Stats for [f64] {
    fn mean(&self) -> f64 {
        self.iter().sum::<f64>() / self.len() as f64
    }
    fn scale(&mut self, k: f64) {
        let m = self.mean();
        for v in self {
            *v *= k * m;
        }
    }
}

#[differentiable]
trait Weigh {
    fn weigh(&self, k: f64) -> f64;
}

#[differentiable]
impl Weigh for str {
    fn weigh(&self, k: f64) -> f64 {
        k * k * self.len() as f64
    }
}

#[differentiable]
impl Weigh for Vec<f64> {
    fn weigh(&self, k: f64) -> f64 {
        k * self[0]
    }
}

#[differentiable]
trait Head {
    fn head(self) -> f64;
}

#[differentiable]
impl<T: Weigh> Head for &[T] {
    fn head(self) -> f64 {
        self[0].weigh(2.0)
    }
}

#[derive(Differentiable)]
struct W(Vec<f64>);

#[differentiable]
impl AsRef<[f64]> for W {
    fn as_ref(&self) -> &[f64] {
        &self.0
    }
}

#[differentiable]
fn first(v: impl AsRef<[f64]>) -> f64 {
    v.as_ref()[0].sin()
}

#[differentiable]
fn bump<V: AsMut<[f64]> + AsRef<[f64]> + ?Sized>(v: &mut V) {
    let k = v.as_ref()[1];
    v.as_mut()[0] *= k;
}

#[differentiable]
fn rows<R: AsRef<[f64]>>(rows: &[R]) -> f64 {
    rows.iter().map(|r| r.as_ref()[1].powi(2)).sum()
}

#[differentiable]
fn slices(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    v.scale(x[0]);
    bump(&mut v);
    let nested = [v.clone()];
    v.mean()
        + x.mean()
        + [x[0], 2.0].mean()
        + x[1..].mean()
        + "ab".weigh(x[1])
        + v.weigh(x[0])
        + nested.as_slice().head()
        + first(&v)
        + first(x)
        + first([x[1]])
        + first(W(v.clone()))
        + first(&[1.0])
        + rows(&nested)
        + <[f64] as Stats>::mean(x)
}

crate::common::check!(slices);
