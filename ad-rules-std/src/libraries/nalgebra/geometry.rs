//! Points, unit vectors, rotations and quaternions.
//!
//! A formula is nalgebra's also off the unit sphere, so a derivative in a unit vector or a rotation
//! is that in each of its coordinates.

use ad_core::__private::libraries::nalgebra::{Nalgebra, Turned};
use ad_core::__private::*;
use nalgebra::{
    Normed, Point2, Point3, Quaternion, Rotation, Rotation2, Rotation3, SMatrix, SVector, Unit,
    UnitQuaternion, Vector3,
};

use super::Real;
use super::arithmetic::transposed;
use crate::dense::*;

/// `cos(t)` and `sin(t) / t`, from the square of `t`. Near zero they are series in that, which
/// unlike `t` is smooth there.
fn of_square<M: Mode>(square: Dual<M>) -> (Dual<M>, Dual<M>) {
    if square.value > 0.01 {
        let angle = square.sqrt();
        return (angle.cos(), angle.sin() / angle);
    }
    let series = |odd: u32| {
        (1..=7).rev().fold(Dual::constant(1.0), |rest, k| {
            rest * square / -f64::from((2 * k + odd) * (2 * k + odd - 1)) + 1.0
        })
    };
    (series(0), series(1))
}

/// The quaternion that turns about an axis by its length.
fn exponential<M: Mode>(axis: [Dual<M>; 3]) -> [Dual<M>; 4] {
    let half = axis.map(|entry| entry * 0.5);
    let (cos, sinc) = of_square(half.iter().map(|&entry| entry * entry).sum());
    [half[0] * sinc, half[1] * sinc, half[2] * sinc, cos]
}

fn from_euler<M: Mode>(angles: [Dual<M>; 3]) -> [Dual<M>; 4] {
    let [(sr, cr), (sp, cp), (sy, cy)] =
        angles.map(|angle| ((angle * 0.5).sin(), (angle * 0.5).cos()));
    [
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    ]
}

fn matrix_of<M: Mode>([i, j, k, w]: [Dual<M>; 4]) -> [Dual<M>; 9] {
    let (ii, jj, kk, ww) = (i * i, j * j, k * k, w * w);
    let [ij, wk, wj, ik, jk, wi] = [i * j, w * k, w * j, i * k, j * k, w * i].map(|x| x * 2.0);
    [
        ww + ii - jj - kk,
        wk + ij,
        ik - wj,
        ij - wk,
        ww - ii + jj - kk,
        wi + jk,
        wj + ik,
        jk - wi,
        ww - ii - jj + kk,
    ]
}

formulas! {
    PlaneRotation: |&[angle], _| [angle.cos(), angle.sin(), -angle.sin(), angle.cos()];
    ScaledAxisRotation: |&[x, y, z], _| matrix_of(exponential([x, y, z]));
    EulerRotation: |&[roll, pitch, yaw], _| matrix_of(from_euler([roll, pitch, yaw]));
    AxisRotation: |&[x, y, z], &[angle]| {
        let (sin, cos) = (angle.sin(), angle.cos());
        let rest = Dual::constant(1.0) - cos;
        let [xy, xz, yz] = [x * y * rest, x * z * rest, y * z * rest];
        let [xx, yy, zz] = [x, y, z].map(|entry| entry * entry * rest + cos);
        let [x, y, z] = [x, y, z].map(|entry| entry * sin);
        [xx, xy + z, xz - y, xy - z, yy, yz + x, xz + y, yz - x, zz]
    };
    ScaledAxisQuaternion: |&[x, y, z], _| exponential([x, y, z]);
    EulerQuaternion: |&[roll, pitch, yaw], _| from_euler([roll, pitch, yaw]);
    AxisQuaternion: |&[x, y, z], &[angle]| {
        let sin = (angle * 0.5).sin();
        [x * sin, y * sin, z * sin, (angle * 0.5).cos()]
    };
    QuaternionMatrix: |&[i, j, k, w], _| matrix_of([i, j, k, w]);
    RealPartFirst: |&[w, i, j, k], _| [i, j, k, w];
    Conjugate: |&[i, j, k, w], _| [-i, -j, -k, w];
}

/// The constructors that a rotation in space has, as a matrix and as a quaternion.
macro_rules! rotations {
    ($($Rotation:ident: $ScaledAxis:ident $Axis:ident $Euler:ident;)*) => {$(
        operations!([T: Real] $Rotation<T> where [] {
            #[associated] fn new(axis: Vector3<T>) -> $Rotation<T> =
                $Rotation::new(axis), (axis, ()) as Stated<$ScaledAxis>;
            #[associated] fn from_scaled_axis(axis: Vector3<T>) -> $Rotation<T> =
                $Rotation::from_scaled_axis(axis), (axis, ()) as Stated<$ScaledAxis>;
            #[associated] fn from_axis_angle(axis: &Unit<Vector3<T>>, angle: T) -> $Rotation<T> =
                $Rotation::from_axis_angle(axis, angle), (axis, angle) as Stated<$Axis>;
            #[associated] fn from_euler_angles(roll: T, pitch: T, yaw: T) -> $Rotation<T> =
                $Rotation::from_euler_angles(roll, pitch, yaw),
                    [Scalars<3>] ([roll, pitch, yaw], ()) as Stated<$Euler>;
        });
    )*};
}
rotations! {
    Rotation3: ScaledAxisRotation AxisRotation EulerRotation;
    UnitQuaternion: ScaledAxisQuaternion AxisQuaternion EulerQuaternion;
}

operations!([T: Real] Rotation2<T> where [] {
    #[associated] fn new(angle: T) -> Rotation2<T> =
        Rotation2::new(angle), (angle, ()) as Stated<PlaneRotation>;
});

operations!([T: Real, const D: usize] Rotation<T, D> where [] {
    #[associated] fn from_matrix_unchecked(a: SMatrix<T, D, D>) -> Rotation<T, D> =
        Rotation::from_matrix_unchecked(a), (a, ()) as Relisted<false>;
    fn into_inner(a: Rotation<T, D>) -> SMatrix<T, D, D> =
        a.into_inner(), (a, ()) as Relisted<false>;
    fn inverse(a: &Rotation<T, D>) -> Rotation<T, D> = a.inverse(), (a, ()) as Transfer<2> =
        transposed((D, D));
    fn transpose(a: &Rotation<T, D>) -> Rotation<T, D> = a.transpose(), (a, ()) as Transfer<2> =
        transposed((D, D));
    fn transform_vector(a: &Rotation<T, D>, b: &SVector<T, D>) -> SVector<T, D> =
        a.transform_vector(b), (a, b) as MatrixProduct<Nalgebra> =
            MatrixProduct::new((D, D), (D, 1));
    fn transform_point(a: &Rotation<T, D>, b: &nalgebra::Point<T, D>) -> nalgebra::Point<T, D> =
        a.transform_point(b), (a, b) as MatrixProduct<Nalgebra> =
            MatrixProduct::new((D, D), (D, 1));
});

#[ad_macros::rules]
impl<T: Real, E, const D: usize> Table<Rotation<T, D>, E> {
    fn matrix<'a, 'b>(
        (rotation, shadow): (&'a Rotation<T, D>, &'b E),
    ) -> (&'a SMatrix<T, D, D>, &'b E) {
        (rotation.matrix(), shadow)
    }
    #[forward]
    fn matrix<'a>(rotation: &'a Rotation<T, D>) -> (&'a SMatrix<T, D, D>, Reborrowed) {
        (rotation.matrix(), Reborrowed)
    }
}

operations!([T: Real] UnitQuaternion<T> where [] {
    #[associated] fn from_quaternion(a: Quaternion<T>) -> UnitQuaternion<T> =
        UnitQuaternion::from_quaternion(a), (a, ()) as Normalised;
    fn inverse(a: &UnitQuaternion<T>) -> UnitQuaternion<T> =
        a.inverse(), (a, ()) as Stated<Conjugate>;
    fn conjugate(a: &UnitQuaternion<T>) -> UnitQuaternion<T> =
        a.conjugate(), (a, ()) as Stated<Conjugate>;
    fn to_rotation_matrix(a: UnitQuaternion<T>) -> Rotation3<T> =
        a.to_rotation_matrix(), (a, ()) as Stated<QuaternionMatrix>;
    fn transform_vector(a: &UnitQuaternion<T>, b: &Vector3<T>) -> Vector3<T> =
        a.transform_vector(b), (a, b) as Stated<Turned>;
    fn transform_point(a: &UnitQuaternion<T>, b: &Point3<T>) -> Point3<T> =
        a.transform_point(b), (a, b) as Stated<Turned>;
});

operations!([X: Normed + Dense + Differentiable] Unit<X> where [] {
    #[associated] fn new_normalize(a: X) -> Unit<X> = Unit::new_normalize(a), (a, ()) as Normalised;
    #[associated] fn new_unchecked(a: X) -> Unit<X> =
        Unit::new_unchecked(a), (a, ()) as Relisted<false>;
    fn into_inner(a: Unit<X>) -> X = a.into_inner(), (a, ()) as Relisted<false>;
});

operations!([T: Real] Quaternion<T> where [] {
    #[associated] fn new(w: T, i: T, j: T, k: T) -> Quaternion<T> =
        Quaternion::new(w, i, j, k), [Scalars<4>] ([w, i, j, k], ()) as Stated<RealPartFirst>;
});

operations!([T: Real] Point2<T> where [] {
    #[associated] fn new(x: T, y: T) -> Point2<T> =
        Point2::new(x, y), [Scalars<2>] ([x, y], ()) as Relisted<false>;
});

operations!([T: Real] Point3<T> where [] {
    #[associated] fn new(x: T, y: T, z: T) -> Point3<T> =
        Point3::new(x, y, z), [Scalars<3>] ([x, y, z], ()) as Relisted<false>;
});
