//! Bundle adjustment: the errors of many observations, and their sparse Jacobian.

use std::array;
use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::Fields;
use crate::vector::{dot, squared_norm};

/// The order of the fields is that of the Jacobian's columns.
#[derive(Clone, Copy, Differentiable)]
struct Camera {
    rotation: [f64; 3],
    centre: [f64; 3],
    focal_length: f64,
    principal_point: [f64; 2],
    distortion: [f64; 2],
}

#[derive(Differentiable)]
struct Observation {
    camera: Camera,
    point: [f64; 3],
    weight: f64,
    #[ad(skip)]
    feature: [f64; 2],
}

#[differentiable]
fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// Turns `v` about `rotation`, by an angle that is its length.
#[differentiable]
fn rotate(rotation: [f64; 3], v: [f64; 3]) -> [f64; 3] {
    let squared_angle = squared_norm(&rotation);
    if squared_angle == 0.0 {
        let across = cross(rotation, v);
        return array::from_fn(|i| v[i] + across[i]);
    }
    let angle = squared_angle.sqrt();
    let (sin, cos) = angle.sin_cos();
    let axis = rotation.map(|r| r / angle);
    let across = cross(axis, v);
    let along = dot(&axis, &v) * (1.0 - cos);
    array::from_fn(|i| v[i] * cos + across[i] * sin + axis[i] * along)
}

#[differentiable(compiled)]
fn reprojection_error(observation: &Observation) -> [f64; 2] {
    let Observation { camera, point, weight, feature } = observation;
    let z = rotate(camera.rotation, array::from_fn(|i| point[i] - camera.centre[i]));
    let u = [z[0] / z[2], z[1] / z[2]];
    let rho = squared_norm(&u);
    let distortion = 1.0 + camera.distortion[0] * rho + camera.distortion[1] * rho * rho;
    let scale = distortion * camera.focal_length;
    array::from_fn(|i| weight * (u[i] * scale + camera.principal_point[i] - feature[i]))
}

#[differentiable(compiled)]
fn weight_error(weight: f64) -> f64 {
    1.0 - weight * weight
}

pub const FUNCTIONS: Module = &[("objective", objective), ("jacobian", jacobian)];

struct Problem {
    cameras: Vec<Camera>,
    points: Vec<[f64; 3]>,
    weights: Vec<f64>,
    features: Vec<[f64; 2]>,
}

impl Problem {
    fn read(input: Fields) -> Result<Self> {
        let (n, m, p) = (input.size("n", 1)?, input.size("m", 1)?, input.size("p", 10)?);
        let [rx, ry, rz, cx, cy, cz, focal_length, ox, oy, k1, k2] = input.array("cam")?;
        let camera = Camera {
            rotation: [rx, ry, rz],
            centre: [cx, cy, cz],
            focal_length,
            principal_point: [ox, oy],
            distortion: [k1, k2],
        };
        Ok(Self {
            cameras: repeated(camera, n)?,
            points: repeated(input.array("x")?, m)?,
            weights: repeated(input.get("w")?, p)?,
            features: repeated(input.array("feat")?, p)?,
        })
    }

    fn observation(&self, i: usize) -> Observation {
        Observation {
            camera: self.cameras[i % self.cameras.len()],
            point: self.points[i % self.points.len()],
            weight: self.weights[i],
            feature: self.features[i],
        }
    }

    /// The Jacobian's columns for the camera, the point and the weight of observation `i`.
    fn columns(&self, i: usize) -> impl Iterator<Item = usize> {
        let (n, m) = (self.cameras.len(), self.points.len());
        let (camera, point) = (11 * (i % n), 11 * n + 3 * (i % m));
        (camera..camera + 11).chain(point..point + 3).chain([self.weight_column(i)])
    }

    fn weight_column(&self, i: usize) -> usize {
        11 * self.cameras.len() + 3 * self.points.len() + i
    }
}

/// A short message can ask for any amount of memory, and `vec!` would abort if there is too little.
fn repeated<T: Clone>(entry: T, count: usize) -> Result<Vec<T>> {
    let mut entries = Vec::new();
    entries.try_reserve_exact(count).map_err(|_| format!("no memory for {count} entries"))?;
    entries.resize(count, entry);
    Ok(entries)
}

/// A matrix in compressed sparse row form.
struct Sparse {
    offsets: Vec<usize>,
    columns: Vec<usize>,
    values: Vec<f64>,
}

impl Sparse {
    fn with_room(rows: usize, entries: usize) -> Result<Self> {
        let (columns, values) = (repeated(0, entries)?, repeated(0.0, entries)?);
        Ok(Self { offsets: repeated(0, rows + 1)?, columns, values })
    }

    fn clear(&mut self) {
        self.offsets.truncate(1);
        self.columns.clear();
        self.values.clear();
    }

    fn push_row(&mut self, columns: impl IntoIterator<Item = usize>, values: &[f64]) {
        self.columns.extend(columns);
        self.values.extend_from_slice(values);
        self.offsets.push(self.values.len());
    }
}

fn objective(input: Fields, clock: &mut Clock) -> Result<Value> {
    let problem = Problem::read(input)?;
    let p = problem.weights.len();
    let mut errors = repeated(([0.0; 2], 0.0), p)?;
    let (reprojection, weight) = timed!(clock, {
        let problem = black_box(&problem);
        for (i, error) in errors.iter_mut().enumerate() {
            *error =
                (reprojection_error(&problem.observation(i)), weight_error(problem.weights[i]));
        }
        black_box(&errors)[0]
    });
    Ok(json!({
        "reproj_error": { "elements": reprojection, "repeated": p },
        "w_err": { "element": weight, "repeated": p },
    }))
}

fn jacobian(input: Fields, clock: &mut Clock) -> Result<Value> {
    let problem = Problem::read(input)?;
    let p = problem.weights.len();
    let mut matrix = Sparse::with_room(3 * p, 31 * p)?;
    let mut reprojection = diff!(reprojection_error).prepare(problem.observation(0))?;
    let mut weight = diff!(weight_error).prepare(problem.weights[0])?;
    let matrix = timed!(clock, {
        let problem = black_box(&problem);
        matrix.clear();
        for i in 0..p {
            let (_, block) = reprojection.value_and_jacobian(problem.observation(i))?;
            matrix.push_row(problem.columns(i), block.row(0));
            matrix.push_row(problem.columns(i), block.row(1));
        }
        for i in 0..p {
            let (_, &slope) = weight.value_and_gradient(problem.weights[i])?;
            matrix.push_row([problem.weight_column(i)], &[slope]);
        }
        &matrix
    });
    Ok(json!({
        "rows": excerpt(&matrix.offsets),
        "cols": excerpt(&matrix.columns),
        "vals": excerpt(&matrix.values),
    }))
}

/// The first 30 entries, and the last.
fn excerpt<T>(entries: &[T]) -> Vec<&T> {
    entries.iter().take(30).chain(entries.last()).collect()
}
