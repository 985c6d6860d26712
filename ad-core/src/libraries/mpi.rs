//! Collective operations as linear maps between the floats of all ranks.

use mpi::collective::SystemOperation;
use mpi::topology::{CartesianCommunicator, Process, SimpleCommunicator};

use crate::custom::with_lanes;
use crate::general::{Flat, Mode};
use crate::tape::{Slot, takes_steps};

crate::__constant_type!([] SimpleCommunicator, Flat, (),);
crate::__constant_type!([] CartesianCommunicator, Flat, (),);
crate::__constant_type!(['a] Process<'a>, Flat, (),);
crate::__constant_type!([] SystemOperation, Flat, (),);

/// Replaces this rank's shadows before a collective operation with those after it. `push` does that
/// for a tangent, and `pull` makes the function that undoes it for a cotangent.
///
/// Both run whatever their numbers are, since the other ranks wait for this one.
pub fn exchange<M: Mode, Pull: Fn(&mut [f64]) + 'static>(
    shadows: &mut [M],
    push: impl Fn(&mut [f64]),
    pull: impl FnOnce() -> Pull,
) {
    if shadows.is_empty() {
        return;
    }
    if !M::IS_TAPED {
        for lane in 0..with_lanes(&mut { M::ZERO }, |lanes| lanes.len()) {
            let along = |shadow: &mut M| with_lanes(shadow, |lanes| lanes[lane]);
            let mut tangent: Vec<_> = shadows.iter_mut().map(along).collect();
            push(&mut tangent);
            for (shadow, number) in shadows.iter_mut().zip(tangent) {
                with_lanes(shadow, |lanes| lanes[lane] = number);
            }
        }
        return;
    }
    if !takes_steps() {
        crate::refuse(
            "a collective operation of MPI has first derivatives only, and no sparsity pattern",
        );
    }
    let (pull, inputs) = (pull(), shadows.to_vec());
    let pull = move |seed: &[f64], cotangents: &mut Vec<f64>| {
        cotangents.extend(seed);
        pull(cotangents);
    };
    let outputs = Slot::pulled(inputs.into_iter().filter_map(Slot::of), (shadows.len(), 0), pull);
    shadows.iter_mut().zip(outputs).for_each(|(shadow, slot)| *shadow = slot.to());
}
