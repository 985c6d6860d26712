//! Kernels that turn the pixels of a [render](crate::GpuArray::render) into colours.

use ad::kernel;

/// The mean colour, with a brightness that is `gain` times the density. `gain` is 1 by default.
#[kernel(gain = 1.0)]
pub fn linear(pixel: [f32; 4], gain: f32) -> [f32; 3] {
    [pixel[0] * gain, pixel[1] * gain, pixel[2] * gain]
}

/// The mean colour, with a brightness that is `gain` times ln(1 + density), which shows both thin
/// and dense parts. `gain` is 0.25 by default.
#[kernel(gain = 0.25)]
pub fn logarithmic(pixel: [f32; 4], gain: f32) -> [f32; 3] {
    let density = pixel[3];
    // The quotient's slope cancels near 0, where its series does not.
    let series = 1.0 - density * (0.5 - density / 3.0);
    linear(pixel, gain * if density < 0.01 { series } else { density.ln_1p() / density })
}
