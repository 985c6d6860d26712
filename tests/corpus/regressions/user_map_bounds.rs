use ad::prelude::*;

#[derive(Clone, Differentiable)]
struct Grid(Vec<f64>);

#[derive(Clone, Differentiable)]
struct Field(Vec<f64>);

#[differentiable]
impl Grid {
    fn map(&self, f: fn(f64) -> f64) -> Grid {
        Grid(self.0.iter().map(|&v| f(v)).collect())
    }
}

#[differentiable]
impl Field {
    fn map<F: Fn(&f64) -> f64 + Sync>(&self, f: F) -> Field {
        Field(self.0.iter().map(|v| f(v)).collect())
    }
}

pub fn point() -> Vec<f64> {
    vec![0.7, 1.3, -0.4]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let (grid, field) = (Grid(x.to_vec()), Field(x.to_vec()));
    let (a, b) = (grid.map(|v| v.sin()), grid.map(f64::tanh));
    let c = field.map(|v| v * x[0]);
    a.0[0] * b.0[1] + c.0[2] * field.0[1]
}
