//! The cost of a k-means clustering, and its Newton step.

use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::{Fields, ensure};
use crate::vector::squared_distance;

type Points = Vec<Vec<f64>>;

/// It gives an index, so it needs no attribute. A tie goes to the first centroid.
fn nearest(point: &[f64], centroids: &[Vec<f64>]) -> usize {
    let distances = centroids.iter().map(|centroid| squared_distance(point, centroid));
    distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

#[differentiable(compiled)]
fn cost(centroids: &[Vec<f64>], points: &[Vec<f64>]) -> f64 {
    points.iter().map(|point| squared_distance(point, &centroids[nearest(point, centroids)])).sum()
}

pub const FUNCTIONS: Module = &[("cost", primal), ("dir", newton_step)];

fn read(input: Fields) -> Result<(Points, Points)> {
    let d = input.width("centroids")?;
    let matrix = |name| input.matrix(name, input.length(name, 0)?, d);
    Ok((matrix("centroids")?, matrix("points")?))
}

fn primal(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (centroids, points) = read(input)?;
    Ok(json!(timed!(clock, cost(black_box(&centroids), &points))))
}

fn newton_step(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (centroids, points) = read(input)?;
    let mut f = diff!(|centroids: &[Vec<f64>]| cost(centroids, &points)).prepare(&centroids)?;
    // The Hessian is diagonal, so its product with ones is its diagonal.
    let ones = vec![vec![1.0; centroids[0].len()]; centroids.len()];
    let mut step = ones.clone();
    let step = timed!(clock, {
        let (_, gradient, diagonal) = f.value_gradient_and_hvp(black_box(&centroids), &ones)?;
        for (c, row) in step.iter_mut().enumerate() {
            ensure!(diagonal[c][0] != 0.0, "`centroids[{c}]` is nearest to no point");
            for (j, entry) in row.iter_mut().enumerate() {
                *entry = gradient[c][j] / diagonal[c][j];
            }
        }
        &step
    });
    Ok(json!(step))
}
