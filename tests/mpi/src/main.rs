//! Run it with `mpirun -n 2`. Each rank checks its derivatives against those of the whole loss.

use ad::prelude::*;
use mpi::collective::SystemOperation;
use mpi::topology::SimpleCommunicator;
use mpi::traits::*;

const DATA: [f64; 6] = [0.3, -1.2, 0.8, 2.0, -0.4, 1.1];
const POINT: [f64; 2] = [0.7, -0.4];

/// The sums of the squares and of the errors of some data, and the largest error.
#[differentiable]
fn summarise(x: &[f64], data: &[f64]) -> ([f64; 2], f64) {
    let (mut sums, mut largest) = ([0.0; 2], f64::NEG_INFINITY);
    for t in data {
        let error = (x[0] * t).sin() - x[1] * t;
        (sums, largest) = ([sums[0] + error * error, sums[1] + error], largest.max(error));
    }
    (sums, largest)
}

/// What one process computes.
fn whole(x: &[f64]) -> f64 {
    let (sums, largest) = summarise(x, &DATA);
    sums[0] * sums[1].exp() + largest * x[0]
}

/// Only the first rank's parameters count, and each rank has a share of the data and of the result.
#[differentiable]
fn split(x: &[f64], data: &[f64], world: &SimpleCommunicator) -> f64 {
    let mut x = x.to_vec();
    world.process_at_rank(0).broadcast_into(&mut x[..]);
    let (own_sums, own_largest) = summarise(&x, data);
    let (mut sums, mut largest) = ([0.0_f64; 2], 0.0);
    world.all_reduce_into(&own_sums[..], &mut sums[..], SystemOperation::sum());
    world.all_reduce_into(&own_largest, &mut largest, SystemOperation::max());
    (sums[0] * sums[1].exp() + largest * x[0]) / f64::from(world.size())
}

#[track_caller]
fn assert_close(got: f64, want: f64) {
    assert!((got - want).abs() < 1e-7 * want.abs().max(1.0), "{got} against {want}");
}

fn main() {
    let universe = mpi::initialize().expect("MPI starts once");
    let world = universe.world();
    let (rank, ranks) = (world.rank() as usize, world.size() as usize);
    let data: Vec<f64> = DATA.into_iter().skip(rank).step_by(ranks).collect();
    let x = if rank == 0 { POINT } else { [9.0; 2] };
    let slopes = [0, 1].map(|i| {
        let moved = |h: f64| whole(&[0, 1].map(|j| POINT[j] + h * f64::from(i == j)));
        (moved(1e-5) - moved(-1e-5)) / 2e-5
    });

    let f = diff!(|x: &[f64]| split(x, &data, &world));
    let mut prepared = f.prepare(x).unwrap();
    for _ in 0..2 {
        let (value, gradient) = prepared.value_and_gradient(x).unwrap();
        assert_close(value * ranks as f64, whole(&POINT));
        (0..2).for_each(|i| assert_close(gradient[i], if rank == 0 { slopes[i] } else { 0.0 }));
    }
    let slope = f.value_and_jvp(x, &vec![1.0, 2.0]).unwrap().1;
    assert_close(slope * ranks as f64, slopes[0] + 2.0 * slopes[1]);
    let error = f.value_gradient_and_hessian(x).unwrap_err().to_string();
    assert!(error.contains("first derivatives only"), "{error}");

    // The second rank's term is constant, and its seed is zero, but it must still join each sweep.
    let uneven = diff!(|x: f64| {
        let (own, mut sum) = (if rank == 0 { x * x } else { 1.0 }, 0.0);
        world.all_reduce_into(&own, &mut sum, SystemOperation::sum());
        if rank == 0 { 3.0 * sum } else { 0.0 }
    });
    assert_close(uneven.value_and_gradient(2.0).unwrap().1, if rank == 0 { 12.0 } else { 0.0 });
    println!("rank {rank} of {ranks} agrees with one process");
}
