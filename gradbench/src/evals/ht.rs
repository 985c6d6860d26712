//! Hand tracking: how far some points lie from a posed, skinned mesh.

use std::array;
use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::{Fields, ensure};
use crate::vector::{squared_norm, units};

/// A homogeneous transform, row by row.
type Transform = [[f64; 4]; 4];
type Point = [f64; 3];

const IDENTITY: Transform =
    [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
const FINGERS: usize = 5;
/// A rotation, a translation, and four angles for each finger.
const POSE: usize = 6 + 4 * FINGERS;

struct Hand {
    /// A bone comes after its parent.
    bones: Vec<Bone>,
    vertices: Vec<Vertex>,
    triangles: Vec<[usize; 3]>,
    is_mirrored: bool,
}

struct Bone {
    parent: Option<usize>,
    base_relative: Transform,
    inverse_base_absolute: Transform,
}

struct Vertex {
    base_position: Point,
    /// One for each bone.
    weights: Vec<f64>,
}

/// A measured point, and the index of the vertex or the triangle that should meet it.
struct Target {
    point: Point,
    correspondence: usize,
}

#[differentiable]
fn compose(a: &Transform, b: &Transform) -> Transform {
    let mut product = [[0.0; 4]; 4];
    for i in 0..4 {
        for j in 0..4 {
            product[i][j] = (0..4).map(|k| a[i][k] * b[k][j]).sum();
        }
    }
    product
}

#[differentiable]
fn apply(transform: &Transform, [x, y, z]: Point) -> Point {
    array::from_fn(|i| {
        let row = &transform[i];
        row[0] * x + row[1] * y + row[2] * z + row[3]
    })
}

/// A turn about the x axis, and then one about the z axis.
#[differentiable]
fn joint(about_x: f64, about_z: f64) -> Transform {
    let (sx, cx) = about_x.sin_cos();
    let (sz, cz) = about_z.sin_cos();
    [[cz, -sz * cx, sz * sx, 0.0], [sz, cz * cx, -cz * sx, 0.0], [0.0, sx, cx, 0.0], IDENTITY[3]]
}

/// The rotation and the translation of the whole hand.
#[differentiable]
fn placement(pose: &[f64]) -> Transform {
    let mut transform = IDENTITY;
    let angle = squared_norm(&pose[..3]).sqrt();
    if angle >= 1e-4 {
        let (sin, cos) = angle.sin_cos();
        let axis = [pose[0] / angle, pose[1] / angle, pose[2] / angle];
        let [x, y, z] = axis;
        let cross = [[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]];
        for i in 0..3 {
            for j in 0..3 {
                transform[i][j] =
                    cos * IDENTITY[i][j] + sin * cross[i][j] + (1.0 - cos) * axis[i] * axis[j];
            }
        }
    }
    for i in 0..3 {
        transform[i][3] = pose[3 + i];
    }
    transform
}

/// For each bone, the transform from its base position to its posed one.
#[differentiable]
fn bone_motions(pose: &[f64], #[ad(skip)] bones: &[Bone]) -> Vec<Transform> {
    let mut joints = vec![IDENTITY; bones.len()];
    for (finger, angles) in pose[6..].chunks(4).enumerate() {
        joints[4 * finger + 2] = joint(angles[0], angles[1]);
        joints[4 * finger + 3] = joint(angles[2], 0.0);
        joints[4 * finger + 4] = joint(angles[3], 0.0);
    }
    let mut absolutes: Vec<Transform> = Vec::new();
    let mut motions = Vec::new();
    for (bone, joint) in bones.iter().zip(&joints) {
        let relative = compose(&bone.base_relative, joint);
        let absolute = match bone.parent {
            Some(parent) => compose(&absolutes[parent], &relative),
            None => relative,
        };
        motions.push(compose(&absolute, &bone.inverse_base_absolute));
        absolutes.push(absolute);
    }
    motions
}

#[differentiable]
fn posed_vertices(pose: &[f64], #[ad(skip)] hand: &Hand) -> Vec<Point> {
    let motions = bone_motions(pose, &hand.bones);
    let placement = placement(pose);
    let mut posed = Vec::with_capacity(hand.vertices.len());
    for vertex in &hand.vertices {
        let mut position = [0.0; 3];
        for (motion, weight) in motions.iter().zip(&vertex.weights) {
            let moved = apply(motion, vertex.base_position);
            for i in 0..3 {
                position[i] += weight * moved[i];
            }
        }
        if hand.is_mirrored {
            position[0] = -position[0];
        }
        posed.push(apply(&placement, position));
    }
    posed
}

/// Three errors for each target. `us` has each target's barycentric coordinates in its triangle, or
/// is empty if the targets are vertices.
#[differentiable]
fn errors(
    pose: &[f64],
    us: &[[f64; 2]],
    #[ad(skip)] hand: &Hand,
    #[ad(skip)] targets: &[Target],
) -> Vec<f64> {
    let posed = posed_vertices(pose, hand);
    let mut errors = Vec::with_capacity(3 * targets.len());
    for (i, target) in targets.iter().enumerate() {
        let on_mesh = if us.is_empty() {
            posed[target.correspondence]
        } else {
            let [a, b, c] = hand.triangles[target.correspondence];
            let [u, v] = us[i];
            array::from_fn(|j| u * posed[a][j] + v * posed[b][j] + (1.0 - u - v) * posed[c][j])
        };
        for (measured, modelled) in target.point.iter().zip(on_mesh) {
            errors.push(measured - modelled);
        }
    }
    errors
}

pub const FUNCTIONS: Module = &[("objective", objective), ("jacobian", jacobian)];

/// The pose, and the barycentric coordinates.
type Parameters = (Vec<f64>, Vec<[f64; 2]>);

fn read(input: Fields) -> Result<(Parameters, Hand, Vec<Target>)> {
    let (pose, hand) = (input.list("theta", POSE)?, read_hand(input)?);
    let correspondences: Vec<usize> = input.get("data.correspondences")?;
    let points: Vec<Point> = input.list("data.points", correspondences.len())?;
    let (us, choices) = match input.length("us", 0)? {
        0 => (Vec::new(), hand.vertices.len()),
        _ => (input.list("us", points.len())?, hand.triangles.len()),
    };
    check_indices("data.correspondences", &correspondences, choices)?;
    let target = |(point, correspondence)| Target { point, correspondence };
    Ok(((pose, us), hand, points.into_iter().zip(correspondences).map(target).collect()))
}

fn read_hand(input: Fields) -> Result<Hand> {
    let bones = read_bones(input)?;
    let positions: Vec<[f64; 4]> = input.get("data.model.base_positions")?;
    let weights = input.matrix("data.model.weights", positions.len(), bones.len())?;
    let vertex =
        |([x, y, z, _], weights): ([f64; 4], _)| Vertex { base_position: [x, y, z], weights };
    let vertices: Vec<Vertex> = positions.into_iter().zip(weights).map(vertex).collect();
    let triangles: Vec<[usize; 3]> = input.get("data.model.triangles")?;
    check_indices("data.model.triangles", triangles.as_flattened(), vertices.len())?;
    Ok(Hand { bones, vertices, triangles, is_mirrored: input.get("data.model.is_mirrored")? })
}

fn read_bones(input: Fields) -> Result<Vec<Bone>> {
    let count = input.size("data.model.bone_count", 4 * FINGERS + 1)?;
    let parents: Vec<isize> = input.list("data.model.parents", count)?;
    let relatives = input.list("data.model.base_relatives", count)?;
    let inverses = input.list("data.model.inverse_base_absolutes", count)?;
    let bone = |(i, parent)| {
        let is_earlier = (-1..i as isize).contains(&parent);
        ensure!(is_earlier, "`data.model.parents[{i}]` is {parent}, not -1 or an earlier bone");
        let parent = usize::try_from(parent).ok();
        Ok(Bone { parent, base_relative: relatives[i], inverse_base_absolute: inverses[i] })
    };
    parents.into_iter().enumerate().map(bone).collect()
}

fn check_indices(name: &str, indices: &[usize], count: usize) -> Result<()> {
    for &index in indices {
        ensure!(index < count, "`{name}` has the index {index}, which must be below {count}");
    }
    Ok(())
}

fn objective(input: Fields, clock: &mut Clock) -> Result<Value> {
    let ((pose, us), hand, targets) = read(input)?;
    Ok(json!(timed!(clock, errors(black_box(&pose), &us, &hand, &targets))))
}

/// One for each column of the output. A target's errors depend on its own coordinates and on no
/// other's, so one direction can move a coordinate of every target.
fn directions(coordinates: usize) -> Vec<Parameters> {
    let mut directions = Vec::new();
    if coordinates > 0 {
        directions.extend(units::<2>().map(|unit| (vec![0.0; POSE], vec![unit; coordinates])));
    }
    directions.extend(units::<POSE>().map(|unit| (unit.to_vec(), vec![[0.0; 2]; coordinates])));
    directions
}

fn jacobian(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (parameters, hand, targets) = read(input)?;
    let directions = directions(parameters.1.len());
    let f = diff!(|(pose, us): &Parameters| errors(pose, us, &hand, &targets));
    let mut f = f.prepare(&parameters)?;
    let mut rows = vec![vec![0.0; directions.len()]; 3 * targets.len()];
    let rows = timed!(clock, {
        let (_, columns) = f.value_and_jvps(black_box(&parameters), &directions)?;
        for (i, row) in rows.iter_mut().enumerate() {
            for (entry, column) in row.iter_mut().zip(&columns) {
                *entry = column[i];
            }
        }
        &rows
    });
    Ok(json!(rows))
}
