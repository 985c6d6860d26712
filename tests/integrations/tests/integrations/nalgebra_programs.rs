//! nalgebra's matrices, small vectors and rotations as locals.

use ad::prelude::*;
use nalgebra::{
    DMatrix, DVector, Matrix1, Matrix2x3, Matrix3, Point3, Quaternion, Rotation2, Rotation3, Unit,
    UnitQuaternion, Vector2, Vector3, matrix, vector,
};

use crate::weight;

check! {
    compiled: small_vectors, rotations, quaternions, arithmetic, solves;
    general: views_and_iterators;
}

#[differentiable]
fn weigh(v: Vector3<f64>) -> f64 {
    weight(v.x, 0, 0) + weight(v[1], 1, 0) + weight(v.z, 2, 0)
}

#[differentiable]
fn small_vectors(x: &[f64]) -> f64 {
    let (a, mut b) = (Vector3::new(x[0], x[1], x[2]), vector![x[3], x[4], x[5]]);
    b.y *= a.norm();
    b += a.cross(&b).normalize() * x[0];
    let m = Matrix2x3::new(x[5], 1.0, x[3], x[2], x[1], 2.0);
    let outer = a * b.transpose() + a.cross_matrix() + Matrix3::identity();
    let literal = matrix![x[0], 1.0; x[1], x[2]] * b.xz() * Matrix1::new(a.amax());
    let p = Point3::new(literal.x, literal.y, 1.0) + b;
    weigh(outer * -b / x[2])
        + (m * a).y * outer.m23
        + weigh(p - Point3::from(a))
        + p.x
        + weigh(a.component_mul(&b)) * outer.trace()
}

#[differentiable]
fn rotations(x: &[f64]) -> f64 {
    let v = Vector3::new(x[3], x[4], x[5]);
    let turn = Rotation3::from_euler_angles(x[0], x[1], x[2]) * Rotation3::new(v);
    let about = Rotation3::from_axis_angle(&Unit::new_normalize(v), x[0]);
    // The angle is zero here, where its root is not smooth.
    let still = Rotation3::from_scaled_axis(v * (x[0] - 1.3));
    weigh(turn * v)
        + weigh(about.inverse() * Vector3::new(x[1], 1.0, x[2])) * turn.matrix()[(0, 2)]
        + weigh(still * Vector3::x())
        + (Rotation2::new(x[1]) * Vector2::new(x[0], x[2])).x
}

#[differentiable]
fn quaternions(x: &[f64]) -> f64 {
    let v = Vector3::new(x[3], x[4], x[5]);
    let a = UnitQuaternion::from_quaternion(Quaternion::new(x[0], x[1], x[2], x[3]));
    let b =
        UnitQuaternion::from_scaled_axis(v) * UnitQuaternion::from_euler_angles(x[2], x[0], x[1]);
    let c = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), x[4]);
    weigh(a * b.inverse() * v)
        + weigh(c.to_rotation_matrix() * v)
        + weigh((b * Point3::from(v)).coords)
}

#[differentiable]
fn arithmetic(x: &[f64]) -> f64 {
    let (a, v) = (DMatrix::from_row_slice(2, 3, x), DVector::from_fn(3, |i, _| x[i] * x[5 - i]));
    let mut b = DMatrix::zeros(a.nrows(), 3);
    b[(1, 2)] = x[0];
    b += a.map(|entry| (entry * x[1]).sin()) - 2.0 * &a;
    b /= a.iter().zip(&v).map(|(p, q)| p * q).sum::<f64>();
    b.iter_mut().for_each(|entry| *entry *= x[2]);
    (&b * &v).dot(&a.column(1))
        + b.row_sum()[1] * b.column_mean()[0]
        + b.max() * b.variance()
        + b.view((0, 1), (2, 2)).norm()
        + b.fixed_rows::<1>(1).sum()
        + v.as_slice()[1]
}

#[differentiable]
fn solves(x: &[f64]) -> f64 {
    let a = DMatrix::from_fn(6, 6, |i, j| x[(i + 2 * j) % 6] * x[j] * 0.2 + f64::from(i == j));
    let (b, square) = (DVector::from_column_slice(x), &a * a.transpose());
    let factor = square.cholesky().unwrap();
    factor.ln_determinant()
        + factor.solve(&b)[2]
        + a.determinant()
        + a.clone().lu().solve(&b).unwrap()[1] * a.try_inverse().unwrap()[(0, 3)]
}

#[differentiable]
fn views_and_iterators(x: &[f64]) -> f64 {
    let mut a = DMatrix::from_column_slice(3, 2, x);
    let pairs = [Vector2::new(x[0], x[1]), Vector2::new(x[2], x[3])];
    a[0] *= (nalgebra::Matrix2::from_columns(&pairs) * pairs.iter().sum::<Vector2<f64>>()).y / 3.0;
    a.swap_rows(0, 2);
    let first = a.column(0).into_owned();
    a.column_mut(1).copy_from(&(&first * x[4]));
    for mut row in a.row_iter_mut() {
        row *= row[0];
    }
    a.set_column(0, &first.zip_map(&a.column(1), |p, q| p * q.cos()));
    a.iter().enumerate().map(|(i, v)| weight(*v, i, 0)).sum::<f64>()
        * a.column_iter().map(|column| column.norm()).sum::<f64>()
        + a.fold(0.0, |sum, v| 0.5 * sum + v)
}
