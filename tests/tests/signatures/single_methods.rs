use ad::prelude::*;

#[derive(Clone, Copy, Differentiable)]
struct P<T> {
    a: T,
    b: f64,
}
/// The header is found past attributes.
impl<T> P<T>
where
    T: Copy + std::ops::Mul<f64, Output = T>,
{
    #[differentiable]
    fn new(a: T, b: f64) -> Self {
        Self { a, b: b * b }
    }
    #[differentiable]
    pub fn product(&self) -> T {
        self.a * self.b
    }
}

#[derive(Differentiable)]
struct Q(f64);
impl Q {
    #[differentiable]
    fn half(x: f64) -> f64 {
        x / 2.0
    }
    #[inactive]
    fn fixed(&self) -> f64 {
        2.0
    }
    fn plain(&self) -> bool {
        #[differentiable]
        fn inner(x: f64) -> f64 {
            x
        }
        inner(self.0) > 0.0
    }
    #[differentiable]
    fn grow(&mut self, k: f64) {
        self.0 *= Self::half(k) * self.fixed();
    }
}

#[differentiable]
fn single_methods(x: &[f64]) -> f64 {
    let mut q = Q(x[0]);
    q.grow(x[1]);
    if q.plain() {
        q.grow(x[0])
    }
    P::new(x[0], x[1]).product() + q.0
}

crate::common::check!(single_methods);
