use ad::prelude::*;

#[derive(Differentiable)]
struct Row<'a> {
    values: &'a [f64],
}

#[differentiable]
trait Method {
    fn read(&self, rows: &[Row], #[ad(skip)] i: usize) -> f64;
    fn step(&self, f: &dyn Fn(f64, f64) -> f64, y: f64) -> f64 {
        f(y, y)
    }
    fn each(&self, f: &mut dyn FnMut(f64) -> f64) -> f64 {
        f(1.0) + f(2.0)
    }
}

#[derive(Differentiable)]
struct Euler(f64);

#[differentiable]
impl Method for Euler {
    fn read(&self, rows: &[Row], #[ad(skip)] i: usize) -> f64 {
        self.0 * rows[0].values[i]
    }
    fn step(&self, f: &dyn Fn(f64, f64) -> f64, y: f64) -> f64 {
        y + self.0 * f(self.0, y)
    }
}

#[differentiable]
fn apply(f: impl Fn(&Row) -> f64, row: Row, more: Vec<Row>, last: Option<&mut Row>) -> f64 {
    f(&row) * f(&more[0]) * last.map_or(1.0, |r| r.values[1])
}

#[differentiable]
fn hidden_lifetimes_and_callbacks(x: &[f64]) -> f64 {
    let m: Box<dyn Method> = Box::new(Euler(x[0]));
    let mut t = x[0];
    m.read(&[Row { values: x }], 1)
        + m.step(&|t, y| t * y * x[1], x[1])
        + m.each(&mut |v| {
            t *= v * x[1];
            t
        })
        + apply(
            |r| r.values[0],
            Row { values: x },
            vec![Row { values: &x[1..] }],
            Some(&mut Row { values: x }),
        )
}

crate::common::check!(hidden_lifetimes_and_callbacks);
